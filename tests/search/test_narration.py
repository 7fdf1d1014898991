"""Worked examples whose objects and bounds the model has to explain. The numbers are recomputed from the text."""

import math
import re
from dataclasses import replace

import pytest
from flint import fmpq
from scipy import stats

from checks.catalogue.compile import Compiler
from checks.catalogue.editions import reference
from checks.checking.cases import catalogue_case
from checks.output.text import counterexample
from checks.search.certify import certify
from checks.search.narration import as_prose, filled
from checks.search.worked.example import AsWritten, work_out
from theorems.catalogue import catalogue

ONE = fmpq(1)
TIGHT = {"sigma": ONE, "slack": ONE, "beyond": ONE}


def card(name, edit, model, **point):
    """`edit` is a label, and the fields of its quote that change."""
    own = reference(catalogue).reading
    label, changes = edit
    compiler = Compiler(catalogue, {**own, label: replace(own[label], **changes)}, own)
    case = catalogue_case(catalogue.by_id[name], compiler, "least-squares")
    statement, entry = case.problem.statement, case.entry
    found = next(each for each in case.problem.models() if each.name == model)
    witness = case.quoted(certify(statement, found, point))
    wording = AsWritten(entry.reading, entry.definitions + entry.hypotheses, case.definitions)
    text = " ".join(
        " ".join(counterexample({**witness, "worked": work_out(statement, found, witness, wording)})).split()
    )
    assert not re.search(r"\\|[a-z]{4}\(", text)
    return text


def changed(label, old, new):
    return label, {"latex": reference(catalogue).reading[label].latex.replace(old, new, 1)}


def numbers(pattern, text):
    return [float(each) for each in re.search(pattern.replace("#", r"([\d.]+)"), text).groups()]


def log_lower_bound(text):
    """Of the tail of a normal plus a chi variable: from the stated factors, and as the card gives it."""
    needed, mantissa = numbers(r"≥ \(1-e\^\(-9/2\)\)·P\(g₁ > #\) ≈ #·10", text)
    digits = re.search(r"≥ \(1-e.*?·10⁻(\w+)", text)[1].translate(str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789"))
    return math.log1p(-math.exp(-4.5)) + stats.norm.logsf(needed), math.log(mantissa) - int(digits) * math.log(10)


def test_the_tail_on_a_cone_is_reduced_to_a_normal_one():
    point = {**TIGHT, "n": 50000, "sine": fmpq(1, 10), "slack": fmpq(11, 10), "beyond": fmpq(101, 100)}
    text = card("error-tail-bound", changed("error-tail-bound", "16", "2"), "circular cones", **point)
    assert "F* is the cone {h:h₁ ≥ 0, ‖(h₂, …, hₙ)‖₂ ≤ (1/10)‖h‖₂}" in text
    (along,), (level, short, needed) = (
        numbers("between #g₁", text),
        numbers(r"P\(W > #\) ≥ P\(χ\w+ ≥ #\)·P\(g₁ > #", text),
    )
    assert along * needed + short / 10 == pytest.approx(level, rel=1e-4)
    assert stats.chi.sf(short, 49999) >= 1 - math.exp(-4.5)
    ours, theirs = log_lower_bound(text)
    assert ours == pytest.approx(theirs, abs=0.05)
    complexity, allowed = numbers(r"δₙ²/2 \(# ≤ #\)", text)
    assert complexity < allowed


def test_the_tail_on_a_thickened_line():
    point = {**TIGHT, "n": 5000, "size": fmpq(1, 4), "d": 1, "r": ONE, "ratio": ONE}
    text = card("component-tail", changed("component-tail", "8", "6"), "tubes", **point)
    assert "each 2Hⱼ is the thickened line" in text
    assert "left side P(Z_(j,t) > t²)" in text
    ours, theirs = log_lower_bound(text)
    assert ours == pytest.approx(theirs, abs=0.05)


def test_a_fit_that_jumps_to_a_sphere():
    edit = ("tail-shape", {"properties": ("contains-zero",)})
    text = card("error-tail-bound", edit, "spheres with zero", **TIGHT, n=10, size=ONE)
    level, chance = numbers(r"= P\(χ₁₀ > #\) ≈ #", text)
    assert (level, chance) == pytest.approx((math.sqrt(10) / 2, stats.chi.sf(level, 10)), rel=1e-4)


def test_an_event_is_solved_for_its_variable():
    point = {**TIGHT, "root": 32, "share": fmpq(1, 16), "d": 1000, "surprise": ONE, "halvings": -1, "K": ONE}
    text = card("additive-basic", changed("additive-basic", "dt", "t"), "thin balls", **point)
    assert "a best fit has Δⱼ = Δ/d" in text
    constant, slope, level, chance = numbers(r"\(1/2048\)W² ≤ #\+#W\) ≈ P\(W ≤ #\) ≈ #", text)
    assert level**2 / 2048 == pytest.approx(constant + slope * level, rel=1e-4)
    assert chance == pytest.approx(stats.chi.cdf(level, 1024), rel=1e-2)


def test_an_entropy_integral_comes_with_its_upper_sum():
    point = {"n": 10**6, "delta": ONE, "level": 1, "balls": 1, "size": fmpq(11, 10), "gap": ONE}
    edit = changed("sum-to-integral", "{r_j/2}^{r_j}", "{r_j}^{2r_j}")
    text = card("sum-to-integral", edit, "segments and balls", **point)
    assert "ρ = min(δ, 0.55)" in text
    steps = re.findall(r"([\d.]+)\]? on \[([\d.]+), ([\d.]+)\]", text.replace("[1/2,", "[0.5,"))
    total = sum(float(height) * (float(end) - float(start)) for height, start, end in steps)
    assert [2 * total] == pytest.approx(numbers(r"right side .* ≤ #", text), rel=1e-3)


def test_words_leave_a_formula_only_at_its_top():
    phrase = filled("the kernel of #1", ["A"])
    assert as_prose(f"${phrase}=0$") == "the kernel of $A=0$"
    assert as_prose(rf"$\{{x:{phrase}\}}$") == rf"$\{{x:{phrase}\}}$"
