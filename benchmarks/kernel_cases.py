"""Each convex class beside its statement in cvxpy and, where a library has one, a ready-made projection.

The benchmark times the simulated ones, and the tests use the cvxpy statements as an independent check.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import cvxpy as cp
import numpy as np
import piqp
from scipy import sparse
from scipy.interpolate import BSpline
from scipy.optimize import brentq, nnls

import theorems as th
from theorems.classes.arrays import Array

# The largest design that `check` simulates. On these it gives the smooth class four cells.
SIMULATED_SIZE = 8


class Case(NamedTuple):
    cls: Any
    member: cp.Expression  # A general member of the class, under the constraints.
    constraints: list[cp.Constraint]
    ready: tuple[str, Callable[[], Callable[[Array], Array]]] | None = None  # A name, and a set-up for the call.


def design(n: int, rng: np.random.Generator) -> Array:
    """Sorted points of [0, 1], one in the middle half of each of n equal cells."""
    return (np.arange(n) + rng.uniform(0.25, 0.75, n)) / n


def subspace(n: int, rng: np.random.Generator) -> Case:
    x = design(n, rng)
    return Case(th.Subspace.polynomials(x, 4), np.vander(x, 4) @ cp.Variable(4), [])


def segment(n: int, rng: np.random.Generator) -> Case:
    t = cp.Variable()
    return Case(th.Segment(np.full(n, -0.1), np.full(n, 0.4)), t * np.ones(n), [t >= -0.1, t <= 0.4])


def ball(n: int, rng: np.random.Generator) -> Case:
    h = cp.Variable(n)
    return Case(th.Ball(n, n**0.5 / 2), h, [cp.norm(h) <= n**0.5 / 2])


def box(n: int, rng: np.random.Generator) -> Case:
    h, width = cp.Variable(n), rng.uniform(0.05, 0.5, n)
    return Case(th.Box(-width, width), h, [h >= -width, h <= width])


def l1_ball(n: int, rng: np.random.Generator) -> Case:
    h = cp.Variable(n)
    return Case(th.L1Ball(n, n / 8), h, [cp.norm1(h) <= n / 8])


def circular_cone(n: int, rng: np.random.Generator) -> Case:
    h = cp.Variable(n)
    return Case(th.CircularCone(np.eye(n)[0], 0.5), h, [cp.norm(h[1:]) <= np.tan(0.5) * h[0]])


def tube(n: int, rng: np.random.Generator) -> Case:
    h = cp.Variable(n)
    return Case(th.Tube(np.eye(n)[0], 0.3), h, [cp.norm(h[1:]) <= 0.3])


def ellipsoid(n: int, rng: np.random.Generator) -> Case:
    x, c = design(n, rng), cp.Variable(n)
    gram = np.minimum.outer(x, x)
    values, vectors = np.linalg.eigh(gram)

    def project(y: Array) -> Array:
        z = y @ vectors
        pull = values * z**2

        def excess(multiplier: float) -> float:
            return pull @ (values + multiplier) ** -2 - 1

        multiplier = brentq(excess, 0, np.sqrt(pull.sum())) if excess(0) > 0 else 0
        return vectors @ (z * values / (values + multiplier))

    root = vectors * np.sqrt(values)
    return Case(th.Ellipsoid.kernel_ball(gram), root @ c, [cp.norm(c) <= 1], ("brentq", lambda: project))


def convex_1d(n: int, rng: np.random.Generator) -> Case:
    x, h = design(n, rng), cp.Variable(n)
    line = np.linalg.qr(np.vander(x, 2))[0]
    hinges = np.maximum(x[:, None] - x[1:-1], 0)
    hinges -= line @ (line.T @ hinges)

    def project(y: Array) -> Array:
        return line @ (y @ line) + hinges @ nnls(hinges, y)[0]

    return Case(th.ConvexCurves(x), h, [cp.diff(cp.diff(h) / np.diff(x)) >= 0], ("nnls", lambda: project))


def convex_2d(n: int, rng: np.random.Generator) -> Case:
    x, h, z = np.unique(rng.random((n, 2)), axis=0), cp.Variable(n), cp.Variable((n, 2))
    cls, (i, j) = th.ConvexSurfaces(x), np.nonzero(1 - np.eye(n))
    return Case(cls, h, [h[j] >= h[i] + cp.sum(cp.multiply(z[i], x[j] - x[i]), axis=1)])


def smooth(n: int, rng: np.random.Generator) -> Case:
    cells = 4 if n <= SIMULATED_SIZE else 32
    size = cells + 2
    x, c = design(n, rng), cp.Variable(size)
    splines = BSpline(np.pad(np.linspace(0, 1, cells + 1), 2, mode="edge"), np.eye(size), 2)
    values = sparse.csc_matrix(splines(x))
    rows = sparse.csc_matrix(np.vstack([splines.derivative(k).c[: size - k] for k in (1, 2)]))

    def set_up() -> Callable[[Array], Array]:
        solver, one, transposed = piqp.SparseSolver(), np.ones(rows.shape[0]), values.T.tocsr()
        solver.setup((values.T @ values).tocsc(), np.zeros(size), None, None, rows, -one, one, -one[:size], one[:size])

        def project(y: Array) -> Array:
            solver.update(c=-(transposed @ y))
            solver.solve()
            return values @ solver.result.x

        return project

    constraints = [c <= 1, c >= -1, rows @ c <= 1, rows @ c >= -1]
    return Case(th.SmoothClass(x, cells=cells), values @ c, constraints, ("PIQP", set_up))


def lipschitz(n: int, rng: np.random.Generator) -> Case:
    x, h = design(n, rng), cp.Variable(n)
    return Case(th.LipschitzClass(x), h, [h <= 1, h >= -1, cp.diff(h) <= np.diff(x), cp.diff(h) >= -np.diff(x)])


def additive(n: int, rng: np.random.Generator) -> Case:
    """Three coordinates, each with a ball of six cosine coefficients."""
    k = np.arange(1, 7)
    features = [np.cos(np.pi * np.outer(rng.random(n), k)) / k for _ in range(3)]
    coefficients = [cp.Variable(len(k)) for _ in features]
    cls = th.AdditiveClass([th.Ellipsoid.coefficient_ball(phi, 0.3) for phi in features])
    return Case(cls, np.hstack(features) @ cp.hstack(coefficients), [cp.norm(c) <= 0.3 for c in coefficients])


SIMULATED = [box, l1_ball, ellipsoid, convex_1d, smooth]
CASES = [*SIMULATED, subspace, segment, ball, circular_cone, tube, convex_2d, lipschitz, additive]


def parametrised(problem: Callable[[cp.Parameter], cp.Problem], answer: cp.Expression | None, n: int) -> Callable:
    """A call that solves the problem for one draw, and gives the answer or else the optimal value."""
    draw = cp.Parameter(n)
    compiled = problem(draw)

    def solve(y: Array) -> Array:
        draw.value = y
        # The default solver for quadratic programs stops at about 1e-3.
        value = compiled.solve(solver=cp.CLARABEL)
        return value if answer is None else answer.value

    return solve


def cvxpy_projection(case: Case) -> Callable[[Array], Array]:
    h = case.member
    return parametrised(lambda y: cp.Problem(cp.Minimize(cp.sum_squares(h) - 2 * y @ h), case.constraints), h, h.size)


def cvxpy_supremum(case: Case, radius: float) -> Callable[[Array], Array]:
    """The one-sided localized supremum."""
    h = case.member
    return parametrised(
        lambda g: cp.Problem(cp.Maximize(g @ h), [*case.constraints, cp.norm(h) <= radius]), None, h.size
    )
