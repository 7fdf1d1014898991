import pytest
from flint import fmpq
from values.formulas import value

from checks.values.arrays import linear
from checks.values.numbers import INFINITY, Unknown, bounds, precision
from checks.values.sets.covering import Count

COVER, PACK = Count(packing=False), Count(packing=True)


@pytest.mark.parametrize(("radius", "cover", "pack"), [(2, 3, 3), (fmpq(7, 2), 2, 2), (fmpq(9, 2), 1, 2), (6, 1, 1)])
def test_a_right_triangle(radius, cover, pack):
    assert (COVER(value("T"), radius), PACK(radius, value("T"))) == (cover, pack)


def test_no_number_is_given_where_definitions_differ():
    with pytest.raises(Unknown):
        COVER(value("T"), 3)


def test_a_cube_in_its_own_norm():
    cube, largest = value("[0,1]^3"), lambda x: linear.norm(x, INFINITY)
    assert (COVER(cube, fmpq(3, 10), largest), PACK(cube, fmpq(3, 10), largest)) == (8, 64)
    with pytest.raises(Unknown):
        COVER(cube, fmpq(3, 10))


def test_a_ball_between_its_volume_bounds():
    with precision(128):
        assert bounds(COVER(value(r"\{v\in\mathbb R^2:\|v\|\le1\}"), fmpq(1, 2))) == (4, 25)
