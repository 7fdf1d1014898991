"""From a tree back to LaTeX that reads as the same tree. Each operator's record says how it prints."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from checks.language.notation import Notation
from checks.language.operators import OPERATORS
from checks.language.operators.writing import ATOM, IMPLICATION, QUANTIFIED, Written
from checks.language.tree import Node


def latex(tree: Node, notation: Notation | None = None) -> str:
    """With the notation, a called family is written `A_s(g)`; without it, `A_{s,g}`, which reads the same."""
    integrals = any(part.op == "integral" or part.text == r"\int" for part in tree.walk())
    return _Printer(notation or {}, integrals).at(tree, QUANTIFIED)


@dataclass
class _Printer:
    notation: Notation
    integrals: bool

    def form(self, tree: Node) -> Written:
        record = OPERATORS.get(tree.op)
        if record and record.form:
            return record.form(self, tree)
        name = record.tokens[0] if record and record.spellings else rf"\operatorname{{{tree.op}}}"
        return f"{name}({self.listed(tree.args)})", ATOM

    def at(self, tree: Node, level: int) -> str:
        text, own = self.form(tree)
        return text if own >= level else f"({text})"

    def listed(self, trees: Iterable[Node]) -> str:
        trees = list(trees)
        return ",".join(self.at(tree, IMPLICATION if len(trees) > 1 else QUANTIFIED) for tree in trees)
