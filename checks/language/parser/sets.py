"""Sets and events, which a reading often learns to be such only from where they stand."""

from __future__ import annotations

import re
from dataclasses import replace

from checks.language.parser.cursor import Cursor
from checks.language.parser.dots import has_dots, running
from checks.language.parser.source import BARS
from checks.language.tree import PROPOSITIONS, Node, node, num, sym

DOMAINS = {r"\mathbb R": "R", r"\mathbb N": "N", r"\mathbb Z": "Z"}
SUCH_THAT = (":", *BARS)
_ON_EVENTS = {"cap": "and", "tuple": "and", "mul": "and", "min": "and", "cup": "or", "max": "or", "complement": "not"}


def is_proposition(tree: Node) -> bool:
    return tree.op in PROPOSITIONS


def is_event(c: Cursor, tree: Node) -> bool:
    return is_proposition(tree) or c.type(tree).kind == "boolean"


def as_event(tree: Node) -> Node:
    """Read again where an event is wanted: the operations on sets are those of logic."""
    op, args = tree.op, tree.args
    if op in _ON_EVENTS or op in ("and", "or", "not"):
        return Node(_ON_EVENTS.get(op, op), tuple(map(as_event, args)), tree.text, tree.span)
    if op == "pow" and args[1] in (sym("c"), sym("C")):
        return Node("not", (as_event(args[0]),), span=tree.span)
    if op == "sym" and re.fullmatch(r"\\overline [A-Z].*", tree.text):
        return Node("not", (replace(tree, text=tree.text.removeprefix("\\overline ")),), span=tree.span)
    if op == "setminus":
        return Node("and", (as_event(args[0]), Node("not", (as_event(args[1]),), span=args[1].span)), span=tree.span)
    if op in ("union", "intersection"):
        return Node("exists" if op == "union" else "forall", (*args[:2], as_event(args[2])), span=tree.span)
    return as_event(args[0]) if op == "set" and len(args) == 1 else tree


def as_set(c: Cursor, tree: Node) -> Node:
    r"""Read again where a set is wanted: `(a,b)` is an interval, `\{a\}` a singleton and `[n]` is 1 to n."""
    first, whole = c.place(tree), c.is_enclosed(tree)
    if tree.op == "tuple" and len(tree.args) == 2:
        return Node("interval", tree.args, "()", tree.span)
    if tree.op == "tuple" and whole and c.texts[first] == "[":
        return listed(c, list(tree.args), first)
    if tree.op == "cup" and tree.args == (Node("domain", text="N"), node("set", num(0))):
        return tree.args[0]
    if tree.op == "pow" and (base := as_set(c, tree.args[0])) is not tree.args[0]:
        return tree.with_args((base, tree.args[1]))
    if tree.op == "mul" and all(c.texts[c.place(arg) - 1] == r"\times" for arg in tree.args[1:]):
        return Node("cartesian", tuple(as_set(c, arg) for arg in tree.args), span=tree.span)
    if whole and tree.op != "slot" and c.type(tree).kind != "set":
        if c.texts[first] == r"\{":
            return Node("set", (tree,), "", tree.span)
        if c.texts[first] == "[":
            return integers(c, c.number(1, first), tree, first)
    return tree


def listed(c: Cursor, items: list[Node], first: int) -> Node:
    r"""The set of these items; `1,2,\ldots,n` is a range of integers."""
    if not has_dots(items):
        return c.make("set", first, *items)
    if items[0].op in ("index", "apply", "tuple"):
        symbols, limits, item = running(c, items, first)
        return c.make("union", first, symbols, limits, c.make("set", first, item))
    last = c.make("const", first, text="inf") if items[-1].op == "dots" else items.pop()
    shown = items[:-1]
    steps = [item.text for item in shown]
    consecutive = all(step.isdecimal() and int(step) == int(steps[0]) + k for k, step in enumerate(steps))
    if not shown or has_dots(shown) or not (len(shown) == 1 or consecutive):
        c.fail(r"dots can be read here only in a run of integers, such as 1,\ldots,n", first, c.at)
    return integers(c, shown[0], last, first)


def integers(c: Cursor, low: Node, high: Node, first: int) -> Node:
    interval = c.make("interval", first, low, high, text="[)" if high.text == "inf" else "[]")
    return c.make("cap", first, c.make("domain", first, text="Z"), interval)


def domain(c: Cursor) -> Node:
    r"""`\mathbb R` and its kin, with a sign below or above and dimensions above."""
    first, letter = c.at, DOMAINS[c.peek()]
    c.at += 1
    lowered, power = c.scripts()
    if not lowered and c.words(power)[:1] in (["+"], ["*"], [">"], [r"\ge"]):
        lowered, power = power, None
    tree = c.make("domain", first, text=letter)
    if lowered and not (letter == "N" and c.words(lowered) == ["0"]):
        sign = c.words(lowered)
        if sign[:1] in ([">"], [r"\ge"]):
            low, strict = c.value((lowered[0] + 1, lowered[1])), sign[0] == ">"
        elif sign in (["+"], ["+", "+"]) or (sign == ["*"] and letter == "N"):
            below = c.texts[lowered[0] - 1] == "_" or c.texts[lowered[0] - 2] == "_"
            low, strict = c.number(0, first), not (letter == "R" and sign == ["+"] and below)
        else:
            c.fail(r"write the restriction as in \mathbb R_{>0} or \mathbb Z_{\ge0}", first, c.at)
        ray = c.make("interval", first, low, c.make("const", first, text="inf"), text="()" if strict else "[)")
        tree = ray if letter == "R" else c.make("cap", first, tree, ray)
    if not power:
        return tree
    sizes = [c.value(size) for size in c.cut(power, r"\times")]
    if tree.op == "domain" and letter == "R":
        return c.make("space", first, *sizes)
    if len(sizes) > 1:
        c.fail(r"only \mathbb R takes two dimensions; restrict the entries in a hypothesis", first, c.at)
    return c.make("pow", first, tree, *sizes)
