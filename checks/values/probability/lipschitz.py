"""Means and tails of Lipschitz functions of normal variables, such as the norm of a random matrix, by simulation.

The function is built from linear forms by sums, maxima, absolute values and singular values, which gives its constant.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

import numpy as np
from flint import arb

from checks.values.arrays.linear import Array
from checks.values.numbers import ZERO, Number, Unknown, ball, is_plain
from checks.values.probability.laws import Normal
from checks.values.probability.maxima import linear_form
from checks.values.probability.sampling import SampledLaw
from checks.values.terms import Compound, Variable, as_term, expand
from checks.values.work import spend

_NOT_LIPSCHITZ = "this is no Lipschitz function of normal variables"
_ROUNDING = 1e-9


@dataclass(frozen=True)
class _Statistic:
    """`of` takes standard normal draws, in rows."""

    of: Callable[[Array], Array]
    constant: float
    nonnegative: bool = False


def _float(value: Number) -> float:
    if not is_plain(value) or not abs(ball(value)) < 1e50 or not ball(value).rel_one_accuracy_bits() > 50:
        raise Unknown(_NOT_LIPSCHITZ)
    return float(ball(value))


def _affine(values: tuple[Number, ...], variables: list[Variable]) -> tuple[Array, Array]:
    forms = [form for value in values if (form := linear_form(value, variables))]
    if len(forms) < len(values):
        raise Unknown(_NOT_LIPSCHITZ)
    scales = np.sqrt([_float(x.law.size) for x in variables])
    return np.array([[*map(_float, row)] for row, _ in forms]) * scales, np.array([_float(c) for _, c in forms])


def _statistic(value: Number, variables: list[Variable]) -> _Statistic:
    if linear_form(value, variables):
        (slopes,), (level,) = _affine((value,), variables)
        return _Statistic(
            lambda draws: draws @ slopes + level, float(np.linalg.norm(slopes)), not slopes.any() and level >= 0
        )
    value = as_term(value)
    if value.op == "singular":
        place, rows = map(int, value.args[:2])
        matrix, levels = _affine(value.args[2:], variables)

        def singular(draws: Array) -> Array:
            matrices = (draws @ matrix.T + levels).reshape(len(draws), rows, -1)
            return np.linalg.svd(matrices, compute_uv=False)[:, -1 - place]

        return _Statistic(singular, float(np.linalg.norm(matrix, 2)), nonnegative=True)
    if value.op == "mul" and len(value.args) == 2:
        factor, part = _float(value.args[0]), _statistic(value.args[1], variables)
        return _Statistic(
            lambda draws: factor * part.of(draws), abs(factor) * part.constant, part.nonnegative and factor > 0
        )
    if value.op not in ("abs", "max", "add"):
        raise Unknown(_NOT_LIPSCHITZ)
    parts = [_statistic(arg, variables) for arg in value.args]
    if value.op == "abs":
        return _Statistic(lambda draws: abs(parts[0].of(draws)), parts[0].constant, nonnegative=True)
    join, constant, signs = (np.maximum, max, any) if value.op == "max" else (np.add, sum, all)
    return _Statistic(
        lambda draws: reduce(join, (part.of(draws) for part in parts)),
        constant(part.constant for part in parts),
        signs(part.nonnegative for part in parts),
    )


def _law(value: Compound, variables: list[Variable], side: int = 1) -> tuple[SampledLaw, arb]:
    """Of the positive part of the value, or of its negative, over its constant; and that constant."""
    statistic = _statistic(value, variables)
    if not (constant := statistic.constant * (1 + _ROUNDING)) > 1e-50:
        raise Unknown(_NOT_LIPSCHITZ)

    def bounds(draws: Array) -> tuple[Array, Array]:
        values = np.maximum(side * statistic.of(draws) / constant, 0)
        return values * (1 - _ROUNDING) - _ROUNDING, values * (1 + _ROUNDING) + _ROUNDING

    spend(4000 + 200 * len(variables))
    return SampledLaw(f"a Lipschitz function of {len(variables)} normal variables", len(variables), bounds), arb(
        constant
    )


def simulated_mean(value: Compound) -> Number:
    """Of such a function, of its square, or of the indicator that it is beyond a level."""
    variables = sorted(value.variables, key=hash)
    if not all(isinstance(x.law, Normal) for x in variables):
        raise Unknown(_NOT_LIPSCHITZ)
    if value.op in ("gt", "ge"):
        return _chance(value.args[0], variables)
    if value.op == "pow" and value.args[1] == 2 and _statistic(value.args[0], variables).nonnegative:
        law, constant = _law(value.args[0], variables)
        return law.moment(value.args[1]) * constant**2
    total = ZERO
    for side in (1,) if _statistic(value, variables).nonnegative else (1, -1):
        law, constant = _law(value, variables, side)
        total = total + law.moment(1) * constant * side
    return total


def _chance(excess: Compound, variables: list[Variable]) -> Number:
    polynomial = expand(excess)
    level = polynomial.pop((), ZERO)
    match [*polynomial.items()]:
        case [(((atom, 1),), factor)] if _statistic(atom, variables).nonnegative:
            law, constant = _law(atom, variables)
            threshold = ball(-level / (factor * constant))
            if threshold > 0:
                return law.tail(threshold) if _float(factor) > 0 else 1 - law.tail(threshold)
            if threshold < 0:
                return ZERO + (_float(factor) > 0)
    raise Unknown(_NOT_LIPSCHITZ)
