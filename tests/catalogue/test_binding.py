"""Everyday editing of a document that a catalogue applies to."""

import re

import pytest
from catalogue.editing import NOTES, checked, differences, edited, section, statements

from checks.checking.plan import make_plan
from checks.errors import InputError
from checks.options import Options

RATIO = r"$\mathcal G_n(s)/s\le\mathcal G_n(r)/r$"


@pytest.fixture(scope="module")
def original():
    found = statements(edited())
    assert not [name for name, statement in found.items() if isinstance(statement, str)]
    return found


@pytest.mark.parametrize(
    "changes",
    [
        (r"\delta_n", r"\varepsilon_n"),
        (r"\delta_n", r"\rho "),
        (r"\eta", r"\gamma"),
        (r"\le", r"\leq ", r"\leq ft", r"\left", r"\widehat", r"\hat"),
        (
            section("The ratio of complexity to radius"),
            "",
            "## Additive models",
            section("The ratio of complexity to radius") + "\n## Additive models",
        ),
        ("Taking suprema,", "It follows at once from this that"),
        ("# Nonparametric least squares: the statements", "# Lecture 7\n\nToday we bound the error of $n$ fits."),
        ("\n", "\r\n"),
        ("minimises", "minimizes", "penalised", "penalized"),
        (r"\beta", r"\theta "),
    ],
    ids=[
        "renamed",
        "renamed whole",
        "renamed letter",
        "respelled",
        "moved",
        "reworded",
        "introduction",
        "crlf",
        "american",
        "renamed in subscripts",
    ],
)
def test_harmless_edit_changes_no_statement(original, changes):
    assert statements(edited(*changes)) == original


def test_changed_hypothesis_is_the_one_checked():
    entry, _ = checked("error-tail-bound", r"Whenever $t\ge\delta_n$", "Whenever $t>0$")
    assert entry.verdict == "refuted"
    assert "t>0" in entry.hypotheses


def test_changed_definition_flows_through():
    entry, _ = checked("complexity-upper", r"\left|\frac1n\sum_i g_i h(x_i)\right|", r"\left|\sum_i g_i h(x_i)\right|")
    assert entry.verdict == "refuted"


def test_respelled_definition_keeps_the_proofs():
    entry, _ = checked("complexity-upper", r"\frac1n\sum_i g_i h(x_i)\right|", r"\frac{g^\top h}{n}\right|")
    assert entry.verdict == "proved"


def test_lost_definition_is_assumed():
    entry, findings = checked("radius-two-sigma", r"$$\sigma\mathcal G_n(\delta)\le\delta^2/2$$", "")
    assert (entry.verdict, findings) == ("proved", {"assumed"})


def test_lost_claim_is_missing_until_it_is_dropped(original):
    entry, _ = checked("star-shaped-monotonicity", RATIO, "the ratio falls")
    assert entry.verdict == "missing"
    assert "lemmacheck: drop star-shaped-monotonicity" in entry.message
    dropped = statements(edited(RATIO, "the ratio falls <!-- lemmacheck: drop star-shaped-monotonicity -->"))
    assert set(original) - set(dropped) == {"star-shaped-monotonicity"}


def test_a_removed_section_gives_one_message_and_one_comment_clears_it():
    gone = section("How small a radius can be")
    lost = [case.entry for case in make_plan(edited(gone, ""), Options()).cases if not case.problem]
    assert {entry.id for entry in lost} == {"constant-lower", "half-normal", "radius-lower", "radius-lower-min"}
    ((verdict, _, message),) = {(entry.verdict, entry.line, entry.message) for entry in lost}
    assert verdict == "missing"
    cleared = statements(edited(gone, f"<!-- {message.split('`')[1]} -->"))
    assert not [name for name, statement in cleared.items() if isinstance(statement, str)]


def test_lost_display_has_its_place_after_the_words_that_lead_to_it():
    display = re.search(r"\$\$\\frac12\\\|\\widehat\\Delta.*?f-f\^\*\$\$", NOTES, re.DOTALL)[0]
    (entry,) = (
        case.entry for case in make_plan(edited(display, ""), Options()).cases if case.entry.id == "basic-inequality"
    )
    assert NOTES.splitlines()[entry.line - 1].endswith("so on every outcome")
    assert entry.source["lost"].startswith(r"\frac12")


def test_hypotheses_definitions_and_our_assumptions_are_kept_apart():
    entries = {case.entry.id: case.entry for case in make_plan(edited(), Options()).cases}
    assert not [name for name, entry in entries.items() if entry.reading in entry.hypotheses]
    assert r"\widehat\Delta=\widehat f-f^*" in set(entries["risk-bound"].definitions) - set(
        entries["risk-bound"].hypotheses
    )
    assert entries["linear-radius"].assuming == entries["linear-risk"].assuming == [r"\mathcal F^*=S"]
    assert entries["young"].assuming == []
    assert "neg" in entries["random-radius"].reading


def test_a_comment_can_point_at_a_claim(original):
    moved = edited(
        RATIO,
        "see below",
        "# Nonparametric least",
        f"<!-- lemmacheck: claim star-shaped-monotonicity -->\n{RATIO}\n\n# Nonparametric least",
    )
    assert statements(moved) == original


@pytest.mark.parametrize(
    ("name", "old", "new"), [("spline-first-order", "f''h''", "f''h'"), ("link-count", "N(r_{j-1})", "N(r_{j-2})")]
)
def test_another_index_or_derivative_is_no_renaming(original, name, old, new):
    assert statements(edited(old, new))[name] != original[name]


def test_unknown_symbol_is_undecided():
    entry, _ = checked("young", r"+dKt^2$", r"+dQt^2$")
    assert entry.verdict == "undecided"
    assert "Q means nothing here" in entry.message
    assert NOTES.splitlines()[entry.line - 1][entry.column - 1] == "K"


def test_deleted_prose_hypothesis_widens_the_search():
    entry, _ = checked("shrink-inclusion", "a star-shaped class has", "a class has")
    assert entry.verdict == "refuted"


def test_deleted_formula_hypothesis_widens_the_search():
    entry, _ = checked("basic-inequality", r"is well specified when $f^*\in\mathcal F$ holds", "holds")
    assert entry.verdict == "refuted"


def test_a_case_knows_the_hypothesis_that_was_deleted():
    plan = make_plan(edited(r"is well specified when $f^*\in\mathcal F$ holds", "holds"), Options())
    changed = {case.entry.id: case.changed for case in plan.cases}
    assert (changed["basic-inequality"], changed["young"]) == (["feasible-truth"], [])


def test_swapped_property_widens_the_search():
    entry, _ = checked("subgradient-exists", "an open convex", "a closed convex")
    assert entry.verdict == "refuted"


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("spline-c2", "Stationarity adds continuity", "Stationarity does not add continuity"),
        ("shrink-inclusion", "a star-shaped class has", "a starlike class has"),
    ],
)
def test_unknown_wording_is_undecided_until_it_is_accepted(original, name, old, new):
    entry, _ = checked(name, old, new)
    assert entry.verdict == "undecided"
    assert f"lemmacheck: accept {name}" in entry.message
    assert statements(edited(old, f"<!-- lemmacheck: accept {name} --> {new}")) == original


def test_new_relation_is_a_claim_unless_it_is_ignored(original):
    assert len(set(statements(edited("No class beats", "Also $x<x+1$. No class beats"))) - set(original)) == 1
    assert statements(edited("No class beats", "Also <!-- lemmacheck: ignore --> $x<x+1$. No class beats")) == original


def test_true_edit_that_breaks_the_derivation_leaves_a_gap():
    entry, findings = checked("error-tail-bound", r"\ge16t", r"\ge9t")
    assert (entry.verdict, findings) == ("supported", {"gap"})


def test_nothing_is_proved_from_a_claim_that_is_only_supported():
    entry, findings = checked("risk-bound", r"\ge16t", r"\ge9t")
    assert (entry.verdict, findings) == ("supported", {"gap"})


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("additive-confidence", r"At $t=\max", r"For $0<\eta<1$, at $t=\max"),
        ("kkt-sufficient", r"$$\lambda\ge0$$", r"$$\lambda\ge0,\quad\|\hat\beta\|_2\leq 1$$"),
    ],
)
def test_unstated_hypothesis_goes_once_it_is_stated(name, old, new):
    assert checked(name)[1] == {"unstated-hypothesis"}
    entry, findings = checked(name, old, new)
    assert (entry.verdict, findings) == ("proved", set())


def test_a_comment_about_an_unknown_claim_is_refused():
    with pytest.raises(InputError, match=r"notes\.md:1:6: .* has a claim yong"):
        statements(edited(text="<!-- lemmacheck: drop yong -->\n" + NOTES))


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (r"\mathcal F^*", r"\partial\mathcal F"),
        (r"\mathcal G_n(", r"\mathcal G_n(\mathcal F^*,"),
        (r"\|_n", r"\|_{Q,2}"),
    ],
)
def test_other_notation_is_recognised_from_its_definition(ours, theirs):
    assert differences(ours, theirs) == {}


def test_an_equation_with_the_right_side_of_a_definition_shows_no_alias():
    changed = differences(r"(\Phi^\top\Phi/n+\lambda I)\widehat\beta", r"(\lambda I+\Phi^\top\Phi/n)\widehat\beta")
    assert set(changed) == {"kkt-stationary"}


def test_the_variable_of_an_integral_is_not_the_design():
    entry, _ = checked("spline-first-order", r"\lambda\int f''h''", r"\lambda\int_0^1f''(x)h''(x)\,dx")
    assert entry.verdict in ("proved", "supported")
