import pytest

from checks.checking import repair
from checks.checking.check import check_statement
from checks.errors import ReadError
from checks.language.standalone import read_statement
from checks.options import Options


@pytest.fixture(autouse=True)
def _no_repairs(monkeypatch):
    """They take most of the time, and change no verdict."""
    monkeypatch.setattr(repair, "REPAIRS", 0)


@pytest.mark.parametrize(
    ("statement", "given", "message"),
    [
        ("f(x)=f(y)", [r"f:\mathbb R\to\mathbb R", r"f\text{ is constant}"], "or unchanging"),
        ("f(x)=f(y)", [r"f\text{ is a constant function}"], "or unchanging"),
        ("a_{n+1}=a_n", [r"a_n\text{ is constant}"], "or unchanging"),
        ("x_1=x_2", [r"x\in\mathbb R^2", r"x\text{ is constant}"], "or unchanging"),
        (r"\operatorname{Var}(X)=0", [r"X\text{ is a constant random variable}"], "both random and"),
        (r"\mathbb E[XY]=0", [r"X,Y\text{ are orthogonal random variables}"], "fixed vectors only"),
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
    assert verdict_of(statement, given) == verdict


SUB_GAUSSIAN = r"X\text{ is }\sigma\text{-sub-Gaussian}"
MOMENTS = [r"\sigma_X=\sqrt{\operatorname{Var}(X)}", r"\sigma_Y=\sqrt{\operatorname{Var}(Y)}"]
CONE = [r"\|\Delta_{S^c}\|_1\le3\|\Delta_S\|_1", "|S|=s"]


def verdict_of(statement, given, effort="quick"):
    return check_statement(statement, given, Options(effort=effort, jobs=1)).claims[0].verdict


@pytest.mark.parametrize(
    ("statement", "given", "twin"),
    [
        (r"\mathbb E[(X-\mu_X)^2]=\sigma_X^2", [], r"\mathbb E[(X-\mu_X)^2]=\sigma_X"),
        (r"\operatorname{Cov}(X,Y)=\rho\sigma_X\sigma_Y", [], r"\operatorname{Cov}(X,Y)=\rho\sigma_X"),
        (r"ab\le a^p/p+b^q/q", ["a,b>0", "p>1"], r"ab\ge a^p/p+b^q/q"),
        (r"\|x\|_1\le\sqrt d\|x\|_2", [], r"\|x\|_1\ge\sqrt d\|x\|_2"),
        (r"x^\top Ax\ge\lambda_{\min}\|x\|^2", [r"A\succeq0"], r"x^\top Ax\le\lambda_{\min}\|x\|^2"),
        (r"X^\top(y-X\hat\beta)=0", [], r"y-X\hat\beta=y"),
        (r"\|v_S\|_1\le\sqrt s\|v_S\|_2", [r"\|v_{S^c}\|_1\le1"], r"\|v_S\|_1\ge\sqrt s\|v_S\|_2+1"),
        (r"0\le\{x\}<1", [], r"0\le\{x\}<1/2"),
        (r"\mathbb P(\Omega)=1", [], r"\mathbb P(\Omega)=0"),
        (
            r"\mathbb P(X-\mathbb EX\ge t)\le e^{-t^2/(2v)}",
            [r"X\text{ is sub-Gaussian with parameter }v", "t>0"],
            r"\mathbb P(X-\mathbb EX\ge t)\le e^{-t^2/v}",
        ),
    ],
)
def test_a_customary_meaning_saves_a_statement_but_not_its_false_twin(statement, given, twin):
    assert (verdict_of(statement, given), verdict_of(twin, given)) == ("undecided", "refuted")


@pytest.mark.parametrize(
    ("statement", "given", "question"),
    [
        (r"\operatorname{tr}(A)=\sum_i\lambda_i", [r"A\succeq0"], "eigenvalues"),
        (r"|\beta_j|\ge\beta_{\min}", [], "an extreme"),
        (r"\sum_{n=1}^\infty H_n/2^n=2\log2", [], "any sequence"),
        (r"\mathbb P(A')=1-\mathbb P(A)", [], "a complement"),
        (r"\|\beta_{G_1}\|_2\le\|\beta\|_2", [], "a set of indices"),
        (r"\mathbb E[X^2]\le\sigma^2", [SUB_GAUSSIAN], "centred"),
        (
            r"\mathbb E\max_iX_i\le\sigma\sqrt{2\log n}",
            [r"X_1,\ldots,X_n\text{ are }\sigma\text{-sub-Gaussian}"],
            "centred",
        ),
        (r"|X_j^\top y|\le\|X_j\|\|y\|", [r"X\in\mathbb R^n"], "a row, a column"),
    ],
)
def test_the_question_is_named(statement, given, question):
    entry = check_statement(statement, given, Options(effort="quick", jobs=1)).claims[0]
    assert entry.verdict == "undecided"
    assert question in entry.message


@pytest.mark.parametrize(
    ("statement", "given", "twin"),
    [
        (r"\|v\|_1=\|v_S\|_1+\|v_{S^c}\|_1", [], r"\|v\|_2=\|v_S\|_2+\|v_{S^c}\|_2"),
        (r"\|v\|_1=\|v_J\|_1+\|v_{\bar J}\|_1", [], r"\|v\|_1=\|v_J\|_1+2\|v_{\bar J}\|_1"),
        (r"\|\Delta\|_1\le4\sqrt s\|\Delta\|_2", CONE, r"\|\Delta\|_1\le3\sqrt s\|\Delta\|_2"),
        (r"|\operatorname{Cov}(X,Y)|\le\sigma_X\sigma_Y", MOMENTS, r"\operatorname{Cov}(X,Y)=\sigma_X\sigma_Y"),
        (r"\mathbb E[X^2]\le\sigma^2", [SUB_GAUSSIAN, r"\mathbb EX=0"], r"\mathbb E[X^2]\le\sigma^2/2"),
        (r"\operatorname{Var}(X)\le\sigma^2", [SUB_GAUSSIAN], r"\operatorname{Var}(X)\le\sigma"),
        (
            r"\operatorname{Var}(X)/v\le1",
            [r"X\text{ is sub-Gaussian with variance proxy }v"],
            r"\operatorname{Var}(X)\le v^2",
        ),
    ],
)
def test_what_the_notation_settles_is_decided(statement, given, twin):
    assert verdict_of(statement, given, "normal") in ("proved", "supported")
    assert verdict_of(twin, given, "normal") == "refuted"
