r"""Relations that cover lists: `a,b>0`, `0<a,b<1`, `i=1,\ldots,n` and `x_1,\ldots,x_n>0`."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from checks.language.parser.cursor import Cursor
from checks.language.parser.dots import has_dots, running
from checks.language.parser.sets import is_proposition, listed
from checks.language.tree import ORDERS, RELATIONS, Node


def distributed(c: Cursor, items: list[Node], spaced: list[bool], first: int) -> list[Node]:
    """The propositions that the items state. `spaced` tells which of them have a space before them."""
    parts: list[Node] = []
    k = 0
    while k < len(items):
        end = _next_proposition(items, k)
        if end == len(items) or (end > k and items[end].op not in RELATIONS and items[end].text != "chain"):
            c.fail("this list has a term that no relation covers", first, c.at)
        subjects, relation, k = items[k:end], items[end], end + 1
        end = _next_proposition(items, k)
        terms = items[k:end]
        _refuse_thousands(c, [*subjects, *terms], first)
        if relation.op == "eq" and terms and (has_dots(terms) or (end == len(items) and not _free(terms))):
            relation = c.make("in", first, relation.args[0], listed(c, [relation.args[1], *terms], first))
            k = end
        elif not subjects and relation.op in ORDERS and relation.args[0].op != "sym":
            low, middle = relation.args[0], [relation.args[1], *terms]
            closing = items[end] if end < len(items) and not spaced[end] else None
            rising = closing and closing.op in ORDERS and closing.op[0] == relation.op[0]
            if closing and rising and not low.free and middle[0].op in ("sym", "index"):
                if closing.args[0].op in ("sym", "index"):
                    parts += _each(c, [*middle, closing.args[0]], partial(_between, relation, closing), first)
                    k = end + 1
                    continue
            elif terms and end == len(items):
                parts += _each(c, middle, partial(_with_side, relation, 1), first)
                break
        if not subjects:
            parts.append(relation)
        elif relation.text == "chain":
            c.fail("a list cannot start a chain; state each relation by itself", first, c.at)
        else:
            subjects.append(relation.args[0])
            parts += _each(c, subjects, partial(_with_side, relation, 0), first)
            if relation.op == "sim" and relation.text and not has_dots(subjects):
                parts.append(c.make("independent", first, *subjects))
    return parts


def _next_proposition(items: list[Node], start: int) -> int:
    return next((k for k in range(start, len(items)) if is_proposition(items[k])), len(items))


def _free(terms: list[Node]) -> bool:
    return any(term.free for term in terms)


def _refuse_thousands(c: Cursor, terms: list[Node], first: int) -> None:
    for term in (term for term in terms if term.span):
        start, end = term.span or (0, 0)
        for comma in (start - 1, end):
            if comma > 0 and re.match(r"[0-9],[0-9]{3}(?![0-9])", c.latex[comma - 1 :]):
                c.fail("this may be one number or a list; drop the comma, or put a space after it", first, c.at)


def _with_side(relation: Node, side: int, term: Node) -> Node:
    return relation.with_args((relation.args[0], term) if side else (term, relation.args[1]))


def _between(lower: Node, upper: Node, middle: Node) -> Node:
    return Node("and", (_with_side(lower, 1, middle), _with_side(upper, 0, middle)), "chain", lower.span)


def _each(c: Cursor, subjects: list[Node], claim: Callable[[Node], Node], first: int) -> list[Node]:
    if not has_dots(subjects):
        return [claim(subject) for subject in subjects]
    symbols, conditions, general = running(c, subjects, first)
    return [c.make("forall", first, symbols, conditions, claim(general))]
