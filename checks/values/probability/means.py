"""The mean of a term in independent random variables. A probability is the mean of an indicator."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeGuard

from checks.values.calculus import power_series
from checks.values.calculus.closed_integrals import scaled, total
from checks.values.calculus.closed_sums import geometric, line
from checks.values.calculus.integrals import integrate, sliver
from checks.values.calculus.piecewise import cut, has_kinks, kinks, smoothed, sole_kink
from checks.values.calculus.series import smooth_sum, stretches
from checks.values.functions import absolute, exp, log, power
from checks.values.numbers import (
    ANY_ORDER,
    EQUAL,
    GREATER,
    LESS,
    ONE,
    ZERO,
    Number,
    Undefined,
    Unknown,
    at_most,
    compare,
    is_infinite,
    is_whole,
    is_zero,
)
from checks.values.probability.joint import merged
from checks.values.probability.laws import ScalarLaw, clipped, listed_values, random_variables
from checks.values.probability.lipschitz import simulated_mean
from checks.values.probability.maxima import mean_of_maximum
from checks.values.special import interval_mass
from checks.values.terms import STEPS, Compound, Variable, assembled, at, coefficients, depends, expand, step
from checks.values.work import spend


def _mass(law: ScalarLaw, low: Number, high: Number) -> Number:
    """P(low < X <= high)."""

    def tail(function: Callable[[Number], Number], outside: Number, x: Number) -> Number:
        if compare(x, law.low) == LESS or (not law.discrete and (x is law.low or at_most(x, law.low))):
            return outside
        return 1 - outside if x is law.high or at_most(law.high, x) else function(x)

    if high is law.high:
        return tail(law.above, ONE, low)
    return interval_mass(partial(tail, law.below, ZERO), partial(tail, law.above, ONE), low, high)


def _tilted_mean(value: Compound, x: Variable) -> Number:
    """The mean of X^k exp(tX) is a derivative of the moment generating function."""
    parts = []
    for monomial, c in expand(value, x).items():
        others = tuple(pair for pair in monomial if pair[0] is not x)
        if any(atom.op != "exp" for atom, _ in others):
            raise Unknown("this is no exponential moment")
        rate = sum((count * line(atom.args[0], x)[1] for atom, count in others), ZERO)
        moment = power_series.derivative(x.law.exponential_moment, rate, dict(monomial).get(x, 0))
        parts.append(c * at(assembled(others), x, ZERO) * moment)
    return total(parts)


def _continuous_mean(value: Compound, x: Variable) -> Number:
    law = x.law
    if (factors := coefficients(value, x)) and law.moment(0) is not None:
        return sum((c * law.moment(k) for k, c in enumerate(factors) if not is_zero(c)), ZERO)
    with suppress(Unknown):
        return _tilted_mean(value, x)
    try:
        points = kinks(value, x)
    except Unknown:
        return integrate(value * law.density(x), x, law.low, law.high)
    if any(
        isinstance(point, Compound) for point in points
    ):  # it moves with the variable of an integral around the mean
        return _integrated_out(value, x)
    parts = []
    for cell in cut(law.low, law.high, points):
        if cell.probe is None:
            parts.append(sliver(value, x, cell) * _mass(law, cell.low, cell.high))
        elif depends(formula := smoothed(value, x, cell.probe), x):
            parts.append(integrate(formula * law.density(x), x, cell.low, cell.high))
        elif not is_zero(formula):
            parts.append(formula * _mass(law, cell.low, cell.high))
    return total(parts)


def _generated_mean(value: Number, x: Variable) -> Number:
    """The mean of X^k z^X is a derivative of the generating function."""
    parts = []
    for monomial, c in expand(value, x).items():
        degree, z, rest = geometric(monomial, x)
        moment = power_series.derivative(lambda t, z=z: x.law.generating(z * exp(t)), ZERO, degree)  # type: ignore[misc]
        parts.append(c * at(rest, x, ZERO) * moment)
    return total(parts)


def _conditioned(value: Compound, x: Variable) -> Number:
    values = listed_values(x.law) or []
    spend(20 * len(values))
    return total([mass * at(value, x, k) for k in values if not is_zero(mass := x.law.density(k))])


def _discrete_mean(value: Compound, x: Variable) -> Number:
    law = x.law
    if listed_values(law):
        return _conditioned(value, x)
    with suppress(Unknown):
        return _generated_mean(value, x)
    parts = []
    for formula, low, high in stretches(value, x, law.low, law.high):
        if is_zero(formula):
            continue
        if not depends(formula, x):
            parts.append(formula * (law.density(low) if is_zero(high - low) else _mass(law, low - 1, high)))
        else:
            parts.append(smooth_sum(formula * law.density(x), x, low, high))
    return total(parts)


def _single_mean(value: Compound, x: Variable) -> Number:
    spend(10)
    return _discrete_mean(value, x) if x.law.discrete else _continuous_mean(value, x)


def _groups(factors: tuple[Number, ...]) -> list[Number]:
    """The products of the factors that share variables."""
    groups: list[tuple[set[Variable], Number]] = []
    for factor in factors:
        variables = set(random_variables(factor))
        for other in [group for group in groups if group[0] & variables]:
            groups = [group for group in groups if group is not other]
            variables, factor = variables | other[0], other[1] * factor
        groups.append((variables, factor))
    return [product for _, product in groups]


def _is(value: Number, op: str) -> TypeGuard[Compound]:
    return isinstance(value, Compound) and value.op == op


def _keeps_its_sign(value: Number) -> bool:
    if isinstance(value, Compound) and value.op in ("mul", "pow"):
        return all(map(_keeps_its_sign, value.args[: None if value.op == "mul" else 1])) or (
            value.op == "pow" and is_whole(value.args[1]) and int(value.args[1]) % 2 == 0
        )
    return compare(value, 0) != ANY_ORDER


def _contenders(term: Number) -> list[Number]:
    """What a nested maximum is taken over."""
    return [each for arg in term.args for each in _contenders(arg)] if _is(term, "max") else [term]


def _opened(atom: Compound) -> Number | None:
    """The same, in factors that depend on fewer variables each."""
    inner = atom.args[-1]
    if atom.op == "exp" or (atom.op == "pow" and not random_variables(atom.args[0])):
        parts = [c * assembled(monomial) for monomial, c in expand(inner).items()]
        function = exp if atom.op == "exp" else partial(power, atom.args[0])
        return math.prod(map(function, parts)) if len(parts) > 1 else None
    if _is(base := atom.args[0], "mul"):
        if atom.op == "abs":
            return math.prod(map(absolute, base.args))
        if atom.op in ("pow", "log") and not any(compare(factor, 0) & LESS for factor in base.args):
            if atom.op == "log":
                return sum(map(log, base.args), ZERO)
            return None if random_variables(inner) else math.prod(power(factor, inner) for factor in base.args)
    if atom.op in STEPS and _is(inner, "mul") and any(map(_may_vanish, inner.args)):
        first = next(filter(_may_vanish, inner.args))
        rest = math.prod((factor for factor in inner.args if factor is not first), start=ONE)
        signed = step("gt", first) * step(atom.op, rest) + step("gt", -first) * step(atom.op, -rest)
        return signed + (ZERO if atom.op == "gt" else step("eq", first))
    if atom.op in ("gt", "ge"):
        varying = [(monomial, c) for monomial, c in expand(inner).items() if monomial]
        if len(varying) == 1 and len(varying[0][0]) == 1 and varying[0][0][0][1] == 1:
            top = varying[0][0][0][0]
            if top.op == "max":  # a maximum is below a level just when all are
                steps = [
                    step(atom.op, inner.at({v: v for v in top.variables}, {top: each})) for each in _contenders(top)
                ]
                return math.prod(steps) if at_most(varying[0][1], 0) else 1 - math.prod(1 - each for each in steps)
    return None


def _by_winner(value: Compound, top: Compound) -> Number:
    """Split by which contender is the first to attain the maximum."""
    contenders, parts = _contenders(top), []
    for i, winner in enumerate(contenders):
        wins = math.prod(step("gt" if j < i else "ge", winner - other) for j, other in enumerate(contenders) if j != i)
        parts.append(mean(wins * value.at({v: v for v in top.variables}, {top: winner})))
    return total(parts)


def _may_vanish(value: Number) -> bool:
    """Whether it may be zero with a positive chance."""
    if not isinstance(value, Compound) or not compare(value, 0) & EQUAL:
        return False
    flat = (*STEPS, "max", "abs", "floor", "sign")
    if value.op in ("mul", "pow", "abs"):
        return any(map(_may_vanish, value.args))
    return any(
        part.op in flat or (isinstance(part, Variable) and part.law and part.law.discrete) for part in value.walk()
    )


def _integrated_out(value: Compound, x: Variable) -> Number:
    """The mean over x given the others, if the term is a polynomial in x on each side of one kink."""
    if not has_kinks(value, x):
        return _single_mean(value, x)
    edge, slope, left, right = sole_kink(value, x)
    if _may_vanish(slope):
        raise Unknown("the joint law of these variables is not known")
    if x.law.discrete or (jump := coefficients(left - right, x)) is None:
        raise Unknown("the joint law of these variables is not known")
    edge = clipped(x.law, edge)
    shift = sum((c * x.law.partial_moment(k, edge) for k, c in enumerate(jump) if not is_zero(c)), ZERO)
    side = compare(slope, 0)
    rising = ONE if not side & LESS else ZERO if not side & GREATER else step("gt", slope)
    beyond = rising * right + (1 - rising) * left
    return (_continuous_mean(beyond, x) if depends(beyond, x) else beyond) + (2 * rising - 1) * shift


def mean(value: Number) -> Number:
    variables = random_variables(value)
    if not (variables and isinstance(value, Compound)):
        return value
    if children := [x for x in variables if x.law.is_random]:  # by the tower property
        return mean(_single_mean(value, children[-1]))
    if len(variables) == 1:
        return _single_mean(value, variables[0])
    spend(20)
    origins = [each.origin for each in variables if each.origin]
    if len(set(origins)) < len(origins) or any(isinstance(o, frozenset) and o & value.variables for o in origins):
        raise Unknown("the joint law of two summaries of one sample is not known")
    if value.op == "add":
        return total([mean(part) for part in value.args])
    if value.op == "max":
        with suppress(Unknown):
            return mean_of_maximum(value)
    if value.op == "mul" and len(groups := _groups(value.args)) > 1:
        means = [mean(group) for group in groups]
        infinite = next((each for each in means if is_infinite(each)), ONE)
        if is_infinite(infinite) and not all(map(_keeps_its_sign, groups)):
            if any(isinstance(group, Variable) and compare(group, 0) == ANY_ORDER for group in groups):
                raise Undefined("this mean is infinite in both directions")
            raise Unknown("a product has a factor with an infinite mean")
        return scaled(math.prod((each for each in means if each is not infinite), start=ONE), infinite)
    polynomial = expand(value)
    shared = list(
        dict.fromkeys(atom for monomial in polynomial for atom, _ in monomial if len(random_variables(atom)) > 1)
    )
    if shared:
        with suppress(Unknown):
            return mean(merged(value))
    if len(polynomial) != 1 or not shared:
        return total([scaled(c, mean(assembled(monomial))) for monomial, c in polynomial.items()])
    for atom in shared:
        if (opened := _opened(atom)) is not None:
            return mean(value.at({v: v for v in atom.variables}, {atom: opened}))
    if few := next((x for x in variables if listed_values(x.law)), None):
        return mean(_conditioned(value, few))
    if tops := [part for part in value.walk() if part.op == "max" and len(_contenders(part)) > 2]:
        with suppress(Unknown):
            return _by_winner(value, tops[-1])
        return simulated_mean(value)
    for x in reversed(variables):
        try:
            inner = _integrated_out(value, x)
        except Unknown:
            continue
        return mean(inner)
    return simulated_mean(value)
