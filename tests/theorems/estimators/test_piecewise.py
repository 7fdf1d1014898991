from fractions import Fraction

import numpy as np
import pytest
from flint import fmpq, fmpq_mat

from theorems.estimators.piecewise import Piecewise
from theorems.estimators.rationals import is_positive_semidefinite, rows, solve, vector

KINK = Piecewise([0, 0.5, 1], [[0.5, -1], [-0.5, 1]])
X = Piecewise.polynomial([0, 1])


def test_every_kind_of_number_is_read():
    numbers = [1, 0.1, Fraction(1, 3), fmpq(2, 7), np.float64(1e-20), np.int8(3)]
    assert vector(numbers, "x") == (1, fmpq(1, 10), fmpq(1, 3), fmpq(2, 7), fmpq(1, 10**20), 3)
    assert rows(np.array([[0.5, 2]]), "x") == rows(fmpq_mat([[fmpq(1, 2), 2]]), "x") == ((fmpq(1, 2), 2),)


def test_linear_algebra_on_singular_matrices():
    assert solve([[1, 1], [2, 2]], [3, 6]) == (3, 0)
    assert is_positive_semidefinite(fmpq_mat([[1, 1], [1, 1]]))
    assert not is_positive_semidefinite(fmpq_mat([[0, 0], [0, -1]]))


def test_arithmetic_merges_breaks():
    assert KINK**2 == (X - 0.5) ** 2
    assert KINK != X - 0.5
    assert (1 - fmpq(2) * KINK / 4 + X * KINK)(0.25) == fmpq(15, 16)


def test_calculus():
    slope = KINK.derivative()
    assert (slope.left(0.5), slope.right(0.5), slope.left(0), slope.right(1)) == (-1, 1, -1, 1)
    assert (slope.jumps(), KINK.jumps()) == ({fmpq(1, 2): 2}, {})
    assert slope.antiderivative(0.5) == KINK
    assert (KINK.integral(), KINK.integral(0.75, 0.25)) == (fmpq(1, 4), fmpq(-1, 16))
    assert (X * (1 - X)).sup_norm() == fmpq(1, 4)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: vector([1, float("nan")], "y"), r"y\[1\] must be a finite"),
        (lambda: vector(3, "y"), "y must be a sequence"),
        (lambda: rows([[1, 2], [3]], "x"), r"x\[1\] must have 2 entries"),
        (lambda: solve([[1], [1]], [0, 1]), "no solution"),
        (lambda: Piecewise([0, 0], [[1]]), "breaks must increase"),
        (lambda: KINK(2), "x must lie in"),
        (lambda: KINK**-1, "exponent"),
        (lambda: KINK + Piecewise.polynomial([1], 0, 2), "intervals"),
        (lambda: (X**3).sup_norm(), "degree 3"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
