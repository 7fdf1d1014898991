import pytest

import checks
from theorems.catalogue import catalogue


@pytest.mark.parametrize(
    ("statement", "given", "repaired"),
    [
        (r"xy\le x^2/5+y^2", [], r"xy\le x^2/4+y^2"),
        (r"x^2>0", [], r"x^2\ge0"),
        (r"(a+b)^2=a^2-2ab+b^2", [], r"(a-b)^2=a^2-2ab+b^2"),
        (r"(a+b)^2=a^2+ab+b^2", [], r"(a+b)^2=a^2+2ab+b^2"),
        (r"\sum_{i=1}^ni=n(n+1)/3", [r"n\in\mathbb N"], r"\sum_{i=1}^ni=n(n+1)/2"),
    ],
)
def test_smallest_change_that_holds(statement, given, repaired):
    entry = checks.claim(statement, given)
    assert (entry.verdict, entry.repair["formula"], entry.repair["verdict"]) == ("refuted", repaired, "proved")


def test_a_changed_hypothesis_is_what_gets_repaired(folder):
    text = catalogue.statements.read_text("utf-8").replace(r"\delta\le1$ [constant-range]", r"\delta\le2$")
    (folder / "notes.md").write_text(text, "utf-8")
    (entry,) = checks.check("notes.md", only="constant-lower").claims
    assert entry.verdict == "refuted"
    assert (entry.repair["replaces"], entry.repair["formula"]) == (r"0<\delta\le2", r"0<\delta\le1")
