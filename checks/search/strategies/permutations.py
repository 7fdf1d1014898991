"""Orthogonal matrices with no negative entry. Reflections give hardly any but the exchanges of two places."""

from collections.abc import Callable, Iterator, Mapping

from checks.language.notation import REAL
from checks.language.statement import Statement
from checks.search.maker import Maker, Values
from checks.search.shapes import ArrayDemands
from checks.search.spaces import Integer, Several, Space
from checks.search.strategies.sizes import sides
from checks.values.arrays.linear import identity
from checks.values.evaluate import Environment

_LARGEST = 5


class _Permutation(Maker):
    model, weight = "permutation matrices", 0.5

    def __init__(self, name: str, statement: Statement) -> None:
        self.names, self.kind = (name,), statement.notation[name]
        self.needs = frozenset().union(*(side.free for side in self.kind.shape))
        self.caps = dict.fromkeys(self.needs, _LARGEST)

    def parameters(self) -> Mapping[str, Callable[[Values], Space]]:
        return {f"{self.names[0]} ranks": lambda values: Several(max(sides(self.kind, values)), Integer(0, _LARGEST))}

    def build(self, values: Values) -> Environment:
        ranks, (rows, columns) = values.point[f"{self.names[0]} ranks"], sides(self.kind, values)
        order = sorted(range(len(ranks)), key=ranks.__getitem__)
        return {self.names[0]: identity(len(order))[order][:rows, :columns]}


def offer(statement: Statement) -> Iterator[Maker]:
    kinds = {name: statement.notation.get(name, REAL) for name in sorted(statement.free)}
    for name in (name for name, kind in kinds.items() if kind.kind == "matrix" and not kind.random):
        demands = ArrayDemands(name)
        for hypothesis in (each for each in statement.hypotheses if name in each.free and each.op in ("eq", "forall")):
            demands.learn(hypothesis)
        if demands.entrywise and ("orthogonal" in demands.traits or len(demands.equations) > 1):
            yield _Permutation(name, statement)
