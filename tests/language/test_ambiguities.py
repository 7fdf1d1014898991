import pytest

from checks.errors import ReadError
from checks.language.standalone import read_statement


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
