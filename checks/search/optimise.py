"""Finishing what Hypothesis finds: pushing a tight instance over the edge, and rounding one that fails."""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from random import Random
from typing import Any

from flint import fmpq

from checks.search.model import LARGE, Model, Point
from checks.search.spaces import Choice, Entries, Real, Space, approximate
from checks.values.numbers import rational

Direction = dict[tuple[str, int], float]
# Where a coordinate starts from when it leaves the boundary of its range.
_OFF_BOUNDARY = 12.0


def _moved(model: Model, point: Point, direction: Direction) -> Point:
    """Unmoved parameters keep their coordinates, so one whose range depends on a moved one travels with it."""
    before = dict(model.spaces(point))

    def choose(name: str, space: Space) -> Any:
        coordinates = before[name].encode(point[name])
        steps = {k: step for (moved, k), step in direction.items() if moved == name and k < len(coordinates)}
        if not steps and space == before[name]:
            return point[name]
        for k, step in steps.items():
            coordinates[k] = step + (math.copysign(_OFF_BOUNDARY, c) if math.isinf(c := coordinates[k]) else c)
        return space.decode(coordinates, point[name]) if type(space) is type(before[name]) else space.some(0)

    return model.assemble(choose)


def with_value(model: Model, point: Point, name: str, value: Any) -> Point:
    before = dict(model.spaces(point))

    def choose(other: str, space: Space) -> Any:
        if other == name:
            return value
        return point[other] if space == before[other] else space.refit(point[other])

    return model.assemble(choose)


def descend(
    model: Model, point: Point, margin: Callable[[Point], float], steps: int, drawn: Sequence[Point], rng: Random
) -> Point:
    """A random pattern search on `margin`, which is infinite where the hypotheses fail and may raise to stop it.

    Gradient methods do not serve: parameters are partly discrete, and the best instances lie on a boundary.
    Now and then a parameter jumps to its value in another instance that Hypothesis has `drawn`.
    """
    best, scale, retry = margin(point), 0.3, False
    direction: Direction = {}
    drift: Direction = {}
    for _ in range(steps):
        spaces = dict(model.spaces(point))
        axes = [(name, k) for name, space in spaces.items() for k in range(len(space.encode(point[name])))]
        if not axes:
            break
        if not direction and rng.random() < 0.15:
            name = rng.choice(list(spaces))
            candidate = with_value(model, point, name, spaces[name].fit(rng.choice(drawn)[name]))
        else:
            if not direction and len(drift) > 1 and rng.random() < 0.15:
                direction = dict(drift)  # the recent moves together point along a valley
            elif not direction:
                near = rng.random() < 0.6
                scale = min(4.0, scale * 10 ** rng.uniform(-1.2, 0.8)) if near else 10 ** rng.uniform(-2, 0.6)
                chosen = rng.sample(axes, min(len(axes), rng.choice((1, 1, 2, 2, 3, len(axes)))))
                shared = rng.random() < 0.4  # equal steps follow the valleys that scaling laws make
                direction = {axis: scale * (rng.choice((-1, 1)) if shared else rng.gauss()) for axis in chosen}
                retry = True
            candidate = _moved(model, point, direction)
        if candidate != point and (value := margin(candidate)) < best:
            point, best = candidate, value
            drift = {axis: 0.7 * drift.get(axis, 0) + direction.get(axis, 0) for axis in drift | direction}
            direction = {axis: 2 * step for axis, step in direction.items()}
        else:
            direction = {axis: -step for axis, step in direction.items() if retry}
        retry = False
    return point


def tidied(model: Model, point: Point) -> Iterator[Point]:
    """The instances at simple fractions nearby, where a near tie may be an exact one."""

    def simple(value: Any, limit: int) -> Any:
        if isinstance(value, list):
            return [simple(entry, limit) for entry in value]
        return (
            rational(Fraction(int(value.p), int(value.q)).limit_denominator(limit))
            if isinstance(value, fmpq)
            else value
        )

    for limit in (1, 4, 12, 100):
        yield model.assemble(lambda name, space, limit=limit: space.fit(simple(point[name], limit)))  # type: ignore[misc]


def zeros_and_ones(model: Model, ones: int, like: Point | None = None) -> Point:
    """The plainest instance whose lists begin with so many ones. A large array is then constant, or the identity.

    Its sizes and other numbers are those of the instance that it is `like`.
    """

    def choose(name: str, space: Space) -> Any:
        if isinstance(space, Entries) and all(isinstance(entry, Real) for entry in space.spaces):
            return space.fit([fmpq(int(k < ones)) for k in range(len(space.spaces))])
        if like is None or isinstance(space, Choice):
            return space.some(0)
        return like[name] if space.admits(like[name]) else space.fit(like[name])

    return model.assemble(choose)


def shrink(model: Model, point: Point, fails: Callable[[Point], bool], budget: int = 400) -> Point:
    """Replace one parameter at a time by a plainer value, for as long as the instance still fails."""
    if model.name == LARGE and fails(plain := zeros_and_ones(model, 2, point)):
        point = plain
    improved = True
    while improved:
        improved = False
        for name in model.parameters:
            for value in dict(model.spaces(point))[name].simpler(approximate(point[name])):
                if (budget := budget - 1) < 0:
                    return point
                if fails(candidate := with_value(model, point, name, value)):
                    point, improved = candidate, True
                    break
    return point
