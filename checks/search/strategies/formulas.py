"""Functions and sequences that are built as formulas, so that a witness can show them as they are."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from flint import fmpq

from checks.language.printer import latex
from checks.language.tree import Node, node, num, sym
from checks.values.arrays.linear import describe
from checks.values.evaluate import Environment, Lambda, evaluate
from checks.values.numbers import Number, ball, is_exact
from checks.values.protocols import of_kind

# It stands for a number that is too long to write in a formula.
LONG = sym(r"\varkappa")
_SHORT = 40


def number(value: fmpq | int) -> Node:
    return num(Fraction(int(fmpq(value).p), int(fmpq(value).q)))


def shortened(value: Number) -> Node:
    """The value itself, or else `LONG`."""
    return number(value) if is_exact(value) and value.height_bits() <= _SHORT else LONG


@dataclass(frozen=True, eq=False)
class GivenFunction(Lambda):
    text: str

    @staticmethod
    def of(variable: Node, body: Node, head: str, long: Number, env: Environment) -> GivenFunction:
        """The `head` goes before the body where it is shown. `long` is the value of `LONG`."""
        closure = evaluate(node("lambda", node("tuple", variable), body), {**env, LONG.text: long})
        note = f" with ${LONG.text}$ ≈ {describe(ball(long))}" * (LONG.text in body.free)
        return GivenFunction(of_kind(closure, Lambda), f"given by ${head}={latex(body)}${note}")

    def __str__(self) -> str:
        return self.text
