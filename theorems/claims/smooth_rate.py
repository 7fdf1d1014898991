"""From the entropy of the smooth class to its complexity, its critical radius and its rate."""

from checks import BOOLEAN, INTEGER, REAL, Claim, Define, Integer, Ours, Positive, Scope, Show, Take, Use, function
from theorems.claims import entropy, tail
from theorems.claims.chaining import LOCAL
from theorems.claims.smooth import BOUNDED_DOMAIN, difference_class, smooth_compact, smooth_entropy, smooth_scope
from theorems.facts import analysis, covering, smoothness
from theorems.lemmas import star_shaped_monotonicity as star
from theorems.models import smooth_members
from theorems.models.building import exact_model
from theorems.models.finite_nets import about_a_rim
from theorems.models.narration import ChapterNarrator, narrated
from theorems.models.smooth_narration import with_bumps
from theorems.notation import ON_DESIGN, design, regression

local_cover = Claim(
    "local-cover",
    Scope(
        regression,
        types={**covering.NETS, **dict.fromkeys("kv", ON_DESIGN), **dict.fromkeys(("u", "R", r"\delta"), REAL)},
    ),
    says=r"\operatorname{cover}(2u,B_\delta,\|\cdot\|_n)\le\operatorname{cover}(u,B_R,\|\cdot\|_n)",
    given=["u>0", r"0<\delta\le R", r"\mathbf 0_n\in\mathcal F^*"],
    prose=["local-cover", "internal-cover"],
    over=narrated(about_a_rim),
    proof=[
        Show(r"\|h-v\|_n\le u\land\|k-v\|_n\le u\implies\|h-k\|_n\le2u"),
        Use(covering.recentring, {**LOCAL, "Q": r"\sqrt nR", "r": "u", "t": "2u"}, restated=True),
    ],
    words="Any bounded class is a $B_R$. Two members within $u$ of one centre, which may lie anywhere, are within "
    "$2u$ of each other.",
)

_at_a_function = Scope(
    Scope(design, types={"z": REAL}, define=[r"z=\|h\|_n"]),
    types={r"\|\cdot\|_n": REAL, r"\|\cdot\|_\infty": REAL, "M": REAL},
    define=[r"\|\cdot\|_n=z", r"\|\cdot\|_\infty=M"],
)

empirical_below_sup = Claim(
    "empirical-below-sup",
    _at_a_function,
    given=[r"\forall i:|h_i|\le M", r"M\ge0", r"n\ge1"],
    over=narrated(
        smooth_members.bounded_values, by=ChapterNarrator({"M": "the norms are of $h$, whose supremum is $M$"})
    ),
    proof=[],
    words="The two norms stand for their values at one function $h$, whose supremum $M$ bounds it at every design "
    "point.",
)

_SITES = "The functions live on $[0,L]$. An example has $k$ design points on each of $m$ sites; a proof, any design."
sampled = Scope(
    smooth_scope(regression),
    types={
        **dict.fromkeys(("m", "k"), INTEGER),
        **dict.fromkeys((r"\delta", "u", "t", "A", "D", "Q_C"), REAL),
        **dict.fromkeys(("p", "M"), function()),
    },
    define=[
        r"\mathcal F^*=\operatorname{sampled}(\mathcal F_C,m,k,f^*)",
        r"M(u)=\operatorname{cover}(u,B_\delta,\|\cdot\|_n)",
    ],
    given=["@feasible-truth;"],
    prose=["smooth-truth"],
)
_DESIGN = {"S": r"\mathcal F_C", "d": "k"}
_SHAPE = Show(
    r"\operatorname{compact}(\mathcal F_C)\land\operatorname{star-shaped}(\mathcal F^*)"
    r"\land\operatorname{has-nearest-points}(\mathcal F)",
    [
        Use(smooth_compact, {"k": "f", "t": "1/2"}),
        Use(smooth_compact, {"k": "p"}),
        Use(smoothness.evaluation, _DESIGN),
    ],
)

_ROOT_ENTROPY = r"\sqrt{\log(2M(x))}"

smooth_complexity = Claim(
    "smooth-complexity",
    sampled,
    says=r"@smooth-complexity;\land\operatorname{admissible}(@smooth-fallback;)",
    given=["@smooth-range;", Ours("L=1")],
    over=with_bumps(*smooth_members.designs, smooth_members.quiet_designs),
    constants=["C_C", "C_C'"],
    proof=[
        Take("C_C", "D(1+2D_C)"),
        Take("C_C'", "2D(1+2D_C)"),
        _SHAPE,
        Show(r"\operatorname{admissible}(@smooth-fallback;)", [tail.radius_two_sigma]),
        Show(
            rf"0<x<\delta\implies0\le {_ROOT_ENTROPY}\le(1+2D_C)x^{{-1/4}}",
            [
                Use(covering.falling, {**LOCAL, "s": "x", "t": "x"}),
                Use(smooth_entropy, {"u": "x/2", "C_C": "D_C"}),
                Use(smoothness.cover_on_a_design, {**_DESIGN, "u": "x/2", "R": r"\sqrt n\delta"}),
                Show(r"\log M(x)\le2D_C/\sqrt x"),
                Show(r"\log(2M(x))\le(1+2D_C)^2/\sqrt x"),
            ],
        ),
        Use(
            analysis.comparison_test,
            {r"\phi": rf"x\mapsto {_ROOT_ENTROPY}", r"\psi": r"x\mapsto(1+2D_C)x^{-1/4}", "c": r"\delta"},
        ),
        Use(entropy.full_dudley, {"N": r"\operatorname{cover}", "C": "D"}),
    ],
    words=_SITES,
    uses=[difference_class, local_cover, empirical_below_sup],
)

# The radius is at most one where the noise sigma^2/n is at most a constant, which others can absorb.
_LOW_NOISE = Ours(r"\sigma^2\le n")


_LEAST_ORDER = "$K$ is any constant; a radius of the least order meets the inequality, and fails it if divided by $K^2$"


def _solves(radius: str) -> str:
    """That the radius is the least solution, up to a constant factor."""
    return rf"\operatorname{{solves}}(A_C{radius})\land\neg\operatorname{{solves}}(A_C{radius}/K^2)"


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
    over=narrated(
        exact_model(
            "noise levels",
            {"constant": Positive(2, fixed=True), "sigma": Positive(4), "n": Integer()},
            lambda constant, sigma, n: {"C_C'": constant, r"\sigma": sigma, "n": n},
            0.5,
        ),
        by=ChapterNarrator({"K": _LEAST_ORDER}),
    ),
    constants=["K"],
    proof=[Take("K", "2")],
    at="smooth-radius",
    words="The constant $A_C$ is $K(C_C')^{4/5}$. Each stated order of the radius has to solve the inequality, and "
    "to be the least solution up to the factor $K^2$.",
)

_BOUND = {"C_C": "D_C", "C_C'": "Q_C"}

# Should the radius exceed one, the ratio of complexity to radius carries the bound at one over to it.
smooth_rate = Claim(
    "smooth-rate",
    sampled,
    given=["L>0", _LOW_NOISE],
    define=["A=1+2Q_C", r"\delta=A(\sigma^2/n)^{2/5}"],
    over=with_bumps(*smooth_members.designs, smooth_members.long_designs, smooth_members.raised_designs),
    uses=[smooth_radius],
    constants=["C_C", "c_C"],
    proof=[
        Take("C_C", "16A^2"),
        Take("c_C", "A^2/2"),
        _SHAPE,
        Show(
            r"\delta\le1\implies\operatorname{admissible}(\delta)",
            [
                Show(r"\sigma Q_C\delta^{3/4}/\sqrt n\le\delta^2/2", [Show(r"2Q_C\le A^{5/4}")]),
                Use(smooth_complexity, _BOUND),
            ],
        ),
        Show(
            r"\delta>1\implies\operatorname{admissible}(\delta)",
            [
                Show(r"\sigma Q_C/\sqrt n\le\delta/2", [Show(r"\sigma/\sqrt n\le(\sigma^2/n)^{2/5}")]),
                Show(r"\mathcal G_n(1)\le Q_C/\sqrt n", [Use(smooth_complexity, {**_BOUND, r"\delta": "1"})]),
                Use(star.star_shaped_monotonicity, {"r": "1", "s": r"\delta"}),
            ],
        ),
        Use(tail.error_tail_bound, {r"\delta_n": r"\delta", "t": r"\delta"}),
    ],
    unstated=BOUNDED_DOMAIN,
    words=_SITES,
)

CLAIMS = [local_cover, empirical_below_sup, smooth_complexity, smooth_radius, smooth_rate]
