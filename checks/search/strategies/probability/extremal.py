"""Tables whose tail is as heavy as a hypothesis allows. What follows from a tail bound is tightest on these."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from flint import fmpq

from checks.language.tree import Node, node, num, rewrite, sym
from checks.search.algebra import affine
from checks.search.spaces import Choice, rounded
from checks.values.arrays.linear import as_number
from checks.values.calculus.piecewise import crossings
from checks.values.evaluate import Environment, evaluate_number
from checks.values.functions import sqrt
from checks.values.numbers import (
    GREATER,
    HALF,
    LESS,
    ONE,
    ZERO,
    Number,
    Undefined,
    Unknown,
    compare,
    is_exact,
    is_infinite,
    midpoint,
    minimum,
)
from checks.values.probability.tables import MOST_ROWS, Table
from checks.values.probability.tail_bounds import TailBound
from checks.values.ranges import range_of
from checks.values.terms import Variable

# So many atoms of equal mass or, if negative, of masses that halve. With none, the table keeps its own.
_STEPS = (0, 2, 4, -4, 8, -8, 16, 32, -24)
_UNKNOWN = sym("the value")


def steps_for(copies: int) -> Choice:
    """Few enough for the table of so many independent copies."""
    return Choice(tuple(each for each in _STEPS if each in (0, 2) or abs(each) ** copies <= MOST_ROWS // 4))


def staircase(table: Table, steps: int) -> Table:
    """For a table of one number. The values only give the order."""
    count, (name,) = abs(steps), table.names
    masses = [fmpq(1, count) if steps > 0 else HALF ** min(k + 1, count - 1) for k in range(count)]
    return replace(table, rows=[(mass, {name: fmpq(k)}) for k, mass in enumerate(masses)])


def _below(value: Number, *, strictly: bool = False) -> fmpq:
    """A short decimal that is just below it, or the value itself if that is rational."""
    if is_exact(value) and not strictly:
        return value
    near = midpoint(value)
    return rounded(near - abs(near) / 200, 3) if near else fmpq(-1, 100)


def _ceilings(bound: TailBound, mass: Number, env: Environment) -> Iterator[fmpq]:
    """The levels at which the chance falls to this mass, or is below it from the start."""
    span, t = range_of(bound.quantifier, 0, env), Variable(real=True)

    def there(tree: Node, point: Number) -> Number:
        return evaluate_number(tree, {**env, bound.symbol: point})

    ends = [end for end in (span.low, span.high) if not is_infinite(end)]
    for point in (*crossings(there(bound.chance, t) - mass, t), *ends):
        if compare(point, span.low) != LESS and compare(point, span.high) != GREATER:
            with suppress(Undefined):
                if (order := compare(there(bound.chance, point), mass)) != GREATER:
                    level = there(bound.level, point)
                    yield from () if is_infinite(level) else [_below(level, strictly=order == LESS)]


def _line(term: Node, name: str, env: Environment) -> tuple[Number, Number]:
    """Its slope in the variable, and its value at zero. A mean inside it keeps the value that it has."""

    def plain(part: Node) -> Node:
        return sym(f"{name} mean") if part.op == "expect" and part.args[0] == _UNKNOWN else part

    varying = rewrite(rewrite(term, lambda part: _UNKNOWN if part == sym(name) else part), plain)
    if not (line := affine(varying, _UNKNOWN.text)):
        raise Unknown("the variable cannot be had from the term whose tail is bounded")
    env = {**env, f"{name} mean": evaluate_number(node("expect", sym(name)), env)}
    return evaluate_number(line[0], env), evaluate_number(line[1], env)


def raised(table: Table, name: str, bound: TailBound, env: Environment, *, keeping_mean: bool) -> Table:
    """Each atom is as far out as the mass beyond it allows. To keep the mean, the innermost gives way, or else the law
    is made symmetric. `env` has the table's law."""
    squared = bound.term.op == "pow" and bound.term.args[1] == num(2)
    even = squared or bound.term.op == "abs"
    slope, rest = _line(bound.term.args[0] if even else bound.term, name, env)
    if compare(slope, 0) not in (LESS, GREATER):
        raise Undefined("the term whose tail is bounded does not vary")
    rows, tail = [], ZERO
    for mass, row in sorted(table.rows, key=lambda each: midpoint(as_number(each[1][name])), reverse=True):
        tail += mass
        level = minimum(*found) if (found := list(_ceilings(bound, tail, env))) else slope * row[name] + rest
        size = _below(sqrt(max(midpoint(level), ZERO))) if squared else max(midpoint(level), ZERO) if even else level
        signs = (ONE, -ONE) if even and keeping_mean and size else (ONE,)
        rows += [(mass / len(signs), row | {name: (sign * size - rest) / slope}) for sign in signs]
    if keeping_mean and not even:
        excess = sum((mass * row[name] for mass, row in rows), ZERO) - evaluate_number(node("expect", sym(name)), env)
        mass, row = rows.pop()
        rows.append((mass, row | {name: row[name] - excess / mass}))
    return replace(table, rows=rows[::-1])
