"""Searching variations of one claim, and bracketing the best value of a constant in it."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, cached_property
from math import ceil, floor, sqrt

from checks.checking.cases import Case
from checks.checking.recipes import Recipe
from checks.checking.verdicts import open_to_proof
from checks.errors import ReadError
from checks.language.mutations import Dial, Mutation, written
from checks.language.parser import parse
from checks.language.tree import Node, node
from checks.search.evidence import Evidence
from checks.search.search import EFFORTS, certify, search
from checks.search.trial import try_point
from checks.search.witness import Instance, Misfit, load_instance

# A bracket is finished when its ends are within this ratio.
TIGHT = Fraction(41, 40)
# Certifying an old counterexample on a new statement counts as this much of a search.
_CERTIFYING = 0.1
LOWER_EFFORT = {"normal": "quick", "deep": "normal"}


def _plainest(low: Fraction, high: Fraction) -> Fraction:
    """The fraction in this closed range with the smallest denominator."""
    if ceil(low) <= high:
        return Fraction(ceil(low))
    return floor(low) + 1 / _plainest(1 / (high - floor(low)), 1 / (low - floor(low)))


def _middle(first: Fraction, second: Fraction) -> Fraction:
    """A plain number in the middle half of the range, so that a best constant which is plain gets tried itself."""
    low, high = sorted((first, second))
    if high > 4 * low:
        centre = Fraction(sqrt(low * high))
        return _plainest(centre * Fraction(3, 4), centre * Fraction(4, 3))
    return _plainest((3 * low + high) / 4, (low + 3 * high) / 4)


def _beyond(start: Fraction, end: Fraction, ratio: Fraction) -> Fraction:
    """A plain number that lies up to this ratio from the start, towards the end."""
    far = min(start * ratio, end) if end > start else max(start / ratio, end)
    return end if far == end else _plainest(*sorted(((3 * start + far) / 4, far)))


@dataclass
class Variations:
    """Changes to the formula `name` of a claim. Each counterexample is kept, and tried first on later changes."""

    recipe: Recipe
    name: str
    seed: int
    effort: str
    witnesses: list[Instance] = field(default_factory=list)
    searches: float = 0

    @cached_property
    def tree(self) -> Node:
        try:
            return parse(self.recipe.text(self.name), self.recipe.notation(self.name))
        except ReadError:
            return node("tuple")

    def text(self, mutation: Mutation) -> str:
        return written(self.recipe.text(self.name), self.tree, mutation, self.recipe.notation(self.name))

    def case(self, mutation: Mutation) -> Case | None:
        return self.recipe.varied(self.name, self.text(mutation))

    def _known_to_fail(self, case: Case) -> bool:
        assert case.problem is not None
        statement, models = case.problem.statement, case.problem.models()
        # A change may drop the constant, and a family is no instance of what is left.
        for witness in (each for each in reversed(self.witnesses) if statement.constants or each["kind"] != "family"):
            try:
                model, point = load_instance(models, witness)
            except Misfit:
                continue  # the change has given the statement other parameters
            trial = None if statement.constants else try_point(statement, model, point)
            if trial is None or trial.failure is not None:
                self.searches += _CERTIFYING * (trial is None or not trial.refutes)
                if certify(statement, model, point):
                    return True
        return False

    def evidence(self, case: Case, effort: str = "") -> Evidence:
        """By default from a full search."""
        assert case.problem is not None
        if self._known_to_fail(case):
            return Evidence("refuted")
        effort = effort or self.effort
        self.searches += EFFORTS[effort] / EFFORTS[self.effort]
        found = search(case.problem.statement, case.problem.models(), seed=self.seed, effort=effort)
        self.witnesses += filter(None, [found.witness])
        return found

    @property
    def hasty(self) -> str:
        """The next lower effort."""
        return LOWER_EFFORT.get(self.effort, self.effort)

    def verdict(self, case: Case) -> str:
        """That of the proof and a hasty search. As in `check`, a brief one is enough beside a catalogue's proof."""
        proves = cache(lambda: self.recipe.proves(case))
        if case.claim and self.effort != "deep":
            verdict = self.evidence(case, "brief").verdict
            if verdict == "refuted" or (verdict == "supported" and proves()):
                return "proved" if verdict == "supported" else verdict
        evidence = self.evidence(case, self.hasty)
        return "proved" if open_to_proof(vars(evidence)) and proves() else evidence.verdict

    def is_confirmed(self, case: Case) -> bool:
        """Whether what a hasty search supports also stands a full one."""
        return self.hasty == self.effort or self.evidence(case).verdict == "supported"

    def at(self, dial: Dial, value: Fraction, effort: str = "") -> str:
        """The verdict of the search with a constant set to this value."""
        case = self.case(dial(value))
        return self.evidence(case, effort).verdict if case else "unread"

    def bracket(self, dial: Dial, false: Fraction, holds: Fraction) -> tuple[Fraction, Fraction]:
        """Narrow down a value at which the claim is refuted and one at which it is not.

        A search that finds nothing costs most. So a longer one starts where the shorter ended, in steps that grow.
        """
        false, near = self._narrowed(dial, false, holds, "brief" if self.recipe.claim else self.hasty)
        for effort in dict.fromkeys((self.hasty, self.effort)[not self.recipe.claim :]):
            step = TIGHT
            while near != holds and (verdict := self.at(dial, near, effort)) != "supported":
                false = near if verdict == "refuted" else false
                near, step = _beyond(near, holds, step), step**3
            false, near = self._narrowed(dial, false, near, effort)
        return false, near

    def _narrowed(self, dial: Dial, false: Fraction, holds: Fraction, effort: str) -> tuple[Fraction, Fraction]:
        while max(false, holds) > TIGHT * min(false, holds):
            verdict = self.at(dial, value := _middle(false, holds), effort)
            if verdict not in ("refuted", "supported"):
                break
            false, holds = (value, holds) if verdict == "refuted" else (false, value)
        return false, holds
