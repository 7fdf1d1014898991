"""From a binder to the problem that it poses, and the method that solves it."""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from checks.language.tree import ORDERS, Node, conjuncts, node, sym
from checks.values.arrays import linear, spectra
from checks.values.binders import instances
from checks.values.calculus.limits import in_closed_forms
from checks.values.evaluate import Environment, Value, evaluate
from checks.values.functions import power
from checks.values.numbers import (
    GREATER,
    HALF,
    LESS,
    ONE,
    ZERO,
    Imprecise,
    Number,
    at_most,
    compare,
    is_exact,
    is_infinite,
    is_number,
    is_symbolic,
    is_zero,
    maximum,
    whole,
)
from checks.values.optima.line import over_reals, over_whole_numbers
from checks.values.optima.optimum import NoForm, Optimum
from checks.values.optima.programs import least
from checks.values.optima.quadratics import (
    largest_ratio,
    over_ellipsoid,
    over_norm_ball,
    over_space,
    parts,
    quadratic,
    vanishes,
)
from checks.values.ranges import range_of
from checks.values.sets.hulls import Hull
from checks.values.sets.written import Written, membership
from checks.values.terms import Term, Variable, at_all, step

_MOST_VARIABLES = 40
_MOST_CORNERS = 6
_POINT = sym("the member")


@dataclass(frozen=True)
class _Ball:
    """The condition that a norm of some of the variables is at most the radius, or with no `solid` is the radius."""

    x: list[Variable]
    p: Number
    radius: Number
    solid: bool


@dataclass
class _Set:
    """Each term of `below` is at most zero, and each of `level` is zero. A `punctured` set leaves out the origin."""

    below: list[Value]
    level: list[Value]
    balls: list[_Ball]
    strict: bool = False
    punctured: bool = False


def _is_space(condition: Node, name: str) -> bool:
    return condition.op == "in" and condition.args[0] == sym(name) and condition.args[1].op in ("space", "domain")


def shapes(tree: Node, env: Environment) -> list[tuple[int, ...]]:
    """Of the bound symbols. That of a number is empty."""
    if (hull := _hull(tree, env)) is not None:
        return [np.shape(hull.corners[0])]
    spaces = [next((c.args[1] for c in conjuncts(tree.args[1]) if _is_space(c, name)), None) for name in tree.bound]
    return [tuple(whole(evaluate(side, env)) for side in space.args) if space else () for space in spaces]


def arranged(entries: Iterator[Value], shape: tuple[int, ...]) -> Value:
    """The next entries, as an array of this shape or as a number."""
    return np.fromiter(entries, object, math.prod(shape)).reshape(shape) if shape else next(entries)


def _relations(condition: Node, env: Environment) -> Iterator[tuple[Node, Environment]]:
    if condition.op == "forall":
        yield from (found for inner in instances(condition, env) for found in _relations(condition.args[2], inner))
    elif condition.op == "and":
        yield from (found for part in condition.args for found in _relations(part, env))
    elif condition.op == "in" and (written := membership(*condition.args)) is not None:
        yield from _relations(written, env)
    elif condition.op == "in" and isinstance(region := evaluate(condition.args[1], env), Written):
        yield from _relations(
            node("in", _POINT, region.tree), {**region.env, _POINT.text: evaluate(condition.args[0], env)}
        )
    else:
        yield condition, env


def _feasible(tree: Node, x: list[Variable], env: Environment) -> _Set:
    found = _Set([], [], [])
    for condition, inner in (each for part in conjuncts(tree.args[1]) for each in _relations(part, env)):
        op = {"succeq": "ge", "preceq": "le"}.get(condition.op, condition.op)
        if op not in (*ORDERS, "eq", "ne"):
            raise NoForm
        small, large = condition.args[:: -1 if op[0] == "g" else 1]
        if op == "ne":
            if small != sym(tree.bound[0]) or len(tree.bound) > 1 or (large.text != "0" and large.op != "zeros"):
                raise NoForm
            found.punctured = True
            continue
        if is_infinite(limit := evaluate(large, inner)) or is_infinite(low := evaluate(small, inner)):
            if op == "eq" or not (limit > 0 if is_infinite(limit) else low < 0):
                raise NoForm
            continue
        found.strict |= op in ("lt", "gt")
        gap = linear.add(low, -limit)
        if op != condition.op and linear.is_array(gap) and gap.ndim > 1:
            raise NoForm
        (found.level if op == "eq" else found.below).extend(linear.entries([gap]))
        if small.op == "norm" and small.args[0].text in tree.bound and small.args[0].op == "sym":
            vector = inner[small.args[0].text]
            if is_number(limit) and compare(limit, 0) == GREATER and (np.ndim(vector) < 2 or small.text == "F"):
                p = evaluate(small.args[1], inner) if small.args[1:] else 2 * ONE
                found.balls.append(_Ball(linear.entries([vector]), p, limit, op != "eq"))
    return found


def _root_of(value: Value) -> Value | None:
    return value.args[0] if isinstance(value, Term) and value.op == "pow" and is_zero(value.args[1] - HALF) else None


def _squared(limit: Value, x: list[Variable]) -> Value:
    """The limit with no root, if it is a positive multiple of one less a positive number."""
    f, others = parts(limit, x)
    if len(others) == 1 and vanishes(f.a, f.b):
        ((atom, factor),) = others.items()
        if (inside := _root_of(atom)) is not None and (compare(factor, 0), compare(f.c, 0)) == (GREATER, LESS):
            return inside * power(factor, 2) - power(f.c, 2)
    return limit


def _is_convex(value: Value, x: list[Variable]) -> bool:
    if (inside := _root_of(value)) is not None:
        f = quadratic(inside, x)
        return vanishes(f.b, f.c) and spectra.is_definite(f.a, strictly=False)
    f, others = parts(value, x)
    if not all(map(is_number, f.a.flat)) or not spectra.is_definite(f.a, strictly=False):
        return False
    pieces = {atom: atom.args if atom.op == "max" else (atom.args[0], -atom.args[0]) for atom in others}
    return all(
        atom.op in ("abs", "max") and at_most(0, others[atom]) and all(_is_convex(each, x) for each in pieces[atom])
        for atom in others
    )


def _at_corners(value: Term, ball: _Ball) -> Optimum:
    """A convex function is largest at a corner of a cube or of a cross-polytope."""
    size, ends = len(ball.x), (ball.radius, -ball.radius)
    if not (is_zero(ball.p - 1) or (is_infinite(ball.p) and size <= _MOST_CORNERS)) or not _is_convex(value, ball.x):
        raise NoForm
    axes = [row * end for row in linear.identity(size) for end in ends]
    corners = product(ends, repeat=size) if is_infinite(ball.p) else axes
    return Optimum(maximum(*(at_all(value, ball.x, corner) for corner in corners)))


def _bilinear(value: Value, x: list[Variable], balls: list[_Ball]) -> Optimum:
    both, size = [*balls[0].x, *balls[1].x], len(balls[0].x)
    f, euclidean = quadratic(value, both), all(is_zero(ball.p - 2) for ball in balls)
    if not (euclidean and Counter(both) == Counter(x) and vanishes(f.b, f.a[:size, :size], f.a[size:, size:])):
        raise NoForm
    return Optimum(f.c + balls[0].radius * balls[1].radius * spectra.operator_norm(2 * f.a[:size, size:]))


def _ratio(value: Value, x: list[Variable]) -> Optimum:
    """Of two quadratic forms, or of their roots."""
    factors = value.args if isinstance(value, Term) and value.op == "mul" else ()
    below = [each for each in factors if isinstance(each, Term) and each.op == "pow" and each.args[1] in (-1, -HALF)]
    if len(below) != 1:
        raise NoForm
    bottom, exponent = below[0].args
    top = value.at(dict(zip(x, x, strict=True)), {below[0]: ONE})
    if exponent == -1 and _root_of(bottom) is None:
        return largest_ratio(quadratic(top, x), quadratic(bottom, x))
    # A ratio that scaling leaves alone has the same supremum on the sphere of its denominator.
    f, others = parts(top, x)
    if not (vanishes(f.a, f.c) and all(_is_like_a_norm(atom, x) for atom in others)):
        raise NoForm
    square: Value = bottom if exponent != -1 else _root_of(bottom)
    sphere = quadratic(square, x)
    if not vanishes(sphere.b, sphere.c):
        raise NoForm
    return Optimum(_largest(top, x, _Set([], [square - 1], [])).value)


def _is_like_a_norm(atom: Term, x: list[Variable]) -> bool:
    """Whether it scales as its variables do."""
    f = quadratic(atom.args[0], x)
    return vanishes(f.b, f.c) if _root_of(atom) is not None else atom.op == "abs" and vanishes(f.a, f.c)


def _is_never_negative(value: Value, x: list[Variable]) -> bool:
    terms = value.args if isinstance(value, Term) and value.op == "add" else (value,)
    if all(each.op == "pow" and each.args[1] == 2 if isinstance(each, Term) else at_most(0, each) for each in terms):
        return True
    return _is_convex(value, x) and at_most(_largest(-value, x, _Set([], [], [])).value, 0)


def _through_one_atom(value: Value, x: list[Variable], where: _Set) -> Optimum:
    """Of a root, which keeps the order, or of an absolute value or a maximum, which is the larger of two."""
    f, others = parts(value, x)
    if len(others) != 1:
        raise NoForm
    ((atom, factor),) = others.items()
    side, rest = compare(factor, 0), value - factor * atom
    if (inside := _root_of(atom)) is not None and vanishes(f.a, f.b) and side in (LESS, GREATER):
        sign = 1 if side == GREATER else -1
        if not _is_never_negative(inside, x):
            raise NoForm
        found = _largest(sign * inside, x, where)
        return replace(found, value=f.c + factor * power(maximum(sign * found.value, ZERO), HALF))
    if atom.op not in ("abs", "max") or side != GREATER:
        raise NoForm
    pieces = atom.args if atom.op == "max" else (atom.args[0], -atom.args[0])
    return Optimum(maximum(*(_largest(rest + factor * piece, x, where).value for piece in pieces)))


def _largest(value: Value, x: list[Variable], where: _Set) -> Optimum:
    limits = [*where.below, *where.level]
    if len(x) == 1 and (limits or where.punctured) and not where.strict:
        steps = [*(step("ge", -each) for each in where.below), *(step("eq", each) for each in where.level)]
        return over_reals(value, math.prod(steps, start=1 - step("eq", x[0]) if where.punctured else ONE), x[0])
    if where.punctured:
        if limits:
            raise NoForm
        return _ratio(value, x)
    methods = [lambda: _through_one_atom(value, x, where)]
    if not limits:
        methods.append(lambda: over_space(quadratic(value, x)))
    if len(limits) == 1:
        solid = bool(where.below)
        methods.append(lambda: over_ellipsoid(quadratic(value, x), quadratic(_squared(limits[0], x), x), solid=solid))
    if not where.strict:
        methods.append(lambda: _negated(least(-value, x, where.below, where.level)))
    if len(limits) == len(where.balls) == 1 and (ball := where.balls[0]).x == x:
        methods.append(lambda: over_norm_ball(quadratic(value, x), ball.p, ball.radius))
        methods.append(lambda: _at_corners(value, ball))
    if len(limits) == len(where.balls) == 2:
        methods.append(lambda: _bilinear(value, x, where.balls))
    for method in methods:
        with suppress(NoForm):
            found = method()
            return Optimum(found.value) if where.strict else found
    raise NoForm


def _negated(found: Optimum) -> Optimum:
    return replace(found, value=-found.value)


def _on_line(tree: Node, env: Environment, side: int) -> Optimum:
    span = range_of(tree, 0, env)
    if span.members is not None or not (is_number(span.low) and is_number(span.high)):
        raise NoForm
    x = Variable(span.low, span.high, real=not span.integers)
    inner = {**env, tree.bound[0]: x}
    conditions = [each for each in conjuncts(tree.args[1]) if not _is_space(each, tree.bound[0])]
    allowed = evaluate(Node("indicator", (Node("and", tuple(conditions)),)), inner)
    value = linear.multiply(side * ONE, linear.scalar(evaluate(tree.args[2], inner)))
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

    def objective(point: Value) -> Value:
        return linear.multiply(side * ONE, linear.scalar(evaluate(tree.args[2], {**env, tree.bound[0]: point})))

    shape = np.shape(hull.corners[0])
    x = [Variable(real=True) for _ in range(math.prod(shape))]
    value = objective(arranged(iter(x), shape))
    if tree.op in ("sup", "inf") and _is_convex(value, x):
        return Optimum(maximum(*map(objective, hull.corners)))
    f, others = parts(value, x)
    if len(others) == 1 and vanishes(f.a, f.b) and at_most(next(iter(others.values())), 0):
        inside = _root_of(next(iter(others)))
        f, others = (f, others) if inside is None else parts(-inside, x)
    concave = all(map(is_number, f.a.flat)) and spectra.is_definite(-f.a, strictly=True)
    if concave and not others and vanishes(f.a - linear.identity(len(x)) * f.a[0, 0]):  # it falls with a distance
        nearest = hull.project(arranged(iter(over_space(f).point or ()), shape))
        return Optimum(objective(nearest), tuple(nearest.flat), unique=True)
    member, weights = hull.mixture()
    found = _largest(objective(member), weights, _Set([-w for w in weights], [sum(weights, ZERO) - 1], []))
    point = found.point and tuple(at_all(entry, weights, found.point) for entry in member.flat)
    return Optimum(found.value, point, found.unique or concave)  # the weights need not be unique, though the point is


def _solved(tree: Node, env: Environment, side: int) -> Optimum:
    if (hull := _hull(tree, env)) is not None:
        if interval := hull.as_interval():
            t = Variable(real=True)
            value = linear.scalar(evaluate(tree.args[2], {**env, tree.bound[0]: t}))
            return over_reals(linear.multiply(side * ONE, value), interval.indicator(t), t)
        return _over_hull(tree, hull, env, side)
    sizes = shapes(tree, env)
    if sizes == [()]:
        return _on_line(tree, env, side)
    count = sum(map(math.prod, sizes))
    scalars = (place for place, shape in enumerate(sizes) if not shape)
    if count > _MOST_VARIABLES or any(_is_discrete(tree, place, env) for place in scalars):
        raise NoForm
    x = [Variable(real=True) for _ in range(count)]
    entries = iter(x)
    inner = {**env, **{name: arranged(entries, shape) for name, shape in zip(tree.bound, sizes, strict=True)}}
    where = _feasible(tree, x, inner)
    return _largest(linear.multiply(side * ONE, linear.scalar(evaluate(tree.args[2], inner))), x, where)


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
        found = Optimum(in_closed_forms(lambda: _solved(tree, env, side).value))
    return found if side > 0 else _negated(found)
