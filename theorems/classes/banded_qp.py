"""Many small convex programs at once, under constraints |Ac| <= 1, for banded A and H.

Either minimise c'Hc/2 - b'c, or maximise b'c subject to c'Hc <= radius^2. The second is the first with H weighted
by the multiplier of the ball. The method is Mehrotra's, started from zero so that every iterate has |Ac| < 1.
Arrays have a column for each draw, and the draws' Newton systems are factored as one long band.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.linalg.lapack import dpbtrf, dpbtrs

from theorems.classes.arrays import Array

MAX_STEPS = 60
CACHED_ENTRIES = 30_000  # Batches are cut so that a working array is about this size, and stays in the cache.
FLOOR = 1e-75


class Solution(NamedTuple):
    """At the optimum, weight Hc + A' multipliers = b."""

    coefficients: Array
    multipliers: Array
    weight: Array


class _Iterate(NamedTuple):
    """Slacks and duals have a row for each upper bound, one for each lower bound, and then perhaps the ball's."""

    b: Array
    c: Array
    slack: Array
    dual: Array


def _inner(u: Array, v: Array) -> Array:
    return np.einsum("ij,ij->j", u, v)


class BandedProgram:
    def __init__(self, hessian: sparse.csr_array, constraints: sparse.csr_array, bandwidth: int) -> None:
        self.hessian, self.constraints, self._transposed = hessian, constraints, constraints.T.tocsr()
        self._upper, self._lower = slice(constraints.shape[0]), slice(constraints.shape[0], 2 * constraints.shape[0])
        size = hessian.shape[0]
        self._width = bandwidth + 1
        # Entry (j + k, j) of a symmetric band is stored at j * width + k, as LAPACK reads it.
        j, k = np.divmod(np.arange(size * self._width), self._width)
        i, inside = np.minimum(j + k, size - 1), (j + k < size)[:, None]
        self._hessian_band = hessian[i, j][:, None] * inside
        self._weights_to_band = self._transposed[i].multiply(self._transposed[j]).multiply(inside).tocsr()

    def solve(self, b: Array, radius: float | None = None) -> Solution:
        pieces = min(-(-b.shape[1] * self._lower.stop // CACHED_ENTRIES), b.shape[1])
        parts = [self._solve(np.ascontiguousarray(part), radius) for part in np.array_split(b, pieces, axis=1)]
        c, multipliers, weight = map(np.hstack, zip(*parts, strict=True))
        # Rounding may leave a solution a hair outside.
        return Solution(c / np.abs(self.constraints @ c).max(axis=0, initial=1), multipliers, weight)

    def _solve(self, b: Array, radius: float | None) -> Solution:
        live, size = np.arange(b.shape[1]), np.abs(b).sum(axis=0) + FLOOR
        result = Solution(np.zeros(b.shape), np.zeros((self._upper.stop, len(live))), np.ones(len(live)))
        slack = np.ones((self._lower.stop + bool(radius), len(live)))
        dual = slack * size / self._upper.stop
        if radius:
            # The ball's row is c'Hc / radius^2 <= 1. This dual keeps the first step about the size of the ball.
            dual[-1] = radius * np.sqrt(_inner(b, b) * len(b) / self.hessian.sum()) + FLOOR
            np.minimum(dual[:-1], dual[-1] / self._upper.stop, out=dual[:-1])
        # A point converges as the root of the gap at worst, and a value as the gap itself.
        tolerance = 1e-9 if radius else 1e-13
        now = _Iterate(b, np.zeros(b.shape), slack, dual)
        for step in range(MAX_STEPS, -1, -1):
            scale = np.abs(_inner(now.b, now.c)) + 1e-13 * size[live]
            going = (_inner(now.slack, now.dual) > tolerance * scale) & (step > 0)
            if not going.all():
                result.coefficients[:, live] = now.c
                result.multipliers[:, live] = now.dual[self._upper] - now.dual[self._lower]
                result.weight[live] = 2 * now.dual[-1] / radius**2 if radius else 1
                live, now = live[going], _Iterate(*(part.compress(going, axis=-1) for part in now))
                if not len(live):
                    break
            self._advance(now, radius)
        return result

    def _advance(self, now: _Iterate, radius: float | None) -> None:
        """One predictor and corrector, in place. A slack is to shrink by the share `fall`, its dual by `drop`."""
        _, c, slack, dual = now
        gap, newton = _inner(slack, dual), self._linearise(now, radius)
        _, fall = newton(np.zeros_like(dual))
        length = 1 / np.maximum(np.maximum(fall.max(axis=0), 1 - fall.min(axis=0)), 1)
        second_order = (1 - fall) * fall * dual
        remaining = np.clip(1 - length + length**2 * _inner(second_order, slack) / gap, 0, 1)
        target = (remaining**3 * gap / len(slack)) / slack - second_order
        change, fall = newton(target)
        drop = 1 - fall - target / dual
        length = 1 / np.maximum(np.maximum(fall.max(axis=0), drop.max(axis=0)) / (0.999 - 0.05 * remaining), 1)
        if radius:
            # The ball is seen through its tangent plane, which says nothing of a step longer than the radius.
            length /= np.maximum(length * np.sqrt(np.abs(_inner(change, self.hessian @ change))) / radius, 1)
        c += length * change
        slack *= 1 - length * fall
        dual *= 1 - length * drop

    def _linearise(self, now: _Iterate, radius: float | None) -> Callable[[Array], tuple[Array, Array]]:
        """Newton's step as a function of the target t, where the new duals are to be t + dual * fall."""
        b, c, slack, dual = now
        upper, lower, stiffness = self._upper, self._lower, dual / slack
        weight, pull = 2 * dual[-1] / radius**2 if radius else 1, self.hessian @ c
        band = self._weights_to_band @ (stiffness[upper] + stiffness[lower]) + self._hessian_band * weight
        inverse, descent = self._factor(band), b - weight * pull
        if radius:
            normal = 2 * pull / radius**2
            response, excess = inverse(normal), _inner(normal, c) / 2 - 1

        def newton(target: Array) -> tuple[Array, Array]:
            change, fall = inverse(descent - self._transposed @ (target[upper] - target[lower])), np.empty_like(slack)
            if radius:
                # The ball's row is dense, so it enters by Sherman and Morrison's formula.
                compliance = _inner(normal, response)
                push = (_inner(normal, change) + excess + target[-1] / stiffness[-1]) / (compliance + 1 / stiffness[-1])
                change -= push * response
                fall[-1] = slack[-1] + (push - target[-1]) / stiffness[-1]
            fall[upper] = self.constraints @ change
            np.negative(fall[upper], out=fall[lower])
            fall /= slack
            return change, fall

        return newton

    def _factor(self, band: Array) -> Callable[[Array], Array]:
        # Active constraints get huge weights. A nudge to the diagonal keeps the cancelled pivots positive.
        band[:: self._width] *= 1 + 4e-15
        factor, failed = dpbtrf(band.T.reshape(-1, self._width).T, lower=1, overwrite_ab=1)
        if failed:
            raise ArithmeticError("the interior-point system lost definiteness")
        return lambda right: dpbtrs(factor, right.T.ravel(), lower=1)[0].reshape(right.T.shape).T.copy()
