"""What its use shows of a symbol that nothing declares: that it is a function, an array, or random."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from checks.errors import ReadError
from checks.language import names
from checks.language.notation import BOOLEAN, MATRIX, REAL, VECTOR, Notation, Type, function
from checks.language.parser import parse
from checks.language.tokens import pairs, tokenize
from checks.language.tree import CONNECTIVES, MATRIX_ORDERS, ORDERS, RELATIONS, Node, node, num, sym
from checks.language.typecheck import ARRAYS, SCALARS, known_type, member_type
from checks.language.vocabulary import NAMED
from checks.language.writing import Writer

AVERAGES = frozenset({"prob", "expect", "var", "cov", "corr", "entropy", "information"})
FUNCTION_LETTERS = frozenset({"f", "g", "F", "G", "H", r"\phi", r"\Psi"})
COUNT_LETTERS = frozenset("nmkdNT")
# Before a vector, these are more often numbers than matrices.
SCALE_LETTERS = frozenset("CKLNRT")
# Of the letters under a mean, those of the first row that has any are the random ones.
_RANDOM_LETTERS = (
    re.compile("[UVWXYZ]"),
    re.compile(r"[DGHQST]"),
    re.compile(r"\\(widehat|widetilde).*|\\(epsilon|xi|zeta)"),
    re.compile("[A-Z]"),
    re.compile("[guvwxyz]"),
)
_OF_MATRICES = frozenset({"det", "tr", "rank", *names.SPECTRA.values(), *MATRIX_ORDERS})
_VECTOR_LETTERS = frozenset({*"uvwxyz", r"\beta", r"\theta"})
_LINEAR = ("add", "neg", "expect", "under")


def letter(name: str) -> str:
    """The symbol without its font, marks and subscript."""
    return re.split("[_^']", re.sub(r"^\\(?:mathbf|vec) ?", "", name))[0]


def is_capital(name: str) -> bool:
    return name.rpartition(" ")[2].lstrip("\\")[:1].isupper()


def is_term(tree: Node) -> bool:
    """Whether this is a member of a sequence."""
    return tree.op == "apply" and tree.args[0].text.endswith((r"_\cdot", r"^{(\cdot)}"))


def well_typed(trees: Sequence[Node], types: Notation) -> bool:
    return all(known_type(tree, types) for tree in trees)


def called(texts: Sequence[str]) -> dict[str, Type]:
    """The letters that only ever stand before a parenthesis, where a product would need none or is not the custom."""
    calls, others = set[str](), set[str]()
    for text in texts:
        tokens = tokenize(text)
        words, paired = [token.text for token in tokens], pairs(tokens)
        k = 0
        while k < len(words):
            name = names.read_name(words, paired, k, len(words))
            if name is None or words[k - 1 : k] in (["_"], ["^"]):
                others.add(name.stem if name else "")
                k += 1
                continue
            whole, start, k = name.stem + name.subscript, tokens[k].start, name.end
            k += 5 * (words[k : k + 5] == ["^", "{", "-", "1", "}"] and words[k + 5 : k + 6] == ["("])
            if words[k : k + 1] != ["("] or k not in paired:
                if words[k : k + 1] != [":"] and not {r"\nabla", r"\partial"} & {*words[max(k - 4, 0) : k]}:
                    others.add(whole)
            elif name.primes or name.stem in FUNCTION_LETTERS or {"+", "-"}.isdisjoint(words[k : paired[k]]):
                (others if _is_built_in(text[start : tokens[paired[k]].end], whole) else calls).add(whole)
    return {name: function() for name in sorted(calls - others) if _may_be_function(name)}


def _is_built_in(call: str, name: str) -> bool:
    """As the entropy H(X) is."""
    try:
        return letter(name) not in map(letter, parse(call).free)
    except ReadError:
        return False


def _may_be_function(name: str) -> bool:
    special = (*names.CALLED_LETTERS, *"EPIOoN", r"\mathcal N", r"\mathcal O", r"\mathcal U")
    spectral = name.partition("_")[0] in names.SPECTRA and "_" in name
    return not (letter(name) in special or spectral or names.is_word(name) or name.startswith((r"\mathbb", r"\chi")))


def _array_type(tree: Node, types: Notation) -> Type | None:
    """The type of a term, if it is an array whatever its undeclared symbols turn out to be."""
    if tree.op in _LINEAR or tree.op == "div":
        parts = tree.args if tree.op == "add" else tree.args[:1]
        return next(filter(None, (_array_type(part, types) for part in parts)), None)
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


def _pushed(tree: Node, kind: Type, types: Notation) -> Iterator[tuple[str, Type]]:
    """What it takes for a term to be an array of this type."""
    if tree.op == "sym":
        yield tree.text, kind
    elif tree.op in _LINEAR or tree.op == "div":
        for part in tree.args if tree.op == "add" else tree.args[:1]:
            yield from _pushed(part, kind, types)
    elif _follows_point(tree):
        yield from _pushed(tree.args[1], kind, types)
    elif is_term(tree):
        yield tree.args[0].text, Type("family", item=kind)
    elif tree.op == "mul":
        arrays = [found for factor in tree.args if (found := _array_type(factor, types))]
        free = [factor for factor in tree.args if factor.free and not _is_scalar(factor, types)]
        if free and not arrays:
            yield from _pushed(free[-1], kind, types)
        elif free and kind.kind == "vector" and arrays[-1].kind == "matrix" and free[-1] is tree.args[-1]:
            yield from _pushed(free[-1], Type("vector", arrays[-1].shape[1:]), types)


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
            yield from _pushed(part.args[0], member_type(part.args[1]) or VECTOR, types)
        elif part.op == "sym" and part.text.startswith((r"\mathbf", r"\vec")):
            yield part.text, MATRIX if is_capital(part.text) else VECTOR
    for part in parts:
        if part.op in ("add", "eq", "inner", "ne", "in") and not _is_membership(part):
            for kind in filter(None, (_array_type(arg, types) for arg in part.args)):
                yield from (pair for arg in part.args for pair in _pushed(arg, kind, types))
    for part in parts:
        square = part.op in _OF_MATRICES or (part.op == "norm" and part.text in ("F", "op"))
        if square or part.op in ("norm", "inner", "transpose"):
            for arg in part.args[: 1 if part.op in ("norm", *names.SPECTRA.values()) else 2]:
                yield from ((name, MATRIX) for name in _capitals(arg))
                yield from _pushed(arg, MATRIX if square else _array_type(arg, types) or VECTOR, types)
                if arg.op == "mul" and not square and not is_capital(arg.args[-1].text):
                    yield from _pushed(arg, VECTOR, types)
        elif part.op == "apply" and part.args[0].op in ("gradient", "hessian", "jacobian") and len(part.args) == 2:
            yield from _pushed(part.args[1], VECTOR, types)
        elif part.op == "mul" and letter(part.args[-1].text) in _VECTOR_LETTERS:
            kind = _array_type(part.with_args(part.args[:-1]), types)
            yield from [(part.args[-1].text, Type("vector", kind.shape[1:]))] if kind and kind.kind == "matrix" else ()


def _is_membership(tree: Node) -> bool:
    return tree.op == "in" and not _follows_point(tree.args[1])


def _arguments(trees: Sequence[Node], types: Notation) -> Iterator[tuple[str, Type]]:
    """A function takes the same kind of argument wherever it is called, and a set has one kind of member."""
    places: dict[tuple[str, int], list[Node]] = {}
    kinds: dict[tuple[str, int], Type] = {}
    for part in (part for tree in trees for part in tree.walk()):
        if part.op == "maps" and (kind := member_type(part.args[1])) and kind.kind in ARRAYS:
            kinds[part.args[0].text, 0] = kind
        elif part.op == "subset" and (kind := member_type(part.args[1])) and kind.kind in ARRAYS:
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
            yield from (pair for each in arguments for pair in _pushed(each, kind, types))


def beside_arrays(trees: Sequence[Node], types: Notation) -> Iterator[tuple[str, bool]]:
    """The undeclared capitals that multiply an array, and whether each has an array before it too."""
    for factors in (part.args for tree in trees for part in tree.walk() if part.op == "mul"):
        arrays = [k for k, factor in enumerate(factors) if _array_type(factor, types)]
        for k, factor in enumerate(factors):
            beside = k + 1 in arrays or (k - 1 in arrays and factors[k - 1].op == "transpose")
            if beside and factor.op == "sym" and factor.text not in types and is_capital(factor.text):
                yield factor.text, arrays[0] < k


def _fitted(name: str, kind: Type, trees: Sequence[Node], types: Notation) -> Type:
    """Of the dimensions in sight, the only ones under which an array is well typed."""
    if kind.shape or kind.kind not in ARRAYS:
        return kind
    sides = {side for other in types.values() for side in other.shape}
    options = (Type(kind.kind, shape) for shape in product(sides, repeat=1 + (kind.kind == "matrix")))
    about = [tree for tree in trees if any(part.text == name for part in tree.walk())]
    fits = [option for option in options if len(sides) < 5 and well_typed(about, {**types, name: option})]
    return fits[0] if len(fits) == 1 else kind


def add_arrays(trees: Sequence[Node], types: dict[str, Type]) -> None:
    """One symbol at a time, since each shows more about the next."""

    known = dict.fromkeys((name for tree in trees for name in _numbers(tree)), REAL) | types

    def candidates() -> Iterator[tuple[str, Type]]:
        yield from _arguments(trees, known)
        yield from (pair for tree in trees for pair in _forced(tree, known))
        for name, inside in beside_arrays(trees, known):
            if inside or letter(name) not in SCALE_LETTERS:
                yield name, MATRIX

    def is_news(name: str, kind: Type) -> bool:
        if name not in known:
            return averaged_family(name) not in known
        return kind.kind == known[name].kind == "family" and known[name].item == REAL

    while found := next((pair for pair in candidates() if is_news(*pair)), None):
        types[found[0]] = known[found[0]] = _fitted(*found, trees, known)


def averaged_family(name: str) -> str:
    """The family that a barred symbol may be the mean of."""
    barred = name.startswith(r"\overline")
    return name.removeprefix(r"\overline").strip().partition("_")[0] + r"_\cdot" if barred else ""


def _numbers(tree: Node) -> Iterator[str]:
    """The letters that stand where an array would make no sense."""
    for part in tree.walk():
        places = part.args if part.op in ORDERS else part.args[1:] if part.op == "div" else ()
        if part.op == "property" and part.text in NAMED and NAMED[part.text].positive:
            places = part.args[1:]
        elif part.op == "mul" and len(part.args) == 2 and part.args[1].op == "identity":
            places = part.args[:1]
        yield from (place.text for place in places if place.op == "sym")


def is_random(tree: Node, types: Notation) -> bool:
    """Whether a random symbol stands outside every P and E."""
    if tree.op == "sym":
        return types.get(tree.text, REAL).random
    if tree.op in AVERAGES and tree.args[0].op == "given":
        return any(is_random(part, types) for part in tree.args[0].args[1:] if not is_event(part, types))
    parts = () if tree.op in AVERAGES else tree.args[:1] if tree.op == "under" else tree.args
    return any(is_random(arg, types) for arg in parts)


def is_event(tree: Node, types: Notation) -> bool:
    return (known_type(tree, types) or REAL).kind == "boolean"


def _averaged(tree: Node) -> Iterator[Node]:
    """The terms that have to be random for the formula to have a point."""

    def separate(parts: Sequence[Node]) -> Iterator[Node]:
        for part in parts:
            yield from separate(part.args) if part.op in ("given", "tuple", *CONNECTIVES) else [part]

    for part in tree.walk():
        if part.op in (*AVERAGES, "independent"):
            yield from separate(part.args)
        elif part.op == "property" and (word := NAMED.get(part.text)) and word.parameter and word.parameter.random:
            yield from separate(part.args[1:])


def _values(tree: Node, types: Notation) -> set[str]:
    """The symbols whose values enter the term, outside all means. Subscripts and functions do not count."""
    if tree.op == "sym":
        return {tree.text} if types.get(tree.text, REAL).kind in (*SCALARS, *ARRAYS, "boolean", "family") else set()
    parts = () if tree.op in AVERAGES else tree.args[:1] if tree.op in ("index", "slice", "under") else tree.args
    return set[str]().union(*(_values(part, types) for part in parts)) & tree.free


def lawless(trees: Sequence[Node], conclusions: Sequence[Node], types: Notation, fixed: set[str]) -> dict[str, bool]:
    """The symbols under a mean that are random with no law, and for each whether that is sure. The `fixed` are not."""
    sizes = {name for kind in types.values() for side in kind.shape for name in side.free}
    free = {name for tree in trees for name in tree.free} - fixed - sizes
    outside = set[str]().union(*(_values(tree, types) for tree in conclusions))
    defining = [tree for tree in trees if tree not in conclusions and tree.op == "eq" and _defined(tree)]
    values = {_defined(tree): _values(tree.args[1], types) for tree in defining}
    writer = Writer({name: node("tuple", *map(sym, value)) for name, value in values.items() if name not in value})
    terms = [writer.reach(_values(term, types)) & free for tree in trees for term in _averaged(tree)]
    random = {name for name, kind in types.items() if kind.random}
    found: dict[str, bool] = {}
    for rank, letters in enumerate(_RANDOM_LETTERS):
        known = random | found.keys()
        for term in terms:
            alone = known.isdisjoint(term)
            for name in sorted(term - known):
                copy = letter(name) in map(letter, known) and (is_capital(name) or name not in outside)
                plain = letters.fullmatch(letter(name)) and types.get(name, REAL).kind != "matrix"
                if copy or (plain and rank == 0) or (alone and letters.fullmatch(letter(name)) and name not in outside):
                    found[name] = True
                elif plain and rank == 1 and name not in outside:
                    found.setdefault(name, False)
    return found


def only_averaged(tree: Node, types: Notation) -> set[str]:
    """The symbols that stand under a mean and nowhere else, and are not the level in an event."""
    terms = list(_averaged(tree))
    levels = {side.text for term in terms if term.op in RELATIONS for side in term.args if side.op == "sym"}
    return (set[str]().union(*(_values(term, types) for term in terms)) & tree.free) - _values(tree, types) - levels


def events(trees: Sequence[Node], types: Notation) -> dict[str, Type]:
    """The letters whose probability is taken."""
    found = {}
    for part in (part for tree in trees for part in tree.walk() if part.op == "prob"):
        pending = list(part.args[0].args[:1] if part.args[0].op == "given" else part.args)
        pending += part.args[0].args[1:] if part.args[0].op == "given" and pending[0].op == "sym" else ()
        while pending:
            event = pending.pop()
            if event.op in (*CONNECTIVES, "cap", "cup", "complement", "setminus"):
                pending += event.args
            elif event.op == "sym" and event.text not in types:
                found[event.text] = replace(BOOLEAN, random=True)
    return found


def _defined(equation: Node) -> str:
    """The symbol that stands alone on the left, perhaps squared."""
    left = equation.args[0]
    left = left.args[0] if left.op == "pow" and left.args[1] == num(2) else left
    return left.text if left.op == "sym" else ""


def under_norm(name: str, trees: Sequence[Node]) -> Type:
    """A random symbol is a vector if a mean is taken of its norm or its transpose."""
    inside = [part for tree in trees for term in _averaged(tree) for part in term.walk()]
    shown = (arg for part in inside if part.op in ("norm", "inner", "transpose") for arg in part.args[:2])
    domains = {
        part.args[0] for tree in trees for part in tree.walk() if part.op == "maps" and part.args[1].op == "space"
    }
    shown = [*shown, *(part.args[1] for part in inside if part.op == "apply" and part.args[0] in domains)]
    return VECTOR if any(name in dict(_pushed(arg, VECTOR, {})) for arg in shown) else REAL
