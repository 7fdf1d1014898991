"""The numbers of a worked example: exact where that is short, and otherwise rounded and said to be."""

import re
from collections.abc import Iterable, Sequence

from checks.language.printer import latex
from checks.language.tree import Node, node, num, sym
from checks.search.complements import OneMinus
from checks.search.showing import shown, typeset, worth_showing
from checks.search.worked.long_arrays import introduced_array
from checks.values.arrays.linear import is_array
from checks.values.digits import show
from checks.values.evaluate import Value, evaluate
from checks.values.judgement import order
from checks.values.numbers import Bracket, ball, is_exact, is_germ, is_number, rational
from checks.values.protocols import Counted, carries

_DIGITS = (5, 8, 12, 24, 48)
# A longer sum or family is not written out.
MOST_TERMS = 4


def is_rounded(value: Value) -> bool:
    if not is_exact(value) or len(text := show(value)) >= 20:
        return True
    return "exp" in text or rational(text) != value


def total(terms: Iterable[Node]) -> Node:
    first, *others = terms
    return node("add", first, *others) if others else first


def as_numeral(value: Value, digits: int, decimal: bool = False) -> Node | None:
    if not is_number(value) or isinstance(value, Bracket) or is_germ(value):
        return None
    if not decimal and 10**digits <= abs(ball(value)) < 1e10:
        digits = 11  # the far tail beyond a large number turns on its last digits
    text = show(ball(value), digits) if decimal or is_rounded(value) else show(value)
    if not (match := re.fullmatch(r"(-?)([0-9./]+)(?:e\+?(-?[0-9]+))?", text)):
        return None
    size = Node("num", text=match[2])
    if match[3]:
        scale = node("pow", num(10), num(int(match[3])))
        size = scale if match[2] == "1" else node("mul", size, scale)
    return node("neg", size) if match[1] else size


def equated(left: str, value: Value, digits: int) -> str | None:
    """What follows `left` to say what it is."""
    if isinstance(value, Bracket):
        bracket = typeset(value, digits) or ""
        return left + (r"\in" if bracket.startswith("[") else r"\approx ") + bracket
    if (exact := typeset(value, digits)) is None:
        return None
    if not (is_number(value) and is_rounded(value) and (near := as_numeral(value, digits))):
        rounded = isinstance(value, OneMinus) and not is_exact(value.value)
        return left if left == exact else left + (r"\approx " if rounded else "=") + exact
    closed = len(exact) < 32 and "." not in exact and "10^" not in exact and exact not in (left, latex(near))
    return left + f"={exact}" * closed + rf"\approx{latex(near)}"


def delimited(text: str) -> str:
    """An object may describe itself in words or in LaTeX."""
    return f"${text}$" if "\\" in text else text


def introduced(name: str, value: Value, text: str, digits: int) -> str:
    """The words that introduce one object. `text` is its value in plain text."""
    if name.endswith(r"_\cdot"):
        stem = name.removesuffix(r"\cdot")
        if not (carries(value, Counted) and is_exact(value.count) and 0 < value.count <= MOST_TERMS):
            equal = text.endswith("every j")
            return f"${stem}j$ is {text}" if equal else introduced(f"({stem}j)_j", value, text, digits)
        members = [evaluate(node("apply", sym(name), num(k + 1)), {name: value}) for k in range(int(value.count))]
        return ", ".join(introduced(f"{stem}{k}", member, text, digits) for k, member in enumerate(members, 1))
    if re.fullmatch("[a-z]{3,}(?: .*)?", name) and text:
        words, _, symbols = name.removeprefix("the ").partition(" of ")
        said = f"${formula}$" if (formula := typeset(value, digits)) else delimited(text)
        return f"the {words}" + f" of ${symbols}$" * bool(symbols) + (" " if formula else ": ") + said
    if is_number(value):
        return f"${equated(name, value, digits)}$"
    if is_array(value) and "=" not in name and worth_showing(value) and (long := introduced_array(name, value)):
        return long
    words = shown(name, value) or (text and f"${name}$: {text}")
    words = re.sub(r"^(\$[^=$]+)=\(?([a-z](?:[a-z0-9_{}, ]*[a-z0-9}])?)\)? ?\\mapsto ?", r"\1(\2)=", words)
    return words.replace(f"${name}$ ", f"${name}$ is ", 1)


def digits_apart(sides: Sequence[Value]) -> int:
    if len(sides) == 2 and is_number(sides[0]) and is_number(sides[1]) and order("eq", sides[0], sides[1]).true:
        return _DIGITS[0]
    numbers = [ball(side) for side in sides if as_numeral(side, _DIGITS[0])]
    return next((k for k in _DIGITS if len({show(each, k) for each in numbers}) == len(numbers)), _DIGITS[0])
