"""Values as a person would write them down: in plain text, and in LaTeX."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from itertools import groupby
from typing import Any, Protocol, runtime_checkable

import numpy as np
from flint import fmpq

from checks.search.complements import OneMinus
from checks.values.arrays.linear import Array, Row, describe, is_array
from checks.values.digits import show
from checks.values.numbers import Bracket, Number, Symbolic, ball, is_exact, is_number, is_zero
from checks.values.protocols import Random, carries, offers

# Arrays with a longer side are abridged.
LONGEST = 8
# The letter for the number that grows along a family. A statement may have its own use for t.
GROWING_NAME = ContextVar("growing_name", default="t")
_WORDS = {"sqrt": "√", "pi": "π", "E": "e", "oo": "∞", "gamma": "Γ", "Abs": "abs", "EulerGamma": "γ"}


@runtime_checkable
class Typeset(Protocol):
    def latex(self) -> str | None:
        """What stands to the right of "symbol ="."""


@runtime_checkable
class HasFormula(Protocol):
    def formula(self) -> tuple[str, str]:
        """The LaTeX of a function's arguments, and of its value at them."""


@contextmanager
def growing_as(letter: str) -> Iterator[None]:
    token = GROWING_NAME.set(letter)
    try:
        yield
    finally:
        GROWING_NAME.reset(token)


def polynomial(coefficients: Sequence[Number], variable: str, write: Callable[[Number], Any] = show) -> str:
    """From the constant coefficient up."""
    text = ""
    for k, coefficient in reversed(list(enumerate(coefficients))):
        if (size := write(coefficient)) == "0":
            continue
        sign, size = (" - ", size[1:]) if size.startswith("-") and " " not in size else (" + ", size)
        term = variable if k == 1 else f"{variable}^{k}" if k < 10 else f"{variable}^{{{k}}}"
        factor = "" if size == "1" else f"({size})" if "/" in size or " " in size else size
        text += sign + (factor + term if k else size)
    return ("-" if text.startswith(" - ") else "") + (text[3:] or "0")


def dotted(arithmetic: str) -> str:
    """LaTeX of numbers alone, with a dot after each one that another factor follows."""
    return re.sub(
        r"(?:(?<=[0-9])|(?<=[0-9]\}))(?=\(|\\left\(|\\log|\\exp|\\sqrt|\\Gamma|\|[-0-9])", r"\\cdot", arithmetic
    )


def _without_code(text: str) -> str:
    words = _WORDS | {"t": GROWING_NAME.get()}
    text = re.sub(r"[A-Za-z]+", lambda word: words.get(word[0], word[0]), text)
    return re.sub(r"√\((\w+)\)", r"√\1", text).replace("*", "·")


def _abridged(line: Sequence[Any] | Array, write: Callable[[Any], str], dots: str) -> list[str]:
    """Long runs of one entry, or else the middle, give way to dots."""
    entries = [write(entry) for entry in line]
    if len(entries) <= LONGEST:
        return entries
    runs = [list(run) for _, run in groupby(entries)]
    if len(runs) > 3:
        return [*entries[:4], dots, entries[-1]]
    return [entry for run in runs for entry in (run if len(run) < 4 else (run[0], dots, run[0]))]


def _run_lengths(vector: Any) -> str:
    lengths = [len(list(run)) for _, run in groupby(map(describe, vector))]
    return f", in runs of {' and '.join(map(str, lengths))}" if len(vector) > LONGEST and 1 < len(lengths) <= 3 else ""


def _listed(line: Sequence[Any] | Array, write: Callable[[Any], str]) -> str:
    return f"({', '.join(_abridged(line, write, '…'))})"


def _is_long_diagonal(value: Any) -> bool:
    if not (is_array(value) and value.ndim == 2 and len(value) == len(value.T) > LONGEST):
        return False
    return all(is_zero(entry) for (i, j), entry in np.ndenumerate(value) if i != j)


def written(value: Any, digits: int = 6) -> str:
    if isinstance(value, OneMinus):
        return f"1 - ({inner})" if "≈" in (inner := written(value.value, digits)) else f"1 - {inner}"
    if isinstance(value, Symbolic | Bracket):
        forms = [value, ball(value)] if isinstance(value, Symbolic) and value.ball is not None else [value]
        return " ≈ ".join(dict.fromkeys(_without_code(show(form, digits)) for form in forms))
    if _is_long_diagonal(value):
        return f"diag{written(value.diagonal(), digits)}"
    if is_array(value) and value.ndim == 2:
        return _listed(value, lambda row: _listed(row, partial(written, digits=digits)))
    if is_array(value) or isinstance(value, list | tuple):
        return _listed(value, partial(written, digits=digits)) + _run_lengths(value)
    return describe(value, digits)


def _expanded(expression: Any, names: dict[Any, str]) -> str:
    """For large values of the growing number, as harmonic sums are known."""
    import sympy

    series = sympy.series(expression, *names, sympy.oo, 2)
    rest = series.getO()
    text: str = sympy.latex(sympy.expand_log(series.removeO(), force=True), symbol_names=names)
    return text + (rf"+O\left({sympy.latex(rest.expr, symbol_names=names)}\right)" if rest else "")


def _typeset_number(value: Number, digits: int) -> str:
    if isinstance(value, Bracket):
        lower, upper = (_typeset_number(end, digits) for end in (value.lower, value.upper))
        return lower if lower == upper else f"[{lower},{upper}]"
    if isinstance(value, Symbolic):
        import sympy

        if value.ball is None or len(str(value.expression)) < 40:
            names = {each: GROWING_NAME.get() for each in value.expression.free_symbols if each.name == "t"}
            if names and value.expression.has(sympy.polygamma):
                return _expanded(value.expression, names)
            return sympy.latex(value.expression, symbol_names=names)
        return _typeset_number(value.ball, digits)
    text = show(value, digits)
    if is_exact(value) and "/" in text:
        return rf"{'-' * (value < 0)}\frac{{{abs(fmpq(value).p)}}}{{{fmpq(value).q}}}"
    text = re.sub(r"e\+?(-?)0*(\d+)", r"\\cdot10^{\1\2}", text.replace("∞", r"\infty").replace("exp", r"\exp"))
    return re.sub(r"(?<![\d.])1\\cdot", "", text) if not text.isalpha() else rf"\text{{{text}}}"


def _typeset_array(value: Any, digits: int) -> str:
    def entry(each: Any) -> str:
        return typeset(each, digits) or rf"\text{{{each}}}"

    if _is_long_diagonal(value):
        return r"\operatorname{diag}" + _typeset_array(value.diagonal(), digits)
    if value.ndim == 1 or isinstance(value, Row):
        return "(" + ",".join(_abridged(list(value.flat), entry, r"\ldots")) + ")"
    rows, columns = ([*range(3), None, side - 1] if side > LONGEST else range(side) for side in value.shape)
    lines = [
        "&".join(r"\vdots" if i is None else r"\cdots" if j is None else entry(value[i, j]) for j in columns)
        for i in rows
    ]
    return r"\begin{pmatrix}" + r"\\".join(lines) + r"\end{pmatrix}"


def typeset(value: Any, digits: int = 6) -> str | None:
    """In LaTeX, or None for an object that only words describe."""
    if isinstance(value, OneMinus):
        return f"1-{typeset(value.value, digits)}"
    if is_number(value):
        return _typeset_number(value, digits)
    if isinstance(value, list | tuple) or is_array(value):
        array = value if is_array(value) else np.fromiter(value, dtype=object)
        return _typeset_array(array, digits) if all(map(worth_showing, array.flat)) else None
    if offers(value, HasFormula):
        arguments, body = value.formula()
        return rf"{f'({arguments})' if ',' in arguments else arguments}\mapsto {body}"
    text = value.latex() if offers(value, Typeset) else None
    return text and re.sub(r"(?<=[\w)])\*(?=[\w(])", r"\\cdot ", text)


def worth_showing(value: Any) -> bool:
    """Numbers, arrays, and objects that describe themselves; not a model's functions, nor what is random."""
    if is_array(value):
        return all(map(worth_showing, value.flat))
    if carries(value, Random):
        return False
    return is_number(value) or type(value).__str__ is not object.__str__


def shown(symbol: str, value: Any) -> str | None:
    """Prose with $LaTeX$ that introduces the symbol, or None if it has no value to show."""
    if offers(value, HasFormula):
        return "${}({})={}$".format(symbol, *value.formula())
    if (formula := typeset(value)) is not None:
        runs = _run_lengths(value) if is_array(value) and value.ndim == 1 else ""
        return f"${symbol}={formula}${runs}"
    return f"${symbol}$ {value}" if worth_showing(value) else None
