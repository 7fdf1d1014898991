"""A comparison may leave an order open, but must never rule out the true one."""

import operator

import pytest
from flint import arb, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st
from values.formulas import value, verdict

from checks.values.functions import absolute, floor, power
from checks.values.judgement import order
from checks.values.numbers import (
    EQUAL,
    INFINITY,
    Bracket,
    Undefined,
    Unknown,
    Unsupported,
    combined,
    compare,
    is_infinite,
    maximum,
    precision,
    reciprocal,
    symbolically,
)
from checks.values.work import allowance, spend

rationals = st.builds(fmpq, st.integers(-6, 6), st.integers(1, 3))
widths = st.sampled_from([fmpq(0), fmpq(1, 1000), fmpq(2)])


@st.composite
def disguised(draw):
    """A rational, and an enclosure of it."""
    x, below, above = draw(rationals), draw(widths), draw(widths)
    forms = [
        x,
        arb(x),
        arb(x - below).union(arb(x + above)),
        Bracket(x - below, x + above),
        Bracket(x - below, INFINITY),
    ]
    return x, draw(st.sampled_from(forms))


OPERATIONS = [
    operator.add,
    operator.sub,
    operator.mul,
    maximum,
    lambda a, b: a * reciprocal(b),
    lambda a, b: absolute(a) - floor(b),
    lambda a, b: power(a, 2) + power(b, -3),
]


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(disguised(), disguised(), st.sampled_from(OPERATIONS))
def test_enclosures_keep_the_true_value(left, right, operation):
    assert compare(left[0], right[0]) & compare(left[1], right[1])
    for relation in ("lt", "le", "eq", "ne", "ge", "gt"):
        found = order(relation, left[1], right[1])
        assert not found.certain or found.holds == getattr(operator, relation)(left[0], right[0])
    try:
        result = operation(left[1], right[1])
    except (Unknown, Undefined):
        return
    assert compare(result, operation(left[0], right[0])) & EQUAL


@pytest.mark.parametrize(
    "formula",
    [
        r"\sum_{k=1}^\infty1/k-\sum_{k=1}^\infty k",
        r"0\cdot\int_0^1\frac1u\,du",
        r"\frac\infty\infty",
        r"1^\infty",
        r"\sin\infty",
        r"\max(\infty-\infty,1)",
    ],
)
def test_an_indeterminate_form_has_no_value(formula):
    with pytest.raises(Undefined):
        value(formula)


def test_infinity_keeps_its_order():
    assert verdict(r"\infty+\pi=\infty")
    assert verdict(r"\Phi(\infty)+\exp(-\infty)=1")
    assert verdict(r"\infty<\infty+1") is False


@pytest.mark.parametrize("lost", [arb.nan(), INFINITY - INFINITY, arb(0, INFINITY)])
def test_a_lost_value_is_neither_zero_nor_infinite(lost):
    assert not is_infinite(lost)
    assert order("eq", lost, fmpq(0)).holds is None


def test_closed_forms_part_sides_that_agree_to_many_digits():
    assert verdict(r"\sum_{k=0}^{100}1/k!=e") is None
    with symbolically():
        assert verdict(r"\sum_{k=0}^{100}1/k!=e") is False
        assert verdict(r"\sum_{k=0}^{100}1/k!<e")
        assert verdict(r"\log6=\log2+\log3")


def test_a_power_that_may_be_whole_is_not_called_undefined():
    with precision(64), pytest.raises(Unknown):
        value(r"(-2)^{\sqrt2\sqrt2}")
    with pytest.raises(Undefined):
        value(r"(-2)^{\sqrt2}")


def test_operands_that_do_not_fit_are_unsupported_but_a_bug_surfaces():
    with pytest.raises(Unsupported):
        combined(operator.add, fmpq(1), print)
    with pytest.raises(Unsupported):
        combined(lambda x: x, 1, 2)
    with pytest.raises(TypeError):
        combined(lambda x: x + None, 1)


def test_an_allowance_counts_work_and_nests():
    with allowance(100), allowance(1000), pytest.raises(Unknown):
        spend(101)
    spend(10**6)
