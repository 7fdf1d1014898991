"""A radius that is always admissible, and the tail and the mean of the error."""

from checks import (
    HALF,
    ONE,
    REAL,
    Claim,
    Environment,
    Integer,
    Model,
    Number,
    Positive,
    Ratio,
    Real,
    Scope,
    Show,
    Use,
    array,
    as_number,
    family,
    midpoint,
    norm,
    power,
    reciprocal,
    rounded,
    sqrt,
)
from theorems.facts import general, geometry, probability
from theorems.lemmas.basic_inequality import FIT, basic_inequality
from theorems.lemmas.star_shaped_monotonicity import WITHIN_S, laws_at_two_radii, star_shaped, star_shaped_monotonicity
from theorems.models.error_classes import BY_LAW, EXPLICIT, Regression, intercepts, long_cones, models, vector
from theorems.models.shapes import ExactSubspace
from theorems.models.simulated import EXAMPLES, PAST_SAMPLING_ERROR, bodies
from theorems.notation import HAS_FITS, ON_DESIGN, well_specified


def _beyond_critical(setting: Regression, slack: Number, beyond: Number) -> Environment:
    radius = setting.critical * slack
    return {r"\delta_n": radius, "t": radius * beyond, "s": radius * beyond}


def _levels(setting: Regression, slack: Number, level: Number) -> Environment:
    radius = setting.critical * slack
    return {r"\delta_n": radius, "u": radius * radius * level}


def _aligned_member(
    setting: Regression, slack: Number, beyond: Number, target: list[Number], reach: Number, alignment: Number
) -> Environment:
    """A member near the sphere of radius s or outside it, and noise that points along it about as far as is asked."""
    radii, direction = _beyond_critical(setting, slack, beyond), array(target)
    s = as_number(radii["s"])
    length = rounded(midpoint(s * sqrt(setting.n)), 2) * reach
    member = setting.shape.nearest(direction * rounded(midpoint(length * reciprocal(norm(direction))), 2))
    along = rounded(midpoint(2 * s * sqrt(setting.n) * reciprocal(setting.sigma * norm(member))), 3) * alignment
    return {**radii, "h": member, "g": member * along + setting.vectors["g"] * HALF**6}


def _just_aligned(sigma: Number, beyond: Number, reach: Number) -> Environment:
    """On a line, with rational radii, so that the noise can sit exactly at its threshold."""
    s, line = 2 * sigma * beyond, ExactSubspace.spanned(array([[1]]))
    vectors = {"h": array([s * reach]), "g": array([2 * s / sigma])}
    return {**Regression(ONE, sigma, line, vectors=vectors).environment(), r"\delta_n": 2 * sigma, "s": s}


def _past_a_round_level(setting: Regression, doublings: Number, excess: Number) -> Environment:
    """The radius is a little past the least one, where a bracketed complexity can show that it is admissible."""
    return _levels(setting, 1 + HALF**10, power(2 * ONE, doublings) * (1 + excess))


def _two_outcomes(setting: Regression, slack: Number, beyond: Number, other: list[Number]) -> Environment:
    return {**_beyond_critical(setting, slack, beyond), "y": setting.vectors["g"], "w": array(other)}


CRITICAL = {"slack": Ratio(decades=3), "beyond": Ratio(decades=4)}
laws_beyond_critical = models(BY_LAW, CRITICAL, _beyond_critical)
outcomes_beyond_critical = models(EXPLICIT, CRITICAL, _beyond_critical)

NOISE_LENGTH = Use(general.cauchy_schwarz, {"X": r"\|g\|", "Y": "1"})

complexity_upper = Claim(
    "complexity-upper",
    star_shaped,
    says=r"@complexity-upper;\land@complexity-below-radius;",
    given=["@ordered-radii;"],
    define=[r"\delta=r"],
    over=laws_at_two_radii,
    proof=[
        Use(geometry.supremum_lipschitz, {"S": r"\mathcal F^*", "R": r"\sqrt nr", "y": "g", "w": "g"}),
        NOISE_LENGTH,
    ],
)

radius_two_sigma = Claim(
    "radius-two-sigma",
    star_shaped,
    says=r"\operatorname{admissible}(r)\land\operatorname{admissible}(@radius-again;)",
    define=["@radius-two-sigma;"],
    over=models(BY_LAW),
    proof=[Use(complexity_upper, {"s": "2r"}), Use(complexity_upper, {"r": "@radius-again;", "s": "2@radius-again;"})],
    at="radius-two-sigma",
)

critical = Scope(
    well_specified,
    types={
        r"\delta_n": REAL,
        "t": REAL,
        "s": REAL,
        "u": REAL,
        r"A_\cdot": family(called=True),
        "y": ON_DESIGN,
        "w": ON_DESIGN,
    },
    define=["@supremum;"],
    given=[
        r"\operatorname{said}(@tail-shape;,@tail-class;)",
        "@tail-radius;",
        r"\operatorname{admissible}(\delta_n)",
        HAS_FITS,
    ],
)
at_radius = Scope(critical, given=["@sup-range;"])

sup_lipschitz = Claim(
    "sup-lipschitz",
    at_radius,
    says=r"|A_s(y)-A_s(w)|\le@sup-lipschitz;\|y-w\|_2",
    prose=["sup-lipschitz"],
    over=models(EXPLICIT, {**CRITICAL, "other": vector()}, _two_outcomes),
    proof=[Use(geometry.supremum_lipschitz, WITHIN_S, restated=True)],
)

sup_mean = Claim(
    "sup-mean", at_radius, over=laws_beyond_critical, proof=[Use(star_shaped_monotonicity, {"r": r"\delta_n"})]
)

sup_events = Claim("sup-events", at_radius, says="@sup-tail.first;", over=laws_beyond_critical, proof=[sup_mean])

sup_concentration = Claim(
    "sup-concentration",
    at_radius,
    says="@sup-tail.rest;",
    over=laws_beyond_critical,
    proof=[
        sup_lipschitz,
        Use(
            probability.gaussian_concentration,
            {r"\phi": r"y\mapsto A_s(y)", "L": "@sup-lipschitz;", "b": "s^2"},
            restated=True,
        ),
    ],
)

rescaling = Claim(
    "rescaling",
    at_radius,
    says=r"@rescaled;\in\mathcal F^*\cap B_s\land@bad-event;",
    given=["@rescaling-member;", "@rescaling-outside;", "@rescaling-aligned;"],
    over=[
        *models(
            EXPLICIT,
            {**CRITICAL, "target": vector(), "reach": Ratio(decades=1), "alignment": Ratio(decades=1)},
            _aligned_member,
        ),
        Model(
            "a line and noise at the threshold",
            dict.fromkeys(("sigma", "beyond", "reach"), Ratio(decades=1)),
            _just_aligned,
            0.1,
        ),
    ],
    proof=[
        Use(geometry.star_shape, {"S": r"\mathcal F^*", "v": "h", "c": r"s/\|h\|_n"}),
        Use(geometry.supremum_bounds_members, {**WITHIN_S, "y": "g", "v": "@rescaled;"}),
    ],
    at="bad-event",
)

error_below_4s = Claim(
    "error-below-4s",
    at_radius,
    says=r"@error-below-4s;\land(@small-error;\lor@error-quadratic;)",
    given=[r"\neg(@bad-event;)"],
    prose=["good-event"],
    over=outcomes_beyond_critical,
    proof=[basic_inequality, FIT, Use(rescaling, {"h": r"\widehat\Delta"})],
)

error_tail_bound = Claim(
    "error-tail-bound",
    critical,
    given=["@tail-range;"],
    define=["@tail-choice;"],
    over=[
        *models([*BY_LAW, intercepts, bodies], CRITICAL, _beyond_critical),
        *models(EXAMPLES, PAST_SAMPLING_ERROR, _beyond_critical),
    ],
    proof=[error_below_4s, Show(r"@error-tail-bound.left;\le P(@bad-event;)"), sup_events, sup_concentration],
)

integrand_tail = Claim(
    "integrand-tail",
    critical,
    says=r"P(\|\widehat\Delta\|_n^2>u)\le@integrand-tail;",
    given=[r"\operatorname{said}(@integrand-side;,u,@integrand-start;)"],
    over=[
        *models(BY_LAW, {"slack": Ratio(decades=3), "level": Positive(4)}, _levels),
        long_cones.model({"doublings": Integer(0, 5), "excess": Real(0, HALF**4, "()", 2)}, _past_a_round_level),
    ],
    proof=[Use(error_tail_bound, {"t": r"u\delta_n/@integrand-start;"})],
)

risk_bound = Claim(
    "risk-bound",
    critical,
    over=laws_beyond_critical,
    proof=[
        integrand_tail,
        Use(
            probability.layer_cake,
            {"Q": r"\|\widehat\Delta\|_n^2", "b": "@integrand-start;", r"\phi": r"u\mapsto@integrand-tail;"},
        ),
    ],
)

CLAIMS = [
    error_tail_bound,
    complexity_upper,
    radius_two_sigma,
    sup_lipschitz,
    sup_mean,
    sup_events,
    sup_concentration,
    rescaling,
    error_below_4s,
    integrand_tail,
    risk_bound,
]
