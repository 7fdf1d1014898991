"""Classes of functions that are cut out by bounds on the value, the slope, and the slope's Lipschitz constant.

The bounds are read off the document's own set, so an edited definition reaches the entropy and the rates. Lower bounds
come from sums of bumps, and upper bounds from the code of `theorems.estimators.coding`.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Protocol, runtime_checkable

from flint import fmpq

from checks import (
    GREATER,
    HALF,
    INFINITY,
    LESS,
    ONE,
    ORDERS,
    ZERO,
    Arithmetic,
    Chi,
    Constant,
    Environment,
    Judgement,
    Number,
    Quantity,
    Region,
    Undefined,
    Unknown,
    Unsupported,
    Value,
    Variable,
    Written,
    at,
    at_most,
    between,
    bounds,
    ceil,
    compare,
    conjuncts,
    crossings,
    evaluate,
    every,
    floor,
    is_exact,
    is_infinite,
    is_number,
    is_scalar,
    is_zero,
    log,
    maximum,
    member,
    minimum,
    order,
    pi,
    power,
    reciprocal,
    required,
    sqrt,
    written,
)
from theorems.models.shapes import QUALITIES, ExactSegment, ExactSubspace, Shape

TWO = fmpq(2)


@dataclass(frozen=True)
class Profile:
    """A function known only by the sup norms of itself and of its derivatives."""

    sizes: tuple[Value, ...]

    def __str__(self) -> str:
        """With one size alone, a function on [0, 1] that has it and keeps the others lower."""
        orders = [k for k, size in enumerate(self.sizes) if not (is_number(size) and is_zero(size))]
        if len(orders) == 1:
            shape = ("", "·(x - 1/2)", "·(x - 1/2)²/2")[orders[0]]
            return f"the function x ↦ {written(self.sizes[orders[0]])}{shape}"
        return f"a function with the sup norms {written(self.sizes)}, its own and those of its derivatives"

    def derivative(self, order: int = 1) -> Profile:
        if order >= len(self.sizes):
            raise Unsupported("a member need not have a derivative of this order")
        return Profile(self.sizes[order:])

    def sup_norm(self) -> Value:
        return self.sizes[0]


@runtime_checkable
class _Smooth(Protocol):
    def derivative(self, order: int = 1) -> Value: ...

    def sup_norm(self) -> Value: ...


def sup_norm(f: Value) -> Value:
    return required(f, _Smooth, "a sup norm").sup_norm()


# Every function here has a continuous slope, whose Lipschitz constant is then the sup norm of the second derivative.
SEMINORMS: Environment = {
    r"\|\cdot\|_\infty": sup_norm,
    r"\operatorname{Lip}": lambda f: sup_norm(required(f, _Smooth, "a Lipschitz constant").derivative()),
    r"\operatorname{smooth}": lambda _: True,
}


def _alone(order: int, size: Value) -> Profile:
    return Profile(tuple(size if k == order else ZERO for k in range(3)))


def _limit(members: Written, order: int) -> Number:
    """How large one of the three sizes can be. Every condition has to hold from zero up to some point."""
    size, limit = Variable(ZERO), INFINITY
    env = {**members.env, members.tree.bound[0]: _alone(order, size)}
    for condition in conjuncts(members.tree.args[1]):
        if condition.op not in ORDERS:
            raise Unsupported("this class is not given by upper bounds")
        small, large = [evaluate(side, env) for side in condition.args][:: 1 if condition.op[0] == "l" else -1]
        if not (is_scalar(small) and is_scalar(large) and at_most(at(small - large, size, ZERO), 0)):
            raise Unsupported("this class is not given by upper bounds")
        if roots := [root for root in crossings(small - large, size) if at_most(0, root)]:
            limit = minimum(limit, maximum(*roots))
    return limit


@dataclass(frozen=True)
class Logarithmic(Arithmetic):
    """A number that is too large to hold, by its `logarithm`."""

    logarithm: Number

    def __str__(self) -> str:
        return f"exp({written(self.logarithm)})"

    def __mul__(self, factor: Number) -> Logarithmic:
        return Logarithmic(self.logarithm + log(factor))

    def call(self, name: str) -> Number:
        if name != "log":
            raise Unsupported("only the logarithm of this covering number is known")
        return self.logarithm

    def relate(self, relation: str, other: Number) -> Judgement:
        return order(relation, self.logarithm, log(other))


@dataclass(frozen=True)
class ExactSmoothClass:
    """The `members` on an interval of that `length`, with the limits on their three sizes."""

    members: Written
    length: Number
    limits: tuple[Number, ...]

    @staticmethod
    def of(members: Region, length: Number) -> ExactSmoothClass:
        if not (isinstance(members, Written) and members.tree.op == "setof"):
            raise Unsupported(f"{members} is not the class of smooth functions")
        limits = tuple(_limit(members, order) for order in range(3))
        if is_infinite(limits[2]):
            raise Unsupported("this class does not bound the Lipschitz constant")
        return ExactSmoothClass(members, length, limits)

    def curvature(self, width: Number) -> Number:
        """A c for which the class has every sum of bumps of that width: f'' is c, -c, -c, c on their quarters."""
        shape = (width * width / 16, width / 4, ONE)
        most = minimum(
            *(limit / size for limit, size in zip(self.limits, shape, strict=True) if not is_infinite(limit))
        )
        for c in (most * HALF, most * HALF**3):
            if member(Profile(tuple(c * size for size in shape)), self.members).true:
                return c
        return ZERO

    def packing(self, distance: Number) -> Number:
        """A lower bound on the log of the number of members that are pairwise more than `distance` apart."""
        if is_infinite(self.limits[0]):
            return INFINITY  # the constants alone
        width = 5 * sqrt(distance / self.limits[2])
        if compare(self.curvature(width) * width * width / 8, distance) != GREATER:
            return ZERO
        return INFINITY if is_infinite(self.length) else bounds(floor(self.length / width))[0] * log(TWO)

    def successors(self, h: Number, value_unit: Number, slope_unit: Number) -> Number:
        """How many rounded pairs can follow one. Below, those that follow (0, 0) along the parabolas c x^2/2."""
        least, most = self.curvature(4 * ONE), self.limits[2]
        lower = maximum(ONE, 2 * least * h / slope_unit, least * h * h / value_unit)
        return between(lower, (2 * most * h / slope_unit + 3) * ((most * h + slope_unit) * h / value_unit + 3))

    def codes(self, h: Number, value_unit: Number, slope_unit: Number) -> Number:
        """The log of the number of codes. Members that differ by more than a code's error have different ones."""
        value, slope, curvature = self.limits
        if is_infinite(value) or is_infinite(self.length):
            return between(self.packing(h * h), INFINITY)
        slope = minimum(slope, 2 * value / self.length + curvature * self.length)
        first = log(2 * value / value_unit + 2) + log(2 * slope / slope_unit + 2)
        chains = ceil(self.length / h) * log(self.successors(h, value_unit, slope_unit))
        return between(self.packing(value_unit + slope_unit * h + curvature * h * h), first + chains)

    def entropy(self, radius: Number) -> Number:
        """A code is within (c + 2) h^2/2 of its members, so one of them is within twice that of the others."""
        if at_most(radius, 0):
            raise Undefined("a covering number at a radius that is not positive")
        if not compare(radius, self.limits[0]) & LESS:
            return ZERO
        h = sqrt(radius / (self.limits[2] + 2))
        return between(self.packing(2 * radius), self.codes(h, h * h, h))

    def has(self, quality: str) -> Judgement | bool | None:
        if quality == "closed":
            ends = ((k, limit) for k, limit in enumerate(self.limits) if not is_infinite(limit))
            return every(member(_alone(k, limit), self.members) for k, limit in ends)
        if quality == "compact":
            # Closed and totally bounded. If the entropy is infinite at some radius, it is at this one.
            small = minimum(ONE, *self.limits) * HALF**12 / (1 + self.limits[2]) ** 2
            return every([order("lt", self.entropy(power(small, 2)), INFINITY), self.has("closed")])  # type: ignore[list-item]
        answers = {"bounded": not is_infinite(self.limits[0]), "open": False, "finite": False}
        return answers.get(quality, True) if quality in QUALITIES else None

    def on_sites(self, sites: Number, ties: Number, truth: Constant) -> Shape:
        """Its values at `ties` design points on each of so many evenly spaced `sites`, less the truth."""
        if not (is_exact(sites) and sites == 1):
            if not is_zero(truth.level):
                raise Unknown("on several sites the class is known only about zero")
            width = self.length / sites
            return Sites(sites, self.curvature(width) * width * width / 16 * sqrt(ties))
        top = self.limits[0]
        if is_infinite(top):
            return ExactSubspace(ONE)
        if not at_most(truth.level, top):
            raise Unknown("the truth lies outside the class")
        return ExactSegment(Constant(ties, ONE), -top - truth.level, top - truth.level)


@dataclass(frozen=True)
class _Bounded:
    """A variable that is at most a chi one, with a lower bound on its mean, and above `floor` with a known `chance`."""

    freedom: Number
    mean: Number = ZERO
    floor: Number = ZERO
    chance: Number = ZERO

    def tail(self, level: Number) -> Number:
        if compare(level, self.floor) == LESS and compare(self.chance, 0) == GREATER:
            return between(self.chance, ONE)
        return between(ZERO, Chi(self.freedom).tail(level))

    def moment(self, exponent: Number) -> Number:
        if exponent != 1:
            raise Unknown("this moment has no known bound")
        return between(self.mean, Chi(self.freedom).moment(ONE))


@dataclass(frozen=True, eq=False)
class Sites(Shape):
    """A convex set of that `dimension` that holds a cube of half `side`: a bump of either sign at each site."""

    dimension: Number
    side: Number

    def __str__(self) -> str:
        return f"the class about the truth zero, with the design split evenly among {written(self.dimension)} sites"

    def contains(self, point: Value) -> Judgement | bool | None:
        return ExactSubspace(self.dimension).contains(point)

    def width_law(self, radius: Number) -> Value:
        """The part within the radius holds a smaller cube, and the ball that fits into the large one."""
        m = self.dimension
        cube = minimum(self.side / radius, reciprocal(sqrt(m))) * m * sqrt(2 / pi())
        whole = at_most(radius, self.side)
        return Quantity.of(Chi(m) if whole else _Bounded(m, mean=cube), radius)

    def length_law(self, scale: Number) -> Value:
        """A projection of y has norm at least <y, v>/(|y| + |v|) for any member v, here the corner nearest to y.

        By Chebyshev, the m standard normals have l1 norm above m/2 and l2 norm below 2 sqrt(m) with chance 1 - 5/m.
        """
        m = self.dimension
        least = self.side * sqrt(m) / (4 * scale + 2 * self.side)
        return Quantity.of(_Bounded(m, floor=least, chance=1 - 5 / m), scale)


def _covering(length: Number, radius: Number, members: Region, norm: Value) -> Logarithmic:
    """The empirical norm is the weaker one, so only the upper bound carries over to it."""
    entropy = ExactSmoothClass.of(members, length).entropy(radius)
    return Logarithmic(entropy if norm is sup_norm else between(ZERO, entropy))


def on_interval(length: Number) -> Environment:
    """The operators that ask about the class, on [0, length]."""

    def asking(method: str, members: Region, *arguments: Value) -> Value:
        return getattr(ExactSmoothClass.of(members, length), method)(*arguments)

    def has(quality: str, members: Region) -> Value:
        return asking("has", members, quality)

    return {
        **SEMINORMS,
        **{rf"\operatorname{{{quality}}}": partial(has, quality) for quality in QUALITIES},
        **{rf"\operatorname{{{method}}}": partial(asking, method) for method in ("successors", "codes")},
        r"\operatorname{sampled}": partial(asking, "on_sites"),
        r"\|\cdot\|_n": None,
        "N": partial(_covering, length),
        "L": length,
    }
