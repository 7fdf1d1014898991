"""Formulas of a proof as people read them."""

from dataclasses import replace

from checks.language.printer import latex
from checks.language.tree import Node, node, rewrite, sym
from checks.proof.algebra.terms import stem
from checks.proof.tactics.goals import Unshown


def unshown(failure: Unshown) -> str:
    return f"{said(failure.goal)} was not shown" + (", which a side needs to be defined" if failure.domain else "")


def said(formula: Node) -> str:
    """A formula for people, with the names that they gave."""
    if formula.op == "always":
        return said(formula.args[0]) + ("" if formula.text else " for every outcome")
    if formula.op in ("defined", "invertible"):
        return f"that {said(formula.args[0])} is {'finite' if formula.op == 'defined' else formula.op}"
    return rf"\({typeset(formula)}\)"


def typeset(formula: Node) -> str:
    def plain(part: Node) -> Node:
        if part.op == "sym":
            return replace(part, text=stem(part.text))
        if part.op == "conditional":
            return node("expect", node("given", part.args[0], *part.args[1].args))
        if part.op in ("always", "defined", "invertible"):
            return node("apply", sym(rf"\operatorname{{{part.op}}}"), *part.args)
        return replace(part, op={"wherever": "implies", "unless": "not"}.get(part.op, part.op))

    return latex(rewrite(formula, plain))
