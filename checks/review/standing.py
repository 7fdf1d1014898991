"""Which of two versions of a link sits better with the rest of its text, where neither could be decided."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from checks.language.printer import latex
from checks.language.tree import Node, size
from checks.reading.bench import Bench
from checks.reading.cases import Worlds
from checks.reading.links import Link
from checks.reading.relations import Parsed, Side
from checks.reading.scaling import dimensionless

# A term of this size is not written twice by chance, within so many lines.
_TELLING, _LINES = 10, 90
_NEIGHBOURS = 30


class Preference(NamedTuple):
    """`reason` says what the worse version lacks."""

    for_old: bool
    reason: str


def _terms(tree: Node) -> Iterator[Node]:
    """Its parts, and the runs of neighbouring factors or summands in them."""
    for part in tree.walk():
        yield part
        count = len(part.args) if part.op in ("mul", "add") else 0
        yield from (part.with_args(part.args[i:j]) for i in range(count) for j in range(i + 2, count + 1))


class Version(NamedTuple):
    """A link, and all those of its document."""

    link: Link
    every: Sequence[Link]

    def chains(self) -> list[Parsed]:
        """Whatever their roles, the nearest first."""
        sections = dict.fromkeys(each.section for each in self.every)
        found = [chain for section in sections for chains in section.chains.values() for chain in chains]
        distances = {chain: abs(chain.chain.place(0).line - self.link.place.line) for chain in found}
        return sorted((chain for chain in found if distances[chain] <= _LINES), key=distances.__getitem__)

    def echo(self, own: Side, rival: Side) -> tuple[int, str]:
        """The size of the largest term that only this version has, and that the text has elsewhere too."""
        only = set(_terms(own.tree)) - set(_terms(rival.tree))
        others = (side for chain in self.chains() for side in chain.sides if side is not own and side.readings)
        found = [(size(term), latex(term), side) for side in others for term in only.intersection(_terms(side.tree))]
        count, term, side = max(found, key=lambda each: each[:2], default=(0, "", own))
        return count, f"line {side.place().line} has ${term}$"

    def unscaled(self) -> frozenset[str]:
        near = [relation for chain in self.chains()[:_NEIGHBOURS] for relation in chain.relations]
        return dimensionless([self.link.relation, *near])


def _differ(link: Link, old: Node, new: Node, seed: int) -> bool:
    """Whether the two sides have other values in every setting, and are not one term written in two ways."""
    bench = Bench(link, Worlds(seed))
    cases = [case for case in bench.cases("eq", [old], [new]) if not case.restated]
    return bool(cases) and not any(map(bench.agrees, cases))


def preference(earlier: Version, later: Version, seed: int) -> Preference | None:
    """Only for a change to one side."""
    old, new = earlier.link, later.link
    pairs = [(a, b) for a, b in zip(old.sides, new.sides, strict=True) if a.readings != b.readings]
    if len(pairs) != 1 or old.sign != new.sign or not all(side.readings for side in (*old.sides, *new.sides)):
        return None
    ((before, after),) = pairs
    if not _differ(new, before.tree, after.tree, seed) or not _differ(old, before.tree, after.tree, seed):
        return None
    scales = earlier.unscaled(), later.unscaled()
    if scales[0] < scales[1] or scales[1] < scales[0]:
        return Preference(scales[0] < scales[1], "its terms do not scale as those of the relations around it do")
    echoes = earlier.echo(before, after), later.echo(after, before)
    (worse, _), (better, where) = sorted(echoes)
    if better >= _TELLING and better >= 2 * worse:
        return Preference(echoes[0][0] > echoes[1][0], f"it departs from the text around it: {where}")
    return None
