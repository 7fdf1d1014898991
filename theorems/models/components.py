"""Models of an additive regression: a class for each of d components, and a least-squares fit of their sum."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from checks import (
    EQUAL,
    HALF,
    ONE,
    Array,
    Chi,
    Choice,
    Environment,
    Gaussian,
    Integer,
    Model,
    Number,
    Positive,
    Quantity,
    Ratio,
    Real,
    Region,
    Several,
    Unknown,
    Value,
    VectorByLaw,
    absolute,
    array,
    compare,
    identity,
    is_exact,
    is_germ,
    is_number,
    log,
    maximum,
    midpoint,
    of_kind,
    power,
    rational,
    rounded,
    sqrt,
    whole,
    written,
)
from theorems.models.building import Members, Parameters
from theorems.models.error_classes import (
    SMALL,
    Family,
    Regression,
    balls,
    constants,
    intercepts,
    shells,
    subspaces,
    tubes,
)
from theorems.models.shapes import ExactBall, ExactSegment, ExactSubspace, Points

PART = r"\operatorname{part}"


@dataclass(frozen=True)
class EqualMembers:
    """A family of equal members, however many."""

    member: Value
    count: Number
    identical = True

    def __str__(self) -> str:
        return f"{written(self.member)}, for every j"

    def __call__(self, _: Number) -> Value:
        return self.member


class _EqualParts:
    """The sum of d copies of a convex class is d times it, so equal shares of that fit are a best decomposition."""

    identical = True

    def __call__(self, j: Number, classes: EqualMembers, outcome: Value) -> Value:
        if of_kind(classes.member, Region).has("convex") is not True:
            raise Unknown("the fit of these components is not known")
        return (classes.member * classes.count).project(outcome) * (ONE / classes.count)


class _Squares(Quantity):
    """A multiple of the squared length of the noise on a run of orthogonal spaces. Adjacent runs add up to one."""

    def power(self, exponent: Number) -> Value:
        result = of_kind(super().power(exponent), Quantity)
        return _Squares(result.law, result.terms)

    def __add__(self, other: Value) -> Quantity | Number:
        if not isinstance(other, _Squares) or other.law == self.law:
            return super().__add__(other)
        ours, theirs = self.law, other.law
        assert isinstance(ours, Chi) and isinstance(theirs, Chi)
        run = _joined(ours.along, theirs.along)
        if (
            not set(self.terms) == set(other.terms) == {2}
            or compare(*self.terms.values(), *other.terms.values()) != EQUAL
        ):
            raise Unknown("the law of this sum is not known")
        return _Squares(Chi(ours.freedom + theirs.freedom, run), self.terms)


def _joined(first: Any, second: Any) -> range:
    if first.stop != second.start:
        raise Unknown("the law of this sum is not known")
    return range(first.start, second.stop)


@dataclass(frozen=True, eq=False)
class _OrthogonalPart(VectorByLaw):
    """`scale` times the projection of the noise on a run of orthogonal spaces, each of dimension `rank`."""

    run: range
    rank: Number
    scale: Number

    def __add__(self, other: Value) -> Value:
        if isinstance(other, _OrthogonalPart) and compare(self.scale, other.scale) == EQUAL:
            return _OrthogonalPart(_joined(self.run, other.run), self.rank, self.scale)
        return super().__add__(other)

    def __mul__(self, factor: Value) -> Value:
        return _OrthogonalPart(self.run, self.rank, self.scale * factor) if is_number(factor) else NotImplemented

    def norm(self) -> Value:
        return _Squares(Chi(self.rank * len(self.run), self.run), {ONE: absolute(self.scale)})


def _orthogonal_part(j: Number, classes: EqualMembers, outcome: Gaussian) -> Value:
    return _OrthogonalPart(
        range(whole(j), whole(j) + 1), of_kind(classes.member, ExactSubspace).dimension, outcome.scale
    )


def _levels(setting: Regression, d: Number, radius: Number, beyond: Number, surprise: Number) -> Environment:
    """t is a multiple of the larger of the critical radius and the level at which the union bound starts to bite."""
    biting = setting.sigma * sqrt(8 * (log(d) + surprise) / setting.n)
    return {"d": d, "t": beyond * (maximum(radius, biting) if surprise else radius)}


_RADII: Parameters = {"slack": Ratio(decades=2), "beyond": Ratio(decades=3)}
_MONOTONE: Parameters = {"r": Positive(3), "ratio": Ratio(decades=3)}
_CONFIDENCE: Parameters = {"surprise": Real(0, decades=3), "halvings": Integer(-1, reach=300), "K": Ratio(decades=2)}
# The bounds have so much slack that a false one fails only where none is added.
_TIGHT: Parameters = {**_CONFIDENCE, **dict.fromkeys(("slack", "beyond", "K"), Choice((ONE,)))}


def _copies(setting: Regression, d: Number, slack: Number, beyond: Number, **others: Number) -> Environment:
    """The setting's class is the doubled one, in which the errors lie."""
    radius = setting.critical * slack
    families = {
        r"\mathcal H_\cdot": setting.shape * HALF,
        r"\delta_\cdot": radius,
        r"h^*_\cdot": setting.environment()["f^*"],
    }
    symbols = {name: EqualMembers(member, d) for name, member in families.items()} | {PART: _EqualParts(), "j": ONE}
    if "ratio" in others:
        symbols |= {"r": others["r"], "s": others["r"] * others["ratio"]}
    if "halvings" in others:
        symbols |= {r"\eta": power(HALF, others["halvings"]), "K": others["K"]}
    return {**symbols, **_levels(setting, d, radius, beyond, others.get("surprise", 0))}


def _two_ranks(
    setting: Regression, other: Number, j: Number, slack: Number, beyond: Number, **others: Number
) -> Environment:
    if other > setting.n:
        raise Unknown("the second space does not fit")
    spaces = (setting.shape, ExactSubspace(other))
    radii = tuple(Regression(setting.n, setting.sigma, space).critical * slack for space in spaces)
    symbols = dict(_copies(setting, rational(2), slack, beyond, **others))
    return symbols | {
        r"\mathcal H_\cdot": Members(spaces),
        r"\delta_\cdot": Members(radii),
        "j": j,
        "t": radii[0] * beyond,
    }


def _orthogonal(setting: Regression, d: Number, **others: Number) -> Environment:
    assert isinstance(setting.shape, ExactSubspace)
    setting = Regression(setting.n * d, setting.sigma, setting.shape)
    classes = {r"\mathcal H_\cdot": EqualMembers(setting.shape, d), PART: _orthogonal_part}
    return {**setting.environment(), **_copies(setting, d, **others), **classes}


def _ball(n: Number, sigma: Number, size: Number) -> Regression:
    """Only with a rational radius are the fit and the sum of its parts seen to be one variable."""
    radius = size * sqrt(n)
    radius = radius if is_exact(radius) or is_germ(radius) else rounded(midpoint(radius), 12)
    return Regression(n, sigma, ExactBall(n, radius), radius)


_balls = replace(balls, make=_ball)
# Each is small against the noise, so that only their number lets the fit absorb it.
_thin_balls = Family(
    "thin balls",
    {"root": Integer(32), "sigma": Positive(2), "share": Real(0, HALF**3, "()", 4)},
    lambda root, sigma, share: balls.make(n=root * root, sigma=sigma, size=sigma * share),
    0.25,
)


def _spaces(name: str, rank: int, weight: float) -> Family:
    parameters = {"spare": Integer(0), "sigma": Positive(4)}
    return Family(name, parameters, lambda **point: subspaces.make(rank=rational(rank), **point), weight)


single_components = [
    *(
        family.model({"d": Integer(1, 3), **_RADII, **_MONOTONE}, _copies)
        for family in (subspaces, tubes, constants, shells)
    ),
    subspaces.weighted(0.4, "two subspaces").model(
        {"other": Integer(reach=100), "j": Integer(1, 2), **_RADII, **_MONOTONE}, _two_ranks
    ),
]
repeated_components = [
    family.model({"d": Integer(reach=10**7), **_RADII, **_CONFIDENCE}, _copies) for family in (subspaces, _balls)
] + [_thin_balls.model({"d": Integer(1000, reach=10**7), **_TIGHT}, _copies)]
orthogonal_components = [
    subspaces.weighted(0.4, "orthogonal subspaces").model(
        {"d": Integer(1, 12, far=384), **_RADII, **_CONFIDENCE}, _orthogonal
    ),
    subspaces.weighted(0.3, "one subspace").model({"d": Integer(1, 1), **_RADII, **_CONFIDENCE}, _copies),
    intercepts.model({"d": Integer(1, 1), **_TIGHT}, _copies),
    _spaces("many wide subspaces", 1000, 0.05).model({"d": Choice((48,)), **_TIGHT}, _orthogonal),
    _spaces("one line", 1, 0.4).model({"d": Integer(1, 1), **_TIGHT, "halvings": Integer(20, reach=300)}, _copies),
    _spaces("a chance above one", 1, 0.01).model(
        {**_TIGHT, "d": Integer(1, 1), "slack": Choice((2,)), "halvings": Choice((-1,))}, _copies
    ),
]

_AXIS_SETS: Mapping[str, Callable[[Array, Number, Number], Region]] = {
    "segments": lambda axis, size, _: ExactSegment(axis, -size, size),
    "lopsided segments": lambda axis, size, other: ExactSegment(axis, -other, size),
    "three points": lambda axis, size, _: Points((axis * 0, axis * size, axis * -size)),
}


def _on_axes(
    n: int, d: int, kind: str, sigma: Number, sizes: list[Number], j: int, t: Number, **drawn: list[Number]
) -> Environment:
    """Component j lies along axis j, so the fit of the sum splits into the fits of the components."""
    classes = Members(tuple(_AXIS_SETS[kind](axis, *sizes) for axis in identity(n)[:d]))
    g, other, truth, target = (array(drawn[name]) for name in ("g", "other", "truth", "target"))
    setting = Regression(rational(n), sigma, ExactSubspace(ONE), vectors={"g": g, "y": g, "w": other})
    return setting.environment() | {
        r"\mathcal H_\cdot": classes,
        r"h^*_\cdot": Members(tuple(of_kind(each, Region).project(truth) for each in classes.members)),
        r"\delta_\cdot": EqualMembers(t, rational(d)),
        PART: lambda j, classes, outcome: classes(j).project(outcome),
        "h": (classes(j) * rational(2)).project(target),
        "d": rational(d),
        "j": rational(j),
        "t": t,
    }


components_on_axes = [
    Model(
        "components along the axes",
        {
            "n": Integer(1, 3),
            "d": lambda point: Integer(1, point["n"]),
            "kind": Choice(tuple(_AXIS_SETS)),
            "sigma": Positive(1.5),
            "sizes": Several(2, Positive(2.5)),
            "j": lambda point: Integer(1, point["d"]),
            "t": Positive(2),
            **{name: lambda point: Several(point["n"], Real(decades=2)) for name in ("g", "other", "truth", "target")},
        },
        _on_axes,
        1.5,
    )
]


def _columns(n: int, d: int, vectors: list[list[Number]], kind: str, ratio: Number, t: Number) -> Environment:
    """Each space is the line through one vector. K is a multiple of the best constant for those lines."""
    from theorems.estimators.compatibility import compatibility_constant

    columns = [array(vector) for vector in vectors]
    if kind == "centred":
        columns = [column - sum(column) / n for column in columns]
    for k in range(1, d) if kind == "orthogonal" else ():
        columns[k] = columns[k] - ExactSubspace.spanned(array(columns[:k]).T).nearest(columns[k])
    best = compatibility_constant([column.tolist() for column in columns]).upper
    family = Members(tuple(columns))
    return {
        "n": rational(n),
        "d": rational(d),
        r"h_\cdot": family,
        r"\Delta_\cdot": family,
        "K": ratio * (best or ONE),
        "t": t,
    }


lines = [
    Model(
        "lines through given vectors",
        {
            "n": Integer(1, 4),
            "d": Integer(1, 3),
            "vectors": lambda point: Several(point["d"], Several(point["n"], SMALL)),
            "kind": Choice(("any", "orthogonal", "centred")),
            "ratio": Ratio(decades=1),
            "t": Real(0, decades=2),
        },
        _columns,
    )
]
