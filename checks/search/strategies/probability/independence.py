"""What the hypotheses say about independence, and so which symbols are free to depend on each other."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from checks.language.laws.arguments import AVERAGES, OF_LAWS, exposed
from checks.language.laws.densities import DIVERGENCES
from checks.language.notation import Notation
from checks.language.tree import Node, node


@dataclass(frozen=True)
class Split:
    """By the `hypothesis`, the `groups` are independent, as are the components of the `runs`.

    That holds only two at a time if it is `pairwise`. With `alike`, they also have one law.
    """

    hypothesis: Node
    groups: tuple[frozenset[str], ...]
    runs: frozenset[str]
    pairwise: bool = False
    alike: bool = False
    conditional: bool = False

    @property
    def names(self) -> frozenset[str]:
        return frozenset().union(*self.groups)

    def parts(self, names: Sequence[str]) -> bool:
        """Whether it holds all these symbols, and not in one group."""
        covered = self.names.issuperset(names) and not (self.pairwise and len(names) > 2)
        return covered and not any(group.issuperset(names) for group in self.groups)


def split_of(hypothesis: Node, random: frozenset[str], types: Notation) -> Split | None:
    relation = hypothesis.args[2] if hypothesis.op == "forall" else hypothesis
    if relation.op == "independent":
        conditional = relation.args[0].op == "given"
        subjects = relation.args[0].args[0] if conditional else node("tuple", *relation.args)
        terms, words = subjects.args if subjects.op == "tuple" else (subjects,), ""
    elif relation.op == "property" and relation.text in ("independent", "iid", "pairwise independent"):
        terms, words, conditional = relation.args[0].args, relation.text, False
    else:
        return None
    arrays = {name for name in random if types[name].shape}
    groups = [(term.args[0] if term.op in ("slice", "index") else term).free & random for term in terms]
    runs = {name for term in terms if term.op == "slice" or len(terms) == 1 for name in term.free & arrays}
    runs |= {name for a, b in combinations(terms, 2) if a.op == b.op == "index" for name in a.free & b.free & arrays}
    distinct = tuple(dict.fromkeys(groups))
    plain = len(distinct) == len(groups) or all(term.op in ("index", "slice") for term in terms)
    if not (plain and all(distinct) and sum(map(len, distinct)) == len(frozenset().union(*distinct))):
        return None
    return Split(hypothesis, distinct, frozenset(runs), words.startswith("pairwise"), words == "iid", conditional)


def _summands(tree: Node, random: frozenset[str]) -> Iterator[Node]:
    """The terms whose means give that of the tree, by linearity."""
    varying = [arg for arg in tree.args if exposed(arg, random)]
    if tree.op in ("add", "neg", "transpose", "tr", "matrix") or (tree.op == "mul" and len(varying) == 1):
        yield from (each for arg in varying for each in _summands(arg, random))
    elif (tree.op == "sum" and varying == [tree.args[2]]) or (tree.op == "div" and varying == [tree.args[0]]):
        yield from _summands(varying[0], random)
    elif tree.op != "sym" or tree.text in random:
        yield tree


def together(trees: Sequence[Node], random: frozenset[str]) -> list[Node]:
    """The terms of which the trees need the joint law of all the symbols."""
    found = []
    for part in (part for tree in trees for part in tree.walk()):
        if part.op == "expect" and part.args[0].op != "given":
            found += [each for each in _summands(part.args[0], random) if each.op != "sym"]
        elif part.op in AVERAGES | OF_LAWS - {*DIVERGENCES, "eqlaw"}:
            found.append(node("tuple", *part.args))
        elif part.op in ("sim", "eqlaw"):
            found += part.args[: 1 if part.op == "sim" else 2]
    return found


def _visible(tree: Node) -> Iterator[Node]:
    """The uses of symbols, whole or by component, that no mean inside the tree takes."""
    if tree.op == "sym" or (tree.op == "index" and tree.args[0].op == "sym"):
        yield tree
    elif tree.op not in AVERAGES or tree.args[0].op == "given":
        for arg in tree.args:
            yield from (node("tuple", use) if use.free & {*tree.bound} else use for use in _visible(arg))


@dataclass(frozen=True)
class Freedom:
    """`ancestors` has, for each symbol, the random symbols that its law is given in terms of."""

    splits: Sequence[Split]
    ancestors: Mapping[str, frozenset[str]]
    runs: frozenset[str]

    def _tied(self, names: Sequence[str]) -> bool:
        if any(a in self.ancestors[b] for a in names for b in names):
            return True
        for split in self.splits:
            groups = [group.union(*(self.ancestors.get(name, ()) for name in group)) for group in split.groups]
            own = [group.difference(*(other for other in groups if other is not group)) for group in groups]
            if Split(split.hypothesis, tuple(own), split.runs, split.pairwise).parts(names):
                return True
        return False

    def sets(self, terms: Sequence[Node], size: int) -> list[tuple[str, ...]]:
        """The sets of so many variables in one term that may be dependent. A run's name repeats for its components."""
        found: list[tuple[str, ...]] = []
        for term in terms:
            uses = set(_visible(term))
            names = sorted({name for use in uses for name in use.free} & self.ancestors.keys())
            found += [each for each in combinations(names, size) if not self._tied(each)]
            for name in self.runs.intersection(names):
                own = [use for use in uses if name in use.free]
                split = any(name in each.runs and not (each.pairwise and size > 2) for each in self.splits)
                found += [(name,) * size] * (not split and (len(own) > 1 or own[0].op != "index"))
        return sorted(set(found))

    def cluster(self, start: Sequence[str], among: Sequence[str]) -> frozenset[str]:
        """These and further symbols, any two of which may be dependent."""
        names = set(start)
        for name in among:
            if not any(self._tied((name, other)) for other in names - {name}):
                names.add(name)
        return frozenset(names)

    def loose(self, name: str) -> bool:
        """Whether the components of a run may be dependent."""
        return name in self.runs and not any(name in split.runs for split in self.splits)
