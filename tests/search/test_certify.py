"""Only certainty convicts: `certify` on instances that are put before it."""

import json

import pytest
from flint import fmpq

from checks.language.parser import parse
from checks.language.statement import Statement
from checks.search.certify import certify
from checks.search.model import Model
from checks.search.spaces import Closed, Integer, Real
from checks.search.witness import load_point
from checks.values.judgement import Judgement
from checks.values.numbers import between

NUMBER = Model("a number", {"x": Real()}, dict, automatic=True)


def certified(conclusion, x, *hypotheses, model=NUMBER):
    statement = Statement(parse(conclusion, {}), tuple(parse(each, {}) for each in hypotheses))
    return certify(statement, model, {"x": x if isinstance(x, Closed) else fmpq(x)})


@pytest.mark.parametrize(
    ("conclusion", "x", "kind"),
    [
        (r"x^2\le x", 2, "exact"),
        ("x^2<x", 1, "exact"),
        (r"e^x\le2.718", 1, "enclosure"),
        (r"e^{x}\le1+x", "1/1" + "0" * 100, "enclosure"),
        (r"\sum_{k=0}^{100}x^k/k!=e^x", 1, "enclosure"),
        (r"\sqrt x\sqrt x<x", 2, "exact"),
        ("x^2>2", Closed(r"\sqrt{2}"), "exact"),
    ],
)
def test_a_failure_is_certified_however_close(conclusion, x, kind):
    assert certified(conclusion, x)["kind"] == kind


@pytest.mark.parametrize(
    ("conclusion", "x", "hypotheses"),
    [
        (r"x^2\le x", 1, []),
        (r"\sqrt x\sqrt x=x", 2, []),
        (r"\sin^2x+\cos^2x\le1", 3, []),
        ("e^x>1+x", "1/1" + "0" * 100, []),
        (r"\Phi(x)<1", 1000, []),
        (r"x^2\le x", 2, ["x<2"]),
        (r"x^2\le x", 2, [r"\sqrt x\sqrt x<x"]),
        (r"x^2\le x", Closed(r"\sqrt{2}"), [r"x^2\ne2"]),
        (r"\log x>0", -1, []),
        ("x>1", 0, ["1/x>0"]),
    ],
)
def test_nothing_else_is(conclusion, x, hypotheses):
    assert certified(conclusion, x, *hypotheses) is None


def test_bounds_convict_only_if_all_between_them_would():
    bracketed = Model("bounds", {"x": Real()}, lambda x: {"x": between(x, x + 2)})
    assert certified("x<1", 0, model=bracketed) is None
    assert certified("x<0", 0, model=bracketed)["sides"] == ["[0, 2]", "0"]
    assert certified("x<0", 0, "x>1", model=bracketed) is None


@pytest.mark.parametrize("certain", [True, False])
def test_a_hypothesis_that_was_only_sampled_certifies_nothing(certain):
    model = Model("sampled", {"x": Real()}, lambda x: {"x": x, "H": Judgement(True, certain, sampled=not certain)})
    statement = Statement(parse("x>1", {}), (parse("H", {}),))
    assert bool(certify(statement, model, {"x": fmpq(0)})) == certain


def test_a_closed_form_is_saved_and_loaded():
    witness = json.loads(json.dumps(certified(r"\sin x<1", Closed(r"\frac{1}{2}\pi"))))
    assert witness["values"]["x"] == "π/2 ≈ 1.5708"
    assert load_point(NUMBER, witness) == {"x": Closed(r"\frac{1}{2}\pi")}


@pytest.mark.parametrize(
    ("space", "saved"),
    [
        (Real(0, 1), {"rational": "2"}),
        (Real(0, 1), {"closed": r"\pi"}),
        (Integer(1, 5), 6),
        (Integer(1, 5), {"rational": "3/2"}),
        (Integer(1, reach=9), 10**30),
    ],
)
def test_a_saved_parameter_outside_its_range_is_refused(space, saved):
    with pytest.raises(ValueError, match="out of range"):
        load_point(Model("m", {"x": space}, dict, automatic=True), {"parameters": {"x": saved}})


def test_a_bug_in_a_model_is_no_verdict():
    with pytest.raises(TypeError):
        certified("x>0", 1, model=Model("broken", {"x": Real()}, lambda x: {"x": len(x)}))
