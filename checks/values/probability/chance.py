"""P, E, Var and their kin, which hand their argument to the law of the random symbols in it.

A random symbol's law sits in the environment under `law_key(name)`, apart from any value that the symbol has:
one statement may speak of a particular outcome g and of a mean over all of them.
"""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from checks.language.laws.arguments import frozen
from checks.language.meanings import as_quotient
from checks.language.tree import Node, node, num, replaced, sym
from checks.values.arrays import linear
from checks.values.evaluate import Environment, Unsupported, Value, evaluate, rule
from checks.values.functions import power, sqrt
from checks.values.judgement import Judgement
from checks.values.keys import Key
from checks.values.numbers import Number, Undefined, Unknown, is_infinite, is_zero, reciprocal
from checks.values.probability.world import World


class LawSource(Protocol):
    """The law of a random symbol. The first source in an expression answers for all of it."""

    def probability(self, event: Node, env: Environment) -> Number: ...

    def expectation(self, body: Node, env: Environment) -> Value: ...


@runtime_checkable
class KnowsLaws(Protocol):
    def has_law(self, subject: Node, law: Node, env: Environment) -> Judgement: ...


def law_key(name: str) -> Key[LawSource]:
    return Key(name)


def source_of(tree: Node, env: Environment) -> LawSource | None:
    return next(filter(None, (law_key(name).of(env) for name in sorted(tree.free))), None)


def world_of(tree: Node, env: Environment) -> World:
    """For what only a joint law of all the symbols can answer."""
    if not isinstance(source := source_of(tree, env) or World(()), World):
        raise Unsupported("this needs more than the chances and means of these variables")
    return source


def law_parameters(name: str, env: Environment) -> frozenset[str]:
    """The symbols that a random one depends on through its law."""
    return source.parameters if isinstance(source := law_key(name).of(env), World) else frozenset()


def with_laws(values: Environment, conclusion: Node, env: Environment) -> dict[str, Value]:
    """What a witness shows: the laws that no hypothesis gives, and a variable's value only where it matters."""
    worlds = dict.fromkeys(value for value in env.values() if isinstance(value, World))
    hidden = {name for world in worlds for name in world.owners.keys() - world.varying(conclusion)}
    laws = {f"law of {name}": text for world in worlds for name, text in world.described().items()}
    return laws | {name: value for name, value in values.items() if name not in hidden}


def parted(tree: Node, *, several: bool = False) -> tuple[tuple[Node, ...], tuple[Node, ...]]:
    """The arguments before the bar, and the conditions after it."""
    if tree.args[0].op != "given":
        return tree.args, ()
    term, *conditions = tree.args[0].args
    return term.args if several and term.op == "tuple" else (term,), tuple(conditions)


def given(op: str, term: Node, conditions: Sequence[Node]) -> Node:
    return node(op, node("given", term, *conditions) if conditions else term)


def thawed(tree: Node, env: Environment) -> tuple[Node, Environment]:
    """With a symbol for each part that is to keep the value that it has here."""
    for part in frozen(tree):
        symbol = sym(f"the value of {part.args[0]!r}")
        tree, env = replaced(tree, part, symbol), {**env, symbol.text: evaluate(part.args[0], env)}
    return tree, env


@rule("prob", "expect")
def _average(tree: Node, env: Environment) -> Value:
    tree, env = thawed(tree, env)
    (inner,), conditions = parted(tree)
    source, body = source_of(tree, env), Node("indicator", (inner,)) if tree.op == "prob" else inner
    if isinstance(source, World):
        return source.expectation(body, env, conditions)
    if conditions and (quotient := as_quotient(tree)):
        return evaluate(quotient, env)
    if source is None:
        return evaluate(body, env)
    if conditions:
        raise Unsupported("these variables can be conditioned on an event only")
    return source.probability(inner, env) if tree.op == "prob" else source.expectation(body, env)


@rule("var")
def _variance(tree: Node, env: Environment) -> Value:
    (body,), conditions = parted(tree)
    if linear.is_array(mean := evaluate(given("expect", body, conditions), env)):
        return _between(body, body, conditions, env)
    if is_infinite(mean):
        raise Undefined("the variance of a variable with an infinite mean")
    return linear.subtract(evaluate(given("expect", node("pow", body, num(2)), conditions), env), power(mean, 2))


def _between(left: Node, right: Node, conditions: Sequence[Node], env: Environment) -> Value:
    right = node("transpose", right)
    of_means = node("mul", given("expect", left, conditions), given("expect", right, conditions))
    return evaluate(node("add", given("expect", node("mul", left, right), conditions), node("neg", of_means)), env)


@rule("cov")
def _covariance(tree: Node, env: Environment) -> Value:
    terms, conditions = parted(tree, several=True)
    return _between(terms[0], terms[-1], conditions, env)


@rule("corr")
def _correlation(tree: Node, env: Environment) -> Value:
    terms, conditions = parted(tree, several=True)
    variances = [linear.scalar(evaluate(given("var", term, conditions), env)) for term in (terms[0], terms[-1])]
    if any(map(linear.is_array, variances)):
        raise Unsupported("a correlation is taken of numbers only")
    if any(map(is_zero, variances)):
        raise Unknown("a constant has no correlation")
    first, second = map(linear.as_number, variances)
    return linear.as_number(_covariance(tree, env)) * reciprocal(sqrt(first * second))


@rule("mass")
def _mass(tree: Node, env: Environment) -> Value:
    tree, env = thawed(tree, env)
    (levels,), conditions = parted(tree)
    world = world_of(tree, env)
    if not conditions:
        return world.likelihood([levels], env)
    if is_zero(marginal := world.likelihood(conditions, env)):
        raise Unknown("a condition has no chance")
    return world.likelihood([*conditions, levels], env) * reciprocal(marginal)
