"""Projections on the plain sets, and suprema of linear forms over them, for floats and for exact numbers alike.

The classes in `classes/` use them on batches of floats, and the shapes in `models/shapes.py` on one exact vector.
Vectors are rows. A supremum is one-sided, and over the members within a Euclidean radius of zero.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from numpy import ndarray as Array

if TYPE_CHECKING:
    from checks import Number


class Numbers(NamedTuple):
    """What a kind of number has to offer beside arithmetic. The first four act entry by entry, the others by rows."""

    sqrt: Callable[..., Array]
    maximum: Callable[..., Array]
    minimum: Callable[..., Array]
    at_most: Callable[..., Array]
    squares: Callable[[Array], Array]
    products: Callable[[Array, Array], Array]  # Of each row of one with each row of the other.
    largest: Callable[[Array], Array]
    place_of_largest: Callable[[Array], Array]  # The first, among equals.


@dataclass(frozen=True, eq=False)
class Body:
    numbers: Numbers

    def nearest(self, y: Array) -> Array:
        raise NotImplementedError

    def supremum(self, g: Array, radius: Number) -> Array:
        return self.supremum_within(g, radius * radius)

    def supremum_within(self, g: Array, squared_radius: Number) -> Array:
        """For a set whose supremum may jump with the radius."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Span(Body):
    """Of an orthogonal basis."""

    basis: Array

    def nearest(self, y: Array) -> Array:
        coordinates = self.numbers.products(y, self.basis) / self.numbers.squares(self.basis)
        return self.numbers.products(coordinates, self.basis.T)

    def supremum(self, g: Array, radius: Number) -> Array:
        return self.numbers.sqrt(self.numbers.squares(self.nearest(g))) * radius


@dataclass(frozen=True, eq=False)
class Disc(Body):
    """The ball of a positive radius about zero."""

    radius: Number

    def nearest(self, y: Array) -> Array:
        lengths = self.numbers.sqrt(self.numbers.squares(y))
        return y * (self.radius / self.numbers.maximum(lengths, self.radius))[:, None]

    def supremum(self, g: Array, radius: Number) -> Array:
        return self.numbers.sqrt(self.numbers.squares(g)) * self.numbers.minimum(radius, self.radius)


@dataclass(frozen=True, eq=False)
class Segments(Body):
    """The points centre + t directions[j], with t from low[j] to high[j]."""

    centre: Array
    directions: Array
    low: Array
    high: Array

    def nearest(self, y: Array) -> Array:
        numbers, squares = self.numbers, self.numbers.squares(self.directions)
        z = numbers.products(y - self.centre, self.directions) / squares
        t = numbers.minimum(numbers.maximum(z, self.low), self.high)
        best = numbers.place_of_largest(t * (2 * z - t) * squares)
        return self.centre + t[range(len(t)), best, None] * self.directions[best]

    def chords(self, squared_radius: Number) -> tuple[Array, Array, Array]:
        """The directions of the segments that meet the ball, and the range of t inside it."""
        numbers, squares = self.numbers, self.numbers.squares(self.directions)
        middle = -numbers.products(self.centre[None], self.directions)[0] / squares
        room = (squared_radius - numbers.squares(self.centre[None])) / squares + middle * middle
        half = numbers.sqrt(numbers.maximum(room, 0))
        start, end = numbers.maximum(middle - half, self.low), numbers.minimum(middle + half, self.high)
        meets = numbers.at_most(0, room) & numbers.at_most(start, end)
        return self.directions[meets], start[meets], end[meets]

    def supremum_within(self, g: Array, squared_radius: Number) -> Array:
        numbers, (directions, start, end) = self.numbers, self.chords(squared_radius)
        z = numbers.products(g, directions)
        return numbers.products(g, self.centre[None])[:, 0] + numbers.largest(numbers.maximum(z * start, z * end))


@dataclass(frozen=True, eq=False)
class Dots(Body):
    """A finite set."""

    points: Array

    def nearest(self, y: Array) -> Array:
        gains = 2 * self.numbers.products(y, self.points) - self.numbers.squares(self.points)
        return self.points[self.numbers.place_of_largest(gains)]

    def within(self, squared_radius: Number) -> Array:
        return self.points[self.numbers.at_most(self.numbers.squares(self.points), squared_radius)]

    def supremum_within(self, g: Array, squared_radius: Number) -> Array:
        return self.numbers.largest(self.numbers.products(g, self.within(squared_radius)))
