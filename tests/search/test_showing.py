"""Values are written as on paper."""

import pytest
from flint import arb, fmpq

from checks.search.showing import polynomial, shown, typeset, written
from checks.values.arrays.linear import array, identity
from checks.values.functions import pi, sqrt
from checks.values.numbers import INFINITY, between, symbolically
from theorems import Piecewise


@pytest.mark.parametrize(
    ("coefficients", "text"),
    [([0, -1, 1], "x^2 - x"), ([fmpq(-1, 2), fmpq(2, 3)], "(2/3)x - 1/2"), ([1, 0, -3], "-3x^2 + 1"), ([0], "0")],
)
def test_polynomials(coefficients, text):
    assert polynomial(coefficients, "x") == text


@pytest.mark.parametrize(
    ("value", "text", "latex"),
    [
        (fmpq(-3, 2), "-3/2", r"-\frac{3}{2}"),
        (fmpq(10) ** 44, "1e+44", "10^{44}"),
        (arb("2.5e-7"), "2.5e-7", r"2.5\cdot10^{-7}"),
        (between(fmpq(0), INFINITY), "[0, ∞]", r"[0,\infty]"),
        (array([[1, 2], [3, 4]]), "((1, 2), (3, 4))", r"\begin{pmatrix}1&2\\3&4\end{pmatrix}"),
        (array([1] * 200), "(1, …, 1)", r"(1,\ldots,1)"),
        (array([2] * 5 + [0] * 9), "(2, …, 2, 0, …, 0), in runs of 5 and 9", r"(2,\ldots,2,0,\ldots,0)"),
    ],
)
def test_numbers_and_arrays(value, text, latex):
    assert (written(value), typeset(value)) == (text, latex)


def test_closed_forms_hold_no_program_text():
    with symbolically():
        value = 2 * sqrt(fmpq(2)) * pi()
    assert (written(value), typeset(value)) == ("2·√2·π ≈ 8.88577", r"2 \sqrt{2} \pi")


def test_a_large_matrix_is_abridged():
    assert typeset(identity(20) + 1).count("&") == 20
    assert written(identity(20)) == "diag(1, …, 1)"


def test_a_function_is_introduced_by_its_formula():
    assert shown("f", Piecewise.polynomial([0, -1, 1])) == "$f(x)=x^2 - x$"
    assert shown("f", len) is None


def test_no_more_digits_are_shown_than_are_known():
    assert written(arb("2.718281828459 +/- 1e-9"), 24) in ("2.7182818", "2.71828183")
    assert written(arb("1e-40 +/- 1e-30")) == "0"
