"""Relations that an author adds are judged in the scope where they stand, with no comment."""

import json
from pathlib import Path

import pytest
from catalogue.editing import NOTES, edited

from checks.checking.plan import make_plan
from checks.checking.verdicts import judge_cases
from checks.options import Options
from checks.output.witness import steps

EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "wide_radius.py"
THEOREM = "Let $\\mathcal F^*$ be star-shaped", "Theorem 5. Let $\\mathcal F^*$ be star-shaped"
RATIO, LAST = r"That makes $r=2\sigma$ admissible.", "$1-\\eta$."
TAIL = (
    r"Under the hypotheses of Theorem 5, $P(\|\widehat f-f^*\|_n\ge{}\delta_n)\le\exp\{{-n\delta_n^2/(2\sigma^2)\}}$."
)
LASSO = (
    r"Fix $\lambda>0$, and let $\widehat\beta$ minimise $\|Y-X\beta\|_2^2+\lambda\|\beta\|_1$. "
    r"Then $\lambda\|\widehat\beta\|_1{}\|Y\|_2^2$."
)

ISOTONIC = "## Isotonic regression\n\nThe class is a convex cone. "
FLAT = ISOTONIC + r"If the truth is constant, then $\mathbb E\|\widehat f-f^*\|_n^2\le\sigma^2({}+\log n)/n$."
RISING = ISOTONIC + r"Thus $\mathbb E\|\widehat f-f^*\|_n^2\le\sigma^2(1+\log n)/n$."


def added(after, remark):
    """Its verdict, with all but the first set of models left out to save time."""
    plan = make_plan(edited(*THEOREM, after, f"{after}\n\n{remark}\n"), Options())
    (case,) = (case for case in plan.cases if not case.claim)
    case.variants = [each for each in case.variants if each.case.steps is not None]
    judge_cases([[case]], Options(effort="quick", jobs=1))
    return case.entry


@pytest.mark.parametrize(
    ("after", "remark", "verdicts"),
    [
        (RATIO, r"For every $r>0$ we have $\mathcal G_n(2r)\le2\mathcal G_n(r)$.", {"supported", "proved"}),
        (RATIO, r"For every $r>0$ we have $\mathcal G_n(2r)\le1.9\mathcal G_n(r)$.", {"refuted"}),
        (LAST, "## More\n\n" + TAIL.format(4), {"supported", "proved"}),
        (LAST, "## More\n\n" + TAIL.format(r"\frac12"), {"refuted"}),
        (
            LAST,
            "## More\n\n<!-- lemmacheck: given \\delta>0 --> $\\mathcal G_n(\\delta)\\le\\delta$",
            {"supported", "proved"},
        ),
        ("Nothing is lost when $r=0$.", LASSO.format(r"\le"), {"supported", "proved"}),
        ("Nothing is lost when $r=0$.", LASSO.format(r"\ge"), {"refuted"}),
        (LAST, ISOTONIC + r"Thus $\langle Y-\widehat f,\widehat f\rangle=0$.", {"supported"}),
        (LAST, ISOTONIC + r"Thus $\langle Y-\widehat f,f^*\rangle=0$.", {"refuted"}),
        (LAST, FLAT.format(1), {"supported"}),
        (LAST, FLAT.format(0.9), {"refuted"}),
        (LAST, RISING, {"refuted"}),
    ],
)
def test_remark_is_judged_in_its_scope(after, remark, verdicts):
    entry = added(after, remark)
    assert entry.verdict in verdicts
    if entry.witness:
        (left,) = steps(entry.witness, "left")
        assert not any(word in left for word in ("nearest", r"\sup", r"\arg"))


def test_no_refutation_rests_on_words_that_were_not_read():
    entry = added(RATIO, r"If the class is conical, then $\mathcal G_n(2r)=2\mathcal G_n(r)$.")
    assert (entry.verdict, '"conical"' in entry.message) == ("undecided", True)


def test_no_pass_rests_on_a_hypothesis_that_the_remark_does_without():
    entry = added(RATIO, r"For any class and every $r>0$ we have $\mathcal G_n(2r)\le2\mathcal G_n(r)$.")
    assert (entry.verdict, "star-shaped" in entry.message) == ("undecided", True)


@pytest.mark.parametrize(
    ("given", "formula", "verdicts"),
    [
        ("j^2>0", r"j^2k^2\ge j^2k", {"undecided"}),
        (r"k\in\mathbb R", r"k^2\ge k", {"refuted"}),
        (r"k\in\mathbb N", r"k^2\ge k", {"proved"}),
        (r"r>0; k>0", r"\mathcal G_n(kr)\le k\mathcal G_n(r)", {"undecided"}),
    ],
)
def test_a_verdict_in_an_inherited_scope_survives_its_guesses(given, formula, verdicts):
    entry = added(RATIO, f"<!-- lemmacheck: given {given} --> ${formula}$")
    assert entry.verdict in verdicts
    assert "scope" in entry.source
    assert ("is `k` whole?" in entry.message) == (entry.verdict == "undecided")


def test_a_real_number_does_not_inherit_that_its_letter_is_whole():
    entry = added(RATIO, r"<!-- lemmacheck: given n\in\mathbb R --> $n^2\ge n$")
    assert entry.verdict in ("refuted", "undecided")


def test_refuted_remark_replays(lemmacheck, folder):
    (folder / "notes.md").write_text(NOTES.replace(RATIO, RATIO + r" So $\mathcal G_n(r)\le r/2$."), "utf-8")
    line = NOTES[: NOTES.index(RATIO)].count("\n") + 1
    assert (
        lemmacheck("check", "notes.md", f"--only=line-{line}", "--effort=quick", "--format=json", "-o", "r.json")[0]
        == 1
    )
    assert lemmacheck("replay", "r.json")[0] == 1


@pytest.mark.parametrize(("least", "verdict"), [("2", "proved"), ("1.9", "refuted")])
def test_the_added_claim_of_the_docs(lemmacheck, folder, least, verdict):
    claim = EXAMPLE.read_text("utf-8").partition("wide_radius = ")[2].partition("\n\n")[0]
    assert claim in (EXAMPLE.parents[1] / "catalogues.md").read_text("utf-8")
    remark = rf" Moreover $\sigma\mathcal G_n(r)\le r^2/2$ for all $r\ge{least}\sigma$."
    (folder / "notes.md").write_text(NOTES.replace(RATIO, RATIO + remark), "utf-8")
    _, out, _ = lemmacheck("check", "notes.md", "--only=wide-radius", "--catalogue", EXAMPLE, "--format=json")
    assert [entry["verdict"] for entry in json.loads(out)["claims"]] == [verdict]


def test_the_hypotheses_of_a_remark_are_in_the_authors_symbols():
    hypotheses = added(LAST, "## More\n\n" + TAIL.format(4)).hypotheses
    assert r"\sigma\mathcal G_n(\delta_n)\le\frac{\delta_n^2}{2}" in hypotheses
    assert not any("width" in each for each in hypotheses)
