"""Writing a statement in terms of its random symbols, which is the form that is searched and proved."""

from collections.abc import Sequence

from checks.language.closing.domains import with_points
from checks.language.closing.spectra import with_spectra
from checks.language.laws.assumed import with_hierarchies, with_tails, with_universals
from checks.language.laws.densities import with_densities, with_proportions, with_units
from checks.language.laws.events import with_algebras, with_chains, with_events
from checks.language.laws.functions import subjects, with_functions
from checks.language.laws.imaginary import with_real_parts
from checks.language.laws.measures import with_measures
from checks.language.laws.spoken import with_words
from checks.language.laws.steps import with_steps
from checks.language.notation import Notation, Type
from checks.language.tree import Node

__all__ = ["attached", "subjects"]

_STAGES = (
    with_spectra,
    with_steps,
    with_words,
    with_measures,
    with_events,
    with_algebras,
    with_chains,
    with_hierarchies,
    with_densities,
    with_points,
    with_proportions,
    with_functions,
    with_real_parts,
    with_units,
    with_tails,
    with_universals,
)


def attached(trees: Sequence[Node], types: Notation) -> tuple[list[Node], dict[str, Type]]:
    """A conclusion and its hypotheses, and the types that rewriting them has shown."""
    result, found = list(trees), dict[str, Type]()
    for stage in _STAGES:
        result, more = stage(result, {**types, **found})
        found |= more
    return result, found
