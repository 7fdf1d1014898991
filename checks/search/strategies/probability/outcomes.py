"""One outcome, at which a relation between random variables is judged."""

from __future__ import annotations

from flint import fmpq

from checks.language.laws.arguments import exposed
from checks.language.tree import CONNECTIVES, Node
from checks.values.arrays import linear
from checks.values.evaluate import Environment, Value
from checks.values.numbers import (
    Number,
    Undefined,
    is_infinite,
    is_zero,
    minimum,
)
from checks.values.probability.laws import random_variables
from checks.values.probability.world import World
from checks.values.terms import Compound, Variable, entries_at

# Places in a cell or on the line at which nothing special happens.
_GENERIC = tuple(fmpq(k, 7) for k in (4, 2, 6, 1, 5, 3))


def is_mixed(tree: Node, random: frozenset[str]) -> bool:
    """Whether a connective joins a claim about an outcome with one about a law."""
    if tree.op not in CONNECTIVES and tree.op != "forall":
        return False
    parts = [part for part in tree.args if part.free & random]
    mixed = tree.op not in ("and", "forall") and len({bool(exposed(part, random)) for part in parts}) > 1
    return mixed or any(is_mixed(part, random) for part in parts)


def outcome(world: World, scope: Node, env: Environment, place: int) -> dict[str, Value]:
    """The symbols of the scope at one outcome, which has a positive mass or is in no way special."""
    outcomes = world.outcomes(scope, env, listed=True)
    weight, inner = outcomes[place % len(outcomes)]
    found = {name: inner[name] for name in scope.free & world.owners.keys()}
    drawn = linear.entries([weight, *(inner.get(name) for name in world.owners if inner[name] is not env[name])])
    points: dict[Variable, Number] = {}

    def fixed(value: Number) -> Number:
        return value.at(points) if isinstance(value, Compound) else value

    for k, x in enumerate(sorted({x for value in drawn for x in random_variables(value)}, key=lambda x: x.serial)):
        low, high, share = fixed(x.law.low), fixed(x.law.high), _GENERIC[(place + k * (place // 2 + 1)) % len(_GENERIC)]
        if x.law.discrete:
            points[x] = minimum(low + (place + k) % 4, high)
        elif is_infinite(high):
            points[x] = (share * 4 - 2 + fmpq(place % 2, 11)) if is_infinite(low) else low + 3 * share
        else:
            points[x] = low + (high - low) * share
    if is_zero(fixed(weight)):
        raise Undefined("this outcome has no chance")
    return {name: entries_at(value, points) for name, value in found.items()}
