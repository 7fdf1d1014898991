"""Everyday editing of a document that a catalogue applies to."""

import re
from pathlib import Path

import pytest

from checks.checking.check import check_documents
from checks.checking.plan import make_plan
from checks.documents.read import parse_document
from checks.errors import InputError
from checks.options import Options
from theorems.catalogue import catalogue

# The bundled statements as a reader would have them, with no labels.
NOTES = re.sub(r" \[[a-z][a-z0-9-]*\]", "", catalogue.statements.read_text("utf-8"))
RATIO = r"$\mathcal G_n(s)/s\le\mathcal G_n(r)/r$"


def edited(*changes, text=NOTES):
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return parse_document(text, Path("notes.md"))


def statements(document):
    """What each claim would be judged on, or its verdict if it cannot be."""
    cases = make_plan(document, Options()).cases
    return {case.entry.id: case.problem.statement if case.problem else case.entry.verdict for case in cases}


def checked(name, *changes):
    result = check_documents([edited(*changes)], Options(only=(name,), effort="quick")).result
    return result.claims[0], {finding.kind for finding in result.findings}


def section(title):
    return re.search(rf"## {title}\n.*?(?=\n## )", NOTES, re.DOTALL)[0]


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


def test_a_removed_section_costs_only_its_own_claims():
    found = statements(edited(section("How small a radius can be"), ""))
    lost = {name for name, statement in found.items() if statement == "missing"}
    assert lost == {"constant-lower", "half-normal", "radius-lower", "radius-lower-min"}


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


def test_new_relation_is_undecided_until_it_is_annotated(original):
    added = statements(edited("No class beats", "Also $x<x+1$. No class beats"))
    assert [added[name] for name in set(added) - set(original)] == ["undecided"]
    assert statements(edited("No class beats", "Also <!-- lemmacheck: ignore --> $x<x+1$. No class beats")) == original


@pytest.mark.parametrize(("factor", "verdict"), [("2", "supported"), ("1.9", "refuted")])
def test_new_lemma_inherits_the_notation(original, factor, verdict):
    lemma = rf"<!-- lemmacheck: given q>0 --> $\mathcal G_n(2q)\le{factor}\mathcal G_n(q)$. No class beats"
    (name,) = set(statements(edited("No class beats", lemma))) - set(original)
    entry, _ = checked(name, "No class beats", lemma)
    assert entry.verdict == verdict
    assert any("star-shaped" in hypothesis for hypothesis in entry.hypotheses)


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


def test_relations_are_only_unchecked_where_no_catalogue_applies():
    text = "We have $a<b$, and <!-- lemmacheck: given x>0 --> $x+1/x\\ge2$.\n"
    result = check_documents([edited(text=text)], Options()).result
    assert [entry.verdict for entry in result.claims] == ["proved"]
    assert [finding.kind for finding in result.findings] == ["unchecked"]


def test_a_comment_about_an_unknown_claim_is_refused():
    with pytest.raises(InputError, match=r"notes\.md:1:6: .* has a claim yong"):
        statements(edited(text="<!-- lemmacheck: drop yong -->\n" + NOTES))
