"""Sums, products and quantifiers, one bound symbol at a time."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce

from checks.language.tree import Node, conjuncts, replaced, substitute, sym
from checks.values.arrays import linear, spectra
from checks.values.arrays.forms import for_all_vectors
from checks.values.calculus.closed_sums import LONGEST
from checks.values.calculus.piecewise import telling_points
from checks.values.calculus.series import long_product, long_sum
from checks.values.evaluate import (
    RULES,
    Environment,
    Lambda,
    Value,
    evaluate,
    evaluate_number,
    implication,
    judge,
    multiply,
    rule,
)
from checks.values.functions import power
from checks.values.judgement import VACUOUS, Judgement, every, negation
from checks.values.numbers import (
    EQUAL,
    LESS,
    ONE,
    ZERO,
    Imprecise,
    Number,
    Unknown,
    Unsupported,
    at_most,
    compare,
    is_exact,
    is_infinite,
    is_number,
    is_zero,
)
from checks.values.probability.joint import Sample
from checks.values.probability.means import mean
from checks.values.protocols import of_kind
from checks.values.ranges import Range, is_idle, range_of
from checks.values.terms import Variable
from checks.values.work import spend

# Up to here a sum is added term by term, which keeps it exact.
_SHORT = 64
_TERM = 12
_MEMBER, _PLACE = Node("sym", text="the member"), Node("sym", text="its place")


def _open_conditions(tree: Node, place: int, span: Range) -> list[Node]:
    """The conditions to check once this symbol has its value: those that it is the last to enter."""
    name, later = tree.bound[place], frozenset(tree.bound[place + 1 :])
    return [
        condition
        for condition in conjuncts(tree.args[1])
        if (name in condition.free or place == 0) and not condition.free & later and condition not in span.used
    ]


def _members(tree: Node, place: int, span: Range, env: Environment) -> Iterator[Environment]:
    conditions = _open_conditions(tree, place, span)
    name = tree.bound[place]
    for value in span if span.within(LONGEST) else span.sample():
        spend(_TERM)
        inner = {**env, name: value}
        if conditions and not (met := every(judge(condition, inner) for condition in conditions)).true:
            if met.false or not span.within(LONGEST):
                continue
            raise Imprecise("a condition on an index cannot be decided")
        yield inner


def instances(tree: Node, env: Environment, place: int = 0) -> list[Environment]:
    """The environment at each value of the bound symbols."""
    if place == len(tree.bound):
        return [env]
    if not (span := range_of(tree, place, env)).within(LONGEST):
        raise Unknown("this range is too long to list")
    return [each for inner in _members(tree, place, span, env) for each in instances(tree, inner, place + 1)]


def _one_for_all(tree: Node, place: int, span: Range, env: Environment) -> Environment | None:
    """The first member, if every other gives the same."""
    name = tree.bound[place]
    if span.members is not None or not span.integers or is_infinite(span.low) or compare(span.count, 0) & EQUAL:
        return None
    rest = [tree.args[2], *(condition for condition in conjuncts(tree.args[1]) if condition not in span.used)]
    if _open_conditions(tree, place, span) or not all(is_idle(name, part, env) for part in rest):
        return None
    return {**env, name: span.low}


def _summary(tree: Node, span: Range, env: Environment) -> Number | None:
    """A sum or an extremum over all of a large sample, as one random variable."""
    name = next((name for name in sorted(tree.free) if isinstance(env.get(name), Sample)), None)
    if name is None:
        return None
    sample, member = of_kind(env[name], Sample), Node("index", (Node("sym", text=name), _PLACE))
    body = replaced(substitute(tree.args[2], {tree.bound[0]: _PLACE}), member, _MEMBER)
    in_part = not (is_zero(span.low - 1) and sample.has_size(span.high)) or _open_conditions(tree, 0, span)
    if in_part or len(tree.bound) > 1 or body.free & {name, _PLACE.text}:
        raise Unknown("only a summary of a whole sample has a known law")
    key = tree.op, body, *(repr(env[other]) for other in sorted(body.free & env.keys()))
    return sample.summary(tree.op, key, lambda value: evaluate_number(body, {**env, _MEMBER.text: value}), mean)


def _matrix_series(tree: Node, span: Range, env: Environment) -> Value | None:
    """To infinity, of the powers of one matrix, between factors that stay the same."""
    (name, *others), body = tree.bound, tree.args[2]
    factors = body.args if body.op == "mul" else (body,)
    moving = [factor for factor in factors if name in factor.free]
    if tree.op != "sum" or others or len(moving) != 1 or _open_conditions(tree, 0, span) or not is_exact(span.low):
        return None
    if moving[0].op != "pow" or moving[0].args[1] != sym(name) or name in moving[0].args[0].free:
        return None
    if not is_infinite(span.high) or not linear.is_array(base := evaluate(moving[0].args[0], env)):
        return None
    series = multiply(spectra.matrix_power(base, span.low), spectra.geometric_series(base))
    return reduce(multiply, [series if factor is moving[0] else evaluate(factor, env) for factor in factors])


def _long(tree: Node, place: int, span: Range, env: Environment) -> Value | None:
    """With the index left variable. None says that adding the terms up is the only way left."""
    try:
        if span.members is not None or not span.integers:
            raise Unknown("a sum over a set whose members are not known")
        if not (is_infinite(span.low) or is_infinite(span.high)) and compare(span.high + 1, span.low) & LESS:
            raise Unknown("this range may be empty")
        if span.within(LONGEST) and any(callable(env.get(name)) for name in tree.free):
            return None
        k = Variable(span.low, span.high)
        inner = {**env, tree.bound[place]: k}
        term = linear.as_numeric(_accumulate(tree, inner, place + 1))
        met = evaluate_number(Node("indicator", (Node("and", tuple(_open_conditions(tree, place, span))),)), inner)
        if tree.op == "sum":
            return linear.entrywise(lambda entry: long_sum(met * entry, k, span.low, span.high), term)
        if linear.is_array(term) or not is_zero(met - 1):
            raise Unknown("this product is too long")
        return long_product(term, k, span.low, span.high)
    except Unknown as error:
        if span.within(LONGEST):
            return None
        if isinstance(error, Unsupported):  # a model's own objects need not take a variable index
            raise Unknown("this sum or product is too long") from None
        raise


def _accumulate(tree: Node, env: Environment, place: int = 0) -> Value:
    if place == len(tree.bound):
        return evaluate(tree.args[2], env)
    span = range_of(tree, place, env)
    if not is_infinite(span.count) and (first := _one_for_all(tree, place, span, env)):
        term = _accumulate(tree, first, place + 1)
        return term * span.count if tree.op == "sum" else power(term, span.count)
    if (summary := _summary(tree, span, env)) is not None:
        return summary
    if is_infinite(span.count) and (series := _matrix_series(tree, span, env)) is not None:
        return series
    if not span.within(_SHORT) and (value := _long(tree, place, span, env)) is not None:
        return value
    terms = [_accumulate(tree, inner, place + 1) for inner in _members(tree, place, span, env)]
    if not terms:
        return ZERO if tree.op == "sum" else ONE
    return reduce(linear.add if tree.op == "sum" else multiply, terms)


RULES["sum"] = RULES["prod"] = _accumulate


def candidates(tree: Node, env: Environment, place: int = 0) -> tuple[list[Number], bool]:
    """The values of the body, and whether they are all of them."""
    if place == len(tree.bound):
        return [evaluate_number(tree.args[2], env)], True
    span = range_of(tree, place, env)
    if (summary := _summary(tree, span, env)) is not None:
        return [summary], True
    if first := _one_for_all(tree, place, span, env):
        return candidates(tree, first, place + 1)
    parts = [candidates(tree, inner, place + 1) for inner in _members(tree, place, span, env)]
    return [value for values, _ in parts for value in values], span.within(LONGEST) and all(done for _, done in parts)


def _telling_points(tree: Node, span: Range, env: Environment) -> list[Number]:
    """For the last bound symbol, a point from each stretch on which the body and the conditions keep their truth."""
    if not all(is_number(v) or isinstance(v, Lambda) for v in linear.entries(env.get(name) for name in tree.free)):
        raise Unknown("only a formula in numbers is solved for its variable")
    x = Variable(real=not span.integers)
    inner = {**env, tree.bound[-1]: x}
    events = [evaluate_number(Node("indicator", (part,)), inner) for part in (tree.args[2], *_solvable(tree))]
    points = telling_points(events, x, whole=span.integers)
    return [k for k in points if at_most(span.low, k) and at_most(k, span.high)] if span.integers else points


def _solvable(tree: Node) -> list[Node]:
    return [each for each in conjuncts(tree.args[1]) if each.op != "in" or each.args[1].op != "domain"]


def _at_telling_point(instance: Callable[[Value], Judgement], point: Value) -> Judgement:
    """At an irrational end of the range, a ball cannot tell that the point is left out."""
    result = instance(point)
    return replace(VACUOUS, certain=False, trivial=False) if result.holds is None and not is_exact(point) else result


def _universal(tree: Node, env: Environment, place: int = 0) -> Judgement:
    """That the body always holds, or for `exists` that it never does."""
    if place == len(tree.bound):
        result = judge(tree.args[2], env)
        return result if tree.op == "forall" else negation(result)
    name, span = tree.bound[place], range_of(tree, place, env)
    conditions = _open_conditions(tree, place, span)

    def instance(value: Value) -> Judgement:
        inner = {**env, name: value}
        met = every(judge(condition, inner) for condition in conditions) if conditions else VACUOUS
        result = implication(met, lambda: _universal(tree, inner, place + 1))
        return replace(result, at=((name, value), *result.at))

    if _one_for_all(tree, place, span, env):
        return instance(span.low)
    if span.within(LONGEST):
        return every(map(instance, span))
    conditions = _open_conditions(tree, place, replace(span, used=frozenset()))
    result = every(map(instance, span.sample()))
    if not result.false and span.sampled and (exactly := for_all_vectors(tree, env)) is not None:
        if exactly.true and result.holds and not result.trivial:
            return replace(result, certain=True)
        if exactly.true or exactly.false:
            return exactly
    if result.holds and span.members is None and place + 1 == len(tree.bound):
        with suppress(Unknown):
            return every([result, *map(partial(_at_telling_point, instance), _telling_points(tree, span, env))])
    return replace(result, certain=False, sampled=True) if result.holds else result


@rule("forall", "exists")
def _quantifier(tree: Node, env: Environment) -> Judgement:
    result = _universal(tree, env)
    if tree.op == "forall":
        return result
    # That a sample holds no example says nothing either way, nor does an example that was tested on a sample only.
    doubtful = not result.certain and (result.holds or result.sampled)
    return replace(negation(result), holds=None) if doubtful else negation(result)
