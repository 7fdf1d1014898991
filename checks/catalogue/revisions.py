"""Pairing the clauses of a document with those of an edition, and grouping those that have been rewritten."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import groupby

from checks.catalogue.clauses import Clause
from checks.catalogue.gists import Gist


@dataclass(eq=False)
class Revision:
    """Clauses that were, and the clauses in their place. Either side may be empty.

    `beside` has the labels in the rest of their sentences.
    """

    old: list[Gist] = field(default_factory=list)
    new: list[Clause] = field(default_factory=list)
    beside: list[str] = field(default_factory=list)

    @property
    def labels(self) -> list[str]:
        return [label for gist in self.old for label in gist.labels]


def unchanged(old: Sequence[Gist], new: Mapping[Clause, Gist]) -> dict[Clause, Gist]:
    """Those that are still in order, and then those that have moved."""
    clauses, keys = list(new), [gist.key for gist in new.values()]
    matcher = SequenceMatcher(None, [gist.key for gist in old], keys, autojunk=False)
    pairs = [(clauses[b + k], old[a + k]) for a, b, size in matcher.get_matching_blocks() for k in range(size)]
    # A display leaves no mark, so only its label tells two clauses apart that introduce one in the same words.
    same = {clause: gist for clause, gist in pairs if set(new[clause].labels) <= set(gist.labels)}
    taken = set(same.values())
    left = {(gist.key, *gist.labels[:1]): gist for gist in old if gist not in taken}
    left |= {(gist.key,): gist for gist in left.values() if gist.size > 3}
    for clause in (clause for clause in clauses if clause not in same):
        gist = left.get((new[clause].key, *new[clause].labels[:1]))
        if gist and gist not in taken:
            same[clause] = gist
            taken.add(gist)
    return same


def telling(gist: Gist) -> set[str]:
    return {*gist.senses, *(text for _, text in gist.marks if text[0] == "$")}


def _links(gist: Gist, candidates: Sequence[Clause], new: Mapping[Clause, Gist]) -> Iterator[Clause]:
    """The clauses that have its frame or its formulas, and then those that have most of what it still lacks."""
    mine = [c for c in candidates if set(new[c].labels) & set(gist.labels)]
    mine = mine or [c for c in candidates if gist.frame and c.frame == gist.frame][:1]
    has_formulas = any(text[0] == "@" for _, text in gist.marks) and mine
    others = [c for c in candidates if not (has_formulas and new[c].labels)]
    while True:
        lacking = telling(gist).difference(*(telling(new[clause]) for clause in mine))
        lacking = {sense for sense in lacking if not (mine and sense.startswith(("name:", "$")))}
        best = max(others, key=lambda clause: len(lacking & telling(new[clause])), default=None)
        if best is None or lacking.isdisjoint(telling(new[best])):
            break
        mine.append(best)
    yield from mine


def _grouped(old: Sequence[Gist], clauses: Sequence[Clause], new: Mapping[Clause, Gist]) -> list[Revision]:
    """The revisions of one stretch of text."""
    linked = {gist: list(_links(gist, clauses, new)) for gist in old}
    spare = [clause for clause in clauses if not any(clause in each for each in linked.values())]
    for gist in (gist for gist in old if not linked[gist]):
        linked[gist], spare = spare[:1], spare[1:]
    run = [Revision([], [clause]) for clause in spare]
    for gist, mine in linked.items():
        joined = [each for each in run if set(each.new) & set(mine)]
        members = {*mine, *(clause for each in joined for clause in each.new)}
        merged = Revision([*(g for each in joined for g in each.old), gist], [c for c in clauses if c in members])
        run = [*(each for each in run if each not in joined), merged]
    return run


def revisions(old: Sequence[Gist], new: Mapping[Clause, Gist], same: Mapping[Clause, Gist]) -> list[list[Revision]]:
    """By stretch of text. New clauses replace the lost ones whose labels they have, or that had the same neighbour."""
    clauses, kept, index = list(new), set(same.values()), {gist: k for k, gist in enumerate(old)}
    lost = [list(run) for present, run in groupby(old, kept.__contains__) if not present]
    stretches = [
        list(run) for present, run in groupby(range(len(clauses)), lambda k: clauses[k] in same) if not present
    ]
    homes: dict[int | None, list[Gist]] = {}
    for run in lost:
        labels = {label for gist in run for label in gist.labels}

        def fit(stretch: list[int], run: list[Gist] = run, labels: set[str] = labels) -> int:
            before = index[same[clauses[stretch[0] - 1]]] if stretch[0] else -1
            after = index[same[clauses[stretch[-1] + 1]]] if stretch[-1] + 1 < len(clauses) else len(old)
            shared = sum(label in labels for k in stretch for label in new[clauses[k]].labels)
            return 3 * shared + (before + 1 == index[run[0]]) + (after - 1 == index[run[-1]])

        best = max(stretches, key=fit, default=None)
        homes.setdefault(best[0] if best and fit(best) else None, []).extend(run)
    runs = [_grouped(homes.get(stretch[0], ()), [clauses[k] for k in stretch], new) for stretch in stretches]
    found = [revision for run in runs for revision in run]
    labelled = [(clause, gist.labels) for clause, gist in same.items()]
    labelled += [(clause, revision.labels) for revision in found for clause in revision.new]
    for revision in found:
        before, after = {gist.sentence for gist in revision.old}, {clause.sentence for clause in revision.new}
        revision.beside = [label for clause, labels in labelled if clause.sentence in after for label in labels]
        revision.beside += [label for gist in old if gist.sentence in before for label in gist.labels]
    return runs


def joined(run: Sequence[Revision], order: Sequence[Clause]) -> Revision:
    """All of a stretch as one revision."""
    new = sorted((clause for revision in run for clause in revision.new), key=order.index)
    return Revision([gist for each in run for gist in each.old], new, [label for each in run for label in each.beside])
