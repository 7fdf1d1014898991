import pytest

from checks.errors import ReadError
from checks.language.notation import MATRIX, function
from checks.language.phrases import described
from checks.language.standalone import read_statement


def hypotheses(*given, statement="1<2"):
    return [repr(each) for each in read_statement(statement, given).hypotheses]


@pytest.mark.parametrize(
    ("given", "trees"),
    [
        (r"f\text{ is }L\text{-smooth}", ["property[smooth](tuple(f), L)", "gt(L, 0)"]),
        (r"f\text{ is $2L$-Lipschitz}", ["property[lipschitz](tuple(f), mul(2, L))"]),
        (r"f\text{ is 1-Lipschitz}", ["property[lipschitz](tuple(f), 1)"]),
        (r"f,g\text{ convex}", ["property[convex](tuple(f))", "property[convex](tuple(g))"]),
        (r"f\text{ is affine and }g\text{ is convex}", ["property[affine](tuple(f))", "property[convex](tuple(g))"]),
        (r"X\text{ and }Y\text{ are independent}", ["independent(X, Y)"]),
        (r"X\text{ is independent of }(Y,Z)", ["independent(X, tuple(Y, Z))"]),
        (r"x>0,\ f\text{ is convex}", ["gt(x, 0)", "property[convex](tuple(f))"]),
        (r"X\text{ is a random variable with mean }m", ["eq(expect(X), m)"]),
        (r"f\text{ is convex with }f(0)=0", ["property[convex](tuple(f))", "eq(apply(f, 0), 0)"]),
        (r"X\to Y\to Z\text{ is a Markov chain}", ["property[markov chain](tuple(X, Y, Z))"]),
    ],
)
def test_clauses(given, trees):
    assert hypotheses(given) == trees


@pytest.mark.parametrize("subjects", [r"X_1,\ldots,X_n", r"X_1,X_2,\ldots", "X_i"])
def test_a_run_is_one_subject(subjects):
    assert hypotheses(subjects + r"\text{ are i.i.d. and bounded}")[:2] == [
        "property[iid](tuple(slice(X, 1, n)))",
        "forall(tuple(i), and(), property[bounded](tuple(index(X, i))))",
    ]


def test_a_word_means_what_fits_its_subject():
    assert hypotheses(r"A\text{ is invertible}")[0] == "ne(det(A), 0)"
    assert hypotheses(r"A\text{ is invertible}", statement="A(1)>0") == ["property[invertible](tuple(A))"]


def test_prose_inside_a_statement():
    read = read_statement(r"X,Y\text{ are independent}\implies E[XY]=0", [])
    assert (repr(read.hypotheses), read.conclusion.span) == ("(independent(X, Y),)", (35, 42))
    assert read_statement(r"E[XY]=0\implies X,Y\text{ are independent}", []).conclusion.op == "independent"


@pytest.mark.parametrize(
    ("statement", "given", "constants"),
    [
        (r"\log n\le Cn\text{ for some constant }C>0", [], ("C",)),
        (r"\log n\le Cn,\text{ where }C\text{ is a universal constant}", [], ("C",)),
        (r"\log n\le Cn", [r"C\text{ is a constant}"], ("C",)),
        (r"\operatorname{Var}(cX)=c\operatorname{Var}(X)", [r"c\text{ is a constant}"], ()),
        (r"E[(X-c)^2]\le\operatorname{Var}(X)", [r"c\text{ is a constant}"], ()),
        (r"E[X]\le C/2", [r"C\text{ is a constant}", r"X\le C"], ()),
    ],
)
def test_a_constant_is_ours_to_choose_only_in_a_bound(statement, given, constants):
    assert read_statement(statement, given).constants == constants


@pytest.mark.parametrize("words", ["self-concordant", "not convex", "convex on its domain"])
def test_an_unknown_property_is_named(words):
    with pytest.raises(ReadError, match=r"the property `(self concordant|not|on its domain)` is not known"):
        read_statement("f(1)>0", [rf"f\text{{ is {words}}}"])


def test_noun_phrases():
    phrase = described(r"an $L$-smooth, $\mu$-strongly convex function")
    assert [trait.parameters for trait in phrase.traits] == [("L",), (r"\mu",), ()]
    assert (phrase.kind(), phrase.unknown) == (function(), ())
    assert described("symmetric positive definite matrix").kind() == MATRIX


def test_a_bracket_after_a_constant_is_a_factor():
    statement = read_statement(r"\log n\le C(\log n)^2", [r"C\text{ is a constant}"])
    assert repr(statement.conclusion) == "le(log(n), mul(C, pow(log(n), 2)))"
