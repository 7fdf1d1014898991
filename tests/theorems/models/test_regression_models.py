"""The models of linear and series regression, against computations that share nothing with them."""

import numpy as np
import pytest
from flint import fmpq
from scipy import integrate, optimize, stats

from checks.language.notation import MATRIX, VECTOR
from checks.language.parser import parse
from checks.search.choices import strategy_of
from checks.search.engine import examples
from checks.values.arrays.linear import array
from checks.values.evaluate import evaluate
from checks.values.numbers import Unknown, ball
from theorems.facts.convexity import LEAST_SQUARES
from theorems.models.designs import chi_squares, polynomial_designs
from theorems.models.expansions import expansions, stationary_points

NOTATION = {"A": MATRIX, r"\Phi": MATRIX, "g": VECTOR, r"\beta": VECTOR, "c": VECTOR}


def value(latex, env):
    return float(ball(evaluate(parse(latex, NOTATION), env)))


@pytest.fixture
def tied_design():
    points = [fmpq(x) for x in (0, 0, 1, 1)]
    return polynomial_designs().build(n=4, d=3, points=points, sigma=1, truth=[0] * 3, g=[0] * 4)


def test_projected_noise_has_the_freedom_of_the_distinct_points(tied_design):
    assert value(r"P(\|3Ag\|^2>18)", tied_design) == pytest.approx(stats.chi2.sf(2, 2))


def test_noise_of_unequal_variances_has_no_chi_law(tied_design):
    with pytest.raises(Unknown):
        value(r"P(\|\Phi^\top g\|>1)", tied_design)


@pytest.mark.parametrize("freedom", [1, 2, 7])
def test_exponential_moment_is_the_integral_of_the_density(freedom):
    expected, _ = integrate.quad(lambda x: np.exp((x - 1) / 4) * stats.chi2.pdf(x, freedom), 0, 400)
    assert value(r"\mathbb E[e^{(Q-1)/4}]", chi_squares().build(r=freedom)) == pytest.approx(expected)


@pytest.mark.parametrize("centre", [(3, 4), (fmpq(1, 2), 0)])
def test_infimum_over_a_ball_agrees_with_an_optimiser(centre):
    env = expansions.build(T=2, size="one", length=fmpq(1), pole=[0, 0], tail=[0, 0], reach=0, fit=[0, 0])
    target = np.array([float(x) for x in centre])
    inside = {"type": "ineq", "fun": lambda b: 4 - b @ b}
    best = optimize.minimize(lambda b: 3 * (b - target) @ (b - target) + 1, np.zeros(2), constraints=inside)
    found = value(r"\inf_{\beta\in\mathbb R^2:\|\beta\|\le2}(3\|\beta-c\|^2+1)", {**env, "c": array(centre)})
    assert found == pytest.approx(best.fun, rel=1e-4)


def test_fits_accepts_just_the_points_that_an_optimiser_cannot_beat():
    verdicts = set()
    plain = strategy_of(lambda draw: stationary_points.assemble(lambda _, space: space.draw_plain(draw)))
    fits = parse(r"\operatorname{fits}(\widehat\beta,\Phi,Y,\mathbb R^T\cap\operatorname{ball}(1))", LEAST_SQUARES)
    for point in examples(plain, 60, 0):
        env = stationary_points.build(**point)
        design, data, fit = (env[name].astype(float) for name in (r"\Phi", "Y", r"\widehat\beta"))

        def loss(b, design=design, data=data):
            return np.sum((data - design @ b) ** 2)

        best = optimize.minimize(loss, 0 * fit, constraints={"type": "ineq", "fun": lambda b: 1 - b @ b}, tol=1e-10)
        verdicts.add(verdict := evaluate(fits, env).true)
        assert verdict == (fit @ fit < 1 + 1e-9 and loss(fit) < best.fun + 1e-5)
    assert verdicts == {True, False}
