"""A review's own part of the text format."""

from collections.abc import Iterator
from operator import itemgetter

from checks.output.text import indented, place
from checks.results import Entry, Result

_STRENGTHS = {
    "equivalent": "the new statement is equivalent to the old",
    "stronger": "the new statement is stronger",
    "weaker": "the new statement is weaker",
    "incomparable": "the two statements are incomparable",
    "unknown": "how the two statements compare is unknown",
}


def judgement(entry: Entry) -> str:
    """One sentence on a changed claim."""
    if not entry.previous:
        return f"this is new, and {entry.effect} ({entry.verdict})"
    verdicts = f"was {'suspect' if entry.previous.get('suspect') else entry.previous['verdict']}, is {entry.verdict}"
    return f"the change {entry.effect} ({verdicts}); {_STRENGTHS[entry.change or 'unknown']}"


def differences(entry: Entry) -> Iterator[tuple[str, str]]:
    """What went and what came: the formula, and the hypotheses and definitions behind it."""
    previous = entry.previous or {}
    old, new = [previous.get("formula", "")], [entry.formula]
    # What could not be judged has no hypotheses to compare. Those of a refuted link only keep its witness ordinary.
    verdicts = previous.get("verdict"), entry.verdict
    if previous and "undecided" not in verdicts and not (previous.get("link") and "refuted" in verdicts):
        old += [*previous["hypotheses"], *previous.get("definitions", entry.definitions)]
        new += [*entry.hypotheses, *entry.definitions]
    yield from (("-", " ".join(text.split())) for text in old if text and text not in new)
    yield from (("+", " ".join(text.split())) for text in new if text and text not in old)


def consequences(result: Result) -> Iterator[str]:
    gaps = [finding.claim for finding in result.findings if finding.kind == "gap"]
    others = [entry.id for entry in result.claims if entry.change is None and entry.verdict == "proved"]
    suspects = sorted((each for each in result.extra["resolved"] if each["kind"] == "suspect"), key=itemgetter("line"))
    gone = [f"{each['kind']} {each['claim']}" for each in result.extra["resolved"] if each not in suspects]
    rows = {
        "no longer follow": gaps,
        "still follow": others,
        "findings that go away": gone,
        "removed": result.extra["removed"],
    }
    yield from (f"{title}: {', '.join(map(str, names))}" for title, names in rows.items() if names)
    yield from (f"an alarm goes away, at line {each['line']} of the old text: {each['message']}" for each in suspects)


def lines(result: Result) -> Iterator[str]:
    changed = [entry for entry in result.claims if entry.change]
    for entry in changed:
        yield f"{place(entry)} {entry.id}: {judgement(entry)}"
        yield from indented(f"{sign} {text}" for sign, text in differences(entry))
    if not changed:
        yield "no claim has changed"
    yield from consequences(result)
