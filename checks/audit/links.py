"""Planting slips in the links that hold, in notes that have no catalogue."""

from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest
from typing import Any

from checks.checking.notes import Judged, judge_links
from checks.language.mutations import Mutation, put, slips, written
from checks.options import Options
from checks.reading.links import Link

_SLIPS_IN_A_LINK = 6
_VERDICTS = {"refuted": "refuted", "suspect": "suspect", "holds": "supported"}


def _planted(link: Link) -> Iterator[tuple[int, Mutation]]:
    """One of each kind before a second of any."""
    found = [(k, slip) for k in (1, 0) if link.sides[k].readings for slip in slips(link.sides[k].tree)]
    kinds = [list(same) for _, same in groupby(sorted(found, key=lambda each: each[1].kind), lambda each: each[1].kind)]
    yield from [each for turn in zip_longest(*kinds) for each in turn if each][:_SLIPS_IN_A_LINK]


def link_mutants(judged: Sequence[Judged], options: Options) -> list[dict[str, Any]]:
    """A mutant that fails but raises no alarm is undecided."""
    holding = [(each.link, each.entry) for each in judged if each.state == "holds" and each.entry]
    chosen = [(link, entry) for link, entry in holding if not options.only or entry.id in options.only]
    planted = [(link, entry, k, slip) for link, entry in chosen for k, slip in _planted(link)]
    mutants = [link.with_side(k, put(link.sides[k].tree, slip.path, slip.new)) for link, _, k, slip in planted]
    return [
        {
            "claim": entry.id,
            "file": entry.file,
            "line": entry.line,
            "kind": slip.kind,
            "formula": written(link.sides[k].text, link.sides[k].tree, slip, {}),
            "verdict": _VERDICTS.get(outcome.state, "undecided"),
        }
        for (link, entry, k, slip), outcome in zip(planted, judge_links(mutants, options, apart=True), strict=True)
    ]
