r"""An inequality between quadratic forms at every vector, such as \|Ax\|\le M\|x\|, decided by its matrix."""

from dataclasses import replace
from itertools import combinations_with_replacement

import numpy as np

from checks.language.tree import ORDERS, Node, conjuncts, node, num, sym
from checks.values.arrays import linear
from checks.values.evaluate import Environment, evaluate, evaluate_number, judge
from checks.values.judgement import Judgement, every
from checks.values.numbers import HALF, ZERO, Number, whole

_LARGEST = 12
_FORM = sym("the form")


def _length(tree: Node) -> Node | None:
    """The vector, if this is its Euclidean norm."""
    return tree.args[0] if tree.op in ("norm", "abs") and len(tree.args) == 1 and tree.text in ("", "2") else None


def _degree(tree: Node, x: str) -> int | None:
    """As a homogeneous polynomial in the entries of x."""
    if x not in tree.free or tree.op == "sym":
        return int(x in tree.free)
    if tree.op == "pow" and tree.args[1] == num(2):
        return 2 if _degree(_length(tree.args[0]) or tree.args[0], x) == 1 else None
    if None in (found := [_degree(arg, x) for arg in tree.args]):
        return None
    if tree.op in ("mul", "inner"):
        return sum(filter(None, found))
    if tree.op in ("neg", "transpose", "index", "div"):
        return None if any(found[1:]) else found[0]
    return found[0] if tree.op == "add" and len(set(found)) == 1 else None


def _factor(side: Node, x: str) -> Node | None:
    """What multiplies the length of a vector that is linear in x."""
    factors = side.args if side.op == "mul" else (side,)
    moving = [_length(each) for each in factors if x in each.free]
    if len(moving) > 1 or (moving and (not moving[0] or _degree(moving[0], x) != 1)):
        return None
    return node("mul", num(1), *(each for each in factors if x not in each.free))


def for_all_vectors(tree: Node, env: Environment) -> Judgement | None:
    """Over a whole space, with or without zero, or over its unit sphere or ball. None for anything else."""
    (x, *others), body = tree.args[0].args, tree.args[2]
    spaces = [each.args[1] for each in conjuncts(tree.args[1]) if each.op == "in" and each.args[1].op == "space"]
    rest = [each for each in conjuncts(tree.args[1]) if each.args[1:] != tuple(spaces)]
    if tree.op != "forall" or others or body.op not in ORDERS or [len(each.args) for each in spaces] != [1] or rest[1:]:
        return None
    unit = any(each.op in ("eq", "le") and _length(each.args[0]) == x and each.args[1] == num(1) for each in rest)
    size = whole(evaluate(spaces[0].args[0], env))
    if size > _LARGEST or (rest and not unit and rest != [node("ne", x, num(0))]):
        return None
    sides = list(body.args[:: 1 if body.op[0] == "l" else -1])
    factors = [_factor(side, x.text) for side in sides]
    if all(factors) and all(judge(node("ge", each, num(0)), env).true for each in factors if each):
        roots = (side.args if side.op == "mul" else (side,) for side in sides)
        sides = [node("mul", num(1), *(node("pow", factor, num(2)) for factor in each)) for each in roots]
    elif any(_degree(side, x.text) not in (0, 2) for side in sides):
        return None
    if not unit and any(x.text not in side.free and side != num(0) for side in body.args):
        return None
    square = node("inner", x, x)
    small, large = (side if x.text in side.free else node("mul", side, square) for side in sides)
    axes = linear.identity(size)

    lengths = (
        evaluate(inner, {**env, x.text: axes[0]})
        for part in body.walk()
        if (inner := _length(part)) and x.text in inner.free
    )
    if any(linear.is_array(each) and each.ndim > 1 for each in lengths):  # the norm of a matrix is no such root
        return None

    gap = node("add", large, node("neg", small))

    def room(point: linear.Array) -> Number:
        return evaluate_number(gap, {**env, x.text: point})

    alone = [room(axis) for axis in axes]
    form = np.empty((size, size), dtype=object)
    for i, j in combinations_with_replacement(range(size), 2):
        form[i, j] = form[j, i] = (room(axes[i] + axes[j]) - alone[i] - alone[j]) * HALF
    order = node("succ" if body.op[1] == "t" else "succeq", _FORM, num(0))
    found = [judge(order, {_FORM.text: form})]
    if not rest or rest[0].op == "le":
        found.append(judge(body, {**env, x.text: axes[0] * ZERO}))
    return replace(every(found), link=tree, sides=(), trivial=False)
