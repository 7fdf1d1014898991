"""Sums in closed form: polynomial, geometric, zeta and hypergeometric ones."""

import math
from contextlib import suppress
from dataclasses import dataclass

from flint import fmpq

from checks.values.calculus.closed_integrals import scaled
from checks.values.calculus.piecewise import polynomial_roots
from checks.values.functions import FUNCTIONS, absolute, binomial, exp, floor, gamma, log, power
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
    between,
    compare,
    is_exact,
    is_germ,
    is_infinite,
    is_number,
    is_whole,
    is_zero,
    midpoint,
    reciprocal,
)
from checks.values.terms import (
    Compound,
    Monomial,
    Polynomial,
    Variable,
    assembled,
    at,
    coefficients,
    depends,
    expand,
)
from checks.values.work import spend

LONGEST = 3000
NO_FORM = "this sum has no closed form that we know"


def line(value: Number, k: Variable) -> tuple[Number, Number]:
    """The intercept and the slope."""
    factors = coefficients(value, k)
    if factors is None or len(factors) != 2:
        raise Unknown(NO_FORM)
    return factors[0], factors[1]


def _growth_factor(atom: Compound, k: Variable) -> Number:
    """The z of an atom that is a multiple of z^k."""
    if atom.op == "exp":
        return exp(line(atom.args[0], k)[1])
    if atom.op == "pow" and not depends(atom.args[0], k):
        return power(atom.args[0], line(atom.args[1], k)[1])
    if atom.op == "pow" and is_whole(atom.args[1]):
        return power(_growth_factor(atom.args[0], k), atom.args[1])
    raise Unknown(NO_FORM)


def geometric(monomial: Monomial, k: Variable) -> tuple[int, Number, Number]:
    """As k^degree times a multiple of z^k: the degree, z, and that multiple."""
    others = tuple(pair for pair in monomial if pair[0] is not k)
    z = math.prod((power(_growth_factor(atom, k), count) for atom, count in others), start=ONE)
    return dict(monomial).get(k, 0), z, assembled(others)


def _differences(degree: int, point: Number) -> list[Number]:
    values, found = [power(point + j, degree) for j in range(degree + 1)], []
    while values:
        found.append(values[0])
        values = [after - before for before, after in zip(values, values[1:], strict=False)]  # noqa: RUF007
    return found


def _geometric_sum(degree: int, z: Number, rest: Number, k: Variable, low: Number, high: Number) -> Number:
    if is_infinite(high) and at_most(1, absolute(z)):
        if at_most(z, 0):
            raise Undefined("this series does not converge")
        return scaled(at(rest, k, low), INFINITY)
    if is_zero(z - 1):
        steps = enumerate(_differences(degree, low), 1)
        return at(rest, k, low) * sum((d * binomial(high - low + 1, j) for j, d in steps), ZERO)

    def antidifference(point: Number) -> Number:
        parts = (d * power(-z, j) * power(z - 1, -j - 1) for j, d in enumerate(_differences(degree, point)))
        return at(rest, k, point) * sum(parts, ZERO)

    return (ZERO if is_infinite(high) else antidifference(high + 1)) - antidifference(low)


def _zeta_sum(s: Number, first: Number, count: Number) -> Number:
    """Of (first + j)^-s over j from 0 to count - 1."""
    if not (is_number(s) and is_number(first) and is_number(count)) or not ball(s) > -12 or not ball(s) < 1000:
        raise Unknown(NO_FORM)
    if is_infinite(count) and at_most(s, 1):
        return INFINITY
    if is_germ(count) and is_exact(s) and s != 1:  # the integral differs from it by less than the largest term
        last = first + count
        area = (power(last, 1 - s) - power(first, 1 - s)) / (1 - s)
        return between(area, area + power(first, -s)) if s > 0 else between(area - power(last, -s), area)
    spend(150)
    ends = [first] if is_infinite(count) else [first, first + count]
    values = [-FUNCTIONS["digamma"](end) if is_zero(s - 1) else ball(s).zeta(ball(end)) for end in ends]
    return values[0] - sum(values[1:], ZERO)


def monomial_sum(monomial: Monomial, k: Variable, low: Number, high: Number) -> Number:
    with suppress(Unknown):
        return _geometric_sum(*geometric(monomial, k), k, low, high)
    count = high if is_infinite(high) else high - low + 1
    signs = [(atom, n) for atom, n in monomial if atom.op == "pow" and is_exact(atom.args[0]) and atom.args[0] == -1]
    factors = [(atom, n) for atom, n in monomial if (atom, n) not in signs]
    if not factors:  # signs alone, whose exponent is no line
        raise Unknown(NO_FORM)
    bases = [atom.args[0] if atom.op in ("pow", "log") else atom for atom, _ in factors]
    lines = [line(base, k) for base in bases]
    starts = [low + intercept * reciprocal(slope) for intercept, slope in lines]
    if any(not is_zero(start - starts[0]) for start in starts[1:]) or any(
        compare(value, 0) != GREATER for value in (starts[0], *(slope for _, slope in lines))
    ):
        raise Unknown(NO_FORM)
    first = starts[0]
    if any(atom.op == "log" for atom, _ in factors):
        if len(monomial) > 1 or factors[0][1] > 1 or is_infinite(high):
            raise Unknown(NO_FORM)
        return count * log(lines[0][1]) + log(gamma(first + count)) - log(gamma(first))
    exponents = [n * (atom.args[1] if atom.op == "pow" else ONE) for atom, n in factors]
    if any(depends(exponent, k) for exponent in exponents):
        raise Unknown(NO_FORM)
    s, scale = -sum(exponents, ZERO), math.prod(power(slope, e) for (_, slope), e in zip(lines, exponents, strict=True))
    scale *= at(assembled(tuple(signs)), k, low)
    if geometric(tuple(signs), k)[1] == 1:
        return scaled(scale, _zeta_sum(s, first, count))
    if is_infinite(count) and at_most(s, 0):
        raise Undefined("this series does not converge")

    def alternating(start: Number) -> Number:
        if is_zero(s - 1):
            return (FUNCTIONS["digamma"]((start + 1) * HALF) - FUNCTIONS["digamma"](start * HALF)) * HALF
        return power(2, -s) * (ball(s).zeta(ball(start) / 2) - ball(s).zeta(ball(start + 1) / 2))

    return scale * (
        alternating(first) - (ZERO if is_infinite(count) else power(-ONE, count) * alternating(first + count))
    )


def cancelling_harmonics(polynomial: Polynomial, k: Variable, low: Number) -> Number | None:
    """To infinity, of multiples of 1/(k + a) that add up to zero, as in a telescoping series."""
    parts = []
    for monomial, c in polynomial.items():
        if len(monomial) != 1 or monomial[0][1] != 1 or (atom := monomial[0][0]).op != "pow" or atom.args[1] != -1:
            return None
        intercept, slope = line(atom.args[0], k)
        parts.append((c * reciprocal(slope), low + intercept * reciprocal(slope)))
    if not is_zero(sum((c for c, _ in parts), ZERO)) or any(compare(first, 0) != GREATER for _, first in parts):
        return None
    return -sum((c * FUNCTIONS["digamma"](first) for c, first in parts), ZERO)


@dataclass(frozen=True)
class _Ratio:
    """The next term over this one: z times the product of k + a over `above`, divided by that over `below`."""

    z: Number = ONE
    above: tuple[Number, ...] = ()
    below: tuple[Number, ...] = ()

    def __mul__(self, other: "_Ratio") -> "_Ratio":
        return _Ratio(self.z * other.z, self.above + other.above, self.below + other.below)

    def __pow__(self, n: int) -> "_Ratio":
        above, below = (self.above, self.below)[:: 1 if n > 0 else -1]
        return _Ratio(power(self.z, n), above * abs(n), below * abs(n))


def _gamma_ratio(argument: Number, k: Variable) -> _Ratio:
    if not any(expand(argument, k)):
        return _Ratio()
    intercept, slope = line(argument, k)
    if not is_whole(slope) or abs(slope) > 4:
        raise Unknown(NO_FORM)
    shifts = tuple((intercept + j) * reciprocal(slope) for j in range(min(int(slope), 0), max(int(slope), 0)))
    return _Ratio(power(slope, abs(slope)), shifts) ** (1 if slope > 0 else -1)


def _ratio(value: Number, k: Variable) -> _Ratio:
    if not depends(value, k):
        return _Ratio()
    if value.op == "mul":
        return math.prod((_ratio(factor, k) for factor in value.args), start=_Ratio())
    if value.op == "gamma":
        return _gamma_ratio(value.args[0], k)
    if value.op == "binom":
        top, bottom = value.args
        return _gamma_ratio(top + 1, k) * (_gamma_ratio(bottom + 1, k) * _gamma_ratio(top - bottom + 1, k)) ** -1
    if value.op == "pow" and is_whole(value.args[1]) and abs(value.args[1]) <= 8:
        return _ratio(value.args[0], k) ** int(value.args[1])
    if (factors := coefficients(value, k)) and len(roots := polynomial_roots(factors)) == len(factors) - 1:
        return _Ratio(ONE, tuple(1 - root for root in roots), tuple(-root for root in roots))
    return _Ratio(_growth_factor(value, k))


def added(value: Number, k: Variable, low: fmpq, high: fmpq) -> Number:
    if high - low >= LONGEST:
        raise Unknown("this sum is too long")
    spend(8 * int(high - low + 1))
    return sum((at(value, k, fmpq(j)) for j in range(int(low), int(high) + 1)), ZERO)


def hypergeometric(value: Number, k: Variable, low: Number) -> Number:
    """To infinity. The terms are added up until no factor of their ratio can vanish any more."""
    ratio = _ratio(value, k)
    if not all(is_number(shift) for shift in (low, ratio.z, *ratio.above, *ratio.below)):
        raise Unknown(NO_FORM)
    start = max([low, *(floor(-midpoint(shift)) + 2 for shift in ratio.above + ratio.below)])
    above, below = [ONE, *(start + a for a in ratio.above)], []
    for shift in (start + b for b in ratio.below):
        twin = next((j for j, a in enumerate(above) if is_zero(a - shift)), None)
        below += [shift] if twin is None else []
        above = [a for j, a in enumerate(above) if j != twin]
    head, first = added(value, k, low, start - 1), at(value, k, start)
    if is_zero(first):
        return head
    excess, size = len(ratio.above) - len(ratio.below), compare(absolute(ratio.z), 1)
    decay = sum(ratio.below, ZERO) - sum(ratio.above, ZERO)  # the terms go like z^k k^-decay
    if excess > 0 or (excess == 0 and size != LESS and (size != EQUAL or at_most(decay, int(ratio.z > 0)))):
        if excess == 0 and size not in (EQUAL, GREATER):
            raise Imprecise("a series is at the edge of convergence")
        if at_most(ratio.z, 0):
            raise Undefined("this series does not converge")
        return scaled(first, INFINITY)
    plain = len(above) <= 2 and len(below) <= 1
    if any(ball(shift) > 10**4 for shift in above + below) or not (
        plain or abs(ball(ratio.z)) < (1e4 if excess else 0.99)
    ):
        raise Unknown("this series converges too slowly")
    spend(400)
    series = ball(ratio.z).hypgeom([*map(ball, above)], [*map(ball, below)])
    if not series.is_finite():
        raise Unknown("this series could not be enclosed")
    return head + first * series
