"""P, E and the claim to have a law, for symbols that hypotheses give named laws."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from flint import fmpq

from checks.language.tree import Node
from checks.values.arrays import linear
from checks.values.evaluate import Environment, Value, evaluate
from checks.values.functions import power
from checks.values.judgement import OPEN, Judgement, every, order
from checks.values.numbers import Number, Undefined, Unknown, is_infinite, midpoint, show
from checks.values.probability.joint import random_value, random_variables
from checks.values.probability.laws import clipped, draw, normal_vector
from checks.values.probability.means import mean
from checks.values.terms import step


@dataclass(frozen=True)
class Independent:
    """A source. `laws` has, for each random symbol, the hypothesis that gives its law, and its shape."""

    laws: Mapping[str, tuple[Node, tuple[Node, ...]]]

    @property
    def parameters(self) -> frozenset[str]:
        return frozenset().union(*(hypothesis.free for hypothesis, _ in self.laws.values()))

    def _drawn(self, tree: Node, env: Environment) -> Environment:
        """With new variables, whose laws follow parameters that a derivative, a limit or a sum is moving."""
        drawn: dict[str, Value] = {}

        def draw_all(names: frozenset[str]) -> None:
            for name in sorted(names & self.laws.keys()):
                if name not in drawn:
                    hypothesis, shape = self.laws[name]
                    drawn[name] = None
                    draw_all(hypothesis.free)
                    drawn[name] = random_value(hypothesis, shape, {**env, **drawn})

        draw_all(tree.free)
        return {**env, **drawn}

    def probability(self, event: Node, env: Environment) -> Number:
        return mean(evaluate(Node("indicator", (event,)), self._drawn(event, env)))

    def expectation(self, body: Node, env: Environment) -> Value:
        return linear.entrywise(mean, evaluate(body, self._drawn(body, env)))

    def has_law(self, subject: Node, law: Node, env: Environment) -> Judgement:
        """Only a difference is certain: in a probability or a moment, for a vector along one of a few directions."""
        value = evaluate(subject, env)
        if not linear.is_array(value):
            result = _agree(value, draw(law, env))
        elif law.text == "normal" and value.ndim == 1:
            other = normal_vector(law, env, len(value))
            directions = [*linear.identity(len(value)), linear.array([k * k + 1 for k in range(len(value))])]
            result = every(_agree(linear.inner(value, along), linear.inner(other, along)) for along in directions)
        else:
            raise Unknown("only a normal law is known for a whole vector")
        return result if result.false else replace(result, certain=False)


def _agree(value: Value, other: Value) -> Judgement:
    variables = random_variables(other)
    places = [{x: clipped(x.law, fmpq(k, 1 if x.law.discrete else 7)) for x in variables} for k in (1, 2, 5)]
    levels = [midpoint(other.at(place) if variables else other) for place in places]
    tests = [(f"P(· ≤ {show(t)})", lambda v, t=t: step("ge", t - v)) for t in levels]
    found = []
    for name, test in (("the mean", lambda v: v), ("the mean square", lambda v: power(v, 2)), *tests):
        with suppress(Unknown, Undefined):
            means = [mean(test(each)) for each in (value, other)]
            found += [] if any(map(is_infinite, means)) else [replace(order("eq", *means), at=(("compared", name),))]
    return every(found) if found else OPEN
