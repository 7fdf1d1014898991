"""The exact shapes, and their laws, against the classes in floats."""

import math

import numpy as np
import pytest
from flint import fmpq

import theorems as th
from checks import ONE, array, ball, bounds
from theorems.models import shapes

TWO = 2 * ONE
COLUMNS, MEMBERS = [[1, 2], [0, 1], [1, -1]], [[0, 0, 0], [1, 0, 0], [-1, 1, 2]]
PAIRS = {
    "subspace": (shapes.ExactSubspace.spanned(array(COLUMNS)), th.Subspace(COLUMNS)),
    "segment": (shapes.ExactSegment(array([1, 1, 1]), -ONE / 2, ONE), th.Segment([-0.5] * 3, [1] * 3)),
    "one-sided segment": (shapes.ExactSegment(array([1, 1, 1]), 0 * ONE, ONE), th.Segment([0] * 3, [1] * 3)),
    "ball": (shapes.ExactBall(3 * ONE, TWO), th.Ball(3, 2)),
    "star": (shapes.ExactStar(3 * ONE, TWO, TWO), th.Star([2, 2], np.eye(3)[:2])),
    "points": (shapes.Points(tuple(map(array, MEMBERS))), th.FiniteSet(MEMBERS)),
    "cone": (shapes.ExactCone(3 * ONE, ONE / 4), th.CircularCone([1, 0, 0], math.asin(1 / 4))),
    "tube": (shapes.ExactTube(3 * ONE, ONE / 2), th.Tube([1, 0, 0], 0.5)),
}
DRAWS = np.random.default_rng(0).standard_normal((40_000, 3))


def agrees(quantity, values):
    """Its mean and its tails, to within the error of sampling."""

    def brackets(exact, sampled):
        lower, upper = (float(ball(end)) for end in bounds(exact))
        return lower - 0.02 <= sampled <= upper + 0.02

    ((_, scale),) = quantity.terms.items()
    levels = [fmpq(k, 7) for k in (2, 6, 10, 16)]
    tails = (brackets(quantity.law.tail(level / scale), np.mean(values > float(level))) for level in levels)
    return brackets(quantity.mean(), values.mean()) and all(tails)


@pytest.mark.parametrize("kind", [kind for kind in PAIRS if kind not in ("cone", "tube")])
def test_projections_and_suprema(kind):
    shape, floats = PAIRS[kind]
    for y in ([3, -1, 2], [-2, -1, 0], [1, 0, -4]):
        assert [float(ball(t)) for t in shape.nearest(array(y))] == pytest.approx(floats.project(y)[0], abs=1e-9)
        lower, upper = floats.local_supremum(y, 1.5)
        assert lower[0] <= float(ball(shape.width(array(y), 3 * ONE / 2))) <= upper[0]


@pytest.mark.parametrize("kind", PAIRS)
def test_the_law_of_the_supremum(kind):
    shape, floats = PAIRS[kind]
    assert agrees(shape.width_law(3 * ONE / 2), floats.local_supremum(DRAWS, 1.5).upper)


@pytest.mark.parametrize("kind", [kind for kind in PAIRS if kind != "points"])
def test_the_law_of_the_fit(kind):
    shape, floats = PAIRS[kind]
    assert agrees(shape.length_law(TWO), np.linalg.norm(floats.project(2 * DRAWS), axis=1))
