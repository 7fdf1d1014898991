"""What a change to a document does to its claims."""

from collections.abc import Sequence
from dataclasses import asdict
from difflib import SequenceMatcher

from checks.checking.cases import Case
from checks.checking.catalogued import ANNOTATE
from checks.checking.check import selected
from checks.checking.plan import Plan, make_plan
from checks.checking.repair import suggest_repairs
from checks.checking.verdicts import judge_cases
from checks.documents.model import Document
from checks.errors import InputError
from checks.language.tokens import spelling
from checks.options import Options
from checks.results import Entry, Finding, Result
from checks.review.strength import EQUIVALENT, UNKNOWN, Compare
from checks.running.execute import execute

_HOLDS = ("proved", "supported")


def _spelling(latex: str) -> tuple[str, ...]:
    return spelling(latex.rstrip(" .,;"))


def _counterparts(old: Sequence[Case], new: Sequence[Case]) -> dict[str, Case]:
    """The old case for each new id. An author's own claims are named by line, so those go by order and text."""
    by_id = {case.entry.id: case for case in old if case.claim}
    found = {case.entry.id: by_id[case.entry.id] for case in new if case.claim and case.entry.id in by_id}
    before, after = ([case for case in cases if not case.claim] for cases in (old, new))
    first, second = ([_spelling(case.entry.formula) for case in cases] for cases in (before, after))
    for _, a, b, c, d in SequenceMatcher(None, first, second, autojunk=False).get_opcodes():
        found |= {case.entry.id: previous for previous, case in zip(before[a:b], after[c:d], strict=False)}
    unused = {
        _spelling(case.entry.formula): case for case in before if all(case is not each for each in found.values())
    }
    moved = (case for case in after if case.entry.id not in found and _spelling(case.entry.formula) in unused)
    return found | {case.entry.id: unused[_spelling(case.entry.formula)] for case in moved}


def _changed(old: Case, new: Case) -> bool:
    statements = [
        case.problem and (case.problem.statement.conclusion, case.problem.statement.hypotheses) for case in (old, new)
    ]
    return statements[0] != statements[1] or _spelling(old.entry.formula) != _spelling(new.entry.formula)


def _effect(old: str | None, new: str) -> str:
    if new == "refuted":
        return "is still false" if old == "refuted" else "introduces an error" if old in (*_HOLDS, None) else "is false"
    if new in _HOLDS:
        return "fixes an error" if old == "refuted" else "is harmless" if old in _HOLDS else "holds"
    return "cannot be judged"


def _uncovered(old: Plan, new: Plan) -> list[Entry]:
    """The relations that are new or changed, and that nothing checks."""
    known = {_spelling(finding.message) for finding in old.findings if finding.kind == "unchecked"}
    changed = [each for each in new.findings if each.kind == "unchecked" and _spelling(each.message) not in known]
    message = f"this relation is new or changed, and nothing covers it; {ANNOTATE}"
    entries = [
        Entry(f"line-{f.line}", "undecided", f.file, f.line, f.column, f.message, message=message) for f in changed
    ]
    for entry in entries:
        entry.change, entry.effect = UNKNOWN, _effect(None, entry.verdict)
    return entries


def _only_in(findings: Sequence[Finding], others: Sequence[Finding]) -> list[Finding]:
    known = {(finding.kind, finding.claim) for finding in others}
    return [
        finding for finding in findings if finding.kind != "unchecked" and (finding.kind, finding.claim) not in known
    ]


def review(old: Document, new: Document, options: Options) -> Result:
    """The claims that changed, those that depend on them, and any others that fail in the new text."""
    plans = before, after = make_plan(old, options), make_plan(new, options)
    if not any(plan.cases or plan.findings for plan in plans):
        raise InputError(f"{new.file}: nothing to check, since neither text has a relation")
    cases = selected([after], options)[0] if options.only else after.cases
    counterparts = _counterparts(before.cases, after.cases)
    earlier = (
        [counterparts[case.entry.id] for case in cases if case.entry.id in counterparts]
        if options.only
        else before.cases
    )
    old_findings, new_findings = judge_cases([earlier, cases], options)
    suggest_repairs([cases], options)
    changed = {
        case.entry.id: case
        for case in cases
        if case.entry.id not in counterparts or _changed(counterparts[case.entry.id], case)
    }
    comparisons = {}
    for name, case in changed.items():
        entry, previous = case.entry, counterparts.get(name)
        entry.change, entry.effect = UNKNOWN, _effect(previous.entry.verdict if previous else None, entry.verdict)
        if previous:
            entry.previous = {
                "verdict": previous.entry.verdict,
                "formula": previous.entry.formula,
                "hypotheses": previous.entry.hypotheses,
            }
            if previous.problem and case.problem:
                if previous.problem.statement == case.problem.statement:
                    entry.change = EQUIVALENT
                else:
                    comparisons[name] = Compare(previous.problem, case.problem, options.seed)
    for name, outcome in zip(comparisons, execute(list(comparisons.values()), options), strict=True):
        changed[name].entry.change = outcome.get("change", UNKNOWN)
    removed = [case.entry.id for case in earlier if all(case is not each for each in counterparts.values())]
    affected = {*changed, *removed}
    while more := {case.entry.id for case in cases if affected.intersection(case.entry.uses)} - affected:
        affected |= more
    listed = [case.entry for case in cases if case.entry.id in affected or case.entry.verdict not in _HOLDS]
    old_findings, new_findings = [*before.findings, *old_findings], [*after.findings, *new_findings]
    extra = {"resolved": [asdict(each) for each in _only_in(old_findings, new_findings)], "removed": removed}
    return Result(
        options.seed, options.effort, [*listed, *_uncovered(before, after)], _only_in(new_findings, old_findings), extra
    )
