"""What spaces make their strategies of. Hypothesis is imported on the first draw, not with a catalogue."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

T = TypeVar("T")
# What `hypothesis.strategies.composite` hands to its function.
Draw = Callable[["SearchStrategy[Any]"], Any]


@cache
def _integers(low: int, high: int) -> SearchStrategy[int]:
    from hypothesis import strategies

    return strategies.integers(low, high)


def integer(draw: Draw, low: int, high: int) -> int:
    """It shrinks towards zero, and is drawn evenly within 256 of it."""
    return low if low == high else draw(_integers(low, high))


def pick(draw: Draw, options: Sequence[T]) -> T:
    """It shrinks towards the first."""
    return options[integer(draw, 0, len(options) - 1)]


@cache
def _composite() -> Callable[[Callable[[Draw], T]], SearchStrategy[T]]:
    from hypothesis import strategies

    @strategies.composite
    def instances(draw: Draw, body: Callable[[Draw], T]) -> T:
        return body(draw)

    return instances


def strategy_of(body: Callable[[Draw], T]) -> SearchStrategy[T]:
    return _composite()(body)
