"""A review as a comment for a pull request. Whatever comes from the document stands in code, and so stays text."""

import re
from collections.abc import Iterable, Iterator

from checks.output import review, text
from checks.output.terminal import printable
from checks.results import VERDICTS, Result

_HEADLINES = {0: "the new text passes", 1: "the new text has an error", 3: "the new text cannot be fully judged"}


def _fence(content: str, least: int) -> str:
    return "`" * max(least, 1 + max(map(len, re.findall("`+", content)), default=0))


def _code(content: str) -> str:
    flat = printable(" ".join(content.split()))
    return f"{_fence(flat, 1)} {flat} {_fence(flat, 1)}" if "`" in flat else f"`{flat}`"


def _block(lines: Iterable[str], language: str = "text") -> Iterator[str]:
    if content := "\n".join(map(printable, lines)).rstrip():
        yield f"{_fence(content, 3)}{language}\n{content}\n{_fence(content, 3)}"


def render(result: Result) -> str:
    parts = [f"### lemmacheck: {_HEADLINES[result.status]}"]
    for entry in sorted(result.claims, key=lambda entry: VERDICTS.index(entry.verdict)):
        failing = entry.verdict not in text.PASSING
        if entry.change or failing:
            said = review.judgement(entry) if entry.change else f"unchanged, and {entry.verdict}"
            parts.append(f"**{_code(entry.id)}** at {_code(text.place(entry))}: {said}.")
            parts += _block((f"{sign} {line}" for sign, line in review.differences(entry) if entry.change), "diff")
            parts += _block(text.diagnosis(entry) if failing else ())
    if not any(entry.change for entry in result.claims):
        parts.append("No claim has changed.")
    parts += _block(review.consequences(result))
    if result.findings:
        parts += ["New findings:", *_block(text.findings(result.findings, verbose=False))]
    return "\n\n".join([*parts, text.summary(result)]) + "\n"
