"""The exact minimiser of  weight * sum (y_i - f(x_i))^2 + penalty * integral of f''^2  on [0, 1].

It is sought among functions that are only C^1, of degree above three, with more knots than observations.
That it comes out as a natural cubic spline is then an outcome, and not an assumption.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

from flint import fmpq, fmpq_mat, fmpq_poly

from theorems.estimators.piecewise import Piecewise
from theorems.estimators.rationals import Vector, column, diagonal, dot, positive, rational, solve, vector


def roughness(f: Piecewise) -> fmpq:
    return (f.derivative(2) ** 2).integral()


class SplineSpace:
    """The C^1 piecewise polynomials of a degree on [0, 1], with knots at the design points and halfway between them.

    The coordinates are f(0), f'(0), and the Legendre coefficients of f'' on each cell.
    """

    def __init__(self, x: Any, degree: int = 5) -> None:
        if degree < 3:
            raise ValueError(f"degree must be at least 3 for the space to hold the minimiser, not {degree}")
        self.x = vector(x, "x")
        if outside := [point for point in self.x if not 0 <= point <= 1]:
            raise ValueError(f"x must lie in [0, 1], unlike {outside[0]}; rescale the design")
        knots = sorted({fmpq(0), *self.x, fmpq(1)})
        self.breaks = sorted([*knots, *((a + b) / 2 for a, b in pairwise(knots))])
        self._per_cell = degree - 1
        self._curvatures = [
            (a, b, fmpq_poly.legendre_p(k)(fmpq_poly([-a - b, 2]) / (b - a)))
            for a, b in pairwise(self.breaks)
            for k in range(self._per_cell)
        ]
        self.dimension = 2 + len(self._curvatures)

    def function(self, coordinates: Any) -> Piecewise:
        value, slope, *rest = vector(coordinates, "coordinates", self.dimension)
        terms = [c * curvature for c, (_, _, curvature) in zip(rest, self._curvatures, strict=True)]
        pieces = [sum(terms[k : k + self._per_cell]) for k in range(0, len(terms), self._per_cell)]
        return Piecewise(self.breaks, pieces).antiderivative(slope).antiderivative(value)

    @cached_property
    def evaluation(self) -> list[list[fmpq]]:
        """The value of each basis function (column) at each design point (row)."""
        table = [[fmpq(1), x] for x in self.x]
        for a, b, curvature in self._curvatures:
            # Design points are breaks, so f(x) = integral of (x - t) f''(t) takes a cell whole or not at all.
            mass, moment = curvature.integral(), curvature.left_shift(1).integral()
            beyond = fmpq_poly([moment(a) - moment(b), mass(b) - mass(a)])
            for row, x in zip(table, self.x, strict=True):
                row.append(beyond(x) if x >= b else fmpq())
        return table

    @cached_property
    def roughnesses(self) -> list[fmpq]:
        """The roughness of each basis function. Legendre polynomials are orthogonal, so there are no cross terms."""
        return [fmpq(), fmpq(), *((b - a) / (2 * curvature.degree() + 1) for a, b, curvature in self._curvatures)]

    def quadratic_form(self, penalty: Any, weight: Any = None) -> fmpq_mat:
        """The matrix of  weight * sum f(x_i)^2 + penalty * roughness(f): definite when the minimiser is unique."""
        values = fmpq_mat(self.evaluation)
        fit = self._weight(weight) * values.transpose() * values
        return fit + rational(penalty, "penalty") * diagonal(self.roughnesses)

    def fit(self, y: Any, penalty: Any, weight: Any = None) -> "SplineFit":
        y, penalty, weight = vector(y, "y", len(self.x)), positive(penalty, "penalty"), self._weight(weight)
        if len(set(self.x)) < 2:
            raise ValueError("x must hold two distinct points, or the minimiser is not unique")
        # The normal equations say that the curvature coordinates are `spread` times the scaled residuals, and that
        # the residuals are orthogonal to 1 and x. That leaves n + 2 unknowns: those residuals, f(0) and f'(0).
        curved = [row[2:] for row in self.evaluation]
        spread = diagonal([1 / r for r in self.roughnesses[2:]]) * fmpq_mat(curved).transpose()
        kernel = fmpq_mat(curved) * spread + diagonal([penalty / weight] * len(y))
        equations = [[*row, 1, x] for row, x in zip(kernel.tolist(), self.x, strict=True)]
        *residuals, value, slope = solve([*equations, [1] * len(y) + [0, 0], [*self.x, 0, 0]], [*y, 0, 0])
        function = self.function([value, slope, *(spread * column(residuals)).entries()])
        return SplineFit(self, y, penalty, weight, function)

    def _weight(self, weight: Any) -> fmpq:
        return fmpq(1, len(self.x)) if weight is None else positive(weight, "weight")


@dataclass(frozen=True)
class SplineFit:
    space: SplineSpace
    y: Vector
    penalty: fmpq
    weight: fmpq
    function: Piecewise

    @property
    def fitted(self) -> Vector:
        return tuple(map(self.function, self.space.x))

    def objective(self, f: Piecewise) -> fmpq:
        residuals = [y - f(x) for x, y in zip(self.space.x, self.y, strict=True)]
        return self.weight * dot(residuals, residuals) + self.penalty * roughness(f)


def exact_spline(x: Any, y: Any, penalty: Any, weight: Any = None, degree: int = 5) -> SplineFit:
    """The smoothing spline in rationals. The weight of the squared residuals defaults to 1/n."""
    return SplineSpace(x, degree).fit(y, penalty, weight)


def affine_fit(x: Any, y: Any) -> Piecewise:
    """The least-squares line on [0, 1]; the constant one if all the points are tied."""
    x = vector(x, "x")
    y = vector(y, "y", len(x))
    features: Sequence[Vector] = [(fmpq(1),) * len(x), x]
    return Piecewise.polynomial(solve([[dot(u, v) for v in features] for u in features], [dot(u, y) for u in features]))
