"""Instances of random variables, their joint laws, and densities."""
