"""Evaluating trees with exact, enclosed and symbolic numbers."""
