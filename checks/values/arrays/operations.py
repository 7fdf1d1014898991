"""The operations of the statement language on vectors and matrices."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from checks.language.tree import MATRIX_ORDERS, Node
from checks.values.arrays import linear, spectra
from checks.values.arrays.linear import as_matrix, is_array, scalar
from checks.values.evaluate import (
    RULES,
    Environment,
    Unsupported,
    Value,
    evaluate,
    evaluate_number,
    operation,
    relate,
    rule,
)
from checks.values.functions import absolute, exp, log, power, sqrt
from checks.values.judgement import Judgement
from checks.values.numbers import (
    ONE,
    ZERO,
    Arithmetic,
    Number,
    Undefined,
    Unknown,
    combined,
    is_exact,
    is_infinite,
    is_number,
    is_scalar,
    is_zero,
    whole,
)
from checks.values.probability.joint import OneOfMany, Sample
from checks.values.probability.quantities import Constant
from checks.values.protocols import Indexed, Sized, carries


@dataclass(frozen=True, eq=False)
class Identity(Arithmetic):
    """A multiple of the identity matrix, which takes its size from what it meets if it has none."""

    size: Number | None = None
    level: Number = ONE
    __array_ufunc__ = None

    def __str__(self) -> str:
        return f"{linear.describe(self.level)} I"

    def like(self, other: Value) -> linear.Numeric:
        return linear.identity(len(linear.as_square(other))) * self.level if is_array(other) else self.level

    def __add__(self, other: Value) -> Value:
        if isinstance(other, Identity | Filled):
            return replace(self, level=self.level + self._level(other))
        return combined(operator.add, self.like(other), other)

    def _level(self, other: Identity | Filled) -> Number:
        if isinstance(other, Filled) and not is_zero(other.level):
            raise Unsupported("the size of this matrix is not stated")
        return other.level

    def __mul__(self, other: Value) -> Value:
        if isinstance(other, Identity):
            return replace(self, level=self.level * other.level)
        return replace(self, level=self.level * other) if is_scalar(other) else other * self.level

    def power(self, exponent: Number) -> Identity:
        return replace(self, level=power(self.level, exponent))

    def relate(self, relation: str, other: Value) -> Judgement:
        if isinstance(other, Identity | Filled):
            return relate(relation, self.level, self._level(other))
        return relate(relation, self.like(other), other)

    def stated_size(self) -> Number:
        if self.size is None:
            raise Unsupported("the size of this identity matrix is not stated")
        return self.size


@dataclass(frozen=True, eq=False)
class Filled(Constant):
    """Ones or zeros, which take their shape from what they meet. It is a `row` once transposed."""

    row: bool = False

    def like(self, other: Value) -> Value:
        if is_array(other):
            return np.full_like(other, self.level)
        return self.level if is_scalar(other) else Constant((other if carries(other, Sized) else self).size, self.level)

    def transpose(self) -> Filled:
        return replace(self, row=not self.row)

    def __add__(self, other: Value) -> Value:
        if isinstance(other, Filled):
            return replace(self, level=self.level + other.level)
        return other if is_zero(self.level) else combined(operator.add, other, self.like(other))

    def __mul__(self, other: Value) -> Value:
        if is_scalar(other):
            return replace(self, level=self.level * other)
        if self.row and is_array(other) and other.ndim == 2:
            return linear.transpose(other.sum(axis=0) * self.level)
        if self.row:
            return self.inner(other)
        raise Unsupported("the size of this vector of ones or zeros is not stated")

    def __rmul__(self, other: Value) -> Value:
        if is_array(other) and not self.row:
            return linear.product(other, np.full(as_matrix(other).shape[1], self.level, dtype=object))
        return self * other

    def norm(self, p: Number | None = None) -> Number:
        if is_zero(self.level) or (p is not None and is_infinite(p)):
            return absolute(self.level)
        raise Unsupported("the size of this vector of ones is not stated")

    def inner(self, other: Value) -> Value:
        if isinstance(other, Filled):
            return self.norm() * other.norm()
        return ZERO if is_zero(self.level) else linear.inner(other, self.like(other))

    def relate(self, relation: str, other: Value) -> Judgement:
        if isinstance(other, Identity):
            return other.relate(relation, self)
        return relate(relation, self.level, other.level if isinstance(other, Filled) else other)


def _written_out(size: Number) -> bool:
    if is_exact(size) and size < 0:
        raise Undefined("a negative dimension")
    return is_exact(size) and size <= linear.LARGEST_MATRIX


def _identity(size: Number | None = None) -> Value:
    return linear.identity(whole(size)) if size is not None and _written_out(size) else Identity(size)


def _filled(level: Number, *sizes: Number) -> Value:
    if not sizes:
        return Filled(None, level)  # type: ignore[arg-type]
    if all(map(_written_out, sizes)):
        return np.full([whole(size) for size in sizes], level, dtype=object)
    (size,) = sizes
    return Constant(size, level)


def position(index: Value, size: int) -> int:
    if not 1 <= (place := whole(index)) <= size:
        raise Undefined(f"index {index} is outside 1 to {size}")
    return place - 1


def _component(value: Value, *indices: Number) -> Value:
    if type(value) is np.ndarray and value.ndim == len(indices):
        return value[tuple(map(position, indices, value.shape))]
    if isinstance(value, Constant):
        return value.level
    if isinstance(value, OneOfMany):
        return _component(value.member, *indices[1:]) if indices[1:] else value.member
    if isinstance(value, Sample):
        raise Unknown("only a summary of a whole sample has a known law")
    if isinstance(value, Identity):
        return value.level if indices[0] == indices[1] else ZERO
    if isinstance(value, linear.Row) and len(indices) == 1:
        value = linear.transpose(value)
    elif not carries(value, Indexed) or (isinstance(value, np.ndarray) and len(indices) > value.ndim):
        value = as_matrix(value) if len(indices) == 2 else as_matrix(value)[:, 0]
    return value[tuple(position(index, size) for index, size in zip(indices, value.shape, strict=False))]


def _slice(vector: Value, first: Number, last: Number) -> Value:
    vector = vector if is_array(vector) else as_matrix(vector)[:, 0]
    if whole(last) < whole(first):
        return vector[:0]
    return vector[position(first, len(vector)) : position(last, len(vector)) + 1]


@rule("norm")
def _norm(tree: Node, env: Environment) -> Value:
    value, p = evaluate(tree.args[0], env), evaluate_number(tree.args[1], env) if tree.args[1:] else None
    if isinstance(value, Identity):
        return absolute(value.level) * (sqrt(value.stated_size()) if tree.text == "F" else ONE)
    if not is_array(value) or value.ndim == 1 or isinstance(value, linear.Row) or tree.text == "F":
        return linear.norm(value, p)
    return spectra.operator_norm(value, p)


def _determinant(value: Value) -> Number:
    return power(value.level, value.stated_size()) if isinstance(value, Identity) else linear.determinant(value)


def _pseudo_inverse(value: Value) -> Value:
    result = linear.pseudo_inverse(value)
    if not is_array(value):
        return result.item()
    return result[:, 0] if isinstance(value, linear.Row) else result.view(linear.Row) if value.ndim == 1 else result


def _trace(value: Value) -> Number:
    return value.level * value.stated_size() if isinstance(value, Identity) else linear.trace(value)


def _diagonal(*values: Value) -> Value:
    """The diagonal of a matrix, or the matrix that has these entries or blocks on its diagonal."""
    if len(values) == 1 and is_array(values[0]):
        if values[0].ndim == 2 and not isinstance(values[0], linear.Row):
            return linear.as_square(values[0]).diagonal().copy()
        values = tuple(values[0].flat)
    count = len(values)
    return _blocks([[value if i == j else ZERO for j in range(count)] for i, value in enumerate(values)])


def _blocks(rows: list[list[Value]]) -> linear.Array:
    """A zero or an identity among blocks takes its height from its row and its width from its column."""

    def extent(line: Iterable[Value], axis: int) -> int | None:
        return next((as_matrix(block).shape[axis] for block in line if is_array(block)), None)

    def sized(block: Value, height: int | None, width: int | None) -> linear.Array:
        if isinstance(block, Identity):
            return linear.identity(height or width or whole(block.stated_size())) * block.level
        if isinstance(block, Filled) or is_zero(block):
            return np.full((height or 1, width or 1), block.level if isinstance(block, Filled) else ZERO, dtype=object)
        return as_matrix(block)

    heights, widths = [extent(row, 0) for row in rows], [extent(column, 1) for column in zip(*rows, strict=True)]
    if len(heights) == len(widths) and any(isinstance(rows[k][k], Identity) for k in range(len(rows))):
        heights = [h or w for h, w in zip(heights, widths, strict=True)]
        widths = [w or h for h, w in zip(heights, widths, strict=True)]
    grid = [[sized(b, h, w) for b, w in zip(row, widths, strict=True)] for row, h in zip(rows, heights, strict=True)]
    try:
        return np.block(grid)
    except ValueError:
        raise Undefined("the blocks of a matrix do not fit together") from None


@rule("matrix")
def _matrix(tree: Node, env: Environment) -> Value:
    matrix = _blocks([[evaluate(entry, env) for entry in row.args] for row in tree.args])
    if matrix.shape[1] == 1:
        return matrix[:, 0]
    return matrix.view(linear.Row) if len(matrix) == 1 else matrix


def _matrix_order(tree: Node, env: Environment) -> Judgement:
    left, right = (evaluate(arg, env) for arg in tree.args)
    large, small = (left, right) if tree.op.startswith("succ") else (right, left)
    strictly = not tree.op.endswith("eq")
    if (
        not is_zero(small)
        and is_number(small) != is_number(large)
        and is_array(scalar(combined(operator.sub, large, small)))
    ):
        raise Undefined("a matrix is ordered against a number")
    difference = linear.subtract(large, small)
    if isinstance(difference, Identity | Filled):
        difference = difference.level
    if is_array(difference) and difference.ndim == 1:
        result = relate("gt" if strictly else "ge", difference, ZERO)
    else:
        result = spectra.definite(difference, strictly=strictly)
    return replace(result, link=tree, sides=(left, right))


@rule("eigenvalue", "singular")
def _spectrum(tree: Node, env: Environment) -> Number:
    matrix, *place = (evaluate(arg, env) for arg in tree.args)
    values = (spectra.eigenvalues if tree.op == "eigenvalue" else spectra.singular_values)(matrix)
    if tree.text == "min" and len(values) < as_matrix(matrix).shape[1]:
        raise Unknown("authors differ on the least singular value of a wide matrix")
    if place:
        return values[::-1][position(place[0], len(values))]
    return spectra.extreme(values, largest=tree.text == "max")


RULES.update(dict.fromkeys(MATRIX_ORDERS, _matrix_order))
operation("identity", _identity)
operation("ones", lambda *sizes: _filled(ONE, *sizes))
operation("zeros", lambda *sizes: _filled(ZERO, *sizes))
operation("tuple", lambda *parts: np.concatenate([as_matrix(part).ravel() for part in parts]))
operation("index", _component)
operation("slice", _slice)
operation("inner", linear.inner)
operation("transpose", linear.transpose)
operation("pinv", _pseudo_inverse)
operation("nuclear", lambda value: sum(spectra.singular_values(value), ZERO))
operation("det", _determinant)
operation("tr", _trace)
operation("rank", linear.rank)
operation("vec", lambda value: as_matrix(value).ravel(order="F"))
operation("diag", _diagonal)
operation("hadamard", lambda left, right: linear.add(left * ZERO, right) * left)
operation("expm", partial(spectra.apply, "exp", exp))
operation("logm", partial(spectra.apply, "log", log))
operation("kron", lambda left, right: np.kron(as_matrix(left), as_matrix(right)))
