"""The types of a section's symbols: what its words declare, what the mathematics implies, and what is usual."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from checks.language.facts import slot, slots
from checks.language.laws import LAWS, Role
from checks.language.tree import BINDERS, Node, conjuncts, num
from checks.reading.setting import ArrayShape, Types
from checks.reading.shapes import infer_shapes
from checks.reading.terms import is_capital

_CHANCE_OPS = frozenset({"expect", "var", "cov", "corr", "prob", "entropy", "information"})
_USUALLY_RANDOM = re.compile(r"(?:[XYZ]|\\epsilon|\\xi)'?(?:_.*)?")
_COVARIANCE = re.compile(r"\\(?:Sigma|Lambda|Omega)(?:_.|_\{(.)\1\})?")
_ROLES = {Role.CHANCE: "chance", Role.POSITIVE_CHANCE: "chance", Role.COUNT: "whole", Role.INTEGER: "whole"}
_ROLES |= dict.fromkeys((Role.POSITIVE, Role.INTENSITY, Role.VARIANCE, Role.FREEDOM), "positive")
_ROLES |= {Role.DEFINITE: "definite", Role.CHANCES: "simplex"}
MATRIX_TRAITS = frozenset({"symmetric", "definite", "orthogonal", "idempotent", "diagonal"})


@dataclass
class Declared:
    """`sides` has no size for a number, one for a vector and two for a matrix; a size that is not stated is None."""

    sides: dict[str, tuple[Node | None, ...]] = field(default_factory=dict)
    traits: dict[str, frozenset[str]] = field(default_factory=dict)

    def add(self, name: str, *traits: str) -> None:
        self.traits[name] = self.traits.get(name, frozenset()).union(traits)

    def copy(self) -> Declared:
        """For the next section, whose variables may have laws of their own."""
        return Declared(dict(self.sides), {name: found - {"identical"} for name, found in self.traits.items()})


def _leaves(tree: Node) -> Iterator[Node]:
    """The symbols and members in a term, without callees and indices."""
    if tree.op in ("sym", "index"):
        yield tree
    else:
        inside = (
            tree.args[-1:] if tree.op in ("sum", "prod", "sup", "inf") else tree.args[tree.op in ("apply", "density") :]
        )
        yield from (leaf for arg in inside for leaf in _leaves(arg))


def _complemented(terms: Iterable[Node]) -> Iterator[str]:
    """The symbols that are taken from 1."""
    for each in terms:
        if each.op == "add" and len(each.args) == 2 and each.args[0] == num(1) and each.args[1].op == "neg":
            yield slot(each.args[1].args[0])


def _implied(part: Node) -> Iterator[tuple[str, str]]:
    """Traits without which the term would have no value, or no meaning."""
    places: Sequence[Node] = ()
    if part.op in ("sum", "prod"):
        places = [side for each in conjuncts(part.args[1]) if each.op in ("le", "lt") for side in each.args]
        places = [side for side in places if side.free.isdisjoint(part.bound)]
    elif part.op in ("index", "slice", "prime"):
        places = part.args[1:]
    elif part.op in ("identity", "ones", "zeros", "space", "binom", "factorial"):
        places = part.args
    elif part.op == "law":
        for role, parameter in zip(LAWS[part.text].parameters.values(), part.args, strict=True):
            if role in _ROLES and (slot(parameter) or role == Role.VARIANCE):
                for name in (slot(leaf) for leaf in _leaves(parameter)):
                    yield name + "_" * (role == Role.CHANCES), _ROLES[role]
                    yield from [(name, "definite")] * (role == Role.VARIANCE and parameter.op == "sym")
    elif part.op == "add" and len(part.args) == 2 and part.args[1] in (num(-2), num(-3)):
        yield slot(part.args[0]), "large"
    elif part.op == "apply" and part.args[0].text.startswith("M_"):
        yield slot(part.args[1]), "small"  # a generating function may exist only near zero
    elif part.op in ("pos", "pinv") and part.args[0].op == "sym":
        yield slot(part.args[0]), "singular"
    elif part.op == "sim":
        subject = part.args[0].args[0] if part.args[0].op == "given" else part.args[0]
        yield slot(subject), "random"
        yield from [(slot(subject), "sign")] * (part.args[1].text == "rademacher")
    elif part.op in ("log", "pow", "sqrt") and (part.op != "pow" or part.args[1].op != "num"):
        yield from ((name, "chance") for name in _complemented(part.args[0].walk()))
    elif part.op == "div" and part.args[0].op == part.args[1].op == "log":
        yield slot(part.args[1].args[0]), "base"
    elif part.op in ("mul", "div"):
        yield from ((name, "share") for name in _complemented(part.args))
    for place in places:
        plain = all(each.op in ("sym", "index", "num", "add", "neg", "mul") for each in place.walk())
        yield from ((slot(leaf), "whole") for leaf in _leaves(place) if plain)


def _usually_random(part: Node, random: set[str], matrices: set[str]) -> set[str]:
    """What varies under P or E, if the text does not say."""
    names = {slot(leaf) for leaf in _leaves(part)}
    usual = {name for name in names if _USUALLY_RANDOM.fullmatch(name) and name not in matrices}
    inside = part.args[0].args if part.args[0].op == "given" else part.args
    alone = {slot(each) for each in inside if each.op in ("sym", "index")}
    if usual or alone or not random.isdisjoint(names):
        return usual | alone
    return {name for name in names if is_capital(name) or name.startswith(r"\widehat")}


def infer_types(trees: Sequence[Node], declared: Declared, *, arrays: bool = True) -> Types:
    shapes = infer_shapes(trees, declared.sides) if arrays else {}
    traits: dict[str, set[str]] = defaultdict(set, {name: set(found) for name, found in declared.traits.items()})
    parts = [part for tree in trees for part in tree.walk()]
    for name, trait in (pair for part in parts for pair in _implied(part)):
        traits[name].add(trait)
    for name in (name for shape in shapes.values() for name in _size_names(shape)):
        traits[name].add("whole")
    guessed = set(_guesses(parts, shapes, traits))
    for name, trait in guessed:
        traits[name].add(trait)
    used = frozenset().union(*map(slots, trees), *map(_size_names, shapes.values()))
    wholes = [name for name in sorted(used) if "whole" in traits[name] and not {"random", "chance"} & traits[name]]
    wholes = [name for name in wholes if name not in shapes]
    frozen = {name: frozenset(found) for name, found in traits.items() if name}
    return Types(shapes, frozen, frozenset(guessed), tuple(sorted(wholes, key=lambda name: name != "n")))


def _size_names(shape: ArrayShape) -> frozenset[str]:
    return slots(shape.rows) | slots(shape.columns or num(1))


def _guesses(
    parts: list[Node], shapes: dict[str, ArrayShape], traits: dict[str, set[str]]
) -> Iterable[tuple[str, str]]:
    matrices = {name for name, shape in shapes.items() if shape.columns}
    random = {name for name, found in traits.items() if "random" in found}
    random |= {name + "_" for name in random}
    for part in (part for part in parts if part.op in _CHANCE_OPS and part.args):
        bound = {name for each in part.walk() if each.op in BINDERS for name in each.bound}
        yield from ((name, "random") for name in _usually_random(part, random, matrices) - random - bound)
    flipped = {slot(part.args[0]) for part in parts if part.op == "transpose"}
    flipped |= {name for part in parts if part.op == "transpose" for name in slots(part) if name[0] in "ABCMQUWX"}
    for name in matrices:
        usual = name not in flipped or bool(_COVARIANCE.fullmatch(name))
        usual = usual and not re.search(r"_\{(\w)(?!\1)\w\}$", name)  # a block off the diagonal
        if usual and shapes[name].rows == shapes[name].columns and not MATRIX_TRAITS & traits[name] - {"symmetric"}:
            yield name, "definite"
