"""The models in which sequences and lists of vectors are tried."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from checks.language.sequences import terms
from checks.language.statement import Statement
from checks.language.tree import ORDERS, Node, num
from checks.search.maker import Maker, Values
from checks.search.shapes import orthogonal
from checks.search.strategies.sequences.unrolling import PERIOD, Sequences
from checks.values.arrays import linear
from checks.values.evaluate import Value
from checks.values.numbers import (
    ONE,
    ZERO,
)


class _Strict(Sequences):
    bounds = tuple(sorted(ORDERS))

    def __init__(self, statement: Statement, names: Sequence[str]) -> None:
        super().__init__(statement, names)
        self.model, self.weight = "strict steps", 2.0


class _Orthogonal(Sequences):
    """Lists of vectors whose terms are orthogonal, and zero past the dimension."""

    def __init__(self, statement: Statement, names: Sequence[str]) -> None:
        super().__init__(statement, names)
        self.model, self.weight = "orthogonal vectors", 1.0

    def _table(self, name: str, values: Values) -> list[Value]:
        rows = self._rows(name, "terms", values)
        if len(self._item(name).shape) != 1:
            return super()._table(name, values)
        frame = orthogonal(linear.array([rows[k % PERIOD] for k in range(len(rows[0]))]), 2)
        unit = any(part.op == "eq" and part.args[1] == num(1) for tree in self.links for part in tree.walk())
        return [frame[k] * (ONE if unit else row[0]) if k < len(frame) else row * ZERO for k, row in enumerate(rows)]


def _is_orthogonality(hypothesis: Node, names: Sequence[str]) -> bool:
    relation = hypothesis.args[2] if hypothesis.op == "forall" else hypothesis
    products = (
        part for part in relation.walk() if part.op == "inner" or (part.op == "mul" and part.args[0].op == "transpose")
    )
    return any(part.op == "eq" for part in relation.walk()) and any(
        part.free <= {*names, *hypothesis.bound} for part in products
    )


def offer(statement: Statement) -> Iterator[Maker]:
    kinds = {name: statement.notation[name] for name in sorted(statement.free & statement.notation.keys())}
    names = [name for name, kind in kinds.items() if kind.kind == "family" and not (kind.random or kind.called)]
    if names := [
        name for name in names if (item := kinds[name].item) and item.kind in ("real", "integer", "vector", "matrix")
    ]:
        yield (usual := Sequences(statement, names))
        if (strict := _Strict(statement, names)).rules.keys() != usual.rules.keys():
            yield strict
        if not usual.rules and any(_is_orthogonality(link, names) for link in usual.links):
            yield _Orthogonal(statement, names)
        first = min((law.low for law in usual.laws if law.low), default=0)
        parts = list(statement.conclusion.walk())
        starts = [term.args[1] for term in terms(statement.conclusion, statement.notation)]
        starts += [
            link.args[0] for part in parts if part.bound and part.args[1].op == "and" for link in part.args[1].args
        ]
        early = first > 1 or (first and num(0) in starts)
        if not statement.constants and (early or any(law.ends for law in usual.laws)):
            yield Sequences(statement, names, ending=True)
