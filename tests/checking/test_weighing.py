"""A verdict that does not survive another plausible reading becomes a question."""

import pytest

from checks.checking.cases import standalone_case
from checks.checking.verdicts import judge_cases
from checks.options import Options


@pytest.mark.parametrize(
    ("statement", "given", "verdict", "question"),
    [
        (r"k^3\ge k", [r"k\ge0"], "undecided", "is `k` whole"),
        (r"k^3\ge k", [r"k\ge0", r"k\in\mathbb R"], "refuted", ""),
        (r"k^3\ge2k", [r"k\ge0"], "refuted", ""),
        (r"k^3\ge0", [r"k\ge0"], "proved", ""),
        (r"\max_{0\le m\le1}m(1-m)=0", [], "undecided", "does `m` run over whole numbers"),
        (r"W(x)\ge0", [], "undecided", "is `W` any function"),
    ],
)
def test_verdicts(statement, given, verdict, question):
    case = standalone_case("claim", statement, given)
    judge_cases([[case]], Options(effort="quick", jobs=1, cache=False))
    assert case.entry.verdict == verdict
    assert question in case.entry.message
    assert bool(case.entry.witness) == (verdict == "refuted")
