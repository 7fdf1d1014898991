"""What a document has said so far, in the form in which an instance can be built from it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal

from checks.documents.model import Place
from checks.language.tree import Node, num, substitute, sym
from checks.reading import wordset

Kind = Literal[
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

CALLS = wordset("apply gamma beta beta_below gamma_below gamma_above")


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


@lru_cache(maxsize=20_000)
def size(tree: Node) -> int:
    return sum(1 for part in tree.walk() if part.op not in ("tuple", "and"))


def unordered(tree: Node) -> str:
    """The same for terms that differ only in the order of their parts."""
    parts = [unordered(arg) for arg in tree.args]
    if tree.op == "pow" and tree.args[1] == num(1):
        return parts[0]
    return f"{tree.op}{tree.text}({sorted(parts) if tree.op in ('add', 'mul') else parts})"


@dataclass(frozen=True, eq=False)
class Fact:
    """`head` has the `kind` of thing that `body` is: a definition, a law, a mean, a bound.

    A `definition` is of a slot, with the head's arguments as its parameters. A `value` is that of the head as it is
    written. A `claim` is either of them in a theorem, which its proof may not use. A `condition` or a `premise` has a
    relation for its body: one that was supposed, or one that was asserted. That of a derivation joins its ends, and
    has its links for `steps`. A `general` one holds for any vectors. A `problem` is to optimise over its head's letter.

    `unit` is the theorem or section that said it, and `step` counts the sentences before it. It is `derived` if the
    text asserts it, and does not suppose it. `labels` are those of its display. A `loose` one holds only in the limit,
    roughly or up to constants.
    """

    kind: Kind
    head: Node
    body: Node
    text: str
    place: Place
    origin: Literal["stated", "implied", "guessed"] = "stated"
    unit: object = None
    step: int = 0
    derived: bool = False
    labels: tuple[str, ...] = ()
    steps: tuple[Node, ...] = ()
    general: bool = False
    loose: bool = False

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


@dataclass(frozen=True)
class Shape:
    """The sizes of an array, each a formula. A vector has no columns."""

    rows: Node
    columns: Node | None = None


@dataclass(frozen=True, eq=False)
class Types:
    """The shapes and traits of slots. The `guessed` traits are conventions that the text does not state."""

    shapes: Mapping[str, Shape] = field(default_factory=dict)
    traits: Mapping[str, frozenset[str]] = field(default_factory=dict)
    guessed: frozenset[tuple[str, str]] = frozenset()
    wholes: tuple[str, ...] = ()


@dataclass(frozen=True, order=True)
class Guess:
    name: str
    trait: str


@dataclass(frozen=True)
class Setting:
    """One way to take the context. In a `formal` one, an integral is only linear, and no optimum is computed."""

    types: Types
    facts: tuple[Fact, ...] = ()
    independent: bool = False
    formal: bool = False
