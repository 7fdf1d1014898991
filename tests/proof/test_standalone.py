"""Statements that need no steps. Each line is a statement, its hypotheses, and a replacement that makes it false."""

import pytest

from checks.language.standalone import read_statement
from checks.proof.prove import prove

VECTORS = r"x\in\mathbb R^n; y\in\mathbb R^n"
SQUARE = r"A\in\mathbb R^{n\times n}; B\in\mathbb R^{n\times n}"
DESIGN = r"X\in\mathbb R^{n\times p}; y\in\mathbb R^n"
NORMAL = r"X\sim\mathcal N(\mu,\sigma^2); \sigma>0"
GAUSSIAN = r"\mu\in\mathbb R^n; t\in\mathbb R^n; S\in\mathbb R^{n\times n}; S\succ0; X\sim\mathcal N(\mu,S)"
COUNT = r"n\in\mathbb N; n\ge1"

CASES = [
    # Numbers
    (r"\sqrt{ab}\le\frac{a+b}2", r"a\ge0; b\ge0", "2", "3"),
    (r"\sqrt{a+b}\le\sqrt a+\sqrt b", r"a\ge0; b\ge0", r"\le", "<"),
    (r"\sqrt{x^2}=|x|", "", "|x|", "x"),
    (r"\frac xx=1", r"x\ne0", r"\ne", r"\ge"),
    (r"\max\{a,b\}=\frac{a+b+|a-b|}2", "", "+|", "-|"),
    (r"n^2\ge n", r"n\in\mathbb Z", "Z", "R"),
    (r"x-1<\lfloor x\rfloor\le x", "", r"\le", "<"),
    (r"2^{-(j-1)}=2\cdot2^{-j}", r"j\in\mathbb N", "j-1", "j+1"),
    (r"e^{-d\log(n+1)}=(n+1)^{-d}", COUNT, "n+1)^", "n+2)^"),
    (r"\log(xy)=\log x+\log y", "x>0; y>0", "x>0; y>0", "xy>0"),
    (r"e^\pi>\pi^e", "", ">", "<"),
    (r"\Gamma(a+2)=a(a+1)\Gamma(a)", "a>0", "a+1", "a+2"),
    (r"\binom nk=\frac nk\binom{n-1}{k-1}", COUNT + r"; k\in\mathbb N; 1\le k\le n", "nk\\b", "kn\\b"),
    (r"\tanh x=\frac2{1+e^{-2x}}-1", "", "-2x", "-x"),
    (r"\sin^2x+\cos^2x=1", "", "+", "-"),
    # Signs of derivatives
    (r"\log(1+x)\ge x-x^2/2", r"x\ge0", "/2", "/3"),
    (r"\frac x{1+x}\le\log(1+x)\le x", "x>-1", r")\le", ")<"),
    (r"e^x\ge1+x+x^2/2", r"x\ge0", r"x\ge0", r"x\ge-1"),
    (r"e^{-x}\le1-x+x^2/2", r"x\ge0", "/2", "/3"),
    (r"\sin x\le x", r"x\ge0", r"x\ge0", r"x\ge-1"),
    (r"x\log x\ge x-1", "x>0", r"\ge", ">"),
    (r"(1+x)^r\ge1+rx", r"x>-1; r\ge1", r" r\ge1", "r>0"),
    (r"(1+1/n)^n<e", COUNT, "^n", "^{n+1}"),
    (r"\frac{-x}{1}-\frac12\log(1-2x)\le2x^2", r"|x|\le1/4", "2x^2", " x^2"),
    (r"\frac d{dx}x^x=x^x(1+\log x)", "x>0", "1+", "2+"),
    # Sums
    (r"\sum_{i=1}^ni^2=\frac{n(n+1)(2n+1)}6", COUNT, "2n+1", "n+2"),
    (r"\sum_{i=1}^n\frac1{i^2}\le2-\frac1n", COUNT, "2-", "1.5-"),
    (r"\sum_{i=1}^n\frac1i\le1+\log n", COUNT, "1+", "0.9+"),
    (r"\prod_{i=1}^n(1+1/i)=n+1", COUNT, "=n+1", "=2n"),
    (r"\sum_{k=0}^\infty q^k=\frac1{1-q}", "|q|<1", "|q|<1", r"q\ne1"),
    (r"\sum_{k=0}^\infty\frac{x^k}{k!}=e^x", "", "k=0", "k=1"),
    (r"(\sum_{i=1}^nx_i)^2\le n\sum_{i=1}^nx_i^2", VECTORS, r"\le n", r"\le "),
    (r"\sum_{i=1}^n|x_i+y_i|\le\|x\|_1+\|y\|_1", VECTORS, r"+\|y", r"-\|y"),
    (r"\sum_{i=1}^nx_i\log\frac{x_i}{y_i}\ge\sum_{i=1}^n(x_i-y_i)", VECTORS + "; x_i>0; y_i>0", "-y_i", "+y_i"),
    (r"\sum_{i=1}^nx_i\le n\max_ix_i", VECTORS, r"\max", r"\min"),
    (r"\|x\|_2\le\sqrt n\|x\|_\infty", VECTORS, r"\sqrt n", " "),
    # Vectors and matrices
    (r"\|x+y\|\le\|x\|+\|y\|", VECTORS, r"\le", "="),
    (r"\|x+y\|^2+\|x-y\|^2=2\|x\|^2+2\|y\|^2", VECTORS, "=2", "="),
    (r"\|cx\|=|c|\,\|x\|", VECTORS, "|c|", "c"),
    (r"(AB)^\top=B^\top A^\top", SQUARE, r"=B^\top A", r"=A^\top B"),
    (r"\operatorname{tr}(AB)=\operatorname{tr}(BA)", SQUARE, "BA", r"B^\top A"),
    (r"(AB)^{-1}=B^{-1}A^{-1}", SQUARE + r"; \det A\ne0; \det B\ne0", r"\det B\ne0", "n>0"),
    (r"A^{-1}-B^{-1}=A^{-1}(B-A)B^{-1}", SQUARE + r"; A\succ0; B\succ0", "B-A", "A-B"),
    (r"(X^\top X+cI)^{-1}X^\top=X^\top(XX^\top+cI)^{-1}", DESIGN + "; c>0", "c>0", r"c\ge0"),
    (r"\operatorname{tr}(X(X^\top X)^{-1}X^\top)=p", DESIGN + r"; X^\top X\succ0", "=p", "=n"),
    (r"X^\top(y-X(X^\top X)^{-1}X^\top y)=0", DESIGN + r"; \operatorname{rank}(X)=p", "=p", "=n"),
    (r"\|Ax\|\le\|x\|", f"{SQUARE}; {VECTORS}" + r"; A^2=A; A^\top=A", r"A^\top=A", "n>0"),
    (r"x^\top Ax\ge x^\top Bx", f"{SQUARE}; {VECTORS}" + r"; A\succeq B", r"\ge x", "> x"),
    (r"x^\top Ax>0", f"{SQUARE}; {VECTORS}" + r"; A\succ0; x\ne0", r"x\ne0", "n>0"),
    (r"|\det A|=1", SQUARE + r"; A^\top A=I_n", r"|\det A|", r"\det A"),
    (r"\det\begin{pmatrix}a&b\\c&d\end{pmatrix}=ad-bc", "", "-", "+"),
    # Integrals and limits
    (r"\int_0^\infty x^2e^{-ax}\,dx=2/a^3", "a>0", "a>0", r"a\ne0"),
    (r"\int_{-\infty}^\infty e^{-ax^2+bx}\,dx=\sqrt{\pi/a}\,e^{b^2/(4a)}", "a>0", "4a", "2a"),
    (r"\int_0^\delta u^{-1/4}\,du=\frac43\delta^{3/4}", r"\delta>0", "43", "34"),
    (r"\int_1^\infty x^{-a}\,dx=\frac1{a-1}", "a>1", "a>1", r"a\ne1"),
    (r"\int_0^\infty x^{-a-1}e^{-b/x}\,dx=\Gamma(a)/b^a", "a>0; b>0", "/b^a", "b^a"),
    (r"\int_0^1x^{a-1}(1-x)^{b-1}\,dx=\frac{\Gamma(a)\Gamma(b)}{\Gamma(a+b)}", "a>0; b>0", "a+b", "a+b+1"),
    (r"\int_0^\pi\sin x\,dx=2", "", "=2", "=1"),
    (r"\int_1^a\log x\,dx=a\log a-a+1", "a>1", "+1", ""),
    (r"\int_a^b\frac1{x^2}\,dx=\frac1a-\frac1b", "0<a<b", "0<a<b", "a<0<b"),
    (r"\lim_{t\to\infty}\frac{st^2}{s+t^2}=s", "s>0", "=s", "=1"),
    (r"\lim_{x\to0}\frac{\sin x}x=1", "", r"\sin x", r"|\sin x|"),
    (r"\lim_{n\to\infty}(1+x/n)^n=e^x", "", "1+", "1-"),
    (r"\lim_{t\to\infty}e^{-at}=0", "a>0", "a>0", r"a\ge0"),
    # Laws
    (r"\operatorname{Var}(\frac1n\sum_{i=1}^nX_i)=\sigma^2/n", r"X_i\sim\mathcal N(\mu,\sigma^2)", "2/n", "2/n^2"),
    (
        r"\mathbb E[\sum_{i=1}^nX_i^2-(\sum_{i=1}^nX_i)^2/n]=(n-1)a",
        r"X_i\sim\operatorname{Poisson}(a); a>0",
        "-1)",
        ")",
    ),
    (r"\mathbb E[X_1^3]=p", r"X_i\sim\operatorname{Bernoulli}(p); 0<p<1", "=p", "=p^3"),
    (r"\operatorname{Var}(X-Y)=\sigma^2+1/4", NORMAL + r"; Y\sim\operatorname{Exp}(2)", "+1", "-1"),
    (r"\mathbb E[e^{X+Y}]=e^{\mu+\sigma^2/2+1}", NORMAL + r"; Y\sim\mathcal N(0,2)", "+1", "+2"),
    (r"\mathbb E[(X-\mu)^4]=3\sigma^4", NORMAL, "=3", "="),
    (r"\mathbb E|X-\mu|=\sigma\sqrt{2/\pi}", NORMAL, "2/", "1/"),
    (r"\mathbb E[e^{tX}]=e^{t\mu+t^2\sigma^2/2}", NORMAL, "/2", ""),
    (r"\mathbb P(X\le t)=\Phi((t-\mu)/\sigma)", NORMAL, r"X\le", r"X\ge"),
    (r"\mathbb P(X>2)\le\mathbb P(X>1)", NORMAL, ">2", ">0"),
    (r"\mathbb P(|X|\ge t)\le\mathbb E[X^2]/t^2", NORMAL + "; t>0", "/t^2", "/t^3"),
    (r"\mathbb E[e^{tX^2}]=1/\sqrt{1-2t}", r"X\sim\mathcal N(0,1); t<1/2", "t<1/2", "t<1"),
    (r"\operatorname{Var}(X)=2k", r"X\sim\chi^2_k; k\in\mathbb N; k\ge1", "2k", "k"),
    (r"\operatorname{Var}(X)=np(1-p)", COUNT + r"; X\sim\operatorname{Bin}(n,p); 0<p<1", "(1-p)", ""),
    (r"\mathbb E[X^2]=a+a^2", r"X\sim\operatorname{Poisson}(a); a>0", "a+", ""),
    (r"\mathbb P(X>t)=e^{-at}", r"X\sim\operatorname{Exp}(a); a>0; t\ge0", r"t\ge0", r"t\ge-1"),
    (r"\operatorname{Var}(X)=(b-a)^2/12", r"X\sim\operatorname{Unif}(a,b); a<b", "12", "6"),
    (r"\operatorname{Var}(X)=a/b^2", r"X\sim\operatorname{Gamma}(a,b); a>0; b>0", "b^2", "b"),
    (r"\mathbb E[X]=a/(a+b)", r"X\sim\operatorname{Beta}(a,b); a>0; b>0", "=a", "=b"),
    (r"\mathbb E[X]\le\mathbb E[X]+1", r"X\sim\mathcal N(0,1)", r"\mathcal N", r"\operatorname{Cauchy}"),
    (r"\mathbb E[e^{t^\top X}]=e^{t^\top\mu+t^\top St/2}", GAUSSIAN, "/2", ""),
    (r"\mathbb E\|X\|^2=\|\mu\|^2+\operatorname{tr}(S)", GAUSSIAN, r"\|\mu\|^2+", ""),
    (r"\operatorname{Var}(t^\top X)=t^\top St", GAUSSIAN, "St", "S^2t"),
    (r"\operatorname{Cov}(X_1,X_n)=S_{1n}", GAUSSIAN, "S_{1n}", "S_{11}"),
]


def proof_of(text):
    statement, *given = filter(str.strip, text.split(";"))
    return prove(read_statement(statement, given))


@pytest.mark.parametrize(("statement", "given", "old", "new"), CASES, ids=[case[0] for case in CASES])
def test_proved_but_not_its_false_twin(statement, given, old, new):
    text = f"{statement};{given}"
    proof = proof_of(text)
    assert proof.proved, proof.obstacle
    assert old in text
    assert not proof_of(text.replace(old, new, 1)).proved


@pytest.mark.parametrize(
    "text",
    [
        r"\frac d{dt}(A+tB)^2=2(A+tB)B;" + SQUARE,
        r"\frac d{dx}\Gamma(x)>0;\Gamma(x)<0",
        r"\mathbb P(X>0)=1;X\sim\chi^2_k;k\in\mathbb N;k\ge0",
        r"\lim_{t\to\infty}\frac{(a-b)t}{(a-b)t+1}=1;a\ge b",
        r"\frac d{d\mu}\mathbb E[X]=0;X\sim\mathcal N(\mu,1)",
        r"\lim_{\mu\to0}\mathbb E[X]=\mu;X\sim\mathcal N(\mu,1)",
        r"\int_{-1}^1\frac1x\,dx=0",
    ],
)
def test_rules_keep_to_their_conditions(text):
    assert not proof_of(text).proved
