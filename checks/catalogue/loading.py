"""Finding catalogues: those that are installed, by entry point, and an author's own, by path."""

import runpy
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path

from checks.catalogue.claims import Catalogue
from checks.errors import InputError

GROUP = "lemmacheck.catalogues"


@cache
def installed() -> list[str]:
    return sorted(entry_points(group=GROUP).names)


@cache
def load_catalogue(source: str) -> Catalogue:
    """`source` is the name of an installed catalogue, or a Python file that defines `catalogue`."""
    if source in installed():
        return entry_points(group=GROUP)[source].load()
    if not source.endswith(".py") or not Path(source).is_file():
        raise InputError(f"{source}: no such catalogue; give a Python file, none, or one of {', '.join(installed())}")
    try:
        catalogue = runpy.run_path(source).get("catalogue")
    except Exception as error:
        raise InputError(f"{source}: running this catalogue failed with {type(error).__name__}: {error}") from error
    if not isinstance(catalogue, Catalogue):
        raise InputError(f"{source}: a catalogue file has to define `catalogue = Catalogue(...)`")
    return catalogue
