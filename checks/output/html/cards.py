"""What a click opens: a card for each claim, for each formula that claims read, and for each cited fact."""

from __future__ import annotations

import re
import shlex
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from checks.catalogue.claims import Claim, Show, Take, labels_in
from checks.catalogue.compile import Unreadable
from checks.catalogue.loading import installed
from checks.catalogue.passages import Part
from checks.checking.cases import Case
from checks.checking.plan import Bound, Plan
from checks.output.html.figures import Figure
from checks.output.html.svg import Drawing, draw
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
    facts: list[Fact] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    constants: list[dict[str, Any]] = field(default_factory=list)
    neighbours: list[Card] = field(default_factory=list)
    readers: list[Card] = field(default_factory=list)
    figure: Figure | None = None
    drawings: list[Drawing] = field(default_factory=list)
    figure_fault: str = ""

    @property
    def entry(self) -> Entry:
        return self.case.entry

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
        known = {self.entry.reading, *self.entry.hypotheses}
        if self.bound and self.case.claim:
            known |= {self.bound.binding.own.reading[label].latex for label in self.case.claim.labels}
        formulas = sorted((each for each in known if re.search(r"[\\^_=]", each)), key=len, reverse=True)
        quoted = rf"(?<!\S)(?:{'|'.join(map(re.escape, formulas))})(?=[,;:]?(?:\s|$))"
        return re.sub(quoted, r"\\(\g<0>\\)", message) if formulas else message

    @property
    def links(self) -> dict[str, str]:
        """The anchors of the claims and facts that its proof may name."""
        return {card.entry.id: card.anchor for card in self.uses} | {fact.id: fact.anchor for fact in self.facts}


@dataclass(eq=False)
class Role:
    """A formula that is no claim itself."""

    anchor: str
    name: str
    part: Part
    readers: list[Card]


@dataclass(eq=False)
class Fact:
    anchor: str
    id: str
    statement: str
    hypotheses: list[str]
    readers: list[Card] = field(default_factory=list)


def _command(entry: Entry, plan: Plan, result: Result) -> str:
    file, sources = plan.document.file, [bound.source for bound in plan.bound]
    bundled = any(b.source in installed() and str(b.binding.catalogue.statements) == file for b in plan.bound)
    named = [source for source in sources if source not in installed()]
    words = ["lemmacheck", "explain", entry.id, *[f"./{file}" if file.startswith("-") else file] * (not bundled)]
    # An installed catalogue that is not bound may have been turned off.
    words += [f"--catalogue={source}" for source in named + ["none"] * (named == sources)]
    words += [f"--effort={result.effort}"] * (result.effort != "normal") + [f"--seed={result.seed}"] * bool(result.seed)
    return shlex.join(words)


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
    except Exception as error:
        # A catalogue's code meets an author's edits here, and a figure is not worth the report.
        card.figure_fault = str(error) or type(error).__name__


class Deck:
    """The cards of one document. `suffix` keeps their anchors apart from those of other documents."""

    def __init__(self, plan: Plan, result: Result, suffix: str) -> None:
        self.plan, self.suffix = plan, suffix
        self.files = {plan.document.file} | {p.place.file for block in plan.document.blocks for p in block.pieces}
        reported = set(map(id, result.claims))
        owners = {claim: bound for bound in plan.bound for claim in bound.binding.catalogue.claims}
        self.cards = {
            case.entry.id: Card(
                case.entry.id + suffix,
                case,
                owners.get(case.claim) if case.claim else None,
                _command(case.entry, plan, result),
            )
            for case in plan.cases
            if id(case.entry) in reported
        }
        self.facts: dict[Claim, Fact] = {}
        for card in self.cards.values():
            self._connect(card)
            _add_figure(card)
        self.roles = [role for bound in plan.bound for role in self._roles(bound)]

    def _connect(self, card: Card) -> None:
        card.uses = [self.cards[name] for name in dict.fromkeys(card.entry.uses) if name in self.cards]
        for premise in card.uses:
            premise.used_by.append(card)
        if card.case.claim and card.bound:
            card.facts = [self._fact(each, card.bound) for each in card.case.claim.premises if each.cited]
        for fact in card.facts:
            fact.readers.append(card)

    def _fact(self, claim: Claim, bound: Bound) -> Fact:
        if claim not in self.facts:
            try:
                statement, hypotheses = bound.compiler.described(claim)
            except Unreadable:
                statement, hypotheses = "", []
            self.facts[claim] = Fact(f"fact:{claim.id}{self.suffix}", claim.id, statement, hypotheses)
        return self.facts[claim]

    def _roles(self, bound: Bound) -> Iterator[Role]:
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
                yield Role(f"formula:{label}{self.suffix}", name, part, readers[label])
