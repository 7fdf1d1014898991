"""Ellipsoids: the balls of a kernel space or of coefficients, seen at the design points."""

import math

import numpy as np
from numpy.typing import ArrayLike

from theorems.classes.arrays import Array, Bracket, array, dots, norms, positive
from theorems.classes.base import PROPERTIES, FunctionClass
from theorems.classes.elementary import singular_directions
from theorems.classes.secant import Certificate, convex_supremum


def orthonormal_rows(directions: ArrayLike | None, number: int) -> Array:
    """That many orthonormal vectors: the given ones, checked, or else the coordinate axes."""
    rows = np.eye(number) if directions is None else array(directions, "directions", 2)
    if len(rows) != number or not np.allclose(rows @ rows.T, np.eye(number), rtol=0, atol=1e-13):
        raise ValueError(f"directions must be {number} orthonormal rows")
    return rows


class Ellipsoid(FunctionClass):
    """The sums of c_j axes[j] directions[j] with |c| <= 1. Semi-axes may be zero."""

    def __init__(self, axes: ArrayLike, directions: ArrayLike | None = None) -> None:
        axes = array(axes, "axes", 1)
        if axes.min() < 0:
            raise ValueError(f"axes must not be negative, unlike {axes.min()}")
        self.directions = orthonormal_rows(directions, len(axes))[axes > 0]
        super().__init__(self.directions.shape[1], PROPERTIES)
        self.axes = self.inscribed = axes[axes > 0]
        self.dimension, self.extent = len(self.axes), float(axes.max())

    @classmethod
    def kernel_ball(cls, gram: ArrayLike, radius: float = 1.0) -> "Ellipsoid":
        """The values at the design of the functions with kernel norm at most `radius`."""
        gram, radius = array(gram, "gram", 2), positive(radius, "radius")
        if gram.shape != gram.T.shape or np.abs(gram - gram.T).max() > 1e-12 * np.abs(gram).max():
            raise ValueError("gram must be a symmetric matrix")
        values, vectors = np.linalg.eigh(gram)
        noise = len(gram) * np.finfo(float).eps * np.abs(values).max()
        if values[0] < -10 * noise:
            raise ValueError(f"gram must be positive semidefinite, but has the eigenvalue {values[0]}")
        ball = cls(radius * np.sqrt(np.where(values > noise, values, 0)), vectors.T)
        # A perturbation of the Gram matrix moves its square root by at most this.
        ball.uncertainty = radius * noise / math.sqrt(max(values[0], noise)) if noise else 0.0
        return ball

    @classmethod
    def coefficient_ball(cls, design: ArrayLike, radius: float = 1.0) -> "Ellipsoid":
        """The vectors design @ beta with |beta| <= radius."""
        values, vectors = singular_directions(design)
        if not len(values):
            return cls([0], np.eye(1, vectors.shape[1]))
        ball = cls(positive(radius, "radius") * values, vectors)
        ball.uncertainty = ball.extent * max(np.shape(design)) * float(np.finfo(float).eps)
        return ball

    def project(self, y: ArrayLike) -> Array:
        return self._project_coordinates(self.batch(y) @ self.directions.T) @ self.directions

    def certify(self, y: Array) -> Certificate:
        member, _, support = self._certify_coordinates(y @ self.directions.T)
        member = member @ self.directions
        return Certificate(member, y - member, support)

    def one_sided_supremum(self, g: Array, radius: float) -> Bracket:
        return convex_supremum(lambda z, _: self._certify_coordinates(z), g @ self.directions.T, radius)

    def entropy_bounds(self, u: float, radius: float) -> Bracket:
        lower, upper = super().entropy_bounds(u, radius)
        # The axes below u/2 add at most u/2, at right angles to a cover of the others at radius u sqrt(3)/2.
        long_axes = np.count_nonzero(self.axes > u / 2)
        return Bracket(lower, min(upper, long_axes * math.log1p(4 * min(radius, self.extent) / (u * math.sqrt(3)))))

    def _certify_coordinates(self, z: Array) -> Certificate:
        member = self._project_coordinates(z)
        normal = z - member
        return Certificate(member, normal, norms(normal * self.axes))

    def _project_coordinates(self, z: Array) -> Array:
        """The projection is a^2 z / (a^2 + m), for the least m >= 0 at which c = a z / (a^2 + m) has |c| <= 1."""
        # A column for each draw keeps numpy's inner loops long when the axes are few.
        axes = self.axes[:, None]
        squares, pull = axes**2, np.multiply(axes, z.T, order="C")
        # 1/|c| is concave in m, so Newton's method climbs to the root from any start below it.
        multiplier = (np.abs(pull) - squares).max(axis=0, initial=0)
        for _ in range(100):
            inverse = np.reciprocal(squares + multiplier)
            c = pull * inverse
            size = np.maximum(norms(c.T), 1)
            if size.max() < 1 + 1e-13:
                break
            inverse *= c
            multiplier += (size - 1) * size**2 / np.where(size > 1, dots(inverse.T, c.T), 1)
        c *= axes
        c /= size
        return c.T
