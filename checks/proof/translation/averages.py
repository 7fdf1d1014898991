"""Reads means, probabilities and conditional means: linearly, and as products where variables are independent."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from checks.language.tree import Node, node
from checks.proof.algebra.scalars import NONNEGATIVE
from checks.proof.algebra.terms import ONE, Combination, Poly, Term, Value, children, lift, polys, terms, tree
from checks.proof.translation.binders import array_type, linearly

if TYPE_CHECKING:
    from checks.proof.translation.reader import Reader


def factors(reader: Reader, part: Poly) -> list[Poly]:
    """Those of a monomial, with an exponential of a sum and the indicator of an intersection taken apart."""
    scalars, found = reader.scalars, []
    for atom, power in part[0][0]:
        if atom.op == "exp":
            found += [scalars.exp(Poly([term]).times(power)) for term in polys(atom)[0]]
        elif atom.op == "indicator" and power > 0:
            event = terms(atom)[0]
            found += map(scalars.indicator, terms(event) if event.op == "and" else [event])
        else:
            found.append(lift(atom, power))
    return found


def independent_parts(reader: Reader, part: Poly) -> list[Poly]:
    """A monomial as a product of independent variables; it may be the only one."""
    pieces = factors(reader, part) if reader.assumed.families else []
    groups = reader.assumed.separated([piece.free & reader.table.random for piece in pieces])
    return [reader.scalars.mul(*(pieces[k] for k in group)) for group in groups] if len(groups) > 1 else [part]


def _probability(reader: Reader, expression: Node) -> Value:
    return _expectation(reader, node("expect", node("indicator", *expression.args)))


def _expectation(reader: Reader, expression: Node) -> Value:
    return linearly(reader, reader.value(*expression.args), reader.table.random, partial(_mean, reader), ONE)


def _mean(reader: Reader, part: Value) -> Value:
    """Of one monomial, or of one word."""
    if isinstance(part, Combination):
        return reader.made("expect", part, type=array_type(part))
    assert isinstance(part, Poly)
    if len(parts := independent_parts(reader, part)) > 1:
        return reader.scalars.mul(*(reader.number(node("expect", tree(each))) for each in parts))
    if all(atom.op == "indicator" and power > 0 for atom, power in part[0][0]):
        return reader.made("prob", reader.table.every(terms(atom)[0] for atom in part.atoms), sign=NONNEGATIVE)
    return reader.made("expect", part, sign=reader.scalars.sign(part))


def _conditional(reader: Reader, expression: Node) -> Value:
    """What the conditions determine is taken out, and what is independent of them has its plain mean."""
    body, conditions = expression.args
    if len(conditions.args) == 1 and conditions.args[0].op == "tuple":
        return reader.value(node("conditional", body, conditions.args[0]))
    scalars, random, given = reader.scalars, reader.table.random, reader.value(conditions)
    known = frozenset(condition.text for condition in conditions.args if condition.op == "sym")

    def mean(part: Value) -> Value:
        assert isinstance(part, Poly)
        pieces = factors(reader, part)
        outside = [piece for piece in pieces if _sources(piece, random) <= known]
        inside = scalars.mul(*(piece for piece in pieces if piece not in outside))
        if len(reader.assumed.separated([inside.free & random, given.free & random])) > 1 or not inside.free & random:
            return scalars.mul(*outside, reader.number(node("expect", tree(inside))))
        if inside.atom and inside.atom.op == "conditional" and _refines(inside.atom, conditions):
            return scalars.mul(*outside, reader.number(node("conditional", tree(inside.atom.args[0]), conditions)))
        rest = reader.made("conditional", inside, given, sign=min(scalars.sign(inside), NONNEGATIVE))
        assert isinstance(rest, Poly)
        return scalars.mul(*outside, rest)

    return linearly(reader, reader.number(body), random, mean, ONE)


def _refines(mean: Term, conditions: Node) -> bool:
    """Whether a conditional mean is given all these symbols and perhaps more."""
    return all(condition.op == "sym" and condition in tree(mean.args[1]).args for condition in conditions.args)


def _sources(value: Value, random: frozenset[str]) -> frozenset[str]:
    """The random symbols that the value is a function of."""
    if isinstance(value, Term) and (value.op in ("sym", "conditional") or not value.free & random):
        return (value.args[1] if value.op == "conditional" else value).free & random
    return frozenset().union(*(_sources(child, random) for child in children(value)))


RULES = {"prob": _probability, "expect": _expectation, "conditional": _conditional}
