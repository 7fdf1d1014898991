"""The number types, and rigorous comparison between them.

A value is as exact as its history allows: a rational, else an Arb ball, else a `Bracket` between two bounds.
Under `symbolically()` irrational results stay `Symbolic`, which settles ties and statements about all large t.
Arb's exponents are unbounded, so a probability of 1e-2600 needs no logarithms.
"""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Protocol, TypeGuard, TypeVar

from flint import arb, ctx, fmpq, fmpz


class Number(Protocol):
    """What a rational, a ball, a `Bracket`, a `Symbolic` and a `Varying` all offer.

    Powers, absolute values and conversions are functions, since not every kind has them.
    """

    def __add__(self, other: Any, /) -> Any: ...
    def __radd__(self, other: Any, /) -> Any: ...
    def __sub__(self, other: Any, /) -> Any: ...
    def __rsub__(self, other: Any, /) -> Any: ...
    def __mul__(self, other: Any, /) -> Any: ...
    def __rmul__(self, other: Any, /) -> Any: ...
    def __truediv__(self, other: Any, /) -> Any: ...
    def __rtruediv__(self, other: Any, /) -> Any: ...
    def __neg__(self) -> Any: ...
    def __hash__(self) -> int: ...
    def __lt__(self, other: Any, /) -> bool: ...
    def __le__(self, other: Any, /) -> bool: ...
    def __gt__(self, other: Any, /) -> bool: ...
    def __ge__(self, other: Any, /) -> bool: ...


LESS, EQUAL, GREATER = 1, 2, 4
ANY_ORDER = LESS | EQUAL | GREATER
ZERO, ONE, HALF = fmpq(0), fmpq(1), fmpq(1, 2)
INFINITY = arb.pos_inf()

EXACT = frozenset({fmpq, int, fmpz, bool})
_PLAIN = EXACT | {arb}

_Result = TypeVar("_Result")
_symbolic = ContextVar("symbolic", default=False)
serial = itertools.count(1).__next__


class Undefined(Exception):
    """The expression has no value here, such as a quotient by zero."""


class Unknown(Exception):
    """The expression may well have a value here, but we cannot compute it."""


class Imprecise(Unknown):
    """More precision may tell."""


class Unsupported(Unknown):
    """The model has no way to compute this kind of expression."""


def combined(operation: Callable[..., _Result], *operands: object) -> _Result:
    """Apply an operator or a function. Operands that do not fit it are `Unsupported`; an error inside it is a bug."""
    try:
        return operation(*operands)
    except TypeError as error:
        if error.__traceback__ is None or error.__traceback__.tb_next:
            raise
        raise Unsupported("its values do not combine as written") from None


@contextmanager
def precision(bits: int) -> Iterator[None]:
    previous, ctx.prec = ctx.prec, bits
    try:
        yield
    finally:
        ctx.prec = previous


@contextmanager
def symbolically(*, wanted: bool = True) -> Iterator[None]:
    token = _symbolic.set(wanted)
    try:
        yield
    finally:
        _symbolic.reset(token)


def is_symbolic() -> bool:
    return _symbolic.get()


def rational(value: int | float | str | Fraction | fmpq) -> fmpq:
    if type(value) in EXACT:
        return fmpq(value)
    return fmpq(*Fraction(value).as_integer_ratio())


def is_exact(value: object) -> TypeGuard[fmpq]:
    return type(value) in EXACT


def is_whole(value: object) -> TypeGuard[fmpq]:
    return is_exact(value) and value.denominator == 1


def is_zero(value: object) -> bool:
    return type(value) in _PLAIN and value == 0  # a ball equals zero only if it has no radius


def is_same(left: Number, right: Number) -> bool:
    """Surely so."""
    return left is right or is_zero(left - right)


def is_plain(value: object) -> TypeGuard[Number]:
    """A rational or a ball."""
    return type(value) in _PLAIN


def is_number(value: object) -> TypeGuard[Number]:
    return type(value) in _NUMBERS


def is_scalar(value: object) -> TypeGuard[Number]:
    """A number, or one that varies."""
    return type(value) in _NUMBERS or isinstance(value, Varying)


def is_infinite(value: Any) -> TypeGuard[arb]:
    """Surely so. A ball that has lost all its accuracy is not finite either, nor is NaN."""
    return type(value) is arb and not value.is_finite() and (value > 0 or value < 0)


def is_germ(value: object) -> bool:
    """Whether it varies along a family, or with an unspecified constant."""
    if isinstance(value, Bracket):
        return is_germ(value.lower) or is_germ(value.upper)
    return isinstance(value, Symbolic) and value.ball is None


def whole(value: object) -> int:
    """The value as a Python integer."""
    if is_whole(value):
        return int(value.numerator)
    if isinstance(value, arb) and value.is_finite() and not value.contains_integer():
        raise Undefined(f"{value.str(6, radius=False)} is not a whole number")
    if is_exact(value):
        raise Undefined(f"{value} is not a whole number")
    raise Unknown("a value that has to be a whole number is not known exactly")


def ball(value: object) -> arb:
    if type(value) in _PLAIN:
        return arb(value)
    if isinstance(value, Bracket):
        return ball(value.lower).union(ball(value.upper))
    if isinstance(value, Symbolic):
        if value.ball is None:
            raise Unknown("no closed form is known along this family")
        return value.ball
    if isinstance(value, Varying):
        raise Unknown("no closed form is known as a function of the outer variable")
    if not isinstance(value, float):
        raise Unsupported("something else stands where a number should")
    return arb(value)


def midpoint(value: Number) -> fmpq:
    """A rational in the middle of the enclosure."""
    if is_exact(value):
        return fmpq(value)
    middle = ball(value).mid()
    mantissa, exponent = middle.man_exp() if middle.is_finite() else (0, math.inf)
    if abs(exponent) > 100_000:
        raise Unknown("a value is too extreme to write out")
    return mantissa * fmpq(2) ** int(exponent)


def rational_bounds(value: arb) -> Number:
    """A ball in the form that mixes with functions of t."""
    return between(midpoint(value.lower()), midpoint(value.upper()))


def bounds(value: Number) -> tuple[Number, Number]:
    return (value.lower, value.upper) if isinstance(value, Bracket) else (value, value)


def between(lower: Number, upper: Number) -> Number:
    """A value known only to lie between two others, which may be brackets themselves."""
    lower, upper = bounds(lower)[0], bounds(upper)[1]
    return (
        lower if lower is upper or (is_exact(lower) and is_exact(upper) and lower == upper) else Bracket(lower, upper)
    )


class Arithmetic:
    """Derives the remaining operators from +, * and / for a value that mixes with numbers."""

    def __add__(self, other: Any) -> Any:
        return NotImplemented

    def __mul__(self, other: Any) -> Any:
        return NotImplemented

    def __neg__(self) -> Any:
        return combined(operator.mul, self, -1)

    def __radd__(self, other: Any) -> Any:
        return _fitting(self.__add__(other))

    def __rmul__(self, other: Any) -> Any:
        return _fitting(self.__mul__(other))

    def __sub__(self, other: Any) -> Any:
        return combined(operator.add, self, combined(operator.neg, other))

    def __rsub__(self, other: Any) -> Any:
        return combined(operator.add, -self, other)

    def __truediv__(self, other: Any) -> Any:
        return combined(operator.mul, self, reciprocal(other))

    def __rtruediv__(self, other: Any) -> Any:
        return combined(operator.mul, reciprocal(self), other)

    def power(self, exponent: Any) -> Any:
        raise Unsupported("a power cannot be taken of such a value")


def _fitting(result: Any) -> Any:
    """A reflected operator is the last to be asked."""
    if result is NotImplemented:
        raise Unsupported("its values do not combine as written")
    return result


class Varying(Arithmetic):
    """A function of a variable, such as a power series. Of two kinds, the deeper takes the other for a constant."""

    depth: int

    def _combine(self, other: Any, method: Callable[[Varying, Any], Any]) -> Any:
        if isinstance(other, Varying):
            return method(other, self) if other.depth > self.depth else method(self, other)
        return method(self, other) if is_number(other) else NotImplemented

    def __add__(self, other: Any) -> Any:
        return self if is_zero(other) else self._combine(other, lambda deeper, rest: deeper.plus(rest))

    def __mul__(self, other: Any) -> Any:
        return ZERO if is_zero(other) else self._combine(other, lambda deeper, rest: deeper.times(rest))

    def __lt__(self, other: Any) -> bool:
        """Code that branches on a value, as a model's functions do, cannot take one that varies."""
        raise Unsupported("a variable stands where a number should")

    __le__ = __gt__ = __ge__ = __lt__

    def plus(self, other: Any) -> Any:
        raise NotImplementedError

    def times(self, other: Any) -> Any:
        raise NotImplementedError

    def as_exponent(self, base: Any) -> Any:
        """The base to this power."""
        raise NotImplementedError

    def __abs__(self) -> Any:
        return self if self.decides("ge") else -self

    def call(self, name: str, *others: Any) -> Any:
        """The named function of it."""
        raise NotImplementedError

    def kept(self, name: str, *arguments: Any) -> Any:
        """A function of several arguments, this among them, left unevaluated; or None if this kind cannot do that."""
        return None

    def larger(self, other: Any) -> Any:
        return other if at_most(self, other) else self

    def sign(self) -> int:
        """How it may compare with zero, wherever its variable is."""
        return ANY_ORDER

    def decides(self, relation: str) -> bool:
        """Whether it is "gt", "ge" or "eq" to zero, which has to be the same throughout."""
        if (sign := self.sign()) not in (LESS, GREATER):
            raise Unknown("a sign changes where it has to be constant")
        return sign == GREATER and relation != "eq"


def kept(name: str, *arguments: Any) -> Any:
    """The function left unevaluated, if the innermost of its varying arguments can hold it; else None."""
    varying = [each for each in arguments if isinstance(each, Varying)]
    return max(varying, key=lambda each: each.depth).kept(name, *arguments) if varying else None


class _Enclosure(Arithmetic):
    """As for a ball, an order holds only if it surely does."""

    def __lt__(self, other: Number) -> bool:
        return compare(self, other) == LESS

    def __gt__(self, other: Number) -> bool:
        return compare(self, other) == GREATER

    def __le__(self, other: Number) -> bool:
        return not compare(self, other) & GREATER

    def __ge__(self, other: Number) -> bool:
        return not compare(self, other) & LESS


@dataclass(frozen=True, eq=False)
class Bracket(_Enclosure):
    """Unlike a ball, it keeps both ends accurate when they are orders of magnitude apart."""

    lower: Number
    upper: Number

    def __add__(self, other: Number) -> Number:
        if not is_number(other):
            return NotImplemented
        lower, upper = bounds(other)
        return Bracket(self.lower + lower, self.upper + upper)

    def __mul__(self, other: Number) -> Number:
        if not is_number(other):
            return NotImplemented
        if is_exact(other) and other == 0:
            return ZERO
        lower, upper = bounds(other)
        if not (compare(self.lower, 0) | compare(lower, 0)) & LESS:
            return Bracket(_bound_product(self.lower, lower), _bound_product(self.upper, upper))
        products = [_bound_product(a, b) for a in (self.lower, self.upper) for b in (lower, upper)]
        return Bracket(minimum(*products), maximum(*products))


def _bound_product(left: Number, right: Number) -> Number:
    return ZERO if is_zero(left) or is_zero(right) else left * right


@dataclass(frozen=True, eq=False)
class Symbolic(_Enclosure):
    """A sympy expression with its enclosure, or, with `ball` None, a function of t that is compared for large t."""

    expression: Any
    ball: arb | None

    def _combine(self, other: Number, operation: Callable[[Any, Any], Any]) -> Number:
        if is_infinite(other) and (sign := compare(self, 0)) in (LESS, GREATER):
            return operation(ONE if sign == GREATER else -ONE, other)
        if isinstance(other, arb):
            return operation(rational_bounds(other), self) if self.ball is None else operation(self.ball, other)
        if not (is_exact(other) or isinstance(other, Symbolic)):
            return NotImplemented
        other = lift(other)
        enclosure = None if self.ball is None or other.ball is None else operation(self.ball, other.ball)
        return closed_form(operation(self.expression, other.expression), enclosure)

    def __add__(self, other: Number) -> Number:
        return self._combine(other, operator.add)

    def __mul__(self, other: Number) -> Number:
        return self._combine(other, operator.mul)


_NUMBERS = _PLAIN | {Bracket, Symbolic}


def lift(value: Number) -> Symbolic:
    import sympy

    if isinstance(value, Symbolic):
        return value
    return Symbolic(sympy.Rational(int(fmpq(value).p), int(fmpq(value).q)), arb(value))


def closed_form(expression: Any, enclosure: arb | None) -> Number:
    return fmpq(expression.p, expression.q) if expression.is_Rational else Symbolic(expression, enclosure)


def compare(left: Number, right: Number) -> int:
    """Which of LESS, EQUAL and GREATER are possible."""
    if type(left) in EXACT and type(right) in EXACT:
        return LESS if left < right else EQUAL if left == right else GREATER
    if type(left) in _PLAIN and type(right) in _PLAIN:
        return _compare_balls(arb(left), arb(right))
    if isinstance(left, Varying) or isinstance(right, Varying):
        if is_infinite(left) or is_infinite(right):
            return compare(*(side if is_infinite(side) else 0 for side in (left, right)))
        difference = combined(operator.sub, left, right)
        return difference.sign() if isinstance(difference, Varying) else compare(difference, 0)
    if isinstance(left, Bracket) or isinstance(right, Bracket):
        (a, b), (c, d) = bounds(left), bounds(right)
        low, high = compare(a, d), compare(b, c)
        touch = low & (LESS | EQUAL) and high & (GREATER | EQUAL)
        return (low & LESS) | (high & GREATER) | (EQUAL if touch else 0)
    if is_number(left) and is_number(right):
        from checks.values.germs import compare_symbolic

        return compare_symbolic(left, right)
    return _compare_balls(ball(left), ball(right))


def _compare_balls(left: arb, right: arb) -> int:
    if left < right:
        return LESS
    if left > right:
        return GREATER
    return EQUAL | (0 if left >= right else LESS) | (0 if left <= right else GREATER)


def at_most(left: Number, right: Number) -> bool:
    """Whether left <= right, for code that has to branch on it."""
    order = compare(left, right)
    if order & GREATER and order != GREATER:
        raise Imprecise("two values are too close to order")
    return order != GREATER


def reciprocal(value: Any) -> Number:
    if type(value) is fmpq and value:
        return ONE / value
    if not is_number(value):
        from checks.values.functions import power

        return power(value, -ONE)
    sign = compare(value, 0)
    if sign == EQUAL:
        raise Undefined("division by zero")
    if sign & EQUAL:
        raise Imprecise("a denominator may be zero")
    if isinstance(value, Bracket):
        return Bracket(reciprocal(value.upper), reciprocal(value.lower))
    if isinstance(value, Symbolic):
        return closed_form(1 / value.expression, None if value.ball is None else 1 / value.ball)
    return ONE / value


def maximum(first: Number, *others: Number) -> Number:
    for other in others:
        if isinstance(first, Varying):
            first = _fitting(first._combine(other, lambda deeper, rest: deeper.larger(rest)))
        elif isinstance(other, Varying):
            first = maximum(other, first)
        elif isinstance(first, Bracket) or isinstance(other, Bracket):
            (a, b), (c, d) = bounds(first), bounds(other)
            first = between(maximum(a, c), maximum(b, d))
        elif (order := compare(first, other)) & LESS:
            first = ball(first).max(ball(other)) if order & GREATER else other
    return first


def minimum(*values: Number) -> Number:
    return -maximum(*[combined(operator.neg, value) for value in values])


def log_size(value: Number) -> arb:
    """Roughly log |value|, to steer a search."""
    return abs(ball(value).mid()).log()
