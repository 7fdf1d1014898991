"""One thing that is known at some place of a text, with its origin."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Literal

from checks.language.tree import Node, substitute, sym

Kind = Literal[
    "type",
    "definition",
    "value",
    "claim",
    "law",
    "mean",
    "variance",
    "lower",
    "upper",
    "trait",
    "condition",
    "premise",
    "problem",
]
EQUATIONS = ("definition", "value")
RELATIONS = ("condition", "premise")
_VARIABLE = re.compile(r"[fpFM]_\{?([A-Za-z])")


@dataclass(frozen=True)
class Origin:
    """`place` is where the text says it, and `note` says what implied it or what it was guessed from."""

    how: Literal["stated", "implied", "guessed"] = "stated"
    place: Hashable = None
    note: str = ""


STATED = Origin()


def slot(tree: Node) -> str:
    """What has one type throughout: a symbol `x`, its members `x_` or `x__`, or a function's values `f()`."""
    if tree.op == "sym":
        return tree.text
    if tree.op in ("index", "apply", "density") and tree.args[0].op == "sym":
        return tree.args[0].text + ("_" * (len(tree.args) - 1) if tree.op == "index" else "()")
    if tree.op == "apply" and tree.args[0].op in ("inverse", "prime", "gradient", "hessian"):
        return f"{tree.args[0]}()"
    return ""


@lru_cache(maxsize=20_000)
def slots(tree: Node) -> frozenset[str]:
    """Those that the tree mentions. A member counts as a mention of its whole."""
    return frozenset(filter(None, map(slot, tree.walk())))


def subjects(mentioned: Iterable[str | Node]) -> Iterator[str | Node]:
    """What is mentioned, with the members of an array, the curvature of a function and the variable of a density."""
    for each in mentioned:
        yield each
        if isinstance(each, str):
            yield from (each + "_", each + "__", each + "()", each + "'", each + "''", *_VARIABLE.findall(each))


def mentions(*trees: Node) -> set[str | Node]:
    terms = {part for tree in trees for part in tree.walk() if part.args}
    return set[str | Node]().union(terms, *map(slots, trees))


@dataclass(frozen=True, eq=False)
class Fact:
    """`head` has the `kind` of thing that `body` is: a definition, a law, a mean, a bound. `text` is as written.

    A `definition` is of a slot, with the head's arguments as its parameters. A `value` is that of the head as it is
    written. A `claim` is either of them in a theorem, which its proof may not use. A `condition` or a `premise` has a
    relation for its body: one that was supposed, or one that was asserted. That of a derivation joins its ends, and
    has its links for `steps`. A `general` one holds for any vectors. A `problem` is to optimise over its head's letter.

    `unit` is the theorem or section that said it, and `step` counts the sentences before it. It is `derived` if the
    text asserts it, and does not suppose it. `labels` are those of its display. A `loose` one holds only in the limit,
    roughly or up to constants. `through` holds the definitions that were written into it when later ones hid them.
    """

    kind: Kind
    head: Node
    body: Node
    text: str = ""
    origin: Origin = STATED
    unit: object = None
    step: int = 0
    derived: bool = False
    labels: tuple[str, ...] = ()
    steps: tuple[Node, ...] = ()
    general: bool = False
    loose: bool = False
    through: tuple[Fact, ...] = ()

    @property
    def is_stated(self) -> bool:
        return self.origin.how == "stated"

    @property
    def is_guessed(self) -> bool:
        return self.origin.how == "guessed"

    def guessed(self) -> Fact:
        return replace(self, origin=replace(self.origin, how="guessed"))

    @property
    def subject(self) -> str | Node:
        return self.head if self.kind in ("value", "claim") else slot(self.head)

    @cached_property
    def key(self) -> tuple[str, str | Node]:
        """A later fact with the same key hides this one."""
        if self.kind == "trait":
            return self.kind, f"{slot(self.head)} {self.body.text}"
        return self.kind, (self.head if self.kind in ("value", "condition", "premise") else slot(self.head))

    @cached_property
    def pattern(self) -> tuple[tuple[Node, ...], Node]:
        """The indices of its head and its body, in letters of their own. A step size may rest on a horizon t, too."""
        own = {name: sym(f" {name}") for place in self.head.args[1:] for name in place.free}
        return tuple(substitute(place, own) for place in self.head.args[1:]), substitute(self.body, own)

    @cached_property
    def mentions(self) -> frozenset[str | Node]:
        if self.kind == "law":
            return slots(self.body) - {slot(self.head)} - self.head.free
        return slots(self.body).union(part for part in self.body.walk() if part.args)
