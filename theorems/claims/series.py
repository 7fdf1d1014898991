"""Orthogonal series: least squares over a ball of coefficients, its multiplier, and the error of approximation."""

from checks import BOOLEAN, INTEGER, REAL, Claim, Define, Scope, Show, Type, Unstated, Use, family, function
from theorems.claims.trends import trends
from theorems.facts import expansions as facts
from theorems.facts.algebra import adjoint, cauchy_schwarz
from theorems.facts.convexity import COEFFICIENTS, LEAST_SQUARES, fit_exists, variational_inequality
from theorems.models.expansions import expansions, orthogonal_designs, samples, stationary_points
from theorems.models.narration import ChapterNarrator, narrated
from theorems.models.optima import constrained_fits
from theorems.notation import ON_DESIGN, design

FIT = r"\widehat\beta"

coefficients = Scope(
    design,
    types={"T": INTEGER, r"\beta": COEFFICIENTS, r"\operatorname{feasible}": function(BOOLEAN)},
    define=[Define("@series-ball;", r"\operatorname{feasible}", r"\beta")],
    given=[r"T\ge1"],
)
series = Scope(
    coefficients,
    types={
        **LEAST_SQUARES,
        "z": COEFFICIENTS,
        r"\lambda": REAL,
        r"\operatorname{loss}": function(),
    },
    define=["@series-target;", Define(r"\|Y-\Phi\beta\|_n^2", r"\operatorname{loss}", r"\beta")],
)
OPTIMAL = (
    rf"\operatorname{{feasible}}({FIT})\land"
    rf"(\operatorname{{feasible}}(\beta)\implies\operatorname{{loss}}({FIT})\le\operatorname{{loss}}(\beta))"
)

orthonormal_gap = Claim(
    "orthonormal-gap",
    Scope(series, types={r"\phi_\cdot": family(called=True), "x": ON_DESIGN, "X": Type("real", random=True)}),
    says="@series-orthonormal;",
    given=[
        "n<T",
        r"\forall 1\le j\le T:\forall 1\le k\le T:\mathbb E[\phi_j(X)\phi_k(X)]=\mathbf 1\{j=k\}",
        r"\forall 1\le i\le n:\forall 1\le j\le T:@series-design;",
    ],
    prose=["series-orthonormal"],
    over=[samples],
    denies=True,
)

orthonormal = Scope(series, given=["@series-orthonormal;"])

complete_square = Claim(
    "complete-square",
    Scope(orthonormal, types={"D": function(), r"\text{constant}": REAL}),
    says=r"D(\beta,0)=D(\mathbf 0_T,0)\land(D(\mathbf 0_T,0)=0\lor D(\mathbf 0_T,0)\ne D(\mathbf 0_T,1))",
    define=[Define("@complete-square.left;-@complete-square.right;", "D", r"\beta,\text{constant}")],
    over=[orthogonal_designs("ball")],
    at="complete-square",
    proof=[Show(r"\|Y-\Phi\beta\|^2=\|Y\|^2-2\langle\Phi^\top Y,\beta\rangle+\|\Phi\beta\|^2")],
    words=r"The difference $D$ of the two sides is the same at every $\beta$ as at zero. There it vanishes, or "
    "varies with the constant, so that some constant makes it vanish.",
)

ball_projection = Claim(
    "ball-projection",
    orthonormal,
    says=OPTIMAL,
    define=["@ball-projection;"],
    over=[orthogonal_designs("ball")],
    at="ball-projection",
    proof=[Show(rf"\|\beta-{FIT}\|^2\ge0")],
    uses=[complete_square],
)

ridge_solution = Claim(
    "ridge-solution",
    Scope(orthonormal, types={r"\operatorname{penalised}": function()}),
    says=r"\operatorname{penalised}(@ridge-solution;)\le\operatorname{penalised}(\beta)",
    define=[Define(r"\operatorname{loss}(\beta)+@ridge-penalty;", r"\operatorname{penalised}", r"\beta")],
    given=[r"\lambda\ge0"],
    prose=["ridge-solution"],
    over=[orthogonal_designs("ridge")],
    proof=[Show(r"\|(1+\lambda)\beta-z\|^2\ge0")],
    uses=[complete_square],
)

ridge_parameter = Claim(
    "ridge-parameter",
    orthonormal,
    says=rf"\lambda\ge0\land@ridge-solution;={FIT}",
    define=["@ball-projection;", "@ridge-parameter;"],
    over=[orthogonal_designs("ball")],
    at="ridge-parameter",
    proof=[],
    uses=[ball_projection, ridge_solution],
)

CONDITIONS = ["@kkt-stationary;", "@kkt-sign;", "@kkt-slackness;"]
BALL = r"\{\beta\in\mathbb R^T:@series-ball;\}"
optimality = Scope(
    series,
    types={"R": function(COEFFICIENTS), **dict.fromkeys("sG", COEFFICIENTS)},
    prose=["kkt-both"],
)


def _stationarity(fit: str) -> tuple[str, str, list[Use | Show]]:
    """The direction of descent at a fit over the ball, its part along the fit, and why the two are parallel."""
    descent = rf"(\Phi^\top(Y-\Phi {fit}))"
    push = rf"\langle {descent},{fit}\rangle"
    downhill = rf"{descent}/(\|{descent}\|+\mathbf 1\{{\|{descent}\|^2=0\}})"
    steps: list[Use | Show] = [
        Use(variational_inequality, {FIT: fit, r"\beta": f"0{fit}"}),
        Use(variational_inequality, {FIT: fit, r"\beta": downhill}),
        Show(rf"\|{descent}\|^2>0\implies\|{descent}\|\le {push}"),
        Show(rf"\|{descent}-{push} {fit}\|^2=0"),
        Show(rf"{push}\ge0\land {push}(\|{fit}\|^2-1)=0"),
    ]
    return descent, push, steps


DESCENT, PUSH, PARALLEL = _stationarity(FIT)

kkt_necessary = Claim(
    "kkt-necessary",
    optimality,
    says=r"\land".join(CONDITIONS),
    define=[
        Define("@kkt-stationary.left;-@kkt-stationary.right;", "R", r"\lambda"),
        "s=R(1)-R(0)",
        rf"G=\Phi^\top(Y-\Phi {FIT})",
        r"\lambda=-\langle R(0),s\rangle/(\|s\|^2+\mathbf 1\{\|s\|^2=0\})",
    ],
    given=[rf"\operatorname{{fits}}({FIT},\Phi,Y,{BALL})", "R(2)-R(1)=s"],
    proof=[
        *PARALLEL,
        Show(rf"n\lambda={PUSH}\land{DESCENT}={PUSH}{FIT}"),
    ],
    over=narrated(
        stationary_points, by=ChapterNarrator({"R": r"$\lambda$ is the one root of $R$, which has the slope $s$"})
    ),
    words=r"The residual $R(\lambda)$ of the first condition is affine in $\lambda$, with the slope $s$. So only one "
    "multiplier can make it vanish, and the conditions have to hold for that one.",
)

kkt_sufficient = Claim(
    "kkt-sufficient",
    optimality,
    says=OPTIMAL,
    given=CONDITIONS,
    over=[stationary_points],
    unstated=Unstated(
        "the conditions suffice only for a coefficient that lies in the ball, and they do not say that it does",
        assumption=rf"\operatorname{{feasible}}({FIT})",
        formulas=[rf"\|{FIT}\|_2\le1", rf"\|{FIT}\|_2^2\le1", rf"\|{FIT}\|\le1"],
        words=r"(?:together )?(?:with|and|given) (?:primal )?feasibility",
    ),
    at="kkt-stationary",
    proof=[
        Show(rf"\|\beta-{FIT}\|^2\ge0"),
        Show(rf"\|\Phi(\beta-{FIT})\|^2\ge0"),
        Show(rf"\|\beta\|\le1\implies\lambda\langle\beta-{FIT},{FIT}\rangle\le0"),
        Show(
            rf"\|Y-\Phi\beta\|^2-\|Y-\Phi{FIT}\|^2"
            rf"=\|\Phi(\beta-{FIT})\|^2-2n\lambda\langle\beta-{FIT},{FIT}\rangle"
        ),
    ],
)

# The shortest free fit lies in the row space, and a and b are the ridge fits at two penalties.
SHORTEST = r"\Phi^\top w"
GRAM = r"\Phi^\top\Phi"
_DESCENT, _PUSH, _PARALLEL = _stationarity("c")
_EXISTS = rf"\|c\|\le1\land {_PUSH}\ge0\land {_DESCENT}={_PUSH} c\land {_PUSH}(\|c\|^2-1)=0"
_ON_THE_PATH = [
    *CONDITIONS,
    rf"\operatorname{{feasible}}({FIT})",
    rf"\Phi^\top\Phi{SHORTEST}=\Phi^\top Y",
    r"0<\mu<\nu",
    r"\Phi^\top(Y-\Phi a)=n\mu a",
    r"\Phi^\top(Y-\Phi b)=n\nu b",
]
_PATH = (
    r"\land ".join(_ON_THE_PATH) + rf"\implies(\operatorname{{feasible}}({SHORTEST})\implies@kkt-inside;)"
    rf"\land(\neg\operatorname{{feasible}}({SHORTEST})\implies@kkt-outside;\land\|{FIT}\|=1"
    r"\land\operatorname{said}(@ridge-path;,\|a\|,\|b\|))"
)

ridge_path = Claim(
    "ridge-path",
    Scope(
        series,
        types={"w": ON_DESIGN, **dict.fromkeys("abcG", COEFFICIENTS)},
        define=[
            *trends(),
            r"c=\operatorname{fit}(\Phi,Y,\mathbb R^T\cap\operatorname{ball}(1))",
            r"G=\Phi^\top(Y-\Phi c)",
        ],
    ),
    says=rf"{_EXISTS}\land({_PATH})",
    prose=["kkt-inside"],
    over=[constrained_fits],
    at="ridge-path",
    proof=[
        Show(_EXISTS, [fit_exists, *_PARALLEL]),
        Show(
            _PATH,
            [
                *(Use(adjoint, {"A": GRAM, "u": u, "v": v}) for u, v in [(FIT, SHORTEST), ("a", "b"), ("b", SHORTEST)]),
                Use(cauchy_schwarz, {"u": GRAM + FIT, "v": f"{SHORTEST}-{FIT}"}),
                Use(cauchy_schwarz, {"u": "w", "v": rf"\Phi({SHORTEST}-{FIT})"}),
                Use(cauchy_schwarz, {"u": f"{GRAM} b", "v": "a-b"}),
                Use(cauchy_schwarz, {"u": GRAM + SHORTEST, "v": "b"}),
                Use(cauchy_schwarz, {"u": "w", "v": rf"\Phi{SHORTEST}"}),
                Show(r"\|\Phi(a-b)\|^2\ge0"),
            ],
        ),
    ],
    words=r"First, the fit $c$ over the ball exists and has a multiplier. Then, which multiplier it is: $\Phi^\top "
    r"w$ is the shortest free fit, and $a$ and $b$ are the ridge fits at the penalties $\mu<\nu$.",
    uses=[kkt_necessary],
)

# A function of the population is a random variable, and each basis function one with unit variance.
TAIL = r"\sum_{j>T}(\beta_j^*)^2"
population = Scope(
    coefficients,
    types={
        **facts.SERIES,
        r"f_\cdot": family(),
        "f^*": REAL,
        r"\|\cdot\|_{P,2}": function(),
    },
    define=["@series;", "@series-truth.first;", r"\|y\|_{P,2}^2=\mathbb E[y^2]"],
    given=["@series-truth.rest;", facts.ORTHONORMAL],
    prose=["series"],
)

parseval = Claim(
    "parseval", population, over=[expansions], proof=[Use(facts.parseval, restated=True), facts.head_and_tail]
)

# The nearest point w of the ball to the head z of the truth.
best_approximation = Claim(
    "best-approximation",
    Scope(population, types={"z": COEFFICIENTS, "w": COEFFICIENTS, "R": function()}),
    define=[r"z=\beta^*_{1:T}", r"w=z/\max\{1,\|z\|\}", Define("@parseval.left;", "R", r"\beta")],
    over=[expansions],
    proof=[
        Use(facts.parseval, {r"\beta": "w"}),
        Use(parseval, {r"\beta": "w"}),
        Show(
            r"\|\beta\|\le1\implies R(w)\le R(\beta)",
            [facts.parseval, parseval, Show(r"\|z-w\|^2\le\|z-\beta\|^2", [Show(r"\|\beta-w\|^2\ge0")])],
        ),
        Use(facts.attained_infimum, {r"\psi": r"\beta\mapsto R(\beta)"}),
        Show(r"\|z-w\|^2=(\|z\|-1)_+^2"),
    ],
)

first_term_zero = Claim(
    "first-term-zero",
    population,
    says=r"@best-approximation.right;=0\implies\operatorname{feasible}(\beta^*_{1:T})",
    given=[f"{TAIL}=0"],
    prose=["first-term-zero"],
    over=[expansions],
    at="first-term-zero",
    proof=[],
    uses=[best_approximation],
)

CLAIMS = [
    orthonormal_gap,
    complete_square,
    ball_projection,
    ridge_solution,
    ridge_parameter,
    kkt_necessary,
    kkt_sufficient,
    ridge_path,
    parseval,
    best_approximation,
    first_term_zero,
]
