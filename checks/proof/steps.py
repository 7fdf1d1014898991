"""What a proof is made of, as data."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from checks.language.statement import Statement
from checks.language.tree import Node


@dataclass(frozen=True)
class Premise:
    """An instance of a cited fact or of an earlier claim. It enters as "its hypotheses imply its conclusion"."""

    name: str
    statement: Statement
    values: Mapping[str, Node] = field(default_factory=dict, hash=False)
    title: str = ""


@dataclass(frozen=True)
class Lemma:
    """An intermediate formula, to be proved from the hypotheses and the steps before it."""

    formula: Node


@dataclass(frozen=True)
class Choice:
    """The value that the proof gives to one of the statement's unspecified constants."""

    constant: str
    value: Node


Step = Premise | Lemma | Choice


@dataclass(frozen=True)
class Proof:
    """The outcome of an attempt. `chain` says what was shown and how, a line a step; `obstacle` says what was not.

    `cites` names the general facts that the prover picked by itself, and `assuming` lists the hypotheses that it added.
    """

    proved: bool
    method: str = ""
    chain: tuple[str, ...] = ()
    obstacle: str = ""
    cites: tuple[str, ...] = ()
    assuming: tuple[str, ...] = ()
