"""Leaves, and the operations that numbers, arrays, functions and sets share."""

from __future__ import annotations

import re
from functools import partial, reduce

from checks.language.notation import INTEGER, REAL, SET, Type
from checks.language.operators.kinds import (
    ANY,
    ARRAYS,
    SCALARS,
    Mismatch,
    Types,
    alike,
    always,
    array,
    clash,
    of_values,
    require,
    sides,
    square,
    taking,
)
from checks.language.operators.record import Operator
from checks.language.operators.writing import (
    ATOM,
    IMPLICATION,
    OPEN,
    POWER,
    PRODUCT,
    SUM,
    Printing,
    Written,
    base,
    between,
    glue,
    script,
)
from checks.language.tree import Node

_CONSTANTS = {"pi": r"\pi", "e": "e", "inf": r"\infty"}
# Letters that mean something else before a bracket.
_CALLED = frozenset({r"\Gamma", r"\psi", r"\Phi", r"\zeta", r"\gamma", r"\Theta", r"\Omega", *"EPBHOo"})


def _times(tree: Node, left: Type, right: Type) -> Type:
    if left.kind in SCALARS:
        return (INTEGER if left.kind == right.kind == "integer" else REAL) if right.kind in SCALARS else right
    if right.kind in SCALARS or left.kind == right.kind == "function":
        return left
    if left.kind == "matrix" and right.kind == "set":
        return SET
    if left.kind in ARRAYS and right.kind in ARRAYS:
        (rows, inner), (other, columns) = sides(left), sides(right)
        if not clash(inner, other) and not left.kind == right.kind == "vector":
            return array(rows, columns)
    raise Mismatch(tree, "cannot multiply {} by {}", left, right)


def _quotient(tree: Node, types: Types) -> Type:
    require(tree.args[1:], types[1:], (*SCALARS, "function"), "a number")
    return _times(tree, _times(tree, types[0], REAL), types[1])


def _power(tree: Node, types: Types) -> Type:
    require(tree.args[1:], types[1:], SCALARS, "a number")
    if types[0].kind in ARRAYS:
        square(tree.args[0], types[0])
    whole = types[0].kind == types[1].kind == "integer" and tree.args[1].op == "num"
    return types[0] if whole or types[0].kind not in SCALARS else REAL


def _choice(tree: Node, types: Types) -> Type:
    require(tree.args[1::2], types[1::2], ("boolean",), "a proposition")
    return alike(tree, tree.args[::2], types[::2], "choose between")


def _unfilled(tree: Node, types: Types) -> Type:
    raise Mismatch(tree, "the dots cannot be filled in; write a sum or a product")


def _numeral(w: Printing, tree: Node) -> Written:
    return (r"\frac{{{}}}{{{}}}".format(*tree.text.split("/")), PRODUCT) if "/" in tree.text else (tree.text, ATOM)


def _sum(w: Printing, tree: Node) -> Written:
    """A term that binds a symbol of a later term is bracketed, lest it seem to reach that far."""
    pieces, later = [], set[str]()
    for k, term in reversed(list(enumerate(tree.args))):
        body = term.args[0] if term.op == "neg" else term
        reaches = any(later.intersection(part.bound) for part in body.walk())
        pieces.append(("-" if term.op == "neg" else "+" * bool(k)) + w.at(body, PRODUCT if reaches else OPEN))
        later |= {word for name in term.free for word in (name, name.rpartition("_")[2])}
    return "".join(reversed(pieces)), SUM


def _product(w: Printing, tree: Node) -> Written:
    text, level, factors = "", PRODUCT, tree.args
    for k, factor in enumerate(factors):
        piece, level = w.form(factor)
        if factor.op == "mul" or level < (OPEN if k == len(factors) - 1 else PRODUCT):
            piece, level = f"({piece})", ATOM
        if k and _needs_dot(w, factors[k - 1], factor, piece):
            text += r"\cdot"
        text = glue(text, piece)
    return text, min(level, PRODUCT)


def _needs_dot(w: Printing, left: Node, right: Node, piece: str) -> bool:
    if piece[0].isdigit() or re.fullmatch(r"E|\\operatorname.*", left.text) or (w.integrals and left.text == "d"):
        return True
    if left.op == "num" and piece.startswith((r"\frac", "e")):
        return True
    if piece[0] not in "([" and not piece.startswith(r"\{"):
        return False
    kinds = {w.notation[name].kind for name in left.free & w.notation.keys()}
    special = left.free & _CALLED or left.op in ("prime", "lambda", "ones", "identity")
    return bool(kinds & {"function", "family", "density"} or special) or right.op == "tuple"


def _fraction(w: Printing, tree: Node) -> Written:
    top, bottom = (w.at(arg, SUM) for arg in tree.args)
    if top[:1] == "d" and re.match(r"d[A-Za-z\\]", bottom):
        bottom = f"({bottom})"
    return rf"\frac{{{top}}}{{{bottom}}}", PRODUCT


def _cases(w: Printing, tree: Node) -> Written:
    cells = [w.at(arg, IMPLICATION) for arg in tree.args] + [r"\text{otherwise}"]
    rows = r"\\ ".join(f"{value}&{test}" for value, test in zip(cells[::2], cells[1::2], strict=False))
    return rf"\begin{{cases}}{rows}\end{{cases}}", ATOM


def _opaque(w: Printing, tree: Node) -> Written:
    pieces = re.split(r"#(\d+);", tree.text)
    for k in range(1, len(pieces), 2):
        text = w.at(tree.args[int(pieces[k]) - 1], ATOM)
        pieces[k] = f"{{{text}}}" if pieces[k - 1].endswith(("^", "_")) and len(text) > 1 else text
    return glue(*pieces), OPEN


RECORDS = [
    Operator("num", rule=lambda tree, _: INTEGER if tree.text.isdecimal() else REAL, form=_numeral),
    Operator("sym", form=lambda w, tree: (tree.text, ATOM)),
    Operator("const", rule=always(REAL), form=lambda w, tree: (_CONSTANTS[tree.text], ATOM)),
    Operator("slot", rule=always(ANY), form=lambda w, tree: (f"@{tree.text};", ATOM)),
    Operator("opaque", rule=always(ANY), form=_opaque),
    Operator("dots", rule=_unfilled, form=between(r"\ldots")),
    Operator("add", rule=of_values(lambda tree, types: alike(tree, tree.args, types, "add")), form=_sum),
    Operator(
        "neg",
        rule=of_values(lambda tree, types: types[0]),
        form=lambda w, tree: ("-" + w.at(tree.args[0], OPEN), SUM),
        partials=("-1",),
        slope=-1,
    ),
    Operator("mul", rule=of_values(lambda tree, types: reduce(partial(_times, tree), types)), form=_product),
    Operator(
        "div",
        rule=of_values(_quotient),
        form=_fraction,
        arity=(2,),
        domain=r"y\ne0",
        partials=(r"\frac1y", r"-\frac x{y^2}"),
    ),
    Operator(
        "pow",
        rule=of_values(_power),
        form=lambda w, tree: (base(w, tree.args[0]) + script("^", w.at(tree.args[1], SUM)), POWER),
        arity=(2,),
    ),
    Operator("cases", rule=_choice, form=_cases),
    Operator("indicator", rule=taking(("boolean",), "a proposition", INTEGER), form=between(r"\mathbf 1\{", r"\}")),
]
