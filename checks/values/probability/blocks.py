"""Groups of random symbols that are drawn together: by a named law, or as independent copies from a table."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np
from flint import fmpq

from checks.language.printer import latex
from checks.language.tree import Node, node, num
from checks.values.arrays import linear
from checks.values.arrays.linear import Numeric
from checks.values.evaluate import Environment, Value, evaluate, evaluate_number
from checks.values.functions import power
from checks.values.numbers import LESS, ONE, Number, Undefined, Unknown, compare, is_exact, is_number, is_zero, whole
from checks.values.probability.couplings import Pool, Tied
from checks.values.probability.joint import OneOfMany, Sample
from checks.values.probability.laws import Binomial
from checks.values.probability.means import mean
from checks.values.probability.named import draw, draw_array
from checks.values.probability.quantities import Constant
from checks.values.probability.tables import MOST_ROWS, Drawn, Row, Table, joined, stacked

WRITTEN_OUT = 6
_LONGEST = 4 * WRITTEN_OUT


class RandomBlock(Protocol):
    """Given its `parameters`, which may be random symbols too, it is independent of every other."""

    @property
    def names(self) -> tuple[str, ...]: ...

    @property
    def parameters(self) -> frozenset[str]: ...

    @property
    def sizes(self) -> frozenset[str]:
        """The parameters that say how many variables it has."""

    def outcomes(self, scope: Node, env: Environment, pool: Pool) -> Iterable[Drawn]:
        """Enough of them to evaluate the scope. A value may be a term in basic variables from the pool."""

    def described(self) -> dict[str, str]: ...


def _places(name: str, tree: Node, bound: frozenset[str] = frozenset()) -> Iterator[Node | None]:
    """The subscript at each use of a run, or None where that is not one fixed component."""
    if tree.op == "index" and tree.args[0].text == name:
        yield tree.args[1] if tree.args[1].free.isdisjoint(bound) else None
    elif tree.op == "sym" and tree.text == name:
        yield None
    elif name in tree.free:
        for arg in tree.args:
            yield from _places(name, arg, bound.union(tree.bound))


def _used(name: str, scope: Node, env: Environment) -> list[int] | None:
    """The components, from zero, that the scope depends on, if they are a few fixed ones."""
    places = set(_places(name, scope))
    found = [evaluate(place, env) for place in places if place]
    return sorted({whole(k) - 1 for k in found}) if len(found) == len(places) and all(map(is_exact, found)) else None


def member_law(hypothesis: Node) -> Node | None:
    """The one law of all the entries, if they have one and it does not tie them together."""
    if hypothesis.op == "forall":
        law = hypothesis.args[2].args[1]
        return law if law.free.isdisjoint(hypothesis.bound) else None
    law = hypothesis.args[1]
    if law.text != "normal" or (law.args[0].op != "zeros" and law.args[0] != num(0)):
        return None
    *scale, unit = law.args[1].args if law.args[1].op == "mul" else (law.args[1],)
    return law.with_args((num(0), node("mul", num(1), *scale))) if unit.op == "identity" else None


def components(law: Node) -> list[tuple[Node, Node]]:
    """The weights and the laws of a mixture. A plain law is a mixture of one, and what is no law of none."""
    if law.op == "law":
        return [(num(1), law)]
    if law.op == "add" and all(parts := [components(arg) for arg in law.args]):
        return [pair for part in parts for pair in part]
    if law.op == "mul":
        return [(law.with_args((*law.args[:-1], weight)), each) for weight, each in components(law.args[-1])]
    return []


@dataclass(frozen=True, eq=False)
class Named:
    """A symbol of that `shape` to which the `hypothesis` gives a law, as a whole or entry by entry."""

    name: str
    hypothesis: Node
    shape: tuple[Node, ...] = ()
    names = property(lambda self: (self.name,))

    @property
    def is_run(self) -> bool:
        return self.hypothesis.op == "forall"

    @property
    def law(self) -> Node:
        return (self.hypothesis.args[2] if self.is_run else self.hypothesis).args[1]

    @property
    def sizes(self) -> frozenset[str]:
        return node("tuple", *self.shape).free

    @cached_property
    def parameters(self) -> frozenset[str]:
        return (self.hypothesis.free | self.sizes) - {self.name}

    def outcomes(self, scope: Node, env: Environment, pool: Pool) -> list[Drawn]:
        if self.law.op == "law":
            return [(ONE, {self.name: self._value(self.law, scope, env, pool)})]
        parts = [(evaluate_number(weight, env), law) for weight, law in components(self.law)]
        if len(parts) == 1 and self.law.op == "mul":  # a multiple of a variable with the law
            return [(ONE, {self.name: linear.multiply(self._value(parts[0][1], scope, env, pool), parts[0][0])})]
        if self.is_run or self.name in pool.names:
            raise Unknown("the joint law of several mixtures is not known")
        if not is_zero(mean(power(sum((weight for weight, _ in parts), -ONE), 2))) or any(
            compare(w, 0) == LESS for w, _ in parts
        ):
            raise Undefined("the weights of a mixture are not chances that add up to 1")
        return [(weight, {self.name: self._value(law, scope, env, pool)}) for weight, law in parts]

    def _value(self, law: Node, scope: Node, env: Environment, pool: Pool) -> Value:
        supply, sizes = pool.supply(self.name), [evaluate_number(side, env) for side in self.shape]
        if not sizes:
            return draw(law, env, supply)
        each = member_law(self.hypothesis) if law is self.law else None
        long = not is_exact(sizes[0]) or sizes[0] > WRITTEN_OUT
        if each and long and len(sizes) == 1 and all(is_number(env[name]) for name in each.free):
            tied = isinstance(pool, Tied) and self.name in pool.runs and not pool.opposite
            if tied or len(_used(self.name, scope, env) or ()) == 1:
                return Constant(sizes[0], draw(each, env, supply))
            if self.name in pool.names:
                raise Unknown("this coupling is not known for a long sample")
            return Sample(sizes[0], lambda: draw(each, env))
        shape = tuple(map(whole, sizes))
        if max(shape) > _LONGEST:
            raise Unknown("this random vector is too long to write out")
        if not self.is_run:
            return draw_array(law, env, shape, supply)
        indices = [index.text for index in self.hypothesis.args[2].args[0].args[1:]]
        result = np.empty(shape, dtype=object)
        for k, place in enumerate(np.ndindex(*shape[: len(indices)])):
            inner = {**env, **{index: fmpq(j + 1) for index, j in zip(indices, place, strict=True)}}
            if rest := shape[len(indices) :]:
                first = 0 if isinstance(pool, Tied) and self.name in pool.runs else k * rest[0]
                if self.name in pool.names and rest != (1,):
                    raise Unknown("this coupling is not known for a list of vectors")
                result[place] = draw_array(law, inner, rest, lambda base, j, first=first: supply(base, first + j))  # type: ignore[misc]
            else:
                result[place] = draw(law, inner, supply, k)
        return result

    def described(self) -> dict[str, str]:
        return {}


@dataclass(frozen=True, eq=False)
class Chosen(Named):
    """One whose law the search has chosen, and which a witness therefore has to show."""

    def described(self) -> dict[str, str]:
        return {self.name + "_i" * self.is_run: latex(self.law)}


def stacked_rows(outcomes: Iterable[tuple[Number, list[dict[str, Numeric]]]], names: Sequence[str]) -> list[Row]:
    return [(mass, {name: stacked([each[name] for each in values]) for name in names}) for mass, values in outcomes]


@dataclass(frozen=True, eq=False)
class Copies:
    """Runs whose components, `size` of them, are independent copies of the table's outcome."""

    table: Table
    size: Node
    names = property(lambda self: self.table.names)
    parameters = sizes = property(lambda self: self.size.free)

    def outcomes(self, scope: Node, env: Environment, pool: Pool) -> Sequence[Drawn]:
        names, size = [name for name in self.names if name in scope.free], evaluate_number(self.size, env)
        found = [_used(name, scope, env) for name in names]
        used = None if None in found else sorted({place for places in found for place in places or ()})
        rows = self.table.outcomes(scope, env, pool)
        if not (is_exact(size) and size <= _LONGEST) and used and len(used) == 1:
            return [(mass, {name: OneOfMany(size, value) for name, value in values.items()}) for mass, values in rows]
        if not is_exact(size) or size > _LONGEST or (used is None and len(rows) ** whole(size) > MOST_ROWS):
            return [(ONE, {names[0]: self._sample(size, rows)})]
        count = whole(size)
        parts = [
            self.table.outcomes(scope, env, pool) if used is None or k in used else [(ONE, rows[0][1])]
            for k in range(count)
        ]
        return stacked_rows(joined(parts), names)

    def listed(self, env: Environment) -> Table:
        """Written out."""
        outcomes = joined([self.table.rows] * whole(evaluate(self.size, env)))
        return replace(self.table, rows=stacked_rows(outcomes, self.names))

    def _sample(self, size: Number, rows: list[Row]) -> Value:
        values = [value for _, outcome in rows for value in outcome.values() if is_number(value)]
        if len(rows) > 2 or len(values) != len(rows) or len(rows[0][1]) != 1:
            raise Unknown("a long sample is known only from a law on two numbers")
        if len(rows) == 1:
            return Constant(size, values[0])
        return Sample(size, lambda: values[0] + (values[1] - values[0]) * Binomial(ONE, rows[1][0]).variable())

    def described(self) -> dict[str, str]:
        names = ", ".join(f"{name}_i" for name in self.names)
        return {f"({names})" if self.names[1:] else names: f"independently {self.table.written()}"}
