"""Each word with a statement that it makes true, and a false twin: # stands for the true or the false part."""

import pytest

from checks import claim
from checks.errors import ReadError
from checks.language import prose
from checks.language.phrases import described
from checks.language.standalone import read_statement
from checks.language.vocabulary import structures
from checks.search.automatic import automatic_models
from checks.search.search import search

SQUARE, VECTOR, LIST = r"A\in\mathbb R^{n\times n}", r"x\in\mathbb R^n", r"u_1,\ldots,u_k\in\mathbb R^n"
SPECTRUM, SAMPLE = r"\lambda_1,\ldots,\lambda_n", r"X_1,\ldots,X_n"
ENTRIES = r"G\in\mathbb R^{n\times d}\text{ has i.i.d. "


def said(subject, words):
    return rf"{subject}\text{{ is {words}}}"


TWINS = [
    (r"#\mathbf 1=\mathbf 1", "A", r"A^\top", [said(SQUARE, "row-stochastic")]),
    (r"#\mathbf 1=\mathbf 1", r"A^\top", "A", [said(SQUARE, "column stochastic")]),
    (r"\|Ax\|#\|x\|", r"\le", "=", [said(SQUARE, "doubly stochastic"), VECTOR]),
    ("A^{#}=I", "6", "2", [said(SQUARE, "a permutation matrix"), r"n\le3"]),
    (r"\det A=#_iA_{ii}", r"\prod", r"\sum", [said(SQUARE, "lower triangular")]),
    ("A_{#}=0", "21", "12", [said(SQUARE, "upper triangular")]),
    (r"\operatorname{rank}A=#", "d", "n", [r"A\in\mathbb R^{n\times d}\text{ has full rank}", r"n\ge d"]),
    (r"\|A\|_F^2=#", "n", "d", [r"A\in\mathbb R^{n\times d}\text{ has orthonormal rows}"]),
    (r"#A\ge0", r"\operatorname{tr}", r"\det ", [SQUARE + r"\text{ has nonnegative entries}"]),
    (r"\|u+v\|^2=\|u\|^2#\|v\|^2", "+", "-", [r"u,v\text{ are orthogonal}"]),
    (r"\sum_{i=1}^k\langle x,u_i\rangle^2#\|x\|^2", r"\le", "=", [LIST + r"\text{ are orthonormal}", VECTOR]),
    (r"\sum_ip_i^2\ge#/n", "1", "2", [r"p\text{ lies in the probability simplex in }\mathbb R^n"]),
    (r"\lambda#0", r"\ge", ">", [said(SQUARE, "psd"), r"\lambda\text{ is an eigenvalue of }A"]),
    ("A^2v=m^{#}v", "2", "1", [r"v\text{ is an eigenvector of }A\text{ with eigenvalue }m"]),
    (r"\sum_i\lambda_i^2=\|A\|_#^2", "F", "2", [said(SQUARE, "psd"), SPECTRUM + r"\text{ are the eigenvalues of }A"]),
    (r"\lambda_n=#", r"\|A\|_2", "0", [said(SQUARE, "psd with eigenvalues ") + r"\lambda_1\le\dots\le\lambda_n"]),
    (r"\|A\|_F^2=\sum_is_i#", "^2", "", [SQUARE, r"s_1,\ldots,s_n\text{ are the singular values of }A"]),
    (r"|\det A|=#_is_i", r"\prod", r"\sum", [SQUARE + r"\text{ has singular values }s_1,\ldots,s_n"]),
    (r"\sum_{k=1}^na_k#na_n", r"\ge ", r"\le ", [said("(a_k)", "a nonincreasing sequence of positive numbers")]),
    ("a_1#a_n", r"\le ", r"\ge ", [r"a_1,\ldots,a_n\text{ are nondecreasing}"]),
    ("a_1#a_3", "<", ">", [said(r"\{a_k\}_{k\ge1}", "increasing")]),
    ("a_1#a_3", ">", "<", [said("(a_n)", "strictly decreasing")]),
    ("x^2+y^2#2xy", ">", "<", [r"x,y\text{ are distinct}"]),
    (r"ab\le a^p/p+b^q/#", "q", "p", ["a,b>0", r"p,q\text{ are conjugate exponents}"]),
    (r"|f(2x)-f(0)|\le#L", "2", " ", [r"f\text{ is }L\text{-Lipschitz on }[0,2]", r"x\in[0,1]"]),
    (r"|T(y)-z|#|y-z|", r"\le", r"\ge", [said("T", "nonexpansive"), r"z\text{ is a fixed point of }T"]),
    ("f(z)#f(x)", r"\le ", r"\ge ", [said("f", "convex"), r"z\text{ is a stationary point of }f"]),
    ("f(z+1)#0", ">", "<", [said("f", "increasing"), r"z\text{ is a root of }f"]),
    ("m#f(x)", r"\le ", r"\ge ", [said("f", "1-strongly convex"), r"m\text{ is the minimum value of }f"]),
    ("m#f(x)", r"\ge ", r"\le ", [said("f", "1-strongly concave"), r"m\text{ is the maximum value of }f"]),
    (r"\mathbb EX_n#\mathbb EX_1", r"\ge", r"\le", [said(SAMPLE, "a submartingale")]),
    (r"\mathbb EX_n#\mathbb EX_1", r"\le", r"\ge", [said(SAMPLE, "a supermartingale")]),
    (r"\mathbb EX^2#\mathbb EX", r"\le", r"\ge", [r"X\text{ is a }[0,1]\text{-valued random variable}"]),
    (r"\mathbb P(X\le q)#a", r"\ge ", "=", [r"q\text{ is the }a\text{-quantile of }X", "0<a<1"]),
    (r"\mathbb E\|Z\|^2=#", "d", "1", [said("Z", "a standard Gaussian vector in ") + r"\mathbb R^d"]),
    (r"\mathbb E\|G\|_F^2=#nd", "4", "2", [ENTRIES + r"}\mathcal N(0,4)\text{ entries}"]),
    (r"\mathbb E\|G\|_F^2=#", "nd", "n", [ENTRIES + "standard normal entries}"]),
    (r"\det(X^\top X)#0", ">", "=", [r"X\in\mathbb R^{n\times p}\text{ has linearly independent columns}"]),
    (r"\operatorname{rank}A#n", "<", "=", [said(SQUARE, "singular")]),
    (r"\|A\|_F#\|A\|_2", "=", ">", [SQUARE + r"\text{ has rank one}"]),
    (r"\|A\|_F^2\le#\|A\|_2^2", " r", " ", [SQUARE + r"\text{ has rank at most }r"]),
    (r"\operatorname{tr}A=#\operatorname{rank}A", "", "2", [said(SQUARE, "a projection matrix")]),
    (r"\|X\|_F^2=#", "p", "n", [r"X\in\mathbb R^{n\times p}\text{ has columns of unit norm}"]),
    (r"\det A#0", r"\ne", ">", [said(SQUARE, "strictly diagonally dominant")]),
    (r"x^\top Ax\le#\|x\|^2", "2", "1", [said(SQUARE, "symmetric with eigenvalues in ") + "[1,2]"]),
    (r"x^\top Ax#m\|x\|^2", r"\le ", r"\ge ", [said(SQUARE, "psd"), said("m", "the largest eigenvalue of ") + "A"]),
    (r"x^\top Ax#m\|x\|^2", r"\ge ", r"\le ", [said(SQUARE, "psd"), said("m", "the smallest eigenvalue of ") + "A"]),
    (r"\|Ax\|#m\|x\|", r"\le ", r"\ge ", [SQUARE, said("m", "the largest singular value of ") + "A"]),
    (r"\|Ax\|#m\|x\|", r"\ge ", r"\le ", [SQUARE, said("m", "the smallest singular value of ") + "A"]),
    (r"\|x\|_1#1", r"\ge", r"\le", [VECTOR + r"\text{ has unit norm}"]),
    (r"\langle x,y\rangle\le#", "1", "1/2", [r"x,y\text{ lie in the unit ball of }\mathbb R^d"]),
    (r"\|x\|_1^2\le#\|x\|^2", " s", " ", [VECTOR + r"\text{ has at most }s\text{ nonzero entries}"]),
    (r"\sum_iw_ix_i\le#_ix_i", r"\max", r"\min", [r"w_1,\ldots,w_n\text{ are nonnegative weights summing to one}"]),
    (r"\max_iw_i\ge#/n", "2", "3", [r"w_1,\ldots,w_n\text{ sum to }2"]),
    ("x^2#x", r"\ge ", ">", [said("x", "at least ") + "1"]),
    ("x#1", r"\le", "<", [said("x", "at most ") + "1"]),
    ("2^n>n^#", "2", "3", [said("n", "an integer greater than ") + "4"]),
    ("x<#", "1", "0", [said("x", "less than ") + "1"]),
    ("x^2#x", "<", ">", [said("x", "strictly between ") + r"0\text{ and }1"]),
    (r"f(x)^2\le#", "1", "1/2", [r"f\text{ takes values in }[-1,1]"]),
    (r"|f(x)|\le#|x|", "2", "", [r"f\text{ has derivative bounded by }2\text{ and vanishes at }0"]),
    (r"f(x)\le#", "2", "1", [said("f", "uniformly bounded by ") + "2"]),
    (r"\mathbb E|X|=#\mathbb E|Y|", "", "2", [r"X,Y\text{ have the same distribution}"]),
    (r"\mathbb EX^2=#", "s^2", "s", [r"X\text{ has mean }0\text{ and standard deviation }s>0"]),
    (r"\mathbb E[XY]=#", "r", "r^2", [r"X,Y\text{ are standard normal with correlation }r"]),
    (r"\mathbb EX=#", "m", "0", [said("X", "bounded and symmetric about ") + "m"]),
    (r"\mathbb EX^2>#", "0", "1", [said("X", "non-degenerate")]),
    (r"\mathbb EX^3#\mathbb E|X|^3", r"\le", r"\ge", [r"X\text{ has a finite third moment}"]),
    (r"(\mathbb EX^2)^2#\mathbb EX^4", r"\le", r"\ge", [r"X\text{ has a finite fourth moment}"]),
    (r"\operatorname{Var}X=np#", "(1-p)", "", [said("X", "binomial with parameters ") + r"n\text{ and }p"]),
    (r"\mathbb EX=#/(a+b)", "a", "b", [r"X\text{ follows a beta distribution with parameters }a\text{ and }b"]),
    (r"\mathbb EX=#k", "", "2", [said("X", "chi-squared with ") + r"k\text{ degrees of freedom}"]),
    (
        r"\mathbb E\langle\xi,x\rangle^2=#\|x\|^2",
        "",
        "2",
        [said(r"\xi", "a vector of independent Rademacher signs"), VECTOR],
    ),
    (r"\det A#\prod_iA_{ii}", r"\le", r"\ge", [r"A\text{ is an }n\times n\text{ positive definite matrix}"]),
    ("K_{12}^2#K_{11}K_{22}", r"\le ", r"\ge ", [said("K", "a Gram matrix")]),
    (r"|A_{12}|\le#", "1", "1/2", [said("A", "a correlation matrix")]),
    (r"\sum_{t=1}^T\|g_t\|^2\le TG^#", "2", "1", [r"g_1,\ldots,g_T\text{ are vectors with norm at most }G"]),
    ("f(x)#f(z)", r"\ge ", r"\le ", [said("f", "convex with minimizer ") + "z"]),
    ("f(x)#f(z)", r"\le ", r"\ge ", [said("f", "concave with maximiser ") + "z"]),
    (r"\eta>#", "0", "1", [said(r"\eta", "the step size")]),
    (r"\mathbb P(X\ge1)#\mathbb EX", r"\le", r"\ge", [said("X", "a nonnegative integer-valued random variable")]),
    (r"\mathbb E[\xi X]=#", "0", r"\mathbb EX", [said(r"\xi", "a random sign independent of ") + "X"]),
    (r"\mathbb EZ^4=#", "3", "1", [r"Z\text{ has the standard normal distribution}"]),
    (r"x_t\le x_0/#^t", "2", "3", [said(r"(x_t)_{t\ge0}", "a nonnegative sequence satisfying ") + r"x_{t+1}\le x_t/2"]),
    (r"\mathbb E\|x\|^2=#", "4n", "n", [VECTOR + r"\text{ has i.i.d. }\mathcal N(0,4)\text{ entries}"]),
    (r"\|x\|_1#\sum_ix_i", "=", ">", [r"x\text{ has nonnegative entries}"]),
    ("x_1#x_n", r"\le ", "<", [VECTOR + r"\text{ has increasing entries}"]),
    (r"\mathbb E(X+Y)^2\le#s", "4", "2", [r"X,Y\text{ are centred with common variance }s"]),
    (r"X^\top X#0", r"\succeq", r"\succ", [said("X", "a design matrix")]),
    (r"\det A=#", "1", "-1", [said(SQUARE, "a rotation matrix")]),
    (r"|T(x)-T(y)|\le q^{#}|x-y|", "1", "2", [said("T", "a contraction mapping with modulus ") + "q"]),
    ("f(x)#f(z)", r"\ge ", r"\le ", [said("f", "convex"), said("z", "its unique minimizer")]),
    (r"\operatorname{Var}\sum_iX_i=n^{#}\operatorname{Var}X_1", "1", "2", [said(SAMPLE, "a random sample")]),
    (r"\mathbb EX^2\le#", "4", "2", [said("X", "bounded in absolute value by ") + "2"]),
    (r"\mathbb P(X>0)\le#", "1/2", "1/4", [r"X\text{ has a symmetric distribution}"]),
    (r"\mathbb EX=#", "p", "1-p", [said("X", "Bernoulli with success probability ") + "p"]),
    (r"\int_0^1fg\le\|f\|_2\|g\|_#", "2", "1", [r"f,g\in L^2[0,1]"]),
]
# A special case can refute the twin, but says nothing for the statement.
NARROWED = [
    (r"f(0)\le#\{f(1),f(-1)\}", r"\max", r"\min", [said("f", "quasiconvex")]),
    (r"f(0)\ge#\{f(1),f(-1)\}", r"\min", r"\max", [said("f", "quasi-concave")]),
    (r"f(1)-f(0)=#\int_0^1f'(t)\,dt", "", "2", [said("f", "a polynomial")]),
    ("f''(z)#0", r"\ge", r"\le", [r"z\text{ is a local minimum of }f"]),
    ("f''(z)#0", r"\le", r"\ge", [r"z\text{ is a local maximiser of }f"]),
    (r"#x\in C", r"\frac12", "2", [said(r"C\subset\mathbb R^n", "star-shaped around ") + "0", r"x\in C"]),
    (r"\mathbb E[XY]=\mathbb E[#]", "YZ", "Y^2", [r"X,Y,Z\text{ are exchangeable}"]),
]


def searched(text, given):
    statement = read_statement(text, given)
    return search(statement, automatic_models(statement), effort="quick").verdict


def verdict(statement, given):
    return claim(statement, given, effort="quick", jobs=1, cache=False).verdict


@pytest.mark.parametrize(("form", "true", "false", "given"), TWINS)
def test_a_word_tells_a_statement_from_its_twin(form, true, false, given):
    assert searched(form.replace("#", true), given) == "supported"
    assert searched(form.replace("#", false), given) == "refuted"


@pytest.mark.parametrize(("form", "true", "false", "given"), NARROWED)
def test_a_special_case_only_refutes(form, true, false, given):
    assert verdict(form.replace("#", true), given) == "undecided"
    assert verdict(form.replace("#", false), given) == "refuted"


def test_a_special_case_does_not_refute_that_something_has_the_property():
    assert verdict(r"f\text{ is quasiconvex}", [r"f(x)=\sqrt{1+x^2}-\frac1{1+x^2}"]) == "undecided"


@pytest.mark.parametrize(("statement", "words"), [("f(y)=y", "fixed point"), ("f(y)=0", "root")])
def test_a_special_point_defines_no_function(statement, words):
    assert verdict(statement, [rf"z\text{{ is a {words} of }}f"]) == "refuted"


@pytest.mark.parametrize(
    "given",
    [
        r"X\text{ has positive mean }m",
        r"X\text{ is sub-Gaussian with parameter at most }1",
        r"X\text{ is Bernoulli with parameter in }[0,1/2]",
        r"X\text{ is a function of }Y",
        r"A\in\mathbb R^{n\times n}\text{ has nonzero eigenvalues }\lambda_1,\ldots,\lambda_n",
    ],
)
def test_what_is_said_of_a_parameter_is_not_put_on_the_subject(given):
    with pytest.raises(ReadError, match=r"is not known|is read before"):
        read_statement(r"\mathbb EX>0", [given])


def test_every_word_has_a_twin():
    clauses = [each for *_, given in TWINS + NARROWED for text in given for each in prose.sentence(text).clauses()]
    used = {word for each in clauses if each.description for trait in each.description.traits for word in trait.words}
    assert [word.pattern for word in structures.WORDS if word not in used] == []


def test_the_reader_of_documents_does_not_take_these_words_for_understood():
    assert described("doubly stochastic", in_notes=True).unknown == ("doubly stochastic",)


@pytest.mark.parametrize(
    ("statement", "given", "inside", "outside"),
    [
        (r"2f(\frac{x+y}2)\le f(x)+f(y)", [said("f", "convex on ") + "[0,1]", r"x,y\in[0,#]"], "1", "2"),
        (r"f(\mathbb EX)\le\mathbb Ef(X)", [said("f", "convex on ") + r"[0,\infty)", r"X\ge#"], "0", "-1"),
        (r"\int_0^1f(x)\,dx\le f(1)", [said("f", "increasing on ") + "[#,1]"], "0", "1/2"),
        ("f(1)>f(0)", [said("f", "continuous on ") + r"[0,1]\text{ and increasing on }#"], "[0,1]", "(0,1)"),
    ],
)
def test_a_property_on_a_set_says_nothing_beyond_it(statement, given, inside, outside):
    assert verdict(statement, [each.replace("#", inside) for each in given]) in ("proved", "supported")
    assert verdict(statement, [each.replace("#", outside) for each in given]) == "undecided"


@pytest.mark.parametrize(
    "statement", [r"f\text{ is convex on }[0,1]", r"A\text{ is symmetric on }[0,1]\implies\det A<1"]
)
def test_a_set_is_read_only_in_a_hypothesis_on_a_function(statement):
    with pytest.raises(ReadError):
        read_statement(statement, ["f(x)=x^3", SQUARE])


@pytest.mark.parametrize(
    ("order", "least"), [(r"\lambda_1<\dots<\lambda_n", "1"), (r"\lambda_1\ge\dots\ge\lambda_n", "n")]
)
def test_a_hypothesis_on_listed_eigenvalues_is_on_all_of_them(order, least):
    given = [said(SQUARE, "symmetric with eigenvalues ") + SPECTRUM, order, r"\lambda_i>1"]
    assert searched(rf"\det A\ge\lambda_{least}^n", given) == "supported"
    assert searched(rf"\det A\le\lambda_{least}^n", given) == "refuted"


def test_no_repair_is_suggested_from_a_special_case():
    entry = claim(r"3f(0)\le f(1)+f(-1)", [said("f", "quasiconvex")], jobs=1)
    assert (entry.verdict, entry.repair) == ("refuted", None)


def test_eigenvalues_that_are_only_listed_may_rise():
    entry = claim(r"\lambda_1=\|A\|_2", [said(SQUARE, "psd with eigenvalues ") + SPECTRUM], jobs=1)
    assert (entry.verdict, "in which order" in entry.message) == ("undecided", True)


@pytest.mark.parametrize(
    ("form", "true", "false", "given"),
    [
        (r"\|\sum_{i=1}^ku_i\|\le #", "k", r"\sqrt k", [LIST + r"\text{ are unit vectors}"]),
        (r"\sum_{i=1}^ka_i>#", "0", "1", [said("(a_k)", "positive")]),
        (r"\|f\|_1#\|f\|_{L^2}", r"\le", r"\ge", [r"f:[0,1]\to\mathbb R"]),
        (r"\int_0^1f^2\le#\int_0^1(f')^2", "", r"\frac14", [said("f", "differentiable"), "f(0)=0"]),
        (r"\inf f#f(x)", r"\le ", r"\ge ", [said("f", "1-strongly convex")]),
        (r"\mathbb P(X\ge t)\le e^{-t^2/#}", "2", "1", [r"X\sim\mathrm{subG}(1)", "t>0"]),
        ("I(X;Z)#I(X;Y)", r"\le ", r"\ge ", [r"X\to Y\to Z\text{ forms a Markov chain}"]),
        (r"\|A\|_2\le #", "M", "M/2", [SQUARE, rf"\|Ax\|\le M\text{{ for all }}{VECTOR}\text{{ such that }}\|x\|\le1"]),
        (r"\langle x,y\rangle\le#", "1", "1/2", [r"x,y\in\mathbb S^{d-1}"]),
        (r"\int_0^1f(x)\,dx\le#", "1", "1/2", [r"f\in C([0,1])", r"\|f\|_\infty\le1"]),
        (r"\mathbb EX=(n+#)/2", "1", "0", [said("X", "uniform on ") + r"\{1,\ldots,n\}"]),
        (
            r"\mathbb E\|u\|^2=#",
            "n",
            "1",
            [r"u\in\mathbb R^n\text{ has independent entries with mean zero and variance }1"],
        ),
        (r"f(z)#f(x)", r"\le ", r"\ge ", [r"z\text{ minimizes }f\text{ over }\mathbb R^n", VECTOR]),
        (r"\sum_{t=1}^T\eta_t\le#\sqrt T", "2", "", [r"\eta_t=1/\sqrt t\text{ for each }t"]),
        (r"f(tx)#tf(x)", r"\ge ", r"\le ", [said("f", "concave and nonnegative on ") + "[0,1]", r"x,t\in[0,1]"]),
        (r"f(x)-x^2/2\text{ is #}", "concave", "convex", [said("f", "1-smooth")]),
        (r"\|\Pi_C(x)-\Pi_C(y)\|\le#\|x-y\|", "", r"\frac12", [said("C", "closed and convex")]),
        (r"\mathbb E\langle\xi,x\rangle^2=#\|x\|^2", "", "2", [r"\xi\sim\mathrm{Unif}(\{-1,1\}^n)", VECTOR]),
        (
            r"\|\Pi_K(y)-z\|#\|y-z\|",
            r"\le",
            r"\ge",
            [said("K", "a closed convex subset of ") + r"\mathbb R^d", r"z\in K"],
        ),
        ("s(1)#s(0)", ">", "<", [said("s", "increasing")]),
        (r"f(x)\ge-#", "1", "1/2", [said("f", "concave"), "f(1)=0", "f(1/2)=-1", r"x\in[1/2,1]"]),
    ],
)
def test_customary_notation(form, true, false, given):
    assert searched(form.replace("#", true), given) == "supported"
    assert searched(form.replace("#", false), given) == "refuted"


@pytest.mark.parametrize(
    ("statement", "given"),
    [
        (r"I(X;Z)\ge I(X;Y)", r"X\to Y\to Z\text{ forms a Markov chain}"),
        (r"\|\Pi_K(y)\|\le\|y\|", said("K", "a closed convex set")),
        ("s(1)<s(0)", said("s", "increasing")),
    ],
)
def test_plain_words_raise_no_question(statement, given):
    assert verdict(statement, [given]) == "refuted"


@pytest.mark.parametrize(("interval", "expected"), [("[0,1]", "supported"), ("(0,1)", "undecided")])
def test_a_function_may_be_unbounded_at_an_open_end(interval, expected):
    assert verdict(r"\int_0^1f(x)\,dx<\infty", [said(rf"f:{interval}\to\mathbb R", "continuous")]) == expected


@pytest.mark.parametrize(
    ("statement", "given"),
    [
        (r"\int_0^1f(x)^4\,dx<\infty", r"f\in L^2[0,1]"),
        (r"\sup_{x\in[0,1]}|f(x)|<\infty", r"f:[0,1]\to\mathbb R"),
    ],
)
def test_a_function_may_be_unbounded_on_a_closed_interval(statement, given):
    assert verdict(statement, [given]) == "undecided"
