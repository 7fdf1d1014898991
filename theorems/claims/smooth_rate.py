"""From the entropy of the smooth class to its complexity, its critical radius and its rate."""

from checks.catalogue.claims import Claim, Define, Scope, Take
from checks.language.notation import BOOLEAN, INTEGER, REAL, function
from checks.search.spaces import Integer, Positive
from theorems.claims.smooth import BOUNDED_DOMAIN, smooth_scope
from theorems.models import smooth_members
from theorems.models.building import exact_model
from theorems.notation import ON_DESIGN, design, regression

# Two members within u of one centre v, which may lie anywhere: either serves as a centre at twice the radius.
local_cover = Claim(
    "local-cover",
    Scope(design, types={"k": ON_DESIGN, "v": ON_DESIGN, "u": REAL}),
    says=r"\|h-k\|_n\le2u",
    given=[r"\|h-v\|_n\le u", r"\|k-v\|_n\le u"],
    prose=["local-cover", "internal-cover"],
    over=[smooth_members.about_a_centre],
    proof=[],
)

# The two norms stand for their values at one function h, whose supremum bounds it at every design point.
_at_a_function = Scope(
    Scope(design, types={"z": REAL}, define=[r"z=\|h\|_n"]),
    types={r"\|\cdot\|_n": REAL, r"\|\cdot\|_\infty": REAL, "M": REAL},
    define=[r"\|\cdot\|_n=z", r"\|\cdot\|_\infty=M"],
)

empirical_below_sup = Claim(
    "empirical-below-sup",
    _at_a_function,
    given=[r"\forall i:|h_i|\le M", r"M\ge0", r"n\ge1"],
    over=[smooth_members.bounded_values],
    proof=[],
)

# The design has k points on each of m sites, and the truth is a constant.
sampled = Scope(
    smooth_scope(regression),
    types={
        **dict.fromkeys(("m", "k"), INTEGER),
        **dict.fromkeys((r"\delta", "u"), REAL),
        r"\operatorname{sampled}": function(regression.notation[r"\mathcal F^*"]),
    },
    define=[r"\mathcal F^*=\operatorname{sampled}(\mathcal F_C,m,k,f^*)"],
)

smooth_complexity = Claim(
    "smooth-complexity",
    sampled,
    says=r"@smooth-complexity;\land\operatorname{admissible}(@smooth-fallback;)",
    given=["@smooth-range;"],
    over=[*smooth_members.designs, smooth_members.quiet_designs],
    constants=["C_C", "C_C'"],
)

# The radius is at most one where the noise sigma^2/n is at most a constant, which others can absorb.
_LOW_NOISE = r"\sigma^2\le n"


def _solves(radius: str) -> str:
    """That the radius is the least solution, up to a constant factor."""
    return rf"\operatorname{{solves}}(A_C{radius})\land\neg\operatorname{{solves}}(A_C{radius}/K^2)"


# How A_C depends on the constant before it is spelled out, since a proof needs it.
smooth_radius = Claim(
    "smooth-radius",
    Scope(
        design,
        types={
            **dict.fromkeys((r"\delta", r"\delta_n", "t", "K", "A_C", "C_C'"), REAL),
            r"\operatorname{solves}": function(BOOLEAN),
        },
        define=[
            "A_C=K(C_C')^{4/5}",
            "@smooth-radius;",
            "@smooth-level;",
            Define("@smooth-critical;", r"\operatorname{solves}", r"\delta"),
        ],
        given=["C_C'>0", _LOW_NOISE],
    ),
    says=r"\operatorname{solves}(\delta_n)\land\delta_n\le t\le K\delta_n"
    + r"\land"
    + _solves(r"(\sigma^2/n)^{@radius-exponent;}")
    + r"\land"
    + _solves(r"\sqrt{(\sigma^2/n)^{@squared-exponent;}}"),
    prose=["smooth-radius", "squared-exponent", "radius-exponent"],
    over=[
        exact_model(
            "noise levels",
            {"constant": Positive(2, fixed=True), "sigma": Positive(4), "n": Integer()},
            lambda constant, sigma, n: {"C_C'": constant, r"\sigma": sigma, "n": n},
            0.5,
        )
    ],
    constants=["K"],
    proof=[Take("K", "2")],
    at="smooth-radius",
)

smooth_rate = Claim(
    "smooth-rate",
    sampled,
    given=["L>0", _LOW_NOISE],
    over=[*smooth_members.designs, smooth_members.long_designs, smooth_members.raised_designs],
    uses=[smooth_complexity, smooth_radius],
    constants=["C_C", "c_C"],
    unstated=BOUNDED_DOMAIN,
)

CLAIMS = [local_cover, empirical_below_sup, smooth_complexity, smooth_radius, smooth_rate]
