"""Each statement is searched as it is, and with one mistake put in."""

import json
from pathlib import Path

import pytest

from checks.language.standalone import read_statement
from checks.search.automatic import automatic_models
from checks.search.engine import instances
from checks.search.search import certify, search
from checks.search.trial import try_point
from checks.search.witness import load_point

SQUARE = r"A,B\in\mathbb R^{n\times n}"
SIMPLEX = [r"p\in\mathbb R^n", "p_i>0", r"\sum_ip_i=1"]
CASES = Path(__file__).parents[2] / "benchmarks" / "cases" / "claims.jsonl"


def searched(text, given, **options):
    statement = read_statement(text, given)
    return search(statement, automatic_models(statement), **options)


@pytest.mark.parametrize(
    ("text", "right", "wrong", "given"),
    [
        (r"a^2+4b^2#4ab", r"\ge", ">", []),
        (r"(3x-7)^2#0", r"\ge", ">", []),
        (r"x^2#9", r"\le", "<", [r"|x|\le3"]),
        (r"\sqrt x\le\frac{x+#}{2\sqrt7}", "7", "6.9999", ["x>0"]),
        (r"\left(1+\frac1n\right)^{n+1}\ge#", "e", "2.71829", [r"n\in\mathbb N", r"n\ge1"]),
        (r"abc\le\frac1{#}", "27", "27.01", ["a,b,c>0", "a+b+c=1"]),
        (r"x+y\le#", r"\sqrt2", "1.41", ["x^2+y^2=1"]),
        (r"\ln y=#", "x", "2x", ["y=e^x"]),
        (r"\sin x#\frac{2x}\pi", r"\ge", ">", [r"0<x\le\pi/2"]),
        (r"\operatorname{rank}(AB)#\min(\operatorname{rank}A,\operatorname{rank}B)", r"\le", "=", [SQUARE]),
        (r"\sum_ip_i^2\ge\frac{#}n", "1", "1.001", SIMPLEX),
        (r"\|x\|_1\le#", r"\sqrt n", "6", [r"x\in\mathbb R^n", r"\|x\|_2=1"]),
        (r"\det(A)^{#}=1", "2", "3", [SQUARE, r"A^\top A=I_n"]),
        (r"\operatorname{tr}(A)=#", r"\operatorname{rank}(A)", "n", [SQUARE, "A^2=A"]),
        (r"\det(A)#\det(B)", r"\ge", ">", [SQUARE, r"A\succeq B", r"B\succ0"]),
        (r"(A+B)^2=A^2+#AB+B^2", "2", "", [SQUARE, "AB=BA"]),
        (r"\mathbb P(|X|\le t)\ge1-2e^{-#t^2}", "0.5", "0.501", [r"X\sim N(0,1)", "t>0"]),
        (r"X+Y\sim\operatorname{Poisson}(#)", "a+b", "ab", [r"X\sim Poisson(a)", r"Y\sim Poisson(b)", r"X\perp Y"]),
        (r"\int_0^\infty x^ae^{-x}\,dx=\Gamma(#)", "a+1", "a+2", ["a>-1"]),
    ],
)
def test_twins(text, right, wrong, given):
    true, false = (text.replace("#", f" {part} ") for part in (right, wrong))
    assert searched(true, given, effort="quick").verdict == "supported"
    witness = searched(false, given).witness
    assert witness is not None
    statement = read_statement(false, given)
    (model,) = (each for each in automatic_models(statement) if each.name == witness["model"])
    assert certify(statement, model, load_point(model, json.loads(json.dumps(witness)))) == witness


@pytest.mark.parametrize(
    "given",
    [
        [r"m,k,N\in\mathbb N", r"1\le k\le m", r"m+k\le N"],
        ["a,b>0", "|c|<ab"],
        ["a,b,c>0", "a+b+c=1"],
        [r"x\in\mathbb R^n", r"\|x\|=1"],
        [r"x\in\mathbb R^n", "a<b", r"a\le x_i\le b"],
        [r"x\in\mathbb R^n", r"x_i\le x_{i+1}"],
        SIMPLEX,
        [SQUARE, r"A=A^\top", "A^2=A"],
        [SQUARE, r"0\preceq A\preceq I"],
        [SQUARE, r"A_{ij}>0", r"\sum_jA_{ij}=1"],
        [SQUARE, r"A\succ0", r"\operatorname{tr}(A)=1"],
    ],
)
def test_hypotheses_are_met_by_construction(given):
    statement = read_statement("0<1", given)
    points = instances(model := automatic_models(statement)[0], 40)
    assert sum(try_point(statement, model, point).met.true for point in points) >= 0.8 * len(points) > 24


def test_a_descent_reaches_hypotheses_that_draws_miss():
    given = [r"\cosh(x-300)+\cosh(y-x)<3"]
    assert searched("xy>80000", given).verdict == "supported"
    assert searched("xy>90000", given).verdict == "refuted"


def test_a_side_computed_only_in_special_cases_is_not_supported():
    given = [r"X\sim\operatorname{Gamma}(a,1)", r"Y\sim\operatorname{Gamma}(2,1)", "a>0", r"c\ge0"]
    assert searched(r"\mathbb E[\sin(cXY)]=0", given, effort="quick").verdict == "undecided"


def test_witnesses_are_small_and_repeatable():
    first, second = (searched(r"(a+b)^2=a^2+b^2", [], seed=3) for _ in range(2))
    assert first == second
    assert first.witness["values"] == {"a": "1", "b": "1"}


@pytest.mark.parametrize(
    ("text", "given", "reason"),
    [(r"\ln x\le x-1", [], "undefined"), ("x>0", ["x>1", "x<0"], "met the hypotheses")],
)
def test_undecided(text, given, reason):
    evidence = searched(text, given, effort="quick")
    assert evidence.verdict == "undecided"
    assert reason in evidence.message


def test_no_true_benchmark_case_is_refuted():
    cases = [case for line in CASES.read_text("utf-8").splitlines() if (case := json.loads(line))["truth"] == "true"]
    verdicts = {case["id"]: searched(case["statement"], case["given"], effort="quick").verdict for case in cases[::16]}
    assert [name for name, verdict in verdicts.items() if verdict == "refuted"] == []
