"""The chi law, in any dimension and however far out."""

from collections.abc import Hashable
from dataclasses import dataclass

from flint import ctx

from checks.values.functions import exp, gamma, log, normal_cdf, pi, power, sqrt
from checks.values.numbers import (
    HALF,
    LESS,
    ONE,
    ZERO,
    Number,
    Undefined,
    Unknown,
    at_most,
    ball,
    between,
    compare,
    is_exact,
    is_germ,
    maximum,
    precision,
)

# Above this Arb's incomplete gamma function is slow near the bulk, and elementary bounds take over.
_LARGEST_EXACT = 4000


def normal_tail(level: Number) -> Number:
    """P(Z > level). Along a family, and so far out that Arb's erfc gives up, it is bracketed by Mills' ratio."""
    if not (is_germ(level) or ball(level) > 2**40):
        return normal_cdf(-level)
    if at_most(level, 0):
        return between(HALF, ONE)
    if compare(level, HALF) == LESS:
        return between(HALF - level * 2 / 5, HALF)  # the density is below 2/5
    density = exp(-level * level / 2) / sqrt(2 * pi())
    return between(density * level / (1 + level * level), density / level)


def chi_square_tail(freedom: Number, level: Number) -> Number:
    """P(X > level) for a positive number of degrees of freedom and a level that is at least zero."""
    if is_exact(freedom) and freedom == 1:
        return 2 * normal_tail(sqrt(level))
    if is_exact(freedom) and freedom == 2:
        return exp(-level / 2)
    if not (is_germ(freedom) or is_germ(level)) and freedom <= _LARGEST_EXACT and ball(level) < 10**30:
        for bits in (ctx.prec, 4 * ctx.prec):
            with precision(bits):
                tail = (ball(level) / 2).gamma_upper(ball(freedom) / 2, regularized=1)
            if tail.rel_accuracy_bits() > 40:
                return tail
    return _tail_bounds(freedom, level)


def _tail_bounds(freedom: Number, level: Number) -> Number:
    """With a = k/2 >= 1, x = level/2 > a and the density f, the tail is between f(x) and f(x) x/(x - a + 1)."""
    shape, x = freedom * HALF, level * HALF
    if not at_most(1, shape):
        raise Unknown("no bound on this tail is known")
    if at_most(x, shape):
        # Chernoff's bound on the lower tail; the median exceeds k - 1.
        lower = 1 - exp(shape - x + shape * log(x / shape)) if not at_most(x, 0) else ONE
        return between(maximum(lower, HALF if at_most(level, freedom - 1) else ZERO), ONE)
    # Stirling: log Gamma(a) exceeds (a - 1/2) log a - a + log(2 pi)/2 by less than 1/(12a).
    density = exp((shape - 1) * log(x / shape) + shape - x) / sqrt(2 * pi() * shape)
    return between(density * exp(-1 / (12 * shape)), density * x / (x - shape + 1))


@dataclass(frozen=True)
class Chi:
    """The norm of a standard Gaussian vector. `along` tells apart variables of equal law."""

    freedom: Number
    along: Hashable = None

    def tail(self, level: Number) -> Number:
        return chi_square_tail(self.freedom, level * level)

    def moment(self, exponent: Number) -> Number:
        k = self.freedom
        if exponent == 2:
            return k
        if is_germ(k) or ball(k) > 10**30:
            if exponent != 1:
                raise Unknown("no bound on this moment is known")
            return between(k / sqrt(k + 1), sqrt(k))
        if at_most(k + exponent, 0):
            raise Undefined("this mean is infinite")
        return power(2, exponent * HALF) * gamma((k + exponent) * HALF) / gamma(k * HALF)
