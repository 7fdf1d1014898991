"""Ranges of rationals."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from flint import fmpq

from checks.search.choices import Draw, integer, pick
from checks.search.spaces.base import CHOICES, Growing, Space, logarithm, rounded
from checks.values.numbers import ONE, ZERO, rational

_ROUND = [fmpq(*pair) for pair in ((1, 1), (2, 1), (1, 2), (3, 1), (4, 1), (1, 4), (3, 2), (5, 1), (10, 1), (1, 10))]
# So many of the choices go to the ends of a range, zero and one.
_CORNERS = 36
_DIGITS = {1: (1, 1, 2, 2, 3, 4, 5), 2: (1, 2, 3, 4, 5, 6, 8), 3: (1, 2, 5), 4: (1, 3), 5: (1, 3), 6: (1,), 8: (1,)}
_OFFSETS = (ZERO,) * 10 + tuple(fmpq(digit, 10**k) for k in sorted(_DIGITS, reverse=True) for digit in _DIGITS[k])


def _exp(coordinate: float, digits: int = 12) -> fmpq:
    return ZERO if coordinate < -230 else rounded(math.exp(min(coordinate, 230)), digits)


@cache
def _magnitudes(decades: float, count: int) -> tuple[fmpq, ...]:
    """Round numbers, and then a rising scale that is densest about one and covers so many decades each way."""
    plain = [_ROUND[k * len(_ROUND) // (count // 4)] for k in range(count // 4)]
    half = (count - len(plain)) / 2
    places = [(k + 0.7) / half - 1 for k in range(count - len(plain))]
    logs = [min(decades, 1.3) * u + max(decades - 1.3, 0) * u**7 for u in places]
    return (*plain, *(rounded(10**each, 3) for each in logs))


def _sign(choice: int) -> int:
    return -1 if choice < 0 else 1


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

    @property
    def middle(self) -> fmpq:
        """Halfway between two ends, and otherwise one if it can be."""
        return ONE if None in (self.low, self.high) and ONE in self else self._place(ONE)

    def _corners(self) -> list[fmpq]:
        ends = [rational(end) for end in (self.low, self.high) if end is not None]
        return [value for value in (*ends, ZERO, ONE, self._place(ONE)) if value in self]

    def draw(self, draw: Draw) -> fmpq:
        choice = integer(draw, -CHOICES if self.low is None and self.high is None else 0, CHOICES)
        if abs(choice) < _CORNERS and (corners := self._corners()):
            return corners[abs(choice) * len(corners) // _CORNERS]
        return self._place(_magnitudes(self.decades, CHOICES + 1 - _CORNERS)[abs(choice) - _CORNERS], _sign(choice))

    def draw_plain(self, draw: Draw) -> fmpq:
        corners = self._corners()
        choice = integer(draw, 0, len(corners) + len(_ROUND) - 1)
        return corners[choice] if choice < len(corners) else self.some(choice - len(corners))

    def some(self, k: int) -> fmpq:
        return self._place(_ROUND[k % len(_ROUND)])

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
            return [math.copysign(logarithm(1 + abs(value) * 10**4), 1 if value > 0 else -1)]
        if self.low == self.high:
            return [0.0]
        above = 0.0 if self.low is None else logarithm(value - self.low)
        return [above if self.high is None else logarithm(self.high - value) * (1 if self.low is None else -1) + above]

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
        nearby = [rounded(rounded(value, 1) * fmpq(10) ** k, 1) for k in (-16, 16, -4, 4, -1, 1)]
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

    def draw(self, draw: Draw) -> fmpq:
        choice = integer(draw, -75, 175)
        if choice > 75:
            return 1 + _magnitudes(self.decades, 100)[choice - 76]
        return rounded(1 / (1 + _magnitudes(self.decades, 50)[-choice - 26]), 3) if choice < -25 else ONE


@dataclass(frozen=True)
class Near(Real):
    """At or close to a `centre`, from which its coordinate is measured, so that it follows when the centre moves."""

    centre: Any = ZERO

    @property
    def _unit(self) -> fmpq:
        room = [abs(self.centre - end) for end in (self.low, self.high) if end is not None and end != self.centre]
        return rounded(min(room, default=abs(self.centre) or ONE), 1)

    def draw(self, draw: Draw) -> fmpq:
        choice = integer(draw, 1 - len(_OFFSETS), len(_OFFSETS) - 1)
        value = self.centre + self._unit * _OFFSETS[abs(choice)] * _sign(choice)
        return value if value in self else self.centre

    def draw_plain(self, draw: Draw) -> fmpq:
        return self.centre

    def encode(self, value: fmpq) -> list[float]:
        offset = value - self.centre
        return [math.copysign(logarithm(1 + abs(offset) / self._unit * 10**10), 1 if offset > 0 else -1)]

    def decode(self, coordinates: Sequence[float], previous: fmpq) -> fmpq:
        (coordinate,) = coordinates
        offset = (_exp(min(abs(coordinate), 50)) - 1) / 10**10 * self._unit
        return self.fit(self.centre + (offset if coordinate > 0 else -offset))

    def simpler(self, value: Any) -> Iterator[fmpq]:
        yield from super().simpler(value)
        offsets = [rounded(value - self.centre, digits) for digits in (1, 2, 4)]
        closer = (self.centre + offset for offset in (offsets[0] * 1000, offsets[0] * 10, *offsets))
        yield from (each for each in closer if each in self and _plainness(each) < _plainness(value))


@dataclass(frozen=True)
class Scale(Real):
    """A positive factor that is mostly one or, if it is `small`, at most one and now and then zero."""

    low: Any = 0
    ends: str = "(]"
    small: bool = False

    def __contains__(self, value: fmpq) -> bool:
        return bool(0 <= value <= 1 if self.small else value > 0)

    def draw(self, draw: Draw) -> fmpq:
        if self.small:
            return ZERO if (choice := integer(draw, 0, 8)) < 3 else fmpq(1, 10 ** (choice - 2))
        return ONE if (choice := integer(draw, 0, 199)) < 120 else _magnitudes(6, 80)[choice - 120]

    def draw_plain(self, draw: Draw) -> fmpq:
        return self.some(0)

    def draw_growing(self, draw: Draw) -> Any:
        """It scales an array, whose spectrum is out of reach at higher powers, or as a small disturbance."""
        return self.growing(0 if self.small else pick(draw, (0, 0, 0, -1, 1))) or self.some(0)

    def some(self, k: int) -> fmpq:
        return ZERO if self.small else ONE


@dataclass(frozen=True)
class Whole(Real):
    """Whole numbers of either sign."""

    def __contains__(self, value: fmpq) -> bool:
        return fmpq(value).q == 1 and super().__contains__(value)

    def _place(self, size: fmpq, sign: int = 1) -> fmpq:
        return fmpq(super()._place(size, sign).round())

    def fit(self, value: fmpq) -> fmpq:
        return super().fit(fmpq(fmpq(value).round()))

    def decode(self, coordinates: Sequence[float], previous: fmpq) -> fmpq:
        return self.fit(super().decode(coordinates, previous))
