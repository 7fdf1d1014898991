"""Statements about fits, index sets, kernels, sets and classes, each with a false twin whose witness replays."""

import pytest

from checks.language.standalone import read_statement
from checks.search.automatic import automatic_models
from checks.search.search import certify, search
from checks.search.witness import load_point

DESIGN = [r"X\in\mathbb R^{n\times d}", r"y\in\mathbb R^n", r"\lambda>0"]
LASSO = r"\hat\beta\in\arg\min_{\beta\in\mathbb R^d}\frac1{2n}\|y-X\beta\|_2^2+\lambda\|\beta\|_1"
RIDGE = r"\hat\beta=\arg\min_{\beta\in\mathbb R^d}\frac1n\|y-X\beta\|_2^2+\lambda\|\beta\|_2^2"
SPARSE_TRUTH = [r"y=X\beta^*+w", r"\beta^*\in\mathbb R^d", r"w\in\mathbb R^n", r"S=\operatorname{supp}(\beta^*)"]
INDICES = [r"x\in\mathbb R^d", r"S\subseteq\{1,\ldots,d\}"]
POINTS, SIGNS = r"T\subset\mathbb R^n", r"\varepsilon_1,\ldots,\varepsilon_n\overset{iid}{\sim}\mathrm{Rademacher}"
NORMAL = r"g\sim\mathcal N(0,I_n)"
COUNTS = [r"N\text{ is the covering number}", r"M\text{ is the packing number}", POINTS, "r>0"]

# A true statement, what to replace to make it false, and the hypotheses.
CASES = {
    "ridge": (r"\hat\beta=(X^\top X+n\lambda I)^{-1}X^\top y", (r"n\lambda", r"\lambda"), [RIDGE, *DESIGN]),
    "lasso": (r"\|X^\top(y-X\hat\beta)\|_\infty\le n\lambda", (r"n\lambda", r"\lambda"), [LASSO, *DESIGN]),
    "cone": (
        r"\|(\hat\beta-\beta^*)_{S^c}\|_1\le3\|(\hat\beta-\beta^*)_S\|_1",
        ("3", "0.2"),
        [LASSO, *DESIGN, *SPARSE_TRUTH, r"\lambda\ge2\|X^\top w\|_\infty/n"],
    ),
    "a spread error": (
        r"\|\hat\beta-\beta^*\|_1\le4\sqrt{|S|}\|\hat\beta-\beta^*\|_2",
        ("4", "2"),
        [LASSO, *DESIGN, *SPARSE_TRUTH, r"\lambda\ge2\|X^\top w\|_\infty/n"],
    ),
    "index set": (r"\|x_S\|_1\le\sqrt{|S|}\|x\|_2", (r"\sqrt{|S|}", ""), INDICES),
    "complement": (r"\|x\|_1=\|x_S\|_1+\|x_{S^c}\|_1", ("_1", "_2"), INDICES),
    "sparse": (r"\|x\|_1\le\sqrt s\|x\|_2", ("_2", r"_\infty"), [INDICES[0], r"x\text{ is }s\text{-sparse}"]),
    "pseudo-inverse": (r"AA^\dagger A=A", (r"\dagger A=A", r"\dagger=I"), [r"A\in\mathbb R^{m\times n}"]),
    "kernel": (r"k(x,y)^2\le k(x,x)k(y,y)", ("^2", ""), [r"k\text{ is a positive definite kernel}"]),
    "Gram matrix": (
        r"a^\top Ka\ge0",
        (r"\ge0", r"\ge\|a\|^2"),
        [r"K_{ij}=k(x_i,x_j)", r"k\text{ is a positive definite kernel}"],
    ),
    "random matrix": (
        r"\mathbb E\|G\|_{\mathrm{op}}\le\sqrt m+\sqrt n",
        (r"\sqrt m+\sqrt n", r"\max(\sqrt m,\sqrt n)"),
        [r"G\in\mathbb R^{m\times n}", r"G_{ij}\overset{iid}{\sim}\mathcal N(0,1)"],
    ),
    "finite class": (
        r"\mathbb E\sup_{t\in T}\langle\varepsilon,t\rangle\le\max_{t\in T}\|t\|\sqrt{2\log|T|}",
        (r"\langle\varepsilon,t\rangle", r"|\langle\varepsilon,t\rangle|"),
        [POINTS, SIGNS],
    ),
    "width": (
        r"\mathbb E\sup_{t\in T}\langle g,t\rangle\ge\operatorname{diam}(T)/\sqrt{2\pi}",
        (r"\sqrt{2\pi}", "2"),
        [POINTS, NORMAL],
    ),
    "covering": (r"M(T,2r)\le N(T,r)", ("2r", "r"), COUNTS),
    "counting": (r"|A\cup B|\le|A|+|B|", (r"\le", "="), [r"A,B\text{ are finite sets}"]),
    "complements": (r"(A\cup B)^c=A^c\cap B^c", (r"\cap", r"\cup"), [r"A,B\text{ are sets}"]),
    "projection": (
        r"\langle x-p,z-p\rangle\le0",
        (r"\le0", "=0"),
        [r"p=\arg\min_{y\in T}\|x-y\|", POINTS, r"T\text{ is closed and convex}", r"z\in T", r"x\in\mathbb R^n"],
    ),
    "ends": (
        r"\sup_{x\in A}x\le\sup_{x\in A}|x|",
        (r"\le\sup_{x\in A}|x|", r"\in A"),
        [r"A\subset\mathbb R\text{ is bounded}"],
    ),
    "universe": (r"|A^c|=|E|-|A|", ("-", "+"), [r"A\subseteq E", r"E\text{ is finite}"]),
    "domain": (r"f(x)\le\sup_{y\in D}f(y)", (r"\sup", r"\inf"), [r"f:D\to\mathbb R"]),
    "class": (
        r"\sup_{f\in\mathcal F}\mathbb E f(X)\le\mathbb E\sup_{f\in\mathcal F}f(X)",
        (r"\le", "="),
        [r"\mathcal F\text{ is a class of functions}"],
    ),
}


def test_a_regression_is_built_from_its_lasso_solution():
    threshold = r"\lambda=2\|X^\top w\|_\infty/n"
    statement = read_statement(r"\|\hat\beta\|_1\le\|\beta^*\|_1", [LASSO, *DESIGN, *SPARSE_TRUTH[:3], threshold])
    model = next(model for model in automatic_models(statement) if "lasso" in model.name)
    assert search(statement, [model]).verdict == "refuted"


@pytest.mark.parametrize("name", CASES)
def test_it_is_supported_and_its_twin_refuted(name):
    true, change, given = CASES[name]
    statement = read_statement(true, given)
    effort = "quick" if name == "random matrix" else "brief"
    assert search(statement, automatic_models(statement), effort=effort).verdict == "supported"
    twin = read_statement(true.replace(*change), given)
    witness = search(twin, automatic_models(twin)).witness
    model = next(model for model in automatic_models(twin) if model.name == witness["model"])
    assert certify(twin, model, load_point(model, witness))
