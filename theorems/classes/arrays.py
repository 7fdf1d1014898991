"""Checked arrays, brackets, and the few row-wise operations that every class needs."""

import math
from numbers import Integral, Real
from operator import methodcaller
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from theorems.geometry import Numbers

Array = NDArray[Any]

# The relative error allowed for a stable float computation: some hundred units in the last place.
ROUNDING = 2e-14
TINY = 1e-300


class Bracket(NamedTuple):
    """Bounds on a number, or on one number a draw."""

    lower: Any
    upper: Any


def array(values: ArrayLike, name: str, *dimensions: int, length: int | None = None) -> Array:
    """Finite floats with one of these numbers of dimensions, and this length along the last."""
    try:
        result = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be an array of real numbers: {error}") from None
    if result.ndim not in dimensions or not result.size:
        ranks = " or ".join(f"{d}-D" for d in dimensions)
        raise ValueError(f"{name} must be a nonempty {ranks} array, not one of shape {result.shape}")
    if length is not None and result.shape[-1] != length:
        raise ValueError(f"{name} must have {length} entries a row, not {result.shape[-1]}")
    if not np.isfinite(result).all():
        raise ValueError(f"{name} must be finite, but holds nan or inf")
    return result


def positive(value: float, name: str) -> float:
    if not isinstance(value, Real) or not 0 < float(value) < math.inf:
        raise ValueError(f"{name} must be a positive number, not {value!r}")
    return float(value)


def count(value: int, name: str, least: int = 1) -> int:
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be an integer of at least {least}, not {value!r}")
    return int(value)


def unit_interval(x: ArrayLike, name: str) -> Array:
    points = array(x, name, 1)
    if points.min() < 0 or points.max() > 1:
        raise ValueError(f"{name} must lie in [0, 1], but spans [{points.min()}, {points.max()}]; rescale the design")
    return points


def direction(values: ArrayLike, name: str) -> Array:
    vector = array(values, name, 1)
    if not vector.any():
        raise ValueError(f"{name} must not be zero")
    return vector / norms(vector)


def dots(u: Array, v: Array) -> Array:
    return np.einsum("...i,...i->...", u, v)


def _squares(u: Array) -> Array:
    return dots(u, u)


def norms(u: Array) -> Array:
    return np.sqrt(dots(u, u))


FLOATS = Numbers(
    np.sqrt,
    np.maximum,
    np.minimum,
    np.less_equal,
    squares=_squares,
    products=np.inner,
    largest=methodcaller("max", axis=1, initial=-np.inf),
    place_of_largest=methodcaller("argmax", axis=1),
)


def split(y: Array, unit: Array) -> tuple[Array, Array]:
    """Each row's coordinate along a unit vector, and its part across."""
    along = y @ unit
    return along, y - along[:, None] * unit


class Ties:
    """The distinct points of a design in increasing order. A function has one value at each."""

    def __init__(self, x: Array) -> None:
        self.points, self._inverse, self.counts = np.unique(x, axis=0, return_inverse=True, return_counts=True)
        self._order = np.argsort(self._inverse.ravel())

    def means(self, y: Array) -> Array:
        ordered = y.take(self._order, axis=1)
        if len(self.points) == len(self._order):
            return ordered
        return np.add.reduceat(ordered, np.cumsum(self.counts) - self.counts, axis=1) / self.counts

    def spread(self, values: Array) -> Array:
        return values.take(self._inverse.ravel(), axis=1)
