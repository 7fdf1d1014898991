"""A statement with unspecified constants falls only to a family that defeats every value of them."""

import pytest
from flint import arb, fmpq

from checks.language.parser import parse
from checks.language.statement import Statement
from checks.search.model import Model
from checks.search.search import certify, search
from checks.search.spaces import Integer, Positive, Real
from checks.search.witness import load_point
from checks.values.functions import exp, log, sqrt
from checks.values.germs import GROWING, any_positive
from checks.values.numbers import ANY_ORDER, GREATER, LESS, compare, symbolically

MODEL = Model("large numbers", {"x": Real(2), "p": Positive(2, fixed=True)}, lambda **point: point, 0.2)


def stated(formula):
    tree = parse(formula, {})
    return Statement(tree, (), {}, tuple(name for name in "Cc" if name in tree.free))


@pytest.mark.parametrize("formula", [r"\log x\le C\sqrt x", r"1000px\le Cx", r"e^{-x/9}\le Ce^{-c\sqrt x}"])
def test_some_constant_serves(formula):
    assert search(stated(formula), [MODEL]).verdict == "supported"


@pytest.mark.parametrize(
    "formula",
    [r"x^{1.01}\le Cx", r"x\sqrt{\log x}\le Cx", r"e^{-Cx^{1/6}}\le e^{-cx^{1/5}}", r"x+C\le x"],
)
def test_no_constant_serves_and_the_family_can_be_replayed(formula):
    statement = stated(formula)
    evidence = search(statement, [MODEL])
    assert evidence.verdict == "refuted"
    assert evidence.witness["kind"] == "family"
    assert certify(statement, MODEL, load_point(MODEL, evidence.witness))


def test_a_constant_that_is_only_large_is_not_refuted():
    assert search(stated(r"10^{30}x\le Cx"), [MODEL]).verdict == "undecided"


@pytest.mark.parametrize(("formula", "verdict"), [(r"\sqrt{\log n}\le C", "undecided"), (r"1-1/n\le C", "supported")])
def test_a_dimension_with_a_cap_is_judged_by_its_trend(formula, verdict):
    capped = Model("sizes", {"n": Integer(2, 150, far=4800)}, lambda n: {"n": fmpq(n)}, 0.2, automatic=True)
    assert search(stated(formula), [capped]).verdict == verdict


def test_germs_are_ordered_only_if_every_constant_agrees():
    t, constant = GROWING, any_positive("C")
    with symbolically():
        assert compare(constant * log(t), sqrt(t)) == LESS
        assert compare(exp(-constant * sqrt(t)), exp(-t)) == GREATER
        assert compare(t + constant * t * arb.pi(), t) == GREATER
        assert compare(constant * t, t) == ANY_ORDER
