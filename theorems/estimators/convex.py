"""Whether values at design points come from a convex function, with an exact certificate either way."""

from collections.abc import Sized
from dataclasses import dataclass
from typing import Any, ClassVar

from flint import fmpq, fmpq_mat

from theorems.estimators.rationals import Vector, column, dot, echelon, rows, solve, vector


@dataclass(frozen=True)
class ConvexInterpolant:
    """The maximum of the planes through (points[i], values[i]) with slopes subgradients[i]."""

    feasible: ClassVar[bool] = True
    points: tuple[Vector, ...]
    values: Vector
    subgradients: tuple[Vector, ...]

    def planes(self, x: Any) -> Vector:
        """The height of each plane at a point, which in one dimension may be a number."""
        point = vector(x if isinstance(x, Sized) else [x], "x", len(self.points[0]))
        return tuple(
            a + dot(z, point) - dot(z, p) for p, a, z in zip(self.points, self.values, self.subgradients, strict=True)
        )

    def __call__(self, x: Any) -> fmpq:
        return max(self.planes(x))

    def verify(self) -> bool:
        """Whether a_j >= a_i + <z_i, x_j - x_i> for all i and j."""
        return all(self(point) == value for point, value in zip(self.points, self.values, strict=True))


@dataclass(frozen=True)
class FarkasCertificate:
    """Weights that average the design to points[index], and the values to less than values[index].

    Summing the inequalities a_j >= a_i + <z, x_j - x_i> with these weights cancels z and leaves 0 >= gap.
    """

    feasible: ClassVar[bool] = False
    points: tuple[Vector, ...]
    values: Vector
    index: int
    weights: Vector

    @property
    def gap(self) -> fmpq:
        return self.values[self.index] - dot(self.weights, self.values)

    def verify(self) -> bool:
        mean = tuple(dot(self.weights, coordinate) for coordinate in zip(*self.points, strict=True))
        return min(self.weights) >= 0 and sum(self.weights) == 1 and mean == self.points[self.index] and self.gap > 0


def convex_interpolation(x: Any, values: Any) -> ConvexInterpolant | FarkasCertificate:
    """Subgradients for the values at the points x (numbers, or the rows of a matrix), or a proof that none exist."""
    points = rows(x, "x")
    values = vector(values, "values", len(points))
    subgradients = []
    for i in range(len(points)):
        support = _support(points, values, i)
        if isinstance(support, FarkasCertificate):
            return support
        subgradients.append(support)
    return ConvexInterpolant(points, values, tuple(subgradients))


def _support(points: tuple[Vector, ...], values: Vector, i: int) -> Vector | FarkasCertificate:
    """The simplex method on: minimise sum w_j (a_j - a_i) over w >= 0, with sum w_j (x_j - x_i) held fixed.

    At an optimum the dual solution is a subgradient at x_i. An unbounded ray is a certificate.
    """
    ones = column([fmpq(1)] * len(points))
    steps = fmpq_mat([list(point) for point in points]) - ones * column(points[i]).transpose()
    rises = column(values) - ones * values[i]
    step = steps.tolist()
    basis = echelon(steps.transpose())[1]
    weights = [fmpq(1)] * len(basis)
    while True:
        z = solve([step[j] for j in basis], [rises[j, 0] for j in basis]) if basis else (fmpq(),) * len(points[i])
        slacks = (rises - steps * column(z)).entries()
        if (worst := min(slacks)) >= 0:
            return z
        # Bland's rule at degenerate vertices rules out cycling.
        entering = slacks.index(worst) if all(weights) else next(j for j, slack in enumerate(slacks) if slack < 0)
        rates = solve([[step[j][k] for j in basis] for k in range(len(z))], step[entering])
        blocking = [(weights[k] / rate, basis[k], k) for k, rate in enumerate(rates) if rate > 0]
        if not blocking:
            ray = {entering: fmpq(1)} | {j: -rate for j, rate in zip(basis, rates, strict=True)}
            total = sum(ray.values())
            return FarkasCertificate(points, values, i, tuple(ray.get(j, 0) / total for j in range(len(points))))
        length, _, leaving = min(blocking)
        weights = [weight - length * rate for weight, rate in zip(weights, rates, strict=True)]
        basis[leaving], weights[leaving] = entering, length
