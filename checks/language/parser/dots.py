r"""Fill in `x_1+\cdots+x_n`: the last item gives the pattern, and every item before the dots has to fit it."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from math import factorial, prod

from checks.language.parser.cursor import Cursor
from checks.language.tree import Node, node, num, rewrite, substitute


def has_dots(items: list[Node]) -> bool:
    return any(item.op == "dots" for item in items)


def running(c: Cursor, items: list[Node], first: int) -> tuple[Node, Node, Node]:
    """The arguments of a binder that runs over items with dots among them."""
    index = c.fresh(first)
    found = progression(items, index)
    if found is None:
        c.fail("the pattern of the dots is unclear; write a sum or a product", first, c.at)
    low, high, item = (rewrite(part, lambda new: replace(new, span=new.span or index.span)) for part in found)
    conditions = c.make("and", first, c.make("le", first, low, index), c.make("le", first, index, high))
    return c.make("tuple", first, index), conditions, item


def _around(items: list[Node]) -> tuple[int, int]:
    """The range of the first run. Other items may stand beside one whose pattern is in its subscripts."""
    dots = next(k for k, item in enumerate(items) if item.op == "dots")
    if dots + 1 < len(items) and any(part.op == "index" for part in items[dots + 1].walk()):
        for start in range(max(dots - 4, 0), dots):
            if progression(items[start : dots + 2], Node("sym", text="@")):
                return start, dots + 2
    return 0, len(items)


def joined(c: Cursor, op: str, items: list[Node], first: int) -> Node:
    """The sum ("add") or the product ("mul") of the items, with dots filled in."""
    while len(items) > 1 and has_dots(items):
        start, end = _around(items)
        run = c.make("sum" if op == "add" else "prod", first, *running(c, items[start:end], first))
        items = [*items[:start], run, *items[end:]]
    return items[0] if len(items) == 1 else c.make(op, first, *items)


def sliced(c: Cursor, items: list[Node], first: int) -> list[Node]:
    r"""The items with each run of components, such as `x_1,\ldots,x_k`, as a slice."""
    while has_dots(items):
        start, end = _around(items)
        symbols, _, item = running(c, items[start:end], first)
        if item.op != "index" or len(item.args) != 2 or symbols.args[0].text in item.args[0].free:
            c.fail("dots can be read here only in a run of components", first, c.at)
        run = c.make("slice", first, item.args[0], items[start].args[1], items[end - 1].args[1])
        items = [*items[:start], run, *items[end:]]
    return items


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
