"""Truncated power series over any number type, which give derivatives and most limits exactly."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from flint import fmpq

from checks.values.arrays import linear
from checks.values.functions import exp, floor, log, power
from checks.values.numbers import (
    ANY_ORDER,
    EQUAL,
    ONE,
    ZERO,
    Imprecise,
    Number,
    Undefined,
    Unknown,
    Varying,
    compare,
    is_exact,
    is_whole,
    is_zero,
    reciprocal,
    serial,
)
from checks.values.records import DERIVATIVES
from checks.values.special import SPECIAL
from checks.values.terms import Compound, expand
from checks.values.work import spend

HIGHEST_DERIVATIVE = 16
_LONGEST_PRODUCT = 64
_WITH_POLES = ("tan", "gamma", "digamma", "polygamma", "zeta")


@dataclass(frozen=True, eq=False)
class Jet(Varying):
    """The sum of terms[j] h^(start + j), up to an error of the next power.

    For a derivative h has either sign and may be zero. For a limit it is `positive`, and there may be a pole.
    The coefficients may be terms in outer variables. Those that a limit took to be nonzero gather in `divisors`.
    """

    start: int
    terms: tuple[Number, ...]
    depth: int
    positive: bool = False
    divisors: list[Compound] = field(default_factory=list)

    @property
    def end(self) -> int:
        return self.start + len(self.terms)

    def __getitem__(self, exponent: int) -> Number:
        if exponent >= self.end:
            raise Unknown("a power series is too short")
        return self.terms[exponent - self.start] if exponent >= self.start else ZERO

    def _made(self, start: int, terms: list[Number]) -> Jet:
        zeros = next((k for k, term in enumerate(terms) if not self._vanishes(term)), len(terms))
        spend(6 + 2 * len(terms))
        return Jet(start + zeros, tuple(terms[zeros:]), self.depth, self.positive, self.divisors)

    def _vanishes(self, term: Number) -> bool:
        return is_zero(term) or (self.positive and isinstance(term, Compound) and not expand(term))

    def _is_peer(self, other: Any) -> bool:
        return isinstance(other, Jet) and other.depth == self.depth

    def plus(self, other: Any) -> Jet:
        if not self._is_peer(other):
            other = self._made(0, [other, *[ZERO] * self.end])
        end = min(self.end, other.end)
        start = min(self.start, other.start, end)
        return self._made(start, [self[k] + other[k] for k in range(start, end)])

    def times(self, other: Any) -> Jet:
        if not self._is_peer(other):
            return self._made(self.start, [term * other for term in self.terms])
        a, b, count = self.terms, other.terms, min(len(self.terms), len(other.terms))
        spend(count * count // 2)
        products = [sum((a[j] * b[k - j] for j in range(k + 1)), ZERO) for k in range(count)]
        return self._made(self.start + other.start, products)

    def sign(self) -> int:
        order = compare(self.terms[0], 0) if self.terms and (self.positive or self.start == 0) else ANY_ORDER
        return ANY_ORDER if order & EQUAL else order

    def power(self, exponent: Number) -> Any:
        if isinstance(exponent, Varying) and exponent.depth == self.depth:
            return exp(exponent * log(self))
        may_vanish = bool(self.terms) and compare(self.terms[0], 0) & EQUAL
        if is_whole(exponent) and 0 <= exponent <= (_LONGEST_PRODUCT if may_vanish or not self.terms else 4):
            return math.prod([self] * int(exponent), start=ONE)
        if may_vanish and self.positive and isinstance(self.terms[0], Compound):
            self.divisors.append(self.terms[0])
        if not self.terms or (self.start and not (is_whole(exponent) or self.positive)):
            raise Unknown("a power is taken where its base is zero")
        if self.start and not self.positive and exponent < 0:
            raise Undefined("division by zero")
        if self.start and not is_whole(self.start * exponent):
            raise Unknown("this is not a power series")
        # Miller's recurrence, from f g' = e f' g for g = f^e.
        a, inverse, result = self.terms, reciprocal(self.terms[0]), [power(self.terms[0], exponent)]
        spend(len(a) ** 2)
        for k in range(1, len(a)):
            total = sum(((exponent * j + (j - k)) * a[j] * result[k - j] for j in range(1, k + 1)), ZERO)
            result.append(total * inverse * fmpq(1, k))
        return self._made(int(self.start * exponent) if self.start else 0, result)

    def as_exponent(self, base: Any) -> Any:
        """With the constant term apart, so that it stays exact."""
        constant = self[0] if self.start == 0 else ZERO
        return power(base, constant) * exp((self - constant) * log(base))

    def primitive(self, value: Number, slope: Callable[[Any], Any]) -> Any:
        """F of this series, from F at its constant term and the derivative of F."""
        if self.end <= 1:
            return self._made(0, [value])
        shorter = self._made(0, [self[k] for k in range(self.end - 1)])
        rate = self._made(0, [self[k] * k for k in range(1, self.end)]) * slope(shorter)
        if is_zero(rate):
            return self._made(0, [value, *[ZERO] * (self.end - 1)])
        return self._made(0, [value, *(rate[k] * fmpq(1, k + 1) for k in range(min(rate.end, self.end - 1)))])

    def call(self, name: str, *others: Number) -> Any:
        if name == "sign":
            return ONE if self.decides("gt") else -ONE
        if self.start < 0 or (name == "log" and self.start > 0 and self.positive):
            raise Unknown("this is not a power series")
        if self.positive and name in _WITH_POLES and isinstance(self[0], Compound):
            raise Unknown("this limit may meet a pole at some value of an outer variable")
        if name == "floor":
            below = floor(self[0])
            if not is_exact(below):
                raise Imprecise("a value is too close to a whole number")
            return below if compare(self[0], below) != EQUAL or (self - below).decides("ge") else below - 1
        if name not in DERIVATIVES:
            raise Unknown(f"the derivative of {name} is not known")
        return self.primitive(SPECIAL[name](self[0], *others), lambda inner: DERIVATIVES[name](inner, *others))


def variable(point: Number, length: int, *, positive: bool = False) -> Jet:
    return replace(Jet(1, (ONE, *[ZERO] * (length - 2)), serial()), positive=positive) + point


def derivative(function: Callable[[Any], Any], point: Number, order: int) -> Any:
    if not 0 <= order <= HIGHEST_DERIVATIVE:
        raise Unknown("this derivative is of too high an order") if order > 0 else Undefined("a negative order")
    if order == 0:
        return function(point)
    x = variable(point, order + 1)
    return linear.entrywise(partial(_derivative_of, x, order), function(x))


def _derivative_of(x: Jet, order: int, value: Any) -> Any:
    if isinstance(value, Jet) and value.depth == x.depth:
        return value[order] * math.factorial(order)
    if isinstance(value, Varying) and value.depth > x.depth:
        raise Unknown("this derivative is not known")
    return ZERO if order else value


def one_sided(function: Callable[[Any], Any], point: Number, order: int, side: int) -> list[Any]:
    """The limits of the function and of its derivatives up to that order, from the right if `side` is 1."""
    if order > HIGHEST_DERIVATIVE:
        raise Unknown("this derivative is of too high an order")
    h = variable(ZERO, order + 4, positive=True)
    value = function(side * h + point)
    return [linear.entrywise(partial(_derivative_of, h, k), value) * side**k for k in range(order + 1)]
