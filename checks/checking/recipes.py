"""A claim as plain text, from which its statement can be rebuilt, as it was or with one formula changed."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from checks.catalogue.claims import Claim, labels_in
from checks.catalogue.compile import Compiler, Unreadable
from checks.catalogue.editions import reference
from checks.catalogue.loading import load_catalogue
from checks.catalogue.settings import Placement, inherited
from checks.checking.cases import Case, restored_reading, saved_reading
from checks.errors import ReadError
from checks.language.notation import Notation
from checks.language.standalone import read_statement
from checks.language.statement import Statement
from checks.language.tree import Node
from checks.results import Entry
from checks.running.tasks import Problem

STATEMENT = "statement"


def _compiler(source: Mapping[str, Any], origin: str) -> Compiler:
    catalogue = load_catalogue(origin)
    own = reference(catalogue).reading
    return Compiler(catalogue, own | restored_reading(source["reading"]), own)


def rebuild(entry: Entry, origin: str) -> Case:
    """The case that `entry.source` describes, with no proof. `origin` names its catalogue, if it has one.

    Raises ReadError or Unreadable.
    """
    source = entry.source
    if "catalogue" not in source:
        return Case(entry, Problem(read_statement(source[STATEMENT], source["given"])), text=source[STATEMENT])
    compiler = _compiler(source, origin)
    if "scope" in source:
        setting = Placement(*source["scope"])
        statement, _ = inherited(source[STATEMENT], source["given"], setting, compiler)
        return Case(entry, Problem(statement, origin, source["host"], annotated=True), text=source[STATEMENT])
    claim = compiler.catalogue.by_id[entry.id]
    problem = Problem(compiler.statement(claim), origin, compiler.host(claim))
    text = compiler.reading[claim.label].latex
    return Case(entry, problem, text=text, claim=claim, compiler=compiler)


def surrounding(case: Case) -> dict[str, Node]:
    """The catalogue's definitions that a case was read through, also if its formula is one that the author added."""
    source = case.entry.source
    if "catalogue" not in source or "scope" not in source or not case.problem:
        return case.definitions
    compiler, setting = _compiler(source, case.problem.catalogue), Placement(*source["scope"])
    _, labels = inherited(source[STATEMENT], source["given"], setting, compiler)
    facts = compiler.meanings(setting.scope(compiler)).definitions
    return {
        name: f.body for name, f in facts.items() if isinstance(f.origin.place, frozenset) and f.origin.place <= labels
    }


def lost_hypotheses(before: Statement, after: Statement) -> list[Node]:
    """Those that are gone, if nothing else has changed."""
    same = replace(before, hypotheses=after.hypotheses) == after and {*after.hypotheses} <= {*before.hypotheses}
    return [each for each in before.hypotheses if same and each not in after.hypotheses]


def _ancestry(claim: Claim) -> list[Claim]:
    return list(dict.fromkeys([claim, *(each for premise in claim.premises for each in _ancestry(premise))]))


@dataclass(frozen=True)
class Recipe:
    """A judged case, in a form that a worker can vary. `founded` says that its premises are all proved.

    A formula is named by its label, by "statement", or, for a hypothesis of a standalone statement, by its position.
    """

    id: str
    source: Mapping[str, Any]
    problem: Problem
    founded: bool = True

    @staticmethod
    def of(case: Case, entries: Mapping[str, Entry]) -> Recipe:
        assert case.problem is not None
        if case.claim is None or case.compiler is None:
            return Recipe("", case.entry.source, case.problem)
        labels = list(dict.fromkeys(label for claim in _ancestry(case.claim) for label in claim.labels))
        source = {**case.entry.source, "reading": saved_reading(case.compiler, labels)}
        premises = [premise.id for premise in case.claim.premises if not premise.cited]
        founded = all(name in entries and entries[name].verdict == "proved" for name in premises)
        return Recipe(case.claim.id, source, case.problem, founded)

    @property
    def claim(self) -> Claim | None:
        return load_catalogue(self.problem.catalogue).by_id[self.id] if self.id else None

    @property
    def conclusions(self) -> list[str]:
        """The names of the formulas that make up the conclusion."""
        labels = dict.fromkeys(labels_in(claim.template)) if (claim := self.claim) else [STATEMENT]
        return [label for label in labels if isinstance(self.text(label), str)]

    def text(self, name: str) -> Any:
        return self.source[STATEMENT] if name == STATEMENT else self.source["reading"][name]

    def notation(self, name: str) -> Notation:
        if self.id and name not in self.conclusions:
            return load_catalogue(self.problem.catalogue).scopes[name].notation
        return self.problem.statement.notation

    def varied(self, name: str | int, text: Any) -> Case | None:
        """With other text under that name, or with None for none. None if that cannot be read, or changes nothing."""
        source = dict(self.source)
        if isinstance(name, int):
            source["given"] = [given for k, given in enumerate(source["given"]) if k != name]
        elif name == STATEMENT:
            source[STATEMENT] = text
        else:
            source["reading"] = {**source["reading"], name: text}
        with suppress(ReadError, Unreadable):
            case = rebuild(Entry(self.id, "undecided", source=source), self.problem.catalogue)
            if case.problem and case.problem.statement != self.problem.statement:
                return case
        return None

    def without(self, hypotheses: Collection[Node]) -> Case:
        case = rebuild(Entry(self.id, "undecided", source=dict(self.source)), self.problem.catalogue)
        kept = tuple(each for each in self.problem.statement.hypotheses if each not in hypotheses)
        return replace(case, problem=replace(self.problem, statement=replace(self.problem.statement, hypotheses=kept)))

    def proves(self, case: Case) -> bool:
        """Whether a variation is proved, from premises that it leaves as they were."""
        from checks.proof.prove import prove

        assert case.problem is not None
        if case.claim is None or case.compiler is None:
            return prove(case.problem.statement).proved
        if case.claim.proof is None or not self.founded:
            return False
        before = _compiler(self.source, self.problem.catalogue)
        with suppress(Unreadable):
            if all(case.compiler.statement(each) == before.statement(each) for each in _ancestry(case.claim)[1:]):
                return prove(case.problem.statement, case.compiler.steps(case.claim)).proved
        return False

    def proves_with_less(self, case: Case) -> bool:
        """Whether a catalogue's claim that has only lost hypotheses still follows from its premises as they were."""
        from checks.proof.prove import prove

        assert case.problem is not None
        weakened = lost_hypotheses(self.problem.statement, after := case.problem.statement)
        if not (weakened and self.founded and (claim := self.claim)) or claim.proof is None:
            return False
        proof = prove(after, _compiler(self.source, self.problem.catalogue).steps(claim))
        return proof.proved and not proof.assuming
