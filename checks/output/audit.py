"""An audit's own part of the text format."""

from collections.abc import Iterator
from typing import Any

from checks.output.symbols import in_words
from checks.output.text import indented, instance
from checks.results import Result


def _constant(row: dict[str, Any]) -> str:
    refuted = "no value tried is refuted" if row["refuted_at"] is None else f"refuted at {row['refuted_at']:.4g}"
    where = f", in {' '.join(row['marked'].split())}" if row.get("marked") else ""
    return f"{row['claim']}: stated {row['stated']:.6g}, holds at {row['holds_at']:.4g}, {refuted}{where}"


def unneeded(row: dict[str, Any]) -> str:
    """What is known without a hypothesis that was not shown to be needed."""
    words = {"proved": "it is still proved", "supported": "no counterexample is found"}
    return words.get(row["without"], "our instances cannot test it")


def _hypothesis(row: dict[str, Any]) -> str:
    hypothesis = in_words(row["hypothesis"])
    if not row["needed"]:
        return f"{row['claim']}: {unneeded(row)} without {hypothesis}"
    failure = "is undefined" if row["undefined"] else "fails"
    shown = instance(row["witness"], certified=not row["undefined"])
    return f"{row['claim']} needs {hypothesis}: without it, it {failure} {shown}"


def lines(result: Result) -> Iterator[str]:
    mutants, survivors = result.extra["mutants"], result.extra["mutants"]["survivors"]
    sections = {
        "constants": [_constant(row) for row in result.extra["constants"]],
        "hypotheses": [_hypothesis(row) for row in result.extra["hypotheses"]],
        "survivors, neither refuted nor proved": [f"{m['claim']} ({m['kind']}): {m['formula']}" for m in survivors],
    }
    for title, rows in sections.items():
        if rows:
            yield from (title, *indented(rows), "")
    yield (
        f"{mutants['total']} mutants: {mutants['refuted']} refuted, {mutants['proved']} proved true, "
        f"{mutants['undecided']} undecided, {len(survivors)} survived"
    )
