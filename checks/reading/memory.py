"""How long what a document says stays in force: through a few sentences, a theorem and its proof, or to its end."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from checks.documents.model import Frame
from checks.language.tree import num
from checks.reading.context import EQUATIONS, Context
from checks.reading.facts import Fact, slot
from checks.reading.roles import Role, is_case, is_lasting
from checks.reading.sentences import Sentence

# For so many sentences holds what is supposed for one case, what is supposed in passing, and a number for a symbol.
_CASE, _PASSING, _NUMBER = 3, 6, 8


def _outlasts(fact: Fact) -> bool:
    """Definitions and laws outlast a heading. Bounds do if they are signs, and numbers given to symbols do not."""
    if fact.kind in ("lower", "upper"):
        return fact.kind == "lower" and fact.body == num(0)
    return fact.kind in (*EQUATIONS, "law", "mean", "variance") and bool(fact.body.free)


class Memory:
    """`unit` is the theorem that is being stated or proved, or else the example, remark or section. `step` counts."""

    def __init__(self) -> None:
        self.context = self._outer = Context()
        self.step = 0
        self.frame: Frame | None = None
        self.unit: Frame | None = None
        self._theorems: dict[Frame, Context] = {}
        self._concluded: dict[Frame | None, list[Fact]] = {}
        self._until: dict[Fact, int] = {}

    def open_section(self, usual: Iterable[Fact]) -> None:
        said = self.context.keeping(lambda fact: _outlasts(fact) and fact.origin != "guessed")
        self.context = Context().knowing(usual).under(said)

    def _leave(self, frame: Frame) -> None:
        """What a theorem or an example supposes ends with it and its proof. Its new definitions stay."""
        if frame.kind == "theorem":
            self._theorems[frame] = self.context
        elif frame.kind in ("definition", "assumption") or not frame.delimited:
            return
        lasting = self.context.keeping(lambda fact: fact.kind in (*EQUATIONS, "law") and _outlasts(fact))
        self.context = lasting.knowing(self._concluded.get(self.unit, ())).under(self._outer)

    def advance(self, sentence: Sentence) -> None:
        if (frame := sentence.unit) != self.frame:
            if self.frame:
                self._leave(self.frame)
            self._outer, self.frame = self.context, frame
            if frame and (theorem := frame.proves) in self._theorems:
                self.context = self._outer.keeping(lambda fact: fact.unit != theorem).under(self._theorems[theorem])
        self.unit = (frame.proves or frame) if frame else sentence.section
        self.step += 1
        if expired := {fact for fact, last in self._until.items() if last < self.step}:
            self.context = self.context.keeping(lambda fact: fact not in expired)
            self._until = {fact: last for fact, last in self._until.items() if fact not in expired}

    def forget(self, names: set[str]) -> None:
        if not names.isdisjoint(self.context.about):
            self.context = self.context.keeping(lambda fact: slot(fact.head) not in names)

    def borrow(self, labels: Sequence[str]) -> None:
        """Take over the hypotheses of the theorems with these labels, as "with f as in Theorem 2" asks."""
        for frame, context in self._theorems.items():
            if not set(frame.labels).isdisjoint(labels):
                own = (fact for facts in context.about.values() for fact in facts if fact.unit == frame)
                taken = [replace(fact, unit=self.unit, step=self.step) for fact in own if not fact.derived]
                self.context = self.context.knowing(taken)

    def learn(self, facts: Sequence[Fact], sentence: Sentence, role: Role) -> None:
        stating = self.frame is not None and self.frame.kind == "theorem"
        if stating and role == "asserted":
            concluded = [fact for fact in facts if fact.kind in EQUATIONS]
            self._concluded.setdefault(self.frame, []).extend(concluded)
            kept = [fact for fact in facts if fact.kind not in (*EQUATIONS, "premise", "mean", "variance")]
            facts = [*kept, *(replace(fact, kind="claim") for fact in concluded)]
        self.context = self.context.knowing(facts)
        for fact in facts:
            constant = not fact.body.free
            if (
                role == "supposed"
                and not (stating or is_lasting(sentence.text))
                and (constant or fact.kind != "definition")
            ):
                self._until[fact] = self.step + (_CASE if is_case(sentence.text) else _PASSING)
            elif constant and fact.kind in EQUATIONS and fact.head.op in ("sym", "pow"):
                self._until[fact] = self.step + _NUMBER
