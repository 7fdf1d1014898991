"""The cases and findings that one catalogue gives a document."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from checks.catalogue.binding import Binding
from checks.catalogue.clauses import Clause
from checks.catalogue.compile import Compiler
from checks.catalogue.passages import Part, PassageWord
from checks.checking.cases import Case, as_written, catalogue_case
from checks.documents.model import Place
from checks.results import Entry, Finding

ANNOTATE = "put a comment before it: `lemmacheck: given HYPOTHESES`, `lemmacheck: check` or `lemmacheck: ignore`"


@dataclass
class Bound:
    """A catalogue that applies. `source` names it for `load_catalogue`."""

    source: str
    binding: Binding
    compiler: Compiler


def finding(kind: Any, claim: str | None, message: str, place: Place | None, **fields: Any) -> Finding:
    where: dict[str, Any] = {"file": place.file, "line": place.line, "column": place.column} if place else {}
    return Finding(kind, claim, message, **where, **fields)


def undecided(place: Place, formula: str, message: str) -> Case:
    case = Case(Entry(f"line-{place.line}", "undecided", formula=formula, message=message))
    case.locate(place)
    return case


def uncovered(part: Part, message: str) -> Case:
    return undecided(part.place, as_written(part.formula, part.latex), message)


def _hole(binding: Binding, label: str) -> Place:
    return binding.reading[label].place or binding.nearest(label) or Place(binding.document.file, 1, 1)


def _deleted_sections(binding: Binding, cases: Sequence[Case]) -> None:
    """The claims of sections that are gone share one message, at one place."""

    def is_gone(name: str) -> bool:
        return not any(label in binding.parts or label in binding.wording.homes for label in binding.sections[name])

    for names in (list(run) for gone, run in groupby(binding.sections, is_gone) if gone):
        labels = [label for name in names for label in binding.sections[name]]
        lost = [case for case in cases if case.claim and case.claim.label in labels]
        for case in lost:
            case.problem, case.literal, case.entry.verdict = None, None, "missing"
            case.entry.message = (
                f"the document lacks a whole passage, with {len(lost)} of the claims; "
                f"restore it, or add the comment `lemmacheck: drop {', '.join(names)}`"
            )
            case.locate(_hole(binding, labels[0]))


def _lost_displays(binding: Binding, cases: Sequence[Case]) -> dict[str, str]:
    """For the first label of each display that is gone, the whole of that display."""
    found: dict[str, str] = {}
    for gist in binding.wording.edition.gists:
        shown = [
            label for label in gist.labels if label in binding.own.parts and binding.own.parts[label].formula.display
        ]
        if shown and shown[0] in binding.wording.homes and binding.parts.keys().isdisjoint(shown):
            found |= dict.fromkeys(shown, r",\qquad ".join(binding.own.parts[label].latex for label in shown))
    for case in (case for case in cases if case.entry.verdict == "missing"):
        if case.lacks in found:
            case.entry.source["lost"] = found[case.lacks]
            case.locate(_hole(binding, case.lacks))
    return found


def _assumed(binding: Binding, cases: Sequence[Case], only: Sequence[str]) -> Iterator[Finding]:
    displays = _lost_displays(binding, cases)
    shown = {case.entry.source.get("lost") for case in cases}
    for label, quote in binding.reading.items():
        users = [case.entry.id for case in cases if label in case.labels]
        display = displays.get(label, "") if displays.get(label) not in shown else ""
        if quote.state == "assumed" and (users or display):
            shown.add(display)
            message = f"the document lacks {quote.latex}, so ours was used for {len(users)} of the claims"
            claim = min(users, key=lambda name: name not in only, default=None)
            yield finding("assumed", claim, message, _hole(binding, label), formula=display)


def _accepted(binding: Binding, cases: Sequence[Case]) -> Iterator[Finding]:
    """A comment that vouches for a sentence does not change what the claim is checked under."""
    entries = {case.entry.id: case.entry for case in cases if case.problem}
    for comment in (each for each in binding.passage.directives if each.verb == "accept"):
        for entry in (entries[name] for name in comment.argument.replace(",", " ").split() if name in entries):
            hypotheses = "; ".join(entry.hypotheses) or "no hypothesis"
            message = f"accepted on the author's word, and still checked under: {hypotheses}"
            yield finding("assumed", entry.id, message, comment.place)


def opening(clause: Clause) -> str:
    words = [item.written or item.text if isinstance(item, PassageWord) else f"${item.latex}$" for item in clause.items]
    return " ".join(words[:12]) + " ..." * (len(words) > 12)


def _unread(binding: Binding) -> Iterator[Case | Finding]:
    """New words that nothing reads are a finding, unless they stand in a theorem."""
    for clause, difference in binding.wording.unread.items():
        block = binding.document.block_at(clause.place) if clause.place else None
        sentence = (part for each in binding.wording.clauses if each.sentence == clause.sentence for part in each.parts)
        if not (clause.place and block) or any(part.relation and part not in binding.accounted for part in sentence):
            continue
        message = f"no claim reads this sentence, which {difference}"
        kinds = [frame.kind for frame in block.path if frame.kind not in ("item", "cell")]
        if kinds[-1:] == ["theorem"] and any(token.cue != "let" for token in clause.tokens if token.content):
            yield undecided(
                clause.place, opening(clause), f"{message}; state it as a relation, or move it out of the theorem"
            )
        else:
            yield finding(
                "unchecked", None, message, clause.place, formula=opening(clause), cause="it is said in words"
            )


def _citations(binding: Binding, cases: Sequence[Case]) -> None:
    """A claim rests on the theorems that its sentence names, and a theorem on the claims in its proof."""
    document, stated, proving = binding.document, dict[str, list[str]](), dict[object, list[str]]()
    frames = {}
    for case in cases:
        block = document.block_at(Place(case.entry.file, case.entry.line, case.entry.column))
        frames[case.entry.id] = frame = block.path[-1] if block and block.path else None
        if frame and frame.kind == "theorem":
            stated.setdefault(frame.title.lower(), []).append(case.entry.id)
        elif frame and frame.proves:
            proving.setdefault(frame.proves, []).append(case.entry.id)
    entries = {case.entry.id: case.entry for case in cases}

    def rests_on(name: str, other: str) -> bool:
        return name == other or any(rests_on(each, other) for each in entries[name].uses if each in entries)

    for case in (case for case in cases if case.claim and case.claim.label in binding.wording.homes):
        assert case.claim is not None
        entry, items = case.entry, binding.wording.homes[case.claim.label].items
        named = [item.text.lower() for item in items if isinstance(item, PassageWord) and item.kind == "reference"]
        own = stated.get(frame.title.lower(), [])[:1] == [entry.id] if (frame := frames[entry.id]) else False
        for other in (
            *(stated[title][0] for title in named if title in stated),
            *(proving.get(frame, ()) if own else ()),
        ):
            if not rests_on(other, entry.id) and not rests_on(entry.id, other):
                entry.uses.append(other)


def catalogue_cases(bound: Bound, only: Sequence[str]) -> tuple[list[Case], list[Finding]]:
    binding, catalogue = bound.binding, bound.binding.catalogue
    dropped = binding.directed("drop")
    gone = {label for name in dropped for label in binding.sections.get(name, ())}
    claims = [claim for claim in catalogue.claims if claim.id not in dropped and claim.label not in gone]
    cases = [catalogue_case(claim, bound.compiler, bound.source, binding.stated) for claim in claims]
    for case in cases:
        if not case.entry.line and case.claim and case.claim.label:
            case.locate(_hole(binding, case.claim.label))
    _deleted_sections(binding, cases)
    findings = [*_assumed(binding, cases, only), *_accepted(binding, cases)]
    _citations(binding, cases)
    read = {label for claim in claims for label in claim.labels if label in catalogue.scopes} | gone
    read |= {catalogue.by_id[name].label for name in dropped & catalogue.by_id.keys()}
    for label, part in binding.parts.items():
        if label not in read and not binding.unchanged(label):
            ours = binding.own.parts[label].latex
            cases.append(uncovered(part, f"this differs from {ours}, and no claim covers the change; {ANNOTATE}"))
    unread = list(_unread(binding))
    return [*cases, *(each for each in unread if isinstance(each, Case))], [
        *findings,
        *(each for each in unread if isinstance(each, Finding)),
    ]
