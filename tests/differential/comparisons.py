"""The checks on one generated statement. Each names what came of it, and fails by an assertion."""

import re

from differential import oracle
from differential.oracle import NoValue, Unsure, mp

from checks.errors import ReadError
from checks.language.standalone import read_statement
from checks.proof.prove import prove
from checks.search.automatic import automatic_models
from checks.search.search import search
from checks.values.arrays.linear import scalar
from checks.values.evaluate import evaluate
from checks.values.numbers import Undefined, Unknown, ball, bounds, precision
from checks.values.work import allowance

_WORK = 40_000


def _evaluated(term, hypotheses):
    """The bounds that we give to a term, where the hypotheses leave no freedom."""
    statement = read_statement(f"{term}=0", hypotheses)
    model = automatic_models(statement)[0]
    with precision(128), allowance(_WORK):
        env = model.build(**model.assemble(lambda _, space: space.some(0)))
        low, high = map(ball, bounds(scalar(evaluate(statement.conclusion.args[0], env))))
        return _plain(low.lower(), -mp.inf), _plain(high.upper(), mp.inf)


def _plain(end, lost):
    if not end.is_finite():
        return mp.inf if end > 0 else -mp.inf if end < 0 else lost
    return mp.ldexp(*map(int, end.man_exp()))


def evaluator_with_brute_force(case):
    side = case.left
    try:
        low, high = _evaluated(side.latex, case.pinned)
    except ReadError:
        return "not read"
    except Unknown:
        return "not evaluated"
    except Undefined:
        low = high = None
    try:
        truth = side.compute(case.environment)
    except Unsure:
        return "no reference"
    except NoValue:
        # Under a binder, a factor of zero or a cancellation may hide a part that has no value.
        assert low is None or side.rough or re.search(r"\\sum|\\mathbb", side.latex), f"{low} has no value"
        return "undefined"
    if low is None:
        # Brute force visits few points, and an unused definition may be what has no value.
        assert side.rough or case.meanings, f"{mp.nstr(truth, 12)} is called undefined"
        return "undefined"
    slack = (1 + abs(truth)) * (1e-6 if side.rough else 1e-20)
    assert truth - slack <= high, f"{mp.nstr(truth, 12)} is above {mp.nstr(high, 12)}"
    assert side.low or low <= truth + slack, f"{mp.nstr(truth, 12)} is below {mp.nstr(low, 12)}"
    return "agreed"


def _fails_by_brute_force(case):
    try:
        left, right = (side.compute(case.environment) for side in (case.left, case.right))
        if case.left.rough and abs(left - right) < 1e-6 * (1 + abs(left)):
            return False
        return not oracle.related(case.relation, left, right)
    except NoValue:
        return not (case.left.rough or case.meanings)
    except Unsure:
        return False


def _searched(statement):
    for effort in ("brief", "quick", "normal"):
        if (evidence := search(statement, automatic_models(statement), effort=effort)).verdict != "undecided":
            break
    return evidence


def prover_with_search(case):
    try:
        statement = read_statement(case.statement, case.given)
    except ReadError:
        return "not read"
    if not prove(statement).proved:
        return "not proved"
    assert not _fails_by_brute_force(case), "it is proved, and fails or has no value by brute force"
    evidence = _searched(statement)
    assert evidence.verdict != "refuted", f"it is proved, and refuted at {evidence.witness['values']}"
    return "proved"


def _renamed(text):
    return re.sub(r"\\[A-Za-z]+(?:\{[A-Za-z]{2,}\})?|d?[xy]", lambda found: _NAMES.get(found[0], found[0]), text)


_NAMES = {"x": r"\alpha ", "y": "w", "dx": r"d\alpha "}


def wordings_with_each_other(case):
    """Other letters, another order of the hypotheses, and a definition written out, all give the same value."""
    term, hypotheses = case.left.latex, case.pinned
    wordings = [(term, hypotheses), (_renamed(term), [_renamed(each) for each in hypotheses]), (term, hypotheses[::-1])]
    if definition := next((each for each in hypotheses if each.startswith("c=")), None):
        written = [
            re.sub(r"\\[A-Za-z]+|c", lambda m: f"({definition[2:]})" if m[0] == "c" else m[0], text)
            for text in (term, *hypotheses)
        ]
        wordings.append(
            (written[0], [new for new, old in zip(written[1:], hypotheses, strict=True) if old != definition])
        )
    found = []
    for wording in wordings:
        try:
            found.append(_evaluated(*wording))
        except (ReadError, Unknown, Undefined):
            continue
    assert max((low for low, _ in found), default=0) <= min((high for _, high in found), default=0), found
    return "agreed" if len(found) > 1 else "not evaluated"
