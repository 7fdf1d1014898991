"""Least squares on a class, its local Gaussian complexity and critical radius, and simulated rates.

Radii here are in the empirical norm, the Euclidean norm over sqrt(n).
"""

import math
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from theorems.classes.arrays import Array, Bracket, array, count, dots, positive
from theorems.classes.base import FunctionClass

BATCH_ENTRIES = 2**18


def least_squares(cls: FunctionClass, y: ArrayLike) -> Array:
    """The fitted values, for one vector of observations or for each row of a matrix."""
    return cls.project(cls.batch(y)).reshape(np.shape(y))


def local_complexity(
    cls: FunctionClass, delta: float, draws: int = 2000, failure: float = 1e-9, seed: int = 0, one_sided: bool = False
) -> Bracket:
    """Bounds on G_n(delta) = E sup |<g, h>| / n over the members with |h|_n <= delta, false with chance `failure`."""
    radius = positive(delta, "delta") * math.sqrt(cls.n)
    margin = _deviation(draws, failure) * min(radius, cls.extent)
    lower, upper = _mean_supremum(cls, radius, draws, seed, one_sided)
    floor = 0.0 if "contains_zero" in cls.properties else -math.inf
    return Bracket(max((lower - margin) / cls.n, floor), min((upper + margin) / cls.n, delta))


def critical_radius(
    cls: FunctionClass, sigma: float, draws: int = 2000, failure: float = 1e-9, seed: int = 0
) -> Bracket:
    """Bounds on the least delta with sigma G_n(delta) <= delta^2 / 2, false with chance `failure`.

    The upper one is admissible. The least delta is the fixed point of 2 sigma G_n(delta) / delta, which never
    increases, so it lies between any delta and its image. The same holds for the mean over fixed draws, so a false
    bound means a large deviation at the fixed point itself, however many radii were tried.
    """
    sigma = positive(sigma, "sigma")
    if "star_shaped" not in cls.properties:
        raise ValueError("cls must be star-shaped about zero; shift a convex class by its truth")
    margin = _deviation(draws, failure) / math.sqrt(cls.n)

    @cache
    def image(delta: float) -> Bracket:
        lower, upper = _mean_supremum(cls, delta * math.sqrt(cls.n), draws, seed, one_sided=False)
        # A small class has a smaller deviation. Taking that off the lower image would spoil its monotonicity.
        above = margin * min(1, cls.extent / (delta * math.sqrt(cls.n)))
        return Bracket(2 * sigma * (lower / cls.n / delta - margin), 2 * sigma * (upper / cls.n / delta + above))

    upper = min(max(pair) for pair in _iterate(lambda delta: image(delta).upper, 2 * sigma / math.sqrt(cls.n)))
    lower = max(min(pair) for pair in _iterate(lambda delta: image(delta).lower, upper))
    return Bracket(max(lower, 0.0), min(upper, 2 * sigma))


class Rate(NamedTuple):
    """The mean squared error at each level of sigma^2 / n, and the line through their logarithms."""

    levels: Array
    risks: Array
    slope: float
    intercept: float


def simulate_rate(
    cls: FunctionClass, levels: ArrayLike = (1e-6, 1e-7, 1e-8, 1e-9, 1e-10), draws: int = 300, seed: int = 0
) -> Rate:
    """How the risk of least squares falls with sigma^2 / n, for the truth zero.

    The design stays fixed and sigma falls: at sigma = 1, no feasible n is large enough to show the exponent.
    """
    levels = array(levels, "levels", 1)
    if levels.min() <= 0 or levels.min() == levels.max():
        raise ValueError(f"levels must be positive and not all equal, unlike {levels.tolist()}")
    g = np.random.default_rng(seed).standard_normal((count(draws, "draws"), cls.n))
    fits = (cls.project(math.sqrt(level * cls.n) * g) for level in levels)
    risks = np.array([dots(fit, fit).mean() / cls.n for fit in fits])
    if not risks.all():
        raise ValueError("cls is fitted without error, so it has no rate")
    slope, intercept = np.polyfit(np.log(levels), np.log(risks), 1)
    return Rate(levels, risks, float(slope), float(intercept))


def _deviation(draws: int, failure: float) -> float:
    """How far the mean of a 1-Lipschitz function over Gaussian draws may stray, by Gaussian concentration."""
    if not 0 < failure < 1:
        raise ValueError(f"failure must lie strictly between 0 and 1, not {failure}")
    return math.sqrt(2 * math.log(2 / failure) / count(draws, "draws"))


def _mean_supremum(cls: FunctionClass, radius: float, draws: int, seed: int, one_sided: bool) -> Bracket:
    rng, size, total = np.random.default_rng(seed), max(BATCH_ENTRIES // cls.n, 1), np.zeros(2)
    for done in range(0, draws, size):
        g = rng.standard_normal((min(size, draws - done), cls.n))
        total += np.sum(cls.local_supremum(g, radius, one_sided), axis=1)
    return Bracket(*(total / draws).tolist())


def _iterate(image: Callable[[float], float], delta: float) -> list[tuple[float, float]]:
    """Radii with their images, closing in on the fixed point.

    In logarithms the map has a slope between -1 and 0, so going two thirds of the way cuts the error to a third.
    """
    pairs = []
    for _ in range(12):
        pairs.append((delta, image(delta)))
        ratio = pairs[-1][1] / delta
        if abs(ratio - 1) < 3e-3:
            break
        delta *= max(ratio, 0.1) ** (2 / 3)
    return pairs
