"""Evaluating trees with exact, enclosed and symbolic numbers. Importing the package registers every operation."""

from checks.values import arrays, binders, chance, sets, terms

__all__ = ["arrays", "binders", "chance", "sets", "terms"]
