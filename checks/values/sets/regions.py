"""Sets as values: membership, inclusion, and the geometry that suprema and projections ask about."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from checks.language.tree import node, sym
from checks.values.arrays import linear
from checks.values.digits import show
from checks.values.evaluate import Unsupported, Value, evaluate, evaluate_number, relate
from checks.values.functions import absolute, power
from checks.values.judgement import Judgement, every, judgement, negation, order, some
from checks.values.numbers import (
    EQUAL,
    HALF,
    ONE,
    ZERO,
    Arithmetic,
    Imprecise,
    Number,
    Undefined,
    Unknown,
    at_most,
    compare,
    is_exact,
    is_number,
    maximum,
    minimum,
    reciprocal,
)
from checks.values.work import spend


class Region(Arithmetic):
    """A set. A model's class overrides what it can answer; a number times it and a vector plus it are sets again."""

    __array_ufunc__ = None  # so that numpy leaves `vector + region` to us

    def contains(self, point: Value) -> Judgement | bool | None:
        raise Unsupported(f"membership in {self} cannot be decided")

    def points(self) -> Iterable[Value]:
        """Telling points, in the set or near it, on which to test an inclusion."""
        return ()

    def listed(self) -> Sequence[Value] | None:
        """Each member once, if they are few and known."""
        return None

    def universe(self) -> Sequence[Value] | None:
        """The members of the finite set within which its complement is taken, if there is one."""
        return None

    def indicator(self, point: Value) -> Number:
        """One or zero, as a term, for a point that varies."""
        raise Unsupported("this event cannot be solved for its variable")

    def includes(self, other: Region) -> Judgement:
        """Unless the other can be listed, only a failure is certain, since the test is on a sample of points."""
        if (points := other.listed()) is not None:
            found = every(replace(member(point, self), at=(("point", point),), sides=()) for point in points)
            return replace(found, trivial=False)
        for point in (*other.points(), *self.points()):
            if member(point, other).true and member(point, self).false:
                return Judgement(False, margin=-1.0, at=(("point", point),))
        trivial = not any(member(point, other).true for point in other.points())
        return Judgement(True, certain=False, trivial=trivial, sampled=True)

    def relate(self, relation: str, other: Value) -> Judgement:
        if relation not in ("eq", "ne"):
            raise Unsupported("sets are ordered by inclusion only")
        same = every(inclusion(*pair) for pair in ((self, other), (other, self)))
        return replace(same if relation == "eq" else negation(same), sides=(self, other))

    def has(self, quality: str) -> Judgement | bool | None:
        """Whether the set is, say, convex."""
        return None

    def width(self, direction: Value, radius: Number | None, *, two_sided: bool = True) -> Value:
        """The supremum of |<direction, h>|, or without the bars, over members h of Euclidean norm at most `radius`."""
        raise Unsupported(f"a supremum over {self} cannot be computed")

    def project(self, point: Value) -> Value:
        raise Unsupported(f"the projection on {self} cannot be computed")

    def power(self, exponent: Value) -> Region:
        """Its tuples of this length. The rule has a name of its own, since `pow` would lead back here."""
        return as_region(evaluate(node("tuples", sym("S"), sym("n")), {"S": self, "n": exponent}))

    def __mul__(self, factor: Value) -> Region:
        if not is_number(factor):
            return NotImplemented
        return Finite((ZERO,)) if compare(factor, 0) == EQUAL else Scaled(self, factor)

    def __add__(self, shift: Value) -> Region:
        if isinstance(shift, Region):
            return NotImplemented
        return self if relate("eq", shift, 0).true else Shifted(self, shift)


def as_region(value: Value) -> Region:
    if not isinstance(value, Region):
        raise Unsupported("something else stands where a set should")
    return value


def member(point: Value, region: Value) -> Judgement:
    return replace(judgement(as_region(region).contains(point)), sides=(point, region), link=None)


def inclusion(small: Value, large: Value) -> Judgement:
    return as_region(large).includes(as_region(small))


def _decided(found: Judgement) -> bool:
    if not (found.true or found.false):
        raise Imprecise("it is not certain what belongs to this set")
    return found.true


def squared_distance(a: Value, b: Value) -> Number:
    return linear.as_number(linear.squared_norm(linear.subtract(a, b)))


def halfway(a: Value, b: Value) -> Value:
    return linear.multiply(linear.add(a, b), HALF)


def among(points: Iterable[Value], region: Region) -> list[Value]:
    return [point for point in points if _decided(member(point, region))]


@dataclass(frozen=True, eq=False)
class Scaled(Region):
    base: Region
    factor: Number

    def __str__(self) -> str:
        return f"{show(self.factor)} times {self.base}"

    def contains(self, point: Value) -> Judgement:
        return member(linear.multiply(point, reciprocal(self.factor)), self.base)

    def points(self) -> Iterable[Value]:
        return (linear.multiply(point, self.factor) for point in self.base.points())

    def has(self, quality: str) -> Judgement | bool | None:
        return self.base.has(quality)

    def width(self, direction: Value, radius: Number | None, *, two_sided: bool = True) -> Value:
        inner_radius = None if radius is None else radius * reciprocal(absolute(self.factor))
        return self.base.width(linear.multiply(direction, self.factor), inner_radius, two_sided=two_sided)

    def project(self, point: Value) -> Value:
        return linear.multiply(self.base.project(linear.multiply(point, reciprocal(self.factor))), self.factor)


@dataclass(frozen=True, eq=False)
class Shifted(Region):
    base: Region
    shift: Value

    def __str__(self) -> str:
        return f"a translate of {self.base}"

    def __add__(self, shift: Value) -> Region:
        return NotImplemented if isinstance(shift, Region) else self.base + linear.add(self.shift, shift)

    def contains(self, point: Value) -> Judgement:
        return member(linear.subtract(point, self.shift), self.base)

    def points(self) -> Iterable[Value]:
        return (linear.add(point, self.shift) for point in self.base.points())

    def has(self, quality: str) -> Judgement | bool | None:
        return self.base.has(quality) if quality in ("convex", "closed", "open", "compact", "bounded") else None

    def width(self, direction: Value, radius: Number | None, *, two_sided: bool = True) -> Value:
        if radius is not None:
            return super().width(direction, radius)
        sides = (linear.multiply(direction, sign) for sign in (ONE, -ONE)[: 1 + two_sided])
        reaches = (linear.add(self.base.width(y, None, two_sided=False), linear.inner(y, self.shift)) for y in sides)
        return maximum(*map(linear.as_number, reaches))

    def project(self, point: Value) -> Value:
        return linear.add(self.base.project(linear.subtract(point, self.shift)), self.shift)


@dataclass(frozen=True, eq=False)
class EuclideanBall(Region):
    radius: Number

    def __str__(self) -> str:
        return "a ball"

    def contains(self, point: Value) -> Judgement:
        square = linear.as_number(linear.squared_norm(point))
        return every([order("ge", self.radius, 0), order("le", square, power(self.radius, 2))])

    def indicator(self, point: Value) -> Number:
        return _indicator("le", linear.norm(point), self.radius)

    def width(self, direction: Value, radius: Number | None, *, two_sided: bool = True) -> Value:
        return linear.norm(direction) * (self.radius if radius is None else minimum(self.radius, radius))

    def project(self, point: Value) -> Value:
        if _decided(self.contains(point)):
            return point
        return linear.multiply(point, self.radius * reciprocal(linear.norm(point)))


def _indicator(relation: str, left: Value, right: Value) -> Number:
    return evaluate_number(node("indicator", node(relation, sym("a"), sym("b"))), {"a": left, "b": right})


@dataclass(frozen=True, eq=False)
class Intersection(Region):
    left: Region
    right: Region

    def __str__(self) -> str:
        return f"the part of {self.left} in {self.right}"

    def contains(self, point: Value) -> Judgement:
        return every(member(point, part) for part in (self.left, self.right))

    def points(self) -> Iterable[Value]:
        return (*self.left.points(), *self.right.points())

    def listed(self) -> Sequence[Value] | None:
        found = (points for part in (self.left, self.right) if (points := part.listed()) is not None)
        return None if (points := next(found, None)) is None else among(points, self)

    def universe(self) -> Sequence[Value] | None:
        return self.left.universe() or self.right.universe()

    def has(self, quality: str) -> bool | None:
        inherited = quality in ("convex", "closed") and all(
            judgement(part.has(quality)).true for part in (self.left, self.right)
        )
        return inherited or None

    def indicator(self, point: Value) -> Number:
        return self.left.indicator(point) * self.right.indicator(point)

    def width(self, direction: Value, radius: Number | None, *, two_sided: bool = True) -> Value:
        for region, limit in ((self.left, self.right), (self.right, self.left)):
            if isinstance(limit, EuclideanBall):
                if not order("ge", limit.radius, 0).true:
                    raise Unknown("a supremum over a ball of negative radius")
                smaller = limit.radius if radius is None or order("le", limit.radius, radius).true else radius
                return region.width(direction, smaller, two_sided=two_sided)
        return super().width(direction, radius)


@dataclass(frozen=True, eq=False)
class Finite(Region):
    """The `members` may repeat. Its complement is taken `within` those points, if they are given."""

    members: tuple[Value, ...]
    within: tuple[Value, ...] | None = None

    def __str__(self) -> str:
        return "{" + ", ".join(map(linear.describe, self.members)) + "}"

    def contains(self, point: Value) -> Judgement:
        return some(_same(point, other) for other in self.members)

    def indicator(self, point: Value) -> Number:
        return 1 - math.prod((1 - _indicator("eq", point, other) for other in self.members), start=ONE)

    def points(self) -> Iterable[Value]:
        return self.members

    def listed(self) -> Sequence[Value]:
        if all(map(is_exact, linear.entries(self.members))):
            return list({tuple(linear.entries([point])): point for point in self.members}.values())
        spend(len(self.members) ** 2)
        return [p for k, p in enumerate(self.members) if not _decided(Finite(self.members[:k]).contains(p))]

    def universe(self) -> Sequence[Value] | None:
        return self.within

    def has(self, quality: str) -> Judgement | bool | None:
        if quality == "convex":
            return len(self.listed()) <= 1
        return quality in ("finite", "closed", "bounded", "compact") or None

    def width(self, direction: Value, radius: Number | None, *, two_sided: bool = True) -> Value:
        points = self.members if radius is None else among(self.members, EuclideanBall(radius))
        if not points:
            raise Undefined("an extremum over nothing")
        products = [linear.as_number(linear.inner(direction, point)) for point in points]
        return maximum(*map(absolute, products) if two_sided else products)

    def project(self, point: Value) -> Value:
        distances = [squared_distance(point, other) for other in self.members]
        if not distances:
            raise Undefined("the projection on the empty set")
        return self.members[
            next(k for k, d in enumerate(distances) if all(at_most(d, e) for e in distances if e is not d))
        ]

    def __add__(self, other: Value) -> Region:
        if (points := other.listed() if isinstance(other, Region) else [other]) is None:
            return NotImplemented
        return Finite(tuple(linear.add(a, b) for a in self.members for b in points))

    def __mul__(self, factor: Value) -> Region:
        return self.__rmul__(factor) if is_number(factor) else NotImplemented

    def __rmul__(self, factor: Value) -> Region:
        return Finite(tuple(linear.multiply(factor, point) for point in self.members))


def _same(left: Value, right: Value) -> Judgement:
    """The members of a class of functions are told apart as objects."""
    return judgement(left is right) if callable(left) or callable(right) else relate("eq", left, right)
