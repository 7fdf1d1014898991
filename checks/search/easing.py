"""A counterexample that only just fails may be hard to check. One that fails by far can be smaller and coarser."""

import math
from random import Random

from checks.language.statement import Statement
from checks.search.model import Model, Point
from checks.search.optimise import descend, shrink
from checks.search.spaces import Integer, approximate
from checks.search.trial import try_point
from checks.values.numbers import Bracket
from checks.values.work import allowance

# A dimension that is easy on paper, the steps that look for a wider failure, and a margin of about a factor 2.
_SMALL, _STEPS, _ROOMY = 3, 40, -0.6


def _size(model: Model, point: Point) -> int:
    return max(
        (approximate(point[name]) for name, space in model.spaces(point) if isinstance(space, Integer)), default=0
    )


def easier_than(statement: Statement, model: Model, plain: Point, work: float) -> Point | None:
    """One of a lower dimension, or with room to spare where a side is known only between bounds."""

    def margin(point: Point) -> float:
        trial = try_point(statement, model, point)
        return trial.failure.margin if trial.refutes and trial.failure is not None else math.inf

    failure, size = try_point(statement, model, plain).failure, _size(model, plain)
    cramped = failure is not None and failure.margin > _ROOMY and any(isinstance(s, Bracket) for s in failure.sides)
    if size <= _SMALL and not cramped:
        return None
    with allowance(work):
        far = descend(
            model, plain, lambda p: margin(p) if model.is_moderate(p) else math.inf, _STEPS, [plain], Random(0)
        )
        roomy = cramped and margin(far) <= _ROOMY
        found = shrink(model, far, lambda point: margin(point) <= (_ROOMY if roomy else 0))
    return found if _size(model, found) < size + roomy else None
