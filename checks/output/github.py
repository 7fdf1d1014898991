"""Annotations for GitHub Actions. A document's text appears only as the escaped data of a workflow command."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from checks.errors import InputError
from checks.output import markdown, tally, text
from checks.output.terminal import printable
from checks.results import Entry, Finding, Result

# GitHub drops a summary of over 1 MiB.
_SUMMARY_BYTES = 900_000


def _data(lines: Iterable[str]) -> str:
    return "%0A".join(printable(line).replace("%", "%25") for line in lines)


def _property(value: object) -> str:
    return _data([str(value)]).replace(":", "%3A").replace(",", "%2C")


def _in_repository(file: str) -> str:
    """GitHub places an annotation only if its path is relative to the root of the checkout."""
    path, workspace = Path(os.path.abspath(file)), os.environ.get("GITHUB_WORKSPACE", ".")
    root = next((each for each in path.parents if (each / ".git").exists()), Path(os.path.abspath(workspace)))
    return (path.relative_to(root) if path.is_relative_to(root) else Path(file)).as_posix()


def _annotation(level: str, item: Entry | Finding, title: str, lines: Iterable[str]) -> str:
    where = {"file": _in_repository(item.file), "line": item.line, "col": item.column} if item.file else {}
    properties = ",".join(f"{name}={_property(value)}" for name, value in {**where, "title": title}.items())
    return f"::{level} {properties}::{_data(lines)}\n"


def _annotations(result: Result) -> Iterator[str]:
    """GitHub shows ten of each level, so the gravest of each come first, and a cause has one for all its relations."""
    for group in tally.alike(tally.judged(result)):
        if (entry := group[0]).verdict not in tally.PASSING:
            title = f"{entry.verdict} {', '.join(each.id for each in group)}"
            yield _annotation("error", entry, title, text.diagnosis(entry))
    for finding in sorted(result.findings, key=lambda finding: finding.kind != "suspect"):
        if not (finding.cause and finding.kind == "unchecked"):
            level = "notice" if finding.kind in ("unchecked", "slack") else "warning"
            level = "error" if finding.kind == "suspect" and result.strict else level
            yield _annotation(level, finding, f"{finding.kind} {finding.claim or ''}".strip(), text.remark(finding))
    for entry in result.claims:
        if tally.standing(entry) == "assuming":
            title = f"{entry.verdict} with an added hypothesis: {entry.id}"
            yield _annotation("notice", entry, title, text.diagnosis(entry))
    for words, _, members in tally.causes(result.findings):
        yield _annotation("notice", members[0], f"{len(members)} not followed: {words}", text.remark(members[0]))


def render(result: Result) -> str:
    return "".join([*_annotations(result), tally.summary(result), "\n"])


def write_job_summary(result: Result) -> None:
    """The summary of the job has room for all that the annotations have not."""
    if name := os.environ.get("GITHUB_STEP_SUMMARY"):
        content = markdown.render(result, _SUMMARY_BYTES)
        try:
            with open(name, "a", encoding="utf-8", errors="backslashreplace") as file:
                file.write(content)
        except OSError as error:
            raise InputError(f"{name}: the job summary cannot be written: {error.strerror}") from None
