"""How long what a document says stays in force: through a few sentences, a theorem and its proof, or to its end."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from checks.documents.model import Frame
from checks.language.facts import EQUATIONS, RELATIONS, Fact, slot
from checks.language.scope import Scope
from checks.language.tree import num
from checks.reading.roles import Role, is_case, is_lasting
from checks.reading.sentences import Sentence

# For so many sentences holds what is supposed for one case, what is supposed in passing, and a number for a symbol.
_CASE, _PASSING, _NUMBER = 3, 6, 8
# So many results outlast a heading, which may only part the steps of one argument.
_CARRIED = 6
_RELATIONS = 40


def _outlasts(fact: Fact) -> bool:
    """Definitions and laws outlast a heading. Bounds do if they are signs, and numbers given to symbols do not."""
    if fact.kind == "trait":
        return fact.body.text in ("orthogonal", "diagonal")
    if fact.kind in ("lower", "upper"):
        return fact.kind == "lower" and fact.body == num(0)
    return fact.kind in (*EQUATIONS, "law", "mean", "variance", "problem") and bool(fact.body.free)


class Memory:
    """`unit` is the theorem that is being stated or proved, or else the example, remark or section. `step` counts."""

    def __init__(self) -> None:
        self.scope = self._outer = Scope(recalls=_RELATIONS)
        self.step = 0
        self.frame: Frame | None = None
        self.unit: Frame | None = None
        self._theorems: dict[Frame, Scope] = {}
        self._concluded: dict[Frame | None, list[Fact]] = {}
        self._until: dict[Fact, int] = {}
        self._standing: dict[object, Fact] = {}
        self._labelled: dict[str, list[Fact]] = {}

    def open_section(self, usual: Iterable[Fact]) -> None:
        last = [fact for fact in self.scope.relations if fact.derived][-_CARRIED:]
        said = self.scope.keeping(lambda fact: (_outlasts(fact) and not fact.is_guessed) or fact in last)
        said = said.keeping(lambda fact: fact.kind != "definition" or fact.body.op != "sym")
        self.scope = self.scope.knowing_only([*usual, *self._standing.values()]).under(said)

    def _leave(self, frame: Frame) -> None:
        """What a theorem or an example supposes ends with it and its proof. Its new definitions stay."""
        if frame.kind == "theorem":
            self._theorems[frame] = self.scope
        elif frame.kind in ("definition", "assumption") or not frame.delimited:
            return
        lasting = self.scope.keeping(lambda fact: fact.kind in (*EQUATIONS, "law") and _outlasts(fact))
        concluded = self._concluded.get(self.unit, ())
        self.scope = lasting.knowing(concluded).under(self._outer)
        self.scope = self.scope.knowing_only(self._standing.values()).under(self.scope)
        self.scope = self.scope.knowing(f for f in concluded if f.kind == "premise" and not self.scope.has(f))

    def advance(self, sentence: Sentence) -> None:
        if (frame := sentence.unit) != self.frame:
            if self.frame:
                self._leave(self.frame)
            self._outer, self.frame = self.scope, frame
            if frame and (theorem := frame.proves) in self._theorems:
                outer = self._outer.keeping(lambda fact: fact.unit != theorem)
                lemmas = [fact for fact in outer.relations if fact.general and not self._theorems[theorem].has(fact)]
                self.scope = outer.under(self._theorems[theorem]).knowing(lemmas)
        self.unit = (frame.proves or frame) if frame else sentence.section
        self.step += 1
        if expired := {fact for fact, last in self._until.items() if last < self.step}:
            self.scope = self.scope.keeping(lambda fact: fact not in expired)
            self._until = {fact: last for fact, last in self._until.items() if fact not in expired}

    def describe(self, facts: Sequence[Fact]) -> None:
        """A function tends to keep the curvature that it was once said to have, though that is only a guess."""
        self.scope = self.scope.knowing(facts)
        for fact in facts:
            if fact.head.text.endswith("'") or (fact.kind == "trait" and fact.body.text == "convex"):
                self._standing[fact.key] = replace(fact.guessed(), step=-1)

    def forget(self, names: set[str]) -> None:
        if not names.isdisjoint(self.scope.about):
            self.scope = self.scope.keeping(lambda fact: slot(fact.head) not in names)

    def borrow(self, labels: Sequence[str]) -> None:
        """Take over the hypotheses of the theorems with these labels, as "with f as in Theorem 2" asks."""
        for frame, scope in self._theorems.items():
            if not set(frame.labels).isdisjoint(labels):
                own = (fact for facts in scope.about.values() for fact in facts if fact.unit == frame)
                taken = [replace(fact, unit=self.unit, step=self.step) for fact in own if not fact.derived]
                self.scope = self.scope.knowing(taken)

    def recall(self, labels: Sequence[str]) -> None:
        """Bring back the relations of the displays and theorems with these labels."""
        found = [
            fact
            for label in labels
            for fact in self._labelled.get(label, ())
            if fact.unit != self.unit or self.frame is None
        ]
        self.scope = self.scope.keeping(lambda fact: fact not in found).knowing(found) if found else self.scope

    def learn(self, facts: Sequence[Fact], sentence: Sentence, role: Role) -> None:
        stating = self.frame is not None and self.frame.kind == "theorem"
        facts = [
            replace(fact, labels=(*fact.labels, *self.frame.labels))
            if self.frame and self.frame.kind != "proof"
            else fact
            for fact in facts
        ]
        for fact in (
            fact for fact in facts if fact.kind in (*RELATIONS, "problem") and (not stating or role == "asserted")
        ):
            for label in fact.labels:
                self._labelled.setdefault(label, []).append(fact)
        if stating and role == "asserted":
            concluded = [fact for fact in facts if fact.kind in EQUATIONS]
            self._concluded.setdefault(self.frame, []).extend([*concluded, *(f for f in facts if f.kind == "premise")])
            kept = [fact for fact in facts if fact.kind not in (*EQUATIONS, "premise", "mean", "variance")]
            facts = [*kept, *(replace(fact, kind="claim") for fact in concluded)]
        if role == "supposed":
            self._release(facts)
        self.scope = self.scope.knowing(facts)
        for fact in facts:
            constant = not fact.body.free
            special = fact.head.op == "sym" and (fact.body.op == "sym" or is_case(sentence.text))
            passing = constant or special or fact.kind != "definition"
            if role == "supposed" and passing and not (stating or is_lasting(sentence.text)):
                self._until[fact] = self.step + (_CASE if is_case(sentence.text) else _PASSING)
            elif fact.kind in EQUATIONS and fact.head.op in ("sym", "pow") and (constant or fact.body.op == "sym"):
                self._until[fact] = self.step + _NUMBER

    def _release(self, facts: Sequence[Fact]) -> None:
        """A parameter that was given a value is free again once it is only chosen large or small enough."""
        chosen = {fact.body.args[0] for fact in facts if fact.kind == "condition" and fact.body.op != "eq"}
        old = [f for head in chosen if head.op == "sym" for f in self.scope.equations(head) if f.step < self.step]
        if any(fact.body.args[1].free for fact in facts if fact.kind == "condition") and (
            old := [fact for fact in old if fact.body.op != "norm" and not fact.derived]
        ):
            self.scope = self.scope.keeping(lambda fact: fact not in old)
