"""Annotations for GitHub Actions. A document's text appears only as the escaped data of a workflow command."""

import os
from collections.abc import Iterable
from pathlib import Path

from checks.output import text
from checks.output.terminal import printable
from checks.results import VERDICTS, Entry, Finding, Result


def _data(lines: Iterable[str]) -> str:
    return "%0A".join(printable(line).replace("%", "%25") for line in lines)


def _property(value: object) -> str:
    return _data([str(value)]).replace(":", "%3A").replace(",", "%2C")


def _in_repository(file: str) -> str:
    """GitHub places an annotation only if its path is relative to the root of the checkout."""
    path, root = Path(os.path.abspath(file)), os.path.abspath(os.environ.get("GITHUB_WORKSPACE", "."))
    return (path.relative_to(root) if path.is_relative_to(root) else Path(file)).as_posix()


def _annotation(level: str, item: Entry | Finding, title: str, lines: Iterable[str]) -> str:
    where = {"file": _in_repository(item.file), "line": item.line, "col": item.column} if item.file else {}
    properties = ",".join(f"{name}={_property(value)}" for name, value in {**where, "title": title}.items())
    return f"::{level} {properties}::{_data(lines)}\n"


def render(result: Result) -> str:
    failing = [entry for entry in result.claims if entry.verdict not in text.PASSING]
    errors = (
        _annotation("error", entry, f"{entry.verdict} {entry.id}", text.diagnosis(entry))
        for entry in sorted(failing, key=lambda entry: VERDICTS.index(entry.verdict))
    )
    remarks = (
        _annotation(
            "notice" if finding.kind in ("unchecked", "slack") else "warning",
            finding,
            f"{finding.kind} {finding.claim or ''}".strip(),
            text.remark(finding),
        )
        for finding in result.findings
    )
    return "".join([*errors, *remarks, text.summary(result), "\n"])
