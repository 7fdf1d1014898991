"""Derivatives of trees, with the conditions under which they exist."""

from collections.abc import Callable
from fractions import Fraction

from checks.language.tree import Node, node, num, substitute, sym
from checks.proof.binding import minus

PI = Node("const", text="pi")


def _square(x: Node) -> Node:
    return node("pow", x, num(2))


def _over(x: Node) -> Node:
    return node("div", num(1), x)


SLOPES: dict[str, Callable[[Node], Node]] = {
    "neg": lambda x: num(-1),
    "exp": lambda x: node("exp", x),
    "log": _over,
    "sqrt": lambda x: _over(node("mul", num(2), node("sqrt", x))),
    "abs": lambda x: node("div", x, node("abs", x)),
    "sin": lambda x: node("cos", x),
    "cos": lambda x: node("neg", node("sin", x)),
    "tan": lambda x: _over(_square(node("cos", x))),
    "sinh": lambda x: node("cosh", x),
    "cosh": lambda x: node("sinh", x),
    "tanh": lambda x: _over(_square(node("cosh", x))),
    "arctan": lambda x: _over(node("add", num(1), _square(x))),
    "arcsin": lambda x: _over(node("sqrt", minus(num(1), _square(x)))),
    "arccos": lambda x: node("neg", _over(node("sqrt", minus(num(1), _square(x))))),
    "gamma": lambda x: node("mul", node("gamma", x), node("digamma", x)),
    "Phi": lambda x: node(
        "div", node("exp", node("mul", num(Fraction(-1, 2)), _square(x))), node("sqrt", node("mul", num(2), PI))
    ),
}


def differentiate(body: Node, name: str) -> Node | None:
    """The derivative in a real symbol. It is right wherever both it and `body` are defined."""
    if name not in body.free:
        return num(0)
    if body == sym(name):
        return num(1)
    op, args = body.op, body.args
    if op not in SLOPES and op not in ("add", "mul", "div", "pow"):
        return None
    slopes = {k: slope for k, arg in enumerate(args) if name in arg.free and (slope := differentiate(arg, name))}
    if len(slopes) < sum(name in arg.free for arg in args):
        return None
    if op == "add":
        return node("add", *slopes.values())
    if op == "mul":
        return node("add", *(node("mul", *args[:k], slope, *args[k + 1 :]) for k, slope in slopes.items()))
    return node("add", *(node("mul", _partial(body, k), slope) for k, slope in slopes.items()))


def _partial(body: Node, place: int) -> Node:
    if body.op in SLOPES:
        return SLOPES[body.op](body.args[0])
    first, second = body.args
    if body.op == "div":
        return node("neg", node("div", first, _square(second))) if place else _over(second)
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
