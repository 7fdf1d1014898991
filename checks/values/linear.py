"""Linear algebra on numpy arrays whose entries are any of our numbers."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from flint import fmpq_mat

from checks.values.functions import power, sqrt
from checks.values.judgement import Judgement, every, negation, order
from checks.values.numbers import ZERO, Number, Undefined, is_exact, is_number, rational, show, whole

Array = Any


def array(entries: Iterable[Any]) -> Array:
    """A vector or a matrix from nested lists. Python integers become rationals, so that division stays exact."""
    exact = np.frompyfunc(lambda entry: rational(entry) if is_exact(entry) else entry, 1, 1)
    return exact(np.array(entries, dtype=object))


def identity(size: int) -> Array:
    return array(np.eye(size, dtype=int).tolist())


def product(left: Array, right: Array) -> Any:
    """The matrix product. A vector is a column, and a product with a single entry is a number."""
    if left.ndim == 1:
        left = left[:, None]
    if left.shape[1] != right.shape[0]:
        raise Undefined(f"a product of shapes {left.shape} and {right.shape}")
    return left @ right


def inverse(matrix: Array) -> Array:
    try:
        return array(fmpq_mat(matrix.tolist()).inv().tolist())
    except ZeroDivisionError:
        raise Undefined("the inverse of a singular matrix") from None


def matrix_power(matrix: Array, exponent: Number) -> Array:
    count = whole(exponent)
    return np.linalg.matrix_power(inverse(matrix) if count < 0 else matrix, abs(count))


def inner(left: Any, right: Any) -> Any:
    if hasattr(left, "inner"):
        return left.inner(right)
    if hasattr(right, "inner"):
        return right.inner(left)
    if left.shape != right.shape:
        raise Undefined(f"an inner product of shapes {left.shape} and {right.shape}")
    return sum((left * right).flat, ZERO)


def squared_norm(vector: Any) -> Any:
    if hasattr(vector, "norm"):
        return power(vector.norm(), 2)
    return sum((power(entry, 2) for entry in vector.flat), ZERO)


def norm(vector: Any) -> Any:
    return vector.norm() if hasattr(vector, "norm") else sqrt(squared_norm(vector))


def relate_entries(relation: str, left: Any, right: Any) -> Judgement:
    """Compare entry by entry. A number stands for an array filled with it."""
    if not (is_number(left) or is_number(right)) and left.shape != right.shape:
        raise Undefined(f"a comparison of shapes {left.shape} and {right.shape}")
    pairs = np.broadcast(np.asarray(left, dtype=object), np.asarray(right, dtype=object))
    result = every(order("eq" if relation == "ne" else relation, a, b) for a, b in pairs)
    return replace(negation(result) if relation == "ne" else result, sides=(left, right))


def describe(value: Any, digits: int = 6) -> str:
    """Any value, as a person would write it down."""
    if isinstance(value, np.ndarray | list | tuple):
        return "(" + ", ".join(describe(entry, digits) for entry in value) + ")"
    return show(value, digits) if is_number(value) else str(value)
