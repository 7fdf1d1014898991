"""Smoothness classes on [0, 1], computed through B-splines."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.interpolate import BSpline

from theorems.classes.arrays import FLOATS, Array, Bracket, Ties, count, dots, norms, positive, unit_interval
from theorems.classes.banded_qp import BandedProgram, Solution
from theorems.classes.base import PROPERTIES, FunctionClass
from theorems.classes.secant import Certificate
from theorems.estimators.coding import count_codes
from theorems.geometry import Disc


class _SplineClass(FunctionClass):
    """Functions whose derivatives of order 0 to `degree` are at most `bound` in size.

    A spline of that degree is a member if the B-spline coefficients of each derivative are within the bound. The
    projection is onto these splines. Every member is within `margin` of one, which upper bounds take into account.
    """

    def __init__(self, x: Array, bound: float, breaks: Array, degree: int, margin: float) -> None:
        super().__init__(len(x), PROPERTIES)
        self.bound, self.margin, self._ties = bound, margin, Ties(x)
        self.dimension, self.extent = len(self._ties.points), bound * math.sqrt(len(x))
        self.inscribed, self.resolution = np.array([self.extent]), margin * math.sqrt(len(x))
        knots = np.pad(breaks, degree, mode="edge")
        self._design = bound * BSpline.design_matrix(x, knots, degree)
        derivatives = [sparse.eye_array(self._design.shape[1], format="csr")]
        for order in range(degree, 0, -1):
            knots = knots[1:-1]
            spans = (knots[order:] - knots[:-order]) / order
            derivatives.append(sparse.diags_array(1 / spans) @ (derivatives[-1][1:] - derivatives[-1][:-1]))
        hessian = (self._design.T @ self._design).tocsr()
        self._program = BandedProgram(hessian, sparse.vstack(derivatives, format="csr"), degree)

    def project(self, y: ArrayLike) -> Array:
        return self._solve(self.batch(y))[0]

    def certify(self, y: Array) -> Certificate:
        member, solution = self._solve(y)
        return Certificate(member, y - member, self._support(y - member, solution.multipliers))

    def one_sided_supremum(self, g: Array, radius: float) -> Bracket:
        member, solution = self._solve(g, radius)
        radial = solution.weight[:, None] * member
        upper = self._support(g - radial, solution.multipliers) + radius * norms(radial)
        return Bracket(dots(g, Disc(FLOATS, radius).nearest(member)), upper)

    def _solve(self, y: Array, radius: float | None = None) -> tuple[Array, Solution]:
        solution = self._program.solve(self._design.T @ y.T, radius)
        return (self._design @ solution.coefficients).T, solution

    def _support(self, u: Array, multipliers: Array) -> Array:
        """A bound on <u, f> over the whole class, whatever the multipliers."""
        # <u, Bc> = <multipliers, Ac> + <leftover, c>, and no entry of Ac or of c exceeds one.
        leftover = self._design.T @ u.T - self._program.constraints.T @ multipliers
        on_splines = np.abs(multipliers).sum(axis=0) + np.abs(leftover).sum(axis=0)
        return on_splines + self.margin * np.abs(self._ties.means(u)) @ self._ties.counts


class SmoothClass(_SplineClass):
    """The C^{1,1} class: |f| and |f'| at most `bound`, and f' Lipschitz with that constant.

    The margin is C h^2 / 8 for cells of width h. Take as coefficients the values of f at the Greville points g_j.
    Their divided differences are means of f' and f'', so they meet the constraints. The B-splines at x are weights
    under which g_j has mean x and variance at most h^2 / 4, so by Taylor the spline errs by at most C/2 times that.
    """

    def __init__(self, x: ArrayLike, bound: float = 1.0, cells: int = 32) -> None:
        bound, cells = positive(bound, "bound"), count(cells, "cells")
        super().__init__(unit_interval(x, "x"), bound, np.linspace(0, 1, cells + 1), 2, bound / (8 * cells**2))

    def entropy_bounds(self, u: float, radius: float) -> Bracket:
        lower, upper = super().entropy_bounds(u, radius)
        # A code of f/C rebuilds it to 3 h^2 / 2, so members that share a code are within 3 h^2 C of each other.
        cells = math.ceil(math.sqrt(3 * self.extent / u))
        return Bracket(lower, min(upper, math.log(count_codes(cells, 1))) if cells < upper else upper)


class LipschitzClass(_SplineClass):
    """|f| at most `bound`, and f Lipschitz with that constant. With knots at the design points there is no margin."""

    def __init__(self, x: ArrayLike, bound: float = 1.0) -> None:
        x, bound = unit_interval(x, "x"), positive(bound, "bound")
        # Knots a hair apart would ruin the conditioning, so they are rounded, at the price of a margin.
        knots = np.unique(np.r_[0, x.round(6), 1])
        exact = np.unique(np.r_[0, x, 1])
        crowded = np.diff(exact).min() < 1e-6
        super().__init__(x, bound, knots if crowded else exact, 1, bound * 1e-6 * crowded)
