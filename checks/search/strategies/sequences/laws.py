"""A hypothesis on every term of a sequence, and one that gives each term by earlier ones."""

from __future__ import annotations

from dataclasses import dataclass

from flint import fmpq

from checks.language.sequences import offset
from checks.language.tree import MIRRORED, ORDERS, Node, conjuncts, node, sym
from checks.search.maker import Values
from checks.values.evaluate import Environment, judge
from checks.values.numbers import (
    Number,
)


@dataclass(frozen=True)
class TermLaw:
    """A hypothesis on every term: `relation`, at each whole value of `index` from `low` on."""

    hypothesis: Node
    index: str
    low: int
    relation: Node

    @staticmethod
    def of(hypothesis: Node) -> TermLaw | None:
        if hypothesis.op != "forall" or len(hypothesis.bound) != 1:
            return None
        index, relation = sym(hypothesis.bound[0]), hypothesis.args[2]
        links = [facing(link, index) for link in conjuncts(hypothesis.args[1])]
        lows = [(offset(link.args[1]), link.op) for link in links if link.op in ("ge", "gt") and link.args[0] == index]
        low = max((place[1] + (op == "gt") for place, op in lows if place and not place[0]), default=0)
        return TermLaw(hypothesis, index.text, low, relation)

    @property
    def ends(self) -> bool:
        """Whether its range may be less than all places from `low` on."""
        links = [facing(link, sym(self.index)) for link in conjuncts(self.hypothesis.args[1])]
        return any(link.op in ("le", "lt") or (link.op == "in" and link.args[1].op != "domain") for link in links)

    def exempts(self, place: int, values: Values) -> bool:
        conditions = self.hypothesis.args[1]
        return judge(conditions, self.at(fmpq(place), values.of([conditions], but=self.index))).false

    def at(self, place: Number, env: Environment) -> Environment:
        return {**env, self.index: fmpq(place) if isinstance(place, int) else place}


def facing(relation: Node, left: Node) -> Node:
    turned = relation.op in (*ORDERS, "eq") and relation.args[1] == left
    return node(MIRRORED.get(relation.op, relation.op), *relation.args[::-1]) if turned else relation


@dataclass(frozen=True)
class StepRule:
    """The term `shift` places after the law's index stands alone on the left of `relation`."""

    law: TermLaw
    shift: int
    relation: Node
