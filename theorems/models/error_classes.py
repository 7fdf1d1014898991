"""Models of the regression: an error class, a noise level and radii, in any dimension or with explicit vectors.

Radii are drawn as multiples of the class's smallest admissible one, since that is where the bounds are tight. Whether
a radius is admissible is still decided by the document's own critical inequality.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from flint import fmpq

from checks import (
    HALF,
    ONE,
    ZERO,
    Choice,
    Constant,
    Environment,
    Gaussian,
    Integer,
    Model,
    Number,
    Point,
    Positive,
    Real,
    Several,
    Space,
    Value,
    array,
    at_most,
    bounds,
    identity,
    law_key,
    mean_of,
    minimum,
    rational,
    sqrt,
)
from theorems.models.building import Parameters, exact_model
from theorems.models.narration import NARRATED
from theorems.models.qualities import WORDS
from theorems.models.shapes import (
    ExactBall,
    ExactCone,
    ExactSegment,
    ExactStar,
    ExactSubspace,
    ExactTube,
    Points,
    PuncturedShell,
    Shape,
    WithIntercept,
)

SMALL = Real(decades=1.5)


def mean_width(shape: Shape, radius: Number) -> Number:
    """An upper bound on the mean supremum over the part of the class within a Euclidean radius."""
    return bounds(mean_of(shape.width_law(radius)))[1]


@dataclass(frozen=True)
class Regression:
    """One instance of the regression. `extent` is the Euclidean radius of a bounded class."""

    n: Number
    sigma: Number
    shape: Shape
    extent: Number | None = None
    vectors: Environment = field(default_factory=dict)

    @property
    def critical(self) -> Number:
        """The smallest admissible radius, if the supremum grows in proportion to the radius up to `extent`."""
        if isinstance(self.shape, ExactTube):
            # The mean supremum is at most R E|z| + thickness sqrt(n), so this root of a quadratic is admissible.
            along = self.sigma * mean_width(ExactSubspace(ONE), ONE) / sqrt(self.n)
            return along + sqrt(along * along + 2 * self.sigma * self.shape.thickness / sqrt(self.n))
        if self.extent is not None and isinstance(self.shape, Points | PuncturedShell):
            return self.extent / (
                10 * sqrt(self.n)
            )  # nothing but zero lies this near, so any such radius is admissible
        reach = ONE if self.extent is None else self.extent
        unbounded = 2 * self.sigma * mean_width(self.shape, reach) / (reach * sqrt(self.n))
        if at_most(unbounded, 0):
            return self.sigma
        return unbounded if self.extent is None else minimum(unbounded, sqrt(unbounded * reach / sqrt(self.n)))

    def environment(self) -> dict[str, Value]:
        law = {"n": self.n, r"\sigma": self.sigma, r"\mathcal F^*": self.shape, "f^*": Constant(self.n)}
        return {**WORDS, **NARRATED, **law, law_key("g"): Gaussian("g", self.n), **self.vectors}


@dataclass(frozen=True)
class Family:
    """Parameters, and the setting that they make."""

    name: str
    parameters: Parameters
    make: Callable[..., Regression]
    weight: float = 1.0

    def weighted(self, weight: float, name: str = "") -> "Family":
        return Family(name or self.name, self.parameters, self.make, weight)

    def model(self, extra: Parameters | None = None, values: Callable[..., Environment] | None = None) -> Model:
        """`values` turns the setting and the `extra` parameters into symbols. By default they are symbols already."""
        extra = extra or {}

        def build(**point: Any) -> Environment:
            setting = self.make(**{name: point[name] for name in self.parameters})
            own = {name: point[name] for name in extra}
            return setting.environment() | dict(values(setting, **own) if values else own)

        return exact_model(self.name, {**self.parameters, **extra}, build, self.weight)


def models(
    families: list[Family], extra: Parameters | None = None, values: Callable[..., Environment] | None = None
) -> list[Model]:
    return [family.model(extra, values) for family in families]


def _sized(make: Callable[[Number, Number], Shape]) -> Callable[..., Regression]:
    """A bounded class whose `size` is its radius in the empirical norm."""
    return lambda n, sigma, size: Regression(n, sigma, make(n, size * sqrt(n)), size * sqrt(n))


def _constants(n: Number, sigma: Number, size: Number, side: str) -> Regression:
    return Regression(n, sigma, ExactSegment(Constant(n, ONE), -size if side == "both" else ZERO, size), size * sqrt(n))


def _star(arms: Number, spare: Number, sigma: Number, size: Number) -> Regression:
    n = arms + spare
    return Regression(n, sigma, ExactStar(n, arms, size * sqrt(n)), size * sqrt(n))


_NOISE: Parameters = {"sigma": Real(0, decades=4)}
_SIZED: Parameters = {"n": Integer(), **_NOISE, "size": Positive(4)}

subspaces = Family(
    "subspaces",
    {"rank": Integer(0, reach=10**7), "spare": lambda p: Integer(int(p["rank"] == 0)), **_NOISE},
    lambda rank, spare, sigma: Regression(rank + spare, sigma, ExactSubspace(rank)),
)
intercepts = Family(
    "subspaces with a constant truth",
    {"n": Integer(), "sigma": Positive(2), "truth": Real(decades=4)},
    lambda n, sigma, truth: Regression(n, sigma, WithIntercept(n), vectors={"f^*": Constant(n, truth)}),
    0.1,
)
constants = Family("constant functions", {**_SIZED, "side": Choice(("both", "positive"))}, _constants, 0.6)
balls = Family("balls", _SIZED, _sized(ExactBall), 0.5)
stars = Family("stars", {"arms": Integer(), "spare": Integer(0), **_NOISE, "size": Positive(4)}, _star, 0.2)
cones = Family(
    "circular cones",
    {"n": Integer(2), **_NOISE, "sine": Real(0, 1, "()", 6)},
    lambda n, sigma, sine: Regression(n, sigma, ExactCone(n, sine)),
    0.7,
)
long_cones = Family(
    "cones in many dimensions",
    {"n": Integer(10**6), "sigma": Positive(1), "sine": Real(0, HALF, "()", 2)},
    cones.make,
    0.4,
)
tubes = Family(
    "tubes",
    {"n": Integer(2), **_NOISE, "size": Positive(6)},
    lambda n, sigma, size: Regression(n, sigma, ExactTube(n, size * sqrt(n))),
    0.7,
)
shells = Family("spheres with zero", _SIZED, _sized(PuncturedShell), 0.3)
two_constants = Family(
    "two constant functions",
    _SIZED,
    lambda n, sigma, size: Regression(n, sigma, Points((Constant(n), Constant(n, size))), size * sqrt(n)),
    0.3,
)

# The last two are not star-shaped: they tell what a hypothesis is needed for.
BY_LAW = [subspaces, constants, balls, stars, cones, tubes, shells, two_constants]


def vector(space: Space = SMALL) -> Callable[[Point], Space]:
    return lambda point: Several(point["n"], space)


def _explicit(
    name: str, parameters: Parameters, make: Callable[..., tuple[Shape, Number | None]], weight: float = 0.5
) -> Family:
    """A class in at most four dimensions, with an outcome of the noise and a truth."""

    def setting(n: fmpq, sigma: Number, g: list[Number], truth: list[Number], **own: Any) -> Regression:
        return Regression(n, sigma, *make(int(n), **own), {"g": array(g), "f^*": array(truth)})

    common: Parameters = {"n": Integer(1, 4), "sigma": Positive(2)}
    return Family(name, {**common, **parameters, "g": vector(Real(decades=2.5)), "truth": vector()}, setting, weight)


def _segment(n: int, low: fmpq, length: fmpq) -> tuple[Shape, Number]:
    return ExactSegment(array([1] * n), low, low + length), max(abs(low), abs(low + length)) * sqrt(rational(n))


def _points(n: int, others: list[list[Number]], zero: str) -> tuple[Shape, None]:
    return Points(tuple(map(array, [[0] * n] * (zero == "with zero") + others))), None


EXPLICIT = [
    _explicit(
        "coordinate subspaces",
        {"rank": lambda p: Integer(0, p["n"])},
        lambda n, rank: (ExactSubspace(rank, identity(n)[:, : int(rank)]), None),
    ),
    _explicit("segments", {"low": Real(None, 0, decades=2), "length": Positive(2)}, _segment),
    _explicit("small balls", {"radius": Positive(2)}, lambda n, radius: (ExactBall(n, radius), radius), 0.3),
    _explicit(
        "small stars",
        {"arms": lambda p: Integer(1, p["n"]), "length": Positive(2)},
        lambda n, arms, length: (ExactStar(n, arms, length), length),
        0.2,
    ),
    _explicit(
        "finite sets",
        {
            "zero": Choice(("with zero", "without")),
            "count": Integer(1, 3),
            "others": lambda p: Several(p["count"], Several(p["n"], SMALL)),
        },
        lambda n, zero, count, others: _points(n, others, zero),
    ),
]


def member_near(setting: Regression, target: list[Number]) -> Value:
    """A member of the class: the one nearest to a drawn vector."""
    return setting.shape.nearest(array(target))
