"""An envelope has to hold the function at every point beyond its start."""

import mpmath as mp
import pytest
from flint import fmpq
from values.formulas import value

from checks.values.calculus.envelopes import beyond
from checks.values.functions import exp, power
from checks.values.numbers import EQUAL, bounds, compare, precision


@pytest.mark.parametrize(
    "formula",
    [
        r"\frac{u^2-3u}{2u^2+\sqrt u}",
        r"u\log(1+1/u)",
        r"(1-2/u)^u",
        r"\frac{\log u}{u^2}",
        r"e^{-u}u^5+e^{-u^2}",
        r"\frac{\sin u}{u+\cos u}",
        r"\sqrt{u+1}-\arctan u",
        r"\Phi(-u)\cosh u",
        r"\frac{\lfloor u\rfloor}u\tanh u",
        r"\frac{3^u}{\Gamma(u)}",
        r"(-1/2)^u",
    ],
)
def test_it_holds_the_function(formula):
    with precision(256):
        envelope = value(formula, u=beyond(64))
        c, a, p, k = envelope.rest
        for u in map(fmpq, (64, 65, 100, 1001)):
            bound = envelope.constant + c * power(u, a) * exp(p * power(u, k))
            assert compare(value(formula, u=u), bound) & EQUAL


@pytest.mark.parametrize(
    ("formula", "function"),
    [
        (r"\frac1{u^2+u}", lambda u: 1 / (u * u + u)),
        (r"u^{-3/2}\arctan u", lambda u: mp.atan(u) / u**1.5),
        (r"ue^{-u/4}", lambda u: u * mp.exp(-u / 4)),
    ],
)
def test_its_tail_holds_the_integral(formula, function):
    low, high = bounds(value(formula, u=beyond(64)).tail())
    assert float(low) <= mp.quad(function, [64, 10**3, 10**6, mp.inf]) <= float(high)
