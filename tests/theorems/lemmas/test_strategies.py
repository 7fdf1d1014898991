"""The public strategies reach the corners that they promise."""

import pytest
from hypothesis import Phase, find, settings
from hypothesis.errors import InvalidArgument
from seeded import seeded

from theorems import ConvexCurves, compatibility_constant, strategies

CORNERS = {
    "ties": (strategies.designs(3), lambda x: len(set(x)) < len(x)),
    "both ends": (strategies.designs(), lambda x: {0, 1} <= set(x)),
    "a class that is not convex": (strategies.star_shaped_classes(), lambda cls: "convex" not in cls.properties),
    "convex regression": (
        strategies.convex_classes(),
        lambda cls: isinstance(getattr(cls, "original", 0), ConvexCurves),
    ),
    "tied observations": (strategies.spline_problems(), lambda p: 2 < len(set(p.x)) < len(p.x)),
    "infeasible without ties": (strategies.convex_data(False), lambda d: len(set(d.x)) == len(d.x) > 3),
    "components that cancel": (strategies.additive_designs(), lambda b: not compatibility_constant(b).finite),
    "a constant above one": (strategies.additive_designs(), lambda b: 1 < compatibility_constant(b).constant < 99),
}


@pytest.mark.parametrize("corner", CORNERS)
def test_corner_is_reached(corner):
    assert find(*CORNERS[corner], settings=settings(seeded, max_examples=500, phases=[Phase.generate]))


@pytest.mark.parametrize("strategy", [strategies.designs(7, 6), strategies.additive_designs("sparse")])
def test_bad_arguments_are_named(strategy):
    with pytest.raises(InvalidArgument, match="must be"):
        find(strategy, bool, settings=seeded)
