"""Integrals, derivatives and limits."""

from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from flint import arb, fmpq

from checks.language.tree import Node
from checks.values.arrays import linear, spectra
from checks.values.calculus import power_series
from checks.values.calculus.closed_integrals import closed_integral, total
from checks.values.calculus.envelopes import Envelope, beyond
from checks.values.calculus.piecewise import Cell, crossings, cut, inside, kinks, smoothed, sole_kink
from checks.values.calculus.power_series import Jet
from checks.values.calculus.quadrature import quadrature
from checks.values.evaluate import Environment, Unsupported, Value, evaluate, operation, rule
from checks.values.functions import FUNCTIONS, exp, log, pi, power
from checks.values.numbers import (
    EQUAL,
    GREATER,
    INFINITY,
    LESS,
    ONE,
    ZERO,
    Bracket,
    Imprecise,
    Number,
    Symbolic,
    Undefined,
    Unknown,
    at_most,
    ball,
    compare,
    is_exact,
    is_infinite,
    is_symbolic,
    is_zero,
    maximum,
    minimum,
    reciprocal,
    spend,
    symbolically,
    whole,
)
from checks.values.protocols import Differentiable, Integrator, offers
from checks.values.terms import OPERATIONS, Term, Variable, at, coefficients, depends

# How many leading arguments have to be positive for a logarithm to split.
_FACTORS = {"mul": None, "div": None, "pow": 1, "exp": 0}


def sliver(value: Value, x: Variable, cell: Cell) -> Number:
    """The values on a sliver, with either sign, since its ends may be in either order."""
    return at(value, x, Bracket(cell.low, cell.high)) * Bracket(-ONE, ONE)


def smooth_integral(value: Value, x: Variable, low: Number, high: Number) -> Number:
    """Over a cell. Quadrature wants the poles and branch points at its ends."""
    if is_zero(value):
        return ZERO
    with suppress(Unknown):
        return closed_integral(value, x, low, high)
    if depends(value, x) and any(part.op == "log" for part in value.walk()) and not compare(low, 0) & LESS:
        with suppress(Unknown):  # as for the lognormal density
            u, ends = Variable(), (-INFINITY if is_zero(low) else log(low), high if is_infinite(high) else log(high))
            return closed_integral(at(value * x, x, exp(u)), u, *ends)
    for end, other, side in ((high, low, 1), (low, high, -1)):
        if isinstance(end, Jet):  # by the fundamental theorem
            fixed = smooth_integral(value, x, *(other, end[0])[::side])
            return end.primitive(fixed, lambda point, side=side: side * at(value, x, point))  # type: ignore[misc]
    points = []
    for part in value.walk() if isinstance(value, Term) else ():
        if part.op == "log" or (part.op == "pow" and not (is_exact(e := part.args[1]) and e > 0 and fmpq(e).q == 1)):
            with suppress(Unknown, Undefined):
                points += [point for point in crossings(part.args[0], x) if is_exact(point)]
    return total([quadrature(value, x, cell.low, cell.high) for cell in cut(low, high, points)])


def integrate(value: Value, x: Variable, low: Number, high: Number) -> Number:
    if coefficients(value, x) is not None and not (is_infinite(low) or is_infinite(high)):
        return closed_integral(value, x, low, high)
    order = compare(low, high)
    if order == EQUAL:
        return ZERO
    if not order & LESS:
        return -integrate(value, x, high, low)
    if order & GREATER:
        raise Imprecise("the limits of an integral are too close to order")
    try:
        points = kinks(value, x)
    except Unknown:
        return quadrature(value, x, low, high)
    if points and any(isinstance(point, Term) for point in (low, high, *points)):
        edge, slope, *formulas = sole_kink(value, x)
        before, after = formulas[:: -1 if at_most(slope, 0) else 1]
        edge = edge if is_infinite(low) else maximum(edge, low)
        edge = edge if is_infinite(high) else minimum(edge, high)
        return total([smooth_integral(before, x, low, edge), smooth_integral(after, x, edge, high)])
    if not points:
        return smooth_integral(smoothed(value, x, inside(low, high)), x, low, high)
    return total(
        [
            sliver(value, x, cell) * (cell.high - cell.low)
            if cell.probe is None
            else smooth_integral(smoothed(value, x, cell.probe), x, cell.low, cell.high)
            for cell in cut(low, high, points)
        ]
    )


@rule("integral")
def _integral(tree: Node, env: Environment) -> Value:
    for name in sorted(tree.args[1].free - set(tree.bound)):
        if offers(value := env.get(name), Integrator):
            return value.integrate_rough(tree, env)
    low, high = (linear.scalar(evaluate(end, env)) for end in tree.args[2:])
    x = Variable(*((low, high) if compare(low, high) == LESS else ()))
    body = evaluate(tree.args[1], {**env, tree.bound[0]: x})
    return linear.entrywise(lambda value: integrate(value, x, low, high), body)


@rule("derivative")
def _derivative(tree: Node, env: Environment) -> Value:
    """In a number, or in each entry of an array, which gives the gradient in the array's own shape."""
    body, variable, order = tree.args
    name = variable.text
    point, count = evaluate(variable, env), whole(evaluate(order, env))
    if not linear.is_array(point):
        return power_series.derivative(lambda x: evaluate(body, {**env, name: x}), point, count)

    def partial_derivative(place: tuple[int, ...]) -> Value:
        def moved(x: Value) -> Value:
            array = point.copy()
            array[place] = x
            return evaluate(body, {**env, name: array})

        return linear.scalar(power_series.derivative(moved, point[place], count))

    parts = [partial_derivative(place) for place in np.ndindex(point.shape)]
    if count != 1 or (point.ndim > 1 and linear.is_array(parts[0])):
        raise Unsupported("this derivative in a vector or a matrix has more than one reading")
    return np.array(parts, dtype=object) if linear.is_array(parts[0]) else linear.array(parts).reshape(point.shape)


@rule("log")
def _log(tree: Node, env: Environment) -> Value:
    """A log likelihood that is being differentiated is split into its terms, since its factors would not cancel."""
    (inner,) = tree.args
    value = linear.scalar(evaluate(inner, env))
    if isinstance(value, Jet) and any(isinstance(term, Term) for term in value.terms):
        logs = [Node("log", (arg,)) for arg in inner.args]
        split = {"mul": Node("add", tuple(logs)), "exp": Node("add", inner.args)}
        if inner.op in ("div", "pow"):
            split = {
                "div": Node("add", (logs[0], Node("neg", (logs[1],)))),
                "pow": Node("mul", (inner.args[1], logs[0])),
            }
        if inner.op in split and all(_is_positive(arg, env) for arg in inner.args[: _FACTORS[inner.op]]):
            return evaluate(split[inner.op], env)
    return spectra.apply("log", log, value) if linear.is_array(value) else log(value)


def _is_positive(tree: Node, env: Environment) -> bool:
    if tree.op in ("mul", "div", "pow"):
        return all(_is_positive(arg, env) for arg in tree.args[: _FACTORS[tree.op]])
    return tree.op in ("exp", "factorial", "binom") or not compare(evaluate(tree, env), 0) & LESS


def _prime(function: Value, order: Number) -> Value:
    if offers(function, Differentiable):
        return function.derivative(whole(order))
    return lambda point: power_series.derivative(function, point, whole(order))


operation("prime", _prime)


def _by_series(function: Any) -> Value:
    h = power_series.variable(ZERO, 9, positive=True)

    def constant(value: Value) -> Value:
        if not isinstance(value, Jet) or value.depth != h.depth:
            return value
        if value.start >= 0:
            return value[0]
        if value.terms and value.sign() not in (LESS, GREATER):
            raise Imprecise("the leading term of a series may be zero")
        return INFINITY if value.decides("gt") else -INFINITY

    return linear.entrywise(constant, function(h))


def _by_exact_series(function: Any) -> Value:
    """Closed forms cancel where balls do not."""
    spend(20_000, limited=False)
    wanted = is_symbolic()
    with symbolically():
        value = _by_series(function)
    return linear.entrywise(lambda v: ball(v) if isinstance(v, Symbolic) and not wanted else v, value)


def _by_envelope(function: Any) -> Value:
    value = function(reciprocal(beyond(2**200)))
    return linear.entrywise(lambda part: part.limit() if isinstance(part, Envelope) else part, value)


def _number(expression: Any) -> Number:
    """A constant from sympy, enclosed by our own arithmetic."""
    if expression.is_Rational:
        return fmpq(expression.p, expression.q)
    name = type(expression).__name__
    constants = {
        "Pi": pi,
        "EulerGamma": arb.const_euler,
        "Exp1": partial(exp, ONE),
        "Infinity": lambda: INFINITY,
        "NegativeInfinity": lambda: -INFINITY,
    }
    function = {"Pow": power, "Add": OPERATIONS["add"], "Mul": OPERATIONS["mul"], **constants, **FUNCTIONS}.get(name)
    if function is None:
        raise Unknown("this limit is not known")
    return function(*map(_number, expression.args))


def _by_gruntz(function: Any) -> Value:
    import sympy

    from checks.values.germs import GROWING

    with symbolically():
        value = function(reciprocal(GROWING))
    if not isinstance(value, Symbolic) or value.expression.has(sympy.sin, sympy.cos, sympy.tan):
        raise Unknown("this limit is not known")
    if any(max(abs(n.p), n.q) > 50 for n in value.expression.atoms(sympy.Rational)):
        raise Unknown("a limit is taken symbolically at plain values only")
    spend(200_000, limited=False)
    try:
        return _number(sympy.gruntz(value.expression, GROWING.expression, sympy.oo))
    except (NotImplementedError, ValueError, TypeError, RecursionError, sympy.PoleError):
        raise Unknown("this limit is not known") from None


def one_sided_limit(function: Any) -> Value:
    """The limit as h falls to zero. A function need not be defined at the places where a method probes it."""
    try:
        return _by_series(function)
    except Imprecise:
        methods = [_by_exact_series, _by_envelope, _by_gruntz]
    except (Unknown, Undefined):
        methods = [_by_envelope, _by_gruntz]
    for method in methods:
        spend(0)  # the last method may have stopped for want of allowance
        with suppress(Unknown, Undefined):
            return method(function)
    raise Unknown("this limit is not known")


@rule("limit")
def _limit(tree: Node, env: Environment) -> Value:
    point = evaluate(tree.args[2], env)

    def towards(side: int) -> Any:
        def body(h: Value) -> Value:
            x = side * reciprocal(h) if is_infinite(point) else point + side * h
            return evaluate(tree.args[1], {**env, tree.bound[0]: x})

        return body

    if is_infinite(point) or tree.text:
        return one_sided_limit(towards(1 if (point > 0 if is_infinite(point) else tree.text == "+") else -1))
    results = []
    for side in (1, -1):
        try:
            with suppress(Unknown):
                towards(side)(fmpq(1, 2**90))
        except Undefined:
            continue  # as for x log x, the limit is within the domain
        results.append(one_sided_limit(towards(side)))
    if not results:
        raise Undefined("a limit at a point away from the domain")
    if linear.relate_entries("eq", results[0], results[-1]).false:
        raise Undefined("the limits from the two sides differ")
    if len(results) > 1 and not linear.relate_entries("eq", *results).holds:
        raise Imprecise("the limits from the two sides may differ")
    return results[0]
