"""Densities that stand for themselves."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from checks.language.laws.arguments import axis
from checks.language.tree import Node, node
from checks.values.arrays import linear
from checks.values.arrays.linear import Numeric
from checks.values.evaluate import Environment, Unsupported, Value, evaluate, rule
from checks.values.functions import power
from checks.values.numbers import Number, Undefined, is_zero, reciprocal
from checks.values.probability.tables import Table
from checks.values.special import normal_density
from checks.values.work import spend


class Bells(Table):
    """Given the row, each entry is normal with deviation `width`: entry k of a vector about k times the row's value."""

    def _at(self, name: str, centre: Numeric, point: Value) -> Number:
        gaps = ((x - centre * k) / self.width for k, x in enumerate(linear.numbers_in(point), 1))
        return math.prod(normal_density(gap) / self.width for gap in gaps)

    def written(self) -> str:
        law = f"normal with deviation {linear.describe(self.width)} in each entry, the k-th about k times"
        return f"{law} {Table(self.rows).written()}"


@dataclass(frozen=True, eq=False)
class Density:
    """Every marginal and conditional density of a table, whose names are axes, or the places of the arguments.

    An argument that names no axis is a parameter. At the value u it multiplies the mass of a row by 1 + (u - c)^2,
    where c runs through the `anchors`. `subscripts` are parameters in the density's own name.
    The symbols in `apart` have axes of their own.
    """

    table: Table
    parameters: Sequence[str] = ()
    anchors: Sequence[Number] = ()
    subscripts: Sequence[str] = ()
    apart: frozenset[str] = frozenset()

    def __str__(self) -> str:
        head = "" if self.is_positional else f"({', '.join(self.table.names)}) is "
        tail = (
            f"; a parameter u multiplies the masses by 1 + (u - c)², c running through {linear.describe(self.anchors)}"
        )
        return head + self.table.written() + tail * bool(self.parameters)

    @property
    def is_positional(self) -> bool:
        return self.table.names[0].isdigit()

    def _with(self, parameters: Mapping[str, Value]) -> Table:
        if not parameters:
            return self.table
        weights = [mass for mass, _ in self.table.rows]
        for name, value in parameters.items():
            for j, u in enumerate(linear.numbers_in(value), self.parameters.index(name)):
                spend(4 * len(weights))
                anchors = (self.anchors[(k + j) % len(self.anchors)] for k in range(len(weights)))
                weights = [w * (1 + power(u - c, 2)) for w, c in zip(weights, anchors, strict=True)]
        return self.table.reweighted(weights)

    def axes(self, tree: Node) -> list[tuple[str, Node]]:
        """What each argument of a `density` node is a value of."""
        of, conditions, parameters = (part.args for part in tree.args[1:])
        found = (
            [(str(k), arg) for k, arg in enumerate(of, 1)]
            if self.is_positional
            else [axis(arg, self.apart) for arg in of]
        )
        found += [
            *(axis(arg, self.apart) for arg in conditions),
            *((str(k), arg) for k, arg in enumerate(parameters, 101)),
        ]
        names = [name for name, _ in found]
        if len(set(names)) < len(names) or not {*self.table.names, *self.parameters}.issuperset(names):
            raise Unsupported("it is not clear which variables the arguments of this density stand for")
        return found

    def at(self, tree: Node, env: Environment) -> Value:
        found = [(name, linear.scalar(evaluate(arg, env))) for name, arg in self.axes(tree)]
        parameters = {name: value for name, value in found if name in self.parameters}
        table = self._with(parameters | {name: env[name] for name in self.subscripts})
        points = [pair for pair in found if pair[0] not in parameters]
        if any(linear.is_array(value) for _, value in points) and not isinstance(table, Bells):
            raise Unsupported("a density that is named by its arguments is read for numbers only")
        if not (conditions := dict(points[len(tree.args[1].args) :])):
            return table.density(dict(points))
        if is_zero(marginal := table.density(conditions)):
            raise Undefined("a condition has no chance")
        return table.density(dict(points)) * reciprocal(marginal)

    def __call__(self, *points: Value) -> Number:
        if len(points) != len(self.table.names) or self.subscripts:
            raise Unsupported("it is not clear which variables the arguments of this density stand for")
        return self.table.density(dict(zip(self.table.names, points, strict=True)))


@rule("density")
def _density(tree: Node, env: Environment) -> Value:
    if isinstance(head := evaluate(tree.args[0], env), Density):
        return head.at(tree, env)
    return evaluate(node("apply", tree.args[0], *(arg for part in tree.args[1:] for arg in part.args)), env)
