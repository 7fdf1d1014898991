"""Indicators and cases, as arithmetic on steps where they depend on a variable."""

from __future__ import annotations

import math

from checks.language.tree import Node
from checks.values.arrays import linear
from checks.values.evaluate import Environment, Unsupported, Value, evaluate, evaluate_number, indicator, rule
from checks.values.functions import power
from checks.values.judgement import order
from checks.values.numbers import (
    ONE,
    ZERO,
    Imprecise,
    Number,
    Undefined,
    Varying,
    is_exact,
    is_infinite,
    is_number,
)
from checks.values.protocols import Random, Solvable, carries, required
from checks.values.terms import Compound, step


def _varies(tree: Node, env: Environment) -> bool:
    values = (env.get(name) for name in tree.free)
    return any(isinstance(v, Varying) or (not is_number(v) and carries(v, Random)) for v in linear.entries(values))


def _related(relation: str, left: Value, right: Value) -> Number:
    if relation == "ne":
        return 1 - _related("eq", left, right)
    if is_infinite(left) or is_infinite(right):
        first, second = (side if is_number(side) else ZERO for side in (left, right))
        return ONE if order(relation, first, second).true else ZERO
    difference = linear.subtract(left, right) if relation[0] != "l" else linear.subtract(right, left)
    return math.prod((step(relation.replace("l", "g"), entry) for entry in linear.numbers_in(difference)), start=ONE)


@rule("indicator")
def truth(tree: Node, env: Environment) -> Number:
    """The indicator of an event, as arithmetic on steps where the event depends on a variable."""
    if not _varies(tree, env):
        return indicator(tree, env)
    event = tree.args[0]

    def part(proposition: Node) -> Node:
        return Node("indicator", (proposition,))

    def opposite(proposition: Node) -> Node:
        return Node("not", (proposition,))

    match event.op, event.args:
        case "and", parts:
            return math.prod((truth(part(each), env) for each in parts), start=ONE)
        case "or", parts:
            return 1 - truth(part(Node("and", tuple(map(opposite, parts)))), env)
        case "not", (inner,):
            return 1 - truth(part(inner), env)
        case "implies", (premise, conclusion):
            return truth(part(Node("or", (opposite(premise), conclusion))), env)
        case "iff", (left, right):
            return truth(part(Node("and", (Node("implies", (left, right)), Node("implies", (right, left))))), env)
        case "forall", (symbols, conditions, body):
            return evaluate_number(Node("prod", (symbols, conditions, part(body))), env)
        case "exists", (symbols, conditions, body):
            return 1 - evaluate_number(Node("prod", (symbols, conditions, part(opposite(body)))), env)
        case "notin", sides:
            return 1 - truth(part(Node("in", sides)), env)
        case "in", (member, region):
            return required(evaluate(region, env), Solvable, "membership").indicator(evaluate(member, env))
        case "lt" | "le" | "gt" | "ge" | "eq" | "ne" as relation, sides:
            return _related(relation, *(linear.scalar(evaluate(side, env)) for side in sides))
    raise Unsupported("this event cannot be solved for its variable")


@rule("cases")
def _cases(tree: Node, env: Environment) -> Value:
    """The first case that applies. The arguments alternate value and condition, and may end in a value."""
    if len(tree.args) < 2:
        if not tree.args:
            raise Undefined("no case applies")
        return evaluate(tree.args[0], env)
    value, condition, *rest = tree.args
    applies = truth(Node("indicator", (condition,)), env)
    if is_exact(applies):
        return evaluate(value, env) if applies else _cases(tree.with_args(rest), env)
    if not isinstance(applies, Compound):
        raise Imprecise("it is not certain which case applies")
    otherwise = _cases(tree.with_args(rest), env) if rest else power(applies, -ONE)  # undefined, as it should be
    return step("gt", applies) * evaluate(value, env) + step("eq", applies) * otherwise
