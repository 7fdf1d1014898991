"""The geometry of a plot: ticks, and the paths of its series, for the template to draw."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, groupby

from checks.output.html.figures import Figure, Plot, Series

WIDTH, LEFT, RIGHT, TOP, BOTTOM = 420, 58, 14, 8, 24
_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_COLOURS = 4


def _round_values(low: float, high: float, most: int) -> list[float]:
    """At most about so many multiples of 1, 2 or 5 times a power of ten."""
    unit = 10.0 ** math.floor(math.log10((high - low) / most))
    step = next(unit * k for k in (1, 2, 5, 10) if (high - low) / (unit * k) <= most)
    return [k * step for k in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _decimal(value: float) -> str:
    return f"{value:.6g}".replace("-", "−")


def _power(exponent: float) -> str:
    whole = round(exponent)
    if abs(exponent) < 3.5:
        return _decimal(float(f"{10**exponent:.3g}"))
    if abs(exponent - whole) > 1e-9 or abs(whole) > 99_999:
        return f"10^{_decimal(exponent)}"
    return "10" + str(whole).translate(_SUPERSCRIPTS)


@dataclass(frozen=True)
class Axis:
    """It maps the values from `low` to `high` to the pixels from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float
    logarithmic: bool

    @staticmethod
    def over(values: Iterable[float], start: float, end: float, logarithmic: bool) -> "Axis":
        finite = [value for value in values if math.isfinite(value)]
        if not finite:
            raise ValueError("it has no finite values")
        low, high = min(finite), max(finite)
        margin = 0.04 * (high - low) if high - low > 1e-9 * abs(high) else max(abs(high), 1) / 10
        return Axis(low - margin, high + margin, start, end, logarithmic)

    def __call__(self, value: float) -> float:
        return round(self.start + (self.end - self.start) * (value - self.low) / (self.high - self.low), 1)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        most = 7 if abs(self.end - self.start) > 120 else 5
        values = _round_values(self.low, self.high, most)
        if self.logarithmic and self.high - self.low >= 2:
            values = [value for value in values if abs(value - round(value)) < 1e-9]
        elif self.logarithmic and max(-self.low, self.high) < 3.5:
            rounded = [k + math.log10(m) for k in range(-4, 4) for m in (1, 2, 5)]
            values = [value for value in rounded if self.low <= value <= self.high]
            if len(values) < 3:
                values = [math.log10(value) for value in _round_values(10**self.low, 10**self.high, most)]
        return [(self(value), (_power if self.logarithmic else _decimal)(value)) for value in values]


@dataclass(frozen=True)
class Trace:
    """A series in pixels. `kind` has the classes that style it."""

    label: str
    kind: str
    line: str = ""
    band: str = ""
    dots: Sequence[tuple[float, float]] = ()


@dataclass(frozen=True)
class Drawing:
    plot: Plot
    x: Axis
    y: Axis
    traces: list[Trace]
    width: int
    height: int


def _runs(series: Series) -> Iterator[list[tuple[float, float, float]]]:
    """The unbroken stretches, as (x, lower, upper)."""
    rows = zip(series.x, series.y, series.upper if len(series.upper) else series.y, strict=True)
    yield from (list(run) for whole, run in groupby(rows, lambda row: all(map(math.isfinite, row))) if whole)


def _trace(series: Series, kind: str, x: Axis, y: Axis) -> Trace:
    runs = list(_runs(series))
    if series.style in ("points", "witness"):
        return Trace(series.label, kind, dots=[(x(row[0]), y(row[1])) for run in runs for row in run])
    edges = [[[f"{x(row[0])} {y(row[side])}" for row in run] for side in (1, 2)] for run in runs]
    line = "".join(dict.fromkeys(f"M{' '.join(edge)}" for pair in edges for edge in pair))
    band = "".join(f"M{' '.join(lower + upper[::-1])}Z" for lower, upper in edges if lower != upper)
    return Trace(series.label, kind, line, band)


def _drawing(plot: Plot, height: int) -> Drawing:
    xs = (value for series in plot.series for value in series.x)
    ys = (value for series in plot.series for value in (*series.y, *series.upper))
    x = Axis.over(xs, LEFT, WIDTH - RIGHT, "x" in plot.logarithmic)
    y = Axis.over(ys, height - BOTTOM, TOP, "y" in plot.logarithmic)
    lines = count()
    kinds = [f"line hue{next(lines) % _COLOURS}" if each.style == "line" else each.style for each in plot.series]
    traces = [_trace(series, kind, x, y) for series, kind in zip(plot.series, kinds, strict=True)]
    return Drawing(plot, x, y, traces, WIDTH, height)


def draw(figure: Figure) -> list[Drawing]:
    """The first plot is the main one. The others are flatter, so that the figure stays on one screen."""
    first = {1: 250, 2: 190}.get(len(figure.plots), 120)
    return [_drawing(plot, 96 if k else first) for k, plot in enumerate(figure.plots)]
