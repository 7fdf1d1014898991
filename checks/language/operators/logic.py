"""Relations, connectives, and properties stated in words."""

from __future__ import annotations

import re
from itertools import pairwise

from checks.language.notation import BOOLEAN, Type
from checks.language.operators.kinds import (
    ARRAYS,
    ONE,
    SCALARS,
    Types,
    alike,
    always,
    member_type,
    require,
    square,
    taking,
)
from checks.language.operators.record import Operator
from checks.language.operators.writing import AND, IMPLICATION, NOT, OR, RELATION, UNION, Printing, Written, glue, infix
from checks.language.tree import MATRIX_ORDERS, ORDERS, RELATIONS, Node

# The sign of each relation, by its operator and its text.
SIGNS = {(op, ""): "\\" + op for op in sorted(RELATIONS - {"converges"})}
SIGNS |= {("lt", ""): "<", ("gt", ""): ">", ("eq", ""): "=", ("eqlaw", ""): r"\overset{d}{=}"}
SIGNS |= {("converges", mode): rf"\xrightarrow{{{mode}}}" for mode in ("d", "p", "as")}
SIGNS |= {("sim", how): rf"\overset{{{how}}}{{\sim}}" for how in ("iid", "ind")}
_CONNECTIVE = taking(("boolean",), "a proposition", BOOLEAN)


def _relation(tree: Node, types: Types) -> Type:
    op, args = tree.op, tree.args
    if op in (*ORDERS, "lesssim", "gtrsim"):
        require(args, types, (*SCALARS, "function"), r"a number (compare components, or matrices by \succeq)")
    elif op in MATRIX_ORDERS:
        for arg, kind in zip(args, types, strict=True):
            square(arg, kind)
        alike(tree, args, types, "compare")
    elif op in ("eq", "ne", "eqlaw"):
        alike(tree, args, types, "compare")
    elif op in ("subset", "supset"):
        require(args, types, ("set",), "a set")
    elif op in ("in", "notin") and args[1].op not in ("argmin", "argmax"):
        require(args[1:], types[1:], ("set",), "a set")
        if args[1].op in ("domain", "interval"):
            require(args[:1], types[:1], SCALARS, "a number")
        elif args[1].op == "space" and types[0].kind in (*SCALARS, *ARRAYS) and ONE not in args[1].args:
            alike(tree, args, (types[0], member_type(args[1]) or types[0]), "match")
    return BOOLEAN


def _sign(link: Node) -> str:
    if (link.op, link.text) == ("converges", "bounded"):  # it has O_p(1) on its right
        return "="
    return SIGNS.get((link.op, link.text)) or SIGNS[link.op, ""]


def _conjunction(w: Printing, tree: Node) -> Written:
    links = tree.args
    related = tree.text == "chain" and len(links) > 1 and all(link.op in RELATIONS for link in links)
    if not (related and all(a.args[1] == b.args[0] for a, b in pairwise(links))):
        return infix(r"\land", AND)(w, tree)
    rest = (piece for link in links for piece in (_sign(link), w.at(link.args[1], UNION)))
    return glue(w.at(links[0].args[0], UNION), *rest), RELATION


# The first two are said of each subject, and the others of all together.
_NOUNS = ("density", "mass function", "martingale", "Markov chain", "partition")


def _property(w: Printing, tree: Node) -> Written:
    (subjects, *parameters), words = tree.args, tree.text
    verb = "are" if len(subjects.args) > 1 or subjects.args[0].op == "slice" else "is"
    words = re.sub("lipschitz|gaussian|markov|hessian", lambda name: name[0].title(), words)
    if words in _NOUNS and not parameters:
        rest = rf"\text{{ {verb} {'a ' * (verb == 'is' or words in _NOUNS[2:])}{words}}}"
    elif not parameters:
        rest = rf"\text{{ {verb} {words.replace('iid', 'i.i.d.')}}}"
    elif words.endswith(" of"):
        rest = rf"\text{{ {verb} a {words} }}{w.listed(parameters)}"
    else:
        amount = w.at(parameters[0], UNION) if len(parameters) == 1 else f"({w.listed(parameters)})"
        rest = rf"\text{{ {verb} }}{amount}\text{{-{words}}}"
    return w.listed(subjects.args) + rest, RELATION


RECORDS = [
    *(Operator(op, rule=_relation, form=lambda w, tree: infix(_sign(tree), RELATION)(w, tree)) for op in RELATIONS),
    Operator("and", rule=_CONNECTIVE, form=_conjunction),
    Operator("or", rule=_CONNECTIVE, form=infix(r"\lor", OR)),
    Operator("not", rule=_CONNECTIVE, form=lambda w, tree: (glue(r"\neg", w.at(tree.args[0], UNION)), NOT)),
    *(Operator(op, rule=_CONNECTIVE, form=infix("\\" + op, IMPLICATION)) for op in ("implies", "iff")),
    Operator("property", rule=always(BOOLEAN), form=_property),
]
