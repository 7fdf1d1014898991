"""Arbitrary functions: polynomials where nothing is asked of them, and splines that are built to have their properties.

No property is taken on trust. The function is asked whether it has each, so a miss only wastes an instance.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate
from typing import Any

from flint import fmpq

from checks.language.sequences import counts
from checks.language.statement import Statement
from checks.language.tree import Node, conjuncts, node, num, sym
from checks.language.typecheck import SCALARS
from checks.search.choices import Draw, pick
from checks.search.maker import Maker, Values
from checks.search.spaces import Choice, Entries, Integer, Positive, Real, Several, Space
from checks.search.strategies import cusps
from checks.search.strategies.demands import ANALYTIC, LARGE, Demands, as_one, demands_of
from checks.search.strategies.moments import corrected, normalised
from checks.search.strategies.sizes import LARGEST, sides
from checks.values.arrays import linear
from checks.values.evaluate import Environment, evaluate, evaluate_number, judge
from checks.values.functions import absolute
from checks.values.mappings.explicit import Explicit
from checks.values.mappings.polynomials import Polynomial, Stack, monomials
from checks.values.mappings.ridges import Ridges, Warp, reflection
from checks.values.mappings.rules import gradient
from checks.values.mappings.sequences import FEW_STEPS, Cycle
from checks.values.mappings.splines import JOINS, Spline
from checks.values.numbers import (
    ONE,
    ZERO,
    Number,
    Unknown,
    combined,
    is_exact,
    is_infinite,
    is_zero,
    maximum,
    minimum,
    reciprocal,
)

Spaces = Mapping[str, Space | Callable[[Values], Space]]


@dataclass(frozen=True)
class _Coefficient(Real):
    """Plainest at zero, where its term is gone."""

    def simpler(self, value: Any) -> Iterator[fmpq]:
        if value:
            yield from (ZERO, *super().simpler(value))


@dataclass(frozen=True)
class _Flatness(Real):
    """A method is slowest on a curvature that falls about as fast as its number of steps grows."""

    def draw_growing(self, draw: Draw) -> Any:
        return self.growing(pick(draw, (-1, -1, -2, 0))) or ONE


_NUMBER = _Coefficient(decades=1.5)
# How a spline is drawn: the derivative that is given at the knots, and how it passes from one to the next.
_FORMS = {
    f"{join} {level}": (order, smoothness)
    for order, level in reversed(list(enumerate(("values", "slopes", "curvatures"))))
    for smoothness, join in enumerate(("stepping", "straight", "eased"))
    if order + smoothness < 4
}
# Unit vectors, by which the directions share a bound.
_SHARES = {"first": (ONE,), "two": (fmpq(3, 5), fmpq(4, 5)), "three": (fmpq(1, 3), fmpq(2, 3), fmpq(2, 3))}
_MEMBERS = 3
_LEAST = fmpq(1, 4)


class FunctionMaker(Maker):
    def __init__(self, demands: Demands) -> None:
        self.demands, self.names, self.granted = demands, (demands.name,), tuple(demands.granted)
        self.needs = frozenset().union(*(tree.free for tree in demands.trees()))
        sizes = [side for kind in (*demands.arguments, demands.value) for side in kind.shape]
        self.caps = {name: LARGEST for side in sizes for name in side.free}
        self.large = not sizes

    def size(self, values: Values) -> int:
        return sum(math.prod(sides(kind, values)) for kind in self.demands.arguments)

    def drawn(self, values: Values, word: str) -> Any:
        return values.point[f"{self.demands.name} {word}"]

    def named(self, spaces: Spaces) -> Spaces:
        return {f"{self.demands.name} {word}": space for word, space in spaces.items()}

    def fitted(self, function: Polynomial | Ridges | Warp, values: Values) -> Explicit:
        return normalised(self._anchored(function, values), self.demands.name, self.demands.equations, values)

    def _anchored(self, function: Polynomial | Ridges | Warp, values: Values) -> Explicit:
        """Tilted and shifted to the slope and the value that the hypotheses give it at a point, or to two values."""
        first = None
        for order, point, wanted in sorted(self.demands.anchors, key=lambda anchor: -anchor[0]):
            *arguments, target = (evaluate(tree, values.of([tree])) for tree in (*point, wanted))
            gap = combined(operator.sub, target, (gradient(function) if order else function)(*arguments))
            if isinstance(function, Warp):
                function = function if order else function.shifted(gap)
            elif first is not None and not is_zero(run := linear.numbers_in(arguments[0])[0] - first):
                slope = linear.as_number(gap) * reciprocal(run)  # about the point that already has its value
                function = function.tilted(-slope * first, [slope])
            else:
                first = None if order or function.size != 1 else linear.numbers_in(arguments[0])[0]
                slopes = linear.numbers_in(gap) if order else [ZERO] * function.size
                function = function.tilted(ZERO if order else linear.as_number(gap), slopes)
        return function


class _Polynomials(FunctionMaker):
    @staticmethod
    def suits(demands: Demands) -> bool:
        value, *slopes = demands.limits
        positive = demands.qualities & {"positive", "nonnegative"} or value.ends[0] == [num(0)]
        plain = not value or (positive and not value.limited(1) and not demands.anchors)
        anchored, zero = demands.anchors and demands.value.shape, demands.qualities >= {"even", "odd"}
        return bool(plain and not (any(slopes) or demands.optimum or demands.listed or anchored or zero))

    def _monomials(self, values: Values) -> list[tuple[int, ...]]:
        demands = self.demands
        usual = 1 if demands.limits[0] else min(max(demands.smoothness + 1, 3), ANALYTIC - 1)
        found = monomials(self.size(values), demands.degree or usual)
        found = [each for each in found if sum(each) <= (demands.degree or usual)]
        parity = {"even": 0, "odd": 1, "linear": 1}
        return [each for each in found if all(sum(each) % 2 == parity[word] for word in demands.qualities & {*parity})]

    def parameters(self) -> Spaces:
        def coefficients(values: Values) -> Space:
            return Several(math.prod(sides(self.demands.value, values)), Several(len(self._monomials(values)), _NUMBER))

        return self.named({"coefficients": coefficients} | ({"floor": Positive(1.5)} if self.demands.limits[0] else {}))

    def build(self, values: Values) -> Environment:
        floor = self.drawn(values, "floor") if self.demands.limits[0] else None
        exponents, shape = self._monomials(values), sides(self.demands.value, values)
        parts = [
            Polynomial(list(zip(row, exponents, strict=True)), floor=floor, damped=self.demands.decays)
            for row in self.drawn(values, "coefficients")
        ]
        if not shape:
            parts[0] = corrected(parts[0], exponents, self.demands.name, self.demands.equations, values)
        return {self.demands.name: Stack(parts, shape) if shape else self.fitted(parts[0], values)}


class Splines(FunctionMaker):
    """Along a family, a `plain` one, which is one piece on a line, can flatten, and a `narrow` one can steepen."""

    def __init__(self, demands: Demands, model: str = "", *, plain: bool = False, narrow: bool = False) -> None:
        super().__init__(demands)
        self.model, self.plain, self.narrow, self.weight = model, plain, narrow, 3.0
        self.requires = tuple(node("le", sym(name), num(1)) for name in self.caps if plain)
        forms = [name for name, form in _FORMS.items() if self._allows(*form)]
        smooth = [name for name in forms if sum(_FORMS[name]) > demands.smoothness]
        self.pieces = 1 if plain or demands.degree or not smooth else 3
        self.forms = tuple(smooth if self.pieces > 1 else forms[:1])
        self.turns = not (demands.limits[1].ends[0] or demands.limits[1].ends[1]) or demands.value.kind == "vector"

    def _allows(self, order: int, join: int) -> bool:
        """Whether the bounds on the other derivatives can be met from this one."""
        demands, limits = self.demands, self.demands.limits
        if demands.listed or (limits[0].limited(0) and limits[0].limited(1)):
            highest = 0
        else:
            highest = 1 if limits[1] else demands.degree or 2
        if order == highest:
            return not (demands.listed and join)
        return order < highest and not any(limits[order + 2 :]) and (order > 0 or not demands.optimum)

    def _level(self, values: Values) -> Space:
        limits = self.demands.limits[_FORMS[self.drawn(values, "form")][0]]
        if self.demands.listed:
            return Integer(0, len(self.demands.listed) - 1)
        if self.plain:
            return Choice((ONE,))
        if limits.limited(0) and limits.limited(1):
            return Real(0, 1, "[("[limits.strict[0]] + "])"[limits.strict[1]], decades=2)
        return Real(0, None, "[("[any(limits.strict)] + ")", decades=1.5) if limits else _NUMBER

    def parameters(self) -> Spaces:
        def each_direction(space: Callable[[Values], Space]) -> Callable[[Values], Space]:
            return lambda values: Several(self.size(values), space(values))

        def knots(values: Values) -> Space:
            return Entries((_NUMBER, *[Positive(1.5)] * (self.drawn(values, "pieces") - 1)))

        def turn(values: Values) -> Space:
            return Several(self.size(values) if self.size(values) > 1 else 0, Choice((ZERO, ONE, 2 * ONE, -ONE)))

        spaces: dict[str, Space | Callable[[Values], Space]] = {
            "form": Choice(self.forms),
            "pieces": Choice(tuple(map(int, "123233"[: 1 if self.pieces == 1 else None]))),
            "levels": each_direction(lambda values: Several(self.drawn(values, "pieces"), self._level(values))),
            "knots": each_direction(knots),
            "starts": each_direction(lambda _: Several(2, _NUMBER)),
            "shares": lambda values: Choice(tuple(_SHARES)[: 1 if self.demands.listed else self.size(values)]),
        }
        spaces |= {"turn": turn} if self.turns else {}
        spaces |= {"outer turn": turn} if self.demands.value.kind == "vector" else {}
        spaces |= {"sign": Choice((ONE, -ONE))} if self._may_fall() else {}
        spaces |= {"flatness": _Flatness(0, 1, "(]")} if self.plain else {}
        spaces |= {"width": Real(0, 1, "(]")} if self.narrow else {}
        return self.named(spaces)

    def _may_fall(self) -> bool:
        """Whether the function could as well decrease, with nothing else asked of its sign."""
        others = self.demands.qualities - {"monotone", "invertible", "lipschitz", "bounded", "smooth"}
        loose = all(quality == "continuous" or quality.endswith("differentiable") for quality in others)
        loose = loose and self.demands.value.kind != "vector" and not any(self.demands.limits[0].ends)
        return loose and not self.demands.qualities.isdisjoint({"monotone", "invertible"})

    def _range(self, order: int, share: Number, values: Values) -> tuple[Number | None, Number | None]:
        """What is left to one direction. Values add up over the directions, and slopes do in their squares."""
        limits = self.demands.limits[order]
        lows, highs, sizes = (
            [evaluate_number(tree, values.of([tree])) for tree in trees] for trees in (*limits.ends, limits.sizes)
        )
        part = ONE if self.demands.value.kind == "vector" else (share * share, share, ONE, ONE)[order]
        lows, highs = [*lows, *(-size for size in sizes)], [*highs, *sizes]
        return part * maximum(*lows) if lows else None, part * minimum(*highs) if highs else None

    def _levels(self, k: int, order: int, share: Number, values: Values) -> list[Number]:
        drawn, (low, high) = self.drawn(values, "levels")[k], self._range(order, share, values)
        if self.demands.listed:
            return [evaluate(tree := self.demands.listed[place], values.of([tree])) * share for place in drawn]
        drawn = [each * self.drawn(values, "flatness") for each in drawn] if self.plain else drawn
        if low is not None:
            return [low + (ONE if high is None else high - low) * each for each in drawn]
        return drawn if high is None else [high - each for each in drawn]

    def _spline(self, k: int, values: Values) -> Spline:
        (order, join), limits = _FORMS[self.drawn(values, "form")], self.demands.limits
        share = (*_SHARES[self.drawn(values, "shares")], *[ZERO] * k)[k]
        (first, *widths), (constant, slope) = self.drawn(values, "knots")[k], self.drawn(values, "starts")[k]
        if not is_exact(width := self.drawn(values, "width") if self.narrow else ONE):
            raise Unknown("the knots of a spline have to be rational")
        widths = [width * each for each in widths]
        levels, above = self._levels(k, order, share, values), limits[order + 1]
        low, high = self._range(order + 1, share, values)
        # The side on which the function has to be bounded, by the shape of its tails.
        side = self.demands.optimum or limits[0].limited(0) - limits[0].limited(1)
        if side and order and not limits[order].ends[side < 0]:
            levels[-1] = side * absolute(levels[-1])
            levels[0] = (side if order == 2 else -side) * absolute(levels[0]) * (len(levels) > 1 or order == 2)
        trend = bool(above.ends[0]) - bool(above.ends[1])
        if trend and all(map(is_exact, levels)):
            levels.sort(reverse=trend < 0)
        drift = (
            ZERO if not trend or limits[order].sizes else (high, low)[trend > 0] + trend * _LEAST * any(above.strict)
        )
        if low is not None and high is not None:
            room = (high, -low)[trend < 0] - abs(drift)
            levels, widths, join = _eased(levels, widths, max(join, 1), room)
        spline = Spline.through(list(accumulate([first, *widths])), levels, JOINS[join]).plus((-drift * first, drift))
        if order == 2:
            scale = self._range(2, share, values)[1] if limits[2].sizes else ONE
            spline = spline.primitive(first, ZERO if side else slope * scale)
        if order:
            spline = spline.primitive(first, constant if share or not limits[0] else ZERO)
            bound = self._range(0, share, values)[side < 0]
            if bound is not None and not is_infinite(reached := spline.span[side < 0]):
                spline = spline.plus((bound - reached + side * (abs(constant) + _LEAST * any(limits[0].strict)),))
        return spline.plus((), self.drawn(values, "sign")) if self._may_fall() else spline

    def build(self, values: Values) -> Environment:
        size = self.size(values)
        splines = [self._spline(k, values) for k in range(size)]
        frame = reflection((self.turns and self.drawn(values, "turn")) or [ZERO] * size)
        if self.demands.value.kind == "vector":
            outer = reflection(self.drawn(values, "outer turn") or [ZERO])
            warp = Warp(splines, frame, frame if "monotone" in self.demands.qualities else outer)
            return {self.demands.name: self.fitted(warp, values)}
        return {self.demands.name: self.fitted(Ridges(splines, frame), values)}


class _Stalling(FunctionMaker):
    """Its derivative of that `order` is |x| or -|x|: it rises or bends strictly, but not at zero."""

    model, weight = "functions that stall at a point", 0.2

    def __init__(self, demands: Demands, order: int) -> None:
        super().__init__(demands)
        self.order = order

    def build(self, values: Values) -> Environment:
        sign = ONE if self.demands.limits[self.order].strict[0] else -ONE
        spline = Spline((ZERO,), ((ZERO, -sign), (ZERO, sign)))
        for _ in range(self.order):
            spline = spline.primitive(ZERO, ZERO)
        size = self.size(values)
        return {self.demands.name: Ridges([spline] * size, reflection([ZERO] * size))}


def _eased(
    levels: list[Number], widths: Sequence[fmpq], join: int, room: Number
) -> tuple[list[Number], list[fmpq], int]:
    """With the knots far enough apart that the passage between two levels is no steeper than there is `room` for."""
    if not (is_exact(room) and all(map(is_exact, levels))) or room <= 0:
        return [levels[0]] * len(levels), list(widths), join
    needed = (abs(levels[k + 1] - levels[k]) * fmpq(join + 1, 2) / room for k in range(len(widths)))
    return levels, list(map(max, widths, needed)), join


class _Several(Maker):
    """A list of functions that repeats. Each is asked for the properties that the `hypotheses` give to all."""

    def __init__(
        self, name: str, members: Sequence[FunctionMaker], hypotheses: Sequence[Node], counts: set[str]
    ) -> None:
        self.names, self.members, self.hypotheses = (name,), members, hypotheses
        self.needs, self.model, self.weight = members[0].needs, members[0].model, members[0].weight
        self.caps = dict.fromkeys(counts, _MEMBERS + 1) | dict(members[0].caps)

    def parameters(self) -> Spaces:
        return {name: space for member in self.members for name, space in member.parameters().items()}

    def build(self, values: Values) -> Environment:
        (name,) = self.names
        made = {name: Cycle(name.partition("_")[0], [each.build(values)[each.names[0]] for each in self.members])}
        for hypothesis in (each for each in self.hypotheses if each.op == "forall"):
            env = {**values.of([hypothesis.args[2]], but=name), name: Cycle("", made[name].entries)}
            places = ({**env, hypothesis.bound[0]: fmpq(k)} for k in range(_MEMBERS))
            values.granted += [hypothesis] * all(judge(hypothesis.args[2], place).true for place in places)
        return made


def _makers(demands: Demands, *, growing: bool, steps: set[str]) -> Iterator[FunctionMaker]:
    """With a constant to defeat, the `steps` of a recursion grow on plain functions, and stay few on the others."""
    onto_itself = [kind.shape for kind in demands.arguments] == [demands.value.shape] and len(demands.value.shape) == 1
    if demands.value.kind not in SCALARS and not onto_itself:
        yield _Polynomials(demands)
    elif _Polynomials.suits(demands):
        yield _Polynomials(demands)
        if demands.smoothness < 3 and not (demands.decays or demands.qualities & {"even", "odd"}):
            yield Splines(demands, "piecewise functions", narrow=growing)
    elif growing and steps:
        yield Splines(demands, plain=True)
        general = Splines(demands, "piecewise functions")
        general.caps = {**general.caps, **dict.fromkeys(steps, FEW_STEPS)}
        yield general
    else:
        yield Splines(demands, narrow=growing)


def offer(statement: Statement) -> Iterator[Maker]:
    single, lists = as_one(statement)
    rough = {name for maker in cusps.offer(statement) for name in maker.names}
    lengths = {
        name for tree in (statement.conclusion, *statement.hypotheses) for name in counts(tree, statement.notation)
    }
    make = partial(_makers, growing=bool(statement.constants), steps=lengths)
    strict = any(link.op in ("lt", "gt", "ne", "prec", "succ") for link in conjuncts(statement.conclusion))
    for demands, large in zip(demands_of(single), demands_of(single, LARGE), strict=True):
        if demands.name in rough:
            continue
        if demands.name not in lists:
            yield from make(demands)
            if large.limits != demands.limits and large.value.kind in SCALARS:
                yield Splines(large, "functions with large bounds")
            stalls = strict and demands.value.kind in SCALARS
            orders = (k for k in (1, 2) if k <= demands.smoothness and any(demands.limits[k].strict))
            yield from (_Stalling(demands, order) for order in orders if stalls)
            continue
        copies = (make(replace(demands, name=f"{demands.name} {k + 1}")) for k in range(_MEMBERS))
        yield from (_Several(demands.name, each, lists[demands.name], lengths) for each in zip(*copies, strict=True))
