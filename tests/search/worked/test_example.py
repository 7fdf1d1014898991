"""Witnesses as worked examples."""

import pytest
from worked_cards import slips, worked

from checks import claim
from checks.catalogue.compile import Compiler
from checks.catalogue.editions import reference
from checks.catalogue.reading import Quote
from checks.checking.cases import catalogue_case
from checks.checking.verdicts import judge_cases
from checks.options import Options
from checks.output.text import diagnosis
from theorems.catalogue import catalogue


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


def test_the_check_of_a_cards_arithmetic_sees_a_slip():
    assert list(slips([{"role": "left", "text": r"$x=2\cdot3=7$"}]))
    assert not list(slips([{"role": "left", "text": r"$x=2\cdot3=6$"}]))


def test_a_tie_is_shown_at_its_exact_place():
    steps = worked(r"x+2/x>2\sqrt2", "x>0")
    assert steps[0] == "take x = √2 ≈ 1.4142"
    assert steps[-1] == "so the sides are equal, and the inequality is strict"


def test_sides_that_look_alike_come_with_their_gap():
    assert worked(r"\sum_{k=0}^{100}1/k!=e")[-1] == "so the left side less the right is ≈ -1.0714·10⁻¹⁶⁰"


def test_an_infinite_side_is_said_to_be():
    assert worked(r"\sum_{k=1}^\infty1/k<\infty")[-1] == "so the left side is not finite"


def test_a_supremum_over_an_interval_is_not_one_over_its_whole_numbers():
    steps = worked(r"\sup_{0\le x\le2}x(1-x)\le0")
    assert steps[0].endswith("is reached at x = 1/2")
    assert "max(" not in " ".join(steps)


def test_an_order_is_not_equated_with_the_limit_that_decides_it():
    text = " ".join(diagnosis(claim(r"\sqrt{n+1}-\sqrt n=o(1/\sqrt n)")))
    assert "here the relation says that lim" in text
    assert "left side lim" in text


def test_a_product_of_matrices_is_taken_from_the_right():
    steps = worked(r"x^\top ABx=x^\top BAx")
    assert [step.split(" = ")[0] for step in steps if step.startswith("then")][:2] == ["then Bx", "then ABx"]


def test_a_noise_that_is_only_averaged_over_has_no_outcome():
    text = edited("poly-tail", "poly-tail", "+2u", "")
    assert "χ²" in text
    assert "g = (" not in text


@pytest.mark.parametrize(
    ("formula", "given", "line"),
    [
        ("f(x)\\le f(y)+L(x-y)", [r"f\text{ is }L\text{-Lipschitz}"], "holds f is L-Lipschitz ("),
        ("f(tx)\\le tf(x)", [r"f\text{ is convex}", r"0\le t\le1"], "holds f is convex (f'' = "),
        (r"\mathbb EX^2\le\sigma^2/2", [r"X\text{ is }\sigma\text{-sub-Gaussian}"], "holds X is σ-sub-Gaussian ("),
        (r"\sum_ip_i\le1", ["p_i>0"], "holds pᵢ > 0 for all i"),
        (r"\mathbb E\bar X\le0", [r"X_1,\ldots,X_n\text{ are i.i.d.}"], "holds X₁, …, Xₙ are i.i.d."),
    ],
)
def test_a_hypothesis_is_in_words_with_its_ground(formula, given, line):
    assert any(step.startswith(line) for step in worked(formula, *given))


def test_a_function_by_cases_stays_one_formula():
    steps = worked(r"h(x)=h(y)", r"h:\mathbb R\to\{-1,1\}")
    assert any(step.endswith("otherwise}") for step in steps)


def test_a_large_matrix_is_the_identity_where_that_will_do():
    entry = claim(r"\operatorname{rank}(A)\le10", [r"A\in\mathbb R^{n\times n}"])
    assert "A = diag(1, …, 1)" in " ".join(diagnosis(entry))


def test_the_sides_keep_their_places_beside_an_identity():
    entry = claim("A^2=I", [r"A=\begin{pmatrix}1&2\\0&1\end{pmatrix}"], jobs=1, effort="quick")
    assert entry.witness["sides"] == ["((1, 4), (0, 1))", "((1, 0), (0, 1))"]
