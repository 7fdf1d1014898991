"""An instance as a worked example: sentences with `$..$` in them, for a terminal and for the page alike."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, cast

if TYPE_CHECKING:
    from checks.search.witness import Instance

CERTIFICATES = {
    "exact": "exact",
    "enclosure": "interval enclosure",
    "confidence": "confidence bound",
    "family": "proved in the limit",
}
FAMILY = "t grows through the whole numbers, and no constant works for all of them"


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def steps(found: Instance, role: str) -> list[str]:
    return [step["text"] for step in cast("dict[str, Any]", found).get("worked", ()) if step["role"] == role]


def worked(found: Instance) -> Iterator[tuple[str, list[str]]]:
    """The parts of the example, each with its opening words. A result of an earlier version has none."""
    openings = {"take": "take", "then": "then", "holds": "as required,", "left": "left side", "right": "right side"}
    return ((words, texts) for role, words in openings.items() if (texts := steps(found, role)))
