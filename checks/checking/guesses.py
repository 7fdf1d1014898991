"""No verdict rests on a guess: it has to survive the other plausible readings, or it becomes a question."""

from collections.abc import Sequence
from dataclasses import replace

from checks.checking.cases import Case
from checks.language.guesses import Rival, rivals
from checks.options import Options
from checks.results import Entry
from checks.running.execute import execute
from checks.running.tasks import Outcome, Prove, Search, Task


def _is_count(value: str) -> bool:
    return value.isdecimal() and value != "0"


def _threatens(rival: Rival, entry: Entry) -> bool:
    if entry.verdict != "refuted" or not entry.witness:
        return rival.passing and entry.verdict in ("proved", "supported")
    values, parameters = entry.witness["values"], entry.witness["parameters"]
    if rival.whole and all(_is_count(values.get(name, "")) for name in rival.whole):
        return False
    moved = {name for name, value in parameters.items() if isinstance(value, dict) and "exponent" in value}
    moved |= {name.rpartition(" ")[0] for name in moved}
    return rival.refutation and (not rival.growing or not moved.isdisjoint(rival.growing))


def _agrees(entry: Entry, outcome: Outcome) -> bool:
    """A reading under which nothing meets the hypotheses, or a side is undefined, is not what was meant."""
    senseless = outcome.get("verdict") == "undecided" and not (outcome["inconclusive"] or outcome["suspected"])
    if entry.verdict == "refuted":
        return outcome.get("verdict") == "refuted" or (senseless and bool(outcome["tightest"]))
    return outcome.get("verdict") == "supported" or senseless


def _ask(entry: Entry, rival: Rival) -> None:
    found = "fails" if entry.verdict == "refuted" else "holds"
    entry.verdict, entry.method, entry.chain = "undecided", "", []
    entry.tightest, entry.witness = entry.witness or entry.tightest, None
    entry.message = f"it {found} as we read it, but that reading is a guess: {rival.question}"


def weigh_guesses(cases: Sequence[Case], options: Options) -> None:
    """For the statements that have their verdicts."""
    doubts = [
        (case.entry, case.problem, rival)
        for case in cases
        if case.source and case.problem and case.entry.verdict in ("proved", "supported", "refuted")
        for rival in rivals(case.source)
        if _threatens(rival, case.entry)
    ]
    tasks: list[Task] = []
    for _, problem, rival in doubts:
        if rival.statement:
            tasks += [Search(replace(problem, statement=rival.statement), options.seed, options.effort)]
            tasks += [Prove(rival.statement)] * rival.to_prove
    outcomes = iter(execute(tasks, options) if tasks else ())
    for entry, _, rival in doubts:
        outcome = next(outcomes) if rival.statement else {}
        if rival.to_prove and next(outcomes).get("proved"):
            continue
        if entry.verdict == "undecided":
            continue
        if not (outcome.get("verdict") == "supported" if rival.to_prove else _agrees(entry, outcome)):
            _ask(entry, rival)
        elif rival.to_prove:
            entry.verdict, entry.method, entry.chain = "supported", "search", []
