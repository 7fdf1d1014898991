"""A bound on a tail at every level is decided on a table, whichever way it is written."""

import pytest
from flint import fmpq

from checks.language.notation import Type
from checks.language.parser import parse
from checks.values.evaluate import judge
from checks.values.probability.chance import law_key
from checks.values.probability.tables import Table
from checks.values.probability.world import World


def judged(formula, value):
    """X is 0 or the value, with equal chances."""
    world = World([Table([(fmpq(1, 2), {"X": fmpq(0)}), (fmpq(1, 2), {"X": fmpq(value, 1000)})])])
    return judge(parse(formula, {"X": Type("real", random=True)}), {"X": fmpq(0), law_key("X"): world})


@pytest.mark.parametrize(
    ("formula", "within", "beyond"),
    [
        (r"\forall t>0:\mathbb P(X\ge t)\le e^{-t}", 693, 694),
        (r"\forall t>0:\mathbb P(X\le-t)\le e^{-t}", -693, -694),
        (r"\forall t>0:e^{-t^2}\ge\mathbb P(|X|>t)", -832, -833),
        (r"\forall t>0:\mathbb P(X\ge\sqrt t+t)\le e^{-t}", 1525, 1526),
        (r"\forall p\in(0,1):\mathbb P(X\le\log(1/p))\ge1-p", 693, 694),
        (r"\forall t\ge1:\mathbb P(X>t)\le1/4", 1000, 1001),
        (r"\forall t\ge1:\mathbb P(X\ge t)\le1/4", 999, 1000),
        (r"\forall t\ge1:\mathbb P(X<t)\ge3/4", 999, 1000),
        (r"\forall t>0:\mathbb P(X\ge\mathbb EX+t)\le e^{-t}", 1386, 1387),
    ],
)
def test_the_largest_atom_that_a_bound_allows(formula, within, beyond):
    assert judged(formula, within).true
    assert judged(formula, beyond).false


def test_a_chance_cannot_be_below_zero_beyond_the_atoms():
    assert judged(r"\forall t>0:\mathbb P(X\ge t)\le1-t/10^6", 1).false
