"""Whether a link is a sum of earlier relations and standard inequalities, each times something nonnegative.

On a batch whose scalar parameters are frozen, each of these is a column of numbers, and nonnegative least squares finds
the multipliers. Algebra costs nothing: terms that are equal have equal columns.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import compress, islice

import numpy as np
from scipy.optimize import nnls

from checks.language.facts import Fact, slots
from checks.language.tree import Node, node, num
from checks.reading import wordset
from checks.reading.bench import Bench
from checks.reading.cases import Construal, Grounds
from checks.reading.columns import Column, Columns, margin
from checks.reading.principles import is_nonnegative, scalar_parts
from checks.reading.screen.deck import Deal, Floats
from checks.reading.screen.symbols import is_taken_as_positive
from checks.reading.screen.world import NUMERIC, ROUGH, FloatWorld, NoValue
from checks.reading.setting import Setting, Types

_ROWS, _MOST_TERMS, _MOST_PREMISES = 72, 14, 9
_ARITHMETIC = wordset("num const sym index add neg mul div pow sqrt log exp")


class Combiner:
    """For one link in one setting. Where it is about numbers alone, these may vary too, and serve as multipliers."""

    def __init__(
        self, bench: Bench, relation: Node, setting: Setting, premises: Sequence[Fact], *, frozen: bool
    ) -> None:
        self.bench, self.relation, self.setting, self.premises = bench, relation, setting, premises
        self.deal = Deal(_ROWS, 0.7, 0, seed=bench.worlds.first.seed, frozen="edge" if frozen else "")
        self.columns, self.seen = Columns(bench, relation, setting, premises), set[object]()

    @cached_property
    def _target(self) -> Floats | None:
        return self._values(margin(self.relation), self.deal)

    def _world(self, deal: Deal) -> FloatWorld:
        world = self.bench.worlds.of(self.setting, deal, ())
        assert world is not None
        return world

    def _values(self, term: Node, deal: Deal) -> Floats | None:
        try:
            value, seen = self._world(deal).measure(term, 2500)
        except NoValue:
            return None
        self.seen |= seen
        return np.broadcast_to(np.where(np.abs(value) < 1e30, value, np.nan), (_ROWS, *value.shape[-2:]))

    def _varies(self, term: Node) -> bool:
        value = self._values(term, self.deal)
        known = None if value is None else value[np.isfinite(value).all(axis=(1, 2))]
        return (
            known is not None and len(known) > 0.7 * _ROWS and np.ptp(known, axis=0).max() > 1e-9 * np.abs(known).max()
        )

    def _matrix(self, columns: Sequence[Column], deal: Deal, target: Floats | None) -> tuple[list[Column], Floats]:
        """Those that have values, each once. A premise about the parameters alone says nothing on such a batch."""
        kept: dict[bytes, tuple[Column, Floats]] = {}
        for column in columns:
            value = self._values(column.term, deal)
            if (
                value is not None
                and target is not None
                and (value.shape == target.shape or (column.spare and value[0].size == 1))
            ):
                value = np.broadcast_to(value, target.shape).ravel()
                if np.isfinite(value).mean() > 0.9 and (size := np.nanmax(np.abs(value))) > 1e-7:
                    value = np.nan_to_num(value / size)
                    if value.min() >= 0 if column.spare else np.ptp(value) > 1e-9:
                        kept.setdefault((value.round(7) + 0.0).tobytes(), (column, value))
        return [column for column, _ in kept.values()], np.array([value for _, value in kept.values()]).T

    @cached_property
    def _table(self) -> tuple[list[Column], Floats]:
        return self._matrix([*self.columns.plain, *self.columns.multiplied(self._varies)], self.deal, self._target)

    def _solved(self, columns: Sequence[Column], matrix: Floats, target: Floats) -> list[Column] | None:
        """So few that their fit is no accident."""
        rows = np.isfinite(target := target.ravel())
        if not columns or rows.mean() < 0.7 or np.abs(target[rows]).max() < 1e-9:
            return None
        scale = np.abs(target[rows]) + np.median(np.abs(target[rows])) + 1e-9
        with suppress(RuntimeError):  # which is how nnls says that it did not settle
            weights, miss = nnls(matrix[rows] / scale[:, None], target[rows] / scale)
            used = [column for column, weight in zip(columns, weights, strict=True) if weight > 1e-6 * weights.max()]
            exact = miss < (1e-3 if ROUGH in self.seen else 1e-5 if NUMERIC in self.seen else 1e-7)
            return used if exact and len(used) <= _MOST_TERMS else None
        return None

    @cached_property
    def is_workable(self) -> bool:
        helped = self._varies(margin(self.relation)) and any(not column.spare for column in self.columns.plain)
        return helped and any(not column.spare for column in self._table[0])

    @cached_property
    def _span(self) -> Floats:
        axes, sizes, _ = np.linalg.svd(self._table[1], full_matrices=False)
        return axes[:, sizes > 1e-9]

    def _among(self, facts: Collection[Fact], target: Floats) -> list[Column] | None:
        """With no premises but these."""
        columns, matrix = self._table
        allowed = [each.fact in facts or each.fact not in self.premises for each in columns]
        return self._solved(list(compress(columns, allowed)), matrix[:, allowed], target)

    @property
    def is_within_reach(self) -> bool:
        """Whether it follows at the first values of the parameters, and with no constant to spare."""
        used = None if self._target is None else self._among(self.premises, self._target)
        return used is not None and not any(column.spare for column in used)

    def _has_room(self, relation: Node, facts: Collection[Fact], target: Floats, share: float) -> bool:
        """Whether it still follows when one of its own terms is made so much worse."""
        own = (part for side in relation.args for part in (num(1), *scalar_parts(side)) if is_nonnegative(part))
        values = (self._values(part, self.deal) for part in dict.fromkeys(own) if part == num(1) or self._varies(part))
        size = np.nanmedian(np.abs(target))
        return any(
            self._among(facts, target - share * size * value / np.nanmedian(value))
            for value in values
            if value is not None and value.shape[1:] == (1, 1) and np.nanmedian(value) > 0
        )

    def certificate(self, relation: Node, *, tight: bool) -> list[Column] | None:
        """The columns that add up to the relation, at several values of the parameters. The fewest premises first.

        Premises that contradict each other give anything, with any room to spare. A `tight` relation has none.
        """
        target = self._values(margin(relation), self.deal)
        if target is None or target.size != len(self._table[1]):
            return None
        flat = target.ravel()
        if relation != self.relation and self._target is not None and np.allclose(target, self._target, equal_nan=True):
            return None  # no change at all
        if np.abs(flat - self._span @ (flat @ self._span)).max() > 1e-3 * np.abs(flat).max():
            return None
        if not self._among(self.premises, target):
            return None
        facts = list(self.premises)
        for fact in reversed(self.premises):
            rest = [each for each in facts if each is not fact]
            facts = rest if self._among(rest, target) else facts
        used = self._among(facts, target) or []
        if all(column.spare for column in used) or self._has_room(relation, facts, target, 0.02 if tight else 1000):
            return None
        # With other sizes, a sum has other terms.
        reasons = {column.fact for column in used if column.fact}
        chosen = [
            each
            for each in self.columns.plain
            if each.fact in reasons or (each.spare and (each.term.free or not tight))
        ] + used
        # Room to spare may be there only at ordinary values of the parameters.
        own = {num(1), *(part for side in relation.args for part in scalar_parts(side))}
        roomy = bool(self.deal.frozen) and not tight and any(each.spare and each.term in own for each in used)
        for turn in range(1, 8 if roomy else 3):
            deal = self.deal._replace(
                turn=turn, frozen="inside" if self.deal.frozen and not tight else self.deal.frozen
            )
            deal = deal._replace(spread=turn * 0.6) if roomy else deal
            if (target := self._values(margin(relation), deal)) is None:
                return None
            if np.isfinite(target).any() and not self._solved(*self._matrix(chosen, deal, target), target):
                return None
        return used

    def support(self) -> Grounds | None:
        if (used := self.certificate(self.relation, tight=False)) is None:
            return None
        case, world = self.case(used), self._world(self.deal)
        seen = set().union(*(world.measure(each)[1] for each in (margin(self.relation), *(c.term for c in used))))
        guesses = tuple(dict.fromkeys(column.guess for column in used if column.guess))
        positive = self.relation.op != "eq" and any(is_taken_as_positive(world, each) for each in seen)
        return Grounds(case, seen | set(case.reasons), 3 * _ROWS, positive, guesses=guesses)

    def case(self, used: Sequence[Column]) -> Construal:
        facts = dict.fromkeys(column.fact for column in used if column.fact)
        return Construal(self.relation, self.setting, reasons=tuple(sorted(facts, key=lambda fact: -fact.step)))


def combinations(bench: Bench, typing: Types | None = None) -> list[Combiner]:
    """In the settings in which the link has values that vary."""
    op, left, right = bench.link.compared
    relation = node(op, left[0], right[0])
    named = slots(relation).union(*(fact.mentions for fact in bench.definitions(relation)))
    premises = [fact for fact in bench.earlier if not named.isdisjoint(slots(fact.body))]
    # What is optimised over may also stand in the definition of the data, which would then move with it.
    premises = [fact for fact in premises if all(side.op not in ("argmin", "argmax") for side in fact.body.args)]
    premises = [fact for fact in premises if op != "eq" or fact.body.op == "eq"][:_MOST_PREMISES]
    trees = [relation, *(fact.body for fact in premises)]
    scalars = all(part.op in _ARITHMETIC for side in relation.args for part in scalar_parts(side))
    for types in [typing] if typing else (bench.typing(trees, bench.scope), *bench.types()):
        settings = list(bench.outlines(trees, types))
        found = [Combiner(bench, relation, each, premises, frozen=True) for each in settings]
        workable = list(islice((each for each in found if each.is_workable), 3))
        if op != "eq" and (scalars or not workable):
            loose = Combiner(bench, relation, settings[-1], premises, frozen=False)
            workable += [loose] if loose.is_workable else []
        if workable:
            return workable
    return []
