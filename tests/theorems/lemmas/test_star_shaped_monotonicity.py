"""On a star-shaped class the local supremum, divided by the radius, does not increase with the radius."""

from hypothesis import given
from hypothesis import strategies as st
from seeded import false_twin, seeded

from theorems.strategies import finite_classes, radii, star_shaped_classes, vectors


def ratios(cls, first, second, data):
    """Bounds on the ratio at the smaller radius, and at the larger."""
    g = data.draw(vectors(cls.n))
    return [[end[0] / radius for end in cls.local_supremum(g, radius)] for radius in sorted((first, second))]


@seeded
@given(star_shaped_classes(), radii(), radii(), st.data())
def test_the_ratio_does_not_increase(cls, r, s, data):
    (least, most), (lower, _) = ratios(cls, r, s, data)
    assert lower <= most
    assert most - least < 0.05  # wide bounds would pass by default


@false_twin
@given(finite_classes(), radii(), radii(), st.data())
def test_without_star_shape(cls, r, s, data):
    (_, most), (lower, _) = ratios(cls, r, s, data)
    assert lower <= most


@false_twin
@given(star_shaped_classes(), radii(), radii(), st.data())
def test_with_a_ratio_that_does_not_decrease(cls, r, s, data):
    (least, _), (_, upper) = ratios(cls, r, s, data)
    assert least <= upper
