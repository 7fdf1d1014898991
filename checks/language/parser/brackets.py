"""What brackets and bars enclose: groups, tuples, intervals, norms, inner products, matrices and cases."""

from __future__ import annotations

import re

from checks.language import names
from checks.language.parser.arguments import CALLABLE, call
from checks.language.parser.chances import angled_mean
from checks.language.parser.cursor import Cursor
from checks.language.parser.dots import has_dots, joined, progression, sliced, tabulated
from checks.language.parser.ranges import builder
from checks.language.parser.scripts import raised
from checks.language.parser.sets import SUCH_THAT, as_set, listed
from checks.language.parser.source import BARS, IllFormed, Range
from checks.language.tree import Node, sym
from checks.language.typecheck import SCALARS

_GRIDS = ("pmatrix", "bmatrix", "Bmatrix", "matrix", "smallmatrix", "array", "vmatrix")
_ENCLOSURES = {"|": "abs", r"\lfloor": "floor", r"\lceil": "ceil"}
_NAMED_NORMS = {"": "", "2": "2", "F": "F", "Fr": "F", "Frob": "F", "HS": "F", "S_2": "F"}
_NAMED_NORMS |= dict.fromkeys(("op", "spec", r"2\to2", r"S_\infty"), "op")
_OTHER_NORMS = {"*": "nuclear", "tr": "nuclear", "nuc": "nuclear", "S_1": "nuclear", "0": "nonzeros"}
_DOTS = (r"\ldots", r"\vdots", r"\ddots")


def group(c: Cursor) -> Node:
    first = c.at
    return call(c, _group(c, c.peek(), c.brackets(), first), first)


def _group(c: Cursor, opener: str, inner: Range, first: int) -> Node:
    ends = opener + c.texts[inner[1]]
    if opener == "{" and len(halves := c.cut(inner, r"\choose", r"\over")) == 2:
        if c.texts[halves[0][1]] == r"\choose":
            return coefficient(c, halves[0], halves[1], first)
        return c.make("div", first, *map(c.value, halves))
    if opener == r"\{" and not c.find(inner, (r"\forall", r"\exists")) and c.find(inner, SUCH_THAT):
        return builder(c, inner, first)
    if ends == r"\{\}" and inner[0] == inner[1]:
        return c.make("set", first)
    if opener == r"\{" and c.texts[inner[0]] == r"\pm":
        size = c.value((inner[0] + 1, inner[1]))
        return c.make("set", first, c.make("neg", first, size), size)
    stated = c.find(inner, {*names.RELATION_SIGNS, *BARS, r"\forall", r"\exists", r"\mapsto"})
    items = [c.claim(inner)] if stated else c.items(inner)
    if len(items) == 1 and ends in ("(]", "[)"):
        raise IllFormed(f"`{opener}` is closed by `{ends[1]}`", c.span(first, c.at))
    if len(items) == 1 and c.lenient and opener == "[" and _may_be_row(c, items[0], inner):
        c.fail("this may be a product or a row; put commas between the entries of a row", first, c.at)
    if len(items) == 1:
        return c.make(items[0].op, first, *items[0].args, text=items[0].text)
    if opener == r"\{":
        return listed(c, items, first)
    multiplied = c.at_factor() or (c.peek(), c.peek(1)) == ("^", r"\top") or c.peek() == "'"
    if ends == "[]" and c.lenient and multiplied:
        return _row(c, items, first)
    if len(items) == 2 and ends in ("[]", "(]", "[)") and (ends != "[]" or not _may_be_pair(c, first)):
        return c.make("interval", first, *items, text=ends)
    if ends not in ("()", "[]", "{}" * c.lenient):
        c.fail("these brackets make neither a tuple nor an interval", first, c.at)
    # The list that a symbol is defined as stays as it was written, for a catalogue to count.
    defining = c.texts[first - 1] == "=" and not c.peek() and not c.lenient
    if has_dots(items) and not defining and (c.lenient or progression(items, c.fresh(first))):
        items = sliced(c, items, first)
    # A list is a column already, and authors transpose it to say so, unless it multiplies what follows.
    if (c.peek(), c.peek(1)) == ("^", r"\top") or c.peek() == "'":
        after, c.at = c.at, c.at + 1 + (c.peek() == "^")
        c.at = after if c.at_factor() != bool(c.prefer((first, "column"))) else c.at
    return c.make(items[0].op, first, *items[0].args) if len(items) == 1 else c.make("tuple", first, *items)


def coefficient(c: Cursor, top: Range, bottom: Range, first: int) -> Node:
    """A binomial coefficient, or a multinomial one written out."""
    parts = c.items((bottom[0] + 1, bottom[1] - 1) if c.is_wrapped(bottom, "{") else bottom)
    if len(parts) == 1:
        return c.make("binom", first, c.value(top), *parts)
    above, *below = (part if part.op == "dots" else c.make("factorial", first, part) for part in (c.value(top), *parts))
    return c.make("div", first, above, joined(c, "mul", below, first))


def _may_be_row(c: Cursor, item: Node, inner: Range) -> bool:
    if item.op == "prod" and c.find(inner, (r"\ldots",)):
        return True
    spaced = item.op == "mul" and all(c.tokens[c.place(factor)].gap for factor in item.args[1:])
    return spaced and bool(c.prefer((inner, "row"))) != (c.peek(1) == r"\top")


def _may_be_pair(c: Cursor, first: int) -> bool:
    before = c.texts[first - 1] if first else ""
    return before in ("", ";", ",", "(", "=") and c.peek() not in (r"\times", "^") and bool(c.prefer((first, "pair")))


def enclosed(c: Cursor) -> Node:
    first, op = c.at, _ENCLOSURES[c.peek()]
    part = c.brackets()
    if c.words(part) == [r"\cdot"]:
        point = c.fresh(first, "tuvw")
        return c.make("lambda", first, c.make("tuple", first, point), c.make(op, first, point))
    inner = c.claim(part) if c.find(part, names.SET_SIGNS) else c.value(part)
    if op == "abs":
        if c.peek() == "_" and c.lenient:
            c.fail("bars with a subscript cannot be read", first, c.at)
        kind = "set" if inner.text.startswith(r"\mathcal") and not c.known(inner.text) else c.type(inner).kind
        kind = "set" if inner.op in names.SET_SIGNS.values() else kind
        op = {"matrix": "det", "vector": "norm", "set": "card"}.get(kind, op)
        if op == "norm" and c.prefer((first, "entries")):
            c.fail("bars around a vector may be its norm or act on each entry", first, c.at)
    return c.make(op, first, as_set(c, inner) if op == "card" else inner)


def norm(c: Cursor) -> Node:
    first, inner = c.at, c.brackets()
    lowered, power = c.scripts()
    name = r"\|\cdot\|" + names.script("_", c.words(lowered))
    if c.words(inner) == [r"\cdot"]:
        point = c.fresh(first, "vuw")
        usual = name not in c.notation and _usual_norm(c, point, lowered, first)
        tree = c.make("lambda", first, c.make("tuple", first, point), usual) if usual else c.symbol(name, first)
    else:
        body = c.value(inner)
        tree = (name not in c.notation and _usual_norm(c, body, lowered, first)) or _named(c, name, first, body)
    return raised(c, tree, power, first) if power else tree


def _named(c: Cursor, name: str, first: int, *arguments: Node) -> Node:
    if name not in c.notation and not c.lenient:
        c.fail(f"`{name}` is not defined", first, c.at)
    return c.make("apply", first, c.symbol(name, first), *arguments)


def _usual_norm(c: Cursor, body: Node, lowered: Range | None, first: int) -> Node | None:
    words = c.words(lowered)
    label = re.sub(r"\\(?:text|operatorname|ell[_^]?)|[{}]", "", "".join(words))
    kind = c.type(body).kind
    if lowered and kind in SCALARS and (random := _of_variable(c, body, lowered, first)):
        return random
    if lowered and kind == "function" and not c.lenient and words[:2] in (["L", "^"], ["L", "_"]) and "(" not in words:
        return c.make("norm", first, body, c.value((lowered[0] + 2, lowered[1])))
    if label in _NAMED_NORMS:
        return c.make("norm", first, body, text=_NAMED_NORMS[label])
    if label in _OTHER_NORMS and (label != "*" or kind == "matrix"):  # that of a vector is a dual norm
        return c.make(_OTHER_NORMS[label], first, body)
    if label in (r"\max", "max") and kind == "matrix":
        return c.make("norm", first, c.make("vec", first, body), c.make("const", first, text="inf"))
    if label == "TV" and body.op == "add" and len(body.args) == 2 and body.args[1].op == "neg":
        return c.make("tv", first, body.args[0], body.args[1].args[0])
    if not lowered or c.find(lowered, ",") or any(word.startswith((r"\math", r"\text", r"\op", "*")) for word in words):
        return None
    order = c.value((lowered[0] + 2 * (words[:2] in ([r"\ell", "_"], [r"\ell", "^"])), lowered[1]))
    if order.op == "opaque":
        return None
    if c.type(order).kind == "matrix":
        return c.make("sqrt", first, c.make("mul", first, c.make("transpose", first, body), order, body))
    if (kind in CALLABLE and c.lenient) or (
        not order.free <= set("pqrs") and (c.lenient or (names.is_capital(words[0]) and len(words) > 1))
    ):
        return None
    return c.make("norm", first, body, order)


def _of_variable(c: Cursor, body: Node, lowered: Range, first: int) -> Node | None:
    r"""The norm `L^p` or `\psi_p` of a random number."""
    letter, *rest = c.words(lowered)
    random = any(c.type(sym(name)).random or (names.is_capital(name) and not c.known(name)) for name in body.free)
    if not (letter == r"\psi" or (letter == "L" and random)) or rest[:1] not in (["_"], ["^"]) or "(" in rest:
        return None
    order = c.value((lowered[0] + 2, lowered[1]))
    if letter != "L":
        return c.make("orlicz", first, body, order)
    return c.make("esssup", first, body) if order.text == "inf" else c.make("lpnorm", first, body, order)


def angles(c: Cursor) -> Node:
    first, inner = c.at, c.brackets()
    parts = c.cut(inner, ",")
    if len(parts) == 1 and (c.lenient or c.peek() == "_"):
        return angled_mean(c, inner, first)
    if len(parts) != 2:
        c.fail("an inner product takes two arguments", first, c.at)
    sides = c.items(inner)
    words = c.words(c.argument()) if c.accept("_") else []
    name = r"\langle\cdot,\cdot\rangle" + names.script("_", words)
    if not words:
        return c.make("inner", first, *sides)
    if words != ["F"] or name in c.notation:
        return _named(c, name, first, *sides)
    return c.make("tr", first, c.make("mul", first, c.make("transpose", first, sides[0]), sides[1]))


def environment(c: Cursor) -> Node:
    first, kind = c.at, c.peek()[len(r"\begin{") : -1]
    rows = [c.cut(row, "&") for row in c.cut(c.brackets(), "\\\\") if row[0] < row[1]]
    if kind not in (*_GRIDS, "cases", "dcases") or not rows:
        c.fail(f"the environment `{kind}` is empty or cannot be read", first)
    if kind not in _GRIDS:
        return _cases(c, rows, first)
    tree = _grid(c, rows, first)
    return c.make("det", first, tree) if kind == "vmatrix" else tree


def _grid(c: Cursor, rows: list[list[Range]], first: int) -> Node:
    # Rules above and below a row only show that its entries are columns.
    rows = [row for row in rows if not all(c.words(cell) in ([], ["|"], [r"\vrule"]) for cell in row)]
    if len({len(row) for row in rows}) != 1:
        c.fail("the rows of this matrix differ in length", first, c.at)
    cells = [
        [c.make("dots", a) if c.texts[a] in _DOTS and b == a + 1 else c.value((a, b)) for a, b in row] for row in rows
    ]
    if any(map(has_dots, cells)) and min(len(cells), len(cells[0])) > 1:
        return tabulated(c, cells, first)
    if len(cells) == 1:
        return _row(c, cells[0], first)
    cells = [[cell] for cell in sliced(c, [row[0] for row in cells], first)] if len(cells[0]) == 1 else cells
    if len(cells) == 1:
        return cells[0][0]
    return c.make("matrix", first, *(c.make("tuple", first, *row) for row in cells))


def _row(c: Cursor, items: list[Node], first: int) -> Node:
    def turned(run: Node) -> Node:
        return c.make("array", first, *run.args, text="row") if run.op == "array" else c.make("transpose", first, run)

    row = [item if item in items else turned(item) for item in sliced(c, items, first)]
    return row[0] if len(row) == 1 < len(items) else c.make("matrix", first, c.make("tuple", first, *row))


def _cases(c: Cursor, rows: list[list[Range]], first: int) -> Node:
    parts = []
    for row in rows:
        cells = [(a, b - (c.texts[b - 1] in (",", ".", ";"))) for a, b in row if b > a]
        if len(cells) == 3 and cells[1][1] - cells[1][0] == 1:  # "if" in a column of its own
            del cells[1]
        if len(cells) != 2:
            c.fail("each case is a value, then &, then a condition", row[0][0], row[-1][1])
        value, (start, end) = cells
        parts.append(c.value(value))
        if row is rows[-1] and re.match(r"\\text\{(otherwise|else|o\.?/?w)", c.texts[start]) and end == start + 1:
            break
        start += start < end and c.texts[start] in (r"\text{if}", r"\text{when}", r"\forall")
        parts.append(c.claim((start, end)))
    return c.make("cases", first, *parts)
