"""Sets as values: membership, inclusion, and the geometry that suprema and projections ask about."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

from checks.language.tree import Node
from checks.values.arrays import linear
from checks.values.evaluate import Environment, Unsupported, Value, evaluate, judge, operation, relate, rule
from checks.values.functions import absolute, floor, power
from checks.values.judgement import Judgement, every, judgement, negation, order, some
from checks.values.numbers import EQUAL, ZERO, Arithmetic, Number, Unknown, compare, is_number, reciprocal


class Region(Arithmetic):
    """A set. A model's class overrides what it can answer; a number times it and a vector plus it are sets again."""

    __array_ufunc__ = None  # so that numpy leaves `vector + region` to us

    def contains(self, point: Value) -> Judgement | bool | None:
        raise Unsupported(f"membership in {self} cannot be decided")

    def points(self) -> Iterable[Value]:
        """Telling points, in the set or near it, on which to test an inclusion."""
        return ()

    def has(self, quality: str) -> Judgement | bool | None:
        """Whether the set is, say, convex."""
        return None

    def width(self, direction: Value, radius: Number | None, *, two_sided: bool = True) -> Value:
        """The supremum of |<direction, h>|, or without the bars, over members h of Euclidean norm at most `radius`."""
        raise Unsupported(f"a supremum over {self} cannot be computed")

    def project(self, point: Value) -> Value:
        raise Unsupported(f"the projection on {self} cannot be computed")

    def __mul__(self, factor: Value) -> Region:
        if not is_number(factor):
            return NotImplemented
        return Finite((ZERO,)) if compare(factor, 0) == EQUAL else Scaled(self, factor)

    def __add__(self, shift: Value) -> Region:
        return self if relate("eq", shift, 0).true else Shifted(self, shift)


def member(point: Value, region: Region) -> Judgement:
    return replace(judgement(region.contains(point)), sides=(point, region), link=None)


@dataclass(frozen=True, eq=False)
class Scaled(Region):
    base: Region
    factor: Number

    def __str__(self) -> str:
        return f"a multiple of {self.base}"

    def contains(self, point: Value) -> Judgement:
        return member(point * reciprocal(self.factor), self.base)

    def points(self) -> Iterable[Value]:
        return (point * self.factor for point in self.base.points())

    def has(self, quality: str) -> Judgement | bool | None:
        return self.base.has(quality)

    def width(self, direction: Value, radius: Number | None, *, two_sided: bool = True) -> Value:
        inner_radius = None if radius is None else radius * reciprocal(absolute(self.factor))
        return self.base.width(direction * self.factor, inner_radius, two_sided=two_sided)

    def project(self, point: Value) -> Value:
        return self.base.project(point * reciprocal(self.factor)) * self.factor


@dataclass(frozen=True, eq=False)
class Shifted(Region):
    base: Region
    shift: Value

    def __str__(self) -> str:
        return f"a translate of {self.base}"

    def __add__(self, shift: Value) -> Region:
        return self.base + (self.shift + shift)

    def contains(self, point: Value) -> Judgement:
        return member(point - self.shift, self.base)

    def points(self) -> Iterable[Value]:
        return (point + self.shift for point in self.base.points())

    def has(self, quality: str) -> Judgement | bool | None:
        return self.base.has(quality) if quality in ("convex", "closed", "open", "compact", "bounded") else None

    def project(self, point: Value) -> Value:
        return self.base.project(point - self.shift) + self.shift


@dataclass(frozen=True, eq=False)
class EuclideanBall(Region):
    radius: Number

    def __str__(self) -> str:
        return "a ball"

    def contains(self, point: Value) -> Judgement:
        return every([order("ge", self.radius, 0), order("le", linear.squared_norm(point), power(self.radius, 2))])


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
    members: tuple[Value, ...]

    def __str__(self) -> str:
        return "{" + ", ".join(map(linear.describe, self.members)) + "}"

    def contains(self, point: Value) -> Judgement:
        return some(relate("eq", point, other) for other in self.members)

    def points(self) -> Iterable[Value]:
        return self.members


@dataclass(frozen=True, eq=False)
class Written(Region):
    """A set written out in a formula: an interval, a number system, a union or a set builder."""

    tree: Node
    env: Environment

    def __str__(self) -> str:
        from checks.language.printer import latex

        return latex(self.tree)

    def points(self) -> Iterable[Value]:
        inside = [part.args[1] for part in self.tree.walk() if part.op == "in"] if self.tree.op == "setof" else []
        parts = self.tree.args if self.tree.op == "cup" else inside
        return [point for part in parts for point in evaluate(part, self.env).points()]

    def contains(self, point: Value) -> Judgement | bool | None:
        tree, env = self.tree, self.env
        if tree.op == "setof":
            return judge(tree.args[1], {**env, tree.bound[0]: point})
        values = [evaluate(arg, env) for arg in tree.args]
        if tree.op == "cup":
            return some(member(point, part) for part in values)
        if tree.op == "interval":
            above = relate("ge" if tree.text[0] == "[" else "gt", point, values[0])
            return every([above, relate("le" if tree.text[1] == "]" else "lt", point, values[1])])
        if tree.op == "space":
            return list(point.shape) == values
        if not is_number(point) or tree.text == "R":
            return is_number(point)
        return every([order("eq", floor(point), point), *([order("ge", point, 0)] if tree.text == "N" else [])])


def inclusion(small: Region, large: Region) -> Judgement:
    """Only a failure is certain, since the test is on a sample of points."""
    for point in (*small.points(), *large.points()):
        if member(point, small).true and member(point, large).false:
            return Judgement(False, margin=-1.0, at=(("point", point),))
    return Judgement(True, certain=False, trivial=not any(member(point, small).true for point in small.points()))


@rule("domain", "space", "interval", "setof", "cup")
def _written(tree: Node, env: Environment) -> Region:
    return Written(tree, env)


operation("set", lambda *members: Finite(members))
operation("ball", EuclideanBall)
operation("cap", Intersection)
operation("in", member)
operation("notin", lambda point, region: negation(member(point, region)))
operation("subset", inclusion)
operation("supset", lambda large, small: inclusion(small, large))
operation("width", lambda region, direction: region.width(direction, None))
operation("support", lambda region, direction: region.width(direction, None, two_sided=False))
operation("project", lambda region, point: region.project(point))
