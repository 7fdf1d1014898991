"""Classical curves for a function whose hypotheses leave few splines or polynomials, or none."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product

from flint import fmpq

from checks.language.notation import REAL
from checks.language.statement import Statement
from checks.language.tree import Node, num
from checks.search.maker import Maker, Values
from checks.search.spaces import Choice, Positive, Real
from checks.search.strategies.demands import Demands, Limits, demands_of
from checks.search.strategies.functions import FunctionMaker, Spaces
from checks.values.evaluate import Environment, evaluate
from checks.values.mappings.curves import FORMS, PlacedCurve, Placing, Span, scaled
from checks.values.numbers import ONE, ZERO, Undefined, is_exact

# A function that has to stay clear of a bound does so by this share of its height.
_CLEAR = fmpq(1, 10)
_PARITIES = frozenset({"even", "odd"})
# Each form, turned over or back to front.
_POSES = {
    f"{'-' * (sign < 0)}{name}({'-' * (way < 0)}x)": (form, fmpq(sign), fmpq(way))
    for (name, form), sign, way in product(FORMS.items(), (1, -1), (1, -1))
    if way > 0 or not form.parity
}


def _rationals(trees: Sequence[Node], values: Values) -> list[fmpq]:
    found = [evaluate(tree, values.of([tree])) for tree in trees]
    if len(exact := [each for each in found if is_exact(each)]) < len(found):
        raise Undefined("a curve is placed by rational numbers")
    return exact


def _allowed(limits: Limits, values: Values) -> Span:
    lows, highs, sizes = (_rationals(trees, values) for trees in (*limits.ends, limits.sizes))
    return max([*lows, *(-size for size in sizes)], default=None), min([*highs, *sizes], default=None)


def _suits(pose: str, demands: Demands) -> bool:
    """Whether it is bounded where it has to be, and has the signs and the parity that are asked for."""
    form, sign, way = _POSES[pose]
    for degree, (limits, span) in enumerate(zip(demands.limits, form.spans, strict=True)):
        for side, end in enumerate(scaled(span, sign * way**degree)):
            signed = degree and limits.ends[side] and (degree == 2 or num(0) in limits.ends[side])
            if limits.limited(side) and (end is None or (signed and end * (2 * side - 1) > 0)):
                return False
    return demands.qualities & _PARITIES <= {form.parity}


def _tallest(span: Span, allowed: Span) -> Iterator[fmpq]:
    """The factors at which an end of the span meets its bound."""
    for side, (end, bound) in enumerate(zip(span, allowed, strict=True)):
        if end is not None and bound is not None and end * (2 * side - 1) > 0:
            yield bound / end


class _Curves(FunctionMaker):
    """As tall as the bounds allow at the rate that is drawn, or a share of that."""

    model, weight = "classical curves", 0.7

    def __init__(self, demands: Demands, poses: Sequence[str]) -> None:
        super().__init__(demands)
        self.poses = tuple(poses)

    def parameters(self) -> Spaces:
        spaces = {"curve": Choice(self.poses), "rate": Positive(2), "height": Positive(2)}
        return self.named(spaces | {"phase": Real(-4, 4, decades=1), "share": Real(0, 1, "(]", decades=1)})

    def build(self, values: Values) -> Environment:
        demands, (form, sign, way) = self.demands, _POSES[self.drawn(values, "curve")]
        rate, height, phase, share = drawn = [self.drawn(values, word) for word in ("rate", "height", "phase", "share")]
        if not all(map(is_exact, drawn)):
            raise Undefined("a curve is placed by rational numbers")
        (low, high), *allowed = (_allowed(limits, values) for limits in demands.limits)
        least, most = allowed[1]
        bend = least if least is not None and least > 0 else most if most is not None and most < 0 else ZERO
        allowed[1] = scaled(allowed[1], ONE, -bend)
        own, *spans = (scaled(span, sign * (way * rate) ** k) for k, span in enumerate(form.spans))
        heights = [each for span, bounds in zip(spans, allowed, strict=True) for each in _tallest(span, bounds)]
        clear = _CLEAR * any(demands.limits[0].strict)
        if low is not None and high is not None and own[0] is not None and own[1] is not None:
            heights.append((high - low) / (own[1] - own[0] + 2 * clear))
        if (height := share * min(heights) if heights else height) <= 0:
            raise Undefined("there is no room for a curve")
        level = ZERO
        if low is not None and own[0] is not None:
            level = max(level, low + (clear - own[0]) * height)
        if high is not None and own[1] is not None:
            level = min(level, high - (clear + own[1]) * height)
        phase = ZERO if demands.qualities & _PARITIES else phase
        for _, point, value in [each for each in demands.anchors if each[0] == 0 and self.size(values) == 1][:1]:
            x, target = _rationals([*point, value], values)
            if is_exact(centre := form.at(ZERO)):
                phase, level = -way * rate * x, target - bend * x * x / 2 - sign * height * centre
        return {
            demands.name: PlacedCurve(self.size(values), Placing(form, level, sign * height, way * rate, phase, bend))
        }


def _is_needed(demands: Demands) -> bool:
    value, slope = demands.limits[:2]
    bounded = value.limited(0) and value.limited(1)
    smooth = (demands.smoothness > 2 and any(demands.limits)) or (demands.smoothness > 1 and bounded)
    return bool(smooth or demands.qualities & _PARITIES or (value and any(slope.strict)))


def offer(statement: Statement) -> Iterator[Maker]:
    for demands in demands_of(statement):
        plain = not (demands.listed or demands.degree or demands.optimum or demands.equations or demands.decays)
        needed = plain and demands.value == REAL and _is_needed(demands)
        if needed and (poses := [pose for pose in _POSES if _suits(pose, demands)]):
            yield _Curves(demands, poses)
