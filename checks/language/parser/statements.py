"""Logic. From the loosest to the tightest: quantifiers, arrows, commas, or, and, not."""

from __future__ import annotations

from itertools import pairwise

from checks.language import names
from checks.language.parser.arguments import barred, given, terms
from checks.language.parser.connectives import connected
from checks.language.parser.cursor import Cursor, variable
from checks.language.parser.dots import has_dots, joined
from checks.language.parser.laws import lawful
from checks.language.parser.lists import distributed
from checks.language.parser.ranges import bindings
from checks.language.parser.relations import chain, union
from checks.language.parser.sets import as_set, is_event, is_proposition
from checks.language.parser.source import BARS, SIGNS, Range
from checks.language.tokens import WIDE, outside
from checks.language.tree import Node

_QUANTIFIERS = (r"\forall", r"\exists")
_ARROWS = (r"\implies", r"\iff")
_LAW_SIGNS = {sign for sign, op in names.RELATION_SIGNS.items() if op == "sim"}


def statement(c: Cursor) -> Node:
    first, whole = c.at, (c.at, c.stop)
    last = max(outside(c.paired, *whole), default=first)
    aside = last > first and c.texts[last] == "(" and c.tokens[last].gap and _ends(c, last - 1)
    if aside and c.find((first, last), SIGNS) and c.find((last + 1, c.stop - 1), SIGNS):
        return _for_all(c, (first, last), (last + 1, c.stop - 1))
    quantifiers = c.find(whole, _QUANTIFIERS)
    trailing = quantifiers and quantifiers[0] > first and _ends(c, quantifiers[0] - 1)
    if trailing and not c.find((quantifiers[0], c.stop), (":", r"\exists")):
        return _for_all(c, (first, quantifiers[-1]), (quantifiers[-1] + 1, c.stop))
    # A quantifier reaches to the end, so the signs after it are its own.
    own = first, min([c.stop, *quantifiers, *c.find(whole, (r"\mapsto",))])
    arrows = c.find(own, _ARROWS)
    tree = _implications(c, arrows, own[1]) if arrows else _arrow(c, own) or _conditioned(c, own)
    if tree is None:
        return _listed(c)
    c.at = c.stop
    return c.make(tree.op, first, *tree.args, text=tree.text)


def _for_all(c: Cursor, claim: Range, tail: Range) -> Node:
    symbols, conditions = bindings(c, tail)
    with c.binding(symbols.args), c.nested():
        body = c.claim((claim[0], claim[1] - (c.texts[claim[1] - 1] == ",")))
    c.at = c.stop
    return c.make("forall", claim[0], symbols, conditions, body)


def _ends(c: Cursor, k: int) -> bool:
    return c.texts[k] == "," or (names.ends_operand(c.texts[k]) and c.texts[k] != r"\neg")


def _implications(c: Cursor, arrows: list[int], stop: int) -> Node:
    """Each arrow joins its neighbours, as in a chain. A comma with a wide space after an arrow starts afresh."""
    first, commas = c.at, c.find((arrows[0], stop), (",", ";"))
    breaks = [k for k in commas if k + 1 < c.stop and (c.texts[k] == ";" or c.tokens[k + 1].gap == WIDE)]
    breaks = [k for k in breaks if c.texts[k + 1] not in _ARROWS]
    with c.nested():
        if breaks:
            return c.make("and", first, c.claim((first, breaks[0])), c.claim((breaks[0] + 1, c.stop)))
        if inner := [k for k in commas if k + 1 < arrows[-1] and c.texts[k + 1] not in _ARROWS]:
            c.fail(r"this comma may part two implications or list two conditions; write \land or ;", inner[0])
        parts = [(a + 1, b - (c.texts[b - 1] == ",")) for a, b in pairwise([first - 1, *arrows, c.stop])]
        sides = [c.claim(part) for part in parts]
    links = []
    for arrow, (start, _), (_, end), left, right in zip(arrows, parts, parts[1:], sides, sides[1:], strict=False):
        c.at = end
        links.append(c.make(names.CONNECTIVE_SIGNS[c.texts[arrow]], start, left, right))
    return links[0] if len(links) == 1 else c.make("and", first, *links)


def _arrow(c: Cursor, own: Range) -> Node | None:
    r"""`f,g:X\to Y`."""
    colons, arrows = c.find(own, ":"), c.find(own, (r"\to",))
    if len(colons) != 1 or len(arrows) != 1 or arrows[0] < colons[0]:
        return None
    heads = c.cut((own[0], colons[0]), ",")
    if not all(map(c.is_name, heads)):
        return None
    end = min([c.stop, *c.find((arrows[0], c.stop), (",", ";"))])
    ends = [as_set(c, c.within(part, union)) for part in ((colons[0] + 1, arrows[0]), (arrows[0] + 1, end))]
    parts = [c.make("maps", own[0], c.within(head, variable), *ends) for head in heads]
    with c.nested():
        parts += [c.claim((end + 1, c.stop))] if end < c.stop else []
    return parts[0] if len(parts) == 1 else c.make("and", own[0], *parts)


def _conditioned(c: Cursor, own: Range) -> Node | None:
    r"""`X\mid Y\sim law`, `X,Y\perp Z\mid W`, or the term `X\mid Y`."""
    first, bars, signs = own[0], c.find(own, BARS), c.find(own, SIGNS)
    bars = [k for k in bars if c.texts[k + 1 : k + 2] != ["_"]]
    if signs and c.texts[signs[0]] == r"\perp" and signs[0] < min(bars, default=c.stop):
        if not bars and (len(signs) > 1 or not c.find(own, ",")):
            return None
        body, conditions = barred(c, (first, c.stop))
        groups = [terms(c, part) for part in c.cut(body, r"\perp")]
        sides = [items[0] if len(items) == 1 else c.make("tuple", first, *items) for items in groups]
        return c.make("independent", first, *given(c, sides, conditions, first))
    laws = [k for k in signs if c.texts[k] in _LAW_SIGNS]
    if not bars or (signs and signs[0] < bars[0]):
        return None
    body, conditions = barred(c, (first, laws[0] if laws else c.stop))
    (subject,) = given(c, terms(c, body), conditions, first)
    if not laws:
        return subject
    end = min([c.stop, *c.find((laws[0], c.stop), (",", ";"))])
    law = c.within((laws[0] + 1, end), lambda c: lawful(c, union))
    tree = c.make("sim", first, subject, law, text=names.RELATION_TEXTS[c.texts[laws[0]]])
    with c.nested():
        return c.make("and", first, tree, c.claim((end + 1, c.stop))) if end < c.stop else tree


def _listed(c: Cursor) -> Node:
    first = c.at
    items, spaced = [proposition(c)], [False]
    while c.accept(",", ";"):
        spaced.append(bool(c.peek() and c.tokens[c.at].gap))
        c.accept(r"\land")
        items.append(proposition(c))
    if len(items) == 1:
        return items[0]
    if not any(map(is_proposition, items)):
        return c.make("tuple", first, *items)
    if has_dots(items) and all(item.op == "dots" or is_proposition(item) for item in items) and items[-1].op != "dots":
        return joined(c, "and", items, first)
    if all(map(is_proposition, items)) or not all(is_event(c, item) for item in items):
        items = distributed(c, items, spaced, first)
    return items[0] if len(items) == 1 else c.make("and", first, *items)


def proposition(c: Cursor) -> Node:
    """One item of a list, so without commas of its own."""
    first = c.at
    if (arrows := c.find((first, c.stop), (r"\mapsto",))) and not c.find((first, arrows[0]), _QUANTIFIERS):
        head = (first + 1, arrows[0] - 1) if c.paired.get(first) == arrows[0] - 1 else (first, arrows[0])
        symbols = [c.within(part, variable) for part in c.cut(head, ",")]
        c.at = arrows[0] + 1
        with c.binding(symbols), c.nested():
            return c.make("lambda", first, c.make("tuple", first, *symbols), proposition(c))
    left = connected(c, r"\lor", lambda c: connected(c, r"\land", _negation))
    if sign := c.accept(*_ARROWS):
        with c.nested():
            return c.make(names.CONNECTIVE_SIGNS[sign], first, left, proposition(c))
    return left


def _negation(c: Cursor) -> Node:
    first = c.at
    sign = c.accept(r"\neg", *_QUANTIFIERS)
    if not sign:
        return chain(c)
    with c.nested():
        if sign == r"\neg":
            return c.make("not", first, _negation(c))
        rest = c.at, c.stop
        spaces = [k for k in outside(c.paired, c.at + 1, c.stop) if c.tokens[k].gap == WIDE]
        ends = c.find(rest, (":", *_QUANTIFIERS)) or c.find(rest, (",", ";"))[-1:] or spaces
        if not ends:
            c.fail(rf"a quantifier is read in the form {sign} x\in S: statement", first)
        symbols, conditions = bindings(c, (c.at, ends[0] - (c.texts[ends[0] - 1] in (",", ";"))))
        c.at = ends[0] + (c.texts[ends[0]] in (":", ",", ";"))
        with c.binding(symbols.args):
            return c.make(sign[1:], first, symbols, conditions, statement(c))
