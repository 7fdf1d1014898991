"""The facts that one chain adds to the context."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from checks.language.facts import EQUATIONS, RELATIONS, Fact, Origin, slot, slots
from checks.language.tree import MIRRORED, ORDERS, Node, node
from checks.reading.learning import Learned, defining, is_head, learned, problems
from checks.reading.loose import tightened
from checks.reading.memory import Memory
from checks.reading.relations import EQUALS, LAW_SIGNS, Parsed, Side, relation
from checks.reading.roles import Role


def _is_bound(tree: Node) -> bool:
    """A bound such as `t>0` says where we are, whatever the words around it."""
    return tree.op != "eq" and len(slots(tree)) == 1 and all(len(list(side.walk())) <= 2 for side in tree.args)


@dataclass(frozen=True)
class Gleaning:
    parsed: Parsed
    role: Role
    memory: Memory
    general: bool

    def _fact(self, found: Learned, text: str, side: Side, *, derived: bool) -> Fact:
        labels = self.parsed.chain.formula.labels
        fact = Fact(*found, text, Origin(place=side.place()), self.memory.unit, self.memory.step, derived, labels)
        if fact.kind not in RELATIONS:
            return fact
        steps = tuple(each for each in self.parsed.relations if each.op in ORDERS or each.op == "eq") if derived else ()
        return replace(fact, steps=steps, general=self.general)

    def _is_new(self, tree: Node) -> bool:
        return not self.memory.scope.equations(tree)

    def _heads(self, run: Sequence[Side]) -> list[Side]:
        """Of sides that are equal, those that take their value from the others: a new letter, if there is one."""
        heads = [side for side in run if is_head(side.tree)]
        fresh = [side for side in heads[1:] if side.tree.op == "sym" and self._is_new(side.tree)]
        if fresh and not (is_head(run[0].tree) and self._is_new(run[0].tree)):
            return fresh[-1:]
        heads = heads[:-1] if len(heads) == len(run) else heads
        return [side for side in heads if side is run[0] or side.tree.op != "sym" or side in fresh or len(run) == 2]

    def equations(self, count: int | None = None) -> Iterator[Fact]:
        """From all of its sides, or from so many."""
        sides, derived = self.parsed.sides[:count], self.role in ("asserted", "used")
        runs = [list(sides[:1])]
        for k, (sign, side) in enumerate(zip(self.parsed.signs, sides[1:], strict=False)):
            runs[-1:] = [[*runs[-1], side]] if sign in EQUALS else [runs[-1], [side]]
            if sign in LAW_SIGNS and side.readings and side.tree.op == "law":
                for subject in (each for each in sides[: k + 1] if each.readings and each.tree.op != "law"):
                    found: Learned = "value", node("moments", subject.tree), side.tree
                    yield self._fact(found, rf"{subject.written}\sim {side.written}", side, derived=derived)
        for run in ([side for side in run if side.readings] for run in runs):
            for head in (heads := self._heads(run) if run else []):
                for body in (side for k, side in enumerate(run) if side not in heads or k > run.index(head)):
                    for found in defining(head.tree, body.tree) if head.tree != body.tree else ():
                        yield self._fact(found, f"{head.written}={body.written}", body, derived=derived)

    def _relations(self) -> list[Node]:
        """Of a derivation, only what it shows of its ends."""
        each = self.parsed
        ways = {sign[0] for sign in each.signs if sign not in EQUALS}
        ordered = set(each.signs) <= {*EQUALS, "le", "lt", "ge", "gt"} and len(ways) < 2
        if ordered and len(each.relations) == len(each.signs) > 1 and self.role in ("asserted", "used"):
            return [relation(ways.pop() + "e" if ways else "eq", each.sides[0].tree, each.sides[-1].tree)]
        if (
            len(each.relations) == len(each.signs) == 2
            and len(ways) == 1
            and set(each.signs) <= ORDERS
            and slot(each.sides[1].tree)
        ):
            first, second = each.relations  # the bounds of the middle side, which leave room between them
            ends = [relation(MIRRORED[first.op], second.args[1], first.args[0])] * bool(slot(first.args[0]))
            return [*ends, relation(MIRRORED[first.op], *first.args[::-1]), second]
        return [tree for tree in each.relations if tree.op != "sim" or each.signs[:1] != ("eq",)]

    def facts(self) -> list[Fact]:
        if self.role == "void":
            return []
        tight = tightened(self.parsed)
        loose = replace(self, parsed=tight)._exact() if tight else []
        return [*self._exact(), *(replace(fact, loose=True) for fact in loose if fact.kind in (*EQUATIONS, *RELATIONS))]

    def _exact(self) -> list[Fact]:
        facts, derived = list(self.equations()), self.role in ("asserted", "used")
        for side in (side for side in self.parsed.sides if side.readings and self.parsed.chain.formula.display):
            posed = problems(side.tree)
            facts += [self._fact(each, side.written, side, derived=False) for each in posed]
        for tree in self._relations():
            found = list(learned(tree, self._is_new, supposed=not derived or _is_bound(tree)))
            found += defining(*tree.args) if tree.op == "eq" and not self.parsed.signs and is_head(tree.args[0]) else ()
            facts += [
                self._fact(each, self.parsed.chain.text(), self.parsed.sides[-1], derived=derived) for each in found
            ]
        return facts
