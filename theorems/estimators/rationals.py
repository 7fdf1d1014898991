"""Reading arrays as rationals, and the linear algebra that flint lacks for singular matrices."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from numbers import Rational, Real
from typing import Any, Protocol, runtime_checkable

from flint import fmpq, fmpq_mat, fmpz

from checks import Undefined, Unsupported

Vector = tuple[fmpq, ...]


class NotExact(ValueError, Unsupported):
    """Bad input to a caller. To a search it is a formula that cannot be computed in rationals."""


class Outside(ValueError, Undefined):
    """Bad input to a caller. To a search it is a formula that has no value."""


def rational(value: Any, name: str) -> fmpq:
    """The number as a rational. A float means the decimal that it prints as: 0.1 is 1/10."""
    if isinstance(value, fmpq | fmpz):
        return fmpq(value)
    if isinstance(value, Rational):
        return fmpq(int(value.numerator), int(value.denominator))
    if isinstance(value, Real) and math.isfinite(value):
        return fmpq(*Fraction(str(value)).as_integer_ratio())
    raise NotExact(f"{name} must be a finite real number, not {value!r}")


def positive(value: Any, name: str) -> fmpq:
    number = rational(value, name)
    if number <= 0:
        raise Outside(f"{name} must be positive, not {value}")
    return number


@runtime_checkable
class _Listable(Protocol):
    """An array of numpy's, of flint's or the like."""

    def tolist(self) -> object: ...


def entries(values: Any, name: str) -> list[Any]:
    """The items of a nonempty sequence, or the rows of a matrix."""
    if not isinstance(values, list | tuple) and isinstance(values, _Listable):
        values = values.tolist()
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise NotExact(f"{name} must be a sequence, not {values!r}")
    if not (items := list(values)):
        raise ValueError(f"{name} must not be empty")
    return items


def vector(values: Any, name: str, length: int | None = None) -> Vector:
    numbers = tuple(rational(value, f"{name}[{i}]") for i, value in enumerate(entries(values, name)))
    if length is not None and len(numbers) != length:
        raise NotExact(f"{name} must have {length} entries, not {len(numbers)}")
    return numbers


def rows(values: Any, name: str) -> tuple[Vector, ...]:
    """The rows of a matrix. A flat sequence is one column."""
    items = entries(values, name)
    if isinstance(items[0], str) or not isinstance(items[0], Iterable):
        return tuple((number,) for number in vector(items, name))
    width = len(entries(items[0], f"{name}[0]"))
    return tuple(vector(row, f"{name}[{i}]", width) for i, row in enumerate(items))


def dot(u: Iterable[fmpq], v: Iterable[fmpq]) -> fmpq:
    return sum((a * b for a, b in zip(u, v, strict=True)), fmpq())


def column(values: Sequence[fmpq]) -> fmpq_mat:
    return fmpq_mat(len(values), 1, list(values))


def diagonal(values: Sequence[fmpq]) -> fmpq_mat:
    matrix = fmpq_mat(len(values), len(values))
    for i, value in enumerate(values):
        matrix[i, i] = value
    return matrix


def echelon(matrix: fmpq_mat) -> tuple[fmpq_mat, list[int]]:
    """The reduced row echelon form, and its pivots: the first columns that span the range."""
    reduced, rank = matrix.rref()
    return reduced, [next(j for j in range(i, matrix.ncols()) if reduced[i, j]) for i in range(rank)]


def solve(equations: Sequence[Sequence[fmpq]], right: Sequence[fmpq]) -> Vector:
    """One solution of a consistent system of any shape and rank, with the free unknowns at zero."""
    unknowns = len(equations[0])
    reduced, pivots = echelon(fmpq_mat([[*row, value] for row, value in zip(equations, right, strict=True)]))
    if unknowns in pivots:
        raise NotExact("the equations have no solution")
    solved = {j: reduced[i, unknowns] for i, j in enumerate(pivots)}
    return tuple(solved.get(j, fmpq()) for j in range(unknowns))


def null_vector(matrix: fmpq_mat) -> Vector | None:
    """A nonzero vector that the matrix annihilates, if there is one."""
    reduced, pivots = echelon(matrix)
    free = next((j for j in range(matrix.ncols()) if j not in pivots), None)
    if free is None:
        return None
    solved = {free: fmpq(1)} | {j: -reduced[i, free] for i, j in enumerate(pivots)}
    return tuple(solved.get(j, fmpq()) for j in range(matrix.ncols()))


def is_positive_semidefinite(symmetric: fmpq_mat) -> bool:
    # A real-rooted polynomial has no negative root exactly when its coefficients alternate in sign.
    return all((-1) ** k * c >= 0 for k, c in enumerate(reversed(symmetric.charpoly().coeffs())))
