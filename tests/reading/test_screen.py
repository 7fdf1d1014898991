"""The screen in floats against the exact evaluator, which shares no computation with it."""

import numpy as np
import pytest

from checks.language.parser import parse
from checks.reading.screen.deck import Deal, normals
from checks.reading.screen.world import STAND_IN, FloatWorld, Meter
from checks.reading.setting import Setting, Types
from checks.values.evaluate import evaluate
from checks.values.numbers import ball, precision

TERMS = [
    r"\Gamma(7/3)\psi(5/2)-\binom{7}{3}+4!",
    r"\Phi(1/3)+\Phi^{-1}(1/5)+\operatorname{erf}(1/2)+B(2,7/2)",
    r"\sum_{k=1}^7\frac{k^2}{k+1}+\prod_{k=2}^5(1-1/k)",
    r"\sum_{1\le i<j\le4}ij",
    r"\sum_{k=0}^\infty\frac{k^2}{3^k}",
    r"\int_0^1x^{-1/2}(1-x)^2\,dx",
    r"\int_{-\infty}^\infty x^2e^{-(x-1)^2}\,dx",
    r"\int_1^\infty\frac1{x^3}\,dx-\int_{-\infty}^0e^x\,dx",
    r"\lim_{x\to0}\frac{\sin(3x)}x",
    r"\max_{1\le i\le5}|2-i|+\min(2,\sqrt3)",
    r"\det\begin{pmatrix}1&2\\3&5\end{pmatrix}+\operatorname{tr}(\begin{pmatrix}1&2\\3&5\end{pmatrix}^{-1})",
    r"\|\begin{pmatrix}1\\-2\end{pmatrix}\|_1+\lambda_{\max}(\begin{pmatrix}2&1\\1&3\end{pmatrix})",
]


@pytest.mark.parametrize("latex", TERMS)
def test_floats_agree_with_enclosures(latex):
    tree = parse(latex)
    value, seen = FloatWorld(Setting(Types()), Deal(3, 0.5, 0), Meter()).measure(tree)
    with precision(128):
        assert value.ravel()[0] == pytest.approx(float(ball(evaluate(tree, {})).mid()), rel=1e-6)
    assert STAND_IN not in seen


def test_the_seed_alone_settles_the_numbers():
    first, again, other = (normals(Deal(10, 0.5, 0, seed=seed), ("x",)) for seed in (0, 0, 1))
    assert np.array_equal(first, again)
    assert not np.allclose(first, other)
    assert len(set(first.ravel())) == 10


def test_equal_terms_have_equal_stand_ins():
    world = FloatWorld(Setting(Types()), Deal(5, 0.5, 0), Meter())
    same, equal, other = (world.measure(parse(rf"\operatorname{{range}}({each})"))[0] for each in ("2a", "a+a", "3a"))
    assert np.allclose(same, equal)
    assert not np.allclose(same, other)
