"""The rules for suprema, infima and their optimisers: over a list of candidates, or by solving."""

from contextlib import suppress

import numpy as np

from checks.language.tree import Node, conjuncts, substitute
from checks.values.arrays import linear
from checks.values.binders import candidates, instances
from checks.values.calculus.closed_sums import LONGEST
from checks.values.evaluate import Environment, Value, evaluate, evaluate_number, judge, relate, rule
from checks.values.judgement import Judgement, every
from checks.values.numbers import (
    EQUAL,
    INFINITY,
    Imprecise,
    Undefined,
    Unknown,
    between,
    compare,
    is_infinite,
    maximum,
    minimum,
)
from checks.values.optima.problems import arranged, optimum, shapes
from checks.values.protocols import Optimiser, offers
from checks.values.ranges import range_of


def _is_listed(tree: Node, env: Environment) -> bool:
    """Whether the first bound symbol has few values."""
    return range_of(tree, 0, env).within(LONGEST)


def _by_its_objects(tree: Node, env: Environment) -> Value | None:
    objects = (value for name in sorted(tree.free) if offers(value := env.get(name), Optimiser))
    return next((found for each in objects if (found := each.extremum(tree, env)) is not None), None)


@rule("sup", "inf")
def _extremum(tree: Node, env: Environment) -> Value:
    if (found := _by_its_objects(tree, env)) is not None:
        return found
    if not _is_listed(tree, env):
        with suppress(Unknown):
            return optimum(tree, env).value
    values, complete = candidates(tree, env)
    if not values:
        raise Undefined("an extremum over nothing") if complete else Unknown("no member of this set is known")
    if tree.op == "sup":
        return maximum(*values) if complete else between(maximum(*values), INFINITY)
    return minimum(*values) if complete else between(-INFINITY, minimum(*values))


def _extremum_of(tree: Node) -> Node:
    return Node("inf" if tree.op == "argmin" else "sup", tree.args, span=tree.span)


def optimiser(tree: Node, env: Environment) -> tuple[Value, bool]:
    """One point of an argmin or an argmax, and whether it is known to be the only one."""
    if (point := _by_its_objects(tree, env)) is not None:
        return point, True
    if _is_listed(tree, env):
        best, members = evaluate_number(_extremum_of(tree), env), instances(tree, env)
        orders = [compare(evaluate_number(tree.args[2], member), best) for member in members]
        rivals = [(member, order) for member, order in zip(members, orders, strict=True) if order & EQUAL]
        if len(rivals) > 1 and any(order != EQUAL for _, order in rivals):
            raise Imprecise("two values are too close to order")
        parts, unique = [rivals[0][0][name] for name in tree.bound], len(rivals) == 1
    else:
        found = optimum(tree, env)
        if found.point is None:
            raise (Undefined if is_infinite(found.value) else Unknown)("no point is known to attain this extremum")
        entries = iter(found.point)
        parts, unique = [arranged(entries, shape) for shape in shapes(tree, env)], found.unique
    return parts[0] if len(parts) == 1 else np.array(linear.entries(parts), dtype=object), unique


@rule("argmin", "argmax")
def _optimiser(tree: Node, env: Environment) -> Value:
    point, unique = optimiser(tree, env)
    if not unique:
        raise Unknown("several points may attain this extremum")
    return point


def attains(point: Node, tree: Node, env: Environment) -> Judgement:
    """Whether the point is among those of an argmin or an argmax."""
    parts = point.args if len(tree.bound) > 1 and point.op == "tuple" else (point,)
    if len(parts) != len(tree.bound):
        raise Unknown("this point is not given symbol by symbol")
    there = dict(zip(tree.bound, parts, strict=True))
    member = every(judge(substitute(condition, there), env) for condition in conjuncts(tree.args[1]))
    if member.false:
        return member
    reached = linear.scalar(evaluate(substitute(tree.args[2], there), env))
    return every([member, relate("le" if tree.op == "argmin" else "ge", reached, evaluate(_extremum_of(tree), env))])
