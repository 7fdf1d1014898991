"""Integrals: cut at the kinks, then in closed form or by quadrature."""

from contextlib import suppress

from flint import fmpq

from checks.language.tree import Node, node, substitute, sym
from checks.values.arrays import linear
from checks.values.calculus.closed_integrals import closed_integral, total
from checks.values.calculus.piecewise import Cell, crossings, cut, inside, kinks, smoothed, sole_kink
from checks.values.calculus.power_series import Jet
from checks.values.calculus.quadrature import quadrature
from checks.values.evaluate import Environment, Unsupported, Value, evaluate, evaluate_number, evaluate_numeric, rule
from checks.values.functions import exp, log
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
    Undefined,
    Unknown,
    at_most,
    compare,
    is_exact,
    is_infinite,
    is_zero,
    maximum,
    minimum,
    whole,
)
from checks.values.protocols import Integrator, offers
from checks.values.terms import Compound, Variable, as_term, at, coefficients, depends

_LINE = Node("domain", text="R")
_MOST_INTEGRALS = 3


def sliver(value: Number, x: Variable, cell: Cell) -> Number:
    """The values on a sliver, with either sign, since its ends may be in either order."""
    return at(value, x, Bracket(cell.low, cell.high)) * Bracket(-ONE, ONE)


def smooth_integral(value: Number, x: Variable, low: Number, high: Number) -> Number:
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
    for part in value.walk() if isinstance(value, Compound) else ():
        if part.op == "log" or (part.op == "pow" and not (is_exact(e := part.args[1]) and e > 0 and fmpq(e).q == 1)):
            with suppress(Unknown, Undefined):
                points += [point for point in crossings(part.args[0], x) if is_exact(point)]
    return total([quadrature(as_term(value), x, cell.low, cell.high) for cell in cut(low, high, points)])


def integrate(value: Number, x: Variable, low: Number, high: Number) -> Number:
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
        return quadrature(as_term(value), x, low, high)
    if points and any(isinstance(point, Compound) for point in (low, high, *points)):
        edge, slope, *formulas = sole_kink(as_term(value), x)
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


def _over_set(body: Number, x: Variable, tree: Node, env: Environment) -> Number:
    """Each end of the set is a kink of its indicator."""
    within = evaluate(node("indicator", node("in", tree.args[0].args[0], tree.args[2])), env)
    if not (is_exact(within) or isinstance(within, Compound)):
        raise Imprecise("the ends of this set are not certain")
    parts = []
    for cell in cut(-INFINITY, INFINITY, kinks(within, x)):
        if cell.probe is None or not is_exact(member := at(within, x, cell.probe)):
            raise Imprecise("the ends of this set are not certain")
        parts += [integrate(body, x, cell.low, cell.high)] if member else []
    return total(parts)


def _iterated(tree: Node, env: Environment) -> Node:
    """An integral in several numbers, or in a short vector, as one within another."""
    symbols, body, *limits = tree.args
    if len(limits) != 1:
        raise Unknown("a multiple integral is taken over a set only")
    (region,), names = limits, list(symbols.args)
    if len(names) == 1:
        size = whole(evaluate(region.args[-1], env))
        if not 1 <= size <= _MOST_INTEGRALS:
            raise Unknown("this integral has too many dimensions")
        names = [sym(f"{tree.bound[0]} {k}") for k in range(size)]
        body = substitute(body, {tree.bound[0]: node("tuple", *names)})
    if region.op == "cartesian" and len(region.args) == len(names):
        sides = list(region.args)
    elif region.op == "pow" or (region.op == "space" and len(region.args) == 1):
        sides = [region.args[0] if region.op == "pow" else _LINE] * len(names)
    else:
        body, sides = (
            node("mul", node("indicator", node("in", node("tuple", *names), region)), body),
            [_LINE] * len(names),
        )
    for name, side in zip(names, sides, strict=True):
        body = node("integral", node("tuple", name), body, side)
    return body


@rule("integral")
def _integral(tree: Node, env: Environment) -> Value:
    for name in sorted(tree.args[1].free - set(tree.bound)):
        if offers(value := env.get(name), Integrator):
            return value.integrate_rough(tree, env)
    limits = tree.args[2:]
    if not limits:
        raise Unsupported("the range of this integral is not stated")
    if len(tree.bound) > 1 or (len(limits) == 1 and limits[0].op in ("space", "pow")):
        return evaluate(_iterated(tree, env), env)
    if limits == (_LINE,):
        low, high = -INFINITY, INFINITY
    elif len(limits) == 2 or limits[0].op == "interval":
        low, high = (evaluate_number(end, env) for end in (limits if len(limits) == 2 else limits[0].args))
        if len(limits) == 1 and not at_most(low, high):
            return ZERO
    else:
        x = Variable(real=True)
        inner = {**env, tree.bound[0]: x}
        return linear.entrywise(lambda value: _over_set(value, x, tree, inner), evaluate_numeric(tree.args[1], inner))
    x = Variable(*((low, high) if compare(low, high) == LESS else ()), real=True)
    body = evaluate_numeric(tree.args[1], {**env, tree.bound[0]: x})
    return linear.entrywise(lambda value: integrate(value, x, low, high), body)
