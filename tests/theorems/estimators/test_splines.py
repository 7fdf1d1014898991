import numpy as np
import pytest
from flint import fmpq

from theorems.estimators.piecewise import Piecewise
from theorems.estimators.rationals import column, is_positive_semidefinite
from theorems.estimators.splines import SplineSpace, affine_fit, exact_spline, roughness

DESIGNS = [[0.2, 0.4, 0.5, 0.7, 0.9], [0, 0.3, 0.3, 0.6, 1], [1, 0.5, 0.25, 0.25, 0.5]]
Y = [1, -2, 0.5, 3, 1]


@pytest.mark.parametrize("x", DESIGNS)
def test_the_minimiser_comes_out_as_a_natural_cubic_spline(x):
    fit = exact_spline(x, Y, 0.01)
    f = fit.function
    assert f.degree() == 3
    assert not any(f.derivative(order).jumps() for order in range(3))
    assert f.derivative(2)(0) == f.derivative(2)(1) == 0
    assert set() < set(f.derivative(3).jumps()) <= set(fit.space.x)
    assert max(f.degree(0, min(x)), f.degree(max(x), 1)) <= 1


@pytest.mark.parametrize("x", DESIGNS)
@pytest.mark.parametrize("weight", [None, 3])
def test_the_objective_is_stationary_in_directions_outside_the_space(x, weight):
    fit = exact_spline(x, Y, 0.01, weight)
    h = Piecewise.polynomial([1, 2, 0, -3, 0, 0, 0, 5])
    assert fit.objective(fit.function + h) == fit.objective(fit.function - h) > fit.objective(fit.function)


def test_the_quadratic_form_is_the_objective_at_zero_data():
    space = SplineSpace([0.25, 0.25, 1])
    c = np.random.default_rng(0).integers(-5, 6, space.dimension).tolist()
    form = space.quadratic_form(2)
    assert (column(c).transpose() * form * column(c))[0, 0] == space.fit([0, 0, 0], 2).objective(space.function(c))
    assert is_positive_semidefinite(form) and form.det() != 0
    assert SplineSpace([0.5, 0.5]).quadratic_form(2).det() == 0


def test_a_large_penalty_gives_the_affine_fit():
    f = exact_spline(DESIGNS[0], Y, 10**9).function
    assert 0 < roughness(f) < fmpq(1, 10**18)
    assert abs((f - affine_fit(DESIGNS[0], Y))(0.3)) < fmpq(1, 10**9)
    assert affine_fit([0.5, 0.5], [1, 3]) == Piecewise.polynomial([2])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([0, 2], [1, 1], 1), "x must lie in"),
        (([0, 1], [1], 1), "y must have 2"),
        (([0, 1], [1, 1], 0), "penalty must be positive"),
        (([1, 1], [1, 2], 1), "two distinct"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        exact_spline(*arguments)
