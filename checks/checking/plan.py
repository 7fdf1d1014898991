"""What there is to judge in a document: the claims of the catalogues that apply, and the author's own."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

from checks.catalogue.binding import bind, shapes
from checks.catalogue.compile import Compiler
from checks.catalogue.editions import reference
from checks.catalogue.loading import installed, load_catalogue
from checks.catalogue.memory import Recall
from checks.catalogue.passages import Part, Passage, read_passage
from checks.catalogue.remarks import declares, remarks
from checks.catalogue.settings import Surroundings
from checks.checking.annotations import adopt
from checks.checking.cases import Case, as_written, standalone_case
from checks.checking.catalogued import ANNOTATE, Bound, catalogue_cases, finding, uncovered
from checks.checking.notes import Judged
from checks.checking.proofreading import proofread
from checks.documents.model import Document, Place
from checks.errors import InputError
from checks.options import Options
from checks.reading.links import Link, links
from checks.results import Entry, Finding
from checks.running import cache, fingerprints
from checks.running.execute import expect


@dataclass
class Plan:
    """Where no catalogue is `bound`, the document's own `links` are what is checked. Those `judged` so far are kept."""

    document: Document
    bound: list[Bound] = field(default_factory=list)
    cases: list[Case] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    judged: list[Judged] = field(default_factory=list)

    @cached_property
    def links(self) -> list[Link]:
        return [] if self.bound else links(self.document)


def catalogue_sources(options: Options) -> list[str]:
    named = [source for source in options.catalogues if source != "none"]
    # A file that extends an installed catalogue keeps its name, and takes its place.
    replaced = {load_catalogue(source).name for source in named}
    return list(
        dict.fromkeys([*named, *(n for n in installed() if n not in replaced and "none" not in options.catalogues)])
    )


def bundled_documents(options: Options) -> list[Document]:
    """The statements of the catalogues that are named, or else of those that are installed."""
    sources = [source for source in options.catalogues if source != "none"] or catalogue_sources(options)
    return [load_catalogue(source).document for source in sources]


def _commented(part: Part) -> list[str]:
    return [text for each in part.directives if each.verb == "given" for text in split_hypotheses(each.argument)]


def _annotated(part: Part, siblings: list[Part], assumed: Sequence[str] = ()) -> Case:
    """`siblings` are the other formulas of its display that qualify it, such as "for all x > 0"."""
    text = part.formula.latex[part.start : siblings[-1].end] if siblings else part.latex
    return standalone_case(f"line-{part.place.line}", text, _commented(part), part.formula, part.start, assumed)


def split_hypotheses(argument: str) -> list[str]:
    r"""At semicolons, though not at the space `\;`."""
    pieces = argument.replace("\\;", "\\,").split(";")
    return [piece.strip() for piece in pieces if piece.strip()]


def _qualifies(part: Part) -> bool:
    return part.tokens[:1] == (r"\forall",) or (
        part.tokens[:1] == ("(",) and part.tokens[-1:] == (")",) and part.relation
    )


def _own_cases(plan: Plan, passage: Passage) -> Iterator[Case]:
    """The formulas that have a comment, where no catalogue applies."""
    parts = passage.parts
    for k, part in enumerate(parts):
        verbs = {each.verb for each in part.directives}
        if "ignore" in verbs:
            continue
        if verbs & {"given", "check"}:
            if not (part.start and _qualifies(part)):
                siblings = [p for p in parts[k + 1 : k + 2] if p.formula is part.formula and _qualifies(p)]
                yield _annotated(part, siblings, _assumed_at(part.place, passage, plan.document))
        elif part.formula.fault:
            plan.findings.append(finding("unchecked", None, part.formula.fault, part.place))


def _added_cases(plan: Plan) -> Iterator[Case]:
    """The relations that no catalogue has a label for. They are read in the scopes of the first."""
    first, others = plan.bound[0], plan.bound[1:]
    elsewhere = {part.place for bound in others for part in bound.binding.accounted}
    asserted, supposed = remarks(first.binding)
    for part in first.binding.passage.parts:
        verbs = {each.verb for each in part.directives}
        if (
            part in first.binding.accounted
            or part.place in elsewhere
            or "ignore" in verbs
            or (part.start and _qualifies(part))
        ):
            continue
        if part.formula.fault:
            yield uncovered(part, part.formula.fault)
        elif part in asserted:
            remark, case = asserted[part], _annotated(part, [])
            remark.given += [*_commented(part), *_assumed_at(part.place, first.binding.passage, plan.document)]
            case.part = part
            adopt(case, Surroundings(remark, first.binding, first.compiler, plan.document), first.source)
            yield case
        elif verbs & {"given", "check"}:
            yield _annotated(part, [], _assumed_at(part.place, first.binding.passage, plan.document))
        elif part in supposed and not any(part.latex in remark.given for remark in asserted.values()):
            if declares(part):
                plan.findings.append(finding("unchecked", None, as_written(part.formula, part.latex), part.place))
            else:
                yield uncovered(part, f"this is supposed, and nothing that we check rests on it; {ANNOTATE}")


def _assumed_at(place: Place, passage: Passage, document: Document) -> list[str]:
    """The hypotheses of the `assume` comments whose block or section reaches the place."""
    here, found = document.block_at(place), []
    for comment in (each for each in passage.directives if each.verb == "assume" and each.place < place):
        there = document.block_at(comment.place)
        if here and there and here.path[: len(there.path)] == there.path:
            found += split_hypotheses(comment.argument)
    return found


def _recall(source: str, options: Options) -> Recall | None:
    code = fingerprints.of_engine() + fingerprints.of_catalogue(source)
    return partial(cache.recall, code) if options.cache else None


def _resembles(source: str, passage: Passage, options: Options) -> bool:
    """Whether a tenth of a catalogue's formulas are there. With the cache, it need not be loaded to tell."""

    def own() -> set[tuple[str, ...]]:
        return shapes(reference(load_catalogue(source)).parts.values())

    ours = recall("shapes", own) if (recall := _recall(source, options)) else own()
    return 10 * len(ours & shapes(passage.parts)) >= len(ours)


def make_plan(document: Document, options: Options) -> Plan:
    plan, passage = Plan(document), read_passage(document, {})
    for source in catalogue_sources(options):
        if not (source in options.catalogues or _resembles(source, passage, options)):
            continue
        catalogue = load_catalogue(source)
        expect(options, "hypothesis", "checks.search.search", "checks.search.automatic", "checks.search.borrowed")
        binding = bind(catalogue, document)
        if binding.applies or source in options.catalogues:
            recall = _recall(source, options)
            compiler = Compiler(binding.catalogue, binding.reading, binding.own.reading, recall=recall)
            plan.bound.append(Bound(source, binding, compiler))
    expect(options, "hypothesis", "checks.reading.accounts", "checks.reading.judging")
    known = {name for bound in plan.bound for name in (*bound.binding.catalogue.by_id, *bound.binding.sections)}
    for directive in (*passage.directives, *(each for part in passage.parts for each in part.directives)):
        if directive.verb in ("given", "check", "ignore") and directive in passage.directives:
            raise InputError(
                f"{directive.place}: no formula follows this comment; move it before the one that it is about"
            )
        named = directive.argument.replace(",", " ").split() if directive.verb in ("claim", "drop", "accept") else []
        if "none" not in options.catalogues and (unknown := [name for name in named if name not in known]):
            raise InputError(f"{directive.place}: no catalogue that applies to this file has a claim {unknown[0]}")
    for bound in plan.bound:
        cases, findings = catalogue_cases(bound, options.only)
        plan.cases += cases
        plan.findings += findings
    plan.cases += _added_cases(plan) if plan.bound else _own_cases(plan, passage)
    plan.findings += () if plan.bound else proofread(passage)
    placed: list[Entry | Finding] = [*(case.entry for case in plan.cases), *plan.findings]
    for each in placed:
        each.title = document.title_at(Place(each.file, each.line, each.column))
    number_cases(plan)
    return plan


def number_cases(plan: Plan) -> None:
    """A second claim on one line is line-N-2."""
    seen: Counter[str] = Counter()
    for entry in (case.entry for case in plan.cases if not case.claim):
        seen[name := "-".join(entry.id.split("-")[:2])] += 1
        entry.id = f"{name}-{seen[name]}" if seen[name] > 1 else name
