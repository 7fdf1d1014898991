"""Recalling a value changes neither it nor the work that is counted."""

import pytest
from flint import fmpq
from values.formulas import NOTATION, OBJECTS

from checks.language.parser import parse
from checks.values.arrays.linear import array
from checks.values.evaluate import evaluate
from checks.values.numbers import Unknown, precision
from checks.values.work import allowance, spent

TREE = parse(r"\sum_{i=1}^3(y_i-\sqrt c\sum_{j=1}^3y_j)^2", NOTATION)


def counted(env, bits=128):
    before = spent()
    with precision(bits):
        return evaluate(TREE, env), spent() - before


def test_the_same_values_give_the_same_result_for_the_same_work():
    env = OBJECTS | {"c": fmpq(2)}
    (first, work), (second, again) = counted(env), counted(env)
    assert second is first
    assert work == again
    with allowance(work - 1), pytest.raises(Unknown):
        counted(env)


def test_other_values_or_another_precision_are_computed_afresh():
    env = OBJECTS | {"c": fmpq(2)}
    coarse = counted(env)[0]
    assert counted(env, 512)[0].rad() < coarse.rad() / 2**300
    assert counted(env | {"c": fmpq(0)})[0] == 26
    assert counted(env | {"c": fmpq(0), "y": array([0, 0, 1])})[0] == 1
