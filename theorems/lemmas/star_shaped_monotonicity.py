"""Star-shaped monotonicity: the ratio of a star-shaped class's local complexity to the radius never rises."""

from checks import REAL, Claim, Environment, Number, Positive, Ratio, Scope, Use
from theorems.facts import geometry
from theorems.models.error_classes import BY_LAW, EXPLICIT, Regression, models
from theorems.notation import ON_DESIGN, well_specified


def _two_radii(_: Regression, r: Number, ratio: Number) -> Environment:
    return {"r": r, "s": r * ratio}


RADII = {"r": Positive(4), "ratio": Ratio(decades=3)}
WITHIN_S = {"S": r"\mathcal F^*", "R": r"\sqrt ns"}
laws_at_two_radii = models(BY_LAW, RADII, _two_radii)

star_shaped = Scope(
    well_specified,
    types={"r": REAL, "s": REAL, r"\delta": REAL, r"\xi": ON_DESIGN},
    given=[r"\operatorname{said}(@shrink-shape;,\mathcal F^*)"],
)

shrink_inclusion = Claim(
    "shrink-inclusion",
    star_shaped,
    given=["@ordered-radii;"],
    over=models(EXPLICIT, RADII, _two_radii),
    proof=[Use(geometry.star_shape, {"S": r"\mathcal F^*", "c": "r/s", "v": r"\frac sr\xi"})],
)

star_shaped_monotonicity = Claim(
    "star-shaped-monotonicity",
    star_shaped,
    given=["@ordered-radii;"],
    over=laws_at_two_radii,
    proof=[
        shrink_inclusion,
        Use(geometry.supremum_monotone, {**WITHIN_S, "T": r"\mathcal F^*", "Q": r"\sqrt nr", "c": "r/s", "y": "g"}),
    ],
)

CLAIMS = [shrink_inclusion, star_shaped_monotonicity]
