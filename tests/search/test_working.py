"""Witnesses as worked examples."""

import pytest

from checks.language.standalone import read_statement
from checks.output.symbols import readable_prose
from checks.search.automatic import automatic_models
from checks.search.search import search
from checks.search.working import Wording, work_out


def worked(formula, *given):
    statement = read_statement(formula, given)
    models = automatic_models(statement)
    witness = search(statement, models, effort="quick").witness
    model = next(model for model in models if model.name == witness["model"])
    steps = work_out(statement, model, witness, Wording(formula, given))
    return [f"{step['role']} {readable_prose(step['text'])}" for step in steps]


def test_each_side_is_worked_with_numbers_put_in():
    assert worked(r"\sum_{i=1}^3 i^2=\frac{3\cdot4}{2}+\sqrt2") == [
        "left Σᵢ₌₁³i² = 1²+2²+3² = 14",
        "right 3·4/2+√2 ≈ 6+1.4142 ≈ 7.4142",
    ]


def test_definitions_and_hypotheses_are_shown_in_the_authors_symbols():
    steps = worked(r"y\le x", r"x\in\mathbb Z", "2x>3", "x^2<5", "y=x^2")
    assert steps == ["take x = 2", "then y = x² = 4", "holds 2x > 3 (4 > 3)", "holds x² < 5 (4 < 5)", *steps[-2:]]
    assert steps[-2:] == ["left y = 4", "right x = 2"]


@pytest.mark.parametrize(("formula", "digits"), [(r"\pi\le3.14159265", "3.1415927"), (r"\pi\le3", "3.1416")])
def test_the_sides_get_enough_digits_to_differ(formula, digits):
    assert worked(formula)[0].endswith(digits)
