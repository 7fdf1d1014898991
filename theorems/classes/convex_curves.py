"""Convex regression in one dimension, by an active-set method that advances all the draws together."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg.lapack import dptsv

from theorems.classes.arrays import Array, Ties, array
from theorems.classes.base import CONE, Cone
from theorems.classes.secant import Certificate

# Dropping every concave knot at once is quick but can cycle. After this many steps they go one at a time.
BOLD_STEPS = 30


class ConvexCurves(Cone):
    """The values of convex functions at the points x of a line."""

    def __init__(self, x: ArrayLike) -> None:
        x = array(x, "x", 1)
        self._ties = Ties(x)
        distinct = len(self._ties.points)
        super().__init__(len(x), CONE | {"symmetric"} if distinct < 3 else CONE)
        self.dimension, self.inscribed = distinct, np.full(min(distinct, 2), np.inf)
        self._gaps = np.diff(self._ties.points)

    def project(self, y: ArrayLike) -> Array:
        return self._ties.spread(self._fit(self._ties.means(self.batch(y))))

    def certify(self, y: Array) -> Certificate:
        means = self._ties.means(y)
        fit = self._fit(means)
        # Any nonnegative mix of the constraints lies in the polar cone, and so does any contrast within ties.
        multipliers = np.zeros_like(fit)
        multipliers[:, 1:-1] = np.maximum(-self._gains(means - fit), 0)
        polar = -np.diff(np.diff(multipliers) / self._gaps, prepend=0, append=0) / self._ties.counts
        return Certificate(self._ties.spread(fit), y - self._ties.spread(means - polar), np.zeros(len(y)))

    def _gains(self, residual: Array) -> Array:
        """The inner product of the residual with the hinge (x_j - x)_+, at each interior point."""
        sums = (residual[:, :-2] * self._ties.counts[:-2]).cumsum(axis=1)
        sums *= self._gaps[:-1]
        return sums.cumsum(axis=1)

    def _fit(self, y: Array) -> Array:
        """Lawson and Hanson's method on the kinks, adding the best knot of every stretch in each step."""
        if y.shape[1] < 3:
            return y
        result, live = np.zeros_like(y), np.arange(len(y))
        knots, kinks = np.zeros(y.shape, bool), np.zeros(y.shape)
        knots[:, [0, -1]] = True
        noise = 1e-15 * self._gaps.sum() * (np.abs(y) @ self._ties.counts)
        for step in range(BOLD_STEPS + 20 * y.shape[1]):
            at = np.flatnonzero(knots)
            fit, bends, lengths = self._broken_line(y, at)
            draw = at // y.shape[1]
            concave = bends < 0
            # Go from the last convex kinks towards the new ones, as far as they stay convex.
            before, reach = kinks.ravel()[at], np.ones(len(y))
            limits = before[concave] / (before[concave] - bends[concave])
            np.minimum.at(reach, draw[concave], limits)
            kinks.ravel()[at] = np.maximum(before + reach[draw] * (bends - before), 0)
            dropped = at[concave] if step < BOLD_STEPS else at[concave][limits <= reach[draw[concave]]]
            knots.ravel()[dropped], kinks.ravel()[dropped] = False, 0

            blocked = np.zeros(len(y), bool)
            blocked[draw[concave]] = True
            result[live[~blocked]] = fit[~blocked]
            gains = np.zeros(y.shape)
            gains[:, 1:-1] = self._gains(y - fit)
            # The gain at a knot is zero but for rounding, so it measures the rounding.
            np.maximum.at(noise, draw, 4 * np.abs(gains.ravel()[at]))
            best = np.maximum.reduceat(gains.ravel(), at)
            wanted = (best > noise[draw]) & (~blocked[draw] | (step < BOLD_STEPS))
            knots.ravel()[gains.ravel() == np.repeat(np.where(wanted, best, np.inf), lengths)] = True

            going = blocked
            going[draw[wanted]] = True
            if not going.any():
                break
            live, y, knots, kinks, noise = live[going], y[going], knots[going], kinks[going], noise[going]
        return result

    def _broken_line(self, y: Array, at: Array) -> tuple[Array, Array, Array]:
        """The least-squares broken lines with knots at these flat indices, their kinks, and the points a stretch has.

        In the basis of hat functions all the draws make one tridiagonal system. A draw's last point is a stretch
        of its own, which keeps the draws apart.
        """
        x, counts = self._ties.points, self._ties.counts
        index, lengths = at % len(x), np.diff(at, append=y.size)
        last = index == len(x) - 1
        widths = np.where(last, 1, np.roll(x[index], -1) - x[index])
        rising = x - np.repeat(x[index], lengths).reshape(y.shape)
        rising /= np.repeat(widths, lengths).reshape(y.shape)
        weighted = rising * counts
        first, second, total, moment = (
            np.add.reduceat(terms.ravel(), at) for terms in (weighted, weighted * rising, y * counts, weighted * y)
        )
        mass = np.r_[0, counts.cumsum()]
        diagonal = mass[index + lengths] - mass[index] - 2 * first + second + np.roll(second, 1)
        values = dptsv(diagonal, (first - second)[:-1], total - moment + np.roll(moment, 1))[2]
        rises = np.roll(values, -1) - values
        fit = np.repeat(values, lengths) + np.repeat(rises, lengths) * rising.ravel()
        slopes = rises / widths
        return fit.reshape(y.shape), np.where(last | (index == 0), 0, slopes - np.roll(slopes, 1)), lengths
