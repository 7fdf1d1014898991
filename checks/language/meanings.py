"""The mathematics in the operators' records, as trees about the arguments of a given node."""

from __future__ import annotations

from dataclasses import replace
from functools import cache

from checks.language.notation import REAL
from checks.language.operators import OPERATORS, Operator
from checks.language.parser import parse
from checks.language.tree import PROPOSITIONS, Node, conjunction, node, rewrite, substitute

_ARGUMENTS = dict.fromkeys("xyz", REAL)
_NONE = Operator("")


@cache
def _template(latex: str) -> Node:
    return rewrite(parse(latex, _ARGUMENTS), lambda part: replace(part, span=None))


def _about(tree: Node, latex: str) -> Node | None:
    if not latex:
        return None
    return replace(substitute(_template(latex), dict(zip(_ARGUMENTS, tree.args, strict=False))), span=tree.span)


def domain(tree: Node) -> Node | None:
    """The condition under which the operator is defined. One with a definition also needs that to be defined."""
    return _about(tree, OPERATORS.get(tree.op, _NONE).domain)


def partial(tree: Node, k: int = 0) -> Node | None:
    """The derivative of the operator in its argument k, if its record gives one."""
    return _about(tree, "".join(OPERATORS.get(tree.op, _NONE).partials[k : k + 1]))


def written_out(tree: Node) -> Node | None:
    """The node in terms of other operators, if its record defines it so."""
    return _about(tree, OPERATORS.get(tree.op, _NONE).definition)


def as_quotient(tree: Node) -> Node | None:
    """A chance or a mean given an event, as a quotient by the chance of that event."""
    if tree.op not in ("prob", "expect") or tree.args[0].op != "given":
        return None
    body, *conditions = tree.args[0].args
    if any(condition.op not in PROPOSITIONS for condition in conditions):
        return None
    event = conjunction(conditions)
    both = node("and", body, event) if tree.op == "prob" else node("mul", body, node("indicator", event))
    return Node("div", (node(tree.op, both), node("prob", event)), span=tree.span)
