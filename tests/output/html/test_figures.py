import math
import random
from dataclasses import replace
from types import SimpleNamespace

import pytest
from scipy.stats import chi2

from checks.catalogue.compile import Compiler
from checks.catalogue.editions import reference
from checks.catalogue.reading import Quote
from checks.output.html.cards import Card
from checks.output.html.figures import Figure, Plot, Series
from checks.output.html.graph import graphs
from checks.output.html.subject import Subject
from checks.output.html.svg import Axis, draw
from checks.results import Entry
from checks.search.search import search
from theorems.catalogue import catalogue

OWN = reference(catalogue).reading
# The mean of a chi variable with 3 and with 5 degrees of freedom.
CHI_3, CHI_5 = 2 * math.sqrt(2 / math.pi), 8 / 3 * math.sqrt(2 / math.pi)


def drawn(name, label="", old="", new="", *, searched=False):
    """The series of a claim's figure by their labels, after an edit."""
    assert not label or old in OWN[label].latex
    edit = {label: Quote("found", OWN[label].latex.replace(old, new))} if label else {}
    compiler, claim, entry = Compiler(catalogue, {**OWN, **edit}, OWN), catalogue.by_id[name], Entry(name, "supported")
    if searched:
        entry = replace(entry, witness=search(compiler.statement(claim), claim.over, seed=0, effort="quick").witness)
    figure = catalogue.plots[name](Subject(entry, claim, compiler))
    assert len(draw(figure)) == len(figure.plots)
    return {series.label or plot.y_label: series for plot in figure.plots for series in plot.series}


@pytest.mark.parametrize("constant", [16, 9])
def test_the_tail_is_that_of_the_documents_constant(constant):
    series = drawn("error-tail-bound", "error-tail-bound", "16", str(constant))
    tail, bound = series["the true tail"], series["the document's bound"]
    assert min(tail.x) == 1
    assert tail.y == pytest.approx([math.log10(chi2.sf(constant * t * 4 * CHI_3**2, 3)) for t in tail.x])
    assert bound.y == pytest.approx([-t * 2 * CHI_3**2 / math.log(10) for t in tail.x])


def test_a_refuted_tail_is_drawn_at_its_witness():
    series = drawn("error-tail-bound", "error-tail-bound", "16", r"\frac32", searched=True)
    witness, bound = series["the counterexample"], series["the document's bound"]
    assert witness.y[0] > bound.y[bound.x.index(witness.x[0])]


@pytest.mark.parametrize("divisor", [2, 4])
def test_the_ratio_meets_the_documents_line_at_the_critical_radius(divisor):
    series = drawn("star-shaped-monotonicity", "critical", "/2", f"/{divisor}")
    assert 10 ** series["critical radii"].x[0] == pytest.approx(divisor * CHI_5 / 10)
    assert len(series["critical radii"].x) == 3


def test_only_the_third_derivative_of_the_spline_jumps():
    series = drawn("spline-c2")
    for name, jumps in (("f'", 0), ("f''", 0), ("f'''", 5)):
        y = series[rf"\({name}\)"].y
        assert sum(math.isnan(y[k]) and y[k - 1] != y[k + 1] for k in range(1, len(y) - 1)) == jumps


def test_the_convex_interpolant_interpolates():
    series = drawn("max-affine")
    top, points = series["their maximum"], series[r"values \(a_i\)"]
    assert [top.y[top.x.index(x)] for x in points.x] == points.y


def test_the_rate_is_fitted_and_the_stated_one_is_read():
    labels = sorted(drawn("smooth-rate", "smooth-rate", "4/5", "9/10"))
    assert float(labels[0].removeprefix("fitted slope")) == pytest.approx(0.8, abs=0.03)
    assert labels[-1] == "stated slope 0.90"


@pytest.mark.parametrize("logarithmic", [False, True])
@pytest.mark.parametrize("values", [[0, 0], [-2600.5, -2590], [-64.2, -64.1], [0.1, 0.3], [-2, 0], [-1e54, -1e50]])
def test_an_axis_has_distinct_ticks_within_its_range(values, logarithmic):
    ticks = Axis.over([*values, math.nan, -math.inf], 0, 300, logarithmic).ticks
    assert 2 <= len(ticks) == len({label for _, label in ticks}) <= 9
    assert all(0 <= at <= 300 for at, _ in ticks)


def test_a_line_breaks_where_it_has_no_value_and_bounds_make_a_band():
    series = [Series("", [0, 1, 2, 3, 4], [0, 1, -math.inf, 1, 0]), Series("", [0, 1], [0, 0], upper=[1, 1])]
    broken, bracketed = draw(Figure("", "", [Plot("", "", series)]))[0].traces
    assert (broken.line.count("M"), broken.band, bracketed.band.count("Z")) == (2, "", 1)


def test_no_line_of_the_graph_runs_through_another_claim():
    rng, cards = random.Random(0), []
    for k in range(110):
        card = Card(
            str(k), SimpleNamespace(claim=None), None, "", uses=rng.sample(cards[-9:], min(k, rng.randrange(3)))
        )
        for premise in card.uses:
            premise.used_by.append(card)
        cards.append(card)
    found = graphs(rng.sample(cards, len(cards)))
    assert sum(len(graph.edges) for graph in found) == sum(len(card.uses) for card in cards)
    for graph in found:
        for edge in graph.edges:
            (lane, top), (_, bottom) = graph.places[edge.premise], graph.places[edge.user]
            assert top < bottom and not any(x == lane and top < y < bottom for x, y in graph.places.values())
