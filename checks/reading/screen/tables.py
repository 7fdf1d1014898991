"""One generic joint law for all variables that have none: a mixture of a few classes, independent within each.

A variable takes a few values. A letter in either case is one variable, and its free value is one of those, so that
P(X = x), f_X(x) and p(x) agree.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import reduce

import numpy as np

from checks.language.tree import Node
from checks.reading.screen.deck import Floats
from checks.reading.screen.symbols import instantiated, ordinary, slot_of
from checks.reading.screen.world import JOINT, TABLE, At, FloatWorld, Key, is_scalar, number


def axis(key: Key) -> Key:
    r"""The variable that a symbol is a value of: `X`, `x`, `x'` and `x^*` have one."""
    name = re.sub(r"'|\^\*", "", key[0])
    return (name.lower() if re.fullmatch(r"[A-Z](_.*)?", name) else name, *key[1:])


def _twin(world: FloatWorld, key: Key) -> Key:
    """Identically distributed members share the law of the first."""
    return (key[0], 1) if len(key) == 2 and world.has(slot_of(key), "identical") else key


def points(world: FloatWorld, key: Key, at: At) -> list[Floats]:
    """The values of a variable. Members have only two, since a term may hold many of them."""
    own, named = slot_of(key := _twin(world, key)), axis(key)
    plain = (
        own in world.types.shapes
        or slot_of(named) in world.types.shapes
        or any((kind, own) in world.facts for kind in ("lower", "upper"))
    )
    source = key if plain or world.has(own, "sign") else named
    if world.has(own, "sign"):
        return [number(-1), number(1)]
    return [ordinary(world, source, copy) for copy in ("", "'1", "''2")[: 3 if len(key) == 1 else 2]]


def _classes(world: FloatWorld, family: str) -> list[Floats]:
    weights = [np.exp(world.drawn((f"{family} class {z}",))) for z in range(1 if world.setting.independent else 2)]
    return [weight / sum(weights) for weight in weights]


def _within(world: FloatWorld, family: str, key: Key, value: Floats, z: int, at: At) -> Floats:
    """The mass at a value, within one class."""
    if world.has(slot_of(key), "sign"):
        return number(0.5)
    key = _twin(world, key)
    name = f"{family} {axis(key)} {0 if world.has(slot_of(key), 'independent') else z}"

    def weight(point: Floats) -> Floats:
        # It varies much between nearby values, so that the variables depend on each other strongly.
        level = np.sum(np.arctan(point / 2), axis=(-2, -1), keepdims=True)
        return np.exp(1.3 * np.sin(2 * world.drawn((name + "()",)) + (7 + 2 * world.fixed(name, "pace")) * level))

    return weight(value) / world.once(
        ("total", name), lambda: sum(map(weight, points(world, key, world.root)), number(0))
    )


def mass(
    world: FloatWorld,
    family: str,
    values: Sequence[tuple[Key, Floats]],
    at: At,
    places: Mapping[Key, Floats] | None = None,
) -> Floats:
    """The joint mass of some variables at these values. Where a variable has `places`, they pick among its values."""
    world.seen.add(TABLE)
    if len(values) > 1:
        world.seen.add(JOINT)

    def factor(key: Key, value: Floats, z: int) -> Floats:
        found = _within(world, family, key, value, z, at)
        return found[places[key]] if places and key in places and found.ndim == value.ndim else found

    classes = world.once(("classes", family), lambda: _classes(world, family))
    terms = (reduce(np.multiply, (factor(*each, z) for each in values), weight) for z, weight in enumerate(classes))
    return reduce(np.add, terms)


def standardised(world: FloatWorld, key: Key, value: Floats, at: At) -> Floats:
    """A value of a variable, moved so that the variable has the mean and the variance that the text gives it."""
    facts = [world.fact(kind, slot_of(key)) for kind in ("mean", "variance")]
    if not any(facts) or not is_scalar(value):
        return value
    table = [(point, mass(world, "p", [(key, point)], at)) for point in points(world, key, at)]
    mean = sum(point * chance for point, chance in table)
    variance = sum((point - mean) ** 2 * chance for point, chance in table)

    def stated(k: int, otherwise: object) -> Floats:
        fact = facts[k]
        inner = fact and instantiated(fact, key[1:], at)
        return world.value(fact.body, inner) if fact and inner else np.asarray(otherwise)

    return stated(0, mean) + (value - mean) * np.sqrt(stated(1, variance) / variance)


def product_grid(rules: Sequence[Floats], at: At) -> list[Floats]:
    """Arrays along the next axis, spread so that together they run through every combination."""
    places = np.indices([len(each) for each in rules]).reshape(len(rules), -1)
    return [each[chosen] for each, chosen in zip(rules, places, strict=True)]


def arguments_of(tree: Node) -> list[Node]:
    return [part for each in tree.args for part in arguments_of(each)] if tree.op == "tuple" else [tree]
