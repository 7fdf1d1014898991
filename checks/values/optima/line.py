"""The supremum over one number: the largest of the values at critical points and at the ends of cells."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from flint import acb, arb

from checks.values.arrays.linear import as_number
from checks.values.calculus import power_series
from checks.values.calculus.envelopes import beyond
from checks.values.calculus.limits import one_sided_limit
from checks.values.calculus.piecewise import Cell, crossings, cut, kinks, poles, smoothed, whole_numbers_near
from checks.values.calculus.quadrature import compiled, goal
from checks.values.judgement import order
from checks.values.numbers import (
    EQUAL,
    GREATER,
    INFINITY,
    LESS,
    Bracket,
    Imprecise,
    Number,
    Undefined,
    Unknown,
    ball,
    between,
    bounds,
    compare,
    is_exact,
    is_germ,
    is_infinite,
    is_number,
    is_zero,
    maximum,
    reciprocal,
)
from checks.values.optima.optimum import NoForm, Optimum
from checks.values.terms import Compound, Variable, as_term, at, depends

_BISECTIONS = 3000


class _Candidate(NamedTuple):
    """The value at a place, or if it is not `attained`, only the limit there. A `flat` one stands for a whole cell."""

    value: Number
    place: Number
    attained: bool = True
    flat: bool = False


def _at_end(value: Number, x: Variable, end: Number, inward: int) -> Number:
    if not is_infinite(end):
        with suppress(Undefined, Unknown):
            return at(value, x, end)
    limit = one_sided_limit(lambda h: at(value, x, -inward * reciprocal(h) if is_infinite(end) else end + inward * h))
    return as_number(limit)


def _settled(value: Compound, x: Variable, end: Number, inward: int) -> arb:
    """A point between which and the end the value keeps its sign."""
    if not is_infinite(end) and compiled(value, x)(acb(ball(end)), False).is_finite():
        return ball(end)
    for bits in (3, 6, 12, 24):
        y = beyond(2**bits)
        with suppress(Unknown, Undefined):
            if not compare(at(value, x, -inward * y if is_infinite(end) else end + inward * reciprocal(y)), 0) & EQUAL:
                return arb(-inward * 2**bits) if is_infinite(end) else ball(end) + inward * arb(2) ** -bits
    raise NoForm


def _zeros_by_bisection(value: Compound, x: Variable, cell: Cell) -> list[arb]:
    """Narrow balls that hold all the zeros in the cell."""
    function, low, high = compiled(value, x), _settled(value, x, cell.low, 1), _settled(value, x, cell.high, -1)
    if not low < high:
        raise NoForm
    boxes, narrow = [(low.lower(), high.upper())], goal() / 64
    found: list[arb] = []
    for _ in range(_BISECTIONS):
        if not boxes:
            return found
        low, high = boxes.pop()
        box, middle = low.union(high), ((low + high) / 2).mid()
        if not function(acb(box), False).real.contains(0):
            continue
        if box.rad() < narrow * (abs(middle) + narrow):
            found.append(found.pop().union(box) if found and found[-1].overlaps(box) else box)
        else:
            boxes += [(low, middle), (middle, high)]
    raise NoForm


def _turns(slope: Number, x: Variable, cell: Cell) -> list[Number]:
    try:
        return [part.low for part in cut(cell.low, cell.high, crossings(slope, x))][1:]
    except Unknown:
        return _zeros_by_bisection(as_term(slope), x, cell)


def _cells(
    value: Number, allowed: Number, x: Variable, ends: tuple[Number, Number], breaks: list[Number]
) -> Iterator[tuple[Cell, Number, Number, Number]]:
    """Each cell of the set, with a point in it, the formula that the value has on it, and its slope."""
    for cell in cut(*ends, breaks):
        if cell.probe is None:
            raise Imprecise("two points are too close to tell apart")
        if not is_zero(at(allowed, x, cell.probe)):
            formula = smoothed(value, x, cell.probe)
            at(formula, x, cell.probe)  # it has to be defined here
            yield cell, cell.probe, formula, power_series.derivative(partial(at, formula, x), x, 1)


def _breaks(value: Number, allowed: Number, x: Variable) -> list[Number]:
    breaks = [*kinks(allowed, x), *kinks(value, x), *poles(value, x)]
    if not all(map(is_number, breaks)):
        raise NoForm
    return breaks


def _best(candidates: list[_Candidate]) -> Optimum:
    if not candidates:
        raise Unknown("no member of this set is known")
    top = maximum(*(each.value for each in candidates))
    if not all(is_number(each.value) and not is_germ(each.value) for each in candidates):
        return Optimum(top)
    rivals = [each for each in candidates if compare(each.value, top) != LESS]
    winner = next((each for each in rivals if each.attained), None)
    if winner is None:
        return Optimum(top)
    # The limits at a point of continuity are the same value again.
    others = [each for each in rivals if not order("eq", each.place, winner.place).holds]
    if any(compare(each.value, winner.value) != EQUAL for each in others) or not order("eq", top, winner.value).holds:
        return Optimum(top)
    return Optimum(top, (winner.place,), not any(each.attained for each in others) and not winner.flat)


def over_reals(value: Number, allowed: Number, x: Variable) -> Optimum:
    """Over the set where the indicator `allowed` is one."""
    breaks, candidates, doubtful = _breaks(value, allowed, x), [], []
    for cell, probe, formula, slope in _cells(value, allowed, x, (-INFINITY, INFINITY), breaks):
        candidates += [_Candidate(formula, probe, flat=True)] if not depends(formula, x) else []
        candidates += [_Candidate(at(formula, x, point), point) for point in _turns(slope, x, cell)]
        for end, inward in ((cell.low, 1), (cell.high, -1)):
            candidates.append(_Candidate(_at_end(formula, x, end, inward), end, attained=False))
    for point in breaks:
        with suppress(Undefined):
            if is_zero(member := at(allowed, x, point)):
                continue
            there = at(value, x, point)
            if is_exact(member) and (is_exact(point) or not isinstance(there, Bracket)):
                candidates.append(_Candidate(there, point))
            else:  # an irrational point, which may be an isolated member, or one at which the value jumps
                doubtful.append(there)
    best = _best(candidates) if candidates or not doubtful else None
    if best is None or not all(order("le", each, best.value).holds for each in doubtful):
        raise Imprecise("it is not certain whether an irrational point belongs to this set")
    if all(not compare(each, best.value) & GREATER for each in doubtful):
        return best
    return Optimum(ball(between(best.value, maximum(best.value, *doubtful))))


def over_whole_numbers(value: Number, allowed: Number, x: Variable) -> Optimum:
    """Between breaks and turns the value is monotone, so only the whole numbers next to them can be best."""
    marks, candidates = [*_breaks(value, allowed, x), *(end for end in bounds(x.range) if not is_infinite(end))], []
    for cell, probe, formula, slope in _cells(value, allowed, x, bounds(x.range), list(marks)):
        marks += [probe, *_turns(slope, x, cell)]
        for end, inward in ((cell.low, 1), (cell.high, -1)):
            if is_infinite(end):
                candidates.append(_Candidate(_at_end(formula, x, end, inward), end, attained=False))
    for k in whole_numbers_near(marks):
        if compare(k, x.range) & EQUAL and not is_zero(member := at(allowed, x, k)):
            if not is_exact(member):
                raise Imprecise("a condition on an index cannot be decided")
            candidates.append(_Candidate(at(value, x, k), k))
    return _best(candidates)
