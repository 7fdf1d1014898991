"""Powers and the named functions of one variable, over every number type."""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, overload

from flint import arb, fmpq, fmpz

from checks.language.meanings import domain
from checks.language.operators import OPERATORS
from checks.language.tree import MIRRORED, ORDERS, conjuncts, node, sym
from checks.values.judgement import ALLOWED
from checks.values.numbers import (
    EQUAL,
    GREATER,
    HALF,
    INFINITY,
    LESS,
    ONE,
    ZERO,
    Bracket,
    Imprecise,
    Number,
    Symbolic,
    Undefined,
    Varying,
    ball,
    between,
    bounds,
    closed_form,
    combined,
    compare,
    is_exact,
    is_germ,
    is_infinite,
    is_number,
    is_symbolic,
    is_whole,
    kept,
    lift,
    maximum,
    minimum,
    rational,
    reciprocal,
)
from checks.values.protocols import Argument, Base, Value, required
from checks.values.work import spend

# A rational that would take more bits than this becomes a ball, which also keeps 9^9^9^9 cheap.
EXACT_BITS = 20_000


def _too_high(sympy: Any, exponent: Any, *, logged: bool) -> bool:
    """Whether sympy would write out a huge power of a number, as it does for exp(c log 2) too."""
    terms = (term.as_coeff_Mul() for term in sympy.Add.make_args(exponent))
    return any(abs(c) > EXACT_BITS and rest.is_number and (not logged or rest.has(sympy.log)) for c, rest in terms)


def _closed(
    form: Callable[..., Any], enclose: Callable[..., arb], *arguments: Number, exponential: bool = False
) -> Number:
    """Keep a closed form when one is wanted and every argument has one, else enclose."""
    if not is_symbolic() or any(isinstance(argument, arb | Bracket) for argument in arguments):
        return enclose(*map(ball, arguments))
    import sympy

    lifted = [lift(argument) for argument in arguments]
    constant = all(argument.ball is not None for argument in lifted)
    if exponential and _too_high(sympy, lifted[-1].expression, logged=len(lifted) == 1):
        return enclose(*map(ball, lifted))
    expression = form(sympy, *(argument.expression for argument in lifted))
    return closed_form(expression, enclose(*map(ball, lifted)) if constant else None)


def pi() -> Number:
    return _closed(lambda sympy: sympy.pi, arb.pi)


def _require(value: Number, limit: Number, allowed: int, message: str) -> None:
    order = compare(value, limit)
    if order & ~allowed:
        raise Imprecise(f"this may be {message}") if order & allowed else Undefined(message)


def _whole_power(base: Number, exponent: int) -> Number:
    if isinstance(base, fmpq) and 0 <= exponent * base.height_bits() < 300:
        return base**exponent
    if exponent < 0:
        return _whole_power(reciprocal(base), -exponent)
    if exponent == 0:
        return ONE
    if is_exact(base) and (abs(base) in (0, 1) or fmpq(base).height_bits() * exponent <= EXACT_BITS):
        spend(fmpq(base).height_bits() * exponent // 300 if abs(base) not in (0, 1) else 0, limited=False)
        return fmpq(base) ** (exponent if abs(base) not in (0, 1) else 2 - exponent % 2)
    if isinstance(base, Bracket):
        lower, upper = bounds(base if exponent % 2 else absolute(base))
        return between(_whole_power(lower, exponent), _whole_power(upper, exponent))
    if is_exact(base) or (exponent > EXACT_BITS and not is_germ(base)):
        return _ball_power(ball(base), exponent)
    return _closed(lambda _, b: b**exponent, lambda b: _ball_power(b, exponent), base)


def _ball_power(base: arb, exponent: int) -> arb:
    if not base.contains(0):
        return base**exponent
    size = base.abs_upper() ** exponent
    return size.union(-size if exponent % 2 else arb(0))


def _exact_root(base: fmpq, degree: int) -> fmpq | None:
    root = fmpq(base.p.root(degree), base.q.root(degree)) if degree <= 64 else None
    return root if root is not None and root**degree == base else None


@overload
def power(base: Number, exponent: Number) -> Number: ...
@overload
def power(base: Value, exponent: Value) -> Value: ...
def power(base: Value, exponent: Value) -> Value:
    if is_whole(exponent) and is_number(base):
        return _whole_power(base, int(exponent))
    if isinstance(exponent, Varying) and exponent.depth > (base.depth if isinstance(base, Varying) else 0):
        return exponent.as_exponent(base)
    if not is_number(base):
        return required(base, Base, "a power").power(exponent)
    if not is_number(exponent):
        return exp(combined(operator.mul, exponent, log(base)))
    if is_infinite(exponent) and compare(base, 1) == EQUAL:
        raise Undefined("1 to an infinite power")
    if compare(base, 0) & LESS and not is_exact(exponent) and (is_germ(exponent) or ball(exponent).contains_integer()):
        raise Imprecise("the power of a negative number may not be whole")
    if compare(base, 0) != GREATER:
        _require(base, 0, GREATER | EQUAL, "a root or fractional power of a negative number")
        _require(exponent, 0, GREATER, "division by zero")
        top = bounds(base)[1] if isinstance(base, Bracket) else ball(base).upper()
        return ZERO if compare(base, 0) == EQUAL else between(ZERO, power(top, exponent))
    if isinstance(base, Bracket) or isinstance(exponent, Bracket):
        corners = [power(b, e) for b in bounds(base) for e in bounds(exponent)]
        return between(minimum(*corners), maximum(*corners))
    if is_exact(base) and is_exact(exponent) and (root := _exact_root(fmpq(base), int(exponent.q))) is not None:
        return _whole_power(root, int(exponent.p))
    return _closed(lambda _, b, e: b**e, lambda b, e: b**e, base, exponent, exponential=not is_germ(base))


def _called(name: str, value: object) -> Any:
    return required(value, Argument, name).call(name)


def sqrt(value: Number) -> Number:
    return power(value, HALF)


def absolute(value: Number) -> Number:
    if not is_number(value):
        return combined(abs, value)
    order = compare(value, 0)
    if not order & LESS:
        return value
    if not order & GREATER:
        return -value
    lower, upper = bounds(value) if isinstance(value, Bracket) else (ball(value).lower(), ball(value).upper())
    return Bracket(ZERO, maximum(-lower, upper))


def floor(value: Number) -> Number:
    if not is_number(value):
        return _called("floor", value)
    if is_infinite(value):
        return value
    if is_exact(value):
        return fmpq(fmpq(value).floor())
    if isinstance(value, Bracket):
        return between(floor(value.lower), floor(value.upper))
    if isinstance(value, Symbolic) and value.ball is None:
        return Bracket(value - 1, value)
    if isinstance(value, Symbolic) and (near := ball(value).unique_fmpz()) is not None:
        order = compare(value, near)
        return between(fmpq(near - bool(order & LESS)), fmpq(near - (order == LESS)))
    enclosure = ball(value).floor()
    exact = enclosure.unique_fmpz() if abs(enclosure) < 2**1000 else None
    return enclosure if exact is None else fmpq(exact)


def ceil(value: Number) -> Number:
    return -floor(combined(operator.neg, value))


def sign(value: Number) -> Number:
    if not is_number(value):
        return _called("sign", value)
    order = compare(value, 0)
    possible = [fmpq(s) for s, bit in ((-1, LESS), (0, EQUAL), (1, GREATER)) if order & bit]
    return between(possible[0], possible[-1])


@dataclass(frozen=True)
class Function:
    """A function of one number. Its record gives the domain, the slope, and its name in Arb and in sympy.

    `exact` lists its rational values. `ends` are its limits at minus and plus infinity, with None where it has none,
    unless Arb knows them. `enclose` and `form` are for one that those libraries lack.
    """

    name: str
    exact: dict[Number, Number] = field(default_factory=dict)
    ends: tuple[Number | None, Number | None] | None = None
    enclose: Callable[[arb], arb] | None = None
    form: Callable[[Any, Any], Any] | None = None

    @cached_property
    def _limits(self) -> list[tuple[Number, int]]:
        """The numerals that bound the domain, each with the orders that the argument may have to it."""
        x, limits = sym("x"), []
        for link in conjuncts(domain(node(self.name, x)) or node("and")):
            if link.op in ORDERS and x in link.args:
                op, limit = (link.op, link.args[1]) if link.args[0] == x else (MIRRORED[link.op], link.args[0])
                limits.append((-rational(limit.args[0].text) if limit.args else rational(limit.text), ALLOWED[op]))
        return limits

    def __call__(self, value: Number) -> Number:
        if not is_number(value):
            return _called(self.name, value)
        for limit, allowed in self._limits:
            _require(value, limit, allowed, f"{self.name} outside its domain")
        if is_exact(value):
            for point, result in self.exact.items():
                if value == point:
                    return result
        if self.ends and is_infinite(value):
            if (end := self.ends[value > 0]) is None:
                raise Undefined(f"{self.name} at infinity")
            return end
        record = OPERATORS[self.name]
        if isinstance(value, Bracket) and record.slope:
            return between(*[self(value.lower), self(value.upper)][:: record.slope])
        return _closed(
            self.form or (lambda sympy, x: getattr(sympy, record.library)(x)),
            self.enclose or getattr(arb, record.library),
            value,
            exponential=self.name == "exp",
        )


def _gamma_like(name: str) -> Callable[[Number], Number]:
    general = Function(name, ends=(None, INFINITY))

    def evaluate(value: Number) -> Number:
        if is_whole(value):
            if value <= 0:
                raise Undefined(f"{name} at a pole")
            if name == "gamma" and value <= 1000:
                return fmpq(fmpz.fac_ui(int(value) - 1))
        # sympy would multiply out the closed form of a large argument.
        return general(arb(value) if is_exact(value) and abs(value) > 1000 else value)

    return evaluate


exp = Function("exp", {0: ONE})
log = Function("log", {1: ZERO})
gamma = _gamma_like("gamma")
normal_cdf = Function(
    "Phi",
    {0: HALF},
    (ZERO, ONE),
    lambda x: (-x / arb(2).sqrt()).erfc() / 2,
    lambda sympy, x: sympy.erfc(-x / sympy.sqrt(2)) / 2,
)


def binomial(top: Number, bottom: Number) -> Number:
    """Zero for a whole `bottom` that is negative or exceeds a natural `top`, and otherwise by the Gamma function."""
    if (term := kept("binom", top, bottom)) is not None:
        return term
    if is_whole(bottom):
        natural = is_whole(top) and top >= 0
        count = int(min(bottom, top - bottom) if natural else bottom)
        if count < 0:
            return ZERO
        if is_whole(top) and natural and count * fmpq(top).height_bits() <= EXACT_BITS:
            spend(count // 8)
            return fmpq(fmpz.bin_uiui(int(top), count) if top < 2**62 else math.comb(int(top), count))
        if count <= 64:
            return math.prod((top - k for k in range(count)), start=ONE) * fmpq(1, math.factorial(count))
        if is_whole(top) and top < 0:
            return binomial(bottom - top - 1, bottom) * (-1) ** (count % 2)
    return gamma(top + 1) * reciprocal(gamma(bottom + 1) * gamma(top - bottom + 1))


# A record with a library's name and no definition needs no line of its own here.
FUNCTIONS: dict[str, Callable[[Number], Number]] = {
    **{
        op: Function(op)
        for op, each in OPERATORS.items()
        if each.library and each.arity == (1,) and not each.definition
    },
    **{name: Function(name, {0: ZERO}) for name in ("arcsin", "arctan", "sinh", "tanh")},
    **{name: Function(name, {0: at}, (None, None)) for name, at in (("sin", ZERO), ("cos", ONE), ("tan", ZERO))},
    "sqrt": sqrt,
    "exp": exp,
    "log": log,
    "abs": absolute,
    "pos": lambda value: maximum(value, ZERO),
    "floor": floor,
    "ceil": ceil,
    "sign": sign,
    "gamma": gamma,
    "digamma": _gamma_like("digamma"),
    "factorial": lambda value: gamma(value + 1),
    "arccos": Function("arccos", {1: ZERO}),
    "cosh": Function("cosh", {0: ONE}),
    "Phi": normal_cdf,
    "probit": Function(
        "probit",
        {HALF: ZERO},
        enclose=lambda p: -(2 * p).erfcinv() * arb(2).sqrt(),
        form=lambda sympy, p: -sympy.erfcinv(2 * p) * sympy.sqrt(2),
    ),
}
