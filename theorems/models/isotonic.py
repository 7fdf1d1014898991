"""Isotonic regression, for remarks that an author adds: the cone of nondecreasing vectors, less a truth in it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise
from typing import Any

from flint import fmpq, fmpz

from checks import (
    ONE,
    ZERO,
    Array,
    Chi,
    Choice,
    Constant,
    Integer,
    Judgement,
    Model,
    Number,
    Positive,
    Quantity,
    Real,
    Several,
    Unknown,
    Value,
    VectorByLaw,
    array,
    as_array,
    between,
    every,
    is_number,
    maximum,
    minimum,
    norm,
    relate,
    sqrt,
    written,
)
from theorems.models.building import Parameters
from theorems.models.error_classes import Family, Regression, vector
from theorems.models.shapes import CONVEX, Shape
from theorems.models.simulated import simulated

ISOTONIC = r"\operatorname{isotonic-errors}"


@cache
def _chances(n: int) -> list[fmpq]:
    """That the fit to pure noise has 1, ..., n levels: as many as a random permutation has cycles."""
    return [fmpq(abs(fmpz.stirling_s1(n, k)), fmpz.fac_ui(n)) for k in range(1, n + 1)]


@dataclass(frozen=True)
class _FitLength:
    """Given that the fit has k levels, its length is chi on k degrees of freedom."""

    n: int

    def _mixed(self, value: Callable[[Chi], Number]) -> Number:
        return sum((chance * value(Chi(fmpq(k))) for k, chance in enumerate(_chances(self.n), 1)), ZERO)

    def tail(self, level: Number) -> Number:
        return self._mixed(lambda law: law.tail(level))

    def moment(self, exponent: Number) -> Number:
        return self._mixed(lambda law: law.moment(exponent))


@dataclass(frozen=True)
class _LargerOfTwo:
    """The longer of the fits to the noise and to its negative."""

    law: _FitLength

    def tail(self, level: Number) -> Number:
        return between(one := self.law.tail(level), minimum(2 * one, ONE))

    def moment(self, exponent: Number) -> Number:
        if exponent not in (1, 2):
            raise Unknown("this moment has no known bound")
        square = 2 * self.law.moment(2 * ONE)
        return between(self.law.moment(exponent), square if exponent == 2 else sqrt(square))


@dataclass(frozen=True, eq=False)
class Monotone(Shape):
    """The nondecreasing vectors, less `truth`. A constant truth changes nothing, and is None."""

    n: int
    truth: Array | None = None
    qualities = CONVEX

    def __str__(self) -> str:
        return "the nondecreasing vectors" + ("" if self.truth is None else f", less {written(self.truth)}")

    def contains(self, point: Value) -> Judgement | bool | None:
        if is_number(point) or isinstance(point, Constant):
            return self.contains(array([0] * self.n))
        if isinstance(point, VectorByLaw):
            return None
        values = as_array(point) + (ZERO if self.truth is None else self.truth)
        return every(relate("le", *pair) for pair in pairwise(values))

    def nearest(self, point: Array) -> Array:
        """An entry of the fit is the largest, over earlier starts, of the least mean of a block that reaches it."""
        shift = point * 0 if self.truth is None else self.truth
        sums, places = [ZERO, *accumulate(point + shift)], range(self.n)

        def least(start: int, entry: int) -> Number:
            return minimum(*((sums[end + 1] - sums[start]) / (end + 1 - start) for end in places[entry:]))

        return array([maximum(*(least(start, entry) for start in places[: entry + 1])) for entry in places]) - shift

    def supremum(self, direction: Array, radius: Number) -> Number:
        return radius * norm(self.nearest(direction)) if self.truth is None else super().supremum(direction, radius)

    def length_law(self, scale: Number) -> Value:
        return Quantity.of(_FitLength(self.n), scale) if self.truth is None else super().length_law(scale)

    def width_law(self, radius: Number) -> Value:
        return (
            Quantity.of(_LargerOfTwo(_FitLength(self.n)), radius) if self.truth is None else super().width_law(radius)
        )


def _explicit(n: fmpq, sigma: Number, g: list[Number], first: Number, steps: list[Number]) -> Regression:
    truth = array([*accumulate([first, *steps])])
    return Regression(n, sigma, Monotone(int(n), truth if any(steps) else None), None, {"g": array(g), "f^*": truth})


def _rising(n: int, step: float) -> Any:
    from theorems.classes.monotone import MonotoneCone

    return MonotoneCone(n).shifted([step * k for k in range(n)])


def _model(family: Family, is_truth: Callable[[Regression, Value], Any]) -> Model:
    """A remark may fix the truth, and then only an instance with that truth is one of isotonic regression."""
    return family.model(values=lambda setting: {ISOTONIC: lambda _, truth: is_truth(setting, truth)})


def _outcomes(name: str, *steps: Number) -> Model:
    drawn: Parameters = {"n": Integer(1, 4), "sigma": Positive(2), "g": vector(), "first": Real(decades=1)}
    family = Family(name, {**drawn, "steps": lambda point: Several(point["n"] - 1, Choice(steps))}, _explicit, 0.5)
    return _model(family, lambda setting, truth: relate("eq", setting.vectors["f^*"], truth))


outcomes = _outcomes("isotonic regression", ZERO, ONE, ONE / 4, 5 * ONE)
flat_outcomes = _outcomes("isotonic regression with a constant truth", ZERO)
flat = _model(
    Family(
        "isotonic regression of pure noise",
        {"n": Integer(1, 40), "sigma": Positive(2)},
        lambda n, sigma: Regression(n, sigma, Monotone(int(n))),
        0.2,
    ),
    lambda _, truth: True,
)
# The constant of a simulated setting stands in for its truth, which rises.
rising = _model(
    simulated("isotonic regression of a line", {"n": Choice((5, 8)), "step": Choice((8 * ONE, ONE))}, _rising, 0.02),
    lambda _, truth: isinstance(truth, Constant),
)
