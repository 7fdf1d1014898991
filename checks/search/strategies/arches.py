"""Concave functions that are bounded below on their interval, and convex ones bounded above.

On the whole line only constants are. These are shifted to meet their bounds on the interval alone.
"""

from collections.abc import Iterator
from dataclasses import replace

from checks.language.statement import Statement
from checks.language.tree import Node, node, sym
from checks.search.maker import Maker, Values
from checks.search.spaces import Real
from checks.search.strategies.demands import Demands, Limits, demands_of
from checks.search.strategies.functions import Spaces, Splines
from checks.values.evaluate import Environment, evaluate_number
from checks.values.mappings.ridges import Ridges
from checks.values.numbers import ONE, Number, Undefined, at_most, is_infinite, is_zero, maximum, minimum, reciprocal
from checks.values.protocols import of_kind

_ON_VALUES = ("positive", "nonnegative", "bounded", "bounded below", "bounded above")
_POINT = sym("the point")


class _Arch(Splines):
    def __init__(self, demands: Demands, interval: Node, granted: tuple[Node, ...]) -> None:
        super().__init__(replace(demands, limits=(Limits(), *demands.limits[1:]), anchors=[]), "arches")
        self.bounds, self.interval, self.granted = demands.limits[0], interval, granted
        self.needs = frozenset().union(interval.free, *(tree.free for tree in demands.trees()))

    def parameters(self) -> Spaces:
        ends = "()" if any(self.bounds.strict) else "[)"
        return {**super().parameters(), **self.named({"room": Real(0, 1, ends)})}

    def _extreme(self, op: str, env: Environment) -> Number:
        value = node("apply", sym(self.demands.name), _POINT)
        return evaluate_number(
            node(op, node("tuple", _POINT), node("and", node("in", _POINT, self.interval)), value), env
        )

    def build(self, values: Values) -> Environment:
        env = {**values.of(map(sym, self.needs)), **super().build(values)}
        below, above, sizes = (
            [evaluate_number(each, env) for each in trees] for trees in (*self.bounds.ends, self.bounds.sizes)
        )
        below, above, room = [*below, *(-size for size in sizes)], [*above, *sizes], self.drawn(values, "room")
        least, most, factor = self._extreme("inf", env), self._extreme("sup", env), ONE
        if (below and is_infinite(least)) or (above and is_infinite(most)):
            raise Undefined("this function is unbounded on its interval")
        if below and above:
            width = minimum(*above) - maximum(*below)
            if at_most(width, 0):
                raise Undefined("its bounds leave no room")
            room *= width / 2
            factor = ONE if is_zero(most - least) else (width - 2 * room) * reciprocal(most - least)
        shift = maximum(*below) + room - factor * least if below else minimum(*above) - room - most
        function = of_kind(env[self.demands.name], Ridges)
        return {self.demands.name: Ridges([function.splines[0].plus((), factor).plus((shift,))], function.frame)}


def offer(statement: Statement) -> Iterator[Maker]:
    for demands in demands_of(statement):
        own, (values, _, curvature, _) = sym(demands.name), demands.limits
        domains = [each for each in statement.hypotheses if each.op == "maps" and each.args[0] == own]
        flat = any(curvature.ends[1 - side] and values.limited(side) for side in (0, 1))
        if flat and [each.args[1].op for each in domains] == ["interval"] and not demands.value.shape:
            said = (each for each in statement.hypotheses if each.op == "property" and each.args[0].args == (own,))
            granted = [each for each in domains if each.args[2].op == "interval"]
            yield _Arch(demands, domains[0].args[1], (*granted, *(each for each in said if each.text in _ON_VALUES)))
