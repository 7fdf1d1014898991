"""Objects of statistics: fits that minimise a criterion, sparse vectors, kernels and covering numbers."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from checks.language.notation import REAL, Notation, Type
from checks.language.statement import Statement
from checks.language.tree import Node, conjuncts, node, num, sym
from checks.language.typecheck import known_type
from checks.search.maker import Maker, Values
from checks.search.spaces import Choice, Integer, Real, Several, Space
from checks.search.strategies.sizes import LARGEST, sides
from checks.values.arrays import linear
from checks.values.evaluate import Environment, Lambda, evaluate, judge
from checks.values.mappings.kernels import Kernel
from checks.values.mappings.polynomials import Polynomial, monomials
from checks.values.numbers import ONE, ZERO, Undefined, rational
from checks.values.optima.rules import optimiser
from checks.values.sets.covering import Count
from checks.values.sets.regions import as_region

Spaces = Mapping[str, Space | Callable[[Values], Space]]

_NUMBER = Real(decades=1.5)
_LONGEST_FIT = 4


def _sources(tree: Node, defined: Mapping[str, Node]) -> frozenset[str]:
    """The symbols that are drawn, behind those that equations define."""
    names = tree.free
    for _ in defined:
        names = frozenset().union(*(defined[name].free if name in defined else {name} for name in names))
    return names


class _Fit(Maker):
    """One solution of a problem, found exactly. An equation takes for granted that there is only one."""

    def __init__(self, hypothesis: Node, links: Sequence[Node], defined: Mapping[str, Node], kind: Type) -> None:
        subject, self.problem = hypothesis.args
        self.names, self.granted, self.sole = (subject.text,), (hypothesis,), hypothesis.op == "eq"
        self.caps = {name: _LONGEST_FIT for side in kind.shape for name in side.free}
        # It has no parameters, so the order of the draws matters only if another hypothesis rests on it.
        others = [
            link for link in links if link is not hypothesis and not (link.op == "eq" and link.args[0].text in defined)
        ]
        if any(
            subject.text in _sources(link, defined) for link in others if link.op != "in" or link.args[1].op != "space"
        ):
            self.needs = _sources(self.problem, defined) - {subject.text}

    def build(self, values: Values) -> Environment:
        point, unique = optimiser(self.problem, values.of([self.problem]))
        if self.sole and not unique:
            raise Undefined("the minimiser may not be unique")
        return {self.names[0]: point}


class _Sparse(Maker):
    """A vector with many zeros. It has them wherever a hypothesis says so, by a `support`."""

    def __init__(self, name: str, kind: Type, support: Node | None) -> None:
        self.names, self.kind, self.support = (name,), kind, support
        self.needs = frozenset().union(*(tree.free for tree in (*kind.shape, support) if tree))

    def parameters(self) -> Spaces:
        def each(space: Space) -> Callable[[Values], Space]:
            return lambda values: Several(sides(self.kind, values)[0], space)

        return {self.names[0]: each(_NUMBER), f"{self.names[0]} zeros": each(Choice((ONE, ZERO)))}

    def build(self, values: Values) -> Environment:
        name = self.names[0]
        kept = values.point[f"{name} zeros"]
        if self.support is not None:
            env, allowed = values.of([self.support]), node("in", sym(name), self.support)
            kept = [judge(allowed, {**env, name: rational(k + 1)}).true * ONE for k in range(len(kept))]
        return {name: linear.array(values.point[name]) * linear.array(kept)}


class _Kernel(Maker):
    def __init__(self, name: str, argument: Type, *, strict: bool) -> None:
        self.names, self.argument, self.strict = (name,), argument, strict
        self.needs = frozenset().union(*(side.free for side in argument.shape))
        self.caps = dict.fromkeys(self.needs, LARGEST)

    def _monomials(self, values: Values) -> list[tuple[int, ...]]:
        return [each for each in monomials(math.prod(sides(self.argument, values)), 2) if sum(each) <= 2]

    def parameters(self) -> Spaces:
        name = self.names[0]
        return {
            f"{name} rank": Integer(1, 3),
            f"{name} features": lambda v: Several(v.point[f"{name} rank"], Several(len(self._monomials(v)), _NUMBER)),
            f"{name} peak": Real(0, None, "()" if self.strict else "[)", decades=1.5),
        }

    def build(self, values: Values) -> Environment:
        name, exponents = self.names[0], self._monomials(values)
        features = [Polynomial(list(zip(row, exponents, strict=True))) for row in values.point[f"{name} features"]]
        return {name: Kernel(features, values.point[f"{name} peak"])}


class _Entries(Maker):
    """An array whose entries are values of a function, such as a Gram matrix."""

    def __init__(self, hypothesis: Node, kind: Type) -> None:
        self.entry, self.value = hypothesis.args[2].args
        self.names, self.granted, self.kind = (self.entry.args[0].text,), (hypothesis,), kind
        self.needs = hypothesis.free.union(*(side.free for side in kind.shape)) - {*self.names}
        self.caps = {name: LARGEST for side in kind.shape for name in side.free}

    @staticmethod
    def defines(link: Node, types: Notation) -> bool:
        match link:
            case Node("forall", (bound, Node("and", ()), Node("eq", (Node("index", (array, *places)), value)))):
                kinds = [types.get(name, REAL) for name in link.free]
                whole = tuple(places) == bound.args and array.op == "sym" and array.text not in value.free
                return whole and any(each.kind == "function" for each in kinds) and not any(k.random for k in kinds)
        return False

    def build(self, values: Values) -> Environment:
        env, shape = values.of(map(sym, sorted(self.needs))), sides(self.kind, values)
        places = (zip(self.entry.args[1:], place, strict=True) for place in np.ndindex(*shape))
        entries = [evaluate(self.value, env | {i.text: rational(k + 1) for i, k in place}) for place in places]
        return {self.names[0]: linear.array(list(map(linear.scalar, entries))).reshape(shape)}


class _Named(Maker):
    """A function that its hypothesis settles."""

    def __init__(self, hypothesis: Node, radii: Sequence[Node]) -> None:
        self.requires = tuple(node("gt", radius, num(0)) for radius in radii)
        self.names, self.granted, self.hypothesis = (hypothesis.args[0].args[0].text,), (hypothesis,), hypothesis
        self.needs = hypothesis.free - {*self.names}

    def build(self, values: Values) -> Environment:
        quality, parameters = self.hypothesis.text, self.hypothesis.args[1:]
        if quality != "projection on":
            return {self.names[0]: Count(packing=quality == "packing number")}
        return {self.names[0]: Lambda(as_region(evaluate(parameters[0], values.of(parameters))).project)}


def _sparse(statement: Statement, links: Sequence[Node], parts: Sequence[Node]) -> dict[str, Node | None]:
    """The vectors whose zeros matter, each with the set that holds its support, if a hypothesis gives one."""
    counted = [part.args[0] for part in parts if part.op in ("supp", "nonzeros")]
    tested = [link for part in parts if part.op == "setof" for link in part.args[1].walk() if link.op in ("eq", "ne")]
    counted += [link.args[0].args[0] for link in tested if link.args[0].op == "index" and link.args[1] == num(0)]
    found: dict[str, Node | None] = {each.text: None for each in counted if each.op == "sym"}
    for link in links:
        match link:
            case Node("subset", (Node("supp", (Node("sym", text=name),)), region)):
                found[name] = region
            case Node(
                "eq", (Node("subvector", (Node("sym", text=name), region)), Node("num", text="0") | Node("zeros"))
            ):
                found[name] = node("complement", region)
    shaped = {
        name for link in links if link.op == "eq" and link.args[0].op in ("norm", "sum", "pow") for name in link.free
    }
    kinds = {name: statement.notation.get(name, REAL) for name in found.keys() & statement.free - shaped}
    return {name: found[name] for name, kind in sorted(kinds.items()) if kind.kind == "vector" and not kind.random}


def offer(statement: Statement) -> Iterator[Maker]:
    links = [link for hypothesis in statement.hypotheses for link in conjuncts(hypothesis)]
    parts = [part for tree in (statement.conclusion, *links) for part in tree.walk()]
    named = [link for link in links if link.op in ("eq", "in") and link.args[0].op == "sym"]
    named = [link for link in named if link.args[0].text not in link.args[1].free]
    problems = [link for link in named if link.args[1].op in ("argmin", "argmax")]
    defined = {link.args[0].text: link.args[1] for link in named if link.op == "eq" and link not in problems}
    for link in problems:
        if not any(statement.notation.get(name, REAL).random for name in link.free):
            yield _Fit(link, links, defined, statement.notation.get(link.args[0].text, REAL))
    for name, support in _sparse(statement, links, parts).items():
        if name not in defined:
            yield _Sparse(name, statement.notation[name], support)
    for link in links:
        if _Entries.defines(link, statement.notation):
            yield _Entries(link, statement.notation[link.args[2].args[0].args[0].text])
        elif link.op == "property" and (subject := link.args[0].args[0]).op == "sym":
            calls = [each for part in parts if part.op == "apply" and part.args[0] == subject for each in part.args[1:]]
            if link.text in ("kernel", "definite kernel"):
                argument = (known_type(calls[0], statement.notation) if calls else None) or REAL
                yield _Kernel(subject.text, argument, strict=link.text != "kernel")
            elif link.text in ("covering number", "packing number"):
                yield _Named(link, [x for x in calls if x.text in statement.free - statement.notation.keys()])
            elif link.text == "projection on":
                yield _Named(link, [])
