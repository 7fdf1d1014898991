"""The smoothing spline, sought among piecewise quintics, comes out a natural cubic spline with known jumps."""

from hypothesis import given
from seeded import false_twin, seeded

from theorems import exact_spline
from theorems.strategies import spline_problems


def jumps(problem):
    """The penalty times each jump of the third derivative, which is zero outside [0, 1], and the residuals there."""
    f = exact_spline(*problem).function
    third = f.derivative(3)
    for t in {0, 1, *problem.x, *third.jumps()}:
        residuals = sum(y - f(x) for x, y in zip(problem.x, problem.y, strict=True) if x == t)
        jump = third.right(0) if t == 0 else -third.left(1) if t == 1 else third.jump(t)
        yield problem.penalty * jump, residuals


@seeded
@given(spline_problems())
def test_cubic_pieces_with_two_derivatives_and_linear_tails(problem):
    f = exact_spline(*problem).function
    bend, first, last = f.derivative(2), min(problem.x), max(problem.x)
    assert f.degree() <= 3
    assert not bend.jumps()
    assert bend(first) == bend(last) == 0
    assert max(f.degree(0, first), f.degree(last, 1)) <= 1


@seeded
@given(spline_problems())
def test_the_third_derivative_jumps_by_the_residuals(problem):
    assert all(len(problem.x) * jump == residuals for jump, residuals in jumps(problem))


@false_twin
@given(spline_problems())
def test_jumps_without_the_factor_n(problem):
    assert all(jump == residuals for jump, residuals in jumps(problem))


@false_twin
@given(spline_problems())
def test_with_three_derivatives(problem):
    assert not exact_spline(*problem).function.derivative(3).jumps()
