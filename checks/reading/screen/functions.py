"""Calls of functions: those that the document defines, and arbitrary ones with the properties that it states."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from checks.language.facts import slot
from checks.language.tree import Node, node, num, substitute, sym
from checks.reading.screen import densities
from checks.reading.screen.algebra import transposed
from checks.reading.screen.deck import Floats
from checks.reading.screen.symbols import SAMPLE, entry, key_of, lookup, ordinary, sizes, slot_of
from checks.reading.screen.world import KINK, STAND_IN, TABLE, At, FloatWorld, Key, NoValue, is_scalar, rule, whole
from checks.reading.setting import ArrayShape
from checks.reading.terms import is_empirical

_FUNCTION = re.compile(r"(?:\\widehat )?[fghpq](?![a-z])")
_NAMED_NORM = re.compile(r"(?:\\\|\\cdot\\\||\\langle\\cdot,\\cdot\\rangle)(?:_\{?(.+?)\}?)?")
_MEANS = ("expect", "var", "cov", "prob")
_POINT = sym("the argument")


def _parameters(head: Node) -> list[Node]:
    return [part for group in head.args[1:] for part in group.args] if head.op == "density" else list(head.args[1:])


def _defined(world: FloatWorld, tree: Node, at: At) -> Floats | None:
    fact, arguments = world.facts.get(("definition", slot(tree))), _parameters(tree)
    if fact is None or len(parameters := _parameters(fact.head)) != len(arguments):
        return None
    world.seen.add(fact)
    if all(each.op == "sym" for each in parameters) and any(part.op in _MEANS for part in fact.body.walk()):
        # A mean binds its random variables anew, so they have to be written in.
        return world.value(substitute(fact.body, {a.text: b for a, b in zip(parameters, arguments, strict=True)}), at)
    values: dict[Key | Node, Floats] = {}
    for parameter, argument in zip(parameters, arguments, strict=True):
        if parameter != argument:
            root = parameter.op == "pow"  # as in L(\mu,\sigma^2)
            value = world.value(argument, at)
            values[((parameter.args[0] if root else parameter).text,)] = np.sqrt(value) if root else value
    with world.watching(quietly=True) as seen:
        result = world.value(fact.body, at.given(values, tree) if values else at)
    world.seen |= seen - values.keys()
    return result


def _curved(world: FloatWorld, name: str, point: Floats) -> Floats | None:
    """A convex, concave, smooth or strongly convex function: a quadratic, often with the extreme curvatures allowed."""
    least, most = (world.fact(kind, name + "''") for kind in ("lower", "upper"))
    concave, size = world.has(name, "concave"), point.shape[-2]
    if not (least or most or concave or world.has(name, "convex")) or point.shape[-1] > 1:
        return None
    share = np.clip(1.6 * expit(2 * world.drawn((name + " curvature",), size)) - 0.3, 0, 1)
    low = world.value(least.body, world.root) if least else 0.0
    high = world.value(most.body, world.root) if most else low + 3
    if not least and not concave and not world.has(name, "convex"):
        low = -high
    if world.deal.frozen and np.any(high < low):
        high = low + 1  # what follows from the two bounds then does so for any values of them
    axes = np.linalg.qr(world.fixed(name, "axes", rows=size, columns=size))[0]
    offset = transposed(axes) @ (point - world.drawn((name + " centre",), size))
    value = np.sum((low + (high - low) * share) * offset**2, axis=-2, keepdims=True) / 2
    return np.where(high >= low, (-value if concave else value) + world.drawn((name + " level",)), np.nan)


def _lipschitz(world: FloatWorld, name: str, point: Floats) -> Floats:
    """A function whose slope is often nearly 1, and never steeper."""
    way = world.drawn((name + "()",), *point.shape[-2:])
    along = np.sum(point * way, axis=(-2, -1), keepdims=True) / np.linalg.norm(way, axis=(-2, -1), keepdims=True)
    return 2 * np.sin(along / 2 + world.fixed(name, "phase") / 2) + world.fixed(name, "level")


def _weighted(world: FloatWorld, subscript: str, vectors: Sequence[Floats], at: At) -> Floats:
    """A norm or an inner product with a name: that of the matrix which it names, or else one with generic weights."""
    size = vectors[0].shape[-2]
    if sizes(world, subscript) == (size, size) and size > 1:
        form = transposed(vectors[0]) @ world.value(sym(subscript), at) @ vectors[-1]
    elif is_empirical("_" + subscript):
        form = np.mean(vectors[0] * vectors[-1], axis=-2, keepdims=True)
    else:
        world.seen |= {STAND_IN, KINK}
        weights = np.exp(world.fixed("weights", subscript, rows=size)[:1] / 3) if subscript != "*" else 1
        form = np.sum(weights * vectors[0] * vectors[-1], axis=-2, keepdims=True)
    return form if len(vectors) > 1 else np.sqrt(form)


def arbitrary(world: FloatWorld, callee: Node, arguments: Sequence[Floats], at: At) -> Floats:
    key = key_of(world, callee, at)
    name = repr(callee) if key is None else " ".join(map(str, key))
    if len(arguments) == 1 and (value := _curved(world, name, arguments[0])) is not None:
        return value
    scalar = slot(callee) + "()" not in world.types.shapes
    if len(arguments) == 1 and key and scalar and (steepest := world.fact("upper", key[0] + "'")):
        return _lipschitz(world, name, arguments[0]) * world.value(steepest.body, world.root)
    if (match := _NAMED_NORM.fullmatch(name)) and all(
        each.shape[-2:] == (arguments[0].shape[-2], 1) for each in arguments
    ):
        return _weighted(world, match[1] or "", arguments, at)
    if name.startswith((r"\operatorname", r"\text", r"\|", r"\int")):
        world.seen.add(STAND_IN)
    # A function that a binder ranges over differs with the member that stands for it.
    member = [at.values[key]] if key and key in at.values else []
    member += [lookup(world, SAMPLE, at)] if name.startswith(r"\widehat") else []
    world.seen.add((name + "()",))
    return world.generic(name, [*arguments, *member], *sizes(world, slot(callee) + "()"))


def _at_design_point(world: FloatWorld, tree: Node, at: At) -> Floats | None:
    """A function under an empirical norm is the vector of its n values, of which f(x_i) is one."""
    function, point = tree.args
    is_vector = world.types.shapes.get(slot(function)) == ArrayShape(sym("n")) or (function.text,) in at.values
    is_vector = is_vector or (function.op == "sym" and ("definition", function.text) in world.facts)
    if not (is_vector and point.op == "index" and len(point.args) == 2):
        return None
    return entry(world.value(function, at), [whole(world.value(point.args[1], at))])


@rule("apply", "density")
def _call(world: FloatWorld, tree: Node, at: At) -> Floats:
    callee, *arguments = tree.args
    if (value := _defined(world, tree, at)) is not None or (value := densities.known(world, tree, at)) is not None:
        return value
    if slot(callee) and len(arguments) == 1 and (value := _at_design_point(world, tree, at)) is not None:
        return value
    if callee.op == "lambda" and len(callee.bound) == len(arguments):
        values = {(name,): world.value(each, at) for name, each in zip(callee.bound, arguments, strict=True)}
        return world.value(callee.args[1], at.given(dict(values.items())))
    if callee.op in ("prime", "gradient", "jacobian", "hessian") and len(arguments) == 1:
        order = callee.args[1] if callee.op == "prime" else num(1 + (callee.op == "hessian"))
        # A name for each depth, so that the derivative of a derivative has a variable of its own.
        point = sym(_POINT.text + "'" * at.depth)
        inner = at.given({(point.text,): world.value(arguments[0], at)}, ("point", arguments[0]))
        with world.watching(quietly=True) as seen:
            value = world.value(node("derivative", node("apply", callee.args[0], point), point, order), inner)
        world.seen |= seen - {(point.text,)}
        return value
    if callee.op == "inverse" and len(arguments) == 1:
        return _inverted(world, callee.args[0], arguments[0], at)
    if callee.text == r"\int" and len(arguments) == 1 and (value := _integrated(world, arguments[0], at)) is not None:
        return value
    if callee.op == "compose":
        return world.value(node("apply", callee.args[0], node("apply", callee.args[1], *arguments)), at)
    return arbitrary(world, callee, [world.value(each, at) for each in _parameters(tree)], at)


def _inverted(world: FloatWorld, function: Node, argument: Node, at: At) -> Floats:
    """By the secant method if the function is defined, and else a stand-in."""
    if argument.op == "apply" and argument.args[0] == function and len(argument.args) == 2:
        return world.value(argument.args[1], at)
    target, call = world.value(argument, at), node("apply", function, _POINT)
    if ("definition", slot(call)) not in world.facts or not is_scalar(target):
        world.seen.add(STAND_IN)
        return world.generic(f"inverse of {function}", [target])

    def miss(point: Floats) -> Floats:
        if not is_scalar(value := world.value(call, at.given({(_POINT.text,): point}))):
            raise NoValue("a function of arrays is inverted")
        return value - target

    old, new = np.full_like(target, 0.5), np.full_like(target, 0.6)
    before = miss(old)
    for _ in range(12):
        now = miss(new)
        old, new, before = new, np.where(now == before, new, new - now * (new - old) / (now - before)), now
    return np.where(np.abs(before) < 1e-11 * (1 + np.abs(target)), new, np.nan)


def _integrated(world: FloatWorld, body: Node, at: At) -> Floats | None:
    """An integral of functions that are written without their argument, as a sum over three points."""
    keys = [
        key_of(world, part, at) for part in body.walk() if part.op in ("sym", "index") and _FUNCTION.match(slot(part))
    ]
    values: dict[Key | Node, Floats] = {}
    for key in (key for key in keys if key and ("definition", slot_of(key)) not in world.facts):
        table = at.stacked([ordinary(world, key, f" {k}") for k in range(3)])
        dense = key[0][0] in "pq" or world.has(slot_of(key), "density")
        values[key] = np.abs(table) / np.abs(table).sum(axis=0) if dense else table
    if not values:
        return None
    world.seen.add(TABLE)
    return at.total(world.value(body, at.given(values, axis=True)), at.along(np.ones(3)))


@rule("minimiser")
def _minimiser(world: FloatWorld, tree: Node, at: At) -> Floats:
    """That of a convex function, as `_curved` makes it. The text is the symbol that stands for it."""
    return world.drawn((tree.args[0].text + " centre",), sizes(world, tree.text)[0])
