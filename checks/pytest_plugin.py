"""A pytest test for each claim.

pytest loads this in every project, and a project may have a package `checks` of its own. So it is installed under the
name `pytest_lemmacheck`, imports nothing of ours, and asks the engine in another process.
"""

import json
import os
import subprocess
import sys
import warnings
from collections.abc import Generator, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import pytest

Test = dict[str, Any]


class FindingWarning(UserWarning):
    """A finding, which fails no test."""


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("lemmacheck").addoption
    add("--lemmacheck", action="append", default=[], metavar="NOTES", help="add a test for each claim; write it with =")
    add("--lemmacheck-catalogue", action="append", default=[], metavar="FILE.py", help="add a catalogue, or `none`")
    add("--lemmacheck-effort", choices=("quick", "normal", "deep"), default="normal", help="how long to search")
    add("--lemmacheck-seed", type=int, default=0, metavar="N", help="of the search (default: 0)")
    add("--lemmacheck-strict", action="store_true", help="fail on a suspect")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("lemmacheck"):
        config.addinivalue_line("markers", "lemmacheck: a claim in a document")
        config.pluginmanager.register(Batch(config))


def _environment() -> dict[str, str]:
    """One in which `checks` is ours."""
    folders = (*Path(__file__).parents[:2], *map(Path, sys.path))
    ours = next(folder for folder in folders if (folder / "checks" / "pytest_worker.py").is_file())
    return {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, [str(ours), os.environ.get("PYTHONPATH")]))}


class Batch:
    """The plugin that is registered once `--lemmacheck` is given. It judges the selected claims together."""

    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.tests = self._ask({})
        self.judged = False

    def _ask(self, selected: dict[str, list[str]]) -> dict[str, Test]:
        """Tests by the ids of their nodes."""
        given = self.config.option
        request = {"notes": given.lemmacheck, "catalogues": given.lemmacheck_catalogue, "selected": selected}
        done = subprocess.run(
            [sys.executable, "-P", "-m", "checks.pytest_worker"],
            input=json.dumps(request | {"effort": given.lemmacheck_effort, "seed": given.lemmacheck_seed}).encode(),
            stdout=subprocess.PIPE,
            cwd=self.config.invocation_params.dir,
            env=_environment(),
        )
        reply: dict[str, Any] = {"error": "lemmacheck: internal error"} if done.returncode else json.loads(done.stdout)
        if "error" in reply:
            raise pytest.UsageError(reply["error"])
        return {f"{self.nodeid(test['document'])}::{test['name']}": test for test in reply["tests"]}

    def path(self, file: str) -> Path:
        return (self.config.invocation_params.dir / file).resolve()

    def nodeid(self, document: str) -> str:
        path, root = self.path(document), self.config.rootpath
        return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()

    def judge(self, nodeids: Iterable[str]) -> None:
        selected: dict[str, list[str]] = {}
        for test in filter(None, map(self.tests.get, () if self.judged else nodeids)):
            if "failure" not in test:
                selected.setdefault(test["document"], []).append(test["name"])
        self.tests |= self._ask(selected) if selected else {}
        self.judged = True

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Session):
            report.result += [
                NotesFile.from_parent(collector, path=self.path(document), nodeid=self.nodeid(document), batch=self)
                for document in dict.fromkeys(test["document"] for test in self.tests.values())
            ]
        return report

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: Sequence[str]) -> None:
        """The controller judges the batch once, and its workers then find the outcomes in the cache."""
        self.judge(ids)


class NotesFile(pytest.File):
    def __init__(self, *, batch: Batch, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.batch = batch
        self.add_marker("lemmacheck")

    def collect(self) -> Iterator[pytest.Item]:
        for nodeid, test in self.batch.tests.items():
            if nodeid == f"{self.nodeid}::{test['name']}":
                yield ClaimItem.from_parent(self, name=test["name"], batch=self.batch)


class ClaimItem(pytest.Item):
    def __init__(self, *, batch: Batch, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.batch = batch

    def runtest(self) -> None:
        self.batch.judge(item.nodeid for item in self.session.items)
        test = self.batch.tests[self.nodeid]
        for note in test["notes"]:
            warnings.warn_explicit(note, FindingWarning, test["file"], test["line"])
        if test.get("suspect") and not self.config.option.lemmacheck_strict:
            warnings.warn_explicit(test["failure"], FindingWarning, test["file"], test["line"])
            pytest.xfail("a probable slip")
        if test["failure"]:
            pytest.fail(test["failure"], pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        test = self.batch.tests[self.nodeid]
        return self.batch.path(test["file"]), max(test["line"] - 1, 0), self.name
