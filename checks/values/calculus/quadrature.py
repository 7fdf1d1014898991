"""Integrals by Arb's rigorous quadrature, with singular ends and infinite ranges closed off by envelopes."""

import math
import operator
from collections.abc import Callable
from contextlib import suppress
from functools import partial, reduce
from typing import Any

from flint import acb, arb, ctx, fmpq

from checks.values.calculus.closed_integrals import total
from checks.values.calculus.envelopes import Envelope, beyond
from checks.values.calculus.piecewise import inside
from checks.values.functions import exp, power
from checks.values.numbers import (
    ONE,
    Bracket,
    Number,
    Undefined,
    Unknown,
    ball,
    is_infinite,
    is_number,
    is_whole,
    midpoint,
    precision,
)
from checks.values.terms import Compound, Variable, at
from checks.values.work import spend

Analytic = Callable[[acb, bool], acb]
_NAN = acb(arb.nan(), arb.nan())
_MEROMORPHIC = ("exp", "sin", "cos", "tan", "sinh", "cosh", "tanh", "gamma", "digamma", "zeta")
_EVALUATIONS = 8000
_STARTS = (3, 5, 7, 10, 14, 20, 28, 40, 64, 96)


def _meromorphic(name: str, _: bool, z: acb) -> acb:
    return getattr(z, name)()


def _within(z: acb, analytic: bool, low: float, high: float) -> acb:
    """For functions whose branch cuts lie on the real line outside (low, high)."""
    return z if not analytic or (z.real > low and z.real < high) else _NAN


def _step(z: acb, analytic: bool) -> acb:
    return z.real_heaviside(analytic=analytic) if not z.real.contains(0) else _NAN if analytic else acb(arb(0.5, 0.5))


def _power(base: acb, exponent: acb, analytic: bool) -> acb:
    if not analytic and base.contains(0) and exponent.real > 0:
        return acb(arb(0, (base.abs_upper() ** exponent.real).upper()))
    return base.pow(exponent, analytic=analytic)


_COMPLEX: dict[str, Callable[..., acb]] = {
    **{name: partial(_meromorphic, name) for name in _MEROMORPHIC},
    "add": lambda _, *parts: reduce(operator.add, parts),
    "mul": lambda _, *parts: reduce(operator.mul, parts),
    "pow": lambda a, base, exponent: _power(base, exponent, a),
    "log": lambda a, z: z.log(analytic=a),
    "abs": lambda a, z: z.real_abs(analytic=a),
    "sign": lambda a, z: z.real_sgn(analytic=a),
    "floor": lambda a, z: z.real_floor(analytic=a),
    "max": lambda a, z, w: z.real_max(w, analytic=a),
    "gt": lambda a, z: _step(z, a),
    "ge": lambda a, z: _step(z, a),
    "Phi": lambda _, z: (-z / arb(2).sqrt()).erfc() / 2,
    "arctan": lambda a, z: z.atan() if not a or abs(z.imag) < 1 or not z.real.contains(0) else _NAN,
    "arcsin": lambda a, z: _within(z, a, -1, 1).asin(),
    "arccos": lambda a, z: _within(z, a, -1, 1).acos(),
    "binom": lambda _, n, k: (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma(),
    "polygamma": lambda _, z, order: z.polygamma(order),
    "gamma_above": lambda a, z, shape: _within(z, a, 0, math.inf).gamma_upper(shape, regularized=1),
    "beta_below": lambda a, z, p, q: _within(z, a, 0, 1).beta_lower(p, q, regularized=1),
}
_COSTS = {"gamma": 8, "digamma": 8, "binom": 25, "Phi": 8, "gamma_above": 40, "beta_below": 80}


def compiled(term: Compound, x: Variable) -> Analytic:
    """On complex balls. When asked to be `analytic`, it is not finite unless it is holomorphic there."""
    values: list[Any] = [None]
    places: dict[Compound, int] = {x: 0}
    steps = []
    for part in term.walk():
        if part is x:
            continue
        if part.op not in _COMPLEX or not all(isinstance(arg, Compound) or is_number(arg) for arg in part.args):
            raise Unknown("this cannot be integrated numerically")
        function = _COMPLEX[part.op]
        if part.op == "pow" and is_whole(count := part.args[1]):
            function = lambda _, base, __, count=int(count): base**count  # noqa: E731
        arguments = []
        for arg in part.args:
            arguments.append(places[arg] if isinstance(arg, Compound) else len(values))
            values += [] if isinstance(arg, Compound) else [acb(ball(arg))]
        places[part] = len(values)
        steps.append((len(values), function, arguments))
        values.append(None)
    cost = sum(_COSTS.get(part.op, 1) for part in places)

    def function_of(z: acb, analytic: bool) -> acb:
        spend(cost)
        values[0] = z
        for place, step, arguments in steps:
            values[place] = step(analytic, *[values[k] for k in arguments])
            if not values[place].is_finite():
                return _NAN
        return values[places[term]]

    return function_of


def _size(function: Analytic, low: arb, high: arb) -> arb:
    """Roughly the integral of the absolute value, which sets the tolerance."""
    count = 8 + min(60, int(float(high - low)))
    values = [abs(function(acb(low + (high - low) * (k + 0.47) / count), False)).mid() for k in range(count)]
    return max((value for value in values if value.is_finite()), default=arb(0)) * (high - low).mid() / count


def _gauss(function: Analytic, low: arb, high: arb, size: arb, tolerance: arb) -> arb:
    raised: list[BaseException] = []

    def guarded(z: acb, analytic: bool) -> acb:
        try:
            return acb(0) if raised else function(z, analytic)
        except BaseException as exception:  # it cannot pass through Arb
            raised.append(exception)
            return acb(0)

    error = (size * tolerance).mid()
    result = acb.integral(guarded, low, high, rel_tol=tolerance, abs_tol=error, eval_limit=_EVALUATIONS, use_heap=True)
    if raised:
        raise raised[0]
    if not result.is_finite() or not result.imag.contains(0):
        raise Unknown("this integral could not be enclosed")
    return result.real


def tail_of(term: Number, y: Variable, start: Number, *, summed: bool = False) -> Number | None:
    """The integral or the sum beyond the start, if the term's growth is settled by then."""
    with suppress(Unknown, Undefined):
        envelope = at(term, y, beyond(start))
        if isinstance(envelope, Envelope):
            return envelope.tail(summed=summed)
    return None


def _towards(term: Compound, x: Variable, middle: Number, end: Number, side: int, tolerance: arb) -> Number:
    """The integral over the half of a cell between its middle and an end, which is on the right if `side` is 1."""
    function = compiled(term, x)
    if not is_infinite(end):
        near = (abs(ball(end - middle)) / 2**30).upper()
        if function(acb(ball(end) + arb(0, near), arb(0, near)), True).is_finite():
            low, high = [ball(middle), ball(end)][::side]
            return _gauss(function, low, high, _size(function, low, high), tolerance)
    y, s = Variable(), Variable()
    if is_infinite(end):
        stretched = at(term, x, middle - side + side * y)
    else:
        stretched = at(term, x, end + (middle - end) * power(y, -1)) * (side * (end - middle)) * power(y, -2)
    function = compiled((stretched * y).at({y: exp(s)}), s)
    size, best = _size(function, arb(0), arb(40)), None
    for bits in _STARTS:
        if (tail := tail_of(stretched, y, 2**bits)) is not None:
            if is_infinite(tail):
                return tail
            best = bits, ball(tail)
            if best[1].rad() < size * tolerance:
                break
    if best is None:
        raise Unknown("the tail of this integral could not be bounded")
    return _gauss(function, arb(0), best[0] * arb(2).log(), size, tolerance) + best[1]


def goal() -> arb:
    """The relative error that a numerical method aims at."""
    return arb(2) ** -min(ctx.prec // 3 + 12, 72)


def enclosure(value: Number) -> Number:
    """As a bracket if it is wide, since the width is the method's and more precision would not shrink it."""
    if not isinstance(value, arb) or is_infinite(value) or value.rel_accuracy_bits() >= 40:
        return value
    return Bracket(value.lower(), value.upper())


def quadrature(term: Compound, x: Variable, low: Number, high: Number) -> Number:
    """Over a cell, whose ends may be infinite or singular."""
    if not (is_number(low) and is_number(high) and isinstance(term, Compound)):
        raise Unknown("this cannot be integrated numerically")
    middle = inside(low, high)
    if is_infinite(low) != is_infinite(high):
        middle = high - ONE if is_infinite(low) else low + ONE
    middle = midpoint(middle) if not is_infinite(middle) else fmpq(0)
    if not (ball(low) < middle and middle < ball(high)):
        raise Unknown("this range is too short")
    at(term, x, middle)  # it has to be defined there
    tolerance = goal()
    with precision(192):
        return enclosure(
            total([_towards(term, x, middle, end, side, tolerance) for end, side in ((low, -1), (high, 1))])
        )
