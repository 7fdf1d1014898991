"""Cutting the line into cells on which a term has no kink and no jump."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

from flint import fmpq, fmpq_poly

from checks.values.functions import FUNCTIONS, exp, floor, log, power, sqrt
from checks.values.numbers import (
    EQUAL,
    GREATER,
    HALF,
    INFINITY,
    LESS,
    ONE,
    ZERO,
    Imprecise,
    Number,
    Undefined,
    Unknown,
    at_most,
    ball,
    compare,
    is_exact,
    is_infinite,
    is_number,
    is_whole,
    is_zero,
    midpoint,
    reciprocal,
)
from checks.values.terms import STEPS, Compound, Polynomial, Variable, assembled, at, coefficients, depends, expand
from checks.values.work import spend

# For each function, the ends of its range, and the arguments at which it takes a value inside that.
_INVERSES: dict[str, tuple[Number, Number, Callable[[Number], list[Number]]]] = {
    "exp": (ZERO, INFINITY, lambda y: [log(y)]),
    "log": (-INFINITY, INFINITY, lambda y: [ZERO, exp(y)]),
    "arctan": (-INFINITY, INFINITY, lambda y: [FUNCTIONS["tan"](y)]),
    "Phi": (ZERO, ONE, lambda y: [FUNCTIONS["probit"](y)]),
    "probit": (-INFINITY, INFINITY, lambda y: [FUNCTIONS["Phi"](y)]),
    "tanh": (-ONE, ONE, lambda y: [log((1 + y) * reciprocal(1 - y)) * HALF]),
    "sinh": (-INFINITY, INFINITY, lambda y: [log(y + sqrt(y * y + 1))]),
    "cosh": (ONE, INFINITY, lambda y: [side * log(y + sqrt(y * y - 1)) for side in (1, -1)]),
}
# What these are where their argument is zero, as it may be on a whole stretch.
_AT_ZERO = {"eq": (ONE,), "sign": (ZERO,)}
_FEW_KINKS = 4
_ENTIRE = frozenset({"add", "mul", "exp", "sin", "cos", "sinh", "cosh", "tanh", "arctan", "Phi"})


def polynomial_roots(factors: list[Number]) -> list[Number]:
    """The real roots, given the coefficients from the constant one up."""
    if len(factors) < 2:
        return []
    if len(factors) == 2:
        return [-factors[0] * reciprocal(factors[1])]
    if is_zero(factors[0]):
        return [ZERO, *polynomial_roots(factors[1:])]
    if len(factors) == 3:
        centre = -factors[1] * reciprocal(2 * factors[2])
        square = power(centre, 2) - factors[0] * reciprocal(factors[2])
        return [centre - sqrt(square), centre + sqrt(square)] if at_most(0, square) else []
    if not all(map(is_exact, factors)):
        raise Unknown("the roots of this polynomial are not known")
    roots = []
    for factor, _ in fmpq_poly(factors).factor()[1]:
        if factor.degree() <= 2:
            roots += polynomial_roots(factor.coeffs())
        else:
            roots += [root.real for root, _ in factor.complex_roots() if root.imag == 0]
    return roots


def _solutions(atom: Compound, level: Number, x: Variable) -> list[Number]:
    """Where the atom may equal the level, or jump past it."""
    if atom is x:
        return [level]
    inner = atom.args[0]
    if atom.op in _INVERSES:
        low, high, inverse = _INVERSES[atom.op]
        if at_most(level, low) or at_most(high, level):
            return crossings(inner, x) if atom.op == "cosh" else []  # which touches the end of its range
        return [point for argument in inverse(level) for point in crossings(inner - argument, x)]
    if atom.op == "pow" and not depends(inner, x) and compare(inner, 0) == GREATER:
        return [] if at_most(level, 0) else crossings(atom.args[1] * log(inner) - log(level), x)
    if atom.op == "pow" and not depends(atom.args[1], x):
        size = FUNCTIONS["abs"](level)
        roots = [] if compare(size, 0) == EQUAL else [power(size, reciprocal(atom.args[1]))]
        return [point for root in (ZERO, *roots, *(-r for r in roots)) for point in crossings(inner - root, x)]
    raise Unknown(f"an equation in {atom.op} cannot be solved")


def branches(atom: Compound) -> tuple[Number, list[Number]] | None:
    """What changes sign where the atom changes its formula, and its formulas for a negative and a positive sign."""
    if atom.op == "max":
        return atom.args[0] - atom.args[1], [atom.args[1], atom.args[0]]
    inner = atom.args[0] if atom.args else ZERO
    if atom.op == "abs":
        return inner, [-inner, inner]
    if atom.op == "sign" or atom.op in STEPS:
        return inner, [-ONE if atom.op == "sign" else ZERO, ZERO if atom.op == "eq" else ONE]
    return None


def crossings(value: Number, x: Variable) -> list[Number]:
    """Points outside which the value keeps its sign, and maybe some more."""
    if not depends(value, x):
        return []
    if value.op == "mul":
        return [point for factor in value.args for point in crossings(factor, x)]
    if (factors := coefficients(value, x)) is not None:
        return polynomial_roots(factors)
    polynomial = expand(value, x)
    atoms = list(dict.fromkeys(atom for monomial in polynomial for atom, _ in monomial))
    spend(len(polynomial))
    if sum(bool(branches(atom)) for atom in atoms) > _FEW_KINKS and value.variables == {x}:
        with suppress(Imprecise):
            return _cell_by_cell(value, x)
    for atom in atoms:
        if found := branches(atom):
            cases = [value.at({x: x}, {atom: formula}) for formula in (*found[1], *_AT_ZERO.get(atom.op, ()))]
            return [point for part in (found[0], *cases) for point in crossings(part, x)]
    if len(atoms) == 1:
        plain = Variable()
        levels = polynomial_roots(coefficients(value.at({x: x}, {atoms[0]: plain}), plain) or [])
        return [point for level in (levels or [ZERO]) for point in _solutions(atoms[0], level, x)]
    for atom in atoms:
        if (count := min(dict(monomial).get(atom, 0) for monomial in polynomial)) > 0:  # a common factor
            rests = [c * assembled(tuple((a, n - count * (a is atom)) for a, n in m)) for m, c in polynomial.items()]
            return crossings(atom, x) + crossings(sum(rests, ZERO), x)
    for atom in atoms:
        if atom.op == "pow" and is_whole(atom.args[1]) and atom.args[1] < 0:
            top = max(dict(monomial).get(atom, 0) for monomial in polynomial)
            cleared = ZERO
            for monomial, factor in polynomial.items():
                rest = assembled(tuple(pair for pair in monomial if pair[0] is not atom))
                cleared += factor * rest * power(atom.args[0], (dict(monomial).get(atom, 0) - top) * atom.args[1])
            return crossings(atom.args[0], x) + crossings(cleared, x)
    for atom in atoms:
        if atom.op == "pow" and is_exact(atom.args[1]) and atom.args[1] == HALF:
            return crossings(atom.args[0], x) + crossings(_squared_away(polynomial, atom), x)
    raise Unknown("an equation cannot be solved for its variable")


def _cell_by_cell(value: Number, x: Variable) -> list[Number]:
    """To go through the cases of each kink would double the work with every one."""
    points, found = kinks(value, x), list[Number]()
    ends = [*dict.fromkeys(filter(is_exact, points)), *(point for point in points if not is_exact(point))]
    for cell in cut(-INFINITY, INFINITY, ends):
        if cell.probe is None:
            raise Imprecise("two points are too close to tell apart")
        roots = crossings(smoothed(value, x, cell.probe), x)
        found += [each for each in roots if compare(each, cell.low) & GREATER and compare(each, cell.high) & LESS]
    return ends + found


def _squared_away(polynomial: Polynomial, root: Compound) -> Number:
    """A + B sqrt(y) vanishes only where A^2 - B^2 y does."""
    parts = [ZERO, ZERO]
    for monomial, factor in polynomial.items():
        pairs, odd = divmod(dict(monomial).get(root, 0), 2)
        rest = assembled(tuple(pair for pair in monomial if pair[0] is not root))
        parts[odd] += factor * rest * power(root.args[0], fmpq(pairs))
    return parts[0] * parts[0] - parts[1] * parts[1] * root.args[0]


def kinks(value: Number, x: Variable) -> list[Number]:
    switches = (branches(part) for part in value.walk() if x in part.variables) if depends(value, x) else ()
    return [point for found in switches if found for point in crossings(found[0], x)]


def poles(value: Number, x: Variable) -> list[Number]:
    """Where it may stop being smooth, other than at a kink."""
    points = []
    for part in value.walk() if depends(value, x) else ():
        if x not in part.variables or part is x or part.op in _ENTIRE or branches(part):
            continue
        if part.op not in ("log", "pow") or (not depends(part.args[0], x) and compare(part.args[0], 0) != GREATER):
            raise Unknown(f"the places where {part.op} is not smooth are not known")
        if part.op == "log" or not (is_whole(part.args[1]) and part.args[1] > 0):
            points += crossings(part.args[0], x)
    return points


def has_kinks(value: Compound, x: Variable) -> bool:
    return any(x in part.variables and branches(part) for part in value.walk())


def sole_kink(value: Compound, x: Variable) -> tuple[Number, Number, Number, Number]:
    """A kink that may move with other variables: its place, a slope, and the formulas before and after it.

    Where the slope is negative, the two formulas change places.
    """
    switches = [(part, found) for part in value.walk() if x in part.variables and (found := branches(part))]
    atom, (switch, formulas) = switches[0]
    if len(switches) > 1 or len(factors := coefficients(switch, x) or []) != 2:
        raise Unknown("the place of a kink is not known")
    before, after = (value.at({x: x}, {atom: formula}) for formula in formulas)
    return -factors[0] * reciprocal(factors[1]), factors[1], before, after


def smoothed(value: Number, x: Variable, probe: Number) -> Number:
    """The formula that the value has around the probe, which is no kink."""
    if not depends(value, x):
        return value
    chosen: dict[Compound, Number] = {}
    for part in value.walk():
        if x in part.variables and (found := branches(part)):
            try:
                side = compare(at(found[0], x, probe), 0)
            except Undefined:
                continue  # the part may stand in a case that does not apply here
            if side == EQUAL and part.op in (*STEPS, "sign"):
                chosen[part] = ONE if part.op in ("ge", "eq") else ZERO
            elif side in (LESS, GREATER, EQUAL):
                formula = found[1][side != LESS]
                chosen[part] = formula.at({x: x}, dict(chosen)) if depends(formula, x) else formula
            else:
                raise Imprecise("two points are too close to tell apart")
    return value.at({x: x}, chosen) if chosen else value


@dataclass(frozen=True)
class Cell:
    """An open interval with a `probe` inside it. With no probe it is a sliver between points too close to order."""

    low: Number
    high: Number
    probe: Number | None


def inside(low: Number, high: Number) -> Number:
    if is_infinite(low) and is_infinite(high):
        return ZERO
    if is_infinite(low) or is_infinite(high):
        end, outward = (high, -1) if is_infinite(low) else (low, 1)
        return end + outward * (1 + power(end, 2))
    return (low + high) * HALF


def whole_numbers_near(points: list[Number]) -> list[Number]:
    """The nearest on each side of each point, and the point if it is whole."""
    if any(ball(point).rad() > HALF / 2 for point in points):
        raise Imprecise("a point is not known closely enough")
    return sorted({floor(midpoint(point) + HALF) + offset for point in points for offset in (-1, 0, 1)})


def telling_points(events: list[Number], x: Variable, *, whole: bool = False) -> list[Number]:
    """A point, or a whole number, from each stretch on which all these indicators are constant."""
    if not all(is_exact(event) or isinstance(event, Compound) for event in events):
        raise Imprecise("a part of the formula cannot be decided")
    points = [point for event in events for point in (*kinks(event, x), *poles(event, x))]
    if not all(map(is_number, points)):
        raise Unknown("the place of a jump is not known")
    if whole:
        return whole_numbers_near(points)
    cells = list(cut(-INFINITY, INFINITY, points))
    probes = [cell.probe for cell in cells if cell.probe is not None]
    if len(probes) < len(cells):
        raise Imprecise("two points are too close to tell apart")
    return [*probes, *points]


def cut(low: Number, high: Number, points: list[Number]) -> Iterator[Cell]:
    """The cells into which the points cut the interval."""
    ends = [low]
    for point in points:
        if compare(point, low) & GREATER and compare(point, high) & LESS:
            place = sum(compare(point, end) == GREATER for end in ends[1:]) + 1
            if all(compare(point, end) != EQUAL for end in ends[place : place + 1]):
                ends.insert(place, point)
    for start, end in pairwise([*ends, high]):
        if compare(start, end) == LESS:
            yield Cell(start, end, inside(start, end))
        else:
            blur = ball(start).union(ball(end))
            yield Cell(blur.lower(), blur.upper(), None)
