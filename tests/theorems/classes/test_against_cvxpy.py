import runpy
from pathlib import Path

import cvxpy as cp
import numpy as np
import pytest

import theorems as th
from theorems.classes import convex_curves, convex_surfaces

pytestmark = pytest.mark.filterwarnings("ignore:Solution may be inaccurate")
BASELINES = runpy.run_path(str(Path(__file__).parents[3] / "benchmarks" / "kernel_cases.py"))
Case, projection, supremum = (BASELINES[name] for name in ("Case", "cvxpy_projection", "cvxpy_supremum"))


def tied_curves(n, rng):
    return with_subgradients(th.ConvexCurves, rng.integers(0, 6, n) / 10, n)


def tied_grid(n, rng):
    return with_subgradients(th.ConvexSurfaces, rng.integers(0, 4, (n, 2)) / 10, n)


def collinear_plane(n, rng):
    return with_subgradients(th.ConvexSurfaces, np.outer(rng.random(n), [1, -3]), n)


def with_subgradients(kind, x, n):
    h, points = cp.Variable(n), x.reshape(n, -1)
    z = cp.Variable(points.shape)
    return Case(kind(x), h, [h >= h[i] + (points - points[i]) @ z[i] for i in range(n)])


def singular_kernel(n, rng):
    features, c = rng.normal(size=(n, 3)), cp.Variable(3)
    return Case(th.Ellipsoid.kernel_ball(features @ features.T, 0.5), features @ c, [cp.norm(c) <= 0.5])


def partly_linear(n, rng):
    x, h = rng.normal(size=(n, 2)), cp.Variable(n)
    cls = th.AdditiveClass([th.Subspace(x[:, 0]), th.L1Ball(n, 1), th.Subspace(x)])
    return Case(cls, x @ cp.Variable(2) + h, [cp.norm1(h) <= 1])


@pytest.mark.parametrize("shifted", [False, True])
@pytest.mark.parametrize(
    "build", [*BASELINES["CASES"], tied_curves, tied_grid, collinear_plane, singular_kernel, partly_linear]
)
def test_projection_and_supremum_agree_with_cvxpy(build, shifted):
    rng, n = np.random.default_rng(1), 12
    case = build(n, rng)
    if shifted:
        truth = case.cls.project(rng.normal(size=n))[0]
        case = Case(case.cls.shifted(truth).scaled(2), 2 * (case.member - truth), case.constraints)
    g = rng.normal(size=(4, n))
    solve = projection(case)
    assert case.cls.project(g) == pytest.approx(np.array([solve(y) for y in g]), abs=1e-3)
    for radius in (0.1, 1, 10):
        solve = supremum(case, radius)
        expected = np.array([max(solve(y), solve(-y)) for y in g])
        lower, upper = case.cls.local_supremum(g, radius)
        assert (lower <= upper).all()
        assert lower == pytest.approx(expected, rel=3e-5, abs=1e-6)
        # The upper bound of the smooth class covers more than the splines that cvxpy is given.
        assert upper == pytest.approx(expected, rel=3e-2 if build.__name__ == "smooth" else 1e-4, abs=1e-5)


@pytest.mark.parametrize(("all_at_once", "daqp_steps"), [(0, 1000), (0, 1), (1000, 1)])
def test_lazy_constraints_and_the_second_solver_reach_the_same_surface(monkeypatch, all_at_once, daqp_steps):
    rng = np.random.default_rng(0)
    x, y = rng.random((20, 2)), rng.normal(size=(5, 20))
    expected = th.ConvexSurfaces(x).project(y)
    monkeypatch.setattr(convex_surfaces, "ALL_AT_ONCE", all_at_once)
    monkeypatch.setitem(convex_surfaces.SETTINGS, "iter_limit", daqp_steps)
    assert th.ConvexSurfaces(x).project(y) == pytest.approx(expected, abs=1e-8)


def test_knots_that_are_added_lazily_reach_the_same_curve(monkeypatch):
    rng = np.random.default_rng(0)
    x = rng.random(60)
    cls, y = th.ConvexCurves(x), 100 * x**2 + rng.normal(size=(50, 60))
    expected = cls.project(y)
    monkeypatch.setattr(convex_curves, "FIRST_KNOTS", 2)
    assert th.ConvexCurves(x).project(y) == pytest.approx(expected, abs=1e-8)
