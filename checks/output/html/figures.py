r"""Figures as plain data, which the functions in `Catalogue.plots` return. Any text may hold \(formulas\)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Series:
    """A line breaks at a NaN. With `upper`, the values are only known to lie between `y` and that.

    A `bound` is what the others are compared with, a `guide` is faint, and a `witness` marks a counterexample.
    """

    label: str
    x: Sequence[float]
    y: Sequence[float]
    style: Literal["line", "points", "bound", "guide", "witness"] = "line"
    upper: Sequence[float] = ()


@dataclass(frozen=True)
class Plot:
    """On a `logarithmic` axis the coordinates are logarithms to base ten, because a tail can be below any float.

    `rules` are the places of vertical lines.
    """

    x_label: str
    y_label: str
    series: Sequence[Series]
    logarithmic: Literal["", "x", "y", "xy"] = ""
    rules: Sequence[float] = ()


@dataclass(frozen=True)
class Figure:
    """The plots stand one above the other."""

    title: str
    caption: str
    plots: Sequence[Plot]
