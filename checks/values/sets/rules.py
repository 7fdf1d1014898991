"""The operations of the statement language on sets."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from itertools import combinations, product

import numpy as np
from flint import fmpq

from checks.language.tree import Node, node, num, sym
from checks.values.arrays import linear
from checks.values.binders import instances
from checks.values.calculus.piecewise import telling_points
from checks.values.evaluate import RULES, Environment, Value, evaluate, evaluate_number, operation, rule
from checks.values.functions import sqrt
from checks.values.judgement import Judgement, every, judgement, negation
from checks.values.numbers import (
    INFINITY,
    LESS,
    ZERO,
    Number,
    Undefined,
    Unknown,
    compare,
    is_infinite,
    maximum,
    whole,
)
from checks.values.optima.rules import attains
from checks.values.sets.hulls import Hull
from checks.values.sets.regions import (
    EuclideanBall,
    Finite,
    Intersection,
    Region,
    among,
    as_region,
    halfway,
    inclusion,
    member,
    squared_distance,
)
from checks.values.sets.written import Written
from checks.values.terms import Variable
from checks.values.work import spend

_MOST_TUPLES, _MOST_SHOWN = 1024, 12
_K, _MEMBER, _GIVEN, _RADIUS = map(sym, ("the index", "the candidate", "the vector", "the radius"))
_ON_A_LINE = frozenset({"interval", "set", "cup", "cap", "setminus", "complement"})


class _Formula(Written):
    """A written set, with what it takes the other rules to say about it."""

    def __str__(self) -> str:
        with suppress(Unknown, Undefined):
            if (points := self.listed()) is not None and len(points) <= _MOST_SHOWN:
                return str(Finite(tuple(points)))
        return super().__str__()

    def _parts(self) -> list[Region]:
        tree, env = self.tree, self.env
        if tree.op in ("union", "intersection"):
            return [as_region(evaluate(tree.args[2], inner)) for inner in instances(tree, env)]
        if tree.op == "pow":
            return [as_region(evaluate(tree.args[0], env))] * min(whole(evaluate(tree.args[1], env)), _MOST_TUPLES)
        inside = [part.args[1] for part in tree.walk() if part.op == "in"] if tree.op == "setof" else tree.args
        trees = () if tree.op in ("interval", "space") else inside
        return [as_region(evaluate(part, env)) for part in trees if part.free <= env.keys()]

    def points(self) -> Iterable[Value]:
        if self.tree.op in ("pow", "cartesian") or _is_run(self.tree):
            return self.listed() or ()
        return [point for part in self._parts() for point in part.points()]

    def universe(self) -> Sequence[Value] | None:
        return next((found for part in self._parts() if (found := part.universe()) is not None), None)

    def _left_of(self, points: Sequence[Value]) -> Sequence[Value]:
        """Those in this complement. Indices may number hundreds, and need not be compared in pairs."""
        inner = self._parts()[0]
        if isinstance(inner, Finite) and all(isinstance(each, fmpq) for each in (*inner.members, *points)):
            taken = set(inner.members)
            return [point for point in points if point not in taken]
        return among(points, self)

    def listed(self) -> Sequence[Value] | None:
        op = self.tree.op
        if op == "setof" or _is_run(self.tree):
            builder = self.tree.args if op == "setof" else (node("tuple", _K), node("and", node("in", _K, self.tree)))
            with suppress(Unknown):
                found = instances(binder := node("sup", *builder, builder[1]), self.env)
                rows = [[inner[name] for name in binder.bound] for inner in found]
                return [np.array(row, dtype=object) if row[1:] else row[0] for row in rows]
        if op in ("setof", "interval", "space", "domain"):
            return None
        if op == "complement":
            return None if (whole_set := self.universe()) is None else self._left_of(whole_set)
        parts = [part.listed() for part in self._parts()]
        known = [part for part in parts if part is not None]
        if op in ("setminus", "cap", "intersection"):
            return among(known[0], self) if parts and parts[0] is not None else None
        if len(known) < len(parts):
            return None
        if op in ("cup", "union"):
            return Finite(tuple(point for part in known for point in part)).listed()
        if np.prod([float(len(part)) for part in known]) > _MOST_TUPLES:
            return None
        return [np.array(linear.entries(row), dtype=object) for row in product(*known)]

    def has(self, quality: str) -> bool | None:
        tree = self.tree
        if tree.op in ("space", "interval") or tree.text == "R":
            ends = [evaluate_number(end, self.env) for end in tree.args] if tree.op == "interval" else [INFINITY] * 2
            bounded = not any(map(is_infinite, ends))
            closed = all(is_infinite(end) or mark in "[]" for end, mark in zip(ends, tree.text.ljust(2), strict=True))
            if bounded and compare(*ends) != LESS:
                return None
            return {"convex": True, "closed": closed, "bounded": bounded, "compact": closed and bounded}.get(quality)
        if tree.op in ("pow", "cartesian"):
            return all(judgement(part.has(quality)).true for part in self._parts()) or None
        if quality == "convex":
            points = among(self.points(), self)[:_MOST_SHOWN]
            if any(member(halfway(a, b), self).false for a, b in combinations(points, 2)):
                return False
        return None

    def _extremum(self, op: str, body: Node, vector: Value, radius: Number | None = None) -> Value:
        near = [] if radius is None else [node("le", node("norm", _MEMBER), _RADIUS)]
        problem = node(op, node("tuple", _MEMBER), node("and", node("in", _MEMBER, self.tree), *near), body)
        return evaluate(problem, {**self.env, _GIVEN.text: linear.as_numeric(vector), _RADIUS.text: radius})

    def width(self, direction: Value, radius: Number | None, *, two_sided: bool = True) -> Value:
        form = node("inner", _GIVEN, _MEMBER)
        return self._extremum("sup", node("abs", form) if two_sided else form, direction, radius)

    def project(self, point: Value) -> Value:
        distance = node("norm", node("add", _MEMBER, node("neg", _GIVEN)))
        return self._extremum("argmin", node("pow", distance, num(2)), point)

    def includes(self, other: Region) -> Judgement:
        """Sets of numbers that are made of intervals are compared at a point from each stretch between their ends."""
        if self.tree.op == "space" and isinstance(other, Written) and other.shape() == self.shape():
            return Judgement(True)
        if isinstance(other, Hull) and self.has("convex"):
            return super().includes(Finite(other.corners))
        if isinstance(other, Written) and all(_is_on_a_line(each.tree) for each in (self, other)):
            with suppress(Unknown):
                x = Variable(real=True)
                points = telling_points([self.indicator(x), other.indicator(x)], x)
                return every(_not_left_out(point, other, self) for point in points)
        return super().includes(other)


def _is_run(tree: Node) -> bool:
    """Whether it is the whole numbers of an interval."""
    return tree.op == "cap" and [part.op for part in tree.args] == ["domain", "interval"] and tree.args[0].text != "R"


def _is_on_a_line(tree: Node) -> bool:
    if tree.op == "domain":
        return tree.text == "R"
    if tree.op in ("interval", "set"):
        return tree.op == "interval" or not any(part.op == "tuple" for part in tree.args)
    return tree.op in _ON_A_LINE and all(map(_is_on_a_line, tree.args))


def _not_left_out(point: Number, small: Region, large: Region) -> Judgement:
    result = negation(every([member(point, small), negation(member(point, large))]))
    return replace(result, at=(("point", point),), sides=(), trivial=False)


@rule(
    "domain",
    "space",
    "interval",
    "setof",
    "cup",
    "setminus",
    "complement",
    "cartesian",
    "tuples",
    "union",
    "intersection",
)
def _written(tree: Node, env: Environment) -> Region:
    return _Formula(Node("pow", tree.args) if tree.op == "tuples" else tree, env)


@rule("in")
def _member(tree: Node, env: Environment) -> Judgement:
    point, region = tree.args
    if region.op in ("argmin", "argmax"):
        return attains(point, region, env)
    return member(evaluate(point, env), evaluate(region, env))


def members(region: Value) -> Sequence[Value]:
    if (found := as_region(region).listed()) is None:
        raise Unknown(f"the members of {region} cannot be listed")
    return found


def _diameter(region: Value) -> Number:
    points = region.corners if isinstance(region, Hull) else members(region)
    if not points:
        raise Undefined("the diameter of the empty set")
    spend(len(points) ** 2)
    return sqrt(maximum(ZERO, *(squared_distance(a, b) for a, b in product(points, repeat=2))))


@rule("cap")
def _intersection(tree: Node, env: Environment) -> Region:
    if _is_run(tree) or _is_on_a_line(tree):
        return _Formula(tree, env)
    return reduce(Intersection, (as_region(evaluate(part, env)) for part in tree.args))


RULES["notin"] = lambda tree, env: negation(_member(tree, env))
operation("set", lambda *points: Finite(points))
operation("ball", EuclideanBall)
operation("card", lambda region: fmpq(len(members(region))))
operation("diam", _diameter)
operation("conv", lambda region: region if isinstance(region, Hull) else Hull(tuple(members(region))))
operation("subset", inclusion)
operation("supset", lambda large, small: inclusion(small, large))
operation("width", lambda region, direction: as_region(region).width(direction, None))
operation("support", lambda region, direction: as_region(region).width(direction, None, two_sided=False))
operation("project", lambda region, point: as_region(region).project(point))
