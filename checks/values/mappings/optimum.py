"""Extrema of a sum of splines plus a round quadratic: minima, conjugates, envelopes and proximal points."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from checks.language.tree import Node, conjuncts, node, replaced, sym
from checks.values.arrays import linear
from checks.values.evaluate import Environment, Value, evaluate, evaluate_number
from checks.values.mappings.splines import Spline
from checks.values.numbers import ONE, ZERO, Number, is_number, is_same, whole
from checks.values.terms import Variable, expand

if TYPE_CHECKING:
    from checks.values.mappings.ridges import Ridges

_VALUE = "value of the function"


def optimum(function: Ridges, tree: Node, env: Environment) -> Value | None:
    """The value of a sup, inf, argmax or argmin over the whole space, or None if it is not of that form."""
    name, conditions = tree.bound[0], conjuncts(tree.args[1])
    whole_space = all(
        each.op == "in" and (each.args[1].op == "space" or each.args[1].text == "R") for each in conditions
    )
    if len(tree.bound) > 1 or not whole_space:
        return None
    spaces = [each.args[1] for each in conditions if each.args[1].op == "space"]
    shape = [whole(evaluate(side, env)) for space in spaces[:1] for side in space.args]
    if math.prod(shape) != function.size:
        return None
    x, value = [Variable() for _ in range(function.size)], Variable()
    point = linear.array(x).reshape(shape) if shape else x[0]
    body = tree.args[2]
    for callee in (each for each in body.free if env.get(each) is function):
        body = replaced(body, node("apply", sym(callee), sym(name)), sym(_VALUE))
    if _VALUE not in body.free:
        return None
    sign = ONE if tree.op in ("inf", "argmin") else -ONE
    total = evaluate_number(body, {**env, name: point, _VALUE: value})
    if not (parts := _separated(function, sign * total, x, value)):
        return None
    if tree.op in ("inf", "sup"):
        return sign * sum((part.span[0] for part in parts), ZERO)
    best = function.along([part.minimiser() for part in parts])
    return linear.array(best).reshape(shape) if shape else best[0]


def _separated(function: Ridges, total: Number, x: list[Variable], value: Variable) -> list[Spline]:
    """The splines whose sum is the total, if that is a multiple of the `value` plus a + b.x + c|x|²."""
    terms: dict[object, Number] = {key: factor for key, factor in expand(total).items()}  # noqa: C416
    if not all(map(is_number, terms.values())):
        return []
    constant, factor = terms.pop((), ZERO), terms.pop(((value, 1),), ZERO)
    slopes = function.along([terms.pop(((each, 1),), ZERO) for each in x])
    squares = [terms.pop(((each, 2),), ZERO) for each in x]
    if terms or not all(is_same(each, squares[0]) for each in squares):
        return []
    pairs = enumerate(zip(function.splines, slopes, strict=True))
    return [spline.plus((ZERO if k else constant, slope, squares[0]), factor) for k, (spline, slope) in pairs]
