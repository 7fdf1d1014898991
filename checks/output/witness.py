"""An instance as a worked example: sentences with `$..$` in them, for a terminal and for the page alike."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, cast

if TYPE_CHECKING:
    from checks.search.witness import Instance

CERTIFICATES = {
    "exact": "exact",
    "enclosure": "interval enclosure",
    "confidence": "confidence bound",
    "family": "proved in the limit",
    "numerical": "in floating point, not certified",
}
MEANINGS = {
    "numerical": "Computed in floating point, with the values rounded here. That is no certificate.",
    "exact": "Computed in exact arithmetic.",
    "enclosure": "Computed with intervals, so rounding cannot be the cause.",
    "confidence": "Shown by a confidence bound. The chance of any false alarm in a run is below one in a billion.",
    "family": "Proved for all values of the constants. Where a whole number grows, it fails for all large ones.",
}
_OPENINGS = {"where": "here", "take": "take", "then": "then", "holds": "as assumed,"}
_OPENINGS |= {"left": "left side", "right": "right side", "so": "so"}
FAMILY = "t grows through the whole numbers, and no constant works for all of them"


def steps(found: Instance, role: str) -> list[str]:
    return [step["text"] for step in cast("dict[str, Any]", found).get("worked", ()) if step["role"] == role]


def failing(found: Instance) -> str:
    """The relation that fails, as the document has it, or else in the document's symbols."""
    return found["link"] if found.get("span") else next(iter(steps(found, "fails")), found["link"])


def _punctuated(texts: list[str]) -> list[str]:
    """Clauses that have commas of their own are parted by semicolons."""
    mark = ";" if any(re.search(", [a-z]", "$".join(text.split("$")[::2])) for text in texts) else ","
    return [text + mark for text in texts[:-1]] + texts[-1:]


def worked(found: Instance) -> Iterator[tuple[str, list[str]]]:
    """The parts of the example, each with its opening words. A result of an earlier version has none."""
    return ((words, _punctuated(texts)) for role, words in _OPENINGS.items() if (texts := steps(found, role)))
