"""Membership of a set, in terms of simpler sets or of numbers."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from checks.language.notation import BOOLEAN, REAL, Type
from checks.language.tree import Node, node
from checks.proof.algebra.terms import Combination, Poly, Term, Value, polys, terms, tree
from checks.proof.translation.binding import instantiate, minus

if TYPE_CHECKING:
    from checks.proof.translation.reader import Reader

# The name of the arbitrary member by which one set is shown to lie in another.
ELEMENT = r"\xi"
SETS = frozenset({"ball", "cap", "cup", "space", "interval", "set", "setof", "domain", "setminus"})


def member_type(reader: Reader, inclusion: Node) -> Type:
    for part in inclusion.walk():
        if part.op == "space":
            return Type("vector" if len(part.args) == 1 else "matrix", part.args)
        if part.op == "setof" and reader.table.type(part.bound[0]).kind != "integer":
            return reader.table.type(part.bound[0])
        listed = part.op == "set" and part.args and isinstance(reader.value(part.args[0]), Poly)
        if listed or part.op in ("interval", "domain", "setof"):
            return REAL
    sizes = {type.shape for type in reader.table.types.values() if type.kind == "vector"}
    usual = Type("vector", sizes.pop() if len(sizes) == 1 else ())
    return replace(reader.table.types.get(ELEMENT, usual), random=False)


def member(reader: Reader, x: Value, collection: Term) -> Term:
    table, op, args = reader.table, collection.op, collection.args
    point = tree(x)

    def inside(element: Node, smaller: Value) -> Term:
        assert isinstance(smaller, Term)
        return member(reader, reader.value(element), smaller)

    def atom() -> Term:
        return table.term("in", *reader.arrays.arguments(x), collection, type=BOOLEAN)

    if op in ("cap", "cup"):
        return (table.every if op == "cap" else table.some)(member(reader, x, part) for part in terms(collection))
    if op == "ball":
        return reader.scalars.compare("ge", polys(collection)[0].minus(reader.number(node("norm", point))))
    if op == "setminus":
        return table.every([inside(point, args[0]), table.negate(inside(point, args[1]))])
    if op == "set":
        return table.some(reader.holds(node("eq", point, tree(arg))) for arg in args)
    if op == "setof" and len((origin := reader.origins[collection]).bound) == 1:
        whole = [node("in", point, Node("domain", text="Z"))] * (table.type(origin.bound[0]).kind == "integer")
        return reader.holds(node("and", *whole, instantiate(origin.args[1], {origin.bound[0]: point}, table)))
    if op == "add" and len(args) == 2 and len(terms(collection)) == 1:
        shift = next(arg for arg in args if not isinstance(arg, Term))
        return inside(minus(point, tree(shift)), terms(collection)[0])
    if op == "mul" and len(args) == 2 and isinstance(args[0], Poly):
        flat = reader.scalars.compare("eq", args[0])
        scaled = inside(node("div", point, tree(args[0])), args[1])
        return table.some([table.every([table.negate(flat), scaled]), table.every([flat, atom()])])
    if op == "interval" and isinstance(x, Poly):
        gaps = [
            (x.minus(end) if k == 0 else end.minus(x), collection.text[k])
            for k, end in enumerate(args)
            if isinstance(end, Poly)
        ]
        return table.every(reader.scalars.compare("ge" if bracket in "[]" else "gt", gap) for gap, bracket in gaps)
    if op == "domain" and isinstance(x, Poly):
        integer = (
            table.true
            if collection.text == "R" or reader.scalars.is_integer(x)
            else reader.scalars.compare("eq", x.minus(reader.scalars.floor(x)))
        )
        return table.every([integer, reader.scalars.compare("ge", x) if collection.text == "N" else table.true])
    if op == "space" and isinstance(x, Combination) and x.kind == ("vector" if len(args) == 1 else "matrix"):
        sizes = [(known, size) for known, size in zip(x.shape, polys(collection), strict=False) if known is not None]
        if len(sizes) == len(args):
            return table.every(reader.scalars.compare("eq", known.minus(size)) for known, size in sizes)
    return atom()


def is_bounded(collection: Term) -> bool:
    parts = terms(collection)
    if collection.op == "cap":
        return any(map(is_bounded, parts))
    return collection.op in ("ball", "set") or (collection.op in ("cup", "add", "mul") and all(map(is_bounded, parts)))
