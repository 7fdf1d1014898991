from flint import fmpq

from checks.language.standalone import read_statement
from checks.search import automatic
from checks.search.maker import Maker
from checks.search.search import search
from checks.search.spaces import Integer


class Multiple(Maker):
    """Makes y a whole multiple of x."""

    names, needs = ("y",), frozenset({"x"})

    def parameters(self):
        return {"y factor": Integer(2, 5)}

    def build(self, values):
        return {"y": values["x"] * fmpq(values.point["y factor"])}


def verdict(monkeypatch, claim):
    monkeypatch.setattr(automatic, "MAKERS", [lambda statement: [Multiple()]])
    statement = read_statement(claim, ["x>0", "z>y"])
    evidence = search(statement, automatic.automatic_models(statement), effort="quick")
    return evidence.verdict, evidence.met / evidence.tried


def test_a_symbol_that_a_made_one_bounds_is_drawn_within_that_bound(monkeypatch):
    found, share_met = verdict(monkeypatch, "z>2x")
    assert (found, share_met > 0.9) == ("supported", True)
    assert verdict(monkeypatch, "z>3x")[0] == "refuted"
