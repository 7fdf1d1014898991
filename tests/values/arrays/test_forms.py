import pytest
from flint import fmpq

from checks.language.notation import MATRIX, VECTOR
from checks.language.parser import parse
from checks.values.arrays.linear import array
from checks.values.evaluate import judge

# Its singular values are 5 and 0, along directions that no small sample holds.
A = array([[fmpq(20, 29) * 5, fmpq(21, 29) * 5], [0, 0]])


def judged(text, bound):
    tree = parse(r"\forall x\in\mathbb R^2" + text, {"A": MATRIX, "x": VECTOR})
    return judge(tree, {"A": A, "c": bound})


@pytest.mark.parametrize(
    ("text", "sharp"),
    [
        (r":\|Ax\|\le c\|x\|", 5),
        (r",\|x\|=1:\|Ax\|\le c", 5),
        (r",\|x\|\le1:c\ge\|Ax\|^2", 25),
        (r":x^\top A^\top Ax\le c\langle x,x\rangle", 25),
    ],
)
def test_the_best_constant_is_certain_and_a_smaller_one_fails(text, sharp):
    assert judged(text, fmpq(sharp)).true
    assert judged(text, sharp - fmpq(1, 10**9)).false


def test_a_strict_bound_fails_at_zero_unless_that_is_left_out():
    assert judged(r",x\ne0:\|Ax\|<c\|x\|", fmpq(6)).true
    assert judged(r",x\ne0:\|Ax\|<c\|x\|", fmpq(5)).false
    assert judged(r":\|Ax\|<c\|x\|", fmpq(6)).false


@pytest.mark.parametrize("text", [r":\|Ax\|\le c\|x\|+1", r":\|Ax\|_1\le c\|x\|", r":\|Ax\|^2\le c\|x\|^2+c"])
def test_what_is_no_quadratic_form_stays_a_sample(text):
    found = judged(text, fmpq(100))
    assert found.holds and not found.certain
