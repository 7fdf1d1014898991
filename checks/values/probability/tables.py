"""Laws that are tables of outcomes with their masses."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import TypeVar

import numpy as np
from flint import fmpq

from checks.language.tree import Node
from checks.values.arrays import linear
from checks.values.arrays.linear import Array, Numeric, as_number
from checks.values.calculus.power_series import Jet
from checks.values.evaluate import Environment, Unsupported, Value
from checks.values.numbers import EQUAL, HALF, ONE, ZERO, Imprecise, Number, Unknown, compare, is_exact, is_zero
from checks.values.probability.couplings import Pool
from checks.values.probability.laws import Beta, within
from checks.values.work import spend

# A mass, and the value of each symbol.
Row = tuple[Number, dict[str, Numeric]]
# The same, where a value may also be a sample that is not written out.
Drawn = tuple[Number, Mapping[str, Value]]
_Kind = TypeVar("_Kind")
MOST_ROWS, _FEW_ROWS = 300, 4


def fingerprint(value: Value) -> Hashable:
    """Equal for values that are surely the same, while they last."""
    if isinstance(value, np.ndarray | list | tuple):
        return tuple(map(fingerprint, value))
    return (value.numerator, value.denominator) if is_exact(value) else id(value)


def gathered(pairs: Iterable[tuple[Number, _Kind]]) -> list[tuple[Number, _Kind]]:
    """The total mass of each distinct value, where a value is a number, an array or a list of them."""
    found: dict[Hashable, tuple[Number, _Kind]] = {}
    for mass, value in pairs:
        key = fingerprint(value)
        found[key] = (found[key][0] + mass, found[key][1]) if key in found else (mass, value)
    return list(found.values())


def same(left: Iterable[Value], right: Iterable[Value]) -> bool:
    """Whether two lists of numbers and arrays agree, for code that has to know."""
    if len(first := linear.entries(left)) != len(second := linear.entries(right)):
        raise Unsupported("a number is compared with a vector")
    orders = {EQUAL if a is b else compare(as_number(a), as_number(b)) for a, b in zip(first, second, strict=True)}
    if all(order & EQUAL for order in orders) and orders - {EQUAL}:
        raise Imprecise("two outcomes are too close to tell apart")
    return orders <= {EQUAL}


@dataclass(frozen=True, eq=False)
class Table:
    """Given the row, a symbol in `spread` is uniform on the cell of that `width` around its value."""

    rows: Sequence[Row]
    spread: frozenset[str] = frozenset()
    width: Number = ONE
    _marginals: dict[tuple[str, ...], list[Row]] = field(default_factory=dict, init=False)
    parameters = sizes = frozenset[str]()

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.rows[0][1])

    def column(self, name: str) -> list[Numeric]:
        return [values[name] for _, values in self.rows]

    def with_column(self, name: str, column: Iterable[Numeric]) -> Table:
        rows = [(mass, {**values, name: new}) for (mass, values), new in zip(self.rows, column, strict=True)]
        return replace(self, rows=rows)

    def mapped(self, name: str, function: Callable[[Numeric], Numeric]) -> Table:
        """Equal values give one object, so that they are still seen to be equal if it is not exact."""
        images = {fingerprint(value): function(value) for value in self.column(name)}
        return self.with_column(name, (images[fingerprint(value)] for value in self.column(name)))

    def reweighted(self, weights: Iterable[Number]) -> Table:
        """With masses in these proportions, and without the rows that have none."""
        rows = [(weight, values) for weight, (_, values) in zip(weights, self.rows, strict=True) if not is_zero(weight)]
        total = sum((weight for weight, _ in rows), ZERO)
        return replace(self, rows=[(weight / total, values) for weight, values in rows])

    def marginal(self, names: Iterable[str]) -> list[Row]:
        if (key := tuple(names)) not in self._marginals:
            spend(len(self.rows))
            totals = gathered((mass, [values[name] for name in key]) for mass, values in self.rows)
            self._marginals[key] = [(mass, dict(zip(key, values, strict=True))) for mass, values in totals]
        return self._marginals[key]

    def outcomes(self, scope: Node, env: Environment, pool: Pool) -> list[Row]:
        rows = self.marginal(name for name in self.names if name in scope.free)
        if not (spread := sorted(self.spread & scope.free)):
            return rows

        def offsets(value: Numeric) -> Numeric:
            return linear.entrywise(lambda _: (Beta(ONE, ONE).variable() - HALF) * self.width, value)

        moves = {name: offsets(rows[0][1][name]) for name in spread}
        return [(mass, values | {name: values[name] + moves[name] for name in spread}) for mass, values in rows]

    def _at(self, name: str, centre: Numeric, point: Value) -> Number:
        if name not in self.spread:
            return ONE if same([centre], [point]) else ZERO
        if any(isinstance(x, Jet) for x in linear.entries([point])):
            raise Unsupported("our densities are constant on cells, and have no derivative or limit to speak of")
        pairs = zip(linear.entries([centre]), linear.numbers_in(point), strict=True)
        return math.prod(within(x, c - self.width * HALF, c + self.width * HALF) / self.width for c, x in pairs)

    def density(self, points: Mapping[str, Value]) -> Number:
        """Joint, and a mass in the symbols that are not spread."""
        known: dict[Hashable, Number] = {}
        total = ZERO
        for mass, values in self.marginal(points):
            for name, centre in values.items():
                if (key := (name, fingerprint(centre))) not in known:
                    spend(4)
                    known[key] = self._at(name, centre, points[name])
                mass = mass * known[key]
            total = total + mass
        return total

    def _cell(self, name: str, value: Numeric) -> str:
        def interval(centre: Number) -> str:
            return f"({linear.describe(centre - self.width * HALF)}, {linear.describe(centre + self.width * HALF)})"

        if name in self.spread:
            return "×".join(map(interval, linear.entries([value])))
        if all(isinstance(entry, bool) for entry in linear.entries([value])):
            return linear.describe(linear.entrywise(lambda entry: "yes" if entry else "no", value))
        return linear.describe(value)

    def written(self) -> str:
        def outcome(values: Mapping[str, Numeric]) -> str:
            cells = [self._cell(name, value) for name, value in values.items()]
            return f"({', '.join(cells)})" if cells[1:] else cells[0]

        atoms = [(outcome(values), linear.describe(mass)) for mass, values in self.marginal(self.names)]
        rows = [f"{value} with chance {mass}" for value, mass in atoms]
        if len(atoms) > _FEW_ROWS and len({mass for _, mass in atoms}) == 1:
            rows = [f"{', '.join(value for value, _ in atoms)}, each with chance {atoms[0][1]}"]
        return "uniform on " * bool(self.spread) + "; ".join(rows)

    def described(self) -> dict[str, str]:
        return {", ".join(self.names).join("()" if self.names[1:] else ("", "")): self.written()}


def joined(parts: Sequence[Sequence[Row]]) -> Iterator[tuple[Number, list[dict[str, Numeric]]]]:
    """The outcomes of independent tables."""
    if math.prod(map(len, parts)) > MOST_ROWS:
        raise Unknown("there are too many outcomes to list")
    for rows in product(*parts):
        spend(len(rows))
        yield math.prod((mass for mass, _ in rows), start=fmpq(1)), [values for _, values in rows]


def stacked(values: Sequence[Numeric]) -> Array:
    """As the components of a vector, or the rows of a matrix. Unlike `linear.array`, it keeps truth values."""
    return np.array(values, dtype=object)
