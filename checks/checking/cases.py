"""A case: one thing to judge, with its place in the document and all that judging it takes."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

from checks.catalogue.claims import Claim
from checks.catalogue.compile import Compiler
from checks.catalogue.loading import installed
from checks.catalogue.passages import Part
from checks.catalogue.quoting import Reworded, Unreadable
from checks.catalogue.reading import Quote
from checks.documents.model import Formula, Place
from checks.errors import ReadError
from checks.language.guesses import Source
from checks.language.printer import latex
from checks.language.standalone import read_statement
from checks.language.tokens import spelling
from checks.language.tree import Node
from checks.proof.steps import Step
from checks.results import Entry
from checks.running.tasks import Problem


@dataclass
class Case:
    """With no `problem`, the entry's verdict is final. `steps` is None if no proof is to be tried.

    `text` is the LaTeX that the spans in the statement point into. `literal` is the statement as the document has it,
    if that needs an assumption which the document leaves out. `labels` are those that the statement was read from.
    A `vetted` statement is an installed catalogue's own, which its tests search in depth. A case with `variants` is
    judged through them. It is `suspected` once the search has met a failure that it could not certify.
    It `lacks` the label for want of which it is missing. An added relation has its `part`.
    One that an author wrote has its `source`, whose other readings are weighed.
    """

    entry: Entry
    problem: Problem | None = None
    steps: tuple[Step, ...] | None = None
    text: str = ""
    claim: Claim | None = None
    literal: Problem | None = None
    labels: set[str] = field(default_factory=set)
    compiler: Compiler | None = None
    vetted: bool = False
    variants: list[Variant] = field(default_factory=list)
    suspected: bool = False
    lacks: str = ""
    part: Part | None = None
    source: Source | None = None

    @property
    def definitions(self) -> dict[str, Node]:
        """Those of the document's definitions that the statement was read through."""
        return self.compiler.abbreviations(self.claim) if self.claim and self.compiler else {}

    @property
    def changed(self) -> list[str]:
        """The labels that it was read from, at which the document differs from the catalogue, and those deleted."""
        if self.claim is None or self.compiler is None:
            return []
        reading, own = self.compiler.reading, self.compiler.own
        return [
            label
            for label in self.claim.labels
            if label in self.labels or reading[label].state == "deleted"
            if spelling(reading[label].latex) != spelling(own[label].latex)
            or reading[label].properties != own[label].properties
        ]

    def quoted(self, instance: Any) -> Any:
        """The instance with its deciding link in the document's own symbols, not with definitions unfolded."""
        if not instance:
            return None
        if span := instance["span"]:
            return {**instance, "link": self.text[slice(*span)].strip()}
        if self.claim and self.compiler:
            return {**instance, "link": self.compiler.folded(self.claim, instance["link"])}
        return instance

    def locate(self, place: Place | None) -> None:
        if place:
            self.entry.file, self.entry.line, self.entry.column = place.file, place.line, place.column


@dataclass
class Variant:
    """One way to read a relation. It may settle that the relation `passes`, or it `refutes` it, unless in `doubt`."""

    case: Case
    passes: bool
    refutes: bool
    doubt: str = ""


def as_written(formula: Formula, part: str) -> str:
    """A formula as it stands in the file, or, of several in one display, the one in question."""
    alone = len(formula.latex.strip(" \n.,;")) <= len(part)
    return formula.source.strip() if alone else part


def standalone_case(
    name: str,
    statement: str,
    given: Sequence[str],
    formula: Formula | None = None,
    start: int = 0,
    context: Sequence[str] = (),
) -> Case:
    """A statement with its own hypotheses, and those of its `context`.

    In a document, it is the part of `formula` from the offset `start`.
    """
    given = list(dict.fromkeys([*given, *context]))
    entry = Entry(name, "undecided", formula=as_written(formula, statement) if formula else statement)
    entry.source = {"statement": statement, "given": given}
    case = Case(entry, text=statement, source=Source(statement, given, context))
    case.locate((formula.locate(start) if start else formula.place) if formula else None)
    try:
        if formula and formula.fault:
            raise ReadError(formula.fault)
        read = read_statement(statement, given)
    except ReadError as error:
        entry.message = f"cannot be read: {error}"
        case.locate(formula.locate(start + error.span[0]) if formula else Place("", 1, error.span[0] + 1))
        return case
    case.problem, case.steps = Problem(read), ()
    entry.reading, entry.hypotheses = latex(read.conclusion), [latex(each) for each in read.hypotheses]
    return case


def saved_reading(compiler: Compiler, labels: Sequence[str]) -> dict[str, Any]:
    """The document's text at these labels: LaTeX, a list of properties, or None for what it has deleted."""
    quotes = {label: compiler.reading[label] for label in labels}
    return {
        label: (quote.latex or None) if compiler.own[label].latex else list(compiler.properties(label))
        for label, quote in quotes.items()
    }


def restored_reading(saved: dict[str, Any]) -> dict[str, Quote]:
    return {
        label: Quote("deleted")
        if text is None
        else Quote("found", text)
        if isinstance(text, str)
        else Quote("found", properties=tuple(text))
        for label, text in saved.items()
    }


def catalogue_case(claim: Claim, compiler: Compiler, source: str, stated: Collection[str] = ()) -> Case:
    """`source` names the catalogue for `load_catalogue`. `stated` has the claims whose assumption the text states."""
    quote = compiler.reading.get(claim.label, Quote("absent"))
    entry = Entry(claim.id, "undecided")
    case = Case(entry, text=quote.latex, claim=claim, compiler=compiler)
    case.locate(quote.place)
    if quote.formula:
        entry.formula = as_written(quote.formula, quote.formula.latex[quote.start : quote.end])
    entry.uses = [other.id for other in (*claim.premises, *claim.uses)]
    entry.cites = [other.id for other in claim.premises if other.cited]
    try:
        statement = compiler.statement(claim)
        if claim.unstated and claim.id not in stated:
            literal = compiler.variant(claim, claim.unstated.literal or claim.template, assuming=False)
            case.literal = Problem(literal, source, claim.id)
    except Unreadable as error:
        _explain_unreadable(case, error, compiler)
        return case
    case.problem, case.labels = Problem(statement, source, compiler.host(claim)), compiler.labels(claim)
    case.steps = None if claim.proof is None else compiler.steps(claim)
    entry.reading, entry.hypotheses = compiler.described(claim)
    entry.definitions = compiler.definitions(claim)
    granted = {
        other.unstated.assumption for other in compiler.catalogue.claims if other.unstated and other.id in stated
    }
    entry.assuming = [compiler.shown(each, claim) for each in compiler.assumptions(claim) if each not in granted]
    case.vetted = case.steps is not None and source in installed() and compiler.is_own(claim)
    entry.source = {"catalogue": compiler.catalogue.name, "reading": saved_reading(compiler, claim.labels)}
    return case


def _explain_unreadable(case: Case, error: Unreadable, compiler: Compiler) -> None:
    entry, culprit = case.entry, compiler.reading.get(error.label, Quote("absent"))
    entry.message = str(error).replace("accept ID", f"accept {entry.id}")
    if error.missing:
        entry.verdict, case.lacks = "missing", error.label
        entry.message += (
            f"; restore it, mark it with `lemmacheck: claim {entry.id}`, or add `lemmacheck: drop {entry.id}`"
        )
    elif culprit.formula and not isinstance(error, Reworded):
        entry.message = f"cannot read {culprit.formula.latex[culprit.start : culprit.end]}: {entry.message}"
        case.locate(culprit.formula.locate(culprit.start + error.offset))
    elif culprit.place:
        case.locate(culprit.place)
