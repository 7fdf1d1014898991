"""Sums, integrals, derivatives, limits and extrema."""
