"""The facts and the types from which an instance of a link is built."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from checks.language.facts import Fact
from checks.language.tree import Node


@dataclass(frozen=True)
class ArrayShape:
    """The sizes of an array, each a formula. A vector has no columns."""

    rows: Node
    columns: Node | None = None


@dataclass(frozen=True, eq=False)
class Types:
    """The shapes and traits of slots. The `guessed` traits are conventions that the text does not state."""

    shapes: Mapping[str, ArrayShape] = field(default_factory=dict)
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
