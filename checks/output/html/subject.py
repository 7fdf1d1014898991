"""What a catalogue's figure is given: one claim as the document states it."""

from dataclasses import dataclass

from checks.catalogue.claims import Claim
from checks.catalogue.compile import Compiler
from checks.language.tree import Node
from checks.results import Entry
from checks.search.model import Model, Point
from checks.search.trial import SEARCH_BITS, try_point
from checks.search.witness import load_point
from checks.values.evaluate import Environment, evaluate_number
from checks.values.numbers import Number, precision
from checks.values.work import allowance

# For one value. An edited formula can be arbitrarily hard to compute, and no worker's limits hold here.
_WORK = 200_000


@dataclass(frozen=True)
class Subject:
    entry: Entry
    claim: Claim
    compiler: Compiler

    def model(self, name: str) -> Model:
        return {model.name: model for model in self.claim.over}[name]

    def witness(self) -> tuple[Model, Point] | None:
        """The counterexample, if there is one and it is a single instance."""
        found = self.entry.witness
        if not found or found["kind"] == "family":
            return None
        model = self.model(found["model"])
        return model, load_point(model, found)

    def sides(self, model: Model, point: Point) -> tuple[Number, ...]:
        """Those of the conclusion's last link. There are none where the hypotheses fail."""
        with allowance(_WORK):
            trial = try_point(self.compiler.statement(self.claim), model, point)
        return trial.links[-1].sides if trial.links else ()

    def tree(self, template: str) -> Node:
        """A template of the claim's scope, with the document's formulas and definitions in it."""
        scope = self.claim.context
        return self.compiler.closed(self.compiler.filled(template, scope), scope)

    def value(self, tree: Node, env: Environment) -> Number:
        with allowance(_WORK), precision(SEARCH_BITS):
            return evaluate_number(tree, env)
