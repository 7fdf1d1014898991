"""The tasks of an audit: each varies one claim in one way."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, ClassVar

from checks.checking.recipes import Recipe, lost_hypotheses
from checks.checking.variations import TIGHT, Variations
from checks.checking.verdicts import failing_instance
from checks.language.mutations import Dial, Mutation
from checks.language.statement import Statement
from checks.language.tree import Node, node
from checks.running.tasks import Outcome, Problem
from checks.search.search import search

# How far a constant is moved before it is said not to matter.
REACH = 1024


@dataclass(frozen=True)
class Mutants:
    """Its outcome has a verdict for each mutation, or None where the claim does not read the part that changed."""

    recipe: Recipe
    name: str
    mutations: tuple[Mutation, ...]
    seed: int
    effort: str

    def run(self) -> Outcome:
        variations = Variations(self.recipe, self.name, self.seed, self.effort)
        return {"verdicts": [case and variations.verdict(case) for case in map(variations.case, self.mutations)]}


@dataclass(frozen=True)
class BestConstant:
    """Its outcome has `refuted_at` and `holds_at` as fractions, or nothing if the claim does not read the constant."""

    recipe: Recipe
    name: str
    dial: Dial
    stated: Fraction
    seed: int
    effort: str
    shares: ClassVar[int] = 5

    def run(self) -> Outcome:
        variations = Variations(self.recipe, self.name, self.seed, self.effort)
        ends = self.stated / REACH, self.stated * REACH
        verdicts = {value: variations.at(self.dial, value, variations.hasty) for value in ends}
        if not {"refuted", "unread"} & {*verdicts.values()}:
            verdicts = {value: variations.at(self.dial, value) for value in ends}
        if "unread" in verdicts.values():
            return {}
        failing = [value for value, verdict in verdicts.items() if verdict == "refuted"]
        for far in failing:
            near = (self.stated * (TIGHT if far > self.stated else 1 / TIGHT)).limit_denominator(10**6)
            if variations.at(self.dial, near, variations.hasty) == "refuted":
                return {"refuted_at": str(near), "holds_at": str(self.stated)}
        if not failing:
            return {"refuted_at": None, "holds_at": str(self.stated), "free": set(verdicts.values()) == {"supported"}}
        false, holds = variations.bracket(self.dial, failing[0], self.stated)
        return {"refuted_at": str(false), "holds_at": str(holds)}


def _without(whole: Statement, problem: Problem, seed: int, effort: str) -> Outcome:
    """The claim passes where the dropped hypotheses hold, so the full search keeps to instances that miss one."""
    statement, models = problem.statement, problem.models()
    if dropped := lost_hypotheses(whole, statement) if problem.host else ():
        first = vars(search(statement, models, seed=seed, effort="brief", any_failure=True))
        if failing_instance(first):
            return first
        statement = replace(statement, hypotheses=(node("not", node("and", *dropped)), *statement.hypotheses))
    return vars(search(statement, models, seed=seed, effort=effort, any_failure=True))


@dataclass(frozen=True)
class WithoutHypothesis:
    """`text` is what is left under `name`, unless that is the hypotheses themselves.

    Its outcome has the verdict `without` it and any `witness`, or nothing if the claim is unchanged.
    """

    recipe: Recipe
    name: str | int | tuple[Node, ...]
    text: Any
    seed: int
    effort: str

    def run(self) -> Outcome:
        case = (
            self.recipe.without(self.name) if isinstance(self.name, tuple) else self.recipe.varied(self.name, self.text)
        )
        if case is None or case.problem is None:
            return {}
        if self.recipe.proves_with_less(case):
            return {"witness": None, "undefined": False, "without": "proved"}
        outcome = _without(self.recipe.problem.statement, case.problem, self.seed, self.effort)
        witness = case.quoted(failing_instance(outcome))
        return {"witness": witness, "undefined": outcome["undefined"], "without": outcome["verdict"]}
