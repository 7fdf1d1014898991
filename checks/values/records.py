"""What the operators' records give: functions that are defined by others, domains, and derivatives."""

from collections.abc import Callable
from functools import cache, partial

from checks.language import meanings
from checks.language.operators import OPERATORS, probability
from checks.language.tree import Node, node, sym
from checks.values import special
from checks.values.arrays import linear
from checks.values.evaluate import Environment, Value, evaluate, judge, operation, rule
from checks.values.functions import FUNCTIONS, gamma
from checks.values.numbers import Imprecise, Number, Undefined, is_number

_ARGUMENTS = "xyz"
_DEFINED = {op for op, record in OPERATORS.items() if record.definition}
_OF_VARIABLES = {record.op for record in probability.RECORDS}


@cache
def _formula(meaning: Callable[[Node], Node | None], op: str) -> Node | None:
    return meaning(node(op, *map(sym, _ARGUMENTS[: OPERATORS[op].arity[0]])))


def _value(meaning: Callable[[Node], Node | None], op: str, *arguments: Value) -> Value:
    formula = _formula(meaning, op)
    assert formula is not None
    try:
        return evaluate(formula, dict(zip(_ARGUMENTS, arguments, strict=False)))
    except Undefined:
        raise Undefined(f"{op} outside its domain") from None  # the record's own formula means nothing to the author


def _within_domain(op: str, function: Callable[..., Value], *arguments: Value) -> Value:
    arguments = tuple(map(linear.scalar, arguments))
    if (domain := _formula(meanings.domain, op)) and all(map(is_number, arguments)):
        inside = judge(domain, dict(zip(_ARGUMENTS, arguments, strict=False)))
        if not inside.true:
            raise (Undefined if inside.false else Imprecise)(f"{op} outside its domain")
    return linear.entrywise(function, *arguments) if len(arguments) == 1 else function(*arguments)


@rule(*_DEFINED & _OF_VARIABLES)
def _written_out(tree: Node, env: Environment) -> Value:
    """Their arguments are random, so they have no values to put in."""
    return evaluate(meanings.written_out(tree) or tree, env)


_FUNCTIONS: dict[str, Callable[..., Value]] = {
    **{op: partial(_value, meanings.written_out, op) for op in _DEFINED - _OF_VARIABLES},
    "polygamma": lambda order, x: special.polygamma(x, order),
    "gamma_above": lambda shape, x: gamma(shape) * special.gamma_above(x, shape),
    # By its definition it would cancel near zero. It has the domain of the upper one.
    "gamma_below": partial(
        _within_domain, "gamma_above", lambda shape, x: gamma(shape) * special.gamma_below(x, shape)
    ),
    "beta_below": lambda x, a, b: special.beta(a, b) * special.beta_below(x, a, b),
}
for _op, _function in _FUNCTIONS.items():
    operation(_op, partial(_within_domain, _op, _function))


def _slope(op: str, *arguments: Number) -> Number:
    return linear.as_number(_value(meanings.partial, op, *arguments))


# For each function that a term may hold, in its first argument. The last three are those of `special`.
DERIVATIVES: dict[str, Callable[..., Number]] = {
    **{op: partial(_slope, op) for op in FUNCTIONS if OPERATORS[op].partials},
    "polygamma": lambda x, order: special.polygamma(x, order + 1),
    "gamma_above": lambda x, shape: -special.gamma_density(x, shape),
    "beta_below": special.beta_density,
}
