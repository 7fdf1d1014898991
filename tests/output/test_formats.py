from dataclasses import fields, replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

from checks.output import github, junit, tally, terminal, text
from checks.output.symbols import in_words, readable, step_in_words
from checks.results import Entry, Finding, Result

WITNESS = {
    "kind": "exact",
    "model": "numbers",
    "parameters": {},
    "values": {r"\delta_n": "1", "t": "2"},
    "link": "b<c",
    "span": [2, 5],
    "sides": ["2", "9/5"],
}
AWKWARD = "a\x1b[2J\x00\x9b\u202e\ud800\uffff]]><&\r\n::error::b\u2028%0A"


def refuted(**changes):
    return Entry("young", "refuted", "notes.md", 3, 7, **{"formula": "a<b<c", "witness": WITNESS} | changes)


def shown(*claims, findings=(), **options):
    return text.joined(text.lines(Result(claims=list(claims), findings=list(findings)), **options))


def awkward():
    witness = WITNESS | {"values": {AWKWARD: AWKWARD}, "link": AWKWARD}
    entry = Entry(AWKWARD, "refuted", AWKWARD, 1, 1, AWKWARD, witness=witness, message=AWKWARD)
    return Result(claims=[entry], findings=[Finding("unchecked", None, AWKWARD, AWKWARD, 2, 1)])


def test_a_diagnostic():
    assert shown(refuted(breaks=["final"], repair={"formula": "a<b<2c", "verdict": "proved"})) == (
        "notes.md:3:7 refuted young\n"
        "  a<b<c\n"
        "    ^^^\n"
        "  at δₙ = 1, t = 2: the left side is 2, the right side 9/5 (exact)\n"
        "  suggested: a<b<2c (proved)\n"
        "  no longer follows: final\n"
        "\n"
        "1 claim: 1 refuted\n"
    )


def test_carets_follow_a_formula_over_lines_and_are_left_out_after_macros():
    assert "  a < a<b<c\n        ^^^\n" in shown(refuted(formula="a\n\t< a<b<c"))
    assert "  a<\\mine\n  fails in: b<c\n" in shown(refuted(formula=r"a<\mine"))


def test_a_long_witness_is_folded_between_its_values():
    lines = shown(refuted(witness=WITNESS | {"values": dict.fromkeys("uvw", str(tuple(range(20))))})).splitlines()
    assert [line[:10] for line in lines[3:7]] == ["  at u = (", "    v = (0", "    w = (0", "    the le"]


def test_a_repair_of_a_long_formula_is_marked_and_cut_short():
    old = "a+" * 50 + "2b" + "+c" * 50
    lines = shown(refuted(formula=old, repair={"formula": old.replace("2", "34"), "verdict": "proved"})).splitlines()
    suggested, carets = lines[-4:-2]
    assert suggested.startswith("  suggested: ... a+") and len(suggested) < 110
    assert carets == " " * suggested.index("34") + "^^"


def test_a_family_is_explained():
    assert "no constant works" in shown(refuted(witness=WITNESS | {"kind": "family"}))


def test_failures_come_first_and_floods_are_counted():
    claims = [Entry("fine", "proved", "n.md"), Entry("open", "undecided", "n.md"), refuted()]
    flood = [Finding("unchecked", None, f"x<{k}", "n.md", k, 1) for k in range(50)]
    output = shown(*claims, findings=flood)
    assert output.index("young") < output.index("open") < output.index("x<0")
    assert "fine" not in output and "x<3" not in output and "47 more" in output
    assert output.endswith("3 claims: 1 refuted, 1 undecided, 1 proved; 50 findings\n")
    assert "x<49" in shown(*claims, findings=flood, verbose=True)


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"\delta_n", "δₙ"),
        (r"\lambda_{10}", "λ₁₀"),
        (r"\|\Delta\|_n", "‖Δ‖ₙ"),
        (r"\mathcal F^*", "F*"),
        (r"\widehat\beta", "β̂"),
        (r"\ell", "ℓ"),
        ("K_d", "K_d"),
        (r"\frac{a+1}{2b}\le\frac12x^{2}", "(a+1)/(2b) ≤ (1/2)x²"),
        (r"e^{-t}\sqrt{d K}", "e^(-t)√(dK)"),
        (r"\begin{pmatrix}1&2\\3&4\end{pmatrix}", "(1, 2; 3, 4)"),
        (r"\underline\alpha", r"\underline\alpha"),
    ],
)
def test_symbols(latex, expected):
    assert readable(latex) == expected


def test_no_control_character_reaches_a_terminal():
    assert text.joined(text.lines(awkward())).replace("\n", "").isprintable()


def test_junit():
    claims = [refuted(), Entry("b", "missing", "notes.md", message="gone"), Entry("c", "proved", "other.md")]
    root = ElementTree.fromstring(junit.render(Result(claims=claims)))
    assert [root.get(count) for count in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert [(suite.get("name"), len(suite)) for suite in root] == [("notes.md", 2), ("other.md", 1)]
    assert "δₙ = 1" in root.find(".//testcase[@name='young']/failure").text
    assert "]]><&" in ElementTree.fromstring(junit.render(awkward())).find(".//failure").text


def test_github(monkeypatch, tmp_path):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    entry = Entry("a", "undecided", str(tmp_path / "x,y:z.md"), 3, 7, "50%", message="why")
    result = Result(claims=[Entry("b", "proved"), entry], findings=[Finding("gap", "b", "so", entry.file, 4, 1)])
    assert github.render(result).splitlines() == [
        "::error file=x%2Cy%3Az.md,line=3,col=7,title=undecided a::50%25%0Awhy",
        "::warning file=x%2Cy%3Az.md,line=4,col=1,title=gap b::so",
        "2 claims: 1 undecided, 1 proved; 1 finding",
    ]


def read_notes(strict=False):
    repair = {"formula": "a<b<2c", "verdict": "proved"}
    suspect = Finding("suspect", None, "it fails", "n.md", 9, 1, WITNESS, repair, "a<b<c", "Lemma 2")
    lost = [Finding("unchecked", None, "why", "n.md", k, 1, formula="f=g", cause="rare") for k in range(2)]
    lost += [replace(lost[0], cause="common", unlock="lemmacheck: assume x>0")] * 300
    claims = [Entry("line-1", "proved", "n.md"), Entry("line-2", "proved", "n.md", assuming=["n>1"])]
    return Result(claims=claims, findings=[*lost, suspect], strict=strict)


def test_suspects_and_causes():
    output = text.joined(text.lines(read_notes()))
    assert output.startswith("n.md:9:1 suspect (Lemma 2)\n  a<b<c\n    ^^^\n  it fails\n  at δₙ = 1")
    assert "suggested: a<b<2c" in output and len(output.splitlines()) < 20
    assert output.index("300  common") < output.index("lemmacheck: assume x>0") < output.index("2  rare")
    assert output.endswith(
        "305 assertions: 2 hold (1 proved, 1 proved with an added hypothesis), 0 refuted, 1 suspect, 302 not followed\n"
    )


@pytest.mark.parametrize(("strict", "status", "level"), [(False, 0, "::warning"), (True, 3, "::error")])
def test_a_suspect_fails_only_a_strict_run(strict, status, level):
    result = read_notes(strict)
    assert result.status == status
    assert [line.split()[0] for line in github.render(result).splitlines()] == [level, *["::notice"] * 3, "305"]
    root = ElementTree.fromstring(junit.render(result))
    assert (root.get("errors"), root.get("skipped")) == (("1", "0") if strict else ("0", "1"))
    assert root.find(".//property").get("value") == "n>1"


def test_a_review_counts_a_suspect_once():
    result = read_notes()
    result.claims.append(Entry("line-9", "undecided", "n.md", 9, 4, "a<b<c", message="it fails"))
    assert tally.summary(result) == tally.summary(read_notes())


def test_a_long_run_tells_of_a_refutation_before_it_ends(monkeypatch, capsys):
    monkeypatch.setattr(terminal, "_PATIENCE", 0)
    with terminal.Watcher() as watcher:
        watcher.found(list(text.diagnostic(refuted())))
        for done in (1, 2):
            watcher.progress(done, 3)
    assert capsys.readouterr() == ("", "found: notes.md:3:7 refuted young\n")


def test_claims_lost_at_one_place_are_shown_once():
    lost = [Entry(name, "missing", "n.md", 4, 1, message="gone") for name in "ab"]
    assert shown(*lost).startswith("n.md:4:1 missing a, b\n  gone\n\n2 claims")


def test_a_worked_example():
    steps = [("take", r"$\delta_n=\frac12$"), ("take", "$t=4$"), ("left", r"$\delta_n\sqrt{t}=1$"), ("right", "$0$")]
    witness = WITNESS | {"worked": [{"role": role, "text": words} for role, words in steps]}
    assert "  take δₙ = 1/2, t = 4\n  left side δₙ√t = 1\n  right side 0\n" in shown(refuted(witness=witness))


def test_github_from_a_folder_of_the_repository(monkeypatch, tmp_path):
    for name in (".git", "notes"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / "notes")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary"))
    result = Result(claims=[*(Entry(str(k), "undecided", "n.md", k) for k in range(12)), refuted()])
    assert github.render(result).startswith("::error file=notes/notes.md,line=3,col=7,title=refuted young")
    github.write_job_summary(result)
    summary = (tmp_path / "summary").read_text("utf-8")
    assert summary.startswith("### lemmacheck: the text has an error") and "`11`" in summary


def test_a_document_cannot_start_a_workflow_command():
    lines = github.render(awkward()).splitlines()
    assert [line.split()[0] for line in lines] == ["::error", "::notice", "1"]
    assert all(line.split("::")[1].count(",") == 3 for line in lines[:2])
    assert text.joined(["  ::error::a", "b ##[error]c"]) == "  : :error::a\nb ## [error]c\n"


def test_every_field_of_the_json_is_documented():
    page = (Path(__file__).parents[2] / "docs" / "results.md").read_text("utf-8")
    names = [each.name for kind in (Entry, Finding) for each in fields(kind)]
    assert [name for name in (*names, *WITNESS) if f"`{name}`" not in page] == []


@pytest.mark.parametrize(
    ("hypothesis", "words"),
    [
        (r"\operatorname{has-nearest-points}(S)", "S has nearest points"),
        (r"\operatorname{convex}(H)\land\operatorname{closed}(H)", "H is convex ∧ H is closed"),
        (r"\operatorname{continuous}((f,f'))", "f and f' are continuous"),
        (r"\operatorname{has-a-minimiser}((f\mapsto J(f,c)))\implies a=b", "f ↦ J(f, c) has a minimiser ⇒ a = b"),
        (r"\operatorname{convex}((A-B)+(C-D))", "(A-B)+(C-D) is convex"),
        (r"\operatorname{solves}(a,z)", "solves(a, z)"),
        (r"\operatorname{nonempty}(\{f:f\le1,g\le1\})", "{f:f ≤ 1, g ≤ 1} is nonempty"),
        (r"\operatorname{size}(L)\le2", "size(L) ≤ 2"),
    ],
)
def test_a_property_is_put_into_words(hypothesis, words):
    assert readable(in_words(hypothesis)) == words


def test_a_step_of_a_proof_says_each_range_once_and_names_a_family_by_its_letter():
    ranges = r"\forall i,j;1\le i\le n,\ 1\le j\le n:"
    again = r"i\in\mathbb Z\cap[1,n]\land j\in\mathbb Z\cap[1,m]\implies "
    assert step_in_words(rf"\({ranges}{again.replace('1,m', '1,n')}a=F(x_\cdot)\)") == rf"\({ranges}a=F(x)\)"
    assert again in step_in_words(rf"\({ranges}{again}a=b\)")
