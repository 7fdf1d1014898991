"""The squared norms of the components add up to at most K times that of their sum. Orthogonality gives K = 1."""

import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st
from seeded import false_twin, seeded

from theorems import compatibility_constant
from theorems.strategies import additive_designs, rationals


def norms(blocks, data):
    """For a member of each space: the sum of their squared norms, and the squared norm of their sum."""
    members = [np.array(block) @ np.array([data.draw(rationals()) for _ in block[0]]) for block in blocks]
    return sum(h @ h for h in members), sum(members) @ sum(members)


@seeded
@given(additive_designs(), st.data())
def test_the_constant_serves_and_is_attained(blocks, data):
    best, (separate, joint) = compatibility_constant(blocks), norms(blocks, data)
    assume(separate > 0)
    assert best.verify()
    assert not best.finite or separate <= best.upper * joint


@seeded
@given(additive_designs("orthogonal"), st.data())
def test_orthogonal_components_have_the_constant_one(blocks, data):
    separate, joint = norms(blocks, data)
    assert separate == joint
    assert compatibility_constant(blocks).upper == 1


@false_twin
@given(additive_designs("centred"), st.data())
def test_with_components_that_are_only_centred(blocks, data):
    separate, joint = norms(blocks, data)
    assert separate <= joint
