"""The means by which an operator says how it prints."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import Protocol

from checks.language.notation import Notation
from checks.language.tree import Node

# How tightly a form holds together. OPEN forms, such as sums, swallow the factors after them.
QUANTIFIED, IMPLICATION, OR, AND, NOT, RELATION, UNION, SUM, OPEN, PRODUCT, POWER, ATOM = range(12)
Written = tuple[str, int]


class Printing(Protocol):
    notation: Notation
    # Whether the formula has an integral, in which a factor d could pass for a differential.
    integrals: bool

    def form(self, tree: Node) -> Written: ...

    def at(self, tree: Node, level: int) -> str:
        """In parentheses, unless it holds together at least so tightly."""

    def listed(self, trees: Iterable[Node]) -> str: ...


Form = Callable[[Printing, Node], Written]


def glue(*pieces: str) -> str:
    result = ""
    for piece in pieces:
        run_on = piece[:1].isalpha() and re.search(r"\\[A-Za-z]+$", result[-30:])
        result += " " + piece if run_on else piece
    return result


def script(sign: str, text: str) -> str:
    single = re.fullmatch(r"[A-Za-z0-9]|\\[A-Za-z]+", text) and text != "T"
    return sign + (text if single else f"{{{text}}}") if text else ""


def between(before: str, after: str = "", level: int = ATOM) -> Form:
    return lambda w, tree: (glue(before, w.listed(tree.args), after), level)


def infix(sign: str, level: int, operands: int = 0) -> Form:
    def form(w: Printing, tree: Node) -> Written:
        return glue(*[piece for arg in tree.args for piece in (sign, w.at(arg, operands or level + 1))][1:]), level

    return form


def base(w: Printing, tree: Node) -> str:
    """The tree, ready to take a superscript."""
    text = w.at(tree, ATOM)
    head = tree.args[0] if tree.op in ("index", "slice", "apply") and not text.endswith(")") else tree
    return f"({text})" if tree.op in ("expect", "under", "tr") or (head.op == "sym" and "^" in head.text) else text


def raised(mark: str) -> Form:
    return lambda w, tree: (base(w, tree.args[0]) + mark, POWER)


def lowered(w: Printing, tree: Node, subscript: str) -> Written:
    text = w.at(tree, ATOM)
    return (f"({text})" if re.search(r"_|'", text) and text[0] != "(" else text) + script("_", subscript), ATOM


def bars(w: Printing, tree: Node, subscript: str = "") -> Written:
    inner = w.at(tree, SUM)
    text = glue(r"\lVert", inner, r"\rVert") if re.search(r"\\\||Vert", inner) else rf"\|{inner}\|"
    return text + script("_", subscript), ATOM


def absolute(w: Printing, tree: Node) -> Written:
    inner = w.listed(tree.args)
    return glue(r"\lvert", inner, r"\rvert") if "|" in inner or "vert" in inner else f"|{inner}|", ATOM
