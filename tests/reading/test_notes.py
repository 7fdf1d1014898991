"""Notes with no catalogue, as a user meets them."""

import json
from pathlib import Path

import pytest

import checks
from checks.checking.replay import replay
from checks.options import Options
from checks.reading.footprint import footprint

EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "shrinkage.md"


def test_the_example_of_the_readme(tmp_path):
    result = checks.check(EXAMPLE)
    (refuted,) = (entry for entry in result.claims if entry.verdict == "refuted")
    (suspect,) = (finding for finding in result.findings if finding.kind == "suspect")
    assert (result.status, refuted.id, refuted.witness["kind"]) == (1, "line-9", "exact")
    assert (suspect.line, suspect.repair["verdict"]) == (20, "supported")
    assert suspect.witness["sides"][0] != suspect.witness["sides"][1]
    saved = tmp_path / "result.json"
    saved.write_text(json.dumps(result.as_json()))
    assert replay(saved, Options()).counts["refuted"] == 1


def test_a_sentence_that_was_not_understood_keeps_a_suspect_from_being_refuted(tmp_path):
    verdicts = []
    for aside in ("", "Assume that the data are suitably normalised. "):
        path = tmp_path / "notes.md"
        path.write_text(rf"Let $a>0$. {aside}Then $$(a+1)^2=a^2+3a+1.$$")
        result = checks.check(path)
        verdicts += [entry.verdict for entry in result.claims] + [finding.kind for finding in result.findings]
    assert verdicts == ["refuted", "suspect"]


def test_a_convention_that_was_guessed_is_shown(tmp_path):
    path = tmp_path / "notes.md"
    path.write_text(r"Then $$x^\top Sy=y^\top Sx.$$")
    (entry,) = checks.check(path).claims
    assert (entry.verdict, entry.assuming) == ("supported", [r"S\succ0"])


def test_a_footprint_follows_the_scope_and_not_the_place(read):
    claim = r"Then $$u^2=4v^2.$$"
    plain, moved, redefined = (
        footprint(read(text)[-1])
        for text in (f"Put $u=2v$. {claim}", f"\n\n\nPut $u=2v$.\n{claim}", f"Put $u=3v$. {claim}")
    )
    assert plain == moved != redefined


def checked(tmp_path, text):
    (path := tmp_path / "notes.md").write_text(text)
    return checks.check(path)


@pytest.mark.parametrize(
    ("text", "guess"),
    [
        (r"Then $$\sqrt{u^2}+v=u+v.$$", "positive"),
        (r"Suppose $\|z\|\le\|w\|$. Then $$t\|z\|\le t\|w\|+\|z-w\|.$$", "positive"),
        (
            r"Consider $$\min_b\|y-Ab\|^2+\|b\|_1.$$ Then $$\|y-A\hat b\|^2+\|\hat b\|_1\le\|y-Ab_0\|^2+\|b_0\|_1.$$",
            "solves the problem",
        ),
        (
            r"Suppose $\mathbb P(\|\xi\|\ge s)\le e^{-s}$. Then $$\langle\xi,v\rangle\le s\|v\|.$$",
            "event",
        ),
        (r"We know $A_n\to a^2$. Hence $$3A_n+1\to3a^2+1.$$", "as if they were exact"),
    ],
)
def test_what_a_step_takes_for_granted_is_shown(tmp_path, text, guess):
    assert any(guess in each for each in checked(tmp_path, text).claims[-1].assuming)


def test_a_step_that_takes_nothing_for_granted_shows_nothing(tmp_path):
    (entry,) = checked(tmp_path, r"Suppose $\|z\|\le\|w\|$. Then $$\|z+v\|\le\|w\|+\|v\|.$$").claims
    assert (entry.verdict, entry.assuming) == ("supported", [])


def test_an_implication_between_chances_is_searched(tmp_path):
    text = r"- $\mathbb P(U\ge V)=%s\implies\mathbb E[U]\ge\mathbb E[V]$"
    assert [entry.verdict in ("proved", "supported") for entry in checked(tmp_path, text % 1).claims] == [True]
    (finding,) = checked(tmp_path, text % "1/2").findings
    assert (finding.kind, finding.witness["kind"]) == ("suspect", "exact")


def test_the_alarm_is_at_the_proof_where_only_a_change_there_helps(tmp_path):
    text = "**Theorem.** We have $$R=a^2+2ab+b^2+c.$$\n\n**Proof.** We find $$R=(a+b)^3+c.$$"
    assert [each.line for each in checked(tmp_path, text).findings if each.kind == "suspect"] == [3]
