"""Evaluating trees with exact, enclosed and symbolic numbers. Importing the package registers every operation."""

from checks.values import binders, sets
from checks.values.arrays import operations
from checks.values.calculus import rules
from checks.values.probability import chance

__all__ = ["binders", "chance", "operations", "rules", "sets"]
