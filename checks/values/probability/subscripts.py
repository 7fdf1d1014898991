"""Means under a law that a subscript names, or over the variables that it lists."""

from collections.abc import Sequence

from checks.language.laws.arguments import axis
from checks.language.tree import Node, node, num, sym
from checks.values.arrays import linear
from checks.values.evaluate import Environment, Unsupported, Value, evaluate, rule
from checks.values.functions import power
from checks.values.probability.blocks import Named, components
from checks.values.probability.chance import given, law_key, parted, source_of
from checks.values.probability.densities import Density
from checks.values.probability.divergences import (
    as_function,
    integrated,
)
from checks.values.probability.world import World


def _weighted(tree: Node, points: Sequence[Node], weight: Node, env: Environment) -> Value:
    """A mean, a chance or a variance, as an integral against a density."""
    (body, *others), conditions = parted(tree)
    if conditions or others:
        raise Unsupported("a mean under a density takes no condition")

    def average(term: Node) -> linear.Numeric:
        return integrated(points, node("mul", term, weight), env)

    if tree.op == "var":
        return average(node("pow", body, num(2))) - power(linear.as_number(average(body)), 2)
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
        return _weighted(inner, *as_function(first, env, points), env)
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
        return _weighted(tree, *as_function(law, inner, [x]), inner)
    shape = tuple(map(num, linear.shape_of(env.get(x.text))))
    world = World([*blocks, Named(x.text, node("sim", x, law), shape)])
    inner = {**env, **{law_key(name): world for name in (x.text, *others)}}
    return evaluate(node("under", tree, x), inner)
