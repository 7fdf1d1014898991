"""Linear regression: the entropy and the complexity of a subspace, its risk, and the Bayes bound that matches it."""

from dataclasses import replace

from checks import (
    INTEGER,
    REAL,
    Claim,
    Define,
    Integer,
    Model,
    Ours,
    Positive,
    Real,
    Scope,
    Show,
    Type,
    Unstated,
    Use,
    function,
    rational,
    sym,
)
from theorems.facts import covering, general, numbers
from theorems.facts.algebra import (
    DESIGN,
    SUBSPACES,
    nearest_in_subspace,
    projector,
    range_of_matrix,
    rank_bounds,
    subspace_supremum,
    trace_bound,
)
from theorems.facts.analysis import change_of_scale, comparison_test
from theorems.facts.probability import PRIORS, bayes_below_minimax, gaussian_conditioning
from theorems.models.designs import bounded_intercept, by_rank, gaussian_priors, small_designs
from theorems.models.narration import narrated
from theorems.models.optima import with_minimax
from theorems.notation import design, regression

RADIUS = {r"\delta": Real(decades=4)}
RANK_ZERO = Use(trace_bound, {"A": r"\Pi_S", "u": "g"})


def complexity_steps(matrix: str, radius: str) -> list[Use | Show]:
    """The supremum over the column space is the radius times the projected noise, whose mean square is the rank."""
    local = rf"(S\cap\operatorname{{ball}}(\sqrt n{radius}),g)"
    return [
        Use(projector, {"X": matrix}),
        Use(rank_bounds, {"X": matrix}),
        Use(subspace_supremum, {"X": matrix, "y": "g", "R": rf"\sqrt n{radius}"}),
        Use(general.cauchy_schwarz, {"X": r"\|\Pi_Sg\|", "Y": "1"}),
        Show(r"\mathbb E[\|\Pi_Sg\|]\le\sqrt r"),
        Show(rf"\mathbb E[\operatorname{{width}}{local}]=\sqrt n{radius}\mathbb E[\|\Pi_Sg\|]"),
        Show(rf"\mathbb E[\operatorname{{support}}{local}]=\sqrt n{radius}\mathbb E[\|\Pi_Sg\|]"),
    ]


subspace = Scope(
    regression,
    types={
        **SUBSPACES,
        "r": INTEGER,
        r"\beta^*": Type("vector", (sym("d"),)),
        r"\delta": REAL,
        r"\delta_n": REAL,
        "u": REAL,
    },
    define=[r"r=\dim S", r"\widehat f=\operatorname{project}(S,Y)"],
)
linear = Scope(
    subspace,
    types={"X": DESIGN, "N": function()},
    define=["@linear-space;", r"f^*=X\beta^*"],
    given=[r"\delta>0"],
)
unrestricted = Scope(linear, define=[Ours(r"\mathcal F^*=S")])

# The formula is about the ball of the subspace itself.
volume_entropy = Claim(
    "volume-entropy",
    Scope(linear, define=[r"\mathcal F^*=S"]),
    given=["u>0"],
    over=narrated(by_rank({**RADIUS, "u": Positive(4)})),
    proof=[
        Use(range_of_matrix, {"w": r"0\beta^*", "u": "f^*", "v": "f^*"}),
        Use(
            covering.volume_bound,
            {r"\operatorname{cover}": "N", "r": "u", "R": r"\sqrt n\delta", "c": "n^{-1}"},
            restated=True,
        ),
    ],
)

entropy_integral = Scope(
    linear,
    types={"r": INTEGER},
    define=[Define(r"x<\infty", r"\operatorname{finite}", "x"), Define(r"x=\infty", r"\operatorname{infinite}", "x")],
    given=[r"r\ge0"],
)
_integrals = Model(
    "ranks and radii",
    {"r": Integer(0, 6), "spare": Integer(1, 6), "radius": Positive(1)},
    lambda r, spare, radius: {"r": rational(r), "n": rational(r + spare), r"\delta": radius},
    0.05,
)

INTEGRAND = {r"\phi": r"v\mapsto\sqrt{\log(1+2/v)}"}
converges = [Use(comparison_test, {**INTEGRAND, r"\psi": r"v\mapsto\sqrt{2/v}", "c": "1"})]

# The entropy bound integrates the root of log 2N, and not of log N.
IN_FULL = r"\frac1{\sqrt n}\int_0^\delta\sqrt{\log2+@volume-entropy.right;}\,du"

linear_integral = Claim(
    "linear-integral",
    entropy_integral,
    says=r"@linear-integral;=\sqrt{r/n}\int_0^\delta\sqrt{\log(1+2\delta/u)}\,du"
    rf"\lor@linear-integral;\in\{{\frac1{{\sqrt n}}\int_0^\delta\sqrt{{@volume-entropy.right;}}\,du,{IN_FULL}\}}",
    unstated=Unstated(
        "this is the entropy integral only up to a constant factor: it leaves out the log 2 under the root, and the C",
        literal=rf"r\ge1\implies{IN_FULL}\le@linear-integral;",
        words=r"(?:up to|within|apart from|ignoring) (?:(?:an?|universal|absolute|numerical|multiplicative) )*"
        r"(?:constant factors?|constants?)|a constant (?:times|multiple of)",
    ),
    prose=["linear-integral"],
    proof=[*converges, Use(change_of_scale, {**INTEGRAND, "c": r"\delta"}, restated=True)],
    over=[replace(_integrals, weight=1.2)],  # five integrals an instance need the larger budget
    words="The formula has to be the integral of the root of the volume bound, or of the text's own bound.",
    uses=[volume_entropy],
)

integral_finite = Claim(
    "integral-finite",
    entropy_integral,
    says=r"\operatorname{said}(@integral-finite;,@linear-integral;)",
    proof=[replace(converges[0], restated=True)],
    over=[_integrals],
    uses=[linear_integral],
)

linear_complexity = Claim(
    "linear-complexity",
    linear,
    over=[by_rank(RADIUS), small_designs(RADIUS), bounded_intercept(RADIUS)],
    unstated=Unstated(
        "the equality needs unrestricted coefficients; over a compact set of them it is only an upper bound",
        assumption=r"\mathcal F^*=S",
        formulas=[r"\mathcal F^*=S", r"\mathcal F=S", r"\beta\in\mathbb R", r"C=\mathbb R"],
        words=r"unrestricted|unconstrained",
    ),
    proof=complexity_steps("X", r"\delta"),
)

linear_radius = Claim(
    "linear-radius",
    unrestricted,
    says=r"\delta_n>0\land\operatorname{admissible}(\delta_n)",
    define=["@linear-radius;"],
    given=["@linear-nonzero;"],
    over=[by_rank(), small_designs()],
    at="linear-radius",
    proof=complexity_steps("X", r"\delta_n"),
    uses=[linear_complexity],
)

linear_risk = Claim(
    "linear-risk",
    unrestricted,
    says=r"@linear-rank;\land\widehat f=@linear-fit;\land\mathbb E[\|\widehat f-f^*\|_n^2]=@linear-risk;"
    r"\land(@linear-zero;\implies\|\widehat f-f^*\|_n^2=0)",
    prose=["linear-risk", "linear-zero"],
    over=[small_designs()],
    at="linear-risk",
    proof=[projector, rank_bounds, Use(nearest_in_subspace, {"y": "Y"}), RANK_ZERO],
)

bayes = Scope(design, types={**PRIORS, r"\tau": REAL}, given=[r"r\ge0", r"\tau>0"])

# The coordinates are orthonormal in the Euclidean norm, and the loss is the empirical one.
bayes_risk = Claim(
    "bayes-risk",
    bayes,
    says=r"\operatorname{mmse}(@bayes-prior;,\sigma)/n=@bayes-risk;",
    prose=["bayes-risk"],
    over=[gaussian_priors({r"\tau": Positive(3)})],
    at="bayes-risk",
    proof=[Use(gaussian_conditioning, {r"\Sigma": "@bayes-prior;"}, restated=True)],
)

_MINIMAX = r"\operatorname{minimax}(r,\sigma)/n"
_BELOW = Show(
    rf"\tau>0\implies@bayes-risk;\le {_MINIMAX}\le@linear-risk;",
    [bayes_risk, Use(bayes_below_minimax, {r"\Sigma": "@bayes-prior;"})],
)
_WIDE = {r"\tau": r"\sigma^2\sqrt{(r+1)/(ns)}"}

minimax_limit = Claim(
    "minimax-limit",
    bayes,
    says=rf"\lim_{{\tau\to@minimax-limit.right;}}@bayes-risk;=@linear-risk;\land {_MINIMAX}=@linear-risk;",
    prose=["minimax-limit"],
    over=[with_minimax(gaussian_priors())],
    proof=[
        _BELOW,
        Show(rf"0<s<1\implies@linear-risk;\le {_MINIMAX}+s", [Use(_BELOW, _WIDE)]),
        Use(numbers.small_margin, {"p": "@linear-risk;", "q": _MINIMAX, "b": "1"}),
        Use(_BELOW, {r"\tau": "1"}),
    ],
    uses=[linear_risk],
)

CLAIMS = [
    volume_entropy,
    linear_integral,
    integral_finite,
    linear_complexity,
    linear_radius,
    linear_risk,
    bayes_risk,
    minimax_limit,
]
