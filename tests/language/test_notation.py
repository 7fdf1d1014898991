"""The notation of arbitrary variables, laws and functions, and what used to be easy to misread."""

import pytest

from checks.errors import ReadError
from checks.language.notation import BOOLEAN, DENSITY, MATRIX, REAL, SET, Type, function
from checks.language.parser import parse
from checks.language.printer import latex
from checks.language.tree import sym
from checks.language.typecheck import type_of

n = sym("n")
NOTATION = {
    **dict.fromkeys("XYZ", Type("real", random=True)),
    **dict.fromkeys("uv", Type("vector", (n,))),
    **dict.fromkeys("pq", DENSITY),
    **dict.fromkeys("AB", BOOLEAN),
    "V": Type("vector", (n,), random=True),
    "C": Type("vector", (n,), BOOLEAN, random=True),
    "f": function(),
    "g": function(function()),
    "M": MATRIX,
    "N": Type("matrix", (n, n)),
    "S": SET,
    "r": REAL,
}
TO_N = "tuple(i), and(le(1, i), le(i, n))"

READINGS = [
    (r"\mathbb E[X\mid Y=y,Z]", "expect(given(X, eq(Y, y), Z))"),
    (r"\mathrm{Cov}(X,Y|V_1,\dots,V_k)", "cov(given(tuple(X, Y), slice(V, 1, k)))"),
    (r"\mathbb E_X[X+Y]+\mathbb E_X[X]", "add(under(expect(add(X, Y)), X), expect(X))"),
    (r"\Pr_\theta(X>0)", r"under(prob(gt(X, 0)), \theta)"),
    (r"P(A\cap B^c\mid A\cup B)", "prob(given(and(A, not(B)), or(A, B)))"),
    (r"\mathbb P(\cup_{i=1}^nC_i)", f"prob(exists({TO_N}, index(C, i)))"),
    (r"P(V_1<0,\ldots,V_n<0)", f"prob(forall({TO_N}, lt(index(V, i), 0)))"),
    (r"A\cap B=\emptyset", "not(and(A, B))"),
    (r"p(x,y\mid z;t)", "density(p, tuple(x, y), tuple(z), tuple(t))"),
    (r"\mathcal N(x|a,s^2)", "pdf(law[normal](a, pow(s, 2)), x)"),
    (r"D_{KL}(p||q)+\mathrm{KL}[q\|\mathcal N(0,1)]", "add(kl(p, q), kl(q, law[normal](0, 1)))"),
    (r"H(X,Y|Z)-I(X;Y)", "add(entropy(given(tuple(X, Y), Z)), neg(information(X, Y)))"),
    (r"\mathrm h(X)", "entropy[differential](X)"),
    (r"X|Y\sim\mathrm{Poi}(Y)", "sim(given(X, Y), law[poisson](Y))"),
    (r"X\sim U\{1,\dots,n\}", "sim(X, law[discreteuniform](1, n))"),
    (r"X,Y\overset{\text{i.i.d.}}\sim P", "and(sim[iid](X, P), sim[iid](Y, P), independent(X, Y))"),
    (r"X\perp\!\!\!\perp Y\mid Z", "independent(given(tuple(X, Y), Z))"),
    (r"u\perp v", "eq(inner(u, v), 0)"),
    (r"X\stackrel{d}{\to}\mathcal N(0,1)", "converges[d](X, law[normal](0, 1))"),
    (r"\|X\|_{L^3}+\|X\|_{\psi_2}+V_{(k)}", "add(lpnorm(X, 3), orlicz(X, 2), order(V, k))"),
    (r"\int_Sp(x)\,dx", "integral(tuple(x), density(p, tuple(x), tuple(), tuple()), S)"),
    (r"\iint xy\,dx\,dy", "integral(tuple(y), integral(tuple(x), mul(x, y)))"),
    (r"\int x\,dF_X(x)", "expect(X)"),
    (r"[x^2]_a^b", "add(pow(b, 2), neg(pow(a, 2)))"),
    (r"\nabla^2f(v)\nabla f(v)", "mul(apply(hessian(f), v), apply(gradient(f), v))"),
    (r"\partial_if(v)", "index(apply(gradient(f), v), i)"),
    (r"(f^{-1})'(y)", "apply(prime(inverse(f), 1), y)"),
    (r"f:\mathbb R\times S\to\{\pm1\}", "maps(f, cartesian(domain[R](), S), set(neg(1), 1))"),
    (r"\operatorname*{arg\,min}_xx^2+x", "argmin(tuple(x), and(), add(pow(x, 2), x))"),
    (r"M^+v_S+\Pi_S(v_{-i})", "add(mul(pinv(M), subvector(v, S)), project(S, subvector(v, complement(set(i)))))"),
    (r"\{2x:x\in S\}", "union(tuple(x), and(in(x, S)), set(mul(2, x)))"),
    (r"a\lesssim O(n)+o_P(1)", "lesssim(a, add(bigO(n), littleo[p](1)))"),
    (r"\psi^{(2)}(x)+n!!+\Gamma(a,x)", "add(polygamma(2, x), doublefactorial(n), gamma_above(a, x))"),
    (r"\binom n{a,b}", "div(factorial(n), mul(factorial(a), factorial(b)))"),
    (r"(v_1^2,\ldots,v_n^2)^\top", f"array({TO_N}, pow(index(v, i), 2))"),
    (r"1-v_1-\cdots-v_n", f"add(1, sum({TO_N}, neg(index(v, i))))"),
    (r"1+x+x^2+\cdots", "sum(tuple(i), and(le(0, i), le(i, const[inf]())), pow(x, i))"),
    (
        r"\begin{pmatrix}M_{11}&\cdots&M_{1n}\\\vdots&\ddots&\vdots\\M_{m1}&\cdots&M_{mn}\end{pmatrix}",
        "array(tuple(i, j), and(le(1, i), le(i, m), le(1, j), le(j, n)), index(M, i, j))",
    ),
    (r"a>0,b>0\implies ab>0", "implies(and(gt(a, 0), gt(b, 0)), gt(mul(a, b), 0))"),
    (r"a=1\implies b=1\iff c=1", "and(implies(eq(a, 1), eq(b, 1)), iff(eq(b, 1), eq(c, 1)))"),
    (r"a=1\implies b=1,\quad c>0", "and(implies(eq(a, 1), eq(b, 1)), gt(c, 0))"),
    (r"\exists c\ \forall x>0:x<c", "exists(tuple(c), and(), forall(tuple(x), and(gt(x, 0)), lt(x, c)))"),
    (r"\overline{uv}", f"div(sum({TO_N}, mul(index(u, i), index(v, i))), n)"),
    (r"\bar v_k", "div(sum(tuple(i), and(le(1, i), le(i, k)), index(v, i)), k)"),
    (r"\sum_{i<j}^n1", "sum(tuple(i, j), and(le(1, i), le(i, n), le(j, n), lt(i, j)), 1)"),
    (r"(a+b)\wedge c\le a\vee b\vee c", "le(min(add(a, b), c), max(a, b, c))"),
    (r"a>0\wedge b>0", "and(gt(a, 0), gt(b, 0))"),
    (r"\max_{i\ne j}v_iv_j", "sup[attained](tuple(i, j), and(ne(i, j)), mul(index(v, i), index(v, j)))"),
    (r"\sup_{a>0,b>0}ab", "sup(tuple(a, b), and(gt(a, 0), gt(b, 0)), mul(a, b))"),
    (r"\inf_{Mv=u}v^TMv", "inf(tuple(v), and(eq(mul(M, v), u)), mul(transpose(v), M, v))"),
    (r"\sum_{i+j=n}ij", "sum(tuple(i, j), and(eq(add(i, j), n)), mul(i, j))"),
    (r"y>\inf_{x+y>1}xy", "gt(y, inf(tuple(x), and(gt(add(x, y), 1)), mul(x, y)))"),
    (r"\inf_{a<x}x", "inf(tuple(x), and(lt(a, x)), x)"),
    (r"\int_1^2x^2\,dx/x", "integral(tuple(x), div(pow(x, 2), x), 1, 2)"),
    (r"\partial f/\partial x+\frac{d-1}{dn}", "add(derivative(apply(f, x), x, 1), div(add(d, neg(1)), mul(d, n)))"),
    (r"P(\bar AB)", "prob(and(not(A), B))"),
    (r"\mathbf 1_{2n}", "ones(mul(2, n))"),
    (r"\sqrt[3]x+x^2_++M^T_{ij}", "add(oddroot(x, 3), pow(pos(x), 2), index(transpose(M), i, j))"),
    (r"\mathbb E[X;X>0]+\rho(X,Y)", "add(expect(mul(X, indicator(gt(X, 0)))), corr(X, Y))"),
    (r"P(A\triangle B)", "prob(or(and(A, not(B)), and(B, not(A))))"),
    (r"\bar\Phi(t)+n\bmod2", "add(Phi(neg(t)), mod(n, 2))"),
    (r"\kappa(M)\|M\|_{S_1}", "mul(div(singular[max](M), singular[min](M)), nuclear(M))"),
    (r"\sup S+f(|\cdot|)", "add(sup(tuple(t), and(in(t, S)), t), apply(f, lambda(tuple(t), abs(t))))"),
    ("g(a)(x)+g(a)''(x)", "add(apply(apply(g, a), x), apply(prime(apply(g, a), 2), x))"),
    ("12,000x^-1", "mul(12000, pow(x, neg(1)))"),
    (r"(1+a)^T+r^T+w^T", "add(pow(add(1, a), T), pow(r, T), transpose(w))"),
]


@pytest.mark.parametrize(("source", "tree"), READINGS)
def test_reading_typing_and_printing(source, tree):
    read = parse(source, NOTATION)
    assert repr(read) == tree
    assert type_of(read, NOTATION)
    assert parse(latex(read, NOTATION), NOTATION) == read


def test_rows_and_unit_vectors_are_written_out():
    row, unit = parse("N_{i,:}v", NOTATION).args[0], parse("Ne_j", NOTATION).args[1]
    assert (row.op, row.text, repr(row.args[2])) == ("array", "row", "index(N, i, k)")
    assert (unit.op, unit.text, repr(unit.args[2])) == ("array", "", "index(identity(n), k, j)")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("1,500>2", "one number or a list"),
        (r"a+b\wedge c", "whole sum or not"),
        (r"a<b\wedge c<d", "two relations or two numbers"),
        (r"\sup_{ab=1}ab", "which symbols run"),
        ("M^{-1}_{ij}", "entry of the inverse or"),
        ("2^10", r"\^\{10\} or"),
        (r"\operatorname{tr}(MM)^{-1}", "trace of the inverse or"),
        (r"\sum_{t=1}^Tw^Tz", "power or a transpose"),
        (r"a=1\implies b=1,c=1\implies d=1", "two implications or"),
        (r"X\perp Y\perp Z", "pairwise or mutual"),
        (r"\mathbb E[X;t]", "one argument"),
        (r"\|M\|_{S_3}", "not defined"),
        (r"\mathbb E[Z|X,Y>0]", "cover the terms before"),
        (r"\overline{x^2}", "vectors of one stated length"),
        (r"a\overset!=0", "the mark"),
        ("H(p,q)", "cross-entropy or"),
        (r"I(\theta)", "call or a product"),
        (r"\int f(x)\,d\mu(x)", "against a measure"),
        (r"1+\frac12+\frac14+\cdots", "pattern"),
    ],
)
def test_doubt_is_refused(source, cause):
    with pytest.raises(ReadError, match=cause):
        parse(source, NOTATION)


def test_a_shifted_subscript_is_no_name_of_its_own():
    with pytest.raises(ReadError, match="not defined"):
        type_of(parse("a_{n+1}"), {})


@pytest.mark.parametrize("letter", ["e", r"\pi", "I"])
def test_a_declared_letter_loses_its_usual_meaning(letter):
    assert parse(letter).op != "sym"
    assert parse(letter, {letter: REAL}) == sym(letter)
