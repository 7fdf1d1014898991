"""Reads an expression into its normal form."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING

from checks.language.notation import MATRIX, REAL, SET, function
from checks.language.tree import PROPOSITIONS, Node, node, num
from checks.proof.algebra.scalars import HALF, NONNEGATIVE, POSITIVE, UNKNOWN
from checks.proof.algebra.square import matrix_power
from checks.proof.algebra.terms import (
    ONE,
    ZERO,
    Combination,
    Poly,
    Rational,
    Term,
    Untranslatable,
    Value,
    constant,
    polys,
    terms,
    tree,
)
from checks.proof.translation import averages, binders, matrices
from checks.proof.translation.abbreviations import PRIMITIVE, SPELLED_OUT
from checks.proof.translation.binders import array_type
from checks.proof.translation.binding import instantiate
from checks.proof.translation.derivatives import derivatives
from checks.proof.translation.sets import SETS

if TYPE_CHECKING:
    from checks.proof.translation.reader import Reader

AT_ZERO: dict[str, Rational] = {"sin": 0, "cos": 1, "arctan": 0, "arcsin": 0, "Phi": HALF}


def read(reader: Reader, expression: Node) -> Value:
    """A node of a kind that is not named here is refused, since it need not be a function of its arguments' values."""
    op, args = expression.op, expression.args
    if op in SPELLED_OUT:
        if op in ("var", "cov"):
            reader.number(args[0])
        return reader.value(SPELLED_OUT[op](*args))
    if op in PROPOSITIONS:
        return reader.holds(expression)
    if op in ("exp", "log", "abs", "floor", "gamma"):
        return getattr(reader.scalars, op)(*map(reader.number, args))
    if op in ("max", "min"):
        return reader.scalars.extreme(op, map(reader.number, args))
    if op not in RULES:
        raise Untranslatable(f"it has no rules for {op}")
    return RULES[op](reader, expression)


def _read_function(reader: Reader, expression: Node) -> Value:
    """A function of numbers that arithmetic knows nothing of."""
    op, args, scalars = expression.op, [reader.number(arg) for arg in expression.args], reader.scalars
    if op in AT_ZERO and not args[0]:
        return constant(AT_ZERO[op])
    turns = scalars.divide(args[0], scalars.pi()).times(2).number if op in ("sin", "cos") else None
    if turns is not None and turns % 1 == 0:
        return constant((0, 1, 0, -1)[int(turns + (op == "cos")) % 4])
    return reader.made(op, *args, sign=POSITIVE if op == "Phi" else UNKNOWN)


def _read_object(reader: Reader, expression: Node) -> Value:
    """A set, a list, a law or a derived function."""
    op, args = expression.op, [reader.value(arg) for arg in expression.args]
    if op == "tuple" and len(args) == 1 and isinstance(args[0], Term):
        return args[0]
    if op in ("cap", "cup"):
        flat = (part for arg in args if isinstance(arg, Term) for part in (terms(arg) if arg.op == op else [arg]))
        args = [*sorted(set(flat))]
    return reader.made(op, *args, text=expression.text, type=SET if op in SETS else function())


def _read_prime(reader: Reader, expression: Node) -> Value:
    """The derivative of a linear combination of functions is that of their derivatives."""
    curve, order = reader.value(expression.args[0]), expression.args[1]
    functions = terms(curve) if isinstance(curve, Term) else []
    if isinstance(curve, Term) and reader.scalars.sign(reader.number(order)) == POSITIVE:
        slopes = [node("prime", tree(each), order) for each in functions]
        if curve.op == "add":
            return reader.value(node("add", *slopes))
        if curve.op == "mul" and len(functions) == 1 and len(polys(curve)) == len(curve.args) - 1:
            return reader.value(node("mul", *map(tree, polys(curve)), *slopes))
    return _read_object(reader, expression)


def _read_num(reader: Reader, expression: Node) -> Value:
    return constant(Fraction(expression.text))


def _read_sym(reader: Reader, expression: Node) -> Value:
    type = reader.table.type(expression.text)
    if type.kind in ("vector", "matrix") and type.item and type.item.kind not in ("real", "integer"):
        type = replace(type, kind="family")
    return reader.wrap(reader.table.term("sym", text=expression.text, type=type))


def _read_const(reader: Reader, expression: Node) -> Value:
    if expression.text == "inf":
        return reader.table.term("const", text="inf", type=function())
    return {"pi": reader.scalars.pi(), "e": reader.scalars.exp(ONE)}[expression.text]


def _read_add(reader: Reader, expression: Node) -> Value:
    values = [reader.value(arg) for arg in expression.args]
    if all(isinstance(value, Poly) for value in values):
        return ZERO.plus(*(value for value in values if isinstance(value, Poly)))
    others = [value for value in values if not isinstance(value, Combination) and value != ZERO]
    arrays = [value for value in values if isinstance(value, Combination)]
    if not others:
        return reader.arrays.add(arrays)
    return _formal(reader, "add", [*others, *([reader.arrays.add(arrays)] if arrays else [])])


def _formal(reader: Reader, op: str, values: list[Value]) -> Value:
    """Arithmetic on sets and functions."""
    first = next((value for value in values if isinstance(value, Term)), None)
    if first is None:
        raise Untranslatable("a number is added to a vector or a matrix")
    if op == "mul" and all(isinstance(value, Term) and value.type.kind == "function" for value in values):
        values = [*sorted(value for value in values if isinstance(value, Term))]
    return first if len(values) == 1 else reader.made(op, *values, type=first.type)


def _read_mul(reader: Reader, expression: Node) -> Value:
    factor, rest = ONE, list[Value]()
    for value in map(reader.value, expression.args):
        if isinstance(value, Combination) and rest and isinstance(last := rest[-1], Combination):
            rest.pop()
            value = reader.arrays.product(last, value)
        if isinstance(value, Poly):
            factor = reader.scalars.mul(factor, value)
        else:
            rest.append(value)
    if len(rest) == 1 and isinstance(rest[0], Combination):
        return reader.arrays.scale(rest[0], factor)
    return _formal(reader, "mul", rest if factor == ONE else [factor, *rest]) if rest else factor


def _read_div(reader: Reader, expression: Node) -> Value:
    reader.number(expression.args[1])
    return reader.value(node("mul", expression.args[0], node("pow", expression.args[1], num(-1))))


def _read_pow(reader: Reader, expression: Node) -> Value:
    base, exponent = expression.args
    value, power = reader.value(base), reader.number(exponent)
    whole = power.number is not None and power.offset.denominator == 1
    if isinstance(value, Combination) and value.kind == "matrix":
        return (
            matrix_power(reader.arrays, value, int(power.offset))
            if whole
            else reader.made("pow", value, power, type=MATRIX)
        )
    if not isinstance(value, Poly):
        return _formal(reader, "pow", [value, power])
    if whole and power.offset < 0:
        # A denominator keeps the factors that it was written with.
        if base.op == "mul" and all(isinstance(reader.value(factor), Poly) for factor in base.args):
            return reader.scalars.mul(*(reader.number(node("pow", factor, exponent)) for factor in base.args))
        if base.op == "pow" and (inner := reader.number(base.args[1])).offset > 0 and inner.number in range(9):
            return reader.scalars.power(reader.number(node("pow", base.args[0], exponent)), inner.offset)
    return reader.scalars.raised(value, power)


def _read_binom(reader: Reader, expression: Node) -> Value:
    top, bottom = map(reader.number, expression.args)
    if bottom.number in range(9):
        falling = reader.scalars.mul(*(top.minus(constant(k)) for k in range(int(bottom.offset))))
        return reader.scalars.divide(falling, reader.scalars.gamma(bottom.plus(ONE)))
    sizes = [size.plus(ONE) for size in (top, bottom, top.minus(bottom))]
    if all(reader.scalars.sign(size) == POSITIVE for size in sizes):
        return reader.scalars.divide(
            reader.scalars.gamma(sizes[0]), reader.scalars.mul(*map(reader.scalars.gamma, sizes[1:]))
        )
    return reader.made("binom", top, bottom)


def _read_indicator(reader: Reader, expression: Node) -> Value:
    return reader.scalars.indicator(reader.holds(expression.args[0]))


def _read_index(reader: Reader, expression: Node) -> Value:
    if isinstance(reader.value(expression.args[0]), Term):
        return _read_apply(reader, expression)
    return reader.arrays.entry(reader.array(expression.args[0]), *map(reader.number, expression.args[1:]))


def _read_apply(reader: Reader, expression: Node) -> Value:
    head, *points = expression.args
    if head.op == "lambda":
        return reader.value(instantiate(head.args[1], dict(zip(head.bound, points, strict=True)), reader.table))
    if slope := derivatives(reader, expression):
        return reader.value(slope[0])
    callee = reader.value(head)
    if not isinstance(callee, Term):
        return reader.made("apply", callee, *map(reader.value, points))
    if callee.op in ("add", "mul") and callee.type.kind == "function":
        parts = [tree(part) if isinstance(part, Poly) else node("apply", tree(part), *points) for part in callee.args]
        return reader.value(node(callee.op, *parts))
    if callee.op == "pow" and callee.type.kind == "function" and polys(callee) and polys(callee)[0].offset > 0:
        return reader.value(node("pow", node("apply", tree(callee.args[0]), *points), tree(callee.args[1])))
    if callee.op == "gradient" and len(points) == 1:
        point = reader.value(points[0])
        if isinstance(point, Combination):
            return reader.made("apply", callee, point, type=array_type(point))
        return reader.value(node("apply", node("prime", *head.args, num(1)), *points))
    sign = NONNEGATIVE if head.text.startswith(r"\|") else UNKNOWN
    return reader.made("apply", callee, *map(reader.value, points), type=callee.type.item or REAL, sign=sign)


RULES: dict[str, Callable[[Reader, Node], Value]] = {
    **dict.fromkeys(PRIMITIVE, _read_function),
    "num": _read_num,
    "sym": _read_sym,
    "const": _read_const,
    "add": _read_add,
    "mul": _read_mul,
    "div": _read_div,
    "pow": _read_pow,
    "binom": _read_binom,
    "indicator": _read_indicator,
    "index": _read_index,
    "apply": _read_apply,
    **dict.fromkeys((*SETS, "tuple", "law", "gradient"), _read_object),
    "prime": _read_prime,
    **matrices.RULES,
    **binders.RULES,
    **averages.RULES,
}
