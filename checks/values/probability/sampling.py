"""Rigorous bounds by simulation, for a Lipschitz function of a Gaussian vector that has no law in closed form.

A search may look at any number of these bounds, but a witness is confirmed on draws that the search never saw.
Each bound on those is wrong with probability at most ALPHA, so a run stays below its false-alarm budget of 1e-9
while it confirms on fewer than a million bounds.
"""

import math
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
from flint import arb

from checks.values.arrays.linear import Array
from checks.values.functions import exp
from checks.values.numbers import ONE, ZERO, Number, ball, between, bounds, maximum, minimum
from checks.values.probability.quantities import moment_from_mean

ALPHA = 1e-15
_SURPRISE = math.log(2 / ALPHA)
SEARCH_DRAWS, CONFIRMING_DRAWS = 2_000, 40_000
_TILTS = (1.0, 1.5, 2.5)

_Sampled = TypeVar("_Sampled", list[str], None)
_confirming: ContextVar[list[str] | None] = ContextVar("confirming", default=None)


@contextmanager
def _stream(sampled: _Sampled) -> Iterator[_Sampled]:
    token = _confirming.set(sampled)
    try:
        yield sampled
    finally:
        _confirming.reset(token)


def fresh_draws() -> AbstractContextManager[list[str]]:
    """Sample from a stream of its own. The list names the laws that were sampled."""
    return _stream([])


def searching() -> AbstractContextManager[None]:
    """Sample from the search's stream, even while a witness is being confirmed."""
    return _stream(None)


def _lower_mean(values: Array) -> float:
    """The empirical Bernstein bound of Maurer and Pontil, for draws in [0, 1]."""
    count = len(values)
    return float(
        values.mean() - math.sqrt(2 * values.var(ddof=1) * _SURPRISE / count) - 7 * _SURPRISE / (3 * (count - 1))
    )


@dataclass(frozen=True)
class SampledLaw:
    """The law of a nonnegative 1-Lipschitz function of a standard Gaussian vector in `dimension` coordinates.

    `statistic` maps draws, in rows, to arrays of lower and upper bounds. Give it only the coordinates that it depends
    on: importance sampling loses a little on each.
    """

    name: str
    dimension: int
    statistic: Callable[[Array], tuple[Array, Array]]

    def _draws(self, purpose: str) -> Array:
        sampled = _confirming.get()
        if sampled is not None:
            sampled.append(self.name)
        rng = np.random.default_rng([zlib.crc32(f"{self.name} {purpose}".encode()), sampled is not None])
        return rng.standard_normal((SEARCH_DRAWS if sampled is None else CONFIRMING_DRAWS, self.dimension))

    @cached_property
    def _mean(self) -> Number:
        lower, upper = self.statistic(self._draws("mean"))
        error = math.sqrt(2 * _SURPRISE / len(lower))  # the average is Lipschitz too, so it concentrates
        return between(arb(max(0.0, lower.mean() - error)), arb(upper.mean() + error))

    def moment(self, power: Number) -> Number:
        """Powers up to two, through the variance, which is at most one."""
        return moment_from_mean(self._mean, power)

    def _weights(self, draws: Array, level: float, tilt: float, centre: Array) -> Array:
        """Log likelihood ratios of the draws, inflated and moved, and -inf for those that may fall short of `level`."""
        points = centre + tilt * draws
        ratios = self.dimension * math.log(tilt) + (draws**2 - points**2).sum(axis=1) / 2
        return np.where(self.statistic(points)[0] > level, ratios, -np.inf)

    def _likeliest(self, pilot: Array, level: float) -> Array:
        """A short vector at which the statistic is near `level`. Deep in the tail, the mass lies about such a point."""
        centre = np.zeros(self.dimension)
        for _ in range(3):
            values = self.statistic(points := centre + pilot)[0]
            best = np.argmax(values / np.linalg.norm(points, axis=1))
            centre = points[best] * (level / values[best] if 100 * values[best] > level else 100)
        return centre

    def tail(self, level: Number) -> Number:
        """Below by importance sampling, with weights capped at a value chosen on a pilot; above by concentration."""
        excess = maximum(bounds(level)[0] - bounds(self._mean)[1], ZERO)
        upper = minimum(exp(-excess * excess / 2), ONE)
        threshold = math.nextafter(float(ball(level).upper()), math.inf)
        pilot = np.random.default_rng(0).standard_normal((SEARCH_DRAWS // 4, self.dimension))
        proposals = [*((tilt, np.zeros(self.dimension)) for tilt in _TILTS), (1.0, self._likeliest(pilot, threshold))]
        caps = [np.quantile(self._weights(pilot, threshold, *each), 0.85, method="lower") for each in proposals]
        if (cap := float(max(caps))) == -np.inf:
            return between(ZERO, upper)
        weights = self._weights(self._draws("tail"), threshold, *proposals[caps.index(cap)])
        share = max(0.0, _lower_mean(np.exp(np.minimum(weights - cap, 0))))
        # The logarithms are floats, with errors in proportion to their size.
        return between(minimum(arb(share) * arb(cap - 1e-9 * (1 + abs(cap))).exp(), upper), upper)
