"""Derivatives, by power series."""

from collections.abc import Callable
from functools import partial

import numpy as np

from checks.language.tree import Node
from checks.values.arrays import linear, spectra
from checks.values.calculus import power_series
from checks.values.calculus.power_series import Jet
from checks.values.evaluate import Environment, Unsupported, Value, evaluate, evaluate_number, operation, rule
from checks.values.functions import log
from checks.values.judgement import every
from checks.values.numbers import (
    LESS,
    Imprecise,
    Number,
    Undefined,
    Unknown,
    combined,
    compare,
    is_number,
    whole,
)
from checks.values.protocols import Differentiable, as_function, offers
from checks.values.terms import Compound

# How many leading arguments have to be positive for a logarithm to split.
_FACTORS = {"mul": None, "div": None, "pow": 1, "exp": 0}


@rule("derivative")
def _derivative(tree: Node, env: Environment) -> Value:
    """In a number, or in each entry of an array, which gives the gradient in the array's own shape.

    That of a vector in a vector has a row for each of its entries.
    """
    body, variable, order = tree.args
    name = variable.text
    point, count = evaluate(variable, env), whole(evaluate(order, env))
    # An arbitrary function is taken to be as smooth as the statement needs.
    slope = partial(_slope, count=count, exact=all(map(is_number, linear.entries(map(env.get, tree.free)))))
    if not linear.is_array(point):
        return slope(lambda x: evaluate(body, {**env, name: x}), linear.as_number(point))

    def partial_derivative(place: tuple[int, ...]) -> Value:
        def moved(x: Value) -> Value:
            array = point.copy()
            array[place] = x
            return evaluate(body, {**env, name: array})

        part = slope(moved, point[place])
        return part if len(linear.shape_of(part)) == 1 and point.ndim == 1 else linear.scalar(part)

    parts = [partial_derivative(place) for place in np.ndindex(point.shape)]
    if count != 1 or (point.ndim > 1 and linear.is_array(parts[0])):
        raise Unsupported("this derivative in a vector or a matrix has more than one reading")
    if not linear.is_array(parts[0]):
        return linear.array(parts).reshape(point.shape)
    return np.array(parts, dtype=object).T


def _slope(function: Callable[[Number], Value], point: Number, count: int, *, exact: bool) -> Value:
    """At a kink, an `exact` formula is approached from each side."""
    try:
        return power_series.derivative(function, point, count)
    except Unknown as error:
        if not exact or isinstance(error, Unsupported):
            raise
        try:
            left, right = (power_series.one_sided(function, point, count, side) for side in (-1, 1))
        except Undefined:
            raise error from None
    values = [(function(point), left[0]), *zip(left, right, strict=True)]
    agree = every(linear.relate_entries("eq", *pair) for pair in values)
    if agree.false:
        raise Undefined("it has a kink or a jump here")
    if not agree.true:
        raise Imprecise("the slopes from the two sides may differ")
    return right[-1]


@rule("log")
def _log(tree: Node, env: Environment) -> Value:
    """A log likelihood that is being differentiated is split into its terms, since its factors would not cancel."""
    (inner,) = tree.args
    value = linear.scalar(evaluate(inner, env))
    if isinstance(value, Jet) and any(isinstance(term, Compound) for term in value.terms):
        logs = [Node("log", (arg,)) for arg in inner.args]
        split = {"mul": Node("add", tuple(logs)), "exp": Node("add", inner.args)}
        if inner.op in ("div", "pow"):
            split = {
                "div": Node("add", (logs[0], Node("neg", (logs[1],)))),
                "pow": Node("mul", (inner.args[1], logs[0])),
            }
        if inner.op in split and all(_is_positive(arg, env) for arg in inner.args[: _FACTORS[inner.op]]):
            return evaluate(split[inner.op], env)
    return spectra.apply("log", log, value) if linear.is_array(value) else combined(log, value)


def _is_positive(tree: Node, env: Environment) -> bool:
    if tree.op in ("mul", "div", "pow"):
        return all(_is_positive(arg, env) for arg in tree.args[: _FACTORS[tree.op]])
    return tree.op in ("exp", "factorial", "binom") or not compare(evaluate_number(tree, env), 0) & LESS


def _prime(function: Value, order: Number) -> Value:
    if offers(function, Differentiable):
        return function.derivative(whole(order))
    return lambda point: power_series.derivative(as_function(function), linear.as_number(point), whole(order))


operation("prime", _prime)
