"""Which undeclared letters are vectors, matrices or sets."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product

from checks.language import names
from checks.language.notation import MATRIX, REAL, SET, VECTOR, Notation, Type, function
from checks.language.tree import MATRIX_ORDERS, ORDERS, Node, num
from checks.language.typecheck import ARRAYS, SCALARS, known_type, member_type
from checks.language.usage.letters import averaged_family, is_capital, is_term, letter
from checks.language.vocabulary import NAMED

# Before a vector, these are more often numbers than matrices.
SCALE_LETTERS = frozenset("CKLNRT")
_OF_MATRICES = frozenset({"det", "tr", "rank", *names.SPECTRA.values(), *MATRIX_ORDERS})
_VECTOR_LETTERS = frozenset({*"uvwxyz", r"\beta", r"\theta"})
_OF_SETS = frozenset({"subset", "supset", "cup", "cap", "setminus", "card"})
# What can be said of a function whose values are vectors.
_OF_MAPS = re.compile("lipschitz|nonexpansive|invertible|monotone|continuous|.*differentiable|linear|affine|bounded")
_LINEAR = ("add", "neg", "expect", "under")


def well_typed(trees: Sequence[Node], types: Notation) -> bool:
    return all(known_type(tree, types) for tree in trees)


def _is_vector_letter(name: str) -> bool:
    return letter(re.sub(r"^\\wide(hat|tilde) ?", "", name)) in _VECTOR_LETTERS


def _array_type(tree: Node, types: Notation) -> Type | None:
    """The type of a term, if it is an array whatever its undeclared symbols turn out to be."""
    if tree.op in _LINEAR or tree.op == "div":
        parts = tree.args if tree.op == "add" else tree.args[:1]
        return next(filter(None, (_array_type(part, types) for part in parts)), None)
    if tree.op == "mul" and tree.args and (last := tree.args[-1].text) not in types and _is_vector_letter(last):
        kind = _array_type(tree.with_args(tree.args[:-1]), types) if tree.args[:-1] else None
        return kind and (Type("vector", kind.shape[:1]) if kind.shape[:1] != (num(1),) else None)
    if tree.op == "mul":
        tree = tree.with_args(factor for factor in tree.args if _array_type(factor, types))
        if len(tree.args) < 2:
            return _array_type(tree.args[0], types) if tree.args else None
    if _follows_point(tree):
        return _array_type(tree.args[1], types)
    kind = known_type(tree, types) or REAL
    return Type(kind.kind, kind.shape) if kind.kind in ARRAYS else None


def _follows_point(tree: Node) -> bool:
    """Whether this is a gradient at a point, or the projection of one, which has the point's type."""
    slope = tree.op == "apply" and tree.args[0].op in ("gradient", "subdifferential")
    return (slope or tree.op == "project") and len(tree.args) == 2


def pushed(tree: Node, kind: Type, types: Notation) -> Iterator[tuple[str, Type]]:
    """What it takes for a term to be an array of this type."""
    if tree.op == "sym":
        yield tree.text, kind
    elif tree.op in _LINEAR or tree.op == "div":
        for part in tree.args if tree.op == "add" else tree.args[:1]:
            yield from pushed(part, kind, types)
    elif _follows_point(tree):
        yield from pushed(tree.args[1], kind, types)
    elif is_term(tree):
        yield tree.args[0].text, Type("family", item=kind)
    elif tree.op == "index" and kind.kind == "vector" and (run := types.get(tree.args[0].text, REAL)).random:
        yield tree.args[0].text, replace(run, item=kind)
    elif tree.op == "apply" and tree.args[0].op == "sym" and tree.args[0].text in types:
        yield tree.args[0].text, function(kind)
    elif tree.op == "mul":
        arrays = [found for factor in tree.args if (found := _array_type(factor, types))]
        free = [factor for factor in tree.args if factor.free and not _is_scalar(factor, types)]
        if free and not arrays:
            yield from pushed(free[-1], kind, types)
        elif free and kind.kind == "vector" and arrays[-1].kind == "matrix" and free[-1] is tree.args[-1]:
            yield from pushed(free[-1], Type("vector", arrays[-1].shape[1:]), types)


def _is_scalar(tree: Node, types: Notation) -> bool:
    return all(name in types and types[name].kind in SCALARS for name in tree.free)


def _capitals(tree: Node) -> Iterator[str]:
    """Those among the terms and the factors."""
    if tree.op in ("add", "neg", "mul"):
        yield from (name for arg in tree.args for name in _capitals(arg))
    elif tree.op == "sym" and is_capital(tree.text):
        yield tree.text


def _forced(tree: Node, types: Notation) -> Iterator[tuple[str, Type]]:
    """The letters that stand where a number would make no sense, the surest first. Capitals are matrices."""
    parts = list(tree.walk())
    for part in parts:
        if part.op == "in" and part.args[1].op == "space":
            yield from pushed(part.args[0], member_type(part.args[1]) or VECTOR, types)
        elif part.op == "sym" and part.text.startswith((r"\mathbf", r"\vec")):
            yield part.text, MATRIX if is_capital(part.text) else VECTOR
    for part in parts:
        if part.op == "mul" and _is_vector_letter(part.args[-1].text):
            kind = _array_type(part.with_args(part.args[:-1]), types)
            yield from [(part.args[-1].text, Type("vector", kind.shape[1:]))] if kind and kind.kind == "matrix" else ()
    for part in parts:
        if part.op in ("add", "eq", "inner", "ne", "in") and not _is_membership(part):
            for kind in filter(None, (_array_type(arg, types) for arg in part.args)):
                yield from (pair for arg in part.args for pair in pushed(arg, kind, types))
    for part in parts:
        square = part.op in _OF_MATRICES or (part.op == "norm" and part.text in ("F", "op"))
        if square or part.op in ("norm", "inner", "transpose"):
            for arg in part.args[: 1 if part.op in ("norm", *names.SPECTRA.values()) else 2]:
                yield from ((name, MATRIX) for name in _capitals(arg))
                yield from pushed(arg, MATRIX if square else _array_type(arg, types) or VECTOR, types)
                if arg.op == "mul" and not square and not is_capital(arg.args[-1].text):
                    yield from pushed(arg, VECTOR, types)
        elif part.op == "apply" and part.args[0].op in ("gradient", "hessian", "jacobian") and len(part.args) == 2:
            yield from pushed(part.args[1], VECTOR, types)


def awaits_arrays(tree: Node, types: Notation) -> bool:
    """Whether the term has a letter that is yet to be typed as an array, so that its own type cannot be told."""
    return any(name not in types and kind.kind in ARRAYS for name, kind in _forced(tree, types))


def _is_membership(tree: Node) -> bool:
    return tree.op == "in" and not _follows_point(tree.args[1])


def _arguments(trees: Sequence[Node], types: Notation) -> Iterator[tuple[str, Type]]:
    """A function takes the same kind of argument wherever it is called, and a set has one kind of member."""
    places: dict[tuple[str, int], list[Node]] = {}
    kinds: dict[tuple[str, int], Type] = {}
    for part in (part for tree in trees for part in tree.walk()):
        if (part.op == "maps" and (kind := member_type(part.args[1])) and kind.kind in ARRAYS) or (
            part.op == "subset" and (kind := member_type(part.args[1])) and kind.kind in ARRAYS
        ):
            kinds[part.args[0].text, 0] = kind
        elif part.op in ("in", "project") and (region := part.args[part.op == "in"]).op == "sym":
            places.setdefault((region.text, 0), []).append(part.args[part.op != "in"])
        elif part.op == "property" and part.text in ("minimiser of", "maximiser of") and part.args[1:]:
            places.setdefault((part.args[1].text, 0), []).extend(part.args[0].args)
        elif part.op == "apply" and len(callee := part.args[0].free) == 1 and part.args[0].op != "inverse":
            for k, argument in enumerate(part.args[1:]):
                places.setdefault((min(callee), k), []).append(argument)
    for place, arguments in places.items():
        if kind := kinds.get(place) or next(filter(None, (_array_type(each, types) for each in arguments)), None):
            yield from (pair for each in arguments for pair in pushed(each, kind, types))


def beside_arrays(trees: Sequence[Node], types: Notation) -> Iterator[tuple[str, bool]]:
    """The undeclared capitals that multiply an array, and whether each has an array before it too."""
    for factors in (part.args for tree in trees for part in tree.walk() if part.op == "mul"):
        arrays = [k for k, factor in enumerate(factors) if _array_type(factor, types)]
        for k, factor in enumerate(factors):
            beside = k + 1 in arrays or (k - 1 in arrays and factors[k - 1].op == "transpose")
            if beside and factor.op == "sym" and factor.text not in types and is_capital(factor.text):
                yield factor.text, arrays[0] < k


def dimensions(types: Notation) -> set[Node]:
    """Those of the arrays in sight. The length of a list of vectors is none."""
    members = (kind.item if kind.item and kind.item.kind in ARRAYS else kind for kind in types.values())
    return {side for kind in members for side in kind.shape}


def _fitted(name: str, kind: Type, trees: Sequence[Node], types: Notation) -> Type:
    """Of the dimensions in sight, the only ones under which an array is well typed."""
    if kind.shape or kind.kind not in ARRAYS:
        return kind
    sides = dimensions(types)
    options = (Type(kind.kind, shape) for shape in product(sides, repeat=1 + (kind.kind == "matrix")))
    about = [tree for tree in trees if any(part.text == name for part in tree.walk())]
    fits = [option for option in options if len(sides) < 5 and well_typed(about, {**types, name: option})]
    return fits[0] if len(fits) == 1 else kind


def add_arrays(trees: Sequence[Node], types: dict[str, Type], settled: Iterable[str]) -> None:
    """One symbol at a time, since each shows more about the next. The types of the `settled` ones stay."""
    numbers = {name for tree in trees for name in _numbers(tree)}
    known = dict.fromkeys(numbers, REAL) | types
    bare = (arg for tree in trees for part in tree.walk() if part.op not in ("index", "slice") for arg in part.args)
    whole = {arg.text for arg in bare}

    def candidates() -> Iterator[tuple[str, Type]]:
        yield from _arguments(trees, known)
        yield from (pair for tree in trees for pair in _forced(tree, known))
        for name, inside in beside_arrays(trees, known):
            if inside or letter(name) not in SCALE_LETTERS:
                yield name, MATRIX

    def is_news(name: str, kind: Type) -> bool:
        if name not in known:
            return averaged_family(name) not in known
        if kind.kind == "vector" and kind.item:  # the members of a random list turn out to be vectors
            return known[name] == replace(kind, item=None) and name not in {*settled, *whole}
        if kind.kind in ("family", "function"):
            return kind.kind == known[name].kind and known[name].item == REAL and name not in {*numbers, *settled}
        return known[name] == REAL and name.endswith(("_0", "^+")) and name not in {*numbers, *settled}

    while found := next((pair for pair in candidates() if is_news(*pair)), None):
        types[found[0]] = known[found[0]] = _fitted(*found, trees, known)


def _numbers(tree: Node) -> Iterator[str]:
    """The letters that stand where an array would make no sense, and the functions whose values do."""
    for part in tree.walk():
        places = part.args if part.op in (*ORDERS, "abs") else part.args[1:] if part.op == "div" else ()
        if part.op == "property" and part.text in NAMED:
            places = part.args[1:] if NAMED[part.text].positive or part.text.endswith("miser of") else ()
            places += (
                ()
                if _OF_MAPS.fullmatch(part.text)
                else tuple(each for each in part.args[0].args if NAMED[part.text].subject == function())
            )
        elif (part.op == "mul" and len(part.args) == 2 and part.args[1].op == "identity") or part.op in (
            "gradient",
            "hessian",
            "subdifferential",
            "maps",
        ):
            places = part.args[:1]
        yield from (
            place.text for place in places if place.op == "sym" and (part.op != "abs" or not is_capital(place.text))
        )
        terms = (term for place in places if part.op in (*ORDERS, "abs") for term in _terms(place))
        yield from (term.args[0].text for term in terms if term.op == "apply")


def _terms(tree: Node) -> Iterator[Node]:
    if tree.op in ("add", "neg"):
        yield from (term for arg in tree.args for term in _terms(arg))
    else:
        yield tree


def sets(trees: Sequence[Node], types: Notation) -> dict[str, Type]:
    """The letters that have members or subsets. A set whose member is a function is a class of functions."""
    found: dict[str, Type] = {}
    for part in (part for tree in trees for part in tree.walk()):
        places = part.args[1:] if part.op in ("in", "notin") else part.args if part.op in _OF_SETS else ()
        places = part.args[2:] if part.op == "integral" and len(part.args) == 3 else places
        of_functions = part.op == "in" and types.get(part.args[0].text, REAL).kind == "function"
        for name in (place.text for place in places if place.op == "sym" and types.get(place.text, SET) == SET):
            found[name] = Type("set", item=function()) if of_functions else found.get(name, SET)
    return found
