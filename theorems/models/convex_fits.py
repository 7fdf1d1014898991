"""Models of convex regression in one to three dimensions, with tied points, kinks and flat pieces."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import combinations
from typing import Any

from checks import (
    HALF,
    ONE,
    ZERO,
    Array,
    Choice,
    Environment,
    Integer,
    Judgement,
    Model,
    Number,
    Point,
    Region,
    Several,
    Space,
    Unsupported,
    Value,
    array,
    as_array,
    identity,
    inner,
    judgement,
    of_kind,
    order,
    polynomial,
    rational,
    sqrt,
    squared_norm,
    typeset,
    written,
)
from theorems.estimators.convex import ConvexInterpolant, FarkasCertificate, convex_interpolation
from theorems.models.boxes import Boxes, Interval
from theorems.models.building import Members, Parameters, vector_of
from theorems.models.qualities import COARSE, WORDS, coarse, on_sample, shape_on_sample

# How the value at a midpoint compares with the mean of the values at the ends.
_CHORDS = {"convex": "le", "concave": "ge", "affine": "eq", "linear": "eq"}


def _around(point: Array, step: Number) -> Iterator[Array]:
    return (point + axis * (side * step) for axis in identity(len(vector_of(point))) for side in (1, -1))


@dataclass(frozen=True, eq=False)
class Bowl:
    """`curvature` times the squared norm, plus the largest of some planes through the origin."""

    curvature: Number
    slopes: Array

    def __str__(self) -> str:
        return "x ↦ " + self._written(written, "‖x‖", "⟨{}, x⟩", "max({})")

    def formula(self) -> tuple[str, str]:
        return "x", self._written(typeset, r"\|x\|", r"\langle {},x\rangle", r"\max({})")

    def _written(self, write: Callable[[Value], Any], norm: str, product: str, largest: str) -> str:
        first, *others = dict.fromkeys(product.format(write(slope)) if any(slope) else "0" for slope in self.slopes)
        planes = largest.format(", ".join([first, *others])) if others else first
        parts = (polynomial([0, 0, self.curvature], norm, write), planes)
        return " + ".join(part for part in parts if part != "0") or "0"

    def __call__(self, x: Array) -> Number:
        x = vector_of(x, self.slopes.shape[1])
        return self.curvature * squared_norm(x) + max(inner(slope, x) for slope in self.slopes)

    def has(self, quality: str) -> bool | None:
        known = {"convex": self.curvature >= 0, "concave": self.curvature <= 0 and len(self.slopes) == 1}
        return (known | {"finite": True, "continuous": True}).get(quality) or None

    def subgradients(self, x: Array) -> list[Array]:
        """At a kink, those of the planes that meet there and their mean."""
        top = max(inner(slope, x) for slope in self.slopes)
        active = [slope + x * (2 * self.curvature) for slope in self.slopes if inner(slope, x) == top]
        return [*active, sum(active) / rational(len(active))]

    def supported_at(self, x: Array, domain: Boxes) -> Judgement:
        """A Farkas certificate on x and its neighbours shows that no plane fits beneath."""
        points = [x, *filter(of_kind(domain, Boxes).contains, _around(x, HALF**4))]
        outcome = convex_interpolation([list(point) for point in points], [self(point) for point in points])
        return on_sample([judgement(not (isinstance(outcome, FarkasCertificate) and outcome.index == 0))])


class NegativeRoot:
    """Convex on the half-line, and infinitely steep at its end."""

    def __str__(self) -> str:
        return "x ↦ -√x"

    def formula(self) -> tuple[str, str]:
        return "x", r"-\sqrt x"

    def __call__(self, x: Array) -> Number:
        return -sqrt(vector_of(x)[0])

    def has(self, quality: str) -> bool | None:
        return quality in ("convex", "finite", "continuous") or None

    def subgradients(self, x: Array) -> list[Array]:
        return [array([-HALF / sqrt(x[0])])] if vector_of(x)[0] > 0 else []

    def supported_at(self, x: Array, domain: Boxes) -> bool:
        """A slope z at zero would need z <= -1/sqrt(y) for all small y."""
        return bool(self.subgradients(x))


def _function(f: Bowl | NegativeRoot, domain: Boxes, x: list[list[Number]], pick: int) -> Environment:
    options = [f.subgradients(array(point)) or [array(point)] for point in x]
    return {
        **WORDS,
        r"\operatorname{subdifferentiable}": lambda f, point, domain: f.supported_at(point, domain),
        "n": rational(len(x)),
        "f": f,
        "D": domain,
        r"x_\cdot": Members(array(x)),
        r"z_\cdot": Members(array([list(each[(pick + i) % len(each)]) for i, each in enumerate(options)])),
    }


def _bowl(d: int, curvature: Number, slopes: list[Any], ends: str, x: list[Any], pick: int, **_: int) -> Environment:
    return _function(Bowl(curvature, array(slopes)), Boxes(((Interval(-4 * ONE, 4 * ONE, ends),) * d,)), x, pick)


def _root(ends: str, x: list[Number], **_: int) -> Environment:
    return _function(NegativeRoot(), Boxes(((Interval(ZERO, 4 * ONE, ends),),)), [[t * t] for t in x], 0)


def _vectors(count: str) -> Callable[[Point], Space]:
    return lambda point: Several(point[count], Several(point["d"], COARSE))


_DESIGN: Parameters = {"d": Integer(1, 3), "n": Integer(1, 5), "x": _vectors("n")}
_ENDS = Choice(("()", "()", "[]"))
_BOWL: Parameters = {
    "curvature": Choice((ONE, ZERO, ZERO, HALF, -ONE)),
    "planes": Integer(1, 3),
    "slopes": _vectors("planes"),
}

bowls = Model("quadratics with kinks", {**_DESIGN, **_BOWL, "ends": _ENDS, "pick": Integer(0, 2)}, _bowl, 0.6)
roots = Model(
    "a root", {"n": Integer(1, 3), "x": lambda p: Several(p["n"], Choice((ONE, ZERO, HALF))), "ends": _ENDS}, _root, 0.6
)


@dataclass(frozen=True, eq=False)
class ConvexValues(Region):
    """The values that convex functions take on a design. They form a cone that holds every constant vector."""

    design: Array

    def __str__(self) -> str:
        return f"the values of convex functions at {written(self.design)}"

    def certificate(self, values: Array) -> ConvexInterpolant | FarkasCertificate:
        return convex_interpolation(self.design, values)

    def contains(self, point: Value) -> bool | None:
        certificate = self.certificate(as_array(point))
        return certificate.feasible if certificate.verify() else None

    @cached_property
    def _axes(self) -> list[Array]:
        return list(_around(self.design[:, 0] * ZERO, ONE))

    def points(self) -> list[Array]:
        return [array([squared_norm(x) for x in self.design]), array([abs(x[0]) for x in self.design]), self._axes[0]]

    def _cut_off(self, outside: Array) -> Judgement:
        """Whether a closed half-space that holds the telling members leaves this point out."""
        cut = self.certificate(outside)
        assert isinstance(cut, FarkasCertificate)
        members = filter(self.contains, self.points())
        return on_sample(order("le", values[cut.index], inner(array(cut.weights), values)) for values in members)

    def has(self, quality: str) -> Judgement | bool | None:
        if quality in ("nonempty", "contains-zero"):
            return self.contains(self._axes[0] * ZERO)
        if quality in ("bounded", "compact", "finite"):
            return False
        if quality not in ("open", "closed"):
            return shape_on_sample(self, quality)
        outside = next((axis for axis in self._axes if not self.contains(axis)), None)
        # A convex cone with every axis is the whole space, and no other cone is a neighbourhood of zero.
        return outside is None or (quality == "closed" and self._cut_off(outside))


def _shape(design: Array, quality: str, subject: Any) -> Judgement | bool | None:
    """A function given by a formula is tested on chords between the design points and points far beyond them."""
    if isinstance(subject, Region):
        return subject.has(quality)
    if isinstance(subject, Members) or not callable(subject):
        raise Unsupported("only a set or a function has a shape")
    ends = [(point, subject(point)) for point in (*design[:3], *_around(design[0], 8 * ONE))][:5]
    chords = combinations(ends, 2)
    return on_sample(order(_CHORDS[quality], subject((u + v) * HALF), (a + b) * HALF) for (u, a), (v, b) in chords)


def _system(
    x: list[Any], a: list[Number], z: list[Any], bowl: Number, slopes: str, Y: list[Number], **_: int
) -> Environment:
    """The values are drawn, and bent by a quadratic so that many are feasible. The slopes are exact or else drawn."""
    region = ConvexValues(array(x))
    values = array([value + bowl * squared_norm(array(point)) for value, point in zip(a, x, strict=True)])
    certificate = region.certificate(values)
    exact = certificate.subgradients if isinstance(certificate, ConvexInterpolant) else z
    return {
        **WORDS,
        **{rf"\operatorname{{{quality}}}": partial(_shape, region.design, quality) for quality in _CHORDS},
        "n": rational(len(x)),
        "V": region,
        "Y": array(Y),
        "a": values,
        "b": array(a[::-1]),
        r"x_\cdot": Members(region.design),
        r"z_\cdot": Members(array(exact if slopes == "exact" else z)),
    }


def systems(slopes: tuple[str, ...], weight: float) -> Model:
    values: Parameters = {"a": coarse("n"), "z": _vectors("n"), "bowl": Choice((ZERO, ONE, 4 * ONE)), "Y": coarse("n")}
    return Model("values and slopes", {**_DESIGN, **values, "slopes": Choice(slopes)}, _system, weight)
