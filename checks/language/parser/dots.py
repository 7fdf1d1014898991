r"""Fill in `x_1+\cdots+x_n`: the last item gives the pattern, and every other item has to fit it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from math import factorial, prod

from checks.language.parser.cursor import Cursor
from checks.language.tree import Node, node, num, replaced, rewrite, substitute, sym

Run = tuple[Node, Node, Node]
_UNCLEAR = "the pattern of the dots is unclear; write a sum or a product"
_PROBE = sym("@")


def has_dots(items: list[Node]) -> bool:
    return any(item.op == "dots" for item in items)


def running(c: Cursor, items: list[Node], first: int) -> Run:
    """The arguments of a binder that runs over items with dots among them."""
    index = c.fresh(first)
    low, high, item = progression(items, index) or c.fail(_UNCLEAR, first, c.at)
    return _binder(c, {index: (low, high)}, item, first)


def from_one(c: Cursor, index: Node, size: Node, item: Node, first: int) -> Run:
    """The arguments of a binder whose index runs from 1 to the size."""
    return _binder(c, {index: (num(1), size)}, item, first)


def _binder(c: Cursor, ranges: dict[Node, tuple[Node, Node]], item: Node, first: int) -> Run:
    links = (node("le", *pair) for index, (low, high) in ranges.items() for pair in ((low, index), (index, high)))
    parts = node("tuple", *ranges, node("and", *links), item)
    *symbols, conditions, item = rewrite(parts, lambda new: replace(new, span=new.span or c.span(first, c.at))).args
    return c.make("tuple", first, *symbols), conditions, item


def _around(items: list[Node]) -> tuple[int, int]:
    """The range of the first run. Other items may stand beside one whose pattern is in its subscripts."""
    dots = next(k for k, item in enumerate(items) if item.op == "dots")
    if dots and any(part.op == "index" or r"\cdot" in part.text for part in items[dots - 1].walk()):
        for end in range(min(dots + 3, len(items)), min(dots + 1, len(items) - 1), -1):
            for start in range(max(dots - 4, 0), dots):
                if progression(items[start:end], _PROBE):
                    return start, end
    return 0, len(items)


def joined(c: Cursor, op: str, items: list[Node], first: int) -> Node:
    """The sum ("add"), product ("mul") or conjunction ("and") of the items, with dots filled in."""
    while len(items) > 1 and has_dots(items):
        # Factors that run down to a number commute.
        reversible = items[0].op != "dots" and (op == "add" or items[-1].op == "num")
        if reversible and not progression(items, _PROBE) and progression(items[::-1], _PROBE):
            items = items[::-1]
        start, end = _around(items)
        binder = {"add": "sum", "mul": "prod", "and": "forall"}[op]
        items = [*items[:start], c.make(binder, first, *running(c, items[start:end], first)), *items[end:]]
    return items[0] if len(items) == 1 else c.make(op, first, *items)


def sliced(c: Cursor, items: list[Node], first: int) -> list[Node]:
    r"""The items with each run as one vector: a slice for components, such as `x_1,\ldots,x_k`, or else an array."""
    while has_dots(items):
        start, end = _around(items)
        symbols, limits, item = running(c, items[start:end], first)
        if limits.args[1].args[1].text == "inf":
            c.fail("a list with no end cannot be read here", first, c.at)
        if item.op == "index" and len(item.args) == 2 and symbols.args[0].text not in item.args[0].free:
            run = c.make("slice", first, item.args[0], items[start].args[1], items[end - 1].args[1])
        else:
            run = c.make("array", first, symbols, limits, item)
        items = [*items[:start], run, *items[end:]]
    return items


def tabulated(c: Cursor, cells: list[list[Node]], first: int) -> Node:
    """A matrix with dots both ways, from the entries at its edges."""
    shown = [row for row in cells if not all(cell.op == "dots" for cell in row)]
    row_index = c.fresh(first)
    with c.binding([row_index]):
        column_index = c.fresh(first)
    corner, (height, width) = cells[-1][-1], (len(cells), len(cells[0]))
    if shown != [*cells[:-2], cells[-1]] or any(has_dots(row[:-2]) or row[-2].op != "dots" for row in shown):
        c.fail(_UNCLEAR, first, c.at)
    places = [(i, j) for i in (*range(height - 2), -1) for j in (*range(width - 2), -1)]
    diagonal = [row[k] if k < width - 2 else row[-1] for k, row in enumerate(shown)]
    if height == width and all(cells[i][j] == num(0) for i, j in places if i != j):
        return c.make("diag", first, *sliced(c, [*diagonal[:-1], cells[0][-2], corner], first))
    # Where the last column differs from the first, the corner has the column's index; likewise for the rows.
    ends: dict[Node, Node] = {}
    general = _marked(_marked(corner, cells[-1][0], column_index, ends), cells[0][-1], row_index, ends)
    if len(ends) != 2:
        c.fail(_UNCLEAR, first, c.at)
    for i, j in places:
        at = {index.text: num(k + 1) if k >= 0 else ends[index] for index, k in ((row_index, i), (column_index, j))}
        if substitute(general, at) != cells[i][j]:
            c.fail(_UNCLEAR, first, c.at)
    ranges = {index: (num(1), ends[index]) for index in (row_index, column_index)}
    return c.make("array", first, *_binder(c, ranges, general, first))


def _marked(last: Node, start: Node, index: Node, ends: dict[Node, Node]) -> Node:
    """The last item, with the index wherever the first has 1 in place of something else, which `ends` notes."""
    if start == num(1) != last:
        ends[index] = last
        return index
    if (last.op, len(last.args)) != (start.op, len(start.args)):
        return last
    return last.with_args(_marked(*pair, index, ends) for pair in zip(last.args, start.args, strict=True))


def progression(items: list[Node], index: Node) -> Run | None:
    """The first and last values of `index` and the general item, if just one pattern fits."""
    places = [k for k, item in enumerate(items) if item.op == "dots"]
    if len(places) != 1 or not places[0]:
        return None
    if places[0] == len(items) - 1 and (found := _alternating(items[:-1], index)):
        return found
    before, after = ([rewrite(item, _folded) for item in part] for part in (items[: places[0]], items[places[0] + 1 :]))

    def at(general: Node, *value: Node) -> Node:
        return rewrite(substitute(general, {index.text: node("add", *value)}), _folded)

    for patterns in (
        _patterns(items[-1], index) if after else [_endless(shown, index) for shown in (items[:-1], before)]
    ):
        fits = [
            (num(start), end, general)
            for end, general in patterns
            for start in range(3)
            if all(at(general, num(start + k)) == item for k, item in enumerate(before))
            and all(at(general, end, num(-k)) == item for k, item in enumerate(after[::-1]) if k)
        ]
        # A list with no end fits from more than one start, and all of these mean the same.
        if len(fits) == 1 or (fits and not after and len(before) > 2):
            return fits[0]
    return None


def _alternating(shown: list[Node], index: Node) -> Run | None:
    """A list with no end, whose items have a minus by turns."""
    minus = [item.op == "neg" for item in shown]
    if len(shown) < 3 or any(a == b for a, b in pairwise(minus)):
        return None
    sizes = [item.args[0] if item.op == "neg" else item for item in shown]
    if not (found := progression([*sizes, node("dots")], index)):
        return None
    start, end, size = found
    power = node("add", index, num(1)) if (int(start.text) + minus[0]) % 2 else index
    return start, end, node("mul", node("pow", node("neg", num(1)), power), size)


def _patterns(last: Node, index: Node) -> Iterator[list[tuple[Node, Node]]]:
    """What may run in the last item, and the item with the index in its place: a symbol, or else a whole subscript."""
    yield [(sym(name), substitute(last, {name: index})) for name in sorted(last.free)]
    places = (place for part in last.walk() if part.op in ("index", "apply") for place in part.args[1:])
    yield [(place, replaced(last, place, index)) for place in dict.fromkeys(places) if place.op != "sym"]


def _endless(shown: list[Node], index: Node) -> list[tuple[Node, Node]]:
    """The patterns of a list with no last item. Two items show one only in their subscripts."""
    subscripted = any(part.op == "index" for part in shown[-1].walk())
    if len(shown) < (2 if subscripted else 3):
        return []
    numerals = dict.fromkeys(part for part in shown[-1].walk() if part.op == "num")
    return [(node("const", text="inf"), replaced(shown[-1], numeral, index)) for numeral in numerals]


def _value(tree: Node) -> Fraction | None:
    if tree.op == "neg" and tree.args[0].op == "num":
        return -Fraction(tree.args[0].text)
    return Fraction(tree.text) if tree.op == "num" else None


def _folded(tree: Node) -> Node:
    """Do the arithmetic that an author does in writing out the first items, such as 1 for x^0."""
    if tree.op == "sym" and tree.text.endswith("_0"):
        return node("index", sym(tree.text.removesuffix("_0")), num(0))
    if tree.op == "add":
        tree = tree.with_args(part for arg in tree.args for part in (arg.args if arg.op == "add" else (arg,)))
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
