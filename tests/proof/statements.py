"""Statements that need no steps, as text: a conclusion and its hypotheses, parted by semicolons."""

import pytest

from checks.language.standalone import read_statement
from checks.proof.prove import prove

VECTORS = r"x\in\mathbb R^n; y\in\mathbb R^n"
SQUARE = r"A\in\mathbb R^{n\times n}; B\in\mathbb R^{n\times n}"
DESIGN = r"X\in\mathbb R^{n\times p}; y\in\mathbb R^n"
NORMAL = r"X\sim\mathcal N(\mu,\sigma^2); \sigma>0"
GAUSSIAN = r"\mu\in\mathbb R^n; t\in\mathbb R^n; S\in\mathbb R^{n\times n}; S\succ0; X\sim\mathcal N(\mu,S)"
COUNT = r"n\in\mathbb N; n\ge1"


def proof_of(text):
    statement, *given = filter(str.strip, text.split(";"))
    return prove(read_statement(statement, given))


def twins(cases):
    """A test of cases that are each a statement, its hypotheses, and a replacement that makes it false."""

    @pytest.mark.parametrize(("statement", "given", "old", "new"), cases, ids=[case[0] for case in cases])
    def test(statement, given, old, new):
        text = f"{statement};{given}"
        proof = proof_of(text)
        assert proof.proved, proof.obstacle
        assert old in text
        assert not proof_of(text.replace(old, new, 1)).proved

    return test


def unproved(texts):
    @pytest.mark.parametrize("text", texts)
    def test(text):
        assert not proof_of(text).proved

    return test
