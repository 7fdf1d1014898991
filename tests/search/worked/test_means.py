"""The working of means and chances. `worked` also redoes the arithmetic of each card from its text."""

import re

import pytest
from scipy import stats
from worked_cards import worked

NORMAL = r"X\sim\mathcal N(0,1)"


def line(steps, opening):
    return next(step for step in steps if step.startswith(opening))


@pytest.mark.parametrize(
    ("formula", "given", "left"),
    [
        (r"\mathbb E[X^3]=3", [r"X\sim\mathrm{Bin}(2,1/2)"], "E[X³] = (1/4)·0+(1/2)·1+(1/4)·8 = 5/2"),
        (r"\mathbb P(X\ge1)=1", [r"X\sim\mathrm{Bin}(2,1/2)"], "P(X ≥ 1) = 1/2+1/4 = 3/4"),
        (r"\operatorname{Var}(X)=1", [r"X\sim\mathrm{Bern}(1/2)"], "Var(X) = (1/2)·(0-1/2)²+(1/2)·(1-1/2)² = 1/4"),
        (r"H(X)=0", [r"X\sim\mathrm{Bern}(1/2)"], "H(X) = log(2) ≈ 0.69315"),
        (r"\mathbb E[X^3]=1", [r"X\sim\mathrm{Exp}(1)"], "E[X³] = ∫₀^∞x³·exp(-x) dx = 6"),
        (r"\mathbb P(X>2)=0", [NORMAL], "P(X > 2) = ∫₂^∞(exp(-x²/2)/√(2π)) dx ≈ 0.02275"),
        (r"\mathbb Ee^{2X}=1", [NORMAL], "E[exp(2X)] = exp(E[2X]+Var(2X)/2) = exp(0+4/2) ≈ 7.3891"),
        (
            r"\mathbb E[X]<\infty",
            [r"X\sim\mathrm{Exp}(Y)", r"Y\sim\mathrm{Unif}(0,1)"],
            "E[X] = E[E[X | Y]] = E[1/Y] = ∫₀¹(1/x) dx = ∞",
        ),
        (
            r"\mathbb P(X<Y)=1/2",
            [r"X\sim\mathrm{Exp}(1)", r"Y\sim\mathrm{Exp}(2)", r"X\perp Y"],
            "P(X < Y) = ∫₀^∞P(X < y)·2 exp(-2y) dy = 1/3",
        ),
        (
            r"\operatorname{Var}(X-Y)=2",
            [NORMAL, r"Y\sim\mathcal N(0,1)"],
            "Var(X-Y) = Var(X)+Var(Y)-2Cov(X, Y) = 1+1-2·1 = 0",
        ),
        (r"\frac d{dx}x^3=3x", ["x=2"], "3x² = 3·2² = 12"),
    ],
)
def test_a_side_has_the_step_before_its_value(formula, given, left):
    assert line(worked(formula, *given), "left").endswith(left)


def test_a_long_sample_is_counted_by_a_binomial_variable():
    given = r"\varepsilon_i\overset{iid}{\sim}\mathrm{Rademacher}", "n=100"
    steps = worked(r"\mathbb P(\sum_{i=1}^n\varepsilon_i\ge20)\le0.01", *given)
    assert "= 2K-100 with K ~ Bin(100, 1/2)" in line(steps, "then Σ")
    assert "Σₖ₌₆₀¹⁰⁰C(100, k)" in line(steps, "left")
    masses = re.findall(r"0\.\d+", line(steps, "then under").partition("chances")[2])
    assert [float(mass) for mass in masses] == pytest.approx(stats.binom(100, 0.5).pmf([60, 61, 62]), rel=1e-4)


def test_a_conditional_mean_inside_another_is_not_frozen_at_one_outcome():
    steps = worked(r"\mathbb E[(Y-\mathbb E[Y\mid X])^2]=\operatorname{Var}(Y)", r"X,Y\text{ are bounded}")
    assert not re.search(r"E\[\(Y-\d", line(steps, "left"))


def test_information_is_taken_apart_into_entropies():
    steps = worked(r"I(X;Y\mid Z)\le I(X;Y)", r"X,Y,Z\text{ are discrete}")
    assert "H(X, Z)+H(Y, Z)-H(X, Y, Z)-H(Z)" in line(steps, "left")
    assert line(steps, "then H(X, Y, Z) = ")


def test_a_divergence_is_summed_over_cells():
    steps = worked(r"\mathrm{KL}(p\|q)\le0", r"p,q\text{ are densities}")
    assert re.match(r"take p is \S+ on \(", steps[0])
    assert line(steps, "left").count("log(") >= 2


def test_a_coupling_is_in_words_and_comes_with_the_way_out():
    steps = worked(r"\mathbb E[XY]=0", NORMAL, r"Y\sim\mathcal N(0,1)")
    assert steps[0] == "take X and Y are equal"
    assert steps[-1].endswith("X, Y are independent")


def test_pairs_that_are_independent_get_the_weight_of_their_joint_law():
    steps = worked(r"\mathbb E[XYZ]=0", r"X,Y,Z\sim\mathrm{Rademacher}", r"X\perp Y", r"Y\perp Z")
    assert re.search(r"reweighted by 1[+-]8\(", steps[0])


def test_a_law_that_is_chosen_is_said_to_be_independent_of_the_others():
    assert "take X' and X are independent" in worked(r"\operatorname{Var}(X-X')=1", NORMAL)


def test_dependence_is_shown_on_one_cell():
    steps = worked(r"X\perp X^2", r"X\sim\mathrm{Bern}(1/2)")
    assert re.fullmatch(r"so P\(X = \d, X² = \d\) is \S+, but P\(X = \d\)P\(X² = \d\) is 1/4", steps[-1])


def test_a_long_sum_comes_with_its_closed_form_or_its_growth():
    assert "then Σₖ₌₁ⁿk² = (n(n+1)(2n+1))/6" in worked(r"\sum_{k=1}^nk^2\le100n^2")
    assert "then Σₖ₌₁ⁿ(1/k) = log(n)+γ+1/(2n)+O(1/n²)" in worked(r"\sum_{k=1}^n1/k\le5")
