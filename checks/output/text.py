"""Results as text for a person: failures first, then findings, then one line of counts."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from checks.output.symbols import readable
from checks.output.terminal import printable
from checks.results import VERDICTS, Entry, Finding, Result

if TYPE_CHECKING:
    from checks.search.witness import Instance

PASSING = ("proved", "supported")
_CERTIFICATES = {
    "exact": "exact",
    "enclosure": "interval enclosure",
    "confidence": "confidence bound",
    "family": "proved in the limit",
}
_WIDTH = 110
# Beyond this many findings of a kind that comes in floods, the rest are only counted.
_SHOWN, _FLOODS = 3, ("unchecked", "gap", "assumed")
_COLOURS = {"refuted": "1;31", "internal-error": "1;31", "undecided": "1;33", "missing": "1;33"}
_COLOURS |= dict.fromkeys(PASSING, "32") | dict.fromkeys((*_FLOODS, "slack", "unstated-hypothesis"), "36")
_WORDS = "|".join(_COLOURS)


def place(item: Entry | Finding) -> str:
    return f"{item.file}:{item.line}:{item.column}" if item.file else ""


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def indented(lines: Iterable[str]) -> Iterator[str]:
    return (f"  {line}" for line in lines)


def _flat(latex: str) -> str:
    return printable(" ".join(latex.split()))


def heading(entry: Entry) -> str:
    return f"{place(entry)} {entry.verdict} {entry.id}" if entry.file else entry.verdict


def instance(found: Instance, *, certified: bool = True) -> str:
    """Values and sides that can be checked on paper."""
    values = ", ".join(f"{readable(name)} = {value}" for name, value in found["values"].items())
    sides = found["sides"]
    parts = [f"at {values}"] if values else []
    if len(sides) == 2:
        parts.append(f"the left side is {sides[0]}, the right side {sides[1]}")
    elif sides:
        parts.append(f"the {'value is' if len(sides) == 1 else 'values are'} {', '.join(sides)}")
    certificate = f" ({_CERTIFICATES[found['kind']]})" if certified else ""
    return (": ".join(parts) or f"on {found['model']}") + certificate


def _folded(line: str) -> Iterator[str]:
    """A long instance, broken only before a symbol or the sides."""
    current, *pieces = re.split(r"(?<=,) (?=\S+ = )|(?<=:) (?=the )", line)
    for piece in pieces:
        if len(current) + len(piece) >= _WIDTH:
            yield current
            current = " "
        current += f" {piece}"
    yield current


def counterexample(witness: Instance, opening: str = "") -> Iterator[str]:
    yield from _folded(opening + instance(witness))
    if witness["kind"] == "family":
        yield "t grows through the whole numbers, and no constant works for all of them"


def _marked(formula: str, link: str) -> Iterator[str]:
    """The formula, with carets under the link if that is a proper part of it."""
    formula, link = _flat(formula), _flat(link)
    yield from filter(None, [formula])
    if not link or link == formula.strip(" .,;"):
        return
    if formula.count(link) == 1:
        yield " " * formula.index(link) + "^" * len(link)
    else:
        yield f"fails in: {link}"


def reading(entry: Entry) -> Iterator[str]:
    if entry.reading:
        yield f"read as: {entry.reading}"
    yield from (f"given: {hypothesis}" for hypothesis in entry.hypotheses)


def grounds(entry: Entry) -> str:
    """In a few words, why a claim passes."""
    if entry.verdict == "supported":
        return f"no counterexample in {counted(entry.met, 'instance')} that met the hypotheses"
    return f"by {entry.method}" + (f", from {', '.join(entry.uses)}" if entry.uses else "")


def diagnosis(entry: Entry, *, read: bool = False) -> Iterator[str]:
    """All that is said about a claim below its heading. `read` adds how the formula was understood."""
    witness = entry.witness if entry.verdict == "refuted" else None
    yield from _marked(entry.formula, witness["link"] if witness else "")
    if not entry.file and entry.column and entry.formula == _flat(entry.formula):
        yield " " * (entry.column - 1) + "^"
    if read:
        yield from reading(entry)
    yield from filter(None, [entry.message])
    if witness:
        yield from counterexample(witness)
    elif entry.verdict in PASSING:
        yield grounds(entry)
    if entry.example:
        yield from _folded(f"example {instance(entry.example)}")
    elif entry.tightest and entry.verdict in ("supported", "undecided"):
        yield from _folded("tightest " * (entry.verdict == "supported") + instance(entry.tightest, certified=False))
    if repair := entry.repair:
        yield f"suggested: {repair['formula']} ({repair['verdict']})"
        if (replaced := _flat(repair.get("replaces", ""))) not in _flat(entry.formula):
            yield f"  in place of {replaced}"
    if entry.breaks:
        yield f"no longer follows: {', '.join(entry.breaks)}"


def diagnostic(entry: Entry) -> Iterator[str]:
    """A standalone statement has no place to look it up, so its reading is always shown."""
    yield heading(entry)
    yield from indented(diagnosis(entry, read=not entry.file))


def remark(finding: Finding) -> Iterator[str]:
    yield _flat(finding.message)
    if finding.witness:
        yield from counterexample(finding.witness, "without it, it fails " * (finding.kind == "unstated-hypothesis"))


def findings(listed: Sequence[Finding], *, verbose: bool = True) -> Iterator[str]:
    totals = Counter(finding.kind for finding in listed)
    for kind, total in totals.items():
        alike = [finding for finding in listed if finding.kind == kind]
        shown = _SHOWN if kind in _FLOODS and total > _SHOWN + 1 and not verbose else total
        for finding in alike[:shown]:
            yield " ".join(filter(None, [place(finding), kind, finding.claim]))
            yield from indented(remark(finding))
        if total > shown:
            yield f"... and {total - shown} more of the kind {kind}; --verbose lists them"
        yield ""


def summary(result: Result) -> str:
    counts = result.counts
    verdicts = ", ".join(f"{counts[verdict]} {verdict}" for verdict in VERDICTS if counts[verdict])
    remarks = f"; {counted(len(result.findings), 'finding')}" if result.findings else ""
    return counted(len(result.claims), "claim") + (f": {verdicts}" if verdicts else "") + remarks


def lines(result: Result, extra: Iterable[str] = (), *, verbose: bool = False) -> Iterator[str]:
    """`extra` are a command's own lines, which stand before the summary."""
    for entry in sorted(result.claims, key=lambda entry: VERDICTS.index(entry.verdict)):
        if verbose or entry.verdict not in PASSING or not entry.file:
            yield from diagnostic(entry)
            yield ""
    yield from findings(result.findings, verbose=verbose)
    if own := list(extra):
        yield from own
        yield ""
    yield summary(result)


def _painted(line: str) -> str:
    def paint(match: re.Match[str]) -> str:
        return f"{match[1]}\x1b[{_COLOURS.get(match[2], '1;31')}m{match[2]}\x1b[0m"

    if re.match(r"\d+ claims?: ", line):
        return re.sub(rf"( )({_WORDS})", paint, line)
    return re.sub(rf"^(\S.*?:\d+:\d+ || +(?=\^))({_WORDS}|\^+$)(?= |$)", paint, line)


def joined(lines: Iterable[str], *, colour: bool = False) -> str:
    """The one way from lines to output, so that nothing in a document can steer a terminal."""
    safe = map(printable, lines)
    return "".join(f"{_painted(line) if colour else line}\n" for line in safe)
