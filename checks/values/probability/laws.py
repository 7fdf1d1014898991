"""The named laws. Each is a function of a few basic ones, whose masses and moments are known in closed form."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from flint import fmpq

from checks.language.tree import Node, node, num
from checks.values.arrays import linear
from checks.values.evaluate import Environment, Value, evaluate
from checks.values.functions import absolute, binomial, exp, gamma, log, normal_cdf, power, sqrt
from checks.values.judgement import ALLOWED
from checks.values.numbers import (
    EQUAL,
    GREATER,
    HALF,
    INFINITY,
    ONE,
    ZERO,
    Number,
    Undefined,
    Unknown,
    Varying,
    at_most,
    compare,
    is_exact,
    is_germ,
    is_infinite,
    is_zero,
    maximum,
    minimum,
    reciprocal,
    whole,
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
from checks.values.terms import Term, Variable, step


class Law:
    """`below(x)` is P(X <= x) and `above(x)` is P(X > x), for x from `low` up to, but short of, `high`.

    Laws of one class that differ only in their `size` add up by adding that.
    """

    low: Any = -INFINITY
    high: Any = INFINITY
    discrete: ClassVar[bool] = False

    def density(self, x: Value) -> Value:
        raise NotImplementedError

    def below(self, x: Value) -> Value:
        return self.above(-x)

    def above(self, x: Value) -> Value:
        raise NotImplementedError

    def moment(self, k: int) -> Number | None:
        return None

    def partial_moment(self, k: int, x: Value) -> Value:
        """The mean of X^k where X <= x."""
        if k:
            raise Unknown("this partial moment is not known")
        return self.below(x)

    def generating(self, z: Value) -> Value:
        """The mean of z^X."""
        raise Unknown("this generating function is not known")

    def exponential_moment(self, t: Value) -> Value:
        return self.generating(exp(t))

    @property
    def is_random(self) -> bool:
        """Whether a parameter is itself random."""
        return any(x.law for value in vars(self).values() if isinstance(value, Term) for x in value.variables)

    def variable(self) -> Variable:
        return Variable(self.low, self.high, self)


def _rising(a: Number, k: int) -> Number:
    return math.prod((a + j for j in range(k)), start=ONE)


@dataclass(frozen=True)
class Normal(Law):
    """Centred, with the variance `size`."""

    size: Number

    def density(self, x: Value) -> Value:
        return exp(-power(x, 2) * reciprocal(2 * self.size)) * normal_density(ZERO) * power(self.size, -HALF)

    def above(self, x: Value) -> Value:
        return normal_cdf(-x * power(self.size, -HALF))

    def moment(self, k: int) -> Number:
        return ZERO if k % 2 else power(self.size, k // 2) * math.prod(range(1, k, 2))

    def exponential_moment(self, t: Value) -> Value:
        return exp(self.size * HALF * power(t, 2))

    def partial_moment(self, k: int, x: Value) -> Value:
        if k == 0:
            return self.below(x)
        earlier = (k - 1) * self.partial_moment(k - 2, x) if k > 1 else ZERO
        return self.size * (earlier - power(x, k - 1) * self.density(x))


@dataclass(frozen=True)
class Gamma(Law):
    """With the shape `size` and the rate one."""

    size: Number
    low = ZERO

    def density(self, x: Value) -> Value:
        return gamma_density(x, self.size)

    def below(self, x: Value) -> Value:
        return gamma_below(x, self.size)

    def above(self, x: Value) -> Value:
        return gamma_above(x, self.size)

    def moment(self, k: int) -> Number:
        return _rising(self.size, k)

    def exponential_moment(self, t: Value) -> Value:
        if compare(t, 1) & GREATER or is_zero(t - 1):
            raise Unknown("this generating function diverges")
        return power(1 - t, -self.size)

    def partial_moment(self, k: int, x: Value) -> Value:
        return self.moment(k) * gamma_below(x, self.size + k)


@dataclass(frozen=True)
class Beta(Law):
    a: Number
    b: Number
    low, high = ZERO, ONE

    def density(self, x: Value) -> Value:
        return beta_density(x, self.a, self.b)

    def below(self, x: Value) -> Value:
        return beta_below(x, self.a, self.b)

    def above(self, x: Value) -> Value:
        return beta_below(1 - x, self.b, self.a)

    def moment(self, k: int) -> Number:
        return _rising(self.a, k) * reciprocal(_rising(self.a + self.b, k))

    def partial_moment(self, k: int, x: Value) -> Value:
        return self.moment(k) * beta_below(x, self.a + k, self.b)


class _Symmetric(Law):
    def far(self, x: Value) -> Value:
        """P(X > x) for x >= 0."""
        raise NotImplementedError

    def above(self, x: Value) -> Value:
        right = step("gt", x)
        if is_exact(right):
            return self.far(x) if right else 1 - self.far(-x)
        return 1 - right + (2 * right - 1) * self.far(absolute(x))


@dataclass(frozen=True)
class Student(_Symmetric):
    freedom: Number

    def density(self, x: Value) -> Value:
        scale = sqrt(self.freedom) * beta(self.freedom * HALF, HALF)
        return power(1 + power(x, 2) * reciprocal(self.freedom), -(self.freedom + 1) * HALF) * reciprocal(scale)

    def far(self, x: Value) -> Value:
        return HALF * beta_below(self.freedom * reciprocal(self.freedom + power(x, 2)), self.freedom * HALF, HALF)


@dataclass(frozen=True)
class Laplace(_Symmetric):
    def density(self, x: Value) -> Value:
        return HALF * exp(-absolute(x))

    def far(self, x: Value) -> Value:
        return HALF * exp(-x)

    def moment(self, k: int) -> Number:
        return ZERO if k % 2 else fmpq(math.factorial(k))


class _Counting(Law):
    low = ZERO
    discrete = True


@dataclass(frozen=True)
class Binomial(_Counting):
    size: Number
    p: Number
    high = property(lambda self: self.size)

    def density(self, x: Value) -> Value:
        return binomial(self.size, x) * power(self.p, x) * power(1 - self.p, self.size - x)

    def below(self, x: Value) -> Value:
        return beta_below(1 - self.p, self.size - x, x + 1)

    def above(self, x: Value) -> Value:
        return beta_below(self.p, x + 1, self.size - x)

    def generating(self, z: Value) -> Value:
        return power(1 - self.p + self.p * z, self.size)


@dataclass(frozen=True)
class Poisson(_Counting):
    size: Number

    def density(self, x: Value) -> Value:
        return exp(-self.size) * power(self.size, x) * reciprocal(gamma(x + 1))

    def below(self, x: Value) -> Value:
        return gamma_above(self.size, x + 1)

    def above(self, x: Value) -> Value:
        return gamma_below(self.size, x + 1)

    def generating(self, z: Value) -> Value:
        return exp(self.size * (z - 1))


@dataclass(frozen=True)
class Failures(_Counting):
    """The number of failures before success number `size`."""

    size: Number
    p: Number

    def density(self, x: Value) -> Value:
        ways = ONE if is_zero(self.size - 1) else binomial(x + self.size - 1, x)
        return ways * power(self.p, self.size) * power(1 - self.p, x)

    def below(self, x: Value) -> Value:
        return 1 - self.above(x) if is_zero(self.size - 1) else beta_below(self.p, self.size, x + 1)

    def above(self, x: Value) -> Value:
        return power(1 - self.p, x + 1) if is_zero(self.size - 1) else beta_below(1 - self.p, x + 1, self.size)

    def generating(self, z: Value) -> Value:
        if at_most(1, absolute((1 - self.p) * z)):
            raise Unknown("this generating function diverges")
        return power(self.p * reciprocal(1 - (1 - self.p) * z), self.size)


@dataclass(frozen=True)
class Largest(Law):
    """The largest of `count` independent copies of `sign` times a variable, or of its absolute value if that is 0."""

    base: Law
    count: Number
    sign: int

    @property
    def low(self) -> Number:
        return ZERO if not self.sign else self.base.low if self.sign > 0 else -self.base.high

    @property
    def high(self) -> Number:
        return self.base.high if self.sign >= 0 else -self.base.low

    def _one(self, x: Value) -> Value:
        return (
            1 - 2 * self.base.above(x)
            if not self.sign
            else self.base.below(x)
            if self.sign > 0
            else self.base.above(-x)
        )

    def density(self, x: Value) -> Value:
        one = self.base.density(x * (self.sign or 1)) * (2 - abs(self.sign))
        return self.count * one * power(self._one(x), self.count - 1)

    def below(self, x: Value) -> Value:
        return power(self._one(x), self.count)

    def above(self, x: Value) -> Value:
        return 1 - self.below(x)


def clipped(law: Law, x: Value) -> Value:
    x = x if is_infinite(law.low) else maximum(x, law.low)
    return x if is_infinite(law.high) else minimum(x, law.high)


def _unless(value: Number, special: Number, law: Law, then: Number = ZERO) -> Value:
    """A constant where a parameter makes the law degenerate."""
    return then if compare(value, special) == EQUAL else law.variable()


def _binomial(n: Number, p: Number) -> Value:
    return n * p if is_zero(n) or is_zero(p) or is_zero(1 - p) else Binomial(n, p).variable()


def _exponential() -> Variable:
    return Gamma(ONE).variable()


def _odds(a: Number, b: Number) -> Value:
    u = Beta(a, b).variable()
    return u * reciprocal(1 - u)


# For each law, what its parameters have to be ("+" positive, "0" nonnegative, "p" a probability, "n" a count), and
# a variable that has it.
NAMED: dict[str, tuple[str, Callable[..., Value]]] = {
    "normal": (".0", lambda mean, variance: mean + _unless(variance, ZERO, Normal(variance))),
    "lognormal": (".+", lambda mean, variance: exp(mean + Normal(variance).variable())),
    "chi2": ("+", lambda freedom: 2 * Gamma(freedom * HALF).variable()),
    "gamma": ("++", lambda shape, rate: Gamma(shape).variable() * reciprocal(rate)),
    "inversegamma": ("++", lambda shape, scale: scale * reciprocal(Gamma(shape).variable())),
    "exponential": ("+", lambda rate: _exponential() * reciprocal(rate)),
    "beta": ("++", lambda a, b: Beta(a, b).variable()),
    "uniform": ("..", lambda a, b: a + (b - a) * Beta(ONE, ONE).variable()),
    "fisher": ("++", lambda m, n: n * reciprocal(m) * _odds(m * HALF, n * HALF)),
    "student": ("+", lambda freedom: Student(freedom).variable()),
    "cauchy": (".+", lambda centre, scale: centre + scale * Student(ONE).variable()),
    "laplace": (".+", lambda centre, scale: centre + scale * Laplace().variable()),
    "logistic": (".+", lambda centre, scale: centre + scale * log(_odds(ONE, ONE))),
    "gumbel": (".+", lambda centre, scale: centre - scale * log(_exponential())),
    "pareto": ("++", lambda least, shape: least * exp(_exponential() * reciprocal(shape))),
    "weibull": ("++", lambda scale, shape: scale * power(_exponential(), reciprocal(shape))),
    "rayleigh": ("+", lambda scale: scale * sqrt(2 * _exponential())),
    "bernoulli": ("p", lambda p: _binomial(ONE, p)),
    "rademacher": ("", lambda: 2 * _binomial(ONE, HALF) - 1),
    "binomial": ("np", _binomial),
    "poisson": ("0", lambda mean: _unless(mean, ZERO, Poisson(mean))),
    "geometric": ("q", lambda p: 1 + _unless(p, ONE, Failures(ONE, p))),
}
_NEEDS = {"+": ("gt",), "0": ("ge",), "n": ("ge",), "p": ("ge", "le"), "q": ("gt", "le"), ".": ()}


def requirements(law: Node) -> Iterator[Node]:
    for need, parameter in zip(NAMED[law.text][0], law.args, strict=True):
        yield from (node(relation, parameter, num(int(relation == "le"))) for relation in _NEEDS[need])
    if law.text == "uniform":
        yield node("lt", *law.args)


def draw(law: Node, env: Environment) -> Value:
    """A new variable with this law, independent of all others."""
    values = [linear.scalar(evaluate(parameter, env)) for parameter in law.args]
    for each in requirements(law):
        left, right = (linear.scalar(evaluate(side, env)) for side in each.args)
        possible, allowed = compare(left, right), ALLOWED[each.op]
        if not possible & allowed:
            raise Undefined(f"the {law.text} law has no such parameters")
        if possible & ~allowed & ~(EQUAL if isinstance(left, Term) else 0):
            raise Unknown(f"the parameters of the {law.text} law may be out of range")
    if law.text == "binomial" and not (is_germ(values[0]) or isinstance(values[0], Varying)):
        whole(values[0])
    return NAMED[law.text][1](*values)


def normal_vector(law: Node, env: Environment, size: int) -> Value:
    """From the factors L D L^T, which are rational where a square root would not be."""
    mean, covariance = (evaluate(parameter, env) for parameter in law.args)
    rest = linear.add(np.full((size, size), ZERO), covariance)
    result = linear.add(np.full(size, ZERO), mean)
    if not linear.is_symmetric(rest):
        raise Undefined("a covariance matrix is not symmetric")
    for k in range(size):
        pivot, column = rest[k, k], rest[:, k]
        if compare(pivot, 0) == GREATER:
            result = result + column * (Normal(pivot).variable() * reciprocal(pivot))
            rest = rest - np.outer(column, column) * reciprocal(pivot)
        elif not all(map(is_zero, column[k:])):
            raise Undefined("a covariance matrix is not positive semidefinite")
    return result
