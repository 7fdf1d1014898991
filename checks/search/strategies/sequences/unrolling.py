"""Sequences and lists of vectors: recursions unrolled, and tables that repeat for those that follow no rule.

A hypothesis on all terms is granted only where it holds for all: by construction, over a period, or by induction.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from flint import fmpq

from checks.language.notation import REAL, Type
from checks.language.sequences import counts, offset, terms
from checks.language.statement import Statement
from checks.language.tree import Node, conjunction, conjuncts, node, num, replaced, substitute, sym
from checks.search.maker import Maker, Values
from checks.search.scalars import interval, listed
from checks.search.spaces import Real, Several, Space
from checks.search.strategies.points import is_subgradient
from checks.search.strategies.sequences.laws import StepRule, TermLaw, facing
from checks.search.strategies.sizes import LARGEST, sides
from checks.values.arrays import linear
from checks.values.arrays.linear import Array, as_number
from checks.values.evaluate import Environment, Value, evaluate, evaluate_number, judge
from checks.values.functions import absolute, ceil, power
from checks.values.judgement import order
from checks.values.mappings.ridges import reflection
from checks.values.mappings.rules import Subgradients
from checks.values.mappings.sequences import FEW_STEPS, Cycle, Recursion
from checks.values.numbers import (
    INFINITY,
    ONE,
    ZERO,
    Bracket,
    Number,
    Undefined,
    Unknown,
    Unsupported,
    at_most,
    between,
    bounds,
    is_number,
    is_whole,
    is_zero,
    maximum,
    minimum,
    reciprocal,
    whole,
)
from checks.values.protocols import of_kind
from checks.values.terms import Variable, coefficients

PERIOD = 4
# How far an index goes: in a list, in a recursion of arrays or through functions, and in one of numbers.
_REACH = {"list": PERIOD, "costly": FEW_STEPS, "cheap": 60}
# How far it is followed if the sides draw closer. Past `_UNROLLED` steps that takes a closed form.
_UNROLLED = 400
_FURTHEST = {"costly": 8 * FEW_STEPS, "cheap": _UNROLLED * 2**30}
_TERM = sym("this term")


class _Extended(Recursion):
    """Unrolled as far as that goes, and given by its closed form `beyond`."""

    beyond: Callable[[Number], Value] | None = None

    def __call__(self, index: Value) -> Value:
        if self.beyond and is_whole(index) and index > _UNROLLED:
            return self.known.setdefault(int(index), self.beyond(index))
        return super().__call__(index)


class _Partly(Cycle):
    """A table, but for the terms that no law `covers`, which are those of another."""

    def __init__(self, table: Cycle, other: Cycle, covers: Callable[[int], bool]) -> None:
        super().__init__(table.letter, table.entries)
        self.other, self.covers = other, covers

    def __call__(self, index: Value) -> Value:
        term = super().__call__(index)
        return term if self.covers(whole(linear.scalar(index))) else self.other(index)


class Sequences(Maker):
    """With `ending`, a law holds in its stated range only, and the other terms are free."""

    # A bound of one of these kinds on a term is met by stepping from it.
    bounds: tuple[str, ...] = ("le", "ge")

    def __init__(self, statement: Statement, names: Sequence[str], *, ending: bool = False) -> None:
        self.ending, self.model, self.weight = ending, "rules that end" * ending, 0.5
        self.names, self.types, self.closed = tuple(names), statement.notation, bool(statement.constants)
        links = [link for each in statement.hypotheses for link in conjuncts(each) if link.free & {*names}]
        self.links = links
        self.laws = [law for link in links if (law := TermLaw.of(link))]
        self.rules: dict[str, StepRule] = {}
        for law in sorted(self.laws, key=lambda law: law.relation.op != "eq"):
            self.rules = dict(list(self._rules_in(law))[:1]) | self.rules
        self.starts = {link.args[0]: link.args[1] for link in links if self._is_start(link)}
        self.ranges = {name: [law for law in self.laws if self._alone(law) == name] for name in names}
        built = [rule.law for rule in self.rules.values()]
        self.granted = tuple(law.hypothesis for law in built)
        self.others = [law for law in self.laws if law not in built]
        shapes = [side for name in names for side in self._item(name).shape]
        read = [*(law.hypothesis for law in self.laws), *self.starts.values(), *shapes]
        self.needs = frozenset().union(*(tree.free for tree in read)) - {*names}
        costly = shapes or any(self.types[name].kind == "function" for name in self.needs & self.types.keys())
        sort = "list" if not self.rules else "costly" if costly else "cheap"
        lengths = {name for tree in (statement.conclusion, *links) for name in counts(tree, self.types)}
        self.needs -= lengths - {name for law in self.laws for name in law.relation.free - {law.index}}
        for each in (each for each in statement.hypotheses * 2 if each.op == "eq" and each.free.isdisjoint(names)):
            # The symbols that an equation makes a step size from have to be there before it.
            self.needs |= each.free if each.args[0].text in self.needs else frozenset()
        self.caps = {} if self.closed and self.rules else dict.fromkeys(lengths, _REACH[sort])
        self.reaches = dict.fromkeys(self.caps, _FURTHEST[sort]) if self.rules else {}
        self.caps = {**self.caps, **{name: LARGEST for side in shapes for name in side.free}}

    def _item(self, name: str) -> Type:
        return self.types[name].item or REAL

    def _terms(self, tree: Node, name: str = "") -> list[Node]:
        return [term for term in terms(tree, self.types) if term.args[0].text in ((name,) if name else self.names)]

    def _is_start(self, link: Node) -> bool:
        fixed = link.op == "eq" and link.args[0] in self._terms(link) and not link.args[0].args[1].free
        return fixed and link.args[0].args[0].text not in link.args[1].free

    def _rules_in(self, law: TermLaw) -> Iterator[tuple[str, StepRule]]:
        """A term that is given by earlier ones of its own sequence, or by other sequences."""
        for term in (side for side in law.relation.args if side in self._terms(law.relation)):
            name, relation, place = term.args[0].text, facing(law.relation, term), offset(term.args[1])
            if name in self.rules or not place or place[0] != law.index or relation.args[0] != term:
                continue
            earlier = [offset(each.args[1]) for each in self._terms(relation.args[1], name)]
            ordered = all(each and (each[1] < place[1] or not each[0]) for each in earlier)
            bound = relation.op in self.bounds and self._terms(relation.args[1]) and not self._item(name).shape
            if ordered and (relation.op == "eq" or bound or is_subgradient(relation)):
                yield name, StepRule(law, place[1], relation)

    def _alone(self, law: TermLaw) -> str:
        """The sequence whose terms the law confines one by one, the same way at every place."""
        found = set(self._terms(law.relation))
        plain = len(found) == 1 and law.index not in replaced(law.relation, next(iter(found)), _TERM).free
        return next(iter(found)).args[0].text if plain else ""

    def _conditions(self, name: str) -> list[Node]:
        return [replaced(law.relation, self._terms(law.relation)[0], _TERM) for law in self.ranges[name]]

    def _range(self, name: str, values: Values) -> Space:
        x, env, conditions = Variable(), {}, self._conditions(name)
        if self._item(name).shape:
            return Real(decades=1.5)
        with suppress(Undefined, Unknown):
            env = values.of(conditions)
        return listed(conditions, _TERM, env) or replace(interval(conditions, {**env, _TERM.text: x}, x), decades=2)

    def parameters(self) -> Mapping[str, Callable[[Values], Space]]:
        def table(name: str, entry: Callable[[Values], Space], values: Values) -> Space:
            count = 2 if name in self.rules and not self.ending else PERIOD
            return Several(count, Several(math.prod(sides(self._item(name), values)), entry(values)))

        spaces: dict[str, Callable[[Values], Space]] = {}
        for name in self.names:
            spaces[f"{name} terms"] = partial(table, name, partial(self._range, name))
            if self.ending and name not in self.rules:
                spaces[f"{name} free terms"] = partial(table, name, lambda _: Real(decades=2))
            if name in self.rules and self.rules[name].relation.op != "eq":
                ends = "(]" if self.rules[name].relation.op in ("lt", "gt") else "[]"
                spaces[f"{name} slack"] = partial(table, name, partial(_fraction, ends))
        return spaces

    def _covers(self, name: str, values: Values, place: int) -> bool:
        """Whether some law may confine that term. A rule that reads it takes it as it is."""
        uses = ((law, offset(term.args[1])) for law in self.others for term in self._terms(law.relation, name))
        return any(not at or at[0] != law.index or not law.exempts(place - at[1], values) for law, at in uses)

    def _rows(self, name: str, which: str, values: Values) -> list[Any]:
        shape = sides(self._item(name), values)
        return [linear.array(row).reshape(shape) if shape else row[0] for row in values.point[f"{name} {which}"]]

    def _table(self, name: str, values: Values) -> list[Value]:
        shape, entries = self._item(name).shape, self._rows(name, "terms", values)
        for condition in self._conditions(name) if len(shape) == 1 else ():
            size, radius = condition.args[:: -1 if condition.op in ("ge", "gt") else 1]
            if size.op == "norm" and size.args[0] == _TERM:
                limit = evaluate_number(radius, values.of([radius]))
                entries = [_fitted(each, size, limit, exactly=condition.op == "eq") for each in entries]
        return entries

    def _step(self, name: str, env: Environment, values: Values, place: int) -> Value:
        rule = self.rules[name]
        if self.ending and rule.law.exempts(place - rule.shift, values):
            return of_kind(env[name], Recursion).early(place)
        value = evaluate(rule.relation.args[1], rule.law.at(place - rule.shift, env))
        if rule.relation.op == "eq":
            return value
        slack = (table := values.point[f"{name} slack"])[place % len(table)]
        if rule.relation.op == "in":
            return of_kind(value, Subgradients).between(slack)
        size = ONE if is_zero(value) and rule.relation.op[1] == "t" else absolute(as_number(value))
        return value + slack[0] * size * (1 if rule.relation.op[0] == "g" else -1)

    def _early(self, name: str, table: Cycle, env: Environment, place: int) -> Value:
        fixed = (
            value
            for term, value in self.starts.items()
            if (term.args[0].text, offset(term.args[1])) == (name, ("", place))
        )
        if (tree := next(fixed, None)) is None:
            return table(place)
        value = evaluate(tree, env)
        return linear.multiply(table(place), ZERO) if is_zero(value) else value

    def _step_alone(self, rule: StepRule) -> Node | None:
        """The right side in terms of the term before, if it depends on no other, nor on its place."""
        body = rule.relation.args[1]
        for term in self._terms(body, rule.relation.args[0].args[0].text):
            body = replaced(body, term, _TERM) if offset(term.args[1]) == (rule.law.index, rule.shift - 1) else body
        return None if rule.law.index in body.free else body

    def _closed_form(self, name: str, env: Environment, index: Number) -> Value:
        """Of x -> ax + b on a line, which is all that can be followed to infinity."""
        rule, x, sequence = self.rules[name], Variable(), of_kind(env[name], Recursion)
        start = linear.as_numeric(sequence(sequence.first - 1))
        if not is_number(linear.scalar(start)):
            raise Unknown("this recursion has a closed form on a line only")
        body = self._step_alone(rule) or _TERM
        found = coefficients(evaluate_number(body, {**env, _TERM.text: start * 0 + x}), x)
        if found is None or len(found) > 2:
            raise Unknown("this recursion has no closed form")
        (shift, factor), steps = (*found, 0)[:2], index - (sequence.first - 1)
        if is_zero(factor - 1):
            return start + shift * steps
        rest = shift * reciprocal(1 - factor)
        return (start - rest) * power(factor, steps) + rest

    def build(self, values: Values) -> Environment:
        plain = all(rule.relation.op == "eq" and self._step_alone(rule) for rule in self.rules.values())
        plain = plain and len(self.rules) == len(self.names) and not self.ending
        if self.closed and not plain:
            raise Unsupported("a constant is tested far out, where only a recursion with a closed form can be followed")
        env = values.of(sym(name) for name in sorted(self.needs))
        for name in self.names:
            letter = name.partition("_")[0].partition("^")[0]
            env[name] = table = Cycle(letter, self._table(name, values))
            early = partial(self._early, name, table, env)
            if rule := self.rules.get(name):
                step = partial(self._step, name, env, values)
                env[name] = sequence = _Extended(letter, early, rule.law.low + rule.shift, step)
                sequence.far = partial(self._closed_form, name, env) if self.closed else None
                sequence.beyond = partial(self._closed_form, name, env) if plain and not self.closed else None
        periodic = [law for law in self.others if _surely(partial(self._periodic, law, env))]
        for name in self.names if self.ending else ():
            if isinstance(cycle := env[name], Cycle):
                free = Cycle(cycle.letter, self._rows(name, "free terms", values))
                env[name] = _Partly(cycle, free, partial(self._covers, name, values))
        met = (law for law in self.others if law in periodic or _surely(partial(self._inductive, law, env, values)))
        values.granted += [law.hypothesis for law in met]
        for name in self.names:
            if isinstance(cycle := env[name], Cycle):
                cycle.seen.clear()
        return {name: env[name] for name in self.names}

    def _periodic(self, law: TermLaw, env: Environment) -> bool:
        found, rest = self._terms(law.relation), law.relation
        for term in found:
            rest = replaced(rest, term, _TERM)
        tables = all(term.args[0].text not in self.rules and offset(term.args[1]) for term in found)
        places = range(law.low, law.low + PERIOD)
        return tables and law.index not in rest.free and all(judge(law.relation, law.at(k, env)).true for k in places)

    def _inductive(self, law: TermLaw, env: Environment, values: Values) -> bool:
        """Whether a sequence of numbers starts in an interval within its range, and its rule keeps it there."""
        rule = self.rules.get(name := self._alone(law))
        space = self._range(name, values) if rule and not self._item(name).shape else None
        if not rule or not isinstance(space, Real) or rule.relation.op == "in":
            return False
        sequence, conditions = of_kind(env[name], Recursion), self._conditions(name)
        first = sequence.first
        early = [as_number(sequence(k)) for k in range(min(law.low, first - 1), first)]
        low, high = -INFINITY if space.low is None else space.low, INFINITY if space.high is None else space.high
        hulls = [Bracket(low, high), Bracket(low, early[-1]), Bracket(early[-1], high)]
        if self.ending:  # a free term may lie anywhere in the range
            early, hulls = [as_number(sequence.early(k)) for k in range(law.low - 1, first + PERIOD)], hulls[:1]
        if not self.ending and _surely(partial(self._kept_within, name, early, env, values)):
            return True
        for hull in hulls:
            with suppress(Undefined, Unknown):
                after = self._image(name, hull, env, values)
                inside = at_most(hull.lower, bounds(after)[0]) and at_most(bounds(after)[1], hull.upper)
                if inside and all(
                    judge(each, {**env, _TERM.text: v}).true for each in conditions for v in (*early, after)
                ):
                    return True
        return False

    def _kept_within(self, name: str, early: Sequence[Number], env: Environment, values: Values) -> bool:
        """Whether each step takes the whole range into itself. Unlike a hull, this can keep clear of an open end."""
        rule, inside = self.rules[name], conjunction(self._conditions(name))
        if rule.relation.op == "eq" or not (body := self._step_alone(rule)) or self._terms(body):
            return False
        if (
            rule.relation.op[1] == "t"
            and not judge(node("forall", node("tuple", _TERM), inside, node("ne", body, num(0))), env).true
        ):
            return False
        sign = 1 if rule.relation.op[0] == "g" else -1
        after = substitute(inside, {_TERM.text: node("add", body, node("mul", sym("slack"), node("abs", body)))})
        kept = node("forall", node("tuple", _TERM), inside, after)
        steps = (judge(kept, {**env, "slack": sign * row[0]}) for row in values.point[f"{name} slack"])
        return all(judge(inside, {**env, _TERM.text: v}).true for v in early) and all(each.true for each in steps)

    def _image(self, name: str, hull: Bracket, env: Environment, values: Values) -> Number:
        """An interval that holds a term, if the hull holds the one before."""
        rule = self.rules[name]
        body, inner = rule.relation.args[1], {**env, rule.law.index: Bracket(fmpq(rule.law.low), INFINITY)}
        for k, term in enumerate(dict.fromkeys(self._terms(body))):
            other = term.args[0].text
            if (other, offset(term.args[1])) == (name, (rule.law.index, rule.shift - 1)):
                body, inner[_TERM.text] = replaced(body, term, _TERM), hull
            elif other in self.rules or self._item(other).shape:
                raise Unknown("no interval is known to hold this sequence")
            else:
                table = of_kind(env[other], Cycle)
                free = table.other.entries if isinstance(table, _Partly) else ()
                entries = [as_number(each) for each in (*table.entries, *free)]
                body, inner[f"term {k}"] = (
                    replaced(body, term, sym(f"term {k}")),
                    between(minimum(*entries), maximum(*entries)),
                )
        if any(isinstance(inner.get(each), Bracket) for each in body.free - {_TERM.text}):
            value = evaluate_number(body, inner)
        else:
            ends = node("and", node("le", sym("low"), _TERM), node("le", _TERM, sym("high")))
            inner |= {"low": hull.lower, "high": hull.upper}
            extrema = (node(op, node("tuple", _TERM), ends, body) for op in ("inf", "sup"))
            value = between(*(evaluate_number(each, inner) for each in extrema))
        if rule.relation.op == "eq":
            return value
        if not at_most(0, value) or rule.relation.op[1] == "t":
            raise Unknown("a bound that may be negative or zero")
        slack = between(*(extreme(row[0] for row in values.point[f"{name} slack"]) for extreme in (min, max)))
        return value * (1 + slack if rule.relation.op == "ge" else 1 - slack)


def _fraction(ends: str, _: Values) -> Space:
    return Real(0, 1, ends, decades=2)


def _surely(test: Callable[[], bool]) -> bool:
    with suppress(Undefined, Unknown):
        return test()
    return False


def _fitted(vector: Array, size: Node, radius: Number, *, exactly: bool) -> Array:
    """Shortened until its norm is within the radius, or turned into a point at just that distance."""
    if exactly:
        return linear.array(reflection(list(vector))[0]) * radius * (ONE if vector[0] >= 0 else -ONE)
    length = evaluate_number(size, {_TERM.text: vector})
    return vector if order("le", length, radius).true else vector * (4 * radius * reciprocal(ceil(4 * length)))
