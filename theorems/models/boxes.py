"""Unions of boxes whose faces may be open, closed or at infinity, so that a nearest point can be absent or tied."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

from flint import fmpq

from checks import (
    HALF,
    ONE,
    ZERO,
    Array,
    Choice,
    Entries,
    Finite,
    Integer,
    Judgement,
    Number,
    Point,
    Region,
    Several,
    Space,
    Unsupported,
    Value,
    array,
    is_array,
    is_number,
    squared_norm,
)
from theorems.models.building import vector_of
from theorems.models.qualities import COARSE, shape_on_sample


@dataclass(frozen=True)
class Interval:
    """An end is None at infinity. `ends` holds the two brackets."""

    low: fmpq | None
    high: fmpq | None
    ends: str = "[]"

    def __str__(self) -> str:
        low, high = "-∞" if self.low is None else self.low, "∞" if self.high is None else self.high
        return f"{{{low}}}" if low == high else f"{self.ends[0]}{low}, {high}{self.ends[1]}"

    def __contains__(self, t: Number) -> bool:
        return self.clamp(t) == t and (t != self.low or self.ends[0] == "[") and (t != self.high or self.ends[1] == "]")

    def __add__(self, other: Interval) -> Interval:
        low, high = (
            None if a is None or b is None else a + b for a, b in ((self.low, other.low), (self.high, other.high))
        )
        return Interval(low, high, "".join(map(min, self.ends, other.ends)))  # a round bracket sorts first, and wins

    def __mul__(self, factor: Number) -> Interval:
        if factor == 0:
            return Interval(ZERO, ZERO)
        low, high = (None if end is None else end * factor for end in (self.low, self.high))
        if factor > 0:
            return Interval(low, high, self.ends)
        return Interval(high, low, self.ends[::-1].translate(str.maketrans("[]()", "][)(")))

    def clamp(self, t: Number) -> Number:
        """The nearest point of the closure."""
        t = t if self.low is None else max(t, self.low)
        return t if self.high is None else min(t, self.high)

    @property
    def brackets(self) -> set[str]:
        """Those at finite ends."""
        return {bracket for bracket, end in zip(self.ends, (self.low, self.high), strict=True) if end is not None}

    @property
    def marks(self) -> list[Number]:
        """A member at or near each end."""
        low, high = (self.clamp(far * ONE) for far in (-20, 20))
        inset = (high - low) * HALF**3
        return list(dict.fromkeys([low if low in self else low + inset, high if high in self else high - inset]))


Box = tuple[Interval, ...]
_SYMBOLS = str.maketrans({"∪": r"\cup", "×": r"\times", "∞": r"\infty", "{": r"\{", "}": r"\}"})


def _inside(point: Value, box: Box) -> bool:
    return all(t in side for t, side in zip(vector_of(point, len(box)), box, strict=True))


@dataclass(frozen=True, eq=False)
class Boxes(Region):
    boxes: tuple[Box, ...]

    def __str__(self) -> str:
        return " ∪ ".join(" × ".join(map(str, box)) for box in self.boxes)

    def latex(self) -> str:
        return str(self).translate(_SYMBOLS)

    def contains(self, point: Value) -> bool:
        return any(_inside(point, box) for box in self.boxes)

    def points(self) -> Iterator[Array]:
        return (array(corner) for box in self.boxes for corner in product(*(side.marks for side in box)))

    def has(self, quality: str) -> Judgement | bool | None:
        sides = [side for box in self.boxes for side in box]
        brackets = set().union(*(side.brackets for side in sides))
        alone, origin = len(self.boxes) == 1, array([0] * len(self.boxes[0]))
        bounded = all(None not in (side.low, side.high) for side in sides)
        closed = brackets <= set("[]")
        # Each test suffices. One box needs no more, but several may fill each other's gaps.
        suffices = {
            "closed": closed,
            "open": brackets <= set("()"),
            "compact": closed and bounded,
            "convex": alone,
            "star-shaped": all(_inside(origin, box) for box in self.boxes),
            "symmetric": set(self.boxes) == set((-self).boxes),
        }
        if quality in suffices:
            return suffices[quality] or (False if alone else shape_on_sample(self, quality))
        finite = bounded and all(side.low == side.high for side in sides)
        return {"nonempty": True, "bounded": bounded, "finite": finite, "contains-zero": self.contains(origin)}.get(
            quality
        )

    def __add__(self, shift: Value) -> Boxes:
        shift = vector_of(shift, len(self.boxes[0]))
        return Boxes(
            tuple(tuple(side + Interval(t, t) for side, t in zip(box, shift, strict=True)) for box in self.boxes)
        )

    def __mul__(self, factor: Value) -> Boxes:
        """The image under a number, or under a matrix that sends each coordinate to at most one other."""
        if is_number(factor):
            return Boxes(tuple(tuple(side * factor for side in box) for box in self.boxes))
        if not is_array(factor) or any(sum(map(bool, column)) > 1 for column in factor.T):
            raise Unsupported("this image of a box is not a box")

        def image(box: Box, row: Array) -> Interval:
            return sum((side * entry for side, entry in zip(box, row, strict=True)), Interval(ZERO, ZERO))

        return Boxes(tuple(tuple(image(box, row) for row in factor) for box in self.boxes))

    def nearest_points(self, target: Array) -> Listed:
        """The closure of each box has just one point nearest to the target. The best of those count, if they belong."""
        target = vector_of(target, len(self.boxes[0]))
        candidates = [array([side.clamp(t) for side, t in zip(box, target, strict=True)]) for box in self.boxes]
        least = min(squared_norm(point - target) for point in candidates)
        return Listed(tuple(p for p in candidates if squared_norm(p - target) == least and self.contains(p)))


class Hyperbola(Region):
    """Closed and convex, yet its shadow on an axis is open."""

    def __str__(self) -> str:
        return "{(s, t): s > 0, st ≥ 1}"

    def has(self, quality: str) -> bool | None:
        return quality in ("closed", "convex", "nonempty") or None

    def __mul__(self, factor: Value) -> Boxes:
        if not is_array(factor) or factor.shape != (1, 2) or factor[0, 1] != 0:
            raise Unsupported("only the shadow on the first axis is known")
        return Boxes(((Interval(ZERO, None, "()") * factor[0, 0],),))


class Listed(Finite):
    """A finite set that may be empty."""

    def has(self, quality: str) -> bool | None:
        return bool(self.members) if quality == "nonempty" else None


def _interval(first: Number, second: Number, form: str) -> Interval:
    low, high = sorted((first, second))
    if form == "point" or (low == high and "∞" not in form):
        return Interval(first, first)
    ends = form.replace("∞", "")
    return Interval(None if form.startswith("(∞") else low, None if form.endswith("∞)") else high, ends)


_SIDE = Entries((COARSE, COARSE, Choice(("[]", "[]", "point", "point", "()", "()", "[)", "[∞)", "(∞]"))))


def box_parameters(dimension: str) -> dict[str, Any]:
    """The parameters of `union`, where the parameter of that name is the dimension."""

    def sides(point: Point) -> Space:
        return Several(point["count"], Several(point[dimension], _SIDE))

    return {
        "count": Integer(1, 2),
        "sides": sides,
        "form": Choice(("as drawn", "as drawn", "mirrored", "out from zero")),
    }


def union(sides: list[list[list[Any]]], form: str) -> Boxes:
    """The last two forms are symmetric or star-shaped, and seldom convex."""
    if form == "out from zero":
        arm = [[ZERO, end, "[]"] for _, end, _ in sides[0]]
        sides = [arm, arm[::-1]]
    drawn = Boxes(tuple(tuple(_interval(*side) for side in box) for box in sides))
    return Boxes(tuple(dict.fromkeys(drawn.boxes + (-drawn).boxes))) if form == "mirrored" else drawn
