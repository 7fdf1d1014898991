"""Events about a Gaussian vector that is known only by its law."""

import pytest
from flint import arb, fmpq
from scipy.stats import chi

from checks.language.notation import Type
from checks.language.parser import parse
from checks.values.evaluate import evaluate
from checks.values.numbers import ball, bounds
from checks.values.probability.chance import law_key
from checks.values.probability.quantities import Constant, Gaussian

NOTATION = {"g": Type("vector", random=True), "c": Type("vector")}
ENV = {law_key("g"): Gaussian("g", fmpq(3)), "c": Constant(fmpq(3), fmpq(10))}


def value(latex):
    return evaluate(parse(latex, NOTATION), ENV)


@pytest.mark.parametrize(
    ("event", "level"),
    [(r"2\|g\|^2>8", 2), (r"\|g\|^2>\|g\|+6", 3), (r"\|g\|^4>3\|g\|+10", 2), (r"\|g\|^{-1}<1/2", 2)],
)
def test_event_is_solved_for_the_norm(event, level):
    found = ball(value(f"P({event})"))
    assert abs(found - arb(chi.sf(level, 3))) < 1e-8


def test_shifted_vector_has_a_bracketed_law():
    lower, upper = bounds(value(r"P(\|g+c\|>10)"))
    assert 0.999 < lower <= upper
    assert bounds(value(r"P(\|g+c\|>30)"))[1] < 1e-20
