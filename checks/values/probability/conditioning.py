"""The density of terms at given levels, which is what conditioning on them weighs each outcome by."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from checks.values.calculus.piecewise import crossings
from checks.values.calculus.power_series import derivative
from checks.values.functions import absolute
from checks.values.numbers import (
    EQUAL,
    ONE,
    ZERO,
    Number,
    Undefined,
    Unknown,
    compare,
    is_number,
    is_whole,
    is_zero,
    reciprocal,
)
from checks.values.probability.laws import random_variables, within
from checks.values.probability.tables import same
from checks.values.terms import Compound, Variable, at, coefficients, expand, step


@dataclass(frozen=True)
class Branch:
    """One way for the terms to be at their levels: the variables that this fixes, in turn, and its weight.

    That is a density in `order` dimensions.
    """

    weight: Number = ONE
    fixed: tuple[tuple[Variable, Number], ...] = ()
    order: int = 0

    def of(self, value: Number) -> Number:
        for x, point in self.fixed:
            value = at(value, x, point)
        return value


def _roots(gap: Compound, x: Variable) -> list[tuple[Number, Number]]:
    """Where it is zero as a function of x, with its slopes there."""
    if (factors := coefficients(gap, x)) is not None and len(factors) == 2:
        return [(-factors[0] * reciprocal(factors[1]), factors[1])]
    if gap.variables != {x}:
        raise Unknown("the density of this term is not known")
    roots: list[Number] = []
    for point in crossings(gap, x):
        try:
            vanishes = compare(at(gap, x, point), 0) & EQUAL
        except Undefined:
            continue
        if vanishes and not any(same([point], [other]) for other in roots):
            roots.append(point)
    return [(root, derivative(lambda u: at(gap, x, u), root, 1)) for root in roots]


def _solved(branch: Branch, gap: Compound, taken: set[Variable]) -> list[Branch]:
    for x in reversed(random_variables(gap)):
        if x.law.discrete or x in taken:
            continue
        try:
            roots = _roots(gap, x)
        except Unknown:
            continue
        found = []
        for root, slope in roots:
            if is_zero(slope):
                raise Unknown("a density is taken where it has a pole")
            if not is_zero(inside := within(root, x.law.low, x.law.high)):
                weight = inside * x.law.density(root) * reciprocal(absolute(slope)) * at(branch.weight, x, root)
                found.append(Branch(weight, (*branch.fixed, (x, root)), branch.order + 1))
        return found
    raise Unknown("the density of this term is not known")


def _counted(branch: Branch, gap: Number, taken: set[Variable]) -> Branch:
    """A sum of several counts at a whole level fixes one of them, which leaves a finite sum."""
    if not isinstance(gap, Compound):
        return replace(branch, weight=branch.weight if same([gap], [ZERO]) else ZERO)
    variables, terms = random_variables(gap), expand(gap)
    plain = all(monomial in ((), *(((x, 1),) for x in variables)) and is_whole(c) for monomial, c in terms.items())
    for x in reversed(variables if plain and len(variables) > 1 else ()):
        if x not in taken and (slope := terms.get(((x, 1),), ZERO)) in (1, -1):
            root = -slope * at(gap, x, ZERO)
            weight = within(root, x.law.low, x.law.high, "[]") * x.law.density(root) * at(branch.weight, x, root)
            return Branch(weight, (*branch.fixed, (x, root)), branch.order)
    return replace(branch, weight=branch.weight * step("eq", gap))


def _is_continuous(value: Number) -> bool:
    return not all(x.law.discrete for x in random_variables(value))


def branches(pins: Sequence[tuple[Number, Number]], parents: set[Variable], start: Branch) -> Iterator[Branch]:
    """Each pin is a value and its level. `parents` are variables in the parameters of laws, which cannot be fixed."""
    if not pins:
        yield start
        return
    value, level = map(start.of, pins[0])
    if is_number(value) and is_number(level):
        found = [start] * same([value], [level])
    elif not _is_continuous(gap := value - level):
        found = [_counted(start, gap, parents)]
    else:
        found = _solved(start, gap, parents)
    for branch in found:
        yield from branches(pins[1:], parents, branch)
