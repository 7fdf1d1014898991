"""A pytest test for each claim. The claims that are selected are judged together, when the first of them runs."""

import os
import warnings
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from checks.api import read_documents
from checks.checking.check import Run, check_plans
from checks.checking.plan import Plan, make_plan
from checks.options import Options
from checks.output import text
from checks.results import Entry


class FindingWarning(UserWarning):
    """A finding, which fails no test."""


class Batch:
    """The plugin that is registered once `--lemmacheck` is given."""

    def __init__(self, config: pytest.Config) -> None:
        self.root, given = config.rootpath, config.option
        self.options = Options(
            effort=given.lemmacheck_effort, seed=given.lemmacheck_seed, catalogues=tuple(given.lemmacheck_catalogue)
        )
        self.documents = read_documents(given.lemmacheck, self.options)
        self.plans = [make_plan(document, self.options) for document in self.documents]
        for plan in self.plans:
            if not plan.cases:
                # This refuses the document, in the words of the command line.
                check_plans([plan], self.options)
        self.paths = [Path(document.file).resolve() for document in self.documents]
        self.run: Run | None = None

    def nodeid(self, plan: Plan) -> str:
        path = Path(plan.document.file).resolve()
        return (path.relative_to(self.root) if path.is_relative_to(self.root) else path).as_posix()

    def judge(self, selected: Iterable[str]) -> Run:
        """`selected` are the ids of pytest's nodes."""
        if self.run is None:
            names = {
                f"{self.nodeid(plan)}::{case.entry.id}": case.entry.id for plan in self.plans for case in plan.cases
            }
            only = tuple(names[nodeid] for nodeid in selected if nodeid in names)
            self.run = check_plans(self.plans, replace(self.options, only=only))
        return self.run

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Session):
            report.result += [
                NotesFile.from_parent(collector, path=self.paths[k], nodeid=self.nodeid(plan), batch=self, number=k)
                for k, plan in enumerate(self.plans)
            ]
        return report

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: Sequence[str]) -> None:
        """The controller judges the batch once, and its workers then find the outcomes in the cache."""
        if any(nodeid.startswith(f"{self.nodeid(plan)}::") for plan in self.plans for nodeid in ids):
            self.judge(ids)


class NotesFile(pytest.File):
    def __init__(self, *, batch: Batch, number: int, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.batch, self.number = batch, number
        self.add_marker("lemmacheck")

    def collect(self) -> Iterator[pytest.Item]:
        for k, case in enumerate(self.batch.plans[self.number].cases):
            yield ClaimItem.from_parent(self, name=case.entry.id, notes=self, number=k, entry=case.entry)


class ClaimItem(pytest.Item):
    def __init__(self, *, notes: NotesFile, number: int, entry: Entry, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.notes, self.number, self.entry = notes, number, entry

    def runtest(self) -> None:
        run = self.notes.batch.judge(item.nodeid for item in self.session.items)
        entry = run.plans[self.notes.number].cases[self.number].entry
        for finding in run.result.findings:
            if (finding.claim, finding.file) == (entry.id, entry.file):
                message = f"{finding.kind}: {text.joined(text.remark(finding)).strip()}"
                warnings.warn_explicit(message, FindingWarning, finding.file, finding.line)
        if entry.verdict not in text.PASSING:
            pytest.fail(text.joined(text.diagnostic(entry)), pytrace=False)

    def reportinfo(self) -> tuple[str, int, str]:
        return os.path.abspath(self.entry.file or self.path), max(self.entry.line - 1, 0), self.name
