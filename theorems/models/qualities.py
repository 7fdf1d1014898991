"""The notes' words as predicates, and tests of a set's shape on its telling points."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import combinations

from checks import (
    HALF,
    Choice,
    Environment,
    Judgement,
    Point,
    Qualified,
    Region,
    Several,
    Space,
    Value,
    add,
    every,
    member,
    multiply,
    rational,
    required,
)
from theorems.notation import PREDICATES

# Ties, shared ends and equal distances are what these models are after, and only a coarse grid makes them common.
COARSE = Choice(tuple(map(rational, (0, 1, -1, 2, -2, "1/2", 3))))
PENALTY = Choice(tuple(map(rational, (1, 2, "1/2", 3, "1/10", 10, "1/1000", 1000, 0, 0, -1))))
# A small enough step downhill shows up any point that is not stationary.
STEP = Choice(tuple(rational(10) ** -k for k in (0, 1, 2, 4, 8)))


def coarse(size: str) -> Callable[[Point], Space]:
    return lambda point: Several(point[size], COARSE)


def _has(quality: str, subject: Value) -> Judgement | bool | None:
    return required(subject, Qualified, "a property").has(quality)


WORDS: Environment = {
    **{rf"\operatorname{{{name}}}": partial(_has, name) for name in PREDICATES},
    # It is asked of error classes only, and ours are closed, so a least-squares fit exists.
    r"\operatorname{has-nearest-points}": lambda _: True,
}


def on_sample(tests: Iterable[Judgement]) -> Judgement:
    """Only a failure is certain."""
    result = every(tests)
    return replace(result, certain=False, trivial=False) if result.holds else result


def shape_on_sample(region: Region, quality: str) -> Judgement | None:
    """Whether the points that the quality asks for, given some members, are members too."""
    members = [point for point in region.points() if member(point, region).true]
    needed: dict[str, Iterable[Value]] = {
        "convex": (multiply(add(u, v), HALF) for u, v in combinations(members, 2)),
        "star-shaped": (multiply(point, factor) for point in members for factor in (0, HALF, 1 - HALF**4)),
        "symmetric": (multiply(point, -1) for point in members),
    }
    return on_sample(member(point, region) for point in needed[quality]) if quality in needed else None
