"""Bounds up to a constant: the ratio of the sides has to stay bounded, however large or small the symbols get."""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from checks.language.tree import Node, node
from checks.reading import NEAR, wordset
from checks.reading.bench import Bench
from checks.reading.cases import Construal, Grounds, Suspicion
from checks.reading.link import Link
from checks.reading.loose import Looseness
from checks.reading.scaling import has_generic_constant, is_count, is_generic_constant
from checks.reading.screen.deck import Deal, normals
from checks.reading.screen.world import At, FloatWorld, NoValue
from checks.reading.setting import Setting, Types
from checks.reading.slips import Change

_ARITHMETIC = wordset("num const sym add neg mul div pow sqrt log min max")
_POINTS = 400


def is_telling(looseness: Looseness, change: Change) -> bool:
    """Whether so loose a relation can be wrong by this change. A rate cannot by a constant factor."""
    if looseness == "rate":
        return change.kind in ("exponent", "quotient")
    return looseness == "limit" and change.kind in ("sign", "constant", "exponent", "quotient", "transpose")


def absorbs(link: Link) -> bool:
    """Whether the larger side has a factor such as C, which the other lacks and the text has given no value."""
    if link.sign not in ("le", "ge") or link.looseness:
        return False
    small, large = (side.tree for side in link.sides[:: 1 if link.sign == "le" else -1])
    factor = large.args[0] if large.op == "mul" else large
    near = (fact for fact in link.scope.relations if fact.derived and link.step - fact.step < NEAR)
    earlier = any(factor.text in fact.body.free for fact in near)
    known = earlier or factor.text in small.free or link.scope.equations(factor)
    return is_generic_constant(factor) and factor.text[0] == "C" and not known


def _growth(world: FloatWorld, ratio: Node, sizes: list[str], scale: float) -> np.ndarray:
    """The logarithm of the ratio, where counts are large and the other sizes large or small."""
    values = {}
    for name in sizes:
        place = normals(world.deal, (name, "far"))
        place = np.where(normals(world.deal, (name, "near")) > 0.7, 0, np.abs(place) if is_count(name) else place)
        values[name] = 2 * np.exp(scale * place)
    found = world.measure(ratio, at=At({(name,): value for name, value in values.items()}))[0].ravel()
    return np.log(np.where((found > 0) & np.isfinite(found), found, np.nan))


def _ratio(bench: Bench) -> tuple[Construal, Node, list[str], FloatWorld] | None:
    """For sides that are plain arithmetic, with their sizes. Symbols in exponents are fixed, like the constants."""
    op, left, right = bench.link.compared
    parts = [part for side in (left[0], right[0]) for part in side.walk()]
    if op not in ("le", "ge", "eq") or any(part.op not in _ARITHMETIC for part in parts):
        return None
    fixed = {name for part in parts if part.op == "pow" for name in part.args[1].free}
    sizes = sorted({part.text for part in parts if part.op == "sym" and not is_generic_constant(part)} - fixed)
    if not sizes or not fixed.isdisjoint("ntT"):
        return None
    case, ratio = Construal(node(op, left[0], right[0]), Setting(Types())), node("div", left[0], right[0])
    world = FloatWorld(case.setting, Deal(_POINTS, 0.5, 0, seed=bench.worlds.first.seed), bench.worlds.meter)
    with suppress(NoValue):
        world.measure(ratio)
        return case, ratio, sizes, world
    return None


def bounded(bench: Bench) -> Grounds | None:
    if (found := _ratio(bench)) is None:
        return None
    case, ratio, sizes, world = found
    with suppress(NoValue):
        near, far = (_growth(world, ratio, sizes, scale) for scale in (12, 24))
        rise = {"le": far - near, "ge": near - far, "eq": np.abs(far - near)}[case.relation.op]
        if np.isfinite(rise).mean() > 0.9 and np.nanmax(rise) < 0.3:
            return Grounds(case, set(), _POINTS, positive=True)
    return None


def outgrowth(bench: Bench) -> Suspicion | None:
    """The smaller side outgrows the larger as one count grows, and all other sizes cancel: nothing could stop that."""
    link = bench.link
    if (found := _ratio(bench)) is None or not link.k or link.is_case or link.compared[0] == "eq":
        return None
    case, ratio, sizes, world = found
    shared = frozenset.intersection(*(side.free for side in case.relation.args))
    with suppress(NoValue):
        rises = {name: _growth(world, ratio, [name], 24) - _growth(world, ratio, [name], 12) for name in sizes}
        moving = [name for name, rise in rises.items() if not (np.abs(rise) < 1e-6).all()]
        if len(moving) == 1 and is_count(name := moving[0]) and name in shared and not has_generic_constant(ratio):
            capped = any(fact.kind == "upper" and not fact.body.free for fact in link.scope.about.get(name, ()))
            rise = rises[name] * (1 if case.relation.op == "le" else -1)
            if not capped and (rise > -1e-6).all() and np.median(rise) > 1:
                return Suspicion(
                    "free",
                    case,
                    link.sides[1],
                    reason=f"it fails once ${name}$ is large, whatever the other symbols are",
                )
    return None
