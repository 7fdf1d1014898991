import math

import numpy as np
import pytest

import theorems as th

X = np.linspace(0, 1, 256)


def test_a_subspace_has_the_mean_of_a_chi_variable():
    cls, mean = th.Subspace.polynomials(X, 3), math.sqrt(8 / math.pi)
    lower, upper = th.local_complexity(cls, 0.3, draws=10_000)
    assert lower < 0.3 * mean / 16 < upper < 1.1 * lower
    lower, upper = th.critical_radius(cls, 2, draws=10_000)
    assert lower < 2 * 2 * mean / 16 < upper < 1.1 * lower


@pytest.mark.parametrize("sigma", [0.01, 1, 30])
def test_the_critical_radius_of_a_ball_on_either_side_of_its_edge(sigma):
    free = 2 * sigma * math.sqrt(2 / 50) * math.exp(math.lgamma(25.5) - math.lgamma(25))
    lower, upper = th.critical_radius(th.Ball(50, 0.1 * math.sqrt(50)), sigma)
    least = min(free, math.sqrt(0.1 * free))
    assert 0.7 * least < lower < least <= upper < 1.05 * least


def test_one_sided_complexity_of_a_ray_is_half():
    ray = th.Segment([0], [100])
    both, one = (th.local_complexity(ray, 1, draws=10**5, one_sided=flag) for flag in (False, True))
    assert one.lower < 1 / math.sqrt(2 * math.pi) < one.upper < both.lower


@pytest.mark.parametrize(
    ("cls", "slope"), [(th.SmoothClass(X, cells=64), 4 / 5), (th.LipschitzClass(X), 2 / 3), (th.Subspace(X), 1)]
)
def test_rates(cls, slope):
    levels = np.logspace(-6, -10, 3) if slope == 4 / 5 else np.logspace(-4, -7, 3)
    assert th.simulate_rate(cls, levels, draws=100).slope == pytest.approx(slope, abs=0.04)


def test_the_float_spline_is_the_exact_one():
    x, y = [0.9, 0.2, 0.2, 0.5, 0.5 + 1e-12, 0.7], [1, 2, -1, 0, 3, 1]
    for penalty in (1e-9, 1e-3, 1e6):
        exact, grid = th.exact_spline(x, y, penalty), np.linspace(0, 1, 23)
        expected = [float(exact.function(t)) for t in grid]
        assert th.smoothing_spline(x, y, penalty)(grid) == pytest.approx(expected, abs=1e-9)
        assert th.SplineSmoother(x, penalty).fit(y) == pytest.approx(list(map(float, exact.fitted)), abs=1e-9)


def test_the_float_spline_takes_a_large_random_design():
    rng = np.random.default_rng(0)
    x = 10 * rng.random(50_000)
    assert th.smoothing_spline(x, np.sin(x) + rng.normal(size=len(x)), 1e-3)(x) == pytest.approx(np.sin(x), abs=0.15)
