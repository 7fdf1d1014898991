"""Joint laws other than the independent one, for symbols that have named laws."""

from __future__ import annotations

from collections.abc import Sequence

from flint import fmpq

from checks.language.statement import Statement
from checks.search.maker import Values
from checks.search.spaces import Choice
from checks.search.strategies.probability.factors import Parameters
from checks.search.strategies.probability.variables import Variables
from checks.values.evaluate import Unsupported, evaluate
from checks.values.numbers import (
    HALF,
    ONE,
    ZERO,
    Undefined,
    whole,
)
from checks.values.probability.blocks import WRITTEN_OUT
from checks.values.probability.couplings import Coupled, Coupling, Tilt
from checks.values.probability.world import unstated

_TIES = {
    "together": (ONE, ZERO),
    "oppositely": (ZERO, ONE),
    "together or oppositely": (HALF, HALF),
    "together or independently": (HALF, ZERO),
    "oppositely or independently": (ZERO, HALF),
}
_TILTS = {"large together": (1, False), "large apart": (-1, False), "far together": (1, True), "far apart": (-1, True)}


class Dependent(Variables):
    """Symbols with named laws that are not said to be independent, and here are not. `free` lists such sets."""

    model, weight = "dependent variables", 1.0

    def __init__(
        self, statement: Statement, free: Sequence[tuple[str, ...]], beyond: frozenset[str] = frozenset()
    ) -> None:
        super().__init__(statement)
        self.free = [each for each in free if self.named.keys() >= set(each)]
        self.beyond = beyond.union(name for each in free if each not in self.free for name in each)

    def parameters(self) -> Parameters:
        ways = [(k, way) for k, each in enumerate(self.free) for way in (*(_TIES if len(each) == 2 else ()), *_TILTS)]
        options = tuple(f"{', '.join(dict.fromkeys(self.free[k]))} ({k + 1}) {way}" for k, way in ways)
        tied = tuple(option for option, (_, way) in zip(options, ways, strict=True) if way in list(_TIES)[:3])
        own = {"dependence": Choice(options + tied or ("",)), "level": Choice((ZERO, ONE, HALF, fmpq(3, 2)))}
        return super().parameters() | own

    def coupling(self, values: Values) -> Coupling:
        if self.beyond:
            raise Unsupported(unstated(self.beyond))
        number, _, way = values.point["dependence"].rpartition("(")[2].partition(") ")
        names = self.free[int(number) - 1]
        if len(set(names)) == 1:
            size = whole(evaluate(side := self.types[names[0]].shape[0], values.of([side])))
            if size < len(names):
                raise Undefined("there are too few components to couple")
            way = "together" if size > WRITTEN_OUT and len(names) == 2 else way
        if way in _TILTS:
            members = tuple((name, names[:k].count(name)) for k, name in enumerate(names))
            return Tilt(members, values.point["level"], *_TILTS[way])
        cluster = self.freedom.cluster(names, sorted(self.named)) if way == "together" else frozenset(names)
        return Coupled(cluster, frozenset(filter(self.freedom.loose, cluster)), *_TIES[way])
