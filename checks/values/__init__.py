"""Evaluating trees with exact, enclosed and symbolic numbers. Importing the package registers every operation."""

from checks.values import arrays, binders, calculus, chance, sets

__all__ = ["arrays", "binders", "calculus", "chance", "sets"]
