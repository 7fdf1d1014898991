"""Sines and sigmoids: bounded functions with derivatives of every order, as no spline but a constant has."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from flint import fmpq

from checks.values.functions import FUNCTIONS
from checks.values.judgement import order
from checks.values.mappings.explicit import Explicit, combination
from checks.values.numbers import ONE, ZERO, Number

# Bounds on the size of each shape and of its first three derivatives.
SHAPES = {"sin": (ONE, ONE, ONE, ONE), "tanh": (ONE, ONE, fmpq(7, 9), 2 * ONE)}
_ORDERS = {"lipschitz": 1, "nonexpansive": 1, "smooth": 2, "lipschitz hessian": 3}
_RISING = ("increasing", "strictly increasing", "nondecreasing")
_FALLING = ("decreasing", "strictly decreasing", "nonincreasing")


@dataclass(frozen=True)
class Swing:
    """level + height · shape(rate · x + phase), with a positive rate."""

    shape: str
    level: fmpq
    height: fmpq
    rate: fmpq
    phase: fmpq


class Wave(Explicit):
    """It varies with its first variable alone."""

    def __init__(self, size: int, swing: Swing) -> None:
        super().__init__(size)
        self.swing = swing
        self.span: tuple[Number, Number] = swing.level - abs(swing.height), swing.level + abs(swing.height)

    def at(self, point: Sequence[Number]) -> Number:
        swing = self.swing
        return swing.level + swing.height * FUNCTIONS[swing.shape](swing.rate * point[0] + swing.phase)

    def formula_in(self, variables: Sequence[str]) -> str:
        inside = combination([(self.swing.rate, variables[0]), (self.swing.phase, "")])
        return combination([(self.swing.level, ""), (self.swing.height, f"{self.swing.shape}({inside})")])

    def has(self, quality: str, *parameters: Number) -> bool | None:
        swing, (low, high) = self.swing, self.span
        if quality in (*_RISING, *_FALLING, "monotone"):
            wrong_way = _FALLING if swing.height > 0 else _RISING
            return (swing.shape == "tanh" and swing.height != 0 and quality not in wrong_way) or None
        if quality in ("positive", "nonnegative"):
            return order("gt" if quality == "positive" else "ge", low, ZERO).true or None
        sizes = {name: abs(swing.height) * SHAPES[swing.shape][k] * swing.rate**k for name, k in _ORDERS.items()}
        sizes |= {"bounded": abs(swing.level) + abs(swing.height), "bounded above": high, "bounded below": low}
        if quality not in sizes:
            return quality == "continuous" or quality.endswith("differentiable") or None
        bounds = (ONE,) if quality == "nonexpansive" else parameters[:1]
        return all(order("ge" if quality == "bounded below" else "le", sizes[quality], b).true for b in bounds) or None
