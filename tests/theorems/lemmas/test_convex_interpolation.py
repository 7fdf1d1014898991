"""Values come from a convex function just if there are slopes z with a_j >= a_i + <z_i, x_j - x_i> for all i, j."""

from itertools import product

from hypothesis import given
from seeded import false_twin, seeded

from theorems import convex_interpolation
from theorems.strategies import convex_data


def gaps(data, slopes):
    """How far each value lies above the plane at each point."""
    for (p, a, z), (q, b) in product(zip(*data, slopes, strict=True), zip(*data, strict=True)):
        yield b - a - sum(slope * (t - s) for slope, s, t in zip(z, p, q, strict=True))


@seeded
@given(convex_data(feasible=True))
def test_a_convex_function_has_such_slopes_and_their_planes_interpolate(data):
    f = convex_interpolation(*data)
    assert min(gaps(data, f.subgradients)) >= 0
    assert tuple(map(f, data.x)) == data.values


@seeded
@given(convex_data(feasible=False))
def test_other_values_have_none(data):
    certificate = convex_interpolation(*data)
    assert not certificate.feasible
    assert certificate.verify()


@false_twin
@given(convex_data(feasible=True))
def test_with_the_inequality_reversed(data):
    assert max(gaps(data, convex_interpolation(*data).subgradients)) <= 0


@false_twin
@given(convex_data(feasible=True))
def test_with_the_least_of_the_planes(data):
    f = convex_interpolation(*data)
    assert tuple(min(f.planes(point)) for point in data.x) == data.values
