"""A catalogue's models, lent to a statement that an author has added."""

from collections.abc import Sequence
from typing import Any

from checks.language.statement import Statement
from checks.language.tree import ORDERS, Node
from checks.search.engine import instances
from checks.search.model import Model
from checks.search.spaces import Integer, Real, Space
from checks.values.evaluate import Environment
from checks.values.numbers import Undefined, Unknown, rational
from checks.values.probability.chance import law_key


def symbols_of(model: Model) -> set[str]:
    """The symbols that a model gives a value or a law."""
    for point in instances(model, 30):
        try:
            return {name.removeprefix(law_key("")) for name in model.build(**point)}
        except (Undefined, Unknown):
            continue
    return set()


def _space(name: str, statement: Statement) -> Space:
    zero, symbol = Node("num", text="0"), Node("sym", text=name)
    signed = any(
        h.op in ORDERS and h.args[:: 1 if h.op[0] == "l" else -1] == (zero, symbol) for h in statement.hypotheses
    )
    if name in statement.notation and statement.notation[name].kind == "integer":
        return Integer(0 if signed else -3, reach=10**4)
    return Real(0 if signed else None, decades=4)


def borrowed_models(statement: Statement, models: Sequence[Model]) -> list[Model]:
    """The same models, with a further parameter for each number in the statement that they lack."""

    def extended(model: Model) -> Model:
        lacking = sorted(statement.free - symbols_of(model))
        numbers = [
            n for n in lacking if n not in statement.notation or statement.notation[n].kind in ("real", "integer")
        ]

        def build(**point: Any) -> Environment:
            added = {name: rational(point.pop(f"+{name}")) for name in numbers}
            return {**model.build(**point), **added}

        added = {f"+{name}": _space(name, statement) for name in numbers}
        return Model(model.name, {**model.parameters, **added}, build, model.weight)

    return [extended(model) for model in models]
