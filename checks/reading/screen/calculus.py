"""Integrals by quadrature, derivatives by differences, and limits by extrapolation."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from scipy.special import expit

from checks.language.facts import slot
from checks.language.tree import ORDERS, Node, conjuncts, node, num, sym
from checks.reading.screen.deck import Floats
from checks.reading.screen.symbols import key_of, ordinary, sizes
from checks.reading.screen.tables import points
from checks.reading.screen.world import (
    INTEGRAL,
    NUMERIC,
    ROUGH,
    STAND_IN,
    TABLE,
    At,
    FloatWorld,
    Key,
    NoValue,
    is_scalar,
    number,
    rule,
    whole,
)

_SUPPORTS = [(number(low), number(high)) for low, high in ((-np.inf, np.inf), (0, np.inf), (0, 1))]
_STEPS, _SLOPES = np.array([-2.0, -1.0, 1.0, 2.0]), np.array([1.0, -8.0, 8.0, -1.0]) / 12


def nodes(low: Floats, high: Floats, at: At, count: int = 161) -> tuple[Floats, Floats]:
    """Points and weights of the trapezoid rule, after a change of variable that makes the ends die out quickly."""
    below, above = bool(np.isinf(low).all()), bool(np.isinf(high).all())
    first, last = (-6, 6) if below and above else (-9, 6.5) if below or above else (-7, 7)
    t = at.along(np.linspace(first, last, count))
    u, du = t + t**3 / 12, (1 + t**2 / 4) * (last - first) / (count - 1)
    if below and above:
        return 2 * np.sinh(u), 2 * np.cosh(u) * du * np.sign(high)
    if below or above:
        end, way = (high, np.sign(low)) if below else (low, np.sign(high))
        return end + way * np.exp(u), np.exp(u) * du * (-way if below else way)
    return low + (high - low) * expit(u), (high - low) * expit(u) * expit(-u) * du


def summed(world: FloatWorld, terms: Floats) -> Floats:
    """The sum of a rule's terms, with no value where every second term alone gives something else."""
    edge = len(terms) // 4
    terms = terms.copy()
    for outer in (terms[:edge], terms[-edge:]):
        outer[~np.isfinite(outer)] = 0  # far out, an overflow meets an underflow
    total, size = terms.sum(axis=0), np.abs(terms).sum(axis=0) + 1e-300
    error = (np.abs(total - 2 * terms[::2].sum(axis=0)) + 100 * np.abs(terms[[0, -1]]).sum(axis=0)) / size
    rough = (error < 1e-4).mean() < 0.3
    world.seen.add(ROUGH if rough else NUMERIC)
    return np.where(error < (3e-3 if rough else 1e-4), total, np.nan)


def quadrature(
    world: FloatWorld, integrand: Callable[[Floats], Floats], low: Floats, high: Floats, at: At
) -> Floats | None:
    """None unless it converges on a fair share of the instances."""
    if not (is_scalar(low) and is_scalar(high)) or at.depth > 1 + world.root.depth:
        return None
    x, weights = nodes(low, high, at)
    with world.watching(quietly=True) as seen:
        try:
            result = summed(world, integrand(x) * weights)
        except NoValue:
            return None
    if np.isfinite(result).mean() < 0.25:
        return None
    world.seen |= seen
    return result


def _ends(world: FloatWorld, tree: Node, at: At) -> list[Floats]:
    region = tree.args[2:]
    if len(region) == 1 and region[0].op == "domain":
        return list(_SUPPORTS[0])
    ends = region[0].args if len(region) == 1 and region[0].op == "interval" else region
    return [world.value(end, at) for end in ends] if len(ends) == 2 else []


def _integrate(world: FloatWorld, tree: Node, at: At) -> Floats:
    name, body, ends = tree.bound[0], tree.args[1], _ends(world, tree, at)
    if len(tree.bound) > 1:
        body = tree.with_args((node("tuple", *tree.args[0].args[1:]), body))
    key = (name,)
    with world.watching(quietly=True) as seen:
        grid = at.stacked(points(world, key, at))
        on_grid = world.value(body, at.given({key: grid}, ("grid", name), axis=True))
    everywhere = not ends or np.isinf(ends[1]).all()
    if TABLE in seen and everywhere:
        world.seen |= seen
        return at.total(on_grid, at.along(np.ones(len(grid))))
    world.seen.add(INTEGRAL)
    if sizes(world, name) == (1, 1) and not world.setting.formal:
        for low, high in [ends] if ends else _SUPPORTS:
            result = quadrature(world, lambda x: world.value(body, at.given({key: x}, axis=True)), low, high, at)
            if result is not None:
                return result
    world.seen.add(STAND_IN)
    grid = at.stacked(
        [ordinary(world, key if sizes(world, name) != (1, 1) else ("any point",), f" {k}") for k in range(3)]
    )
    finite = [np.arctan(end) for end in ends] if ends and not np.isinf(ends[0] * ends[1]).all() else []
    weights = at.stacked([world.generic(f"weight {k}", finite) ** 2 for k in range(3)])
    shrunk = grid / (1 + np.abs(grid)) if is_scalar(grid) else grid
    return at.total(world.value(body, at.given({key: shrunk}, ("anywhere", name), axis=True)), weights)


def _pieces(tree: Node) -> list[tuple[Node, Node]]:
    """The ends of the intervals that make up a region such as |x| > a."""
    region, far = tree.args[-1], Node("const", text="inf")
    if region.op != "setof" or len(found := conjuncts(region.args[1])) != 1 or found[0].op not in ORDERS:
        return []
    (subject, end), above, x = found[0].args, found[0].op[0] == "g", sym(region.bound[0])
    if x.text in end.free or subject not in (x, node("abs", x)):
        return []
    if subject == x:
        return [(end, far) if above else (node("neg", far), end)]
    return [(end, far), (node("neg", far), node("neg", end))] if above else [(node("neg", end), end)]


@rule("integral")
def _integral(world: FloatWorld, tree: Node, at: At) -> Floats:
    if pieces := _pieces(tree):
        return world.value(node("add", *(tree.with_args((*tree.args[:2], *ends)) for ends in pieces)), at)
    with world.watching(quietly=True) as seen:
        result = _integrate(world, tree, at)
    world.seen |= seen - {(name,) for name in tree.bound}
    for end in tree.args[2:] if len(tree.args) == 4 else ():
        world.value(end, at)
    return result


def _varied(world: FloatWorld, body: Node, variable: Node, at: At) -> tuple[Floats, Floats] | None:
    """The variable's value, and the body's slope in each of its entries along the first axis."""
    squared = variable.op == "pow" and variable.args[1] == num(2)
    key: Key | Node = key_of(world, variable.args[0] if squared else variable, at) or variable
    value = world.value(variable, at)
    rows, columns = value.shape[-2:]
    step = 2e-3 * (np.minimum(np.abs(value), 1) + 1e-2 * (value == 0)) if is_scalar(value) else number(2e-3)
    moves = np.einsum("s,erc->esrc", _STEPS, np.eye(rows * columns).reshape(-1, rows, columns))
    moved = value + step * moves.reshape(-1, *(1,) * (at.depth + 1), rows, columns)
    with world.watching() as seen:
        values = world.value(body, at.given({key: np.sqrt(moved) if squared else moved}, ("vary", variable), axis=True))
    if key not in seen or values.ndim < moved.ndim or len(values) != len(moved):
        return None
    return value, np.einsum("s,es...->e...", _SLOPES, values.reshape(-1, len(_STEPS), *values.shape[1:])) / step


def _is_apart(world: FloatWorld, body: Node, variable: Node) -> bool:
    """Whether they are two members of one array, which vary freely."""
    return (
        body.op == variable.op == "index"
        and slot(body) == slot(variable)
        and not world.facts.get(("definition", slot(body)))
    )


@rule("derivative")
def _derivative(world: FloatWorld, tree: Node, at: At) -> Floats:
    body, variable, order = tree.args
    times = whole(world.value(order, at))
    if not 0 < times <= 3:
        return world.value(body, at) if times == 0 else world.stand_in(tree, at)
    if times > 1:
        body = node("derivative", body, variable, num(times - 1))
    # The derivative at an estimate is often written with the estimate in place of the variable.
    hatted = sym(rf"\widehat{' ' * variable.text[:1].isalpha()}{variable.text}") if variable.op == "sym" else variable
    found = _varied(world, body, variable, at) or _varied(world, body, hatted, at)
    if found is None:
        return number(0) if _is_apart(world, body, variable) else world.stand_in(tree, at)
    (value, slopes), nested = found, any(part.op in ("derivative", "prime") for part in body.walk())
    world.seen.add(ROUGH if times > 2 or (nested and times > 1 and body.args[0].op == "derivative") else NUMERIC)
    if is_scalar(value):
        return slopes[0]
    slopes = np.moveaxis(slopes, 0, -1)
    if slopes.shape[-3:-1] == (1, 1):
        return slopes.reshape(*slopes.shape[:-3], *value.shape[-2:])
    if value.shape[-1] == 1 and 1 in slopes.shape[-3:-1]:
        return slopes.reshape(*slopes.shape[:-3], -1, value.shape[-2])
    raise NoValue("a derivative is of a matrix in an array")


@rule("limit")
def _limit(world: FloatWorld, tree: Node, at: At) -> Floats:
    key, end = (tree.bound[0],), world.value(tree.args[2], at)
    steps = np.linspace(0.004, 0.024, 6)
    far = bool(np.isinf(end).all())
    x = np.sign(end) / at.along(steps) if far else end + at.along(steps) * (-1 if tree.text == "-" else 1)
    try:
        values = world.value(tree.args[1], at.given({key: x}, axis=True)) * at.along(np.ones(len(steps)))
    except NoValue:
        return world.stand_in(node("limit", *tree.args[1:]), at)
    # The value at 0 of the polynomial through all the points, and through all but the last.
    fine, coarse = (at.total(values[:k], at.along(np.linalg.inv(np.vander(steps[:k]))[-1])) for k in (6, 5))
    settled = np.abs(fine - coarse) < 1e-6 * (np.abs(fine) + 1e-2)
    if settled.mean() < 0.3:
        return world.stand_in(node("limit", *tree.args[1:]), at)
    world.seen.add(NUMERIC)
    return np.where(settled, np.where(np.abs(fine) < 1e-7, 0, fine), np.nan)


@rule("proportion")
def _proportion(world: FloatWorld, tree: Node, at: At) -> Floats:
    """How a term changes when some variables take other values. Proportional terms change alike."""
    keys = [key for each in tree.args[1:] if (key := key_of(world, each, at))]
    moved = at.given({key: ordinary(world, key, " 1") for key in keys}, ("moved", *keys))
    here, there = world.value(tree.args[0], at), world.value(tree.args[0], moved)
    if not is_scalar(here):
        raise NoValue("proportional terms are arrays")
    return np.where(np.isclose(here, there, rtol=1e-9, atol=0), np.nan, np.log(here / there))
