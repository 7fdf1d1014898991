import math

import numpy as np
import pytest

import theorems as th
from theorems.classes import additive, banded_qp, secant

ANGLES = np.linspace(0, 2 * np.pi, 4001)
T = np.linspace(-1, 1, 2001)[:, None]
POINTS = np.array([[0, 0], [1, 0], [0.5, 2], [-1, -1]])
# Each class of the plane beside a fine sample of its points.
SAMPLED = {
    "star": (th.Star([1, 2]), np.vstack([T * [1, 0], T * [0, 2]])),
    "segment": (th.Segment([-1, 0], [1, 2]), T * [1, 1] + [0, 1]),
    "finite": (th.FiniteSet(POINTS), POINTS),
    "sphere": (th.Sphere(2, 1.5), 1.5 * np.c_[np.cos(ANGLES), np.sin(ANGLES)]),
}


@pytest.mark.parametrize("name", SAMPLED)
@pytest.mark.parametrize("truth", [None, "member", [0.3, -0.7]])
def test_closed_forms_agree_with_enumeration(name, truth):
    cls, sample = SAMPLED[name]
    truth = np.zeros(2) if truth is None else sample[len(sample) // 3] if truth == "member" else np.array(truth)
    cls, sample = cls.shifted(truth), sample - truth
    assert ("contains_zero" in cls.properties) == (np.linalg.norm(sample, axis=1).min() < 1e-12)
    g = np.random.default_rng(0).normal(size=(20, 2))
    nearest = np.linalg.norm(g[:, None] - sample, axis=2).min(axis=1)
    assert np.linalg.norm(g - cls.project(g), axis=1) == pytest.approx(nearest, abs=2e-3)
    for radius in (0.2, 0.9, 1.7, 9):
        expected = np.abs(g @ sample[np.linalg.norm(sample, axis=1) <= radius].T).max(axis=1, initial=-np.inf)
        lower, upper = cls.local_supremum(g, radius)
        assert (expected <= upper).all()
        assert lower == pytest.approx(expected, abs=1e-2) and upper == pytest.approx(expected, abs=1e-2)


def test_properties():
    assert "star_shaped" in th.Star([1, 1]).properties - th.Star([1, 1]).shifted([1, 0]).properties
    assert th.FiniteSet([[0, 0], [1, 1]]).properties == {"closed", "compact", "contains_zero"}
    assert th.Ball(2, 1).shifted([2, 0]).properties == {"closed", "compact", "convex"}
    assert th.Ball(2, 1).properties - th.Ball(2, 1).shifted([1, 0]).properties == {"symmetric"}


def test_polynomial_rank_counts_distinct_points():
    assert th.Subspace.polynomials([0, 1, 1, 2, 2], 4).rank == 3
    assert th.Subspace.polynomials(np.linspace(0, 1, 60), 40).rank == 40


@pytest.mark.parametrize(
    "cls",
    [
        th.Subspace(np.zeros(3)),
        th.Ellipsoid.kernel_ball(np.zeros((3, 3))),
        th.Ellipsoid.coefficient_ball(np.zeros((3, 2))),
    ],
)
def test_the_zero_class(cls):
    assert not cls.project([1, 2, 3]).any()
    assert np.ravel(cls.local_supremum([1, 2, 3], 1)) == pytest.approx([0, 0], abs=1e-12)


@pytest.mark.parametrize("kind", [th.ConvexCurves, th.SmoothClass, th.LipschitzClass])
def test_a_design_of_one_point_leaves_the_constants(kind):
    cls, g = kind([0.5] * 4), [[1, 0, 0, 0], [0, 0, 0, 0]]
    assert cls.project(g) == pytest.approx(np.array([[0.25] * 4, [0] * 4]), abs=1e-8)
    assert np.ravel(cls.local_supremum(g, 1)) == pytest.approx([0.5, 0, 0.5, 0], abs=1e-6)


def test_brackets_survive_solvers_that_stop_early(monkeypatch):
    rng = np.random.default_rng(0)
    sums = th.AdditiveClass([th.Ellipsoid.coefficient_ball(rng.normal(size=(10, 4)), 0.1) for _ in range(3)])
    classes, g = [th.LipschitzClass(rng.random(10)), sums, th.L1Ball(10, 1)], rng.normal(size=(50, 10))
    tight = [cls.local_supremum(g, 0.7) for cls in classes]
    for module, limit in ((banded_qp, "MAX_STEPS"), (additive, "MAX_SWEEPS"), (secant, "MAX_PROJECTIONS")):
        monkeypatch.setattr(module, limit, 2)
    for cls, (lower, upper) in zip(classes, tight, strict=True):
        loose = cls.local_supremum(g, 0.7)
        assert (loose.lower <= upper).all() and (lower <= loose.upper).all()
        assert (loose.upper - loose.lower).max() > 1e-3 > (upper - lower).max()


def test_the_margin_of_coarse_splines_covers_finer_ones():
    rng = np.random.default_rng(0)
    x, g = rng.random(30), rng.normal(size=(40, 30))
    coarse, fine = (th.SmoothClass(x, 2, cells).local_supremum(g, 0.3) for cells in (3, 96))
    assert (coarse.lower < fine.lower + 1e-8).all() and (fine.lower <= coarse.upper).all()
    assert (fine.lower - coarse.lower).max() > 1e-2


def test_a_truth_between_the_splines_is_a_member():
    x = np.linspace(0, 1, 40)
    cls = th.SmoothClass(x, cells=4)
    assert "star_shaped" in cls.shifted(np.sin(9 * x) / 81).properties
    assert "star_shaped" not in cls.shifted(np.sin(9 * x) / 9).properties


@pytest.mark.parametrize("gap", [1e-2, 1e-3, 1e-4])
def test_near_ties_in_the_plane_leave_a_valid_bracket(gap):
    rng = np.random.default_rng(0)
    x, g = rng.integers(0, 3, (30, 2)) + gap * rng.permutation(60).reshape(30, 2), rng.normal(size=(10, 30))
    cls = th.ConvexSurfaces(x)
    lower, upper = cls.local_supremum(g, 1)
    affine = np.linalg.norm(th.Subspace(np.c_[np.ones(30), x]).project(g), axis=1)
    assert (lower <= upper).all() and (affine <= upper).all() and (upper < np.linalg.norm(g, axis=1)).all()


def test_additive_components_are_members_that_sum_to_the_fit():
    rng = np.random.default_rng(0)
    ball, line = th.Ball(6, 0.5), th.Subspace(rng.normal(size=6))
    cls, y = th.AdditiveClass([line, ball, th.Subspace(np.ones(6)), ball, line]), rng.normal(size=(3, 6))
    parts = cls.decompose(y)
    assert parts.sum(axis=0) == pytest.approx(cls.project(y))
    assert all(c.project(part) == pytest.approx(part) for c, part in zip(cls.components, parts, strict=True))


@pytest.mark.parametrize(
    ("cls", "u", "true_number"),
    [
        (th.Subspace([1, 1]), 0.11, 10),
        (th.Segment([0, 0], [0, 5]), 0.11, 5),
        (th.Star(np.ones(50)), 0.6, 100),
        (th.FiniteSet([[0, 0], [0.5, 0], [0, 0.6], [3, 3]]), 0.1, 3),
        (th.Ball(2, 3).scaled(2), 0.5, 7),
        (th.Ellipsoid([0.9, 1e-9]), 0.2, 5),
        (th.Tube([1, 0], 1e-9), 0.11, 10),
        (th.CircularCone([1, 0], 1e-9), 0.11, 5),
        (th.Ball(9, 0.4), 0.5, 1),
    ],
)
def test_covering_bounds_hold_the_true_number(cls, u, true_number):
    lower, upper = cls.log_covering(u, 1)
    assert math.log(true_number) - 1 < lower <= math.log(true_number) <= upper < 2 * math.log(true_number) + 2


def test_the_entropy_of_the_smooth_class_grows_as_the_inverse_root():
    cls = th.SmoothClass(np.linspace(0, 1, 5000))
    assert cls.log_covering(1e-4, 1).upper / cls.log_covering(1e-2, 1).upper == pytest.approx(10, rel=0.1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: th.Ball(3, -1), "radius must be a positive"),
        (lambda: th.Ball(3, 1).project([1, 2]), "y must have 3 entries"),
        (lambda: th.Ball(2, 1).local_supremum([1, np.nan], 1), "g must be finite"),
        (lambda: th.Ball(2, 1).shifted([3, 0]).local_supremum([1, 1], 1), "shift it by one of its members"),
        (lambda: th.Box([1], [0]), "lower must not exceed upper"),
        (lambda: th.CircularCone([1, 0], 2), "half_angle must be at most"),
        (lambda: th.Ellipsoid.kernel_ball([[1, 2], [2, 1]]), "positive semidefinite"),
        (lambda: th.Star([1, 1], [[1, 0], [1, 0]]), "orthonormal"),
        (lambda: th.SmoothClass([0, 2]), "x must lie in"),
        (lambda: th.ConvexSurfaces(np.arange(1000).reshape(-1, 2)), "at most 400"),
        (lambda: th.ConvexSurfaces([[0, 0], [1e-9, 0], [1, 1]]), "round them into ties"),
        (lambda: th.AdditiveClass([th.Star([1, 1])]), "closed and convex"),
        (lambda: th.critical_radius(th.Sphere(2, 1), 1), "star-shaped"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
