"""Which of two statements says more. It is decided on the formulas, with no other claim as a premise.

Any two true statements imply each other, so for those the question is which leaves less room between its sides.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from checks.language.statement import Statement
from checks.language.tree import MIRRORED, Node, conjunction, conjuncts, node, num
from checks.review.proportion import proportions
from checks.running.tasks import Outcome, Problem

EQUIVALENT, STRONGER, WEAKER, INCOMPARABLE, UNKNOWN = "equivalent", "stronger", "weaker", "incomparable", "unknown"


def _combined(changes: Iterable[str]) -> str:
    kinds = set(changes) - {EQUIVALENT}
    return UNKNOWN if UNKNOWN in kinds else INCOMPARABLE if len(kinds) > 1 else next(iter(kinds), EQUIVALENT)


def _upwards(link: Node) -> Node:
    return node(MIRRORED[link.op], *link.args[::-1]) if link.op in ("gt", "ge", "supset", "succ", "succeq") else link


def _room(link: Node) -> Node:
    return node("add", link.args[1], node("neg", link.args[0]))


@dataclass(frozen=True)
class Compare:
    """A task. Its outcome has the `change` from the old statement to the new."""

    old: Problem
    new: Problem
    seed: int

    def _statement(self, conclusion: Node, hypotheses: Sequence[Node]) -> Statement:
        return Statement(conclusion, tuple(hypotheses), {**self.old.statement.notation, **self.new.statement.notation})

    def _proves(self, conclusion: Node, hypotheses: Sequence[Node]) -> bool:
        from checks.proof.prove import prove

        return prove(self._statement(conclusion, hypotheses)).proved

    def _fails(self, conclusion: Node, hypotheses: Sequence[Node]) -> bool:
        from checks.search.search import search

        problem = replace(self.new, statement=self._statement(conclusion, hypotheses), annotated=True)
        return search(problem.statement, problem.models(), seed=self.seed, effort="quick").verdict == "refuted"

    def _hypotheses(self) -> str:
        old, new = self.old.statement.hypotheses, self.new.statement.hypotheses
        added, dropped = [h for h in new if h not in old], [h for h in old if h not in new]
        wider = not added or self._proves(conjunction(added), old)
        narrower = not dropped or self._proves(conjunction(dropped), new)
        if wider and narrower:
            return EQUIVALENT
        gains = not narrower and self._fails(conjunction(dropped), new)
        loses = not wider and self._fails(conjunction(added), old)
        return (
            STRONGER
            if wider and gains
            else WEAKER
            if narrower and loses
            else INCOMPARABLE
            if gains and loses
            else UNKNOWN
        )

    def _rescaled(self, old: Node, new: Node, given: Sequence[Node]) -> bool:
        """Whether one relation is the other times a positive factor, perhaps with terms moved across."""
        notation = self._statement(new, given).notation
        for factor in proportions(old, new, notation):
            sign = node("ne" if old.op == "eq" else "gt", factor, num(0))
            if self._proves(node("and", sign, node("eq", _room(new), node("mul", factor, _room(old)))), given):
                return True
        return False

    def _by_room(self, old: Node, new: Node, given: Sequence[Node]) -> str:
        """With one side in common, the other sides are compared as they stand."""
        sides = _room(new), _room(old)
        if shared := old.args[0] == new.args[0]:
            sides = new.args[1], old.args[1]
        elif shared := old.args[1] == new.args[1]:
            sides = old.args[0], new.args[0]
        if old.op == "eq" or new.op == "eq":
            return INCOMPARABLE if shared and old.op == new.op and self._fails(node("eq", *sides), given) else UNKNOWN
        less, more = node("le", *sides), node("ge", *sides)
        for tighter, looser, change in ((less, more, STRONGER), (more, less, WEAKER)):
            if self._proves(tighter, given):
                if self._proves(looser, given):
                    return EQUIVALENT if old.op == new.op else STRONGER if new.op == "lt" else WEAKER
                strictness_agrees = old.op == new.op or (new.op == "lt") == (change == STRONGER)
                return change if strictness_agrees and self._fails(looser, given) else UNKNOWN
        return INCOMPARABLE if shared and self._fails(less, given) and self._fails(more, given) else UNKNOWN

    def _link(self, old: Node, new: Node, given: Sequence[Node]) -> str:
        old, new = _upwards(old), _upwards(new)
        if old == new or (old.op == "eq" and old == node(new.op, *new.args[::-1])):
            return EQUIVALENT
        ops = old.op, new.op
        if set(ops) <= {"lt", "le", "eq"}:
            same = old.args == new.args or ("eq" in ops and old.args == new.args[::-1])
            if same or ((ops[0] == ops[1] or "eq" not in ops) and self._rescaled(old, new, given)):
                return (
                    EQUIVALENT
                    if ops[0] == ops[1]
                    else STRONGER
                    if ops[0] == "le"
                    else WEAKER
                    if ops[1] == "le"
                    else INCOMPARABLE
                )
            if old.args == new.args[::-1] and self._fails(node("eq", *old.args), given):
                return INCOMPARABLE
        settled = self._proves(old, given) or self._proves(new, given)
        if not settled and self._proves(old, [*given, new]) and self._proves(new, [*given, old]):
            return EQUIVALENT
        return self._by_room(old, new, given) if set(ops) <= {"lt", "le", "eq"} else UNKNOWN

    def run(self) -> Outcome:
        old, new = self.old.statement, self.new.statement
        given = list(dict.fromkeys([*old.hypotheses, *new.hypotheses]))
        before, after = conjuncts(old.conclusion), conjuncts(new.conclusion)
        if len(before) == len(after):
            changes = [self._link(*pair, given) for pair in zip(before, after, strict=True)]
        else:
            changes = [STRONGER if set(before) < set(after) else WEAKER if set(after) < set(before) else UNKNOWN]
        if old.constants and set(changes) != {EQUIVALENT}:
            changes = [UNKNOWN]  # another value of the constant might make up the difference
        return {"change": _combined([*changes, self._hypotheses()])}
