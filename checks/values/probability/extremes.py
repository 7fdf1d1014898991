"""The laws of the largest and of the k-th smallest of independent copies of a variable."""

from __future__ import annotations

from dataclasses import dataclass

from flint import fmpq

from checks.values.functions import binomial, log, power, sqrt
from checks.values.numbers import (
    ONE,
    ZERO,
    Number,
    Unknown,
    Varying,
    between,
    is_exact,
    reciprocal,
)
from checks.values.probability.laws import Beta, Gamma, Normal, ScalarLaw
from checks.values.special import (
    beta_below,
)

_FAR = 10**20


@dataclass(frozen=True)
class Largest(ScalarLaw):
    """The largest of `count` independent copies of `sign` times a variable, or of its absolute value if that is 0."""

    base: ScalarLaw
    count: Number
    sign: int

    @property
    def low(self) -> Number:
        return ZERO if not self.sign else self.base.low if self.sign > 0 else -self.base.high

    @property
    def high(self) -> Number:
        return self.base.high if self.sign >= 0 else -self.base.low

    def moment(self, k: int) -> Number | None:
        """Only far along a family, where no integral can be taken and the order of the mean is what counts."""
        if (is_exact(self.count) and self.count < _FAR) or isinstance(self.count, Varying):
            return None
        if k == 0:
            return ONE
        if k == 1 and isinstance(self.base, Normal):
            size, upper = log(self.count), 2 * log(self.count * (2 - abs(self.sign)))
            # From 10^20 on, 11 or more copies are expected beyond the root of 2 log n - 3 log log n.
            lower = 2 * size - 4 * log(size) if is_exact(self.count) else size * fmpq(45, 100)
            return between(sqrt(lower * self.base.size), sqrt(upper * self.base.size))
        if k == 1 and self.base == Gamma(ONE):
            return between(log(self.count), log(self.count) + 1) if self.sign > 0 else -reciprocal(self.count)
        if k == 1 and self.base == Beta(ONE, ONE):
            return (self.count if self.sign > 0 else -ONE) * reciprocal(self.count + 1)
        raise Unknown("this moment of a maximum is not known along a family")

    def _one(self, x: Number) -> Number:
        return (
            1 - 2 * self.base.above(x)
            if not self.sign
            else self.base.below(x)
            if self.sign > 0
            else self.base.above(-x)
        )

    def density(self, x: Number) -> Number:
        one = self.base.density(x * (self.sign or 1)) * (2 - abs(self.sign))
        return self.count * one * power(self._one(x), self.count - 1)

    def below(self, x: Number) -> Number:
        return power(self._one(x), self.count)

    def above(self, x: Number) -> Number:
        return 1 - self.below(x)


@dataclass(frozen=True)
class Ranked(ScalarLaw):
    """The `rank`-th smallest of `count` independent copies of a variable with a density."""

    base: ScalarLaw
    rank: Number
    count: Number
    low = property(lambda self: self.base.low)
    high = property(lambda self: self.base.high)

    def density(self, x: Number) -> Number:
        below, above = power(self.base.below(x), self.rank - 1), power(self.base.above(x), self.count - self.rank)
        return self.rank * binomial(self.count, self.rank) * below * above * self.base.density(x)

    def below(self, x: Number) -> Number:
        return beta_below(self.base.below(x), self.rank, self.count - self.rank + 1)

    def above(self, x: Number) -> Number:
        return beta_below(self.base.above(x), self.count - self.rank + 1, self.rank)
