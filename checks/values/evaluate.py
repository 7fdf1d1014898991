"""The one evaluator. Arithmetic and logic are here; the modules that the package imports register the other operations.

An environment maps symbols to values: numbers, object arrays of numbers, callables, sets, or a model's own objects.
Such an object takes part through Python's operators and through `protocols`, so the evaluator never needs its class.
"""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial, reduce
from typing import TypeVar

from checks.language.tree import MIRRORED, Node, num
from checks.values.arrays import linear, spectra
from checks.values.functions import FUNCTIONS, binomial, exp, pi, power
from checks.values.judgement import ALLOWED, VACUOUS, Judgement, every, judgement, negation, order, some
from checks.values.memory import COSTLY, recalled
from checks.values.numbers import (
    GREATER,
    INFINITY,
    LESS,
    ONE,
    ZERO,
    Arithmetic,
    Bracket,
    Number,
    Undefined,
    Unsupported,
    combined,
    compare,
    is_number,
    is_scalar,
    maximum,
    minimum,
    rational,
    reciprocal,
)
from checks.values.protocols import Comparable, Environment, HasSquaredNorm, Value, as_function, offers

Rule = Callable[[Node, Environment], Value]
RULES: dict[str, Rule] = {}
_Rule = TypeVar("_Rule", bound=Rule)
_TWO = num(2)


def rule(*ops: str) -> Callable[[_Rule], _Rule]:
    """Register a function of the tree and the environment."""

    def register(function: _Rule) -> _Rule:
        RULES.update(dict.fromkeys(ops, function))
        return function

    return register


def operation(op: str, function: Callable[..., Value]) -> None:
    """Register a function of the arguments' values."""
    RULES[op] = lambda tree, env: combined(function, *[evaluate(arg, env) for arg in tree.args])


def evaluate(tree: Node, env: Environment) -> Value:
    try:
        if tree.op in COSTLY:
            return recalled(RULES[tree.op], tree, env)
        return RULES[tree.op](tree, env)
    except Undefined as error:
        if len(error.args) == 1:
            error.args = (*error.args, tree)
        raise
    except KeyError:
        if tree.op in RULES:
            raise
        raise Unsupported(f"{tree.op} cannot be evaluated") from None


def evaluate_number(tree: Node, env: Environment) -> Number:
    return linear.as_number(evaluate(tree, env))


def evaluate_numeric(tree: Node, env: Environment) -> linear.Numeric:
    return linear.as_numeric(evaluate(tree, env))


def judge(tree: Node, env: Environment) -> Judgement:
    result = judgement(evaluate(tree, env))
    return result if result.link else replace(result, link=tree)


@rule("sym")
def _symbol(tree: Node, env: Environment) -> Value:
    try:
        return env[tree.text]
    except KeyError:
        raise Unsupported(f"{tree.text} has no value here") from None


_numeral = cache(rational)
RULES["num"] = lambda tree, _: _numeral(tree.text)
RULES["const"] = lambda tree, _: {"pi": pi, "e": lambda: exp(ONE), "inf": lambda: INFINITY}[tree.text]()


multiply = linear.multiply


@rule("mul")
def _product(tree: Node, env: Environment) -> Value:
    return reduce(multiply, [evaluate(factor, env) for factor in tree.args])


@rule("pow")
def _power(tree: Node, env: Environment) -> Value:
    base, exponent = tree.args
    if base.op == "const" and base.text == "e":
        return _call("exp", evaluate(exponent, env))
    if base.op == "norm" and len(base.args) == 1 and base.text in ("", "2", "F") and exponent == _TWO:
        inside = evaluate(base.args[0], env)
        if (linear.is_array(inside) and (inside.ndim == 1 or base.text == "F")) or offers(inside, HasSquaredNorm):
            return linear.squared_norm(inside)  # exact, where the root of it is not
        if is_scalar(inside):
            return power(inside, 2)
    value, times = evaluate(base, env), linear.scalar(evaluate(exponent, env))
    if not linear.is_array(value):
        return power(value, times)
    if value.size == 1:
        return value * 0 + power(value.item(), times)
    return spectra.matrix_power(value, linear.as_number(times))


def _call(name: str, value: Value) -> Value:
    value = linear.scalar(value)
    return spectra.apply(name, FUNCTIONS[name], value) if linear.is_array(value) else combined(FUNCTIONS[name], value)


@rule("add")
def _add(tree: Node, env: Environment) -> Value:
    terms = tree.args
    if len(terms) > 1 and terms[0].op == "num" and terms[0].text == "1" and terms[1].op == "neg":
        (taken,) = terms[1].args
        if taken.op == "Phi":
            terms = Node("Phi", (Node("neg", taken.args),)), *terms[2:]  # the upper tail, without cancellation
    return reduce(linear.add, [evaluate(term, env) for term in terms])


@rule("apply")
def _application(tree: Node, env: Environment) -> Value:
    function, *arguments = [evaluate(arg, env) for arg in tree.args]
    return as_function(function)(*arguments)


operation("neg", operator.neg)
operation("div", lambda top, bottom: multiply(top, reciprocal(linear.scalar(bottom))))
operation("max", lambda *values: maximum(*linear.entries(values)))
operation("min", lambda *values: minimum(*linear.entries(values)))
operation("binom", binomial)
for _name in FUNCTIONS:
    operation(_name, partial(_call, _name))


@dataclass(frozen=True, eq=False)
class Lambda(Arithmetic):
    """A function given by a formula. It adds and multiplies pointwise."""

    formula: Callable[..., Value]

    def __call__(self, *values: Value) -> Value:
        return self.formula(*values)

    def __add__(self, other: Value) -> "Lambda":
        return Lambda(lambda *values: linear.add(self(*values), _at(other, values)))

    def __mul__(self, other: Value) -> "Lambda":
        return Lambda(lambda *values: multiply(self(*values), _at(other, values)))

    def __abs__(self) -> "Lambda":
        return self.call("abs")

    def power(self, exponent: Value) -> "Lambda":
        return Lambda(lambda *values: power(self(*values), exponent))

    def call(self, name: str, *others: Value) -> "Lambda":
        return Lambda(lambda *values: combined(FUNCTIONS[name], self(*values), *others))


def _at(function: Value, point: tuple[Value, ...]) -> Value:
    return combined(function, *point) if callable(function) else function


@rule("lambda")
def _lambda(tree: Node, env: Environment) -> Value:
    def formula(*values: Value) -> Value:
        if len(values) != len(tree.bound):
            raise Unsupported("a function is given the wrong number of arguments")
        return evaluate(tree.args[1], {**env, **dict(zip(tree.bound, values, strict=True))})

    return Lambda(formula)


@rule("indicator")
def indicator(tree: Node, env: Environment) -> Number:
    event = judge(tree.args[0], env)
    return ONE if event.true else ZERO if event.false else Bracket(ZERO, ONE)


def relate(relation: str, left: Value, right: Value) -> Judgement:
    """One of lt, le, eq, ne, ge and gt, between numbers, arrays or a model's own objects."""
    return judgement(_judgement_or_event(relation, left, right))


def _judgement_or_event(relation: str, left: Value, right: Value) -> Value:
    if is_number(left) and is_number(right):
        return order(relation, left, right)
    if offers(left, Comparable):
        return left.relate(relation, right)
    if offers(right, Comparable):
        turned = right.relate(MIRRORED.get(relation, relation), left)
        return replace(turned, sides=turned.sides[::-1]) if isinstance(turned, Judgement) else turned
    return linear.relate_entries(relation, left, right)


@rule(*ALLOWED)
def _relation(tree: Node, env: Environment) -> Value:
    left, right = evaluate(tree.args[0], env), evaluate(tree.args[1], env)
    if is_number(left) and is_number(right) and "prob" not in (tree.args[0].op, tree.args[1].op):
        return order(tree.op, left, right, tree)
    result = _judgement_or_event(tree.op, left, right)
    if not isinstance(result, Judgement):
        return result  # an event, under P
    return replace(result, link=tree, trivial=result.trivial or _bounds_nothing(tree, left, right))


def _bounds_nothing(tree: Node, left: Value, right: Value) -> bool:
    """Whether a probability is said to be at most 1 or more, or at least 0 or less."""
    if tree.op in ("eq", "ne") or not (is_number(left) and is_number(right)):
        return False
    (small, low), (large, high) = [(tree.args[0], left), (tree.args[1], right)][:: 1 if tree.op[0] == "l" else -1]
    return (small.op == "prob" and not compare(high, 1) & LESS) or (
        large.op == "prob" and not compare(low, 0) & GREATER
    )


def _parts(tree: Node, env: Environment) -> Iterator[Judgement]:
    return (judge(arg, env) for arg in tree.args)


def implication(premise: Judgement, conclusion: Callable[[], Judgement]) -> Judgement:
    if premise.false:
        return VACUOUS
    result = conclusion()
    if premise.true or result.true:
        return result
    return replace(result, certain=False, holds=result.holds if premise.holds else None)


@rule("iff")
def _equivalence(tree: Node, env: Environment) -> Value:
    left, right = _parts(tree, env)
    return every([implication(left, lambda: right), implication(right, lambda: left)])


RULES["and"] = lambda tree, env: every(_parts(tree, env))
RULES["or"] = lambda tree, env: some(_parts(tree, env))
RULES["not"] = lambda tree, env: negation(judge(tree.args[0], env))
RULES["implies"] = lambda tree, env: implication(judge(tree.args[0], env), lambda: judge(tree.args[1], env))
