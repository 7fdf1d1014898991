"""Steps by a general fact are proved and cite it. Each case ends in a replacement that makes it false."""

import pytest
from proof.statements import VECTORS, proof_of

SQUARES = r"\mathbb E[X^2]<\infty; \mathbb E[Y^2]<\infty"
CONVEX, SMOOTH = r"f\text{ is convex}", r"f\text{ is }L\text{-smooth}"
STRONG, LEAST = r"f\text{ is }\mu\text{-strongly convex}", r"z\text{ is a minimiser of }f; z\in\mathbb R^n"

CASES = [
    ("markov", r"\mathbb P(X>2a)\le\mathbb E[X]/(2a); X\ge0; a>0", r"X\ge0", r"X\ge-1"),
    ("markov", r"\mathbb P(|X-\mathbb E X|\ge t)\le\operatorname{Var}(X)/t^2; t>0", "t^2", "t"),
    ("markov", r"\mathbb P(X\ge t)\le e^{-st}\mathbb E[e^{sX}]; s>0", "s>0", "s<0"),
    ("jensen-convex", r"f(\mathbb E X)\le\mathbb E f(X);" + CONVEX, "convex", "concave"),
    ("jensen-concave", r"f(\mathbb E X)\ge\mathbb E f(X); f\text{ is concave}", r"\ge", r"\le"),
    ("jensen-by-a-tangent", r"e^{\mathbb E X}\le\mathbb E[e^X]", r"\le", r"\ge"),
    ("jensen-by-a-tangent", r"\mathbb E[\log X]\le\log\mathbb E[X]; X>0", r"\le", r"\ge"),
    ("jensen-by-a-tangent", r"|\mathbb E X|\le\mathbb E|X|", r"\le", "="),
    (
        "cauchy-schwarz-for-means",
        r"\operatorname{Cov}(X,Y)^2\le\operatorname{Var}(X)\operatorname{Var}(Y)",
        r"\le",
        r"\le\frac12",
    ),
    ("cauchy-schwarz-for-means", r"\mathbb E|XY|\le\sqrt{\mathbb E[X^2]\mathbb E[Y^2]};" + SQUARES, r"\sqrt", ""),
    (
        "tower-rule",
        r"\operatorname{Var}(Y)=\mathbb E[\operatorname{Var}(Y\mid X)]+\operatorname{Var}(\mathbb E[Y\mid X])",
        "+",
        "-",
    ),
    ("tower-rule", r"\mathbb E[XY]=0; \mathbb E[Y\mid X]=0;" + SQUARES, r"Y\mid X", "Y"),
    ("conditional-jensen", r"\operatorname{Var}(Y\mid X)\ge0", r"\ge", ">"),
    (
        "boole",
        r"\mathbb P(\bigcup_{i=1}^nA_i)\le\sum_{i=1}^n\mathbb P(A_i); A_1,\ldots,A_n\text{ are events}",
        r"\le",
        "=",
    ),
    (
        "sub-gaussian-tail",
        r"\mathbb P(X\ge t)\le e^{-t^2/2}; X\text{ is }1\text{-sub-Gaussian}; \mathbb E X=0; t>0",
        "/2",
        "",
    ),
    ("convex-chord", r"f((x+y)/2)\le(f(x)+f(y))/2;" + f"{CONVEX};{VECTORS}", r"\le", r"\ge"),
    ("convex-tangent", r"(f'(x)-f'(y))(x-y)\ge0;" + CONVEX, r"\ge", ">"),
    ("strongly-convex-tangent", r"\|\nabla f(x)\|^2\ge2\mu\cdot(f(x)-f(y));" + f"{STRONG};{VECTORS}", "2\\mu", "3\\mu"),
    (
        "descent-lemma",
        r"f(x-\frac1L\nabla f(x))\le f(x)-\frac1{2L}\|\nabla f(x)\|^2;" + f"{SMOOTH};{VECTORS}",
        "{2L}",
        "L",
    ),
    ("minimiser", r"\|\nabla f(x)\|^2\le2L\cdot(f(x)-f(z));" + f"{SMOOTH};{LEAST};{VECTORS}", "2L", " L"),
    (
        "smooth-convex-interpolation",
        r"\|x-\frac1L\nabla f(x)-z\|^2\le\|x-z\|^2;" + f"{CONVEX};{SMOOTH};{LEAST};{VECTORS}",
        r"\frac1L",
        r"\frac3L",
    ),
    ("lipschitz", r"f(x)\le f(y)+L|x-y|; f\text{ is }L\text{-Lipschitz}", "+L", "+"),
]


@pytest.mark.parametrize(("fact", "text", "old", "new"), CASES, ids=[case[1].partition(";")[0] for case in CASES])
def test_proved_by_the_fact_but_not_its_false_twin(fact, text, old, new):
    proof = proof_of(text)
    assert proof.proved, proof.obstacle
    assert fact in proof.cites
    assert old in text
    assert not proof_of(text.replace(old, new, 1)).proved


def test_only_what_is_needed_is_cited():
    assert proof_of(r"f(x)^2\ge0;" + CONVEX).cites == ()
    text = r"f(y)\ge f(x)+\langle\nabla f(x),y-x\rangle;" + f"{CONVEX};{SMOOTH};{VECTORS}"
    assert proof_of(text).cites == ("convex-tangent",)


def test_a_minimiser_over_an_interval_need_not_be_stationary():
    assert not proof_of(r"f'(z)=0; f:[0,1]\to\mathbb R; z\text{ is a minimiser of }f").proved
