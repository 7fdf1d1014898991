"""A relation in one setting, why it holds or seems wrong, and the batches on which it is tried."""

from __future__ import annotations

import gc
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from checks.language.facts import Fact
from checks.language.tree import Node
from checks.reading.relations import Side
from checks.reading.screen.compare import Gap, gap, pinned
from checks.reading.screen.deck import Deal
from checks.reading.screen.world import FloatWorld, Meter, NoValue
from checks.reading.setting import Setting
from checks.reading.slips import Change

# Bytes. Nested sums fill them, and then the worlds are made anew.
_MOST_KEPT = 100 * 2**20


@dataclass(frozen=True)
class Construal:
    """A relation in one setting. It is `restated` if one side is what an earlier equation gave for the link's own.

    It is taken where its `premises` are tight. Or it is a sum of its `reasons`.
    """

    relation: Node
    setting: Setting
    restated: Fact | None = None
    premises: tuple[Fact, ...] = ()
    reasons: tuple[Fact, ...] = ()

    @property
    def other(self) -> Fact | None:
        """The fact that it is compared with."""
        return self.restated or (*self.premises, *self.reasons, None)[0]


@dataclass
class Grounds:
    """Why a relation holds. It may be known only for `positive` values, and rest on other `guesses`."""

    case: Construal
    seen: set[object]
    instances: int
    positive: bool = False
    conditions: Sequence[Fact] = ()
    guesses: Sequence[str] = ()


class Worlds:
    """The batches of one run. Links that share a setting share what has been computed in it."""

    def __init__(self, seed: int) -> None:
        self.first, self.second = Deal(10, 0.5, 0, seed=seed), Deal(10, 0.5, 1, seed=seed)
        self.wide, self.signed = Deal(32, 2.2, 2, seed=seed), Deal(40, 0.9, 3, signed=True, seed=seed)
        self.meter = Meter()
        self.of = lru_cache(60)(self._world)

    def _world(self, setting: Setting, deal: Deal, premises: tuple[Fact, ...] = ()) -> FloatWorld | None:
        if self.meter.kept > _MOST_KEPT:
            self.meter.kept = 0
            self.of.cache_clear()
            gc.collect()
        if not premises:
            return FloatWorld(setting, deal, self.meter)
        return pinned(self.of(setting, deal, ()), [fact.body for fact in premises])  # type: ignore[arg-type]

    def gap(self, case: Construal, deal: Deal, work: int = 6000) -> Gap:
        if (world := self.of(case.setting, deal, case.premises)) is None:
            raise NoValue("an earlier relation cannot be met")
        return gap(world, case.relation, work)


@dataclass(frozen=True)
class Suspicion:
    """`case` is where the link fails. `culprit` is the side that seems wrong, and `change` mends it.

    A `reason` puts it in words, where its kind does not. The slip is `elsewhere` if the change is to the `other`.
    """

    kind: str
    case: Construal
    culprit: Side
    change: Change | None = None
    other: Fact | None = None
    reason: str = ""
    elsewhere: bool = False
