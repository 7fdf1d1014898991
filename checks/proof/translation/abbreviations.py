"""Operations that are read as other operations."""

from collections.abc import Callable

from checks.language.operators import OPERATORS
from checks.language.tree import Node, node, num
from checks.proof.algebra.scalars import HALF
from checks.proof.translation.binding import minus

# The functions of numbers that have a record and no definition.
PRIMITIVE = frozenset(op for op, each in OPERATORS.items() if (each.library or each.partials) and not each.definition)


def _hyperbolic(x: Node, sign: int) -> Node:
    return node("div", node("add", node("exp", x), node("mul", num(sign), node("exp", node("neg", x)))), num(2))


def _covariance(x: Node, y: Node) -> Node:
    return minus(node("expect", node("mul", x, y)), node("mul", node("expect", x), node("expect", y)))


SPELLED_OUT: dict[str, Callable[..., Node]] = {
    "neg": lambda x: node("mul", Node("num", text="-1"), x),
    "sqrt": lambda x: node("pow", x, num(HALF)),
    "pos": lambda x: node("max", x, num(0)),
    "ceil": lambda x: node("neg", node("floor", node("neg", x))),
    "sign": lambda x: minus(node("indicator", node("gt", x, num(0))), node("indicator", node("lt", x, num(0)))),
    "factorial": lambda x: node("gamma", node("add", x, num(1))),
    "tan": lambda x: node("div", node("sin", x), node("cos", x)),
    "sinh": lambda x: _hyperbolic(x, -1),
    "cosh": lambda x: _hyperbolic(x, 1),
    "tanh": lambda x: node("div", _hyperbolic(x, -1), _hyperbolic(x, 1)),
    "var": lambda x: _covariance(x, x),
    "cov": _covariance,
}
