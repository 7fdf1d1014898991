"""The smoothing spline on a fixed design, as the linear map that it is."""

import numpy as np
from numpy.typing import ArrayLike

from theorems.classes.arrays import Array, array
from theorems.estimators.smoothing import smoothing_spline


class SplineSmoother:
    """Fits many draws at the cost of one matrix product. The arguments are those of `smoothing_spline`."""

    def __init__(self, x: ArrayLike, penalty: float, weight: float | None = None) -> None:
        x = array(x, "x", 1)
        self.matrix = smoothing_spline(x, np.eye(len(x)), penalty, weight)(x)

    def fit(self, y: ArrayLike) -> Array:
        return array(y, "y", 1, 2, length=len(self.matrix)) @ self.matrix.T
