"""Limits, approximations and rates, each as the equation or inequality that it would be if it were exact.

Among themselves they combine much as equations do, and so the same tests apply to them.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

from checks.language.tree import Node, num
from checks.reading.relations import Parsed
from checks.reading.scaling import is_generic_constant

Looseness = Literal["", "limit", "approximation", "rate"]
_SIGNS: dict[str, tuple[Looseness, str]] = {
    **dict.fromkeys(("to", "as", "p"), ("limit", "eq")),
    "d": ("limit", "sim"),
    "approx": ("approximation", "eq"),
    "asymp": ("rate", "eq"),
    "lesssim": ("rate", "le"),
    "gtrsim": ("rate", "ge"),
}
_ORDERS = {"bigO": "le", "Omega": "ge", "Theta": "eq"}


def is_passage(each: Parsed, k: int) -> bool:
    r"""`n\to\infty` only says which limit is meant."""
    left, right = (side.readings[:1] for side in each.sides[k : k + 2])
    return each.signs[k] == "to" and bool(left and right) and left[0].op == "sym" and not right[0].free


def _loosened(each: Parsed, k: int) -> tuple[Looseness, str]:
    sign, right = each.signs[k], each.sides[k + 1].readings[:1]
    if right and right[0].op in _ORDERS and sign in ("eq", "le", "ge"):
        return "rate", _ORDERS[right[0].op]
    if is_passage(each, k) or (sign == "d" and not (right and right[0].op == "law")):
        return "", sign
    return _SIGNS.get(sign, ("", sign))


def looseness(each: Parsed, k: int) -> Looseness:
    return _loosened(each, k)[0]


def _skeleton(tree: Node) -> Node:
    """Without the constant factors of its terms. They do count where a term is subtracted."""
    if tree.op in _ORDERS:
        return _skeleton(tree.args[0])
    if tree.op in ("add", "sqrt", "min", "max") and all(arg.op != "neg" for arg in tree.args):
        return tree.with_args(map(_skeleton, tree.args))
    if tree.op in ("mul", "div"):
        parts = [_skeleton(arg) for arg in tree.args]
        kept = [part for k, part in enumerate(parts) if part != num(1) or (tree.op == "div" and not k)]
        return tree.with_args(kept) if len(kept) > 1 else (*kept, num(1))[0]
    constant = tree.op in ("num", "const") and tree.text not in ("0", "inf")
    return num(1) if constant or is_generic_constant(tree) else tree


def tightened(each: Parsed) -> Parsed | None:
    """None for a chain that is exact as it stands."""
    kinds, signs = zip(*(_loosened(each, k) for k in range(len(each.signs))), strict=True) if each.signs else ((), ())
    if not any(kinds):
        return None
    if "rate" not in kinds:
        return replace(each, signs=signs)
    sides = tuple(replace(side, readings=tuple(map(_skeleton, side.readings))) for side in each.sides)
    return replace(each, sides=sides, signs=signs)
