"""Whole derivations, in which each claim is a premise of the next, and each has a false twin."""

import pytest

from checks.language.normal import unfold
from checks.language.notation import BOOLEAN, INTEGER, SET, Type, function
from checks.language.parser import parse
from checks.language.statement import Statement
from checks.language.tree import sym
from checks.proof.prove import prove
from checks.proof.steps import Lemma, Premise

VECTOR = Type("vector", (sym("n"),))
NOISE = Type("vector", (sym("n"),), random=True)


def indexed(item):
    return Type("family", (sym("d"),), item)


NOTATION = {
    **dict.fromkeys(("n", "d", "j", "r"), INTEGER),
    **dict.fromkeys((r"f^*", "h", "u", "v", "y", "z", r"\xi", r"\Delta"), VECTOR),
    **dict.fromkeys(("F", "S", "T"), SET),
    **dict.fromkeys(("X", "Q"), Type("real", random=True)),
    **dict.fromkeys(("A", "G", "Z", r"\phi", r"\|\cdot\|_n"), function()),
    "g": NOISE,
    "B": function(SET),
    r"H_\cdot": indexed(SET),
    r"a_\cdot": indexed(Type("real")),
    r"\rho_\cdot": indexed(Type("real")),
    r"W_\cdot": indexed(Type("real", random=True)),
    r"V_\cdot": indexed(NOISE),
    r"\operatorname{star}": function(BOOLEAN),
}
DEFINITIONS = {
    name: parse(latex, NOTATION)
    for name, latex in {
        r"\|\cdot\|_n": r"h\mapsto\sqrt{n^{-1}\|h\|^2}",
        "B": r"s\mapsto\operatorname{ball}(\sqrt n s)",
        "A": r"s\mapsto\frac\sigma n\operatorname{width}(S\cap B(s),g)",
        "G": r"s\mapsto\mathbb E[\frac1n\operatorname{width}(S\cap B(s),g)]",
        r"\Delta": r"\operatorname{project}(F,f^*+\sigma g)-f^*",
    }.items()
}
ERRORS = "F-f^*"
MODEL = (r"n\ge1", r"\sigma>0", r"g\sim\mathcal N(\mathbf 0,I_n)")
STAR = r"\operatorname{star}(S)"
CRITICAL = (STAR, r"\delta>0", r"\sigma G(\delta)\le\delta^2/2")
CLAIMS = {}


def read(latex):
    return unfold(parse(latex, NOTATION), DEFINITIONS, NOTATION)


def stated(conclusion, *hypotheses):
    return Statement(read(conclusion), tuple(map(read, hypotheses)), NOTATION)


def by(name, **values):
    known = FACTS[name] if name in FACTS else CLAIMS[name][0]
    symbols = {symbol.removesuffix(r"_\cdot").lstrip("\\"): symbol for symbol in known.free}
    return Premise(name, known, {symbols[key]: read(value) for key, value in values.items()})


def lemma(latex):
    return Lemma(read(latex))


def claim(name, conclusion, hypotheses, steps, twin):
    """`twin` is a replacement, in the conclusion or a hypothesis, that makes the claim false."""
    formulas = (conclusion, *hypotheses)
    CLAIMS[name] = stated(*formulas), steps, stated(*(formula.replace(*twin) for formula in formulas))


FACTS = {
    "projection": stated(
        r"\operatorname{project}(S,y)\in S\land\|y-\operatorname{project}(S,y)\|\le\|y-v\|", r"v\in S"
    ),
    "star": stated(r"c h\in S", STAR, r"h\in S", r"0\le c\le1"),
    "width-bound": stated(r"|\langle y,h\rangle|\le\operatorname{width}(T,y)", r"h\in T"),
    "width-monotone": stated(r"\operatorname{width}(S,y)\le\operatorname{width}(T,y)", r"S\subset T"),
    "width-homogeneous": stated(r"\operatorname{width}(cT,y)=c\operatorname{width}(T,y)", "c>0"),
    "width-lipschitz": stated(
        r"|\operatorname{width}(T,y)-\operatorname{width}(T,z)|\le R\|y-z\|",
        r"T\subset\operatorname{ball}(R)",
        r"R\ge0",
    ),
    "concentration": stated(
        r"P(\phi(g)\ge\mathbb E[\phi(g)]+w)\le\exp(-w^2/(2L^2))",
        r"\forall y,z:|\phi(y)-\phi(z)|\le L\|y-z\|",
        MODEL[2],
        "L>0",
        r"w\ge0",
    ),
    "exponential-tail": stated(
        r"\mathbb E[X]\le b+\int_b^\infty\phi(w)\,dw", r"b\ge0", r"\forall w\ge b:P(X\ge w)\le\phi(w)"
    ),
    "chernoff": stated(r"P(X\ge b)\le\exp(-tb)\mathbb E[\exp(tX)]", "t>0"),
    "union": stated(r"P(\exists j:W_j>b)\le\sum_jP(W_j>b)"),
    "sum-of-squares": stated(r"(\sum_ja_j)^2\le d\sum_ja_j^2", r"d\ge1"),
}

# The tail and the mean of the least-squares error.
claim(
    "basic-inequality",
    r"\frac12\|\Delta\|_n^2\le\frac\sigma n\langle g,\Delta\rangle",
    [*MODEL, r"f^*\in F"],
    [by("projection", S="F", y=r"f^*+\sigma g", v="f^*")],
    twin=(r"\frac12", ""),
)
claim(
    "shrink-inclusion",
    r"\frac qs(S\cap B(s))\subset S\cap B(q)",
    [r"n\ge1", STAR, r"0<q\le s"],
    [by("star", c="q/s", h=r"\frac sq\xi")],
    twin=(r"\frac qs", r"\frac sq"),
)
claim(
    "monotone-ratio",
    r"G(s)/s\le G(q)/q",
    [*MODEL, STAR, r"0<q\le s"],
    [
        by("shrink-inclusion"),
        by("width-monotone", S=r"\frac qs(S\cap B(s))", T=r"S\cap B(q)", y="g"),
        by("width-homogeneous", c="q/s", T=r"S\cap B(s)", y="g"),
    ],
    twin=(r"G(s)/s\le G(q)/q", r"G(s)\le G(q)"),
)
claim(
    "sup-lipschitz",
    r"|\frac\sigma n\operatorname{width}(S\cap B(s),y)-\frac\sigma n\operatorname{width}(S\cap B(s),z)|"
    r"\le\frac{\sigma s}{\sqrt n}\|y-z\|",
    [*MODEL[:2], "s>0"],
    [by("width-lipschitz", T=r"S\cap B(s)", R=r"\sqrt n s")],
    twin=(r"{\sqrt n}", "n"),
)
claim(
    "sup-mean",
    r"\mathbb E[A(s)]=\sigma G(s)\le s\delta/2\le s^2/2",
    [*MODEL, *CRITICAL, r"s\ge\delta"],
    [by("monotone-ratio", q=r"\delta")],
    twin=(r"s\delta/2", r"s\delta/3"),
)
claim(
    "sup-events",
    r"P(A(s)\ge2s^2)\le P(A(s)\ge\mathbb E[A(s)]+s^2)",
    [*MODEL, *CRITICAL, r"s\ge\delta"],
    [by("sup-mean")],
    twin=("2s^2", " s^2"),
)
claim(
    "sup-concentration",
    r"P(A(s)\ge\mathbb E[A(s)]+s^2)\le e^{-ns^2/(2\sigma^2)}",
    [*MODEL, "s>0"],
    [
        by("sup-lipschitz"),
        by(
            "concentration",
            phi=r"y\mapsto\frac\sigma n\operatorname{width}(S\cap B(s),y)",
            L=r"\sigma s/\sqrt n",
            w="s^2",
        ),
    ],
    twin=(r"(2\sigma^2)", r"\sigma^2"),
)
claim(
    "rescaling",
    r"A(s)\ge2s^2",
    [*MODEL, STAR, "s>0", r"h\in S", r"\|h\|_n\ge s", r"|\sigma\langle g,h\rangle/n|\ge2s\|h\|_n"],
    [by("star", c=r"s/\|h\|_n"), by("width-bound", T=r"S\cap B(s)", y="g", h=r"sh/\|h\|_n")],
    twin=(r"\ge2s^2", r"\ge3s^2"),
)
# From here on the class of errors is F - f^*.
GENERAL = dict(DEFINITIONS)
DEFINITIONS["S"] = parse(ERRORS, NOTATION)
claim(
    "error-below-4s",
    r"\|\Delta\|_n<4s",
    [*MODEL, STAR, r"f^*\in F", "s>0", "A(s)<2s^2"],
    [
        by("basic-inequality"),
        by("projection", S="F", y=r"f^*+\sigma g", v="f^*"),
        by("rescaling", S="S", h=r"\Delta"),
    ],
    twin=("<4s", "<s"),
)
ROOT = r"\sqrt{t\delta}"
claim(
    "error-tail-bound",
    r"P(\|\Delta\|_n^2\ge16t\delta)\le\exp\{-nt\delta/(2\sigma^2)\}",
    [*MODEL, *CRITICAL, r"f^*\in F", r"t\ge\delta"],
    [
        by("error-below-4s", s=ROOT),
        lemma(rf"P(\|\Delta\|_n^2\ge16t\delta)\le P(A({ROOT})\ge2t\delta)"),
        by("sup-events", S="S", s=ROOT),
        by("sup-concentration", S="S", s=ROOT),
    ],
    twin=("16", "1"),
)
claim(
    "integrand-tail",
    r"P(\|\Delta\|_n^2\ge w)\le\exp\{-nw/(32\sigma^2)\}",
    [*MODEL, *CRITICAL, r"f^*\in F", r"w\ge16\delta^2"],
    [by("error-tail-bound", t=r"w/(16\delta)")],
    twin=("32", "2"),
)
claim(
    "risk-bound",
    r"\mathbb E[\|\Delta\|_n^2]\le16\delta^2+32\sigma^2/n",
    [*MODEL, *CRITICAL, r"f^*\in F"],
    [
        by("integrand-tail"),
        by("exponential-tail", X=r"\|\Delta\|_n^2", b=r"16\delta^2", phi=r"w\mapsto\exp\{-nw/(32\sigma^2)\}"),
    ],
    twin=(r"16\delta^2+", ""),
)
DEFINITIONS = GENERAL

# The chi-square tail.
CHI = (r"Q\sim\chi^2_r", r"r\ge1")
claim(
    "mgf-formula",
    r"\log\mathbb E[\exp(t(Q-r))]=-r\log(1-2t)/2-rt",
    [*CHI, "0<t<1/2"],
    [],
    twin=("/2-rt", "-rt"),
)
claim("mgf-bound", r"-r\log(1-2t)/2-rt\le rt^2/(1-2t)", [r"r\ge1", "0<t<1/2"], [], twin=("/(1-2t)", ""))
BEST = r"\sqrt w/(\sqrt r+2\sqrt w)"
claim(
    "chi-square-tail",
    r"P(Q>r+2\sqrt{rw}+2w)\le e^{-w}",
    [*CHI, "w>0"],
    [
        by("mgf-formula", t=BEST),
        by("mgf-bound", t=BEST),
        by("chernoff", X="Q-r", b=r"2\sqrt{rw}+2w", t=BEST),
        lemma(r"P(Q-r\ge2\sqrt{rw}+2w)\le e^{-w}"),
    ],
    twin=("+2w)", "+w)"),
)

# Additive models. V_j are the errors of the components, and W_j the suprema over their classes.
SUPREMUM = r"\frac\sigma n\operatorname{width}(H_j\cap B(t),g)"
RADII = (
    r"d\ge1",
    r"\forall j:\operatorname{star}(H_j)",
    r"\forall j:\rho_j>0",
    r"\forall j:\mathbb E[\frac\sigma n\operatorname{width}(H_j\cap B(\rho_j),g)]\le\rho_j^2/2",
    r"t\ge\max_j\rho_j",
)
claim(
    "component-tail",
    rf"P({SUPREMUM}>t^2)\le e^{{-nt^2/(8\sigma^2)}}",
    [*MODEL, *RADII, r"1\le j\le d"],
    [
        lemma(r"t\ge\rho_j>0"),
        by("sup-mean", S="H_j", s="t", delta=r"\rho_j"),
        by("sup-lipschitz", S="H_j", s="t"),
        by(
            "concentration",
            phi=r"y\mapsto\frac\sigma n\operatorname{width}(H_j\cap B(t),y)",
            L=r"\sigma t/\sqrt n",
            w="t^2/2",
        ),
    ],
    twin=(r"(8\sigma^2)", r"\sigma^2"),
)
claim(
    "component-uniform",
    r"|\frac\sigma n\langle g,h\rangle|\le t^2+t\|h\|_n",
    [*MODEL, STAR, "t>0", r"h\in S", r"A(t)\le t^2"],
    [
        by("width-bound", T=r"S\cap B(t)", y="g"),
        by("star", c=r"t/\|h\|_n"),
        by("width-bound", T=r"S\cap B(t)", y="g", h=r"th/\|h\|_n"),
    ],
    twin=(r"t^2+t\|h\|_n", r"t\|h\|_n"),
)
TOTAL = r"\|\sum_jV_j\|_n"
FITTED = (r"\forall j:V_j\in H_j", rf"\frac12{TOTAL}^2\le\frac\sigma n\langle g,\sum_jV_j\rangle")
claim(
    "additive-summed",
    rf"\frac12{TOTAL}^2\le dt^2+t\sum_j\|V_j\|_n",
    [*MODEL, *RADII[:2], "t>0", *FITTED, rf"\forall j:{SUPREMUM}\le t^2"],
    [
        by("component-uniform", S="H_j", h="V_j"),
        lemma(r"\frac\sigma n\langle g,\sum_jV_j\rangle\le dt^2+t\sum_j\|V_j\|_n"),
    ],
    twin=("dt^2+", ""),
)
claim(
    "additive-good-event",
    rf"P(\forall j:{SUPREMUM}\le t^2)\ge1-de^{{-nt^2/(8\sigma^2)}}",
    [*MODEL, *RADII],
    [
        by("component-tail"),
        lemma(rf"\sum_jP({SUPREMUM}>t^2)\le de^{{-nt^2/(8\sigma^2)}}"),
        by("union", W=rf"j\mapsto{SUPREMUM}", b="t^2"),
    ],
    twin=("1-d", "1-d^{-9}"),
)
COMPATIBLE = (r"K\ge1", rf"\sum_j\|V_j\|_n^2\le K{TOTAL}^2")
claim(
    "additive-cauchy-schwarz",
    rf"\sum_j\|V_j\|_n\le\sqrt{{dK}}{TOTAL}",
    [r"n\ge1", r"d\ge1", *COMPATIBLE],
    [by("sum-of-squares", a=r"j\mapsto\|V_j\|_n")],
    twin=("{dK}", "{K}"),
)
claim(
    "additive-final",
    rf"{TOTAL}^2\le4d(1+K)t^2\le8Kdt^2",
    [*MODEL, *RADII[:2], "t>0", *FITTED, *COMPATIBLE, rf"\forall j:{SUPREMUM}\le t^2"],
    [by("additive-summed"), by("additive-cauchy-schwarz")],
    twin=("8K", "7K"),
)
claim(
    "additive-confidence",
    rf"P(\forall j:{SUPREMUM}\le t^2)\ge1-\eta",
    [*MODEL, *RADII[:4], r"0<\eta<1", r"t=\max\{\max_j\rho_j,\sigma\sqrt{8\log(d/\eta)/n}\}"],
    [by("additive-good-event")],
    twin=(r"\sigma\sqrt{8", r"0\sqrt{8"),
)


@pytest.mark.parametrize("name", CLAIMS)
def test_claim_is_proved(name):
    statement, steps, _ = CLAIMS[name]
    proof = prove(statement, steps)
    assert proof.proved, proof.obstacle


@pytest.mark.parametrize("name", CLAIMS)
def test_false_twin_is_not_proved(name):
    statement, steps, twin = CLAIMS[name]
    assert twin != statement
    proof = prove(twin, steps)
    assert not proof.proved
    assert "was not shown" in proof.obstacle
