"""The operations of the statement language on vectors and matrices."""

from checks.language.tree import Node
from checks.values import linear
from checks.values.evaluate import Environment, Unsupported, Value, evaluate, operation, rule
from checks.values.numbers import Number, Undefined, whole


def _position(index: Number, size: int) -> int:
    if not 1 <= whole(index) <= size:
        raise Undefined(f"index {index} is outside 1 to {size}")
    return whole(index) - 1


def _component(value: Value, *indices: Number) -> Value:
    return value[tuple(_position(index, size) for index, size in zip(indices, value.shape, strict=False))]


@rule("norm")
def _norm(tree: Node, env: Environment) -> Value:
    if len(tree.args) > 1:
        raise Unsupported("this norm cannot be evaluated")
    return linear.norm(evaluate(tree.args[0], env))


operation("index", _component)
operation("inner", linear.inner)
