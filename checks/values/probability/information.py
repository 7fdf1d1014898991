"""Entropy and mutual information."""

from collections.abc import Sequence
from itertools import combinations

from checks.language.tree import PROPOSITIONS, Node, node
from checks.values.arrays import linear
from checks.values.evaluate import Environment, Value, rule
from checks.values.functions import log
from checks.values.numbers import (
    ZERO,
    Number,
    Unknown,
    is_exact,
    is_number,
    is_zero,
)
from checks.values.probability.chance import given, parted, world_of
from checks.values.probability.divergences import (
    POINTS,
    as_functions,
    cross_entropy,
    in_unit,
    integrated_number,
    named_law,
)
from checks.values.probability.tables import gathered, same


def _entropy(terms: Sequence[Node], events: Sequence[Node], env: Environment) -> Number:
    """Joint, in nats, given some events. It is differential if the terms have a density."""
    if not terms:
        return ZERO
    world = world_of(node("tuple", *terms, *events), env)
    if len(terms) == 1 and not events and (law := world.law_of(terms[0])):
        return -cross_entropy([law], env)
    rows = [
        (mass, values)
        for mass, values in world.values([*terms, *events], env)
        if not any(map(is_zero, values[len(terms) :]))
    ]
    if not all(is_number(each) for mass, values in rows for each in linear.entries([mass, *values])):
        if len(terms) > len(POINTS):
            raise Unknown("this entropy is of too many variables")
        levels = node("and", *(node("eq", term, x) for term, x in zip(terms, POINTS, strict=False)))
        p = given("mass", levels, events)
        return -integrated_number(POINTS[: len(terms)], node("mul", p, node("log", p)), env)
    atoms = gathered(rows)
    if not atoms or any(same(a[1], b[1]) for a, b in combinations(atoms, 2) if not _all_exact(a[1], b[1])):
        raise Unknown("a condition has no chance, or two outcomes cannot be told apart")
    total: Number = sum((mass for mass, _ in atoms), ZERO)
    return -sum((mass / total * log(mass / total) for mass, _ in atoms), ZERO)


def _all_exact(*rows: list[Value]) -> bool:
    return all(map(is_exact, linear.entries(value for row in rows for value in row)))


def _flat(terms: Sequence[Node]) -> list[Node]:
    return [each for term in terms for each in (_flat(term.args) if term.op == "tuple" else [term])]


@rule("entropy", "information")
def _information(tree: Node, env: Environment) -> Number:
    terms, conditions = parted(tree, several=True)
    if tree.op == "entropy" and not conditions and not world_of(tree, env).is_random(node("tuple", *terms)):
        return in_unit(tree, env, _of_laws(terms, env))
    events = [each for each in conditions if each.op in PROPOSITIONS]
    rest = _flat([each for each in conditions if each not in events])

    def of(*groups: Node) -> Number:
        return _entropy(list(dict.fromkeys([*_flat(groups), *rest])), events, env)

    value = of(*terms) - of() if tree.op == "entropy" else of(terms[0]) + of(terms[1]) - of(*terms) - of()
    return in_unit(tree, env, value)


def _of_laws(laws: Sequence[Node], env: Environment) -> Number:
    """The entropy of one, and the cross entropy of two."""
    if len(laws) == 1 and (law := named_law(laws[0], env)):
        return -cross_entropy([law], env)
    points, p, q = as_functions(node("tuple", laws[0], laws[-1]), env)
    return -integrated_number(points, node("mul", p, node("log", q)), env)
