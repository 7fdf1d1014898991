"""Quadratic functions of several numbers, and their suprema over the whole space and over balls."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from checks.values.arrays import linear, spectra
from checks.values.arrays.linear import Array, Numeric, inner, matmul
from checks.values.functions import power, sqrt
from checks.values.numbers import (
    EQUAL,
    GREATER,
    HALF,
    INFINITY,
    ONE,
    ZERO,
    Number,
    at_most,
    compare,
    is_infinite,
    is_number,
    is_zero,
    maximum,
    reciprocal,
)
from checks.values.optima.optimum import NoForm, Optimum
from checks.values.terms import Compound, Variable, assembled, expand


@dataclass(frozen=True)
class Quadratic:
    """x^T a x + b^T x + c, with a symmetric. The coefficients may be terms in other variables."""

    a: Array
    b: Array
    c: Number

    def __neg__(self) -> Quadratic:
        return Quadratic(-self.a, -self.b, -self.c)


def parts(value: Number, x: list[Variable]) -> tuple[Quadratic, dict[Compound, Number]]:
    """The quadratic part, and the multiple of each other atom that the variables enter."""
    places: dict[Compound, int] = {each: k for k, each in enumerate(x)}
    a, b, c = np.full((len(x), len(x)), ZERO), np.full(len(x), ZERO), ZERO
    others: dict[Compound, Number] = {}
    for monomial, factor in expand(value).items():
        atoms = [atom for atom, count in monomial if not atom.variables.isdisjoint(places) for _ in range(count)]
        if outer := tuple(pair for pair in monomial if pair[0].variables.isdisjoint(places)):
            factor = factor * assembled(outer)
        if not atoms:
            c += factor
        elif len(atoms) == 1 and atoms[0] in places:
            b[places[atoms[0]]] += factor
        elif len(atoms) == 1:
            others[atoms[0]] = others.get(atoms[0], ZERO) + factor
        elif len(atoms) == 2 and all(atom in places for atom in atoms):
            i, j = (places[atom] for atom in atoms)
            a[i, j] += factor * HALF
            a[j, i] += factor * HALF
        else:
            raise NoForm
    return Quadratic(a, b, c), others


def quadratic(value: Number, x: list[Variable]) -> Quadratic:
    found, others = parts(value, x)
    if others or not all(map(is_number, found.a.flat)):
        raise NoForm
    return found


def pieces_of(atom: Compound) -> tuple[Number, ...]:
    """What a maximum, or an absolute value, is the largest of."""
    return atom.args if atom.op == "max" else (atom.args[0], -atom.args[0])


def vanishes(*arrays: Numeric) -> bool:
    return all(map(is_zero, linear.entries(arrays)))


def over_space(f: Quadratic) -> Optimum:
    if spectra.is_definite(-f.a, strictly=True):
        point = matmul(linear.inverse(f.a), f.b) * -HALF
        return Optimum(f.c + inner(f.b, point) * HALF, tuple(point), unique=True)
    if spectra.definite(-f.a, strictly=False).false:
        return Optimum(INFINITY)
    raise NoForm


def over_norm_ball(f: Quadratic, p: Number, radius: Number) -> Optimum:
    """Of a linear function, by Hölder's inequality."""
    if not (vanishes(f.a) and at_most(1, p)):
        raise NoForm
    conjugate = ONE if is_infinite(p) else INFINITY if is_zero(p - 1) else p * reciprocal(p - 1)
    return Optimum(f.c + radius * linear.norm(f.b, conjugate))


def over_ellipsoid(f: Quadratic, limit: Quadratic, *, solid: bool) -> Optimum:
    """Over the set where `limit` is zero, or with `solid` at most zero."""
    if not spectra.is_definite(limit.a, strictly=True):
        raise NoForm
    inverse = linear.inverse(limit.a)
    centre = matmul(inverse, limit.b) * -HALF
    square = -limit.c - inner(limit.b, centre) * HALF  # of the radius
    if compare(square, 0) != GREATER:
        raise NoForm
    slope = f.b + 2 * matmul(f.a, centre)
    level = f.c + inner(f.b + slope, centre) * HALF
    curvatures = matmul(inverse, f.a)
    if vanishes(slope):
        return Optimum(level + square * maximum(*spectra.eigenvalues(curvatures), *[ZERO] * solid))
    if not vanishes(curvatures - linear.identity(len(slope)) * (curvature := curvatures[0, 0])):
        raise NoForm
    # In the metric of the ellipsoid, the function is curvature t^2 + steepness t along its best direction.
    direction = matmul(inverse, slope)
    steepness, reach = sqrt(inner(slope, direction)), sqrt(square)
    if solid and not at_most(0, curvature) and at_most(inner(slope, direction), 4 * power(curvature, 2) * square):
        return over_space(f)
    value = level + curvature * square + steepness * reach
    if not is_number(steepness) or compare(steepness, 0) & EQUAL:
        return Optimum(value)
    return Optimum(value, tuple(centre + direction * (reach * reciprocal(steepness))), unique=True)


def largest_ratio(top: Quadratic, bottom: Quadratic) -> Optimum:
    """Of two quadratic forms, away from zero."""
    if not vanishes(top.b, top.c, bottom.b, bottom.c):
        raise NoForm
    return over_ellipsoid(top, Quadratic(bottom.a, bottom.b, -ONE), solid=False)
