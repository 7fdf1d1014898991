"""Convex regression in one dimension."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.ndimage import maximum_filter1d
from scipy.optimize import nnls

from theorems.classes.arrays import Array, Ties, array, norms
from theorems.classes.base import CONE, Cone
from theorems.classes.secant import Certificate

FIRST_KNOTS, MAX_ROUNDS = 128, 200


class ConvexCurves(Cone):
    """The values of convex functions at the points x of a line."""

    def __init__(self, x: ArrayLike) -> None:
        x = array(x, "x", 1)
        self._ties = Ties(x)
        distinct = len(self._ties.points)
        super().__init__(len(x), CONE | {"symmetric"} if distinct < 3 else CONE)
        self.dimension, self.inscribed = distinct, np.full(min(distinct, 2), np.inf)
        self._gaps, self._roots = np.diff(self._ties.points), np.sqrt(self._ties.counts)
        self._lines = np.linalg.qr(np.vander(self._ties.points - x.mean(), 2) * self._roots[:, None])[0]
        knots = np.arange(0, distinct - 2, 1 + distinct // FIRST_KNOTS)
        self._first = knots, self._hinges(knots)

    def project(self, y: ArrayLike) -> Array:
        return self._ties.spread(self._fit(self._ties.means(self.batch(y))))

    def certify(self, y: Array) -> Certificate:
        means = self._ties.means(y)
        fit = self._fit(means)
        # Any nonnegative mix of the constraints lies in the polar cone, and so does any contrast within ties.
        multipliers, slopes = np.zeros(fit.shape), np.zeros((len(fit), fit.shape[1] + 1))
        multipliers[:, 1:-1] = np.maximum(-self._gains(means - fit), 0)
        slopes[:, 1:-1] = (multipliers[:, 1:] - multipliers[:, :-1]) / self._gaps
        polar = (slopes[:, :-1] - slopes[:, 1:]) / self._ties.counts
        return Certificate(self._ties.spread(fit), y - self._ties.spread(means - polar), np.zeros(len(y)))

    def _gains(self, residual: Array) -> Array:
        """The inner product of the residual with the hinge (x_j - x)_+, at each interior point."""
        sums = (residual[:, :-2] * self._ties.counts[:-2]).cumsum(axis=1)
        sums *= self._gaps[:-1]
        return sums.cumsum(axis=1)

    def _hinges(self, knots: Array) -> Array:
        """At these interior points, as unit columns: weighted by the counts, and without their affine part."""
        x = self._ties.points
        # One that rises towards the nearer end does not cancel against a line.
        sides = np.where(2 * x[knots + 1] < x[0] + x[-1], 1, -1)
        columns = np.maximum((x[knots + 1] - x[:, None]) * sides, 0) * self._roots[:, None]
        columns -= self._lines @ (self._lines.T @ columns)
        return columns / norms(columns.T)

    def _fit(self, y: Array) -> Array:
        if y.shape[1] < 3:
            return y
        z = y * self._roots
        z -= z @ self._lines @ self._lines.T
        knots, columns = self._first
        if len(knots) < y.shape[1] - 2:
            return y - np.array([self._residual(row) for row in z]) / self._roots
        kinks = np.array([nnls(columns, row, maxiter=100 * len(knots))[0] for row in z])
        return y - (z - kinks @ columns.T) / self._roots

    def _residual(self, z: Array) -> Array:
        """Of nonnegative least squares on hinges, for a large design. A round adds those that gain most locally."""
        knots, columns = self._first
        for _ in range(MAX_ROUNDS):
            kinks = nnls(columns, z, maxiter=100 * len(knots))[0]
            residual = z - columns @ kinks
            gains = self._gains((residual / self._roots)[None])[0]
            # The gain at a knot is at most zero but for rounding, so it measures the rounding.
            noise = max(4 * gains[knots].max(), 1e-15 * self._gaps.sum() * (np.abs(z) @ self._roots))
            peaks = np.flatnonzero((gains > noise) & (gains == maximum_filter1d(gains, 3)))
            if not len(peaks):
                break
            columns = self._hinges(knots := np.r_[knots[kinks > 0], peaks])
        return residual
