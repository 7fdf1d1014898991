"""Derivatives of trees, with the conditions under which they exist."""

from __future__ import annotations

from typing import TYPE_CHECKING

from checks.language import meanings
from checks.language.tree import Node, node, num, rewrite, substitute, sym
from checks.proof.algebra.terms import Combination, Poly
from checks.proof.translation.binding import minus

if TYPE_CHECKING:
    from checks.proof.translation.reader import Reader


def differentiate(body: Node, name: str) -> Node | None:
    """The derivative in a real symbol. It is right wherever both it and `body` are defined."""
    if name not in body.free:
        return num(0)
    if body == sym(name):
        return num(1)
    op, args = body.op, body.args
    moving = [k for k, arg in enumerate(args) if name in arg.free]
    if op in ("transpose", "tr", "index") and moving == [0]:
        return (inner := differentiate(args[0], name)) and body.with_args((inner, *args[1:]))
    if op not in ("add", "mul", "inner", "pow") and not all(meanings.partial(body, k) for k in moving):
        return None
    slopes = {k: slope for k in moving if (slope := differentiate(args[k], name))}
    if len(slopes) < len(moving):
        return None
    if op == "add":
        return node("add", *slopes.values())
    if op in ("mul", "inner"):
        return node("add", *(node(op, *args[:k], slope, *args[k + 1 :]) for k, slope in slopes.items()))
    return node("add", *(node("mul", _partial(body, k), slope) for k, slope in slopes.items()))


def _partial(body: Node, place: int) -> Node:
    if recorded := meanings.partial(body, place):
        return recorded
    first, second = body.args
    if place:
        return node("mul", body, node("log", first))
    lowered = node("mul", second, node("pow", first, minus(second, num(1))))
    whole = second.op == "num" and second.text.isdigit()
    # Any other power is differentiable only away from zero, which the quotient demands.
    return lowered if whole else node("div", node("mul", second, body), first)


def derivative_at(call: Node) -> list[Node]:
    """The derivative of a lambda at a point, then those of lower order. Empty if `call` is not that, or is too hard."""
    head = call.args[0]
    if head.op != "prime" or head.args[0].op != "lambda" or head.args[1].text not in ("1", "2", "3", "4"):
        return []
    name, orders = head.args[0].bound[0], [head.args[0].args[1]]
    for _ in range(int(head.args[1].text)):
        slope = differentiate(orders[-1], name)
        if slope is None:
            return []
        orders.append(slope)
    return [substitute(order, {name: call.args[1]}) for order in reversed(orders)]


def derivatives(reader: Reader, call: Node) -> list[Node]:
    """As `derivative_at`, whose rules are those of a real variable and of powers of numbers."""

    def by_inner_products(part: Node) -> Node:
        if part.op == "pow" and part.args[0].text == "length" and part.args[1] == num(2):
            return part.args[0].args[0]
        array = reader.value(part.args[0]) if part.op == "norm" and len(part.args) == 1 else None
        if isinstance(array, Combination) and (part.text == "F" if array.kind == "matrix" else part.text != "op"):
            return node("sqrt", node("inner", *part.args * 2), text="length")
        return part

    orders = derivative_at(rewrite(call, by_inner_products)) if call.args[0].op == "prime" else []
    if orders:
        curve = call.args[0].args[0]
        varying = (part for part in curve.walk() if part.op == "pow" and part.free.intersection(curve.bound))
        if not all(isinstance(reader.value(part), Poly) for part in (*curve.args[0].args, *varying)):
            return []
    return orders
