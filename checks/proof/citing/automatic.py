"""Shows a goal from general facts that the prover picks, and finds the few that it needs."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from checks.language.tree import RELATIONS, Node, node
from checks.proof.algebra.terms import Untranslatable
from checks.proof.citing.picking import picks
from checks.proof.citing.premises import instance
from checks.proof.solver.context import EFFORT, GLANCE, Context
from checks.proof.steps import Premise
from checks.proof.tactics.goals import MAX_DEPTH, tried

# The budget for one condition of a fact, and for one attempt with a selection of them.
CONDITION, SELECTION = 100_000, 250_000


@dataclass(frozen=True)
class Citation:
    premise: Premise
    conclusion: Node
    after: tuple["Citation", ...] = ()


def cited(context: Context, goal: Node, hypotheses: Sequence[Node]) -> tuple[list[Citation], list[str]]:
    """The facts and the methods that show the goal, or none. A named fact is preferred to the prover's own tactics."""
    citations = _applicable(context, goal, hypotheses)
    if not citations or tried(context, goal, CONDITION, GLANCE, MAX_DEPTH):
        return [], []
    for condition in context.reader.domain(goal) if goal.op in RELATIONS else ():
        if not tried(context, condition, SELECTION):
            return [], []
        context = context.assume(condition)
    chosen, methods = _by_citing(context, goal, citations, MAX_DEPTH)
    return (chosen, methods) if methods else _by_citing(context, goal, citations, 0)


def _applicable(context: Context, goal: Node, hypotheses: Sequence[Node]) -> list[Citation]:
    """The proposed instances whose conditions hold, and whose sides are defined."""
    general, found = context.general, list[Citation]()
    for premise in picks(context.reader, [goal, *hypotheses]):
        with suppress(Untranslatable):
            conditions, conclusion = instance(premise, premise.values, general.reader)
            needed = node("and", *dict.fromkeys([*conditions, *general.reader.domain(conclusion)]))
            # A comparison of two means may rest on the instance before it, taken at each outcome.
            before = (
                found[-1:]
                if premise.name == "monotone-mean" and found and found[-1].premise.name == "lipschitz"
                else []
            )
            known = general.assume(*(each.conclusion for each in before), always=True)
            if not general.knows(conclusion) and tried(known, needed, CONDITION):
                found.append(Citation(premise, conclusion, tuple(before)))
    return found


def _by_citing(context: Context, goal: Node, citations: list[Citation], depth: int) -> tuple[list[Citation], list[str]]:
    """As few citations as show the goal, with the methods; or none. `depth` is that at which the tactics start."""

    def methods(chosen: list[Citation]) -> list[str]:
        known = context.assume(*(citation.conclusion for citation in chosen), always=True)
        return tried(known, goal, SELECTION, EFFORT, depth)

    # Small problems are far easier for z3, so each fact is tried by itself first.
    names = list(dict.fromkeys(citation.premise.name for citation in citations))
    selections = [[each for each in citations if each.premise.name == name] for name in names if len(names) > 1]
    for chosen in [*(selections if depth else ()), citations]:
        if found := methods(chosen):
            for citation in reversed(chosen):
                fewer = [each for each in chosen if each is not citation]
                if plainer := methods(fewer):
                    chosen, found = fewer, plainer
            return list(dict.fromkeys(each for last in chosen for each in (*last.after, last))), found
    return [], []
