"""The set over which a problem is posed, as terms in its variables."""

from collections.abc import Iterator
from dataclasses import dataclass

from checks.language.tree import ORDERS, Node, conjuncts, node, sym
from checks.values.arrays import linear
from checks.values.binders import instances
from checks.values.evaluate import Environment, evaluate, evaluate_number
from checks.values.numbers import (
    GREATER,
    ONE,
    Number,
    compare,
    is_infinite,
    is_number,
    is_zero,
)
from checks.values.optima.optimum import NoForm
from checks.values.sets.written import Written, membership
from checks.values.terms import Variable

_POINT = sym("the member")


@dataclass(frozen=True)
class NormBound:
    """The condition that a norm of some of the variables is at most the radius, or with no `solid` is the radius."""

    x: list[Variable]
    p: Number
    radius: Number
    solid: bool


@dataclass
class Constraints:
    """Each term of `below` is at most zero, and each of `level` is zero. A `punctured` set leaves out the origin."""

    below: list[Number]
    level: list[Number]
    balls: list[NormBound]
    strict: bool = False
    punctured: bool = False


def _relations(condition: Node, env: Environment) -> Iterator[tuple[Node, Environment]]:
    if condition.op == "forall":
        yield from (found for inner in instances(condition, env) for found in _relations(condition.args[2], inner))
    elif condition.op == "and":
        yield from (found for part in condition.args for found in _relations(part, env))
    elif condition.op == "in" and (written := membership(*condition.args)) is not None:
        yield from _relations(written, env)
    elif condition.op == "in" and isinstance(region := evaluate(condition.args[1], env), Written):
        yield from _relations(
            node("in", _POINT, region.tree), {**region.env, _POINT.text: evaluate(condition.args[0], env)}
        )
    else:
        yield condition, env


def feasible(tree: Node, x: list[Variable], env: Environment) -> Constraints:
    found = Constraints([], [], [])
    for condition, inner in (each for part in conjuncts(tree.args[1]) for each in _relations(part, env)):
        op = {"succeq": "ge", "preceq": "le"}.get(condition.op, condition.op)
        if op not in (*ORDERS, "eq", "ne"):
            raise NoForm
        small, large = condition.args[:: -1 if op[0] == "g" else 1]
        if op == "ne":
            if small != sym(tree.bound[0]) or len(tree.bound) > 1 or (large.text != "0" and large.op != "zeros"):
                raise NoForm
            found.punctured = True
            continue
        if is_infinite(limit := evaluate(large, inner)) or is_infinite(low := evaluate(small, inner)):
            if op == "eq" or not (limit > 0 if is_infinite(limit) else linear.as_number(low) < 0):
                raise NoForm
            continue
        found.strict |= op in ("lt", "gt")
        gap = linear.subtract(low, limit)
        if op != condition.op and linear.is_array(gap) and gap.ndim > 1:
            raise NoForm
        (found.level if op == "eq" else found.below).extend(linear.numbers_in(gap))
        if small.op == "norm" and small.args[0].op == "sym" and is_number(limit) and compare(limit, 0) == GREATER:
            vector = inner[small.args[0].text]
            entries = [each for each in linear.entries([vector]) if not is_zero(each)]
            own = [v for each in entries for v in x if each is v]
            if 0 < len(own) == len(entries) and (len(linear.shape_of(vector)) < 2 or small.text == "F"):
                p = evaluate_number(small.args[1], inner) if small.args[1:] else 2 * ONE
                found.balls.append(NormBound(own, p, limit, op != "eq"))
    return found
