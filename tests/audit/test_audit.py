import json

import pytest
from running import toy

from checks.audit.probes import Mutants
from checks.checking.cases import standalone_case
from checks.checking.recipes import STATEMENT, Recipe
from checks.checking.variations import Variations


def audited(lemmacheck, *arguments):
    status, out, _ = lemmacheck("audit", *arguments, "--format=json")
    assert status == 0
    return json.loads(out)


@pytest.mark.slow
def test_best_constant_of_the_tail_bound(lemmacheck):
    result = audited(lemmacheck, "--only=error-tail-bound")
    (row,) = (row for row in result["constants"] if row["stated"] == 16)
    assert (row["refuted_at"], row["holds_at"]) == (2.2, 2.25)
    assert "slack" in {finding["kind"] for finding in result["findings"]}
    needed = {row["hypothesis"] for row in result["hypotheses"] if row["witness"]}
    assert {"star-shaped", r"t\ge\delta_n"} <= needed


def test_mutants_constants_and_hypotheses_of_an_annotated_claim(lemmacheck, folder):
    (folder / "notes.md").write_text("<!-- lemmacheck: given x>0; x<100 -->\n$x+1/x\\ge2$\n")
    result = audited(lemmacheck, "notes.md")
    mutants = result["mutants"]
    assert mutants["refuted"] >= 5
    assert mutants["proved"] >= 1
    assert mutants["total"] == mutants["refuted"] + mutants["proved"]
    assert [(row["stated"], row["holds_at"]) for row in result["constants"]] == [(2, 2)]
    assert not result["findings"]
    assert {row["hypothesis"]: row["needed"] for row in result["hypotheses"]} == {"x>0": True, "x<100": False}
    assert "mutants:" in lemmacheck("audit", "notes.md")[1]


def test_a_hypothesis_that_the_proof_does_without_is_not_searched(lemmacheck, folder):
    result = audited(lemmacheck, *toy.write(folder), "--only=tangent", "--only=ratio", "--effort=quick")
    found = {row["claim"]: (row["needed"], row["without"]) for row in result["hypotheses"]}
    assert found == {"tangent": (False, "proved"), "ratio": (True, "refuted")}


def test_a_hypothesis_that_every_instance_meets_is_not_said_to_be_unneeded(lemmacheck):
    _, out, _ = lemmacheck("audit", "--only=parseval", "--effort=quick")
    assert r"parseval: our instances cannot test it without T\ge1" in out


def test_an_abandoned_part_is_reported(lemmacheck, folder, monkeypatch):
    monkeypatch.setattr(Mutants, "run", lambda _: 1 / 0)
    result = audited(lemmacheck, *toy.write(folder), "--only=tangent", "--effort=quick")
    assert result["mutants"]["undecided"] == result["mutants"]["total"] > 0
    assert "its audit was abandoned" in result["findings"][0]["message"]


def test_a_family_is_not_tried_on_a_change_that_has_lost_its_constant():
    case = standalone_case("claim", r"x^2\le Cx", ["x>1", r"C\text{ is a constant}"])
    variations = Variations(Recipe.of(case, {}), STATEMENT, 0, "quick")
    assert variations.evidence(case).witness["kind"] == "family"
    assert variations.evidence(standalone_case("claim", r"x^2\le x", ["x>1"])).witness["kind"] == "exact"
