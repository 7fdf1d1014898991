"""From a binder to the problem that it poses, and the method that solves it."""

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

import numpy as np

from checks.language.tree import Node, conjuncts, node, sym
from checks.values.arrays import linear, spectra
from checks.values.calculus.limits import in_closed_forms
from checks.values.evaluate import Environment, Value, evaluate, evaluate_number
from checks.values.functions import floor
from checks.values.numbers import (
    ONE,
    ZERO,
    Imprecise,
    Number,
    at_most,
    is_exact,
    is_infinite,
    is_number,
    is_symbolic,
    maximum,
    whole,
)
from checks.values.optima.feasible import Constraints, feasible
from checks.values.optima.line import over_reals, over_whole_numbers
from checks.values.optima.methods import is_convex, largest, negated, root_of
from checks.values.optima.optimum import NoForm, Optimum
from checks.values.optima.quadratics import (
    over_space,
    parts,
    quadratic,
    vanishes,
)
from checks.values.ranges import range_of
from checks.values.sets.hulls import Hull
from checks.values.sets.written import Written
from checks.values.terms import Variable, at_all

_MOST_VARIABLES, _MOST_SUPPORTS = 40, 40


def _is_space(condition: Node, name: str) -> bool:
    return condition.op == "in" and condition.args[0] == sym(name) and condition.args[1].op in ("space", "domain")


def shapes(tree: Node, env: Environment) -> list[tuple[int, ...]]:
    """Of the bound symbols. That of a number is empty."""
    if (hull := _hull(tree, env)) is not None:
        return [linear.shape_of(hull.corners[0])]
    found = {}
    for link in conjuncts(tree.args[1]):
        if link.op == "in" and link.args[0].text in tree.bound and link.args[1].free.isdisjoint(tree.bound):
            region = evaluate(link.args[1], env)
            if isinstance(region, Written) and (shape := region.shape()):
                found[link.args[0].text] = shape
    return [found.get(name, ()) for name in tree.bound]


def arranged(entries: Iterator[Value], shape: tuple[int, ...]) -> Value:
    """The next entries, as an array of this shape or as a number."""
    return np.fromiter(entries, object, math.prod(shape)).reshape(shape) if shape else next(entries)


def _on_line(tree: Node, env: Environment, side: int) -> Optimum:
    span = range_of(tree, 0, env)
    if span.members is not None or not (is_number(span.low) and is_number(span.high)):
        raise NoForm
    x = Variable(span.low, span.high, real=not span.integers)
    inner = {**env, tree.bound[0]: x}
    conditions = [each for each in conjuncts(tree.args[1]) if not _is_space(each, tree.bound[0])]
    allowed = evaluate_number(Node("indicator", (Node("and", tuple(conditions)),)), inner)
    value = linear.multiply(side * ONE, evaluate_number(tree.args[2], inner))
    if not (conditions or span.integers) and is_infinite(span.low) and is_infinite(span.high):
        with suppress(NoForm):
            return over_space(quadratic(value, [x]))
    return (over_whole_numbers if span.integers else over_reals)(value, allowed, x)


def _hull(tree: Node, env: Environment) -> Hull | None:
    """The set of the one bound symbol, if that is a hull and nothing else is asked of it."""
    conditions = [each for each in conjuncts(tree.args[1]) if not _is_space(each, tree.bound[0])]
    if len(conditions) == 1 and conditions[0].op == "in" and conditions[0].args[:1] == tree.args[0].args:
        region = conditions[0].args[1]
        if region.free.isdisjoint(tree.bound) and isinstance(value := evaluate(region, env), Hull) and value.corners:
            return value
    return None


def _over_hull(tree: Node, hull: Hull, env: Environment, side: int) -> Optimum:
    """A concave function by a program in the weights of the corners; a convex one is largest at a corner."""

    def objective(point: Value) -> Number:
        return linear.multiply(side * ONE, evaluate_number(tree.args[2], {**env, tree.bound[0]: point}))

    shape = linear.shape_of(hull.corners[0])
    x = [Variable(real=True) for _ in range(math.prod(shape))]
    value = objective(arranged(iter(x), shape))
    if tree.op in ("sup", "inf") and is_convex(value, x):
        return Optimum(maximum(*map(objective, hull.corners)))
    f, others = parts(value, x)
    if len(others) == 1 and vanishes(f.a, f.b) and at_most(next(iter(others.values())), 0):
        inside = root_of(next(iter(others)))
        f, others = (f, others) if inside is None else parts(-inside, x)
    concave = all(map(is_number, f.a.flat)) and spectra.is_definite(-f.a, strictly=True)
    if concave and not others and vanishes(f.a - linear.identity(len(x)) * f.a[0, 0]):  # it falls with a distance
        nearest = hull.project(arranged(iter(over_space(f).point or ()), shape))
        return Optimum(objective(nearest), tuple(linear.numbers_in(nearest)), unique=True)
    member, weights = hull.mixture()
    found = largest(objective(member), weights, Constraints([-w for w in weights], [sum(weights, ZERO) - 1], []))
    point = found.point and tuple(at_all(entry, weights, found.point) for entry in linear.numbers_in(member))
    return Optimum(found.value, point, found.unique or concave)  # the weights need not be unique, though the point is


def _solved(tree: Node, env: Environment, side: int) -> Optimum:
    if (hull := _hull(tree, env)) is not None:
        if interval := hull.as_interval():
            t = Variable(real=True)
            value = evaluate_number(tree.args[2], {**env, tree.bound[0]: t})
            return over_reals(linear.multiply(side * ONE, value), interval.indicator(t), t)
        return _over_hull(tree, hull, env, side)
    sizes = shapes(tree, env)
    if sizes == [()]:
        return _on_line(tree, env, side)
    count = sum(map(math.prod, sizes))
    scalars = (place for place, shape in enumerate(sizes) if not shape)
    if not 0 < count <= _MOST_VARIABLES or any(_is_discrete(tree, place, env) for place in scalars):
        raise NoForm
    limit = next((each for each in conjuncts(tree.args[1]) if _is_sparsity(each, tree)), None)
    if limit is None:
        return _in_variables(tree, [Variable(real=True) for _ in range(count)], sizes, env, side)
    size = min(whole(floor(evaluate_number(limit.args[1], env))), count)
    if size < 1 or math.comb(count, size) > _MOST_SUPPORTS:
        raise NoForm
    others = node("and", *(each for each in conjuncts(tree.args[1]) if each is not limit))
    supports = (
        [Variable(real=True) if k in kept else ZERO for k in range(count)] for kept in combinations(range(count), size)
    )
    dense = tree.with_args((tree.args[0], others, tree.args[2]))
    return Optimum(maximum(*(_in_variables(dense, entries, sizes, env, side).value for entries in supports)))


def _is_sparsity(condition: Node, tree: Node) -> bool:
    """Whether it bounds the number of nonzero entries of the one bound symbol. Each support is then tried."""
    counted = condition.op == "le" and condition.args[0] == node("nonzeros", *tree.args[0].args)
    return counted and condition.args[1].free.isdisjoint(tree.bound)


def _in_variables(
    tree: Node, entries: list[Value], sizes: list[tuple[int, ...]], env: Environment, side: int
) -> Optimum:
    x, rest = [each for each in entries if isinstance(each, Variable)], iter(entries)
    inner = {**env, **{name: arranged(rest, shape) for name, shape in zip(tree.bound, sizes, strict=True)}}
    where = feasible(tree, x, inner)
    return largest(linear.multiply(side * ONE, evaluate_number(tree.args[2], inner)), x, where)


def _is_discrete(tree: Node, place: int, env: Environment) -> bool:
    name = tree.bound[place]
    own = [each for each in conjuncts(tree.args[1]) if each.free & set(tree.bound) == {name}]
    alone = Node(tree.op, (node("tuple", sym(name)), node("and", *own), tree.args[2]))
    span = range_of(alone, 0, {key: value for key, value in env.items() if key not in tree.bound})
    return span.integers or span.members is not None


def optimum(tree: Node, env: Environment) -> Optimum:
    """Of a binder sup, inf, argmax or argmin whose symbols are numbers or arrays."""
    side = 1 if tree.op in ("sup", "argmax") else -1
    try:
        found = _solved(tree, env, side)
    except Imprecise:
        if is_symbolic() or not all(map(is_exact, linear.entries(env.get(name) for name in tree.free))):
            raise
        found = Optimum(linear.as_number(in_closed_forms(lambda: _solved(tree, env, side).value)))
    return found if side > 0 else negated(found)
