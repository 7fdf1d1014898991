"""The types that a standalone statement and its hypotheses give to their symbols."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from checks.errors import ReadError
from checks.language import names
from checks.language.notation import INTEGER, REAL, SET, VECTOR, Notation, Type, function
from checks.language.tokens import pairs, tokenize
from checks.language.tree import BINDERS, MATRIX_ORDERS, Node, conjuncts, num, sym
from checks.language.typecheck import ARRAYS, SCALARS, UNKNOWN, known_type, member_type, type_of
from checks.language.usage.arrays import SCALE_LETTERS, add_arrays, awaits_arrays, dimensions
from checks.language.usage.letters import COUNT_LETTERS, is_term
from checks.language.usage.randomness import is_random

GENERIC_INDICES = ("i", "j")
_RANGING = ("sup", "inf", "forall", "exists", "limit", "argmin", "argmax")
_COMPONENT = re.compile(r"(.+)_(?:([ij])|\{([ij]),?([ij])\})")


def names_in(latex: str) -> Iterator[tuple[names.Name, str]]:
    """Every name in a formula, with the token after it."""
    tokens = tokenize(latex)
    texts, paired = [token.text for token in tokens], pairs(tokens)
    for k in range(len(texts)):
        name = names.read_name(texts, paired, k, len(texts))
        if name and not (k and texts[k - 1] in names.ACCENTS):
            yield name, "".join(texts[name.end : name.end + 1])


def listed_vectors(latex: str) -> dict[str, Type]:
    r"""`x_1,\ldots,x_n` makes x a vector, which the parser has to know before it can fill in the dots."""
    if all(token.text != r"\ldots" for token in tokenize(latex)):
        return {}
    found = [name for name, _ in names_in(latex)]
    started = {name.stem for name in found if name.subscript == "_1"}
    ends = [(name.stem, name.subscript[1:]) for name in found if name.stem in started]
    endless = {stem: VECTOR for stem, end in ends if end == "2"}
    return endless | {
        stem: Type("vector", (sym(end),)) for stem, end in ends if names.is_letter(end) and end not in "ij"
    }


def unquantified(tree: Node) -> list[Node]:
    """The relations that a hypothesis asserts, inside any universal quantifier."""
    parts = conjuncts(tree)
    return [link for part in parts for link in (unquantified(part.args[2]) if part.op == "forall" else [part])]


def infer(hypotheses: Sequence[Node], conclusion: Sequence[Node], notation: Notation) -> dict[str, Type]:
    """One round of inference. Reading the formulas again under its result may show more."""
    types = dict(notation)
    links = [link for hypothesis in hypotheses for link in unquantified(hypothesis)]
    trees = [*hypotheses, *conclusion]
    for link in links:
        if link.op == "in" and link.args[0].op == "sym" and (kind := member_type(link.args[1])):
            name = link.args[0].text
            if (member := _COMPONENT.fullmatch(name)) and member[2] and kind.kind == "vector":
                _refine(types, member[1], replace(VECTOR, item=kind))
            elif not member or kind.kind in ARRAYS:
                _refine(types, name, kind)
        elif link.op == "maps" and link.args[0].op == "sym":
            item = member_type(link.args[2]) or REAL
            types[link.args[0].text] = function(item if item.kind in ARRAYS else REAL)
        elif link.op == "in" and (link.args[0].op, link.args[1].op) == ("apply", "space"):
            name = link.args[0].args[0].text
            types |= {name: replace(types[name], item=member_type(link.args[1]))} if name in types else {}
    size = _usual_size(trees, types)
    for link in links:
        if link.op in MATRIX_ORDERS:
            for side in (side for side in link.args if side.op == "sym"):
                _refine(types, side.text, Type("matrix"))
        elif link.op in ("subset", "supset"):
            for side in (side for side in link.args if side.op == "sym"):
                _refine(types, side.text, SET)
        for name in link.free - types.keys():
            if match := _COMPONENT.fullmatch(name):
                _refine(types, match[1], Type("vector" if match[2] else "matrix"))
    for name, shapes in _indexed(trees).items():
        _refine(types, name, Type("vector" if len(shapes) == 1 else "matrix", tuple(shapes)))
    for link in links:
        _from_relation(link, types)
    for name, kind in types.items():
        if kind.kind in ARRAYS and UNKNOWN in kind.shape:
            types[name] = replace(kind, shape=tuple(size if side == UNKNOWN else side for side in kind.shape))
    return types


def complete(trees: Sequence[Node], types: dict[str, Type], inherited: Notation) -> None:
    """Give the usual dimension to arrays that have none, and make integers of the symbols that count."""
    size = _usual_size(trees, types)
    defined = [tree.args[0].args[0].text for tree in trees if _defines_function(tree)]
    add_arrays(trees, types, [*inherited, *defined])
    if types.get(size.text, REAL).kind in ARRAYS:
        size = _usual_size(trees, types)
    for name, kind in types.items():
        if name not in inherited and kind.kind in ARRAYS and not kind.shape:
            types[name] = replace(kind, shape=(size,) * (1 if kind.kind == "vector" else 2))
        elif name not in inherited and kind.item == VECTOR:
            types[name] = replace(kind, item=Type("vector", (size,)))
    places = [place for tree in trees for part in tree.walk() if part.op == "index" for place in part.args[1:]]
    indices = {name for place in places for name in place.free if name in GENERIC_INDICES}
    own = [kind for name, kind in types.items() if name not in inherited]
    sizes = [side for kind in own for side in (*kind.shape, *(kind.item or REAL).shape)]
    for name in [*(name for side in sizes for name in side.free), *(name for tree in trees for name in _counts(tree))]:
        if name not in types and name not in indices:
            types[name] = INTEGER


def _defines_function(tree: Node) -> bool:
    call = tree.args[0] if tree.op == "eq" else tree
    return (
        tree.op == "eq"
        and call.op == "apply"
        and all(names.is_letter(each.text) for each in call.args[1:])
        and not is_term(call)
    )


def _refine(types: dict[str, Type], name: str, kind: Type) -> None:
    """Add to what is known of a symbol. A clash is left for the type checker to locate."""
    old = types.get(name)
    if old is None or (old.kind == "real" and not (old.random and kind.kind == "integer")):
        types[name] = replace(kind, random=kind.random or bool(old and old.random))
    elif old.kind == kind.kind or kind.random:
        stated = kind.shape * (old.kind == kind.kind)
        shape = stated if not old.shape or (set(old.shape) == {UNKNOWN} and stated) else old.shape
        types[name] = replace(old, shape=shape, item=old.item or kind.item, random=old.random or kind.random)


def _index_ranges(trees: Sequence[Node]) -> set[Node]:
    """The d of a set that is said to lie in 1, ..., d, and selects entries."""
    parts = [part for tree in trees for part in tree.walk()]
    selecting = {name for part in parts if part.op == "subvector" for name in part.args[1].free}
    regions = (part.args[1] for part in parts if part.op == "subset" and part.args[0].text in selecting)
    return {end for region in regions for end in listed_ends(region) if end.op == "sym"}


def _usual_size(trees: Sequence[Node], types: Notation) -> Node:
    """The only dimension in sight, or else n, unless that letter is an array itself."""
    sizes = dimensions(types) - {UNKNOWN}
    sizes |= {part.args[0] for tree in trees for part in tree.walk() if part.op == "identity" and part.args}
    sizes |= {
        part.args[1].args[0]
        for tree in trees
        for part in tree.walk()
        if part.op == "maps" and part.args[1].op == "space"
    }
    sizes = sizes or _index_ranges(trees)
    listed = any(kind.kind != "function" and kind.item == VECTOR for kind in types.values())
    letters = (each for each in "ndmp"[listed:] if types.get(each, REAL).kind in ("real", "integer"))
    return sizes.pop() if len(sizes) == 1 else sym(next(letters, "n"))


def limits(binder: Node, name: str) -> tuple[list[Node], list[Node]]:
    """The lower and upper limits that a binder's conditions put on a symbol."""
    links = [link.args for link in conjuncts(binder.args[1]) if link.op == "le"]
    return [low for low, high in links if high == sym(name)], [high for low, high in links if low == sym(name)]


def _indexed(trees: Sequence[Node]) -> dict[str, list[Node]]:
    """The symbols that carry a running index, with the dimensions that the limits of that index suggest."""
    seen: dict[str, list[list[Node]]] = {}

    def visit(tree: Node, tops: dict[str, list[Node]]) -> None:
        if tree.op in BINDERS and tree.op not in ("lambda", "integral", "limit"):
            found = {name: limits(tree, name)[1] for name in tree.bound}
            tops = tops | {
                name: [top for top in ends if top.free.isdisjoint({*tops, *found})] for name, ends in found.items()
            }
        if tree.op == "index" and tree.args[0].op == "sym":
            sides = seen.setdefault(tree.args[0].text, [[] for _ in tree.args[1:]])
            for side, place in zip(sides, tree.args[1:], strict=False):
                side += tops.get(place.text, [])
        for arg in tree.args:
            visit(arg, tops)

    def largest(ends: list[Node]) -> Node:
        beyond = [end for end in ends if end.op == "add" and all(arg.op != "neg" for arg in end.args)]
        plain = [end for end in ends if end.op in ("sym", "num")]
        return [*beyond, *(end for end in plain if end.text == "n"), *plain, UNKNOWN][0]

    for tree in trees:
        visit(tree, {})
    # The k of a definition S_k stands for any count.
    general = {tree.args[0].args[1] for tree in trees if tree.op == "eq" and is_term(tree.args[0])} - {sym("n")}
    seen = {name: [[end for end in side if end not in general] for side in sides] for name, sides in seen.items()}
    shapes = {name: [largest(side) for side in sides] for name, sides in seen.items()}
    return {name: shape for name, shape in shapes.items() if len(shape) <= 2}


def _side(law: Node, types: Notation) -> tuple[Node, ...]:
    """The dimension that a law's parameters show."""
    kinds = (known_type(part, types) or REAL for part in law.args)
    return next((kind.shape[:1] for kind in kinds if kind.kind in ARRAYS and kind.shape), ())


def _from_relation(link: Node, types: dict[str, Type]) -> None:
    if link.op not in ("sim", "eq", "in", *MATRIX_ORDERS):
        return
    left, right = link.args
    if left.op == "index" and left.args[0].text in types:
        name = left.args[0].text
        whole = link.op == "in" and member_type(right) == INTEGER and left.args[1].op == "sym"
        if link.op == "in" and right.op == "space" and types[name].kind == "vector":
            types[name] = replace(types[name], item=member_type(right))
        elif (
            link.op == "sim"
            and types[name].kind == "vector"
            and right.text == "normal"
            and (side := _side(right, types))
        ):
            types[name] = replace(types[name], item=Type("vector", side), random=True)
        elif link.op == "sim" or whole:
            _refine(types, name, Type(types[name].kind, item=INTEGER if whole else None, random=link.op == "sim"))
    if left.op != "sym" or link.op == "in" or (_COMPONENT.fullmatch(left.text) and left.text not in types):
        return
    if link.op == "eq" and awaits_arrays(right, {**dict.fromkeys(right.free & SCALE_LETTERS, REAL), **types}):
        return
    try:
        kinds = [type_of(part, types) for part in (right.args if link.op == "sim" else [right])]
    except ReadError:
        return
    arrays = [kind for kind in kinds if kind.kind in ARRAYS]
    if link.op == "sim":
        shape = next((kind.shape[:1] for kind in arrays if kind.shape), ())
        _refine(types, left.text, Type("vector", shape, random=True) if arrays else replace(REAL, random=True))
        if arrays and right.text == "normal":
            for part, kind in zip(right.args, (Type("vector", shape), Type("matrix", shape * 2)), strict=True):
                if part.op == "sym":
                    _refine(types, part.text, kind)
    elif left.text not in right.free and kinds[0].kind != "boolean":
        random = link.op == "eq" and is_random(right, types)
        if random or kinds[0].kind not in SCALARS:
            _refine(types, left.text, replace(kinds[0], random=random))
        elif kinds[0] == INTEGER and link.op == "eq" and right.free:
            _refine(types, left.text, INTEGER)


def _counts(tree: Node) -> Iterator[str]:
    """The symbols that stand where only a whole number makes sense. The index of a sum needs no declaring."""
    ranging = tree.free.union(*(part.bound for part in tree.walk() if part.op in _RANGING))
    for part in tree.walk():
        places: Sequence[Node] = ()
        if part.op in ("sum", "prod"):
            places = [side for link in conjuncts(part.args[1]) if link.op != "in" for side in link.args]
        elif part.op in ("space", "identity", "ones", "zeros", "factorial"):
            places = part.args
        elif part.op in ("index", "slice", "prime") or is_term(part):
            places = part.args[1:]
        elif part.op in ("sup", "inf") and part.text:
            subscripts = {place.text for each in part.walk() if is_term(each) for place in each.args[1:]}
            counted = set(part.bound) <= {*"ijk", *subscripts}
            places = [high for high in limits(part, part.bound[0])[1] if counted and high.free <= COUNT_LETTERS]
        elif part.op == "subset":
            places = list(listed_ends(part.args[1]))
        elif part.op in ("eigenvalue", "singular", "order"):
            places = part.args[1:]
        elif part.op == "derivative":
            places = part.args[2:]
        elif part.op == "binom":
            places = [arg for arg in part.args if arg is part.args[1] or arg.free <= set("nmNMKk")]
        elif part.op == "law" and part.text in ("binomial", "chi2"):
            places = part.args[:1]
        for place in places:
            yield from _whole_symbols(place) & ranging


def listed_ends(region: Node) -> Iterator[Node]:
    """The d of a set of indices from 1 to d."""
    if region.op == "cap" and region.args[0].text == "Z" and region.args[1].args[:1] == (num(1),):
        yield region.args[1].args[1]


def _whole_symbols(place: Node) -> frozenset[str]:
    """In `n-1` and `2n` the symbol counts; in `np` or under a floor it need not."""
    if place.op in ("add", "neg") or (place.op == "mul" and len(place.free) == 1 and place.args[0] == num(2)):
        return frozenset().union(*map(_whole_symbols, place.args))
    return place.free if place.op == "sym" else frozenset()
