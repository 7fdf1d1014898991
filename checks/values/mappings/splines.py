"""Piecewise polynomials in one variable, whose ranges, and those of their derivatives, are known exactly."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

from flint import fmpq

from checks.values.digits import show
from checks.values.functions import sqrt
from checks.values.mappings.explicit import combination, raised
from checks.values.numbers import (
    GREATER,
    INFINITY,
    LESS,
    ONE,
    ZERO,
    Imprecise,
    Number,
    Undefined,
    Unknown,
    at_most,
    compare,
    is_exact,
    is_infinite,
    is_zero,
    maximum,
    minimum,
    reciprocal,
)
from checks.values.terms import step
from checks.values.work import spend

# Coefficients, from the constant one up.
Piece = tuple[Number, ...]

# How a spline passes from one value to the next, as a polynomial in the fraction of the way. Each is once smoother.
JOINS: tuple[Piece, ...] = ((ZERO,), (ZERO, ONE), (ZERO, ZERO, 3 * ONE, -2 * ONE))


def _value(piece: Piece, x: Number) -> Number:
    total = piece[-1] if piece else ZERO
    for coefficient in piece[-2::-1]:
        total = total * x + coefficient
    return total


def _sum(left: Piece, right: Piece, factor: Number = ONE) -> Piece:
    terms = [a + factor * b for a, b in zip_longest(left, right, fillvalue=ZERO)]
    while terms and is_zero(terms[-1]):
        terms.pop()
    return tuple(terms)


def _stretched(piece: Piece, start: Number, width: Number) -> Piece:
    """The polynomial at (x - start) / width."""
    total: Piece = ()
    for coefficient in piece[::-1]:
        total = _sum(_sum((coefficient,), (ZERO, *total), 1 / width), total, -start / width)
    return total


def _slope(piece: Piece) -> Piece:
    return tuple(k * coefficient for k, coefficient in enumerate(piece))[1:]


def _roots(piece: Piece) -> list[Number]:
    if len(piece) > 3:
        raise Unknown("the turning points of this function are not known")
    if len(piece) < 3:
        return [-piece[0] * reciprocal(piece[1])] if len(piece) == 2 else []
    c, b, a = piece
    square = b * b - 4 * a * c
    return [(side * sqrt(square) - b) * reciprocal(2 * a) for side in (-1, 1)] if at_most(0, square) else []


def _limit(piece: Piece, end: Number) -> Number:
    if not is_infinite(end) or len(piece) < 2:
        return _value(piece, ZERO if is_infinite(end) else end)
    rising = compare(piece[-1], 0)
    if rising not in (LESS, GREATER):
        raise Imprecise("a leading coefficient may be zero")
    return INFINITY if (rising == GREATER) == (end > 0 or len(piece) % 2 == 1) else -INFINITY


@dataclass(frozen=True, eq=False)
class Spline:
    """There is one more piece than there are knots. At a knot, the piece to its right holds."""

    knots: tuple[fmpq, ...]
    pieces: tuple[Piece, ...]

    @staticmethod
    def through(knots: Sequence[fmpq], values: Sequence[Number], join: Piece) -> Spline:
        """With these values at the knots, and constant beyond them."""
        pieces = [_sum((), values[:1])]  # type: ignore[arg-type]
        for k in range(len(knots) - 1):
            rise = _stretched(join, knots[k], knots[k + 1] - knots[k])
            pieces.append(_sum((values[k],), rise, values[k + 1] - values[k]))
        pieces.append(_sum((), (values[-1],)))
        kept = [k for k in range(len(knots)) if _sum(pieces[k], pieces[k + 1], -ONE)]
        return Spline(tuple(knots[k] for k in kept), (pieces[0], *(pieces[k + 1] for k in kept)))

    def __call__(self, x: Number) -> Number:
        spend(4 * len(self.pieces))
        if is_exact(x):
            return _value(self.pieces[bisect_right(self.knots, x)], x)
        total = _value(self.pieces[0], x)
        for k, knot in enumerate(self.knots):
            if not is_zero(past := step("ge", x - knot)):
                total = total + past * _value(_sum(self.pieces[k + 1], self.pieces[k], -ONE), x)
        return total

    def from_left(self, x: Number) -> Number:
        return _value(self.pieces[self.knots.index(x)], x) if is_exact(x) and x in self.knots else self(x)

    def plus(self, polynomial: Piece, factor: Number = ONE) -> Spline:
        """`factor` times the spline, plus a polynomial."""
        return Spline(self.knots, tuple(_sum(polynomial, piece, factor) for piece in self.pieces))

    @cached_property
    def slope(self) -> Spline:
        """The derivative, away from any jump."""
        return Spline(self.knots, tuple(map(_slope, self.pieces)))

    def primitive(self, at: fmpq, value: Number) -> Spline:
        """The continuous one with that value at that point."""
        pieces = [(ZERO, *(each * fmpq(1, k + 1) for k, each in enumerate(piece))) for piece in self.pieces]
        for k, knot in enumerate(self.knots):
            pieces[k + 1] = _sum(pieces[k + 1], (_value(pieces[k], knot) - _value(pieces[k + 1], knot),))
        unshifted = Spline(self.knots, tuple(pieces))
        return unshifted.plus((value - unshifted(at),))

    @cached_property
    def jumps(self) -> list[Number]:
        sizes = (_value(self.pieces[k + 1], x) - _value(self.pieces[k], x) for k, x in enumerate(self.knots))
        return [size for size in sizes if not is_zero(size)]

    @property
    def degree(self) -> int:
        return max(map(len, self.pieces)) - 1

    def _cells(self) -> Iterator[tuple[Piece, Number, Number]]:
        return zip(self.pieces, (-INFINITY, *self.knots), (*self.knots, INFINITY), strict=True)

    @cached_property
    def _turns(self) -> list[tuple[Number, Number]]:
        """The points where it may be extreme, the two infinite ones included, each with its value or limit."""
        found = []
        for piece, low, high in self._cells():
            inside = [x for x in _roots(_slope(piece)) if at_most(low, x) and at_most(x, high)]
            flat = [ZERO] if len(piece) < 2 and not self.knots else []
            found += [(x, _limit(piece, x)) for x in (*flat, *inside, low, high)]
        return found

    @cached_property
    def span(self) -> tuple[Number, Number]:
        """The infimum and the supremum."""
        values = [value for _, value in self._turns]
        return minimum(*values), maximum(*values)

    def rates(self, order: int) -> tuple[Number, Number]:
        """The span of a derivative, in which a jump of a lower one counts as an infinite value."""
        if order == 0:
            return self.span
        if order > 1 and self.jumps:
            return -INFINITY, INFINITY
        low, high = self.slope.rates(order - 1)
        signs = [compare(size, 0) for size in self.jumps]
        return (
            -INFINITY if any(sign & LESS for sign in signs) else low,
            INFINITY if any(sign & GREATER for sign in signs) else high,
        )

    def minimiser(self) -> Number:
        lowest = self.span[0]
        for x, value in () if is_infinite(lowest) else self._turns:
            if not is_infinite(x) and compare(value, lowest) != GREATER and compare(self(x), lowest) != GREATER:
                return x
        raise Undefined("a function with no minimum")

    def solved(self, value: Number) -> Number:
        """The point where a monotone spline takes the value."""
        for piece, low, high in self._cells():
            for x in _roots(_sum(piece, (-value,))):
                if at_most(low, x) and at_most(x, high):
                    return x
        raise Unknown("no point with this value is known")

    def formula_in(self, x: str) -> str:
        pieces = [combination((each, raised(x, k)) for k, each in enumerate(piece)) for piece in self.pieces]
        if not self.knots:
            return pieces[0]
        cases = [f"{piece} if {x} < {show(knot, 12)}" for piece, knot in zip(pieces, self.knots, strict=False)]
        return "{" + ", else ".join([*cases, pieces[-1]]) + "}"
