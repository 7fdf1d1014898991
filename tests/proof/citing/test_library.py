"""Each general fact withstands a search, has a false twin that does not, and is listed in docs/facts.md."""

from dataclasses import replace
from pathlib import Path

import pytest

from checks.language.standalone import read_statement
from checks.proof.citing.library import GENERAL_FACTS
from checks.search.automatic import automatic_models
from checks.search.search import search

PAGE = Path(__file__).parents[3] / "docs" / "facts.md"
# What the prover's own notation says of a fact's symbols.
KINDS = {
    "markov": [r"A\text{ is an event}"],
    "boole": [r"B_1,\ldots,B_n\text{ are events}"],
    "jensen-by-a-tangent": ["f(x)=x^2", r"c=2\mathbb E[X]"],
    "fermat": [r"f\text{ is differentiable}"],
}
TWINS = {
    "markov": ("/a", "/(2a)"),
    "jensen-convex": (r"\le", r"\ge"),
    "jensen-concave": (r"\ge", r"\le"),
    "jensen-by-a-tangent": (r"\le", r"\ge"),
    "cauchy-schwarz-for-means": (r"\le", r"\ge"),
    "monotone-mean": (r"\le", r"\ge"),
    "tower-rule": (r"=\mathbb E[X]", r"=\mathbb E[Y]"),
    "conditional-jensen": (r"\le", r"\ge"),
    "boole": (r"\le\sum", r"\ge\sum"),
    "sub-gaussian-tail": (r"{2\sigma^2}", r"{\sigma^2}"),
    "convex-chord": (r"\le", r"\ge"),
    "concave-chord": (r"\ge", r"\le"),
    "convex-tangent": (r"\ge", r"\le"),
    "concave-tangent": (r"\le", r"\ge"),
    "strongly-convex-chord": (r"\frac\mu2", r"\mu "),
    "strongly-convex-tangent": (r"\frac\mu2", r"\mu"),
    "lipschitz-gradient": ("L^2", "L^2/2\\cdot"),
    "descent-lemma": (r"\le\frac L2", r"\le\frac L3"),
    "smooth-convex-interpolation": ("{2L}", "L"),
    "smooth-strongly-convex-interpolation": ("2(L", "(L"),
    "lipschitz": (r"\le L", r"\le\frac L2"),
    "minimiser": (r"\le", r"\ge"),
    "fermat": ("=0x", "=x"),
}
each_fact = pytest.mark.parametrize("fact", GENERAL_FACTS.values(), ids=list(GENERAL_FACTS))


def searched(fact, effort):
    points = sorted(fact.statement().free & set("xy"))
    given = [*fact.given, *KINDS.get(fact.id, ()), *(rf"{point}\in\mathbb R^n" for point in points)]
    statement = read_statement(fact.says, given)
    return search(statement, automatic_models(statement), effort=effort)


@each_fact
def test_fact_is_supported(fact):
    for effort in ("brief", "quick", "normal"):
        if (evidence := searched(fact, effort)).verdict != "undecided":
            break
    assert evidence.verdict == "supported", evidence.message


@each_fact
def test_twin_is_refuted(fact):
    old, new = TWINS[fact.id]
    assert old in fact.says
    evidence = searched(replace(fact, says=fact.says.replace(old, new, 1)), "normal")
    assert evidence.verdict == "refuted", evidence.message


def test_the_page_lists_each_fact():
    page = PAGE.read_text("utf-8").partition("## Facts that the prover picks")[2]
    rows = [line for line in page.splitlines() if line.startswith("| `")]
    assert rows == [f"| `{fact.id}` | {fact.words} | {fact.source} |" for fact in GENERAL_FACTS.values()]
