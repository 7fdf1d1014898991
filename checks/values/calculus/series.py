"""Sums with too many terms to add up, or infinitely many."""

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from typing import cast

from flint import acb, arb, fmpq

from checks.values.calculus import power_series
from checks.values.calculus.closed_integrals import scaled, total
from checks.values.calculus.closed_sums import NO_FORM, added, cancelling_harmonics, hypergeometric, line, monomial_sum
from checks.values.calculus.piecewise import branches, kinks, smoothed
from checks.values.calculus.quadrature import Analytic, compiled, enclosure, goal, quadrature, tail_of
from checks.values.functions import ceil, exp, floor, log, power
from checks.values.numbers import (
    EQUAL,
    GREATER,
    HALF,
    INFINITY,
    LESS,
    ONE,
    ZERO,
    Imprecise,
    Number,
    Undefined,
    Unknown,
    at_most,
    ball,
    compare,
    is_exact,
    is_infinite,
    is_number,
    is_whole,
    is_zero,
    midpoint,
    reciprocal,
)
from checks.values.terms import (
    Compound,
    Polynomial,
    Variable,
    at,
    depends,
    expand,
    step,
)

_HEAD, _CORRECTIONS, _FAR = 96, 6, 2**80


def _largest(function: Analytic, box: acb, splits: int = 3) -> arb:
    """A bound on the modulus, finite only if the function is holomorphic. Ball arithmetic is coarse on a wide box."""
    if (value := function(box, True)).is_finite() or not splits:
        return value.abs_upper()
    halves = (
        [part.mid() + arb(side * part.rad() / 2, part.rad() / 2) for side in (1, -1)] for part in (box.real, box.imag)
    )
    return sum(_largest(function, acb(*quarter), splits - 1) for quarter in product(*halves))


def _euler_maclaurin(value: Compound, k: Variable, low: Number, high: Number) -> Number:
    """The remainder is bounded through Cauchy's estimate, on boxes that keep clear of the first terms."""
    function, order, origin = compiled(value, k), 2 * _CORRECTIONS, low - _HEAD
    error, reach = arb(0), arb(_HEAD)
    while reach < high - origin:
        radius = reach / 3
        box = acb(ball(origin) + reach * 9 / 8 + arb(0, (reach / 8 + radius).upper()), arb(0, radius.upper()))
        error += _largest(function, box) * reach / 4 * math.factorial(order) / (2 * arb.pi() * radius) ** order
        reach = (reach * 5 / 4).mid().floor()
    if not error.is_finite():
        raise Unknown("the remainder of this sum could not be bounded")
    s = Variable()
    result = quadrature(at(value, k, origin + exp(s)) * exp(s), s, log(low - origin), log(high - origin))
    for end, side in ((low, -1), (high, 1)):
        series = cast(power_series.Jet, at(value, k, power_series.variable(arb(end), order + 1)))
        corrections = (series[j - 1] * arb.bernoulli(j) / j for j in range(2, order + 1, 2))
        result += series[0] * HALF + side * sum(corrections)
    return result + arb(0, (3 * error).upper())


def _numerical(value: Number, k: Variable, low: Number, high: Number) -> Number:
    if not (isinstance(value, Compound) and is_exact(low) and (is_exact(high) or is_infinite(high))):
        raise Unknown(NO_FORM)
    if not is_infinite(high) and high - low < 4 * _HEAD:
        return added(value, k, low, high)
    with suppress(Unknown):
        return hypergeometric(value, k, low) if is_infinite(high) else added(value, k, low, high)
    if any(part.op == "binom" for part in value.walk()):
        raise Unknown("this sum is too long")
    last, head = max(low, ZERO) + _HEAD - 1, added(value, k, low, max(low, ZERO) + _HEAD - 1)
    if not is_infinite(high):
        return enclosure(head + _euler_maclaurin(value, k, last + 1, high))
    for further in (last, last + 500, last + 2500):
        tail = tail_of(value, k, further, summed=True)
        if tail is not None and (is_infinite(tail) or ball(tail).rad() < abs(ball(head)) * goal()):
            return tail if is_infinite(tail) else head + added(value, k, last + 1, further) + ball(tail)
    if (tail := tail_of(value, k, _FAR, summed=True)) is None or last > _FAR // 2:
        raise Unknown("the tail of this series could not be bounded")
    return (
        tail if is_infinite(tail) else enclosure(head + _euler_maclaurin(value, k, last + 1, fmpq(_FAR)) + ball(tail))
    )


def smooth_sum(value: Number, k: Variable, low: Number, high: Number) -> Number:
    """Over a stretch without kinks."""
    if is_infinite(low):
        if is_infinite(high):
            return total([smooth_sum(value, k, low, -ONE), smooth_sum(value, k, ZERO, high)])
        return smooth_sum(at(value, k, -k), k, -high, INFINITY)
    if is_exact(low):
        at(value, k, low)  # the first term has to be defined
    polynomial: Polynomial = {}
    try:
        polynomial = expand(value, k)
        if is_infinite(high) and (found := cancelling_harmonics(polynomial, k, low)) is not None:
            return found
        return total([scaled(c, monomial_sum(monomial, k, low, high)) for monomial, c in polynomial.items()])
    except Undefined:
        if len(polynomial) == 1:  # several terms that diverge by themselves may cancel
            raise
    except Unknown:
        pass
    return _numerical(value, k, low, high)


def _with_positive_bases(value: Number, k: Variable) -> Number:
    """The same at whole numbers, with no power of zero or of a negative number inside a kink."""
    kinked = [part for part in value.walk() if branches(part)] if depends(value, k) else []
    powers = [atom for part in kinked for atom in part.walk() if atom.op == "pow" and not depends(atom.args[0], k)]
    even: dict[Compound, Number] = {}
    odd: dict[Compound, Number] = {}
    for atom in powers:
        base, exponent = atom.args
        if not depends(exponent, k) or compare(base, 0) not in (LESS, EQUAL):
            continue
        intercept, slope = line(exponent, k)
        if is_zero(base):
            even[atom] = odd[atom] = step("eq", exponent) + reciprocal(step("ge", exponent)) - 1
        elif is_whole(intercept) and is_whole(slope):
            even[atom] = power(-ONE, intercept) * power(-base, exponent)
            odd[atom] = power(-ONE, slope) * even[atom]
    if not even or not isinstance(value, Compound):
        return value
    at_even, at_odd = value.at({k: k}, even), value.at({k: k}, odd)
    return at_even if at_even is at_odd else (at_even + at_odd + power(-ONE, k) * (at_even - at_odd)) * HALF


def stretches(value: Number, k: Variable, low: Number, high: Number) -> Iterator[tuple[Number, Number, Number]]:
    """The whole numbers from low to high in stretches without a kink, each with the formula that holds on it."""
    firsts, value = set(), _with_positive_bases(value, k)
    for point in kinks(value, k):
        if not is_number(point):
            raise Unknown("the place of a jump is not known")
        after = floor(point if is_exact(point) else midpoint(ball(point).upper())) + 1
        touched = ceil(point if is_exact(point) else midpoint(ball(point).lower()))
        if after - touched > 1:
            raise Imprecise("the place of a jump is not known closely enough")
        firsts |= {after, touched}
    starts = [low, *sorted(first for first in firsts if compare(first, low) == GREATER and at_most(first, high))]
    for start, end in zip(starts, [*(first - 1 for first in starts[1:]), high], strict=True):
        if is_exact(start) and is_exact(end) and start == end:
            yield at(value, k, start), start, end
        else:
            probe = start if not is_infinite(start) else ZERO if is_infinite(end) else end
            yield smoothed(value, k, probe), start, end


def long_sum(value: Number, k: Variable, low: Number, high: Number) -> Number:
    return total([smooth_sum(part, k, start, end) for part, start, end in stretches(value, k, low, high)])


def long_product(value: Number, k: Variable, low: Number, high: Number) -> Number:
    def logarithm(part: Number) -> Number:
        if depends(part, k) and part.op == "mul":
            return sum(map(logarithm, part.args), ZERO)
        return part.args[1] * logarithm(part.args[0]) if depends(part, k) and part.op == "pow" else log(part)

    try:
        exponent = long_sum(logarithm(value), k, low, high)
    except Undefined:
        raise Unknown("a long product has factors that are not positive") from None
    return (exponent if exponent > 0 else ZERO) if is_infinite(exponent) else exp(exponent)
