"""Polynomials in several variables: functions with no special property, under which every mean has a closed form."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import combinations

from checks.values.arrays import linear
from checks.values.evaluate import Value
from checks.values.functions import exp, power
from checks.values.mappings.explicit import Explicit, combination, raised
from checks.values.numbers import ONE, ZERO, Number, is_zero
from checks.values.work import spend

# The exponent of each variable.
Exponents = tuple[int, ...]
_DEGREES = {"linear": (1,), "affine": (0, 1), "quadratic": (0, 1, 2)}


def monomials(size: int, degree: int) -> list[Exponents]:
    """The powers of each variable up to the degree, and enough products that no two variables act apart."""

    def of(*places: int) -> Exponents:
        return tuple(places.count(k) for k in range(size))

    pairs = list(combinations(range(size), 2)) if size < 5 else [(k, k + 1) for k in range(size - 1)]
    powers = [of(*[k] * count) for count in range(1, degree + 1) for k in range(size)]
    mixed = [*(of(*pair) for pair in pairs), *(of(k, k, (k + 1) % size) for k in range(size) if size > 1)]
    return [of(), *sorted([*powers, *mixed, *[of(0, 1, 2)] * (size > 2)], key=sum)]


class Polynomial(Explicit):
    """With a `floor`, it is that plus the polynomial's square. One that is `damped` has the factor exp(-|x|²)."""

    def __init__(
        self, terms: Sequence[tuple[Number, Exponents]], *, floor: Number | None = None, damped: bool = False
    ) -> None:
        super().__init__(len(terms[0][1]))
        self.terms = [(factor, exponents) for factor, exponents in terms if not is_zero(factor)]
        self.floor, self.damped, self.scale = floor, damped, ONE

    def at(self, point: Sequence[Number]) -> Number:
        spend(2 * len(self.terms))
        total = ZERO
        for factor, exponents in self.terms:
            powers = (power(x, count) for x, count in zip(point, exponents, strict=True) if count)
            total = total + math.prod(powers, start=factor)
        total = total if self.floor is None else self.floor + power(total, 2)
        total = total * self.scale
        return total * exp(-sum((power(x, 2) for x in point), ZERO)) if self.damped else total

    def tilted(self, constant: Number, slopes: Sequence[Number]) -> Polynomial:
        """With an affine function added to the polynomial."""
        terms = dict(zip(monomials(self.size, 1), (constant, *slopes), strict=False))
        for factor, exponents in self.terms:
            terms[exponents] = terms.get(exponents, ZERO) + factor
        return Polynomial([(factor, each) for each, factor in terms.items()], floor=self.floor, damped=self.damped)

    def times(self, factor: Number) -> Polynomial:
        """The factor is positive."""
        product = Polynomial(self.terms or [(ZERO, (0,) * self.size)], floor=self.floor, damped=self.damped)
        product.scale = self.scale * factor
        return product

    def formula_in(self, variables: Sequence[str]) -> str:
        text = combination((factor, "".join(map(raised, variables, exponents))) for factor, exponents in self.terms)
        text = text if self.floor is None else combination([(self.floor, ""), (ONE, f"({text})²")])
        text = text if is_zero(self.scale - 1) else combination([(self.scale, f"({text})")])
        return f"({text}) exp({combination((-ONE, raised(x, 2)) for x in variables)})" if self.damped else text

    def has(self, quality: str, *parameters: Number) -> bool | None:
        if quality in ("positive", "nonnegative"):
            return (self.floor is not None and self.floor > 0) or None
        if quality in ("even", "odd"):
            return (self.floor is None and all(sum(each) % 2 == (quality == "odd") for _, each in self.terms)) or None
        if quality == "constant":
            return not (self.damped or any(any(each) for _, each in self.terms)) or None
        if quality in _DEGREES:
            plain = self.floor is None and not self.damped
            return (plain and all(sum(each) in _DEGREES[quality] for _, each in self.terms)) or None
        return quality == "continuous" or quality.endswith("differentiable") or None


class Stack(Explicit):
    """A function whose values are arrays of this shape, with a function for each entry."""

    def __init__(self, parts: Sequence[Explicit], shape: tuple[int, ...]) -> None:
        super().__init__(parts[0].size)
        self.parts, self.shape = parts, shape

    def at(self, point: Sequence[Number]) -> Value:
        return linear.array([part.at(point) for part in self.parts]).reshape(self.shape)

    def formula_in(self, variables: Sequence[str]) -> str:
        return linear.describe(linear.array([part.formula_in(variables) for part in self.parts]).reshape(self.shape))

    def has(self, quality: str, *parameters: Number) -> bool | None:
        return all(part.has(quality, *parameters) for part in self.parts) or None
