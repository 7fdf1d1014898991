import json

import pytest
from running import toy

from checks.running.tasks import Search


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


def test_a_hypothesis_that_the_proof_does_without_is_not_searched(lemmacheck, folder, monkeypatch):
    arguments = toy.write(folder)
    search = Search.run

    def only_for_the_ratio(task):
        assert task.problem.statement.hypotheses or task.problem.host != "tangent"
        return search(task)

    monkeypatch.setattr(Search, "run", only_for_the_ratio)
    result = audited(lemmacheck, *arguments, "--only=tangent", "--only=ratio", "--effort=quick")
    assert {row["claim"]: row["needed"] for row in result["hypotheses"]} == {"tangent": False, "ratio": True}
