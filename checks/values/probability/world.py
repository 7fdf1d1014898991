"""The joint law of all the random symbols of a statement: blocks, and perhaps a coupling between them."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, cached_property, reduce
from typing import Any, TypeVar

from checks.language.laws import LAWS
from checks.language.laws.arguments import exposed
from checks.language.tree import PROPOSITIONS, Node, conjuncts, node, sym
from checks.language.usage.letters import is_term
from checks.values.arrays import linear
from checks.values.arrays.linear import Numeric
from checks.values.calculus.closed_integrals import scaled, total
from checks.values.evaluate import (
    Environment,
    Unsupported,
    Value,
    evaluate,
    evaluate_number,
    evaluate_numeric,
    multiply,
)
from checks.values.numbers import (
    ONE,
    ZERO,
    Imprecise,
    Number,
    Unknown,
    is_exact,
    is_infinite,
    is_symbolic,
    is_zero,
    reciprocal,
)
from checks.values.probability.blocks import Named, RandomBlock
from checks.values.probability.conditioning import Branch, branches
from checks.values.probability.couplings import Coupling, Pool
from checks.values.probability.laws import holding, listed_values, random_variables
from checks.values.probability.means import mean
from checks.values.probability.named import density
from checks.values.probability.tables import MOST_ROWS, Drawn, Table, fingerprint
from checks.values.terms import Compound, Variable, entries_at
from checks.values.work import spend

T = TypeVar("T")
# A random term, and the level at which it is known to be.
Pin = tuple[Node, Value]
Outcome = tuple[Number, Environment]
_EXACTLY = {name: getattr(operator, name) for name in ("lt", "le", "gt", "ge", "eq", "ne")}
_NOTHING = node("tuple")
_ADVICE = r"If they are independent, add that: X,Y\text{ are independent}, or X_i\overset{iid}{\sim}"


def unstated(names: frozenset[str]) -> str:
    return f"the hypotheses do not give the joint law of {', '.join(sorted(names))}. {_ADVICE}"


@cache
def _size(tree: Node) -> int:
    return sum(1 for _ in tree.walk())


@cache
def _needs_numbers(scope: Node, random: frozenset[str]) -> bool:
    """Whether it cannot be evaluated at a variable: it conditions, optimises, or has a random subscript."""
    places = (place for part in scope.walk() if part.op == "index" or is_term(part) for place in part.args[1:])
    ranging = any(part.op in ("given", "under", "sup", "inf") and part.text != "attained" for part in scope.walk())
    return ranging or any(place.free & random & scope.free for place in places)


def occurs(event: Node, env: Environment) -> Number:
    """The indicator, with a short cut for rationals: a table asks for very many."""
    if event.op in _EXACTLY and all(side.op in ("sym", "num") for side in event.args):
        left, right = (evaluate(side, env) for side in event.args)
        if is_exact(left) and is_exact(right):
            return ONE if _EXACTLY[event.op](left, right) else ZERO
    return evaluate_number(Node("indicator", (event,)), env)


def summed(values: Sequence[Numeric]) -> Numeric:
    numbers = [value for value in values if not linear.is_array(value)]
    return total(numbers) if len(numbers) == len(values) else reduce(operator.add, values)


def _weighted(weight: Number, value: Numeric) -> Numeric:
    if isinstance(weight, Compound):
        return linear.entrywise(mean, multiply(weight, value))
    return linear.entrywise(lambda entry: scaled(weight, mean(entry)), value)


@dataclass(frozen=True, eq=False)
class World:
    """A source. Every mean draws its symbols anew, so that their laws follow a parameter that a limit is moving."""

    blocks: Sequence[RandomBlock]
    coupling: Coupling | None = None
    _known: dict[Hashable, tuple[Any, object]] = field(default_factory=dict, init=False)

    @cached_property
    def owners(self) -> dict[str, RandomBlock]:
        return {name: block for block in self.blocks for name in block.names}

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(self.owners)

    @cached_property
    def parameters(self) -> frozenset[str]:
        return frozenset().union(*(block.parameters for block in self.blocks))

    def varying(self, tree: Node) -> frozenset[str]:
        return exposed(tree, self.names)

    def is_random(self, tree: Node) -> bool:
        return bool(self.varying(tree))

    def lineage(self, names: frozenset[str], kept: frozenset[str] = frozenset()) -> list[RandomBlock]:
        """The blocks of these symbols, each after those of its parameters, as far back as the `kept` symbols."""
        found: dict[RandomBlock, None] = {}
        for name in sorted((names & self.owners.keys()) - kept):
            block = self.owners[name]
            found |= dict.fromkeys([*self.lineage(block.parameters, kept | {name}), block])
        return list(found)

    def outcomes(
        self, scope: Node, env: Environment, kept: frozenset[str] = frozenset(), *, listed: bool = False
    ) -> list[Outcome]:
        """With their weights. Values are terms in basic variables, but for `listed` ones that take a few values."""
        blocks, result = self.lineage(scope.free, kept), []
        scope = node("tuple", scope, *(sym(name) for block in blocks for name in sorted(block.parameters)))
        coupled = self.coupling and any(self.coupling.names.intersection(block.names) for block in blocks)
        for chance, pool in self.coupling.cases() if self.coupling and coupled else [(ONE, Pool())]:
            found: list[Outcome] = [(chance, env)]
            for block in blocks:
                if len(found) > 1 and pool.names.intersection(block.names):
                    raise Unknown("this coupling is not known beside a table")
                found = [
                    (weight * mass, {**inner, **values})
                    for weight, inner in found
                    for row in block.outcomes(scope, inner, pool)
                    for mass, values in (_listed(row) if listed and not coupled else [row])
                ]
                if len(found) > 2 * MOST_ROWS:
                    raise Unknown("there are too many outcomes to list")
            tilt = pool.weight()
            result += [(weight * tilt, inner) for weight, inner in found if not is_zero(weight)]
        spend(len(result) * (_size(scope) + 4) // 2)
        return result

    def _conditions(self, conditions: Sequence[Node], env: Environment) -> tuple[list[Node], list[Pin]]:
        events, pins = [], []
        for part in (part for each in conditions for part in (each.args if each.op == "tuple" else conjuncts(each))):
            sides = sorted(part.args, key=self.is_random) if part.op == "eq" else []
            if sides and self.is_random(sides[1]) and not self.is_random(sides[0]):
                pins.append((sides[1], evaluate(sides[0], env)))
            elif part.op in PROPOSITIONS or _is_event(value := evaluate(part, env)):
                events.append(part)
            elif self.is_random(part):
                pins.append((part, value))
        return events, pins

    def _kept(self, pins: Sequence[Pin], rest: Node) -> dict[str, Value]:
        """The pinned symbols that need not be drawn, since they tell nothing more about what is."""
        found = {term.text: level for term, level in pins if term.op == "sym"}
        found = {name: level for name, level in found.items() if isinstance(self.owners[name], Named)}
        found = {name: level for name, level in found.items() if not (self.coupling and name in self.coupling.names)}
        while True:
            others = rest.free.union(*(term.free for term, _ in pins))
            drawn = set(self.lineage(others, frozenset(found)))
            informative = [name for name in found if drawn.intersection(self.lineage(self.owners[name].parameters))]
            if not informative:
                return found
            del found[informative[0]]

    def _integrals(
        self, body: Node, env: Environment, events: Sequence[Node], pins: Sequence[Pin], kept: frozenset[str]
    ) -> tuple[Numeric, Number]:
        """The means of the body times the weight that the conditions give an outcome, and of that weight."""
        scope = node("tuple", body, *events, *(term for term, _ in pins))
        listed = _needs_numbers(scope, self.names)
        tops, bottoms, orders = [], [], set()
        with holding():
            for weight, inner in self.outcomes(scope, env, kept, listed=listed):
                if is_zero(weight := math.prod((occurs(event, inner) for event in events), start=weight)):
                    continue
                for branch in self._branches(pins, inner, weight) if pins else [Branch(weight)]:
                    if is_zero(branch.weight):
                        continue
                    orders.add(branch.order)
                    if body is not _NOTHING:
                        value = occurs(body.args[0], inner) if body.op == "indicator" else evaluate_numeric(body, inner)
                        tops.append(_weighted(branch.weight, linear.entrywise(branch.of, value)))
                    if events or pins:
                        bottoms.append(mean(branch.weight))
        if len(orders) > 1:
            raise Unknown("a condition has both a mass and a density")
        return summed(tops), total(bottoms) if events or pins else ONE

    def _branches(self, pins: Sequence[Pin], env: Environment, weight: Number) -> Iterator[Branch]:
        pairs: list[tuple[Number, Number]] = []
        for term, level in pins:
            values, levels = linear.numbers_in(evaluate(term, env)), linear.numbers_in(level)
            pairs += zip(values, levels * len(values) if len(levels) == 1 else levels, strict=False)
        drawn = [x for value in linear.entries(env.get(name) for name in self.owners) for x in random_variables(value)]
        parents = {parent for x in drawn for each in x.law.parameters for parent in random_variables(each)}
        return branches(pairs, parents, Branch(weight))

    @contextmanager
    def _coupled(self) -> Iterator[None]:
        """What cannot be computed under a coupling has not been tested without independence."""
        try:
            yield
        except Imprecise:
            raise
        except Unknown:
            if not self.coupling:
                raise
            raise Unsupported(unstated(self.coupling.names)) from None

    def _mass_at_index(self, body: Node, env: Environment) -> Number | None:
        """P(X = k) by its formula, where k is the index of a long sum."""
        event = body.args[0] if body.op == "indicator" else body
        if event.op != "eq" or event.args[1].op != "sym" or self.is_random(event.args[1]):
            return None
        k, law = env.get(event.args[1].text), self.law_of(event.args[0])
        counts = isinstance(k, Variable) and not (k.real or k.law) and law and LAWS[law.text].discrete
        return operator.mul(*density(law, k, env)) if law and counts else None

    def expectation(self, body: Node, env: Environment, conditions: Sequence[Node] = ()) -> Numeric:
        if not conditions and (mass := self._mass_at_index(body, env)) is not None:
            return mass
        events, pins = self._conditions(conditions, env)

        def found() -> Numeric:
            kept = self._kept(pins, node("tuple", body, *events))
            others = [pin for pin in pins if pin[0].op != "sym" or pin[0].text not in kept]
            with self._coupled():
                top, bottom = self._integrals(body, {**env, **kept}, events, others, frozenset(kept))
            if is_zero(bottom):
                raise Unknown("a condition has no chance")
            return top if is_infinite(top) else multiply(top, reciprocal(bottom))

        tree = node("given", body, *conditions) if conditions else body
        return self.remembered(tree, env, found, [level for _, level in pins])

    def remembered(self, tree: Node, env: Environment, find: Callable[[], T], levels: Sequence[Value] = ()) -> T:
        """For what depends only on the laws, on the tree's other symbols, and on some levels."""
        inputs = [*(env.get(name) for name in sorted((tree.free | self.parameters) - self.names)), *levels]
        if (key := (tree, is_symbolic(), fingerprint(inputs))) not in self._known:
            self._known[key] = find(), inputs
        return self._known[key][0]

    def probability(self, event: Node, env: Environment) -> Number:
        return linear.as_number(self.expectation(Node("indicator", (event,)), env))

    def likelihood(self, conditions: Sequence[Node], env: Environment) -> Number:
        """The chance of the conditions, or their density in the terms that they pin and that have one."""
        events, pins = self._conditions(conditions, env)
        if not events and pins and all(term.op == "sym" for term, _ in pins):
            points = {term.text: level for term, level in pins}
            block, *others = {self.owners[name] for name in points}
            if isinstance(block, Table) and not others and len(points) == len(pins):
                return block.density(points)
            if len(pins) == 1 and (law := self.law_of(pins[0][0])):
                return operator.mul(*density(law, pins[0][1], env))
        return self._integrals(_NOTHING, env, events, pins, frozenset())[1]

    def law_of(self, term: Node) -> Node | None:
        """The named law of a symbol, if nothing in it is random."""
        block = self.owners.get(term.text) if term.op == "sym" else None
        plain = isinstance(block, Named) and not block.is_run and block.parameters.isdisjoint(self.owners)
        return block.law if isinstance(block, Named) and plain and block.law.op == "law" else None

    def values(self, terms: Sequence[Node], env: Environment) -> list[tuple[Number, list[Value]]]:
        """The values of the terms together, outcome by outcome. One term gives one object for the same inputs."""
        known: dict[Hashable, Value] = {}
        result = []
        for weight, inner in self.outcomes(node("tuple", *terms), env, listed=True):
            keys = [(term, fingerprint([inner.get(name) for name in sorted(term.free)])) for term in terms]
            for key in (key for key in keys if key not in known):
                known[key] = (occurs if key[0].op in PROPOSITIONS else evaluate)(key[0], inner)
            result.append((weight, [known[key] for key in keys]))
        return result

    def described(self) -> dict[str, str]:
        found = {name: text for block in self.blocks for name, text in block.described().items()}
        if self.coupling:
            found[f"({', '.join(sorted(self.coupling.names))})"] = f"{self.coupling}. {_ADVICE}"
        return found


def _is_event(value: Value) -> bool:
    return isinstance(value, bool)


def _listed(row: Drawn) -> list[Drawn]:
    """With each basic variable that takes a few values at each of them."""
    mass, values = row
    variables: list[Variable] = [x for value in linear.entries(values.values()) for x in random_variables(value)]
    if not variables or any(x.law.is_random and len(variables) > 1 for x in variables):
        return [row]
    if not (x := next((x for x in variables if listed_values(x.law)), None)):
        return [row]
    rows = []
    for point in listed_values(x.law) or ():
        fixed = {name: entries_at(value, {x: point}) for name, value in values.items()}
        rows += _listed((mass * x.law.density(point), fixed))
        if len(rows) > MOST_ROWS:
            raise Unknown("there are too many outcomes to list")
    return rows
