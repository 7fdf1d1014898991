"""The ranges of a model's parameters: how to draw a value, move it, and simplify it.

Every value is exact. Hypothesis draws it, with one choice for each number, in which zero gives the plainest value and
neighbours give close ones: that is what its shrinking and its targeting need. `encode` maps a value to unbounded
coordinates in which a step of fixed size is a relative change, also next to a boundary, so that one descent serves all
scales.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from flint import arb, fmpq

from checks.language.parser import parse
from checks.search.choices import Draw, integer, pick, strategy_of
from checks.values.evaluate import evaluate
from checks.values.numbers import HALF, ONE, ZERO, Number, ball, midpoint, precision, rational

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

_ROUND = [fmpq(*pair) for pair in ((1, 1), (2, 1), (1, 2), (3, 1), (4, 1), (1, 4), (3, 2), (5, 1), (10, 1), (1, 10))]
_GROWTH = (0, 0, 0, 0, 1, 1, -1, -1, 2, -2, 3, -3, 4, -4, 8, -8)
# Hypothesis draws evenly up to this far from zero. So many of those choices go to the ends of a range, zero and one.
_CHOICES, _CORNERS = 255, 36
_UNLIMITED = 10**12
_DIGITS = {1: (1, 1, 2, 2, 3, 4, 5), 2: (1, 2, 3, 4, 5, 6, 8), 3: (1, 2, 5), 4: (1, 3), 5: (1, 3), 6: (1,), 8: (1,)}
_OFFSETS = (ZERO,) * 10 + tuple(fmpq(digit, 10**k) for k in sorted(_DIGITS, reverse=True) for digit in _DIGITS[k])


@dataclass(frozen=True)
class Growing:
    """The value offset + t^exponent along a family, for whole numbers t that tend to infinity."""

    offset: fmpq
    exponent: int


@dataclass(frozen=True)
class Closed:
    """A number that is not rational, or is too long to write out, by its LaTeX."""

    latex: str

    @property
    def value(self) -> Number:
        """At the current precision."""
        return evaluate(parse(self.latex, {}), {})

    @cached_property
    def near(self) -> fmpq:
        """A rational that takes its place in a range."""
        with precision(256):
            size, extreme = abs(value := ball(self.value)), arb(10) ** 300
            if 1 / extreme < size < extreme:
                return rounded(midpoint(value), 60)
        return fmpq(10) ** (300 if size > 1 else -300) * (1 if value > 0 else -1)


def approximate(value: Any) -> Any:
    return value.near if isinstance(value, Closed) else value


class Space:
    def strategy(self) -> SearchStrategy[Any]:
        return strategy_of(self.draw)

    def draw(self, draw: Draw) -> Any:
        """The body of the strategy, as under `hypothesis.strategies.composite`."""
        raise NotImplementedError

    def draw_growing(self, draw: Draw) -> Any:
        """A value along a family: a power of t, or a plain constant."""
        return self.growing(pick(draw, _GROWTH)) or self.draw_plain(draw)

    def draw_plain(self, draw: Draw) -> Any:
        return self.draw(draw)

    def some(self, k: int) -> Any:
        """One of a few plain values, for a place that has just come to exist."""
        raise NotImplementedError

    def fit(self, value: Any) -> Any:
        """The value, or one like it if it lies outside, as it may after an earlier parameter has changed."""
        raise NotImplementedError

    def refit(self, value: Any) -> Any:
        """As `fit`, for a value that may also be a closed form or vary along a family."""
        if isinstance(value, Growing | Closed) and self.admits(value):
            return value
        return self.some(0) if isinstance(value, Growing) else self.fit(approximate(value))

    def admits(self, value: Any) -> bool:
        """Whether a saved value belongs here."""
        if isinstance(value, Growing):
            return value.exponent in _GROWTH and value == self.growing(value.exponent)
        return bool(self.fit(approximate(value)) == approximate(value))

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


@lru_cache(8192, typed=True)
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
        choice = integer(draw, -_CHOICES if self.low is None and self.high is None else 0, _CHOICES)
        if abs(choice) < _CORNERS and (corners := self._corners()):
            return corners[abs(choice) * len(corners) // _CORNERS]
        return self._place(_magnitudes(self.decades, _CHOICES + 1 - _CORNERS)[abs(choice) - _CORNERS], _sign(choice))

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
            return [math.copysign(_log(1 + abs(value) * 10**4), 1 if value > 0 else -1)]
        if self.low == self.high:
            return [0.0]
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
        return [math.copysign(_log(1 + abs(offset) / self._unit * 10**10), 1 if offset > 0 else -1)]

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
        choice, rising = integer(draw, 0, _CHOICES) - 75, _CHOICES + 1 - 75 - len(last)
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


def Several(count: int, entry: Space = Real(decades=2)) -> Entries:
    """A list of `count` values from one space."""
    return Entries((entry,) * count)
