"""Trying instances of one model within a budget of work, and following up those that fail."""

import bisect
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import product

from flint import fmpq

from checks.language.statement import Statement
from checks.search.certify import certify
from checks.search.easing import easier_than
from checks.search.evidence import Tally
from checks.search.model import Model, Point
from checks.search.optimise import shrink, with_value
from checks.search.trial import SEARCH_BITS, Trial, try_point
from checks.search.witness import Instance, record
from checks.values.work import allowance, spend, spent, unspent

# In the units of `spend`, for a model of weight one. Only long sums, integrals and the like come near it.
WORK = 350_000
# Each attempt to certify may go through sympy, and spends a share of the false-alarm budget.
_CERTIFICATIONS, _ROUNDINGS = 8, 6
_MOST_KNOWN = 1000


class Found(Exception):
    def __init__(self, witness: Instance) -> None:
        self.witness = witness


@dataclass
class Examiner:
    """Every instance goes into the `tally`, and a certified counterexample is raised as `Found`.

    `work` is what is left of the budget, which the caller sets for each stage and has to heed. Any one instance
    may take the `least` work.
    """

    statement: Statement
    model: Model
    tally: Tally
    work: float = 0
    least: float = 2000
    certifications: int = 0
    costs: list[int] = field(default_factory=list)
    known: dict[tuple[str, int], tuple[Trial, int]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # How often a floor that a ball leaves open, as that of log 8 / log 2, may yet be put to closed forms.
        rounds = any(part.op in ("floor", "ceil") for part in self.statement.conclusion.walk())
        self.roundings = _ROUNDINGS if rounds and self.model.automatic else 0

    def budget(self, effort: float) -> float:
        return WORK * effort * min(max(self.model.weight, 0.5), 2)

    def takes_closed_forms(self, parameter: str) -> bool:
        return self.model.automatic and parameter in self.statement.free

    def _computed(self, point: Point, bits: int) -> Trial:
        """Descents and probes often come back to an instance. It counts the same work each time."""
        trial, cost = self.known.get(key := (repr(point), bits), (None, 0))
        if trial and cost <= unspent():
            spend(cost)
            return trial
        before = spent()
        trial = try_point(self.statement, self.model, point, bits)
        if unspent() >= 0:
            if len(self.known) > _MOST_KNOWN:
                self.known.clear()
            self.known[key] = trial, spent() - before
        return trial

    def attempt(self, point: Point, bits: int = SEARCH_BITS) -> Trial:
        """A few instances may cost far more than the usual one, but not so much that they use up the budget."""
        usual = self.costs[len(self.costs) // 2] if self.costs else 0
        before = spent()
        with allowance(max(self.work / (12 if self.costs else 3), 8 * usual, self.least)):
            trial = self._computed(point, bits)
            if bits == SEARCH_BITS and (trial.blurred or trial.vague):
                trial = self._computed(point, 4 * SEARCH_BITS)
        cost = spent() - before
        self.work -= cost
        if trial.status == "judged" and any(link.holds is not None for link in trial.links):
            bisect.insort(self.costs, cost)
        return trial

    def count(self, point: Point) -> Trial:
        trial = self.attempt(point)
        if trial.status == "undefined" and not self.tally.undefined:
            plain = self._rounded(point, lambda p: try_point(self.statement, self.model, p).status == "undefined")
            self.tally.add(self.model, plain, try_point(self.statement, self.model, plain, 4 * SEARCH_BITS))
        else:
            self.tally.add(self.model, point, trial)
        return trial

    def visit(self, point: Point) -> Trial:
        self.follow(point, trial := self.count(point))
        return trial

    def will_follow(self, trial: Trial) -> bool:
        return trial.failure is not None and self.certifications < _CERTIFICATIONS * (1 + trial.refutes)

    def follow(self, point: Point, trial: Trial) -> None:
        if self.will_follow(trial):
            self.certifications += 1
            self._pursue(point, trial)
        elif self.roundings and trial.vague and self.model.is_moderate(point):
            self.roundings -= 1
            with allowance(WORK / 2):
                self.confirm(point)

    def confirm(self, point: Point) -> None:
        if witness := certify(self.statement, self.model, point):
            raise Found(witness)

    def suspect(self, point: Point, trial: Trial, link: int | None = None) -> None:
        deciding = trial.failure if link is None else trial.links[link]
        assert deciding is not None
        self.tally.suspected = self.tally.suspected or record(self.statement, self.model, point, trial, deciding)

    def doubt(self, message: str, point: Point, trial: Trial, link: int) -> None:
        """Unlike a suspicion, a proof may settle it."""
        if not self.tally.doubt:
            self.tally.doubt = message, record(self.statement, self.model, point, trial, trial.links[link])

    def _rounded(self, point: Point, fails: Callable[[Point], bool]) -> Point:
        with allowance(WORK):
            return shrink(self.model, point, fails)

    def _fails(self, point: Point, *, clearly: bool) -> bool:
        trial = try_point(self.statement, self.model, point, 4 * SEARCH_BITS)
        return trial.failure is not None and (trial.failure.certain or not clearly)

    def _step_inside(self, point: Point) -> None:
        """On the edge of a hypothesis, which balls cannot confirm, a number is moved a little way off it."""
        numbers = [(name, space) for name, space in self.model.spaces(point) if isinstance(point[name], fmpq)]
        for (name, space), factor in product(numbers, (fmpq(1001, 1000), fmpq(999, 1000))):
            if space.admits(value := point[name] * factor):
                moved = with_value(self.model, point, name, value)
                if try_point(self.statement, self.model, moved, 4 * SEARCH_BITS).refutes:
                    self.confirm(moved)

    def _pursue(self, point: Point, trial: Trial) -> None:
        assert trial.failure is not None
        plain = self._rounded(point, partial(self._fails, clearly=trial.failure.certain))
        if trial.refutes and (easier := easier_than(self.statement, self.model, plain, WORK)):
            self.confirm(easier)
        self.confirm(plain)
        if trial.refutes:
            self.confirm(self._rounded(point, lambda p: try_point(self.statement, self.model, p).refutes))
            self.confirm(point)
        elif trial.failure.certain:
            self._step_inside(plain)
        last = try_point(self.statement, self.model, plain, 16 * SEARCH_BITS)
        # Far out, sides that differ can agree to any precision. At plain values they would not.
        if last.failure is not None and (last.failure.certain or self.model.is_moderate(plain)):
            self.suspect(plain, last)
