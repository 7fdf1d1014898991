"""Ways for variables to depend on each other while each keeps its named law."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import product

from flint import fmpq

from checks.values.digits import show
from checks.values.functions import absolute, sqrt
from checks.values.numbers import HALF, ONE, Number, Unknown, is_same, is_zero, maximum, reciprocal
from checks.values.probability.laws import Normal, ScalarLaw
from checks.values.probability.means import mean
from checks.values.probability.named import Supply
from checks.values.terms import Variable, step

# A symbol, and the number of a component.
Member = tuple[str, int]


class Pool:
    """Supplies the basic variables of one outcome. These are all independent."""

    names = frozenset[str]()

    def variable(self, name: str, law: ScalarLaw, place: int) -> Number:
        return law.variable()

    def supply(self, name: str) -> Supply:
        return partial(self.variable, name)

    def weight(self) -> Number:
        """The density of the joint law of those supplied, against the one that makes them independent."""
        return ONE


@dataclass
class Tied(Pool):
    runs: frozenset[str]
    names: frozenset[str] = frozenset()
    opposite: bool = False
    shared: dict[int, tuple[Variable, Member]] = field(default_factory=dict)

    def variable(self, name: str, law: ScalarLaw, place: int) -> Number:
        if name not in self.names:
            return law.variable()
        x, first = self.shared.setdefault(0 if name in self.runs else place, (law.variable(), (name, place)))
        if first == (name, place):
            return x
        turned = (
            self.opposite
            and (sorted(self.names).index(name) + place * (name in self.runs)) % 2
            != (sorted(self.names).index(first[0]) + first[1] * (first[0] in self.runs)) % 2
        )
        if (value := x.law.mirrored(x) if turned else x) is None or type(law) is not type(x.law):
            raise Unknown("these laws cannot be tied together")
        if isinstance(law, Normal):
            return value * sqrt(law.parameters[0] * reciprocal(x.law.parameters[0]))
        if not all(map(is_same, law.parameters, x.law.parameters)):
            raise Unknown("these laws cannot be tied together")
        return value


@dataclass
class Tilted(Pool):
    members: tuple[Member, ...]
    level: Number
    sign: int
    by_size: bool
    found: dict[Member, Variable] = field(default_factory=dict)
    names = property(lambda self: frozenset(name for name, _ in self.members))

    def variable(self, name: str, law: ScalarLaw, place: int) -> Number:
        return self.found.setdefault((name, place), law.variable())

    def _event(self, x: Variable) -> Number:
        if x.law.is_random:
            raise Unknown("a variable with a random parameter cannot be tilted")
        if x.law.discrete:
            return step("gt", x - x.law.low)
        if isinstance(x.law, Normal):
            return step("gt", (absolute(x) if self.by_size else x) - self.level * sqrt(x.law.size))
        return step("gt", x - self.level * (HALF if is_zero(x.law.high - 1) else ONE))

    def factors(self) -> tuple[Number, list[Number]]:
        """The c of the weight, as large as keeps that nonnegative, and the chance of each member's event."""
        chances = [mean(self._event(self.found[member])) for member in self.members]
        lowest = maximum(*(-self.sign * math.prod(corner) for corner in product(*((-p, 1 - p) for p in chances))))
        return lowest if is_zero(lowest) else self.sign * reciprocal(lowest), chances

    def weight(self) -> Number:
        """1 + c (1_A - P(A)) (1_B - P(B)) ..., which leaves every smaller set of the members independent."""
        if not all(member in self.found for member in self.members):
            return ONE
        factor, chances = self.factors()
        gaps = (self._event(self.found[member]) - p for member, p in zip(self.members, chances, strict=True))
        return ONE if is_zero(factor) else 1 + factor * math.prod(gaps)


@dataclass(frozen=True)
class Coupled:
    """The symbols `names` rise together with the chance `together`, move oppositely with the chance `against`, and
    are otherwise independent. So do the components of those in `runs`; other vectors are tied component by component.
    """

    names: frozenset[str]
    runs: frozenset[str]
    together: Number
    against: Number

    def cases(self) -> Iterator[tuple[Number, Pool]]:
        pools = Tied(self.runs, self.names, opposite=False), Tied(self.runs, self.names, opposite=True), Pool()
        chances = self.together, self.against, 1 - self.together - self.against
        return ((chance, pool) for chance, pool in zip(chances, pools, strict=True) if chance)

    def __str__(self) -> str:
        ways = ("rising together (equal quantiles)", "moving oppositely (mirrored quantiles)", "independent")
        chances = self.together, self.against, 1 - self.together - self.against
        found = [(way, chance) for way, chance in zip(ways, chances, strict=True) if chance]
        return ", ".join(way + f" with chance {show(chance)}" * (len(found) > 1) for way, chance in found)


@dataclass(frozen=True)
class Tilt:
    """The members' being large, or large in size, are as dependent as events can be while any fewer are independent."""

    members: tuple[Member, ...]
    level: Number
    sign: int
    by_size: bool
    names = property(lambda self: frozenset(name for name, _ in self.members))

    def cases(self) -> Iterator[tuple[Number, Pool]]:
        yield fmpq(1), Tilted(self.members, self.level, self.sign, self.by_size)

    def __str__(self) -> str:
        factors = "".join(f"(1_{letter} - P({letter}))" for letter, _ in zip("ABCDEFGH", self.members, strict=False))
        return (
            f"of density 1 {'+' if self.sign > 0 else '-'} c{factors} against independence, with the largest c that "
            f"keeps it nonnegative, where each event is that one in standard form exceeds {show(self.level)}"
            f"{' in size' * self.by_size} (half that within [0, 1]; its least value if it is discrete)"
        )


Coupling = Coupled | Tilt
