"""Bound and random symbols: which are under a mean, and how to give them values with care."""

from collections.abc import Mapping

from checks.language.tree import Node, node, num, substitute, sym
from checks.proof.algebra.terms import AVERAGES, TermTable, Untranslatable

INFINITY = Node("const", text="inf")
NEGATIVE_INFINITY = node("neg", INFINITY)
OVER_OUTCOMES = AVERAGES | {"var", "cov", "conditional"}


def exposed(tree: Node) -> frozenset[str]:
    """The free symbols that stand outside every P and E."""
    if tree.op in OVER_OUTCOMES:
        return tree.free if tree.op == "conditional" else frozenset()
    return tree.free if tree.op == "sym" else tree.free & frozenset().union(*map(exposed, tree.args))


def averaged(tree: Node) -> frozenset[str]:
    """The free symbols that stand under some P or E."""
    return tree.free if tree.op in OVER_OUTCOMES else tree.free & frozenset().union(*map(averaged, tree.args))


def instantiate(tree: Node, values: Mapping[str, Node], table: TermTable) -> Node:
    """Substitute, but never put a random value where P or E took the symbol for a constant."""
    random = [name for name, value in values.items() if exposed(value) & table.random]
    if random and averaged(tree).intersection(random):
        raise Untranslatable("a random value is given to a symbol that is constant under P or E")
    return substitute(tree, values)


def differentiates(tree: Node) -> bool:
    return any(part.op == "derivative" or (part.op == "prime" and part.args[0].op == "lambda") for part in tree.walk())


def bounds(name: str, conditions: list[Node]) -> tuple[Node | None, Node | None, list[Node]]:
    """The least and greatest value that conditions give an integer index, and the conditions left over."""
    lower, upper, rest = None, None, []
    for condition in conditions:
        sides = condition.args[::-1] if condition.op in ("gt", "ge") else condition.args
        strict = condition.op in ("lt", "gt")
        ordered = condition.op in ("lt", "le", "gt", "ge")
        if ordered and lower is None and sides[1] == sym(name) and name not in sides[0].free:
            lower = node("add", sides[0], num(1)) if strict else sides[0]
        elif ordered and upper is None and sides[0] == sym(name) and name not in sides[1].free:
            upper = node("add", sides[1], num(-1)) if strict else sides[1]
        else:
            rest.append(condition)
    return lower, upper, rest


def forall(names: list[str], conditions: list[Node], body: Node) -> Node:
    return node("forall", node("tuple", *map(sym, names)), node("and", *conditions), body)


def minus(left: Node, right: Node) -> Node:
    return node("add", left, node("neg", right))


def replaced(body: Node, values: Mapping[Node, Node]) -> Node:
    """With other trees for these parts, but not under P or E."""
    if body in values or body.op in OVER_OUTCOMES:
        return values.get(body, body)
    return body.with_args(replaced(arg, values) for arg in body.args)
