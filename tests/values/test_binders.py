"""Binders over what a catalogue's models supply."""

import pytest
from flint import fmpq

import checks.values  # noqa: F401
from checks.language.notation import VECTOR, family
from checks.language.parser import parse
from checks.values.arrays.linear import array
from checks.values.evaluate import evaluate, judge
from checks.values.probability.quantities import Constant

NOTATION = {r"r_\cdot": family(), "x": VECTOR}


def members(count, *, identical):
    def member(j):
        return fmpq(3) if identical else j

    member.count, member.identical = count, identical
    return {r"r_\cdot": member}


def test_a_family_gives_its_range():
    env = members(4, identical=False)
    assert evaluate(parse(r"\sum_jr_j", NOTATION), env) == 10
    assert evaluate(parse(r"\max_jr_j", NOTATION), env) == 4


def test_one_identical_member_speaks_for_millions():
    env = members(10**7, identical=True)
    assert evaluate(parse(r"\sum_jr_j^2", NOTATION), env) == 9 * 10**7
    assert judge(parse(r"\forall j:r_j\le3", NOTATION), env).true
    assert judge(parse(r"\forall j:r_j<3", NOTATION), env).false
    assert evaluate(parse(r"\sum_ix_i", NOTATION), {"x": Constant(fmpq(10**7), fmpq(2))}) == 2 * 10**7


def test_a_number_is_a_vector_with_one_entry():
    assert evaluate(parse(r"\sum_ix_i", NOTATION), {"x": fmpq(7)}) == 7


def test_a_failed_forall_names_its_instance():
    result = judge(parse(r"\forall i:x_i<2", NOTATION), {"x": array([1, 5, 0])})
    assert result.false
    assert result.at == (("i", 2),)


def test_a_sample_is_certain_only_of_what_it_found():
    holds, fails = (judge(parse(rf"\forall t>0:{body}"), {}) for body in (r"t>\sin t", r"t/2>\sin t"))
    assert holds.holds
    assert holds.sampled
    assert not holds.certain
    assert fails.false
    assert judge(parse(r"\exists t>0:t<\sin t"), {}).holds is None


def test_an_example_that_was_only_tested_on_a_sample_is_none():
    assert judge(parse(r"\exists C>0:\forall t>0:t+\sin t\le C"), {}).holds is None


@pytest.mark.parametrize(
    ("statement", "truth"),
    [
        (r"\forall t>0:t^2>0", True),
        (r"\forall t>0:\log t\le100", False),
        (r"\forall t\in\mathbb R:(7t-5)^2>0", False),
        (r"\exists t\in\mathbb R:t^2+1=t", False),
        (r"\exists t>0:t^2=1/49", True),
        (r"\forall n\ge1:n^2\ge n", True),
        (r"\forall n\ge1:(n-12345)^2>0", False),
        (r"\forall t\in[0,1]:t>1/2\implies t^2>1/4", True),
    ],
)
def test_a_quantifier_over_one_number_is_decided(statement, truth):
    result = judge(parse(statement), {})
    assert (result.holds, result.certain) == (truth, True)
