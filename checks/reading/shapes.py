"""Which symbols are vectors and matrices, and of what sizes, as far as their uses show."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from checks.language.facts import slot
from checks.language.laws import LAWS
from checks.language.tree import MATRIX_ORDERS, ORDERS, Node, conjuncts, node, num, sym
from checks.reading.setting import ArrayShape
from checks.reading.terms import is_capital, is_empirical, is_named_form

_ONE = num(1)
_SQUARE = frozenset({"det", "tr", "eigenvalue", "expm", "logm", *MATRIX_ORDERS})
_OF_ARRAYS = _SQUARE | {"transpose", "norm", "inner", "kron", "vec", "rank", "singular", "pinv", "nuclear"}
_OF_NUMBERS = frozenset({"log", "exp", "sqrt", "gamma", "digamma", "binom", "factorial", *ORDERS})
_THROUGH = {"neg": 0, "div": 0, "expect": 0, "under": 0, "given": 0, "sum": 2, "integral": 1, "limit": 1, "pinv": 0}
_THROUGH["subvector"] = 0
_MATRIX_LETTER = re.compile(r"(?:[ABCJPUV]|\\(?:Sigma|Lambda|Omega|Psi))(?:_.*)?")
_ALIKE = frozenset({"add", "eq"})
Sizes = tuple[object, object]


def _has_lower(tree: Node) -> bool:
    return any(not is_capital(name) for name in tree.free)


class _Kinds:
    """Direct evidence counts first, then evidence of being a number, and last what spreads from other symbols."""

    def __init__(self, declared: Mapping[str, bool]) -> None:
        self.arrays = dict(declared)

    def is_array(self, tree: Node) -> bool:
        if (name := slot(tree)) and not _is_derived(tree):
            return self.arrays.get(name, False)
        op, args = tree.op, tree.args
        if op in _THROUGH or op == "pow":
            return self.is_array(args[_THROUGH.get(op, 0)])
        if op == "mul":
            arrays = [arg for arg in args if self.is_array(arg)]
            row = bool(arrays) and arrays[0].op == "transpose" and self._is_vector(arrays[0].args[0])
            row |= len(arrays) == 2 and self._is_vector(arrays[0])
            return bool(arrays) and not (row and len(arrays) > 1 and self._is_vector(arrays[-1]))
        if op in ("add", "var", "cov", "derivative"):
            return any(map(self.is_array, args[:2] if op == "derivative" else args))
        if op == "apply":
            return args[0].op in ("gradient", "hessian") and self.is_array(args[-1])
        return op in ("transpose", "identity", "ones", "zeros", "matrix", "kron", "vec", "diag")

    def _is_vector(self, tree: Node) -> bool:
        if tree.op in ("add", "neg", "mul"):
            return any(self._is_vector(arg) for arg in tree.args[-1 if tree.op == "mul" else 0 :])
        if tree.op == "derivative":
            return self._is_vector(tree.args[1])
        return tree.op == "ones" or (bool(slot(tree)) and not is_capital(slot(tree))) or _is_gradient(tree)

    def force(self, tree: Node, array: bool, *, deeply: bool = True) -> None:
        op, args = tree.op, tree.args
        if (name := slot(tree)) and not _is_derived(tree):
            self.arrays.setdefault(name, array)
        elif op in _THROUGH or (op == "pow" and args[1].op != "num") or (op == "transpose" and array):
            self.force(args[_THROUGH.get(op, 0)], array, deeply=deeply)
        elif _is_gradient(tree) and array:
            self.force(args[-1], array)
        elif op == "add" and deeply:
            for arg in args:
                self.force(arg, array)
        elif op == "mul" and deeply and array and not any(map(self.is_array, args)):
            open_ = [arg for arg in args if arg.free and self.arrays.get(slot(arg), True) and _may_be_array(arg)]
            capitals = [arg for arg in open_ if not _has_lower(arg)]
            for arg in open_[-1:] if not capitals or open_[0] in capitals else capitals[-1:]:
                self.force(arg, True)

    def direct(self, tree: Node, *, deeply: bool) -> None:
        if tree.op in _OF_ARRAYS:
            for arg in tree.args[: 1 if tree.op in ("norm", "eigenvalue", "singular") else None]:
                self.force(arg, True, deeply=deeply)
        elif is_named_form(tree):
            for arg in tree.args[1:]:
                self.force(arg, True, deeply=deeply)
        elif tree.op == "sym" and tree.text.startswith((r"\mathbf", r"\vec")):
            self.force(tree, True)
        elif tree.op == "abs" and deeply:
            factors = tree.args[0].args if tree.args[0].op == "mul" else tree.args
            for factor in (each for each in factors if _MATRIX_LETTER.fullmatch(each.text)):
                self.force(factor, True)
        elif tree.op == "mul":
            for left, right in zip(tree.args, tree.args[1:], strict=False):
                if left.op == "transpose":
                    self.force(right, True, deeply=deeply)

    def numeric(self, tree: Node) -> None:
        places = tree.args if tree.op in _OF_NUMBERS else tree.args[1:] if tree.op in ("div", "pow") else ()
        if tree.op == "pow" and tree.args[1] == num(2) and not is_capital(slot(tree.args[0])):
            places = tree.args
        for place in places:
            if tree.op != "sqrt" or _has_lower(place):
                self.force(place, False)

    def spread(self, tree: Node) -> None:
        if tree.op in _ALIKE and any(map(self.is_array, tree.args)):
            for arg in tree.args:
                self.force(arg, True)
        elif tree.op == "mul" and any(map(self.is_array, tree.args)):
            for k, arg in enumerate(tree.args):
                base = arg.args[0] if arg.op == "pow" else arg
                if is_capital(slot(base)) or (arg.op == "pow" and base.op in ("add", "mul") and not _has_lower(base)):
                    self.force(base, True)
                elif (
                    k
                    and k == len(tree.args) - 1
                    and self.is_array(tree.args[k - 1])
                    and not self._is_vector(tree.args[k - 1])
                    and arg.op in ("sym", "index", "add")
                ):
                    self.force(arg, True)
        elif (found := _law(tree)) and (
            any(map(self.is_array, (found[0], *found[1].args[:2]))) or LAWS[found[1].text].types
        ):
            subject, law = found
            record = LAWS[LAWS[law.text].of_vectors or law.text]
            self.force(subject, "x" in record.types)
            for letter, parameter in zip(record.parameters, law.args, strict=True):
                if letter in record.types:
                    self.force(parameter, True)


def _is_spectral(product: Node) -> bool:
    return product.args[0].text in ("Q", "U", "V") and product.args[1].text in ("D", r"\Lambda")


def _is_derived(tree: Node) -> bool:
    return tree.op == "apply" and tree.args[0].op in ("gradient", "hessian")


def _is_gradient(tree: Node) -> bool:
    return tree.op == "apply" and tree.args[0].op == "gradient"


def _may_be_array(tree: Node) -> bool:
    return (
        bool(slot(tree))
        or _is_gradient(tree)
        or tree.op in ("add", *_THROUGH)
        or (tree.op == "pow" and tree.args[1].op == "neg")
    )


def _law(tree: Node) -> tuple[Node, Node] | None:
    subject, law = tree.args[:: -1 if tree.op == "pdf" else 1] if tree.op in ("pdf", "sim") else (tree, tree)
    return (subject, law) if law.op == "law" and subject is not law else None


class _Sizes:
    """Sizes that have to be equal form a class. Two that the text names differently are never merged."""

    def __init__(self, arrays: Iterable[str]) -> None:
        self.parent: dict[object, object] = {}
        self.of: dict[str, Sizes] = {name: ((name, 0), (name, 1)) for name in arrays}
        self.long: set[object] = set()

    def find(self, size: object) -> object:
        while size in self.parent:
            size = self.parent[size]
        return size

    def merge(self, first: object, second: object) -> None:
        first, second = sorted((self.find(first), self.find(second)), key=lambda size: isinstance(size, Node))
        if first != second and not isinstance(first, Node) and not (second == _ONE and first in self.long):
            self.parent[first] = second
            self.long |= {second} if first in self.long else set()

    def match(self, first: Sizes | None, second: Sizes | None) -> None:
        for pair in zip(first, second, strict=True) if first and second else ():
            self.merge(*pair)

    def _product(self, left: Sizes | None, right: Sizes | None) -> Sizes | None:
        if not (left and right):
            return left or right
        if self.find(left[1]) == _ONE and self.find(right[0]) in self.long:
            self.merge(left[0], right[0])
            return None
        self.merge(left[1], right[0])
        return None if self.find(left[0]) == _ONE == self.find(right[1]) else (left[0], right[1])

    def visit(self, tree: Node) -> Sizes | None:
        """The sizes of an array, or None for a number."""
        op, found = tree.op, [self.visit(arg) for arg in tree.args]
        first = found[0] if found else None
        if (name := slot(tree)) and not _is_derived(tree):
            return self.of.get(name)
        if op in _THROUGH:
            return found[_THROUGH[op]]
        if op in _ALIKE or op == "inner" or op in MATRIX_ORDERS:
            first = next(filter(None, found), None)
            for other in found:
                self.match(first, other)
        for each in found[1:] if is_named_form(tree) else ():
            self.match(each, (sym("n"), _ONE) if is_empirical(tree.args[0].text) else found[-1])
        if first and (op in _SQUARE or op == "pow" or (op == "abs" and self.find(first[1]) != _ONE)):
            self.merge(*first)
        elif op in ("exp", "log", *ORDERS):
            self.match(first, (_ONE, _ONE))
        elif law := _law(tree):
            self._parameters(self.visit(law[0]), law[1])
        return self._result(tree, found, first)

    def _result(self, tree: Node, found: list[Sizes | None], first: Sizes | None) -> Sizes | None:
        match tree.op:
            case "mul":
                if (
                    len(found) == 3
                    and found[0]
                    and tree.args[2] == node("transpose", tree.args[0])
                    and _is_spectral(tree)
                ):
                    self.merge(*found[0])
                result = None
                for each in found:
                    result = self._product(result, each)
                return result
            case "transpose":
                return first and first[::-1]
            case "identity" | "ones" | "zeros" if tree.args:
                return tree.args[0], tree.args[-1] if tree.op == "identity" or len(tree.args) > 1 else _ONE
            case "var" | "cov" if first:
                self.merge(first[1], _ONE)
                return first[0], (found[-1] or first)[0]
            case "apply" if found[-1] and tree.args[0].op in ("gradient", "hessian"):
                return found[-1] if tree.args[0].op == "gradient" else (found[-1][0], found[-1][0])
            case "derivative":
                return found[1] if not first else None if found[1] else first
        return first if tree.op in ("add", "pow", "hadamard") else None

    def _parameters(self, subject: Sizes | None, law: Node) -> None:
        record = LAWS[LAWS[law.text].of_vectors or law.text]
        if subject and "x" in record.types:
            if record.types["x"].kind == "vector":
                self.merge(subject[1], _ONE)
            for letter, parameter in zip(record.parameters, law.args, strict=True):
                side = subject[letter == "c"]
                if letter in record.types:
                    self.match(self.visit(parameter), subject if letter == "a" else (side, side))


def _lengths(trees: Sequence[Node]) -> Iterable[tuple[str, int, Node]]:
    """A sum over the members of an array gives its size along that axis."""
    for tree in (part for each in trees for part in each.walk() if part.op in ("sum", "prod")):
        tops = {each.args[0]: each.args[1] for each in conjuncts(tree.args[1]) if each.op == "le"}
        for member in (part for part in tree.args[2].walk() if part.op == "index"):
            for axis, place in enumerate(member.args[1:3]):
                if place in tops and tops[place].op == "sym" and tops[place].text not in "ijt":
                    yield slot(member.args[0]), axis, tops[place]


def infer_shapes(trees: Sequence[Node], declared: Mapping[str, tuple[Node | None, ...]]) -> dict[str, ArrayShape]:
    """`declared` gives a number no size, a vector one and a matrix two; a size that is not stated is None."""
    parts = [part for tree in trees for part in tree.walk()]
    # An earlier section may have declared a letter that has another use here.
    numbers = {slot(part.args[1]) for part in parts if part.op in ("div", "pow")}
    declared = {name: sides for name, sides in declared.items() if name not in numbers}
    kinds = _Kinds({name: bool(sides) for name, sides in declared.items()})
    for part in parts:
        kinds.direct(part, deeply=False)
    for part in parts:
        kinds.numeric(part)
    members = {slot(part.args[0]) for part in parts if part.op == "index" and not kinds.arrays.get(slot(part))}
    for part in parts:
        if (
            part.op == "eq"
            and slot(part.args[0]) in members
            and part.args[1].op == "add"
            and not members.isdisjoint(part.args[1].free)
            and all(each.op != "index" for each in part.walk())
        ):
            kinds.arrays = (
                dict.fromkeys(part.free & members, True) | dict.fromkeys(part.free - members, False) | kinds.arrays
            )
    for _ in range(4):
        known = len(kinds.arrays)
        for part in parts:
            kinds.direct(part, deeply=True)
            kinds.spread(part)
        if len(kinds.arrays) == known:
            break
    used = {slot(part) for part in parts}
    sizes = _Sizes(name for name, array in kinds.arrays.items() if array and name in used)
    for name, (rows, columns) in sizes.of.items():
        sizes.long.add(rows)
        sides = declared.get(name) or ((None, None) if is_capital(name) else (None,))
        for size, side in zip((rows, columns), (*sides, _ONE), strict=False):
            sizes.merge(size, side or size)
        sizes.long |= {sizes.find(columns)} if len(declared.get(name, ())) == 2 else set()
    for name, axis, top in _lengths(trees):
        with suppress(KeyError):
            sizes.merge(sizes.of[name][axis], top if name in members else sizes.of[name][axis])
    for tree in trees:
        sizes.visit(tree)
    for part in parts:
        if (
            part.op in ("norm", "inner")
            and part.text not in ("F", "op")
            and (found := sizes.visit(part.args[0]))
            and sizes.find(found[0]) != sizes.find(found[1])
        ):
            sizes.merge(found[1], _ONE)
    return _named(sizes, {name for part in parts if part.op == "sym" for name in [part.text]})


def _named(sizes: _Sizes, letters: set[str]) -> dict[str, ArrayShape]:
    """A size that has no name gets the usual letter if that is spare. A matrix is taller than it is wide."""
    found = {name: tuple(map(sizes.find, pair)) for name, pair in sizes.of.items()}
    taken = {size for pair in found.values() for size in pair}
    narrow = {columns for rows, columns in found.values() if rows != columns}
    chosen: dict[object, Node] = {}
    for size in (size for pair in found.values() for size in pair if size not in chosen):
        spare = [
            sym(each) for each in ("pdk" if size in narrow else "ndpk") if each in letters and sym(each) not in taken
        ]
        chosen[size] = size if isinstance(size, Node) else spare[0] if spare else num(2 if size in narrow else 4)
        taken.add(chosen[size])
    return {
        name: ArrayShape(chosen[rows], None if columns == _ONE else chosen[columns])
        for name, (rows, columns) in found.items()
    }
