"""Chains of relations, and the operations on sets and events between their signs."""

from __future__ import annotations

from checks.language import names
from checks.language.parser.cursor import Cursor
from checks.language.parser.dots import running
from checks.language.parser.laws import lawful
from checks.language.parser.sets import as_event, as_set, is_event
from checks.language.parser.terms import expression
from checks.language.tree import Node, conjunction, node, substitute, sym


def chain(c: Cursor) -> Node:
    first = start = c.at
    left, links = union(c), []
    while (sign := c.peek()) in names.RELATION_SIGNS:
        if (note := c.tokens[c.at].note) and not c.lenient and sign != r"\to":
            c.fail(f"the mark `{note}` may change what this relation says; state it in a hypothesis")
        op, text = names.RELATION_SIGNS[sign], names.RELATION_TEXTS.get(sign, "")
        c.at += 1
        after = c.at
        right = lawful(c, union) if op in ("sim", "eqlaw") or text == "d" else union(c)
        links.append(_link(c, op, text, left, right, start))
        left, start = links[-1].args[1] if links[-1].op == op else right, after
    if len(links) > 1 and any(link.args[-1].op == "dots" for link in links):
        return _ordered_run(c, links, first)
    if len(links) > 1 and any(link.op == "independent" for link in links):
        c.fail("this may be pairwise or mutual independence; say which in words", first, c.at)
    return c.make("and", first, *links, text="chain") if len(links) > 1 else links[0] if links else left


def _link(c: Cursor, op: str, text: str, left: Node, right: Node, first: int) -> Node:
    if op in ("subset", "supset") and is_event(c, left) and is_event(c, right):
        return c.make("implies", first, *(left, right)[:: 1 if op == "subset" else -1])
    if op == "eq" and right == node("set") and is_event(c, left):
        return c.make("not", first, left)
    fixed = op == "independent" and not any(c.type(sym(name)).random for name in left.free | right.free)
    if fixed and c.type(left).kind == c.type(right).kind == "vector":
        return c.make("eq", first, c.make("inner", first, left, right), c.number(0, first))
    if op in ("subset", "supset"):
        left, right = as_set(c, left), as_set(c, right)
    elif op in ("in", "notin") or (op in ("eq", "ne") and c.type(left).kind == "set"):
        right = as_set(c, right)
    return c.make(op, first, left, right, text=text)


def _ordered_run(c: Cursor, links: list[Node], first: int) -> Node:
    r"""`0<x_1\le\cdots\le x_n<1` relates each component to the next."""
    end = next(k for k, link in enumerate(links) if link.args[-1].op == "dots") + 2
    start = next((k for k, link in enumerate(links) if link.args[0].op in ("index", "order")), 0)
    run = links[start:end]
    symbols, conditions, item = running(c, [*(link.args[0] for link in run), links[:end][-1].args[-1]], first)
    if len({link.op for link in run}) > 1:
        c.fail("the relations around the dots differ", first, c.at)
    (index,), (lower, upper), one = symbols.args, conditions.args, c.number(1, first)
    upper = upper.with_args((index, c.make("add", first, upper.args[1], c.make("neg", first, one))))
    step = c.make(run[0].op, first, item, substitute(item, {index.text: c.make("add", first, index, one)}))
    each = c.make("forall", first, symbols, conditions.with_args((lower, upper)), step)
    return conjunction([*links[:start], each, *links[end:]])


def union(c: Cursor) -> Node:
    first = c.at
    parts, sign = [expression(c)], c.peek()
    while sign in names.SET_SIGNS and c.accept(sign):
        parts.append(expression(c))
    if len(parts) == 1 and c.accept(r"\triangle", r"\bigtriangleup"):
        parts.append(expression(c))
        sides = [part if is_event(c, part) else as_set(c, part) for part in parts]
        tree = c.make("cup", first, *(c.make("setminus", first, *sides[::way]) for way in (1, -1)))
        return as_event(tree) if any(is_event(c, part) for part in parts) else tree
    if len(parts) == 1:
        return parts[0]
    if c.peek() in names.SET_SIGNS or (sign == r"\setminus" and len(parts) > 2):
        c.fail("bracket these set operations to show their order", first, c.at)
    events = any(is_event(c, part) for part in parts)
    if any(part.op == "dots" for part in parts) and sign != r"\setminus":
        tree = c.make("union" if sign == r"\cup" else "intersection", first, *running(c, parts, first))
    else:
        tree = c.make(names.SET_SIGNS[sign], first, *(part if events else as_set(c, part) for part in parts))
    return as_event(tree) if events else tree
