"""Registers the operations on random variables. Some take over a general one, where it is about their laws."""

from checks.language.tree import Node
from checks.values import binders
from checks.values.arrays import selections
from checks.values.calculus import integrals as calculus
from checks.values.evaluate import RULES, Environment, Rule, Value
from checks.values.mappings import rules as mappings
from checks.values.probability import information, subscripts
from checks.values.probability.properties import has_property
from checks.values.probability.supports import over_support
from checks.values.probability.tail_bounds import has_tail
from checks.values.probability.tails import order_statistic

__all__ = ["binders", "calculus", "information", "mappings", "selections", "subscripts"]


def _before(general: Rule, special: Rule) -> Rule:
    def both(tree: Node, env: Environment) -> Value:
        return general(tree, env) if (found := special(tree, env)) is None else found

    return both


_SPECIAL = {"sum": over_support, "integral": over_support, "property": has_property, "order": order_statistic}
_SPECIAL["forall"] = has_tail
RULES.update({op: _before(RULES[op], special) for op, special in _SPECIAL.items()})
