"""How a run is carried out."""

from collections.abc import Callable
from dataclasses import dataclass

from checks.results import Entry


@dataclass(frozen=True)
class Options:
    """`catalogues` adds files to the installed catalogues, or with "none" turns those off. `jobs` 0 means all cores.

    `progress` is told how many tasks are done, and of how many. `found` is told of a refutation before the run ends.
    """

    only: tuple[str, ...] = ()
    effort: str = "normal"
    seed: int = 0
    cache: bool = True
    jobs: int = 0
    catalogues: tuple[str, ...] = ()
    scheduler: str = ""
    strict: bool = False
    changed_only: bool = False
    allow_empty: bool = False
    progress: Callable[[int, int], None] | None = None
    found: Callable[[Entry], None] | None = None
