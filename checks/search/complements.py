"""A probability near one is judged through its complement, where no digits cancel."""

from contextlib import suppress
from dataclasses import dataclass, replace

from checks.language.tree import MIRRORED, ORDERS, Node, node, num
from checks.values.evaluate import Environment, judge
from checks.values.judgement import Judgement
from checks.values.numbers import Number, Unknown

_OPPOSITE = {"lt": "ge", "le": "gt", "gt": "le", "ge": "lt"}


@dataclass(frozen=True)
class OneMinus:
    value: Number


def judge_link(link: Node, env: Environment) -> Judgement:
    """P(A) >= 1 - x is P(not A) <= x, and likewise for the other orders."""
    if link.op in ORDERS:
        chance, bound = link.args
        near_one = bound.op == "add" and len(bound.args) == 2 and bound.args[0] == num(1) and bound.args[1].op == "neg"
        if near_one and chance.op == "prob" and (event := chance.args[0]).op in ORDERS:
            rare = node("prob", node(_OPPOSITE[event.op], *event.args))
            result = judge(node(MIRRORED[link.op], rare, bound.args[1].args[0]), env)
            return replace(result, link=link, sides=tuple(map(OneMinus, result.sides)))
    result = judge(link, env)
    if not result.certain and link.op in ORDERS and len(sides := [*filter(None, map(_complement, link.args))]) == 2:
        with suppress(Unknown):  # not every source can take the opposite of an event
            result = judge(node(MIRRORED[link.op], *sides), env)
            return replace(result, link=link, sides=tuple(map(OneMinus, result.sides)))
    return result


def _complement(tree: Node) -> Node | None:
    """One minus the tree, where that has a form of its own."""
    if tree.op in ("Phi", "prob"):
        return node(tree.op, node("neg" if tree.op == "Phi" else "not", *tree.args))
    return node("neg", node("add", *tree.args[1:])) if tree.op == "add" and tree.args[0] == num(1) else None
