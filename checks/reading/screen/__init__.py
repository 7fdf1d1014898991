"""Evaluating a document's terms in floats, on many ordinary instances at once.

It gives a value to every term: what has no known meaning gets a stand-in, which is the same for equal terms. So it can
show that two sides agree, and find a small change that makes them agree. It never refutes.
"""

from checks.reading.screen import algebra, binders, calculus, chance, densities, functions

__all__ = ["algebra", "binders", "calculus", "chance", "densities", "functions"]
