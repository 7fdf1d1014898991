"""Linear algebra on numpy arrays whose entries are any of our numbers.

A vector is a column. An array with a single entry acts as a number, and a number as such an array.
"""

import operator
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import overload

import numpy as np
from flint import arb, arb_mat, fmpq, fmpq_mat
from typing_extensions import TypeIs

from checks.values.digits import show
from checks.values.functions import absolute, power
from checks.values.judgement import Judgement, every, negation, order
from checks.values.numbers import (
    EQUAL,
    EXACT,
    HALF,
    ONE,
    ZERO,
    Imprecise,
    Number,
    Undefined,
    Unknown,
    Unsupported,
    combined,
    compare,
    is_exact,
    is_infinite,
    is_number,
    is_plain,
    is_scalar,
    is_zero,
    maximum,
    rational,
    reciprocal,
)
from checks.values.protocols import HasInnerProduct, HasSquaredNorm, Normed, Sized, Transposable, Value, carries, offers
from checks.values.work import spend

Array = np.ndarray
Numeric = Number | Array
LARGEST_MATRIX = 256
_FEW_PRODUCTS = 20  # beyond this it pays to hand a product to flint


class Row(np.ndarray):
    """A transposed vector. Times a vector it is a number, whereas a matrix with one row gives a vector."""


def array(rows: Iterable[Value]) -> Array:
    """A vector or a matrix from nested lists. Python integers become rationals, so that division stays exact."""
    exact = np.frompyfunc(lambda entry: rational(entry) if is_exact(entry) else entry, 1, 1)
    return exact(np.array(rows, dtype=object))


def is_array(value: Value) -> TypeIs[Array]:
    return isinstance(value, np.ndarray)


@overload
def scalar(value: Numeric) -> Numeric: ...
@overload
def scalar(value: Value) -> Value: ...
def scalar(value: Value) -> Value:
    """The entry of an array that has only one, and any other value as it is."""
    return value.item() if isinstance(value, np.ndarray) and value.size == 1 else value


def as_number(value: Value) -> Number:
    if is_scalar(value) or is_scalar(value := scalar(value)):
        return value
    raise Unsupported("something else stands where a number should")


def as_numeric(value: Value) -> Numeric:
    return value if is_array(value) else as_number(value)


def as_array(value: Value) -> Array:
    if is_array(value):
        return value
    raise Unsupported("something else stands where a vector or a matrix should")


def shape_of(value: Value) -> tuple[int, ...]:
    """That of anything but an array is empty."""
    return value.shape if is_array(value) else ()


@overload
def entries(values: Iterable[Numeric]) -> list[Number]: ...
@overload
def entries(values: Iterable[Value]) -> Sequence[Value]: ...
def entries(values: Iterable[Value]) -> Sequence[Value]:
    return [entry for value in values for entry in (value.flat if is_array(value) else (value,))]


def numbers_in(value: Value) -> list[Number]:
    return entries([as_numeric(value)])


@overload
def entrywise(function: Callable[[Number], Value], value: Array) -> Array: ...
@overload
def entrywise(function: Callable[[Number], Number], value: Numeric) -> Numeric: ...
@overload
def entrywise(function: Callable[[Value], Value], value: Value) -> Value: ...
def entrywise(function: Callable[..., Value], value: Value) -> Value:
    return np.frompyfunc(function, 1, 1)(value) if is_array(value) else function(value)


def as_matrix(value: Value) -> Array:
    if not is_array(value):
        if not is_scalar(value) and carries(value, Sized):
            raise Unknown("the entries of this vector or matrix are not known")
        return np.full((1, 1), value, dtype=object)
    return np.asarray(value if value.ndim == 2 else value[:, None])


def as_square(value: Value) -> Array:
    matrix = as_matrix(value)
    if matrix.shape[0] != matrix.shape[1]:
        raise Undefined(f"a matrix of shape {matrix.shape} is not square")
    return matrix


def all_exact(matrix: Array) -> bool:
    return EXACT.issuperset(map(type, matrix.flat))


def identity(size: int) -> Array:
    if size > LARGEST_MATRIX:
        raise Unknown("this matrix is too large to write out")
    spend(size * size // 8)
    return np.where(np.eye(size, dtype=bool), ONE, ZERO)


@overload
def transpose(value: Array) -> Array: ...
@overload
def transpose(value: Value) -> Value: ...
def transpose(value: Value) -> Value:
    if not is_array(value):
        return value.transpose() if offers(value, Transposable) else value
    if value.ndim == 1:
        return value[None, :].view(Row)
    return np.asarray(value)[0] if isinstance(value, Row) else value.T


def _aligned(left: Array, right: Array, what: str) -> Array:
    """The right array in the shape of the left, since numpy would spread a column over a row."""
    if left.shape != right.shape and as_matrix(left).shape != as_matrix(right).shape:
        raise Undefined(f"{what} of shapes {left.shape} and {right.shape}")
    return right.reshape(left.shape)


def _is_matrix(value: Value) -> bool:
    return is_array(value) and value.ndim == 2 and min(value.shape) > 1


def _is_nan(value: Value) -> bool:
    return isinstance(value, arb) and value.is_nan()


@overload
def add(left: Numeric, right: Numeric) -> Numeric: ...
@overload
def add(left: Value, right: Value) -> Value: ...
def add(left: Value, right: Value) -> Value:
    if type(left) is fmpq and is_plain(right):
        return left + right
    if is_array(left) and is_array(right):
        right = _aligned(left, right, "a sum")
    elif any(_is_matrix(a) and is_scalar(b) and not is_zero(b) for a, b in ((left, right), (right, left))):
        raise Unsupported("a number is added to a matrix")
    result = combined(operator.add, left, right)
    if _is_nan(result) and is_infinite(left) and is_infinite(right):
        raise Undefined("∞ − ∞")
    return result


@overload
def subtract(left: Numeric, right: Numeric) -> Numeric: ...
@overload
def subtract(left: Value, right: Value) -> Value: ...
def subtract(left: Value, right: Value) -> Value:
    return add(left, combined(operator.neg, right))


@overload
def multiply(left: Number, right: Number) -> Number: ...
@overload
def multiply(left: Numeric, right: Numeric) -> Numeric: ...
@overload
def multiply(left: Value, right: Value) -> Value: ...
def multiply(left: Value, right: Value) -> Value:
    if isinstance(left, fmpq) and isinstance(right, fmpq):
        return left * right
    if is_array(left) and is_array(right):
        return product(left, right)
    if is_infinite(left) or is_infinite(right):
        if is_zero(left) or is_zero(right):
            raise Undefined("0 · ∞")
        if any(is_number(side) and compare(side, 0) & EQUAL for side in (left, right)):
            raise Imprecise("an infinite value has a factor that may be zero")
    return combined(operator.mul, left, right)


def matmul(left: Array, right: Array) -> Array:
    """Not by numpy's own, which frees an object twice if adding two entries raises, as a spent allowance does."""
    spend(left.size * (right.shape[1] if right.ndim == 2 else 1) // 8)
    if left.size * (right.shape[1] if right.ndim == 2 else 1) > _FEW_PRODUCTS and all_exact(left) and all_exact(right):
        result = _from_flint(_rational(left) * _rational(as_matrix(right)))
        return result if right.ndim == 2 else result[:, 0]
    return combined(operator.mul, left[:, :, None] if right.ndim == 2 else left, right).sum(axis=1)


def product(left: Array, right: Array) -> Numeric:
    matrix = as_matrix(left)
    if matrix.shape[1] != right.shape[0]:
        if left.size == 1 or right.size == 1:
            return scalar(left) * scalar(right)
        raise Undefined(f"a product of shapes {left.shape} and {right.shape}")
    result = matmul(matrix, np.asarray(right))
    if not isinstance(left, Row):
        return result
    return result.item() if right.ndim == 1 else result.view(Row)


def _characteristic(matrix: Array) -> tuple[Number, Array]:
    """The determinant and the adjugate by Faddeev and LeVerrier, whose recurrence never divides by an entry."""
    size = len(matrix)
    unit = adjugate = identity(size)
    for k in range(1, size):
        step = matmul(matrix, adjugate)
        adjugate = unit * (trace(step) * rational(k) ** -1) - step
    return trace(matmul(matrix, adjugate)) * rational(size) ** -1, adjugate


def _flint(matrix: Array) -> fmpq_mat | arb_mat | None:
    """The same matrix in flint, unless its entries carry more than a rational or a ball does."""
    if all_exact(matrix):
        return _rational(matrix)
    return arb_mat(matrix.tolist()) if all(map(is_plain, matrix.flat)) else None


def _rational(matrix: Array) -> fmpq_mat:
    return fmpq_mat(*matrix.shape, matrix.ravel().tolist())


def _from_flint(matrix: fmpq_mat | arb_mat) -> Array:
    return np.fromiter(matrix.entries(), dtype=object).reshape(matrix.nrows(), matrix.ncols())


def trace(value: Value) -> Number:
    return sum(as_square(value).diagonal(), ZERO)


def determinant(value: Value) -> Number:
    fast = _flint(matrix := as_square(value))
    spend(matrix.size // 2)
    return _characteristic(matrix)[0] if fast is None else fast.det()


def inverse(value: Value) -> Array:
    fast = _flint(matrix := as_square(value))
    spend(matrix.size)
    if fast is None:
        size, adjugate = _characteristic(matrix)
        return adjugate * reciprocal(size)
    try:
        return _from_flint(fast.inv())
    except ZeroDivisionError:
        if isinstance(fast, arb_mat):
            raise Imprecise("a matrix may be singular") from None
        raise Undefined("the inverse of a singular matrix") from None


def pseudo_inverse(value: Value) -> Array:
    """By a factorisation of full rank. A matrix that is not known exactly has to have full rank itself."""
    matrix = as_matrix(value)
    if not all_exact(matrix):
        if matrix.shape[0] < matrix.shape[1]:
            return pseudo_inverse(matrix.T).T
        return matmul(inverse(matmul(matrix.T, matrix)), matrix.T)
    reduced, count = _rational(matrix).rref()
    if not count:
        return matrix.T
    rows = _from_flint(reduced)[:count]
    columns = matrix[:, [np.flatnonzero(row)[0] for row in rows]]
    return matmul(matmul(rows.T, inverse(matmul(columns.T, matmul(matrix, rows.T)))), columns.T)


def rank(value: Value) -> Number:
    matrix = as_matrix(value)
    if all_exact(matrix):
        return rational(fmpq_mat(matrix.tolist()).rank())
    wide = matrix if matrix.shape[0] <= matrix.shape[1] else matrix.T
    if compare(determinant(matmul(wide, wide.T)), 0) & EQUAL:
        raise Imprecise("the rank of a matrix that is not known exactly")
    return rational(len(wide))


@overload
def inner(left: Numeric, right: Numeric) -> Number: ...
@overload
def inner(left: Value, right: Value) -> Value: ...
def inner(left: Value, right: Value) -> Value:
    if offers(left, HasInnerProduct):
        return left.inner(right)
    if offers(right, HasInnerProduct):
        return right.inner(left)
    left = as_matrix(left)
    return sum(multiply_entries(left, as_matrix(right)).flat, ZERO)


def multiply_entries(left: Array, right: Array) -> Array:
    return combined(operator.mul, left, _aligned(left, right, "a product, entry by entry,"))


@overload
def squared_norm(vector: Numeric) -> Number: ...
@overload
def squared_norm(vector: Value) -> Value: ...
def squared_norm(vector: Value) -> Value:
    if offers(vector, HasSquaredNorm):
        return vector.squared_norm()
    if offers(vector, Normed):
        return power(vector.norm(), 2)
    if is_array(vector) and all_exact(vector):
        return sum((vector * vector).flat, ZERO)
    return sum((power(entry, 2) for entry in as_matrix(vector).flat), ZERO)


@overload
def norm(vector: Numeric, p: Number | None = None) -> Number: ...
@overload
def norm(vector: Value, p: Number | None = None) -> Value: ...
def norm(vector: Value, p: Number | None = None) -> Value:
    """The norm of all the entries, Euclidean unless `p` is given."""
    if offers(vector, Normed):
        return vector.norm() if p is None else combined(vector.norm, p)
    if p is None or (is_exact(p) and p == 2):
        return power(squared_norm(vector), HALF)
    sizes = [absolute(entry) for entry in as_matrix(vector).flat]
    if is_infinite(p):
        return maximum(*sizes)
    if is_exact(p) and p == 0:
        if any(compare(size, 0) & EQUAL and not is_exact(size) for size in sizes):
            raise Imprecise("an entry may be zero")
        return rational(sum(compare(size, 0) != EQUAL for size in sizes))
    return power(sum((power(size, p) for size in sizes), ZERO), reciprocal(p))


def is_symmetric(matrix: Array) -> bool:
    """As far as can be told: two balls pass if they agree to working precision."""
    return bool((matrix == matrix.T).all() if all_exact(matrix) else relate_entries("eq", matrix, matrix.T).holds)


def relate_entries(relation: str, left: Value, right: Value) -> Judgement:
    """Compare entry by entry. A number stands for an array filled with it."""
    aligned = _aligned(left, right, "a comparison") if is_array(left) and is_array(right) else right
    if not all(map(is_scalar, entries((left, right)))):
        raise Unsupported("such values cannot be compared")
    if relation == "eq" and is_array(left) and np.size(left) and all_exact(left) and np.all(left == aligned):
        return Judgement(True, margin=0.0, sides=(scalar(left), scalar(right)))
    pairs = np.broadcast(np.asarray(left, dtype=object), np.asarray(aligned, dtype=object))
    result = every(order("eq" if relation == "ne" else relation, a, b) for a, b in pairs)
    return replace(negation(result) if relation == "ne" else result, sides=(scalar(left), scalar(right)))


def describe(value: Value, digits: int = 6) -> str:
    """Any value, as a person would write it down."""
    if isinstance(value, np.ndarray | list | tuple):
        return "(" + ", ".join(describe(entry, digits) for entry in value) + ")"
    return show(value, digits) if is_number(value) else str(value)
