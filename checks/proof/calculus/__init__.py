"""Closed forms of integrals, limits and series."""
