import numpy as np
import pytest
import scipy.linalg
from hypothesis import given, settings
from hypothesis import strategies as st
from values.formulas import value, verdict

from checks.values.arrays import linear, spectra
from checks.values.numbers import Unknown, precision

matrices = st.tuples(st.integers(1, 3), st.integers(1, 3)).flatmap(
    lambda shape: st.lists(
        st.lists(st.integers(-2, 2), min_size=shape[1], max_size=shape[1]), min_size=shape[0], max_size=shape[0]
    )
)


def floats(values):
    return np.array(values, dtype=object).astype(float)


@settings(max_examples=80, derandomize=True, deadline=None, database=None)
@given(matrices)
def test_against_numpy(rows):
    matrix = linear.array(rows)
    with precision(128):
        assert floats(linear.pseudo_inverse(matrix)) == pytest.approx(np.linalg.pinv(rows), abs=1e-9)
        assert floats(spectra.singular_values(matrix))[::-1] == pytest.approx(np.linalg.svd(rows)[1], abs=1e-9)


@pytest.mark.parametrize(
    ("formula", "reference"),
    [
        ("(AB)^{1/2}", lambda A, B: scipy.linalg.sqrtm(A @ B)),
        (r"(B^{1/2}AB^{1/2})^{1/2}", lambda A, B: scipy.linalg.sqrtm(B**0.5 @ A @ B**0.5)),
        (r"\operatorname{logm}(AB)", lambda A, B: scipy.linalg.logm(A @ B)),
        (r"\begin{pmatrix}1&-2\\2&1\end{pmatrix}^{1/2}", lambda A, B: scipy.linalg.sqrtm([[1, -2], [2, 1]]).real),
    ],
)
def test_principal_functions(formula, reference):
    assert floats(value(formula)) == pytest.approx(reference(floats(value("A")), floats(value("B"))))


def test_roots_do_not_commute():
    assert verdict("(AB)^{1/2}=A^{1/2}B^{1/2}") is False


@pytest.mark.parametrize("rows", [r"0&1\\0&0", r"-1&1\\0&2"])
def test_a_matrix_with_no_principal_root(rows):
    with pytest.raises(Unknown):
        value(rf"\begin{{pmatrix}}{rows}\end{{pmatrix}}^{{1/2}}")
