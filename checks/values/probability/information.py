"""Entropy, mutual information and divergences, and means under a law that a subscript names."""

import math
from collections.abc import Sequence
from itertools import combinations

from checks.language.laws import LAWS
from checks.language.laws.arguments import axis
from checks.language.tree import PROPOSITIONS, Node, node, num, substitute, sym
from checks.values.arrays import linear
from checks.values.evaluate import Environment, Unsupported, Value, evaluate, rule
from checks.values.functions import log, power, sqrt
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
    is_exact,
    is_number,
    is_zero,
    maximum,
    minimum,
    reciprocal,
)
from checks.values.probability.blocks import Named, components
from checks.values.probability.chance import given, law_key, parted, source_of, world_of
from checks.values.probability.densities import Density
from checks.values.probability.laws import holding, listed_values, random_variables
from checks.values.probability.means import mean
from checks.values.probability.named import density, draw, draw_array
from checks.values.probability.tables import gathered, same
from checks.values.probability.world import World
from checks.values.terms import assembled, at, expand, step

_POINTS = tuple(sym(f"the point {k}") for k in range(1, 5))


def _as_function(tree: Node, env: Environment, points: Sequence[Node] = ()) -> tuple[Sequence[Node], Node]:
    """The symbols that a law is a density in, which are `points` if it does not name them, and that density."""
    if tree.op in ("density", "pdf", "mass"):
        inside = tree.args[0].args[0] if tree.args[0].op == "given" else tree.args[0]
        levels = [part.args[1] for part in inside.walk() if part.op == "eq"]
        own = levels if tree.op == "mass" else tree.args[1:] if tree.op == "pdf" else tree.args[1].args
        if any(each.op != "sym" for each in own):
            raise Unsupported("a density stands for a law only with plain symbols as its arguments")
        return (
            (points, substitute(tree, dict(zip((x.text for x in own), points, strict=False))))
            if points
            else (own, tree)
        )
    if tree.op == "lambda":
        return _as_function(tree.args[1], env, points or _POINTS[: len(tree.bound)])
    if (parts := components(tree)) and (parts[1:] or tree.op == "law"):
        x = (points or _POINTS)[0]
        return [x], node("add", *(node("mul", weight, node("pdf", law, x)) for weight, law in parts))
    if isinstance(world := source_of(tree, env), World) and world.is_random(tree):
        return (points or _POINTS)[:1], node("mass", node("eq", tree, (points or _POINTS)[0]))
    densities = {name: value for name in tree.free if isinstance(value := env.get(name), Density)}
    if not densities or any(part.op not in ("sym", "num", "add", "neg", "mul", "div") for part in tree.walk()):
        raise Unsupported("this is neither a law nor a density")
    points = points or _POINTS[: max(len(each.table.names) for each in densities.values())]
    return points, substitute(tree, {name: node("apply", sym(name), *points) for name in densities})


def _over(points: Sequence[Node], body: Node, env: Environment) -> Value:
    """An integral with no limits, which is a sum where there are atoms."""
    return evaluate(node("integral", node("tuple", *points), body), env)


def _named(tree: Node, env: Environment) -> Node | None:
    """The named law that the tree stands for."""
    if tree.op == "pdf" and tree.args[1].op == "sym":
        return tree.args[0]
    world = source_of(tree, env)
    return tree if tree.op == "law" else world.law_of(tree) if isinstance(world, World) else None


def _drawn(law: Node, env: Environment) -> Value:
    """A variable with the law, of the shape that its parameters show."""
    arrays = [value for parameter in law.args if linear.is_array(value := evaluate(parameter, env))]
    if not arrays or law.text == "categorical":
        return draw(law, env)
    return draw_array(law, env, arrays[0].shape[: 2 if law.text in ("wishart", "matrixnormal") else 1])


def _atoms(value: Value) -> list[Value] | None:
    """Those of a number that takes few values."""
    if linear.is_array(value) or not (variables := random_variables(value)):
        return None if linear.is_array(value) else [value]
    return [at(value, variables[0], k) for k in listed_values(variables[0].law) or ()]


def _cross_entropy(laws: Sequence[Node], env: Environment) -> Value:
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


def _pair(tree: Node, env: Environment) -> tuple[Sequence[Node], Node, Node]:
    points, first = _as_function(tree.args[0], env)
    return points, first, _as_function(tree.args[1], env, points)[1]


def _unit(tree: Node, env: Environment, nats: Value) -> Value:
    """Where nothing shows the base of the logarithm, only what holds for e and for 2 alike can be told."""
    if not tree.text or is_zero(nats):
        return nats
    bits = nats * reciprocal(log(2 * ONE))
    return bits if tree.text == "bits" else between(minimum(nats, bits), maximum(nats, bits))


@rule("kl")
def _divergence(tree: Node, env: Environment) -> Value:
    first, second = (_named(arg, env) for arg in tree.args)
    if first and second:
        return _unit(tree, env, _cross_entropy([first, second], env))
    points, p, q = _pair(tree, env)
    return _unit(tree, env, _over(points, node("mul", p, node("log", node("div", p, q))), env))


def _likelier(laws: Sequence[Node], under: Node, env: Environment) -> Value:
    """The chance that the first density exceeds the second."""
    with holding():
        x = _drawn(under, env)
        (inside, first), (also, second) = (density(law, x, env, logarithm=True) for law in laws)
        gap = sum((c * assembled(monomial) for monomial, c in expand(first - second).items()), ZERO)
        return mean(inside * (1 - also + also * step("gt", gap)))


@rule("chisquare")
def _chi_square(tree: Node, env: Environment) -> Value:
    points, p, q = _pair(tree, env)
    return _over(points, node("div", node("pow", p, num(2)), q), env) - 1


@rule("tv")
def _total_variation(tree: Node, env: Environment) -> Value:
    laws = [law for arg in tree.args if (law := _named(arg, env)) and not LAWS[law.text].discrete]
    if len(laws) == 2:
        return _likelier(laws, laws[0], env) - _likelier(laws, laws[1], env)
    points, p, q = _pair(tree, env)
    return HALF * _over(points, node("abs", node("add", p, node("neg", q))), env)


@rule("hellinger")
def _hellinger(tree: Node, env: Environment) -> Value:
    """Authors define its square with and without a half, so it is known only to lie between the two."""
    points, p, q = _pair(tree, env)
    half = maximum(1 - _over(points, node("sqrt", node("mul", p, q)), env), ZERO)
    return between(sqrt(half), sqrt(2 * half))


def _entropy(terms: Sequence[Node], events: Sequence[Node], env: Environment) -> Value:
    """Joint, in nats, given some events. It is differential if the terms have a density."""
    if not terms:
        return ZERO
    world = world_of(node("tuple", *terms, *events), env)
    if len(terms) == 1 and not events and (law := world.law_of(terms[0])):
        return -_cross_entropy([law], env)
    rows = [
        (mass, values)
        for mass, values in world.values([*terms, *events], env)
        if not any(map(is_zero, values[len(terms) :]))
    ]
    if not all(is_number(each) for mass, values in rows for each in linear.entries([mass, *values])):
        if len(terms) > len(_POINTS):
            raise Unknown("this entropy is of too many variables")
        levels = node("and", *(node("eq", term, x) for term, x in zip(terms, _POINTS, strict=False)))
        p = given("mass", levels, events)
        return -_over(_POINTS[: len(terms)], node("mul", p, node("log", p)), env)
    atoms = gathered(rows)
    if not atoms or any(same(a[1], b[1]) for a, b in combinations(atoms, 2) if not _all_exact(a[1], b[1])):
        raise Unknown("a condition has no chance, or two outcomes cannot be told apart")
    total: Number = sum((mass for mass, _ in atoms), ZERO)
    return -sum((mass / total * log(mass / total) for mass, _ in atoms), ZERO)


def _all_exact(*rows: list[Value]) -> bool:
    return all(map(is_exact, linear.entries(value for row in rows for value in row)))


def _flat(terms: Sequence[Node]) -> list[Node]:
    return [each for term in terms for each in (_flat(term.args) if term.op == "tuple" else [term])]


@rule("entropy", "information")
def _information(tree: Node, env: Environment) -> Value:
    terms, conditions = parted(tree, several=True)
    if tree.op == "entropy" and not conditions and not world_of(tree, env).is_random(node("tuple", *terms)):
        return _unit(tree, env, _of_laws(terms, env))
    events = [each for each in conditions if each.op in PROPOSITIONS]
    rest = _flat([each for each in conditions if each not in events])

    def of(*groups: Node) -> Value:
        return _entropy(list(dict.fromkeys([*_flat(groups), *rest])), events, env)

    value = of(*terms) - of() if tree.op == "entropy" else of(terms[0]) + of(terms[1]) - of(*terms) - of()
    return _unit(tree, env, value)


def _of_laws(laws: Sequence[Node], env: Environment) -> Value:
    """The entropy of one, and the cross entropy of two."""
    if len(laws) == 1 and (law := _named(laws[0], env)):
        return -_cross_entropy([law], env)
    points, p, q = _pair(node("tuple", laws[0], laws[-1]), env)
    return -_over(points, node("mul", p, node("log", q)), env)


def _weighted(tree: Node, points: Sequence[Node], weight: Node, env: Environment) -> Value:
    """A mean, a chance or a variance, as an integral against a density."""
    (body, *others), conditions = parted(tree)
    if conditions or others:
        raise Unsupported("a mean under a density takes no condition")

    def average(term: Node) -> Value:
        return _over(points, node("mul", term, weight), env)

    if tree.op == "var":
        return average(node("pow", body, num(2))) - power(linear.scalar(average(body)), 2)
    return average(node("indicator", body) if tree.op == "prob" else body)


@rule("under")
def _under(tree: Node, env: Environment) -> Value:
    """A subscript names the variables to average over, gives them a law, or is a parameter and changes nothing."""
    inner, *subscripts = tree.args
    first = subscripts[0]
    if first.op == "sim" and first.args[0].op == "sym":
        rest = node("under", inner, *subscripts[1:]) if subscripts[1:] else inner
        if subscripts[1:] and inner.op != "expect":
            raise Unsupported("only a mean can be taken under several laws")
        body = inner if not subscripts[1:] else node("expect", rest)
        return _under_law(body, first.args[0], first.args[1], env)
    if first.op in ("density", "pdf", "mass", "lambda", "law") or isinstance(env.get(first.text), Density):
        points = _variables(inner, env) if first.op in ("sym", "lambda", "law") else ()
        return _weighted(inner, *_as_function(first, env, points), env)
    world = source_of(inner, env)
    named = frozenset().union(*(each.free for each in subscripts))
    if not isinstance(world, World) or named.isdisjoint(world.owners):
        return evaluate(inner, env)
    terms, conditions = parted(inner, several=inner.op in ("cov", "corr"))
    others = [sym(name) for name in sorted(world.varying(node("tuple", *terms)) - named)]
    return evaluate(given(inner.op, node("tuple", *terms) if terms[1:] else terms[0], (*conditions, *others)), env)


def _variables(inner: Node, env: Environment) -> list[Node]:
    """What a mean under a bare density runs over: its one random symbol, or the one argument of its densities."""
    found = {name for name in inner.free if law_key(name).of(env)}
    found = found or {axis(arg)[1].text for part in inner.walk() if part.op == "density" for arg in part.args[1].args}
    if len(found) != 1:
        raise Unsupported("it is not clear which variable has the law in this subscript")
    return [sym(found.pop())]


def _under_law(tree: Node, x: Node, law: Node, env: Environment) -> Value:
    """The symbol is bound by the subscript. Any other random symbol keeps its value, as if it were given."""
    source = source_of(tree, env)
    blocks = [block for block in source.blocks if x.text not in block.names] if isinstance(source, World) else []
    others = sorted(tree.free.intersection(name for block in blocks for name in block.names))
    if not components(law):
        inner = {key: value for key, value in env.items() if key != law_key(x.text)}
        return _weighted(tree, *_as_function(law, inner, [x]), inner)
    like = env.get(x.text)
    shape = tuple(map(num, like.shape)) if linear.is_array(like) else ()
    world = World([*blocks, Named(x.text, node("sim", x, law), shape)])
    inner = {**env, **{law_key(name): world for name in (x.text, *others)}}
    return evaluate(node("under", tree, x), inner)
