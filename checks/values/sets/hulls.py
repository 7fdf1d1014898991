"""The convex hull of finitely many points, which stands for any convex set."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from itertools import combinations, repeat

from flint import fmpq

from checks.language.tree import node, sym
from checks.values.arrays import linear
from checks.values.evaluate import Value
from checks.values.judgement import Judgement
from checks.values.numbers import (
    ONE,
    Number,
    Undefined,
    Unknown,
    is_number,
    is_plain,
    maximum,
    minimum,
    reciprocal,
)
from checks.values.optima.programs import solution
from checks.values.sets.regions import Finite, Region, halfway
from checks.values.sets.written import Written
from checks.values.terms import Variable

_INTERVAL = node("interval", sym("a"), sym("b"), text="[]")


@dataclass(frozen=True, eq=False)
class Hull(Region):
    corners: tuple[Value, ...]

    def __str__(self) -> str:
        return str(self.as_interval() or f"the convex hull of {Finite(self.corners)}")

    @property
    def _ends(self) -> tuple[Number, Number] | None:
        """Of a hull of numbers, which is an interval."""
        ends = [corner for corner in self.corners if is_number(corner)]
        return (minimum(*ends), maximum(*ends)) if ends and len(ends) == len(self.corners) else None

    def as_interval(self) -> Written | None:
        return self._ends and Written(_INTERVAL, dict(zip("ab", self._ends, strict=True)))

    def indicator(self, point: Value) -> Number:
        return (self.as_interval() or Region()).indicator(point)

    def _mixed(self, weights: Iterable[Number]) -> Value:
        return reduce(linear.add, map(linear.multiply, self.corners, weights))

    def mixture(self) -> tuple[Value, list[Variable]]:
        """A general member, in weights that have to be nonnegative and to add up to one."""
        weights = [Variable(real=True) for _ in self.corners]
        return self._mixed(weights), weights

    def project(self, point: Value) -> Value:
        if not self.corners:
            raise Undefined("the projection on the empty set")
        # With the point as origin, the weights are in proportion to the u >= 0 that minimises |Pu|² + (sum of u - 1)².
        offsets = linear.array([linear.entries([linear.subtract(corner, point)]) for corner in self.corners])
        if not all(map(is_plain, offsets.flat)):
            raise Unknown("the projection of a point that varies")
        found = solution(linear.matmul(offsets, offsets.T) + ONE, linear.array([-1] * len(offsets)))
        assert found is not None
        weights = found[0] * reciprocal(found[0].sum())
        return self._mixed(weights)

    def contains(self, point: Value) -> Judgement | bool | None:
        if interval := self.as_interval():
            return interval.contains(point)
        if Finite(self.corners).contains(point).true or not self.corners:
            return bool(self.corners)
        same = linear.relate_entries("eq", self.project(point), point)
        return same.holds if same.certain else None

    def points(self) -> Iterable[Value]:
        middles = [halfway(a, b) for a, b in combinations(self.corners, 2)]
        return [*self.corners, *middles, *([self._mixed(repeat(fmpq(1, len(self.corners))))] if middles else [])]

    def includes(self, other: Region) -> Judgement:
        return super().includes(Finite(other.corners) if isinstance(other, Hull) else other)

    def has(self, quality: str) -> bool | None:
        return quality in ("convex", "closed", "bounded", "compact") or None

    def width(self, direction: Value, radius: Number | None, *, two_sided: bool = True) -> Value:
        if radius is not None:
            return super().width(direction, radius)
        return Finite(self.corners).width(direction, None, two_sided=two_sided)

    def __add__(self, other: Value) -> Region:
        corners = Finite(self.corners) + (Finite(other.corners) if isinstance(other, Hull) else other)
        return (
            Hull(corners.members) if isinstance(corners, Finite) and not isinstance(other, Finite) else NotImplemented
        )

    def __mul__(self, factor: Value) -> Region:
        return self.__rmul__(factor) if is_number(factor) else NotImplemented

    def __rmul__(self, factor: Value) -> Region:
        return Hull(tuple(linear.multiply(factor, corner) for corner in self.corners))
