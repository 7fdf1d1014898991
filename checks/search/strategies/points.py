"""Points that a function singles out: its minimisers, and its subgradients."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping

from checks.language.notation import REAL, Type
from checks.language.statement import Statement
from checks.language.tree import Node, conjuncts, node, num, sym
from checks.search.maker import Maker, Values
from checks.search.spaces import Real, Several, Space
from checks.search.strategies.sizes import sides
from checks.values.arrays import linear
from checks.values.evaluate import Environment, evaluate
from checks.values.mappings.ridges import Ridges
from checks.values.mappings.rules import Subgradients
from checks.values.protocols import of_kind


class _Point(Maker):
    def __init__(self, name: str, kind: Type, hypothesis: Node) -> None:
        self.names, self.kind, self.hypothesis = (name,), kind, hypothesis
        self.needs = hypothesis.free.union(*(side.free for side in kind.shape)) - {name}


class _Optimum(_Point):
    def build(self, values: Values) -> Environment:
        function = evaluate(self.hypothesis.args[1], values.of(self.hypothesis.args[1:]))
        sign, shape = 1 if self.hypothesis.text == "minimiser of" else -1, sides(self.kind, values)
        if isinstance(function, Ridges):
            entries = function.minimiser(sign)
        else:
            x, callee = sym("the point"), self.hypothesis.args[1]
            space = node("space", *map(num, shape)) if shape else node("domain", text="R")
            problem = node(
                "argmin" if sign > 0 else "argmax",
                node("tuple", x),
                node("and", node("in", x, space)),
                node("apply", callee, x),
            )
            entries = linear.numbers_in(evaluate(problem, values.of([callee])))
        values.granted.append(self.hypothesis)
        return {self.names[0]: linear.array(entries).reshape(shape) if shape else entries[0]}


class _Subgradient(_Point):
    def parameters(self) -> Mapping[str, Callable[[Values], Space]]:
        return {f"{self.names[0]} place": lambda values: Several(math.prod(sides(self.kind, values)), Real(0, 1))}

    def build(self, values: Values) -> Environment:
        region = of_kind(evaluate(self.hypothesis.args[1], values.of(self.hypothesis.args[1:])), Subgradients)
        return {self.names[0]: region.between(values.point[f"{self.names[0]} place"])}


def is_subgradient(hypothesis: Node) -> bool:
    region = hypothesis.args[-1] if hypothesis.op == "in" else hypothesis
    return hypothesis.op == "in" and region.op == "apply" and region.args[0].op == "subdifferential"


def offer(statement: Statement) -> Iterator[Maker]:
    for link in (link for hypothesis in statement.hypotheses for link in conjuncts(hypothesis)):
        optimum = link.op == "property" and link.text in ("minimiser of", "maximiser of")
        if optimum or is_subgradient(link):
            subject = link.args[0].args[0] if optimum else link.args[0]
            if subject.op == "sym" and subject.text not in link.args[1].free:
                kind = statement.notation.get(subject.text, REAL)
                yield (_Optimum if optimum else _Subgradient)(subject.text, kind, link)
