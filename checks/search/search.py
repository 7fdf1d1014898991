"""The search for a counterexample: draw, push the tightest instances, shrink, certify."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from random import Random

from checks.language.statement import Statement
from checks.language.tree import conjuncts
from checks.search.evidence import Evidence, Tally
from checks.search.families import certify_family, search_families
from checks.search.model import Model, Point
from checks.search.optimise import descend, shrink
from checks.search.trial import SEARCH_BITS, Trial, settle, try_point
from checks.search.witness import Instance, record
from checks.values.sampling import fresh_draws

# How much work each effort buys, in multiples of the normal one.
EFFORTS = {"quick": 0.3, "normal": 1.0, "deep": 8.0}
_DRAWS, _STARTS, _STEPS = 160, 2, 110
# Each attempt to certify may go through sympy, and spends a share of the false-alarm budget.
_CERTIFICATIONS = 8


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


@dataclass
class _Search:
    statement: Statement
    model: Model
    tally: Tally
    certifications: int = 0

    def visit(self, point: Point) -> Trial:
        trial = try_point(self.statement, self.model, point)
        if trial.blurred or trial.vague:
            trial = try_point(self.statement, self.model, point, 4 * SEARCH_BITS)
        if trial.status == "undefined" and not self.tally.undefined:
            point = shrink(self.model, point, lambda p: try_point(self.statement, self.model, p).status == "undefined")
            trial = try_point(self.statement, self.model, point, 4 * SEARCH_BITS)
        self.tally.add(self.model, point, trial)
        if trial.failure is not None and self.certifications < _CERTIFICATIONS * (1 + trial.refutes):
            self.certifications += 1
            self._pursue(point, trial)
        return trial

    def _fails(self, point: Point, *, clearly: bool) -> bool:
        trial = try_point(self.statement, self.model, point, 4 * SEARCH_BITS)
        return trial.failure is not None and (trial.failure.certain or not clearly)

    def _pursue(self, point: Point, trial: Trial) -> None:
        assert trial.failure is not None
        plain = shrink(self.model, point, partial(self._fails, clearly=trial.failure.certain))
        if witness := certify(self.statement, self.model, plain):
            raise _Found(witness)
        if trial.refutes:
            clear = shrink(self.model, point, lambda p: try_point(self.statement, self.model, p).refutes)
            for candidate in (clear, point):
                if witness := certify(self.statement, self.model, candidate):
                    raise _Found(witness)
        last = try_point(self.statement, self.model, plain, 16 * SEARCH_BITS)
        # Far out, sides that differ can agree to any precision. At plain values they would not.
        if last.failure is not None and (last.failure.certain or self._moderate(plain)):
            message = "it seems to fail on an instance that could not be certified"
            self.tally.doubt = self.tally.doubt or (
                message,
                record(self.statement, self.model, plain, last, last.failure),
            )

    def _moderate(self, point: Point) -> bool:
        coordinates = [c for name, space in self.model.spaces(point) for c in space.encode(point[name])]
        return all(math.isinf(c) or abs(c) < 11 for c in coordinates) and all(
            abs(value) < 20 for value in point.values() if not isinstance(value, list | str)
        )

    def push(self, drawn: list[tuple[Point, Trial]], effort: float, rng: Random) -> None:
        links = conjuncts(self.statement.conclusion)
        for k in range(len(links)):
            ranked = sorted(((trial.margin(k), n) for n, (_, trial) in enumerate(drawn)), key=lambda entry: entry[0])
            # An equality that held exactly on every draw offers no slope to follow.
            starts = [n for margin, n in ranked if margin not in (0, math.inf)]
            steps = round(_STEPS * self.model.weight * min(effort, 3))
            for n in starts[: math.ceil(_STARTS * effort / min(effort, 3))]:
                descend(self.model, drawn[n][0], lambda point, k=k: self.visit(point).margin(k) or math.inf, steps, rng)  # type: ignore[misc]


def search(statement: Statement, models: Sequence[Model], *, seed: int = 0, effort: str = "normal") -> Evidence:
    """The same statement, models, seed and effort always give the same evidence."""
    draws = round(_DRAWS * EFFORTS[effort])
    if statement.constants:
        return search_families(statement, models, draws, seed)
    tally = Tally(statement)
    searches = [(_Search(statement, model, tally), Random(f"{seed} {model.name}")) for model in models]
    try:
        drawn = []
        for each, rng in searches:
            count = math.ceil(draws * each.model.weight) if each.model.parameters else 1
            drawn.append([(point, each.visit(point)) for point in (each.model.draw(rng) for _ in range(count))])
        for (each, rng), trials in zip(searches, drawn, strict=True):
            each.push(trials, EFFORTS[effort], rng)
    except _Found as found:
        return tally.refuted(found.witness)
    return tally.conclude()
