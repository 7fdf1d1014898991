"""Statements that hold on all plain instances. # stands for the true or the false part of one."""

import pytest
from flint import fmpq

from checks.language.standalone import read_statement
from checks.search.automatic import automatic_models
from checks.search.engine import instances
from checks.search.search import certify, search
from checks.search.trial import try_point
from checks.search.witness import load_point
from checks.values.probability.tables import Table

IID = r"X_1,\ldots,X_n\text{ are i.i.d.}"
SMOOTH = r"f\text{ is infinitely differentiable}"
CURVED = [r"|f(u)|\le A\text{ for all }u", r"|f''(u)|\le B\text{ for all }u"]
THIRD = "f(x+3h)-3f(x+2h)+3f(x+h)-f(x)"
# By the model that refutes the twin.
TWINS = {
    "many outcomes": [
        (r"H(X)\le\log(1+\mathbb EX)+#", "1.5", "0.8", [r"X\text{ takes values in }\mathbb N"]),
        (r"I(X;Y)\le#", "H(X)", "2", []),
        (r"H(X+Y)\le H(X)+#", "H(Y)", "2", [r"X\perp Y"]),
        (r"\mathbb P(X<Y)\le#", "0.5", "0.45", [r"X,Y\text{ are i.i.d.}"]),
    ],
    "many cells": [(r"\sum_xp(x)^2>#", "0", "0.1", [r"p\text{ is a mass function}"])],
    "given covariances": [
        (r"\Var(\bar X)\le#/n", "3", "2", [r"\Cov(X_i,X_j)=2^{-|i-j|}"]),
        (r"\Var(\bar X)\le\frac{#}n", r"2+2\log n", "4", [r"\Cov(X_i,X_j)\le\frac1{1+|i-j|}"]),
        (r"\Var(\sum_iX_i)\le#n", "2", "1.7", [r"\Var(X_i)\le1", r"\Cov(X_i,X_j)=0\text{ for all }|i-j|>1"]),
        (r"\mathbb E(\sum_iX_i)^2\le n^#", "3", "2", [r"\mathbb EX_i=1/2", r"\mathbb E[X_iX_j]=\min(i,j)"]),
    ],
    "classical curves": [
        (r"|f'(x)|\le#\sqrt{AB}", "2", "0.5", CURVED),
        (r"f#(x)\ge0", "'", "''", [r"f:\mathbb R\to(0,1)", r"f\text{ is increasing}", SMOOTH]),
        (r"#\ge0", "f(x+h)+f(x-h)-2f(x)-\\mu h^2", THIRD, [r"f\text{ is }\mu\text{-strongly convex}", SMOOTH]),
        (r"f(x)\le#", "L|x|", "L|x|/2", [r"f\text{ is odd}", r"f\text{ is }L\text{-Lipschitz}"]),
        (r"f(2x)\ge#f(x)", "2", "3", [r"f\text{ is even}", r"f\text{ is convex}", "f(0)=0"]),
    ],
    "long samples": [
        (r"\mathbb P(|\bar X-\mu|\ge t)\le2e^{-#nt^2}", "2", "2.2", [IID, r"\mathbb EX_i=\mu", r"0\le X_i\le1", "t>0"]),
        (
            r"\mathbb P(\sum_iX_i\ge t)\le\exp(-\frac{t^2}{2(n\sigma^2+t/#)})",
            "3",
            "6",
            [IID, r"\mathbb EX_i=0", r"\Var(X_i)=\sigma^2", r"|X_i|\le1", "t>0"],
        ),
    ],
    "large dimensions": [(r"\sum_{i,j}\frac{a_ia_j}{i+j}\le#\sum_ia_i^2", r"\pi", "1.5", [])],
    "bumps and teeth": [
        (r"\int_0^1f(x)^2dx\le\frac2n\sum_{i=1}^nf(i/n)^2+1/n^#", "2", "3", [r"f\text{ is }1\text{-Lipschitz}"])
    ],
}
CASES = [pytest.param(name, *case, id=f"{name} {k}") for name, cases in TWINS.items() for k, case in enumerate(cases)]


def read(name, claim, part, given):
    statement = read_statement(claim.replace("#", part if "'" in part else f" {part} "), given)
    return statement, next(model for model in automatic_models(statement) if model.name == name)


@pytest.mark.parametrize(("name", "claim", "true", "false", "given"), CASES)
def test_a_true_statement_holds(name, claim, true, false, given):
    statement, model = read(name, claim, true, given)
    trials = [try_point(statement, model, point) for point in instances(model, 24)]
    assert {link.holds for trial in trials for link in trial.links} - {None} == {True}


@pytest.mark.parametrize(("name", "claim", "true", "false", "given"), CASES)
def test_its_twin_is_refuted_by_a_witness_that_replays(name, claim, true, false, given):
    statement, model = read(name, claim, false, given)
    witness = search(statement, [model]).witness
    assert witness
    assert certify(statement, model, load_point(model, witness))


@pytest.mark.parametrize(
    ("claim", "given", "reason"),
    [
        (r"H(X)\le10", [], "draw steadily closer"),
        ("f(x)=f(y)", [SMOOTH, r"f(u+1)=f(u)\text{ for all }u"], "only with a constant f"),
        (r"A=A^\top", [r"A\in\mathbb R^{n\times n}", "A^3=A", r"A_{ij}\ge0", r"\det A>0"], "A diagonal"),
        (r"n\tr A\le2", [r"A\in\mathbb R^{n\times n}", r"\tr A=1", r"\det A=1"], "n up to 2"),
        (r"|\Cov(X,Y)|\le\Var X", [r"X\perp Y"], "zero on every instance"),
        ("f(x)=0", [r"f\text{ is even}", r"f\text{ is odd}"], "met the hypotheses"),
    ],
)
def test_plain_instances_alone_support_nothing(claim, given, reason):
    statement = read_statement(claim, given)
    evidence = search(statement, automatic_models(statement))
    assert evidence.verdict == "undecided"
    assert reason in evidence.message


def test_many_equal_chances_are_said_once():
    table = Table([(fmpq(1, 5), {"X": fmpq(k)}) for k in range(5)])
    assert table.written() == "0, 1, 2, 3, 4, each with chance 1/5"
