"""Hypothesis strategies for the objects of least squares, for property tests of your own.

Numbers come from coarse grids, so that ties and cases of equality are common and a falsifying example is short.
Function classes and their vectors are in floats; everything else is in rationals.
"""

from typing import Literal, NamedTuple

import numpy as np
from flint import fmpq
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

import theorems as th
from theorems.classes.arrays import Array
from theorems.classes.base import FunctionClass
from theorems.estimators.rationals import Vector, dot

__all__ = [
    "additive_designs",
    "convex_classes",
    "convex_data",
    "designs",
    "finite_classes",
    "radii",
    "rationals",
    "spline_problems",
    "star_shaped_classes",
    "vectors",
]

_DENOMINATORS = st.sampled_from((1, 2, 3, 4))
_PLACES = [fmpq(k, 12) for k in (0, 12, 6, 3, 9, 4, 8, 1, 2, 5, 7, 10, 11)]


def rationals(bound: int = 8) -> st.SearchStrategy[fmpq]:
    """Small fractions of either sign."""
    return st.builds(fmpq, st.integers(-bound, bound), _DENOMINATORS)


def radii() -> st.SearchStrategy[float]:
    """Positive floats, from about 1/256 to 400."""
    return st.sampled_from([digit * 2.0**power for digit in (1, 1.5) for power in sorted(range(-8, 9), key=abs)])


def _tuples(entries: st.SearchStrategy, size: int) -> st.SearchStrategy[tuple]:
    return st.tuples(*[entries] * size)


def vectors(n: int) -> st.SearchStrategy[Array]:
    """Arrays of n floats, such as an outcome of the noise."""
    return _tuples(st.integers(-16, 16), n).map(lambda entries: np.array(entries) / 4)


@st.composite
def designs(draw: st.DrawFn, min_distinct: int = 1, max_size: int = 6) -> Vector:
    """Points of [0, 1] in any order. They are often tied, and often at an end."""
    if not 1 <= min_distinct <= min(max_size, len(_PLACES)):
        raise InvalidArgument(f"min_distinct must be from 1 to {min(max_size, len(_PLACES))}, not {min_distinct}")
    sites = draw(st.lists(st.sampled_from(_PLACES), min_size=min_distinct, max_size=max_size, unique=True))
    ties = draw(st.lists(st.sampled_from(sites), max_size=max_size - len(sites)))
    return tuple(draw(st.permutations(sites + ties)))


def _convex_about(x: list[float], kink: float) -> FunctionClass:
    return th.ConvexCurves(x).shifted(np.abs(np.array(x) - kink))


def _convex_classes(design: Vector) -> st.SearchStrategy[FunctionClass]:
    x, n = [float(point) for point in design], len(design)
    axes, lengths = vectors(n).filter(np.any), _tuples(radii(), n).map(np.array)
    return st.one_of(
        st.builds(th.Subspace.polynomials, st.just(x), st.integers(1, 4)),
        st.builds(th.Ball, st.just(n), radii()),
        st.builds(th.Segment, st.just([0.0] * n), axes),
        st.builds(th.Box, lengths.map(np.negative), lengths),
        st.builds(th.L1Ball, st.just(n), radii()),
        st.builds(th.Ellipsoid, lengths),
        st.builds(th.CircularCone, axes, st.sampled_from((0.5, 0.1, 1.0, 1.5))),
        st.builds(th.Tube, axes, radii()),
        st.builds(_convex_about, st.just(x), st.sampled_from((0.0, 0.5, 0.25))),
        st.builds(th.LipschitzClass, st.just(x), radii()),
    )


def convex_classes(max_size: int = 6) -> st.SearchStrategy[FunctionClass]:
    """Closed convex error classes, on a design of at most so many points. Each holds zero, which is the truth."""
    return designs(max_size=max_size).flatmap(_convex_classes)


def star_shaped_classes(max_size: int = 6) -> st.SearchStrategy[FunctionClass]:
    """Stars of orthogonal segments, which are not convex, and the convex classes."""
    return st.builds(th.Star, st.lists(radii(), min_size=1, max_size=max_size)) | convex_classes(max_size)


@st.composite
def finite_classes(draw: st.DrawFn, max_size: int = 6) -> FunctionClass:
    """Zero and a few other points. They are not star-shaped, and so show what that hypothesis is needed for."""
    n = draw(st.integers(1, max_size))
    others = st.lists(vectors(n).filter(np.any).map(list), min_size=1, max_size=3)
    return draw(st.builds(th.FiniteSet, others.map(lambda points: [[0.0] * n, *points])))


class SplineProblem(NamedTuple):
    """The arguments of `exact_spline`."""

    x: Vector
    y: Vector
    penalty: fmpq


@st.composite
def spline_problems(draw: st.DrawFn, max_size: int = 6) -> SplineProblem:
    """Data on at least two distinct points and a positive penalty, so that there is one minimiser."""
    x = draw(designs(2, max_size))
    penalty = draw(st.integers(1, 5)) * fmpq(10) ** draw(st.integers(-4, 2))
    return SplineProblem(x, draw(_tuples(rationals(), len(x))), penalty)


class ConvexData(NamedTuple):
    """The arguments of `convex_interpolation`."""

    x: tuple[Vector, ...]
    values: Vector


@st.composite
def convex_data(draw: st.DrawFn, feasible: bool = True, max_dimension: int = 3, max_size: int = 6) -> ConvexData:
    """Points, some tied, with the values of a convex function, or with values that no convex function takes.

    Which of the two holds is known from the construction, and not from a solver.
    """
    points = _tuples(rationals(3), draw(st.integers(1, max_dimension)))
    x = draw(st.lists(points, min_size=1, max_size=max_size - (not feasible)))
    planes = draw(st.lists(st.tuples(points, rationals()), min_size=1, max_size=3))
    curvature = draw(st.integers(0, 2))
    values = [curvature * dot(point, point) + max(dot(z, point) + b for z, b in planes) for point in x]
    if not feasible:
        counts = draw(_tuples(st.integers(0, 3), len(x)).filter(any))
        weights = [fmpq(count, sum(counts)) for count in counts]
        x.append(tuple(dot(weights, coordinate) for coordinate in zip(*x, strict=True)))
        values.append(dot(weights, values) + fmpq(1, 10 ** draw(st.integers(0, 6))))
    return ConvexData(*zip(*draw(st.permutations(list(zip(x, values, strict=True)))), strict=True))


@st.composite
def additive_designs(
    draw: st.DrawFn, kind: Literal["any", "centred", "orthogonal"] = "any", max_components: int = 3, max_size: int = 6
) -> list[tuple[Vector, ...]]:
    """The argument of `compatibility_constant`: for each component, a matrix of one or two features at the design.

    Features may repeat. They can be "centred", or "orthogonal" to those of the other components.
    """
    if kind not in ("any", "centred", "orthogonal"):
        raise InvalidArgument(f'kind must be "any", "centred" or "orthogonal", not {kind!r}')
    n = draw(st.integers(2, max_size))
    features = st.lists(_tuples(rationals(3), n), min_size=1, max_size=2)
    removed: list[Vector] = [(fmpq(1),) * n] if kind == "centred" else []
    blocks = []
    for block in draw(st.lists(features, min_size=1, max_size=max_components)):
        columns = [_residual(column, removed) for column in block]
        for column in columns if kind == "orthogonal" else ():
            removed.append(_residual(column, removed))
        blocks.append(tuple(zip(*columns, strict=True)))
    return blocks


def _residual(column: Vector, orthogonal: list[Vector]) -> Vector:
    for other in filter(any, orthogonal):
        share = dot(column, other) / dot(other, other)
        column = tuple(entry - share * part for entry, part in zip(column, other, strict=True))
    return column
