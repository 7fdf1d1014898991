"""Random quantities with known laws, so that P and E work in any dimension without building a vector.

Under P or E a standard Gaussian vector becomes a `Gaussian`. Norms, suprema and projections of it give a `Quantity`:
a sum of powers of one variable, whose `Law` a model supplies exactly or between bounds.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NoReturn, Protocol, runtime_checkable

from flint import fmpq

from checks.language.tree import Node
from checks.values.arrays import linear
from checks.values.evaluate import Environment, Unsupported, Value, evaluate, indicator
from checks.values.functions import absolute, exp, power, sqrt
from checks.values.judgement import Judgement, every, order
from checks.values.numbers import (
    EQUAL,
    GREATER,
    LESS,
    ONE,
    ZERO,
    Arithmetic,
    Number,
    Unknown,
    at_most,
    between,
    bounds,
    compare,
    is_exact,
    is_germ,
    is_number,
    is_whole,
    maximum,
    minimum,
    reciprocal,
)
from checks.values.probability.chi import Chi
from checks.values.protocols import HasInnerProduct, offers, required
from checks.values.sets.regions import Region


class Law(Hashable, Protocol):
    """The law of a nonnegative variable with no atom above zero. Equal laws stand for the same variable."""

    def tail(self, level: Number) -> Number:
        """P(X > level), for a level that is at least zero."""

    def moment(self, power: Number) -> Number: ...


def moment_from_mean(mean: Number, exponent: Number) -> Number:
    """For a 1-Lipschitz function of a standard Gaussian vector, whose variance is at most one."""
    if exponent == 1:
        return mean
    if not 0 < exponent <= 2:
        raise Unknown("this moment has no known bound")
    lower, upper = bounds(mean)
    return between(power(lower, exponent) if exponent > 1 else ZERO, power(upper * upper + 1, exponent / 2))


def _probability(value: Number) -> Number:
    return minimum(maximum(value, ZERO), ONE)


@dataclass(frozen=True, eq=False)
class Quantity(Arithmetic):
    """The sum of c X^p over the entries p: c of `terms`. A `signed` one is that times an independent fair sign.

    Whole exponents are `int`, since hashing an `fmpq` is slow.
    """

    law: Law
    terms: dict[fmpq | int, Number]
    signed: bool = False

    @staticmethod
    def of(law: Law, scale: Number = ONE) -> Quantity | Number:
        return Quantity(law, {1: ONE}) * scale

    def _like(self, other: Value) -> dict[fmpq | int, Number]:
        if is_number(other):
            return {0: other}
        if not isinstance(other, Quantity) or other.law != self.law or other.signed:
            raise Unknown("the joint law of two random quantities is not known")
        return other.terms

    def _gathered(self, terms: list[tuple[fmpq | int, Number]]) -> Quantity | Number:
        total: dict[fmpq | int, Number] = {}
        for exponent, factor in terms:
            total[exponent] = total[exponent] + factor if exponent in total else factor
        total = {exponent: factor for exponent, factor in total.items() if not (is_exact(factor) and factor == 0)}
        return type(self)(self.law, total, self.signed) if any(total) else total.get(0, ZERO)

    def __add__(self, other: Value) -> Quantity | Number:
        if self.signed and not (is_exact(other) and other == 0):
            raise Unknown("the law of this sum is not known")
        return self._gathered([*self.terms.items(), *self._like(other).items()])

    def __mul__(self, other: Value) -> Quantity | Number:
        return self._gathered([(p + q, c * d) for p, c in self.terms.items() for q, d in self._like(other).items()])

    def __abs__(self) -> Quantity:
        if len(self.terms) > 1:
            raise Unknown("the law of this absolute value is not known")
        return Quantity(self.law, {exponent: absolute(factor) for exponent, factor in self.terms.items()})

    def power(self, exponent: Number) -> Value:
        if is_exact(exponent) and len(self.terms) == 1 and (not self.signed or fmpq(exponent / fmpq(2)).q == 1):
            times = int(exponent) if is_whole(exponent) else exponent
            return Quantity(self.law, {p * times: power(c, exponent) for p, c in self.terms.items()})
        if is_exact(exponent) and exponent == 2:
            return self * self
        raise Unknown("the law of this power is not known")

    def call(self, name: str, *_: Number) -> Value:
        raise Unknown(f"the law of {name} of a random quantity is not known")

    def mean(self) -> Number:
        if self.signed:
            return ZERO
        return sum((c * (self.law.moment(fmpq(p)) if p else ONE) for p, c in self.terms.items()), ZERO)

    def relate(self, relation: str, other: Value) -> Event:
        if relation in ("eq", "ne"):
            raise Unknown("the probability of an equality is not known")
        if self.signed:
            halves = [half.relate(relation, other).probability for half in (abs(self), -abs(self))]
            return Event((halves[0] + halves[1]) / 2)
        excess = self - other if relation in ("gt", "ge") else other - self
        if is_number(excess):
            sure = order("gt" if relation[1] == "t" else "ge", excess, 0)
            return Event(ONE if sure.true else ZERO if sure.false else between(ZERO, ONE))
        # A multiple of a nonnegative variable is surely at least zero, or surely not above it.
        sign = compare(next(iter(excess.terms.values())), 0) if len(excess.terms) == 1 else None
        if sign == (GREATER if relation[1] == "e" else LESS):
            return Event(ONE if sign == GREATER else ZERO)
        return Event(excess.positive())

    def _above(self, level: Number, exponent: fmpq | int) -> Number:
        """P(X^exponent > level). A level of zero is left open, since X may have an atom there."""
        if compare(level, 0) != GREATER:
            top = bounds(level)[1]
            if not compare(top, 0) & (GREATER | EQUAL):
                return ONE
            return between(self._above(top, exponent) if compare(top, 0) == GREATER else ZERO, ONE)
        low, high = bounds(power(level, ONE / exponent))
        tail = self.law.tail(low) if low is high else between(self.law.tail(high), self.law.tail(low))
        return tail if exponent > 0 else 1 - tail

    def _only_root(self) -> Number:
        """By Descartes' rule, coefficients that change sign once make exactly one positive root."""
        signs = [compare(self.terms[exponent], 0) for exponent in sorted(self.terms)]
        if (
            not set(signs) <= {LESS, GREATER}
            or sum(a != b for a, b in pairwise(signs)) != 1
            or any(map(is_germ, self.terms.values()))
        ):
            raise Unsupported("this event cannot be solved for its random variable")

        def side(logarithm: fmpq) -> int:
            return compare(sum((factor * exp(logarithm * p) for p, factor in self.terms.items()), ZERO), 0)

        low, high = fmpq(-512), fmpq(512)
        if (side(low), side(high)) != (signs[0], signs[-1]):
            raise Unknown("the level of this event is too extreme")
        while high - low > fmpq(1, 2**30) and (sign := side(middle := (low + high) / 2)) in (LESS, GREATER):
            low, high = (middle, high) if sign == signs[0] else (low, middle)
        return between(exp(low), exp(high))

    def positive(self) -> Number:
        """The probability of being positive."""
        constant = self.terms.get(0, ZERO)
        exponents = sorted(exponent for exponent in self.terms if exponent)
        lead = self.terms[exponents[-1]]
        if len(exponents) == 1:
            above = self._above(-constant * reciprocal(lead), exponents[0])
        elif len(exponents) == 2 and exponents[1] == 2 * exponents[0]:
            middle = -self.terms[exponents[0]] * reciprocal(2 * lead)
            discriminant = middle * middle - constant * reciprocal(lead)
            if at_most(discriminant, 0):
                return ZERO if at_most(lead, 0) else ONE
            roots = middle - sqrt(discriminant), middle + sqrt(discriminant)
            above = _probability(1 - self._above(roots[0], exponents[0]) + self._above(roots[1], exponents[0]))
        else:
            above = self._above(self._only_root(), ONE)
        return 1 - above if at_most(lead, 0) else above


@runtime_checkable
class _HasMean(Protocol):
    def mean(self) -> Number: ...


def mean_of(value: Value) -> Number:
    """Of a random quantity, or of a number."""
    return value if is_number(value) else required(value, _HasMean, "a mean").mean()


@dataclass(frozen=True)
class Event:
    probability: Number


class VectorByLaw(Arithmetic):
    """A vector that is known only through the few operations that its class defines."""

    __array_ufunc__ = None

    def __add__(self, other: Value) -> Value:
        if isinstance(other, Constant):
            return self if is_exact(other.level) and other.level == 0 else Translated(self, other)
        return other.__add__(self) if isinstance(other, Region) else _refuse()

    def __getitem__(self, _: object) -> Value:
        raise Unsupported("a component of a vector that is known only by its law")

    shape = property(lambda self: _refuse())


def _refuse() -> NoReturn:
    raise Unsupported("this vector is known only by its law")


@dataclass(frozen=True, eq=False)
class Constant(VectorByLaw):
    """The vector with `size` entries equal to `level`."""

    size: Number
    level: Number = ZERO

    def __str__(self) -> str:
        return f"the constant {linear.describe(self.level)}"

    def __mul__(self, factor: Value) -> Value:
        return Constant(self.size, self.level * factor) if is_number(factor) else _refuse()

    def __add__(self, other: Value) -> Value:
        if isinstance(other, Constant):
            return Constant(self.size, self.level + other.level)
        if is_exact(self.level) and self.level == 0:
            return other
        return other.__add__(self) if isinstance(other, VectorByLaw) else super().__add__(other)

    def norm(self) -> Number:
        return absolute(self.level) * sqrt(self.size)

    def inner(self, other: Value) -> Value:
        if isinstance(other, Constant):
            return self.level * other.level * self.size
        if offers(other, HasInnerProduct):
            return other.inner(self)
        return self.level * sum(other.flat, ZERO) if linear.is_array(other) else _refuse()

    def relate(self, relation: str, other: Value) -> Judgement:
        levels = [other.level] if isinstance(other, Constant) else linear.numbers_in(other)
        return every(order(relation, self.level, level) for level in levels)


@dataclass(frozen=True)
class _Displaced:
    """The norm of a vector of norm `scale` X, after a shift by `distance` in an unknown direction."""

    law: Law
    scale: Number
    distance: Number

    def tail(self, level: Number) -> Number:
        def beyond(length: Number) -> Number:
            return self.law.tail(length / self.scale) if compare(length, 0) == GREATER else between(ZERO, ONE)

        lower = maximum(1 - beyond(self.distance - level), beyond(self.distance + level))
        return between(lower, beyond(level - self.distance))

    def moment(self, power: Number) -> Number:
        if power not in (1, 2):
            raise Unknown("this moment has no known bound")
        spread = self.scale * sqrt(self.law.moment(fmpq(2)))
        nearest, farthest = maximum(self.distance - spread, ZERO), self.distance + spread
        return between(nearest, farthest) if power == 1 else between(nearest * nearest, farthest * farthest)


@dataclass(frozen=True, eq=False)
class Translated(VectorByLaw):
    """A random vector plus a constant one, such as the fit about a truth that is not zero."""

    vector: VectorByLaw
    shift: Constant

    def __add__(self, other: Value) -> Value:
        return self.vector + (self.shift + other) if isinstance(other, Constant) else super().__add__(other)

    def __mul__(self, factor: Value) -> Value:
        return self.vector * factor + self.shift * factor

    def norm(self) -> Value:
        length, distance = linear.norm(self.vector), self.shift.norm()
        if is_number(length):
            return between(absolute(distance - length), distance + length)
        if not isinstance(length, Quantity) or set(length.terms) != {1}:
            raise Unknown("the law of this norm is not known")
        return Quantity.of(_Displaced(length.law, length.terms[1], distance))


@dataclass(frozen=True, eq=False)
class RandomVector(VectorByLaw):
    """A random vector of which only the law of the norm is known."""

    length: Value

    def __mul__(self, factor: Value) -> Value:
        return RandomVector(self.length * absolute(factor)) if is_number(factor) else _refuse()

    def norm(self) -> Value:
        return self.length


@dataclass(frozen=True, eq=False)
class Gaussian(VectorByLaw):
    """`scale` times a standard Gaussian vector. It is also the `LawSource` of the symbol `name`."""

    name: str
    size: Number
    scale: Number = ONE

    def __mul__(self, factor: Value) -> Value:
        return replace(self, scale=self.scale * factor) if is_number(factor) else _refuse()

    def norm(self) -> Value:
        return Quantity.of(Chi(self.size), absolute(self.scale))

    def inner(self, other: Value) -> Value:
        if isinstance(other, Gaussian | RandomVector):
            raise Unknown("the law of this inner product is not known")
        size = Quantity.of(Chi(1, along=object()), absolute(self.scale) * linear.norm(other))
        return replace(size, signed=True) if isinstance(size, Quantity) else size

    def probability(self, event: Node, env: Environment) -> Number:
        outcome = {**env, self.name: self}
        value = evaluate(event, outcome)
        return value.probability if isinstance(value, Event) else indicator(Node("indicator", (event,)), outcome)

    def expectation(self, body: Node, env: Environment) -> Value:
        return mean_of(evaluate(body, {**env, self.name: self}))
