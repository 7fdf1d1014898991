"""Theorem 5 is searched over the classes of the chapter's examples, which can tell it from a false one."""

import pytest

from checks.catalogue.compile import Compiler
from checks.catalogue.editions import reference
from checks.catalogue.reading import Quote
from checks.search.search import search
from theorems.catalogue import catalogue
from theorems.models.simulated import EXAMPLES

OWN = reference(catalogue).reading
THEOREM = catalogue.by_id["error-tail-bound"]


def verdict(name, constant):
    edited = {**OWN, THEOREM.id: Quote("found", OWN[THEOREM.id].latex.replace("16", constant, 1))}
    models = [model for model in THEOREM.over if model.name == name]
    return search(Compiler(catalogue, edited, OWN).statement(THEOREM), models).verdict


@pytest.mark.parametrize("name", [family.name for family in EXAMPLES])
def test_it_holds(name):
    assert verdict(name, "16") == "supported"


@pytest.mark.parametrize("name", ["convex regression", "a kernel's ellipsoid"])
def test_a_small_constant_is_refuted(name):
    assert verdict(name, r"\frac1{20}") == "refuted"
