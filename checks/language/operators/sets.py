"""Sets, and the geometry that `normal.py` finds in suprema over them."""

from __future__ import annotations

from checks.language.notation import INTEGER, REAL, SET, Type
from checks.language.operators.kinds import SCALARS, VALUES, Types, always, of_values, require, taking
from checks.language.operators.record import Operator
from checks.language.operators.writing import (
    ATOM,
    POWER,
    SUM,
    UNION,
    Printing,
    Written,
    absolute,
    between,
    infix,
    raised,
    script,
)
from checks.language.tree import Node

_OF_NUMBERS = taking(SCALARS, "a number", SET)
_OF_SETS = taking(("set",), "a set", SET)


@of_values
def _along(tree: Node, types: Types) -> Type:
    require(tree.args[:1], types[:1], ("set",), "a set")
    return types[1] if tree.op == "project" else REAL


def _space(w: Printing, tree: Node) -> Written:
    return r"\mathbb R" + script("^", r"\times ".join(w.at(arg, SUM) for arg in tree.args)), POWER


RECORDS = [
    Operator("domain", rule=always(SET), form=lambda w, tree: (rf"\mathbb {tree.text}", POWER)),
    Operator("space", rule=_OF_NUMBERS, form=_space),
    Operator("set", rule=taking(VALUES, "a value", SET), form=between(r"\{", r"\}")),
    Operator("interval", rule=_OF_NUMBERS, form=lambda w, tree: (w.listed(tree.args).join(tree.text), ATOM)),
    *(Operator(op, rule=_OF_SETS, form=infix("\\" + op, UNION)) for op in ("cap", "cup", "setminus")),
    Operator("cartesian", rule=_OF_SETS, form=infix(r"\times", SUM, POWER)),
    Operator("complement", rule=_OF_SETS, form=raised(r"^\complement")),
    Operator("card", "card", taking(("set",), "a set", INTEGER), absolute),
    Operator("ball", "ball", _OF_NUMBERS),
    *(Operator(op, op, _along, arity=(2,)) for op in ("width", "support", "project")),
]
