"""Witnesses as worked examples."""

import pytest

from checks import claim
from checks.catalogue.compile import Compiler
from checks.catalogue.editions import reference
from checks.catalogue.reading import Quote
from checks.checking.cases import catalogue_case
from checks.checking.verdicts import judge_cases
from checks.language.standalone import read_statement
from checks.options import Options
from checks.output.symbols import readable_prose
from checks.output.text import diagnosis
from checks.search.automatic import automatic_models
from checks.search.search import search
from checks.search.worked.example import Wording, work_out
from theorems.catalogue import catalogue


def worked(formula, *given):
    statement = read_statement(formula, given)
    models = automatic_models(statement)
    witness = search(statement, models, effort="quick").witness
    model = next(model for model in models if model.name == witness["model"])
    steps = work_out(statement, model, witness, Wording(formula, given))
    return [f"{step['role']} {readable_prose(step['text'])}" for step in steps if step["role"] != "fails"]


def edited(name, label, old, new, *later):
    """The diagnosis of a catalogue's claim after an edit."""
    own = reference(catalogue).reading
    reading = {**own, label: Quote("found", own[label].latex.replace(old, new, 1))}
    compiler = Compiler(catalogue, reading, own)
    cases = [catalogue_case(catalogue.by_id[each], compiler, "least-squares") for each in (name, *later)]
    for case in cases:
        case.steps = case.literal = None
    judge_cases([cases], Options(effort="quick", jobs=1, cache=False))
    return " ".join(" ".join(diagnosis(cases[0].entry)).split())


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


def test_an_equivalence_shows_how_each_part_comes_out():
    steps = worked(r"x^2>1\iff x>1", r"x\in\mathbb Z", "x^2<5")
    assert steps[-2:] == ["so x² > 1 is true (4 > 1)", "so x > 1 is false (-2 ≤ 1)"]


def test_the_condition_of_an_implication_is_shown_to_hold():
    assert "holds x² > 3 (4 > 3)" in worked(r"x^2>3\implies x>0", r"x\in\mathbb Z", "x^2<5")


def test_an_order_of_matrices_fails_by_a_minor():
    steps = worked(r"A\succeq I_2", r"A\in\mathbb R^{2\times2}", r"A\succ0")
    assert "has the negative determinant" in steps[-1]


def test_two_laws_are_not_given_values_as_sides():
    steps = worked(r"2X\sim\mathcal N(0,2)", r"X\sim\mathcal N(0,1)")
    assert [step.split()[0] for step in steps] == ["holds", "so"]
    assert steps[-1].endswith("the mean square is 4 for 2X, and 2 for N(0, 2)")


def test_a_sum_keeps_its_random_symbols():
    steps = worked(r"\sum_cP(X=c)=2", r"X\text{ is discrete}")
    assert not any("P(0" in step or "P(1" in step for step in steps)


def test_a_name_of_the_catalogue_gives_way_to_its_formula():
    text = edited("ball-projection", "ball-projection", r"\|z\|_2", r"\|z\|_2^2")
    assert "loss" not in text
    assert "z = ΦᵀY/n" in text
    assert "left side ‖Y-Φβ̂‖ₙ²" in text


def test_a_piece_of_a_spline_comes_with_the_whole_fit_and_its_objective():
    text = edited("spline-cubic", "spline-cubic", "4", "3")
    assert "here J(f, λ) =" in text
    assert "f̂(x) = {" in text


def test_a_complexity_is_worked_out_by_its_law():
    assert "Gₙ(s) = E[2χ₁]" in edited("star-shaped-monotonicity", "star-shaped-monotonicity", "(s)/s", "(s)/r")


def test_a_family_grows_in_a_letter_that_the_statement_leaves_free():
    text = edited("spline-norm-control", "spline-curvature", "f''", "f'")
    assert "a whole number m that grows" in text
    assert "√m" in text
    assert "tends to ∞" in text


def test_what_the_text_derives_from_a_refuted_claim_no_longer_follows():
    text = edited("poly-complexity", "poly-complexity", "r/n", "r/(2n)", "poly-radius")
    assert "no longer follows: poly-radius" in text


def test_a_symbol_that_was_read_as_another_is_shown_as_written():
    text = " ".join(
        diagnosis(claim(r"P(T<F^{-1}(u))=u/2", [r"T\sim\mathcal N(0,1)", r"F\text{ is the cdf of }T", "0<u<1"]))
    )
    assert "left side P(T < F⁻¹(u)) =" in text
