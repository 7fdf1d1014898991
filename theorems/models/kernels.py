"""Reproducing kernel Hilbert spaces of polynomials: K(s, t) is the sum of c_k (st)^k, and |f|^2 that of f_k^2/c_k.

The Gram matrix is singular when points are tied or outnumber the weights, and with fewer points than weights there is
room across the kernel sections.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from flint import fmpq, fmpq_poly

from checks import (
    HALF,
    ONE,
    ZERO,
    Arithmetic,
    Array,
    Choice,
    Environment,
    Integer,
    Judgement,
    Model,
    Number,
    Region,
    Several,
    Unsupported,
    Value,
    array,
    is_exact,
    judgement,
    polynomial,
    rational,
    sqrt,
    typeset,
    whole,
)
from theorems.estimators.rationals import solve
from theorems.models.building import Members, listed
from theorems.models.qualities import PENALTY, STEP, WORDS, coarse


def _exactly(value: Value) -> fmpq:
    if not is_exact(value):
        raise Unsupported("a kernel's functions are known at rationals only")
    return value


@dataclass(frozen=True)
class WeightedKernel:
    weights: tuple[Number, ...]

    def __str__(self) -> str:
        return f"(s, t) ↦ {polynomial(self.weights, '(st)')}"

    def formula(self) -> tuple[str, str]:
        return "s,t", polynomial(self.weights, "(st)", typeset)

    def __call__(self, s: Number, t: Number) -> Number:
        return self.section(s)(t)

    def section(self, s: Number) -> Element:
        return Element(self, fmpq_poly([c * _exactly(s) ** k for k, c in enumerate(self.weights)]))

    def element(self, function: Value) -> Element:
        """A function given by a formula, found from one more value than there are weights. A number is a constant."""
        if isinstance(function, Element):
            return function
        points = [rational(t) for t in range(len(self.weights) + 1)]
        values = [function(t) if callable(function) else function for t in points]
        if not all(map(is_exact, values)):
            raise Unsupported("this function is not a rational polynomial")
        return Element(self, fmpq_poly(list(solve([[t**k for k in range(len(self.weights))] for t in points], values))))


@dataclass(frozen=True, eq=False)
class Element(Arithmetic):
    kernel: WeightedKernel
    polynomial: fmpq_poly

    def __str__(self) -> str:
        return f"t ↦ {polynomial(self.polynomial.coeffs(), 't')}"

    def formula(self) -> tuple[str, str]:
        return "t", polynomial(self.polynomial.coeffs(), "t", typeset)

    def __call__(self, t: Number) -> Number:
        return self.polynomial(_exactly(t))

    def __add__(self, other: Value) -> Element:
        return Element(self.kernel, self.polynomial + self.kernel.element(other).polynomial)

    def __mul__(self, factor: Value) -> Element:
        return Element(self.kernel, self.polynomial * _exactly(factor))

    def inner(self, other: Value) -> Number:
        theirs = self.kernel.element(other).polynomial
        return sum((self.polynomial[k] * theirs[k] / c for k, c in enumerate(self.kernel.weights)), ZERO)

    def squared_norm(self) -> Number:
        return self.inner(self)

    def norm(self) -> Number:
        return sqrt(self.squared_norm())

    def relate(self, relation: str, other: Value) -> Judgement:
        if relation not in ("eq", "ne"):
            raise Unsupported("functions are not ordered")
        return judgement(((self - other).polynomial == 0) == (relation == "eq"))


@dataclass(frozen=True, eq=False)
class Sections(Region):
    """The span of the kernel's sections at some points."""

    kernel: WeightedKernel
    at: Members

    def __str__(self) -> str:
        return f"the span of the sections at {self.at}"

    def points(self) -> list[Element]:
        return [self.kernel.section(s) for s in listed(self.at)]

    def project(self, point: Value) -> Element:
        sections = self.points()
        weights = solve([[u.inner(v) for v in sections] for u in sections], [u.inner(point) for u in sections])
        return sum((u * weight for u, weight in zip(sections, weights, strict=True)), sections[0] * ZERO)

    def contains(self, point: Value) -> Judgement:
        return self.project(point).relate("eq", self.kernel.element(point))


def _table(entry: Callable[[Number, Number], Number], n: Number) -> Array:
    places = [rational(i + 1) for i in range(whole(n))]
    return array([[entry(i, j) for j in places] for i in places])


def _space(
    n: int,
    p: int,
    weights: list[Number],
    x: list[Number],
    Y: list[Number],
    f: list[Number],
    h: list[Number],
    step: Number,
    penalty: Number,
) -> Environment:
    kernel = WeightedKernel(tuple(weights))
    design = Members(array(x))
    drawn = Element(kernel, fmpq_poly(f))
    along = Sections(kernel, design).project(drawn)
    return {
        **WORDS,
        r"\operatorname{sections}": Sections,
        r"\operatorname{table}": _table,
        r"\operatorname{reproducing}": lambda candidate: candidate is kernel or None,
        r"\operatorname{orthogonal}": lambda u, span: all(u.inner(v) == 0 for v in span.points()),
        r"\operatorname{element}": kernel.element,
        "n": rational(n),
        "K": kernel,
        r"x_\cdot": design,
        "x": ONE,
        "Y": array(Y),
        "f_0": along,
        r"f_\perp": drawn - along,
        "h": Element(kernel, fmpq_poly(h)) * step,
        r"\lambda": penalty,
    }


polynomial_kernels = Model(
    "polynomial kernels",
    {
        "n": Integer(1, 3),
        "p": Integer(1, 4),
        "weights": lambda point: Several(point["p"], Choice((ONE, 2 * ONE, HALF))),
        "x": coarse("n"),
        "Y": coarse("n"),
        "f": coarse("p"),
        "h": coarse("p"),
        "step": STEP,
        "penalty": PENALTY,
    },
    _space,
    0.5,
)
