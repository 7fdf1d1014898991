"""The units of work. Each is a value that can be sent to a worker, and its outcome depends on that value alone."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, Protocol

from checks.catalogue.loading import load_catalogue
from checks.language.statement import Statement
from checks.proof.steps import Step

if TYPE_CHECKING:
    from collections.abc import Sequence

    from checks.search.model import Model

Outcome = dict[str, Any]
# The field in which another machine names the libraries that it computed an outcome with.
LIBRARIES = "libraries"


@dataclass(frozen=True)
class Problem:
    """A statement, and where its models come from: those of the claim `host` in a `catalogue`, or its hypotheses.

    An `annotated` statement is an author's own, which borrows the host's models and may have further symbols.
    """

    statement: Statement
    catalogue: str = ""
    host: str = ""
    annotated: bool = False

    def models(self) -> Sequence[Model]:
        from checks.search.automatic import automatic_models
        from checks.search.borrowed import borrowed_models

        host = load_catalogue(self.catalogue).hosts[self.host] if self.host else None
        if not (host and host.over):
            return automatic_models(self.statement)
        # A constant that the text now lets be any number is one more parameter.
        freed = self.statement.free.intersection(host.constants).difference(self.statement.constants)
        return borrowed_models(self.statement, host.over) if self.annotated or freed else host.over


@dataclass(frozen=True)
class Search:
    """Its outcome has the fields of `Evidence`. A witness's span points into `formula`."""

    problem: Problem
    seed: int
    effort: str
    formula: str = ""
    any_failure: bool = False

    def run(self) -> Outcome:
        from checks.search.search import search

        statement, models = self.problem.statement, self.problem.models()
        return asdict(search(statement, models, seed=self.seed, effort=self.effort, any_failure=self.any_failure))


@dataclass(frozen=True)
class Prove:
    """Its outcome has the fields of `Proof`."""

    statement: Statement
    steps: tuple[Step, ...] = ()

    def run(self) -> Outcome:
        from checks.proof.prove import prove

        return asdict(prove(self.statement, self.steps))


@dataclass(frozen=True)
class Certify:
    """Verify a saved `witness`, given as JSON. Its outcome has the witness computed afresh, or None."""

    problem: Problem
    witness: str
    formula: str = ""

    def run(self) -> Outcome:
        from checks.search.search import certify
        from checks.search.witness import Misfit, load_instance

        try:
            model, point = load_instance(self.problem.models(), json.loads(self.witness))
        except Misfit:
            return {"failure": "its parameters are not those of an instance of the statement as it is read now"}
        return {"witness": certify(self.problem.statement, model, point)}


class Task(Protocol):
    """A frozen dataclass. If its outcome depends on a catalogue's code, a `Problem` in it has to name that."""

    def run(self) -> Outcome: ...
