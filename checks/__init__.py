"""The engine and the command line of lemmacheck.

`check` and `claim` are its Python interface; the other names are for writing a catalogue. They are imported on first
use, so that the command line starts quickly.
"""

from importlib import import_module
from typing import Any

_EXPORTS = {
    "api": ["check", "claim"],
    "errors": ["InputError"],
    "results": ["Entry", "Finding", "Result"],
    "catalogue.claims": ["Catalogue", "Claim", "Define", "Scope", "Show", "Take", "Unstated", "Use"],
    "language.notation": ["BOOLEAN", "INTEGER", "MATRIX", "REAL", "SET", "VECTOR", "Type", "family", "function"],
    "search.model": ["Model"],
    "search.spaces": ["Choice", "Entries", "Integer", "Near", "Positive", "Ratio", "Real", "Scale", "Several", "Whole"],
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
