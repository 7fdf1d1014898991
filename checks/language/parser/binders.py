"""Sums, products, extrema and limits, and how far their bodies reach."""

from __future__ import annotations

from collections.abc import Sequence

from checks.language import names
from checks.language.parser.cursor import Cursor, variable
from checks.language.parser.dots import has_dots, joined, running
from checks.language.parser.ranges import bindings
from checks.language.parser.sets import SUCH_THAT, as_event, as_set, is_event
from checks.language.parser.source import BARS, BRACKETS, SIGNS, Range
from checks.language.tree import Node, sym

_COUNTED = ("sum", "prod", "union", "intersection")
# What ends an expression.
ENDS = frozenset({*SIGNS, *names.CONNECTIVE_SIGNS, *BARS, *",;:&", r"\forall", r"\exists", "\\\\"})


def big_operator(c: Cursor) -> Node:
    first, text = c.at, c.peek()
    c.at += 1
    op, attained = names.BIG_OPERATORS[text], "attained" if text in (r"\max", r"\min") else ""
    lowered, upper = c.scripts()
    if op in ("sum", "prod") and upper and c.words(lowered) in (["0"], ["1"]) and (index := _running_index(c)):
        symbol = c.symbol(index, first)
        limits = (
            c.make("le", first, c.number(int(c.words(lowered)[0]), first), symbol),
            c.make("le", first, symbol, c.value(upper)),
        )
        symbols, conditions = c.make("tuple", first, symbol), c.make("and", first, *limits)
    elif lowered:
        symbols, conditions = bindings(c, lowered, upper, counted=op in _COUNTED)
    elif op in ("sum", "prod") and c.lenient and not upper and (index := _running_index(c)):
        symbols, conditions = c.make("tuple", first, c.symbol(index, first)), c.make("and", first)
    elif op not in ("sup", "inf"):
        c.fail(rf"say what `{text}` runs over in a subscript", first)
    elif not upper and c.peek() not in BRACKETS and c.type(sym(c.peek())).kind == "set":
        return _of_set(c, op, attained, c.grammar.factor(c), first)
    elif not (upper or c.lenient or c.peek(1) in ("(", "_", "^", "'")) and c.type(sym(c.peek())).kind == "function":
        point, c.at = c.fresh(first, "vuw"), c.at + 1
        value = c.make("apply", first, c.symbol(c.texts[c.at - 1], first), point)
        return c.make(op, first, c.make("tuple", first, point), c.make("and", first), value, text=attained)
    elif upper or c.peek() not in BRACKETS:
        c.fail(f"`{text}` needs a subscript or a list in brackets", first)
    else:
        return _of_list(c, op, attained, first)
    start = c.at
    body = _body(c, symbols.args, greedy=op in ("argmin", "argmax"))
    if c.lenient and op not in _COUNTED and body.free.isdisjoint(symbol.text for symbol in symbols.args):
        c.fail("write out how this depends on what the subscript names", first, c.at)
    if op in ("union", "intersection"):
        tree = c.make(op, first, symbols, conditions, body if is_event(c, body) else as_set(c, body))
        return as_event(tree) if is_event(c, body) else tree
    tree = c.make(op, first, symbols, conditions, body, text=attained)
    unbracketed = body.op == "mul" and c.paired.get(start) != c.at - 1
    if op not in ("argmin", "argmax") and (unbracketed or (body.op == "div" and c.find((start, c.at), "/"))):
        return _without_tail(c, tree, first)
    return tree


def _segments(c: Cursor) -> list[Range]:
    """The terms from the cursor to the end of the expression, each with its sign."""
    ends = c.find((c.at, c.stop), ENDS)
    stop = min([c.stop, *ends, *(k for k in c.context.differentials if k >= c.at)])
    signs = [
        k for k in c.find((c.at, stop), ("+", "-", r"\pm", r"\mp")) if k > c.at and names.ends_operand(c.texts[k - 1])
    ]
    return list(zip([c.at, *signs], [*signs, stop], strict=True))


def product_end(c: Cursor) -> int:
    return _segments(c)[0][1]


def _running_index(c: Cursor) -> str:
    """The one letter that a sum with no subscript can run over."""
    words = c.words(_segments(c)[0])
    lowered = {words[k + 1 + (words[k + 1] == "{")] for k in range(len(words) - 1) if words[k] == "_"}
    letters = lowered.intersection("ijkt").difference(c.context.bound)
    return letters.pop() if len(letters) == 1 and not {r"\sum", r"\prod"} & {*words} else ""


def _body(c: Cursor, symbols: Sequence[Node], *, greedy: bool = False) -> Node:
    """One term, or also the later ones up to the last that has a bound symbol free, if the author may mean so."""
    end = 0
    letters = {symbol.text for symbol in symbols}.difference(c.context.bound, c.guessed)
    for part in _segments(c)[1:] if greedy or c.lenient else ():
        if any(_mentions(c, part, letter) for letter in letters):
            end = part[1]
    with c.binding(symbols):
        if not end or c.prefer((c.at, "reach")):
            return c.grammar.term(c)
        body = c.value((c.at, end))
        c.at = end
        return body


def _mentions(c: Cursor, part: Range, name: str) -> bool:
    """Whether the name stands in the range before any operator that binds it anew."""
    for k in range(*part):
        if (c.texts[k] in names.BIG_OPERATORS or c.texts[k] == r"\lim") and c.texts[k + 1 : k + 2] == ["_"]:
            end = c.paired.get(k + 2, k + 2) + 1
            if any(_is_at(c, j, name) for j in range(k + 2, min(end, part[1]))):
                return False
        if _is_at(c, k, name):
            return True
    return False


def _is_at(c: Cursor, k: int, name: str) -> bool:
    if c.texts[k - 1] in names.ACCENTS:
        return False
    found = names.read_name(c.texts, c.paired, k, len(c.texts))
    return found is not None and name in (found.whole, c.texts[k] if c.texts[k - 1] in ("_", "^") else found.stem)


def _without_tail(c: Cursor, tree: Node, first: int) -> Node:
    r"""In `\prod_i a_i\prod_j b_j` the second product stands beside the first; in `\prod_i a_i c`, c may."""
    symbols, conditions, body = tree.args
    if not body.args[-1].free.isdisjoint(tree.bound):
        return tree
    size = len(body.args) - 1
    if c.texts[c.place(body.args[-1])] not in (*names.BIG_OPERATORS, r"\int"):
        if tree.op != "prod" or body.free.isdisjoint(tree.bound):
            return tree
        if c.choose("the last factor may be inside or outside the product; add brackets", first, c.at):
            return tree
        size = max(k for k, factor in enumerate(body.args) if not factor.free.isdisjoint(tree.bound)) + 1
    inner = c.make(tree.op, first, symbols, conditions, joined(c, "mul", [*body.args[:size]], first), text=tree.text)
    return c.make(body.op, first, inner, *body.args[size:])


def _of_list(c: Cursor, op: str, attained: str, first: int) -> Node:
    if bars := c.find(inner := c.brackets(), SUCH_THAT):
        head = inner[0], bars[0]
        if c.find(head, (r"\in", *"<>", r"\le", r"\ge")) or c.words(head) in (
            [word] for word in c.words((bars[0], inner[1]))
        ):  # the extreme member of a set
            symbols, conditions = bindings(c, inner)
            return c.make(op, first, symbols, conditions, symbols.args[0], text=attained)
        symbols, conditions = bindings(c, (bars[0] + 1, inner[1]))
        with c.binding(symbols.args):
            return c.make(op, first, symbols, conditions, c.value(head), text=attained)
    items, name = c.items(inner), "max" if op == "sup" else "min"
    if has_dots(items):
        return c.make(op, first, *running(c, items, first), text="attained")
    if len(items) == 1 and c.type(items[0]).kind == "set":
        return _of_set(c, op, attained, items[0], first)
    if len(items) == 1:
        c.fail(f"`\\{name}` needs a subscript or at least two arguments", first, c.at)
    return c.make(name, first, *items)


def _of_set(c: Cursor, op: str, attained: str, region: Node, first: int) -> Node:
    point = c.fresh(first, "tuvw")
    limits = c.make("and", first, c.make("in", first, point, region))
    return c.make(op, first, c.make("tuple", first, point), limits, point, text=attained)


def limit(c: Cursor) -> Node:
    first = c.at
    c.at += 1
    lowered = c.argument() if c.accept("_") else (first, first)
    halves = c.cut(lowered, r"\to", r"\downarrow", r"\uparrow")
    if len(halves) != 2:
        c.fail(r"a limit is read in the form \lim_{x\to a}", first, c.at)
    symbol = c.within(halves[0], variable)
    (start, end), side = halves[1], {r"\downarrow": "+", r"\uparrow": "-"}.get(c.texts[halves[0][1]], "")
    if end - start > 1 and c.texts[end - 1] in ("+", "-"):
        side, end = c.texts[end - 1], end - 1 - (c.texts[end - 2] in ("^", "_"))
    point = c.value((start, end))
    body = _body(c, [symbol])
    return c.make("limit", first, c.make("tuple", first, symbol), body, point, text=side)
