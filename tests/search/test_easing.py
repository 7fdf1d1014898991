from flint import fmpq

from checks.language.parser import parse
from checks.language.statement import Statement
from checks.search.easing import easier_than
from checks.search.model import Model
from checks.search.spaces import Integer, Positive
from checks.search.trial import try_point

MODEL = Model("numbers", {"n": Integer(), "c": Positive()}, dict)


def test_a_wider_failure_needs_a_lower_dimension():
    statement = Statement(parse(r"n\le6c", {}))
    found = easier_than(statement, MODEL, {"n": 7, "c": fmpq(1)}, 10**5)
    assert found["n"] == 1 and try_point(statement, MODEL, found).refutes


def test_a_dimension_that_is_needed_or_small_stays():
    assert easier_than(Statement(parse(r"n\le6", {})), MODEL, {"n": 7, "c": fmpq(1)}, 10**5) is None
    assert easier_than(Statement(parse(r"n\le c", {})), MODEL, {"n": 2, "c": fmpq(1)}, 10**5) is None
