"""Means, variances and probabilities, as sums over a grid of the random symbols that a term meets."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce

import numpy as np

from checks.language.facts import slot
from checks.language.laws import LAWS
from checks.language.tree import MIRRORED, ORDERS, PROPOSITIONS, Node, node, num
from checks.reading.screen.algebra import is_identity, spectral, transposed, truth
from checks.reading.screen.calculus import nodes, quadrature, summed
from checks.reading.screen.deck import Floats
from checks.reading.screen.densities import density, law_of, of_record, over_table
from checks.reading.screen.symbols import SAMPLE, key_of, lookup, sizes, slot_of
from checks.reading.screen.tables import arguments_of, mass, points, product_grid, standardised
from checks.reading.screen.world import (
    JOINT,
    KINK,
    NUMERIC,
    ROUGH,
    STAND_IN,
    At,
    FloatWorld,
    Key,
    NoValue,
    is_scalar,
    number,
    rule,
    whole,
)

_GRID, _COUNTS = 2200, 90
Mean = Callable[[Floats], Floats]


def random_keys(world: FloatWorld, trees: Sequence[Node], at: At, known: Sequence[Key] = ()) -> list[Key]:
    """The random symbols that the terms rest on, with those that a law's parameters rest on first.

    Those that are `known` are not followed again, since laws may rest on each other in a circle.
    """
    with world.watching(quietly=True) as seen:
        for tree in trees:
            world.value(tree, at)
    keys = sorted(key for key in seen if isinstance(key, tuple) and _is_random(world, key))
    keys = [key for key in keys if len(key) > 1 or not any(len(other) > 1 and other[0] == key[0] for other in keys)]
    parents = [law.args for key in keys if key not in known and (law := (law_of(world, key, at) or (None,))[0])]
    return list(dict.fromkeys([*(random_keys(world, sum(parents, ()), at, [*known, *keys]) if parents else ()), *keys]))


def _is_random(world: FloatWorld, key: Key) -> bool:
    own = slot_of(key)
    return key == SAMPLE or ("law", own) in world.facts or world.has(own, "random") or world.has(key[0], "random")


def _full_rule(world: FloatWorld, law: Node, inner: At, at: At, count: int) -> tuple[Floats, Floats]:
    """Points and masses of a law of numbers, along the next axis."""
    low, high = (of_record(world, law, "support", inner, end=end) for end in (0, 1))
    if LAWS[law.text].types:
        raise NoValue("a mean is under a law of arrays")
    if LAWS[law.text].discrete:
        last = whole(np.minimum(high, low + _COUNTS))
        x, weights = at.along(range(whole(low), last + 1)), at.along([1.0])
    else:
        x, weights = nodes(low, high, at, count)
    masses = np.nan_to_num(density(world, law, x, inner.given({}, axis=True)) * weights, nan=0.0, posinf=0.0)
    world.seen.add(NUMERIC)
    return x, np.where(np.abs(masses.sum(axis=0) - 1) < 1e-6, masses, np.nan)


def _gauss(x: Floats, masses: Floats, order: int) -> tuple[Floats, Floats]:
    """The rule of so many points that has the same first moments, by Stieltjes's recurrence."""
    if len(x) <= order:
        return x, masses
    good = np.isfinite(masses).all(axis=0)
    masses, x = np.where(good, masses, 1 / len(x)), np.where(masses > 1e-200, x, 0)
    jacobi = np.zeros((*masses.shape[1:], order, order))
    before, now, link = np.zeros_like(masses), np.ones_like(masses), np.zeros(masses.shape[1:])
    for k in range(order):
        jacobi[..., k, k] = centre = np.sum(masses * x * now**2, axis=0)
        after = (x - centre) * now - link * before
        link = np.sqrt(np.sum(masses * after**2, axis=0))
        if k + 1 < order:
            jacobi[..., k + 1, k] = link
        before, now = now, after / np.maximum(link, 1e-100)
    roots, axes = np.linalg.eigh(np.nan_to_num(jacobi, posinf=0.0, neginf=0.0))
    return np.moveaxis(roots, -1, 0), np.where(good, np.moveaxis(axes[..., 0, :] ** 2, -1, 0), np.nan)


def _normal_vector(world: FloatWorld, law: Node, size: int, order: int, inner: At, at: At) -> tuple[Floats, Floats]:
    roots, weights = np.polynomial.hermite_e.hermegauss(order)
    places = np.indices([order] * size).reshape(size, -1).T
    mean, covariance = (world.value(parameter, inner) for parameter in law.args)
    if is_scalar(covariance) and is_identity(world, law.args[1]):
        covariance = covariance * np.eye(size)
    if covariance.shape[-2:] != (size, size) or mean.shape[-2:] not in ((1, 1), (size, 1)):
        raise NoValue("the parameters of a normal vector do not fit it")
    noise = roots[places].reshape(-1, *(1,) * (at.depth + 1), size, 1)
    root = spectral(lambda values: np.sqrt(np.maximum(values, 0)), covariance)
    return mean + root @ noise, at.along(np.prod(weights[places] / weights.sum(), axis=1))


def _outcomes(world: FloatWorld, keys: list[Key], held: list[Key], at: At, *, fine: bool) -> tuple[At, Floats]:
    """The variables at all their values along a new axis, and the masses there, given the `held` variables."""
    return world.once((*keys, None, *held, fine), lambda: _grid(world, keys, held, at, fine), at)


def _grid(world: FloatWorld, keys: list[Key], held: list[Key], at: At, fine: bool) -> tuple[At, Floats]:
    laws = {key: found for key in keys if (found := law_of(world, key, at))}
    tables = [key for key in keys if key not in laws]
    rules = {key: at.stacked(points(world, key, at)) for key in tables}
    room = _GRID / np.prod([len(each) for each in rules.values()], dtype=float)
    dimension = sum(sizes(world, slot_of(key))[0] for key in laws)
    order = min(int(max(room, 0) ** (1 / max(dimension, 1)) + 1e-9), 14)
    if order < 2 and (laws or room < 1):
        raise NoValue("it has too many random variables")
    if any(random_keys(world, law.args, inner) for law, inner in laws.values()):
        raise NoValue("a law has a random parameter")
    masses = {}
    for key, (law, inner) in laws.items():
        if (size := sizes(world, slot_of(key))) != (1, 1):
            if law.text != "normal" or size[1] > 1:
                raise NoValue("a mean is under a law of arrays")
            rules[key], masses[key] = _normal_vector(world, law, size[0], order, inner, at)
        else:
            rule_ = _full_rule(world, law, inner, at, 1500 if fine and len(keys) == 1 else 161)
            rules[key], masses[key] = rule_ if len(keys) == 1 else _gauss(*rule_, order)
    if fine and any(not LAWS[law.text].discrete for law, _ in laws.values()):
        world.seen.add(ROUGH if len(keys) == dimension == 1 else STAND_IN)
    elif dimension > 1:
        world.seen |= {JOINT} if order > 6 else {JOINT, STAND_IN}
    values = dict(zip(rules, product_grid(list(rules.values()), at), strict=True))
    spread = product_grid([masses.get(key, at.along(np.ones(len(rules[key])))) for key in rules], at)
    weights = reduce(np.multiply, spread)
    if tables:
        fixed = [(key, at.values.get((f"{key} raw",), lookup(world, key, at))) for key in held]
        places = dict(zip(rules, product_grid([np.arange(len(each)) for each in rules.values()], at), strict=True))
        weights = weights * mass(world, "p", [*((key, rules[key]) for key in tables), *fixed], at, places)
        weights = weights / weights.sum(axis=0)
    bound: dict[Key | Node, Floats] = {(f"{key} raw",): values[key] for key in tables}
    bound |= {key: standardised(world, key, value, at) if key in tables else value for key, value in values.items()}
    return at.given(bound, ("outcomes", *keys, fine), axis=True), weights


def _averaged(world: FloatWorld, tree: Node, only: Sequence[Node], at: At) -> Floats:
    """`only` names the variables to average over, if not all."""
    inside = tree.args[0]
    terms, conditions = (
        (arguments_of(inside.args[0]), inside.args[1:]) if inside.op == "given" else (list(tree.args), ())
    )
    events = [each for each in conditions if each.op in PROPOSITIONS]
    held = random_keys(world, [each for each in conditions if each.op not in PROPOSITIONS], at)
    with world.watching(quietly=True) as probed:
        for each in (*terms, *events):
            world.value(each, at)
    keys = [key for key in random_keys(world, [*terms, *events], at) if key not in held]
    if chosen := random_keys(world, only, at):
        # A member with an index that nothing binds stands for all of them.
        every = {
            each.args[0].text
            for each in only
            if each.args and (each.args[-1].text,) not in at.values and each.args[-1].op == "sym"
        }
        keys = [key for key in keys if key in chosen or key[0] in every]
    if not keys:
        settled = held or chosen or (STAND_IN not in probed and any(part.op == "expect" for part in terms[0].walk()))
        return world.value(terms[0], at) if tree.op == "expect" and settled else world.stand_in(tree, at)
    with world.watching(quietly=True) as seen:
        fine = KINK in probed or tree.op == "prob"
        inner, weights = _outcomes(world, keys, [key for key in held if not law_of(world, key, at)], at, fine=fine)
        for event in events:
            weights = weights * truth(world, event, inner)
            weights = weights / weights.sum(axis=0)
        long = len(weights) == 161

        def mean(value: Floats) -> Floats:
            terms = np.where(weights == 0, 0, value * weights)
            total = summed(world, terms) if long else terms.sum(axis=0)
            cut_off = len(terms) == _COUNTS + 1  # as a law on all whole numbers is
            return np.where(np.abs(terms[-1]) <= 1e-7 * np.abs(total), total, np.nan) if cut_off else total

        values = [(truth if tree.op == "prob" else FloatWorld.value)(world, term, inner) for term in terms]
        result = _moment(tree.op, values, mean)
    world.seen |= seen - set(keys)
    return result


def _moment(op: str, values: list[Floats], mean: Mean) -> Floats:
    if op in ("expect", "prob"):
        return mean(values[0] if op == "expect" else reduce(np.minimum, values))
    first, second = (value - mean(value) for value in (values[0], values[-1]))
    if first.shape[-1] > 1 or second.shape[-1] > 1:
        raise NoValue("a variance is of a matrix")
    covariance = mean(first * transposed(second))
    return covariance / np.sqrt(mean(first**2) * transposed(mean(second**2))) if op == "corr" else covariance


def _level(world: FloatWorld, event: Node, at: At) -> Floats | None:
    """P(X < a), P(X > a) and P(X = a) for one variable with a named law, from its density."""
    while event.op == "and" and len(event.args) == 1:
        event = event.args[0]
    if event.op not in (*ORDERS, "eq"):
        return None
    for op, (variable, level) in ((event.op, event.args), (MIRRORED.get(event.op, "eq"), event.args[::-1])):
        key = key_of(world, variable, at)
        found = key and ("definition", slot_of(key)) not in world.facts and law_of(world, key, at)
        if not found or random_keys(world, [level], at) or LAWS[found[0].text].discrete != (op == "eq"):
            continue
        (law, inner), cut = found, world.value(level, at)
        if op == "eq":
            return density(world, law, cut, inner)
        low, high = (of_record(world, law, "support", inner, end=end) for end in (0, 1))
        cut = np.clip(cut, low, high)
        ends = (low, cut) if op[0] == "l" else (cut, high)
        deeper = inner.given({}, axis=True)
        return quadrature(world, lambda x: density(world, law, x, deeper), *ends, at)  # noqa: B023
    return None


@rule("expect", "var", "cov", "corr", "prob", "under")
def _chance(world: FloatWorld, tree: Node, at: At) -> Floats:
    tree, *subscripts = tree.args if tree.op == "under" else (tree,)
    if subscripts and subscripts[0].op in ("density", "apply") and tree.op == "expect":
        variables = subscripts[0].args[1].args if subscripts[0].op == "density" else subscripts[0].args[1:]
        return over_table(world, variables, node("mul", subscripts[0], tree.args[0]), at)
    if subscripts and subscripts[0].op == "pdf" and tree.op == "expect" and subscripts[0].args[1].op == "sym":
        weighted = node("mul", subscripts[0], tree.args[0])
        return world.value(node("integral", node("tuple", subscripts[0].args[1]), weighted), at)
    if tree.op == "prob" and tree.args[0] == node("set"):
        return number(0)
    if tree.op == "prob" and (value := _level(world, tree.args[0], at)) is not None:
        return value
    only = [each.args[0] if each.op == "sim" else each for each in subscripts]
    try:
        return _averaged(world, tree, [each for each in only if each.op in ("sym", "index")], at)
    except NoValue:
        return world.stand_in(tree, at)


def _packed(parts: Sequence[Floats]) -> Floats:
    lead = np.broadcast_shapes(*(part.shape[:-2] for part in parts))
    return np.concatenate([np.broadcast_to(p, lead + p.shape[-2:]).reshape(*lead, -1, 1) for p in parts], axis=-2)


@rule("moments")
def _moments(world: FloatWorld, tree: Node, at: At) -> Floats:
    """The law of a term, as far as its mean, its covariance and the third moments of its entries show it."""
    term = tree.args[0]
    if not (keys := random_keys(world, [term], at)) or not all(law_of(world, key, at) for key in keys):
        raise NoValue("a term has no known law")
    with world.watching(quietly=True) as seen:
        inner, weights = _outcomes(world, keys, [], at, fine=False)
        value = world.value(term, inner)
    world.seen |= seen - set(keys)
    if value.shape[-1] > 1:
        raise NoValue("a law is of a matrix")
    centred = value - (mean := at.total(value, weights))
    return _packed([mean, at.total(centred * transposed(centred), weights), at.total(centred**3, weights)])


@rule("law")
def _law(world: FloatWorld, tree: Node, at: At) -> Floats:
    """As `moments` gives it for a term."""
    mean, *others = (world.value(parameter, at) for parameter in tree.args or (node("and"),))
    if tree.text == "normal":
        size = max(mean.shape[-2], others[0].shape[-2])
        spread = others[0] * np.eye(size) if is_scalar(others[0]) else others[0]
        return _packed([mean * np.ones((size, 1)), spread, np.zeros((1, size, 1))])
    if LAWS[tree.text].moments != r"\infty" or LAWS[tree.text].types or not is_scalar(mean):
        return world.stand_in(tree, at)
    x, masses = _full_rule(world, tree, at, at, 161)
    centred = np.where(masses == 0, 0, x - (mean := at.total(x, masses)))
    return _packed([mean, at.total(centred**2, masses), at.total(centred**3, masses)])


@rule("centre")
def _centre(world: FloatWorld, tree: Node, at: At) -> Floats:
    """The mean that the text gives a variable, or else zero."""
    fact = world.fact("mean", slot(tree.args[0]))
    return world.value(fact.body if fact else num(0), at)
