"""A seeded slice of what `benchmarks/differential.py` runs at length."""

from collections import Counter

import pytest
from differential import comparisons
from differential.grammar import cases, lemmas
from hypothesis import HealthCheck, given, settings


@pytest.mark.parametrize(
    ("comparison", "strategy", "count", "outcome"),
    [
        (comparisons.evaluator_with_brute_force, cases(), 150, "agreed"),
        (comparisons.wordings_with_each_other, cases(), 30, "agreed"),
        (comparisons.prover_with_search, lemmas(), 40, "proved"),
    ],
    ids=["brute force", "wordings", "prover"],
)
def test_no_disagreement(comparison, strategy, count, outcome):
    outcomes = Counter()

    @settings(max_examples=count, derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
    @given(strategy)
    def run(case):
        outcomes[comparison(case)] += 1

    run()
    assert outcomes[outcome] >= count / 5, outcomes
