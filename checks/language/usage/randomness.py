"""Which symbols are random, though they have no law."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from checks.language.notation import BOOLEAN, REAL, VECTOR, Notation, Type
from checks.language.tree import CONNECTIVES, RELATIONS, Node, node, num, sym
from checks.language.typecheck import ARRAYS, SCALARS, known_type
from checks.language.usage.arrays import pushed
from checks.language.usage.letters import is_capital, letter
from checks.language.vocabulary import NAMED
from checks.language.writing import Unfolder

AVERAGES = frozenset({"prob", "expect", "var", "cov", "corr", "entropy", "information"})
# Of the letters under a mean, those of the first row that has any are the random ones.
_RANDOM_LETTERS = (
    re.compile("[UVWXYZ]"),
    re.compile(r"[DGHQST]"),
    re.compile(r"\\(widehat|widetilde).*|\\(epsilon|xi|zeta)"),
    re.compile("[A-Z]"),
    re.compile("[guvwxyz]"),
)
# All that "independent" says of its subject.
_UNTOLD = replace(REAL, random=True)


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
        elif part.op == "mul" and part.args[0] == sym("E") and part.args[1].free & {*"XYZ"}:
            yield part.args[1]  # a mean without brackets, which the parser sees once it knows what is random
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
    free -= {name for name in free if name.endswith(("^*", "_*")) and not is_capital(name)}  # an optimum, or the truth
    outside = set[str]().union(*(_values(tree, types) for tree in conclusions))
    defining = [tree for tree in trees if tree not in conclusions and tree.op == "eq" and _defined(tree)]
    values = {_defined(tree): _values(tree.args[1], types) for tree in defining}
    writer = Unfolder({name: node("tuple", *map(sym, value)) for name, value in values.items() if name not in value})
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
                noisy = any(each.fullmatch(letter(other)) for other in term - {name} for each in _RANDOM_LETTERS[:3])
                first = plain and rank == 0 and alone and not (noisy and name in outside)
                design = noisy and types.get(name, REAL).kind == "matrix"
                if copy or first or (alone and letters.fullmatch(letter(name)) and name not in outside and not design):
                    found[name] = True
                elif plain and rank < 2 and name not in outside:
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
            elif event.op == "sym" and types.get(event.text, _UNTOLD) == _UNTOLD:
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
    shown = [arg for part in inside if part.op in ("norm", "inner", "transpose") for arg in part.args[:2]]
    domains = {
        part.args[0] for tree in trees for part in tree.walk() if part.op == "maps" and part.args[1].op == "space"
    }
    shown += [part.args[1] for part in inside if part.op == "apply" and part.args[0] in domains]
    return VECTOR if any(name in dict(pushed(arg, VECTOR, {})) for arg in shown) else REAL
