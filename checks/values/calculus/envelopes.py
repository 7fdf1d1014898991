"""Bounds that hold for all y beyond some large Y, which close off infinite ranges and singular ends."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from flint import fmpq

from checks.values.functions import FUNCTIONS, absolute, exp, log, pi, power
from checks.values.numbers import (
    ANY_ORDER,
    EQUAL,
    GREATER,
    HALF,
    INFINITY,
    LESS,
    ONE,
    ZERO,
    Bracket,
    Number,
    Undefined,
    Unknown,
    Varying,
    ball,
    between,
    bounds,
    compare,
    is_exact,
    is_number,
    is_zero,
    maximum,
    minimum,
    reciprocal,
    serial,
)
from checks.values.records import DERIVATIVES
from checks.values.special import SPECIAL
from checks.values.work import spend

# log y is at most y^(1/m) m/e.
_LOG_ROOT = 64


class Growth(NamedTuple):
    """c y^a exp(p y^k), where c and p stand for functions of y with values in these enclosures."""

    c: Number
    a: Number = ZERO
    p: Number = ZERO
    k: Number = ZERO


def _top(value: Number) -> Number:
    return bounds(value)[1]


@dataclass(frozen=True, eq=False)
class Envelope(Varying):
    """A constant plus a `rest`, for all y from `start` on, which is at least one."""

    constant: Number
    rest: Growth
    start: Number
    depth: int

    def _with(self, constant: Number, rest: Growth) -> Envelope:
        spend(25)
        return replace(self, constant=constant, rest=rest)

    def _range(self, g: Growth) -> Number | None:
        if is_zero(g.c) or (is_zero(g.p) and is_zero(g.a)):
            return g.c
        p = _top(g.p) * power(self.start, g.k)
        falls = compare(g.p, 0) in (LESS, EQUAL) and compare(g.a + p * g.k, 0) == LESS
        return g.c * Bracket(ZERO, power(self.start, g.a) * exp(p)) if falls else None

    def _product(self, g: Growth, h: Growth) -> Growth:
        if is_zero(g.p) or (not is_zero(h.p) and h.k > g.k):
            g, h = h, g
        p = g.p + h.p * (ONE if is_zero(h.p) or h.k == g.k else Bracket(ZERO, power(self.start, h.k - g.k)))
        return Growth(g.c * h.c, g.a + h.a, p, ZERO if is_zero(p) else g.k)

    def _sum(self, g: Growth, h: Growth) -> Growth:
        if is_zero(g.c) or is_zero(h.c):
            return h if is_zero(g.c) else g
        for large, small in ((g, h), (h, g)):
            ratio = self._range(self._product(small, Growth(ONE, -large.a, -large.p, large.k)))
            if ratio is not None:
                return large._replace(c=large.c + ratio)
        if (compare(g.p, 0) | compare(h.p, 0)) & GREATER:
            raise Unknown("the growth of a sum is not known")
        size = _top(absolute(g.c)) + _top(absolute(h.c))
        return Growth(Bracket(-size, size), _top(maximum(g.a, h.a)), _top(maximum(g.p, h.p)), minimum(g.k, h.k))

    @property
    def whole(self) -> Growth:
        return self._sum(self.rest, Growth(self.constant))

    @property
    def settles(self) -> bool:
        """Whether it tends to its constant. A factor with no bound may outgrow any decay."""
        g = self.rest
        if not all(isinstance(end, Varying) or ball(end).is_finite() for end in bounds(g.c)):
            return False
        return is_zero(g.c) or compare(g.p, 0) == LESS or (is_zero(g.p) and compare(g.a, 0) == LESS)

    def _peer(self, other: Number) -> Envelope:
        if isinstance(other, Varying) and other.depth != self.depth:
            raise Unknown("a tail is bounded for fixed parameters only")
        return other if isinstance(other, Envelope) else self._with(other, Growth(ZERO))

    def plus(self, other: Number) -> Envelope:
        other = self._peer(other)
        return self._with(self.constant + other.constant, self._sum(self.rest, other.rest))

    def times(self, other: Number) -> Envelope:
        other = self._peer(other)
        g, h = self.rest, other.rest
        mixed = [
            each._replace(c=each.c * by) for each, by in ((g, other.constant), (h, self.constant)) if not is_zero(by)
        ]
        rest = Growth(ZERO) if is_zero(g.c) or is_zero(h.c) else self._product(g, h)
        for part in mixed:
            rest = self._sum(rest, part)
        return self._with(self.constant * other.constant, rest)

    def sign(self) -> int:
        order = compare(self.whole.c, 0)
        return order if order in (LESS, GREATER) else order | EQUAL if order else ANY_ORDER

    def __abs__(self) -> Envelope:
        if self.sign() in (LESS, GREATER):
            return super().__abs__()
        return self._with(ZERO, self.whole._replace(c=absolute(self.whole.c)))

    def _by_mean_value(
        self, function: Callable[[Number], Number], slope: Callable[[Number], Number]
    ) -> Envelope | None:
        if (spread := self._range(self.rest)) is not None:
            with suppress(Undefined, Unknown):
                rate = slope(self.constant + between(minimum(spread, ZERO), maximum(spread, ZERO)))
                return self._with(function(self.constant), self.rest._replace(c=self.rest.c * rate))
        return None

    def power(self, exponent: Number) -> Number:
        return exp(exponent * log(self)) if isinstance(exponent, Varying) else self._raised(exponent)

    def _raised(self, exponent: Number) -> Envelope:
        if self.settles and not is_zero(self.constant):
            slope = lambda x: exponent * power(x, exponent - 1)  # noqa: E731
            if found := self._by_mean_value(lambda x: power(x, exponent), slope):
                return found
        g = self.whole
        return self._with(ZERO, Growth(power(g.c, exponent), g.a * exponent, g.p * exponent, g.k))

    def as_exponent(self, base: Number) -> Number:
        """A negative base has whole exponents only, and then either sign."""
        if is_number(base) and compare(base, 0) == LESS:
            return exp(self * log(-base)) * self._with(ZERO, Growth(Bracket(-ONE, ONE)))
        return ZERO if is_zero(base) and self.decides("gt") else exp(self * log(base))

    def call(self, name: str, *others: Number) -> Number:
        if name in DERIVATIVES and (
            found := self._by_mean_value(lambda x: SPECIAL[name](x, *others), lambda x: DERIVATIVES[name](x, *others))
        ):
            return found
        match name:
            case "exp":
                return self._exp()
            case "log":
                g = self.whole
                logarithm = Growth(g.a * Bracket(ZERO, fmpq(_LOG_ROOT, 2)), fmpq(1, _LOG_ROOT))
                return self._with(log(g.c), self._sum(Growth(g.p, g.k), logarithm))
            case "sin" | "cos":
                return self._with(ZERO, Growth(Bracket(-ONE, ONE)))
            case "floor":
                return self + self._with(ZERO, Growth(Bracket(-ONE, ZERO)))
            case "sinh" | "cosh":
                return (exp(self) + exp(-self) * (1 if name == "cosh" else -1)) * HALF
            case "gamma" if self.settles:
                return FUNCTIONS["gamma"](self + 1) * reciprocal(self)
            case "beta_below":
                return self._with(ZERO, Growth(Bracket(ZERO, ONE)))
        side = 1 if self.decides("gt") else -1
        match name:
            case "sign":
                return side * ONE
            case "tanh":
                return side * (2 * reciprocal(1 + exp(-2 * side * self)) - 1)
            case "arctan":
                rest = self._raised(-ONE)._by_mean_value(SPECIAL[name], DERIVATIVES[name])
                return side * pi() * HALF - (rest or self._with(ZERO, Growth(Bracket(ZERO, ONE) * (2 * side))))
            case "Phi":
                tail = exp(-power(self, 2) * HALF) * Bracket(ZERO, ONE)
                return tail if side < 0 else 1 - tail
            case "gamma_above":  # Chernoff's bound
                return exp(-self * HALF) * Bracket(ZERO, power(2, others[0]))
            case "gamma" if (
                side > 0 and (inverse := self._range(self._raised(-ONE).whole)) is not None and _top(inverse) < 1
            ):
                # By Stirling, log Gamma(x) exceeds x (log x - 3/2).
                return exp(self._with(ZERO, self.whole) * Bracket(-log(_top(inverse)) - fmpq(3, 2), INFINITY))
        raise Unknown(f"the growth of {name} is not known")

    def _exp(self) -> Envelope:
        g, factor = self.rest, exp(self.constant)
        if is_zero(g.p) and is_exact(g.a) and g.a > 0:
            return self._with(ZERO, Growth(factor, ZERO, g.c, g.a))
        side = compare(g.c, 0)
        inverse = self._range(Growth(reciprocal(absolute(g.c)), 1 - g.a, -g.p, g.k)) if not side & EQUAL else None
        if inverse is None:
            raise Unknown("the growth of an exponential is not known")
        rate = Bracket(reciprocal(_top(inverse)), INFINITY)  # the exponent outgrows a multiple of y
        return self._with(ZERO, Growth(factor, ZERO, rate if side == GREATER else -rate, ONE))

    def limit(self) -> Number:
        if self.settles:
            return self.constant
        g = self.whole
        if compare(g.p, 0) == GREATER or (is_zero(g.p) and compare(g.a, 0) == GREATER):
            return INFINITY if self.decides("gt") else -INFINITY
        raise Unknown("this limit is not known")

    def tail(self, *, summed: bool = False) -> Number:
        """The integral from the start to infinity, or the sum over the whole numbers after the start."""
        g = self.whole
        if is_zero(g.p) and compare(g.a, -1) == LESS:
            ends = [power(self.start + shift, g.a + 1) * reciprocal(-1 - g.a) for shift in (int(summed), 0)]
            return g.c * between(*ends)
        if (squeezed := self._range(g._replace(a=g.a + 2))) is not None:  # it is at most a multiple of 1/y^2
            return squeezed * Bracket(ZERO, reciprocal(self.start))
        if compare(g.p, 0) == GREATER or (is_zero(g.p) and not compare(g.a, -1) & LESS):
            return INFINITY if self.decides("gt") else -INFINITY
        raise Unknown("this tail is not bounded yet")


def beyond(start: Number) -> Envelope:
    """The variable itself."""
    return Envelope(ZERO, Growth(ONE, ONE), fmpq(start), serial())
