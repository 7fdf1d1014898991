"""The basic laws, whose masses and moments are known in closed form. Most named laws are functions of them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from flint import fmpq

from checks.values.evaluate import Value
from checks.values.functions import absolute, binomial, exp, gamma, normal_cdf, power, sqrt
from checks.values.numbers import (
    EQUAL,
    GREATER,
    HALF,
    INFINITY,
    LESS,
    ONE,
    ZERO,
    Number,
    Unknown,
    at_most,
    compare,
    is_exact,
    is_infinite,
    is_number,
    is_zero,
    maximum,
    minimum,
    reciprocal,
    serial,
)
from checks.values.special import (
    beta,
    beta_below,
    beta_density,
    gamma_above,
    gamma_below,
    gamma_density,
    normal_density,
)
from checks.values.terms import Compound, Variable, step

_FEW_VALUES = 12
_held = ContextVar("held", default=0)


@contextmanager
def holding() -> Iterator[None]:
    """Take the variables made so far for constants, as a mean inside another does with those of the outer one."""
    token = _held.set(serial())
    try:
        yield
    finally:
        _held.reset(token)


def random_variables(value: Value) -> list[Variable]:
    held = _held.get()
    found = [each for each in value.variables if each.law and each.serial > held] if isinstance(value, Compound) else []
    return sorted(found, key=lambda each: each.serial)


class ScalarLaw:
    """`below(x)` is P(X <= x) and `above(x)` is P(X > x), for x from `low` up to, but short of, `high`.

    Laws of one class that differ only in their `size` add up by adding that.
    """

    low: Any = -INFINITY
    high: Any = INFINITY
    discrete: Any = False

    def density(self, x: Number) -> Number:
        raise NotImplementedError

    def below(self, x: Number) -> Number:
        return self.above(-x)

    def above(self, x: Number) -> Number:
        raise NotImplementedError

    def moment(self, k: int) -> Number | None:
        return None

    def partial_moment(self, k: int, x: Number) -> Number:
        """The mean of X^k where X <= x."""
        if k:
            raise Unknown("this partial moment is not known")
        return self.below(x)

    def generating(self, z: Number) -> Number:
        """The mean of z^X."""
        raise Unknown("this generating function is not known")

    def exponential_moment(self, t: Number) -> Number:
        return self.generating(exp(t))

    @property
    def parameters(self) -> list[Number]:
        return list(vars(self).values())

    @property
    def is_random(self) -> bool:
        """Whether a parameter is itself random."""
        return any(map(random_variables, self.parameters))

    def mirrored(self, x: Number) -> Number | None:
        """The falling function of x that keeps this law, if there is a plain one."""
        return None

    def variable(self) -> Variable:
        return Variable(self.low, self.high, self)


def _rising(a: Number, k: int) -> Number:
    return math.prod((a + j for j in range(k)), start=ONE)


@dataclass(frozen=True)
class Normal(ScalarLaw):
    """Centred, with the variance `size`."""

    size: Number

    def mirrored(self, x: Number) -> Number:
        return -x

    def density(self, x: Number) -> Number:
        return exp(-power(x, 2) * reciprocal(2 * self.size)) * normal_density(ZERO) * power(self.size, -HALF)

    def above(self, x: Number) -> Number:
        return normal_cdf(-x * power(self.size, -HALF))

    def moment(self, k: int) -> Number:
        return ZERO if k % 2 else power(self.size, k // 2) * math.prod(range(1, k, 2))

    def exponential_moment(self, t: Number) -> Number:
        return exp(self.size * HALF * power(t, 2))

    def partial_moment(self, k: int, x: Number) -> Number:
        if k == 0:
            return self.below(x)
        earlier = (k - 1) * self.partial_moment(k - 2, x) if k > 1 else ZERO
        return self.size * (earlier - power(x, k - 1) * self.density(x))


@dataclass(frozen=True)
class Gamma(ScalarLaw):
    """With the shape `size` and the rate one."""

    size: Number
    low = ZERO

    def density(self, x: Number) -> Number:
        return gamma_density(x, self.size)

    def below(self, x: Number) -> Number:
        return gamma_below(x, self.size)

    def above(self, x: Number) -> Number:
        return gamma_above(x, self.size)

    def moment(self, k: int) -> Number:
        return _rising(self.size, k)

    def exponential_moment(self, t: Number) -> Number:
        if compare(t, 1) & GREATER or is_zero(t - 1):
            raise Unknown("this generating function diverges")
        return power(1 - t, -self.size)

    def partial_moment(self, k: int, x: Number) -> Number:
        return self.moment(k) * gamma_below(x, self.size + k)


@dataclass(frozen=True)
class Beta(ScalarLaw):
    a: Number
    b: Number
    low, high = ZERO, ONE

    def mirrored(self, x: Number) -> Number | None:
        return 1 - x if is_zero(self.a - self.b) else None

    def density(self, x: Number) -> Number:
        return beta_density(x, self.a, self.b)

    def below(self, x: Number) -> Number:
        return beta_below(x, self.a, self.b)

    def above(self, x: Number) -> Number:
        return beta_below(1 - x, self.b, self.a)

    def moment(self, k: int) -> Number:
        return _rising(self.a, k) * reciprocal(_rising(self.a + self.b, k))

    def partial_moment(self, k: int, x: Number) -> Number:
        return self.moment(k) * beta_below(x, self.a + k, self.b)


class _Symmetric(ScalarLaw):
    def mirrored(self, x: Number) -> Number:
        return -x

    def far(self, x: Number) -> Number:
        """P(X > x) for x >= 0."""
        raise NotImplementedError

    def above(self, x: Number) -> Number:
        right = step("gt", x)
        if is_exact(right):
            return self.far(x) if right else 1 - self.far(-x)
        return 1 - right + (2 * right - 1) * self.far(absolute(x))


@dataclass(frozen=True)
class Student(_Symmetric):
    freedom: Number

    def density(self, x: Number) -> Number:
        scale = sqrt(self.freedom) * beta(self.freedom * HALF, HALF)
        return power(1 + power(x, 2) * reciprocal(self.freedom), -(self.freedom + 1) * HALF) * reciprocal(scale)

    def far(self, x: Number) -> Number:
        return HALF * beta_below(self.freedom * reciprocal(self.freedom + power(x, 2)), self.freedom * HALF, HALF)


@dataclass(frozen=True)
class Laplace(_Symmetric):
    def density(self, x: Number) -> Number:
        return HALF * exp(-absolute(x))

    def far(self, x: Number) -> Number:
        return HALF * exp(-x)

    def moment(self, k: int) -> Number:
        return ZERO if k % 2 else fmpq(math.factorial(k))


class _Counting(ScalarLaw):
    low = ZERO
    discrete = True


@dataclass(frozen=True)
class Binomial(_Counting):
    size: Number
    p: Number
    high = property(lambda self: self.size)

    def mirrored(self, x: Number) -> Number | None:
        return self.size - x if is_zero(self.p - HALF) else None

    def density(self, x: Number) -> Number:
        return binomial(self.size, x) * power(self.p, x) * power(1 - self.p, self.size - x)

    def below(self, x: Number) -> Number:
        return beta_below(1 - self.p, self.size - x, x + 1)

    def above(self, x: Number) -> Number:
        return beta_below(self.p, x + 1, self.size - x)

    def generating(self, z: Number) -> Number:
        return power(1 - self.p + self.p * z, self.size)


@dataclass(frozen=True)
class Poisson(_Counting):
    size: Number

    def density(self, x: Number) -> Number:
        return exp(-self.size) * power(self.size, x) * reciprocal(gamma(x + 1))

    def below(self, x: Number) -> Number:
        return gamma_above(self.size, x + 1)

    def above(self, x: Number) -> Number:
        return gamma_below(self.size, x + 1)

    def generating(self, z: Number) -> Number:
        return exp(self.size * (z - 1))


@dataclass(frozen=True)
class Failures(_Counting):
    """The number of failures before success number `size`."""

    size: Number
    p: Number

    def density(self, x: Number) -> Number:
        ways = ONE if is_zero(self.size - 1) else binomial(x + self.size - 1, x)
        return ways * power(self.p, self.size) * power(1 - self.p, x)

    def below(self, x: Number) -> Number:
        return 1 - self.above(x) if is_zero(self.size - 1) else beta_below(self.p, self.size, x + 1)

    def above(self, x: Number) -> Number:
        return power(1 - self.p, x + 1) if is_zero(self.size - 1) else beta_below(1 - self.p, x + 1, self.size)

    def generating(self, z: Number) -> Number:
        if at_most(1, absolute((1 - self.p) * z)):
            raise Unknown("this generating function diverges")
        return power(self.p * reciprocal(1 - (1 - self.p) * z), self.size)


def listed_values(law: ScalarLaw) -> list[fmpq] | None:
    """All the values, if they are few."""
    if law.discrete and is_exact(law.low) and is_exact(law.high) and law.high - law.low <= _FEW_VALUES:
        return [fmpq(k) for k in range(int(law.low), int(law.high) + 1)]
    return None


def within(x: Number, low: Number, high: Number, ends: str = "()") -> Number:
    """The indicator of an interval. At an open end a density has no value that a witness could rest on."""
    result = ONE
    for end, side, is_open in ((low, 1, ends[0] == "("), (high, -1, ends[1] == ")")):
        if not is_infinite(end):
            known = x.range if isinstance(x, Variable) and is_number(end) else x  # which spares building a term
            sign = compare(*(known, end)[::side])
            if sign == EQUAL and is_open:
                raise Unknown("a density is taken where it jumps")
            if sign == LESS or (sign == LESS | EQUAL and is_open):
                return ZERO
            result *= step("ge", side * (x - end)) if sign & LESS else ONE
    return result


def clipped(law: ScalarLaw, x: Number) -> Number:
    x = x if is_infinite(law.low) else maximum(x, law.low)
    return x if is_infinite(law.high) else minimum(x, law.high)
