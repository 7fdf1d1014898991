"""The means by which an operator states its type rule. What is unknown is accepted; what is known to clash is not."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from checks.language.notation import INTEGER, REAL, SET, Type, function
from checks.language.tree import Node, num

ONE = num(1)
# A dimension that is not known, in a shape whose other dimension is.
UNKNOWN = Node("dots")
# A slot or an opaque term may stand for anything. It is told from REAL by identity.
ANY = Type("real")
SCALARS = ("real", "integer")
ARRAYS = ("vector", "matrix")
VALUES = (*SCALARS, *ARRAYS, "set", "function")
Types = Sequence[Type]


class Mismatch(Exception):
    """Each `{}` in the message stands for a tree or a type, which is put into words only if the error is shown."""

    def __init__(self, tree: Node, message: str, *subjects: Node | Type) -> None:
        super().__init__(message)
        self.tree, self.message, self.subjects = tree, message, subjects


def require(trees: Sequence[Node], types: Types, kinds: Sequence[str], wanted: str) -> None:
    for tree, kind in zip(trees, types, strict=True):
        if kind.kind not in kinds and kind is not ANY:
            raise Mismatch(tree, f"`{{}}` is {{}}, where {wanted} is needed", tree, kind)


def taking(kinds: Sequence[str], wanted: str, result: Type) -> Callable[[Node, Types], Type]:
    """The rule of an operator whose arguments are all of these kinds."""

    def rule(tree: Node, types: Types) -> Type:
        require(tree.args, types, kinds, wanted)
        return result

    return rule


def always(result: Type) -> Callable[[Node, Types], Type]:
    return lambda tree, types: result


def of_values(rule: Callable[[Node, Types], Type]) -> Callable[[Node, Types], Type]:
    """Refuse propositions, and say nothing where the type of an argument is open."""

    def checked(tree: Node, types: Types) -> Type:
        require(tree.args, types, VALUES, "a value")
        return ANY if any(kind is ANY for kind in types) else rule(tree, types)

    return checked


@of_values
def of_numbers(tree: Node, types: Types) -> Type:
    """A function of numbers acts on functions point by point."""
    require(tree.args, types, (*SCALARS, "function"), "a number")
    return function() if any(kind.kind == "function" for kind in types) else REAL


def rounding(tree: Node, types: Types) -> Type:
    kind = of_numbers(tree, types)
    return INTEGER if kind is REAL else kind


def keeping_whole(tree: Node, types: Types) -> Type:
    return (rounding if all(kind.kind == "integer" for kind in types) else of_numbers)(tree, types)


def clash(a: Node, b: Node) -> bool:
    """Compound dimensions, such as mn and nm, may be equal though spelled apart, so only plain ones clash."""
    return a != b and a.op in ("sym", "num") and b.op in ("sym", "num")


def sides(kind: Type) -> tuple[Node, Node]:
    if kind.kind not in ARRAYS:
        return ONE, ONE
    rows, columns = (*kind.shape, UNKNOWN, UNKNOWN)[:2]
    return rows, ONE if kind.kind == "vector" else columns


def array(rows: Node, columns: Node) -> Type:
    if columns == ONE:
        return REAL if rows == ONE else Type("vector", () if rows == UNKNOWN else (rows,))
    return Type("matrix", () if rows == columns == UNKNOWN else (rows, columns))


def square(tree: Node, kind: Type) -> None:
    if kind.kind not in SCALARS and (kind.kind != "matrix" or clash(*sides(kind))):
        raise Mismatch(tree, "`{}` is {}, where a square matrix is needed", tree, kind)


def alike(tree: Node, parts: Sequence[Node], types: Types, verb: str) -> Type:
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
        elif len(kinds) > 1 or any(map(clash, result.shape, kind.shape)):
            raise Mismatch(tree, f"cannot {verb} {{}} and {{}}", result, kind)
        elif kind.shape and (not result.shape or UNKNOWN in result.shape):
            result = replace(result, shape=kind.shape)
    return result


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
