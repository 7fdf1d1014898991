"""The type of a tree. What is unknown is accepted; what is known to clash is a located error."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NoReturn

from checks.errors import ReadError
from checks.language.notation import BOOLEAN, INTEGER, REAL, SET, VECTOR, Notation, Type, function
from checks.language.printer import latex
from checks.language.tree import BINDERS, CONNECTIVES, MATRIX_ORDERS, ORDERS, RELATIONS, Node, conjuncts, node, num

ONE = num(1)
# A dimension that is not known, in a shape whose other dimension is.
UNKNOWN = Node("dots")
# A slot may stand for anything. It is told from REAL by identity.
ANY = Type("real")
SCALARS = ("real", "integer")
ARRAYS = ("vector", "matrix")
VALUES = (*SCALARS, *ARRAYS, "set", "function")
_WHOLE = frozenset({"floor", "ceil", "sign"})
_SETS = frozenset({"domain", "space", "set", "interval", "ball", "law"})


def type_of(tree: Node, notation: Notation) -> Type:
    """The kind of the tree, with its shape where that is known."""
    op = tree.op
    if op == "sym":
        return notation.get(tree.text, REAL)
    if op == "num":
        return INTEGER if tree.text.isdecimal() else REAL
    if op in BINDERS:
        return _binder(tree, notation)
    if op == "apply":
        return _call(tree, notation)
    if op == "slot":
        return ANY
    if op == "tuple" and any(arg.op == "dots" for arg in tree.args):
        return VECTOR
    if op == "matrix":
        return _blocks(tree, notation)
    types = [type_of(arg, notation) for arg in tree.args]
    if op in RELATIONS:
        _relation(tree, *types)
        return BOOLEAN
    if op in CONNECTIVES or op in ("prob", "indicator"):
        _require(tree.args, types, ("boolean",), "a proposition")
        return REAL if op == "prob" else INTEGER if op == "indicator" else BOOLEAN
    if op == "cases":
        _require(tree.args[1::2], types[1::2], ("boolean",), "a proposition")
        return _alike(tree, tree.args[::2], types[::2], "choose between")
    _require(tree.args, types, VALUES, "a value")
    if op in _SETS:
        if op in ("space", "interval", "ball"):
            _require(tree.args, types, SCALARS, "a number")
        return SET
    if op in ("cap", "cup", "setminus"):
        _require(tree.args, types, ("set",), "a set")
        return SET
    if any(kind is ANY for kind in types):
        return ANY
    return _arithmetic(tree, types) or _linear_algebra(tree, types) or _scalar_function(tree, types)


def _fail(tree: Node, message: str) -> NoReturn:
    raise ReadError(message, tree.span or (0, 0))


def _described(kind: Type) -> str:
    size = " by ".join("?" if size == UNKNOWN else latex(size) for size in kind.shape)
    words = {"real": "a number", "integer": "a number", "boolean": "a proposition"}
    return words.get(kind.kind, f"a {kind.kind}") + (f" of size {size}" if size else "")


def _require(trees: Sequence[Node], types: Sequence[Type], kinds: Sequence[str], wanted: str) -> None:
    for tree, kind in zip(trees, types, strict=True):
        if kind.kind not in kinds and kind is not ANY:
            _fail(tree, f"`{latex(tree)}` is {_described(kind)}, where {wanted} is needed")


def _clash(a: Node, b: Node) -> bool:
    """Compound dimensions, such as mn and nm, may be equal though spelled apart, so only plain ones clash."""
    return a != b and a.op in ("sym", "num") and b.op in ("sym", "num")


def _sides(kind: Type) -> tuple[Node, Node]:
    rows, columns = (*kind.shape, UNKNOWN, UNKNOWN)[:2]
    return rows, ONE if kind.kind == "vector" else columns


def _array(rows: Node, columns: Node) -> Type:
    if columns == ONE:
        return REAL if rows == ONE else Type("vector", () if rows == UNKNOWN else (rows,))
    return Type("matrix", () if rows == columns == UNKNOWN else (rows, columns))


def _alike(tree: Node, parts: Sequence[Node], types: Sequence[Type], verb: str) -> Type:
    """The common type of things that are added or compared. A literal 0 goes with anything."""
    known = [kind for part, kind in zip(parts, types, strict=True) if part.text != "0" and kind is not ANY]
    result = known[0] if known else types[0]
    for kind in known[1:]:
        kinds = {result.kind, kind.kind}
        if kinds <= {"real", "integer"}:
            result = INTEGER if kinds == {"integer"} else REAL
        elif "set" in kinds and verb == "add":
            result = SET
        elif "function" in kinds and kinds <= {"function", *SCALARS}:
            result = result if result.kind == "function" else kind
        elif len(kinds) > 1 or any(map(_clash, result.shape, kind.shape)):
            _fail(tree, f"cannot {verb} {_described(result)} and {_described(kind)}")
        elif kind.shape and (not result.shape or UNKNOWN in result.shape):
            result = replace(result, shape=kind.shape)
    return result


def _times(tree: Node, left: Type, right: Type) -> Type:
    if left.kind in SCALARS:
        return (INTEGER if left.kind == right.kind == "integer" else REAL) if right.kind in SCALARS else right
    if right.kind in SCALARS or left.kind == right.kind == "function":
        return left
    if left.kind == "matrix" and right.kind == "set":
        return SET
    if left.kind in ARRAYS and right.kind in ARRAYS:
        (rows, inner), (other, columns) = _sides(left), _sides(right)
        if not _clash(inner, other) and not left.kind == right.kind == "vector":
            return _array(rows, columns)
    _fail(tree, f"cannot multiply {_described(left)} by {_described(right)}")


def _square(tree: Node, kind: Type) -> None:
    if kind.kind not in SCALARS and (kind.kind != "matrix" or _clash(*_sides(kind))):
        _fail(tree, f"`{latex(tree)}` is {_described(kind)}, where a square matrix is needed")


def _arithmetic(tree: Node, types: list[Type]) -> Type | None:
    match tree.op:
        case "const":
            return REAL
        case "dots":
            _fail(tree, "the dots cannot be filled in; write a sum or a product")
        case "add":
            return _alike(tree, tree.args, types, "add")
        case "neg":
            return types[0]
        case "derivative" if types[1].kind in ARRAYS and tree.args[2] == ONE:
            if types[0].kind in SCALARS:
                return replace(types[1], item=None, random=False)
            inner = tree.args[0]
            if not (types[1].kind == "vector" and inner.op == "derivative" and inner.args[1] == tree.args[1]):
                _fail(tree, "authors lay out the derivative of an array in an array differently; take one entry")
            return Type("matrix", types[1].shape * 2)
        case "derivative":
            _require(tree.args[1:], types[1:], SCALARS, "a number")
            return REAL if types[0].kind in SCALARS else types[0]
        case "expect":
            return REAL if types[0].kind in SCALARS else replace(types[0], random=False)
        case "mul":
            result = types[0]
            for kind in types[1:]:
                result = _times(tree, result, kind)
            return result
        case "div":
            _require(tree.args[1:], types[1:], (*SCALARS, "function"), "a number")
            return _times(tree, _times(tree, types[0], REAL), types[1])
        case "pow":
            _require(tree.args[1:], types[1:], SCALARS, "a number")
            if types[0].kind in ARRAYS:
                _square(tree.args[0], types[0])
            whole = types[0].kind == types[1].kind == "integer" and tree.args[1].op == "num"
            return types[0] if whole or types[0].kind not in SCALARS else REAL
        case "prime":
            _require(tree.args[:1], types[:1], ("function",), "a function")
            return types[0]
    return None


def _linear_algebra(tree: Node, types: list[Type]) -> Type | None:
    op, args = tree.op, tree.args
    match op:
        case "identity":
            return Type("matrix", args * 2)
        case "ones" | "zeros":
            return Type("vector", args)
        case "tuple":
            return Type("vector", (num(len(args)),) if all(kind.kind in SCALARS for kind in types) else ())
        case "index" | "slice":
            _require(args[1:], types[1:], SCALARS, "an index")
            if types[0].kind == "function" and args[0].op == "lambda":
                return types[0].item or REAL
            wanted = "matrix" if op == "index" and len(args) == 3 else "vector"
            if len(args) > 3:
                _fail(tree, "a component has one or two indices")
            _require(args[:1], types[:1], (wanted,), f"a {wanted}")
            return (types[0].item or REAL) if op == "index" else Type("vector", args[2:] if args[1] == ONE else ())
        case "transpose":
            _require(args, types, (*SCALARS, *ARRAYS), "a vector or a matrix")
            return _array(*_sides(types[0])[::-1]) if types[0].kind in ARRAYS else types[0]
        case "inner":
            _require(args, types, (*SCALARS, *ARRAYS, "function"), "a vector")
            _alike(tree, args, types, "take the inner product of")
            return REAL
        case "norm":
            _require(args[:1], types[:1], (*SCALARS, *ARRAYS, "function"), "a vector or a matrix")
            _require(args[1:], types[1:], SCALARS, "a number")
            return REAL
        case "det" | "tr" | "eigenvalue" | "expm" | "logm":
            _square(args[0], types[0])
            return types[0] if op in ("expm", "logm") else REAL
        case "singular":
            _require(args, types, (*SCALARS, *ARRAYS), "a matrix")
            return REAL
        case "hadamard":
            return _alike(tree, args, types, "multiply the entries of")
        case "rank" | "vec" | "diag" | "kron":
            _require(args, types, (*SCALARS, *ARRAYS), "a vector or a matrix")
            return _rearranged(op, [_sides(kind) if kind.kind in ARRAYS else (ONE, ONE) for kind in types])
        case "var" | "cov":
            _require(args, types, (*SCALARS, "vector"), "a number or a vector")
            return _array(*(_sides(kind)[0] if kind.kind == "vector" else ONE for kind in (types[0], types[-1])))
        case "width" | "support" | "project":
            _require(args[:1], types[:1], ("set",), "a set")
            return types[1] if op == "project" else REAL
    return None


def _rearranged(op: str, shapes: list[tuple[Node, Node]]) -> Type:
    def times(a: Node, b: Node) -> Node:
        return UNKNOWN if UNKNOWN in (a, b) else a if b == ONE else b if a == ONE else node("mul", a, b)

    rows, columns = shapes[0]
    if op == "kron":
        return _array(times(rows, shapes[1][0]), times(columns, shapes[1][1]))
    if op == "diag":
        return _array(rows, rows if columns == ONE else ONE)
    return INTEGER if op == "rank" else _array(times(rows, columns), ONE)


def _scalar_function(tree: Node, types: list[Type]) -> Type:
    _require(tree.args, types, (*SCALARS, "function"), "a number")
    if any(kind.kind == "function" for kind in types):
        return function()
    whole = tree.op in ("abs", "pos", "min", "max", "factorial", "binom") and all(k.kind == "integer" for k in types)
    return INTEGER if whole or tree.op in _WHOLE else REAL


def _blocks(tree: Node, notation: Notation) -> Type:
    rows = [[type_of(cell, notation) for cell in row.args] for row in tree.args]
    for row, types in zip(tree.args, rows, strict=True):
        _require(row.args, types, (*SCALARS, *ARRAYS), "a number or a block")
    sides = [[_sides(kind) if kind.kind in ARRAYS else (ONE, ONE) for kind in row] for row in rows]
    flat = all(height == ONE for row in sides for height, _ in row)
    thin = all(width == ONE for row in sides for _, width in row)
    return _array(num(len(rows)) if flat else UNKNOWN, num(len(rows[0])) if thin else UNKNOWN)


def _relation(tree: Node, left: Type, right: Type) -> None:
    op, args, types = tree.op, tree.args, (left, right)
    if op in ORDERS:
        _require(args, types, (*SCALARS, "function"), r"a number (compare components, or matrices by \succeq)")
    elif op in MATRIX_ORDERS:
        for arg, kind in zip(args, types, strict=True):
            _square(arg, kind)
        _alike(tree, args, types, "compare")
    elif op in ("eq", "ne"):
        _alike(tree, args, types, "compare")
    elif op in ("subset", "supset"):
        _require(args, types, ("set",), "a set")
    elif op in ("in", "notin"):
        _require(args[1:], types[1:], ("set",), "a set")
        if args[1].op in ("domain", "interval"):
            _require(args[:1], types[:1], SCALARS, "a number")
        elif args[1].op == "space" and left.kind in (*SCALARS, *ARRAYS) and ONE not in args[1].args:
            _alike(tree, args, (left, member_type(args[1]) or left), "match")


def member_type(region: Node) -> Type | None:
    """The type of the members of a set, where its form shows it."""
    match region.op:
        case "space":
            return Type("vector" if len(region.args) == 1 else "matrix", region.args)
        case "domain":
            return REAL if region.text == "R" else INTEGER
        case "interval":
            return REAL
        case "set" if region.args:
            plain = (arg.args[0] if arg.op == "neg" else arg for arg in region.args)
            return INTEGER if all(arg.op == "num" and arg.text.isdecimal() for arg in plain) else None
        case "pow" if (item := member_type(region.args[0])) and item.kind in SCALARS:
            return Type("vector", region.args[1:], INTEGER if item == INTEGER else None)
        case "cap" | "setminus":
            return member_type(region.args[0])
    return None


def _call(tree: Node, notation: Notation) -> Type:
    callee, *arguments = tree.args
    for argument in arguments:
        type_of(argument, notation)
    if callee.op == "sym" and callee.text not in notation:
        if callee.text in (r"\int", r"\dim"):
            return REAL if callee.text == r"\int" else INTEGER
        _fail(callee, f"`{callee.text}` is not defined")
    kind = type_of(callee, notation)
    _require([callee], [kind], ("function", "family"), "a function")
    return kind.item or REAL


def bound_types(tree: Node, notation: Notation) -> dict[str, Type]:
    """The types of the symbols that a binder binds."""
    if tree.op in ("sum", "prod", "integral"):
        default = REAL if tree.op == "integral" else INTEGER
        found = dict.fromkeys(tree.bound, default)
    else:
        found = {name: notation.get(name, INTEGER if name in ("i", "j") else REAL) for name in tree.bound}
    if tree.op not in ("lambda", "integral", "limit"):
        for link in conjuncts(tree.args[1]):
            if link.op == "in" and (name := link.args[0].text) in found:
                kind, declared = member_type(link.args[1]), notation.get(name)
                if declared and declared.kind not in SCALARS and (not kind or kind.kind == declared.kind):
                    found[name] = declared
                elif kind:
                    found[name] = kind
    return found


def _binder(tree: Node, notation: Notation) -> Type:
    op, args = tree.op, tree.args
    inner = {**notation, **bound_types(tree, notation)}
    if op == "lambda":
        return function(type_of(args[1], inner))
    if op in ("integral", "limit"):
        _require(args[2:], [type_of(end, notation) for end in args[2:]], SCALARS, "a number")
        body = type_of(args[1], inner)
        _require(args[1:2], [body], (*SCALARS, *ARRAYS), "a number")
        return REAL if body.kind in SCALARS else body
    _require(args[1:2], [type_of(args[1], inner)], ("boolean",), "a condition")
    if op == "setof":
        return SET
    body = type_of(args[2], inner)
    if op in ("forall", "exists"):
        _require(args[2:], [body], ("boolean",), "a proposition")
    elif op in ("sup", "inf"):
        _require(args[2:], [body], SCALARS, "a number")
    else:
        _require(args[2:], [body], VALUES, "a value")
    return body
