"""Operations on functions: their derivatives and inverses, and the properties that a statement gives them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol, runtime_checkable

from checks.language.tree import Node
from checks.values.arrays import linear
from checks.values.calculus import power_series
from checks.values.evaluate import Environment, Lambda, Value, evaluate, evaluate_number, operation, rule
from checks.values.judgement import OPEN, Judgement, every, judgement, order
from checks.values.mappings.curves import PlacedCurve
from checks.values.mappings.explicit import Explicit
from checks.values.mappings.ridges import Ridges
from checks.values.numbers import HALF, ZERO, Number, Unsupported, combined, is_infinite
from checks.values.protocols import Qualified, as_function, offers, required
from checks.values.sets import Region, member


@runtime_checkable
class Invertible(Protocol):
    def inverse(self) -> Callable[[Value], Value]: ...


def _partials(function: Value, arguments: Sequence[Value]) -> list[Value]:
    """In each entry of each argument."""

    def moved(k: int, place: int, x: Number) -> Value:
        argument: Value = x
        if linear.is_array(given := arguments[k]):
            argument = copy = given.copy()
            copy.flat[place] = x
        return as_function(function)(*arguments[:k], argument, *arguments[k + 1 :])

    return [
        power_series.derivative(partial(moved, k, place), entry, 1)
        for k, argument in enumerate(arguments)
        for place, entry in enumerate(linear.numbers_in(argument))
    ]


def gradient(function: Value) -> Lambda:
    def at(*arguments: Value) -> Value:
        slopes = [linear.scalar(each) for each in _partials(function, arguments)]
        if any(map(linear.is_array, slopes)):
            raise Unsupported("authors lay out the gradient of a vector differently; write its Jacobian")
        if len(arguments) > 1:
            return linear.array(slopes)
        return linear.array(slopes).reshape(arguments[0].shape) if linear.is_array(arguments[0]) else slopes[0]

    return function.gradient if isinstance(function, Ridges) else Lambda(at)


def _jacobian(function: Value) -> Lambda:
    """A row for each entry of the value."""

    def at(*arguments: Value) -> Value:
        columns = [linear.entries([each]) for each in _partials(function, arguments)]
        plain = len(arguments) == 1 and not linear.is_array(arguments[0]) and len(columns[0]) == 1
        return columns[0][0] if plain else linear.array(columns).T

    return Lambda(at)


@dataclass(frozen=True, eq=False)
class Subgradients(Region):
    """A box along the directions of a convex sum of splines."""

    function: Ridges
    point: Value

    def __str__(self) -> str:
        return f"the subgradients at {linear.describe(self.point)}"

    def contains(self, point: Value) -> Judgement:
        places = zip(self.function.along(self.function.entries([point])), self._slopes(), strict=True)
        return every(each for t, (low, high) in places for each in (order("ge", t, low), order("le", t, high)))

    def _slopes(self) -> list[tuple[Number, Number]]:
        return self.function.slopes_at(self.point)

    def between(self, fractions: Sequence[Number]) -> Value:
        pairs = zip(fractions, self._slopes(), strict=True)
        found = self.function.along([low + fraction * (high - low) for fraction, (low, high) in pairs])
        return linear.array(found).reshape(self.point.shape) if linear.is_array(self.point) else found[0]

    def points(self) -> Iterable[Value]:
        return [self.between([fraction] * self.function.size) for fraction in (0, HALF, 1)]


def _subdifferential(function: Value) -> Lambda:
    if not (isinstance(function, Ridges) and judgement(function.has("convex")).true):
        raise Unsupported("subgradients are known only of a function that is said to be convex")
    return Lambda(lambda point: Subgradients(function, point))


operation("gradient", gradient)
operation("jacobian", _jacobian)
operation("hessian", lambda function: _jacobian(gradient(function)))
operation("subdifferential", _subdifferential)
operation("inverse", lambda function: Lambda(required(function, Invertible, "an inverse").inverse()))
operation("compose", lambda outer, inner: Lambda(lambda *arguments: combined(outer, combined(inner, *arguments))))


@rule("property")
def has_property(tree: Node, env: Environment) -> Judgement | bool | None:
    subject, *parameters = (evaluate(part, env) for part in (tree.args[0].args[0], *tree.args[1:]))
    if tree.text in ("minimiser of", "maximiser of") and isinstance(function := parameters[0], Ridges):
        lowest = tree.text == "minimiser of"
        return order("le" if lowest else "ge", function.at(function.entries([subject])), function.span[not lowest])
    if not offers(subject, Qualified):
        raise Unsupported(f"whether this is {tree.text} cannot be computed")
    return subject.has(tree.text, *map(linear.as_number, parameters))


@rule("maps")
def _maps(tree: Node, env: Environment) -> Judgement | bool | None:
    """Our functions are defined everywhere, and have the shape that their type gives: only the values are in doubt."""
    function, codomain = evaluate(tree.args[0], env), tree.args[2]
    if codomain.op == "space" or (codomain.op, codomain.text) == ("domain", "R"):
        return True
    if not isinstance(function, Ridges | PlacedCurve):
        half_line = codomain.op == "interval" and [end.text for end in codomain.args] == ["0", "inf"]
        return function.has("positive") if half_line and isinstance(function, Explicit) else None
    region = evaluate(codomain, env)
    if codomain.op == "interval":
        ends = zip(function.span, (evaluate_number(limit, env) for limit in codomain.args), strict=True)
        inside = every(order("eq", end, limit) if is_infinite(end) else member(end, region) for end, limit in ends)
        return inside if isinstance(function, Ridges) else inside.true or None  # a curve need not reach its bounds
    if isinstance(function, PlacedCurve):
        return OPEN
    first, *others = function.splines
    if first.degree > 0 or any(spline.degree >= 0 for spline in others):
        return OPEN
    return every(member(sum(piece, ZERO), region) for piece in first.pieces)
