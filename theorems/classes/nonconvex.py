"""Classes that need not be convex: unions of segments, finite sets and spheres. Each stays one when shifted."""

import math
from abc import abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from theorems.classes.arrays import (
    FLOATS,
    ROUNDING,
    TINY,
    Array,
    Bracket,
    array,
    count,
    direction,
    norms,
    positive,
    split,
)
from theorems.classes.base import FunctionClass
from theorems.classes.ellipsoid import orthonormal_rows
from theorems.geometry import Body, Dots, Segments


class _ClosedForm(FunctionClass):
    """The supremum may jump with the radius, so rounding is bracketed by moving the radius."""

    offset = 0.0  # The norm of the centre, which squared radii are computed against.

    @abstractmethod
    def _supremum(self, g: Array, squared_radius: float) -> Array: ...

    def _squared_radii(self, radius: float) -> tuple[float, float]:
        doubt = ROUNDING * (radius**2 + self.offset**2)
        return radius**2 - doubt, radius**2 + doubt

    def one_sided_supremum(self, g: Array, radius: float) -> Bracket:
        return Bracket(*(self._supremum(g, squared) for squared in self._squared_radii(radius)))


def _properties(**holds: object) -> set[str]:
    return {"compact", *(name for name in holds if holds[name])}


class _Drawn(_ClosedForm):
    """One whose `figure` gives the projection and the supremum."""

    figure: Body

    def project(self, y: ArrayLike) -> Array:
        return self.figure.nearest(self.batch(y))

    def _supremum(self, g: Array, squared_radius: float) -> Array:
        return self.figure.supremum_within(g, squared_radius)


class _Segments(_Drawn):
    """The points centre + t directions[j] with |t| <= lengths[j], for orthonormal directions."""

    def __init__(self, centre: Array, directions: Array, lengths: Array) -> None:
        self.centre, self.directions, self.lengths = centre, directions, lengths
        self.figure: Segments = Segments(FLOATS, centre, directions, -lengths, lengths)
        self.n, self.offset = len(centre), float(norms(centre))
        self.extent = self.offset + float(lengths.max())
        self.uncertainty = ROUNDING * self.extent * bool(self.offset)
        centred = not centre.any()
        holds_zero = norms(self.project(np.zeros(self.n))[0]) <= self.uncertainty
        convex = np.count_nonzero(lengths) <= 1
        super().__init__(
            self.n, _properties(convex=convex, symmetric=centred, star_shaped=centred, contains_zero=holds_zero)
        )
        self.dimension = len(lengths)

    def translate(self, truth: Array) -> FunctionClass:
        return _Segments(self.centre - truth, self.directions, self.lengths)

    def entropy_bounds(self, u: float, radius: float) -> Bracket:
        def balls(lengths: Array) -> Array:
            return np.ceil(np.maximum(lengths, 0) / (2 * u))

        (_, start, end), (_, outer_start, outer_end) = map(self.figure.chords, self._squared_radii(radius))
        # No ball meets two arms beyond this distance from the centre.
        apart = math.sqrt(2) * u
        arms = balls(end - np.maximum(start, apart)).sum() + balls(np.minimum(end, -apart) - start).sum()
        upper = np.maximum(balls(outer_end - outer_start), 1).sum()
        return Bracket(math.log(max(arms, balls(end - start).max(initial=1))), math.log(max(upper, 1)))


class Segment(_Segments):
    def __init__(self, start: ArrayLike, end: ArrayLike) -> None:
        start = array(start, "start", 1)
        half = (array(end, "end", 1, length=len(start)) - start) / 2
        super().__init__(start + half, direction(half, "end - start")[None], norms(half[None]))


class Star(_Segments):
    """The segments from -lengths[j] to lengths[j] along orthonormal directions, by default the coordinate axes."""

    def __init__(self, lengths: ArrayLike, directions: ArrayLike | None = None) -> None:
        lengths = array(lengths, "lengths", 1)
        positive(lengths.min(), "each of lengths")
        rows = orthonormal_rows(directions, len(lengths))
        super().__init__(np.zeros(rows.shape[1]), rows, lengths)


class FiniteSet(_Drawn):
    """The rows of a matrix."""

    def __init__(self, points: ArrayLike) -> None:
        self.points = np.unique(array(points, "points", 2), axis=0)
        self.figure: Dots = Dots(FLOATS, self.points)
        super().__init__(
            self.points.shape[1],
            _properties(
                convex=len(self.points) == 1,
                symmetric=np.array_equal(self.points, -self.points[::-1]),
                contains_zero=not self.points.any(axis=1).all(),
            ),
        )
        self.extent = float(norms(self.points).max())

    def translate(self, truth: Array) -> FunctionClass:
        return FiniteSet(self.points - truth)

    def entropy_bounds(self, u: float, radius: float) -> Bracket:
        inner, outer = map(self.figure.within, self._squared_radii(radius))
        # Whether a point on the sphere belongs to the local set is in doubt, so it cannot serve as a centre.
        return Bracket(math.log(_net_size(inner, 2 * u)), math.log(_net_size(inner, u) + len(outer) - len(inner)))


def _net_size(points: Array, u: float) -> int:
    """The size of a greedy net, which covers at radius u and packs at distance u; at least one."""
    size = 0
    while len(points):
        points, size = points[norms(points - points[0]) > u], size + 1
    return max(size, 1)


class Sphere(_ClosedForm):
    """The vectors at a distance from the centre, by default zero."""

    def __init__(self, n: int, radius: float, centre: ArrayLike | None = None) -> None:
        self.radius = positive(radius, "radius")
        self.centre = array(np.zeros(count(n, "n", 2)) if centre is None else centre, "centre", 1, length=n)
        self.offset = float(norms(self.centre))
        self.extent = self.offset + self.radius
        self.uncertainty = ROUNDING * self.extent
        holds_zero = abs(self.offset - self.radius) <= self.uncertainty
        super().__init__(count(n, "n", 2), _properties(symmetric=not self.offset, contains_zero=holds_zero))

    def project(self, y: ArrayLike) -> Array:
        outward = self.batch(y) - self.centre
        outward[~outward.any(axis=1), 0] = 1
        return self.centre + outward * (self.radius / norms(outward))[:, None]

    def translate(self, truth: Array) -> FunctionClass:
        return Sphere(self.n, self.radius, self.centre - truth)

    def _supremum(self, g: Array, squared_radius: float) -> Array:
        if squared_radius < (self.offset - self.radius) ** 2:
            return np.full(len(g), -np.inf)
        length = norms(g)
        free = g @ self.centre + self.radius * length
        if squared_radius >= self.extent**2:
            return free
        # The local set is a cap, whose rim lies at this height along the centre.
        height = (squared_radius + (self.offset - self.radius) * self.extent) / (2 * self.offset)
        along, across = split(g, self.centre / self.offset)
        on_rim = height * along + math.sqrt(max(squared_radius - height**2, 0)) * norms(across)
        return np.where(self.offset + self.radius * along / np.maximum(length, TINY) <= height, free, on_rim)
