"""Splines along orthogonal directions. Their constants of convexity, smoothness and continuity are known exactly.

Quadratics, Huber functions and absolute values are among them, on which first-order methods do worst.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property

from checks.language.tree import Node
from checks.values.arrays import linear
from checks.values.evaluate import Environment, Lambda, Value
from checks.values.functions import power
from checks.values.judgement import Judgement, every, judgement, order, some
from checks.values.mappings.explicit import Explicit, combination, lowered
from checks.values.mappings.optimum import optimum
from checks.values.mappings.splines import Spline
from checks.values.numbers import INFINITY, ONE, ZERO, Number, Undefined, is_infinite, is_zero, maximum, minimum

Frame = Sequence[Sequence[Number]]

# For each property of a derivative's sign: its order, and how it stands to zero.
SIGNS = {
    "positive": (0, "gt"),
    "nonnegative": (0, "ge"),
    **dict.fromkeys(("increasing", "strictly increasing"), (1, "gt")),
    **dict.fromkeys(("decreasing", "strictly decreasing"), (1, "lt")),
    "nondecreasing": (1, "ge"),
    "nonincreasing": (1, "le"),
    "convex": (2, "ge"),
    "concave": (2, "le"),
    "strictly convex": (2, "gt"),
    "strictly concave": (2, "lt"),
}
_SIZES = {"bounded": 0, "smooth": 2, "lipschitz hessian": 3}
_SMOOTHNESS = {"continuous": 0, "differentiable": 1, "twice differentiable": 2, "infinitely differentiable": 6}


def reflection(normal: Sequence[Number]) -> list[list[Number]]:
    """The rows of an orthogonal matrix with rational entries. A normal of zero gives the identity."""
    square, places = sum((each * each for each in normal), ZERO), range(len(normal))
    factor = 2 / square if square and len(normal) > 1 else ZERO
    return [[(i == j) * ONE - factor * normal[i] * normal[j] for j in places] for i in places]


def _times(frame: Frame, point: Sequence[Number]) -> list[Number]:
    """A frame is symmetric, and so its own inverse."""
    return [sum((a * x for a, x in zip(row, point, strict=True) if a), ZERO) for row in frame]


def _shaped(entries: Sequence[Number], like: Value) -> Value:
    return linear.array(entries).reshape(like.shape) if linear.is_array(like) else entries[0]


def _within(low: Number, high: Number, bound: Number) -> Judgement:
    return every([order("ge", low, -bound), order("le", high, bound)])


class _Framed(Explicit):
    def __init__(self, splines: Sequence[Spline], frame: Frame) -> None:
        super().__init__(len(splines))
        self.splines, self.frame = splines, frame

    def along(self, point: Sequence[Number]) -> list[Number]:
        """From coordinates to positions along the directions, or back."""
        return _times(self.frame, point)

    def rates(self, degree: int) -> tuple[Number, Number]:
        lows, highs = zip(*(spline.rates(degree) for spline in self.splines), strict=True)
        return (minimum(*lows), maximum(*highs)) if degree else (sum(lows, ZERO), sum(highs, ZERO))

    def is_smooth(self, degree: int) -> bool:
        splines = self.splines
        for _ in range(degree + 1):
            if any(spline.jumps for spline in splines):
                return False
            splines = [spline.slope for spline in splines]
        return True

    def _parts(self, variables: Sequence[str]) -> tuple[list[str], str]:
        """A term for each spline, and the clause that defines those that got a name."""
        if all(row[k] == 1 for k, row in enumerate(self.frame)):
            return [spline.formula_in(x) for spline, x in zip(self.splines, variables, strict=True)], ""
        named = {f"φ{lowered(k + 1)}": spline for k, spline in enumerate(self.splines)}
        places = [combination(zip(row, variables, strict=True)) for row in self.frame]
        terms = [
            f"{name}({place})" if named[name].degree >= 0 else "0" for name, place in zip(named, places, strict=True)
        ]
        given = [f"{name}(t) = {spline.formula_in('t')}" for name, spline in named.items() if spline.degree >= 0]
        return terms, ", where " * bool(given) + " and ".join(given)


class Ridges(_Framed):
    """The sum of the splines, each at the point's position along its row of the frame."""

    def at(self, point: Sequence[Number]) -> Number:
        return sum((spline(t) for spline, t in zip(self.splines, self.along(point), strict=True)), ZERO)

    def formula_in(self, variables: Sequence[str]) -> str:
        terms, clause = self._parts(variables)
        return " + ".join([term for term in terms if term != "0"] or ["0"]).replace("+ -", "- ") + clause

    @cached_property
    def gradient(self) -> Lambda:
        """Exact at the knots too, where a power series could not choose its side."""

        def slopes(*arguments: Value) -> Value:
            places = self.along(self.entries(arguments))
            found = self.along([spline.slope(t) for spline, t in zip(self.splines, places, strict=True)])
            return _shaped(found, arguments[0]) if len(arguments) == 1 else linear.array(found)

        if not self.is_smooth(1):
            raise Undefined("the gradient of a function with a kink")
        return Lambda(slopes)

    def derivative(self, degree: int) -> Ridges:
        if self.size > 1 or not self.is_smooth(degree):
            raise Undefined("a derivative that the function lacks")
        return self if degree == 0 else Ridges([self.splines[0].slope], self.frame).derivative(degree - 1)

    def slopes_at(self, point: Value) -> list[tuple[Number, Number]]:
        """Along each direction, from the left and from the right."""
        places = zip(self.splines, self.along(self.entries([point])), strict=True)
        return [(spline.slope.from_left(t), spline.slope(t)) for spline, t in places]

    def minimiser(self, sign: int = 1) -> list[Number]:
        return self.along([spline.plus((), sign * ONE).minimiser() for spline in self.splines])

    def tilted(self, constant: Number, slopes: Sequence[Number]) -> Ridges:
        """With an affine function added."""
        pairs = enumerate(zip(self.splines, self.along(slopes), strict=True))
        return Ridges([spline.plus((ZERO if k else constant, slope)) for k, (spline, slope) in pairs], self.frame)

    def inverse(self) -> Callable[[Value], Value]:
        if self.size > 1 or not judgement(self.has("invertible")).true:
            raise Undefined("the inverse of a function that has none")
        return lambda value: self.splines[0].solved(linear.as_number(value))

    def extremum(self, tree: Node, env: Environment) -> Value | None:
        return optimum(self, tree, env)

    @property
    def span(self) -> tuple[Number, Number]:
        return self.rates(0)

    def has(self, quality: str, *parameters: Number) -> Judgement | bool | None:
        bound = parameters[0] if parameters else None
        if quality in _SMOOTHNESS:
            return self.is_smooth(_SMOOTHNESS[quality])
        if quality in SIGNS:
            return self._has_sign(*SIGNS[quality])
        if quality in ("monotone", "invertible"):
            signs = ("ge", "le") if quality == "monotone" else ("gt", "lt")
            return some(self._has_sign(1, sign) for sign in signs)
        if quality in ("strongly convex", "strongly concave"):
            low, high = self.rates(2)
            least = low if quality == "strongly convex" else -high
            return order("gt", least, ZERO) if bound is None else order("ge", least, bound)
        if quality in ("curved at least", "curved at most"):
            most = quality == "curved at most"
            return order("le" if most else "ge", self.rates(2)[most], parameters[0])
        if quality in _SIZES:
            low, high = self.rates(_SIZES[quality])
            return not (is_infinite(low) or is_infinite(high)) if bound is None else _within(low, high, bound)
        if quality in ("lipschitz", "nonexpansive"):
            return self._is_lipschitz(ONE if quality == "nonexpansive" else bound)
        if quality in ("bounded below", "bounded above"):
            least, sign = (self.span[0], ONE) if quality == "bounded below" else (-self.span[1], -ONE)
            return order("gt", least, -INFINITY) if bound is None else order("ge", least, sign * bound)
        if quality == "constant":
            return all(not each.knots and each.degree <= 0 for each in self.splines)
        if quality in ("linear", "affine", "quadratic"):
            plain = all(not each.knots and each.degree <= 1 + (quality == "quadratic") for each in self.splines)
            return plain and (quality != "linear" or is_zero(self.at([ZERO] * self.size)))
        return None

    def _has_sign(self, degree: int, relation: str) -> Judgement:
        """A function is strictly increasing, or strictly convex, though that derivative is zero at single points."""
        if degree == 1 and any(row[k] != 1 for k, row in enumerate(self.frame)):
            return Judgement(None, certain=False)
        end = self.rates(degree)[relation[0] == "l"]
        if relation[1] == "t" and is_zero(end):
            level = not degree or any(len(piece) <= degree for spline in self.splines for piece in spline.pieces)
            return Judgement(None, certain=False) if level else Judgement(True)
        return order(relation, end, ZERO)

    def _is_lipschitz(self, bound: Number | None) -> Judgement | bool:
        steepest = [maximum(-low, high) for low, high in (spline.rates(1) for spline in self.splines)]
        if bound is None or any(map(is_infinite, steepest)):
            return not any(map(is_infinite, steepest))
        squares = sum((power(each, 2) for each in steepest), ZERO)
        return every([order("ge", bound, ZERO), order("le", squares, power(bound, 2))])


class Warp(_Framed):
    """A map of a space to itself: the splines act along one frame, and give positions along the `outer` one."""

    def __init__(self, splines: Sequence[Spline], frame: Frame, outer: Frame) -> None:
        super().__init__(splines, frame)
        self.outer = outer

    def at(self, point: Sequence[Number]) -> Value:
        places = zip(self.splines, self.along(point), strict=True)
        return linear.array(_times(self.outer, [spline(t) for spline, t in places]))

    def formula_in(self, variables: Sequence[str]) -> str:
        terms, clause = self._parts(variables)
        turned = any(row[k] != 1 for k, row in enumerate(self.outer))
        return f"{linear.describe(self.outer)} · " * turned + linear.describe(terms) + clause

    def shifted(self, gap: Value) -> Warp:
        pairs = zip(self.splines, _times(self.outer, self.entries([gap])), strict=True)
        return Warp([spline.plus((constant,)) for spline, constant in pairs], self.frame, self.outer)

    def inverse(self) -> Callable[[Value], Value]:
        def solved(value: Value) -> Value:
            places = zip(self.splines, _times(self.outer, self.entries([value])), strict=True)
            return linear.array(self.along([spline.solved(t) for spline, t in places]))

        if not self.has("invertible"):
            raise Undefined("the inverse of a function that has none")
        return solved

    def has(self, quality: str, *parameters: Number) -> bool | None:
        if quality not in ("lipschitz", "nonexpansive", "invertible", "linear", "affine", "monotone", *_SMOOTHNESS):
            return None
        if quality == "monotone" and self.outer != self.frame:
            return None
        wanted = "nondecreasing" if quality == "monotone" else quality
        found = [Ridges([spline], [[ONE]]).has(wanted, *parameters) for spline in self.splines]
        return all(each is True or (isinstance(each, Judgement) and each.true) for each in found) or None
