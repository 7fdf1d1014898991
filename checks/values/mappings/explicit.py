"""What all functions that a witness writes out have in common."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from checks.values.arrays import linear
from checks.values.evaluate import Closure, Value
from checks.values.judgement import Judgement
from checks.values.numbers import Number, Unsupported, Varying, is_exact, is_number, is_zero, show


class Explicit(Closure):
    """A function of `size` numbers, which may come as several arguments, as arrays, or both."""

    def __init__(self, size: int) -> None:
        super().__init__(lambda *arguments: self.at(self.entries(arguments)))
        self.size = size

    def entries(self, arguments: Sequence[Value]) -> list[Number]:
        found = linear.entries(arguments)
        if len(found) != self.size or not all(is_number(each) or isinstance(each, Varying) for each in found):
            raise Unsupported("a function is used with arguments of different kinds")
        return found

    def at(self, point: Sequence[Number]) -> Value:
        raise NotImplementedError

    def formula_in(self, variables: Sequence[str]) -> str:
        raise NotImplementedError

    def has(self, quality: str, *parameters: Value) -> Judgement | bool | None:
        """Whether it has the property of that name, or None if that is not known."""
        return None

    def __str__(self) -> str:
        variables = ["x"] if self.size == 1 else [f"x{lowered(k + 1)}" for k in range(self.size)]
        return f"{variables[0] if self.size == 1 else linear.describe(variables)} ↦ {self.formula_in(variables)}"


def lowered(number: int) -> str:
    return str(number).translate(str.maketrans("-0123456789", "₋₀₁₂₃₄₅₆₇₈₉"))


def raised(base: str, exponent: int) -> str:
    digits = str(exponent).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return "" if exponent == 0 else base if exponent == 1 else base + digits


def combination(terms: Iterable[tuple[Number, str]]) -> str:
    """A sum of multiples, as in "1 - 2x + (1/2)x²"."""
    text = ""
    for factor, name in terms:
        if not is_zero(factor):
            negative = is_exact(factor) and factor < 0
            size = show(-factor if negative else factor, 12)
            size = size if not name else "" if size == "1" else size if size.replace(".", "").isdigit() else f"({size})"
            text += f" {'-' if negative else '+'} {size}{name}"
    return "-" + text[3:] if text.startswith(" -") else text[3:] or "0"
