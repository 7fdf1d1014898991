"""Models of chaining: classes with their covering numbers, scales, net points, and the links between two nets."""

from collections.abc import Callable
from dataclasses import dataclass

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
    Quantity,
    Ratio,
    Real,
    Region,
    Several,
    Space,
    Unsupported,
    Value,
    absolute,
    array,
    at_most,
    law_key,
    power,
    sqrt,
    written,
)
from theorems.models.building import Parameters, exact_model
from theorems.models.covering import Covering
from theorems.models.error_classes import Regression, vector
from theorems.models.laws import HalfNormalMaximum
from theorems.models.shapes import ExactBall, ExactStar, ExactSubspace, Shape


def _noise(n: Number) -> Environment:
    return {"n": n, law_key("g"): Gaussian("g", n)}


def _entropy(n: Number, shape: Shape, delta: Number, a: Number) -> Environment:
    return {**Regression(n, ONE, shape).environment(), r"\delta": delta, "a": a, "N": Covering(6)}


def _covered(name: str, make: Callable[[Number, Number], Shape], weight: float) -> Model:
    """`make` takes the dimension and a Euclidean radius. A fine cutoff is too small to count beside the integral."""

    def build(n: Number, delta: Number, size: Number, cut: Number, cutoff: str) -> Environment:
        a = delta * cut / (4 * n if cutoff == "fine" else 4)
        return _entropy(n, make(n, size * delta * sqrt(n)), delta, a)

    sizes = {"delta": Positive(3), "size": Choice((1, 1, 2, HALF, HALF**6)), "cut": Positive(3, fixed=True)}
    return exact_model(name, {"n": Integer(), **sizes, "cutoff": Choice(("coarse", "fine", "fine"))}, build, weight)


def _within_cutoff(n: Number, delta: Number, cut: Number, size: Number) -> Environment:
    """One ball covers this class at every radius in the integral."""
    a = delta * cut / 4
    return _entropy(n, ExactBall(n, size * a / 2 * sqrt(n)), delta, a)


covered_classes = [
    exact_model(
        "balls within the cutoff",
        {"n": Integer(), "delta": Positive(3), "cut": Real(0, 1, "(]", 3), "size": Choice((HALF, ONE * 99 / 100))},
        _within_cutoff,
        0.2,
    ),
    _covered("balls", ExactBall, 0.2),
    _covered("stars", lambda n, radius: ExactStar(n, n, radius), 0.2),
    _covered("lines", lambda *_: ExactSubspace(ONE), 0.1),
]


def _scales(delta: Number, level: Number, ratio: Number) -> Environment:
    """Twice the cutoff is `ratio` times the radius at this level."""
    return {r"\delta": delta, "j": level, "K": level, "a": delta * power(HALF, level + 1) * ratio}


_SCALES: Parameters = {"delta": Positive(3), "level": Integer(0, 40), "ratio": Ratio(decades=1)}
scales = exact_model("dyadic scales", _SCALES, _scales)


def _signs(point: Point) -> Space:
    return Several(point["n"], Choice((ONE, -ONE, ZERO)))


def _net_points(
    n: Number, delta: Number, level: Number, toward: list[Number], fine: Number, coarse: Number, centre: Number
) -> Environment:
    direction, radius = array(toward), delta * power(HALF, level)
    h = direction * (delta * centre)
    points = {"h": h, "p": h + direction * (radius * fine), "q": h - direction * (2 * radius * coarse)}
    return {**_noise(n), r"\delta": delta, "j": level, **points}


net_points = exact_model(
    "net points on either side of a member",
    {
        "n": Integer(1, 4),
        "delta": Positive(2),
        "level": Integer(1, 6),
        "toward": _signs,
        "fine": Ratio(decades=1),
        "coarse": Ratio(decades=1),
        "centre": Real(-1, 1, decades=1),
    },
    _net_points,
)


@dataclass(frozen=True, eq=False)
class Orthogonal(Region):
    """So many orthogonal vectors of one Euclidean length: of all such sets, the widest."""

    count: Number
    length: Number

    def __str__(self) -> str:
        return f"{written(self.count)} orthogonal vectors of length {written(self.length)}"

    def width(self, direction: Value, radius: Number | None, *, two_sided: bool = True) -> Value:
        if not (isinstance(direction, Gaussian) and radius is None and two_sided):
            raise Unsupported("only the largest size of these vectors' Gaussian sums is known")
        return Quantity.of(HalfNormalMaximum(self.count), self.length * absolute(direction.scale))


def _links(fine: Number, coarse: str, spare: Number, delta: Number, level: Number) -> Environment:
    radius, counts = delta * power(HALF, level), (fine, fine if coarse == "as many" else ONE)
    n = counts[0] * counts[1] + spare
    return {
        **_noise(n),
        r"\delta": delta,
        "j": level,
        "L": Orthogonal(counts[0] * counts[1], 3 * radius * sqrt(n)),
        "N": lambda u: counts[0] if at_most(u, radius) else counts[1],
        r"\operatorname{size}": lambda links: links.count,
        r"\operatorname{reach}": lambda links: links.length,
    }


orthogonal_links = exact_model(
    "orthogonal links",
    {
        "fine": Integer(),
        "coarse": Choice(("one", "as many")),
        "spare": Integer(0),
        "delta": Positive(3),
        "level": Integer(1, 40),
    },
    _links,
    0.6,
)


def _ball_at_scale(n: Number, delta: Number, level: Number, balls: Number, size: Number, gap: Number) -> Environment:
    """At the radius of this level its diameter needs about so many `balls`."""
    radius = delta * power(HALF, level)
    setting = Regression(n, ONE, ExactBall(n, radius * balls * size * sqrt(n)))
    radii = {r"\delta": delta, "j": level, "s": radius, "t": radius * (1 + gap)}
    return {**setting.environment(), **radii, r"\operatorname{cover}": Covering(6)}


balls_at_scales = exact_model(
    "segments and balls",
    {
        "n": Choice((1, 4, 10**6, 10**6)),
        "delta": Positive(2),
        "level": Integer(1, 12),
        "balls": Choice((1, 1, 1, 1, 1, 1, 2, 3, 8)),
        "size": Ratio(decades=2),
        "gap": Positive(1),
    },
    _ball_at_scale,
    0.6,
)


def _missed(n: Number, g: Value, error: Value, delta: Number, level: Number, ratio: Number) -> Environment:
    """A member on the rim of the local set, and what its last net point misses, both in the direction `error`."""
    vectors = {"g": g, "h": error * delta, "v": error * (delta * power(HALF, level))}
    return {**_noise(n), **_scales(delta, level, ratio), **vectors}


remainders = [
    exact_model(
        "short vectors",
        {"n": Integer(1, 4), "g": vector(), "error": _signs, **_SCALES},
        lambda n, g, error, **rest: _missed(n, array(g), array(error), **rest),
        0.5,
    ),
    exact_model(
        "constant vectors",
        {"n": Integer(), "g": Real(decades=2), **_SCALES},
        lambda n, g, **rest: _missed(n, Constant(n, g), Constant(n, ONE), **rest),
        0.5,
    ),
]

two_vectors = exact_model(
    "two vectors",
    {"n": Integer(1, 5), "h": vector(), "k": vector()},
    lambda n, h, k: {**_noise(n), "h": array(h), "k": array(k)},
    0.5,
)
