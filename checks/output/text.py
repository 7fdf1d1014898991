"""Results as text for a person: failures first, then findings, then one line of counts."""

from __future__ import annotations

import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from checks.output.symbols import in_words, readable, readable_prose
from checks.output.tally import PASSING, alike, causes, counted, judged, of_kind, standing, summary, unlock
from checks.output.terminal import printable
from checks.output.witness import CERTIFICATES, FAMILY, failing, worked
from checks.results import Entry, Finding, Result

if TYPE_CHECKING:
    from checks.search.witness import Instance

_WIDTH = 110
_WRAP: dict[str, Any] = {"width": _WIDTH, "subsequent_indent": "  ", "break_on_hyphens": False}
# Beyond this many findings of a kind that comes in floods, the rest are only counted.
_SHOWN, _FLOODS = 3, ("unchecked", "gap", "assumed")
_CAUSES, _NAMED, _NEAR = 6, 20, 36
_COLOURS = {"refuted": "1;31", "suspect": "1;35", "internal-error": "1;31", "undecided": "1;33", "missing": "1;33"}
_COLOURS |= dict.fromkeys(PASSING, "32") | dict.fromkeys((*_FLOODS, "slack", "unstated-hypothesis"), "36")
_WORDS = "|".join(_COLOURS)


def place(item: Entry | Finding) -> str:
    return f"{item.file}:{item.line}:{item.column}" if item.file else ""


def indented(lines: Iterable[str]) -> Iterator[str]:
    return (f"  {line}" for line in lines)


def _flat(latex: str) -> str:
    return printable(" ".join(latex.split()))


def _titled(words: str, title: str) -> str:
    return f"{words} ({readable_prose(title)})" if title else words


def heading(*entries: Entry) -> str:
    """Several entries have the same place and verdict."""
    entry, ids = entries[0], ", ".join(entry.id for entry in entries)
    verdict = entry.verdict + " with an added hypothesis" * (standing(entry) == "assuming")
    return _titled(f"{place(entry)} {verdict} {ids}", entry.title) if entry.file else verdict


def instance(found: Instance, *, certified: bool = True) -> str:
    """Values and sides that can be checked on paper."""
    values = ", ".join(f"{readable(name)} = {value}" for name, value in found["values"].items())
    sides = found["sides"]
    parts = [f"at {values}"] if values else []
    if sides == ["∞", "∞"]:
        parts.append("the left side is infinite" if found["link"].endswith(r"\infty") else "both sides are infinite")
    elif len(sides) == 2:
        parts.append(f"the left side is {sides[0]}, the right side {sides[1]}")
    elif sides:
        parts.append(f"the {'value is' if len(sides) == 1 else 'values are'} {', '.join(sides)}")
    certificate = f" ({CERTIFICATES[found['kind']]})" if certified else ""
    return (": ".join(parts) or f"on {found['model']}") + certificate


def _filled(pieces: Sequence[str]) -> Iterator[str]:
    current = pieces[0]
    for piece in pieces[1:]:
        if len(current) + len(piece) >= _WIDTH:
            yield current
            current = " "
        current += f" {piece}"
    yield current


def _folded(line: str) -> Iterator[str]:
    """A long instance, broken only before a symbol or the sides."""
    return _filled(re.split(r"(?<=,) (?=\S+ = )|(?<=:) (?=the )", line))


def _pieces(text: str) -> list[str]:
    """A clause stays on one line if it can. A longer one breaks among its words, and never in a formula."""
    if len(whole := readable_prose(text)) < _WIDTH - 12:
        return [whole]
    return [readable_prose(word) for word in re.findall(r"(?:\$[^$]*\$|\S)+", text)]


def counterexample(witness: Instance, opening: str = "") -> Iterator[str]:
    if parts := list(worked(witness)):
        yield from [f"{opening.strip()}:"] * bool(opening)
        for words, texts in parts:
            first, *others = (piece for text in texts for piece in _pieces(text))
            yield from _filled([f"{words} {first}", *others])
        yield f"({CERTIFICATES[witness['kind']]})"
    else:
        yield from _folded(opening + instance(witness))
        yield from [FAMILY] * (witness["kind"] == "family")


def _shared(one: str, other: str) -> int:
    return next((k for k, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))


def _changed(new: str, old: str) -> range:
    """From the first character of `new` that differs to the last, spaces apart."""
    kept = [k for k, character in enumerate(new) if character != " "]
    ours, theirs = new.replace(" ", ""), old.replace(" ", "").rstrip(".,;")
    same = _shared(ours, theirs)
    ending = _shared(ours[same:][::-1], theirs[same:][::-1])
    differing = kept[same : len(kept) - ending] or kept[same : same + 1] or kept[-1:]
    return range(differing[0], differing[-1] + 1) if differing else range(0)


def _suggestion(repair: dict[str, Any] | None, formula: str) -> Iterator[str]:
    """In a long formula the change is marked, and in a very long one shown with only what is near it."""
    if not repair:
        return
    new, replaced = _flat(repair["formula"]), _flat(repair.get("replaces", ""))
    change = _changed(new, replaced or _flat(formula))
    start, end = (max(change.start - _NEAR, 0), change.stop + _NEAR) if len(new) > _WIDTH else (0, len(new))
    opening = "suggested: " + "... " * (start > 0)
    yield f"{opening}{new[start:end]}{' ...' * (end < len(new))} ({repair['verdict']})"
    if len(new) > _NEAR and 2 * len(change) < len(new):
        yield " " * (len(opening) + change.start - start) + "^" * len(change)
    if replaced not in _flat(formula):
        yield f"  in place of {replaced}"


def _marked(formula: str, found: Instance | None) -> Iterator[str]:
    """The formula, with carets under the link that fails if that is a proper part of it."""
    formula, link = _flat(formula), _flat(failing(found) if found else "")
    yield from filter(None, [formula])
    if not link or link == formula.strip(" .,;"):
        return
    if formula.count(link) == 1:
        yield " " * formula.index(link) + "^" * len(link)
    else:
        yield f"fails in: {link if found and found.get('span') else readable(link)}"


def reading(entry: Entry) -> Iterator[str]:
    if entry.reading:
        yield f"read as: {entry.reading}"
    yield from (f"given: {in_words(hypothesis)}" for hypothesis in entry.hypotheses)


def grounds(entry: Entry) -> str:
    """In a few words, why a claim passes."""
    if entry.verdict == "supported":
        return f"no counterexample in {counted(entry.met, 'instance')} that met the hypotheses"
    method = entry.method.replace("z3", "real arithmetic")
    cited = {*entry.cites, *(step.split()[1].rstrip(":") for step in entry.chain if step.split()[0] == "By")}
    others = ", ".join(name for name in entry.uses if name in cited and name not in method.split())
    return f"{'as' if method.startswith('an instance') else 'by'} {method}" + f", from {others}" * bool(others)


def diagnosis(entry: Entry, *, read: bool = False) -> Iterator[str]:
    """All that is said about a claim below its heading. `read` adds how the formula was understood."""
    witness = entry.witness if entry.verdict == "refuted" else None
    yield from _marked(entry.formula, witness)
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
        yield from counterexample(entry.example, "example ")
    elif entry.tightest and entry.verdict in ("supported", "undecided"):
        yield from _folded("tightest " * (entry.verdict == "supported") + instance(entry.tightest, certified=False))
    if entry.verdict in PASSING:
        yield from (f"assuming, beyond the text: {in_words(hypothesis)}" for hypothesis in entry.assuming)
    yield from _suggestion(entry.repair, entry.formula)
    if entry.breaks:
        yield f"no longer follows: {', '.join(entry.breaks)}"


def diagnostic(*entries: Entry) -> Iterator[str]:
    """A standalone statement has no place to look it up, so its reading is always shown."""
    yield heading(*entries)
    yield from indented(diagnosis(entries[0], read=not entries[0].file))


def remark(finding: Finding) -> Iterator[str]:
    if _flat(finding.formula) not in _flat(finding.message) or finding.kind == "suspect":
        yield from _marked(finding.formula, finding.witness)
    if finding.message != finding.cause:
        yield _flat(readable_prose(finding.message) if finding.kind == "suspect" else finding.message)
    if finding.witness:
        yield from counterexample(finding.witness, "without it, it fails " * (finding.kind == "unstated-hypothesis"))
    yield from _suggestion(finding.repair, finding.formula)
    if finding.unlock:
        yield f"to check it: {unlock(finding)}"


def _noted(finding: Finding) -> Iterator[str]:
    yield _titled(" ".join(filter(None, [place(finding), finding.kind, finding.claim])), finding.title)
    yield from indented(remark(finding))


def suspects(listed: Sequence[Finding]) -> Iterator[str]:
    for finding in of_kind(listed, "suspect"):
        yield from (*_noted(finding), "")


def unfollowed(listed: Sequence[Finding], *, verbose: bool = False) -> Iterator[str]:
    """What was not followed, by cause."""
    groups = causes(listed)
    shown = len(groups) if verbose or len(groups) <= _CAUSES + 1 else _CAUSES
    yield from ["not followed:"] * bool(groups)
    for words, usual, members in groups[:shown]:
        yield f"{len(members):5}  {words}"
        if verbose:
            yield from (f"{'':7}{line}" for finding in members for line in _noted(finding))
        else:
            example = f"{'such as ' * (len(members) > 1)}{place(members[0])}  {_flat(members[0].formula)}"
            yield f"{'':7}{example[: _WIDTH - 10]}{'...' * (len(example) > _WIDTH - 10)}"
            yield from [f"{'':7}to check it: {usual}"] * bool(usual)
    if rest := groups[shown:]:
        yield f"{sum(len(each.findings) for each in rest):5}  for {len(rest)} other causes; --verbose lists them"
    yield from [""] * bool(groups)


def findings(listed: Sequence[Finding], *, verbose: bool = True) -> Iterator[str]:
    """All but the suspects."""
    single = [each for each in listed if each.kind != "suspect" and not (each.cause and each.kind == "unchecked")]
    for kind, total in Counter(finding.kind for finding in single).items():
        shown = _SHOWN if kind in _FLOODS and total > _SHOWN + 1 and not verbose else total
        for finding in of_kind(single, kind)[:shown]:
            yield from _noted(finding)
        if total > shown:
            yield f"... and {total - shown} more of the kind {kind}; --verbose lists them"
        yield ""
    yield from unfollowed(listed, verbose=verbose)


def lines(result: Result, extra: Iterable[str] = (), *, verbose: bool = False) -> Iterator[str]:
    """`extra` are a command's own lines, which stand before the summary."""
    groups = [g for g in alike(judged(result)) if verbose or g[0].verdict not in PASSING or not g[0].file]
    refuted = sum(group[0].verdict == "refuted" for group in groups)
    yield from (line for group in groups[:refuted] for line in (*diagnostic(*group), ""))
    yield from suspects(result.findings)
    yield from (line for group in groups[refuted:] for line in (*diagnostic(*group), ""))
    yield from findings(result.findings, verbose=verbose)
    several = len({entry.file for entry in result.claims}) > 1
    assuming = (entry for entry in result.claims if standing(entry) == "assuming" and entry.file and not verbose)
    if added := [f"{PurePath(entry.file).name}:{entry.line}" if several else entry.id for entry in assuming]:
        names = ", ".join(added[:_NAMED]) + f" and {len(added) - _NAMED} more" * (len(added) > _NAMED)
        yield from textwrap.wrap(f"with an added hypothesis, which --verbose shows: {names}", **_WRAP)
        yield ""
    if own := list(extra):
        yield from own
        yield ""
    yield summary(result)


def _painted(line: str) -> str:
    def paint(match: re.Match[str]) -> str:
        return f"{match[1]}\x1b[{_COLOURS.get(match[2], '1;31')}m{match[2]}\x1b[0m"

    if re.match(r"\d+ (?:claim|assertion)s?: ", line):
        return re.sub(rf"(?<!\b0)( )({_WORDS})(?! with)", paint, line)
    return re.sub(rf"^(\S.*?:\d+:\d+ || +(?=\^))({_WORDS}|\^+$)(?! with an)(?= |$)", paint, line)


def joined(lines: Iterable[str], *, colour: bool = False) -> str:
    """The one way from lines to output, so that nothing in a document can steer a terminal."""
    safe = map(printable, lines)
    return "".join(f"{_painted(line) if colour else line}\n" for line in safe)
