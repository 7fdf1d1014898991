"""Vectors and matrices."""

from __future__ import annotations

from checks.language.notation import INTEGER, MATRIX, REAL, VECTOR, Type
from checks.language.operators.kinds import (
    ARRAYS,
    ONE,
    SCALARS,
    UNKNOWN,
    Mismatch,
    Types,
    alike,
    array,
    of_values,
    require,
    sides,
    square,
    taking,
)
from checks.language.operators.record import Operator
from checks.language.operators.writing import (
    ATOM,
    POWER,
    SUM,
    Form,
    Printing,
    Written,
    bars,
    between,
    infix,
    lowered,
    raised,
    script,
)
from checks.language.tree import Node, node, num, sym

_NUMERIC = (*SCALARS, *ARRAYS)


@of_values
def _tuple(tree: Node, types: Types) -> Type:
    return Type("vector", (num(len(types)),) if all(kind.kind in SCALARS for kind in types) else ())


def _blocks(tree: Node, types: Types) -> Type:
    """The types are those of the entries, row by row."""
    require([cell for row in tree.args for cell in row.args], types, _NUMERIC, "a number or a block")
    heights, widths = zip(*map(sides, types), strict=True)
    rows, columns = num(len(tree.args)), num(len(tree.args[0].args))
    return array(rows if set(heights) == {ONE} else UNKNOWN, columns if set(widths) == {ONE} else UNKNOWN)


@of_values
def _component(tree: Node, types: Types) -> Type:
    args = tree.args
    require(args[1:], types[1:], SCALARS, "an index")
    if types[0].kind == "function" and args[0].op == "lambda":
        return types[0].item or REAL
    wanted = "matrix" if tree.op == "index" and len(args) == 3 else "vector"
    if len(args) > 3:
        raise Mismatch(tree, "a component has one or two indices")
    require(args[:1], types[:1], (wanted,), f"a {wanted}")
    return Type("vector", args[2:] if args[1] == ONE else ()) if tree.op == "slice" else types[0].item or REAL


@of_values
def _selection(tree: Node, types: Types) -> Type:
    wanted = "vector" if tree.op == "subvector" else "matrix"
    require(tree.args[:1], types[:1], (wanted,), f"a {wanted}")
    require(tree.args[1:], types[1:], ("set",), "a set of indices")
    return array(sides(types[0])[0], UNKNOWN) if tree.op == "columns" else VECTOR if wanted == "vector" else MATRIX


@of_values
def _transposed(tree: Node, types: Types) -> Type:
    require(tree.args, types, _NUMERIC, "a vector or a matrix")
    return array(*sides(types[0])[::-1]) if types[0].kind in ARRAYS else types[0]


@of_values
def _inner(tree: Node, types: Types) -> Type:
    require(tree.args, types, (*_NUMERIC, "function"), "a vector")
    alike(tree, tree.args, types, "take the inner product of")
    return REAL


@of_values
def _norm(tree: Node, types: Types) -> Type:
    require(tree.args[:1], types[:1], (*_NUMERIC, "function"), "a vector or a matrix")
    require(tree.args[1:], types[1:], SCALARS, "a number")
    return REAL


@of_values
def _of_square(tree: Node, types: Types) -> Type:
    square(tree.args[0], types[0])
    return types[0] if tree.op in ("expm", "logm") else REAL


@of_values
def _rearranged(tree: Node, types: Types) -> Type:
    def times(a: Node, b: Node) -> Node:
        return UNKNOWN if UNKNOWN in (a, b) else a if b == ONE else b if a == ONE else node("mul", a, b)

    require(tree.args, types, _NUMERIC, "a vector or a matrix")
    rows, columns = sides(types[0])
    if tree.op == "kron":
        return array(*map(times, (rows, columns), sides(types[1])))
    if tree.op == "diag":
        return array(rows, rows if columns == ONE else ONE)
    return array(times(rows, columns), ONE)


def _sized(letter: str) -> Form:
    return lambda w, tree: (letter + script("_", r"\times ".join(w.at(arg, SUM) for arg in tree.args)), ATOM)


def _filled(tree: Node, types: Types) -> Type:
    return Type("matrix" if len(tree.args) == 2 else "vector", tree.args)


def _spectral(letter: str) -> Form:
    def form(w: Printing, tree: Node) -> Written:
        place = script("_", w.listed(tree.args[1:])) or rf"_{{\{tree.text}}}"
        return f"{letter}{place}({w.listed(tree.args[:1])})", ATOM

    return form


def _subscripted(w: Printing, tree: Node) -> Written:
    whole, *places = tree.args
    kind = w.notation.get((whole.args[0] if whole.op == "apply" else whole).text)
    kind = kind.item if kind and whole.op == "apply" else kind
    if tree.op == "index" and kind and kind.points:
        return f"{w.at(whole, ATOM)}({kind.points}{script('_', w.listed(places))})", ATOM
    if tree.op == "index" and whole.op == "sym" and r"^{(\cdot)}" in whole.text:
        term = sym(whole.text.replace(r"\cdot", w.at(places[0], SUM), 1))
        return lowered(w, term, w.listed(places[1:])) if places[1:] else (term.text, POWER)
    return lowered(w, whole, (":" if tree.op == "slice" else ",").join(w.at(place, SUM) for place in places))


def _norm_bars(w: Printing, tree: Node) -> Written:
    return bars(w, tree.args[0], r"\mathrm{op}" if tree.text == "op" else tree.text or w.listed(tree.args[1:]))


def _grid(w: Printing, tree: Node) -> Written:
    rows = r"\\ ".join("&".join(w.at(cell, SUM) for cell in row.args) for row in tree.args)
    return rf"\begin{{pmatrix}}{rows}\end{{pmatrix}}", ATOM


RECORDS = [
    Operator("tuple", rule=_tuple, form=between("(", ")")),
    Operator("matrix", rule=_blocks, form=_grid),
    Operator("identity", rule=lambda tree, _: Type("matrix", tree.args * 2), form=_sized("I")),
    Operator("ones", rule=_filled, form=_sized(r"\mathbf 1")),
    Operator("zeros", rule=_filled, form=_sized(r"\mathbf 0")),
    *(Operator(op, rule=_component, form=_subscripted) for op in ("index", "slice")),
    Operator("order", rule=_component, form=lambda w, tree: lowered(w, tree.args[0], f"({w.listed(tree.args[1:])})")),
    *(Operator(op, rule=_selection, form=_subscripted) for op in ("subvector", "columns", "submatrix")),
    Operator("transpose", rule=_transposed, form=raised(r"^\top")),
    Operator("pinv", "pinv", _transposed, raised(r"^\dagger")),
    Operator("inner", rule=_inner, form=between(r"\langle", r"\rangle")),
    Operator("norm", rule=_norm, form=_norm_bars),
    Operator("nuclear", rule=_norm, form=lambda w, tree: bars(w, tree.args[0], "*")),
    Operator("nonzeros", rule=_norm, form=lambda w, tree: bars(w, tree.args[0], "0")),
    Operator("det", r"\det", _of_square),
    Operator("tr", "tr Tr trace Trace", _of_square),
    Operator("expm", "expm", _of_square),
    Operator("logm", "logm", _of_square),
    Operator("eigenvalue", rule=_of_square, form=_spectral(r"\lambda")),
    Operator("singular", rule=taking(_NUMERIC, "a matrix", REAL), form=_spectral(r"\sigma")),
    Operator("rank", "rank rk Rank", taking(_NUMERIC, "a vector or a matrix", INTEGER)),
    Operator("vec", "vec", _rearranged),
    Operator("diag", "diag Diag", _rearranged),
    Operator("kron", rule=_rearranged, form=infix(r"\otimes", SUM, POWER)),
    Operator(
        "hadamard",
        rule=of_values(lambda tree, types: alike(tree, tree.args, types, "multiply the entries of")),
        form=infix(r"\odot", SUM, POWER),
    ),
]
