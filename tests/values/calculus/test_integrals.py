"""Quadrature and closed forms against mpmath, and integrals over sets."""

import mpmath as mp
import pytest
from flint import fmpq
from values.formulas import NOTATION, encloses, value

from checks.language.parser import parse
from checks.language.tree import node, sym
from checks.values.calculus.closed_integrals import closed_integral
from checks.values.calculus.quadrature import quadrature
from checks.values.evaluate import evaluate
from checks.values.numbers import INFINITY, Unknown, precision
from checks.values.terms import Variable

ZERO, ONE = fmpq(0), fmpq(1)


@pytest.mark.parametrize("method", [quadrature, closed_integral])
@pytest.mark.parametrize(
    ("body", "low", "high", "reference"),
    [
        (r"u^{-1/2}e^{-2u}", ZERO, INFINITY, lambda: mp.sqrt(mp.pi / 2)),
        (r"u^2e^{u-u^2}", -INFINITY, INFINITY, lambda: 3 * mp.sqrt(mp.pi) * mp.exp(0.25) / 4),
        (r"\frac1{(1+u^2)^2}", ONE, INFINITY, lambda: mp.pi / 8 - 0.25),
        (r"\sqrt u\log u", ZERO, ONE, lambda: mp.mpf(-4) / 9),
        (r"u^{-1/2}(1-u)^{-1/2}", ZERO, ONE, lambda: mp.pi),
    ],
)
def test_both_methods(method, body, low, high, reference):
    u = Variable(low, high)
    with precision(128):
        assert encloses(method(value(body, u=u), u, low, high), reference)


def test_a_step_whose_argument_is_zero_on_a_stretch():
    assert value(r"\int_{-1}^1\mathbf 1\{\mathbf 1\{u_+=0\}u<-1/4\}\,du") == fmpq(3, 4)


@pytest.mark.parametrize("body", [r"\frac1{u-1/3}", r"\tan(3u)", r"\sin(1/u)/u"])
def test_quadrature_does_not_step_over_a_singularity(body):
    u = Variable(ZERO, ONE)
    with precision(128), pytest.raises(Unknown):
        quadrature(value(body, u=u), u, ZERO, ONE)


@pytest.mark.parametrize(
    ("symbols", "body", "region", "reference"),
    [
        ("u", r"e^{-u^2}", r"\mathbb R", lambda: mp.sqrt(mp.pi)),
        ("u", "u", r"[0,1]\cup[1/2,3]", lambda: 4.5),
        ("u", "u^2", r"\{t:|t-1|<1\}", lambda: mp.mpf(8) / 3),
        ("u", "1", "[2,1]", lambda: 0),
        ("st", "st^2", "[0,1]^2", lambda: mp.mpf(1) / 6),
        ("v", r"e^{-\|v\|^2/2}", r"\mathbb R^2", lambda: 2 * mp.pi),
    ],
)
def test_over_a_set(symbols, body, region, reference):
    tree = node("integral", node("tuple", *map(sym, symbols)), parse(body, NOTATION), parse(rf"0\in{region}").args[1])
    with precision(128):
        assert encloses(evaluate(tree, {}), reference)
