"""Integrals in closed form: those that a substitution turns into a Gamma or a Beta integral."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import dataclass, field, replace

from flint import fmpq

from checks.values.calculus.piecewise import cut, polynomial_roots
from checks.values.calculus.power_series import derivative
from checks.values.functions import absolute, exp, gamma, log, pi, power, sqrt
from checks.values.numbers import (
    GREATER,
    HALF,
    INFINITY,
    LESS,
    ONE,
    ZERO,
    Number,
    Undefined,
    Unknown,
    Varying,
    at_most,
    compare,
    is_exact,
    is_infinite,
    is_whole,
    is_zero,
    reciprocal,
    serial,
)
from checks.values.special import beta, beta_below, gamma_above, gamma_below, interval_mass
from checks.values.terms import Compound, Variable, at, coefficients, depends, expand
from checks.values.work import spend

_NO_FORM = "this integral has no closed form that we know"
_MOST_KERNELS = 200


@dataclass(frozen=True)
class Integrand:
    """c y^a (log y)^logs exp(sum of p y^k over `rates`) B^b (log B)^base_logs, for y > 0 and B = 1 + q y^k."""

    c: Number
    a: Number = ZERO
    logs: int = 0
    rates: dict[fmpq, Number] = field(default_factory=dict)
    base: tuple[Number, fmpq] | None = None
    b: Number = ZERO
    base_logs: int = 0

    @property
    def is_power(self) -> bool:
        return is_exact(self.a) and not (self.logs or self.rates or self.base)

    def __mul__(self, other: Integrand) -> Integrand:
        if self.base and other.base and self.base != other.base:
            raise Unknown(_NO_FORM)
        rates = {k: self.rates.get(k, ZERO) + other.rates.get(k, ZERO) for k in self.rates | other.rates}
        rates = {k: p for k, p in rates.items() if not is_zero(p)}
        b, base_logs = self.b + other.b, self.base_logs + other.base_logs
        base = None if is_zero(b) and not base_logs else self.base or other.base
        return Integrand(self.c * other.c, self.a + other.a, self.logs + other.logs, rates, base, b, base_logs)


@dataclass(frozen=True, eq=False)
class Kernels(Varying):
    parts: tuple[Integrand, ...]
    depth: int

    def _made(self, parts: list[Integrand]) -> Kernels:
        if len(parts) > _MOST_KERNELS:
            raise Unknown(_NO_FORM)
        spend(8 + 6 * len(parts))
        powers: dict[fmpq, Number] = {}
        for part in parts:
            if part.is_power:
                powers[fmpq(part.a)] = powers.get(fmpq(part.a), ZERO) + part.c
        merged = [Integrand(c, a) for a, c in sorted(powers.items())] + [part for part in parts if not part.is_power]
        return Kernels(tuple(part for part in merged if not is_zero(part.c)), self.depth)

    def _parts(self, other: Number) -> tuple[Integrand, ...]:
        return other.parts if isinstance(other, Kernels) else (Integrand(other),)

    def plus(self, other: Number) -> Kernels:
        return self._made([*self.parts, *self._parts(other)])

    def times(self, other: Number) -> Kernels:
        return self._made([left * right for left in self.parts for right in self._parts(other)])

    def _single(self) -> Integrand:
        """As one kernel, which a sum of two powers also is."""
        if len(self.parts) == 2 and all(part.is_power for part in self.parts):
            first, second = self.parts
            return replace(first, base=(second.c * reciprocal(first.c), second.a - first.a), b=ONE)
        if len(self.parts) != 1 or self.parts[0].logs or self.parts[0].base_logs:
            raise Unknown(_NO_FORM)
        return self.parts[0]

    def power(self, exponent: Number) -> Number:
        if isinstance(exponent, Kernels):
            return exp(exponent * log(self))
        if is_whole(exponent) and 0 <= exponent <= 8:
            return math.prod([self] * int(exponent), start=ONE)
        k = self._single()
        rates = {key: p * exponent for key, p in k.rates.items()}
        return self._made([replace(k, c=power(k.c, exponent), a=k.a * exponent, rates=rates, b=k.b * exponent)])

    def as_exponent(self, base: Number) -> Number:
        return exp(self * log(base))

    def call(self, name: str, *_: Number) -> Number:
        if name == "log":
            k = self._single()
            parts = [Integrand(log(k.c)), Integrand(k.a, logs=1), Integrand(k.b, base=k.base, base_logs=1)]
            return self._made(parts + [Integrand(p, key) for key, p in k.rates.items()])
        if name in ("sinh", "cosh"):
            return (exp(self) + exp(-self) * (1 if name == "cosh" else -1)) * HALF
        if name != "exp":
            raise Unknown(_NO_FORM)
        result = Integrand(ONE)
        for k in self.parts:
            if k.is_power:
                result *= Integrand(ONE, rates={k.a: k.c}) if k.a else Integrand(exp(k.c))
            elif is_zero(k.a) and is_zero(k.b) and not k.rates and k.logs + k.base_logs == 1:
                result *= Integrand(ONE, k.c) if k.logs else Integrand(ONE, base=k.base, b=k.c)
            else:
                raise Unknown(_NO_FORM)
        return self._made([result])


def _power(y: Number, exponent: Number, factor: Number = ONE) -> Number:
    """A positive factor times y^exponent, also at zero and at infinity."""
    if is_zero(y) or is_infinite(y):
        return ZERO if is_zero(y) != at_most(exponent, 0) else INFINITY
    return factor * power(y, exponent)


def _diverges(at_an_end: bool) -> Number:
    if not at_an_end:
        raise Unknown(_NO_FORM)
    return INFINITY


def _gamma_integral(shape: Number, low: Number, high: Number) -> Number:
    """Of u^(shape - 1) e^-u."""
    if at_most(shape, 0):
        return _diverges(is_zero(low))
    return gamma(shape) * interval_mass(
        lambda u: u if is_zero(u) else ONE if is_infinite(u) else gamma_below(u, shape),
        lambda u: gamma_above(u, shape),
        low,
        high,
    )


def _beta_integral(a: Number, b: Number, low: Number, high: Number) -> Number:
    if not at_most(high, 1):
        raise Unknown(_NO_FORM)
    if at_most(a, 0) or at_most(b, 0):
        return _diverges((at_most(a, 0) and is_zero(low)) or (at_most(b, 0) and is_zero(1 - high)))
    return beta(a, b) * interval_mass(lambda u: beta_below(u, a, b), lambda u: beta_below(1 - u, b, a), low, high)


def _gaussian_integral(k: Integrand, low: Number, high: Number) -> Number:
    """By completing the square."""
    centre, z = -k.rates[ONE] * reciprocal(2 * k.rates[2 * ONE]), Variable()
    shifted = power(z + centre, k.a) * exp(k.rates[2 * ONE] * power(z, 2))
    ends = (end if is_infinite(end) else end - centre for end in (low, high))
    return exp(k.rates[ONE] * centre * HALF) * _from_origin(shifted, z, ZERO, *ends)


def _integral(k: Integrand, low: Number, high: Number) -> Number:
    """Of the kernel without its coefficient, between ends that are at least zero."""
    if k.logs or k.base_logs:  # a logarithm is a derivative in the exponent
        if is_infinite(_integral(replace(k, logs=0, base_logs=0), low, high)) or is_zero(k.a + 1):
            raise Unknown(_NO_FORM)
        if k.logs:
            return derivative(lambda a: _integral(replace(k, a=a, logs=0), low, high), k.a, k.logs)
        return derivative(lambda b: _integral(replace(k, b=b, base_logs=0), low, high), k.b, k.base_logs)
    if not k.rates and not k.base:
        if is_zero(k.a + 1):
            return INFINITY if is_zero(low) or is_infinite(high) else log(high) - log(low)
        ends = [_power(end, k.a + 1) for end in (low, high)]
        return INFINITY if any(map(is_infinite, ends)) else (ends[1] - ends[0]) * reciprocal(k.a + 1)
    if not k.base and set(k.rates) == {1, 2} and is_whole(k.a) and 0 <= k.a <= 8:
        return _gaussian_integral(k, low, high)
    if len(k.rates) + bool(k.base) > 1:
        raise Unknown(_NO_FORM)
    rate, exponent = k.base or next(iter(k.rates.items()))[::-1]
    rising, size, shape = compare(rate, 0) == GREATER, absolute(rate), (k.a + 1) * reciprocal(exponent)
    start, end = [_power(y, exponent, size) for y in (low, high)][:: 1 if exponent > 0 else -1]
    if k.base and rising:
        start, end = (ONE if is_infinite(u) else u * reciprocal(1 + u) for u in (start, end))
    if k.base:
        value = _beta_integral(shape, -k.b - shape if rising else k.b + 1, start, end)
    elif not rising:
        value = _gamma_integral(shape, start, end)
    elif is_whole(shape) and 0 < shape <= 12 and not is_infinite(end):
        n = int(shape) - 1
        ends = [exp(u) * sum(power(u, n - j) * math.perm(n, j) * (-1) ** j for j in range(n + 1)) for u in (start, end)]
        value = ends[1] - ends[0]
    else:
        value = _diverges(is_infinite(end))
    return value if is_infinite(value) else value * power(size, -shape) * reciprocal(abs(exponent))


def total(values: list[Number]) -> Number:
    """A sum in which infinities of one sign may stand."""
    infinite = [value for value in values if is_infinite(value)]
    if len({value > 0 for value in infinite}) > 1:
        raise Undefined("this is infinite in both directions")
    return infinite[0] if infinite else sum(values, ZERO)


def scaled(factor: Number, value: Number) -> Number:
    if not is_infinite(value) or is_zero(factor):
        return ZERO if is_zero(factor) else factor * value
    if compare(factor, 0) not in (LESS, GREATER):
        raise Unknown("an infinite value has a factor that may be zero")
    return value if compare(factor, 0) == GREATER else -value


def _from_origin(value: Number, x: Variable, origin: Number, low: Number, high: Number) -> Number | None:
    results = []
    for cell in cut(low, high, [origin] if origin is not low and origin is not high else []):
        if cell.probe is None:
            raise Unknown(_NO_FORM)
        side = 1 if origin is low or (origin is not high and at_most(origin, cell.probe)) else -1
        form = at(value, x, Kernels((Integrand(side * ONE, ONE),), serial()) + origin)
        ends = [
            ZERO if e is origin else INFINITY if is_infinite(e) else side * (e - origin) for e in (cell.low, cell.high)
        ]
        parts = form.parts if isinstance(form, Kernels) else (Integrand(form),)
        results.append(total([scaled(k.c, _integral(k, *ends[::side])) for k in parts]))
    if len({value > 0 for value in results if is_infinite(value)}) > 1:
        return None
    return total(results)


def _origins(value: Number, x: Variable, low: Number, high: Number) -> list[Number]:
    """The roots and the centres of whatever is raised to a power, and the ends."""
    found = []
    for part in value.walk() if isinstance(value, Compound) else ():
        inner = part.args[0] if part.op in ("pow", "log", "exp") else None
        if depends(inner, x) and (factors := coefficients(inner, x)) and len(factors) in (2, 3):
            slopes = factors if len(factors) == 2 else [factors[1], 2 * factors[2]]
            found += polynomial_roots(slopes) if part.op != "exp" or len(factors) == 3 else []
    ends = [end for end in (low, high) if not is_infinite(end)]
    exact = dict.fromkeys(fmpq(origin) for origin in (*found, ZERO) if is_exact(origin))
    others = [end for end in ends if not (is_exact(end) and fmpq(end) in exact)]
    return [*(next((end for end in ends if is_exact(end) and end == origin), origin) for origin in exact), *others][:5]


def _whole_line(value: Number, x: Variable) -> Number:
    """Polynomials times Gaussians, whose centres may depend on other variables."""
    parts, z = [], Variable()
    for monomial, c in expand(value, x).items():
        others = [(atom, count) for atom, count in monomial if atom is not x]
        exponent = sum((atom.args[0] * count for atom, count in others), ZERO)
        factors = coefficients(exponent, x) if all(atom.op == "exp" for atom, _ in others) else None
        if not factors or len(factors) != 3 or compare(factors[2], 0) != LESS:
            raise Unknown(_NO_FORM)
        variance = -reciprocal(2 * factors[2])
        centre = factors[1] * variance
        even = (coefficients(power(z + centre, dict(monomial).get(x, 0)), z) or [])[::2]
        moment = sum((a * power(variance, k) * math.prod(range(1, 2 * k, 2)) for k, a in enumerate(even)), ZERO)
        parts.append(c * moment * sqrt(2 * pi() * variance) * exp(factors[0] + factors[1] * centre * HALF))
    return sum(parts, ZERO)


def closed_integral(value: Number, x: Variable, low: Number, high: Number) -> Number:
    """Over a cell."""
    factors = coefficients(value, x)
    if factors is not None and not (is_infinite(low) or is_infinite(high)):
        return sum((c * (power(high, k) - power(low, k)) * fmpq(1, k) for k, c in enumerate(factors, 1)), ZERO)
    if is_infinite(low) and is_infinite(high):
        with suppress(Unknown):
            return _whole_line(value, x)
    for origin in _origins(value, x, low, high):
        # From a poor origin a base comes out negative, or terms diverge that cancel.
        with suppress(Unknown, Undefined):
            result = _from_origin(value, x, origin, low, high)
            break
    else:
        raise Unknown(_NO_FORM)
    if result is None:
        raise Undefined("this integral is infinite in both directions")
    return result
