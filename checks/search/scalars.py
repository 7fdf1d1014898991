"""The values that the hypotheses leave to one real or whole number, given the symbols before it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from flint import fmpq

from checks.language.tree import Node
from checks.search.spaces import Choice, Integer, Real, Space, Whole, rounded
from checks.values.calculus.piecewise import cut, kinks
from checks.values.evaluate import Environment, evaluate
from checks.values.numbers import EQUAL, INFINITY, Number, Undefined, Unknown, compare, is_exact, is_infinite, midpoint
from checks.values.terms import Compound, Variable, at

End = tuple[Number, bool]


def _holds(event: Compound, x: Variable, point: Number) -> bool:
    try:
        return compare(at(event, x, point), 1) == EQUAL
    except (Undefined, Unknown):
        return False


def _hull(event: Compound, x: Variable) -> tuple[End, End] | None:
    """The least interval around the set on which the indicator is one. An end says whether it belongs."""
    points = kinks(event, x)
    cells = [c for c in cut(-INFINITY, INFINITY, points) if c.probe is not None and _holds(event, x, c.probe)]
    ends = [(end, False) for cell in cells for end in (cell.low, cell.high)]
    ends += [(point, True) for point in points if is_exact(point) and _holds(event, x, point)]
    if not ends:
        return None

    def place(end: End, outward: int) -> tuple[object, ...]:
        value, closed = end
        return (float(value), 0, 0) if is_infinite(value) else (0, midpoint(value), outward * closed)

    return min(ends, key=lambda end: place(end, -1)), max(ends, key=lambda end: place(end, 1))


def _rational(end: End, inward: int) -> tuple[fmpq | None, bool]:
    value, closed = end
    if is_infinite(value):
        return None, False
    if is_exact(value):
        return fmpq(value), closed
    near = rounded(midpoint(value), 16)
    return near + inward * abs(near) / 10**15, True


def interval(conditions: Sequence[Node], env: Environment, x: Variable) -> Real:
    """`env` has the variable in the place of the number. A condition that cannot be solved is left to rejection."""
    space = Real(ends="()")
    for condition in conditions:
        with suppress(Undefined, Unknown):
            event = evaluate(Node("indicator", (condition,)), env)
            if not isinstance(event, Compound) or event.variables != {x} or not (hull := _hull(event, x)):
                continue
            (low, left), (high, right) = _rational(hull[0], 1), _rational(hull[1], -1)
            narrow = space
            if low is not None and (space.low is None or (low, not left) > (space.low, space.ends[0] == "(")):
                narrow = replace(narrow, low=low, ends="(["[left] + narrow.ends[1])
            if high is not None and (space.high is None or (high, right) < (space.high, space.ends[1] == "]")):
                narrow = replace(narrow, high=high, ends=narrow.ends[0] + ")]"[right])
            if None in (narrow.low, narrow.high) or narrow.low < narrow.high or narrow.low in narrow:
                space = narrow
    return space


def whole_numbers(space: Real, cap: int | None = None, far: int = 0) -> Space:
    """The integers in an interval. A `cap` keeps a dimension small, unless the interval starts beyond it.

    Where the sides draw closer as it grows, the dimension is followed up to `far`.
    """
    low = None if space.low is None else int(space.low.floor()) + (space.low.q != 1 or space.ends[0] == "(")
    high = None if space.high is None else int(space.high.ceil()) - (space.high.q != 1 or space.ends[1] == ")")
    if cap is not None:
        low = max(low or 1, 1)
        top = max(cap, low + 2)
        far = far if high is None else min(far, high)
        return Integer(low, max(low, top if high is None else min(high, top)), far=far if far > top else 0)
    if low is None or low < -3:
        return Whole(low, high if None in (low, high) else max(low or 0, high or 0), decades=4)
    return Integer(low, None if high is None else max(low, high))


def listed(conditions: Sequence[Node], subject: Node, env: Environment) -> Choice | None:
    for condition in conditions:
        if condition.op == "in" and condition.args[0] == subject and condition.args[1].op == "set":
            with suppress(Undefined, Unknown):
                members = tuple(evaluate(member, env) for member in condition.args[1].args)
                return Choice(members) if members and all(map(is_exact, members)) else None
    return None
