"""How small an admissible radius can be, in a class that holds the constant one."""

from checks import REAL, Claim, Environment, Number, Ratio, Scope, Use
from theorems.facts import geometry
from theorems.models.error_classes import Regression, balls, constants, models, two_constants
from theorems.notation import regression


def _near_critical(setting: Regression, slack: Number) -> Environment:
    return {r"\delta": setting.critical * slack}


def _near_one(_: Regression, slack: Number) -> Environment:
    return {r"\delta": slack}


_CLASSES = [constants, two_constants, balls]
admissible_radii = models([constants.weighted(2), two_constants], {"slack": Ratio(decades=2)}, _near_critical)
any_radii = models(_CLASSES, {"slack": Ratio(decades=2)}, _near_one)

with_constants = Scope(
    regression,
    types={r"\delta": REAL},
    given=[r"\operatorname{said}(@constant-shape;,\mathcal F^*)", r"\mathbf 1_n\in\mathcal F^*"],
)
small = Scope(with_constants, given=["@constant-range;"])

constant_lower = Claim(
    "constant-lower",
    small,
    says=r"@constant-lower.first;\land@constant-level;\mathbf 1_n\in\mathcal F^*",
    over=any_radii,
    proof=[
        Use(geometry.star_shape, {"S": r"\mathcal F^*", "v": r"\mathbf 1_n", "c": r"\delta"}),
        Use(
            geometry.supremum_bounds_members,
            {"S": r"\mathcal F^*", "R": r"\sqrt n\delta", "y": "g", "v": r"\delta\mathbf 1_n"},
        ),
    ],
)

half_normal = Claim(
    "half-normal",
    small,
    says="@constant-lower.rest;",
    over=any_radii[:1],
    proof=[],
)

radius_lower = Claim(
    "radius-lower",
    small,
    given=[r"\operatorname{admissible}(\delta)"],
    over=admissible_radii,
    proof=[constant_lower, half_normal],
)

radius_lower_min = Claim(
    "radius-lower-min",
    with_constants,
    given=[r"\delta>0", r"\operatorname{admissible}(\delta)"],
    over=admissible_radii,
    proof=[radius_lower],
)

CLAIMS = [constant_lower, half_normal, radius_lower, radius_lower_min]
