"""Gaussian widths in closed form, and the bounds by simulation, against known values and against each other."""

import mpmath as mp
import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st
from values.formulas import encloses

from checks.values.arrays import linear, spectra
from checks.values.functions import exp, power
from checks.values.numbers import EQUAL, Unknown, bounds, compare, maximum, precision
from checks.values.probability.laws import Normal
from checks.values.probability.lipschitz import simulated_mean
from checks.values.probability.maxima import mean_of_maximum
from checks.values.probability.sampling import fresh_draws
from checks.values.terms import Compound, step


def normals(*variances):
    return linear.array([Normal(fmpq(variance)).variable() for variance in variances])


def highest(points, g):
    return maximum(*(linear.inner(linear.array(point), g) for point in points))


@pytest.mark.parametrize(
    ("points", "reference"),
    [
        ([[1, 0, 0], [0, 1, 0], [0, 0, 1]], lambda: 1.5 / mp.sqrt(mp.pi)),
        ([[a, b, c] for a in (1, -1) for b in (1, -1) for c in (1, 0, -1)], lambda: 3 * mp.sqrt(2 / mp.pi)),
        ([[0, 0, 0], [3, 0, 0], [0, 4, 0], [1, 1, 0]], lambda: 6 / mp.sqrt(2 * mp.pi)),
    ],
)
def test_known_widths(points, reference):
    with precision(128):
        assert encloses(mean_of_maximum(highest(points, normals(1, 1, 1))), reference)


@settings(max_examples=20, derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(st.integers(-2, 2), min_size=3, max_size=3), min_size=3, max_size=6, unique_by=tuple))
def test_the_closed_form_lies_within_the_bounds_by_simulation(points):
    with precision(128), fresh_draws():
        top = highest(points, normals(1, 4, 2))
        assert not isinstance(top, Compound) or compare(mean_of_maximum(top), simulated_mean(top)) & EQUAL


def test_the_norm_of_a_normal_matrix():
    with precision(128), fresh_draws():
        norm = spectra.operator_norm(normals(1, 1, 1, 1).reshape(2, 2))
        low, high = map(float, bounds(simulated_mean(norm)))
        assert 1.7 < low < mp.sqrt(mp.pi) < high < 1.85
        assert compare(simulated_mean(power(norm, 2)), 2 + fmpq(157, 100)) & EQUAL  # it is 2 + π/2
        assert bounds(simulated_mean(step("gt", norm - 6)))[1] < 1e-3


def test_what_is_not_lipschitz_is_not_simulated():
    x, y = normals(1, 1)
    for term in (maximum(x * y, x), exp(x + y), maximum(power(x, 2), y)):
        with pytest.raises(Unknown):
            simulated_mean(term)
