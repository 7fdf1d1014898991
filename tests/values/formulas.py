"""Formulas about a few fixed objects, evaluated with no model."""

import mpmath as mp
from flint import fmpq

import checks.values  # noqa: F401
from checks.language.notation import MATRIX, SET, VECTOR
from checks.language.parser import parse
from checks.values.arrays.linear import array, describe
from checks.values.evaluate import evaluate, judge
from checks.values.numbers import ball, precision
from checks.values.sets import Finite

NOTATION = dict.fromkeys("ABX", MATRIX) | dict.fromkeys("bvwy", VECTOR) | dict.fromkeys("ST", SET)
OBJECTS = {
    "A": array([[2, 1], [1, 3]]),
    "B": array([[1, 0], [0, 2]]),
    "X": array([[1, 0], [1, 1], [1, 2]]),
    "b": array([1, -2]),
    "y": array([1, 0, 5]),
    "S": Finite((fmpq(1), fmpq(3)), (fmpq(1), fmpq(2), fmpq(3))),
    "T": Finite((array([0, 0]), array([3, 0]), array([0, 4]))),
}


def value(formula, **symbols):
    with precision(128):
        return evaluate(parse(formula, NOTATION), OBJECTS | symbols)


def written(formula, **symbols):
    return describe(value(formula, **symbols))


def verdict(formula, **symbols):
    """True or False if that is certain, and else None."""
    with precision(128):
        result = judge(parse(formula, NOTATION), OBJECTS | symbols)
    return result.holds if result.certain else None


def encloses(number, reference, bits=40):
    """Whether it is tight, and holds what mpmath gives to 40 digits."""
    with precision(200), mp.workdps(40):
        enclosure, truth = ball(number), type(ball(0))(mp.nstr(mp.re(reference()), 38))
        slack = type(truth)(0, abs(truth).upper() * 1e-24)
        return enclosure.overlaps(truth + slack) and enclosure.rel_one_accuracy_bits() >= bits
