"""Equations in arrays, and functions on an interval, which free draws meet only in their plainest cases."""

import pytest

from checks.language.standalone import read_statement
from checks.search.automatic import automatic_models
from checks.search.search import search

SQUARE = r"A,B\in\mathbb R^{n\times n}"


def searched(text, given, effort):
    statement = read_statement(text, given)
    return search(statement, automatic_models(statement), effort=effort).verdict


@pytest.mark.parametrize(
    ("form", "true", "false", "given"),
    [
        (r"c\le\max_i#", r"\sum_j|A_{ij}|", "A_{ii}", [r"A\text{ is symmetric}", "Av=cv", r"\|v\|=1"]),
        ("A^2v=c^{#}v", "2", "1", ["Av=cv", r"v\ne0", SQUARE]),
        (r"c^#\le\|A\|_F^2", "2", "3", [r"A\text{ is symmetric}", r"\det(A-cI)=0"]),
        ("#=I", "BA", r"AB^\top", ["AB=I", SQUARE]),
        (r"\|x\|\le\|b\|/\sigma_{#}(A)", r"\min", r"\max", ["Ax=b", r"A\text{ is invertible}"]),
        ("A^{#}=I", "6", "2", [SQUARE, r"A_{ij}\in\{0,1\}", r"A^\top A=I", r"n\le3"]),
        (r"\sum_{k=1}^na_k#na_n", r"\ge ", r"\le ", [r"a_{k+1}\le a_k", "a_k>0"]),
        ("f(x+y)#f(x)+f(y)", r"\le ", r"\ge ", [r"f:[0,\infty)\to[0,\infty)\text{ is concave}", r"x,y\ge0"]),
        ("f(x)#xf(1)", r"\ge ", r"\le ", [r"f:[0,1]\to[0,1]\text{ is concave}", r"x\in[0,1]"]),
        (r"f(x)\le#(f(0),f(1))", r"\max", r"\min", [r"f:[0,1]\to\mathbb R\text{ is convex and bounded}", r"x\in[0,1]"]),
    ],
)
def test_the_hypotheses_are_met_by_construction(form, true, false, given):
    assert searched(form.replace("#", true), given, "quick") == "supported"
    assert searched(form.replace("#", false), given, "quick") == "refuted"


@pytest.mark.parametrize(("factor", "verdict"), [("16", "supported"), ("3", "undecided"), ("1/2", "refuted")])
def test_a_sub_gaussian_law_need_not_have_the_moments_of_a_normal_one(factor, verdict):
    given = [r"X\text{ is centred and }\sigma\text{-sub-Gaussian}"]
    assert searched(rf"\mathbb E[X^4]\le({factor})\sigma^4", given, "normal") == verdict
