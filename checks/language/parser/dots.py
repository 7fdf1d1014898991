r"""Fill in `x_1+\cdots+x_n`: the last item gives the pattern, and every item before the dots has to fit it."""

from __future__ import annotations

from fractions import Fraction
from math import factorial, prod

from checks.language.tree import Node, node, num, rewrite, substitute


def progression(items: list[Node], index: Node) -> tuple[Node, Node, Node] | None:
    """The first and last values of `index` and the general item, if just one pattern fits."""
    if len(items) < 3 or [item.op == "dots" for item in items] != [k == len(items) - 2 for k in range(len(items))]:
        return None
    shown, last = [rewrite(item, _folded) for item in items[:-2]], items[-1]
    fits = [
        (name, start)
        for name in sorted(last.free)
        for start in range(3)
        if all(rewrite(substitute(last, {name: num(start + k)}), _folded) == item for k, item in enumerate(shown))
    ]
    if len(fits) != 1:
        return None
    name, start = fits[0]
    return num(start), Node("sym", text=name), substitute(last, {name: index})


def _value(tree: Node) -> Fraction | None:
    if tree.op == "neg" and tree.args[0].op == "num":
        return -Fraction(tree.args[0].text)
    return Fraction(tree.text) if tree.op == "num" else None


def _folded(tree: Node) -> Node:
    """Do the arithmetic that an author does in writing out the first items, such as 1 for x^0."""
    values = [_value(arg) for arg in tree.args]
    numbers = [value for value in values if value is not None]
    if tree.op in ("add", "mul"):
        total, neutral = (sum(numbers, Fraction()), 0) if tree.op == "add" else (prod(numbers, start=Fraction(1)), 1)
        rest = [arg for arg, value in zip(tree.args, values, strict=True) if value is None]
        rest += [num(total)] * (total != neutral or not rest)
        return rest[0] if len(rest) == 1 else node(tree.op, *rest)
    if tree.op in ("pow", "div") and values[1] == 1:
        return tree.args[0]
    if tree.op == "pow" and values[1] == 0:
        return num(1)
    if len(numbers) < len(values) or any(max(abs(value.numerator), value.denominator) > 100 for value in numbers):
        return tree
    match tree.op, numbers:
        case "neg", [value]:
            return num(-value)
        case "div", [top, bottom] if bottom:
            return num(top / bottom)
        case "pow", [base, power] if base and power.denominator == 1 and abs(power) < 10:
            return num(base**power.numerator)
        case "factorial", [value] if value in range(10):
            return num(factorial(value.numerator))
        case "sqrt", [1]:
            return num(1)
    return tree
