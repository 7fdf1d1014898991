"""With the truth in the class, half the squared error of least squares is at most its product with the noise."""

from hypothesis import given
from hypothesis import strategies as st
from seeded import false_twin, seeded

from theorems import least_squares
from theorems.strategies import convex_classes, finite_classes, star_shaped_classes, vectors


def slack(cls, data, factor):
    """The truth is zero, so the fit is the error. Rounding is allowed for."""
    noise = data.draw(vectors(cls.n))
    error = least_squares(cls, noise)
    return noise @ error - factor * (error @ error) + 1e-6 * (1 + noise @ noise)


@seeded
@given(finite_classes() | star_shaped_classes(), st.data())
def test_on_any_class(cls, data):
    assert slack(cls, data, 1 / 2) >= 0


@seeded
@given(star_shaped_classes(), st.data())
def test_star_shape_removes_the_half(cls, data):
    assert slack(cls, data, 1) >= 0


@false_twin
@given(finite_classes(), st.data())
def test_without_the_half_on_any_class(cls, data):
    assert slack(cls, data, 1) >= 0


@false_twin
@given(convex_classes(), st.data())
def test_with_more_than_one_on_convex_classes(cls, data):
    assert slack(cls, data, 1.01) >= 0
