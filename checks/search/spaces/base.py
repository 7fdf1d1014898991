"""What every space offers, and the values that are not plain rationals."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from flint import arb, fmpq

from checks.language.parser import parse
from checks.search.choices import Draw, pick, strategy_of
from checks.values.evaluate import evaluate_number
from checks.values.numbers import HALF, ZERO, Number, ball, midpoint, precision, rational

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

_GROWTH = (0, 0, 0, 0, 1, 1, -1, -1, 2, -2, 3, -3, 4, -4, 8, -8)
# Hypothesis draws evenly up to this far from zero.
CHOICES = 255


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
        return evaluate_number(parse(self.latex, {}), {})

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
    unit = fmpq(10) ** (math.floor(logarithm(abs(rational(value))) / math.log(10)) - digits + 1)
    return (rational(value) / unit + HALF).floor() * unit


def logarithm(value: fmpq) -> float:
    return float(arb(value).log()) if value > 0 else -math.inf
