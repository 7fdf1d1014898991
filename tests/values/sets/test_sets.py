import pytest
from flint import fmpq
from values.formulas import value, verdict, written

from checks.values.numbers import Undefined, Unknown


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (r"|S\cup\{1,2,2\}|", "3"),
        (r"|S^c|+10|S\setminus\{3\}|", "11"),
        (r"\sum_{t\in\{2,1+1,5\}}t", "7"),
        (r"\sum_{j\in S}y_j+10\sum_{j\notin S}(y_j+1)", "16"),
        (r"\sum_{j\in S^c}j", "2"),
        (r"|\{j:y_j>0\}|", "2"),
        (r"|\{1,\ldots,7\}\cap[2.5,\infty)|", "5"),
        (r"y_S", "(1, 5)"),
        (r"\operatorname{supp}(y)", "{1, 3}"),
        (r"\|y\|_0", "2"),
        (r"\operatorname{diam}(T)", "5"),
        (r"|T+T|+|0T|", "7"),
        (r"\sup_{v\in AT}v_2", "12"),
        (r"\sup_{v\in\operatorname{conv}(T)}\|v-b\|_1", "7"),
        (r"\inf_{v\in\operatorname{conv}(T)}\|v-b\|^2", "4"),
        (r"\max_{v\in\{-1,1\}^2}v^\top Av", "7"),
        (r"\sum_{S\subseteq\{1,2,3\}}|S|", "12"),
        (r"\sup_{v\in\{w\in\mathbb R^2:\|w\|_1\le2\}}v^\top b", "4"),
        (r"\sup_{v\in[-1,2]^2}v^\top b", "4"),
        (r"\sup_{v\in\mathbb R^3,\|v\|_0\le1,\|v\|\le1}v^\top y", "5"),
        (r"\inf_{v\in\mathbb R^2,\|v\|_0\le1,\|v\|=1}v^\top Av", "2"),
        (r"\operatorname{width}(T,b)+\operatorname{support}(T,b)", "11"),
        (r"\operatorname{project}(\operatorname{conv}(T),b)", "(1, 0)"),
        (r"\arg\min_{v\in\operatorname{conv}(T)}\|v+b\|^2", "(0, 2)"),
    ],
)
def test_values(formula, expected):
    assert written(formula) == expected


@pytest.mark.parametrize(
    ("formula", "truth"),
    [
        (r"S\cup S^c=\{1,2,3\}", True),
        (r"S\subseteq\{1,2\}", False),
        (r"[0,1)\cup[1,2]=[0,2]", True),
        (r"[0,1)\cup(1,2]=[0,2]", False),
        (r"[0,2]\setminus(0,1)\subseteq[1,2]", False),
        (r"(1,1)\in\operatorname{conv}(T)", True),
        (r"b\in\operatorname{conv}(T)", False),
        (r"b\in[-2,1]^2", True),
        (r"b\in[-1,1]^2", False),
    ],
)
def test_relations(formula, truth):
    assert verdict(formula) is truth


def test_an_index_beyond_the_vector():
    with pytest.raises(Undefined):
        value("b_S")


def test_a_series_of_matrices():
    assert verdict(r"\sum_{k=0}^\infty(cA)^k=(I-cA)^{-1}", c=fmpq(1, 4))
    with pytest.raises(Undefined):
        value(r"\sum_{k=0}^\infty A^k")


_DIAMOND = r"\{v\in\mathbb R^2:\|v\|_1\le1\}"


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (r"\operatorname{support}(T,b)", "3"),
        (r"\operatorname{width}(T,b)", "8"),
        (r"\operatorname{support}([0,1]^2,b)", "1"),
        (r"\operatorname{width}([0,1]^2,b)", "2"),
        (rf"\operatorname{{support}}({_DIAMOND},b)", "2"),
        (r"\operatorname{support}([0,9]\cap\operatorname{ball}(2),3)", "6"),
        (r"\operatorname{support}(\operatorname{ball}(0)+b,-b)", "-5"),
        (r"\operatorname{width}(\operatorname{ball}(0)+b,-b)", "5"),
        (r"\operatorname{project}([0,1],7)", "1"),
        (r"\operatorname{project}([0,1]^2,b)", "(1, 0)"),
        (rf"\operatorname{{project}}({_DIAMOND},b)", "(0, -1)"),
    ],
)
def test_widths_and_projections_of_any_set(formula, expected):
    assert written(formula) == expected


@pytest.mark.parametrize("region", ["(0,1)", r"[-3,-2]\cup[6,7]"])
def test_no_projection_is_given_where_none_or_two_are_nearest(region):
    with pytest.raises(Unknown):
        written(rf"\operatorname{{project}}(\{{x:x\in{region}\}},2)")
