import json
import subprocess

import pytest

from theorems.catalogue import catalogue

CLAIM = "<!-- lemmacheck: given {} -->\n${}$\n"


@pytest.fixture
def notes(folder):
    (folder / "notes.md").write_bytes(catalogue.statements.read_bytes())
    return folder / "notes.md"


def reviewed(lemmacheck, *arguments):
    status, out, _ = lemmacheck("review", *arguments, "--format=json")
    return status, json.loads(out)


@pytest.mark.parametrize(
    ("constant", "verdict", "change", "status"),
    [("9", "supported", "stronger", 0), ("32", "proved", "weaker", 0), (r"\tfrac32", "refuted", "stronger", 1)],
)
def test_constant_of_the_tail_bound(lemmacheck, notes, constant, verdict, change, status):
    edit = "--replace", r"\ge16t", rf"\ge{constant}t"
    found, result = reviewed(lemmacheck, notes, *edit, "--only=integrand-tail", "--effort=quick")
    entries = {entry["id"]: entry for entry in result["claims"]}
    assert (found, entries["error-tail-bound"]["verdict"], entries["error-tail-bound"]["change"]) == (
        status,
        verdict,
        change,
    )
    assert entries["integrand-tail"]["change"] is None
    assert "integrand-tail" in {finding["claim"] for finding in result["findings"]}
    assert notes.read_bytes() == catalogue.statements.read_bytes()


@pytest.mark.parametrize(
    ("old", "new", "change", "effect"),
    [
        (("x>0", r"2x\le x^2+1"), ("x>0", r"x\le(x^2+1)/2"), "equivalent", "is harmless"),
        (("x>0", r"2x\le x^2+1"), ("x>0", r"x^2+1\geq 2x"), "equivalent", "is harmless"),
        (("x>0", r"2x\le x^2+1"), ("x>0", r"2x\le x^2+2"), "weaker", "is harmless"),
        (("x>0", r"2x\le x^2+1"), ("x>0", r"2x\le x^2/2+2"), "incomparable", "is harmless"),
        (("x>0", r"2x\le x^2+1"), ("x>0", r"2x<x^2+1"), "stronger", "introduces an error"),
        (("x>0", r"3x\le x^2+1"), ("x>0", r"2x\le x^2+1"), "weaker", "fixes an error"),
        (("x>1", r"2x\le x^2+1"), ("x>0", r"2x\le x^2+1"), "stronger", "is harmless"),
    ],
)
def test_strength_is_decided_on_the_formulas(lemmacheck, folder, old, new, change, effect):
    (folder / "old.md").write_text(CLAIM.format(*old))
    (folder / "new.md").write_text("A new first line.\n\n" + CLAIM.format(*new))
    (entry,) = reviewed(lemmacheck, "old.md", "new.md")[1]["claims"]
    assert (entry["change"], entry["effect"]) == (change, effect)


def test_changed_relation_that_nothing_covers_is_undecided(lemmacheck, folder):
    (folder / "notes.md").write_text("We have $a<b$ and $c<d$.\n")
    status, result = reviewed(lemmacheck, "notes.md", "--replace", "c<d", "c>d")
    assert (status, [entry["formula"] for entry in result["claims"]]) == (3, ["c>d"])


def test_git_revision_includes_the_files_as_they_were(lemmacheck, folder):
    (folder / "main.tex").write_text("\\input{part}\n")
    (folder / "part.tex").write_text("% lemmacheck: check\n$1+1=3$\n")
    for command in (["init", "-q"], ["add", "main.tex", "part.tex"], ["commit", "-qm", "Start"]):
        subprocess.run(["git", "-c", "user.name=test", "-c", "user.email=test@example.org", *command], check=True)
    (folder / "part.tex").write_text("% lemmacheck: check\n$1+1=2$\n")
    status, result = reviewed(lemmacheck, "main.tex", "--base", "HEAD")
    assert (status, result["claims"][0]["effect"]) == (0, "fixes an error")
    status, _, message = lemmacheck("review", "main.tex", "--base", "nowhere")
    assert status == 2
    assert "git says" in message


def test_replacement_has_to_name_one_place(lemmacheck, notes):
    status, _, message = lemmacheck("review", notes, "--replace", r"\sigma", "s")
    assert status == 2
    assert "give enough of it to name one place" in message


def test_comment_keeps_the_document_s_text_in_code(lemmacheck, folder):
    (folder / "notes.md").write_text(CLAIM.format("x>0", "x>0"))
    _, out, _ = lemmacheck("review", "notes.md", "--replace", "$x>0$", r"$x>\text{~~~ <b>@all}$", "--format=markdown")
    outside = "".join(out.split("```")[::2])
    assert "@all" in out
    assert "@all" not in outside
