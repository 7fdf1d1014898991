"""The report's figures. Finding the catalogue loads this module, so each figure imports what it needs."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from checks import Figure, Plot, Series

if TYPE_CHECKING:
    from checks import Node, Number, Subject


def _ends(values: Iterable[Number], *, logarithms: bool = False) -> tuple[list[float], list[float]]:
    """The lower and the upper bounds of the values as floats. Logarithms are taken first, since tails underflow."""
    from checks import ball, bounds

    def plain(end: Number) -> float:
        return float(ball(end).mid().log()) / math.log(10) if logarithms else float(ball(end).mid())

    pairs = [bounds(value) for value in values]
    return [plain(lower) for lower, _ in pairs], [plain(upper) for _, upper in pairs]


def _ordered(relation: Node) -> tuple[Node, ...]:
    """Its sides, the smaller first."""
    if relation.op not in ("le", "lt", "ge", "gt"):
        raise ValueError("the formula is not one inequality")
    return relation.args if relation.op in ("le", "lt") else relation.args[::-1]


def _crossings(x: Sequence[float], curve: Sequence[float], line: Sequence[float]) -> list[tuple[float, float]]:
    """Where the curve falls through the line."""
    found = []
    for (x0, y0, z0), (x1, y1, z1) in pairwise(zip(x, curve, line, strict=True)):
        if y0 > z0 and y1 <= z1:
            part = (y0 - z0) / (y0 - z0 + z1 - y1)
            found.append((x0 + part * (x1 - x0), y0 + part * (y1 - y0)))
    return found


def complexity_ratio(subject: Subject) -> Figure:
    from checks import ONE, rational
    from theorems.models.error_classes import balls, constants, subspaces

    classes: dict[str, tuple[Any, dict[str, Any]]] = {
        "a subspace of rank 5": (subspaces, {"rank": 5, "spare": 95}),
        "a ball of radius 0.05": (balls, {"n": 100, "size": ONE / 20}),
        r"constants in \([-0.1,0.1]\)": (constants, {"n": 100, "size": ONE / 10, "side": "both"}),
    }
    complexity, critical = subject.tree(r"\mathcal G_n(\delta)"), _ordered(subject.tree("@critical;"))
    radii = [rational(f"{10 ** (k / 30 - 1.7):.4g}") for k in range(52)]
    x, curves = _ends(radii, logarithms=True)[0], []
    for label, (family, point) in classes.items():
        places = [{**family.model().build(sigma=ONE, **point), r"\delta": radius} for radius in radii]
        ratios = [subject.value(complexity, env) / env[r"\delta"] for env in places]
        lower, upper = _ends(ratios, logarithms=True)
        curves.append(Series(label, x, lower, upper=upper))
        if family is subspaces:
            # The smaller side is a multiple of the complexity, so this is the ratio that would make the sides equal.
            room = [subject.value(critical[1], env) / subject.value(critical[0], env) for env in places]
            line = _ends((a * b for a, b in zip(ratios, room, strict=True)), logarithms=True)[0]
    met = [point for curve in curves for point in _crossings(x, curve.upper, line)]
    marks = [
        Series("the critical line", x, line, "bound"),
        Series("critical radii", [point[0] for point in met], [point[1] for point in met], "points"),
    ]
    return Figure(
        "The ratio crosses the critical line",
        r"The document's complexity and critical inequality, at \(n=100\) and \(\sigma=1\). A radius is admissible "
        "where the ratio is under the line.",
        [Plot(r"\(\delta\)", r"\(\mathcal G_n(\delta)/\delta\)", [*curves, *marks], "xy")],
    )


def error_tail(subject: Subject) -> Figure:
    from checks import ONE

    witness = subject.witness()
    usual = {"rank": 3, "spare": 97, "sigma": ONE, "slack": ONE, "beyond": ONE}
    model, point = witness or (subject.model("subspaces"), usual)
    step = 1 if subject.tree("@error-tail-bound;").op in ("le", "lt") else -1
    # The parameter `beyond` is t over the radius. Values that the hypotheses rule out have no sides.
    levels = [point["beyond"] * k / 20 for k in range(10, 41)]
    rows = {level: sides[::step] for level in levels if (sides := subject.sides(model, point | {"beyond": level}))}
    x = _ends(rows)[0]
    (least, most), (bound, _) = (_ends((sides[k] for sides in rows.values()), logarithms=True) for k in (0, 1))
    series = [Series("the true tail", x, least, upper=most), Series("the document's bound", x, bound, "bound")]
    title, across, up = "The true tail against the bound", r"\(t/\delta_n\)", "probability"
    if not witness:
        caption = r"From the chi-square law on a subspace of rank 3, with \(n=100\) and the least admissible radius."
        return Figure(title, caption, [Plot(across, up, series, "y")])
    k = list(rows).index(point["beyond"])
    below, above = ([tail - limit for tail, limit in zip(tails, bound, strict=True)] for tails in (least, most))
    ratio = [
        Series("", x, below, upper=above),
        Series("", x, [0] * len(x), "bound"),
        Series("", [x[k]], [below[k]], "witness"),
    ]
    series.append(Series("the counterexample", [x[k]], [least[k]], "witness"))
    return Figure(
        title,
        rf"The counterexample, among {model.name}, with only \(t\) varied. The claim needs a ratio of at most 1."
        + " The true tail is only known to lie in the band." * (least != most),
        [Plot("", up, series, "y"), Plot(across, "tail over bound", ratio, "y")],
    )


def spline_derivatives(_: Subject) -> Figure:
    from theorems.estimators.splines import exact_spline

    x, y = [0.1, 0.3, 0.45, 0.45, 0.7, 0.9], [0.2, 1.0, 0.9, 0.5, -0.4, 0.3]
    fit, plots = exact_spline(x, y, penalty=0.0001).function, []
    for order, name in enumerate(("f", "f'", "f''", "f'''")):
        # Each cell is a stroke of its own, so that a line that looks unbroken is continuous.
        points: list[tuple[Any, Any]] = []
        for start, end, piece in fit.derivative(order).cells():
            grid = [start + (end - start) * k / 8 for k in range(9)]
            points += [*((at, piece(at)) for at in grid), (math.nan, math.nan)]
        curve = Series("", [float(at) for at, _ in points], [float(value) for _, value in points])
        data = [Series("observations", x, y, "points")] * (order == 0)
        plots.append(Plot(r"\(x\)" * (order == 3), rf"\({name}\)", [curve, *data], rules=sorted(set(x))))
    return Figure(
        "A smoothing spline and its derivatives",
        r"An illustration: the exact minimiser at \(\lambda=10^{-4}\) among piecewise quintics with one continuous "
        "derivative. Only the third derivative jumps at the knots (dotted), and the second is zero outside them.",
        plots,
    )


def convex_interpolant(_: Subject) -> Figure:
    from theorems.estimators.convex import ConvexInterpolant, convex_interpolation

    x, values = [-2, -1, 0, 1.5, 3], [3, 1, 0.25, 0.75, 3]
    found = convex_interpolation(x, values)
    assert isinstance(found, ConvexInterpolant)
    grid = [k / 20 for k in range(-48, 69)]
    heights = [[float(height) for height in found.planes(at)] for at in grid]
    planes = [
        Series("supporting lines" * (i == 0), grid, [row[i] if row[i] > -1 else math.nan for row in heights], "guide")
        for i in range(len(x))
    ]
    top = Series("their maximum", grid, [max(row) for row in heights])
    return Figure(
        "The convex interpolant",
        "An illustration: exact subgradients for five values. Each line passes through its own point and under or "
        "through the others, so the maximum interpolates.",
        [Plot(r"\(x\)", r"\(f(x)\)", [*planes, top, Series(r"values \(a_i\)", x, values, "points")])],
    )


def fitted_rate(subject: Subject) -> Figure:
    from checks import ONE, rational, sqrt
    from theorems.classes.complexity import simulate_rate
    from theorems.classes.smooth import SmoothClass

    n, draws = 256, 60
    rate = simulate_rate(SmoothClass([k / (n - 1) for k in range(n)], cells=64), draws=draws)
    x, risks = ([math.log10(value) for value in values] for values in (rate.levels, rate.risks))
    fitted = [rate.slope * at + rate.intercept / math.log(10) for at in x]
    chance = _ordered(subject.tree("@smooth-rate;"))[0]
    threshold = _ordered(chance.args[0])[0]
    free = dict.fromkeys(threshold.free, ONE) | {"n": rational(n)}
    values = (subject.value(threshold, free | {r"\sigma": sqrt(rational(n * level))}) for level in rate.levels.tolist())
    stated = _ends(values, logarithms=True)[0]
    slope = (stated[-1] - stated[0]) / (x[-1] - x[0])
    series = [
        Series(f"fitted slope {rate.slope:.2f}", x, fitted),
        Series(f"stated slope {slope:.2f}", x, [value + fitted[0] - stated[0] + 0.5 for value in stated], "bound"),
        Series("simulated risk", x, risks, "points"),
    ]
    return Figure(
        "The fitted rate",
        rf"Least squares over the \(C^{{1,1}}\) class at the truth zero, with \(n={n}\) and {draws} draws a point. "
        "The document's constant is unspecified, so only the slope of its line matters. No verdict rests on this.",
        [Plot(r"\(\sigma^2/n\)", r"\(\mathbb E\|\widehat f-f^*\|_n^2\)", series, "xy")],
    )


PLOTS = {
    "star-shaped-monotonicity": complexity_ratio,
    "error-tail-bound": error_tail,
    "spline-c2": spline_derivatives,
    "max-affine": convex_interpolant,
    "smooth-rate": fitted_rate,
}
