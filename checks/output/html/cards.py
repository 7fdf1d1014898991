"""What a click opens: a card for each claim, finding, formula that claims read, and cited fact."""

from __future__ import annotations

import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from checks.catalogue.claims import Claim, Show, Take, labels_in
from checks.catalogue.compile import Unreadable
from checks.catalogue.loading import installed
from checks.catalogue.passages import Part
from checks.checking.cases import Case
from checks.checking.plan import Bound, Plan
from checks.output.glossary import glossary, shown_in
from checks.output.html.figures import Figure
from checks.output.html.svg import Drawing, draw
from checks.output.tally import STANDINGS, standing
from checks.proof.citing.library import GENERAL_FACTS
from checks.results import Entry, Finding, Result


@dataclass(eq=False)
class Card:
    """A claim. `anchor` is its id in the page. `readers` read its formula, and `neighbours` stand at the same one."""

    anchor: str
    case: Case
    bound: Bound | None
    command: str
    uses: list[Card] = field(default_factory=list)
    used_by: list[Card] = field(default_factory=list)
    facts: list[FactCard] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    constants: list[dict[str, Any]] = field(default_factory=list)
    neighbours: list[Card] = field(default_factory=list)
    readers: list[Card] = field(default_factory=list)
    broken: list[Card] = field(default_factory=list)
    figure: Figure | None = None
    drawings: list[Drawing] = field(default_factory=list)
    figure_fault: bool = False

    @property
    def entry(self) -> Entry:
        return self.case.entry

    item = entry

    @property
    def standing(self) -> str:
        """A claim that was read through a definition of ours is no more plainly true than one with our hypothesis."""
        substituted = self.substituted and self.entry.verdict in ("proved", "supported")
        return "assuming" if substituted else standing(self.entry)

    @property
    def word(self) -> str:
        return self.entry.verdict + " if" * (self.standing == "assuming")

    @property
    def name(self) -> str:
        return self.entry.id

    @property
    def substituted(self) -> list[str]:
        """The formulas that the document lacks, and that the catalogue supplied."""
        quotes = (self.bound.binding.reading.get(label) for label in sorted(self.case.labels)) if self.bound else ()
        return [quote.latex for quote in quotes if quote and quote.state == "assumed" and quote.latex]

    @property
    def is_lost(self) -> bool:
        quote = self.bound.binding.reading.get(self.label) if self.bound else None
        return self.entry.verdict == "missing" or bool(self.bound and not (quote and quote.place))

    @property
    def lost(self) -> str:
        return self.entry.source.get("lost") or self.latex

    @property
    def label(self) -> str:
        return self.case.claim.label if self.case.claim else ""

    @property
    def part(self) -> Part | None:
        return self.bound.binding.parts.get(self.label) if self.bound else None

    @property
    def latex(self) -> str:
        """The formula with its macros expanded, or the catalogue's own if the document has none."""
        if self.part:
            return self.part.latex
        if self.bound and self.label:
            return self.bound.binding.own.reading[self.label].latex
        return self.case.text or self.entry.formula

    def delimited(self, message: str) -> str:
        """A message about the claim, with delimiters around the formulas of it that the message quotes."""
        known = {self.entry.reading, *self.entry.hypotheses, *self.entry.definitions}
        if self.bound and self.case.claim:
            known |= {self.bound.binding.own.reading[label].latex for label in self.case.claim.labels}
        formulas = sorted((each for each in known if re.search(r"[\\^_=]", each)), key=len, reverse=True)
        quoted = rf"(?<!\S)(?:{'|'.join(map(re.escape, formulas))})(?=[,;:]?(?:\s|$))"
        return re.sub(quoted, r"\\(\g<0>\\)", message) if formulas else message

    @property
    def glossary(self) -> list[str]:
        cited = (text for fact in self.facts if self.entry.chain for text in fact.formulas)
        return list(glossary(self.case, [*shown_in(self.entry), *cited]))

    @property
    def links(self) -> dict[str, str]:
        """The anchors of the claims and facts that its proof may name."""
        return {card.entry.id: card.anchor for card in self.uses} | {fact.id: fact.anchor for fact in self.facts}


@dataclass(eq=False)
class FindingMark:
    """A finding that has a mark of its own in the notes."""

    anchor: str
    item: Finding
    name = ""

    @property
    def standing(self) -> str:
        return "missing" if self.is_lost else self.item.kind

    @property
    def word(self) -> str:
        return {"unchecked": "not followed", "assumed": "ours was used"}.get(self.item.kind, self.item.kind)

    @property
    def is_lost(self) -> bool:
        return self.item.kind == "assumed"

    @property
    def latex(self) -> str:
        return self.item.formula

    lost = latex


Mark = Card | FindingMark
M = TypeVar("M", bound=Mark)


def by_gravity(marks: Iterable[M]) -> list[M]:
    return sorted(marks, key=lambda mark: (STANDINGS.index(mark.standing), isinstance(mark, FindingMark)))


@dataclass(eq=False)
class FormulaUse:
    """A formula that is no claim itself."""

    anchor: str
    name: str
    part: Part
    readers: list[Card]


@dataclass(eq=False)
class FactCard:
    anchor: str
    id: str
    statement: str
    hypotheses: Sequence[str]
    words: str
    source: str
    readers: list[Card] = field(default_factory=list)

    @property
    def formulas(self) -> list[str]:
        return [self.statement, *self.hypotheses]

    @property
    def glossary(self) -> list[str]:
        return list(glossary(self.readers[0].case, self.formulas, defined=False))


def _command(plan: Plan, result: Result) -> list[str]:
    """What follows the id in the command that explains a claim."""
    file, sources = plan.document.file, [bound.source for bound in plan.bound]
    bundled = any(b.source in installed() and str(b.binding.catalogue.statements) == file for b in plan.bound)
    named = [source for source in sources if source not in installed()]
    words = [f"./{file}" if file.startswith("-") else file] * (not bundled)
    # An installed catalogue that is not bound may have been turned off.
    words += [f"--catalogue={source}" for source in named + ["none"] * (named == sources)]
    words += [f"--effort={result.effort}"] * (result.effort != "normal") + [f"--seed={result.seed}"] * bool(result.seed)
    return words


def _in_proof(claim: Claim | None) -> set[str]:
    """The labels that its proof may read beyond those of its statement."""
    if claim is None:
        return set()
    templates = (
        [step.formula] if isinstance(step, Show) else [step.value] if isinstance(step, Take) else step.values.values()
        for step in claim.steps
    )
    return set(labels_in(*claim.define, *(template for each in templates for template in each)))


def _add_figure(card: Card) -> None:
    claim, bound = card.case.claim, card.bound
    if not (claim and bound and card.case.problem and claim.id in bound.binding.catalogue.plots):
        return
    from checks.output.html.subject import Subject

    try:
        figure = bound.binding.catalogue.plots[claim.id](Subject(card.entry, claim, bound.compiler))
        card.figure, card.drawings = figure, draw(figure)
    except Exception:
        # A catalogue's code meets an author's edits here, and a figure is not worth the report.
        card.figure_fault = True


class Deck:
    """The cards of one document. `suffix` keeps their anchors apart from those of other documents."""

    def __init__(self, plan: Plan, result: Result, suffix: str) -> None:
        """`result` has just the claims and findings of this document."""
        self.plan, self.result, self.suffix = plan, result, suffix
        owners = {claim: bound for bound in plan.bound for claim in bound.binding.catalogue.claims}
        cases, command = {case.entry.id: case for case in plan.cases}, _command(plan, result)
        self.cards: dict[str, Card] = {}
        for entry in result.claims:
            case = replace(cases.get(entry.id) or Case(entry), entry=entry)
            line = shlex.join(["lemmacheck", "explain", entry.id, *command])
            self.cards[entry.id] = Card(entry.id + suffix, case, owners.get(case.claim) if case.claim else None, line)
        self.remarks = list(self._remarks())
        self.marks: list[Mark] = [*self.cards.values(), *self.remarks]
        self.counts = Counter(mark.standing for mark in self.marks if isinstance(mark, Card) or not mark.is_lost)
        self.facts: dict[str, FactCard] = {}
        for card in self.cards.values():
            self._connect(card)
            _add_figure(card)
        self.roles = [role for bound in plan.bound for role in self._roles(bound)]

    def _remarks(self) -> Iterator[FindingMark]:
        seen = Counter[str]()
        for finding in self.result.findings:
            if finding.kind in ("suspect", "unchecked") or (finding.kind == "assumed" and finding.formula):
                seen[name := f"{finding.kind}:{finding.line}"] += 1
                yield FindingMark(name + f"-{seen[name]}" * (seen[name] > 1) + self.suffix, finding)
            elif finding.claim in self.cards:
                self.cards[finding.claim].findings.append(finding)

    def _connect(self, card: Card) -> None:
        card.uses = [self.cards[name] for name in dict.fromkeys(card.entry.uses) if name in self.cards]
        card.broken = [self.cards[name] for name in card.entry.breaks if name in self.cards]
        for premise in card.uses:
            premise.used_by.append(card)
        if card.case.claim and card.bound:
            card.facts = [self._fact(each, card.bound) for each in card.case.claim.premises if each.cited]
        for name in card.entry.cites:
            if name in GENERAL_FACTS and name not in [fact.id for fact in card.facts]:
                known = GENERAL_FACTS[name]
                fact = FactCard(f"fact:{name}{self.suffix}", name, known.says, known.given, known.words, known.source)
                card.facts.append(self.facts.setdefault(name, fact))
        for fact in card.facts:
            fact.readers.append(card)

    def _fact(self, claim: Claim, bound: Bound) -> FactCard:
        if claim.id not in self.facts:
            try:
                statement, hypotheses = bound.compiler.described(claim)
            except Unreadable:
                statement, hypotheses = "", []
            anchor = f"fact:{claim.id}{self.suffix}"
            self.facts[claim.id] = FactCard(anchor, claim.id, statement, hypotheses, claim.words, claim.source)
        return self.facts[claim.id]

    def _roles(self, bound: Bound) -> Iterator[FormulaUse]:
        catalogue, cards = bound.binding.catalogue, [card for card in self.cards.values() if card.bound is bound]
        scopes = {scope for claim in catalogue.claims for scope in claim.context.lineage()}
        assumed = {label for scope in scopes for label in labels_in(*scope.given)}
        claimed = {claim.label for claim in catalogue.claims}
        readers = defaultdict(list)
        for card in cards:
            for label in (card.case.labels | _in_proof(card.case.claim)) - {card.label}:
                readers[label].append(card)
        for card in cards:
            card.readers = readers[card.label]
        for label, part in bound.binding.parts.items():
            if readers[label] and label not in claimed:
                supposed = label in assumed and part.relation
                name = "definition" if label in catalogue.defining else "hypothesis" if supposed else "term"
                yield FormulaUse(f"formula:{label}{self.suffix}", name, part, readers[label])
