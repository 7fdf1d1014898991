from itertools import permutations

import pytest

from checks.errors import ReadError
from checks.language.notation import INTEGER, Type
from checks.language.printer import latex
from checks.language.standalone import read_statement
from checks.language.tree import sym

n = sym("n")


def reading(statement, *given):
    result = read_statement(statement, given)
    return latex(result.conclusion), {latex(hypothesis) for hypothesis in result.hypotheses}


def test_hypotheses_declare_types_in_any_order():
    for given in permutations([r"y=Ax", r"A\in\mathbb R^{m\times n}", r"x\in\mathbb R^n", r"y_i>0"]):
        notation = read_statement(r"y^\top y>0", given).notation
        assert (notation["y"], notation["m"]) == (Type("vector", (sym("m"),)), INTEGER)


@pytest.mark.parametrize(
    ("given", "hypotheses"),
    [
        ("a,b>0", {"a>0", "b>0"}),
        ("0<a,b<1", {"0<a", "a<1", "0<b", "b<1"}),
        (r"p\in[0,1)", {r"p\ge0", "p<1"}),
        (r"a\in\mathbb R_+", {r"a\ge0"}),
        (r"k\in\mathbb Z_{>0}", {r"k\in\mathbb Z", "k>0"}),
        (r"a\in\mathbb R\setminus\{0\}", {r"a\in\mathbb R", r"a\ne0"}),
        (r"X\sim\mathrm{Poi}(\lambda)", {r"X\sim\operatorname{Poisson}(\lambda)", r"\lambda>0"}),
        (r"X\sim N(\mu,\sigma^2)", {r"X\sim\mathcal N(\mu,\sigma^2)", r"\sigma>0"}),
        (r"k\ge2\text{ integer}", {r"k\ge2", r"k\in\mathbb Z"}),
        (r"(a,b)\in\mathbb R_+^2", {r"a\ge0", r"b\ge0"}),
        (r"\Phi(z)=0.95", {r"\Phi(z)=0.95"}),
    ],
)
def test_plain_hypotheses(given, hypotheses):
    assert reading("1<2", given)[1] == hypotheses


@pytest.mark.parametrize(
    "given",
    [r"x_i>0", r"x_1,\ldots,x_n>0", r"x\in(0,\infty)^n", r"x_i>0,\ i=1,\dots,n", r"x_i>0\text{ for all }i"],
)
def test_spellings_of_a_positive_vector(given):
    expected = {r"\forall i:x_i>0", r"x\in\mathbb R^n", r"n\in\mathbb Z", r"n\ge1"}
    assert reading(r"\sum_{i=1}^nx_i>0", given)[1] == expected


@pytest.mark.parametrize(
    "given", [r"X_i\sim N(0,1)", r"X_1,\ldots,X_n\overset{iid}{\sim}\mathcal N(0,1)", r"X\sim N(0,I_n)"]
)
def test_random_vectors(given):
    assert read_statement(r"E[\max_iX_i]\ge0", [given]).notation["X"] == Type("vector", (n,), random=True)


@pytest.mark.parametrize(
    "statement",
    [r"\forall x>0:x^3>0", r"x>0\implies x^3>0", r"x^3>0,\quad x>0", r"x^3>0\quad(x>0)", r"x^3>0\text{ for }x>0"],
)
def test_a_side_condition_is_a_hypothesis(statement):
    assert reading(statement) == ("x^3>0", {"x>0"})


def test_a_conjunction_is_no_side_condition():
    assert reading(r"x^3>0\land x>0") == (r"x^3>0\land x>0", set())


@pytest.mark.parametrize(
    ("statement", "given", "conclusion"),
    [
        ("f(2y)>0", ["f(x)=x+1"], "2y+1>0"),
        ("f'(y)>0", ["f(x)=x^3"], r"\frac{\partial}{\partial y}y^3>0"),
        ("a_{n+1}>a_n", ["a_n=2^n"], "2^{n+1}>2^n"),
        ("E[Y]=1", ["Y=X^2", r"X\sim N(0,1)"], r"\mathbb E[X^2]=1"),
        (r"\bar x<1", [r"x\in\mathbb R^n"], r"\frac{\sum_{i=1}^n x_i}{n}<1"),
        (r"\sum_{i,j}a_{ij}<1", [r"A\in\mathbb R^{n\times n}"], r"\sum_{i,j} A_{i,j}<1"),
        (r"x_1<1", [r"\mathbf x\in\mathbb R^n"], r"\mathbf x_1<1"),
        (r"|A|>0", [r"A\succ0"], r"\det(A)>0"),
        (r"\int_0^1y\,dx<1", ["y=x^2"], r"\int_0^1 x^2\,dx<1"),
        (r"E[S^2]=1", ["S^2=X^2+1", r"X\sim N(0,1)"], r"\mathbb E[X^2+1]=1"),
        (r"E[XY]=0", [r"(X,Y)\sim N(0,I_2)"], r"\mathbb E[Z_1Z_2]=0"),
        (r"\frac{d}{dt}t^2\Big|_{t=1}=2", [], r"(t\mapsto t^2)'(1)=2"),
        (r"\nabla_xa^\top x=a", [r"a,x\in\mathbb R^n"], r"(t\mapsto a^\top(x+th))'(0)=a^\top h"),
        (r"e^A=I", [r"A\succ0"], r"\operatorname{expm}(A)=I"),
        (r"\lambda_{\text{max}}(A)\ge\sigma_{\min}(A)", [], r"\lambda_{\max}(A)\ge\sigma_{\min}(A)"),
        (r"\sum_{i=1}^3\delta_{i,j}\le1", [], r"\sum_{i=1}^3 \mathbf 1\{i=j\}\le1"),
        ("x_i<1", [r"x\in\mathbb R^n"], r"\forall i:x_i<1"),
    ],
)
def test_definitions_and_indices(statement, given, conclusion):
    assert reading(statement, *given)[0] == conclusion


def test_perpendicular_is_orthogonal_or_independent():
    assert r"\langle x,y\rangle=0" in reading("1<2", r"x,y\in\mathbb R^n", r"x\perp y")[1]
    assert r"X\perp Y" in reading("1<2", r"X,Y\sim N(0,1)", r"X\perp Y")[1]


def test_a_bound_letter_gets_the_dimension_that_fits():
    statement = read_statement(r"\min_b\|y-Xb\|\le\|y\|", [r"X\in\mathbb R^{m\times n}", r"y\in\mathbb R^m"])
    assert statement.notation["b"] == Type("vector", (n,))


def test_limits_of_sums_count():
    assert reading(r"\sum_{k=1}^mk\ge1")[1] == {r"m\in\mathbb Z", r"m\ge1"}


@pytest.mark.parametrize(
    ("statement", "given", "cause"),
    [
        ("x+1", [], "no relation"),
        ("x>0", ["x>0", "a/bc>1"], "in the hypothesis `a/bc>1`"),
        ("x+1>0", [r"x\in\mathbb R^n"], "cannot add"),
        (r"\operatorname{Var}(c)=0", [], "nothing here is random"),
        ("f(x)>0", [r"f\text{ is log-convex}"], "the property `log` is not known"),
        (r"\|e_i\|>0", [], "list of vectors"),
        (r"e^{i\pi}<1", [], "complex"),
        ("f(1)>0", ["f(x)=x", "f(y)=y^2"], "twice"),
        ("x>0", ["x>0"] * 101, "100"),
        (
            "a(1)>0",
            [f"{f}(x)={g}({g}(x))+x" for f, g in zip("abcpqrs", "bcpqrst", strict=True)] + ["t(x)=x+x"],
            "large",
        ),
    ],
)
def test_refusals(statement, given, cause):
    with pytest.raises(ReadError, match=cause):
        read_statement(statement, given)
