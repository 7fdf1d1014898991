"""Models of the smooth class: its members and their codes, and the whole class at a scale or on a design."""

from flint import fmpq

from checks import (
    HALF,
    INFINITY,
    ONE,
    ZERO,
    Choice,
    Constant,
    Environment,
    Gaussian,
    Integer,
    Number,
    Point,
    Positive,
    Ratio,
    Real,
    Region,
    Several,
    Space,
    array,
    between,
    law_key,
    log,
    maximum,
    minimum,
    norm,
    polynomial,
    power,
    rational,
    typeset,
    written,
)
from theorems.estimators import coding
from theorems.estimators.piecewise import Piecewise
from theorems.models.building import Parameters, exact_model
from theorems.models.error_classes import vector
from theorems.models.smoothness import ExactSmoothClass, on_interval

UNIT = on_interval(ONE)
# Unspecified constants may depend on the bound C, so it stays fixed along a family.
BOUND = Positive(2.5, fixed=True)
_SIGNED = Real(-1, 1, decades=1, fixed=True)


def _curvatures(point: Point) -> Space:
    return Several(point["pieces"], _SIGNED)


_MEMBER: Parameters = {
    "C": BOUND,
    "pieces": Integer(1, 3),
    "curvatures": _curvatures,
    "value": _SIGNED,
    "slope": _SIGNED,
    "room": Ratio(decades=1, fixed=True),
}


def _member(
    curvatures: list[Number], C: Number, pieces: Number, value: Number, slope: Number, room: Number
) -> Piecewise:
    """Scaled so that C is `room` times the least bound that it meets."""
    f = coding.smooth_member(curvatures, value / 2, slope / 2)
    return f * (C / (room * (coding.least_bound(f) or ONE)))


def _cell(start: Number, share: Number, curvatures: list[Number], **member: Number) -> Environment:
    h = (1 - start) * share
    return {**UNIT, "C": member["C"], "f": _member(curvatures, **member), "x": start, "h": h, "y": start + h}


cells = exact_model(
    "piecewise quadratics", {**_MEMBER, "start": Real(0, 1, "[)", 1), "share": Real(0, 1, "(]", 2)}, _cell
)


def _pair(
    other: list[Number], sign: Number, t: Number, L: fmpq | str, curvatures: list[Number], **member: Number
) -> Environment:
    f = _member(curvatures, **member)
    k = f * sign if sign else _member(other, **member)
    return {**on_interval(INFINITY if isinstance(L, str) else L), "C": member["C"], "f": f, "k": k, "t": t}


pairs = exact_model(
    "two piecewise quadratics",
    {
        **_MEMBER,
        "other": _curvatures,
        "sign": Choice((-1, -1, 0, 0, 1)),
        "t": Real(0, 1, decades=1),
        "L": Choice((1, 1, "unbounded")),
    },
    _pair,
    0.4,
)

scales = exact_model(
    "the class on an interval",
    {"C": BOUND, "u": Positive(4), "long": Choice(("no", "no", "yes")), "L": Positive(2)},
    lambda C, u, long, L: {**on_interval(L if long == "yes" else ONE), "C": C, "u": u},
)


def _coded(cells: fmpq, cell: fmpq, share: Number, curvatures: list[Number], **member: Number) -> Environment:
    f, h, place = _member(curvatures, **member), 1 / cells, int(cell) % int(cells)
    a, b = coding.encode(f, int(cells)).pairs[place]
    point = {"x": place * h, "y": (place + share) * h, "a": a * h * h, "b": b * h}
    return {**UNIT, "C": member["C"], "f": f, "h": h, **point}


class Parabola:
    """a + b x + c x^2/2 on [0, 1], for a, b and c that are at least zero and may vary along a family."""

    def __init__(self, *derivatives: Number) -> None:
        self.derivatives = (*derivatives, ZERO, ZERO)[:3]

    def __str__(self) -> str:
        return f"x ↦ {polynomial(self._coefficients, 'x', written)}"

    def formula(self) -> tuple[str, str]:
        return "x", polynomial(self._coefficients, "x", typeset)

    @property
    def _coefficients(self) -> tuple[Number, ...]:
        return (*self.derivatives[:2], self.derivatives[2] * HALF)

    def __call__(self, x: Number) -> Number:
        a, b, c = self.derivatives
        return a + (b + c * x / 2) * x

    def derivative(self, order: int = 1) -> "Parabola":
        return Parabola(*self.derivatives[order:])

    def sup_norm(self) -> Number:
        return self(ONE)


def _coded_as_zero(C: Number, cells: Number, value: Number, slope: Number) -> Environment:
    """The value and the slope at zero go like these powers of the spacing, to fit the units of any edition."""
    h, size = 1 / cells, minimum(C, ONE) / 4
    f = Parabola(size * power(h, value), size * power(h, slope), C / 2)
    return {**UNIT, "C": C, "f": f, "h": h, "x": ZERO, "y": h, "a": ZERO, "b": ZERO}


coded_members = [
    exact_model(
        "parabolas that round to zero",
        {"C": BOUND, "cells": Integer(4), "value": Choice((4, 2, 2, 3 * HALF)), "slope": Choice((3, 1, 1, HALF))},
        _coded_as_zero,
        0.5,
    ),
    exact_model(
        "coded piecewise quadratics",
        {**_MEMBER, "cells": Integer(4, 12), "cell": Integer(0, 11), "share": Real(0, 1, fixed=True)},
        _coded,
        0.3,
    ),
]


def _enumerated(C: Number, cells: fmpq) -> Environment:
    """The counts of the code itself, if the text has its units."""

    def bound(members: Region, h: Number, *units: Number) -> Number | None:
        limits = ExactSmoothClass.of(members, ONE).limits
        return maximum(*limits) if units == (h * h, h) and all(limit <= 20 for limit in limits) else None

    def successors(members: Region, *steps: Number) -> Number:
        general, most = ExactSmoothClass.of(members, ONE).successors(*steps), bound(members, *steps)
        return between(general, rational(len(coding.successors((0, 0), most)))) if most else general

    def codes(members: Region, *steps: Number) -> Number:
        general, most = ExactSmoothClass.of(members, ONE).codes(*steps), bound(members, *steps)
        return between(general, log(rational(coding.count_codes(int(cells), most)))) if most else general

    return {**_mesh(C, cells), r"\operatorname{successors}": successors, r"\operatorname{codes}": codes}


def _mesh(C: Number, cells: Number) -> Environment:
    return {**UNIT, "C": C, "h": 1 / cells}


meshes = [
    exact_model("meshes", {"C": BOUND, "cells": Integer(4)}, _mesh, 0.25),
    exact_model("enumerated codes", {"C": Choice((1, HALF, 2)), "cells": Integer(4, 40)}, _enumerated, 0.1),
]


def _sampled(C: Number, sites: Number, ties: Number, sigma: Number, radius: Number, L: Number = ONE) -> Environment:
    """The radius is on the scale of the bumps' height, where the complexity is largest."""
    n = sites * ties
    numbers = {"C": C, "n": n, "m": sites, r"\sigma": sigma, r"\delta": radius / (sites * sites)}
    return {**on_interval(L), **numbers, "k": ties, "f^*": Constant(n), law_key("g"): Gaussian("g", n)}


_DESIGN: Parameters = {"C": BOUND, "ties": Integer(), "sigma": Positive(4), "radius": Positive(4)}
designs = [
    exact_model("one tied design point", _DESIGN, lambda **point: _sampled(sites=ONE, **point), 0.4),
    exact_model("evenly spaced sites", {**_DESIGN, "sites": Integer(2)}, _sampled, 0.5),
]
raised_designs = exact_model(
    "one tied point and a truth above zero",
    _DESIGN,
    lambda **point: {**_sampled(sites=ONE, **point), "f^*": Constant(point["ties"], point["C"] / 2)},
    0.1,
)
# Within a few times so little noise, the class holds every vector.
quiet_designs = exact_model(
    "sites with little noise",
    {"C": BOUND, "sites": Choice((10, 10**4))},
    lambda C, sites: _sampled(C, sites, ONE, C / (10 * sites) ** 3, ONE),
    0.03,
)
long_designs = exact_model(
    "sites two units apart",
    {"C": BOUND, "sites": Integer(2)},
    lambda C, sites: _sampled(C, sites, ONE, ONE, ONE, 2 * sites),
    0.05,
)
bounded_values = exact_model(
    "values under a bound",
    {"n": Integer(1, 6), "h": vector(), "room": Ratio(decades=2)},
    lambda n, h, room: {"n": n, "h": array(h), "M": norm(array(h), INFINITY) * room},
    0.5,
)
