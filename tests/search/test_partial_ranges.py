"""Hypotheses that hold on a part of the indices only, or whose subscripts leave their vector."""

import pytest

from checks import claim

VECTOR = r"a\in\mathbb R^n"


def verdict(statement, *given):
    return claim(statement, given, effort="quick", jobs=1, cache=False).verdict


@pytest.mark.parametrize(
    ("statement", "form", "whole", "part"),
    [
        (r"\sum_{i=1}^na_i\ge0", r"\forall i\ge#:a_i\ge0", "1", "2"),
        (r"\sum_{i=1}^na_i\ge0", r"\forall i\ge#:a_i\text{ is nonnegative}", "1", "2"),
        (r"a_1\le a_n", r"a_i\le a_{i+1}\text{ for all }i\ge#", "1", "2"),
        (r"a_1\le a_n", r"a_{i-1}\le a_i\text{ for all }i\ge#", "2", "3"),
        (r"a_1\le a_n", r"a_i\le a_{i+#}\text{ for all }i", "1", "2"),
    ],
)
def test_the_entries_that_a_hypothesis_leaves_free_are_tried(statement, form, whole, part):
    assert verdict(statement, form.replace("#", whole), VECTOR) in ("supported", "proved")
    assert verdict(statement, form.replace("#", part), VECTOR) == "refuted"


@pytest.mark.parametrize(
    ("statement", "form", "whole", "part"),
    [
        (r"\mathbb E\sum_{i=1}^nX_i\le n", r"X_i\le1\text{ for all }i\ge#", "1", "2"),
        (r"a_T\le a_1", r"a_{t+1}\le a_t\text{ for }t=#,\ldots,T", "1", "2"),
        (r"a_T\le a_1", r"a_t\le a_{t-1}\text{ for }t=#,\ldots,T", "2", "3"),
    ],
)
def test_where_they_are_not_tried_the_claim_does_not_pass(statement, form, whole, part):
    given = [r"T\ge1"] * ("T" in statement)
    assert verdict(statement, form.replace("#", whole), *given) in ("supported", "proved")
    assert verdict(statement, form.replace("#", part), *given) in ("refuted", "undecided")


def test_no_proof_rests_on_a_hypothesis_that_runs_off_its_vector():
    entry = claim(r"a_1\le a_n", [r"\sum_{i=2}^n|a_{i+1}-a_i|\le1", VECTOR], jobs=1, cache=False)
    assert entry.verdict == "undecided"
    assert "a_{i+1} is undefined" in entry.message
    assert verdict(r"a_1\le a_n", r"\sum_{i=2}^n|a_i-a_{i-1}|\le1", VECTOR) == "refuted"


@pytest.mark.parametrize(
    ("form", "true", "false", "given"),
    [
        (r"a_{#}\le a_0", "T", "T+1", [r"a_{t+1}\le a_t\text{ for }t=0,\ldots,T-1", r"T\ge1"]),
        (r"\sum_{t=#}^K\|g_t\|\le K+1", "1", "0", [r"\|g_t\|\le1\text{ for }t=1,\ldots,K", r"g_t\in\mathbb R^d"]),
        (r"\mathbb P(#X\ge t)\le e^{-t^2/2}", "-", "", [r"\mathbb Ee^{sX}\le e^{s^2/2}\text{ for all }s\le0", "t>0"]),
        (r"\mathbb P(#X\ge t)\le e^{-t^2/2}", "", "-", [r"\mathbb Ee^{sX}\le e^{s^2/2}\text{ for all }s\ge0", "t>0"]),
    ],
)
def test_a_rule_or_a_bound_ends_where_its_range_does(form, true, false, given):
    assert claim(form.replace("#", true), given, jobs=1).verdict in ("supported", "proved")
    assert claim(form.replace("#", false), given, jobs=1).verdict == "refuted"


def test_a_bound_on_a_matrix_over_a_set_of_vectors_is_no_bound_on_its_rows():
    given = r"\|Av\|\le\|v\|\text{ for all }v\in S", r"S\subset\mathbb R^n"
    assert verdict(r"\|Ax\|\le\|x\|", *given) == "refuted"


@pytest.mark.parametrize(("tail", "levels"), [("X\\ge t", "(0,1)"), ("X\\le-t", "(-1,0)")])
def test_a_generating_function_that_is_bounded_up_to_a_radius_gives_no_normal_tail_beyond(tail, levels):
    given = rf"\mathbb Ee^{{sX}}\le e^{{s^2/2}}\text{{ for all }}s\in{levels}"
    statement = rf"\mathbb P({tail})\le e^{{-t^2/2}}"
    assert claim(statement, [given, "0<t<1"], jobs=1).verdict in ("supported", "proved")
    assert claim(statement, [given, "t>0"], jobs=1).verdict == "refuted"


@pytest.mark.parametrize("levels", [r"|s|\ge1", r"s\le-1", r"s\in[2,3]"])
def test_a_generating_function_that_is_bounded_away_from_zero_does_not_centre_its_variable(levels):
    assert verdict(r"\mathbb EX=0", rf"\mathbb Ee^{{sX}}\le e^{{s^2}}\text{{ for all }}{levels}") != "supported"


def test_no_proof_rests_on_a_successor_that_the_last_entry_lacks():
    entry = claim(r"a_1\le a_n", [r"\forall i\ge2\ \exists j>i:a_j\ge a_i", VECTOR], jobs=1)
    assert entry.verdict == "undecided"
    assert "only with n up to 1" in entry.message
    ending = r"\forall i<n\ \exists j>i:a_j\ge a_i"
    assert verdict(r"a_1\le a_n", ending, VECTOR) in ("supported", "proved")
