"""The steps of the chaining argument. The net points of a member h are p at level j and q at the level before."""

from checks import BOOLEAN, INTEGER, REAL, SET, Claim, Define, Scope, Show, Take, Unstated, Use, family, function
from theorems.claims.tail import NOISE_LENGTH
from theorems.claims.trends import trends
from theorems.facts import analysis, covering, probability
from theorems.models import nets
from theorems.models.finite_nets import combs
from theorems.models.narration import ChapterNarrator, narrated
from theorems.notation import ON_DESIGN, well_specified

levels = Scope(
    well_specified,
    types={
        **dict.fromkeys((r"\delta", "a", "u", "s", "t", "C"), REAL),
        **dict.fromkeys(("j", "K"), INTEGER),
        **dict.fromkeys(("k", "p", "q", "v"), ON_DESIGN),
        r"r_\cdot": family(),
        "N": function(),
        r"\operatorname{stop}": function(BOOLEAN),
        **covering.NETS,
        **dict.fromkeys((r"T_\cdot", r"L_\cdot"), family(SET)),
        "L": SET,
    },
    define=["@net-radii;", Define("@net-stop;", r"\operatorname{stop}", "K")],
    given=[r"\delta>0"],
)
at_level = Scope(levels, given=[r"j\ge1"])


def _deviation(vector: str) -> str:
    return rf"\sqrt{{\operatorname{{Var}}(\langle g,{vector}\rangle/n)}}"


last_radius = Claim(
    "last-radius",
    levels,
    given=["@cutoff-range;", r"K\ge0", r"\operatorname{stop}(K)", r"K=0\lor\neg\operatorname{stop}(K-1)"],
    prose=["net-stop"],
    over=[nets.scales],
    proof=[],
)

covariance_metric = Claim(
    "covariance-metric",
    levels,
    says=f"{_deviation('h-k')}=@covariance-metric;",
    prose=["covariance-metric", "covariance-square"],
    over=[nets.two_vectors],
    proof=[],
)

link_deviation = Claim(
    "link-deviation",
    at_level,
    says=rf"\operatorname{{said}}(@link-deviation-side;,{_deviation('p-q')},@link-deviation;)",
    given=[r"\|p\|_n\le\delta", r"\|q\|_n\le\delta", r"j\ge2\lor\|q\|_n=0"],
    over=narrated(nets.net_points, by=ChapterNarrator({"p": "$p$ and $q$ are net points at the levels $j$ and $j-1$"})),
    proof=[
        Show(r"\|p-q\|_n\le r_j+r_{j-1}"),
        Use(covariance_metric, {"h": "p", "k": "q"}),
    ],
    unstated=Unstated(
        "both net points have to approximate the same function, one at this level and one at the level before",
        r"\|h-p\|_n\le r_j\land\|h-q\|_n\le r_{j-1}",
        formulas=[r"\pi_j", r"\pi_{j-1}"],
        words=r"the same (?:function|member|element)|of one function|successive|consecutive",
    ),
    words="The net points of a member $h$ are $p$ at level $j$ and $q$ at the level before.",
)

LOCAL = {"S": r"\mathcal F^*", "R": r"\sqrt n\delta", "c": "n^{-1}"}
NET_SETS = [r"T_j=\operatorname{net}(r_j,B_\delta,\|\cdot\|_n)", r"L_j=\operatorname{links}(T_j,T_{j-1},B_\delta)"]
TWO_NETS = {**LOCAL, "T": "T_j", "U": "T_{j-1}"}
_COVERING = r"N(u)=\operatorname{cover}(u,B_\delta,\|\cdot\|_n)"

link_count = Claim(
    "link-count",
    at_level,
    says=r"\operatorname{said}(@link-count-side;,\operatorname{size}(L_j),@link-count;)",
    define=[*NET_SETS, _COVERING],
    over=narrated(combs),
    proof=[
        Use(covering.least_net, {**LOCAL, "r": "r_j"}),
        Use(covering.least_net, {**LOCAL, "r": "r_{j-1}"}),
        Use(covering.product_rule, TWO_NETS, restated=True),
    ],
)

link_maximum = Claim(
    "link-maximum",
    at_level,
    says=r"\mathbb E[\operatorname{width}(L,g)/n]\le@link-maximum;",
    given=[
        r"\operatorname{reach}(L)\le3\sqrt nr_j",
        r"1\le\operatorname{size}(L)\le N(r_j)N(r_{j-1})",
        r"1\le N(r_{j-1})\le N(r_j)",
    ],
    prose=["link-maximum"],
    over=narrated(nets.orthogonal_links),
    constants=["C"],
    proof=[
        Take("C", "6"),
        Show(r"\operatorname{size}(L)\le2N(r_j)^2"),
        Use(probability.gaussian_maximum, {"S": "L", "R": r"3\sqrt nr_j", "m": "2N(r_j)^2"}, restated=True),
    ],
    words="The links $L$ are described afresh, so that a looser bound on their size or number in the text does not "
    "count here.",
)


_ROOT_ENTROPY = r"u\mapsto\sqrt{\log(2N(u))}"

sum_to_integral = Claim(
    "sum-to-integral",
    at_level,
    says=r"@sum-to-integral;\land\operatorname{said}(@entropy-direction;,N(s),N(t))",
    given=["0<s<t"],
    define=[_COVERING, *trends(strict=False)],
    over=[nets.balls_at_scales],
    proof=[
        Use(covering.falling, LOCAL, restated=True),
        Use(covering.falling, {**LOCAL, "s": "x", "t": "y"}),
        Show(r"0<x\le y\implies0<\log(2N(y))\le\log(2N(x))"),
        Use(analysis.monotone_integral, {r"\phi": _ROOT_ENTROPY, "s": "r_j/2", "t": "r_j", "b": "r_j"}, restated=True),
    ],
)

intervals = Claim(
    "intervals",
    at_level,
    says=r"r_j/2\in@intervals;\land r_j\in@intervals;\land r_{j+1}\le r_j/2",
    given=["@cutoff-range;", r"\neg\operatorname{stop}(j-1)"],
    prose=["intervals"],
    over=[nets.scales],
    proof=[],
)

remainder = Claim(
    "remainder",
    levels,
    says=r"|\langle g,v\rangle/n|\le@remainder;"
    r"\land\operatorname{said}(@remainder-side;,\mathbb E[@remainder;],@remainder-mean;)"
    r"\land \|@net-root.right;\|=0\land\|h\|_n\le r_0",
    given=[r"K\ge0", r"\operatorname{stop}(K)", r"\|v\|_n\le r_K", r"\|h\|_n\le\delta"],
    over=nets.remainders,
    proof=[NOISE_LENGTH],
    words="The last net point misses $v$. The links add up to the rest of $h$ only if the first net point is zero, "
    "within the first radius.",
)

CLAIMS = [
    last_radius,
    link_deviation,
    link_count,
    link_maximum,
    sum_to_integral,
    intervals,
    remainder,
    covariance_metric,
]
