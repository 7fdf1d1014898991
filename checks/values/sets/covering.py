"""Covering and packing numbers: exact for a finite set, and between volume bounds for a ball or a cube.

A cover is by closed balls about members of the set, and the members of a packing are more than the radius apart.
Authors differ on a distance that is exactly the radius, so no number is given there.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations

from flint import fmpq

from checks.language.tree import Node, conjuncts, sym
from checks.values.arrays import linear
from checks.values.evaluate import Value, evaluate, evaluate_number
from checks.values.functions import ceil, floor, power
from checks.values.numbers import (
    GREATER,
    HALF,
    INFINITY,
    LESS,
    ONE,
    Number,
    Undefined,
    Unknown,
    Unsupported,
    between,
    compare,
    is_infinite,
    is_number,
    is_whole,
    maximum,
    reciprocal,
    whole,
)
from checks.values.protocols import as_function
from checks.values.sets.regions import Region
from checks.values.sets.written import Written
from checks.values.work import spend

_MOST_POINTS = 12
Norm = Callable[[Value], Number]


def _near(points: Sequence[Value], radius: Number, norm: Norm) -> list[set[int]]:
    """For each point, those within the radius of it."""
    near = [{k} for k in range(len(points))]
    for i, j in combinations(range(len(points)), 2):
        if (order := compare(norm(linear.subtract(points[i], points[j])), radius)) not in (LESS, GREATER):
            raise Unknown("two points are exactly the radius apart, where the definitions differ")
        if order == LESS:
            near[i].add(j)
            near[j].add(i)
    return near


def _of_points(points: Sequence[Value], radius: Number, norm: Norm, *, packing: bool) -> Number:
    if len(points) > _MOST_POINTS:
        raise Unknown("this set has too many points to cover exactly")
    spend(2 ** len(points))
    near, places = _near(points, radius, norm), range(len(points))
    chosen = (set(each) for size in range(len(points) + 1) for each in combinations(places, size))
    if packing:
        return fmpq(max(len(each) for each in chosen if all(near[k] & each == {k} for k in each)))
    return fmpq(next(len(each) for each in chosen if all(others & each for others in near)))


def _as_ball(region: Value) -> tuple[int, Number, Number]:
    """The dimension, the p of the norm, and the radius, of an interval, a cube or the ball of a p-norm."""
    tree, env = (region.tree, region.env) if isinstance(region, Written) else (Node("unknown"), {})
    if tree.op == "interval":
        low, high = (evaluate_number(end, env) for end in tree.args)
        return 1, INFINITY, (high - low) * HALF
    if tree.op == "pow" and (side := _as_ball(evaluate(tree.args[0], env)))[0] == 1:
        return whole(evaluate(tree.args[1], env)), INFINITY, side[2]
    match conjuncts(tree.args[1]) if tree.op == "setof" else ():
        case [Node("in", (_, Node("space", (size,)))), Node("le", (Node("norm", (member, *p)), radius))]:
            if member == sym(tree.bound[0]) and member.text not in radius.free:
                return (
                    whole(evaluate(size, env)),
                    evaluate_number(p[0], env) if p else 2 * ONE,
                    evaluate_number(radius, env),
                )
    raise Unknown(f"the covering numbers of {region} are not known")


def _of_ball(region: Region, radius: Number, norm: Norm, *, packing: bool) -> Number:
    size, p, reach = _as_ball(region)
    if size < 1:
        raise Undefined("a dimension that is not positive")
    probes = (linear.array([k**j for k in range(1, min(size, 4) + 1)]) for j in (0, 1, 2))
    if compare(reach, 0) != GREATER or not all(
        linear.relate_entries("eq", norm(x), linear.norm(x, p)).holds for x in probes
    ):
        raise Unknown("a ball is covered in its own norm only")
    ratio = reach * reciprocal(radius)
    if size > 1 and not is_infinite(p):
        return between(maximum(ceil(power(ratio, size)), ONE), floor(power(1 + 2 * ratio, size)))
    count = ceil(2 * ratio if packing else ratio)
    return between(power(count, size), power(count + is_whole(2 * ratio if packing else ratio), size))


@dataclass(frozen=True, eq=False)
class Count:
    """The covering number, or the `packing` number. It takes a set, a radius and maybe a norm, in any order."""

    packing: bool

    def __str__(self) -> str:
        return f"the {'packing' if self.packing else 'covering'} number"

    def __call__(self, *arguments: Value) -> Number:
        regions = [each for each in arguments if isinstance(each, Region)]
        radii = [each for each in arguments if is_number(each)]
        norms = [each for each in arguments if callable(each)]
        if len(regions) != 1 or len(radii) != 1 or len(norms) != len(arguments) - 2:
            raise Unsupported("a covering number takes a set, a radius and maybe a norm")
        if not compare(radii[0], 0) & GREATER:
            raise Undefined("a covering number at a radius that is not positive")
        measure = as_function((*norms, linear.norm)[0])

        def norm(vector: Value) -> Number:
            return linear.as_number(measure(vector))

        if (points := regions[0].listed()) is None:
            return _of_ball(regions[0], radii[0], norm, packing=self.packing)
        return _of_points(points, radii[0], norm, packing=self.packing)
