"""The budget of work, counted in steps of arithmetic. Unlike the clock, it is the same on every run."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from checks.values.numbers import Unknown

_spent = 0
_allowed = math.inf


def spend(units: int, *, limited: bool = True) -> int:
    """Count work, and return the total."""
    global _spent
    _spent += units
    if limited and _spent > _allowed:
        raise Unknown("this instance takes too much work")
    return _spent


def spent() -> int:
    return _spent


def unspent() -> float:
    return _allowed - _spent


@contextmanager
def allowance(units: float) -> Iterator[None]:
    global _allowed
    previous, _allowed = _allowed, min(_allowed, _spent + units)
    try:
        yield
    finally:
        _allowed = previous
