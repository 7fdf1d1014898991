"""Trying a statement on one instance."""

import math
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from flint import arb

from checks.language.statement import Statement
from checks.language.tree import Node, conjuncts
from checks.search.complements import judge_link
from checks.search.model import Model, Point
from checks.search.spaces import Growing
from checks.values.evaluate import Environment, judge
from checks.values.functions import power
from checks.values.judgement import OPEN, Judgement, every
from checks.values.keys import Key
from checks.values.numbers import Imprecise, Number, Undefined, Unknown, Unsupported, bounds, precision

SEARCH_BITS = 128
# Under this key a model lists the hypotheses that hold by construction, such as y = e^x, which balls cannot confirm.
GRANTED = Key[Container[Node]]("granted")

Status = Literal["judged", "unmet", "undefined", "unknown", "imprecise", "unsupported"]


@dataclass(frozen=True)
class Trial:
    """`links` has a judgement for each link of the conclusion, if the hypotheses were met."""

    status: Status
    met: Judgement = OPEN
    links: tuple[Judgement, ...] = ()
    env: Environment = field(default_factory=dict)
    trouble: str = ""
    culprit: Node | None = None

    @property
    def failure(self) -> Judgement | None:
        """A link that seems to fail. Only `refutes` makes it certain."""
        return min((link for link in self.links if link.holds is False), key=lambda j: not j.certain, default=None)

    @property
    def refutes(self) -> bool:
        return self.met.true and any(link.false for link in self.links)

    @property
    def blurred(self) -> bool:
        """Whether more precision could change the outcome."""
        return self.status == "imprecise" or (self.status == "judged" and self.failure is not None and not self.refutes)

    @property
    def tied(self) -> bool:
        """Whether a link holds only in that its sides agree to working precision."""
        return any(link.holds and not (link.certain or link.sampled) for link in self.links)

    @property
    def vague(self) -> bool:
        """Whether rounding, and not a model's bounds, may be what leaves a link open."""
        return any(
            link.holds is None
            and any(
                isinstance(end, arb) and end.rel_accuracy_bits() < 40 for side in link.sides for end in bounds(side)
            )
            for link in (self.met, *self.links)
        )

    def margin(self, link: int) -> float:
        return self.links[link].margin if self.links and not self.links[link].trivial else math.inf


def hypotheses_to_judge(statement: Statement, env: Environment) -> list[Node]:
    granted = GRANTED.of(env) or ()
    return [hypothesis for hypothesis in statement.hypotheses if hypothesis not in granted]


def attempt(statement: Statement, model: Model, point: Point, fixed: Mapping[str, Number] | None = None) -> Trial:
    """Evaluate at the current precision. `fixed` holds the values of unspecified constants."""
    met, env = OPEN, {}
    try:
        env = {**model.environment(point), **(fixed or {})}
        met = every(judge(hypothesis, env) for hypothesis in hypotheses_to_judge(statement, env))
        if not met.holds:
            return Trial("unmet" if met.holds is False else "unknown", met, env=env)
        return Trial("judged", met, tuple(_judge_links(statement.conclusion, env)), env)
    except Undefined as error:
        status: Status = "undefined" if met.true else "unmet"
        return Trial(status, met, env=env, trouble=error.args[0], culprit=(*error.args, None)[1])
    except Unknown as error:
        status = (
            "unsupported"
            if isinstance(error, Unsupported)
            else "imprecise"
            if isinstance(error, Imprecise)
            else "unknown"
        )
        return Trial(status, met, env=env, trouble=str(error))


def _judge_links(conclusion: Node, env: Environment) -> Iterator[Judgement]:
    """A link that cannot be computed on this instance leaves the others their say."""
    for link in conjuncts(conclusion):
        try:
            yield judge_link(link, env)
        except (Unsupported, Imprecise):
            raise
        except Unknown:
            yield OPEN


def try_point(statement: Statement, model: Model, point: Point, bits: int = SEARCH_BITS) -> Trial:
    with precision(bits):
        return attempt(statement, model, point)


def along(point: Point, t: Number) -> Point:
    """The member of a family at t."""

    def value(entry: Any) -> Any:
        return entry.offset + power(t, entry.exponent) if isinstance(entry, Growing) else entry

    return {name: value(entry) for name, entry in point.items()}
