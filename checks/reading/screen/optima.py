"""Optima that can be computed: that of a quadratic, and that of any explicit function of one number."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from checks.language.tree import ORDERS, Node, conjuncts
from checks.reading.screen.deck import Floats
from checks.reading.screen.symbols import sizes
from checks.reading.screen.world import INTEGRAL, NUMERIC, STAND_IN, TABLE, At, FloatWorld, NoValue, is_scalar

# The values of the objective, which is to be minimised, at points along the first axis.
Objective = Callable[[Floats], Floats]
_GRID, _ZOOMS = 41, 7


def _of_quadratic(objective: Objective, size: int, at: At) -> Floats | None:
    eye = np.eye(size)
    trial = np.sin(np.arange(size) + 1)[None]
    points = np.concatenate([0 * trial, trial, -eye, (eye[:, None] + eye).reshape(-1, size), eye])
    values = np.moveaxis(objective(points.reshape(-1, *(1,) * (at.depth + 1), size, 1))[..., 0, 0], 0, -1)
    if not np.isfinite(values).all():
        return None
    level, below, above = values[..., :1], values[..., 2 : 2 + size], values[..., -size:]
    slope, pairs = (above - below) / 2, values[..., 2 + size : -size].reshape(*values.shape[:-1], size, size)
    curvature = pairs - above[..., None] - above[..., None, :] + level[..., None]
    expected = level[..., 0] + slope @ trial[0] + curvature @ trial[0] @ trial[0] / 2
    if not np.allclose(expected, values[..., 1], 1e-9) or np.linalg.eigvalsh(curvature).min() < 1e-7:
        return None
    return np.linalg.solve(curvature, -slope[..., None])


def _on_line(objective: Objective, place: Callable[[Floats], Floats], at: At) -> Floats | None:
    """`place` spreads the numbers from -1 to 1 over the range. None unless the optimum is mostly inside it."""
    centre, width = np.zeros((1, 1, 1)), 1.0
    for zoom in range(_ZOOMS):
        grid = np.clip(centre + width * at.along(np.linspace(-1, 1, _GRID)), -1, 1)
        grid, values = np.broadcast_arrays(grid, np.nan_to_num(objective(place(grid)), nan=np.inf))
        best = values.argmin(axis=0)[None]
        centre, width = np.take_along_axis(grid, best, 0)[0], width * 3 / _GRID
        if not zoom:
            around = [np.take_along_axis(values, np.clip(best + step, 0, _GRID - 1), 0)[0] for step in (-1, 0, 1)]
            inside = (around[0] > around[1]) & (around[2] > around[1]) & (np.maximum(around[0], around[2]) < 1e300)
            if inside.mean() < 0.7:
                return None
    return np.where(inside, place(centre), np.nan)


def optimiser(world: FloatWorld, tree: Node, low: Floats | None, high: Floats | None, at: At) -> Floats | None:
    """Where the term of a binder is least, or greatest. None if that is not known."""
    name, sign = tree.bound[0], 1 if tree.op in ("inf", "argmin") else -1
    size, columns = sizes(world, name)
    ranges = all(
        (each.op in ORDERS and any(side.text == name for side in each.args))
        or (each.op == "in" and (each.args[1].op in ("space", "interval") or each.args[1].text == "R"))
        for each in conjuncts(tree.args[1])
    )
    if world.setting.formal or len(tree.bound) > 1 or columns > 1 or not ranges or at.depth > world.root.depth:
        return None

    def objective(points: Floats) -> Floats:
        with world.watching() as seen:
            values = sign * world.value(tree.args[2], at.given({(name,): points}, axis=True))
        unknown = any(isinstance(each, tuple) and each[0].endswith("()") for each in seen) or {STAND_IN, TABLE} & seen
        if unknown or not is_scalar(values) or values.ndim < points.ndim or len(values) != len(points):
            raise NoValue("an objective is not explicit")
        return values

    with world.watching(quietly=True) as seen:
        try:
            found = _of_quadratic(objective, size, at) if low is None and high is None else None
            for place in _placings(low, high) if size == 1 else ():
                found = _on_line(objective, place, at) if found is None else found
        except NoValue:
            return None
    if found is not None:
        world.seen |= (seen - {(name,)}) | {NUMERIC, INTEGRAL}
    return found


def _placings(low: Floats | None, high: Floats | None) -> list[Callable[[Floats], Floats]]:
    """A range that is not stated is the whole line, or else its positive half."""
    low, high = (None if end is None or np.isinf(end).all() else end for end in (low, high))
    if low is not None and high is not None:
        return [lambda u: low + (high - low) * (u + 1) / 2]
    if high is not None:
        return [lambda u: high - np.exp(7 * u)]
    half = [lambda u: (0 if low is None else low) + np.exp(7 * u)]
    return half if low is not None else [lambda u: np.sinh(7 * u), *half]
