"""The maker of all the random symbols of a statement."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from flint import ctx

from checks.language.laws import LAWS
from checks.language.laws.arguments import exposed
from checks.language.laws.formulas import support
from checks.language.notation import REAL, Type
from checks.language.statement import Statement
from checks.language.tree import CONNECTIVES, RELATIONS, Node, conjuncts, node, num, sym
from checks.search.maker import ENDLESS, Maker, Values
from checks.search.spaces import Choice, Integer, Positive, Real
from checks.search.strategies.probability.demands import STEERING, body_of, for_one
from checks.search.strategies.probability.factors import TABLE_WEIGHT, Parameters
from checks.search.strategies.probability.finite import FiniteSpace, pins
from checks.search.strategies.probability.independence import Freedom, split_of
from checks.search.strategies.probability.outcomes import is_mixed, outcome
from checks.search.strategies.probability.ranges import says_range
from checks.search.strategies.probability.validity import conditions_of
from checks.values.evaluate import Environment, Unsupported, evaluate, judge
from checks.values.numbers import (
    ONE,
    Undefined,
    is_symbolic,
    is_zero,
)
from checks.values.probability.blocks import Chosen, Named, RandomBlock, components, member_law
from checks.values.probability.chance import law_key
from checks.values.probability.couplings import Coupling, Pool
from checks.values.probability.tables import fingerprint
from checks.values.probability.world import World
from checks.values.probability.written import GivenDensity

_OUTCOME = "the outcome"
_CHOSEN = {"logistic": (Real(decades=1), Positive(decades=1)), "pareto": (Choice((ONE,)), Positive(decades=1))}


def _kind(statement: Statement, name: str) -> Type:
    """With a list of vectors as the rows of a matrix."""
    kind = statement.notation.get(name, REAL)
    listed = kind.item.shape if kind.kind == "vector" and kind.item else ()
    return replace(kind, kind="matrix", shape=kind.shape + listed, item=None) if listed else kind


def _named(statement: Statement) -> dict[str, Named]:
    found: dict[str, Named] = {}
    for hypothesis in (link for each in statement.hypotheses for link in conjuncts(each)):
        relation = hypothesis.args[2] if hypothesis.op == "forall" else hypothesis
        if relation.op == "sim" and components(relation.args[1]):
            subject = relation.args[0]
            subject = subject.args[0] if subject.op == "index" and hypothesis.op == "forall" else subject
            if subject.op == "sym" and subject.text not in found:
                found[subject.text] = Named(subject.text, hypothesis, _kind(statement, subject.text).shape)
    return found


def _written(links: Sequence[Node]) -> Iterator[tuple[Node, GivenDensity]]:
    for link in (each for each in links if each.op == "property" and each.text in ("density of", "with density")):
        subject, formula = (link.args[0].args[0], link.args[1])[:: 1 if link.text == "with density" else -1]
        if subject.op == "sym" and formula.op == "lambda" and len(formula.bound) == 1:
            yield link, GivenDensity(subject.text, formula)


class Variables(Maker):
    """Symbols with named laws are independent here, which is one joint law that they can have.

    `chosen` gives some lawless numbers a family of laws in place of a table. `options` are those of `FiniteSpace`.
    """

    def __init__(self, statement: Statement, chosen: Mapping[str, str] = {}, **options: Any) -> None:
        self.statement, self.named, self.chosen = statement, _named(statement), chosen
        self.links = [link for each in statement.hypotheses for link in conjuncts(each) if not says_range(link)]
        typed = {name for name in statement.free if statement.notation.get(name, REAL).random}
        self.random = frozenset(typed | self.named.keys())
        self.types = {name: _kind(statement, name) for name in statement.free}
        self.types |= {name: replace(self.types[name], random=True) for name in self.random}
        self.written = dict(_written(self.links))
        self.blocks: list[RandomBlock] = [*self.named.values(), *self.written.values()]
        self.lawless = self.random.difference(self.named, chosen, *(each.names for each in self.written.values()))
        self.splits = [split for link in self.links if (split := split_of(link, self.random, self.types))]
        implied = [
            each for block in self.named.values() for each in conditions_of(block.hypothesis, statement.notation)
        ]
        needs = {name for block in self.blocks for name in block.parameters} - self.random
        others = [link for link in self.links if all(link != block.hypothesis for block in self.named.values())]
        trees = [statement.conclusion, *others, *(each for each in implied if each.free & self.random <= self.lawless)]
        self.finite = FiniteSpace(trees, self.types, self.lawless, self.splits, needs, **options)
        self.sure = [link for link in others if exposed(link, self.random)]
        self.levels = self._levels(self.finite.demands.needs)
        self.needs = frozenset(self.finite.demands.needs.union(*(t.free for t in self.levels.values())) - self.random)
        self.names = (*sorted(self.random), *self.levels, *self.finite.demands.steering)
        plain = [each for each in implied if each.free.isdisjoint(self.random)]
        self.requires = (*plain, *self.finite.demands.left, *self._possible())
        laws = [block.hypothesis for block in self.named.values()]
        self.granted = (*laws, *self._independences(), *self.finite.granted, *self.finite.assured, *self.sure)
        self.granted += tuple(
            each
            for each in others
            if _is_full_law(each) and each.free <= self.random - self.lawless - self.named.keys()
        )
        self.granted += (*self.written, *filter(self._is_of_its_kind, others))
        self.most_weight = TABLE_WEIGHT if self.lawless else self.most_weight
        self.large = not self.lawless and not self.exposed
        self.lengths = {name: ENDLESS for name, block in self.named.items() if member_law(block.hypothesis)}
        self._last: tuple[object, World, object] = None, World(()), None
        self.caps = {name: 4 for each in self.lawless for side in self.types[each].shape for name in side.free}

    @cached_property
    def exposed(self) -> frozenset[str]:
        return exposed(self.statement.conclusion, self.random)

    @cached_property
    def freedom(self) -> Freedom:
        world = World(list(self.named.values()))
        ancestors = {
            name: self.random.intersection(n for block in world.lineage(frozenset({name})) for n in block.parameters)
            for name in self.random
        }
        runs = {name for name, block in self.named.items() if block.is_run}
        runs |= {name for name in self.lawless if self.types[name].shape}
        return Freedom(self.splits, ancestors, frozenset(runs))

    def _is_of_its_kind(self, hypothesis: Node) -> bool:
        """Whether it only says of a symbol with a named law that it is discrete or continuous, as it is."""
        relation = body_of(hypothesis)
        if relation.op != "property" or relation.text not in ("discrete", "continuous"):
            return False
        subject = relation.args[0].args[0]
        block = self.named.get((subject.args[0] if subject.op == "index" else subject).text)
        laws = [LAWS[law.text] for _, law in components(block.law)] if block else []
        return bool(laws) and all(law.discrete == (relation.text == "discrete") for law in laws)

    def _independences(self) -> Iterator[Node]:
        """Those that the blocks have by construction. Given its random parameters, a law is independent of all else."""
        for split in self.splits:
            whole_vectors = any(name in self.named and not self.named[name].is_run for name in split.runs)
            descends = any(self.freedom.ancestors[name] & split.names for name in split.names)
            laws = {self.named[name].law if name in self.named else None for name in split.names}
            varied = any(
                self.named[name].is_run and not member_law(self.named[name].hypothesis)
                for name in split.names & self.named.keys()
            )
            unlike = split.alike and (len(laws) > 1 or varied or split.names & self.chosen.keys())
            if not (whole_vectors or descends or unlike or (split.conditional and split.names & self.lawless)):
                yield split.hypothesis

    def _levels(self, needs: set[str]) -> dict[str, Node]:
        """The symbols that stand for a value of a lawless term, and that term."""
        defined = {link.args[0].text for link in self.links if link.op == "eq"} | {*self.statement.constants}
        defined |= {name for name, kind in self.types.items() if kind.kind == "integer"}
        found: dict[str, Node] = {}
        for tree in (self.statement.conclusion, *self.links):
            for _, term, level in pins(tree):
                open_ = level.op == "sym" and level.text in tree.free - self.random - needs - defined
                varying = exposed(term, self.random)
                if open_ and term.free <= tree.free and varying and varying <= self.lawless:
                    found.setdefault(level.text, term)
        return {name: term for name, term in found.items() if term.free.isdisjoint(found)}

    def _conditions(self) -> list[tuple[Node, ...]]:
        """Those of the conclusion that do not move with a bound symbol."""
        conclusion = self.statement.conclusion
        found = [part.args[1:] for part in conclusion.walk() if part.op == "given" and part.free & self.random]
        bound = {name for part in conclusion.walk() for name in part.bound}
        events = [
            tuple(each for each in part if each.op in RELATIONS | CONNECTIVES or self._is_event(each)) for part in found
        ]
        return [part for part in dict.fromkeys(events) if part and node("tuple", *part).free.isdisjoint(bound)]

    def _is_event(self, tree: Node) -> bool:
        return tree.op == "sym" and self.types.get(tree.text, REAL).kind == "boolean"

    def _possible(self) -> Iterator[Node]:
        """A variable with a named law is given only at a value that it can take."""
        for link in (link for part in self._conditions() for each in part for link in conjuncts(each)):
            block = self.named.get(link.args[0].text) if link.op == "eq" else None
            if block and not block.shape and block.law.op == "law" and not LAWS[block.law.text].types:
                found = conjuncts(support(block.law, link.args[1]))
                yield from (each for each in found if each.free.isdisjoint(self.random))

    def parameters(self) -> Parameters:
        found = self.finite.parameters()
        for name, family in self.chosen.items():
            found |= {f"{name} parameter {k}": space for k, space in enumerate(_CHOSEN[family], 1)}
        if self.exposed or self.levels:
            found[_OUTCOME] = Integer(0, 11)
        found |= {name: STEERING[name] for name in self.finite.demands.steering}
        return found | {f"{name} outcome": Choice((0, 0, 0, 1, 2, 3)) for name in self.levels}

    def coupling(self, values: Values) -> Coupling | None:
        return None

    def _chosen(self, name: str, values: Values) -> RandomBlock:
        numbers = [values.point[f"{name} parameter {k}"] for k in (1, 2)]
        law = node("law", *(num(Fraction(int(x.p), int(x.q))) for x in numbers), text=self.chosen[name])
        return Chosen(name, node("sim", sym(name), law))

    def _tables(self, values: Values) -> World:
        """The last ones are kept with their means: later symbols' ranges need them, and a descent often leaves them."""
        needed = values.of(map(sym, sorted(self.needs)))
        own = [values.point[name] for name in self.finite.parameters()]
        key = ctx.prec, is_symbolic(), repr(own), fingerprint(list(needed.values()))
        if self._last[0] != key:
            self._last = key, World(self.finite.blocks(values)), needed
        return self._last[1]

    def build(self, values: Values) -> Environment:
        if self.exposed and is_mixed(self.statement.conclusion, self.random):
            raise Unsupported(
                "a relation between random variables may hold at one outcome or almost surely; use P(...)=1"
            )
        world, others = self._tables(values), [*self.blocks, *(self._chosen(name, values) for name in self.chosen)]
        if (coupling := self.coupling(values)) or others:
            world = World([*world.blocks, *others], coupling)
        made = values.of(map(sym, self.needs)) | {law_key(name): world for name in self.random}
        for block in world.lineage(self.random):  # for the shapes, which a sum over components reads
            scope = node("tuple", *(node("index", sym(name), num(1)) for name in block.names))
            shapes = next(iter(block.outcomes(scope, made, Pool())))[1]
            made |= shapes
        env = made = made | {name: values.point[name] for name in self.finite.demands.steering}
        if self.exposed:
            made = made | outcome(world, node("tuple", *map(sym, self.exposed)), env, values.point[_OUTCOME])
        for name, term in self.levels.items():
            place = values.point[_OUTCOME] + values.point[f"{name} outcome"]
            everything = node("tuple", *self.levels.values())
            made[name] = evaluate(term, env | outcome(world, everything, env, place))
        return made

    def check(self, env: Environment) -> None:
        (world,) = {law_key(name).of(env) for name in self.random}
        assert isinstance(world, World)
        for hypothesis in (for_one(each, self.finite.copies, self.random) for each in self.finite.assured):
            if not judge(hypothesis, env).holds:
                raise Undefined("a hypothesis on the moments is not met")
        for hypothesis in (for_one(each, self.finite.copies, self.random) for each in self.sure):
            if not is_zero(world.probability(hypothesis, env) - 1):
                raise Undefined("a hypothesis does not hold at every outcome")
        for conditions in self._conditions():
            if is_zero(world.likelihood(conditions, env)):
                raise Undefined("a condition has no chance")


def _is_full_law(hypothesis: Node) -> bool:
    return hypothesis.op == "property" and hypothesis.text in ("of positive density", "continuous")
