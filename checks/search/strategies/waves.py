"""Instances of a function that is bounded and has two derivatives or more."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from flint import fmpq

from checks.language.notation import REAL
from checks.language.statement import Statement
from checks.language.tree import Node
from checks.search.maker import Maker, Values
from checks.search.spaces import Choice, Positive, Real
from checks.search.strategies.demands import demands_of
from checks.search.strategies.functions import Function, Spaces
from checks.values.evaluate import Environment, evaluate
from checks.values.mappings.waves import SHAPES, Swing, Wave
from checks.values.numbers import ONE, ZERO, Undefined, is_exact

# Of its room, a function that has to stay clear of its bounds takes up so much.
_CLEAR = fmpq(9, 10)


def _rationals(trees: Sequence[Node], values: Values) -> list[fmpq]:
    found = [evaluate(tree, values.of([tree])) for tree in trees]
    if len(exact := [each for each in found if is_exact(each)]) < len(found):
        raise Undefined("a wave is made for rational bounds")
    return exact


class _Waves(Function):
    """As tall as the bounds on its values and its derivatives allow at the rate that is drawn."""

    model, weight = "waves", 1.0

    def parameters(self) -> Spaces:
        rises, falls = map(bool, self.demands.limits[1].ends)
        monotone = rises or falls
        spaces = {"shape": Choice(("tanh",) if monotone else ("sin", "sin", "tanh")), "rate": Positive(2.5)}
        spaces |= {"sign": Choice((-ONE,) if falls else (ONE,) if monotone else (ONE, -ONE))}
        return self.named(spaces | {"phase": Real(-4, 4, decades=1), "share": Real(0, 1, "(]", decades=1)})

    def build(self, values: Values) -> Environment:
        words = ("shape", "rate", "phase", "share", "sign")
        shape, rate, phase, share, sign = (self.drawn(values, word) for word in words)
        own, *rates = self.demands.limits
        sizes = _rationals(own.sizes, values)
        low = max([*_rationals(own.ends[0], values), *(-size for size in sizes)])
        high = min([*_rationals(own.ends[1], values), *sizes])
        heights = [(high - low) / 2 * (_CLEAR if any(own.strict) else ONE)]
        for k, limits in enumerate(rates, 1):
            heights += [size / (SHAPES[shape][k] * rate**k) for size in _rationals(limits.sizes, values)]
        if min(heights) <= ZERO or not all(map(is_exact, (rate, phase, share))):
            raise Undefined("there is no room for a wave")
        swing = Swing(shape, (low + high) / 2, sign * share * min(heights), rate, phase)
        return {self.demands.name: Wave(self.size(values), swing)}


def offer(statement: Statement) -> Iterator[Maker]:
    for demands in demands_of(statement):
        bounded = demands.limits[0].limited(0) and demands.limits[0].limited(1) and not any(demands.limits[2].ends)
        plain = not (demands.listed or demands.degree or demands.optimum or demands.equations)
        if bounded and plain and demands.smoothness > 1 and demands.value == REAL:
            yield _Waves(demands)
