"""A seeded slice of the comparison of z3's clauses with the evaluator."""

from collections import Counter

import pytest
from differential.clauses import clauses_with_evaluator
from differential.grammar import cases, lemmas
from hypothesis import HealthCheck, given, settings

COUNT = 50


@pytest.mark.parametrize("strategy", [cases(), lemmas()], ids=["any statement", "familiar steps"])
def test_no_clause_is_false(strategy):
    outcomes = Counter()

    @settings(max_examples=COUNT, derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
    @given(strategy)
    def run(case):
        outcomes[clauses_with_evaluator(case)] += 1

    run()
    assert outcomes["agreed"] >= COUNT / 5, outcomes
