"""Checking documents and standalone statements."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from checks.checking.cases import Case, standalone_case
from checks.checking.following import follow, wanted_links
from checks.checking.plan import Plan, make_plan
from checks.checking.repair import suggest_repairs
from checks.checking.verdicts import judge_cases
from checks.documents.model import Document
from checks.errors import InputError, NothingToCheck
from checks.options import Options
from checks.results import Result


@dataclass
class Run:
    """A result, with the plans that it came from: one for each document."""

    result: Result
    plans: list[Plan]


def with_premises(cases: Sequence[Case], wanted: set[str]) -> list[Case]:
    by_id = {case.entry.id: case for case in cases}
    needed, pending = set(), list(wanted & set(by_id))
    while pending:
        if (name := pending.pop()) in by_id and name not in needed:
            needed.add(name)
            pending += by_id[name].entry.uses
    return [case for case in cases if case.entry.id in needed]


def selected(plans: Sequence[Plan], options: Options) -> list[list[Case]]:
    """The cases of each plan that were asked for, with their premises."""
    return [with_premises(plan.cases, set(options.only or (case.entry.id for case in plan.cases))) for plan in plans]


def refuse_unknown(plans: Sequence[Plan], options: Options) -> None:
    """Which links have a verdict is known only once they are judged."""
    known = [case.entry.id for plan in plans for case in plan.cases]
    known += [f"line-{each.finding.line}" for plan in plans for each in plan.judged if each.finding]
    for name in sorted(set(options.only) - set(known)):
        similar = "".join(f"; did you mean {other}?" for other in get_close_matches(name, known, 1))
        raise InputError(f"there is no claim {name}{similar}")


def check_documents(documents: Sequence[Document], options: Options) -> Run:
    return check_plans([make_plan(document, options) for document in documents], options)


def check_plans(plans: list[Plan], options: Options) -> Run:
    groups = selected(plans, options)
    weighed = judge_cases(groups, options)
    suggest_repairs(groups, options)
    follow(plans, [wanted_links(plan, options) for plan in plans], options)
    refuse_unknown(plans, options)
    result, only = Result(options.seed, options.effort), set(options.only)
    for plan, findings in zip(plans, weighed, strict=True):
        result.claims += [case.entry for case in plan.cases if case.entry.id in only or not only]
        shown = [each for each in (*plan.findings, *findings) if each.claim in only or not only]
        read = [each.finding for each in plan.judged if each.finding]
        shown += [each for each in read if f"line-{each.line}" in only or not only]
        result.findings += sorted(shown, key=lambda finding: (finding.file, finding.line, finding.column))
    if not (result.claims or only or any(finding.kind == "suspect" for finding in result.findings)):
        files = ", ".join(plan.document.file for plan in plans) or "the bundled statements"
        count = len(result.findings)
        why = f"None of its {count} relations could be followed" if count else "It asserts no relation"
        raise NothingToCheck(f"{files}: nothing to check. {why}", result)
    return Run(result, plans)


def check_statement(statement: str, given: Sequence[str], options: Options) -> Result:
    case = standalone_case("claim", statement, given)
    (findings,) = judge_cases([[case]], options)
    suggest_repairs([[case]], options)
    return Result(options.seed, options.effort, [case.entry], findings)
