"""Weighing the outcomes of search and proof into verdicts and findings."""

from collections.abc import Mapping, Sequence
from typing import Any

from checks.checking.cases import Case
from checks.options import Options
from checks.results import Entry, Finding
from checks.running.execute import execute
from checks.running.tasks import Outcome, Prove, Search, Task

_CERTIFIED = {
    "exact": "exact counterexample",
    "enclosure": "counterexample by interval enclosure",
    "confidence": "counterexample by confidence bound",
    "family": "family that defeats every constant",
}


def _finding(kind: Any, entry: Entry, message: str, witness: Any = None) -> Finding:
    return Finding(kind, entry.id, message, entry.file, entry.line, entry.column, witness)


def refute(case: Case, witness: Any) -> None:
    case.entry.verdict, case.entry.method = "refuted", _CERTIFIED[witness["kind"]]
    case.entry.witness = case.quoted(witness)


def _record_search(case: Case, evidence: Outcome) -> None:
    entry = case.entry
    if "failure" in evidence:
        entry.message = f"the search was abandoned: {evidence['failure']}"
        return
    entry.verdict, entry.message, entry.method = evidence["verdict"], evidence["message"], "search"
    entry.tried, entry.met, entry.tightest = evidence["tried"], evidence["met"], case.quoted(evidence["tightest"])
    if not (case.claim and case.claim.denies):
        if evidence["witness"]:
            refute(case, evidence["witness"])
    elif evidence["witness"]:
        entry.verdict, entry.method, entry.example = "proved", "certified example", case.quoted(evidence["witness"])
    else:
        entry.verdict, entry.message = "undecided", f"no example of this was found in {entry.tried} instances"


def _record_proof(case: Case, evidence: Outcome, proof: Outcome, entries: Mapping[str, Entry]) -> Finding | None:
    """The premises have their final verdicts already."""
    entry = case.entry
    premises = [each.id for each in case.claim.premises if not each.cited] if case.claim else []
    unproved = [name for name in premises if name not in entries or entries[name].verdict != "proved"]
    if proof.get("proved") and not unproved:
        if entry.verdict == "refuted":
            entry.verdict, entry.method = "undecided", "conflict"
            entry.message = "INTERNAL ERROR: this was both proved and refuted; please report it, with this result"
            return _finding("internal-error", entry, entry.message, entry.witness)
        if entry.verdict == "supported" or (evidence.get("inconclusive") and entry.met):
            entry.verdict, entry.message, entry.method, entry.chain = (
                "proved",
                "",
                proof["method"],
                list(proof["chain"]),
            )
        return None
    if entry.verdict != "supported" or case.claim is None:
        return None
    for name in unproved:
        if name in entries:
            entries[name].breaks.append(entry.id)
    if unproved:
        states = (f"{name}, which is {entries[name].verdict if name in entries else 'dropped'}" for name in unproved)
        return _finding("gap", entry, f"no counterexample was found, but its proof rests on {' and '.join(states)}")
    entry.message = f"not proved: {proof.get('obstacle') or proof.get('failure')}"
    message = "no counterexample was found, but it no longer follows from the steps before it"
    return _finding("gap", entry, f"{message}; `lemmacheck explain {entry.id} NOTES` shows the step that fails")


def _in_order(cases: Sequence[Case]) -> list[Case]:
    """Premises before the claims that use them. Claims are immutable, so their graph cannot have a cycle."""

    def depth(claim: Any) -> int:
        if claim not in depths:
            depths[claim] = 1 + max(map(depth, claim.premises), default=0)
        return depths[claim]

    depths: dict[Any, int] = {None: 0}
    return sorted(cases, key=lambda case: depth(case.claim))


def judge_cases(groups: Sequence[Sequence[Case]], options: Options) -> list[list[Finding]]:
    """Fill in the verdicts, with all tasks in one batch. The cases of a group may be premises of each other."""
    tasks: dict[tuple[int, str], Task] = {}
    for case in (case for cases in groups for case in cases):
        for role, problem in (("search", case.problem), ("literal", case.literal)):
            if problem:
                tasks[id(case), role] = Search(problem, options.seed, options.effort, case.text)
        if case.problem and case.steps is not None:
            tasks[id(case), "proof"] = Prove(case.problem.statement, case.steps, case.definitions)
    outcomes = dict(zip(tasks, execute(list(tasks.values()), options), strict=True))
    return [_weigh(cases, outcomes) for cases in groups]


def _weigh(cases: Sequence[Case], outcomes: Mapping[tuple[int, str], Outcome]) -> list[Finding]:
    entries, findings = {case.entry.id: case.entry for case in cases}, []
    for case in _in_order([case for case in cases if case.problem]):
        _record_search(case, evidence := outcomes[id(case), "search"])
        if proof := outcomes.get((id(case), "proof")):
            findings.append(_record_proof(case, evidence, proof, entries))
        literal = outcomes.get((id(case), "literal"), {})
        undefined = literal.get("verdict") == "undecided" and not literal["inconclusive"]
        needed = literal.get("witness") or (undefined and literal["tightest"])
        if needed and case.claim and case.claim.unstated and case.entry.verdict in ("proved", "supported"):
            findings.append(
                _finding("unstated-hypothesis", case.entry, case.claim.unstated.message, case.quoted(needed))
            )
    return [finding for finding in findings if finding]
