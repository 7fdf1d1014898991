"""P, E and Var, which hand their argument to the law of the random symbols in it.

A random symbol's law sits in the environment under `law_key(name)`, apart from any value that the symbol has:
one statement may speak of a particular outcome g and of a mean over all of them.
"""

from typing import Protocol

from checks.language.tree import Node, node, num
from checks.values.arrays import linear
from checks.values.evaluate import Environment, Value, evaluate, indicator, rule
from checks.values.functions import power
from checks.values.numbers import Number, Undefined, is_infinite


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
    if linear.is_array(mean := evaluate(node("expect", body), env)):
        return _covariance(node("cov", body), env)
    if is_infinite(mean):
        raise Undefined("the variance of a variable with an infinite mean")
    return evaluate(node("expect", node("pow", body, num(2))), env) - power(mean, 2)


@rule("cov")
def _covariance(tree: Node, env: Environment) -> Value:
    left, right = tree.args[0], node("transpose", tree.args[-1])
    of_means = node("mul", node("expect", left), node("expect", right))
    return evaluate(node("add", node("expect", node("mul", left, right)), node("neg", of_means)), env)


@rule("sim")
def _has_law(tree: Node, env: Environment) -> Value:
    """A model gives a random symbol its law by construction. Of anything else, only its source can tell."""
    subject, law = tree.args
    source = _source(subject, env)
    if source is not None and hasattr(source, "has_law"):
        return source.has_law(subject, law, env)
    plain = subject.op == "sym" or (subject.op in ("index", "apply") and subject.args[0].op == "sym")
    return (source is not None and plain) or None
