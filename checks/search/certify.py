"""The last word on a counterexample. Whatever found an instance, only this makes it a witness."""

from checks.language.statement import Statement
from checks.search.families import certify_family
from checks.search.model import Model, Point
from checks.search.trial import SEARCH_BITS, Trial, try_point
from checks.search.witness import Instance, record
from checks.values.numbers import symbolically
from checks.values.probability.sampling import fresh_draws


def _settle(statement: Statement, model: Model, point: Point) -> Trial:
    """Raise the precision, and at last keep closed forms, until the outcome is beyond doubt or all is tried."""
    for bits in (SEARCH_BITS, 4 * SEARCH_BITS, 16 * SEARCH_BITS):
        trial = try_point(statement, model, point, bits)
        if trial.refutes or not (trial.blurred or trial.vague or trial.tied):
            return trial
    with symbolically():
        exact = try_point(statement, model, point)
    return exact if exact.status in ("judged", "unmet", "undefined") else trial


def certify(statement: Statement, model: Model, point: Point) -> Instance | None:
    """The witness at these parameters, if it is certain that the hypotheses hold there and the conclusion fails."""
    if statement.constants:
        return certify_family(statement, model, point)
    with fresh_draws() as sampled:
        trial = _settle(statement, model, point)
    if not trial.refutes or trial.failure is None:
        return None
    return record(statement, model, point, trial, trial.failure, "confidence" if sampled else None)
