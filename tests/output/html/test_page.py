import re
import shlex
from pathlib import Path

import pytest
from output.html.sample import FALSE, HOSTILE, STATEMENTS, parsed

from checks.checking.check import Run
from checks.checking.plan import Plan
from checks.documents.read import parse_document
from checks.inputs import read_inputs
from checks.options import Options
from checks.output.html.mathml import LONGEST, math
from checks.output.html.page import render
from checks.results import Entry, Finding, Result


def page_of(run, audit=None):
    """Every page is well formed, and each of its links leads to one place in it."""
    page = parsed(render(run, audit))
    ids = [each.attributes["id"] for each in page.walk() if "id" in each.attributes]
    assert len(ids) == len(set(ids))
    assert {link.attributes["href"] for link in page.all("a")} <= {f"#{name}" for name in (*ids, "page:closed")}
    return page


def mark(page, anchor):
    return page.one("data-mark", anchor)


def chips(element, heading):
    siblings = [each for each in element.children if not isinstance(each, str)]
    listed = next(siblings[k + 1] for k, each in enumerate(siblings) if each.text.startswith(heading))
    return [chip.text for chip in listed.all("chip")]


def test_each_claim_is_marked_in_words_at_its_own_place(checked):
    run = checked({"notes.md": FALSE})
    page = page_of(run)
    verdicts = {entry.id: entry.verdict for entry in run.result.claims}
    assert (verdicts["lower"], verdicts["upper"], verdicts["above-one"]) == ("refuted", "supported", "proved")
    assert {name: mark(page, name).text.split()[0] for name in verdicts} == verdicts
    assert mark(page, "lower").parent is mark(page, "upper").parent
    assert mark(page, "above-one").parent.parent.text == "y>1proved"
    assert [each.text for each in page.all("sentence")] == ["The square is not always the larger."]
    assert "this is false" in page.one("id", "not-larger").text


def test_a_refutation_leads_the_page_with_its_witness_and_repair(checked):
    run = checked({"notes.md": FALSE})
    entry = next(entry for entry in run.result.claims if entry.id == "lower")
    entry.repair = {"formula": r"2x\le y", "verdict": "proved", "replaces": r"3x\le y"}
    page = page_of(run)
    for place in (page.one("id", "page:summary").all("refutation")[0], page.one("id", "lower")):
        assert "Left side" in place.text and "Right side" in place.text
        assert [
            each.text for each in place.all("repair")[0].all("display")[0].walk() if "data-marked" in each.attributes
        ] == ["2"]
        assert "2x≤y" in place.all("repair")[0].text and "notes.md:7:3" in place.text
    assert "rests on lower" in page.one("id", "page:summary").text


def test_proofs_facts_and_dependencies(checked):
    page = page_of(checked({"notes.md": STATEMENTS}))
    lower = page.one("id", "lower")
    assert lower.all("chain")[0].all("math") and "\\(" not in lower.text
    assert "a2≥0" in lower.all("facts")[0].text
    assert chips(lower, "Used by") == ["proved halved"] and chips(page.one("id", "halved"), "Uses") == ["proved lower"]
    assert page.one("data-from", "lower").attributes["data-to"] == "halved"
    assert len(page.all("node")) + len(page.all("alone")[0].all("chip")) == 5


def test_hypotheses_and_definitions_name_their_readers(checked):
    page = page_of(checked({"notes.md": STATEMENTS}))
    assert (mark(page, "formula:positive").text, mark(page, "formula:square").text) == ("hypothesis", "definition")
    assert "proved not-larger" in chips(page.one("id", "formula:positive"), "Read by 5 claims")
    assert "proved not-larger" not in chips(page.one("id", "formula:square"), "Read by 4 claims")


@pytest.mark.parametrize("padding", ["", "Words. " * 50])
def test_a_missing_claim_stands_where_it_was_expected(padding, checked):
    """With very long lines, each is a paragraph."""
    text = STATEMENTS.replace("Then $y>1$ [above-one] holds.\n", "").replace("Let", padding + "Let")
    page = page_of(checked({"notes.md": text}))
    (box,) = page.all("absent")
    assert [each.text for each in (*box.all("tag"), *box.all("pre"))] == ["missing above-one", "y>1"]
    assert "Let" in box.parent.text and ("Both links" in box.parent.text) == (not padding)


def test_a_figure_that_fails_costs_only_itself(checked):
    page = page_of(checked({"notes.md": STATEMENTS}))
    assert "<i>A line</i>" in page.one("id", "lower").all("figure")[0].text
    assert "cannot be drawn" in page.one("id", "upper").text


def test_several_documents_keep_their_claims_apart(checked):
    page = page_of(checked({"true.md": STATEMENTS, "false.md": FALSE}))
    assert (mark(page, "lower").text, mark(page, "lower.2").text) == ("proved lower", "refuted lower")
    assert page.one("id", "halved.2").all("finding") and not page.one("id", "halved").all("finding")


def test_only_the_claims_asked_for_are_marked(checked):
    page = page_of(checked({"notes.md": STATEMENTS}, only=("halved",)))
    assert [tag.text for tag in page.all("tag") if "role" not in tag.attributes["class"]] == ["proved"]


def test_annotated_claims_need_no_catalogue(checked):
    text = "Unmarked $a$.\n\n<!-- lemmacheck: check -->\n$$x^2\\ge0$$\n\n```\n$c<d$\n```\n"
    page = page_of(checked({"paper.md": text}, catalogue=False))
    assert [tag.text for tag in page.all("tag")] == ["proved"]
    assert page.all("notes")[0].all("pre")[0].text == "$c<d$"


def test_a_claim_in_an_included_file_is_marked_there(checked, tmp_path):
    (tmp_path / "a.tex").write_text("% lemmacheck: check\n$x^2<0$\n")
    text = "Before $a$.\n\\input{a}\n% lemmacheck: check\n$x^2\\ge0$\n"
    page = page_of(checked({"main.tex": text}, catalogue=False))
    assert [each.text for each in page.all("formula")] == ["a", "x2<0refuted", "x2≥0proved"]


PAPER = r"""# Sums

Words apart.

**Lemma 1.** Take *any* $x>0$:

- first;
- second.

| a | $b$ |
|---|---|
|   | $c$ |

*Proof.* Here is one paragraph.

And another, which leads to

$$\begin{align}(x+1)^2&=x^2+2x+1\\&=x^2+3x+1&&\text{(by magic)}\end{align}$$

So it ends. ∎
"""


def written_result():
    witness = {"kind": "numerical", "values": {"x": "2"}, "link": "", "sides": ["9", "11"]}
    repair = {"formula": "x^2+2x+1=x^2+2x+1", "verdict": "supported"}
    suspect = Finding("suspect", None, "a slip", "p.md", 18, 35, witness, repair, "x^2+2x+1=x^2+3x+1")
    scope = {"scope": [{"text": "x>0", "origin": "stated", "place": "p.md:5:26"}]}
    holds = Entry("line-18", "proved", "p.md", 18, 16, title="proof of Lemma 1", assuming=["x<9"], source=scope)
    return Result(claims=[holds], findings=[suspect, Finding("unchecked", None, "why", "p.md", 5, 26, cause="unread")])


def test_the_page_is_the_authors_page():
    page = page_of(Run(written_result(), [Plan(parse_document(PAPER, Path("p.md")))]))
    (lemma,), (proof,) = page.all("theorem"), page.all("proof")
    assert [each.text for each in (*lemma.all("strong"), *lemma.all("em"))] == ["Lemma 1.", "any"]
    assert len(lemma.all("li")) == 2
    assert lemma.all("inline")[0].text == "x>0?" and "1 not followed: unread" in page.one("id", "page:summary").text
    assert [[cell.text.strip() for cell in row.all("td")] for row in lemma.all("tr")] == [["a", "b"], ["", "c"]]
    rows = [[each.text for each in (*row.all("aside"), *row.all("tag"))] for row in proof.all("row")]
    assert rows == [["(1)", "proved if"], ["(by magic)", "(2)", "suspect"]]
    assert all(words in page.one("id", "line-18").text for words in ("proof of Lemma 1", "x<9", "stated on line 5"))


def test_a_filter_keeps_the_theorem_and_the_words_before_a_formula():
    page = page_of(Run(written_result(), [Plan(parse_document(PAPER, Path("p.md")))]))
    hidden = [each.text.split()[0] for each in page.all("block") if "suspect" not in each.attributes["data-verdicts"]]
    assert hidden == ["Words", "So"]


def test_the_index_begins_with_the_worst_file():
    plans = [Plan(parse_document(text, Path(name))) for name, text in (("a.md", "Fine."), ("p.md", PAPER))]
    (index,) = page_of(Run(written_result(), plans)).all("index")
    assert [link.text for link in index.all("a")] == ["p.md", "a.md"]


def test_a_review_shows_both_texts(growth, folder, lemmacheck):
    (folder / "old.md").write_text(STATEMENTS)
    (folder / "new.md").write_text(FALSE.replace("harmless", "safe"))
    options = ["--catalogue=none", "--catalogue", growth, "--effort=quick", "--format=html"]
    status, output, _ = lemmacheck("review", "old.md", "new.md", *options)
    changes = parsed(output).one("id", "page:changes")
    assert status == 1 and "introduces an error" in changes.text
    for side, expected in (("old", ["2", "harmless:"]), ("new", ["3", "safe:"])):
        parts = (each for part in changes.all(side) for each in part.walk())
        assert [e.text for e in parts if "data-marked" in e.attributes or e.tag in ("del", "ins")] == expected


def test_a_report_is_not_read_as_notes(checked, tmp_path):
    Path("report.html").write_text(render(checked({"notes.md": STATEMENTS}), None), encoding="utf-8")
    assert [document.file for document in read_inputs(["."], Options()).documents] == ["notes.md"]


def test_an_audit_adds_constants(checked):
    row = {"claim": "lower", "stated": 2.0, "refuted_at": 2.0625, "holds_at": None, "formula": "2x", "file": "notes.md"}
    slack = Finding("slack", "lower", "it has room", "notes.md", 7, 3)
    run = checked({"notes.md": STATEMENTS})
    page = page_of(run, Result(findings=[slack], extra={"constants": [row]}))
    for place in ("page:constants", "lower"):
        assert [cell.text for cell in page.one("id", place).all("td")][-3:] == ["2", "2.0625", "–"]
    assert "it has room" in page.one("id", "page:summary").text
    assert "Constants" not in page_of(run).all("nav")[0].text


@pytest.mark.parametrize("name", ["it's $(a) <b>.md", "-x.md"])
def test_the_command_reproduces_the_verdict(name, checked, lemmacheck):
    page = page_of(checked({name: FALSE}, seed=3))
    program, *arguments = shlex.split(page.one("id", "lower").all("pre")[-1].text)
    assert program == "lemmacheck" and "--seed=3" in arguments
    status, output, _ = lemmacheck(*arguments)
    assert status == 1 and "refuted lower" in output


def test_the_command_line_writes_the_page(growth, folder, lemmacheck):
    (folder / "notes.md").write_text(STATEMENTS)
    status, _, _ = lemmacheck("report", "notes.md", "--catalogue", growth, "--audit", "--effort=quick", "-o", "a.html")
    page = parsed((folder / "a.html").read_text("utf-8"))
    assert status == 0 and "proved above-one" in page.one("id", "page:constants").text
    assert page.one("http-equiv", "Content-Security-Policy").attributes["content"].startswith("default-src 'none';")


@pytest.mark.parametrize("suffix", [".md", ".tex"])
def test_text_stays_text(suffix, checked):
    name = f'"><img src=x>{suffix}'
    source = HOSTILE if suffix == ".md" else HOSTILE.replace("<!--", "%").replace("-->", "")
    page = page_of(checked({name: source}, catalogue=False))
    assert len(page.all("script")) == 1 and not page.all("img") and not page.all("iframe")
    assert not any(re.match("on|src", attribute) for each in page.walk() for attribute in each.attributes)
    for text in (
        name,
        "7 * 7",
        "<img src=z>",
        "<script>document.title",
        "</math><script>",
        "<iframe src=x>",
    ):
        assert text in page.all("main")[0].text
    assert suffix == ".tex" or r"\href{javascript:" in page.all("latex")[0].text


@pytest.mark.parametrize(
    "latex", [r"\nonsense<b>", "x" * (LONGEST + 1), "\ud800"], ids=["unknown", "long", "surrogate"]
)
def test_what_cannot_be_rendered_is_shown_as_text(latex):
    assert parsed(math(latex)).all("code")[0].text == latex


@pytest.mark.parametrize(("opening", "closing"), [("{", "}"), ("x^{", "}"), (r"\sqrt", " x"), (r"\left(", r"\right)")])
def test_the_deepest_formula_is_survived(opening, closing):
    depth = LONGEST // len(opening + closing)
    assert re.match("<math>|<code", math(opening * depth + closing * depth))


def test_long_formulas_may_break_only_at_outer_relations():
    assert [each.text for each in parsed(math(r"a+b+c+d=\frac{e+f+g+h=i+j+k+l}2")).all("math")] == [
        "a+b+c+d",
        "=e+f+g+h=i+j+k+l2",
    ]
    assert len(parsed(math("r=2s")).all("math")) == 1
