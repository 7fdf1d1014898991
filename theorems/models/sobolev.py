"""Models of the space of functions on [0, 1] with a square-integrable second derivative, and of splines in it."""

from collections.abc import Callable

from checks import (
    HALF,
    ONE,
    ZERO,
    Array,
    Choice,
    Environment,
    Integer,
    Model,
    Number,
    Region,
    Several,
    Value,
    array,
    as_function,
    inner,
    of_kind,
    rational,
)
from theorems.estimators.piecewise import Piecewise
from theorems.models.building import Members, extended
from theorems.models.curves import IDENTITY, Curve
from theorems.models.qualities import COARSE, coarse
from theorems.models.spline_fits import OPERATORS

SPACE = "W^{2,2}"


class _Sobolev(Region):
    def __str__(self) -> str:
        return "the functions on [0, 1] with a square-integrable second derivative"

    def contains(self, point: Value) -> bool:
        curve = point if isinstance(point, Curve) else of_kind(point(IDENTITY) if callable(point) else point, Curve)
        return not curve.derivative(2).impulses


def _kinks(weights: Callable[[Number], Value], knots: Array) -> Curve:
    """The sum of c_i (x_i - t)_+."""
    total = IDENTITY * ZERO
    for place, knot in enumerate(knots, 1):
        if knot > 0:
            ramp = Piecewise([0, 1], [[1, -1]]) if knot == 1 else Piecewise([0, knot, 1], [[knot, -1], [0]])
            total += Curve(ramp) * weights(rational(place))
    return total


def _words(env: Environment) -> Environment:
    """A minimiser is known to exist where it can be computed."""
    return {
        SPACE: _Sobolev(),
        r"\operatorname{kinks}": _kinks,
        r"\operatorname{has-a-minimiser}": lambda objective: (
            as_function(env[r"\operatorname{argmin}"])(objective) is not None
        ),
    }


def in_the_space(model: Model) -> Model:
    return extended(model, _words)


def _spline(
    n: int, x: list[Number], c: list[Number], balanced: str, line: list[Number], other: list[Number], ends: list[Number]
) -> Environment:
    """If `balanced`, the weights at the ends of the interval make the whole sum vanish on affine functions."""
    if balanced == "yes":
        moment = inner(array(c), array(x))
        x, c = [*x, ZERO, ONE], [*c, moment - sum(c), -moment]
    weights, design = Members(array(c)), array(x)
    kernel = _kinks(weights, design)
    f = Curve(kernel.graph.antiderivative(line[1]).antiderivative(line[0]))
    h = Curve(Piecewise([0, HALF, 1], [other[:2], other[2:]]).antiderivative().antiderivative(other[0]))
    numbers = {"n": rational(len(x)), "a": min(ends), "b": max(ends), "t": ends[0], "p": line[0], "q": line[1]}
    return {**OPERATORS, **numbers, "x": design, r"c_\cdot": weights, "f": f, "h": h, "K": kernel}


_PLACES = Choice(tuple(map(rational, (0, 1, "1/2", "1/4", "3/4", "1/3"))))
splines = in_the_space(
    Model(
        "splines in truncated powers",
        {
            "n": Integer(1, 3),
            "x": lambda point: Several(point["n"], _PLACES),
            "c": coarse("n"),
            "balanced": Choice(("yes", "no")),
            "line": Several(2, COARSE),
            "other": Several(4, COARSE),
            "ends": Several(2, _PLACES),
        },
        _spline,
        0.4,
    )
)
