"""Evaluating trees with exact, enclosed and symbolic numbers. Importing the package registers every operation."""

from checks.values import binders, events, records
from checks.values.arrays import dotted, operations, selections
from checks.values.calculus import derivatives, integrals, limits
from checks.values.mappings import rules as mappings
from checks.values.optima import rules as extrema
from checks.values.probability import rules as chance
from checks.values.sets import rules as set_operations

__all__ = [
    "binders",
    "chance",
    "derivatives",
    "dotted",
    "events",
    "extrema",
    "integrals",
    "limits",
    "mappings",
    "operations",
    "records",
    "selections",
    "set_operations",
]
