import mpmath
import pytest
from flint import fmpq

from checks.values.mappings.curves import FORMS, PlacedCurve, Placing
from checks.values.numbers import ball

REFERENCES = {
    **{name: getattr(mpmath, name) for name in ("sin", "cos", "exp", "tanh", "cosh", "sinh")},
    "log cosh": lambda t: mpmath.log(mpmath.cosh(t)),
    "softplus": lambda t: mpmath.log(1 + mpmath.exp(t)),
}


def curve(name, level=0, height=1, rate=1, phase=0, bend=0, size=1):
    return PlacedCurve(size, Placing(FORMS[name], *map(fmpq, (level, height, rate, phase, bend))))


@pytest.mark.parametrize("name", FORMS)
def test_a_form_keeps_to_its_record(name):
    form, reference = FORMS[name], REFERENCES[name]
    for k in range(-120, 121):
        x = mpmath.mpf(k) / 20
        assert float(ball(form.at(fmpq(k, 20)))) == pytest.approx(float(reference(x)))
        for value, (low, high) in zip(mpmath.diffs(reference, x, 3), form.spans, strict=True):
            assert low is None or value >= float(low) - 1e-9
            assert high is None or value <= float(high) + 1e-9
        if form.parity:
            assert reference(-x) == reference(x) * (1 if form.parity == "even" else -1)


@pytest.mark.parametrize(
    ("function", "has", "lacks"),
    [
        (curve("tanh", rate=-2), ("strictly decreasing",), ("increasing",)),
        (curve("tanh", height=3, rate=2), ("lipschitz", 6), ("lipschitz", 5)),
        (curve("sin", level=1), ("nonnegative",), ("positive",)),
        (curve("sin", level=1), ("bounded", 2), ("odd",)),
        (curve("cos", phase=1), ("smooth", 1), ("even",)),
        (curve("exp", height=-1), ("strictly concave",), ("bounded below",)),
        (curve("softplus", bend=2), ("strongly convex", 2), ("lipschitz",)),
        (curve("cosh", size=2), ("convex",), ("strongly convex",)),
    ],
)
def test_a_curve_claims_only_what_it_has(function, has, lacks):
    assert function.has(has[0], *map(fmpq, has[1:])) is True
    assert function.has(lacks[0], *map(fmpq, lacks[1:])) is None


def test_a_curve_is_written_out():
    function = curve("log cosh", level=1, height=-2, rate=3, bend=2)
    assert str(function) == "x ↦ 1 - 2log(cosh(3x)) + x²"
    assert function.latex() == r"x \mapsto 1 - 2\log(\cosh(3x)) + x^{2}"
