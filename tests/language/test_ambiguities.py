import pytest

from checks.checking.check import check_statement
from checks.errors import ReadError
from checks.language.standalone import read_statement
from checks.options import Options


@pytest.mark.parametrize(
    ("statement", "given", "message"),
    [
        ("f(x)=f(y)", [r"f:\mathbb R\to\mathbb R", r"f\text{ is constant}"], "or unchanging"),
        ("f(x)=f(y)", [r"f\text{ is a constant function}"], "or unchanging"),
        ("a_{n+1}=a_n", [r"a_n\text{ is constant}"], "or unchanging"),
        ("x_1=x_2", [r"x\in\mathbb R^2", r"x\text{ is constant}"], "or unchanging"),
        (r"\operatorname{Var}(X)=0", [r"X\text{ is a constant random variable}"], "both random and"),
        (r"\langle x,y\rangle=0", [r"x,y\text{ are orthogonal}"], "matrices only"),
        (r"\mathbb E[XY]=0", [r"X,Y\text{ are orthogonal random variables}"], "matrices only"),
        (r"X^\top\mathbf 1=0", [r"X\in\mathbb R^{n\times p}", r"X\text{ is centered}"], "sum of the entries"),
    ],
)
def test_a_second_meaning_is_asked_about(statement, given, message):
    with pytest.raises(ReadError, match=message):
        read_statement(statement, given)


@pytest.mark.parametrize(
    ("statement", "given"),
    [
        (r"\|UVx\|=\|x\|", [r"U,V\text{ are orthogonal}"]),
        (r"\|\hat Ux\|=\|x\|", [r"\hat U\text{ is orthogonal}"]),
        (r"\mathbb E[AX]=A\mathbb E[X]", [r"A\text{ is a constant matrix}", r"X\text{ is a centered random vector}"]),
        (r"\mathbb E\sum_ia_iX_i=0", [r"a_i\text{ are constants}", r"X_i\text{ are centered}"]),
    ],
)
def test_the_usual_meaning_is_read(statement, given):
    assert read_statement(statement, given).hypotheses


@pytest.mark.parametrize(
    ("statement", "given", "verdict"),
    [
        (r"f(x^*)<f(x)", [r"x^*\text{ is the unique minimizer of }f", r"x\ne x^*"], "undecided"),
        (r"f(x^*)=0", [r"x^*\text{ is the unique minimizer of }f"], "refuted"),
        (r"n\ge1", [r"n\text{ is a natural number}"], "undecided"),
        (r"n^2\le2^n", [r"n\text{ is a natural number}"], "refuted"),
        (r"QQ^\top=I", [r"Q\in\mathbb R^{n\times p}", r"Q\text{ is an orthogonal matrix}"], "undecided"),
        (r"QQ^\top=I", [r"Q\in\mathbb R^{n\times p}", r"Q\text{ has orthonormal columns}"], "refuted"),
        (r"c<1", [r"f\text{ is a contraction with constant }c"], "proved"),
        (r"c<1/2", [r"f\text{ is a contraction with constant }c"], "refuted"),
        (r"x^2\le|x|", [r"x\to0"], "undecided"),
        (r"\sin(x)/x\to2", [r"x\to0"], "refuted"),
        (r"\log n\le Cn", [r"n\ge1"], "undecided"),
        (r"\log n\le Cn", [r"n\ge1", r"C\in\mathbb R"], "refuted"),
        (r"\operatorname{Var}(X)=npq", [r"X\sim\mathrm{Bin}(n,p)"], "undecided"),
        (r"\operatorname{Var}(X)=nq", [r"X\sim\mathrm{Bin}(n,p)"], "refuted"),
        (r"\mathbb P(|X-\mu|\ge k\sigma)\le1/k^2", ["k>0", r"0<\operatorname{Var}(X)<\infty"], "undecided"),
        (r"\mathbb P(|X-\mu|\ge k\sigma)\le1/k^3", ["k>0", r"0<\operatorname{Var}(X)<\infty"], "refuted"),
        (r"x^\top\Sigma x\ge0", [], "undecided"),
        (r"x^\top\Sigma x\ge1", [], "refuted"),
        (r"\Phi(z_\alpha)=1-\alpha", [r"0<\alpha<1"], "undecided"),
        (r"\|x\|_n^2=\frac1n\sum_ix_i^2", [r"x\in\mathbb R^n"], "undecided"),
        (r"x_{(1)}\ge x_{(n)}", [r"x\in\mathbb R^n"], "undecided"),
        (r"f^2(x)\ge1", [], "refuted"),
        (r"f^2(x)\ge0", [], "proved"),
        (r"\sum_ip_i=1", [r"p\in\Delta_n"], "undecided"),
    ],
)
def test_a_refutation_survives_all_that_the_words_may_mean(statement, given, verdict):
    assert check_statement(statement, given, Options(effort="quick", jobs=1)).claims[0].verdict == verdict
