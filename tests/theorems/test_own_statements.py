"""`check` searches a proved claim only briefly where a document leaves it as it is. Here it is searched in full."""

import pytest

from checks.catalogue.compile import own_compiler
from checks.search.automatic import automatic_models
from checks.search.search import search
from theorems.catalogue import catalogue


@pytest.mark.slow
@pytest.mark.parametrize("claim", [c for c in catalogue.claims if c.proof is not None], ids=lambda claim: claim.id)
def test_proved_claim_survives_the_full_search(claim):
    statement = own_compiler(catalogue).statement(claim)
    evidence = search(statement, claim.over or automatic_models(statement))
    assert evidence.verdict == "supported" or (evidence.inconclusive and evidence.met), evidence.message
