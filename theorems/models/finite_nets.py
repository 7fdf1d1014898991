"""Finite sets of vectors with their least internal nets, found exactly, and the links between two nets."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import count, product

from flint import fmpq

from checks import (
    GREATER,
    HALF,
    ONE,
    ZERO,
    Array,
    Choice,
    Environment,
    Finite,
    Integer,
    Number,
    Positive,
    Region,
    Several,
    Undefined,
    Unsupported,
    Value,
    array,
    compare,
    of_kind,
    power,
    rational,
    sqrt,
)
from theorems.models.building import exact, exact_model, vector_of
from theorems.models.covering import Norm, unit_length
from theorems.models.qualities import COARSE, WORDS

Point = tuple[Number, ...]


def _square(first: Point, second: Point) -> Number:
    return sum(((a - b) ** 2 for a, b in zip(first, second, strict=True)), ZERO)


@dataclass(frozen=True, eq=False)
class Cloud(Region):
    members: tuple[Point, ...]

    def __str__(self) -> str:
        return "the points " + ", ".join(f"({', '.join(map(str, point))})" for point in self.members)

    def listed(self) -> list[Array]:
        return [array(list(point)) for point in self.members]

    def contains(self, point: Value) -> bool:
        return tuple(vector_of(point)) in self.members

    def has(self, quality: str) -> bool | None:
        return (
            quality in ("finite", "bounded", "closed", "compact")
            or (quality == "nonempty" and bool(self.members))
            or None
        )

    def width(self, direction: Value, radius: Number | None, *, two_sided: bool = True) -> Value:
        return Finite(tuple(self.listed())).width(direction, radius, two_sided=two_sided)


def _cloud(points: Iterable[Point]) -> Cloud:
    return Cloud(tuple(sorted(set(points))))


def _members(region: Region) -> tuple[Point, ...]:
    if not (points := of_kind(region, Region).listed()):
        raise Unsupported("nets are found only for finite sets that have a member")
    return tuple(tuple(vector_of(point)) for point in points)


@lru_cache(256)
def _least_net(members: tuple[Point, ...], reach: Number) -> tuple[Point, ...]:
    balls = {centre: {point for point in members if _square(centre, point) <= reach} for centre in members}

    def covering(left: set[Point], size: int) -> list[Point] | None:
        if not left or not size:
            return None if left else []
        # Some centre has to reach the most isolated of the points that are left.
        for centre in sorted(balls[min(left, key=lambda point: (len(balls[point]), point))]):
            if (others := covering(left - balls[centre], size - 1)) is not None:
                return [centre, *others]
        return None

    return tuple(next(net for size in count() if (net := covering(set(members), size)) is not None))


def _net(radius: Number, region: Region, norm: Norm) -> Cloud:
    if compare(radius, 0) != GREATER:
        raise Undefined("a net of a radius that is not positive")
    return _cloud(_least_net(_members(region), exact(power(radius / unit_length(norm), 2))))


def _nearest(net: Region, point: Point) -> Point:
    return min(_members(net), key=lambda centre: (_square(centre, point), centre))


def _links(fine: Region, coarse: Region, region: Region) -> Cloud:
    ends = ((_nearest(fine, point), _nearest(coarse, point)) for point in _members(region))
    return _cloud(tuple(a - b for a, b in zip(*pair, strict=True)) for pair in ends)


_OPERATORS: Environment = {
    **WORDS,
    r"\operatorname{net}": _net,
    r"\operatorname{cover}": lambda *ball: rational(len(_net(*ball).members)),
    r"\operatorname{links}": _links,
    r"\operatorname{size}": lambda region: rational(len(_members(region))),
    r"\operatorname{reach}": lambda region: sqrt(
        max(_square(point, (ZERO,) * len(point)) for point in _members(region))
    ),
    r"\operatorname{gap}": lambda region, net: sqrt(
        max(_square(point, _nearest(net, point)) for point in _members(region))
    ),
}


def _comb(delta: Number, level: Number, teeth: fmpq, spokes: fmpq, handle: Number, size: Number) -> Environment:
    """An outlying point pulls the coarse net out along each spoke, so each tooth is linked to every spoke."""
    unit, n = 3 * delta * power(HALF, level) * size, 9

    def tip(height: Number, spoke: int, tooth: int) -> Point:
        return tuple(unit * (height * (k == spoke) + (k == 4 + tooth) - (k == 4)) for k in range(n))

    arms = [(ZERO, 0), *((ONE, spoke) for spoke in range(int(spokes)))]
    points = [tip(height, spoke, tooth) for (height, spoke), tooth in product(arms, range(int(teeth)))]
    cloud = _cloud([*points, *(tip(handle, spoke, 0) for _, spoke in arms[1:])])
    setting = {"n": rational(n), r"\sigma": ONE, r"\mathcal F^*": cloud, "f^*": array([ZERO] * n)}
    return {**_OPERATORS, **setting, r"\delta": delta, "j": level}


combs = exact_model(
    "finite sets with least nets",
    {
        "delta": Positive(2),
        "level": Integer(3, 6),
        "teeth": Choice((1, 2, 3, 4, 4)),
        "spokes": Choice((0, 1, 2, 3, 3)),
        "handle": Choice((1, 2, 3, 3, 3)),
        "size": Choice((ONE, ONE, ONE, HALF, HALF**3, 2 * ONE)),
    },
    _comb,
    0.3,
)


def _scattered(n: fmpq, points: list[list[Number]], kept: fmpq, y: list[Number], **numbers: Number) -> Environment:
    members = [(ZERO,) * int(n), *map(tuple, points)]
    sets = {"S": _cloud(members), "T": _cloud(members[: int(kept)]), "U": _cloud(members[-int(kept) :])}
    return {**_OPERATORS, **sets, "n": n, "y": array(y), **numbers}


clouds = exact_model(
    "a few points",
    {
        "n": Integer(1, 2),
        "points": lambda point: Several(4, Several(point["n"], COARSE)),
        "kept": Integer(1, 4),
        "y": lambda point: Several(point["n"], COARSE),
        "c": Choice((ONE, HALF**2)),
        **dict.fromkeys("rR", Choice((ONE, HALF, 2 * ONE, 5 * ONE))),
    },
    _scattered,
)


def _rim(spread: Number, beyond: Number, u: Number, delta: Number) -> Environment:
    """Two points on one side of zero, and a third a little further out, between them."""
    pair = [(4 * ONE, side * spread, ZERO, ZERO) for side in (1, -1)]
    cloud = _cloud([(ZERO,) * 4, *pair, (4 + beyond, ZERO, ZERO, ZERO)])
    return {**_OPERATORS, "n": 4 * ONE, r"\sigma": ONE, r"\mathcal F^*": cloud, "u": u, r"\delta": delta, "R": 4 * ONE}


about_a_rim = exact_model(
    "points near the rim of a ball",
    {
        "spread": Choice((ONE, 2 * ONE, HALF)),
        "beyond": Choice((ONE, HALF, ZERO)),
        "u": Choice((3 * HALF**2, HALF, ONE, 5 * HALF**2)),
        "delta": Choice((9 * HALF**2, 2 * ONE, 3 * ONE)),
    },
    _rim,
    0.5,
)
