"""The type of a tree, by the rules in the operators' records. What is known to clash is a located error."""

from __future__ import annotations

from collections import ChainMap
from dataclasses import replace

from checks.errors import ReadError
from checks.language.notation import INTEGER, REAL, VECTOR, Notation, Type
from checks.language.operators import OPERATORS
from checks.language.operators.calculus import BUILT_IN
from checks.language.operators.kinds import ANY, ARRAYS, SCALARS, UNKNOWN, Mismatch, member_type, of_numbers
from checks.language.printer import latex
from checks.language.tree import BINDERS, Node, conjuncts, scoped

__all__ = ["ANY", "ARRAYS", "SCALARS", "UNKNOWN", "bound_types", "known_type", "member_type", "type_of"]

# The arguments of these, after so many, only name things: they may be lists with dots, or laws that nobody declared.
_TYPED = {"property": 0, "independent": 0, "density": 0, "maps": 0, "opaque": 0, "under": 1}


def type_of(tree: Node, notation: Notation) -> Type:
    """The kind of the tree, with its shape where that is known."""
    try:
        return _type(tree, notation)
    except Mismatch as error:
        words = (latex(subject) if isinstance(subject, Node) else _described(subject) for subject in error.subjects)
        raise ReadError(error.message.format(*words), error.tree.span or (0, 0)) from None


def known_type(tree: Node, notation: Notation) -> Type | None:
    """The type, or None if the tree is ill-typed."""
    try:
        return _type(tree, notation)
    except Mismatch:
        return None


def _type(tree: Node, notation: Notation) -> Type:
    op, args = tree.op, tree.args
    if op == "sym":
        return notation.get(tree.text) or BUILT_IN.get(tree.text, REAL)
    if op == "tuple" and any(arg.op == "dots" for arg in args):
        return VECTOR
    if op == "apply" and args[0].op == "sym" and args[0].text not in notation and args[0].text not in BUILT_IN:
        raise Mismatch(args[0], "`{}` is not defined", args[0])
    if op in BINDERS:
        bound = bound_types(tree, notation)
        inner = ChainMap(bound, notation)  # type: ignore[arg-type]
        rest = (_operand(arg, inner if k < scoped(tree) else notation) for k, arg in enumerate(args) if k)
        types = [next(iter(bound.values()), REAL), *rest]
    else:
        parts = [cell for row in args for cell in row.args] if op == "matrix" else args[: _TYPED.get(op)]
        types = [_operand(part, notation) for part in parts]
    return (OPERATORS[op].rule if op in OPERATORS else of_numbers)(tree, types)


def _operand(tree: Node, notation: Notation) -> Type:
    """To an operator, a density is a function like any other."""
    kind = _type(tree, notation)
    return replace(kind, kind="function") if kind.kind == "density" else kind


def _described(kind: Type) -> str:
    size = " by ".join("?" if size == UNKNOWN else latex(size) for size in kind.shape)
    words = {"real": "a number", "integer": "a number", "boolean": "a proposition"}
    return words.get(kind.kind, f"a {kind.kind}") + (f" of size {size}" if size else "")


def bound_types(tree: Node, notation: Notation) -> dict[str, Type]:
    """The types of the symbols that a binder binds."""
    if tree.op in ("sum", "prod", "union", "intersection", "array"):
        found = dict.fromkeys(tree.bound, INTEGER)
    elif tree.op == "integral":
        declared = {name: notation.get(name, REAL) for name in tree.bound}
        whole = len(tree.args) < 4  # only an integral without limits can be over vectors
        found = {name: kind if whole and kind.kind in ARRAYS else REAL for name, kind in declared.items()}
    else:
        found = {name: notation.get(name, INTEGER if name in ("i", "j") else REAL) for name in tree.bound}
    if tree.op not in ("lambda", "integral", "limit"):
        for link in conjuncts(tree.args[1]):
            if link.op == "in" and (name := link.args[0].text) in found:
                kind, stated = member_type(link.args[1]), notation.get(name)
                if stated and stated.kind not in SCALARS and (not kind or kind.kind == stated.kind):
                    found[name] = stated
                elif kind:
                    found[name] = kind
    return found
