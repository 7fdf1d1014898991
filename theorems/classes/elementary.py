"""Convex classes whose projection has a closed form."""

import math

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
from theorems.classes.base import CLOSED_CONVEX, CONE, PROPERTIES, Cone, FunctionClass
from theorems.geometry import Body, Disc, Span


def singular_directions(design: ArrayLike) -> tuple[Array, Array]:
    """The nonzero singular values, and their left vectors as rows. The rank is decided as numpy decides it."""
    matrix = array(design, "design", 1, 2)
    left, values, _ = np.linalg.svd(matrix.reshape(len(matrix), -1), full_matrices=False)
    kept = values > values[0] * max(matrix.shape) * np.finfo(float).eps
    return values[kept], np.ascontiguousarray(left.T[kept])


class _Plain(FunctionClass):
    """A convex class about zero whose `figure` gives everything."""

    figure: Body

    def project(self, y: ArrayLike) -> Array:
        return self.figure.nearest(self.batch(y))

    def one_sided_supremum(self, g: Array, radius: float) -> Bracket:
        value = self.figure.supremum(g, radius)
        return Bracket(value, value)


class Subspace(_Plain):
    """The span of the columns of a design, of any rank."""

    def __init__(self, design: ArrayLike) -> None:
        _, self.basis = singular_directions(design)
        super().__init__(self.basis.shape[1], CONE | {"symmetric"} if len(self.basis) else PROPERTIES)
        self.figure = Span(FLOATS, self.basis)
        self.rank = self.dimension = len(self.basis)
        self.inscribed = np.full(self.rank, np.inf)
        self.extent = math.inf if self.rank else 0.0

    @classmethod
    def polynomials(cls, x: ArrayLike, terms: int) -> "Subspace":
        """The span of 1, x, ..., x^(terms - 1), whose rank is the lesser of terms and the number of distinct points."""
        x = array(x, "x", 1)
        centred = x - x.mean()
        # Arnoldi's recurrence keeps the rank that the powers themselves lose to rounding.
        basis = direction(np.ones(len(x)), "x")[None]
        for _ in range(1, min(count(terms, "terms"), len(np.unique(x)))):
            row = centred * basis[-1]
            for _ in range(2):
                row -= (basis @ row) @ basis
            basis = np.vstack([basis, row / norms(row)])
        return cls(basis.T)

    def translate(self, truth: Array) -> FunctionClass:
        inside = norms(self.project(truth)[0] - truth) <= ROUNDING * norms(truth)
        return self if inside else super().translate(truth)


class Ball(_Plain):
    def __init__(self, n: int, radius: float) -> None:
        super().__init__(n, PROPERTIES)
        self.radius = self.extent = positive(radius, "radius")
        self.inscribed = np.full(n, self.radius)
        self.figure = Disc(FLOATS, self.radius)


class Box(FunctionClass):
    """The vectors between `lower` and `upper` in every coordinate."""

    def __init__(self, lower: ArrayLike, upper: ArrayLike) -> None:
        self.lower = array(lower, "lower", 1)
        self.upper = array(upper, "upper", 1, length=len(self.lower))
        if (self.lower > self.upper).any():
            raise ValueError(f"lower must not exceed upper, as it does at index {np.argmax(self.lower > self.upper)}")
        room = np.minimum(-self.lower, self.upper)
        holds = {"symmetric": (self.lower == -self.upper).all(), "contains_zero": (room >= 0).all(), "compact": True}
        super().__init__(len(self.lower), CLOSED_CONVEX | {name for name in holds if holds[name]})
        self.extent = float(norms(np.maximum(-self.lower, self.upper)))
        self.inscribed = room * holds["contains_zero"]

    def project(self, y: ArrayLike) -> Array:
        return np.clip(self.batch(y), self.lower, self.upper)

    def translate(self, truth: Array) -> FunctionClass:
        return Box(self.lower - truth, self.upper - truth)


class L1Ball(FunctionClass):
    def __init__(self, n: int, radius: float) -> None:
        super().__init__(n, PROPERTIES)
        self.radius = self.extent = positive(radius, "radius")
        self.inscribed = np.full(n, self.radius / math.sqrt(n))

    def project(self, y: ArrayLike) -> Array:
        y = self.batch(y)
        largest_sums = np.sort(np.abs(y))[:, ::-1].cumsum(axis=1)
        threshold = ((largest_sums - self.radius) / np.arange(1, self.n + 1)).max(axis=1, keepdims=True, initial=0)
        return y - np.clip(y, -threshold, threshold)


class CircularCone(Cone):
    """The vectors within an angle of the axis."""

    def __init__(self, axis: ArrayLike, half_angle: float) -> None:
        self.axis = direction(axis, "axis")
        super().__init__(len(self.axis), CONE)
        self.half_angle = positive(half_angle, "half_angle")
        if half_angle > math.pi / 2:
            raise ValueError(f"half_angle must be at most pi/2 for the cone to be convex, not {half_angle}")

    def project(self, y: ArrayLike) -> Array:
        along, across = split(self.batch(y), self.axis)
        width, cos, sin = norms(across), math.cos(self.half_angle), math.sin(self.half_angle)
        inside = (width * cos <= along * sin) & (along >= 0)
        edge = np.maximum(along * cos + width * sin, 0)
        shrink = np.where(inside, 1, edge * sin / np.maximum(width, TINY))
        return np.where(inside, along, edge * cos)[:, None] * self.axis + shrink[:, None] * across

    def entropy_bounds(self, u: float, radius: float) -> Bracket:
        sin = math.sin(self.half_angle)
        # The local set holds a segment of the axis, and a ball about a point of it.
        lower = max(0, math.log(radius / (2 * u)), self.n * math.log(radius * sin / (1 + sin) / u))
        # It lies in a cylinder, whose volume is set against that of a ball of radius u/2.
        along = math.log((radius + u) / u * math.sqrt(2 * (self.n + 1) / math.pi))
        upper = along + (self.n - 1) * math.log1p(2 * radius * sin / u)
        return Bracket(lower, min(upper, super().entropy_bounds(u, radius).upper))


class Tube(FunctionClass):
    """The vectors within `thickness` of the line along an axis."""

    def __init__(self, axis: ArrayLike, thickness: float) -> None:
        self.axis, self.thickness = direction(axis, "axis"), positive(thickness, "thickness")
        super().__init__(len(self.axis), CONE | {"symmetric"})
        self.inscribed = np.r_[np.inf, np.full(self.n - 1, self.thickness)]

    def project(self, y: ArrayLike) -> Array:
        along, across = split(self.batch(y), self.axis)
        return along[:, None] * self.axis + Disc(FLOATS, self.thickness).nearest(across)

    def one_sided_supremum(self, g: Array, radius: float) -> Bracket:
        along, across = split(g, self.axis)
        width, length = norms(across), norms(g)
        reach = math.sqrt(max(radius - self.thickness, 0) * (radius + self.thickness))
        on_wall = self.thickness * width + reach * np.abs(along)
        value = np.where(radius * width <= self.thickness * length, radius * length, on_wall)
        return Bracket(value, value)
