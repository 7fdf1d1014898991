"""What a proof is made of, as data."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from checks.language.statement import Statement
from checks.language.tree import Node


@dataclass(frozen=True)
class Premise:
    """An instance of a `cited` fact or of an earlier claim. It enters as "its hypotheses imply its conclusion".

    It is `restated` if the statement, or one of its links, says little more than this instance.
    """

    name: str
    statement: Statement
    values: Mapping[str, Node] = field(default_factory=dict, hash=False)
    restated: bool = False


@dataclass(frozen=True)
class Lemma:
    """An intermediate formula, to be proved from the hypotheses and the steps before it.

    Its own `steps` may use the condition of an implication, and are forgotten afterwards.
    """

    formula: Node
    steps: tuple[Step, ...] = ()


@dataclass(frozen=True)
class LemmaInstance:
    """An earlier lemma with steps of its own, at values of symbols that the statement does not fix."""

    formula: Node
    values: Mapping[str, Node] = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class ChosenConstant:
    """The value that the proof gives to one of the statement's unspecified constants."""

    constant: str
    value: Node


@dataclass(frozen=True)
class Abbreviation:
    """A name under which the written proof may show a term or a lambda. The reader knows it if it is the `authors`."""

    name: str
    value: Node
    authors: bool = True


Step = Premise | Lemma | LemmaInstance | ChosenConstant | Abbreviation


def flattened(steps: Sequence[Step]) -> Iterator[Step]:
    for step in steps:
        yield from flattened(step.steps) if isinstance(step, Lemma) else ()
        yield step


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
