"""Reads the operations of linear algebra."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from checks.proof.translation.reader import Reader


from checks.language.notation import INTEGER, MATRIX, VECTOR, Type
from checks.language.tree import Node, node, num, sym
from checks.proof.algebra.scalars import NONNEGATIVE, UNKNOWN
from checks.proof.algebra.square import det
from checks.proof.algebra.terms import ONE, Combination, Poly, Term, Untranslatable, Value, tree
from checks.proof.translation.binding import INFINITY, minus


def _inner(reader: Reader, expression: Node) -> Value:
    left, right = expression.args
    if left.op == "ones" and not left.args:
        left, right = right, left
    if isinstance(reader.value(left), Term):
        return reader.made("inner", *map(reader.value, expression.args))
    if isinstance(reader.value(left), Poly):
        return reader.scalars.mul(reader.number(left), reader.number(right))
    first = reader.array(left)
    fitted = right.op == "ones" and not right.args and first.shape[0] is not None
    return reader.arrays.inner(first, reader.arrays.ones(first.shape[0]) if fitted else reader.array(right))


def _norm(reader: Reader, expression: Node) -> Value:
    value = reader.value(expression.args[0])
    if isinstance(value, Poly):
        if any(reader.table.type(name).random for name in value.free):
            raise Untranslatable("it has no rules for the norm of a random variable")
        return reader.scalars.abs(value)
    if not isinstance(value, Combination):
        return _size(reader, expression)
    order = expression.args[1:]
    if (expression.text == "F" if value.kind == "matrix" else order in ((), (num(2),))) and expression.text != "op":
        return reader.arrays.norm(value)
    if value.kind == "vector" and order and value.shape[0] is not None:
        i = sym(reader.table.fresh("i", INTEGER))
        indices = node("tuple", i), node("and", node("le", num(1), i), node("le", i, tree(value.shape[0])))
        size = node("abs", node("index", expression.args[0], i))
        if order[0] == INFINITY:
            return reader.value(node("sup", *indices, size, text="attained"))
        total = node("sum", *indices, node("pow", size, order[0]))
        return reader.value(node("pow", total, node("div", num(1), order[0])))
    return _size(reader, expression)


def _transpose(reader: Reader, expression: Node) -> Value:
    value = reader.value(expression.args[0])
    return value if isinstance(value, Poly) else reader.arrays.transpose(reader.array(expression.args[0]))


def _tr(reader: Reader, expression: Node) -> Value:
    value = reader.value(expression.args[0])
    return value if isinstance(value, Poly) else reader.arrays.trace(reader.array(expression.args[0]))


def _det(reader: Reader, expression: Node) -> Value:
    return det(reader.arrays, reader.array(expression.args[0]))


def _identity(reader: Reader, expression: Node) -> Value:
    return reader.arrays.identity(reader.number(expression.args[0]) if expression.args else None)


def _zeros(reader: Reader, expression: Node) -> Value:
    if len(expression.args) > 1:
        raise Untranslatable("it has no rules for a matrix of zeros")
    return Combination("vector", (), (reader.number(expression.args[0]) if expression.args else None, ONE))


def _ones(reader: Reader, expression: Node) -> Value:
    if len(expression.args) > 1:
        raise Untranslatable("it has no rules for a matrix of ones")
    arrays = [type for type in reader.table.types.values() if type.kind in ("vector", "matrix")]
    sizes = expression.args or {size for type in arrays for size in type.shape}
    return reader.arrays.ones(reader.number(*sizes) if len(sizes) == 1 else None)


def _unit(reader: Reader, expression: Node) -> Value:
    return reader.arrays.unit(*(int(arg.text) for arg in expression.args))


def _matrix(reader: Reader, expression: Node) -> Value:
    rows = [[reader.number(entry) for entry in row.args] for row in expression.args]
    height, width = len(rows), len(rows[0])
    if height == width == 1:
        return rows[0][0]
    parts = []
    for i, row in enumerate(rows):
        for j, entry in enumerate(row):
            sides = (reader.arrays.unit(i + 1, height), reader.arrays.transpose(reader.arrays.unit(j + 1, width)))
            basis = sides[0] if width == 1 else sides[1] if height == 1 else reader.arrays.matmul(*sides)
            parts.append(reader.arrays.scale(basis, entry))
    return reader.arrays.add(parts)


def _part(reader: Reader, expression: Node) -> Value:
    """An array that is known only as a function of others."""
    op, args = expression.op, expression.args
    if op == "slice" and reader.scalars.sign(length := reader.number(minus(args[2], args[1])).plus(ONE)):
        type = Type("vector", (tree(length),))
    elif op == "project":
        rows = reader.array(args[1]).shape[0]
        type = Type("vector", () if rows is None else (tree(rows),))
    else:
        type = MATRIX if op == "kron" or (op == "diag" and reader.array(args[0]).kind == "vector") else VECTOR
    return reader.made(op, *map(reader.value, args), text=expression.text, type=type)


def _size(reader: Reader, expression: Node) -> Value:
    sign = UNKNOWN if expression.op == "support" else NONNEGATIVE
    return reader.made(expression.op, *map(reader.value, expression.args), text=expression.text, sign=sign)


RULES = {
    "inner": _inner,
    "norm": _norm,
    "transpose": _transpose,
    "tr": _tr,
    "det": _det,
    "identity": _identity,
    "zeros": _zeros,
    "ones": _ones,
    "unit": _unit,
    "matrix": _matrix,
    **dict.fromkeys(("project", "slice", "vec", "diag", "kron"), _part),
    **dict.fromkeys(("rank", "width", "support"), _size),
}
