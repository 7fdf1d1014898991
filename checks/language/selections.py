"""`x_S` has two meanings: the entries in S, or x with zeros elsewhere. Norms and inner products agree on them."""

from collections.abc import Sequence
from dataclasses import replace

from checks.language.tree import Node, rewrite


def with_padding(trees: Sequence[Node]) -> list[Node]:
    """Beside `X_S` only the short vector fits. Elsewhere the long one does, and `x_S+x_{S^c}` needs it."""
    ops = {part.op for tree in trees for part in tree.walk()}
    if "subvector" not in ops or ops & {"columns", "submatrix"}:
        return list(trees)
    return [
        rewrite(tree, lambda part: replace(part, text="padded") if part.op == "subvector" else part) for tree in trees
    ]
