"""P, E and Var, which hand their argument to the law of the random symbols in it.

A random symbol's law sits in the environment under `law_key(name)`, apart from any value that the symbol has:
one statement may speak of a particular outcome g and of a mean over all of them.
"""

from typing import Protocol

from checks.language.tree import Node, node, num
from checks.values.evaluate import Environment, Value, evaluate, indicator, rule
from checks.values.numbers import Number


class Source(Protocol):
    """The law of a random symbol. The first source in an expression answers for all of it."""

    def probability(self, event: Node, env: Environment) -> Number: ...

    def expectation(self, body: Node, env: Environment) -> Value: ...


def law_key(name: str) -> str:
    return f"~{name}"


def _source(tree: Node, env: Environment) -> Source | None:
    return next((env[law_key(name)] for name in sorted(tree.free) if law_key(name) in env), None)


@rule("prob")
def _probability(tree: Node, env: Environment) -> Value:
    source = _source(tree, env)
    return source.probability(tree.args[0], env) if source else indicator(tree, env)


@rule("expect")
def _expectation(tree: Node, env: Environment) -> Value:
    source = _source(tree, env)
    return source.expectation(tree.args[0], env) if source else evaluate(tree.args[0], env)


@rule("var")
def _variance(tree: Node, env: Environment) -> Value:
    (body,) = tree.args
    mean_square, squared_mean = node("expect", node("pow", body, num(2))), node("pow", node("expect", body), num(2))
    return evaluate(mean_square, env) - evaluate(squared_mean, env)


@rule("sim")
def _has_law(tree: Node, env: Environment) -> Value:
    """A model gives a random symbol its law by construction."""
    return _source(tree.args[0], env) is not None or None


INDEPENDENT = None
