"""Recursions, lists of vectors and lists of functions."""

import pytest

from checks.language.standalone import read_statement
from checks.search.automatic import automatic_models
from checks.search.search import certify, search
from checks.search.witness import load_point

DESCENT = [r"f\text{ is 1-strongly convex and 2-smooth}", r"f'(x^*)=0", r"x_{k+1}=x_k-f'(x_k)/2"]


def searched(statement, given, effort="quick"):
    read = read_statement(statement, given)
    return read, search(read, automatic_models(read), effort=effort)


@pytest.mark.parametrize(
    ("true", "false", "given"),
    [
        (r"|x_k-x^*|\le2^{-k}|x_0-x^*|", r"|x_k-x^*|\le3^{-k}|x_0-x^*|", DESCENT),
        (r"a_t\le a_0/2^t+2", r"a_t\le a_0/2^t+1", [r"a_{t+1}\le a_t/2+1", r"a_t\ge0"]),
        (r"\|\sum_{i=1}^nv_i\|\le n", r"\|\sum_{i=1}^nv_i\|\le\sqrt n", [r"\|v_i\|=1"]),
        (r"\max_i\|x_i\|\le\sum_{i=1}^n\|x_i\|", r"\max_i\|x_i\|\le\|\sum_{i=1}^nx_i\|", [r"x_i\in\mathbb R^d"]),
        (
            r"\|\sum_ix_i\|\le m\max_i\|x_i\|",
            r"\|\sum_ix_i\|\le\sqrt m\max_i\|x_i\|",
            [r"x_1,\ldots,x_m\in\mathbb R^d"],
        ),
        (r"\|x_j\|\le\max_i\|x_i\|", r"\|x_j\|\le\min_i\|x_i\|", [r"x_1,\ldots,x_n\in\mathbb R^d"]),
        (r"\sup_j|a_j|\le\sum_{j=1}^\infty|a_j|", r"\sup_j|a_j|\ge\sum_{j=1}^\infty|a_j|", []),
        (r"\sum_{i=1}^nf_i(x)\le n", r"\sum_{i=1}^nf_i(x)\le1", [r"f_i\text{ is bounded by }1"]),
    ],
)
def test_twins(true, false, given):
    assert searched(true, given, "brief")[1].verdict == "supported"
    read, evidence = searched(false, given)
    model = next(model for model in automatic_models(read) if model.name == evidence.witness["model"])
    assert certify(read, model, load_point(model, evidence.witness))


def test_a_beginning_that_cannot_go_on_is_no_counterexample():
    assert searched(r"c\le0", [r"a_{t+1}\le a_t-c", r"a_t\ge0"])[1].verdict != "refuted"


def test_gradient_descent_is_not_accelerated():
    given = [r"f\text{ is convex and 1-smooth}", r"x^*\text{ minimises }f", r"x_{t+1}=x_t-f'(x_t)"]
    witness = searched(r"f(x_t)-f(x^*)\lesssim(x_0-x^*)^2/t^2", given, "normal")[1].witness
    assert witness["kind"] == "family"


def test_a_rate_is_not_supported_by_the_first_terms_alone():
    assert searched(r"a_t\lesssim1", [r"a_{t+1}=a_t+1/t", "a_1=0"])[1].verdict != "supported"


@pytest.mark.parametrize(
    ("statement", "step", "verdict"),
    [
        (r"x_k\le10^5", "x_k+1", "refuted"),
        (r"x_k\ge0", "x_k-1/999", "refuted"),
        (r"x_k\le20", "x_k+1/x_k", "refuted"),
        (r"x_k\le100", "x_k+1/k", "undecided"),
        (r"x_k\le3", "x_k+1/k^2", "supported"),
        (r"x_k\le3", "0.999x_k+0.003", "supported"),
    ],
)
def test_a_recursion_is_followed_while_the_sides_draw_closer(statement, step, verdict):
    read, evidence = searched(statement, ["x_1=1", f"x_{{k+1}}={step}"])
    assert evidence.verdict == verdict
    if evidence.witness:
        (model,) = automatic_models(read)
        assert certify(read, model, load_point(model, evidence.witness))
