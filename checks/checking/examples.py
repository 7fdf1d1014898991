"""Turning the witnesses of judged cases into worked examples."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from checks.checking.cases import Case
from checks.checking.recipes import surrounding
from checks.language.tree import Node
from checks.options import Options
from checks.results import Finding
from checks.running.execute import execute
from checks.running.tasks import Outcome, Problem

if TYPE_CHECKING:
    from checks.search.witness import Instance


@dataclass(frozen=True)
class WorkOut:
    """Its outcome has the steps of a `witness`, given as JSON. The other fields are those of a `AsWritten`."""

    problem: Problem
    witness: str
    reading: str
    context: Sequence[str]
    definitions: Mapping[str, Node]

    def run(self) -> Outcome:
        from checks.search.worked.example import AsWritten, work_out

        saved = json.loads(self.witness)
        model = next(model for model in self.problem.models() if model.name == saved["model"])
        wording = AsWritten(self.reading, self.context, self.definitions)
        return {"worked": work_out(self.problem.statement, model, saved, wording)}


def _instances(case: Case, findings: Sequence[Finding]) -> Iterator[tuple[Problem | None, Instance | None]]:
    yield case.problem, case.entry.witness or case.entry.example
    for finding in findings if case.literal else ():
        if (finding.kind, finding.claim, finding.file) == ("unstated-hypothesis", case.entry.id, case.entry.file):
            yield case.literal, finding.witness


def _own(case: Case) -> list[str]:
    """What the author says beside a formula that was added to a catalogue's text."""
    return case.entry.source.get("given", []) if "host" in case.entry.source else []


def add_working(cases: Sequence[Case], findings: Sequence[Finding], options: Options) -> None:
    """An instance that cannot be worked out keeps its plain values."""
    found = [(case, p, instance) for case in cases for p, instance in _instances(case, findings) if p and instance]
    tasks = [
        WorkOut(
            problem,
            json.dumps(instance),
            case.entry.reading,
            [*case.entry.definitions, *case.entry.hypotheses, *_own(case)],
            surrounding(case),
        )
        for case, problem, instance in found
    ]
    for (_, _, instance), outcome in zip(found, execute(tasks, options), strict=True):
        if outcome.get("worked"):
            instance["worked"] = outcome["worked"]
