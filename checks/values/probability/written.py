"""A variable whose density a hypothesis writes out."""

from collections.abc import Callable
from dataclasses import dataclass

from checks.language.tree import Node
from checks.values.arrays.linear import as_number
from checks.values.calculus.integrals import integrate
from checks.values.calculus.piecewise import cut, kinks, smoothed
from checks.values.evaluate import Environment, evaluate
from checks.values.functions import absolute
from checks.values.judgement import order
from checks.values.numbers import INFINITY, ONE, ZERO, Number, Undefined, is_zero
from checks.values.probability.couplings import Pool
from checks.values.probability.laws import ScalarLaw
from checks.values.probability.tables import Row
from checks.values.protocols import as_function
from checks.values.terms import Variable


@dataclass(frozen=True, eq=False)
class _ByDensity(ScalarLaw):
    function: Callable[[Number], Number]
    ends: tuple[Number, Number]
    low = property(lambda self: self.ends[0])
    high = property(lambda self: self.ends[1])

    def density(self, x: Number) -> Number:
        return self.function(x)

    def between(self, low: Number, high: Number) -> Number:
        x = Variable(self.low, self.high, real=True)
        return integrate(self.function(x), x, low, high)

    def below(self, x: Number) -> Number:
        return self.between(self.low, x)

    def above(self, x: Number) -> Number:
        return self.between(x, self.high)


@dataclass(frozen=True, eq=False)
class GivenDensity:
    """A number whose density is the `formula`, a lambda."""

    name: str
    formula: Node
    names = property(lambda self: (self.name,))
    parameters = property(lambda self: self.formula.free)
    sizes = frozenset[str]()

    def outcomes(self, scope: Node, env: Environment, pool: Pool) -> list[Row]:
        formula, x = as_function(evaluate(self.formula, env)), Variable(real=True)

        def function(point: Number) -> Number:
            return as_number(formula(point))

        value = function(x)
        cells = list(cut(-INFINITY, INFINITY, kinks(value, x)))
        cells = [cell for cell in cells if cell.probe is not None and not is_zero(smoothed(value, x, cell.probe))]
        ends = (cells[0].low, cells[-1].high) if cells else (ZERO, ZERO)
        if not all(order("eq", integrate(each, x, *ends), ONE).holds for each in (value, absolute(value))):
            raise Undefined("this is no density")
        law = _ByDensity(function, ends)
        return [(ONE, {self.name: pool.variable(self.name, law, 0)})]

    def described(self) -> dict[str, str]:
        return {}
