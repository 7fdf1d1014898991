"""The files in docs/examples, through the command line, as they are and with a false twin of each claim."""

import json
import math
import re
from pathlib import Path

import numpy as np
import pytest
from flint import fmpq
from scipy.optimize import isotonic_regression

from checks.catalogue.loading import load_catalogue
from checks.values.numbers import at_most, bounds
from checks.values.probability.chi import Chi
from checks.values.probability.sampling import SampledLaw, fresh_draws

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
CATALOGUE = ("--catalogue", EXAMPLES / "monotone.py")


@pytest.fixture
def run(lemmacheck, folder):
    def call(*arguments):
        status, out, _ = lemmacheck(*arguments, "--format", "json")
        (folder / "result.json").write_text(out)
        return status, json.loads(out)["claims"]

    return call


def edition(folder, name, old="", new=""):
    """A copy without labels, as an author would have written it."""
    text = re.sub(r" \[[a-z-]+\]", "", (EXAMPLES / name).read_text("utf-8"))
    assert old in text
    (folder / name).write_text(text.replace(old, new, 1), "utf-8")
    return name


@pytest.mark.parametrize("name", ["notes.md", "notes.tex"])
def test_annotated_notes_pass(run, name):
    status, claims = run("check", EXAMPLES / name)
    assert (status, len(claims)) == (0, 3)


@pytest.mark.parametrize(
    ("name", "place", "old", "new"),
    [("notes.md", 0, r"\le", "<"), ("notes.tex", 1, r"\sqrt n", ""), ("notes.md", 2, r"t\le e", r"t\ge e")],
)
def test_twins_of_annotated_notes_are_refuted(run, folder, name, place, old, new):
    status, claims = run("check", edition(folder, name, old, new))
    assert status == 1
    assert [claim["verdict"] == "refuted" for claim in claims] == [k == place for k in range(3)]


def test_own_catalogue_passes_on_its_statements_and_on_an_edition(run, folder):
    for notes in ([], [edition(folder, "monotone.md")]):
        status, claims = run("check", *notes, *CATALOGUE)
        assert (status, [claim["verdict"] for claim in claims]) == (0, ["supported"] * 2)


@pytest.mark.parametrize(
    ("name", "old", "new"), [("monotone-mean", r"\sigma m", r"\sigma m/2"), ("monotone-tail", "-t^2/2", "-t^2")]
)
def test_twins_fall_to_a_confidence_bound_that_replays(run, folder, name, old, new):
    status, (claim,) = run("check", edition(folder, "monotone.md", old, new), *CATALOGUE, "--only", name)
    assert (status, claim["witness"]["kind"]) == (1, "confidence")
    status, (again,) = run("replay", "result.json", *CATALOGUE)
    assert (status, again["witness"]["sides"]) == (1, claim["witness"]["sides"])
    status, (alone,) = run("replay", "result.json")
    assert status == 3 and "--catalogue" in alone["message"]


def test_the_example_projects_on_monotone_sequences():
    (model,) = load_catalogue(str(CATALOGUE[1])).by_id["monotone-mean"].over
    members = model.build(n=6, sigma=fmpq(1))[r"\mathcal F^*"].members
    rows = np.random.default_rng(0).normal(size=(50, 6))
    assert members.project(rows) == pytest.approx(np.array([isotonic_regression(row).x for row in rows]))


@pytest.mark.parametrize("dimension", [1, 3, 8])
@pytest.mark.parametrize("level", [1, 4, 10, 30])
def test_sampled_bounds_hold_the_exact_law_and_reach_deep_tails(dimension, level):
    exact, law = Chi(fmpq(dimension)), SampledLaw("length", dimension, lambda g: (np.linalg.norm(g, axis=1),) * 2)
    with fresh_draws():
        (low, high), (least, most) = bounds(law.tail(fmpq(level))), bounds(law.moment(fmpq(1)))
    tail = exact.tail(fmpq(level))
    assert at_most(low, tail) and at_most(tail, high)
    assert at_most(least, exact.moment(fmpq(1))) and at_most(exact.moment(fmpq(1)), most)
    assert at_most(math.exp(-level - 2 * dimension) * tail, low)
