"""The dimensions of what functions and sequences take and give."""

from contextlib import suppress

from checks.language.notation import Type
from checks.language.typecheck import ARRAYS
from checks.search.maker import ANY_SIZE, Values
from checks.values.evaluate import evaluate
from checks.values.numbers import Undefined, Unknown, whole

# Three dimensions show what a line and a plane do not, and each costs a spline.
LARGEST = 3
_MOST = 12


def sides(kind: Type, values: Values) -> tuple[int, ...]:
    """None for a number. A size that makes no sense is taken as one, and the hypotheses then fail."""
    count = ARRAYS.index(kind.kind) + 1 if kind.kind in ARRAYS else 0
    if len(kind.shape) != count:
        return (values.point.get(ANY_SIZE, 2),) * count
    with suppress(Undefined, Unknown):
        found = tuple(whole(evaluate(side, values.of([side]))) for side in kind.shape)
        if all(0 < side <= _MOST for side in found):
            return found
    return (1,) * count
