"""The exact machinery under the examples' claims, against answers worked out on paper."""

import pytest
from flint import fmpq

from checks.values.arrays.linear import array, norm
from checks.values.evaluate import Unsupported
from checks.values.functions import exp, sqrt
from checks.values.numbers import INFINITY, Undefined, Unknown
from theorems.estimators.piecewise import Piecewise
from theorems.models import finite_nets
from theorems.models.boxes import Boxes, Interval
from theorems.models.curves import IDENTITY, Curve, Spike
from theorems.models.limits import limit
from theorems.models.spline_fits import Data

HALF = fmpq(1, 2)


@pytest.mark.parametrize(
    ("function", "target", "expected"),
    [
        (lambda t: (3 * t * t + 1) / (2 * t * t + t), INFINITY, fmpq(3, 2)),
        (lambda t: (3 * t * t + t) / (t + 7 * t**3), fmpq(0), 1),
        (lambda t: sqrt(t) / (1 + t), INFINITY, 0),
        (lambda t: -1 / (t - 1), fmpq(1), -INFINITY),
        (lambda t: t * 0, INFINITY, 0),
    ],
)
def test_limits_are_exact(function, target, expected):
    assert limit(function, target) == expected


def test_a_limit_that_is_not_rational_is_refused():
    with pytest.raises(Unsupported):
        limit(lambda t: exp(-t), INFINITY)


def test_the_derivative_of_a_step_is_not_zero():
    slope = Curve(Piecewise([0, HALF, 1], [[0], [1]])).derivative(1)
    assert slope.relate("eq", fmpq(0)).false
    assert not slope.has("continuous")
    with pytest.raises(Undefined):
        slope.integral()


@pytest.mark.parametrize("times", range(4))
def test_a_spike_has_the_norms_of_its_polynomial(times):
    graph = Piecewise([0, HALF, 1], [[1, -6, 12, -8], [0]]).derivative(times)
    assert Spike(HALF).derivative(times).power(2).integral() == (graph**2).integral()


def test_the_minimiser_follows_the_objective():
    data = Data((fmpq(0), HALF, fmpq(1)), (fmpq(0), fmpq(1), fmpq(0)))

    def objective(order):
        return lambda f: (
            2 * sum((y - f(x)) ** 2 for x, y in zip(data.x, data.y, strict=True))
            + f.derivative(order).power(2).integral() / 4
        )

    fit = data.argmin(objective(2))
    bend = IDENTITY.power(4) / 10**6
    assert objective(2)(fit + bend) == objective(2)(fit - bend) > objective(2)(fit)
    with pytest.raises(Unknown):
        data.argmin(objective(1))


def test_an_image_of_a_box_keeps_its_open_ends():
    box = Boxes(((Interval(fmpq(0), fmpq(1), "[)"), Interval(fmpq(2), fmpq(3))),))
    image = box * array([[-1, 2]])
    assert str(image) == "(3, 6]"
    assert image.nearest_points(array([0])).has("nonempty") is False
    assert image.nearest_points(array([7])).has("nonempty") is True


@pytest.mark.parametrize(
    "call",
    [
        lambda: IDENTITY.derivative(-1),
        lambda: Data((fmpq(0), fmpq(1)), (HALF, HALF)).smoothed(sqrt(HALF)),
        lambda: finite_nets._net(exp(HALF), finite_nets.Cloud(((HALF,),)), norm),
    ],
)
def test_what_an_edit_can_ask_of_a_model_is_refused_in_the_terms_of_a_search(call):
    with pytest.raises((Unknown, Undefined)):
        call()
