"""The rules about steps, types, outcomes and constants, each with the misuse that it has to stop."""

import gc
import subprocess
import sys

import pytest
import z3

from checks.language.notation import INTEGER, REAL, SET, Type, function
from checks.language.parser import parse
from checks.language.standalone import read_statement
from checks.language.statement import Statement
from checks.language.tree import sym
from checks.proof.prove import prove
from checks.proof.solver.smt import Solver
from checks.proof.steps import ChosenConstant, Lemma, LemmaInstance, Premise

VECTOR = Type("vector", (sym("n"),))
NOTATION = {
    **dict.fromkeys("nmk", INTEGER),
    **dict.fromkeys("XY", Type("real", random=True)),
    **dict.fromkeys("uv", VECTOR),
    **dict.fromkeys("ST", SET),
    "w": Type("vector", (sym("m"),)),
    "g": Type("vector", (sym("n"),), random=True),
    "f": function(REAL),
    "N": function(REAL),
}
NORMAL = r"X\sim\mathcal N(0,1)"


def read(latex):
    return parse(latex, NOTATION)


def stated(conclusion, *hypotheses, constants=()):
    return Statement(read(conclusion), tuple(map(read, hypotheses)), NOTATION, constants)


def by(statement, **values):
    return Premise("fact", statement, {name: read(value) for name, value in values.items()})


def proved(statement, *steps):
    return prove(statement, steps).proved


def test_a_premise_needs_its_hypotheses():
    fact = by(stated(r"f(x)\ge1", "x>0"), x="a")
    assert proved(stated(r"f(a)\ge1", "a>2"), fact)
    assert "fact needs" in prove(stated(r"f(a)\ge1", "a>-2"), [fact]).obstacle


@pytest.mark.parametrize(("fact", "values"), [(r"y^2\ge0", {"y": "1/x"}), (r"f(x)^2\ge0", {"f": r"y\mapsto1/y"})])
def test_a_premise_does_not_make_its_values_defined(fact, values):
    assert not proved(stated(r"x\ne0"), by(stated(fact), **values))
    assert proved(
        stated(r"N(1/x)>0", "x>0"), by(stated(fact.replace(r"^2\ge0", "=z") + r"\implies N(z)>0"), **values, z="1/x")
    )


def test_a_quantifier_does_not_make_a_term_defined():
    assert proved(stated(r"f(1/x)>0", r"\forall y:f(y)>y^2", "x>0"))
    assert not proved(stated(r"f(1/x)>0", r"\forall y:f(y)>y^2"))
    assert not proved(stated(r"x\ne0\lor f(1/x)<0", r"\forall y:f(y)>y^2"))


def test_an_integer_symbol_needs_an_integer():
    fact = stated(r"f(k)\ge0")
    assert proved(stated(r"f(2m)\ge0"), by(fact, k="2m"))
    assert not proved(stated(r"f(m/2)\ge0"), by(fact, k="m/2"))


def test_kinds_and_dimensions_have_to_agree():
    fact = stated(r"f(\|u\|)\le n")
    assert proved(stated(r"f(\|w\|)\le m"), by(fact, u="w", n="m"))
    assert not proved(stated(r"f(\|w\|)\le n"), by(fact, u="w"))
    assert "should be a vector" in prove(stated(r"f(|a|)\le n"), [by(fact, u="a")]).obstacle


def test_a_constant_under_a_probability_cannot_be_random():
    fact = stated("P(X=a)=0", NORMAL)
    assert proved(stated("P(X=2)=0", NORMAL), by(fact, a="2"))
    assert not proved(stated("1=0", NORMAL), by(fact, a="X"))
    assert not proved(stated("f(X)=1", NORMAL), by(fact), Lemma(read("f(X)=1")))


def test_a_mean_inside_a_lambda_does_not_capture_a_random_argument():
    fact = stated(r"\mathbb E[f(X)]=f(0)", NORMAL, r"\forall x:f(x)=f(0)")
    assert proved(stated(r"\mathbb E[N(X)]=N(0)", NORMAL, r"\forall x:N(x)=N(0)"), by(fact, f=r"y\mapsto N(y)"))
    assert not proved(stated("1=0", NORMAL), by(fact, f=r"y\mapsto\mathbb E[yX]"))


def test_independent_symbols_do_not_become_one():
    fact = stated(r"\mathbb E[XY]=0", NORMAL, NORMAL.replace("X", "Y"), r"X\perp Y")
    assert not proved(stated("1=0", NORMAL), by(fact, Y="X"))


@pytest.mark.parametrize(
    ("conclusion", "hypothesis"),
    [("P(X>1)=1", "X>1"), (r"\mathbb E[X^2]=0", "X=0"), (r"\mathbb E[X]=a", "a=X"), (r"P(X>0)\le P(X>1)", "X>1")],
)
def test_what_holds_for_one_outcome_says_nothing_of_all(conclusion, hypothesis):
    assert not proved(stated(conclusion, hypothesis, NORMAL), Lemma(read(hypothesis)), Lemma(read(r"X\le0\lor X>1")))


def test_a_fact_about_means_needs_its_hypothesis_for_every_outcome():
    markov = stated(r"P(X\ge a)\le\mathbb E[X]/a", r"X\ge0", "a>0")
    assert proved(stated(r"P(X^2\ge2)\le\mathbb E[X^2]/2", NORMAL), by(markov, X="X^2", a="2"))
    assert not proved(stated(r"P(X\ge2)\le\mathbb E[X]/2", "X>0", NORMAL), by(markov, a="2"))


def test_a_mean_has_to_be_finite():
    assert proved(stated(r"\mathbb E[X^2]<\mathbb E[X^2]+1", NORMAL))
    assert "finite" in prove(stated(r"\mathbb E[e^{X^2}]<\mathbb E[e^{X^2}]+1", NORMAL)).obstacle


def test_a_failed_lemma_is_skipped_and_not_assumed():
    assert proved(stated(r"x^2\ge0"), Lemma(read("x>0")))
    assert "in a lemma" in prove(stated(r"x\ge0"), [Lemma(read("x>0"))]).obstacle


def test_a_step_holds_for_all_values_of_its_local_symbols_only():
    assert proved(stated(r"\forall y:f(y)\ge0"), by(stated(r"f(y)\ge0")))
    assert not proved(stated(r"\forall y:f(y)\ge0", r"f(y)\ge0"), Lemma(read(r"f(y)\ge0")))


def test_an_implication_needs_a_defined_condition():
    assert proved(stated(r"1/x>0\implies x>0", r"x\ne0"))
    assert "defined" in prove(stated(r"(\forall 1\le k\le n:1/u_k>0)\implies u_1>0", r"n\ge1")).obstacle


def test_a_constant_is_positive_and_depends_on_no_symbol():
    claim = stated(r"2|x|\le C(1+x^2)", constants=("C",))
    assert proved(claim, ChosenConstant("C", read("1")))
    assert not proved(claim, ChosenConstant("C", read("1/2")))
    assert not proved(claim)
    assert not proved(stated(r"x^2\le C", constants=("C",)), ChosenConstant("C", read("1+x^2")))
    assert not proved(stated(r"C\le x^2", constants=("C",)), ChosenConstant("C", read("0")))


def test_the_constant_of_a_premise_is_not_ours_to_choose():
    fact = stated(r"f(x)\le C", constants=("C",))
    claim = stated(r"2f(x)\le C", constants=("C",))
    assert proved(claim, by(fact, C="D"), ChosenConstant("C", read("2D")))
    assert not proved(claim, by(fact, C="D"), ChosenConstant("C", read("2")))
    assert not proved(stated(r"f(x)\le1"), by(fact, C="1"))
    assert not proved(stated(r"f(x)\le C", "C>0"), by(fact))


@pytest.mark.parametrize(
    ("conclusion", "hypotheses", "old", "new"),
    [
        (r"2(S\cap\operatorname{ball}(a))\subset\operatorname{ball}(2a)", [], "(2a)", "(a)"),
        (r"u/c\in S", [r"u\in cS", r"c\ne0"], r"c\ne0", "c>-1"),
        (r"u+v\in T", [r"u\in S-v", r"S\subset T"], r"S\subset T", r"T\subset S"),
        (r"[a,b)\subset[0,1]", [r"0\le a", r"b\le1"], "[0,", "(0,"),
        (r"S\cap T=T\cap(S\cup(S\cap T))", [], r"S\cup", r"T\cup"),
        (r"N(a^2)=N(b)", [r"a^2\le b", r"b\le a^2"], r"b\le a^2", "b>0"),
        (r"P(X>1\lor Y>1)\le P(X>1)+P(Y>1)", [], r"\le", "="),
    ],
)
def test_sets_events_and_congruence(conclusion, hypotheses, old, new):
    assert proved(stated(conclusion, *hypotheses))
    assert not proved(stated(*(formula.replace(old, new) for formula in (conclusion, *hypotheses))))


@pytest.mark.parametrize(
    "conclusion", [r"9^{9^{9^9}}>0\land x>0", "(a+b+c+d+x+y+z+1)^{60}>0", "((9^{60})^{60})^{60}<x"]
)
def test_huge_input_is_given_up(conclusion):
    assert not proved(stated(conclusion))


def test_the_chain_is_readable_and_does_not_depend_on_the_process():
    script = (
        "from checks.language.standalone import read_statement; from checks.proof.prove import prove; import sys;"
        r"print(prove(read_statement(r'\log(1+x)\le x\le e^x-1', ['x>-1'])).chain, 'sympy' in sys.modules)"
    )
    runs = [
        subprocess.check_output([sys.executable, "-c", script], env={"PYTHONHASHSEED": seed}, text=True)
        for seed in "12"
    ]
    assert runs[0] == runs[1]
    assert runs[0].count("Hence") == 2
    assert runs[0].endswith("False\n")


def test_a_constant_depends_only_on_the_symbol_in_its_subscript():
    assert proved(stated(r"ax\le C_a\cdot(1+x^2)", "a>0", constants=("C_a",)), ChosenConstant("C_a", read("a")))
    assert not proved(stated(r"ax\le C\cdot(1+x^2)", "a>0", constants=("C",)), ChosenConstant("C", read("a")))
    fact = stated(r"f(a)\le C_a", constants=("C_a",))
    assert proved(stated(r"f(2a)\le C_a", constants=("C_a",)), by(fact, a="2a"))
    assert not proved(stated(r"f(a+x)\le C_a", constants=("C_a",)), by(fact, a="a+x"))
    assert not proved(stated(r"\forall x:f(x)\le C", constants=("C",)), by(fact, a="x", C_a="C"))


def test_what_a_block_assumes_and_cites_stays_in_it():
    block = Lemma(read(r"x>1\implies f(x)>0"), (by(stated("f(y)>y", "y>0"), y="x"),))
    assert proved(stated("f(x)>0", "x>2"), block)
    assert not proved(stated("x>1"), block)
    assert not proved(stated("f(x)>x", "x>2"), block)


def test_an_earlier_step_is_used_only_if_shown_and_only_at_its_own_symbols():
    formula = read(r"y>1\implies f(y)>0")
    block, use = Lemma(formula, (by(stated("f(y)>y", "y>0")),)), LemmaInstance(formula, {"y": read("2")})
    assert proved(stated("f(2)>0"), block, use)
    assert not proved(stated("f(2)>0"), use)
    assert not proved(stated("f(2)>0", "f(y)>0"), Lemma(formula, (Lemma(read("1>0")),)), use)


def test_z3_survives_a_limit_that_falls_within_a_hard_polynomial():
    problem = (
        "(declare-const x Real) (declare-const y Real) (declare-const z Real) (assert (> z 0.0))"
        "(assert (not (= (* z z z z) (* (- x y) (- x y) (- x y) (- x y)))))"
    )
    solver = Solver(0)
    assert not any(solver.refutes(problem, "nlsat", limit) for limit in range(2000, 100_000, 6000))


def test_a_proof_lets_go_of_its_solver():
    def contexts():
        return sum(type(each) is z3.Context for each in gc.get_objects())

    gc.collect()
    gc.disable()
    try:
        before = contexts()
        assert "z3" in prove(read_statement(r"x+3/x\ge2\sqrt3", ["x>0"])).method
        assert contexts() == before
    finally:
        gc.enable()
