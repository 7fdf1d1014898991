"""What there is to judge in a document: the claims of the catalogues that apply, and the author's own."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from checks.catalogue.binding import Binding, bind
from checks.catalogue.compile import Compiler
from checks.catalogue.loading import installed, load_catalogue
from checks.catalogue.passages import Part, read_passage
from checks.checking.annotations import adopt
from checks.checking.cases import Case, as_written, catalogue_case, standalone_case
from checks.documents.model import Document, Place
from checks.documents.read import read_document
from checks.errors import InputError
from checks.options import Options
from checks.results import Entry, Finding

ANNOTATE = "put a comment before it: `lemmacheck: given HYPOTHESES`, `lemmacheck: check` or `lemmacheck: ignore`"


@dataclass
class Bound:
    """A catalogue that applies. `source` names it for `load_catalogue`."""

    source: str
    binding: Binding
    compiler: Compiler


@dataclass
class Plan:
    document: Document
    bound: list[Bound] = field(default_factory=list)
    cases: list[Case] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)


def catalogue_sources(options: Options) -> list[str]:
    named = [source for source in options.catalogues if source != "none"]
    return list(dict.fromkeys([*named, *(() if "none" in options.catalogues else installed())]))


def bundled_documents(options: Options) -> list[Document]:
    """The statements of the catalogues that are named, or else of those that are installed."""
    sources = [source for source in options.catalogues if source != "none"] or catalogue_sources(options)
    return [read_document(Path(load_catalogue(source).statements)) for source in sources]


def _finding(kind: str, claim: str | None, message: str, place: Place | None) -> Finding:
    where = (place.file, place.line, place.column) if place else ()
    return Finding(kind, claim, message, *where)  # type: ignore[arg-type]


def _add_catalogue(plan: Plan, bound: Bound, only: Sequence[str]) -> None:
    binding, compiler = bound.binding, bound.compiler
    dropped = binding.directed("drop")
    claims = [claim for claim in binding.catalogue.claims if claim.id not in dropped]
    cases = [catalogue_case(claim, compiler, bound.source, binding.stated) for claim in claims]
    for case in cases:
        if not case.entry.line and case.claim and case.claim.label:
            case.locate(binding.nearest(case.claim.label) or Place(plan.document.file, 1, 1))
    plan.cases += cases
    for label, quote in binding.reading.items():
        if quote.state == "assumed" and (users := [case.entry.id for case in cases if label in case.labels]):
            message = f"the document lacks {quote.latex}, so ours was used for {len(users)} of the claims"
            plan.findings.append(
                _finding(
                    "assumed",
                    min(users, key=lambda name: name not in only),
                    message,
                    quote.place or binding.nearest(label),
                )
            )
    read = {label for claim in claims for label in claim.labels if label in binding.catalogue.scopes}
    read |= {
        label for name in dropped & set(binding.catalogue.by_id) for label in [binding.catalogue.by_id[name].label]
    }
    for label, part in binding.parts.items():
        if label not in read and not binding.unchanged(label):
            plan.cases.append(
                _uncovered(
                    part,
                    f"this differs from {binding.own.parts[label].latex}, and no claim covers the change; {ANNOTATE}",
                )
            )


def _uncovered(part: Part, message: str) -> Case:
    case = Case(
        Entry(f"line-{part.place.line}", "undecided", formula=as_written(part.formula, part.latex), message=message)
    )
    case.locate(part.place)
    return case


def _annotated(part: Part, siblings: list[Part], plan: Plan) -> Case:
    """`siblings` are the other formulas of its display that qualify it, such as "for all x > 0"."""
    given = [text for each in part.directives if each.verb == "given" for text in split_hypotheses(each.argument)]
    end = [part, *siblings][-1].end
    case = standalone_case(
        f"line-{part.place.line}", part.formula.latex[part.start : end], given, part.formula, part.start
    )
    for bound in plan.bound[:1] if not part.formula.fault else ():
        parts = bound.binding.parts
        placed = sorted(
            ((parts[c.label].place, k, c) for k, c in enumerate(bound.binding.catalogue.claims) if c.label in parts),
            key=lambda entry: (parts[entry[2].label].position, entry[1]),
        )
        paragraph = {claim: parts[claim.label].paragraph for _, _, claim in placed}
        before = [claim for _, _, claim in reversed(placed) if paragraph[claim] <= part.paragraph]
        after = [claim for _, _, claim in placed if paragraph[claim] > part.paragraph]
        if before and paragraph[before[0]] == part.paragraph:
            after = before[:1] + after
        if placed:
            adopt(case, before, after, bound.compiler, bound.source)
    return case


def split_hypotheses(argument: str) -> list[str]:
    r"""At semicolons, though not at the space `\;`."""
    pieces = argument.replace("\\;", "\\,").split(";")
    return [piece.strip() for piece in pieces if piece.strip()]


def _qualifies(part: Part) -> bool:
    return part.tokens[:1] == (r"\forall",) or (
        part.tokens[:1] == ("(",) and part.tokens[-1:] == (")",) and part.relation
    )


def _own_cases(plan: Plan, parts: list[Part]) -> Iterator[Case]:
    accounted = {
        (id(p.formula), p.start) for b in plan.bound for p in (*b.binding.parts.values(), *b.binding.additions)
    }
    for k, part in enumerate(parts):
        verbs = {each.verb for each in part.directives}
        if (id(part.formula), part.start) in accounted or "ignore" in verbs:
            continue
        if verbs & {"given", "check"}:
            if not (part.start and _qualifies(part)):
                tail = [p for p in parts[k + 1 : k + 2] if p.formula is part.formula and _qualifies(p)]
                yield _annotated(part, tail, plan)
        elif plan.bound and (part.relation or part.formula.fault):
            yield _uncovered(part, part.formula.fault or f"no claim covers this relation; {ANNOTATE}")
        elif part.relation or part.formula.fault:
            plan.findings.append(
                _finding("unchecked", None, part.formula.fault or as_written(part.formula, part.latex), part.place)
            )


def make_plan(document: Document, options: Options) -> Plan:
    plan, passage = Plan(document), read_passage(document, {})
    for source in catalogue_sources(options):
        binding = bind(load_catalogue(source), document)
        if binding.applies or source in options.catalogues:
            plan.bound.append(Bound(source, binding, Compiler(binding.catalogue, binding.reading, binding.own.reading)))
    known = {name for bound in plan.bound for name in bound.binding.catalogue.by_id}
    for directive in (*passage.directives, *(each for part in passage.parts for each in part.directives)):
        if directive.verb in ("given", "check", "ignore") and directive in passage.directives:
            raise InputError(
                f"{directive.place}: no formula follows this comment; move it before the one that it is about"
            )
        named = directive.argument.replace(",", " ").split() if directive.verb in ("claim", "drop", "accept") else []
        if "none" not in options.catalogues and (unknown := [name for name in named if name not in known]):
            raise InputError(f"{directive.place}: no catalogue that applies to this file has a claim {unknown[0]}")
    for bound in plan.bound:
        _add_catalogue(plan, bound, options.only)
    plan.cases += _own_cases(plan, passage.parts)
    seen: Counter[str] = Counter()
    for case in plan.cases:
        seen[case.entry.id] += 1
        case.entry.id += f"-{seen[case.entry.id]}" if seen[case.entry.id] > 1 else ""
    return plan
