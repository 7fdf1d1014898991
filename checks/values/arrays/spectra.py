"""What rests on eigenvalues: the order of symmetric matrices, operator norms and functions of a matrix."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from flint import acb, acb_mat, arb, arb_mat, fmpq, fmpq_mat

from checks.values.arrays import linear
from checks.values.arrays.linear import Array, all_exact, as_matrix, as_square, matmul
from checks.values.evaluate import Value
from checks.values.functions import log, power, sqrt
from checks.values.judgement import OPEN, Judgement, order
from checks.values.numbers import (
    HALF,
    LESS,
    ZERO,
    Number,
    Undefined,
    Unknown,
    Varying,
    ball,
    compare,
    is_exact,
    is_infinite,
    kept,
    maximum,
    midpoint,
    minimum,
    reciprocal,
    whole,
)
from checks.values.work import spend

_LONGEST_POWER = 4096


def _roots(matrix: Array) -> list[tuple[Number, int]]:
    """The distinct eigenvalues of a rational matrix with their multiplicities, exact where they are rational."""
    roots: list[tuple[Number, int]] = []
    spend(8 + len(matrix) ** 3 // 4)
    for factor, count in fmpq_mat(matrix.tolist()).charpoly().factor()[1]:
        found = [] if factor.degree() == 1 else factor.complex_roots()
        if any(root.imag != 0 for root, _ in found):
            raise Unknown("this matrix has complex eigenvalues")
        roots += [(root.real, count) for root, _ in found] or [(-fmpq(factor[0]) / factor[1], count)]
    return roots


def _require_symmetry(matrix: Array) -> None:
    if not linear.is_symmetric(matrix):
        raise Unknown("this is computed for symmetric matrices only")


def eigenvalues(value: Value) -> list[Number]:
    """In increasing order. For balls, by Weyl's inequality around the symmetric matrix of midpoints."""
    matrix, error = as_square(value), ZERO
    if not all_exact(matrix):
        _require_symmetry(matrix)
        centre = linear.entrywise(midpoint, (matrix + matrix.T) * HALF)
        centre = np.triu(centre) + np.triu(centre, 1).T
        matrix, error = centre, arb(0, sum((abs(ball(entry)) for entry in (matrix - centre).flat), arb(0)).upper())
    return sorted((root + error for root, count in _roots(matrix) for _ in range(count)), key=midpoint)


def singular_values(value: Value) -> list[Number]:
    """In increasing order. Those of a random matrix stay terms in its entries."""
    matrix = as_matrix(value)
    if min(matrix.shape) == 1:
        return [linear.norm(matrix)]
    terms = [kept("singular", k, len(matrix), *matrix.flat) for k in range(min(matrix.shape))]
    if terms[0] is not None:
        return terms
    gram = matmul(matrix, matrix.T) if matrix.shape[0] <= matrix.shape[1] else matmul(matrix.T, matrix)
    return [sqrt(maximum(square, ZERO)) for square in eigenvalues(gram)]


def extreme(values: list[Number], *, largest: bool) -> Number:
    """Of eigenvalues or singular values. Balls that overlap may be out of order."""
    return values[-largest] if isinstance(values[0], Varying) else (maximum if largest else minimum)(*values)


def operator_norm(value: Array, p: Number | None = None) -> Number:
    if p is None or (is_exact(p) and p == 2):
        return extreme(singular_values(value), largest=True)
    if not (is_infinite(p) or (is_exact(p) and p == 1)):
        raise Unknown("this operator norm has no closed form")
    return maximum(*(linear.norm(line, 1) for line in (value if is_infinite(p) else value.T)))


def _alternates(form: Array, *, strictly: bool) -> bool:
    """The roots of a real-rooted polynomial are nonnegative just when its coefficients alternate."""
    spend(len(form) ** 3 // 4)
    coefficients = fmpq_mat(form.tolist()).charpoly().coeffs()
    signed = [-c if k % 2 else c for k, c in enumerate(reversed(coefficients))]
    return all(c > 0 if strictly else c >= 0 for c in signed)


def is_definite(form: Array, *, strictly: bool) -> bool:
    """Whether a symmetric matrix is surely positive definite, or semidefinite."""
    return _alternates(form, strictly=strictly) if all_exact(form) else definite(form, strictly=strictly).true


def definite(difference: Value, *, strictly: bool) -> Judgement:
    """Authors differ on a matrix that is not symmetric, so it is only ever judged by failing as a quadratic form."""
    matrix = as_square(difference)
    form = (matrix + matrix.T) * HALF
    if all_exact(form):
        result = Judgement(_alternates(form, strictly=strictly))
    else:
        result = order("gt" if strictly else "ge", eigenvalues(form)[0], ZERO)
    if result.holds and not linear.is_symmetric(matrix):
        return OPEN
    scale = max(abs(midpoint(entry)) for entry in form.flat) or 1
    least = abs(np.linalg.eigvalsh([[float(midpoint(entry) / scale) for entry in row] for row in form])[0])
    return replace(result, margin=float(least if result.holds else -least))


def _by_sylvester(function: Callable[[Number], Number], matrix: Array) -> Array:
    """Of a rational matrix that has real eigenvalues and a basis of eigenvectors."""
    unit, roots = linear.identity(len(matrix)), [root for root, _ in _roots(matrix)]
    total = unit * ZERO
    for root in roots:
        term = unit * function(root)
        for other in roots:
            if other is not root:
                term = matmul(term, matrix - unit * other) * reciprocal(root - other)
        total = total + term
    return total


def _by_eigenvectors(function: Callable[[acb], acb], matrix: Array) -> Array:
    """Of any matrix with distinct eigenvalues, none of them on the branch cut."""
    spend(4 * len(matrix) ** 3)
    roots, left, right = acb_mat(linear.entrywise(ball, matrix).tolist()).eig(left=True, right=True, nonstop=True)
    if not all(root.is_finite() and (root.real > 0 or root.imag != 0) for root in roots):
        raise Unknown("this function of a matrix needs eigenvalues that are distinct, and not negative or zero")
    scaled = acb_mat(
        [[entry * function(root) for entry in row] for root, row in zip(roots, left.tolist(), strict=True)]
    )
    return linear.array((right * scaled).real.tolist())


def _principal(value: Value, exponent: Number | None) -> Array:
    """The principal power of a matrix, or with no exponent its principal logarithm."""
    matrix = as_square(value)
    if all_exact(matrix) and (linear.is_symmetric(matrix) or _is_like_a_positive_diagonal(matrix)):
        return _by_sylvester(log if exponent is None else lambda root: power(root, exponent), matrix)
    return _by_eigenvectors(acb.log if exponent is None else lambda root: root ** ball(exponent), matrix)


def _is_like_a_positive_diagonal(matrix: Array) -> bool:
    roots = fmpq_mat(matrix.tolist()).minpoly().complex_roots()
    return all(count == 1 and root.imag == 0 and root.real >= 0 for root, count in roots)


def matrix_power(matrix: Array, exponent: Number) -> Array:
    if not is_exact(exponent) or fmpq(exponent).q != 1:
        return _principal(matrix, exponent)
    count, square = whole(exponent), as_square(matrix)
    if abs(count) > _LONGEST_POWER:
        raise Unknown("this power of a matrix is too high")
    result, square = linear.identity(len(square)), linear.inverse(square) if count < 0 else square
    for k, bit in enumerate(reversed(f"{abs(count):b}")):
        square = matmul(square, square) if k else square
        result = matmul(result, square) if bit == "1" else result
    return result


def geometric_series(matrix: Array) -> Array:
    """The sum of all its powers from the identity on."""
    matrix = as_square(matrix)
    if all_exact(matrix):
        spend(8 + len(matrix) ** 3 // 4)
        radius = maximum(*(abs(root) for root, _ in fmpq_mat(matrix.tolist()).charpoly().complex_roots()))
        if not compare(radius, 1) & LESS:
            raise Undefined("this series does not converge")
    else:
        radius = operator_norm(matrix)
    if compare(radius, 1) != LESS:
        raise Unknown("this series may not converge")
    return linear.inverse(linear.identity(len(matrix)) - matrix)


def apply(name: str, function: Callable[[Number], Number], value: Array) -> Array:
    """A named function acts on each entry of a vector, and on the spectrum of a matrix."""
    if min(as_matrix(value).shape) == 1:
        return linear.entrywise(function, value)
    if name == "exp":
        if not all(abs(ball(entry)) < 10**6 for entry in value.flat):
            raise Unknown("this matrix is too large to exponentiate")
        return linear.array(arb_mat([[ball(entry) for entry in row] for row in as_square(value)]).exp().tolist())
    if name not in ("sqrt", "log"):
        raise Unknown(f"{name} of a matrix has more than one reading")
    return _principal(value, HALF if name == "sqrt" else None)
