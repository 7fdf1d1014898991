"""What a proof prints, read again, is what was proved."""

import pytest

from checks.catalogue.compile import own_compiler
from checks.language.normal import normalise
from checks.language.parser import parse
from checks.language.tree import conjuncts, substitute
from checks.proof.algebra.terms import TermTable
from checks.proof.prove import Attempt
from checks.proof.steps import Lemma, Premise, Proof, flattened
from checks.proof.translation.assumed import Assumed
from checks.proof.translation.explicit import explicit
from checks.proof.translation.reader import Reader
from checks.proof.wording.writer import SOLVER
from checks.running.tasks import Prove
from theorems.catalogue import catalogue

COMPILER = own_compiler(catalogue)
PROVED = [claim for claim in catalogue.claims if claim.proof is not None]


def proof_of(name):
    claim = catalogue.by_id[name]
    return Proof(**Prove(COMPILER.statement(claim), COMPILER.steps(claim)).run())


@pytest.mark.parametrize("claim", PROVED, ids=lambda claim: claim.id)
def test_each_printed_step_reads_as_the_step(claim):
    statement, steps = COMPILER.statement(claim), COMPILER.steps(claim)
    attempt = Attempt(statement, steps)
    table = TermTable(dict(attempt.notation), attempt.table.random)
    reader = Reader(table, Assumed(table, ()))
    formulas = conjuncts(statement.conclusion)
    for step in flattened(steps):
        if isinstance(step, Premise):
            formulas.append(substitute(step.statement.conclusion, step.values))
        elif isinstance(step, Lemma):
            formulas.append(step.formula)
    for formula in formulas:
        printed = attempt.writer.latex(formula)
        again = COMPILER.closed(parse(printed, attempt.notation), claim.context)
        trees = [normalise(tree, attempt.notation) for tree in (formula, again)]
        first, second = (reader.holds(explicit(tree, attempt.notation, table, ())) for tree in trees)
        assert first == second, printed


def test_the_authors_abbreviations_are_kept():
    chain = "\n".join(proof_of("sup-concentration").chain)
    assert "A_s(" in chain
    assert "width" not in chain


def test_a_substitution_is_stated_and_our_names_are_introduced():
    chain = proof_of("link-count").chain
    assert any(line.startswith("By least-net with") and r"\(r:=r_j\)" in line for line in chain)
    uses = [k for k, line in enumerate(chain) if "L_j" in line]
    assert chain[uses[0]].startswith(r"Write \(L_j=")


def test_the_solver_is_explained_once():
    chain = proof_of("error-below-4s").chain
    assert [line for line in chain if "z3" in line] == [SOLVER]


def test_a_claim_that_is_a_fact_at_other_values_says_so():
    assert proof_of("closed-attains").method == "an instance of nearest-point-of-a-closed-set"
    assert proof_of("max-affine").method.endswith("in part an instance of maximum-of-planes")
    assert "as an instance of arzela-ascoli" in proof_of("smooth-compact").chain[-2]


def test_a_claim_that_only_uses_a_fact_is_not_called_its_instance():
    assert "instance" not in proof_of("krr-normal").method


def test_a_name_that_the_statement_lacks_is_introduced_though_it_is_the_authors():
    assert proof_of("error-tail-bound").chain[0] == r"Write \(s=\sqrt{t\delta_n}\)."


def test_a_block_is_indented_and_cited_by_its_number():
    chain = proof_of("additive-cauchy-schwarz").chain
    start = next(k for k, line in enumerate(chain, 1) if line.startswith("We show"))
    assert chain[start].startswith("  Then")
    assert chain[start + 1].startswith(f"  Step {start} follows")
    assert chain[start + 2].startswith(f"By step {start} with")


def test_a_substitution_is_tidied():
    assert "(x+h)-x" not in proof_of("taylor").chain[0]


def test_each_operator_that_a_card_can_show_is_explained():
    claims = {*catalogue.claims, *(fact for claim in catalogue.claims for fact in claim.premises)}
    known = {rf"\operatorname{{{word}}}" for word in catalogue.vocabulary.values()} | catalogue.meanings.keys()
    for claim in claims:
        assert {name for name in COMPILER.statement(claim).free if name.startswith(r"\operatorname")} <= known, claim.id


def test_the_constant_of_a_premise_is_introduced():
    assert r"Let \(K\) be a constant for which reconstruction holds." in proof_of("smooth-entropy").chain
