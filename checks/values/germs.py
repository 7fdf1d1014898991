"""Comparing closed forms: constants exactly, and functions of t for all large t (by Gruntz's algorithm)."""

from typing import Any

import sympy
from flint import arb
from sympy.series.gruntz import sign as eventual_sign

from checks.values.numbers import (
    ANY_ORDER,
    EQUAL,
    GREATER,
    LESS,
    Number,
    Symbolic,
    ball,
    compare,
    is_germ,
    lift,
    rational_bounds,
)

_T = sympy.Symbol("t", positive=True)
GROWING = Symbolic(_T, None)


def any_positive(name: str) -> Symbolic:
    """A positive constant about which nothing else is known."""
    return Symbolic(sympy.Symbol(name, positive=True), None)


def compare_symbolic(left: Number, right: Number) -> int:
    if isinstance(left, arb) or isinstance(right, arb):
        if isinstance(left, arb) and not left.is_finite():
            return compare(left, 0)
        if isinstance(right, arb) and not right.is_finite():
            return compare(0, right)
        if is_germ(left) or is_germ(right):
            return compare(*(rational_bounds(side) if isinstance(side, arb) else side for side in (left, right)))
        return compare(ball(left), ball(right))
    left, right = lift(left), lift(right)
    difference = left.expression - right.expression
    if left.ball is not None and right.ball is not None:
        order = compare(left.ball, right.ball)
        return EQUAL if order & EQUAL and (difference == 0 or sympy.simplify(difference) == 0) else order
    if left.expression.is_positive and right.expression.is_positive and difference.has(sympy.exp):
        difference = sympy.expand_log(sympy.log(left.expression) - sympy.log(right.expression))
    return _eventual_order(difference)


def _eventual_order(difference: Any) -> int:
    for constant in sorted(difference.free_symbols - {_T}, key=str):
        # A sum a + bC has the sign that a and b share, even where their orders of growth are hard to compare.
        rest, multiple = difference.as_independent(constant, as_Add=True)
        slope, factor = multiple.as_independent(constant, as_Add=False)
        if rest != 0 and factor == constant and (order := _eventual_order(rest)) == _eventual_order(slope) != ANY_ORDER:
            return order
    if difference.is_positive or difference.is_negative or difference == 0:
        sign = sympy.sign(difference)
    else:
        try:
            sign = eventual_sign(difference.rewrite("tractable", deep=True, limitvar=_T), _T)
        except (NotImplementedError, ValueError, TypeError, RecursionError, sympy.PoleError):
            return ANY_ORDER
    return {-1: LESS, 0: EQUAL, 1: GREATER}.get(sign, ANY_ORDER)
