"""Narrow bumps and rows of teeth, which tell a function's values from its integrals and its slopes."""

from __future__ import annotations

from collections.abc import Iterator

from flint import fmpq

from checks.language.notation import INTEGER, REAL
from checks.language.statement import Statement
from checks.language.tree import Node
from checks.search.maker import Maker, Values
from checks.search.spaces import Choice, Integer, Positive
from checks.search.strategies import cusps
from checks.search.strategies.demands import Demands, demands_of
from checks.search.strategies.functions import FunctionMaker, Spaces
from checks.values.evaluate import Environment, evaluate_number
from checks.values.mappings.ridges import Ridges
from checks.values.mappings.splines import JOINS, Spline
from checks.values.numbers import HALF, ONE, ZERO, Number, Undefined, maximum, minimum, whole

# How steep and how curved a passage of height and width 1 gets, by its join.
_RATES = {1: (ONE, ONE), 2: (fmpq(3, 2), 6 * ONE)}
# An integral is not split at the knots of more teeth.
_DRAWN, _MOST = 12, 15


class _Teeth(FunctionMaker):
    """So many `teeth` stand side by side on a stretch, and are as tall as the hypotheses allow."""

    model, weight = "bumps and teeth", 0.6

    def __init__(self, demands: Demands, grid: str) -> None:
        """The function is taken at multiples of one over the `grid`, if that is named."""
        super().__init__(demands)
        self.grid, self.needs = grid, self.needs | {grid} - {""}
        self.caps, self.reaches = ({grid: _DRAWN}, {grid: _MOST}) if grid else ({}, {})

    def parameters(self) -> Spaces:
        smooth = self.demands.smoothness > 0
        spaces = {"teeth": Integer(1, 8), "join": Choice((2,) if smooth else (1, 1, 2)), "height": Positive(2)}
        spaces |= {"centre": Choice((HALF, HALF, ZERO, ZERO, ONE)), "length": Positive(2.5)}
        spaces |= {"place": Choice(("on the grid", "anywhere"))} if self.grid else {}
        return self.named(spaces | {"sign": Choice((ONE, -ONE)), "sunk": Choice((ZERO, ZERO, ONE, HALF))})

    def _bounds(self, trees: list[Node], values: Values) -> list[Number]:
        return [evaluate_number(tree, values.of([tree])) for tree in trees]

    def build(self, values: Values) -> Environment:
        teeth, join, length = (self.drawn(values, word) for word in ("teeth", "join", "length"))
        centre = self.drawn(values, "centre")
        if self.grid and self.drawn(values, "place") == "on the grid":
            teeth, centre, length = whole(values[self.grid]), HALF, ONE
        if not 0 < teeth <= _MOST:
            raise Undefined("too many teeth, or none")
        step, start = length / (2 * teeth), centre - length / 2
        own, *rates = self.demands.limits[:3]
        sizes = self._bounds(own.sizes, values)
        lows = [*self._bounds(own.ends[0], values), *(-size for size in sizes)]
        highs = [*self._bounds(own.ends[1], values), *sizes]
        most = [minimum(*highs) - maximum(*lows)] if lows and highs else []
        for order, (limits, rate) in enumerate(zip(rates, _RATES[join], strict=True), 1):
            most += [size * step**order / rate for size in self._bounds(limits.sizes, values)]
        height = minimum(*most) if most else self.drawn(values, "height")
        levels = [self.drawn(values, "sign") * (k % 2 - self.drawn(values, "sunk")) * height for k in (0, 1)]
        lifts = [ZERO, *(low - minimum(*levels) for low in lows)]
        lift = minimum(maximum(*lifts), *(high - maximum(*levels) for high in highs))
        knots = [start + k * step for k in range(2 * teeth + 1)]
        spline = Spline.through(knots, [levels[k % 2] + lift for k in range(len(knots))], JOINS[join])
        return {self.demands.name: self.fitted(Ridges([spline], [[ONE]]), values)}


def _suits(demands: Demands) -> bool:
    """Nothing may be said of the signs of its derivatives."""
    free = not any(any(limits.ends) for limits in demands.limits[1:]) and not demands.qualities & {"even", "odd"}
    plain = not (demands.optimum or demands.listed or demands.degree) and demands.smoothness < 2
    return free and plain and demands.arguments == [REAL] and demands.value == REAL


def offer(statement: Statement) -> Iterator[Maker]:
    """None with a constant to defeat, since the knots cannot move along a family."""
    if statement.constants:
        return
    parts = [part for tree in (statement.conclusion, *statement.hypotheses) for part in tree.walk()]
    integrated = {name for part in parts if part.op == "integral" for name in part.free}
    integrated -= {name for maker in cusps.offer(statement) for name in maker.names}
    for demands in (each for each in demands_of(statement) if each.name in integrated and _suits(each)):
        points = (part.args[1] for part in parts if part.op == "apply" and part.args[0].text == demands.name)
        grids = (point.args[1].text for point in points if point.op == "div")
        yield _Teeth(
            demands,
            next((each for each in grids if statement.notation.get(each) == INTEGER and each in statement.free), ""),
        )
