"""Each formula that the prover gives to z3 is evaluated at an instance of the statement."""

from checks.errors import ReadError
from checks.language.standalone import read_statement
from checks.language.tree import Node, rewrite
from checks.proof.algebra.terms import Untranslatable, terms, tree
from checks.proof.prove import Attempt
from checks.proof.solver.axioms import with_axioms
from checks.search.automatic import automatic_models
from checks.values.evaluate import judge
from checks.values.numbers import Undefined, Unknown, precision
from checks.values.work import allowance

_WORK = 40_000


def _truth(formula, env):
    """True, False, or None where the evaluator cannot tell or an atom has no value."""
    if isinstance(formula, Node):
        try:
            with allowance(_WORK):
                found = judge(rewrite(formula, lambda part: part.args[0] if part.op == "whole" else part), env)
        except (Undefined, Unknown):
            return None
        return True if found.true else False if found.false else None
    if formula.op not in ("and", "or", "not"):
        return _truth(tree(formula), env)
    parts = [_truth(part, env) for part in terms(formula)]
    if formula.op == "not":
        return None if parts[0] is None else not parts[0]
    decisive = formula.op == "or"
    return decisive if decisive in parts else None if None in parts else not decisive


def clauses_with_evaluator(case):
    try:
        statement, instance = (read_statement(case.statement, given) for given in (case.given, case.pinned))
        attempt = Attempt(statement, ())
        reader = attempt.opened().reader
        goal = attempt.read(statement.conclusion)
        readings = [reader.holds(goal, positive) for positive in (True, False)]
        axioms = [each for each in with_axioms(reader, readings, rich=True) if each not in readings]
    except (ReadError, Untranslatable):
        return "not read"
    with precision(128):
        try:
            model = automatic_models(instance)[0]
            env = model.build(**model.assemble(lambda _, space: space.some(0)))
        except (Undefined, Unknown):
            return "not evaluated"
        if not all(_truth(hypothesis, env) for hypothesis in statement.hypotheses if hypothesis.op in ("gt", "ge")):
            return "not evaluated"
        truth = _truth(statement.conclusion, env)
        for reading, meaning in zip(readings, (True, False), strict=True):
            assert truth in (None, meaning) or not _truth(reading, env), f"{reading!r} is true"
        for clause in (*axioms, *attempt.context.clauses):
            assert _truth(clause, env) is not False, f"{clause!r} is false"
    return "not evaluated" if truth is None else "agreed"
