import math
from dataclasses import replace

import numpy as np
import pytest
from flint import fmpq
from scipy.linalg import block_diag, eigh

from theorems.estimators.coding import count_codes, encode, least_bound, smooth_member, successors
from theorems.estimators.compatibility import compatibility_constant
from theorems.estimators.convex import convex_interpolation


@pytest.mark.parametrize("dimension", [1, 2, 3])
def test_convex_interpolation_certifies_either_answer_on_degenerate_grids(dimension):
    rng = np.random.default_rng(dimension)
    answers = set()
    for _ in range(60):
        x = rng.integers(-1, 2, (rng.integers(1, 12), dimension))
        convex = convex_interpolation(x, np.abs(x @ rng.integers(-2, 3, dimension)))
        arbitrary = convex_interpolation(x, rng.integers(0, 3, len(x)))
        assert convex.feasible and convex.verify() and arbitrary.verify()
        answers.add(arbitrary.feasible)
    assert answers == {True, False}


def test_forged_certificates_fail():
    bump = convex_interpolation([0, 1, 3], [0, 1, 0])
    assert (bump.index, bump.weights, bump.gap) == (1, (fmpq(2, 3), 0, fmpq(1, 3)), 1)
    assert not replace(bump, weights=(fmpq(1, 2), 0, fmpq(1, 2))).verify()
    dip = convex_interpolation([0, 1, 3], [0, -1, 0])
    assert dip(1) == -1
    assert not replace(dip, subgradients=((0,), (0,), (0,))).verify()


def test_rational_and_infinite_compatibility_constants_are_exact():
    assert compatibility_constant([[1, 1], [1, -1]]).upper == 1
    assert compatibility_constant([[0, 0], [0, 0]]).upper == 1
    singular_block = compatibility_constant([[[1, 2], [0, 0]], [3, 4]])
    assert singular_block.lower == singular_block.upper == fmpq(5, 2) and singular_block.verify()
    duplicated = compatibility_constant([[0.1, -0.1], [0.3, -0.3]])
    assert duplicated.constant == math.inf and duplicated.verify()
    assert not replace(singular_block, lower=None).verify()
    assert compatibility_constant([[1, 0], [1, 1e-15]]).constant == pytest.approx(2e30)


def test_compatibility_constant_is_the_generalized_eigenvalue():
    blocks = np.random.default_rng(0).normal(size=(3, 20, 2))
    design = np.hstack(blocks)
    result = compatibility_constant(blocks)
    expected = eigh(block_diag(*(block.T @ block for block in blocks)), design.T @ design)[0][-1]
    assert result.verify() and result.lower < result.upper
    assert [float(result.lower), result.constant] == pytest.approx([expected] * 2, rel=1e-12)


@pytest.mark.parametrize("cells", [1, 3, 8, 25])
def test_members_have_admissible_codes_that_reconstruct_them(cells):
    rng = np.random.default_rng(cells)
    for _ in range(10):
        f = smooth_member(rng.choice([-6, 6], 7), *rng.integers(-20, 21, 2) / 7)
        code, bound = encode(f, cells), least_bound(f)
        assert code.is_admissible(bound)
        assert 0 < code.error(f) <= (bound / 2 + 1) * code.spacing**2


def test_rough_functions_are_not_counted():
    assert not encode(smooth_member([10, -10]), 4).is_admissible(1)
    assert len(successors((7, -3), 1)) == 25
    assert count_codes(2, 1) == 9 * 5 * 25**2
