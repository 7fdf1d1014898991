"""Instances of arbitrary objects. Each module looks at a statement and offers makers, or whole models, for it."""

from collections.abc import Callable, Iterable

from checks.language.statement import Statement
from checks.search.maker import Maker
from checks.search.model import Model
from checks.search.strategies import (
    arches,
    bumps,
    curves,
    cusps,
    fits,
    functions,
    lasso,
    permutations,
    points,
    series,
    sets,
)
from checks.search.strategies.probability import covariances, densities, offers, ranges, validity
from checks.search.strategies.sequences import offers as sequences

# Of two makers that name one symbol, the earlier has it.
MAKERS: list[Callable[[Statement], Iterable[Maker]]] = [
    offers.offer,
    covariances.offer,
    densities.offer,
    ranges.offer,
    validity.offer,
    sets.offer,
    fits.offer,
    lasso.offer,
    points.offer,
    cusps.offer,
    functions.offer,
    arches.offer,
    bumps.offer,
    curves.offer,
    series.offer,
    sequences.offer,
    permutations.offer,
]

MODELS: list[Callable[[Statement], Iterable[Model]]] = []
