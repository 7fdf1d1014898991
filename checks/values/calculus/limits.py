"""Limits: by power series, else by bounds on growth, else by Gruntz's algorithm."""

from collections.abc import Callable
from contextlib import suppress

from flint import fmpq

from checks.language.tree import Node
from checks.values.arrays import linear
from checks.values.calculus import power_series
from checks.values.calculus.envelopes import Envelope, beyond
from checks.values.calculus.piecewise import crossings
from checks.values.calculus.power_series import Jet
from checks.values.evaluate import Environment, Value, evaluate, rule
from checks.values.functions import exp
from checks.values.numbers import (
    EQUAL,
    GREATER,
    INFINITY,
    LESS,
    ZERO,
    Bracket,
    Imprecise,
    Number,
    Symbolic,
    Undefined,
    Unknown,
    ball,
    bounds,
    compare,
    is_exact,
    is_infinite,
    is_number,
    is_symbolic,
    reciprocal,
    symbolically,
)
from checks.values.terms import Compound, at, expand, step
from checks.values.work import spend

# A formula as a function of a small positive number.
Approach = Callable[[Number], Value]


class _Generic(Unknown):
    """The limit is this value wherever none of these terms in outer variables is zero."""

    def __init__(self, value: Value, divisors: list[Compound]) -> None:
        super().__init__("this limit is not known at every value of an outer variable")
        self.value, self.divisors = value, divisors


def _by_series(function: Approach) -> Value:
    h = power_series.variable(ZERO, 9, positive=True)

    def constant(value: Value) -> Value:
        if not isinstance(value, Jet) or value.depth != h.depth:
            return value
        if value.start >= 0:
            return value[0]
        if value.terms and value.sign() not in (LESS, GREATER):
            raise Imprecise("the leading term of a series may be zero")
        return INFINITY if value.decides("gt") else -INFINITY

    value = linear.entrywise(constant, function(h))
    if h.divisors:
        raise _Generic(value, h.divisors)
    return value


def in_closed_forms(compute: Callable[[], Value]) -> Value:
    """Closed forms cancel and compare equal where balls do not."""
    spend(20_000, limited=False)
    wanted = is_symbolic()
    with symbolically():
        value = compute()
    return linear.entrywise(lambda v: ball(v) if isinstance(v, Symbolic) and not wanted else v, value)


def _by_exact_series(function: Approach) -> Value:
    return in_closed_forms(lambda: _by_series(function))


def _by_envelope(function: Approach) -> Value:
    """A logarithm is seen to grow only when the variable is an exponential."""

    def along(h: Number) -> Value:
        return linear.entrywise(lambda part: part.limit() if isinstance(part, Envelope) else part, function(h))

    with suppress(Unknown):
        return along(reciprocal(beyond(2**200)))
    return along(exp(-beyond(2**20)))


def _by_gruntz(function: Approach) -> Value:
    """A value that is known between bounds, as a sum is by its integral, is squeezed."""
    from checks.values.germs import GROWING

    with symbolically():
        value = function(reciprocal(GROWING))
    if not isinstance(value, Bracket):
        return _gruntz(value)
    low, high = (end if is_exact(end) else _gruntz(end) for end in bounds(value))
    if compare(low, high) != EQUAL:
        raise Unknown("this limit is not known")
    return low


def _gruntz(value: Value) -> Number:
    import sympy

    from checks.values.germs import GROWING, GRUNTZ_GIVES_UP, enclosed

    if not isinstance(value, Symbolic) or value.expression.has(sympy.sin, sympy.cos, sympy.tan):
        raise Unknown("this limit is not known")
    if any(max(abs(n.p), n.q) > 50 for n in value.expression.atoms(sympy.Rational)):
        raise Unknown("a limit is taken symbolically at plain values only")
    spend(200_000, limited=False)
    try:
        limit = sympy.gruntz(value.expression, GROWING.expression, sympy.oo)
    except GRUNTZ_GIVES_UP:
        raise Unknown("this limit is not known") from None
    return enclosed(limit)


def one_sided_limit(function: Approach) -> Value:
    """The limit as h falls to zero. A function need not be defined at the places where a method probes it."""
    try:
        return _by_series(function)
    except _Generic:
        raise
    except Imprecise:
        methods = [_by_exact_series, _by_envelope, _by_gruntz]
    except (Unknown, Undefined):
        methods = [_by_envelope, _by_gruntz]
    for method in methods:
        spend(0)  # the last method may have stopped for want of allowance
        with suppress(Unknown, Undefined):
            return method(function)
    raise Unknown("this limit is not known")


def _alternates(function: Approach) -> bool:
    """Whether it takes the same two values in turn, far out and much further out, as (-1)^n does."""
    try:
        values = [function(fmpq(1, 2**bits + k)) for bits in (40, 80) for k in (0, 1)]
        even, odd, later_even, later_odd = map(ball, values)
    except (Unknown, Undefined):
        return False
    return bool(abs(even - odd) > 2**20 * (abs(even - later_even) + abs(odd - later_odd)))


def _approaching(tree: Node, env: Environment, side: int) -> Approach:
    point = evaluate(tree.args[2], env)

    def body(h: Number) -> Value:
        x = side * reciprocal(h) if is_infinite(point) else linear.add(point, side * h)
        return evaluate(tree.args[1], {**env, tree.bound[0]: x})

    return body


def _from_one_side(tree: Node, env: Environment, side: int) -> Value:
    """Under a sum, a supremum or a mean, the limit may jump at some values of their variable, as t/(x+t) does at 0."""
    try:
        return one_sided_limit(_approaching(tree, env, side))
    except _Generic as generic:
        value, divisors = generic.value, generic.divisors
        x, *others = frozenset().union(*(divisor.variables for divisor in divisors))
        outer = [env.get(name) for name in tree.free]
        if others or linear.is_array(value) or not all(is_number(v) or isinstance(v, Compound) for v in outer):
            raise
    roots = [root for divisor in divisors for root in crossings(divisor, x) if compare(root, x.range) & EQUAL]
    if not all(map(is_exact, roots)):
        raise Unknown("this limit may jump at an irrational value of an outer variable")
    for root in sorted(set(roots)):
        there = _from_one_side(
            tree, {**env, **{name: at(linear.as_number(env[name]), x, root) for name in tree.free}}, side
        )
        if is_infinite(there) or is_infinite(value):
            raise Unknown("this limit is infinite at some values of an outer variable")
        value = step("eq", x - root) * there + step("gt", abs(x - root)) * value
    return value


@rule("limit")
def _limit(tree: Node, env: Environment) -> Value:
    point = evaluate(tree.args[2], env)
    if is_infinite(point) or tree.text:
        side = 1 if (point > 0 if is_infinite(point) else tree.text == "+") else -1
        try:
            return _from_one_side(tree, env, side)
        except Unknown:
            if _alternates(_approaching(tree, env, side)):
                raise Undefined("it alternates, and has no limit") from None
            raise
    results = []
    for side in (1, -1):
        try:
            with suppress(Unknown):
                _approaching(tree, env, side)(fmpq(1, 2**90))
        except Undefined:
            continue  # as for x log x, the limit is within the domain
        results.append(_from_one_side(tree, env, side))
    if not results:
        raise Undefined("a limit at a point away from the domain")
    if len(results) > 1 and not (isinstance(results[0], Compound) and not expand(results[0] - results[1])):
        agree = linear.relate_entries("eq", *results)
        if agree.false:
            raise Undefined("the limits from the two sides differ")
        if not agree.holds:
            raise Imprecise("the limits from the two sides may differ")
    return results[0]
