"""The terms, none of them negative, that a link may be a sum of."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, product

from checks.language.facts import Fact, slot
from checks.language.tree import ORDERS, Node, conjuncts, node, num, sym
from checks.reading import principles
from checks.reading.bench import Bench
from checks.reading.principles import is_nonnegative, minus, scalar_parts, squared
from checks.reading.setting import Setting

_ON_EVENT = r"\text{the likely event of the earlier bound occurs}"
_IN_SET = r"\text{the projection is onto a convex set that holds the other points}"
_SOLVES = r"\text{the marked symbol solves the problem, in which its rivals are feasible}"


@dataclass(frozen=True)
class Column:
    """A term that is not negative, by a `fact` or by a principle. A `spare` one is so by its form, and is dropped.

    `guess` is what has to be assumed beyond the fact.
    """

    term: Node
    fact: Fact | None = None
    spare: bool = False
    guess: str = ""


def margin(relation: Node) -> Node:
    left, right = relation.args
    return minus(left, right) if relation.op[0] == "g" else minus(right, left)


def _bound_on_event(relation: Node) -> Node | None:
    """What holds on the likely event that a bound on a probability speaks of."""
    chance = relation.args[0].args[0] if relation.args[0].op == "under" else relation.args[0]
    if chance.op != "prob" or relation.op not in ORDERS or (event := conjuncts(chance.args[0])[0]).op not in ORDERS:
        return None
    return node("neg", margin(event)) if relation.op[0] == "l" else margin(event)


def _margins(fact: Fact) -> Iterator[tuple[Node, str]]:
    """Each with its guess."""
    for relation in dict.fromkeys((fact.body, *fact.steps)):
        if relation.op == "eq" and relation is not fact.body:
            continue
        yield margin(relation), ""
        if relation.op == "eq":
            yield node("neg", margin(relation)), ""
        elif event := _bound_on_event(relation):
            yield event, _ON_EVENT


def _forms(fact: Fact) -> Iterator[Node]:
    """The margin of an inequality, that between the roots of its sides if it bounds a square, and that on its event."""
    yield _bound_on_event(fact.body) or margin(fact.body)
    if fact.body.args[fact.body.op[0] == "g"].op == "pow":
        yield margin(fact.body.with_args(node("sqrt", side) for side in fact.body.args))


def _at(term: Node, values: dict[str, Node]) -> Node:
    """With other values for some symbols, which the definitions that rest on them follow."""
    return node("apply", node("lambda", node("tuple", *map(sym, values)), term), *values.values())


@dataclass(frozen=True)
class Columns:
    bench: Bench
    relation: Node
    setting: Setting
    premises: Sequence[Fact]

    @cached_property
    def _parts(self) -> list[Node]:
        """Those of the link come first."""
        relations = [
            self.relation,
            *(node("le", num(0), term) for fact in self.premises for term in islice(_forms(fact), 1)),
        ]
        parts = (part for each in relations for side in each.args for part in scalar_parts(side))
        return list(dict.fromkeys(part for part in parts if part.free))

    @cached_property
    def _points(self) -> list[Node]:
        """The vectors that the link and its definitions mention."""
        trees = [self.relation, *(fact.body for fact in self.setting.facts if fact.kind == "definition")]
        leaves = dict.fromkeys(part for tree in trees for part in tree.walk() if part.op in ("sym", "index"))
        shapes = self.setting.types.shapes
        stems = {each.args[0] for each in leaves if each.op == "index"}
        vectors = [each for each in leaves if slot(each) in shapes and not shapes[slot(each)].columns]
        return [each for each in vectors if each not in stems][:5]

    def _steps(self, term: Node) -> Iterator[Node]:
        """The term at the first steps of its sequence, if the link is not about the same step."""
        own, wanted = (
            {place for part in tree.walk() if part.op == "index" for place in part.args[1:]}
            for tree in (term, self.relation)
        )
        for name in sorted(term.free & frozenset().union(*(place.free for place in own)))[:1]:
            if wanted and (not wanted <= own or name not in self.relation.free):
                yield from (_at(term, {name: num(k)}) for k in range(7))

    def _instances(self, fact: Fact, term: Node) -> Iterator[Node]:
        """The term at other steps of a sequence, under the link's means, and at the link's own vectors."""
        parts = [part for side in self.relation.args for part in scalar_parts(side)]
        yield from self._steps(term) if fact.body.op != "eq" else ()
        if any(part.op == "expect" and part.args[0].op != "given" for part in parts):
            yield node("expect", term)
        defined = {
            slot(each.head)
            for each in self.setting.facts
            if each.kind == "definition" and (each.is_guessed or each.unit == fact.unit)
        }
        loose = [name for name in sorted(term.free - defined) if name in self.setting.types.shapes and fact.general]
        loose = [
            name for name in loose if name not in self.relation.free and not self.setting.types.shapes[name].columns
        ]
        for points in product(self._points, repeat=len(loose)) if 0 < len(loose) < 3 else ():
            yield _at(term, dict(zip(loose, points, strict=True)))

    def _principles(self) -> Iterator[Column]:
        trees = [self.relation, *(fact.body for fact in self.premises[:3])]
        yield from map(Column, (*principles.of_norms(self._parts), *principles.of_chances(self._parts)))
        definitions = [fact for fact in self.setting.facts if fact.kind == "definition"]
        names = frozenset().union(*(tree.free for tree in trees), *(fact.body.free for fact in definitions))
        for fact in self.setting.facts:
            if fact.kind in ("trait", "lower", "upper"):
                yield from (Column(term, fact) for term in principles.of_function(trees, fact))
        for call in dict.fromkeys(filter(principles.is_projection, self.relation.walk())):
            yield from (
                Column(each, guess=_IN_SET) for each in principles.of_projection(call, call.args[1], self._points)
            )
        for fact in (fact for fact in definitions if principles.is_projection(fact.body)):
            for term in principles.of_projection(fact.head, fact.body.args[1], self._points):
                steps = [_at(term, {name: num(k)}) for name in fact.head.args[-1].free for k in range(4)]
                yield from (Column(each, fact, guess=_IN_SET) for each in (steps if fact.head.args else [term]))
        for fact in self.bench.problems(names):
            yield from (Column(term, fact, guess=_SOLVES) for term in principles.of_minimiser(names, fact))

    @cached_property
    def plain(self) -> list[Column]:
        found = []
        for fact in self.premises:
            for term, guess in _margins(fact):
                found += [Column(each, fact, guess=guess) for each in (term, *self._instances(fact, term))]
            if fact.body.op in ORDERS and is_nonnegative(fact.body.args[fact.body.op[0] == "g"]):
                for power in (squared, lambda side: node("sqrt", side)):
                    found.append(Column(margin(fact.body.with_args(map(power, fact.body.args))), fact))
        if self.relation.op == "eq":
            return found
        signed = [part for part in self._parts if is_nonnegative(part)]
        stepped = [each for part in signed if part.op in ("pow", "norm") for each in self._steps(part)]
        spare = [Column(part, spare=True) for part in (*signed, *stepped)]
        return [*found, *self._principles(), Column(num(1), spare=True), *spare]

    def multiplied(self, varies: Callable[[Node], bool]) -> list[Column]:
        """A premise may be multiplied or divided by a norm or the like. A frozen factor makes no difference."""
        shapes = self.setting.types.shapes
        atoms = (
            part for part in self._parts if part.op not in ("add", "mul", "div", "pow") and slot(part) not in shapes
        )
        factors = list(islice((part for part in atoms if is_nonnegative(part) and varies(part)), 4))
        bounds = [(fact, each) for fact in self.premises[:6] if fact.body.op in ORDERS for each in _forms(fact)]
        return [
            Column(node(op, term, factor), fact, guess=_ON_EVENT * bool(_bound_on_event(fact.body)))
            for (fact, term), factor, op in product(bounds, factors, ("mul", "div"))
        ]
