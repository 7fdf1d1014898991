"""Weighing the outcomes of search and proof into verdicts and findings."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from checks.checking.cases import Case
from checks.checking.examples import add_working
from checks.checking.guesses import weigh_guesses
from checks.checking.variants import settle
from checks.options import Options
from checks.results import Entry, Finding
from checks.running.execute import execute
from checks.running.tasks import Outcome, Problem, Prove, Search, Task

Outcomes = dict[tuple[int, str], Outcome]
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
    case.suspected = evidence["suspected"]
    entry.tried, entry.met, entry.tightest = evidence["tried"], evidence["met"], case.quoted(evidence["tightest"])
    if not (case.claim and case.claim.denies):
        if evidence["witness"]:
            refute(case, evidence["witness"])
    elif evidence["witness"]:
        entry.verdict, entry.method, entry.example = "proved", "certified example", case.quoted(evidence["witness"])
    else:
        entry.verdict, entry.message = "undecided", f"no example of this was found in {entry.tried} instances"


def open_to_proof(evidence: Outcome) -> bool:
    """Whether a proof may have the last word. It may not where the search met an apparent failure, or no instance."""
    untold = evidence.get("inconclusive") and evidence["met"] and not evidence.get("suspected")
    return evidence.get("verdict") == "supported" or bool(untold)


def failing_instance(evidence: Outcome) -> Any:
    """A counterexample, or else an instance that meets the hypotheses and on which a side has no value."""
    return evidence["tightest"] if evidence.get("undefined") else evidence.get("witness")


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
        if open_to_proof(evidence):
            entry.verdict, entry.message, entry.method = "proved", "", proof["method"]
            entry.chain = list(proof["chain"])
            entry.cites += proof.get("cites", ())
            entry.assuming += proof.get("assuming", ())
        return None
    if entry.verdict != "supported" or case.claim is None:
        return None
    if case.compiler and (subject := case.compiler.transferred(case.claim)):
        # The models vary the class that the catalogue speaks of, and would hardly tell another from it.
        entry.verdict, entry.method = "undecided", ""
        entry.message = f"its hypothesis is now about {subject}: the proof fails, and our models do not test that"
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


def _follows(case: Case, cases: Mapping[str, Case], outcomes: Outcomes) -> bool:
    """Whether the case and all that its proof rests on have a proof."""
    premises = [each.id for each in case.claim.premises if not each.cited] if case.claim else []
    proved = outcomes.get((id(case), "proof"), {}).get("proved", False)
    return proved and all(name in cases and _follows(cases[name], cases, outcomes) for name in premises)


def _efforts(case: Case, effort: str) -> tuple[str, ...]:
    """The searches that a case may get, in turn."""
    if effort == "deep" or case.claim is None or case.steps is None:
        return (effort,)
    return tuple(dict.fromkeys(("brief", "quick", effort)))


def _is_refuted(case: Case, outcomes: Outcomes) -> bool:
    return bool(outcomes.get((id(case), "search"), {}).get("witness")) and not (case.claim and case.claim.denies)


def _has_failed(case: Case, outcomes: Outcomes) -> bool:
    """Whether it is known by now that the case will not be proved."""
    proof = outcomes.get((id(case), "proof"), {"proved": True})
    return _is_refuted(case, outcomes) or not (proof.get("proved") or (case.claim and case.claim.denies))


def _resting_on(cases: Sequence[Case], is_root: Callable[[Case], bool]) -> set[int]:
    """The ids of the cases that have such a one among their premises, directly or not."""
    shaken, found = set[str](), set[int]()
    for case in _in_order(cases):
        if case.claim and any(each.id in shaken and not each.cited for each in case.claim.premises):
            found.add(id(case))
        if id(case) in found or is_root(case):
            shaken.add(case.entry.id)
    return found


def _unsettled(cases: Sequence[Case], outcomes: Outcomes, *, sparing: bool) -> Iterator[Case]:
    """Those that neither a counterexample nor a proof has settled.

    If `sparing`, not any that is supported and rests on the very changes which refute another.
    """
    named = {case.entry.id: case for case in cases if case.claim}
    errors = [set(case.changed) for case in named.values() if _is_refuted(case, outcomes) and case.changed]
    for case in (case for case in named.values() if case.problem):
        evidence = outcomes[id(case), "search"]
        spared = sparing and any(error.issubset(case.changed) for error in errors)
        if _follows(case, named, outcomes):
            settled = open_to_proof(evidence) if case.vetted else evidence.get("verdict") == "supported"
        else:
            settled = evidence.get("verdict") == "supported" and (spared or case.vetted)
        if not (settled or evidence.get("witness")):
            yield case


def _judged(case: Case) -> list[Case]:
    return [variant.case for variant in case.variants] or [case]


def judge_cases(groups: Sequence[Sequence[Case]], options: Options) -> list[list[Finding]]:
    """Fill in the verdicts. The cases of a group may be premises of each other.

    A catalogue's claim is searched briefly beside its proof. One that those do not settle is searched
    quickly, and then in full. A proof that rests on an edited claim waits for that, and is of no use unless that is
    proved.
    """

    def run(tasks: Mapping[tuple[int, str], Task]) -> Outcomes:
        keys = list(tasks)

        def told(index: int, outcome: Outcome) -> None:
            case = announced.get(keys[index])
            if options.found and case and outcome.get("witness"):
                options.found(replace(case.entry, verdict="refuted", witness=case.quoted(outcome["witness"])))

        return dict(zip(keys, execute(list(tasks.values()), options, told), strict=True))

    def search(case: Case, problem: Problem, effort: str = options.effort) -> Search:
        return Search(problem, options.seed, effort, case.text)

    # Only for a catalogue's claim is a counterexample the verdict, with no other reading to weigh.
    announced = {(id(c), "search"): c for cases in groups for c in cases if c.claim and not c.claim.denies}
    varied = [case for cases in groups for case in cases if case.variants]
    asked, groups = groups, [[each for case in cases for each in _judged(case)] for cases in groups]
    tasks: dict[tuple[int, str], Task] = {}
    for case, problem in ((case, case.problem) for cases in groups for case in cases if case.problem):
        tasks[id(case), "search"] = search(case, problem, _efforts(case, options.effort)[0])
        if case.literal:
            tasks[id(case), "literal"] = replace(search(case, case.literal), any_failure=True)
        if case.steps is not None:
            tasks[id(case), "proof"] = Prove(problem.statement, case.steps)

    def proofs_resting_on(is_root: Callable[[Case], bool]) -> set[tuple[int, str]]:
        return {(each, "proof") for cases in groups for each in _resting_on(cases, is_root)} & tasks.keys()

    def is_open(case: Case) -> bool:
        return not case.vetted and any((id(case), kind) in pending for kind in ("search", "proof"))

    outcomes: Outcomes = {}
    while pending := tasks.keys() - outcomes.keys():
        ready = pending - proofs_resting_on(is_open)
        outcomes |= run({key: task for key, task in tasks.items() if key in ready})
        for key in proofs_resting_on(partial(_has_failed, outcomes=outcomes)):
            outcomes.setdefault(key, {"proved": False})
    for turn in (1, 2):
        unsettled = (case for cases in groups for case in _unsettled(cases, outcomes, sparing=turn > 1))
        further = ((case, effort) for case in unsettled for effort in _efforts(case, options.effort)[turn : turn + 1])
        outcomes |= run({(id(c), "search"): search(c, c.problem, effort) for c, effort in further if c.problem})
    findings = [_weigh(cases, outcomes) for cases in groups]
    weigh_guesses([case for cases in groups for case in cases], options)
    for case in varied:
        settle(case)
    add_working([case for cases in asked for case in cases], [each for found in findings for each in found], options)
    return findings


def _weigh(cases: Sequence[Case], outcomes: Outcomes) -> list[Finding]:
    entries, findings = {case.entry.id: case.entry for case in cases}, []
    for case in _in_order([case for case in cases if case.problem]):
        _record_search(case, evidence := outcomes[id(case), "search"])
        if proof := outcomes.get((id(case), "proof")):
            findings.append(_record_proof(case, evidence, proof, entries))
        needed = failing_instance(outcomes.get((id(case), "literal"), {}))
        if needed and case.claim and case.claim.unstated and case.entry.verdict in ("proved", "supported"):
            findings.append(
                _finding("unstated-hypothesis", case.entry, case.claim.unstated.message, case.quoted(needed))
            )
    for entry in (entry for entry in entries.values() if entry.verdict != "refuted"):
        for used in (entries[name] for name in entry.uses if name in entries):
            used.breaks += [entry.id] * (used.verdict == "refuted" and entry.id not in used.breaks)
    return [finding for finding in findings if finding]
