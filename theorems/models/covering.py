"""Covering numbers by closed balls, between rigorous bounds, and the integrals that they stand in.

A lower bound holds for centres anywhere and an upper bound for centres in the set, so both conventions are bracketed.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from flint import fmpq

from checks import (
    GREATER,
    HALF,
    INFINITY,
    LESS,
    ONE,
    ZERO,
    Bracket,
    Chi,
    Environment,
    EuclideanBall,
    Intersection,
    Node,
    Number,
    Quantity,
    RandomVector,
    Region,
    Undefined,
    Unknown,
    Unsupported,
    Value,
    at_most,
    ball,
    between,
    bounds,
    ceil,
    compare,
    evaluate_number,
    exp,
    is_exact,
    is_germ,
    is_infinite,
    is_zero,
    log,
    maximum,
    minimum,
    pi,
    power,
    sqrt,
)
from theorems.models.shapes import ExactBall, ExactSegment, ExactStar, ExactSubspace

Norm = Callable[[Value], Value]
# The number of balls that a set needs, given how many times its own radius exceeds theirs, which is more than once.
Count = Callable[[Number], Number]


def unit_length(distance: Norm) -> Number:
    """The c for which the norm is c times the Euclidean one. A vector of unknown length shows that there is one."""
    value = distance(RandomVector(Quantity.of(Chi(1))))
    if not isinstance(value, Quantity) or set(value.terms) != {1} or compare(value.terms[1], 0) != GREATER:
        raise Unsupported("covering numbers are known for multiples of the Euclidean norm only")
    return value.terms[1]


def _ball_count(dimension: Number) -> Count:
    """Above, the volume of a packing. Below, that of a cover, and no smaller ball holds two opposite points."""

    def count(ratio: Number) -> Number:
        if is_germ(dimension) or is_germ(ratio):
            return between(exp(dimension * log(ratio)), exp(dimension * log(1 + 2 * ratio)))
        # Fejes Toth: two or more equal discs cover a convex region with a density above 2 pi/sqrt(27).
        density = 2 * pi() / sqrt(fmpq(27)) if dimension == 2 else ONE
        return between(maximum(density * power(ratio, dimension), dimension + 1), power(1 + 2 * ratio, dimension))

    return ceil if is_exact(dimension) and dimension == 1 else count


def _star_count(arms: Number) -> Count:
    """Above, a ball at zero and a row on each half arm. Below, no ball meets two half arms past 3/2 of its radius."""
    return lambda ratio: between(
        maximum(2 * arms * ceil(ratio / 2 - fmpq(3, 4)), ceil(ratio)), 1 + 2 * arms * ceil(ratio / 2 - HALF)
    )


def _parts(region: Region) -> Iterator[Region]:
    if isinstance(region, Intersection):
        yield from (*_parts(region.left), *_parts(region.right))
    else:
        yield region


def _same(first: Region, second: Region) -> bool:
    if isinstance(first, ExactSubspace) and isinstance(second, ExactSubspace) and first.columns is not None:
        return first.columns is second.columns
    return first is second


def _measured(region: Region) -> tuple[Number, Count]:
    """The Euclidean radius of the least ball that holds the set, and its count for smaller ones."""
    parts = list(_parts(region))
    shapes = [part for part in parts if not isinstance(part, EuclideanBall)]
    radii = [part.radius for part in parts if isinstance(part, EuclideanBall)]
    if not shapes or not all(_same(shapes[0], other) for other in shapes[1:]):
        raise Unsupported(f"the covering numbers of {region} are not known")
    shape, radius = shapes[0], minimum(INFINITY, *radii)
    if not at_most(0, radius):
        raise Unknown("the covering number of an empty set")
    if isinstance(shape, ExactSubspace):
        return ZERO if is_zero(shape.dimension) else radius, _ball_count(shape.dimension)
    if isinstance(shape, ExactBall):
        return minimum(radius, shape.radius), _ball_count(shape.dimension)
    if isinstance(shape, ExactStar):
        return minimum(radius, shape.length), _star_count(shape.arms)
    if isinstance(shape, ExactSegment):
        length = shape.length
        return (minimum(shape.high * length, radius) - maximum(shape.low * length, -radius)) / 2, ceil
    raise Unknown(f"the covering numbers of {shape} are not known")


@dataclass(frozen=True)
class Covering:
    """N(u, set, norm). An integral over it is summed in so many `pieces`, with the radius a bracket on each."""

    pieces: int = 8

    def __call__(self, radius: Number, region: Region, distance: Norm) -> Number:
        least, most = bounds(radius)
        if compare(most, 0) != GREATER or compare(least, 0) & LESS:
            raise Undefined("a covering number at a radius that is not positive")
        extent, count = _measured(region)
        if is_infinite(extent):
            return INFINITY
        extent *= unit_length(distance)

        def at(size: Number, side: int) -> Number:
            if is_zero(size):
                return INFINITY
            excess = compare(extent, size)
            if not excess & GREATER or (excess != GREATER and side == 0):
                return ONE
            return bounds(count(extent / size))[side]

        return between(at(most, 0), at(least, 1))

    def integrate_rough(self, tree: Node, env: Environment) -> Number:
        """Upper and lower sums, which ask no smoothness of the integrand."""
        low, high = (evaluate_number(end, env) for end in tree.args[2:])
        sign = 1 if at_most(low, high) else -1
        low, high = (low, high)[::sign]

        def piece(start: Number, end: Number) -> tuple[Number, Number, Number]:
            return (
                start,
                end,
                evaluate_number(tree.args[1], {**env, tree.bound[0]: between(start, end)}) * (end - start),
            )

        if is_infinite(high):
            return sign * piece(low, high)[2]
        # Entropy varies on the scale of the radius itself, so the first cuts crowd towards the lower end.
        ends = [low]
        for cut in (4 * low, *(high * HALF**k for k in ((1,) if is_germ(low) or is_germ(high) else (6, 2)))):
            ends += [cut] * (compare(ends[-1], cut) == compare(cut, high) == LESS)
        pieces = [piece(start, end) for start, end in pairwise([*ends, high])]
        while len(pieces) < self.pieces and not any(is_germ(value) for _, _, value in pieces):
            pieces.sort(key=lambda each: _spread(each[2]))
            if not isinstance(pieces[-1][2], Bracket):
                break
            start, end, _ = pieces.pop()
            pieces += [piece(start, (start + end) / 2), piece((start + end) / 2, end)]
        return sign * sum((value for _, _, value in pieces), ZERO)


def _spread(value: Number) -> Number:
    """What halving a piece may gain. One that reaches down to radius zero stays unbounded."""
    lower, upper = map(ball, bounds(value))
    return (upper - lower if upper.is_finite() else lower).mid()


covering_number = Covering()
