"""The supremum of a term in several variables, by the first method that suits its form and its set."""

import math
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import product

from checks.values.arrays import linear, spectra
from checks.values.functions import power
from checks.values.numbers import (
    GREATER,
    HALF,
    LESS,
    ONE,
    ZERO,
    Number,
    at_most,
    compare,
    is_infinite,
    is_number,
    is_zero,
    maximum,
)
from checks.values.optima.feasible import Constraints, NormBound
from checks.values.optima.line import over_reals
from checks.values.optima.optimum import NoForm, Optimum
from checks.values.optima.programs import least
from checks.values.optima.quadratics import (
    largest_ratio,
    over_ellipsoid,
    over_norm_ball,
    over_space,
    parts,
    pieces_of,
    quadratic,
    vanishes,
)
from checks.values.terms import Compound, Variable, as_term, at_all, step

_MOST_CORNERS = 6


def root_of(value: Number) -> Number | None:
    return (
        value.args[0] if isinstance(value, Compound) and value.op == "pow" and is_zero(value.args[1] - HALF) else None
    )


def _squared(limit: Number, x: list[Variable]) -> Number:
    """The limit with no root, if it is a positive multiple of one less a positive number."""
    f, others = parts(limit, x)
    if len(others) == 1 and vanishes(f.a, f.b):
        ((atom, factor),) = others.items()
        if (inside := root_of(atom)) is not None and (compare(factor, 0), compare(f.c, 0)) == (GREATER, LESS):
            return inside * power(factor, 2) - power(f.c, 2)
    return limit


def is_convex(value: Number, x: list[Variable]) -> bool:
    if (inside := root_of(value)) is not None:
        f = quadratic(inside, x)
        return vanishes(f.b, f.c) and spectra.is_definite(f.a, strictly=False)
    f, others = parts(value, x)
    if not all(map(is_number, f.a.flat)) or not spectra.is_definite(f.a, strictly=False):
        return False
    return all(
        atom.op in ("abs", "max") and at_most(0, others[atom]) and all(is_convex(each, x) for each in pieces_of(atom))
        for atom in others
    )


def _at_corners(value: Number, ball: NormBound) -> Optimum:
    """A convex function is largest at a corner of a cube or of a cross-polytope."""
    size, ends = len(ball.x), (ball.radius, -ball.radius)
    if not (is_zero(ball.p - 1) or (is_infinite(ball.p) and size <= _MOST_CORNERS)) or not is_convex(value, ball.x):
        raise NoForm
    axes = [row * end for row in linear.identity(size) for end in ends]
    corners = product(ends, repeat=size) if is_infinite(ball.p) else axes
    return Optimum(maximum(*(at_all(value, ball.x, corner) for corner in corners)))


def _bilinear(value: Number, x: list[Variable], balls: list[NormBound]) -> Optimum:
    both, size = [*balls[0].x, *balls[1].x], len(balls[0].x)
    f, euclidean = quadratic(value, both), all(is_zero(ball.p - 2) for ball in balls)
    if not (euclidean and Counter(both) == Counter(x) and vanishes(f.b, f.a[:size, :size], f.a[size:, size:])):
        raise NoForm
    return Optimum(f.c + balls[0].radius * balls[1].radius * spectra.operator_norm(2 * f.a[:size, size:]))


def _ratio(value: Number, x: list[Variable]) -> Optimum:
    """Of two quadratic forms, or of their roots."""
    factors = value.args if isinstance(value, Compound) and value.op == "mul" else ()
    below = [
        each for each in factors if isinstance(each, Compound) and each.op == "pow" and each.args[1] in (-1, -HALF)
    ]
    if len(below) != 1:
        raise NoForm
    bottom, exponent = below[0].args
    top = as_term(value).at(dict(zip(x, x, strict=True)), {below[0]: ONE})
    if exponent == -1 and root_of(bottom) is None:
        return largest_ratio(quadratic(top, x), quadratic(bottom, x))
    # A ratio that scaling leaves alone has the same supremum on the sphere of its denominator.
    f, others = parts(top, x)
    if not (vanishes(f.a, f.c) and all(_is_like_a_norm(atom, x) for atom in others)):
        raise NoForm
    root = root_of(bottom) if exponent == -1 else None
    square = bottom if root is None else root
    sphere = quadratic(square, x)
    if not vanishes(sphere.b, sphere.c):
        raise NoForm
    return Optimum(largest(top, x, Constraints([], [square - 1], [])).value)


def _is_like_a_norm(atom: Compound, x: list[Variable]) -> bool:
    """Whether it scales as its variables do."""
    f = quadratic(atom.args[0], x)
    return vanishes(f.b, f.c) if root_of(atom) is not None else atom.op == "abs" and vanishes(f.a, f.c)


def _is_never_negative(value: Number, x: list[Variable]) -> bool:
    terms = value.args if isinstance(value, Compound) and value.op == "add" else (value,)
    if all(
        each.op == "pow" and each.args[1] == 2 if isinstance(each, Compound) else at_most(0, each) for each in terms
    ):
        return True
    return is_convex(value, x) and at_most(largest(-value, x, Constraints([], [], [])).value, 0)


def _through_one_atom(value: Number, x: list[Variable], where: Constraints) -> Optimum:
    """Of a root, which keeps the order, or of an absolute value or a maximum, which is the larger of two."""
    f, others = parts(value, x)
    if len(others) != 1:
        raise NoForm
    ((atom, factor),) = others.items()
    side, rest = compare(factor, 0), value - factor * atom
    if (inside := root_of(atom)) is not None and vanishes(f.a, f.b) and side in (LESS, GREATER):
        sign = 1 if side == GREATER else -1
        if not _is_never_negative(inside, x):
            raise NoForm
        found = largest(sign * inside, x, where)
        return replace(found, value=f.c + factor * power(maximum(sign * found.value, ZERO), HALF))
    if atom.op not in ("abs", "max") or side != GREATER:
        raise NoForm
    return Optimum(maximum(*(largest(rest + factor * piece, x, where).value for piece in pieces_of(atom))))


def largest(value: Number, x: list[Variable], where: Constraints) -> Optimum:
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
        methods.append(lambda: negated(least(-value, x, where.below, where.level)))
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


def negated(found: Optimum) -> Optimum:
    return replace(found, value=-found.value)
