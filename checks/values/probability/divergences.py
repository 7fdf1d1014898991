"""Divergences between laws, which may be named ones, densities or random terms."""

import math
from collections.abc import Sequence

from checks.language.laws import LAWS
from checks.language.tree import Node, node, num, substitute, sym
from checks.values.arrays import linear
from checks.values.arrays.linear import Numeric
from checks.values.evaluate import Environment, Unsupported, evaluate, evaluate_numeric, rule
from checks.values.functions import log, sqrt
from checks.values.numbers import (
    GREATER,
    HALF,
    INFINITY,
    ONE,
    ZERO,
    Number,
    Unknown,
    between,
    compare,
    is_zero,
    maximum,
    minimum,
    reciprocal,
    whole,
)
from checks.values.probability.blocks import components
from checks.values.probability.chance import source_of
from checks.values.probability.densities import Density
from checks.values.probability.laws import holding, listed_values, random_variables
from checks.values.probability.means import mean
from checks.values.probability.named import density, draw, draw_array
from checks.values.probability.world import World
from checks.values.terms import assembled, at, expand, step

POINTS = tuple(sym(f"the point {k}") for k in range(1, 5))


def _arguments(density: Node) -> Sequence[Node]:
    """Those before the bar."""
    if density.op != "mass":
        return density.args[1:] if density.op == "pdf" else density.args[1].args
    inside = density.args[0].args[0] if density.args[0].op == "given" else density.args[0]
    return [part.args[1] for part in inside.walk() if part.op == "eq"]


def as_function(tree: Node, env: Environment, points: Sequence[Node] = ()) -> tuple[Sequence[Node], Node]:
    """The symbols that a law is a density in, which are `points` if it does not name them, and that density."""
    factors = tree.args if tree.op == "mul" else (tree,)
    if all(each.op in ("density", "pdf", "mass") for each in factors):
        own = list(dict.fromkeys(x for each in factors for x in _arguments(each)))
        if any(each.op != "sym" for each in own):
            raise Unsupported("a density stands for a law only with plain symbols as its arguments")
        if not points or (factors[1:] and {*points} == {*own}):
            return points or own, tree
        return points, substitute(tree, dict(zip((x.text for x in own), points, strict=False)))
    if tree.op == "pow" and isinstance(env.get(tree.args[0].text), Density):  # of independent copies
        if not 1 <= (count := whole(evaluate(tree.args[1], env))) <= len(POINTS):
            raise Unknown("this product has too many factors")
        points = points or POINTS[:count]
        return points, node("mul", *(node("apply", tree.args[0], x) for x in points))
    if tree.op == "lambda" and tree.args[1].op == "mul":
        points = points or POINTS[: len(tree.bound)]
        return points, substitute(tree.args[1], dict(zip(tree.bound, points, strict=False)))
    if tree.op == "lambda":
        return as_function(tree.args[1], env, points or POINTS[: len(tree.bound)])
    if (parts := components(tree)) and (parts[1:] or tree.op == "law"):
        x = (points or POINTS)[0]
        return [x], node("add", *(node("mul", weight, node("pdf", law, x)) for weight, law in parts))
    if isinstance(world := source_of(tree, env), World) and world.is_random(tree):
        return (points or POINTS)[:1], node("mass", node("eq", tree, (points or POINTS)[0]))
    densities = {name: value for name in tree.free if isinstance(value := env.get(name), Density)}
    if not densities or any(part.op not in ("sym", "num", "add", "neg", "mul", "div") for part in tree.walk()):
        raise Unsupported("this is neither a law nor a density")
    points = points or POINTS[: max(len(each.table.names) for each in densities.values())]
    return points, substitute(tree, {name: node("apply", sym(name), *points) for name in densities})


def integrated(points: Sequence[Node], body: Node, env: Environment) -> Numeric:
    """An integral with no limits, which is a sum where there are atoms."""
    return evaluate_numeric(node("integral", node("tuple", *points), body), env)


def integrated_number(points: Sequence[Node], body: Node, env: Environment) -> Number:
    return linear.as_number(integrated(points, body, env))


def named_law(tree: Node, env: Environment) -> Node | None:
    """The named law that the tree stands for."""
    if tree.op == "pdf" and tree.args[1].op == "sym":
        return tree.args[0]
    world = source_of(tree, env)
    return tree if tree.op == "law" else world.law_of(tree) if isinstance(world, World) else None


def _drawn(law: Node, env: Environment) -> Numeric:
    """A variable with the law, of the shape that its parameters show."""
    arrays = [value for parameter in law.args if linear.is_array(value := evaluate(parameter, env))]
    if not arrays or law.text == "categorical":
        return draw(law, env)
    return draw_array(law, env, arrays[0].shape[: 2 if law.text in ("wishart", "matrixnormal") else 1])


def _atoms(value: Numeric) -> list[Number] | None:
    """Those of a number that takes few values."""
    if linear.is_array(value) or not (variables := random_variables(value)):
        return None if linear.is_array(value) else [value]
    return [at(value, variables[0], k) for k in listed_values(variables[0].law) or ()]


def cross_entropy(laws: Sequence[Node], env: Environment) -> Number:
    """The mean under the first law of its log density, less that of the second, if there is one."""
    with holding():
        x = _drawn(laws[0], env)
        if LAWS[laws[0].text].discrete and (atoms := _atoms(x)):
            masses = [[math.prod(density(law, point, env)) for law in laws] for point in atoms]
            if any(is_zero(each[-1]) and not is_zero(each[0]) for each in masses):
                return INFINITY
            return sum((p * (log(p) - sum(map(log, q), ZERO)) for p, *q in masses if not is_zero(p)), ZERO)
        found = [density(law, x, env, logarithm=True) for law in laws]
        if len(laws) == 1:
            return mean(found[0][1])
        if LAWS[laws[0].text].discrete != LAWS[laws[1].text].discrete:
            return INFINITY
        if not is_zero(outside := mean(1 - found[1][0])):
            if compare(outside, 0) != GREATER:
                raise Unknown("it is not certain that one law has a density under the other")
            return INFINITY
        return mean(found[0][1] - found[1][1])


def as_functions(tree: Node, env: Environment) -> tuple[Sequence[Node], Node, Node]:
    points, first = as_function(tree.args[0], env)
    return points, first, as_function(tree.args[1], env, points)[1]


def in_unit(tree: Node, env: Environment, nats: Number) -> Number:
    """Where nothing shows the base of the logarithm, only what holds for e and for 2 alike can be told."""
    if tree.text not in ("bits", "either") or is_zero(nats):
        return nats
    bits = nats * reciprocal(log(2 * ONE))
    return bits if tree.text == "bits" else between(minimum(nats, bits), maximum(nats, bits))


@rule("kl")
def _divergence(tree: Node, env: Environment) -> Number:
    first, second = (named_law(arg, env) for arg in tree.args)
    if first and second:
        return in_unit(tree, env, cross_entropy([first, second], env))
    points, p, q = as_functions(tree, env)
    return in_unit(tree, env, integrated_number(points, node("mul", p, node("log", node("div", p, q))), env))


def _likelier(laws: Sequence[Node], under: Node, env: Environment) -> Number:
    """The chance that the first density exceeds the second."""
    with holding():
        x = _drawn(under, env)
        (inside, first), (also, second) = (density(law, x, env, logarithm=True) for law in laws)
        gap = sum((c * assembled(monomial) for monomial, c in expand(first - second).items()), ZERO)
        return mean(inside * (1 - also + also * step("gt", gap)))


@rule("chisquare")
def _chi_square(tree: Node, env: Environment) -> Number:
    points, p, q = as_functions(tree, env)
    return integrated_number(points, node("div", node("pow", p, num(2)), q), env) - 1


@rule("tv")
def _total_variation(tree: Node, env: Environment) -> Number:
    laws = [law for arg in tree.args if (law := named_law(arg, env)) and not LAWS[law.text].discrete]
    if len(laws) == 2:
        return _likelier(laws, laws[0], env) - _likelier(laws, laws[1], env)
    points, p, q = as_functions(tree, env)
    return HALF * integrated_number(points, node("abs", node("add", p, node("neg", q))), env)


@rule("hellinger")
def _hellinger(tree: Node, env: Environment) -> Number:
    """Authors define its square with and without a half, so it is known only to lie between the two."""
    points, p, q = as_functions(tree, env)
    half = maximum(1 - integrated_number(points, node("sqrt", node("mul", p, q)), env), ZERO)
    return between(sqrt(half), sqrt(2 * half))
