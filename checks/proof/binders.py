"""Reads what binds symbols into its normal form: sums and means linearly, and the rest as atoms."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count

from checks.language.notation import INTEGER, REAL, SET, Type, function
from checks.language.tree import Node, conjuncts, node, substitute, sym
from checks.proof.binding import bounds
from checks.proof.scalars import NONNEGATIVE, UNKNOWN
from checks.proof.terms import (
    ONE,
    ZERO,
    Combination,
    Poly,
    Term,
    Unsupported,
    Value,
    combinations,
    constant,
    lift,
    polys,
    single,
    split,
    terms,
    tree,
)
from checks.proof.values import Values

MAX_UNROLLED = 40


class Binders(Values):
    def _read_prob(self, expression: Node) -> Value:
        event = self.holds(expression.args[0])
        return self.made("prob", event, sign=NONNEGATIVE) if event.free & self.table.random else self.indicator(event)

    def _read_expect(self, expression: Node) -> Value:
        def mean(part: Value) -> Value:
            if isinstance(part, Combination):
                return self.made("expect", part, type=_array_type(part))
            assert isinstance(part, Poly)
            if part.atom and part.atom.op == "indicator":
                return self.made("prob", *part.atom.args, sign=NONNEGATIVE)
            return self.made("expect", part, sign=min(self.sign(part), NONNEGATIVE))

        return self._linearly(self.value(expression.args[0]), self.table.random, mean, ONE)

    def _linearly(self, body: Value, names: frozenset[str], total: Callable[[Value], Value], mass: Poly) -> Value:
        """Apply a linear operation over `names`, which multiplies whatever is free of them by `mass`."""
        if isinstance(body, Poly):
            parts = [(total(single(m)) if m else mass, c) for m, c in split(body, names).items()]
            return ZERO.plus(*(self.mul(part, c) for part, c in parts if isinstance(part, Poly)))
        if not isinstance(body, Combination):
            raise Unsupported("a sum or a mean of sets or functions")
        if body.kind == "row":
            column = self._linearly(self.transpose(body), names, total, mass)
            assert isinstance(column, Combination)
            return self.transpose(column)
        arrays = [replace(body, parts=())]
        for word, coefficient in body.parts:
            for monomial, c in split(coefficient, names).items():
                part = replace(body, parts=((word, single(monomial)),))
                summed = total(part) if part.free & names else self.scale(part, mass)
                assert isinstance(summed, Combination)
                arrays.append(self.scale(summed, c))
        return self.add(arrays)

    def canonical(self, binder: Node) -> Node:
        """The binder with names that depend on nothing but their types, so that equal binders are equal terms."""
        renaming, taken = {}, set(binder.free)
        for name in binder.bound:
            type = self.table.type(name)
            renaming[name] = sym(self._unused(type, taken))
            taken.add(renaming[name].text)
        scope = 2 if binder.op in ("integral", "limit") else len(binder.args)
        return binder.with_args(substitute(arg, renaming) if k < scope else arg for k, arg in enumerate(binder.args))

    def _unused(self, type: Type, taken: set[str] | frozenset[str]) -> str:
        names = (f"{'i' if type == INTEGER else 'u'}#{k}:{type.kind}{type.shape or ''}" for k in count())
        name = next(name for name in names if name not in taken)
        self.table.types[name] = type
        return name

    def variables(self, binder: Node) -> Term:
        symbols = (self.table.term("sym", text=name, type=self.table.type(name)) for name in binder.bound)
        return self.table.term("tuple", *symbols, type=function())

    def _binder(self, expression: Node) -> Value:
        binder = self.canonical(expression)
        inside = [self.value(arg) for arg in binder.args[1:]]
        type = {"lambda": function(), "setof": SET}.get(binder.op, REAL)
        body = inside[0 if binder.op in ("integral", "limit") else -1]
        if type == REAL and not isinstance(body, Poly):
            raise Unsupported(f"{binder.op} is applied to something other than numbers")
        term = self.table.term(binder.op, self.variables(binder), *inside, text=binder.text, type=type)
        self.origins.setdefault(term, expression)
        return self.wrap(term)

    def _read_sum(self, expression: Node) -> Value:
        name, *inner = expression.bound
        conditions, body = conjuncts(expression.args[1]), expression.args[2]
        own = [c for c in conditions if not c.free.intersection(inner)]
        lower, upper, rest = bounds(name, own)
        ends = [self.value(end) for end in (lower, upper) if end is not None]
        whole = [end for end in ends if isinstance(end, Poly) and self.is_integer(end)]
        if len(whole) < 2:
            return self._binder(expression)
        if inner:
            others = node("and", *(c for c in conditions if c not in own))
            body = node(expression.op, node("tuple", *map(sym, inner)), others, body)
        length = whole[1].minus(whole[0]).plus(ONE).number
        if expression.op == "sum":
            return self._series(name, whole[0], whole[1], node("mul", node("indicator", node("and", *rest)), body))
        if rest or length not in range(MAX_UNROLLED):
            return self._binder(expression)
        return self.value(node("mul", *self._unrolled(name, whole[0], int(length or 0), body)))

    _read_prod = _read_sum
    _read_sup = _read_inf = _read_setof = _read_lambda = _read_integral = _read_limit = _binder

    def _unrolled(self, name: str, lower: Poly, length: int, body: Node) -> list[Node]:
        return [substitute(body, {name: tree(lower.plus(constant(k)))}) for k in range(length)]

    def _series(self, name: str, lower: Poly, upper: Poly, body: Node) -> Value:
        length = upper.minus(lower).plus(ONE)
        if length.number in range(MAX_UNROLLED):
            return self.value(node("add", *self._unrolled(name, lower, int(length.offset), body)))
        index = self._unused(INTEGER, body.free - {name} | lower.free | upper.free)
        variable = self.table.term("sym", text=index, type=INTEGER)

        def total(part: Value) -> Value:
            if self._unused(INTEGER, part.free - {index} | lower.free | upper.free) != index:
                return self._series(index, lower, upper, tree(part))
            if isinstance(part, Poly) and (product := self._by_components(part, variable, lower, upper)) is not None:
                return product
            sign = min(self.sign(part), NONNEGATIVE) if isinstance(part, Poly) else UNKNOWN
            type = _array_type(part) if isinstance(part, Combination) else REAL
            variables = self.table.term("tuple", variable, type=function())
            return self.made("sum", variables, lower, upper, part, text="range", type=type, sign=sign)

        value = self.value(substitute(body, {name: sym(index)}))
        return self._linearly(value, frozenset({index}), total, self.extreme("max", [length, ZERO]))

    def _by_components(self, part: Poly, index: Term, lower: Poly, upper: Poly) -> Poly | None:
        """A sum over all components of one or two vectors is an inner product."""
        vectors = []
        for atom, power in part[0][0]:
            if atom.op != "index" or polys(atom) != [lift(index)] or power not in (1, 2):
                return None
            vectors += combinations(atom) * int(power)
        if lower != ONE or len(vectors) > 2 or any(v.shape[0] != upper or index.text in v.free for v in vectors):
            return None
        return self.inner(vectors[0], vectors[1] if len(vectors) == 2 else self.ones(upper))

    def summed_inner(self, total: Term, other: Combination) -> Poly:
        lower, upper = polys(total)
        name = self.table.fresh("i", INTEGER)
        body = substitute(tree(total.args[3]), {terms(terms(total)[0])[0].text: sym(name)})
        result = self._series(name, lower, upper, node("inner", body, tree(other)))
        assert isinstance(result, Poly)
        return result


def _array_type(value: Combination) -> Type:
    sizes = value.shape[: 1 if value.kind == "vector" else 2]
    shape = () if None in sizes else tuple(tree(size) for size in sizes if size is not None)
    return Type("vector" if value.kind == "vector" else "matrix", shape)
