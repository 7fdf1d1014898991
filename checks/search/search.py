"""The search for a counterexample. Hypothesis draws, targets and shrinks; a descent and rounding finish."""

import bisect
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import zip_longest
from random import Random
from typing import Any

from checks.language.statement import Statement
from checks.language.tree import conjuncts
from checks.search.engine import Enough, aim, hunt
from checks.search.evidence import Evidence, Tally
from checks.search.families import certify_family, search_families
from checks.search.model import Model, Point
from checks.search.optimise import descend, shrink, tidied
from checks.search.trial import GRANTED, SEARCH_BITS, Trial, settle, try_point
from checks.search.witness import Instance, record
from checks.values.evaluate import judge
from checks.values.judgement import OPEN, Judgement
from checks.values.numbers import (
    Undefined,
    Unknown,
    allowance,
    bounds,
    is_germ,
    is_number,
    is_zero,
    log_size,
    precision,
    spend,
)
from checks.values.probability.sampling import fresh_draws

# How much work each effort buys, in multiples of the normal one.
EFFORTS = {"brief": 0.06, "quick": 0.3, "normal": 1.0, "deep": 8.0}
_DRAWS, _STARTS, _STEPS = 160, 2, 110
# Each attempt to certify may go through sympy, and spends a share of the false-alarm budget.
_CERTIFICATIONS = 8
# In the units of `spend`, for a model of weight one. Only long sums, integrals and the like come near it.
_WORK = 350_000
# Sizes of the logarithm of a side that part one regime from the next.
_REGIMES = (3, 100, 10**4, 10**7)


class _Found(Exception):
    def __init__(self, witness: Instance) -> None:
        self.witness = witness


def certify(statement: Statement, model: Model, point: Point) -> Instance | None:
    """The witness at these parameters, if it is certain that the hypotheses hold there and the conclusion fails."""
    if statement.constants:
        return certify_family(statement, model, point)
    with fresh_draws() as sampled:
        trial = settle(statement, model, point)
    if not trial.refutes or trial.failure is None:
        return None
    return record(statement, model, point, trial, trial.failure, "confidence" if sampled else None)


def _regime(link: Judgement) -> int:
    """How extreme the larger side is. Left free, a descent slides to where both sides meet in a limit."""
    ends = [bounds(side)[1] for side in link.sides if is_number(side) and not is_germ(side)]
    size = max((float(log_size(end)) for end in ends if not is_zero(end)), default=0.0)
    return bisect.bisect(_REGIMES, abs(size)) * (1 if size > 0 else -1)


def _spread(ranked: list[Any]) -> list[Any]:
    """The first, then others from further down, which lie in other basins."""
    return [ranked[k] for k in dict.fromkeys(int(len(ranked) * (j * 0.618 % 1) / 2) for j in range(len(ranked)))]


def _shortfall(statement: Statement, trial: Trial) -> float:
    """How far an instance is from meeting the hypotheses: one for each that it misses, and more by its margin."""
    total = 0.0
    for hypothesis in (each for each in statement.hypotheses if each not in trial.env.get(GRANTED, ())):
        try:
            with precision(SEARCH_BITS):
                met = judge(hypothesis, trial.env)
        except (Undefined, Unknown, TypeError, AttributeError, ValueError, IndexError):
            met = OPEN
        total += 0 if met.holds else 1 + min(abs(met.margin), 5)
    return total or math.inf


@dataclass
class _Search:
    statement: Statement
    model: Model
    tally: Tally
    certifications: int = 0
    work: float = 0
    costs: list[int] = field(default_factory=list)
    seen: dict[str, tuple[Point, Trial]] = field(default_factory=dict)
    points: list[Point] = field(default_factory=list)

    def _budget(self, effort: float) -> float:
        return _WORK * effort * min(max(self.model.weight, 0.5), 2)

    def _try(self, point: Point) -> Trial:
        """A few instances may cost far more than the usual one, but not so much that they use up the budget."""
        usual = self.costs[len(self.costs) // 2] if self.costs else 0
        before = spend(0, limited=False)
        with allowance(max(self.work / (12 if self.costs else 3), 5 * usual, 2000)):
            trial = try_point(self.statement, self.model, point)
            if trial.blurred or trial.vague:
                trial = try_point(self.statement, self.model, point, 4 * SEARCH_BITS)
        cost = spend(0, limited=False) - before
        self.work -= cost
        if trial.status == "judged" and any(link.holds is not None for link in trial.links):
            bisect.insort(self.costs, cost)
        return trial

    def _examine(self, point: Point) -> bool:
        """Whether the instance refutes. Otherwise Hypothesis learns how near it came."""
        if self.work < 0:
            raise Enough
        if (key := repr(point)) not in self.seen:
            self.seen[key] = point, self._count(point)
            if not self.seen[key][1].refutes:
                self._follow(*self.seen[key])
        trial = self.seen[key][1]
        aim(min((margin for k in range(len(trial.links)) if (margin := trial.margin(k))), default=math.inf))
        return trial.refutes and self.certifications < 2 * _CERTIFICATIONS

    def _refutes(self, point: Point) -> bool:
        return self._try(point).refutes

    def draw(self, effort: float, rng: Random) -> list[tuple[Point, Trial]]:
        self.work, count = self._budget(effort), math.ceil(_DRAWS * effort * self.model.weight)
        for point in hunt(self.model.strategy(), self._examine, self._refutes, count, rng.getrandbits(64)):
            self._follow(point, try_point(self.statement, self.model, point, 4 * SEARCH_BITS))
        drawn = list(self.seen.values())
        self.points = [point for point, _ in drawn]
        self._require_values([(p, trial) for p, trial in drawn if trial.status == "judged" and self._moderate(p)])
        misses = [
            (_shortfall(self.statement, trial), k) for k, (_, trial) in enumerate(drawn) if trial.status == "unmet"
        ]
        if len(misses) > 0.9 * len(drawn):
            for _, k in sorted(misses)[: math.ceil(2 * _STARTS * effort)]:
                descend(
                    self.model,
                    drawn[k][0],
                    partial(self._approach, drawn),
                    round(_STEPS * min(self.model.weight, 1)),
                    self.points,
                    rng,
                )
        return drawn

    def _require_values(self, plain: list[tuple[Point, Trial]]) -> None:
        """A side that has a value only in special cases, as where a parameter is zero, has not been tested.

        This concerns models made from hypotheses alone: a catalogue's are special cases by design.
        """
        blank = [(point, trial) for point, trial in plain if any(link is OPEN for link in trial.links)]
        if len(blank) > 0.6 * len(plain) and GRANTED in blank[0][1].env and self.model.weight > 1:
            point, trial = blank[0]
            message = "it could be computed in special cases only, and not on this instance"
            self.tally.doubt = self.tally.doubt or (message, record(self.statement, self.model, point, trial, OPEN))

    def _approach(self, drawn: list[tuple[Point, Trial]], point: Point) -> float:
        """Leads a descent to where the hypotheses hold, and keeps the instances that it finds there."""
        if self.work < 0:
            return math.inf
        if (trial := self.visit(point)).status == "judged":
            drawn.append((point, trial))
            return 0.0
        return _shortfall(self.statement, trial)

    def visit(self, point: Point) -> Trial:
        self._follow(point, trial := self._count(point))
        return trial

    def _count(self, point: Point) -> Trial:
        trial = self._try(point)
        if trial.status == "undefined" and not self.tally.undefined:
            point = self._shrink(point, lambda p: try_point(self.statement, self.model, p).status == "undefined")
            trial = try_point(self.statement, self.model, point, 4 * SEARCH_BITS)
        self.tally.add(self.model, point, trial)
        return trial

    def _follow(self, point: Point, trial: Trial) -> None:
        if trial.failure is not None and self.certifications < _CERTIFICATIONS * (1 + trial.refutes):
            self.certifications += 1
            self._pursue(point, trial)

    def _shrink(self, point: Point, fails: Callable[[Point], bool]) -> Point:
        with allowance(_WORK):
            return shrink(self.model, point, fails)

    def _fails(self, point: Point, *, clearly: bool) -> bool:
        trial = try_point(self.statement, self.model, point, 4 * SEARCH_BITS)
        return trial.failure is not None and (trial.failure.certain or not clearly)

    def _pursue(self, point: Point, trial: Trial) -> None:
        assert trial.failure is not None
        plain = self._shrink(point, partial(self._fails, clearly=trial.failure.certain))
        if witness := certify(self.statement, self.model, plain):
            raise _Found(witness)
        if trial.refutes:
            clear = self._shrink(point, lambda p: try_point(self.statement, self.model, p).refutes)
            for candidate in (clear, point):
                if witness := certify(self.statement, self.model, candidate):
                    raise _Found(witness)
        last = try_point(self.statement, self.model, plain, 16 * SEARCH_BITS)
        # Far out, sides that differ can agree to any precision. At plain values they would not.
        if last.failure is not None and (last.failure.certain or self._moderate(plain)):
            self.tally.suspect(record(self.statement, self.model, plain, last, last.failure))

    def _moderate(self, point: Point) -> bool:
        coordinates = [c for name, space in self.model.spaces(point) for c in space.encode(point[name])]
        return all(math.isinf(c) or abs(c) < 11 for c in coordinates) and all(
            abs(value) < 20 for value in point.values() if not isinstance(value, list | str)
        )

    def _margin(self, link: int, regime: int | None, point: Point) -> float:
        if self.work < 0:
            return math.inf
        trial = self.visit(point)
        margin = trial.margin(link) or math.inf
        return margin if margin == math.inf or regime in (None, _regime(trial.links[link])) else math.inf

    def _starts(self, drawn: list[tuple[Point, Trial]], link: int, effort: float) -> list[tuple[Point, int | None]]:
        """The tightest instances, moderate ones, and for a heavy model the tightest of each regime, to stay in it."""
        # An equality that held exactly on every draw offers no slope to follow.
        sloped = [(point, trial) for point, trial in drawn if trial.margin(link) not in (0, math.inf)]
        sloped.sort(key=lambda entry: entry[1].margin(link))
        count = math.ceil(_STARTS * effort / min(effort, 3))
        moderate = [point for point, _ in sloped if self._moderate(point)]
        spread = [moderate[len(moderate) * j // (2 * count)] for j in range(count if moderate else 0)]
        free = [
            point for pair in zip_longest((point for point, _ in sloped[:count]), spread) for point in pair if point
        ]
        regimes: dict[int, list[tuple[Point, int]]] = {}
        for point, trial in sloped:
            regimes.setdefault(regime := _regime(trial.links[link]), []).append((point, regime))
        turns = zip_longest(*(_spread(regimes[regime]) for regime in sorted(regimes, key=abs)))
        confined = [start for turn in turns for start in turn if start]
        extra = max(0, round(2 * count * (self.model.weight - 1) * min(effort, 1)))
        return [*((point, None) for point in free[:count]), *confined[:extra]]

    def _descend(self, link: int, regime: int | None, start: Point, work: float, steps: int, rng: Random) -> Point:
        self.work = max(self.work, 0) + work
        best = descend(self.model, start, partial(self._margin, link, regime), steps, self.points, rng)
        if conjuncts(self.statement.conclusion)[link].op in ("lt", "gt", "ne"):
            for point in tidied(self.model, best):
                self._margin(link, None, point)
        return best

    def push(self, drawn: list[tuple[Point, Trial]], effort: float, rng: Random) -> None:
        links, steps = conjuncts(self.statement.conclusion), round(_STEPS * min(self.model.weight, 1) * min(effort, 3))
        for k in range(len(links)):
            starts, self.work = self._starts(drawn, k, effort), 0
            share = self._budget(effort) / (len(links) * (len(starts) + 1))
            ends = [(self._descend(k, regime, start, share, steps, rng), regime) for start, regime in starts]
            # The best far out has its shape right, and may only have to go further than its regime allowed.
            far = [(self._try(point).margin(k), n) for n, (point, regime) in enumerate(ends) if abs(regime or 0) > 1]
            for _, n in sorted(far)[:_STARTS]:
                self._descend(k, None, ends[n][0], share, steps, rng)


def _search(statement: Statement, models: Sequence[Model], seed: int, effort: str) -> Evidence:
    if statement.constants:
        return search_families(statement, models, round(_DRAWS * EFFORTS[effort]), seed)
    tally = Tally(statement)
    searches = [(_Search(statement, model, tally), Random(f"{seed} {model.name}")) for model in models]
    try:
        drawn = [each.draw(EFFORTS[effort], rng) for each, rng in searches]
        for (each, rng), trials in zip(searches, drawn, strict=True):
            if effort != "brief":
                each.push(trials, EFFORTS[effort], rng)
    except _Found as found:
        return tally.refuted(found.witness)
    return tally.conclude()


def search(statement: Statement, models: Sequence[Model], *, seed: int = 0, effort: str = "normal") -> Evidence:
    """The same statement, models, seed and effort always give the same evidence.

    A "brief" search is for a statement that is known to hold. It becomes a longer one if it tests nothing.
    """
    for each in ("brief", "quick", "normal") if effort == "brief" else (effort,):
        if (evidence := _search(statement, models, seed, each)).verdict != "undecided":
            break
    return evidence
