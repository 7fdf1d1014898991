"""The models in which the random symbols of a statement are tried."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from checks.language.statement import Statement
from checks.language.tree import RELATIONS, Node, conjuncts, node
from checks.search.maker import ENDLESS, Maker
from checks.search.strategies.probability.crowded import COUNTS
from checks.search.strategies.probability.demands import Easing, bounds_a_tail, is_eased
from checks.search.strategies.probability.dependent import Dependent
from checks.search.strategies.probability.independence import together
from checks.search.strategies.probability.variables import Variables
from checks.search.strategies.probability.vectors import LONGEST

_MOST_PARITIES = 12
_EASINGS: tuple[tuple[Easing, str], ...] = (("drift", "one-sided bounds"), ("radius", "bounds up to a radius"))
_ON_ALL_ATOMS = frozenset({"entropy", "information", "mass", "frozen", "sup", "inf", "sum"})


def _renamed(maker: Variables, model: str, weight: float) -> Variables:
    maker.model, maker.weight = model, weight
    return maker


def _conditional_only(usual: Variables, terms: Sequence[Node], free: Sequence[tuple[str, ...]]) -> frozenset[str]:
    """Symbols with laws of their own whose joint law is needed, and which are independent only given something else."""
    outright = replace(usual.freedom, splits=[split for split in usual.splits if not split.conditional])
    plain = [term for term in terms if not any(part.op == "given" for part in term.walk())]
    roots = {name for name in usual.named if not outright.ancestors[name]}
    return frozenset(name for pair in outright.sets(plain, 2) if pair not in free and roots >= {*pair} for name in pair)


def _is_about_tails(link: Node) -> bool:
    """Whether it says that something is finite, or takes a limit of chances alone at infinity."""
    ops = {part.op for part in link.walk()}
    limits = [part.args[2] for part in link.walk() if part.op == "limit" and "prob" in ops and "expect" not in ops]
    return node("const", text="inf") in (*link.args, *limits)


def _in_pairs(usual: Variables) -> list[str]:
    """The vectors with no law whose components are said to be unrelated two at a time."""
    said = (
        link for link in usual.links if link.op == "property" and link.text in ("pairwise independent", "uncorrelated")
    )
    subjects = (each.args[0] if each.op == "slice" else each for link in said for each in link.args[0].args)
    open_ = usual.lawless.difference(*(split.runs for split in usual.splits if not split.pairwise))
    return [each.text for each in subjects if each.text in open_ and len(usual.types[each.text].shape) == 1]


def _needs_many_outcomes(usual: Variables) -> bool:
    """Whether the conclusion looks at each atom of a law, or at the pairs of atoms of two."""
    parts = [part for part in usual.statement.conclusion.walk() if part.free & usual.lawless]
    events = (
        part for each in parts if each.op in ("prob", "indicator") for part in each.walk() if part.op in RELATIONS
    )
    pairs = usual.finite.parts == 2 and any(len(each.free & usual.lawless) > 1 for each in events)
    numbers = all(usual.types[name].kind in ("real", "integer") for name in usual.lawless)
    return numbers and usual.finite.parts in COUNTS and (pairs or any(part.op in _ON_ALL_ATOMS for part in parts))


def offer(statement: Statement) -> Iterator[Maker]:
    full = [each for each in statement.hypotheses if each.op == "property" and each.text == "of positive density"]
    usual = Variables(statement, {name: "logistic" for each in full for name in each.free} if full else {})
    if not usual.random:
        return
    yield usual
    plain = [link for link in usual.links if link not in usual.granted or link in usual.sure]
    terms = together([statement.conclusion, *plain], usual.random)
    pairs, triples = (usual.freedom.sets(terms, size) for size in (2, 3))
    triples = [each for each in triples if not set(combinations(each, 2)) <= set(pairs)]  # or else pairs will do
    if free := [each for each in (*pairs, *triples) if not usual.lawless.issuperset(each)]:
        yield Dependent(statement, free)
    if veiled := _conditional_only(usual, terms, pairs):
        yield _renamed(Dependent(statement, [], veiled), "conditional independence", 1.0)
    said = frozenset().union(*(split.names for split in usual.splits if not split.conditional))
    for names in [each for each in triples if (usual.lawless & said).issuperset(each)][:1]:
        yield _renamed(Variables(statement, parity=names), "pairwise independence", 1.0)
    for name in _in_pairs(usual)[:1]:
        parities = _renamed(Variables(statement, in_pairs=name), "parities", 0.4)
        parities.caps = {**parities.caps, **dict.fromkeys(usual.types[name].shape[0].free, _MOST_PARITIES)}
        yield parities
    shapes = [usual.types[name].shape for name in usual.lawless]
    if (
        [len(shape) for shape in shapes] == [1]
        and shapes[0][0].free
        and not (usual.splits or usual.exposed or _in_pairs(usual))
    ):
        wide = _renamed(Variables(statement, together=True), "long vectors", 0.5)
        wide.caps = {**wide.caps, **dict.fromkeys(shapes[0][0].free, LONGEST)}
        yield wide
    if any(bounds_a_tail(link) and link.free & usual.lawless for link in usual.links):
        yield _renamed(Variables(statement, extremal=True), "extremal tails", 0.5)
    for easing, model in _EASINGS:
        if any(is_eased(link, easing) and link.free & usual.lawless for link in usual.links):
            yield _renamed(Variables(statement, easing=easing), model, 0.5)
    if _needs_many_outcomes(usual):
        yield _renamed(Variables(statement, crowded=True), "many outcomes", 0.4)
    sizes = {name for each in usual.finite.runs for name in usual.types[each].shape[0].free}
    others = [kind for name, kind in usual.types.items() if name not in usual.finite.runs]
    if sizes and not (
        usual.finite.rest or usual.exposed or any(sizes & side.free for kind in others for side in kind.shape)
    ):
        long = _renamed(Variables(statement, long=True), "long samples", 0.6)
        long.caps = {**long.caps, **dict.fromkeys(sizes, ENDLESS)}
        yield long
    scalars = [name for name in usual.lawless if usual.types[name].kind == "real"]
    if scalars and any(map(_is_about_tails, conjuncts(statement.conclusion))):
        yield _renamed(Variables(statement, dict.fromkeys(sorted(scalars), "pareto")), "heavy tails", 0.5)
