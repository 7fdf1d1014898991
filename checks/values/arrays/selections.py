"""Parts of vectors and matrices that a set of indices picks out, and entries in order of size."""

import numpy as np
from flint import fmpq

from checks.language.tree import Node
from checks.values.arrays import linear
from checks.values.arrays.operations import position
from checks.values.evaluate import Environment, Value, evaluate, operation, rule
from checks.values.numbers import EQUAL, ZERO, Imprecise, Number, Unknown, compare, maximum, minimum
from checks.values.sets.regions import Finite, among, as_region
from checks.values.work import spend


def _indices(size: int) -> tuple[Number, ...]:
    return tuple(fmpq(k + 1) for k in range(size))


def _places(region: Value, size: int) -> list[int]:
    """A set that cannot be listed, such as a complement, is taken within the indices that there are."""
    listed = as_region(region).listed()
    return sorted(
        position(index, size) for index in (among(_indices(size), as_region(region)) if listed is None else listed)
    )


def _some_places(region: Value, size: int) -> list[int]:
    if not (places := _places(region, size)):
        raise Unknown("an array with no entries")
    return places


def _entries(value: Value) -> linear.Array:
    return linear.as_matrix(value).ravel()


@rule("subvector")
def _subvector(tree: Node, env: Environment) -> Value:
    """With the text "padded" it keeps its length, and has zeros outside the set."""
    vector, region = _entries(evaluate(tree.args[0], env)), evaluate(tree.args[1], env)
    if tree.text != "padded":
        return vector[_some_places(region, len(vector))]
    return np.where(np.isin(range(len(vector)), _places(region, len(vector))), vector, ZERO)


def _submatrix(value: Value, rows: Value, columns: Value) -> Value:
    matrix = linear.as_matrix(value)
    return matrix[np.ix_(_some_places(rows, matrix.shape[0]), _some_places(columns, matrix.shape[1]))]


def _columns(value: Value, region: Value) -> Value:
    matrix = linear.as_matrix(value)
    return matrix[:, _some_places(region, matrix.shape[1])]


def _support(value: Value) -> Finite:
    signs = [compare(entry, 0) for entry in _entries(value)]
    if any(sign & EQUAL and sign != EQUAL for sign in signs):
        raise Imprecise("an entry may be zero")
    indices = _indices(len(signs))
    return Finite(tuple(index for index, sign in zip(indices, signs, strict=True) if sign != EQUAL), indices)


def _order_statistic(value: Value, index: Number) -> Value:
    entries = list(_entries(value))
    place = position(index, len(entries))
    if linear.all_exact(np.array(entries)):
        return sorted(entries)[place]
    spend(len(entries) ** 2)
    for k in range(place + 1):  # by exchanges that need not know which of two is larger
        for j in range(k + 1, len(entries)):
            entries[k], entries[j] = minimum(entries[k], entries[j]), maximum(entries[k], entries[j])
    return entries[place]


operation("columns", _columns)
operation("submatrix", _submatrix)
operation("supp", _support)
operation("nonzeros", lambda value: fmpq(len(_support(value).members)))
operation("order", _order_statistic)
