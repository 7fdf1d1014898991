"""The condition in "f is convex if ...": functions with the property may not all meet it the other way round."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import islice

from checks.language.facts import Fact
from checks.language.tree import MIRRORED
from checks.reading.bench import Bench
from checks.reading.cases import Construal, Grounds, Suspicion, Worlds
from checks.reading.link import Link
from checks.reading.screen.world import STAND_IN


def _holding(link: Link, worlds: Worlds) -> list[Grounds]:
    """In the plainest settings, and by what its own sentence says of the function."""
    bench = Bench(link, worlds)
    found = (bench.bounds(case, ()) for case in islice(bench.cases(*link.compared), 3) if _is_clear(link, case))
    return [
        support
        for support in found
        if support
        and STAND_IN not in support.seen
        and any(isinstance(each, Fact) and each.step == link.step for each in support.seen)
    ]


def _is_clear(link: Link, case: Construal) -> bool:
    """Whether the function curves only as this sentence says."""
    curvatures = {fact.body.text for fact in case.setting.facts if fact.kind == "trait"}
    return not case.restated and not {"convex", "concave"} <= curvatures | {*re.findall(r"\w+", link.sentence.text)}


def reversed_criterion(link: Link, worlds: Worlds) -> Suspicion | None:
    """A criterion that holds is not supported by that, since the text claims its converse."""
    mirror = replace(link, parsed=replace(link.parsed, signs=(MIRRORED[link.sign],)))
    if _holding(link, worlds) or not _holding(mirror, worlds):
        return None
    case = next(Bench(link, worlds).cases(*link.compared), None)
    reason = "the functions that it describes meet this condition the other way round"
    return Suspicion("reversed", case, link.sides[1], reason=reason) if case else None
