"""Reads what binds symbols into its normal form: sums linearly, and the rest as atoms."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from itertools import count
from typing import TYPE_CHECKING

from checks.language.notation import INTEGER, REAL, SET, Type, function
from checks.language.tree import Node, conjuncts, node, substitute, sym
from checks.proof.algebra.scalars import NONNEGATIVE, UNKNOWN
from checks.proof.algebra.terms import (
    ONE,
    ZERO,
    Combination,
    Poly,
    Term,
    Untranslatable,
    Value,
    children,
    combinations,
    constant,
    lift,
    polys,
    single,
    split,
    terms,
    tree,
)
from checks.proof.translation.binding import INFINITY, bounds, minus

if TYPE_CHECKING:
    from checks.proof.translation.reader import Reader

MAX_UNROLLED = 40


def linearly(reader: Reader, body: Value, names: frozenset[str], total: Callable[[Value], Value], mass: Poly) -> Value:
    """Apply a linear operation over `names`, which multiplies whatever is free of them by `mass`."""
    if isinstance(body, Poly):
        parts = [(total(single(m)) if m else mass, c) for m, c in split(body, names).items()]
        return ZERO.plus(*(reader.scalars.mul(part, c) for part, c in parts if isinstance(part, Poly)))
    if not isinstance(body, Combination):
        raise Untranslatable("a sum or a mean of sets or functions")
    if body.kind == "row":
        column = linearly(reader, reader.arrays.transpose(body), names, total, mass)
        assert isinstance(column, Combination)
        return reader.arrays.transpose(column)
    arrays = [replace(body, parts=())]
    for word, coefficient in body.parts:
        for monomial, c in split(coefficient, names).items():
            part = replace(body, parts=((word, single(monomial)),))
            summed = total(part) if part.free & names else reader.arrays.scale(part, mass)
            assert isinstance(summed, Combination)
            arrays.append(reader.arrays.scale(summed, c))
    return reader.arrays.add(arrays)


def canonical(reader: Reader, binder: Node) -> Node:
    """The binder with names that depend on nothing but their types, so that equal binders are equal terms."""
    renaming, taken = {}, set(binder.free)
    for name in binder.bound:
        type = reader.table.type(name)
        renaming[name] = sym(_unused(reader, type, taken))
        taken.add(renaming[name].text)
    scope = 2 if binder.op in ("integral", "limit") else len(binder.args)
    return binder.with_args(substitute(arg, renaming) if k < scope else arg for k, arg in enumerate(binder.args))


def _unused(reader: Reader, type: Type, taken: set[str] | frozenset[str]) -> str:
    names = (f"{'i' if type == INTEGER else 'u'}#{k}:{type.kind}{type.shape or ''}" for k in count())
    name = next(name for name in names if name not in taken)
    reader.table.types[name] = type
    return name


def variables(reader: Reader, binder: Node) -> Term:
    symbols = (reader.table.term("sym", text=name, type=reader.table.type(name)) for name in binder.bound)
    return reader.table.term("tuple", *symbols, type=function())


def _binder(reader: Reader, expression: Node) -> Value:
    binder = canonical(reader, expression)
    inside = [reader.value(arg) for arg in binder.args[1:]]
    type = {"lambda": function(), "setof": SET}.get(binder.op, REAL)
    body = inside[0 if binder.op in ("integral", "limit") else -1]
    if type == REAL and not isinstance(body, Poly):
        raise Untranslatable(f"{binder.op} is applied to something other than numbers")
    term = reader.table.term(binder.op, variables(reader, binder), *inside, text=binder.text, type=type)
    reader.origins.setdefault(term, expression)
    return reader.wrap(term)


def _read_integral(reader: Reader, expression: Node) -> Value:
    """Linearly, if it is of functions with no formula. Any other is kept whole, for its closed form."""
    if len(expression.args) < 4:
        raise Untranslatable("an integral has no limits")
    binder = canonical(reader, expression)
    symbols, body, *ends = binder.args
    integrand, name = reader.number(body), frozenset(binder.bound)
    if not integrand:
        return ZERO
    if INFINITY in node("tuple", *ends).walk() or not any(is_abstract(atom, name) for atom in integrand.atoms):
        return _binder(reader, expression)
    if not (length := reader.number(minus(*ends[::-1]))):
        return ZERO

    def total(part: Value) -> Value:
        assert isinstance(part, Poly)
        result = _binder(reader, node("integral", symbols, tree(part), *ends))
        if isinstance(result, Poly) and result.atom and reader.scalars.sign(part) and reader.scalars.sign(length):
            reader.scalars.note(result, NONNEGATIVE)
        return result

    return linearly(reader, integrand, name, total, length)


def is_abstract(atom: Term, name: frozenset[str]) -> bool:
    """Whether the symbol is the argument of a function that has no formula."""
    return bool(atom.free & name) and (atom.op == "apply" or any(is_abstract(child, name) for child in children(atom)))


def _read_sum(reader: Reader, expression: Node) -> Value:
    name, *inner = expression.bound
    conditions, body = conjuncts(expression.args[1]), expression.args[2]
    own = [c for c in conditions if not c.free.intersection(inner)]
    lower, upper, rest = bounds(name, own)
    ends = [reader.value(end) for end in (lower, upper) if end is not None]
    whole = [end for end in ends if isinstance(end, Poly) and reader.scalars.is_integer(end)]
    if len(whole) < 2:
        return _binder(reader, expression)
    if inner:
        others = node("and", *(c for c in conditions if c not in own))
        body = node(expression.op, node("tuple", *map(sym, inner)), others, body)
    length = whole[1].minus(whole[0]).plus(ONE).number
    if expression.op == "sum":
        return _series(reader, name, whole[0], whole[1], node("mul", node("indicator", node("and", *rest)), body))
    if rest or length not in range(MAX_UNROLLED):
        return _binder(reader, expression)
    return reader.value(node("mul", *_unrolled(reader, name, whole[0], int(length or 0), body)))


def _unrolled(reader: Reader, name: str, lower: Poly, length: int, body: Node) -> list[Node]:
    return [substitute(body, {name: tree(lower.plus(constant(k)))}) for k in range(length)]


def _series(reader: Reader, name: str, lower: Poly, upper: Poly, body: Node) -> Value:
    length = upper.minus(lower).plus(ONE)
    if length.number in range(MAX_UNROLLED):
        return reader.value(node("add", *_unrolled(reader, name, lower, int(length.offset), body)))
    index = _unused(reader, INTEGER, body.free - {name} | lower.free | upper.free)
    variable = reader.table.term("sym", text=index, type=INTEGER)

    def total(part: Value) -> Value:
        if _unused(reader, INTEGER, part.free - {index} | lower.free | upper.free) != index:
            return _series(reader, index, lower, upper, tree(part))
        if isinstance(part, Poly) and (plainer := _without_indicator(reader, part, variable, lower, upper)) is not None:
            return plainer
        if isinstance(part, Poly) and (product := _by_components(reader, part, variable, lower, upper)) is not None:
            return product
        sign = min(reader.scalars.sign(part), NONNEGATIVE) if isinstance(part, Poly) else UNKNOWN
        type = array_type(part) if isinstance(part, Combination) else REAL
        variables = reader.table.term("tuple", variable, type=function())
        return reader.made("sum", variables, lower, upper, part, text="range", type=type, sign=sign)

    value = reader.value(substitute(body, {name: sym(index)}))
    if isinstance(value, Term) and value.type.kind == "function":
        point = sym(reader.table.fresh("t", REAL))
        pointwise = _series(reader, name, lower, upper, node("apply", body, point))
        return reader.value(node("lambda", node("tuple", point), tree(pointwise)))
    return linearly(reader, value, frozenset({index}), total, reader.scalars.extreme("max", [length, ZERO]))


def _without_indicator(reader: Reader, part: Poly, index: Term, lower: Poly, upper: Poly) -> Value | None:
    """The sum of a term with an indicator that picks one index, or that holds throughout the range."""
    scalars, table = reader.scalars, reader.table

    def within(place: Poly) -> Term:
        return table.every([scalars.compare("ge", place.minus(lower)), scalars.compare("ge", upper.minus(place))])

    for atom in (atom for atom in part.atoms if atom.op == "indicator" and dict(part[0][0])[atom] > 0):
        event, rest = terms(atom)[0], tree(single(factor for factor in part[0][0] if factor[0] != atom))
        if event == within(lift(index)):
            return _series(reader, index.text, lower, upper, rest)
        line = split(polys(event)[0], index.free) if event.op == "eq" else {}
        slope = line.pop(((index, 1),), ZERO).number
        if slope in (1, -1) and line.keys() <= {()} and scalars.is_integer(place := line.get((), ZERO).times(-slope)):
            chosen = reader.number(substitute(rest, {index.text: tree(place)}))
            if scalars.proper(chosen) == table.true:
                return scalars.mul(chosen, scalars.indicator(within(place)))
    return None


def _by_components(reader: Reader, part: Poly, index: Term, lower: Poly, upper: Poly) -> Poly | None:
    """A sum over all components of one or two vectors is an inner product."""
    vectors = []
    for atom, power in part[0][0]:
        if atom.op != "index" or polys(atom) != [lift(index)] or power not in (1, 2):
            return None
        vectors += combinations(atom) * int(power)
    if lower != ONE or len(vectors) > 2 or any(v.shape[0] != upper or index.text in v.free for v in vectors):
        return None
    return reader.arrays.inner(vectors[0], vectors[1] if len(vectors) == 2 else reader.arrays.ones(upper))


def summed_inner(reader: Reader, total: Term, other: Combination) -> Poly:
    lower, upper = polys(total)
    name = reader.table.fresh("i", INTEGER)
    body = substitute(tree(total.args[3]), {terms(terms(total)[0])[0].text: sym(name)})
    result = _series(reader, name, lower, upper, node("inner", body, tree(other)))
    assert isinstance(result, Poly)
    return result


def array_type(value: Combination) -> Type:
    sizes = value.shape[: 1 if value.kind == "vector" else 2]
    shape = () if None in sizes else tuple(tree(size) for size in sizes if size is not None)
    return Type("vector" if value.kind == "vector" else "matrix", shape)


RULES = {
    **dict.fromkeys(("sum", "prod"), _read_sum),
    **dict.fromkeys(("sup", "inf", "setof", "lambda", "limit"), _binder),
    "integral": _read_integral,
}
