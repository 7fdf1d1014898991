"""Counts, options and lists."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from flint import fmpq

from checks.search.choices import Draw, integer, pick
from checks.search.spaces.base import CHOICES, Growing, Space, rounded
from checks.search.spaces.reals import Real
from checks.values.numbers import rational

_UNLIMITED = 10**12
_ENTRY = Real(decades=2)


@dataclass(frozen=True)
class Integer(Space):
    """From `low` to `high`. With no `high`, draws go up to `reach` above `low`, and families to infinity.

    A dimension that is too costly to draw beyond `high` may still be followed up to `far`.
    """

    low: int = 1
    high: int | None = None
    reach: int = _UNLIMITED
    far: int = 0

    @property
    def top(self) -> int:
        return self.low + self.reach if self.high is None else self.high

    def draw(self, draw: Draw) -> int:
        """Small values, then a rising scale, then the middle of a bounded range and its top."""
        span = self.top - self.low
        if span < 12:
            return self.low + integer(draw, 0, span)
        last = (span,) * 16 if self.high is None else (span // 2, (span + 1) // 2, span - 1, span, span, span) * 6
        choice, rising = integer(draw, 0, CHOICES) - 75, CHOICES + 1 - 75 - len(last)
        if choice < 0:
            return self.low + 5 + choice // 15
        if choice >= rising:
            return self.low + sorted(last)[choice - rising]
        size = span ** ((choice + 0.5) / rising) ** (1 + math.log10(span) / 9)
        return self.fit(self.low + int(rounded(size, 2).floor()) - (self.low == 1))

    def draw_plain(self, draw: Draw) -> int:
        return self.some(integer(draw, 0, 3))

    def some(self, k: int) -> int:
        return self.fit(self.low + k % 4)

    def growing(self, exponent: int) -> Growing | None:
        if self.high is not None or exponent == 0:
            return None
        return Growing(rational(self.low if self.low > 1 else 0), abs(exponent))

    def fit(self, value: int) -> int:
        return max(self.low, min(self.top, int(value)))

    def admits(self, value: Any) -> bool:
        if not isinstance(value, int):
            return isinstance(value, Growing) and super().admits(value)
        return self.low <= value and (value <= max(self.top, self.far) or self.top - self.low >= _UNLIMITED - 1)

    def encode(self, value: int) -> list[float]:
        return [math.log(value - self.low + 1)]

    def decode(self, coordinates: Sequence[float], previous: int) -> int:
        return self.fit(self.low - 1 + round(math.exp(min(coordinates[0], 230))))

    def simpler(self, value: Any) -> Iterator[Any]:
        if isinstance(value, Growing):
            yield self.low
            yield from (Growing(value.offset, e) for e in (1, 2, 4) if e < value.exponent)
            return
        smaller = {*range(self.low, self.low + 5), *(m * 10**k for k in range(1, 15) for m in (1, 2, 5))}
        smaller |= {v + (value - v) % 2 for v in smaller if v < 1000} | {value // 10**k for k in (1, 4, 16)}
        smaller |= {value * k // 100 for k in (60, 80, 90, 95, 98)} if self.far else set()
        yield from sorted(v for v in smaller if self.low <= v < value)
        tidy = (int(rounded(value, digits).floor()) for digits in (1, 2, 3))
        yield from (v for v in tidy if self.admits(v) and len(str(v).rstrip("0")) < len(str(value).rstrip("0")))


@dataclass(frozen=True)
class Choice(Space):
    """One of a few strings or rationals, the plainest first. One that is listed twice is drawn twice as often."""

    options: tuple[Any, ...]

    def draw(self, draw: Draw) -> Any:
        return pick(draw, self.options)

    def some(self, k: int) -> Any:
        return self.options[k % len(self.options)]

    def fit(self, value: Any) -> Any:
        return value if value in self.options else self.options[0]

    def simpler(self, value: Any) -> Iterable[Any]:
        return dict.fromkeys(self.options[: self.options.index(value)])


@dataclass(frozen=True)
class Entries(Space):
    """A list with a value from each of these spaces, and ties among them now and then. Nest it for a matrix."""

    spaces: tuple[Space, ...]

    def draw(self, draw: Draw) -> list[Any]:
        style = pick(draw, ("plain", "free", "free", "tied"))
        if style == "plain":
            return self.draw_plain(draw)
        entries: list[Any] = []
        for k, space in enumerate(self.spaces):
            earlier = integer(draw, 0, 2 * k - 1) if k and style == "tied" else k
            entries.append(space.fit(entries[earlier]) if earlier < k else space.draw(draw))
        return entries

    def draw_plain(self, draw: Draw) -> list[Any]:
        def plain(space: Space) -> Any:
            if not isinstance(space, Real):
                return space.draw_plain(draw)
            value = fmpq(integer(draw, -2, 2))
            return value if value in space else space.draw_plain(draw)

        return [plain(space) for space in self.spaces]

    def draw_growing(self, draw: Draw) -> list[Any]:
        return self.draw(draw)

    def some(self, k: int) -> list[Any]:
        return [space.some(k * (j + 1) + j) for j, space in enumerate(self.spaces)]

    def fit(self, value: list[Any]) -> list[Any]:
        return [space.fit(value[k]) if k < len(value) else space.some(k) for k, space in enumerate(self.spaces)]

    def encode(self, value: list[Any]) -> list[float]:
        return [c for space, entry in zip(self.spaces, value, strict=False) for c in space.encode(entry)]

    def decode(self, coordinates: Sequence[float], previous: list[Any]) -> list[Any]:
        fitted = self.fit(previous)
        before = [space.encode(entry) for space, entry in zip(self.spaces, fitted, strict=True)]
        if sum(map(len, before)) != len(coordinates):
            return fitted
        rest = iter(coordinates)
        after = [[next(rest) for _ in old] for old in before]
        parts = zip(self.spaces, fitted, before, after, strict=True)
        return [entry if old == new else space.decode(new, entry) for space, entry, old, new in parts]

    def simpler(self, value: list[Any]) -> Iterator[list[Any]]:
        for k, (space, entry) in enumerate(zip(self.spaces, value, strict=True)):
            yield from ([*value[:k], plainer, *value[k + 1 :]] for plainer in space.simpler(entry))


def Several(count: int, entry: Space = _ENTRY) -> Entries:
    """A list of `count` values from one space."""
    return Entries((entry,) * count)
