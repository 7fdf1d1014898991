"""Values against closed forms and against mpmath, which shares no code with the evaluator."""

import gc
from contextlib import suppress

import mpmath as mp
import pytest

from checks.language.standalone import read_statement
from checks.search.automatic import automatic_models
from checks.values.evaluate import evaluate
from checks.values.numbers import Undefined, Unknown, ball, bounds, is_exact, is_infinite, precision
from checks.values.work import allowance

A = r"A=\begin{pmatrix}2&1\\1&3\end{pmatrix}"
X = r"x=\begin{pmatrix}1\\-2\end{pmatrix}"
NORMAL, OTHER = r"X\sim N(1,4)", r"Y\sim N(0,1)"


def value(term, *given):
    statement = read_statement(rf"{term}=0", given)
    model = automatic_models(statement)[0]
    with precision(128):
        return evaluate(statement.conclusion.args[0], model.build(**model.assemble(lambda _, space: space.fit(1))))


@pytest.mark.parametrize(
    ("term", "given", "expected"),
    [
        (r"x^\top Ax", [A, X], "10"),
        (r"\det(A\otimes A)", [A], "625"),
        (r"\operatorname{tr}(A^{-1})", [A], "1"),
        (r"\operatorname{rank}(xx^\top)", [X], "1"),
        (r"\|x\|_1+\|x\|_\infty+\|A\|_F^2", [A, X], "20"),
        (r"\|xx^\top\|_2^2", [X], "25"),
        (r"\mathbf 1^\top(A+2I)\mathbf 1", [A], "11"),
        (r"\det\begin{pmatrix}A&x\\0&2\end{pmatrix}", [A, X], "10"),
        (r"\operatorname{tr}(A\odot A)", [A], "13"),
        (r"\sum_{i\ne j}A_{ij}", [A], "2"),
        (r"\sum_{1\le i<j\le4}ij", [], "35"),
        (r"\max_i|x_i|", [X], "2"),
        (r"\sum_{k=1}^{1000000}k^2", [], "333333833333500000"),
        (r"\sum_{i=1}^{1000}\sum_{j=1}^i1", [], "500500"),
        (r"\sum_{i=1}^{100}\sum_{j=i+50}^{100}1", [], "1275"),
        (r"\sum_{i=1}^{100}\sum_{j=1}^{i/2}1", [], "2500"),
        (r"\sum_{k=0}^{10^9}\mathbf 1\{10<k\le20\}", [], "10"),
        (r"\sum_{k=0}^\infty k2^{-k}", [], "2"),
        (r"\int_0^2|u-1|u\,du", [], "1"),
        (r"\int_2^0u\,du", [], "-2"),
        (r"\int_0^1\int_0^1\min(s,t)\,ds\,dt", [], "1/3"),
        (r"\frac{d^2}{du^2}\frac1{1+u^2}", ["u=1"], "1/2"),
        (r"\frac{\partial}{\partial A_{12}}\det A", [A], "-1"),
        (r"\lim_{u\to0}\frac{1-\cos u}{u^2}", [], "1/2"),
        (r"\lim_{u\to0^+}u\ln u", [], "0"),
        (r"\sup_{u>0}(3u-u^2)", [], "9/4"),
        (r"\min_{v\in\mathbb R^2}(v^\top Av-2v^\top x)", [A, X], "-3"),
        (r"\sup_{\|v\|_\infty\le1}\langle v,x\rangle", [X], "3"),
        (r"\mathbb E[X^4]", [NORMAL], "73"),
        (r"\operatorname{Var}(XY)", [NORMAL, OTHER], "5"),
        (r"\operatorname{Cov}(Z_1,Z_1+Z_2)", [A, X, r"Z\sim N(x,A)"], "3"),
        (r"\mathbb P(K\ge2)", [r"K\sim\operatorname{Bin}(3,1/2)"], "1/2"),
        (r"\mathbb E|U-V|", [r"U\sim\operatorname{Unif}(0,1)", r"V\sim\operatorname{Unif}(0,1)"], "1/3"),
        (r"\frac{d}{dm}\mathbb E[K^2]", [r"K\sim\operatorname{Poisson}(m)", "m=5"], "11"),
        (r"\sum_{m=1}^3\mathbb E[K]", [r"K\sim\operatorname{Poisson}(m)", "m=5"], "6"),
    ],
)
def test_exact(term, given, expected):
    result = value(term, *given)
    assert is_exact(result)
    assert str(result) == expected


@pytest.mark.parametrize(
    ("term", "given", "reference"),
    [
        (r"\|A\|_{\mathrm{op}}", [A], lambda: (5 + mp.sqrt(5)) / 2),
        (r"\lambda_{\min}(\sqrt2A)", [A], lambda: (5 - mp.sqrt(5)) / mp.sqrt(2)),
        (r"\operatorname{tr}(A^{1/2})", [A], lambda: mp.sqrt(5 + 2 * mp.sqrt(5))),
        (r"\det(e^A)", [A], lambda: mp.exp(5)),
        (r"\binom{10^6}{300000}", [], lambda: mp.binomial(10**6, 300000)),
        (r"1-\Phi(200)", [], lambda: mp.ncdf(-200)),
        (r"\sum_{k=1}^{10^9}\frac1k", [], lambda: mp.harmonic(10**9)),
        (r"\sum_{k=1}^{10^6}\frac1{1+k^2}", [], lambda: (mp.psi(0, 1 + 1j) - mp.psi(0, 10**6 + 1 + 1j)).imag),
        (r"\sum_{k=1}^\infty\frac{\ln k}{k^2}", [], lambda: -mp.zeta(2, derivative=1)),
        (r"\sum_{k=1}^\infty\frac{(-1)^{k+1}}k", [], lambda: mp.log(2)),
        (r"\sum_{k=0}^\infty\frac{(-3)^k}{(2k)!}", [], lambda: mp.cos(mp.sqrt(3))),
        (r"\prod_{k=1}^\infty\left(1-\frac1{4k^2}\right)", [], lambda: 2 / mp.pi),
        (r"\int_0^1u^{-0.99}(1-u)^{-1/2}\,du", [], lambda: mp.beta(mp.mpf(1) / 100, 0.5)),
        (r"\int_0^\infty e^{-u}\ln u\,du", [], lambda: -mp.euler),
        (r"\int_1^\infty e^{3u-u^2}\,du", [], lambda: mp.quad(lambda u: mp.exp(3 * u - u * u), [1, 3, 20])),
        (r"\int_0^\infty\frac u{e^u-1}\,du", [], lambda: mp.zeta(2)),
        (r"\int_0^1\sqrt{\ln(1+2/u)}\,du", [], lambda: mp.quad(lambda u: mp.sqrt(mp.log(1 + 2 / u)), [0, 1])),
        (r"\int_0^\pi|\sin u-1/2|\,du", [], lambda: 2 * mp.sqrt(3) - 2 - mp.pi / 6),
        (r"\frac{d}{dv}\int_0^ve^{\sin u}\,du", ["v=2"], lambda: mp.exp(mp.sin(2))),
        (r"\frac{d^3}{du^3}\ln\Gamma(u)", ["u=3/2"], lambda: mp.psi(2, 1.5)),
        (r"\lim_{h\to0}\frac{e^{1+h}-e}h", [], lambda: mp.e),
        (r"\lim_{n\to\infty}\left(\sum_{k=1}^n\frac1k-\ln n\right)", [], lambda: mp.euler),
        (r"\sup_{u\ge0}\frac u{\cosh u}", [], lambda: mp.csch(mp.findroot(lambda u: u * mp.tanh(u) - 1, 1.2))),
        (r"\mathbb E[\Phi(X)]", [NORMAL], lambda: mp.ncdf(1 / mp.sqrt(5))),
        (r"\mathbb P(|X-Y|>1)", [NORMAL, OTHER], lambda: 0.5 + mp.ncdf(-2 / mp.sqrt(5))),
        (r"\mathbb E\max(Y,0)", [OTHER], lambda: mp.npdf(0)),
        (r"\mathbb P(Z>10^6)", [r"Z\sim\chi^2_7"], lambda: mp.gammainc(3.5, 500000, regularized=True)),
        (r"\int_0^\infty\mathbb P(Y>t)\,dt", [OTHER], lambda: mp.npdf(0)),
        (r"\mathbb P(T>2)", [r"T\sim t_1"], lambda: mp.acot(2) / mp.pi),
        (r"\mathbb E\frac1{1+K}", [r"K\sim\operatorname{Poisson}(3)"], lambda: (1 - mp.exp(-3)) / 3),
        (r"\mathbb E\max_{1\le i\le1000}U_i", [r"U_i\sim\operatorname{Exp}(1)"], lambda: mp.harmonic(1000)),
    ],
)
def test_enclosed(term, given, reference):
    result = ball(value(term, *given))
    assert result.rel_accuracy_bits() > 42
    with mp.workdps(30):
        assert abs(mp.mpf(result.mid().str(25, radius=False)) / reference() - 1) < 1e-12


def test_a_far_binomial_tail_is_bracketed_closely():
    n, k = 10**6, 510_000
    lower, upper = (
        mp.mpf(ball(end).str(15, radius=False)) for end in bounds(value(rf"P(K\ge{k})", rf"K\sim Bin({n},1/2)"))
    )
    with mp.workdps(30):
        exact = mp.fsum(mp.binomial(n, j) for j in range(k, k + 900)) / mp.mpf(2) ** n
    assert lower <= exact <= upper < 1.02 * lower


@pytest.mark.parametrize(
    ("term", "given"),
    [
        (r"\sum_{k=1}^\infty\frac1k", []),
        (r"\int_0^1\frac1u\,du", []),
        (r"\int_1^\infty\frac1{\sqrt{1+u^2}}\,du", []),
        (r"\mathbb E[T^2]", [r"T\sim t_2"]),
        (r"\mathbb E[e^{Y^2}]", [OTHER]),
    ],
)
def test_infinite(term, given):
    assert is_infinite(result := value(term, *given))
    assert result > 0


@pytest.mark.parametrize(
    ("term", "given"),
    [
        (r"\operatorname{tr}((xx^\top)^{-1})", [X]),
        (r"\sum_{k=0}^\infty(-1)^k", []),
        (r"\sum_{k=0}^\infty\frac1{k^2}", []),
        (r"\int_{-1}^1\frac1u\,du", []),
        (r"\int_{-2}^{-1}\ln u\,du", []),
        (r"\lim_{u\to0}\frac{|u|}u", []),
        (r"\mathbb E[T]", [r"T\sim t_1"]),
        (r"\frac{d}{du}|u|", ["u=0"]),
    ],
)
def test_undefined(term, given):
    with pytest.raises(Undefined):
        value(term, *given)


@pytest.mark.parametrize(
    ("term", "given"),
    [
        (r"\int_0^\infty\sin u\,du", []),
        (r"\lim_{u\to\infty}\sin u", []),
        (r"\mathbb E[\bar U\max_{1\le i\le1000}U_i]", [r"U_i\sim\operatorname{Exp}(1)"]),
    ],
)
def test_what_cannot_be_enclosed_is_not_guessed(term, given):
    with pytest.raises(Unknown):
        value(term, *given)


def test_running_out_of_work_inside_a_matrix_product_is_harmless():
    for units in range(0, 600, 7):
        with allowance(units), suppress(Unknown):
            assert value(r"\mathbb E[Z^\top A^2Z]", A, X, r"Z\sim N(x,A)") == 75
    gc.collect()


def test_work_is_limited():
    with allowance(500), pytest.raises(Unknown):
        value(r"\int_0^\infty\frac u{e^u-1}\,du")
