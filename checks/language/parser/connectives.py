"""The signs for "and" and "or", which between numbers are a minimum and a maximum."""

from __future__ import annotations

from checks.language import names
from checks.language.parser.cursor import Cursor, Rule
from checks.language.parser.sets import is_event
from checks.language.tree import ORDERS, RELATIONS, Node, conjuncts


def connected(c: Cursor, sign: str, rule: Rule) -> Node:
    """Propositions, or else numbers of which the sign takes the least or the greatest."""
    first = c.at
    parts, op = [rule(c)], names.CONNECTIVE_SIGNS[sign]
    while c.peek() == sign:
        place, c.at = c.at, c.at + 1
        left, right = parts[-1], rule(c)
        if not (_is_truth(c, left) and _is_truth(c, right)) or _may_be_numbers(c, left, right, place):
            parts[-1] = _extreme(c, "min" if op == "and" else "max", left, right, place)
        else:
            parts.append(right)
    return parts[0] if len(parts) == 1 else c.make(op, first, *parts)


def _is_bare_relation(c: Cursor, tree: Node) -> bool:
    return (tree.op in RELATIONS or tree.text == "chain") and not c.is_enclosed(tree)


def _may_be_numbers(c: Cursor, left: Node, right: Node, place: int) -> bool:
    r"""Whether `a\le b\wedge c\le d` is one chain."""
    if c.written(place) not in (r"\wedge", r"\vee") or c.tokens[place].gap or left.op not in ORDERS:
        return False
    chained = right.op in ORDERS and right.op[0] == left.op[0] and left.args[1].free and right.args[0].free
    if not (chained and _is_bare_relation(c, left) and _is_bare_relation(c, right)):
        return False
    return bool(c.choose(r"this may join two relations or two numbers; add brackets", place))


def _extreme(c: Cursor, op: str, left: Node, right: Node, place: int) -> Node:
    """The sign joins the terms next to it, which may be the ends of relations."""
    first = c.place(left)
    before, after = (conjuncts(side) if _is_truth(c, side) else [] for side in (left, right))
    logical = c.written(place) not in (r"\wedge", r"\vee", "∧", "∨")
    if any(links and (logical or not _is_bare_relation(c, side)) for links, side in ((before, left), (after, right))):
        return c.make("and" if op == "min" else "or", first, left, right)  # for the type checker to judge
    ends = before[-1].args[1] if before else left, after[0].args[0] if after else right
    if any(end.op == "add" and not c.is_enclosed(end) for end in ends):
        c.fail(f"`{c.written(place)}` may reach over the whole sum or not; add brackets", place)
    spelled = c.texts[c.place(ends[0])] in (r"\min", r"\max") or c.is_enclosed(ends[0])
    earlier = ends[0].args if ends[0].op == op and not spelled else ends[:1]
    value = c.make(op, c.place(ends[0]), *earlier, ends[1])
    links = [*before[:-1], *(link.with_args((link.args[0], value)) for link in before[-1:])]
    links += [*(link.with_args((value, link.args[1])) for link in after[:1]), *after[1:]]
    return c.make("and", first, *links, text="chain") if len(links) > 1 else links[0] if links else value


def _is_truth(c: Cursor, tree: Node) -> bool:
    undeclared = tree.op == "apply" and tree.args[0].text not in c.notation and not c.lenient
    return tree.op == "slot" or undeclared or is_event(c, tree)
