"""Reads a proposition into a formula. A relation holds only where both of its sides are defined.

Five propositions are the prover's own:
    wherever(a, b)  b holds wherever a holds; unlike `implies`, it asks nothing where a is undefined
    unless(a)       a is false or undefined
    always(a)       a holds for every outcome; with the text "almost", it is to be shown but gives nothing
    defined(x)      the mean, supremum, integral, series or limit x exists and is finite
    invertible(A)
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from checks.language.notation import BOOLEAN
from checks.language.tree import MIRRORED, ORDERS, Node, node, num, sym
from checks.proof.algebra.scalars import NONNEGATIVE, POSITIVE
from checks.proof.algebra.terms import (
    Combination,
    Poly,
    Term,
    Untranslatable,
)
from checks.proof.translation.binders import canonical, variables
from checks.proof.translation.binding import INFINITY, forall, minus
from checks.proof.translation.domains import bounding, has_value
from checks.proof.translation.sets import ELEMENT, member, member_type

if TYPE_CHECKING:
    from checks.proof.translation.reader import Reader


# Propositions that are known only by being assumed or cited.
OPAQUE = ("sim", "independent", "property")


def read(reader: Reader, formula: Node, positive: bool) -> Term:
    table, op, args = reader.table, formula.op, formula.args
    if op in ("and", "or"):
        return (table.every if (op == "and") == positive else table.some)(reader.holds(a, positive) for a in args)
    if op == "not":
        return reader.holds(args[0], not positive)
    if op == "wherever":
        condition, consequence = reader.holds(args[0]), reader.holds(args[1], positive)
        return table.implies(condition, consequence) if positive else table.every([condition, consequence])
    if op == "unless":
        return table.negate(reader.holds(args[0]))
    if op in ("forall", "exists"):
        body = args[2] if positive else node("not", args[2])
        if (op == "forall") == positive:
            return _forall(reader, node("forall", args[0], args[1], body))
        return table.negate(_forall(reader, node("forall", args[0], args[1], node("unless", body))))
    if (plain := unfolded(reader, formula)) is not None:
        return reader.holds(plain, positive)
    relation = _relation(reader, formula)
    return table.every([*map(reader.holds, reader.domain(formula)), relation if positive else table.negate(relation)])


def unfolded(reader: Reader, formula: Node) -> Node | None:
    """The proposition in terms of simpler ones, if it has such a form."""
    op, args = formula.op, formula.args
    if op == "implies":
        return node("or", node("not", args[0]), args[1])
    if op == "iff":
        return node("and", node("implies", *args), node("implies", *args[::-1]))
    if op in ("ne", "notin"):
        return node("not", node("eq" if op == "ne" else "in", *args))
    if op in ("supset", "prec", "preceq"):
        return node(MIRRORED[op], *args[::-1])
    if op == "subset":
        element = reader.table.fresh(ELEMENT, member_type(reader, formula))
        inclusion = forall([element], [node("in", sym(element), args[0])], node("in", sym(element), args[1]))
        return node("and", *reader.domain(formula), inclusion)
    if op in ORDERS and INFINITY in args:
        finite = args[0] if op in ("lt", "le") else args[1]
        return None if finite == INFINITY else node("eq", finite, finite)
    return None


def _forall(reader: Reader, formula: Node) -> Term:
    binder = canonical(reader, formula)
    condition, body = reader.holds(bounding(reader, binder.args[1])), reader.holds(binder.args[2])
    whole = reader.table.implies(condition, body)
    if not whole.free.intersection(binder.bound):
        return whole
    term = reader.table.term("forall", variables(reader, binder), condition, body, type=BOOLEAN)
    reader.origins.setdefault(term, formula)
    return term


def _relation(reader: Reader, formula: Node) -> Term:
    table, op, args = reader.table, formula.op, formula.args
    if op == "always":
        inside = reader.holds(args[0])
        if inside == table.true or not (formula.text or inside.free & table.random):
            return inside
        return table.every([table.term("always", inside, type=BOOLEAN), *([] if formula.text else [inside])])
    if op == "defined":
        return has_value(reader, args[0])
    if op == "invertible":
        regular = node("ne", node("det", args[0]), num(0))
        return table.true if reader.arrays.invertible(reader.array(args[0])) else reader.holds(regular)
    if op == "in":
        collection = reader.value(args[1])
        if not isinstance(collection, Term):
            raise Untranslatable("a set is expected")
        return member(reader, reader.value(args[0]), collection)
    if op not in ("eq", "succ", "succeq", "sym", "apply", "index", *ORDERS, *OPAQUE):
        raise Untranslatable(f"it has no rules for {formula.text or op}")
    values = [reader.value(arg) for arg in args]
    if op in ("eq", "succ", "succeq", *ORDERS) and not any(isinstance(value, Term) for value in values):
        gap = reader.value(minus(*(args[::-1] if op in ("lt", "le") else args)))
        if isinstance(gap, Poly):
            return reader.scalars.compare({"lt": "gt", "le": "ge", "succ": "gt", "succeq": "ge"}.get(op, op), gap)
        assert isinstance(gap, Combination)
        if op == "eq":
            return reader.arrays.vanishes(gap)
        if op not in ORDERS:
            shown = reader.arrays.definiteness(gap) >= (POSITIVE if op == "succ" else NONNEGATIVE)
            return table.true if shown else table.term(op, gap, type=BOOLEAN)
    if op == "eq" and values[0] == values[1]:
        return table.true
    if op in ("sym", "apply", "index"):
        atom = reader.value(formula)
        if not isinstance(atom, Term) or atom.type.kind != "boolean":
            raise Untranslatable("a proposition is expected")
        return atom
    if op in ("eq", *ORDERS):
        # Arguments that are polynomials belong to comparisons, so these get a name of their own.
        return table.term("apply", table.term("sym", text=op), *reader.arrays.arguments(*values), type=BOOLEAN)
    return table.term(op, *reader.arrays.arguments(*values), text=formula.text, type=BOOLEAN)
