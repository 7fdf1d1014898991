"""A value of the wrong kind gets a reason, and never an error of Python's."""

import pytest
from flint import fmpq

from checks.language.notation import SET, VECTOR, Type
from checks.language.parser import parse
from checks.values.arrays.linear import array, as_number
from checks.values.evaluate import evaluate
from checks.values.numbers import Undefined, Unsupported
from checks.values.probability.chance import law_key
from checks.values.probability.joint import OneOfMany
from checks.values.probability.quantities import Gaussian
from checks.values.sets import Finite

NOTATION = {"F": SET, "b": VECTOR, "y": VECTOR, "X": Type("matrix"), "g": Type("vector", random=True)}
ENV = {
    "F": Finite((abs, round)),
    "b": array([1, -2]),
    "y": array([1, 0, 5]),
    "X": OneOfMany(fmpq(1000), array([3, 4])),
    law_key("g"): Gaussian("g", fmpq(2)),
}


def value(latex):
    return evaluate(parse(latex, NOTATION), ENV)


@pytest.mark.parametrize(
    "latex", [r"\operatorname{diam}(F)", r"\operatorname{project}(F,1)", r"\mathbb E[g]", r"\operatorname{Var}(g)"]
)
def test_it_is_unsupported(latex):
    with pytest.raises(Unsupported):
        value(latex)


def test_a_projection_from_another_dimension_is_undefined():
    with pytest.raises(Undefined, match="shapes"):
        value(r"\operatorname{project}(\operatorname{ball}(1)+b,y)")


def test_an_entry_of_one_vector_in_a_long_sample_is_a_number():
    assert value("X_{7,2}") == 4


def test_only_a_single_entry_acts_as_a_number():
    assert as_number(array([[5]])) == 5
    with pytest.raises(Unsupported, match="where a number should"):
        as_number(array([5, 5]))
