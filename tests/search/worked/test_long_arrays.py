"""Arrays that are too long to print as they stand."""

import numpy as np
import pytest
from flint import fmpq

from checks.output.symbols import readable_prose
from checks.search.worked.long_arrays import introduced_array
from checks.values.numbers import rational


def vector(entries):
    return np.array([rational(f"{entry:.3g}") for entry in entries], dtype=object)


@pytest.mark.parametrize(
    ("entries", "words"),
    [
        ([2 / k**0.5 for k in range(1, 21)], "aᵢ = 2i^(-1/2), to three digits"),
        ([(-1) ** k for k in range(1, 21)], "aᵢ = (-1)ⁱ"),
        ([k * (k <= 5) for k in range(1, 21)], "aᵢ = i for i ≤ 5, and 0 beyond"),
        ([k * k % 7 for k in range(10)], "a has the entries 0, 1, 4, 2, 2, 4, 1, 0, 1, 4"),
    ],
)
def test_no_entry_is_hidden(entries, words):
    assert readable_prose(introduced_array("a", vector(entries))) == words


def test_dots_may_stand_for_equal_entries():
    assert introduced_array("a", vector([1] * 20)) is None


def test_a_matrix_that_is_constant_off_its_diagonal():
    matrix = np.full((10, 10), fmpq(1), dtype=object) + np.diag(vector(range(10)))
    assert readable_prose(introduced_array("A", matrix)) == "A has 1 off its diagonal, and Aᵢᵢ = i"
