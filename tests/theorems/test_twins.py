"""Every claim has a false twin, which the search refutes and the prover does not prove.

A twin changes the text at `label` (by default the claim's id): `old` to `new`, other `properties`, or `deleted`.
A claim that is stated in prose has its twin in `says`. The twin of a claim that denies something has no example.
"""

import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from checks.catalogue.compile import Compiler
from checks.catalogue.editions import reference
from checks.catalogue.reading import Quote
from checks.proof.prove import prove
from checks.search.automatic import automatic_models
from checks.search.search import search
from theorems.catalogue import catalogue

OWN = reference(catalogue).reading
FILES = sorted(Path(__file__).with_name("twins").glob("*.toml"))
TWINS = [twin for path in FILES for twin in tomllib.loads(path.read_text("utf-8"))["twins"]]


def edited(twin):
    if "says" in twin:
        return OWN
    label = twin.get("label", twin["claim"])
    if "old" in twin:
        assert twin["old"] in OWN[label].latex
        return {**OWN, label: Quote("found", OWN[label].latex.replace(twin["old"], twin["new"], 1))}
    return {
        **OWN,
        label: Quote("deleted") if "deleted" in twin else Quote("found", properties=tuple(twin["properties"])),
    }


def test_every_claim_has_a_twin():
    assert {twin["claim"] for twin in TWINS} == set(catalogue.by_id)


@pytest.mark.parametrize("twin", TWINS, ids=lambda twin: twin["claim"])
def test_twin_is_caught(twin):
    claim = catalogue.by_id[twin["claim"]]
    claim = replace(claim, says=twin.get("says", claim.says))
    compiler = Compiler(catalogue, edited(twin), OWN)
    statement = compiler.statement(claim)
    evidence = search(statement, claim.over or automatic_models(statement))
    assert evidence.verdict == ("supported" if claim.denies else "refuted"), evidence.message
    own = Compiler(catalogue, OWN, OWN)
    if claim.proof is not None and all(compiler.statement(each) == own.statement(each) for each in claim.premises):
        assert not prove(statement, compiler.steps(claim)).proved
