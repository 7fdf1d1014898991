"""Which means are finite, by Hölder's inequality.

The weight of a variable is 1/p if its moment of order p is finite, and zero if it is bounded. Weights add in a product,
and a mean is finite if its weight is at most one.
"""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from math import inf
from typing import TYPE_CHECKING

from checks.language.notation import BOOLEAN, REAL
from checks.language.tree import conjuncts
from checks.proof.algebra.terms import (
    ONE,
    Combination,
    Poly,
    Rational,
    Term,
    Untranslatable,
    Value,
    combinations,
    lift,
    polys,
    single,
    split,
    terms,
    tree,
)
from checks.proof.translation.averages import independent_parts
from checks.proof.translation.binders import array_type
from checks.proof.translation.binding import INFINITY, bounds
from checks.proof.translation.sets import is_bounded

if TYPE_CHECKING:
    from checks.proof.translation.reader import Reader

# The weight of a variable that has all its moments.
SLIGHT = Fraction(1, 10**6)
BOUNDED = frozenset({"indicator", "sin", "cos", "Phi", "arctan"})
# These grow no faster than their greatest argument, and those no faster than the product of their arguments.
LINEAR = frozenset({"abs", "max", "min", "group", "floor"})
MULTILINEAR = frozenset({"inner", "tr", "norm"})


def integrable(reader: Reader, value: Value) -> Term:
    """That each term has a finite mean. This is enough for their sum, but does not follow from its being finite."""

    def finite(part: Value) -> Term:
        type = array_type(part) if isinstance(part, Combination) else REAL
        mean = reader.table.term("expect", *reader.arrays.arguments(_unsigned(reader, part)), type=type)
        return reader.table.term("defined", mean, type=BOOLEAN)

    return reader.table.every(map(finite, doubtful(reader, value)))


def _unsigned(reader: Reader, part: Value) -> Value:
    """Absolute values make no difference to a mean's being finite."""
    if not isinstance(part, Poly):
        return part
    bare = (polys(x)[0].atom if x.op == "abs" and k % 1 == 0 else None for x, k in part[0][0])
    return reader.scalars.mul(*(lift(inner or x, k) for inner, (x, k) in zip(bare, part[0][0], strict=True)))


def doubtful(reader: Reader, value: Value) -> list[Value]:
    """The terms whose means are not evidently finite, without their coefficients."""
    random = reader.table.random
    if isinstance(value, Poly):
        whole = [single(monomial) for monomial in split(value, random) if monomial]
        parts: list[Value] = [
            part for each in whole if weight(reader, each) > 1 for part in independent_parts(reader, each)
        ]
    elif isinstance(value, Combination):
        parts = [replace(value, parts=((word, single(m)),)) for word, c in value.parts for m in split(c, random)]
    else:
        raise Untranslatable("a mean of sets or functions")
    closed = [atom.args[0] for atom in reader.definitions if atom.op == "expect"]
    return [part for part in parts if weight(reader, part) > 1 and part not in closed]


def weight(reader: Reader, value: Value) -> Rational | float:
    random = reader.table.random
    if not value.free & random:
        return 0
    if isinstance(value, Poly):
        return max(
            sum(k * weight(reader, atom) if k > 0 else inf for atom, k in monomial if atom.free & random)
            for monomial, _ in value
        )
    if isinstance(value, Combination):
        return max(weight(reader, c) + sum(weight(reader, x) for x, _ in word) for word, c in value.parts)
    return min(reader.weights.get(value, inf), _by_form(reader, value))


def _by_form(reader: Reader, atom: Term) -> Rational | float:
    op, assumed = atom.op, reader.assumed
    if op == "sym":
        bounded = assumed.has(atom.text, "bounded") or _between_bounds(reader, atom)
        members = [own for x, own in reader.weights.items() if x.op == "index" and tree(x.args[0]) == tree(atom)]
        alike = min(members) if members and atom.text in assumed.alike else inf
        return 0 if bounded else min(alike, SLIGHT if atom.text in assumed.light else inf)
    if op in BOUNDED:
        return 0
    weights = [weight(reader, arg) for arg in atom.args]
    varying = [k for k, arg in enumerate(atom.args) if arg.free & reader.table.random]
    if op in LINEAR or (op in MULTILINEAR and (op != "norm" or varying == [0])):
        return max(weights) if op in LINEAR else sum(weights)
    if op == "apply" and varying != [0]:
        name = terms(atom)[0].text if terms(atom) and 0 not in varying else ""
        return 0 if assumed.has(name, "bounded") else max(weights) if assumed.has(name, "lipschitz") else inf
    if op in ("apply", "index", "slice"):
        return weights[0] if varying == [0] else inf
    if op == "conditional":
        return weights[0] if weights[0] <= 1 else inf
    if op == "project" or (op in ("width", "support") and is_bounded(terms(atom)[0])):
        return weights[1] if varying == [1] else inf
    counted = atom.text == "range" or (op in ("sup", "inf") and _is_listed(reader, atom))
    if counted and varying == [len(weights) - 1]:
        return weights[-1]
    return 0 if op == "exp" and weights == [0] else inf


def _is_listed(reader: Reader, extremum: Term) -> bool:
    origin = reader.origins[extremum]
    ends = [end for name in origin.bound for end in bounds(name, conjuncts(origin.args[1]))[:2]]
    whole = all(reader.table.type(name).kind == "integer" for name in origin.bound)
    return whole and all(end and INFINITY not in end.walk() and end.free.isdisjoint(origin.bound) for end in ends)


def _between_bounds(reader: Reader, atom: Term) -> bool:
    lines = (split(poly, reader.table.random) for poly in reader.scalars.signs)
    slopes = {line[own].number for line in lines if (own := ((atom, 1),)) in line and line.keys() <= {(), own}}
    return {slope > 0 for slope in slopes if slope} == {True, False}


def leading(reader: Reader, value: Value) -> Value | None:
    """The only doubtful term of a variable, or the highest power among them. It has a mean if the whole has."""
    parts = doubtful(reader, value)
    if not isinstance(value, Poly):
        lone = isinstance(value, Combination) and len(value.parts) == 1 and value.parts[0][1].number
        return value if lone else None
    coefficients = {single(m): c for m, c in split(value, reader.table.random).items()}
    monomials = [part[0][0] for part in parts if isinstance(part, Poly) and part in coefficients]
    powers = all(len(m) == 1 and m[0][0] == monomials[0][0][0] and m[0][1] > 0 for m in monomials)
    unsplit = all(
        len(independent_parts(reader, part)) == 1 for part in coefficients if part != ONE and weight(reader, part) > 1
    )
    if not monomials or not unsplit or not (powers or len(monomials) == 1):
        return None
    top = single(max(monomials))
    return top if reader.scalars.is_nonzero(coefficients[top]) else None


def weights_from(reader: Reader, power: Poly, own: Rational) -> dict[Term, Rational]:
    """Given the weight of a power of one atom, that of the atom and of what it measures."""
    random = reader.table.random
    varying = [(monomial, c) for monomial, c in split(power, random).items() if monomial]
    if len(varying) != 1 or len(varying[0][0]) != 1 or not reader.scalars.is_nonzero(varying[0][1]):
        return {}
    ((atom, order),) = varying[0][0]
    if order < 0:
        return {}
    found: dict[Term, Rational] = {atom: Fraction(own) / order}
    if atom.op in ("abs", "group"):
        return found | weights_from(reader, polys(atom)[0], found[atom])
    if (
        atom.op == "inner"
        and len(vectors := set(combinations(atom))) == 1
        and len(word := vectors.pop().parts[0][0]) == 1
    ):
        return found | {word[0][0]: Fraction(found[atom]) / 2}
    return found
