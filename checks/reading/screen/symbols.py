"""The values of symbols and of their members: bound, defined, or else drawn as ordinary as their types allow."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from checks.language.facts import Fact, slot
from checks.language.tree import Node, num
from checks.reading.screen.deck import Floats
from checks.reading.screen.world import At, Drawn, FloatWorld, Key, NoValue, is_scalar, number, rule, whole
from checks.reading.setting import ArrayShape

_RIGID = ("orthogonal", "idempotent", "simplex", "unit")
_LARGE = re.compile(r"[nNTM]|n_[^0-9]")
_RUNNING = re.compile(r"[ijlst]|\\ell")
# The values of whole numbers on even and odd turns: large sizes, then small ones, then free indices.
_WHOLES = (((4, 5), (2, 3), (2, 1)), ((5, 4), (3, 2), (1, 2)))
# On the turns after this one, they grow.
FURTHER = 8
# The random variable on which every function with a hat rests.
SAMPLE: Key = ("any sample",)


def slot_of(key: Key) -> str:
    return key[0] + "_" * (len(key) - 1)


def key_of(world: FloatWorld, tree: Node, at: At) -> Key | None:
    """Which symbol or member the tree is, if it is one."""
    if tree.op == "sym":
        return (tree.text,)
    if tree.op == "index" and tree.args[0].op == "sym":
        return (tree.args[0].text, *(whole(world.value(place, at)) for place in tree.args[1:]))
    return None


def sizes(world: FloatWorld, name: str) -> tuple[int, int]:
    shape = world.types.shapes.get(name)
    return world.once(shape, lambda: _measured(world, shape)) if shape else (1, 1)


def _measured(world: FloatWorld, shape: ArrayShape) -> tuple[int, int]:
    with world.watching(quietly=True):
        rows, columns = (whole(world.value(side, world.root)) for side in (shape.rows, shape.columns or num(1)))
    if not (0 < rows <= 30 and 0 < columns <= 30):
        raise NoValue("an array is too large")
    return rows, columns


def instantiated(fact: Fact, indices: Sequence[int], at: At) -> At | None:
    """With the indices of the fact's head bound so that it speaks of this member. None before a recursion starts."""
    values: dict[Key | Node, Floats] = {}
    for pattern, index in zip(
        fact.pattern[0] if fact.kind == "definition" else fact.head.args[1:], indices, strict=False
    ):
        step = int(pattern.args[1].text) if pattern.op == "add" else 0
        if (step or slot(fact.head) in fact.mentions) and index < 1 + bool(step):
            return None
        values[((pattern.args[0] if step else pattern).text,)] = number(index - step)
    return at.given(values, (fact, *indices)) if values else at


def lookup(world: FloatWorld, key: Key, at: At) -> Floats:
    name, indices, own = key[0], key[1:], slot_of(key)
    if key in at.values:
        world.seen.add(key)
        return at.values[key]
    if (
        indices
        and own not in world.types.shapes
        and _is_made_whole(world, name, at)
        and (found := entry(lookup(world, (name,), at), indices)) is not None
    ):
        return found
    if (fact := world.facts.get(("definition", own))) and (inner := instantiated(fact, indices, at)):
        world.seen.add(fact)
        return _patched(world, key, world.value(fact.pattern[1], inner), at)
    rows, columns = sizes(world, own)
    if not indices and rows * columns > 1 and _is_made_of_entries(world, name):
        entries = [(i + 1, j + 1)[: 1 + (columns > 1)] for i in range(rows) for j in range(columns)]
        values = np.broadcast_arrays(*(lookup(world, (name, *place), at) for place in entries))
        if all(map(is_scalar, values)):
            world.seen.add(key)
            return np.concatenate(values, axis=-1).reshape(*values[0].shape[:-2], rows, columns)
    world.seen.add(key)
    return _patched(world, key, ordinary(world, key), at)


def _is_made_of_entries(world: FloatWorld, name: str) -> bool:
    if ("law", name) in world.facts or name + "_" in world.types.shapes or world.has(name, "unit"):
        return False
    return not world.types.shapes[name].columns or ("definition", name + "__") in world.facts


def _is_made_whole(world: FloatWorld, name: str, at: At) -> bool:
    """Whether the members of a symbol are read off its own value."""
    if (name,) in at.values or ("definition", name) in world.facts:
        return True
    return name in world.types.shapes and not _is_made_of_entries(world, name)


def entry(value: Floats, indices: Sequence[int]) -> Floats | None:
    if value.shape[-2] == 1:
        value = value.swapaxes(-1, -2)
    if is_scalar(value) or len(indices) != 1 + (value.shape[-1] > 1):
        return None
    i, j = (*indices, 1)[:2]
    return value[..., i - 1 : i, j - 1 : j] if 0 < i <= value.shape[-2] and 0 < j <= value.shape[-1] else None


def _patched(world: FloatWorld, key: Key, value: Floats, at: At) -> Floats:
    """An array with those entries that are bound, as under a derivative in one of them."""
    for other, bound in at.values.items() if len(key) == 1 and not is_scalar(value) else ():
        if isinstance(other, tuple) and other[0] == key[0] and entry(value, other[1:]) is not None and is_scalar(bound):
            chosen = np.zeros(value.shape[-2:], dtype=bool)
            chosen[other[1] - 1, (*other[2:], 1)[0] - 1] = True
            value = np.where(chosen, bound, value)
            world.seen.add(other)
    return value


def ordinary(world: FloatWorld, key: Key, copy: str = "") -> Floats:
    """A value that the symbol may have. Each `copy` is another one."""
    value = world.once((key, copy), lambda: _ordinary(world, key, copy))
    if not world.deal.rounded or any(world.has(slot_of(key), trait) for trait in _RIGID):
        return value
    return np.where(np.abs(value) < 0.1, value.round(2), value.round(1))


def _ordinary(world: FloatWorld, key: Key, copy: str) -> Floats:
    own, drawn = slot_of(key), (key[0] + copy, *key[1:])
    rows, columns = sizes(world, own)
    if columns > 1:
        return _matrix(world, own, world.drawn(drawn, rows, columns))
    if own in world.types.wholes:
        return number(_whole(world, key) + len(copy))
    if world.has(own, "sign"):
        return np.sign(world.drawn(drawn, rows))
    if len(key) == 2 and world.has(own, "simplex") and key[1] <= (size := sizes(world, key[0])[0]) > 1:
        weights = [np.exp(world.drawn((drawn[0], k + 1)) / 2) for k in range(size)]
        return weights[key[1] - 1] / sum(weights)
    raw = world.drawn(drawn, rows)
    estimate = key == SAMPLE or own.startswith(r"\widehat")
    if world.deal.frozen and len(key) == rows == 1 and not (copy or estimate or world.has(own, "random")):
        raw = raw[:1]
    value = _between(world, key, raw)
    if len(key) == 2 and world.has(key[0], "sparse") and key[1] == sizes(world, key[0])[0]:
        return value * 0
    if rows > 1 and world.has(own, "unit"):
        return value / np.linalg.norm(value, axis=-2, keepdims=True)
    return on_support(value) if rows > 1 and world.has(own, "sparse") else value


def on_support(vector: Floats) -> Floats:
    """A set of indices has all of them but the last."""
    return vector * (np.arange(vector.shape[-2]) < vector.shape[-2] - 1)[:, None]


@rule("subvector")
def _subvector(world: FloatWorld, tree: Node, at: At) -> Floats:
    """It keeps its length, with zeros elsewhere."""
    if is_scalar(value := world.value(tree.args[0], at)):
        return world.stand_in(tree, at)
    return value - on_support(value) if tree.args[1].op == "complement" else on_support(value)


def _bound(world: FloatWorld, kind: str, key: Key) -> Floats | None:
    fact = world.fact(kind, slot_of(key))
    inner = fact and instantiated(fact, key[1:], world.root)
    return world.value(fact.body, inner) if fact and inner else None


def _between(world: FloatWorld, key: Key, raw: Floats) -> Floats:
    """Within its bounds, and positive where they leave the choice."""
    own, spread = slot_of(key), world.deal.spread
    low, high = (_bound(world, kind, key) for kind in ("lower", "upper"))
    size, share = (0.1 if world.has(own, "small") else 1.3) * np.exp(spread * raw), expit(2 * spread * raw)
    if (world.has(own, "chance") or world.has(own, "share")) and (low is None or high is None):
        low, high = (number(end) if known is None else known for known, end in ((low, 0), (high, 1)))
    of_array = own in world.types.shapes or key[0] in world.types.shapes
    signed = world.fact("trait", f"{own} signed")
    if signed and (earlier := world.facts.get(("lower", own))) and earlier.step < signed.step:
        low = None
    low = number(1) if low is None and world.has(own, "base") else low
    free = (world.deal.signed or (world.deal.frozen and of_array)) and not world.has(own, "positive")
    if len(raw) == 1 and world.deal.frozen:
        # A parameter stays frozen, though what bounds it may vary.
        low, high = (None if end is None or len(end) > 1 else end for end in (low, high))
        high = None if low is not None and high is not None and (high <= low).any() else high
        for kind, end in (("lower", low), ("upper", high)) if world.deal.frozen == "edge" else ():
            if end is not None and (fact := world.facts.get((kind, own))) and fact.body.free and fact.body.op != "sym":
                return end
    if low is None and high is None and world.deal.frozen and signed:
        return size * (-1) ** world.deal.turn
    free = free or (world.deal.spread > 2 and signed is not None)
    if high is None:
        sign = np.sign(world.fixed(key, "sign", rows=raw.shape[-2])) if free and low is None else 1
        return sign * size if low is None else low + size
    if low is None:
        return high - size if free else np.where(high > 0, high * share, high - size)
    return np.where(high > low, low + (high - low) * share, np.nan)


def is_taken_as_positive(world: FloatWorld, met: object) -> bool:
    """Whether it is a number that ordinary instances make positive, though the text leaves its sign open."""
    if not isinstance(met, Drawn) or met.rows * met.columns > 1 or (met.key, "") not in world.root.made:
        return False
    own, traits = slot_of(met.key), world.types.traits
    stated = ("lower", own) in world.facts or not {"positive", "chance", "sign"}.isdisjoint(traits.get(own, ()))
    return not stated and met.key[0] not in world.types.shapes


def _whole(world: FloatWorld, key: Key) -> int:
    name, own = key[0], slot_of(key)
    group = 0 if _LARGE.fullmatch(name) and len(key) == 1 else 2 if _RUNNING.fullmatch(name) else 1
    peers = [each for each in world.types.wholes if bool(_LARGE.fullmatch(each)) == (group == 0)]
    peers = [each for each in peers if bool(_RUNNING.fullmatch(each)) == (group == 2)]
    rank = peers.index(own) if own in peers else 0
    # Symbols that coincide on one turn differ on the other.
    value = _WHOLES[world.deal.turn % 2][group][(rank + sum(key[1:]) + world.deal.turn % 2 * (rank // 2)) % 2]
    value += 2 * (group == 1 and world.has(own, "large")) + max(world.deal.turn - FURTHER, 0) * (1 + rank % 2)
    value = min(value, world.deal.largest)
    low, high = (_bound(world, kind, key) for kind in ("lower", "upper"))
    if high is not None and np.isfinite(high).all() and high.size == 1:
        value = min(value, int(np.floor(high.item())))
    if low is not None and np.isfinite(low).all() and low.size == 1 and value < low.item():
        value = int(np.ceil(low.item())) + world.deal.turn % 2
    return value


def _matrix(world: FloatWorld, name: str, raw: Floats) -> Floats:
    rows, columns = raw.shape[-2:]
    order = ("diagonal", "orthogonal", "idempotent", "definite", "symmetric")
    traits, eye = next(([each] for each in order if world.has(name, each)), []), np.eye(rows, columns)
    if "diagonal" in traits:
        return eye * np.exp(raw / 2)
    if "orthogonal" in traits:
        left, _, right = np.linalg.svd(raw, full_matrices=False)
        turned = left @ right
        # A reflection of the plane is symmetric, and would hide a misplaced transpose.
        return turned if raw.shape[-2:] != (2, 2) else turned * np.linalg.det(turned)[..., None, None].round() ** [0, 1]
    if rows != columns:
        return raw
    if "idempotent" in traits:
        basis = np.linalg.qr(raw)[0][..., :-1]
        return basis @ basis.swapaxes(-1, -2)
    if "definite" in traits and world.has(name, "singular"):  # as one is whose pseudoinverse is taken
        return raw[..., 1:] @ raw[..., 1:].swapaxes(-1, -2) / rows
    if "definite" in traits:
        return (raw @ raw.swapaxes(-1, -2) / rows + eye / 2) * np.exp(world.deal.spread * raw[..., :1, -1:])
    return (raw + raw.swapaxes(-1, -2)) / 2 if "symmetric" in traits else raw / 2 + eye


@rule("sym")
def _symbol(world: FloatWorld, tree: Node, at: At) -> Floats:
    return lookup(world, (tree.text,), at)


@rule("index")
def _member(world: FloatWorld, tree: Node, at: At) -> Floats:
    try:
        indices = [whole(world.value(place, at)) for place in tree.args[1:]]
    except NoValue:
        places = [world.value(place, at) for place in tree.args[1:]]
        if (fact := world.fact("definition", slot(tree))) and all(each.op == "sym" for each in fact.head.args):
            names = [(each.text,) for each in fact.head.args[1:]]
            return world.value(fact.body, at.given(dict(zip(names, places, strict=True))))
        return world.generic(repr(tree.args[0]), places, *sizes(world, slot(tree)))
    if tree.args[0].op == "sym":
        return lookup(world, (tree.args[0].text, *indices), at)
    found = entry(world.value(tree.args[0], at), indices)
    return world.stand_in(tree, at) if found is None else found
