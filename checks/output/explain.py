"""One claim in full: how it was read, its evidence, its proof, and what that rests on."""

from collections.abc import Iterable, Iterator, Sequence

from checks.catalogue.claims import Claim
from checks.catalogue.compile import Unreadable
from checks.checking.cases import Case
from checks.checking.check import Run
from checks.checking.plan import Plan
from checks.output import tally, text
from checks.output.glossary import glossary, shown_in
from checks.output.symbols import in_words, readable, readable_prose, step_in_words
from checks.proof.citing.library import GENERAL_FACTS
from checks.results import Entry


def _section(title: str, body: Iterable[str]) -> Iterator[str]:
    if content := list(body):
        yield from ("", title, *text.indented(content))


def _evidence(entry: Entry) -> Iterator[str]:
    if entry.tried:
        yield f"{tally.counted(entry.tried, 'instance')} tried, of which {entry.met} met the hypotheses"
    for role, found in (("counterexample", entry.witness), ("example", entry.example), ("tightest", entry.tightest)):
        if found:
            yield f"{role}, from the model {found['model']}" + (f", in {found['link']}" if found["span"] else "")
    # Under any other verdict the diagnosis has given the values.
    if entry.verdict == "proved" and entry.tightest and not entry.example:
        yield f"  {text.instance(entry.tightest, certified=False)}"


def _scope(entry: Entry) -> Iterator[str]:
    for part in tally.scope_of(entry):
        yield f"{part['text']}  ({tally.origin(part, entry)})"


def _foundations(claim: Claim) -> list[Claim]:
    """The premises of its proof and of theirs, the nearest first."""
    found = list(claim.premises)
    for premise in found:
        found += [each for each in premise.premises if each not in found]
    return found


def _cited(words: str, statement: str, hypotheses: Sequence[str], source: str) -> Iterator[str]:
    given = f"given: {'; '.join(readable(in_words(each)) for each in hypotheses)}" if hypotheses else ""
    return filter(None, [readable_prose(words), readable(in_words(statement)), given, source and f"source: {source}"])


def _general_facts(entry: Entry, claim: Claim | None) -> Iterator[str]:
    """Those that the prover picked by itself."""
    for name in entry.cites:
        if (fact := GENERAL_FACTS.get(name)) and not (claim and name in [each.id for each in claim.premises]):
            yield f"{name}: cited"
            yield from text.indented(_cited(fact.words, fact.says, fact.given, fact.source))


def _stated(fact: Claim, plan: Plan, user: Claim) -> Iterator[str]:
    compiler = next(bound.compiler for bound in plan.bound if user in bound.binding.catalogue.claims)
    try:
        statement, hypotheses = compiler.described(fact)
    except Unreadable as error:
        yield f"cannot be read: {error}"
    else:
        yield from _cited(fact.words, statement, hypotheses, fact.source)


def _rests_on(claim: Claim, plan: Plan) -> Iterator[str]:
    entries = {case.claim: case.entry for case in plan.cases}
    for premise in sorted(_foundations(claim), key=lambda premise: premise.cited):
        if premise.cited:
            yield f"{premise.id}: cited"
            yield from text.indented(_stated(premise, plan, claim))
        elif entry := entries.get(premise):
            yield f"{premise.id}: {entry.verdict}, at {text.place(entry)}"
            yield from text.indented(filter(None, [readable(in_words(entry.reading))]))
        else:
            yield f"{premise.id}: dropped"


def _explained(case: Case, plan: Plan) -> Iterator[str]:
    entry, claim = case.entry, case.claim
    yield text.heading(entry)
    yield from text.indented(text.diagnosis(entry))
    yield from _section("Read as", filter(None, [entry.reading, readable_prose(claim.words) if claim else ""]))
    yield from _section("In force, and where each part comes from", _scope(entry))
    yield from _section("Definitions", entry.definitions)
    yield from _section("Hypotheses", [] if tally.scope_of(entry) else map(in_words, entry.hypotheses))
    yield from _section("Evidence", _evidence(entry))
    steps = (readable_prose(step_in_words(step)) for step in entry.chain)
    yield from _section("Proof", [f"{k:2}. {step}" for k, step in enumerate(steps, 1)])
    yield from _section("Rests on", [*(_rests_on(claim, plan) if claim else ()), *_general_facts(entry, claim)])
    cited = (text for fact in (_foundations(claim) if claim else ()) if fact.cited for text in fact.templates())
    yield from _section("Our names", map(readable_prose, glossary(case, [*shown_in(entry), *cited])))
    yield ""


def lines(run: Run) -> Iterator[str]:
    for plan in run.plans:
        for case in plan.cases:
            if any(case.entry is entry for entry in run.result.claims):
                yield from _explained(case, plan)
    yield from text.suspects(run.result.findings)
    yield from text.findings(run.result.findings)
    yield tally.summary(run.result)
