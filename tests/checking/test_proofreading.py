"""Each slip of writing, and the same text without it."""

from pathlib import Path

import pytest

from checks.catalogue.passages import read_passage
from checks.checking.proofreading import proofread
from checks.documents.read import parse_document

LONG = r"\sqrt{ab}\|u\|_1"
SLIPS = {
    "has no subscript": (r"$\tau^2$ " * 20, r"p\le1/\tau_m^2", r"p\le1/\tau^2"),
    "is common": ("$v_k$ " * 4, r"\|v^k\|\le1", r"\|v_k\|\le1"),
    "no bound": ("", r"m=\max_{v\in V:\|v\|}f(v)", r"m=\max_{v\in V:\|v\|<1}f(v)"),
    "has the index": (r"$\sum_ie_ia_i$ " * 4, r"s=\sum_ie_jb_{ij}", r"s=\sum_j\sum_ie_jb_{ij}"),
    "summed up to": (
        r"$\sum_{j=1}^pb_j$ " * 2,
        r"\sum_{i=1}^mb_i^2\le\sum_{j=1}^pb_j",
        r"\sum_{i=1}^pb_i^2\le\sum_{j=1}^pb_j",
    ),
    "twice": ("", rf"c\le{LONG}+{LONG}", rf"(2u)'={LONG}+{LONG}"),
    "lacks the factor": ("", r"\frac1m\int f\le\int g\le\frac1m\int h", r"\frac1m\int f\le\int g/m\le\frac1m\int h"),
    "any rank": (r"$r=\operatorname{rank}(A)$", r"H=(A^\top A)^{-1}", r"H=(A^\top A)^{-1}$ at full rank $r"),
}


def messages(text):
    return [each.message for each in proofread(read_passage(parse_document(text, Path("notes.md")), {}))]


@pytest.mark.parametrize("words", SLIPS)
def test_a_slip_is_suspect_and_its_correction_is_not(words):
    habit, wrong, right = SLIPS[words]
    (message,) = messages(f"{habit}\n\n${wrong}$")
    assert words in message
    assert messages(f"{habit}\n\n${right}$") == []
    assert messages(f"{habit}\n\n<!-- lemmacheck: ignore -->\n${wrong}$") == []


def test_a_member_of_a_list_keeps_its_accent():
    text = r"$v=(\hat c_1,\ldots,%s c_j,\ldots,\hat c_p)$"
    assert not messages(text % r"\hat")
    assert "lacks the accent" in messages(text % "")[0]
