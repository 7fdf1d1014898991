import pytest

from checks.reading.roles import MARK, role_at


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Let §0 and §1 , so that §2", "supposed supposed asserted"),
        ("If §0 , then §1", "supposed asserted"),
        ("Suppose that we have §0", "supposed"),
        ("Hence §0 where §1", "asserted defined"),
        ("We would like §0", "void"),
        ("The null hypothesis is §0", "void"),
        ("The identity §0 is false", "void"),
        ("It is not true that §0", "void"),
        ("Using §0 , we get §1", "used asserted"),
        ("Then the shrunken estimate §0 has risk §1", "used asserted"),
    ],
)
def test_the_nearest_cue_gives_the_role(sentence, expected):
    found = [role_at(sentence, mark, displayed=False) for mark in MARK.finditer(sentence)]
    assert found == expected.split()


def test_a_condition_ends_before_a_display():
    sentence = "For every §0 , §1"
    assert [role_at(sentence, mark, displayed=mark[1] == "1") for mark in MARK.finditer(sentence)] == [
        "supposed",
        "asserted",
    ]
