"""What one instance says about a proposition."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from flint import arb, ctx

from checks.language.tree import Node
from checks.values.numbers import (
    EQUAL,
    GREATER,
    LESS,
    Bracket,
    Number,
    Unsupported,
    ball,
    bounds,
    compare,
    is_germ,
    is_plain,
    is_zero,
    log_size,
)

ALLOWED = {"lt": LESS, "le": LESS | EQUAL, "eq": EQUAL, "ne": LESS | GREATER, "ge": GREATER | EQUAL, "gt": GREATER}
_MODERATE = 1e300


@dataclass(slots=True, unsafe_hash=True)
class Judgement:
    """`holds` is None when the enclosures are too wide to tell.

    It is not `certain` when it rests on two sides that agree to working precision, or is `sampled` from a set.
    `margin` is a relative distance from failure, and only steers the search. A `trivial` judgement could not have
    gone the other way. `link`, `sides` and `at` record the deciding relation, its values and its bound variables.
    None is changed once it is handed on. It is not frozen, since that makes it five times as slow to build.
    """

    holds: bool | None
    certain: bool = True
    margin: float = math.inf
    trivial: bool = False
    link: Node | None = None
    sides: tuple[Any, ...] = ()
    at: tuple[tuple[str, Any], ...] = ()
    sampled: bool = False

    @property
    def true(self) -> bool:
        return self.holds is True and self.certain

    @property
    def false(self) -> bool:
        return self.holds is False and self.certain

    def __bool__(self) -> bool:
        raise TypeError("a judgement has more than two values: ask for .true or .false")


VACUOUS = Judgement(True, trivial=True)
OPEN = Judgement(None, certain=False)


def judgement(value: object) -> Judgement:
    """Models may answer with a plain truth value, or None for "cannot tell"."""
    if isinstance(value, Judgement):
        return value
    if value is not None and not isinstance(value, bool):
        raise Unsupported("a value stands where a proposition should")
    return OPEN if value is None else Judgement(value, margin=math.inf if value else -math.inf)


def negation(part: Judgement) -> Judgement:
    return replace(part, holds=None if part.holds is None else not part.holds, margin=-part.margin)


def _strength(part: Judgement) -> int:
    return 2 if part.holds is None else (3 + part.certain if part.holds else 1 - part.certain)


def every(parts: Iterable[Judgement]) -> Judgement:
    """The weakest part, and of equals the tightest. It stops at a part that is certainly false."""
    weakest, least, sampled = VACUOUS, (_strength(VACUOUS), True, math.inf), False
    for part in parts:
        if part.false:
            return part
        if (rank := (_strength(part), part.trivial, part.margin)) < least:
            weakest, least = part, rank
        sampled |= part.sampled and not part.certain
    return replace(weakest, sampled=True) if sampled else weakest


def some(parts: Iterable[Judgement]) -> Judgement:
    return replace(negation(every(map(negation, parts))), trivial=False)


def order(relation: str, left: Number, right: Number, link: Node | None = None) -> Judgement:
    """Judge one of lt, le, eq, ne, ge and gt between two numbers."""
    possible, allowed = compare(left, right), ALLOWED[relation]
    holds: bool | None = bool(possible & allowed)
    certain = not (possible & allowed and possible & ~allowed)
    if not certain:
        holds = bool(allowed & EQUAL) if _tied(left, right) else None
    small, large = (right, left) if relation in ("ge", "gt") else (left, right)
    gap = _gap(bounds(small)[0], bounds(large)[1]) if certain or holds is None else 0.0
    margin = -abs(gap) if relation == "eq" else abs(gap) if relation == "ne" else gap
    return Judgement(holds, certain, margin, False, link, (left, right))


def _tied(left: Number, right: Number) -> bool:
    """Whether the two agree so closely that only equality explains it."""
    if is_germ(left) or is_germ(right):
        return False
    a, b = ball(left), ball(right)
    if not (a.is_finite() and b.is_finite()):
        return False
    scale = arb(1) if is_zero(left) or is_zero(right) else abs(a).min(abs(b))
    # Quadrature gives fewer bits than the working precision, so a third of them has to do.
    return bool((a - b).rad() < scale * arb(2) ** -min(ctx.prec // 3, 50))


def _gap(small: Number, large: Number) -> float:
    """How far large exceeds small, on a scale that stays informative among very small and very large values."""
    if is_plain(small) and is_plain(large):
        if small == large:
            return 0.0
        a, b = arb(small).mid(), arb(large).mid()
    elif is_germ(small) or is_germ(large) or isinstance(small, Bracket):
        return math.inf
    else:
        a, b = ball(small).mid(), ball(large).mid()
    if a == b:
        return 0.0
    x, y = float(a), float(b)
    if 1 / _MODERATE < x * y < _MODERATE and abs(x - y) > 1e-6 * abs(x):  # floats keep enough digits
        u, v = math.log(abs(x)), math.log(abs(y))
        distance = abs(v - u) / (1 + min(abs(u), abs(v)))
        return math.copysign(2 * distance / (1 + distance), y - x)
    if not a * b > 0:
        # Opposite signs: nearer to zero is nearer to the other side.
        gap = 3 + (abs(b - a).mid().log() / 50).tanh()
    else:
        sizes = log_size(a), log_size(b)
        gap = abs(sizes[1] - sizes[0]) / (1 + abs(sizes[0]).min(abs(sizes[1])))
        gap = 2 * gap / (1 + gap)
    return math.copysign(float(gap) if gap.is_finite() else 4.0, 1 if b > a else -1)
