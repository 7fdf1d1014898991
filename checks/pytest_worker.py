"""The engine's side of the pytest plugin. It answers one request in JSON with the tests or their outcomes."""

import json
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from dataclasses import replace
from typing import Any

from checks.checking.check import check_plans
from checks.checking.plan import Plan
from checks.errors import InputError, NothingToCheck
from checks.inputs import read_inputs
from checks.options import Options
from checks.output import tally, text
from checks.results import Entry, Finding, Result

Test = dict[str, Any]


def _test(document: str, name: str, item: Entry | Finding, **outcome: Any) -> Test:
    return {"document": document, "name": name, "file": item.file or document, "line": item.line, **outcome}


def _tests(document: str, result: Result) -> Iterator[Test]:
    for entry in result.claims:
        own = [each for each in result.findings if (each.claim, each.file) == (entry.id, entry.file)]
        notes = [f"{each.kind}: {text.joined(text.remark(each)).strip()}" for each in own if each.kind != "suspect"]
        if tally.standing(entry) == "assuming":
            notes.append(f"{entry.verdict} with an added hypothesis: {'; '.join(entry.assuming)}")
        failure = "" if entry.verdict in tally.PASSING else text.joined(text.diagnostic(entry))
        yield _test(document, entry.id, entry, failure=failure, notes=notes)
    for finding in tally.of_kind(result.findings, "suspect"):
        name, words = f"suspect-{finding.line}-{finding.column}", text.joined(text.suspects([finding]))
        yield _test(document, name, finding, failure=words, notes=[], suspect=True)


def _collected(plan: Plan, options: Options) -> list[Test]:
    """A catalogue's claims are known beforehand. Which of any other assertions can be decided shows only by trying."""
    document = plan.document.file
    if plan.bound and plan.cases:
        return [_test(document, case.entry.id, case.entry) for case in plan.cases]
    return list(_tests(document, check_plans([plan], options).result))


def answer(request: dict[str, Any]) -> list[Test]:
    """Without `selected` names, the tests. Those that lack a `failure` are still to be judged."""
    options = Options(effort=request["effort"], seed=request["seed"], catalogues=tuple(request["catalogues"]))
    inputs, tests = read_inputs(request["notes"], options), list[Test]()
    for plan in inputs.plans(options):
        if only := request["selected"].get(plan.document.file):
            tests += _tests(plan.document.file, check_plans([plan], replace(options, only=tuple(only))).result)
        elif not request["selected"]:
            try:
                tests += _collected(plan, options)
            except NothingToCheck:
                if plan.document.file not in inputs.found:
                    raise
    tests += (test for entry in inputs.refused for test in _tests(entry.file, Result(claims=[entry])))
    if not tests:
        raise NothingToCheck(f"{', '.join(request['notes'])}: nothing to check")
    return tests


if __name__ == "__main__":
    try:
        with redirect_stdout(sys.stderr):
            reply: Any = {"tests": answer(json.load(sys.stdin))}
    except InputError as error:
        reply = {"error": str(error)}
    json.dump(reply, sys.stdout)
