"""A result for a pull request or a job summary. Whatever comes from a document stands in code, and so stays text."""

import re
from collections.abc import Iterable, Iterator

from checks.output import review, tally, text
from checks.output.terminal import printable
from checks.results import Result

_HEADLINES = {0: "passes", 1: "has an error", 3: "cannot be fully judged"}
# GitHub refuses a comment of over 65,536 characters.
_COMMENT_BYTES = 60_000


def _fence(content: str, least: int) -> str:
    return "`" * max(least, 1 + max(map(len, re.findall("`+", content)), default=0))


def _code(content: str) -> str:
    flat = printable(" ".join(content.split()))
    return f"{_fence(flat, 1)} {flat} {_fence(flat, 1)}" if "`" in flat else f"`{flat}`"


def _block(lines: Iterable[str], language: str = "text") -> Iterator[str]:
    if content := "\n".join(map(printable, lines)).rstrip():
        yield f"{_fence(content, 3)}{language}\n{content}\n{_fence(content, 3)}"


def _parts(result: Result, reviewed: bool) -> Iterator[str]:
    for group in tally.alike(result.claims):
        entry = group[0]
        notable = tally.standing(entry) not in tally.PASSING
        if entry.change or notable:
            said = review.judgement(entry) if entry.change else "unchanged, and " * reviewed + entry.verdict
            names, title = ", ".join(_code(each.id) for each in group), f" in {_code(entry.title)}" * bool(entry.title)
            yield f"**{names}** at {_code(text.place(entry))}{title}: {said}."
            yield from _block((f"{sign} {line}" for sign, line in review.differences(entry) if entry.change), "diff")
            yield from _block(text.diagnosis(entry) if notable else ())
    if reviewed:
        yield from ["No claim has changed."] * (not any(entry.change for entry in result.claims))
        yield from _block(review.consequences(result))
    if result.findings:
        yield "New findings:" if reviewed else "Findings:"
        for finding in result.findings:
            yield from _block(text.suspects([finding]))
        yield from _block(text.findings(result.findings, verbose=False))


def render(result: Result, room: int = _COMMENT_BYTES) -> str:
    reviewed = "removed" in result.extra
    suspected = not result.status and tally.of_kind(result.findings, "suspect")
    headline = "has a probable slip" if suspected else _HEADLINES[result.status]
    parts = [f"### lemmacheck: the {'new ' * reviewed}text {headline}"]
    for part in _parts(result, reviewed):
        if (room := room - len(part.encode(errors="backslashreplace")) - 2) < 0:
            parts.append("There is no room here for the rest. `--format text` prints it all.")
            break
        parts.append(part)
    return "\n\n".join([*parts, tally.summary(result)]) + "\n"
