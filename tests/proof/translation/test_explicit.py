"""A tree that means more than it shows is refused."""

import pytest

from checks.language.notation import INTEGER, Type
from checks.language.parser import parse
from checks.language.statement import Statement
from checks.language.tree import node, num, sym
from checks.proof.prove import prove

NOTATION = {"n": INTEGER, "v": Type("vector", (sym("n"),)), **dict.fromkeys("XY", Type("real", random=True))}


@pytest.mark.parametrize(
    ("conclusion", "hypothesis"),
    [
        (r"\frac d{d\mu}\mathbb E[X]=0", r"X\sim\mathcal N(\mu,1)"),
        (r"\lim_{\mu\to0}\mathbb E[X]=\mathbb E[X]", r"X\sim\mathcal N(\mu,1)"),
        (r"\frac d{dt}\mathbb E[X]=0", r"\mathbb E[X]=t"),
        (r"\frac d{dx}y=0", "y=x^2"),
        (r"\lim_{n\to\infty}\|v\|^2/n=0", r"n\ge1"),
        (r"\|X\|_1=\|X\|_2", r"X\sim\mathcal N(0,1)"),
    ],
)
def test_a_hidden_dependence_is_not_taken_for_none(conclusion, hypothesis):
    assert not prove(Statement(parse(conclusion, NOTATION), (parse(hypothesis, NOTATION),), NOTATION)).proved


@pytest.mark.parametrize("op", ["entropy", "bigO", "esssup", "opaque"])
def test_an_unknown_term_is_not_a_function_of_values(op):
    x, y = sym("X"), sym("Y")
    proof = prove(Statement(node("eq", node(op, x), node(op, y)), (node("eq", x, y),), NOTATION))
    assert "no rules" in proof.obstacle


def test_a_hypothesis_that_cannot_be_read_is_left_out():
    unread = node("lesssim", sym("x"), num(0))
    assert prove(Statement(parse(r"x^2\ge0"), (unread,))).proved
    assert not prove(Statement(parse(r"x\le0"), (unread,))).proved
