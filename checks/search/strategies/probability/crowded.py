"""Tables of many outcomes, which a few numbers describe.

A few atoms meet any short list of moments. An entropy, a largest mass or the chance of a tie can need any number.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

from flint import fmpq

from checks.search.maker import Values
from checks.search.model import Point
from checks.search.spaces import Choice, Integer, Positive, Real, Space, rounded
from checks.search.strategies.probability.factors import Factor, Parameters
from checks.values.numbers import ONE, ZERO
from checks.values.probability.tables import Row

# For a table alone, and for each of two independent ones.
COUNTS = {1: Integer(2, 64, far=256), 2: Integer(2, 12, far=16)}
# The weight of the k-th of n outcomes.
_PROFILES: dict[str, Callable[[int, int], float]] = {
    "equal": lambda k, n: 1,
    "geometric": lambda k, n: math.exp(-6 * k / n),
    "harmonic": lambda k, n: 1 / (k + 1),
    "inverse squares": lambda k, n: 1 / (k + 1) ** 2,
}
# The level that a symbol takes there. The last two make a square.
_ARRANGEMENTS: dict[str, Callable[[int, int], int]] = {
    "in order": lambda k, n: k,
    "constant": lambda k, n: 0,
    "reversed": lambda k, n: n - 1 - k,
    "the first apart": lambda k, n: min(k, 1),
    "far apart": lambda k, n: 16 * k,
    "by row": lambda k, n: k // math.isqrt(n),
    "by column": lambda k, n: k % math.isqrt(n),
}


def profile_parameters(name: str) -> Parameters:
    return {
        f"{name} profile": Choice(("equal", *_PROFILES)),
        f"{name} first outcome": Choice(("like the others", "like the others", "weighted")),
        f"{name} weight": Positive(decades=3),
    }


def profile(point: Point, name: str, count: int) -> list[fmpq]:
    """The weights of so many outcomes."""
    first, *later = (rounded(_PROFILES[point[f"{name} profile"]](k, count), 2) for k in range(count))
    return [first * point[f"{name} weight"] if point[f"{name} first outcome"] == "weighted" else first, *later]


def _level(space: Space, k: int, count: int) -> fmpq:
    if isinstance(space, Choice):
        return space.options[k % len(space.options)]
    if isinstance(space, Real) and space.low is not None and space.high is not None:
        return space.fit(space.low + (space.high - space.low) * fmpq(k + 1, count + 1))
    if isinstance(space, Real) and space.high is not None:
        return space.fit(space.high - k)
    if isinstance(space, Integer):
        return fmpq(space.low + k if space.high is None else space.fit(space.low + k))
    return space.fit(k + (space.low or ZERO if isinstance(space, Real) else ZERO))


@dataclass
class Crowded(Factor):
    """For numbers only. Each takes evenly spaced levels of its range."""

    counts: Integer = COUNTS[1]

    def parameters(self) -> Parameters:
        first = self.names[0]
        return {
            f"the number of outcomes of {first}": self.counts,
            **profile_parameters(first),
            **{f"{name} arrangement": Choice(("in order", "in order", *_ARRANGEMENTS)) for name in self.names},
        }

    def _rows(self, values: Values, component: int) -> tuple[list[Row], fmpq]:
        point, first = values.point, self.names[0]
        count = point[f"the number of outcomes of {first}"]
        columns = {
            name: (self._range(name, values), _ARRANGEMENTS[point[f"{name} arrangement"]]) for name in self.names
        }
        cells = (
            {name: self._entry(name, _level(space, place(k, count), count)) for name, (space, place) in columns.items()}
            for k in range(count)
        )
        return list(zip(profile(point, first, count), cells, strict=True)), ONE
