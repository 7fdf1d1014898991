"""How a tree depends on one symbol, as far as its form shows."""

from checks.language.tree import Node, node, num

_ZERO, _ONE = num(0), num(1)
_LINEAR = frozenset({"neg", "transpose", "tr", "vec", "diag", "index", "slice", "sum", "expect", "tuple"})
_HOMOGENEOUS = _LINEAR | {"abs", "norm", "sup", "inf", "pos"}


def residual(relation: Node) -> Node:
    left, right = relation.args
    return left if right == _ZERO else node("add", left, node("neg", right))


def affine(tree: Node, name: str) -> tuple[Node, Node] | None:
    """The slope and the intercept, if the tree is a sum of multiples of the symbol and of terms without it."""
    if name not in tree.free:
        return _ZERO, tree
    if tree.op == "sym":
        return _ONE, _ZERO
    varying = [k for k, arg in enumerate(tree.args) if name in arg.free]
    if tree.op in ("add", "neg"):
        parts = [found for arg in tree.args if (found := affine(arg, name))]
        if len(parts) == len(tree.args):
            slopes, rests = ([part[k] for part in parts if part[k] != _ZERO] for k in (0, 1))
            return node(tree.op, *slopes), node(tree.op, *rests) if rests else _ZERO
    elif len(varying) == 1 and (tree.op == "mul" or (tree.op == "div" and varying == [0])):
        (k,) = varying
        if found := affine(tree.args[k], name):
            slope, rest = (tree.with_args((*tree.args[:k], part, *tree.args[k + 1 :])) for part in found)
            return slope, _ZERO if found[1] == _ZERO else rest
    return None


def solved(relation: Node, name: str) -> tuple[Node, Node] | None:
    """The slope of the difference of the sides, and the value of the symbol that makes them equal."""
    found = affine(residual(relation), name)
    return found and (found[0], _ZERO if found[1] == _ZERO else node("div", node("neg", found[1]), found[0]))


def is_affine(tree: Node, name: str) -> bool:
    """Also in the entries of a vector or a matrix."""
    varying = [arg for arg in tree.args if name in arg.free]
    if not varying:
        return True
    if tree.op in ("mul", "inner", "kron") or (tree.op == "div" and name not in tree.args[1].free):
        return len(varying) == 1 and is_affine(varying[0], name)
    return (tree.op in _LINEAR or tree.op in ("add", "matrix")) and all(is_affine(arg, name) for arg in varying)


def degree(tree: Node, name: str) -> Node | None:
    """The k for which multiplying the symbol by t > 0 multiplies the tree by t^k, if there is one."""
    if name not in tree.free:
        return _ZERO
    if tree.op == "sym":
        return _ONE
    found = [degree(arg, name) for arg in tree.args]
    inner = [part for part in found if part is not None and part != _ZERO]
    if None in found:
        return None
    if tree.op in ("mul", "inner"):
        return inner[0] if len(inner) == 1 else node("add", *inner)
    if tree.op in ("add", "max", "min"):
        return inner[0] if len(set(found)) == 1 else None
    if len(inner) == 1 and (tree.op in _HOMOGENEOUS or (tree.op == "div" and found[1] == _ZERO)):
        return inner[0]
    if tree.op == "sqrt" or (tree.op == "pow" and found[1] == _ZERO):
        return node("mul", inner[0], tree.args[1]) if tree.op == "pow" else node("div", inner[0], num(2))
    return None
