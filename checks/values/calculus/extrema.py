"""Suprema over a real number or a vector, where calculus or linear algebra gives them exactly."""

from contextlib import suppress

import numpy as np
from flint import acb, arb

from checks.language.tree import Node, conjuncts
from checks.values.arrays import linear, spectra
from checks.values.calculus import power_series
from checks.values.calculus.envelopes import beyond
from checks.values.calculus.piecewise import Cell, crossings, cut, kinks, smoothed
from checks.values.calculus.quadrature import compiled, goal
from checks.values.calculus.rules import one_sided_limit
from checks.values.evaluate import Environment, Value, evaluate
from checks.values.functions import absolute, power, sqrt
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
    at_most,
    ball,
    compare,
    is_exact,
    is_infinite,
    is_number,
    is_whole,
    is_zero,
    maximum,
    reciprocal,
)
from checks.values.ranges import range_of
from checks.values.terms import Term, Variable, at, depends, expand

_BISECTIONS = 3000
_NO_FORM = "this extremum has no closed form that we know"


def _at_end(value: Value, x: Variable, end: Number, inward: int) -> Number:
    if not is_infinite(end):
        with suppress(Undefined, Unknown):
            return at(value, x, end)
    return one_sided_limit(lambda h: at(value, x, -inward * reciprocal(h) if is_infinite(end) else end + inward * h))


def _poles(value: Value, x: Variable) -> list[Number]:
    """Where it may stop being smooth, other than at a kink."""
    points = []
    for part in value.walk() if depends(value, x) else ():
        if part.op in ("tan", "gamma", "digamma", "binom", "floor", "arcsin", "arccos") and x in part.variables:
            raise Unknown(_NO_FORM)
        if part.op == "log" or (part.op == "pow" and not (is_whole(part.args[1]) and part.args[1] > 0)):
            points += crossings(part.args[0], x)
    return points


def _settled(value: Term, x: Variable, end: Number, inward: int) -> arb:
    """A point between which and the end the value keeps its sign."""
    if not is_infinite(end) and compiled(value, x)(acb(ball(end)), False).is_finite():
        return ball(end)
    for bits in (3, 6, 12, 24):
        y = beyond(2**bits)
        with suppress(Unknown, Undefined):
            if not compare(at(value, x, -inward * y if is_infinite(end) else end + inward * reciprocal(y)), 0) & EQUAL:
                return arb(-inward * 2**bits) if is_infinite(end) else ball(end) + inward * arb(2) ** -bits
    raise Unknown(_NO_FORM)


def _zeros_by_bisection(value: Term, x: Variable, cell: Cell) -> list[Number]:
    """Narrow balls that hold all the zeros in the cell."""
    function, low, high = compiled(value, x), _settled(value, x, cell.low, 1), _settled(value, x, cell.high, -1)
    if not low < high:
        raise Unknown(_NO_FORM)
    boxes, narrow = [(low.lower(), high.upper())], goal() / 64
    found: list[Number] = []
    for _ in range(_BISECTIONS):
        if not boxes:
            return found
        low, high = boxes.pop()
        box, middle = low.union(high), ((low + high) / 2).mid()
        if not function(acb(box), False).real.contains(0):
            continue
        if box.rad() < narrow * (abs(middle) + narrow):
            found.append(box)
        else:
            boxes += [(low, middle), (middle, high)]
    raise Unknown(_NO_FORM)


def _over_line(value: Value, allowed: Value, x: Variable) -> Number:
    """The largest of the values at the critical points and the limits at the ends of the cells."""
    breaks, candidates = [*kinks(allowed, x), *kinks(value, x), *_poles(value, x)], []
    for cell in cut(-INFINITY, INFINITY, breaks):
        if cell.probe is None:
            raise Unknown(_NO_FORM)
        if is_zero(at(allowed, x, cell.probe)):
            continue
        formula = smoothed(value, x, cell.probe)
        at(formula, x, cell.probe)  # it has to be defined here
        slope = power_series.derivative(lambda u, formula=formula: at(formula, x, u), x, 1)  # type: ignore[misc]
        try:
            turns = [part.low for part in cut(cell.low, cell.high, crossings(slope, x))][1:]
        except Unknown:
            turns = _zeros_by_bisection(slope, x, cell)
        candidates += [_at_end(formula, x, cell.low, 1), _at_end(formula, x, cell.high, -1)]
        candidates += [at(formula, x, point) for point in turns]
    for point in breaks:
        with suppress(Undefined):
            if is_exact(point) and is_zero(at(allowed, x, point) - 1):
                candidates.append(at(value, x, point))
    if not candidates:
        raise Unknown("no member of this set is known")
    return maximum(*candidates)


def _quadratic(value: Value, x: list[Variable]) -> tuple[linear.Array, linear.Array, Number]:
    """The A, b and c of x^T A x + b^T x + c."""
    a, b, polynomial = np.full((len(x), len(x)), ZERO), np.full(len(x), ZERO), expand(value)
    for monomial, c in polynomial.items():
        atoms = [atom for atom, count in monomial for _ in range(count)]
        if len(atoms) > 2 or not all(atom in x for atom in atoms) or not is_number(c):
            raise Unknown(_NO_FORM)
        places = [x.index(atom) for atom in atoms]  # type: ignore[arg-type]
        if len(places) == 1:
            b[places[0]] += c
        elif places:
            a[places[0], places[1]] += c * HALF
            a[places[1], places[0]] += c * HALF
    return a, b, polynomial.get((), ZERO)


def _vanishes(*arrays: Value) -> bool:
    return all(map(is_zero, linear.entries(arrays)))


def _over_ball(value: Value, x: list[Variable], p: Number, radius: Number, *, solid: bool) -> Number:
    """Of a linear function by Hölder's inequality, and of a quadratic form by its eigenvalues."""
    if isinstance(value, Term) and value.op == "abs":
        return maximum(*(_over_ball(side * value.args[0], x, p, radius, solid=solid) for side in (1, -1)))
    if isinstance(value, Term) and value.op == "pow" and is_exact(value.args[1]) and value.args[1] == HALF:
        return sqrt(maximum(_over_ball(value.args[0], x, p, radius, solid=solid), ZERO))
    a, b, c = _quadratic(value, x)
    if _vanishes(a) and at_most(1, p):
        return c + radius * linear.norm(
            b, ONE if is_infinite(p) else INFINITY if is_zero(p - 1) else p * reciprocal(p - 1)
        )
    if not (_vanishes(b) and is_zero(p - 2)):
        raise Unknown(_NO_FORM)
    return c + power(radius, 2) * maximum(*spectra.eigenvalues(a), *[ZERO] * solid)


def _over_space(value: Value, x: list[Variable], conditions: list[Node], name: str, env: Environment) -> Number:
    if not conditions:
        a, b, c = _quadratic(value, x)
        if spectra.definite(-a, strictly=True).true:
            return c - linear.inner(b, linear.matmul(linear.inverse(a), b)) / 4
        if spectra.definite(-a, strictly=False).false:
            return INFINITY
    elif len(conditions) == 1 and conditions[0].op in ("le", "lt", "eq"):
        size, radius = conditions[0].args
        if size.op == "norm" and size.args[0].text == name and name not in radius.free:
            p, limit = evaluate(size.args[1], env) if size.args[1:] else 2 * ONE, evaluate(radius, env)
            if compare(limit, 0) == GREATER:
                return _over_ball(value, x, p, absolute(limit), solid=conditions[0].op != "eq")
    raise Unknown(_NO_FORM)


def dimension(tree: Node, env: Environment) -> int | None:
    """Of the bound symbol, if it is said to be a vector."""
    for link in conjuncts(tree.args[1]):
        if link.op == "in" and link.args[0].text == tree.bound[0] and link.args[1].op == "space":
            return int(evaluate(link.args[1].args[0], env)) if len(link.args[1].args) == 1 else None
    return None


def exact_extremum(tree: Node, env: Environment) -> Number:
    """For one bound symbol that is real or a vector."""
    name, side, size = tree.bound[0], 1 if tree.op == "sup" else -1, dimension(tree, env)
    conditions = [c for c in conjuncts(tree.args[1]) if c.op != "in" or c.args[1].op not in ("domain", "space")]
    span = None if size else range_of(tree, 0, env)
    x = [Variable(span.low, span.high)] if span is not None else [Variable() for _ in range(size or 0)]
    inner = {**env, name: np.array(x, dtype=object) if size else x[0]}
    value = linear.scalar(evaluate(tree.args[2], inner))
    if size:
        if side < 0 and isinstance(value, Term) and value.op == "pow" and is_zero(value.args[1] - HALF):
            return sqrt(maximum(-_over_space(-value.args[0], x, conditions, name, env), ZERO))
        return side * _over_space(side * value, x, conditions, name, env)
    allowed = evaluate(Node("indicator", (Node("and", tuple(conditions)),)), inner)
    return side * _over_line(side * value, allowed, x[0])
