"""What the spelling of a symbol suggests."""

from __future__ import annotations

import re

from checks.language.tree import Node

COUNT_LETTERS = frozenset("nmkdNT")


def letter(name: str) -> str:
    """The symbol without its font, marks and subscript."""
    return re.split("[_^']", re.sub(r"^\\(?:mathbf|vec) ?", "", name))[0]


def is_capital(name: str) -> bool:
    return name.rpartition(" ")[2].lstrip("\\")[:1].isupper()


def is_term(tree: Node) -> bool:
    """Whether this is a member of a sequence."""
    return tree.op == "apply" and tree.args[0].text.endswith((r"_\cdot", r"^{(\cdot)}"))


def averaged_family(name: str) -> str:
    """The family that a barred symbol may be the mean of."""
    barred = name.startswith(r"\overline")
    return name.removeprefix(r"\overline").strip().partition("_")[0] + r"_\cdot" if barred else ""
