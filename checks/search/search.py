"""The search for a counterexample. Hypothesis draws, targets and shrinks; a descent and a few probes finish."""

import bisect
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import zip_longest
from random import Random
from typing import Any

from checks.language.statement import Statement
from checks.language.tree import conjuncts, node, num, substitute
from checks.search.certify import certify as certify
from checks.search.engine import Enough, aim, hunt
from checks.search.evidence import Evidence, Tally
from checks.search.examiner import Examiner, Found
from checks.search.families import Constants, search_families
from checks.search.model import Model, Point
from checks.search.optimise import descend, tidied
from checks.search.probes import (
    follow_dimensions,
    follow_numbers,
    large_deviations,
    named_numbers,
    room,
    sweep_whole_numbers,
    try_named_numbers,
)
from checks.search.spaces import Entries, Integer
from checks.search.ties import solve_for_equality
from checks.search.trial import SEARCH_BITS, Trial, hypotheses_to_judge, try_point
from checks.values.evaluate import judge
from checks.values.judgement import OPEN, Judgement
from checks.values.numbers import (
    Undefined,
    Unknown,
    bounds,
    is_germ,
    is_number,
    is_zero,
    log_size,
    precision,
)

# How much work each effort buys, in multiples of the normal one.
EFFORTS = {"brief": 0.06, "quick": 0.3, "normal": 1.0, "deep": 8.0}
_DRAWS, _STARTS, _STEPS, _SHAPES = 160, 2, 110, 40
# Sizes of the logarithm of a side that part one regime from the next.
_REGIMES = (3, 100, 10**4, 10**7)
# A model of less weight than this is only drawn from, and is left out of a brief search.
_COSTLY = 0.025
_MODEST = 100
_STRICT = ("lt", "gt", "ne")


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
    for hypothesis in hypotheses_to_judge(statement, trial.env):
        try:
            with precision(SEARCH_BITS):
                met = judge(hypothesis, trial.env)
        except (Undefined, Unknown):
            met = OPEN
        total += 0 if met.holds else 1 + min(abs(met.margin), 5)
    return total or math.inf


@dataclass
class _Search:
    """The stages of one model's search. `drawn` has Hypothesis's instances, and others that meet the hypotheses."""

    examiner: Examiner
    effort: float
    rng: Random
    drawn: dict[str, tuple[Point, Trial]] = field(default_factory=dict)
    ends: dict[int, list[Point]] = field(default_factory=dict)
    best: dict[int, list[Point]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.statement, self.model = self.examiner.statement, self.examiner.model
        self.links = conjuncts(self.statement.conclusion)

    def _examine(self, point: Point) -> bool:
        """Whether the instance refutes. Otherwise Hypothesis learns how near it came."""
        if self.examiner.work < 0:
            raise Enough
        if (key := repr(point)) not in self.drawn:
            self.drawn[key] = point, (trial := self.examiner.count(point))
            if self.model.is_moderate(point):
                self.examiner.tally.survey(self.model, point, trial)
            if not trial.refutes:
                self.examiner.follow(point, trial)
        trial = self.drawn[key][1]
        aim(min((margin for k in range(len(trial.links)) if (margin := trial.margin(k))), default=math.inf))
        return trial.refutes and self.examiner.will_follow(trial)

    def draw(self) -> None:
        examiner, count = self.examiner, math.ceil(_DRAWS * self.effort * self.model.weight)
        examiner.work = examiner.budget(self.effort)
        seed = self.rng.getrandbits(64)
        for point in hunt(self.model.strategy(), self._examine, lambda p: examiner.attempt(p).refutes, count, seed):
            examiner.follow(point, try_point(self.statement, self.model, point, 4 * SEARCH_BITS))
        misses = [(point, trial) for point, trial in self.drawn.values() if trial.status == "unmet"]
        if len(misses) > 0.9 * len(self.drawn):
            misses.sort(key=lambda miss: _shortfall(self.statement, miss[1]))
            for point, _ in misses[: math.ceil(2 * _STARTS * self.effort)]:
                self._descend(point, self._approach, round(_STEPS * min(self.model.weight, 1)))

    def _descend(self, start: Point, margin: Callable[[Point], float], steps: int) -> Point:
        return descend(self.model, start, margin, steps, [point for point, _ in self.drawn.values()], self.rng)

    def _approach(self, point: Point) -> float:
        """Leads a descent to where the hypotheses hold, and keeps the instances that it finds there."""
        if self.examiner.work < 0:
            return math.inf
        if (trial := self.examiner.visit(point)).status == "judged":
            self.drawn[repr(point)] = point, trial
            return 0.0
        return _shortfall(self.statement, trial)

    def _margin(self, link: int, regime: int | None, point: Point, *, by_ratio: bool = False) -> float:
        if self.examiner.work < 0:
            return math.inf
        trial = self.examiner.visit(point)
        margin = room(trial, link, self.links[link]) if by_ratio else trial.margin(link) or math.inf
        return margin if margin == math.inf or regime in (None, _regime(trial.links[link])) else math.inf

    def _ranked(self, link: int) -> list[tuple[Point, Trial]]:
        """The tightest first, but exact equalities last: most are of zero with zero."""
        tested = (entry for entry in self.drawn.values() if entry[1].margin(link) != math.inf)
        return sorted(tested, key=lambda entry: entry[1].margin(link) or math.inf)

    def _starts(self, link: int) -> list[tuple[Point, int | None]]:
        """The tightest instances, moderate ones, and for a heavy model the tightest of each regime, to stay in it."""
        # An equality that held exactly on every draw offers no slope to follow.
        sloped = [(point, trial) for point, trial in self._ranked(link) if trial.margin(link)]
        count = math.ceil(_STARTS * self.effort / min(self.effort, 3))
        moderate = [point for point, _ in sloped if self.model.is_moderate(point)]
        spread = [moderate[len(moderate) * j // (2 * count)] for j in range(count if moderate else 0)]
        free = [
            point for pair in zip_longest((point for point, _ in sloped[:count]), spread) for point in pair if point
        ]
        regimes: dict[int, list[tuple[Point, int]]] = {}
        for point, trial in sloped:
            regimes.setdefault(regime := _regime(trial.links[link]), []).append((point, regime))
        turns = zip_longest(*(_spread(regimes[regime]) for regime in sorted(regimes, key=abs)))
        confined = [start for turn in turns for start in turn if start]
        extra = max(0, round(2 * count * (self.model.weight - 1) * min(self.effort, 1)))
        return [*((point, None) for point in free[:count]), *confined[:extra]]

    def _push(self, link: int, regime: int | None, start: Point, work: float) -> Point:
        self.examiner.work = max(self.examiner.work, 0) + work
        steps = round(_STEPS * min(self.model.weight, 1) * min(self.effort, 3))
        best = self._descend(start, partial(self._margin, link, regime), steps)
        if self.links[link].op in _STRICT:
            for point in tidied(self.model, best):
                self._margin(link, None, point)
        self.ends.setdefault(link, []).append(best)
        return best

    def push(self) -> None:
        for k in range(len(self.links)):
            starts, self.examiner.work = self._starts(k), 0
            share = self.examiner.budget(self.effort) / (len(self.links) * (len(starts) + 1))
            ends = [(self._push(k, regime, start, share), regime) for start, regime in starts]
            # The best far out has its shape right, and may only have to go further than its regime allowed.
            far = [point for point, regime in ends if abs(regime or 0) > 1]
            for point in sorted(far, key=lambda each: self.examiner.attempt(each).margin(k))[:_STARTS]:
                self._push(k, None, point, share)

    def tighten(self) -> None:
        """Look for the best constant. The margin favours sides that are huge or tiny, where one hardly shows.

        A bound on a chance is tried far in the tail too, where only its exponent counts.
        """
        if not (self.model.automatic and named_numbers(self.statement)):
            return
        for k, link in enumerate(self.links):
            ratio = partial(self._margin, k, by_ratio=True)
            rooms = [(room(trial, k, link), point, trial) for point, trial in self.drawn.values()]
            ranked = [each[1:] for each in sorted(rooms, key=lambda each: each[0]) if each[0] < math.inf]
            starts: list[tuple[Point, int | None]] = [(point, None) for point, _ in _spread(ranked)[:_STARTS]]
            if ranked and any(side.op == "prob" for side in link.args):
                self.examiner.work = self.examiner.budget(self.effort) / (2 * len(self.links))
                deep = [(ratio(None, each), each) for each in large_deviations(self.model, ranked[0][0])]
                found, point = min(deep, key=lambda each: each[0], default=(math.inf, {}))
                starts += [(point, _regime(self.examiner.attempt(point).links[k]))] if found < math.inf else []
                regimes = {_regime(trial.links[k]): point for point, trial in reversed(ranked)}
                starts += [(point, regime) for regime, point in sorted(regimes.items()) if regime < -1]
            for start, regime in starts:
                self.examiner.work = self.examiner.budget(self.effort) / (2 * _STARTS * len(self.links))
                steps = round(_STEPS * min(2 * self.model.weight, 1) * min(self.effort, 3))
                self.best.setdefault(k, []).append(self._descend(start, partial(ratio, regime), steps))

    def _telling(self, link: int) -> list[Point]:
        """The tightest instance of moderate values, one from the middle of them, and the end of the best descent."""
        ranked = [point for point, _ in self._ranked(link)]
        moderate = [point for point in ranked if self.model.is_moderate(point)] or ranked
        pushed = sorted(self.ends.get(link, ()), key=lambda point: self.examiner.attempt(point).margin(link))
        found = [*moderate[:1], *moderate[len(moderate) // 2 :][:1], *pushed[:1]]
        return list({repr(point): point for point in found}.values())

    def sharpen(self) -> None:
        """Sides that agree to working precision may part at a higher one."""
        self.examiner.work = self.examiner.budget(self.effort) / 2
        tied = [point for point, trial in self.drawn.values() if trial.tied and self.model.is_moderate(point)]
        for point in tied[:1] + tied[len(tied) // 2 :][: len(tied) > 1]:
            if not self.statement.free:
                self.examiner.confirm(point)
            elif (trial := self.examiner.attempt(point, 16 * SEARCH_BITS)).refutes:
                self.examiner.follow(point, trial)

    def probe(self) -> None:
        examiner, numbers = self.examiner, named_numbers(self.statement)
        examiner.work, tightest = examiner.budget(self.effort) / 2, examiner.tally.tightest
        judged = [point for point, trial in self.drawn.values() if trial.links]
        for start in self._telling(len(self.links) - 1)[1:2] or judged[:1]:
            try_named_numbers(examiner, start, numbers, len(self.links) - 1)
            examiner.work = examiner.budget(self.effort) / 2
            sweep_whole_numbers(examiner, start, self.effort)
        for k, link in enumerate(self.links):
            examiner.work, starts = examiner.budget(self.effort) / len(self.links), self._telling(k)
            for point in starts:
                follow_numbers(examiner, point, k)
            for point in starts if link.op in _STRICT else ():
                solve_for_equality(examiner, point, k)
            # Only a large constant can hide growth from the dimensions that are drawn.
            if numbers:
                examiner.work = examiner.budget(self.effort) / len(self.links)
                follow_dimensions(examiner, [*self.best.get(k, ()), *starts, *judged[:_SHAPES]], k)
        # Sides of 10^250 are always close in their logarithms, which tells a reader nothing.
        examiner.tally.tightest = tightest or examiner.tally.tightest


def _all_can_grow(model: Model) -> bool:
    """Along a family only numbers grow. The entries of a list do not, nor does a count that has a cap."""
    point = model.assemble(lambda _, space: space.some(0))
    return not any(isinstance(s, Entries) or (isinstance(s, Integer) and s.high) for _, s in model.spaces(point))


def _try_modest(models: Sequence[Model], seed: int, effort: str, tally: Tally, generous: Constants) -> None:
    """Generous constants serve wherever the instances cannot outgrow them, so there modest ones have to.

    No family that we can compute lets the logarithm of a logarithm outgrow them.
    """
    statement = tally.statement
    logged = (part.args[0] for part in statement.conclusion.walk() if part.op == "log")
    slow = any(part.op == "log" for each in logged for part in each.walk())
    bounded = any(each.automatic and (slow or not _all_can_grow(each)) for each in models)
    if effort == "brief" or statement.parameters or not bounded:
        return
    powers = {name: (k + 1) * (1 if value > 1 else -1) for k, (name, value) in enumerate(generous.items())}
    modest = {name: node("pow", num(_MODEST), num(power)) for name, power in powers.items()}
    conclusion, *hypotheses = (substitute(tree, modest) for tree in (statement.conclusion, *statement.hypotheses))
    fixed = replace(statement, conclusion=conclusion, hypotheses=tuple(hypotheses), constants=())
    evidence = search(fixed, models, seed=seed, effort=effort)
    if evidence.verdict != "supported" and evidence.met and (instance := evidence.witness or evidence.tightest):
        message = f"no constant up to {_MODEST} could be shown to serve, and no family was found that defeats them all"
        tally.doubt = message, instance


def search(
    statement: Statement, models: Sequence[Model], *, seed: int = 0, effort: str = "normal", any_failure: bool = False
) -> Evidence:
    """The same statement, models, seed and effort always give the same evidence.

    A "brief" search only draws, and goes with a proof. If `any_failure` will do, an instance on which the statement is
    undefined ends the search too.
    """
    if statement.constants:
        probe = partial(_try_modest, models, seed, effort)
        return search_families(statement, models, round(_DRAWS * EFFORTS[effort]), seed, probe)
    tally = Tally(statement)
    searches = [
        _Search(Examiner(statement, model, tally), EFFORTS[effort], Random(f"{seed} {model.name}")) for model in models
    ]
    stages = (_Search.draw, _Search.sharpen, _Search.push, _Search.tighten, _Search.probe)
    try:
        for stage in stages[:1] if effort == "brief" else stages:
            for each in searches:
                if each.model.weight >= _COSTLY or (stage is _Search.draw and effort != "brief"):
                    stage(each)
            if any_failure and tally.undefined:
                break
    except Found as found:
        return tally.refuted(found.witness)
    return tally.conclude()
