"""Models of the smoothing spline: small designs with ties and observations at the ends, and exact minimisers.

The minimiser is that of the document's objective, whose weights are read off by evaluating it.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any

from flint import fmpq_poly

from checks import (
    HALF,
    ONE,
    ZERO,
    Array,
    Choice,
    Environment,
    Model,
    Number,
    Point,
    Real,
    Several,
    Space,
    Unknown,
    Unsupported,
    array,
    entries,
    is_exact,
    of_kind,
    rational,
)
from theorems.estimators.piecewise import Piecewise
from theorems.estimators.rationals import Vector, dot
from theorems.estimators.splines import SplineSpace, affine_fit, roughness
from theorems.models.building import exact
from theorems.models.curves import IDENTITY, Curve, Spike
from theorems.models.limits import eventually, limit
from theorems.models.qualities import COARSE, PENALTY, STEP, WORDS, coarse

# The first two tell the weights of the two terms apart, and the others would show up any third term.
# Each has a square for its roughness, so that an objective written with a norm stays exact.
_PROBES = [Curve(Piecewise.polynomial(c)) for c in ([7], [0, 0, 1], [0], [4, -6, 11, -16, 10])]
_PLACES = Choice(tuple(map(rational, (0, 1, "1/2", "1/4", "3/4", "1/3", "0.501"))))
_space = lru_cache(256)(SplineSpace)


@lru_cache(2048)
def _spline(x: Vector, y: Vector, ratio: Number) -> Curve:
    """The minimiser of the sum of squared residuals plus `ratio` times the roughness."""
    if not (ratio > 0 and len(set(x)) > 1):
        raise Unknown("there is no one minimiser")
    return Curve(_space(x).fit(y, ratio, weight=1).function)


@dataclass(frozen=True)
class Data:
    x: Vector
    y: Vector

    def argmin(self, objective: Callable[[Curve], Number]) -> Curve:
        if not callable(objective):
            raise Unsupported("an objective is a function")
        values = [objective(probe) for probe in _PROBES]
        if not all(map(is_exact, values)):
            raise Unknown("the objective is not rational at polynomials")
        terms = _terms(self)
        (a, _), (b, c) = terms[:2]
        weight = values[0] / a
        penalty = (values[1] - weight * b) / c
        usual = values == [weight * loss + penalty * rough for loss, rough in terms]
        if not (usual and weight > 0):
            raise Unknown("the objective is not a weighted sum of the squared residuals and the roughness")
        return self.smoothed(penalty / weight)

    def smoothed(self, ratio: Number) -> Curve:
        return _spline(self.x, self.y, exact(ratio))

    def environment(self) -> Environment:
        return {
            **OPERATORS,
            r"\operatorname{argmin}": self.argmin,
            r"\operatorname{smoothed}": self.smoothed,
            "n": rational(len(self.x)),
            "x": array(self.x),
            "Y": array(self.y),
        }


@lru_cache(256)
def _terms(data: Data) -> list[tuple[Number, Number]]:
    """The sum of squared residuals and the roughness of each probe."""
    residuals = ([y - probe(x) for x, y in zip(data.x, data.y, strict=True)] for probe in _PROBES)
    return [(dot(each, each), roughness(probe.graph)) for each, probe in zip(residuals, _PROBES, strict=True)]


def _continuous(subject: Curve | Array) -> bool:
    return all(of_kind(curve, Curve).has("continuous") for curve in entries([subject]))


OPERATORS: Environment = {
    **WORDS,
    r"\int": lambda integrand, *limits: (
        integrand if isinstance(integrand, Spike) else of_kind(integrand, Curve)
    ).integral(*limits),
    r"\operatorname{continuous}": _continuous,
    r"\operatorname{restrict}": lambda curve, *ends: of_kind(curve, Curve).on(*ends),
    r"\operatorname{jump}": lambda curve, t: of_kind(curve, Curve).jump(t),
    r"\operatorname{line}": lambda x, y: Curve(affine_fit(list(x), list(y))),
    r"\operatorname{limit}": limit,
    r"\operatorname{eventually}": eventually,
    r"\operatorname{one-point}": lambda x: len(x) >= 1,
    r"\operatorname{two-points}": lambda x: len(x) >= 2,
    r"\operatorname{two-distinct}": lambda x: len(set(x)) >= 2,
    r"\operatorname{three-distinct}": lambda x: len(set(x)) >= 3,
}


def _variation(x: list[Number], form: str, coefficients: list[Number], knot: Number) -> Curve:
    """Each form but the first is unseen by one of the objective's terms, or by the first observation."""
    if form == "zero on the design":
        return Curve(Piecewise.polynomial(math.prod((fmpq_poly([-t, 1]) for t in set(x)), start=fmpq_poly([1]))))
    if form == "affine":
        return IDENTITY - x[0]
    smooth, bend = fmpq_poly(coefficients), fmpq_poly([-knot, 1]) ** 2
    return Curve(Piecewise([0, knot, 1], [smooth, smooth + bend]))


def _varied(x: list[Number], form: str, coefficients: list[Number], knot: Number, step: Number) -> Environment:
    return {"h": _variation(x, form, coefficients, knot), r"\epsilon": step}


def _cell(x: list[Number], cell: int) -> Environment:
    """A stretch between neighbouring observations, or between an end and the nearest one."""
    cells = list(pairwise(sorted({ZERO, *x, ONE})))
    a, b = cells[cell % len(cells)]
    return {"a": a, "b": b, "t": (2 * a + b) / 3}


def _place(x: list[Number], t: Number) -> Environment:
    return {"t": t}


def fits(
    name: str,
    values: Callable[..., Environment],
    weight: float,
    sizes: tuple[int, ...] = (1, 2, 2, 3, 3, 4, 4, 4, 5, 5),
    **extra: Any,
) -> Model:
    """`values` turns the design and the `extra` parameters into further symbols."""

    def build(n: int, x: list[Number], Y: list[Number], penalty: Number, **own: Any) -> Environment:
        return {**Data(tuple(x), tuple(Y)).environment(), r"\lambda": penalty, **values(x, **own)}

    def design(point: Point) -> Space:
        return Several(point["n"], _PLACES)

    return Model(name, {"n": Choice(sizes), "x": design, "Y": coarse("n"), "penalty": PENALTY, **extra}, build, weight)


_VARIATION: dict[str, Any] = {
    "form": Choice(("bent", "bent", "zero on the design", "affine")),
    "coefficients": Several(5, COARSE),
    "knot": Choice((HALF, rational("2/5"))),
    "step": STEP,
}
with_variation = fits("splines and a variation", _varied, 0.5, **_VARIATION)
with_tilt = fits("few points and a line", _varied, 0.3, (1, 2, 2, 2), **{**_VARIATION, "form": Choice(("affine",))})
with_cell = fits("splines on a stretch", _cell, 0.6, cell=Choice((0, -1, 1, 2)))
with_place = fits("splines and a point", _place, 0.15, (3, 3, 3, 4), t=_PLACES)


def _two_values(f: Curve | Spike, s: Number, t: Number) -> Environment:
    return {**OPERATORS, "f": f, "s": s, "t": t}


def _through(s: Number, t: Number, line: list[Number], bend: list[Number]) -> Environment:
    """The line has the given values at the two points, where the rest vanishes."""
    curved = (IDENTITY - s) * (IDENTITY - t) * Curve(Piecewise.polynomial(bend))
    return _two_values((IDENTITY - s) * (line[1] / ((t - s) or ONE)) + line[0] + curved, s, t)


_SPARSE = Several(2, Choice((ZERO, ZERO, ZERO, ONE, -ONE)))
polynomials = Model(
    "polynomials and two points",
    {"s": _PLACES, "t": _PLACES, "line": _SPARSE, "bend": _SPARSE},
    _through,
    0.8,
)
spikes = Model("spikes", {"width": Real(0, HALF, "(]")}, lambda width: _two_values(Spike(width), HALF, ONE), 0.15)
