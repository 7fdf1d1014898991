"""The ranges of a model's parameters: how to draw a value, move it, and simplify it.

Every value is exact. `encode` maps it to unbounded coordinates in which a step of fixed size is a relative change,
also next to a boundary, so that one optimiser serves all scales.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from flint import arb, fmpq

from checks.values.numbers import HALF, ONE, ZERO, rational

_ROUND = [fmpq(*pair) for pair in ((1, 1), (2, 1), (1, 2), (3, 1), (4, 1), (1, 4), (3, 2), (5, 1), (10, 1), (1, 10))]
_GROWTH = (0, 0, 0, 0, 1, 1, -1, -1, 2, -2, 3, -3, 4, -4, 8, -8)


@dataclass(frozen=True)
class Growing:
    """The value offset + t^exponent along a family, for whole numbers t that tend to infinity."""

    offset: fmpq
    exponent: int


class Space:
    def draw(self, rng: Random) -> Any:
        raise NotImplementedError

    def draw_growing(self, rng: Random) -> Any:
        """A value along a family: a power of t, or a plain constant."""
        return self.growing(rng.choice(_GROWTH)) or self.draw_plain(rng)

    def draw_plain(self, rng: Random) -> Any:
        return self.draw(rng)

    def fit(self, value: Any) -> Any:
        """The value, or one like it if it lies outside, as it may after an earlier parameter has changed."""
        raise NotImplementedError

    def admits(self, value: Any) -> bool:
        """Whether a saved value belongs here."""
        if isinstance(value, Growing):
            return value.exponent in _GROWTH and value == self.growing(value.exponent)
        return bool(self.fit(value) == value)

    def growing(self, exponent: int) -> Growing | None:
        """The value that goes like t^exponent, if the range has room for one."""
        return None

    def encode(self, value: Any) -> list[float]:
        return []

    def decode(self, coordinates: Sequence[float], previous: Any) -> Any:
        return self.fit(previous)

    def simpler(self, value: Any) -> Iterable[Any]:
        """Plainer values to try in its place, plainest first."""
        raise NotImplementedError


def rounded(value: float | fmpq, digits: int) -> fmpq:
    """To so many significant decimal digits."""
    if value == 0:
        return ZERO
    unit = fmpq(10) ** (math.floor(_log(abs(rational(value))) / math.log(10)) - digits + 1)
    return (rational(value) / unit + HALF).floor() * unit


def _log(value: fmpq) -> float:
    return float(arb(value).log()) if value > 0 else -math.inf


def _exp(coordinate: float, digits: int = 12) -> fmpq:
    return ZERO if coordinate < -230 else rounded(math.exp(min(coordinate, 230)), digits)


def _magnitude(rng: Random, decades: float) -> fmpq:
    """Mostly of order one, and otherwise spread over the orders of magnitude."""
    if rng.random() < 0.3:
        return rng.choice(_ROUND)
    spread = rng.choice((0.5, 1, 1, 2, decades / 2, decades))
    return rounded(10 ** rng.uniform(-spread, spread), 3)


def _plainness(value: fmpq) -> tuple[int, bool]:
    return (0 if value == 1 else int(abs(value.p) + value.q), value < 0)


@dataclass(frozen=True)
class Real(Space):
    """Between `low` and `high`, either of which may be None. `ends` says, in brackets, which of them are reached.

    Draws cover `decades` orders of magnitude each way. A `fixed` parameter is one that unspecified constants may
    depend on, so it does not vary along a family.
    """

    low: Any = None
    high: Any = None
    ends: str = "[]"
    decades: float = 9
    fixed: bool = False

    def __contains__(self, value: fmpq) -> bool:
        above = self.low is None or value > self.low or (value == self.low and self.ends[0] == "[")
        return above and (self.high is None or value < self.high or (value == self.high and self.ends[1] == "]"))

    def _place(self, size: fmpq, sign: int = 1) -> fmpq:
        """The point at `size` from the only end, or at those odds between two."""
        if self.low is not None and self.high is not None:
            return self.low + (self.high - self.low) * (size / (1 + size))
        return self.low + size if self.low is not None else self.high - size if self.high is not None else sign * size

    def _corners(self) -> list[fmpq]:
        ends = [rational(end) for end in (self.low, self.high) if end is not None]
        return [value for value in (*ends, ZERO, ONE, self._place(ONE)) if value in self]

    def draw(self, rng: Random) -> fmpq:
        if rng.random() < 0.15 and (corners := self._corners()):
            return rng.choice(corners)
        return self._place(_magnitude(rng, self.decades), rng.choice((1, -1)))

    def draw_plain(self, rng: Random) -> fmpq:
        return rng.choice([*self._corners(), *(self._place(size) for size in _ROUND)])

    def growing(self, exponent: int) -> Growing | None:
        if self.fixed or exponent == 0 or (self.high is not None and (exponent > 0 or self.low is None)):
            return None
        return Growing(rational(self.low or 0), exponent)

    def fit(self, value: fmpq) -> fmpq:
        if value in self:
            return value
        return min(self._corners() or [self._place(ONE)], key=lambda corner: abs(corner - value))

    def encode(self, value: fmpq) -> list[float]:
        if self.low is None and self.high is None:
            return [math.copysign(_log(1 + abs(value) * 10**4), 1 if value > 0 else -1)]
        above = 0.0 if self.low is None else _log(value - self.low)
        return [above if self.high is None else _log(self.high - value) * (1 if self.low is None else -1) + above]

    def decode(self, coordinates: Sequence[float], previous: fmpq) -> fmpq:
        (coordinate,) = coordinates
        if self.low is None and self.high is None:
            return (_exp(abs(coordinate)) - 1) / 10**4 * (1 if coordinate > 0 else -1)
        if coordinate == math.inf and self.high is not None:
            return self.fit(rational(self.high))
        reach = 2.5 * self.decades * math.log(10)
        return self.fit(
            self._place(_exp(coordinate if coordinate == -math.inf else max(-reach, min(reach, coordinate))))
        )

    def simpler(self, value: Any) -> Iterator[fmpq]:
        if isinstance(value, Growing):
            yield from self._corners()
            yield from (Growing(value.offset, e) for e in (1, -1, 2, -2, 4, -4) if 0 < e / value.exponent < 1)
            return
        plain = sorted({ZERO, -ONE, -fmpq(2), *_ROUND}, key=lambda v: (_plainness(v), v))
        nearby = [rounded(rounded(value, 1) * fmpq(10) ** k, 1) for k in (-4, 4, -1, 1)]
        for candidate in (*plain, *nearby, *(rounded(value, digits) for digits in (1, 2, 3, 4, 6, 8))):
            if candidate in self and _plainness(candidate) < _plainness(value):
                yield candidate


def Positive(decades: float = 9, *, fixed: bool = False) -> Real:
    return Real(0, None, "()", decades, fixed)


@dataclass(frozen=True)
class Ratio(Real):
    """A positive multiple of some threshold: often the threshold itself or just past it, and sometimes short of it."""

    low: Any = 0
    ends: str = "()"
    decades: float = 6

    def draw(self, rng: Random) -> fmpq:
        kind, size = rng.random(), 1 + _magnitude(rng, self.decades)
        return ONE if kind < 0.4 else size if kind < 0.8 else rounded(1 / size, 3)


@dataclass(frozen=True)
class Integer(Space):
    """From `low` to `high`. With no `high`, draws go up to `reach` above `low`, and families to infinity."""

    low: int = 1
    high: int | None = None
    reach: int = 10**12

    @property
    def top(self) -> int:
        return self.low + self.reach if self.high is None else self.high

    def draw(self, rng: Random) -> int:
        span = self.top - self.low + 1
        if span <= 12 or rng.random() < 0.3:
            return self.low + rng.randrange(min(span, 12 if span <= 12 else 5))
        if rng.random() < 0.1:
            return self.top
        size = min(span, rng.choice((40, 2000, span, span)))
        return self.fit(self.low + int(rounded(size ** rng.random(), 2).floor()) - (self.low == 1))

    def draw_plain(self, rng: Random) -> int:
        return self.fit(self.low + rng.randrange(4))

    def growing(self, exponent: int) -> Growing | None:
        if self.high is not None or exponent == 0:
            return None
        return Growing(rational(self.low if self.low > 1 else 0), abs(exponent))

    def fit(self, value: int) -> int:
        return max(self.low, min(self.top, value))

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
        yield from sorted(v for v in smaller if self.low <= v < value)
        tidy = (int(rounded(value, digits).floor()) for digits in (1, 2, 3))
        yield from (v for v in tidy if self.fit(v) == v and len(str(v).rstrip("0")) < len(str(value).rstrip("0")))


@dataclass(frozen=True)
class Choice(Space):
    """One of a few strings, the plainest first."""

    options: tuple[str, ...]

    def draw(self, rng: Random) -> str:
        return rng.choice(self.options)

    def fit(self, value: str) -> str:
        return value if value in self.options else self.options[0]

    def simpler(self, value: str) -> Iterable[str]:
        return self.options[: self.options.index(value)]


@dataclass(frozen=True)
class Several(Space):
    """A list of `count` values, with ties among them now and then. Nest it for a matrix."""

    count: int
    entry: Space = Real(decades=2)

    def draw(self, rng: Random) -> list[Any]:
        pool = [self.entry.draw(rng) for _ in range(self.count)]
        style = rng.random()
        if style < 0.25 and isinstance(self.entry, Real):
            return [self.entry.fit(fmpq(rng.randint(-2, 2))) for _ in pool]
        return [rng.choice(pool) for _ in pool] if style > 0.8 else pool

    def fit(self, value: list[Any]) -> list[Any]:
        return [self.entry.fit(value[k]) if k < len(value) else self.entry.draw(Random(k)) for k in range(self.count)]

    def encode(self, value: list[Any]) -> list[float]:
        return [coordinate for entry in value for coordinate in self.entry.encode(entry)]

    def decode(self, coordinates: Sequence[float], previous: list[Any]) -> list[Any]:
        fitted = self.fit(previous)
        before = self.encode(fitted)
        if len(before) != len(coordinates) or not before:
            return fitted
        size = len(before) // self.count
        parts = [slice(k * size, (k + 1) * size) for k in range(self.count)]
        return [
            entry if before[part] == list(coordinates[part]) else self.entry.decode(coordinates[part], entry)
            for part, entry in zip(parts, fitted, strict=True)
        ]

    def simpler(self, value: list[Any]) -> Iterator[list[Any]]:
        for k, entry in enumerate(value):
            yield from ([*value[:k], plainer, *value[k + 1 :]] for plainer in self.entry.simpler(entry))
