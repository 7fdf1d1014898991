"""Incomplete Gamma and Beta functions, regularized, and accurate in both tails."""

import math
from collections.abc import Callable

from flint import acb, arb, ctx, fmpq

from checks.values.functions import FUNCTIONS, binomial, exp, floor, gamma, pi, power, sqrt
from checks.values.numbers import (
    GREATER,
    HALF,
    ONE,
    ZERO,
    Imprecise,
    Number,
    Unknown,
    Varying,
    ball,
    between,
    compare,
    is_exact,
    is_infinite,
    is_whole,
    is_zero,
    midpoint,
    reciprocal,
    whole,
)
from checks.values.probability.chi import chi_square_tail
from checks.values.work import spend

_SUMMED_TERMS = 300
_LARGEST_SHAPE = 2000


def decreasing_series(first: Number, ratio: Callable[[int], Number]) -> Number:
    """The sum of positive terms whose ratios never rise and start below one; ratio(j) leads on from term j."""
    total, term, negligible = arb(0), ball(first), ball(first) * arb(2) ** -(ctx.prec // 2)
    # Where adding terms would not get far, the bounds on the rest are as good without them.
    for j in range(_SUMMED_TERMS if ratio(_SUMMED_TERMS // 2) < 0.98 else 2):
        total, step = total + term, ball(ratio(j))
        term *= step
        if term < negligible:
            break
    spend(3 * j // 2)
    if not step < 1:
        raise Unknown("a series falls too slowly to be bounded")
    upper = total + term / (1 - step)
    if term < negligible:
        return total.union(upper)
    # The next m terms fall no faster than the last of them does.
    reaches = (6 / (1 - step), (1 / (step - ball(ratio(j + 1)))).sqrt())
    if not reaches[0].is_finite():
        raise Imprecise("a series falls too slowly to be bounded")
    count = 1 + min(floor(midpoint(reach)) for reach in reaches if reach.is_finite())
    slowest = ball(ratio(j + count)).nonnegative_part()
    return between(total + term * (1 - slowest**count) / (1 - slowest), upper)


def _fixed(*shapes: Number) -> None:
    if any(isinstance(shape, Varying) for shape in shapes):
        raise Unknown("an incomplete integral is not differentiated in its shape")


def _elementary(shape: Number, x: Number) -> bool:
    return is_whole(shape) and shape <= (12 if isinstance(x, Varying) else 1)


def gamma_above(x: Number, shape: Number) -> Number:
    """The regularized upper incomplete Gamma function, for x from 0 to infinity."""
    if is_zero(x) or is_infinite(x):
        return ONE if is_zero(x) else ZERO
    _fixed(shape)
    if _elementary(shape, x):
        return exp(-x) * sum((power(x, j) * fmpq(1, math.factorial(j)) for j in range(whole(shape))), ZERO)
    if is_exact(shape) and shape == HALF:
        return 2 * FUNCTIONS["Phi"](-sqrt(2 * x))
    if isinstance(x, Varying):
        return x.call("gamma_above", shape)
    spend(60)
    if ball(shape) > _LARGEST_SHAPE and ball(x) < ball(shape):
        return 1 - gamma_below(x, shape)
    return chi_square_tail(2 * (shape if is_exact(shape) else ball(shape)), 2 * x)


def gamma_below(x: Number, shape: Number) -> Number:
    _fixed(shape)
    if isinstance(x, Varying) or is_zero(x) or compare(x, shape) == GREATER or _elementary(shape, x):
        return 1 - gamma_above(x, shape)
    if ball(shape) < 1:
        return ball(x).gamma_lower(ball(shape), regularized=1)
    x = ball(x)
    return decreasing_series(power(x, shape) * exp(-x) / ball(gamma(shape + 1)), lambda j: x / (ball(shape) + j + 1))


def beta(a: Number, b: Number) -> Number:
    return gamma(a) * gamma(b) * reciprocal(gamma(a + b))


def beta_below(x: Number, a: Number, b: Number) -> Number:
    """The regularized incomplete Beta function, for x from 0 to 1. At whole shapes it is a binomial tail."""
    if is_exact(x) and x in (0, 1):
        return x
    _fixed(a, b)
    if is_whole(a) and is_whole(b) and (n := a + b - 1) <= (12 if isinstance(x, Varying) else 48):
        spend(12 * int(b))
        return sum((binomial(n, k) * power(x, k) * power(1 - x, n - k) for k in range(int(a), int(n) + 1)), ZERO)
    if isinstance(x, Varying):
        return x.call("beta_below", a, b)
    if ball(x).mid() > ball((a + 1) / (a + b + 2)).mid():
        return 1 - _beta_series(1 - x, b, a)
    return _beta_series(x, a, b)


def _beta_series(*arguments: Number) -> Number:
    x, a, b = map(ball, arguments)
    if a + b < 200:
        spend(60)
        return x.beta_lower(a, b, regularized=1)
    if not b >= 1:
        raise Unknown("this incomplete Beta function is not known")
    first = x**a * (1 - x) ** b * ((a + b).lgamma() - (a + 1).lgamma() - b.lgamma()).exp()
    return decreasing_series(first, lambda j: x * (a + b + j) / (a + 1 + j))


def polygamma(x: Number, order: Number) -> Number:
    if whole(order) == 0:
        return FUNCTIONS["digamma"](x)
    if isinstance(x, Varying):
        return x.call("polygamma", order)
    return acb(ball(x)).polygamma(order).real


def normal_density(x: Number) -> Number:
    return exp(-power(x, 2) * HALF) * reciprocal(sqrt(2 * pi()))


def gamma_density(x: Number, shape: Number) -> Number:
    return power(x, shape - 1) * exp(-x) * reciprocal(gamma(shape))


def beta_density(x: Number, a: Number, b: Number) -> Number:
    return power(x, a - 1) * power(1 - x, b - 1) * reciprocal(beta(a, b))


def interval_mass(below: Callable[..., Number], above: Callable[..., Number], low: Number, high: Number) -> Number:
    """A difference of distribution functions, taken in the tail where it does not cancel."""
    start = below(low)
    if is_zero(start):
        return below(high)
    if isinstance(start, Varying) or ball(start) < HALF:
        return below(high) - start
    return above(low) - above(high)


SPECIAL: dict[str, Callable[..., Number]] = {
    **FUNCTIONS,
    "gamma_above": gamma_above,
    "beta_below": beta_below,
    "polygamma": polygamma,
}
