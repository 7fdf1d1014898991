"""Instances that use all the room that a hypothesis leaves. # stands for the true or the false part of a statement."""

from itertools import combinations

import pytest
from flint import fmpq

from checks.errors import ReadError
from checks.language.standalone import read_statement
from checks.search.automatic import automatic_models
from checks.search.engine import instances
from checks.search.search import certify, search
from checks.search.strategies.probability.vectors import as_vector
from checks.search.trial import try_point
from checks.search.witness import load_point
from checks.values.numbers import ball
from checks.values.probability.tables import Table

EXPONENTIAL = r"\mathbb P(X\ge a+bt)\le e^{-t}\text{ for all }t>0"
BOUNDED = [r"\mathbb EX_i=0", r"|X_i|\le1"]
ELLIPSOID = r"\sum_{j=1}^\infty j^4\theta_j^2\le1"
MASS = r"\int_{-1}^1K(u)du=1"
HOLDER = [r"f\text{ is }(\alpha,L)\text{-Hölder}", r"0<\alpha\le1"]
TWINS = {
    "a mean from a tail": (r"\mathbb EX\le a+#b", "", "0.6", [EXPONENTIAL, "a,b>0"]),
    "a lower tail": (r"\mathbb EX\ge-#", "1", "1/2", [r"\mathbb P(X\le-t)\le e^{-t}\text{ for all }t>0"]),
    "a variance from a tail": (
        r"\Var(X)\le#",
        "4",
        "2",
        [r"\mathbb P(|X-\mathbb EX|\ge t)\le2e^{-t^2/2}\text{ for all }t>0"],
    ),
    "every level, said last": (
        r"\mathbb EX\le#",
        "2",
        "1",
        [r"X\le\sqrt t+t\text{ with probability at least }1-e^{-t}\text{ for every }t>0"],
    ),
    "every level, said first": (
        r"\mathbb EX\le#",
        "1",
        "1/2",
        [r"\text{for any }\delta\in(0,1),\text{ with probability at least }1-\delta,\ X\le\log(1/\delta)"],
    ),
    "a maximum": (
        r"\mathbb E\max_iX_i\le\log n+#",
        "1",
        "1/2",
        [r"\mathbb P(X_i\ge t)\le e^{-t}\text{ for all }t\ge0"],
    ),
    "pairs": (r"\mathbb E(\sum_iX_i)^4\le#", "n^3", "3n^2", [*BOUNDED, r"X_1,\ldots,X_n\text{ are uncorrelated}"]),
    "an ellipsoid": (r"\sum_{j=m+1}^\infty\theta_j^2\le m^{-#}", "4", "5", [ELLIPSOID, r"m\ge1"]),
    "eigenvalues": (r"\sum_{j=1}^\infty\frac{\mu_j}{\mu_j+1/4}\le#", r"\pi", "2", [r"0\le\mu_j\le j^{-2}"]),
    "masses": (r"\sum_{k=1}^\infty p_k^2\le#", "1", "1/2", [r"p_k\ge0", r"\sum_{k=1}^\infty p_k=1"]),
    "a named total": (r"c\ge#", "0", "1", [r"\sum_{k=1}^\infty|p_k|=2c"]),
    "from zero": (r"\sum_{t=0}^\infty2^{-t}r_t\le#", "2", "1", [r"0\le r_t\le1"]),
    "any first terms": (r"\theta_2\le\theta_1+\theta_#", "2", "3", [ELLIPSOID, r"\theta_j>0"]),
    "a cusp": (r"|f(x)|\le Lx^{#}", r"\alpha/2", "1", [*HOLDER, "f(0)=0", "0<x<1"]),
    "a bounded cusp": (r"|f(x)-f(y)|\le#", "2", "L|x-y|", [*HOLDER, r"f\text{ is bounded by }1"]),
    "a design": (
        r"|\sum_iw_if(x_i)-f(x)|\le Lh#",
        r"\sum_i|w_i|",
        "",
        [r"\sum_iw_i=1", r"|x_i-x|\le h", r"f\text{ is }L\text{-Lipschitz}"],
    ),
    "a dimension": (r"\mathbb E\langle\mathbf 1,X\rangle^2\le#d", "d", "5", [r"X\in\mathbb R^d", r"|X_i|\le1"]),
    "one at a time": (r"\mathbb E\max_iX_i\le#", r"\sqrt n", "3", [r"\mathbb EX_i=0", r"\Var(X_i)\le1"]),
    "a kernel": (r"\int_{-1}^1K(u)^2du#", r"\ge1/2", r"\le1", [MASS, r"K\text{ is nonnegative}"]),
    "a kernel's order": (
        r"\int_{-1}^1K(u)u^{#}du=0",
        "1",
        "2",
        [MASS, r"\int_{-1}^1uK(u)du=0"],
    ),
    "a bump": (r"\int_0^1f(x)^2dx\ge#|f(1/2)|^3", r"\frac23", "", [r"f\text{ is 1-Lipschitz}", r"|f(1/2)|\le1/2"]),
    "teeth": (r"|\frac1n\sum_{i=1}^nf(i/n)-\int_0^1f(x)dx|\le#", "2", "5/n", [r"f\text{ is bounded by }1"]),
    "slopes": (r"\int_0^1|f'(x)|dx#\sup_{x\in[0,1]}|f(x)|", r"+|f(0)|\ge", r"\le4", [r"f\text{ is differentiable}"]),
    "alternating entries": (r"\sum_{i=1}^{n-1}|x_{i+1}-x_i|\le#\|x\|_\infty", "2n", "10", []),
    "the largest entry": (r"\|A\|_{op}\le#\max_{i,j}|A_{ij}|", "n", r"2\sqrt n", [r"A\in\mathbb R^{n\times n}"]),
    "a bound with no name": (r"f(x)\le#", r"\sup_yf(y)", "100", [r"f\text{ is bounded}"]),
}
SPECIAL = (
    "extremal tails",
    "parities",
    "functions with large bounds",
    "bumps and teeth",
    "long vectors",
    "large dimensions",
)


def read(claim, given):
    """A special model comes first, which spares the time of a fruitless search in the usual one."""
    statement = read_statement(claim, given)
    models = automatic_models(statement)
    special = [model for name in SPECIAL for model in models if model.name == name]
    return statement, [*special[:1], models[0]]


def judged(statement, models, count=12):
    trials = (try_point(statement, model, point) for model in models for point in instances(model, count))
    return [trial for trial in trials if trial.status == "judged"]


@pytest.mark.parametrize("name", TWINS)
def test_a_true_statement_holds(name):
    claim, true, _, given = TWINS[name]
    trials = judged(*read(claim.replace("#", f" {true} "), given), count=24)
    assert {link.holds for trial in trials for link in trial.links} - {None} == {True}


@pytest.mark.parametrize("name", TWINS)
def test_its_twin_is_refuted_by_a_witness_that_replays(name):
    claim, _, false, given = TWINS[name]
    statement, models = read(claim.replace("#", f" {false} "), given)
    model, witness = next((each, found) for each in models if (found := search(statement, [each]).witness))
    assert certify(statement, model, load_point(model, witness))


@pytest.mark.parametrize(
    ("claim", "given", "reason"),
    [
        (r"\sum_{j=1}^\infty|\theta_j|<\infty", [r"\sum_{j=1}^\infty j\theta_j^2<\infty"], "far out"),
        (r"\sum_{j=m}^\infty\theta_j^2\lesssim m^{-5}", [ELLIPSOID, r"m\ge1"], "a series cannot be followed"),
        (r"\mathbb EX^2\lesssim1", [r"\mathbb P(|X|\ge t)\le1/t^2\text{ for all }t>0"], "length of the tail"),
        (r"\mathbb E\max_iX_i\lesssim1", [r"\mathbb EX_i=0", r"\Var(X_i)\le1"], "grow with n"),
        (r"|f(x)-f(y)|\le L|x-y|+1", [*HOLDER, r"f\text{ is increasing}", "L<1/2"], "as rough as"),
    ],
)
def test_what_the_instances_cannot_show_is_not_supported(claim, given, reason):
    statement, models = read(claim, given)
    evidence = search(statement, models, effort="quick")
    assert evidence.verdict == "undecided"
    assert reason in evidence.message


def test_parities_are_not_tried_where_all_are_independent():
    given = [r"X_1,\ldots,X_n\text{ are uncorrelated}", r"X_1,\ldots,X_n\text{ are independent}"]
    assert "parities" not in [model.name for model in read(r"\mathbb E\prod_iX_i=0", given)[1]]


@pytest.mark.parametrize("length", [3, 4, 7, 12])
def test_parities_are_independent_in_pairs(length):
    rows = as_vector(Table([(fmpq(1, 2), {"X": fmpq(k)}) for k in (0, 1)]), length, "parities").rows
    for i, j in combinations(range(length), 2):
        moments = [sum(mass * row["X"][a] * row["X"][b] for mass, row in rows) for a, b in ((i, i), (j, j), (i, j))]
        assert moments == [fmpq(1, 2), fmpq(1, 2), fmpq(1, 4)]


@pytest.mark.parametrize("length", [1, 2, 5])
def test_components_that_take_turns_keep_their_law(length):
    law = {fmpq(3): fmpq(1, 7), fmpq(0): fmpq(1, 2), fmpq(-1): fmpq(5, 14)}
    rows = as_vector(Table([(mass, {"X": value}) for value, mass in law.items()]), length, "in turn").rows
    for j in range(length):
        assert {value: sum(mass for mass, row in rows if row["X"][j] == value) for value in law} == law
    assert sum(mass for mass, row in rows if 3 in row["X"]) == fmpq(length, 7)


def test_cusps_have_the_modulus_that_they_are_granted():
    trials = judged(*read("f(x)=f(x)", HOLDER), count=40)
    points = [fmpq(k, 4) for k in (-40, -9, -4, -1, 0, 1, 2, 4, 5, 12)]
    assert len(trials) > 20
    for f, constant, exponent in ((t.env["f"], t.env["L"], t.env[r"\alpha"]) for t in trials):
        for s, t in combinations(points, 2):
            assert not abs(ball(f(t) - f(s))) > ball(constant) * ball(t - s) ** ball(exponent) * (1 + 1e-9)


@pytest.mark.parametrize(
    ("given", "message"),
    [([r"f\text{ is }(\beta,L)\text{-H\"older}"], "up to 1"), ([r"f\text{ is }1/2\text{-Holder}"], "its constant")],
)
def test_a_holder_class_that_may_mean_more_is_not_read(given, message):
    with pytest.raises(ReadError, match=message):
        read_statement("f(x)=f(y)", given)
