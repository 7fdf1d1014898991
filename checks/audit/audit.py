"""Planting misstatements in each claim, to see how many the search catches and how much room the claim has."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from checks.audit.links import link_mutants
from checks.audit.probes import REACH, BestConstant, Mutants, WithoutHypothesis
from checks.catalogue.claims import SLOT, Modelled, labels_in
from checks.catalogue.quoting import SAID
from checks.checking.cases import Case
from checks.checking.check import check_documents
from checks.checking.recipes import Recipe
from checks.checking.variations import LOWER_EFFORT, Variations
from checks.documents.model import Document
from checks.language.mutations import Dial, constants, slips
from checks.language.tree import ORDERS, Node, conjuncts
from checks.options import Options
from checks.results import Entry, Finding, Result
from checks.running.execute import execute
from checks.running.tasks import Outcome

Probe = Mutants | BestConstant | WithoutHypothesis
# Mutants of one formula share counterexamples, but a task also has to stay well within its time limit.
_TOGETHER = 8
_MANY = 20
# Where several claims read one formula, the first of these verdicts is the mutant's.
_PRECEDENCE = ("refuted", "undecided", "supported", "proved")


def _hypotheses(case: Case, recipe: Recipe) -> Iterator[tuple[str, str | int, Any]]:
    """Each hypothesis that the document states: what it says, its name, and what is left without it."""
    if case.claim is None:
        yield from ((text, k, None) for k, text in enumerate(recipe.source["given"]))
        return
    given = [template for scope in case.claim.context.lineage() for template in scope.given]
    for label in dict.fromkeys(labels_in(*given)):
        text = recipe.text(label)
        if any(isinstance(each, Modelled) and label in labels_in(each) for each in given):
            continue
        if label in case.labels and isinstance(text, list):
            yield from ((word, label, [other for other in text if other != word]) for word in text)
        elif label in case.labels and text and f"@{label};" in given:
            yield text, label, None


def _other_hypotheses(case: Case) -> Iterator[tuple[str, tuple[Node, ...]]]:
    """Those that are no formula of the document's alone, such as the critical inequality at a radius.

    A law is left out, since the models fix it.
    """
    if not (case.claim and case.compiler and case.problem):
        return
    claim, compiler = case.claim, case.compiler
    for scope in claim.context.lineage():
        for template in (each for each in scope.given if not SLOT.fullmatch(each) and SAID not in each):
            closed = compiler.closed(compiler.closed(compiler.filled(template, scope), scope), claim.context)
            trees = tuple(each for each in conjuncts(closed) if each in case.problem.statement.hypotheses)
            if trees and trees[0].op != "sim":
                yield compiler.shown(template, claim, scope), trees


def _droppable(case: Case, recipe: Recipe) -> Iterator[tuple[str, str | int | tuple[Node, ...], Any]]:
    yield from _hypotheses(case, recipe)
    yield from ((said, trees, None) for said, trees in _other_hypotheses(case))


def _standing(cases: Sequence[Case], entries: Mapping[str, Entry]) -> set[str]:
    """The hypotheses that many claims have. Most of those claims do not need them, and a search for that is long."""
    counts = Counter(said for case in cases for said, _, _ in _droppable(case, Recipe.of(case, entries)))
    return {said for said, count in counts.items() if count > _MANY}


def _probes(case: Case, recipe: Recipe, options: Options, standing: set[str]) -> Iterator[tuple[Any, Probe]]:
    """Each task, with what its outcome will be about."""
    how = options.seed, options.effort
    ordered = any(part.op in ORDERS for part in recipe.problem.statement.conclusion.walk())
    for name in recipe.conclusions:
        variations = Variations(recipe, name, *how)
        mutants = {variations.text(mutation): mutation for mutation in slips(variations.tree)}
        for start in range(0, len(mutants), _TOGETHER):
            texts = list(mutants)[start : start + _TOGETHER]
            yield texts, Mutants(recipe, name, tuple(mutants[text] for text in texts), *how)
        for site, value in constants(variations.tree) if ordered else ():
            yield site.node.span, BestConstant(recipe, name, Dial(site.path), value, *how)
    for said, label, rest in _droppable(case, recipe):
        effort = LOWER_EFFORT.get(options.effort, options.effort) if said in standing else options.effort
        yield said, WithoutHypothesis(recipe, label, rest, options.seed, effort)


def _where(case: Case) -> dict[str, Any]:
    return {"claim": case.entry.id, "file": case.entry.file, "line": case.entry.line}


def _mutants(outcomes: Sequence[tuple[Case, Any, Any, Outcome]], of_links: Sequence[dict[str, Any]]) -> dict[str, Any]:
    found: dict[Any, dict[str, Any]] = dict(enumerate(of_links))
    for case, texts, task, outcome in outcomes:
        verdicts = outcome.get("verdicts", ["undecided"] * len(texts))
        for text, mutation, verdict in zip(texts, task.mutations, verdicts, strict=True):
            key = case.entry.file, task.name if case.claim else case.entry.id, text
            if verdict and (key not in found or _PRECEDENCE.index(verdict) < _PRECEDENCE.index(found[key]["verdict"])):
                found[key] = {**_where(case), "kind": mutation.kind, "formula": text, "verdict": verdict}
    counts = Counter(mutant["verdict"] for mutant in found.values())
    return {
        "total": len(found),
        **{verdict: counts[verdict] for verdict in ("refuted", "suspect", "proved", "undecided")},
        "survivors": [mutant for mutant in found.values() if mutant["verdict"] == "supported"],
    }


def _constants(outcomes: Sequence[tuple[Case, Any, Any, Outcome]], result: Result) -> Iterator[dict[str, Any]]:
    for case, span, task, outcome in outcomes:
        if "holds_at" not in outcome:
            continue
        holds, false, entry = Fraction(outcome["holds_at"]), outcome["refuted_at"], case.entry
        formula = task.recipe.text(task.name)
        marked = rf"{formula[: span[0]]}{{\boxed{{{formula[slice(*span)]}}}}}{formula[span[1] :]}" if span else formula
        which, message = f"the constant {task.stated} in {marked}", ""
        if outcome.get("free"):
            message = f"{which} can be {REACH} times smaller or larger, and no counterexample is found"
        elif holds != task.stated:
            message = f"{which} can be {holds}, where no counterexample is found; {false} is refuted"
        if message:
            result.findings.append(Finding("slack", entry.id, message, entry.file, entry.line, entry.column))
        values = {
            "stated": float(task.stated),
            "refuted_at": false and float(Fraction(false)),
            "holds_at": float(holds),
        }
        yield {**_where(case), **values, "formula": formula, "marked": marked, "span": span and list(span)}


def audit(documents: Sequence[Document], options: Options) -> Result:
    """The result of `check`, with the claims that pass put to further tests."""
    run = check_documents(documents, options)
    result, planned = run.result, []
    for plan in run.plans:
        entries = {case.entry.id: case.entry for case in plan.cases}
        passing = (case for case in plan.cases if case.problem and case.entry.verdict in ("proved", "supported"))
        cases = [case for case in passing if not case.entry.example and case.entry.id in (options.only or entries)]
        standing = _standing(cases, entries)
        for case in cases:
            planned += [(case, *probe) for probe in _probes(case, Recipe.of(case, entries), options, standing)]
    done = [
        (*each, outcome) for each, outcome in zip(planned, execute([each[2] for each in planned], options), strict=True)
    ]
    for case, _, _, outcome in (each for each in done if "failure" in each[3]):
        entry, message = case.entry, f"a part of its audit was abandoned: {outcome['failure']}"
        result.findings.append(Finding("unchecked", entry.id, message, entry.file, entry.line, entry.column))
    of = {
        kind: [each for each in done if isinstance(each[2], kind)]
        for kind in (Mutants, BestConstant, WithoutHypothesis)
    }
    result.extra["mutants"] = _mutants(
        of[Mutants], link_mutants([each for plan in run.plans for each in plan.judged], options)
    )
    result.extra["constants"] = list(_constants(of[BestConstant], result))
    result.extra["hypotheses"] = [
        {**_where(case), "hypothesis": said, "needed": bool(outcome["witness"]), **outcome}
        for case, said, _, outcome in of[WithoutHypothesis]
        if "witness" in outcome
    ]
    return result
