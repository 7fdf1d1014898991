"""Function classes as sets of vectors, with exact suprema and projections and, under a Gaussian, their laws.

Each answers for an explicit vector in a few dimensions, and for a `Gaussian` in any number of them without building
a vector. Radii are Euclidean. By rotation invariance a law does not depend on how the class lies in space.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import ClassVar, Self

import numpy as np
from flint import fmpq

from checks import (
    HALF,
    ONE,
    ZERO,
    Array,
    Chi,
    Constant,
    Gaussian,
    Judgement,
    Number,
    Quantity,
    RandomVector,
    Region,
    Translated,
    Unknown,
    Value,
    VectorByLaw,
    absolute,
    add,
    array,
    as_array,
    as_matrix,
    as_number,
    at_most,
    every,
    identity,
    inner,
    is_array,
    is_exact,
    is_zero,
    judgement,
    maximum,
    member,
    minimum,
    norm,
    order,
    power,
    rank,
    reciprocal,
    relate,
    some,
    sqrt,
    squared_norm,
    written,
)
from theorems.geometry import Body, Disc, Dots, Numbers, Segments, Span
from theorems.models.building import vector_of
from theorems.models.laws import Between, Capped, HalfNormalMaximum, Halved, NormalPlusChi, Padded

CONVEX = frozenset({"convex", "closed", "star-shaped", "contains-zero", "nonempty"})
BODY = CONVEX | {"symmetric", "compact", "bounded"}
QUALITIES = BODY | {"open", "finite"}
Vector = Array | Constant


def _by_rows(function: Callable[[Array], Number]) -> Callable[[Array], Array]:
    return lambda rows: array([function(row) for row in rows])


def _largest(row: Array) -> Number:
    if not len(row):
        raise Unknown("a supremum over nothing")
    return maximum(*row)


def _place_of_largest(row: Array) -> int:
    return reduce(lambda best, k: best if at_most(row[k], row[best]) else k, range(1, len(row)), 0)


EXACT = Numbers(
    np.frompyfunc(sqrt, 1, 1),
    np.frompyfunc(maximum, 2, 1),
    np.frompyfunc(minimum, 2, 1),
    np.vectorize(at_most, [bool]),
    squares=_by_rows(squared_norm),
    products=lambda rows, others: array([[inner(row, other) for other in others] for row in rows]),
    largest=_by_rows(_largest),
    place_of_largest=lambda rows: np.array([_place_of_largest(row) for row in rows]),
)


class Shape(Region):
    """A subclass answers for explicit vectors by its `figure`, or else in `supremum` and `nearest`.

    For a Gaussian it answers in the two laws.
    """

    qualities: ClassVar[frozenset[str]] = BODY

    def has(self, quality: str) -> Judgement | bool | None:
        return quality in self.qualities if quality in QUALITIES else None

    def relate(self, relation: str, other: Value) -> Judgement:
        """A shape need not list its points, so its qualities come first."""
        if relation not in ("eq", "ne") or not isinstance(other, Shape):
            return super().relate(relation, other)
        if other is self or {self.has("bounded"), other.has("bounded")} == {True, False}:
            return judgement((other is self) == (relation == "eq"))
        raise Unknown("these two classes cannot be compared")

    def width(self, direction: Value, radius: Number | None, *, two_sided: bool = True) -> Value:
        if radius is None:
            raise Unknown("a supremum needs a radius")
        symmetric = self.has("symmetric") is True
        if isinstance(direction, Constant) and is_zero(direction.level) and judgement(self.has("contains-zero")).true:
            return ZERO
        if not isinstance(direction, Gaussian):
            both = two_sided and not symmetric
            return maximum(*(self.supremum(as_array(direction) * side, radius) for side in (1, -1)[: 1 + both]))
        if not (two_sided or symmetric):
            raise Unknown("the law of a one-sided supremum is not known")
        return self.width_law(radius) * absolute(direction.scale)

    def project(self, point: Value) -> Value:
        if isinstance(point, Gaussian) and is_zero(point.scale):
            if not judgement(self.has("contains-zero")).true:
                raise Unknown("the member nearest to zero is not known")
            return RandomVector(ZERO)
        if isinstance(point, Gaussian):
            return RandomVector(self.length_law(absolute(point.scale)))
        if is_array(point):
            return self.nearest(point)
        if not member(point, self).true:
            raise Unknown(f"the projection on {self} is not known")
        return point

    @property
    def figure(self) -> Body:
        raise Unknown(f"the geometry of {self} is not known")

    def supremum(self, direction: Array, radius: Number) -> Number:
        return self.figure.supremum(vector_of(direction)[None], radius)[0]

    def nearest(self, point: Array) -> Array:
        return self.figure.nearest(vector_of(point)[None])[0]

    def width_law(self, radius: Number) -> Value:
        raise Unknown(f"the law of the supremum over {self} is not known")

    def length_law(self, scale: Number) -> Value:
        """The norm of the projection of `scale` times the Gaussian."""
        raise Unknown(f"the law of the projection on {self} is not known")


def _vector(value: Value) -> Vector:
    return value if isinstance(value, Constant) else as_array(value)


def _is_zero(point: Value) -> Judgement:
    return relate("eq", point, 0)


def _multiples(vector: Array) -> Iterator[Array]:
    return (vector * factor * side for factor in (ONE, HALF, 2, HALF**4, 4, HALF**10, 100, 10**4) for side in (1, -1))


@dataclass(frozen=True, eq=False)
class ExactSubspace(Shape):
    """The span of the `columns` of a matrix, or, with none given, some subspace of that `dimension`."""

    dimension: Number
    columns: Array | None = None
    qualities = CONVEX | {"symmetric"}

    @classmethod
    def spanned(cls, matrix: Array) -> Self:
        return cls(rank(matrix), as_matrix(matrix))

    def __str__(self) -> str:
        if is_exact(self.dimension) and self.dimension == 0:
            return "the single point 0"
        if self.columns is None:
            return f"a subspace of dimension {written(self.dimension)}"
        return f"the span of {' and '.join(map(written, self.columns.T))}"

    def has(self, quality: str) -> Judgement | bool | None:
        return is_zero(self.dimension) if quality in ("bounded", "compact", "finite") else super().has(quality)

    @cached_property
    def figure(self) -> Body:
        if self.columns is None:
            raise Unknown("the subspace is known only by its dimension")
        span = Span(EXACT, self.columns.T[:0])
        for column in self.columns.T:
            rest = column - span.nearest(column[None])[0]
            span = span if _is_zero(rest).true else Span(EXACT, np.vstack([span.basis, rest]))
        return span

    def contains(self, point: Value) -> Judgement | bool | None:
        if isinstance(point, VectorByLaw):
            return (isinstance(point, Constant) and _is_zero(point).true) or None
        return relate("eq", self.nearest(as_array(point)), point)

    def points(self) -> Iterator[Array]:
        return (point for column in (() if self.columns is None else self.columns.T) for point in _multiples(column))

    def length_law(self, scale: Number) -> Value:
        return ZERO if is_exact(self.dimension) and self.dimension == 0 else Quantity.of(Chi(self.dimension), scale)

    def width_law(self, radius: Number) -> Value:
        return self.length_law(radius)


class WithIntercept(ExactSubspace):
    """A subspace that holds the constant vectors, so that its fit moves with a constant truth."""

    def contains(self, point: Value) -> Judgement | bool | None:
        return isinstance(point, Constant) or super().contains(point)

    def project(self, point: Value) -> Value:
        return add(self.project(point.vector), point.shift) if isinstance(point, Translated) else super().project(point)


@dataclass(frozen=True, eq=False)
class ExactSegment(Shape):
    """The multiples of `direction` from `low` to `high`. The direction may be a constant vector of any size."""

    direction: Vector
    low: Number
    high: Number

    def __str__(self) -> str:
        return f"the multiples of {written(self.direction)} from {written(self.low)} to {written(self.high)}"

    def has(self, quality: str) -> Judgement | bool | None:
        if quality in ("star-shaped", "contains-zero"):
            return self.contains(self.direction * 0)
        if quality in ("symmetric", "finite"):
            return bool(self.high == (self.low if quality == "finite" else -self.low))
        return super().has(quality)

    @property
    def length(self) -> Number:
        """Of the direction."""
        return as_number(norm(self.direction))

    def contains(self, point: Value) -> Judgement:
        if isinstance(point, Constant) and isinstance(self.direction, Constant):
            level = point.level * reciprocal(self.direction.level)
            return every([order("le", self.low, level), order("le", level, self.high)])
        along = as_number(inner(point, self.direction)) * reciprocal(squared_norm(self.direction))
        on_line = relate("eq", self.direction * along, point)
        return every([on_line, order("le", self.low, along), order("le", along, self.high)])

    def points(self) -> Iterator[Value]:
        return (self.direction * end * part for end in (self.low, self.high) for part in (ONE, HALF, HALF**4, HALF**10))

    @cached_property
    def figure(self) -> Body:
        direction = as_array(self.direction)
        return Segments(EXACT, direction * ZERO, direction[None], array([self.low]), array([self.high]))

    def width_law(self, radius: Number) -> Value:
        limit = radius * reciprocal(self.length)
        low, high = maximum(self.low, -limit), minimum(self.high, limit)
        if not at_most(low, high):
            raise Unknown("a supremum over nothing")
        return Quantity.of(Chi(1), maximum(high, -low) * self.length)

    def length_law(self, scale: Number) -> Value:
        if is_zero(self.low) and order("gt", self.high, 0).true:
            return Quantity.of(Halved(Capped(Chi(1), self.high * self.length / scale)), scale)
        if not every([order("lt", self.low, 0), order("gt", self.high, 0)]).true:
            return super().length_law(scale)
        ends = (minimum(-self.low, self.high), maximum(-self.low, self.high))
        near, far = (Capped(Chi(1), end * self.length / scale) for end in ends)
        return Quantity.of(far if self.has("symmetric") else Between(near, far), scale)


@dataclass(frozen=True, eq=False)
class ExactBall(Shape):
    """The ball of that `radius` about zero, in the whole space of that `dimension`."""

    dimension: fmpq
    radius: Number

    def __str__(self) -> str:
        return f"the ball of Euclidean radius {written(self.radius)}"

    def contains(self, point: Value) -> Judgement:
        return order("le", as_number(squared_norm(point)), power(self.radius, 2))

    def points(self) -> Iterator[Array]:
        return _multiples(identity(int(self.dimension))[0] * self.radius)

    @property
    def figure(self) -> Body:
        return Disc(EXACT, self.radius)

    def width_law(self, radius: Number) -> Value:
        return Quantity.of(Chi(self.dimension), minimum(radius, self.radius))

    def length_law(self, scale: Number) -> Value:
        return Quantity.of(Capped(Chi(self.dimension), self.radius / scale), scale)


@dataclass(frozen=True, eq=False)
class ExactStar(Shape):
    """The first `arms` coordinate axes, each out to `length` on both sides: star-shaped, and not convex."""

    dimension: fmpq
    arms: fmpq
    length: Number

    def __str__(self) -> str:
        return f"the first {written(self.arms)} axes, each from -{written(self.length)} to {written(self.length)}"

    def has(self, quality: str) -> Judgement | bool | None:
        return order("eq", self.arms, 1) if quality == "convex" else super().has(quality)

    @cached_property
    def _segments(self) -> list[ExactSegment]:
        return [
            ExactSegment(axis, -self.length, self.length) for axis in identity(int(self.dimension))[: int(self.arms)]
        ]

    def contains(self, point: Value) -> Judgement | bool | None:
        if isinstance(point, VectorByLaw):
            return (isinstance(point, Constant) and _is_zero(point).true) or None
        return some(segment.contains(point) for segment in self._segments)

    def points(self) -> Iterator[Value]:
        return (point for segment in self._segments for point in segment.points())

    @cached_property
    def figure(self) -> Body:
        axes, lengths = identity(int(self.dimension))[: int(self.arms)], array([self.length] * int(self.arms))
        return Segments(EXACT, axes[0] * ZERO, axes, -lengths, lengths)

    def width_law(self, radius: Number) -> Value:
        return Quantity.of(HalfNormalMaximum(self.arms), minimum(radius, self.length))

    def length_law(self, scale: Number) -> Value:
        return Quantity.of(Capped(HalfNormalMaximum(self.arms), self.length / scale), scale)


@dataclass(frozen=True, eq=False)
class Points(Shape):
    """A finite set."""

    members: tuple[Vector, ...]

    def __str__(self) -> str:
        return "{" + ", ".join(map(written, self.members)) + "}"

    def has(self, quality: str) -> Judgement | bool | None:
        first = self.members[0]
        answers = {
            "convex": lambda: every(relate("eq", member, first) for member in self.members),
            "star-shaped": lambda: every(map(_is_zero, self.members)),
            "contains-zero": lambda: some(map(_is_zero, self.members)),
            "symmetric": lambda: every(self.contains(-member) for member in self.members),
        }
        return answers[quality]() if quality in answers else quality != "open" if quality in QUALITIES else None

    def __add__(self, shift: Value) -> Region:
        return Points(tuple(_vector(add(member, shift)) for member in self.members))

    def contains(self, point: Value) -> Judgement:
        return some(relate("eq", point, member) for member in self.members)

    def points(self) -> Iterator[Value]:
        return iter(self.members)

    @cached_property
    def figure(self) -> Body:
        return Dots(EXACT, array([as_array(member) for member in self.members]))

    def width_law(self, radius: Number) -> Value:
        inside = [each for each in self.members if at_most(as_number(squared_norm(each)), power(radius, 2))]
        if not inside:
            raise Unknown("a supremum over nothing")
        lengths = [as_number(norm(each)) for each in inside if not _is_zero(each).true]
        law = Chi(1) if len(lengths) < 2 else Between(Chi(1), HalfNormalMaximum(len(lengths), correlated=True))
        return Quantity.of(law, maximum(ZERO, *lengths))


@dataclass(frozen=True, eq=False)
class PuncturedShell(Shape):
    """Zero and the sphere of that `radius`: the complexity vanishes inside, yet the fit jumps out."""

    dimension: Number
    radius: Number
    qualities = BODY - {"convex", "star-shaped"}

    def __str__(self) -> str:
        return f"zero and the sphere of Euclidean radius {written(self.radius)} (the nearer beyond half that length)"

    def contains(self, point: Value) -> Judgement:
        return some([_is_zero(point), order("eq", as_number(squared_norm(point)), power(self.radius, 2))])

    def width_law(self, radius: Number) -> Value:
        return Quantity.of(Chi(self.dimension), self.radius) if at_most(self.radius, radius) else ZERO

    def length_law(self, scale: Number) -> Value:
        # The sphere is nearer than zero once the noise is longer than half its radius.
        return Quantity.of(Capped(Chi(self.dimension), self.radius / scale, jump=self.radius / (2 * scale)), scale)


_RIM = "(with z standard normal, unit vectors of length s across the axis reach z√(1 - s²) + sχₙ₋₁ of the noise)"


@dataclass(frozen=True, eq=False)
class ExactCone(Shape):
    """The circular cone whose half-angle has that `sine`, about an axis, in at least two dimensions."""

    dimension: Number
    sine: fmpq
    qualities = CONVEX

    def __str__(self) -> str:
        return f"a circular cone of half-angle arcsin({written(self.sine)}) {_RIM}"

    def contains(self, point: Value) -> bool | None:
        return (isinstance(point, Constant) and _is_zero(point).true) or None

    def _law(self, *, folded: bool) -> Between:
        """With z along the axis and the length rho across it, the rim gives z cos + rho sin.

        Only inside the cone is the projection longer: there rho <= z tan, so the length is at most z/cos, which
        exceeds the rim's value by less than |z| sin^2/cos.
        """
        cosine = sqrt(1 - self.sine**2)
        rim = NormalPlusChi(cosine, self.sine, self.dimension - 1, folded)
        return Between(rim, NormalPlusChi(1 / cosine, self.sine, self.dimension - 1, folded=True))

    def width_law(self, radius: Number) -> Value:
        return Quantity.of(self._law(folded=True), radius)

    def length_law(self, scale: Number) -> Value:
        return Quantity.of(self._law(folded=False), scale)


@dataclass(frozen=True, eq=False)
class ExactTube(Shape):
    """A line, thickened across itself by a ball of radius `thickness`, in at least two dimensions."""

    dimension: Number
    thickness: Number
    qualities = CONVEX | {"symmetric"}

    def __str__(self) -> str:
        return f"a line thickened by a ball of Euclidean radius {written(self.thickness)} {_RIM}"

    contains = ExactCone.contains

    def width_law(self, radius: Number) -> Value:
        if at_most(radius, self.thickness):
            return Quantity.of(Chi(self.dimension), radius)
        sine = self.thickness / radius
        lower, upper = (NormalPlusChi(along, sine, self.dimension - 1, True) for along in (sqrt(1 - sine * sine), ONE))
        return Quantity.of(Between(lower, upper), radius)

    def length_law(self, scale: Number) -> Value:
        """The fit is the noise along the line, with at most the thickness across it."""
        return Quantity.of(Between(Chi(1), Padded(Chi(1), self.thickness / scale)), scale)
