"""Notes with no catalogue, as a user meets them."""

import json
from pathlib import Path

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
