"""The smoothing spline in floats, in time and memory proportional to the number of observations."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import PPoly
from scipy.linalg import solve_banded

from theorems.classes.arrays import Ties, array, positive


def smoothing_spline(x: ArrayLike, y: ArrayLike, penalty: float, weight: float | None = None) -> PPoly:
    """The minimiser of  weight * sum (y_i - f(x_i))^2 + penalty * integral of f''^2; the weight defaults to 1/n.

    Points may be tied and in any order. Several rows y give a spline with one value for each.
    """
    x = array(x, "x", 1)
    y = array(y, "y", 1, 2, length=len(x))
    ties = Ties(x)
    if len(ties.points) < 2:
        raise ValueError("x must hold two distinct points, or the minimiser is not unique")
    span = np.ptp(x)
    stiffness = positive(penalty, "penalty") / (1 / len(x) if weight is None else positive(weight, "weight")) / span**3
    # The unknowns are f, f', and stiffness times f'' and f''', just right of each point, on a design of span one.
    # Taylor's formula links neighbours. Unlike Reinsch's equations it divides by no gap, so near ties do no harm.
    h, size = np.diff(ties.points) / span, 4 * len(ties.points)
    band, right = np.zeros((5, size)), np.zeros((size, y.size // len(x)))

    def put(row: np.ndarray | int, column: np.ndarray | int, value: ArrayLike) -> None:
        band[2 + row - column, column] = value

    start = 4 * np.arange(len(h))
    taylor = [np.ones_like(h), h, h**2 / 2, h**3 / 6]
    for order in range(4):
        row = start + 2 + order
        put(row, start + 4 + order, -1)
        for higher in range(order, 4):
            put(row, start + higher, taylor[higher - order] / (stiffness if order < 2 <= higher else 1))
    # The third derivative jumps by the residual. It and the second are zero outside the design.
    jumps = np.arange(1, size, 4)
    put(jumps, jumps - 1, -ties.counts)
    right[jumps] = -(ties.means(np.atleast_2d(y)) * ties.counts).T
    put(np.array([0, 1, size - 2, size - 1]), np.array([2, 3, size - 2, size - 1]), -1)
    derivatives = solve_banded((2, 2), band, right).reshape(len(ties.points), 4, *y.shape[:-1])
    units = np.array([1, span, 2 * stiffness * span**2, 6 * stiffness * span**3])
    pieces = np.moveaxis((np.moveaxis(derivatives, 1, -1) / units), -1, 0)
    left_tail = np.zeros_like(pieces[:, :1])
    left_tail[0], left_tail[1] = pieces[0, 0] - span * pieces[1, 0], pieces[1, 0]
    pieces[2:, -1] = 0
    breaks = np.r_[x.min() - span, ties.points, x.max() + span]
    return PPoly(np.concatenate([left_tail, pieces], axis=1)[::-1], breaks)
