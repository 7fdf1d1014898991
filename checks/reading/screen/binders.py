"""Sums, products, extrema and quantifiers. Where the range is not known, a few generic members stand for it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np

from checks.language.facts import slot
from checks.language.tree import MIRRORED, ORDERS, Node, conjuncts, node, num, sym
from checks.reading.screen.algebra import truth
from checks.reading.screen.deck import Floats
from checks.reading.screen.optima import optimiser
from checks.reading.screen.symbols import ordinary, sizes
from checks.reading.screen.tables import points
from checks.reading.screen.world import (
    KINK,
    NUMERIC,
    STAND_IN,
    At,
    FloatWorld,
    Misshapen,
    NoValue,
    is_scalar,
    number,
    rule,
    whole,
)

_COMBINE = {"sum": np.add, "prod": np.multiply, "sup": np.fmax, "inf": np.fmin, "forall": np.fmin, "exists": np.fmax}
_EMPTY = {"sum": 0.0, "prod": 1.0, "sup": np.nan, "inf": np.nan, "forall": 1.0, "exists": 0.0}
_LONGEST, _SERIES = 40, 160


def _limits(name: str, conditions: Sequence[Node], later: Sequence[str]) -> dict[str, tuple[Node, bool]]:
    """The bounds above ("l") and below ("g"), each with whether it is strict."""
    found: dict[str, tuple[Node, bool]] = {}
    for each in conditions:
        if each.op == "in" and each.args[0] == sym(name):
            for part in each.args[1].walk():
                if part.op == "interval":
                    found |= {side: (end, False) for side, end in zip("gl", part.args, strict=True)}
        for subject, op, other in _both_ways(each):
            if subject == sym(name) and other.free.isdisjoint(later):
                found[op[0]] = other, op[1] == "t"
            elif subject == sym(name) and other.op == "sym":
                rest = [condition for condition in conditions if condition is not each]
                found = {side: end for side, end in _limits(other.text, rest, later).items() if side == op[0]} | found
    return found


def _both_ways(condition: Node) -> list[tuple[Node, str, Node]]:
    if condition.op not in ORDERS:
        return []
    left, right = condition.args
    return [(left, condition.op, right), (right, MIRRORED[condition.op], left)]


def _extent(world: FloatWorld, name: str, body: Node) -> int | None:
    """How many members the index picks from, if it subscripts anything."""
    uses = [
        (part, k) for part in body.walk() if part.op == "index" for k, at in enumerate(part.args[1:]) if name in at.free
    ]
    for use, axis in uses:
        if (array := slot(use.args[0])) in world.types.shapes and axis < 2:
            return sizes(world, array)[axis]
    for part in (
        part for part in body.walk() if part.op in ("singular", "eigenvalue") and part.args[1:] == (sym(name),)
    ):
        return min(sizes(world, slot(part.args[0])))
    if not uses:
        return None
    return whole(world.value(sym("n"), world.root)) if "n" in world.types.wholes else 3


def _is_tabled(world: FloatWorld, name: str, body: Node) -> bool:
    """Whether the symbol is the variable of a generic mass function, whose support is then its range."""
    calls = [
        part
        for part in body.walk()
        if part.op == "density" or (part.op == "apply" and world.has(part.args[0].text, "density"))
    ]
    own = [call for call in calls if sym(name) in (call.args[1].args if call.op == "density" else call.args[1:])]
    return any(("value", call) not in world.facts and ("definition", slot(call)) not in world.facts for call in own)


def _spokesman(world: FloatWorld, name: str, conditions: Sequence[Node]) -> str:
    """A set has the same members whichever letter runs through it."""
    regions = [each.args[1] for each in conditions if each.op == "in" and each.args[0] == sym(name)]
    return world.once((*regions, sizes(world, name)), lambda: name) if regions else name


def _members(world: FloatWorld, tree: Node, k: int, at: At) -> Iterator[tuple[object, Floats]]:
    """The values of one bound symbol, each after a label that tells it from the others."""
    name, conditions = tree.bound[k], conjuncts(tree.args[1])
    for each in conditions:
        if (
            each.op == "in"
            and each.args[0] == sym(name)
            and each.args[1].op == "set"
            and all(member.op != "dots" for member in each.args[1].args)
        ):
            yield from ((member, world.value(member, at)) for member in each.args[1].args)
            return
    ends, extent = _limits(name, conditions, tree.bound[k:]), _extent(world, name, tree.args[2])
    if tree.op == "sum" and _is_tabled(world, name, tree.args[2]):
        ends, extent = {}, None
    counted = tree.op in ("sum", "prod", "array") or extent is not None or name in (*world.types.wholes, *"ijk")
    low, high = (world.value(ends[side][0], at) if side in ends else None for side in "gl")
    if counted and (extent is not None or (low is not None and high is not None)):
        first = 1 if low is None else whole(np.ceil(low)) + ends["g"][1]
        if high is not None and np.isinf(high).all():
            world.seen.add(STAND_IN)
            high = number(5)
        last = extent or 0 if high is None else whole(np.floor(high)) - (ends["l"][1] and bool((high % 1 == 0).all()))
        if last - first > _LONGEST:
            raise NoValue("it takes too much work")
        yield from ((index, number(index)) for index in range(first, last + 1))
    elif tree.op in ("sum", "prod"):
        yield from ((("point", j), point) for j, point in enumerate(points(world, (name,), at)))
    else:
        world.seen.add(STAND_IN)
        # The symbol's own value is a member, so that a supremum bounds its term.
        for copy in ("", " 1", " 2"):
            value = ordinary(world, (_spokesman(world, name, conditions) if copy else name,), copy)
            yield copy, np.clip(value, -np.inf if low is None else low, np.inf if high is None else high)


def _terms(world: FloatWorld, tree: Node, k: int, at: At) -> Iterator[Floats]:
    if k < len(tree.bound):
        for label, member in _members(world, tree, k, at):
            yield from _terms(world, tree, k + 1, at.given({(tree.bound[k],): member}, (tree.bound[k], label)))
        return
    value = (truth if tree.op in ("forall", "exists") else FloatWorld.value)(world, tree.args[2], at)
    for condition in () if _is_tabled(world, tree.bound[0], tree.args[2]) else conjuncts(tree.args[1]):
        if _filters(tree, condition):
            with world.watching(quietly=True) as seen:
                value = np.where(truth(world, condition, at) > 0, value, _EMPTY[tree.op])
            world.seen |= seen - {KINK}
    yield value


def _filters(tree: Node, condition: Node) -> bool:
    """Whether the condition has to be tested. A set that indices run through selects some; any other is the range."""
    if condition.op in ("in", "notin"):
        indexes = any(part.op == "index" and not part.free.isdisjoint(tree.bound) for part in tree.args[2].walk())
        return indexes and condition.args[1].op not in ("domain", "cap", "space")
    simple = all(side.op == "sym" or side.free.isdisjoint(tree.bound) for side in condition.args)
    return (
        tree.op != "array"
        and condition.op in (*ORDERS, "ne", "eq")
        and (tree.op in ("sum", "prod") or (simple and len(tree.bound) > 1))
    )


def _series(world: FloatWorld, tree: Node, at: At) -> Floats | None:
    """An infinite sum whose terms die out."""
    name, ends = tree.bound[0], _limits(tree.bound[0], conjuncts(tree.args[1]), tree.bound)
    if "g" not in ends or ("l" in ends and ends["l"][0].text != "inf") or _extent(world, name, tree.args[2]):
        return None
    first = world.value(ends["g"][0], at) + ends["g"][1]
    try:
        terms = world.value(tree.args[2], at.given({(name,): first + at.along(range(_SERIES))}, axis=True))
    except NoValue:
        terms = number(np.nan)
    terms = terms * at.along(np.ones(_SERIES))
    terms[_SERIES // 2 :] = np.nan_to_num(terms[_SERIES // 2 :], nan=0.0)
    total = terms.sum(axis=0)
    settled = np.abs(terms[_SERIES // 2 - 10 :]).max(axis=0) < 1e-8 * np.abs(total)
    if settled.mean() > 0.2:
        world.seen.add(NUMERIC)
        return np.where(settled, total, np.nan)
    world.seen.add(STAND_IN)
    steps = (at.given({(name,): first + step}) for step in range(4))
    return reduce(np.add, (world.value(tree.args[2], inner) for inner in steps))


def _best(world: FloatWorld, tree: Node, at: At) -> Floats | None:
    name = tree.bound[0]
    if name in (*world.types.wholes, *"ijk") or _extent(world, name, tree.args[2]):
        return None
    ends = _limits(name, conjuncts(tree.args[1]), tree.bound)
    low, high = (world.value(ends[side][0], at) if side in ends else None for side in "gl")
    return optimiser(world, tree, low, high, at)


@rule(*_COMBINE)
def _binder(world: FloatWorld, tree: Node, at: At) -> Floats:
    with world.watching(quietly=True) as seen:
        result = _series(world, tree, at) if tree.op == "sum" and len(tree.bound) == 1 else None
        if tree.op in ("sup", "inf") and (best := _best(world, tree, at)) is not None:
            result = world.value(tree.args[2], at.given({(tree.bound[0],): best}))
        if result is None:
            terms = list(_terms(world, tree, 0, at)) or [number(_EMPTY[tree.op])]
            if len({term.shape[-2:] for term in terms}) > 1:
                raise Misshapen("the terms of a sum differ in shape")
            result = reduce(_COMBINE[tree.op], terms)
    world.seen |= seen - {(name,) for name in tree.bound}
    if tree.op not in ("sum", "prod"):
        world.seen.add(KINK)
    return result


@rule("argmin", "argmax")
def _optimiser(world: FloatWorld, tree: Node, at: At) -> Floats:
    """If it is not known, the best of a few generic members, which a monotone change of the objective keeps."""
    if (best := _best(world, tree, at)) is not None:
        return best
    world.seen.add(STAND_IN)
    name, sign = tree.bound[0], 1 if tree.op == "argmax" else -1
    members = [ordinary(world, (name,), f" {k}") for k in range(6)]
    scores = at.stacked([sign * world.value(tree.args[2], at.given({(name,): member})) for member in members])
    if scores.shape[-2:] != (1, 1):
        raise Misshapen("an objective is an array")
    return np.sum(at.stacked(members) * (scores == np.max(scores, axis=0)), axis=0)


@rule("array", "slice")
def _listed(world: FloatWorld, tree: Node, at: At) -> Floats:
    """A vector or a matrix that is written with dots."""
    if tree.op == "slice":
        first, last = (whole(world.value(end, at)) for end in tree.args[1:])
        entries = [world.value(node("index", tree.args[0], num(k)), at) for k in range(first, min(last, _LONGEST) + 1)]
    else:
        with world.watching(quietly=True) as seen:
            entries = list(_terms(world, tree, 0, at))
        world.seen |= seen - {(name,) for name in tree.bound}
    if not entries or not all(map(is_scalar, entries)):
        return world.stand_in(tree, at)
    rows = len(list(_members(world, tree, 0, at))) if len(tree.bound) > 1 else len(entries)
    joined = np.concatenate(np.broadcast_arrays(*entries), axis=-1)
    return joined.reshape(*joined.shape[:-2], rows, -1)
