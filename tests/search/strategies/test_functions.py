"""Arbitrary functions: they have the properties asked for, and tell true statements from their false twins."""

from itertools import combinations, pairwise

import pytest
from flint import fmpq

from checks.language.standalone import read_statement
from checks.search.automatic import automatic_models
from checks.search.engine import instances
from checks.search.search import certify, search
from checks.search.trial import try_point
from checks.search.witness import load_point
from checks.values.numbers import ball

CONVEX, SMOOTH = r"f\text{ is convex}", r"f\text{ is }L\text{-smooth}"
LIPSCHITZ = r"f\text{ is convex and 1-Lipschitz}"
POINTS = [fmpq(k, 3) for k in (-90, -7, -2, 0, 1, 3, 5, 11, 200)]


def made(statement, *given):
    """The environments of some instances that meet the hypotheses, and their share of those drawn."""
    read = read_statement(statement, given)
    trials = [try_point(read, model, point) for model in automatic_models(read) for point in instances(model, 16)]
    met = [trial.env for trial in trials if trial.status == "judged"]
    return met, len(met) / len(trials)


def slopes(f):
    return [(f(b) - f(a)) / (b - a) for a, b in pairwise(POINTS)]


def bends(f):
    """Twice the second divided differences."""
    return [2 * ((f(c) - f(b)) / (c - b) - (f(b) - f(a)) / (b - a)) / (c - a) for a, b, c in combinations(POINTS, 3)]


@pytest.mark.parametrize(
    ("words", "holds"),
    [
        ("convex", lambda f: min(bends(f)) >= 0),
        ("strictly concave", lambda f: max(bends(f)) < 0),
        ("2-strongly convex and 3-smooth", lambda f: min(bends(f)) >= 2 and max(bends(f)) <= 3),
        ("2-smooth and 1-Lipschitz", lambda f: max(map(abs, bends(f))) <= 2 and max(map(abs, slopes(f))) <= 1),
        ("convex and nondecreasing", lambda f: min(bends(f)) >= 0 and min(slopes(f)) >= 0),
        ("convex and nonnegative", lambda f: min(bends(f)) >= 0 and min(map(f, POINTS)) >= 0),
        ("strictly decreasing", lambda f: max(slopes(f)) < 0),
        (
            "1-Lipschitz and bounded by 2",
            lambda f: max(map(abs, slopes(f))) <= 1 and max(abs(f(x)) for x in POINTS) <= 2,
        ),
        ("positive", lambda f: min(map(f, POINTS)) > 0),
        ("odd", lambda f: all(ball(f(-x) + f(x)).contains(0) for x in POINTS)),
    ],
)
def test_a_function_has_its_properties(words, holds):
    environments, share = made("f(1)<f(2)", rf"f\text{{ is {words}}}")
    assert share > 0.7
    assert all(holds(env["f"]) for env in environments)


def test_a_constant_has_to_serve_steep_functions():
    read = read_statement(r"\int_0^1f'(x)^2\,dx\lesssim\int_0^1f(x)^2\,dx", [])
    assert search(read, automatic_models(read), effort="quick").verdict != "supported"


@pytest.mark.parametrize(
    ("true", "false", "given"),
    [
        (r"\int_a^bf'(x)\,dx=f(b)-f(a)", r"\int_a^bf'(x)\,dx=(b-a)f'(\frac{a+b}2)", []),
        (r"f'(x)\ge0", "f'(x)>0", [r"f\text{ is strictly increasing and differentiable}"]),
        (r"f''(x)\le0", "f''(x)<0", [r"f\text{ is strictly concave}"]),
        (
            r"\|\operatorname{prox}_f(x)-x\|\le1",
            r"\|\operatorname{prox}_f(x)-x\|\le1/2",
            [LIPSCHITZ, r"x\in\mathbb R^n"],
        ),
        (r"f(x+y)+f(0)\ge f(x)+f(y)", r"f(x+y)\ge f(x)+f(y)", [CONVEX, "x,y>0"]),
        (r"|f(x)-f(y)|\le L\|x-y\|", r"|f(x)-f(y)|\le L\|x-y\|_\infty", [r"f\text{ is }L\text{-Lipschitz}"]),
        (
            r"\|\nabla f(x)\|^2\le2L(f(x)-f(x^*))",
            r"\|\nabla f(x)\|^2\le L(f(x)-f(x^*))",
            [SMOOTH, r"x^*\text{ is a minimiser of }f"],
        ),
        (r"g(y-x)\le f(y)-f(x)", r"g(y-x)\ge f(y)-f(x)", [CONVEX, r"g\in\partial f(x)", r"g\in\mathbb R"]),
        (r"|p-x|\le1", r"|p-x|\le1/2", [LIPSCHITZ, r"p=\arg\min_u(f(u)+(u-x)^2/2)"]),
    ],
)
def test_twins(true, false, given):
    read = read_statement(true, given)
    assert search(read, automatic_models(read), effort="brief").verdict == "supported"
    read = read_statement(false, given)
    witness = search(read, automatic_models(read), effort="quick").witness
    model = next(model for model in automatic_models(read) if model.name == witness["model"])
    assert "↦" in witness["values"]["f"]
    assert certify(read, model, load_point(model, witness))
