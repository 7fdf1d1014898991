"""What all functions that a witness writes out have in common."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from unicodedata import normalize

from checks.values.arrays import linear
from checks.values.digits import show
from checks.values.evaluate import Lambda, Value
from checks.values.judgement import Judgement
from checks.values.numbers import Number, Unsupported, is_exact, is_scalar, is_zero


class Explicit(Lambda):
    """A function of `size` numbers, which may come as several arguments, as arrays, or both."""

    def __init__(self, size: int) -> None:
        super().__init__(lambda *arguments: self.at(self.entries(arguments)))
        self.size = size

    def entries(self, arguments: Sequence[Value]) -> list[Number]:
        given = linear.entries(arguments)
        if not len(found := [each for each in given if is_scalar(each)]) == len(given) == self.size:
            raise Unsupported("a function is used with arguments of different kinds")
        return found

    def at(self, point: Sequence[Number]) -> Value:
        raise NotImplementedError

    def formula_in(self, variables: Sequence[str]) -> str:
        raise NotImplementedError

    def has(self, quality: str, *parameters: Number) -> Judgement | bool | None:
        """Whether it has the property of that name, or None if that is not known."""
        return None

    @property
    def _variables(self) -> list[str]:
        return ["x"] if self.size == 1 else [f"x{lowered(k + 1)}" for k in range(self.size)]

    def __str__(self) -> str:
        arguments = "x" if self.size == 1 else linear.describe(self._variables)
        return f"{arguments} ↦ {self.formula_in(self._variables)}"

    def latex(self) -> str:
        return _typeset(str(self))


def _typeset(text: str) -> str:
    def cases(match: re.Match[str]) -> str:
        *rows, last = (row.replace(" if ", "&") for row in match[1].split(", else "))
        return r"\begin{cases}" + r"\\".join([*rows, last + r"&\text{otherwise}"]) + r"\end{cases}"

    text = re.sub(r"\{([^{}]*)\}", cases, text)
    for sign, digits in (("_", "[₀-₉]+"), ("^", "[⁰¹²³⁴-⁹]+")):
        text = re.sub(digits, lambda match, sign=sign: f"{sign}{{{normalize('NFKC', match[0])}}}", text)  # type: ignore[misc]
    text = re.sub(r"(, where | and )", r"\\text{\1}", text)
    text = re.sub(r"exp|log|sinh?|cosh?|tanh", r"\\\g<0>", text)
    return text.replace("φ", r"\varphi").replace("·", r"\cdot").replace("↦", r"\mapsto")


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
