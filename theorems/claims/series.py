"""Orthogonal series: least squares over a ball of coefficients, its multiplier, and the error of approximation."""

from checks.catalogue.claims import Claim, Define, Scope, Show, Unstated, Use
from checks.language.notation import BOOLEAN, INTEGER, REAL, SET, VECTOR, Type, family, function
from theorems.claims.trends import trends
from theorems.facts.algebra import adjoint, cauchy_schwarz
from theorems.facts.convexity import COEFFICIENTS, LEAST_SQUARES, variational_inequality
from theorems.models.expansions import expansions, orthogonal_designs, samples, stationary_points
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

# Some value of the constant closes the gap between the sides at zero, and the gap is the same everywhere.
complete_square = Claim(
    "complete-square",
    Scope(orthonormal, types={r"\operatorname{gap}": function(), r"\text{constant}": REAL}),
    says=r"\operatorname{gap}(\beta,0)=\operatorname{gap}(0\beta,0)"
    r"\land(\operatorname{gap}(0\beta,0)=0\lor\operatorname{gap}(0\beta,0)\ne\operatorname{gap}(0\beta,1))",
    define=[Define("@complete-square.left;-@complete-square.right;", r"\operatorname{gap}", r"\beta,\text{constant}")],
    over=[orthogonal_designs("ball")],
    at="complete-square",
    proof=[],
)

ball_projection = Claim(
    "ball-projection",
    orthonormal,
    says=OPTIMAL,
    define=["@ball-projection;"],
    over=[orthogonal_designs("ball")],
    at="ball-projection",
    proof=[Show(rf"\|\beta-{FIT}\|^2\ge0")],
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
)

ridge_parameter = Claim(
    "ridge-parameter",
    orthonormal,
    says=rf"\lambda\ge0\land@ridge-solution;={FIT}",
    define=["@ball-projection;", "@ridge-parameter;"],
    over=[orthogonal_designs("ball")],
    at="ridge-parameter",
    proof=[],
)

CONDITIONS = ["@kkt-stationary;", "@kkt-sign;", "@kkt-slackness;"]
BALL = r"\{\beta\in\mathbb R^T:@series-ball;\}"
optimality = Scope(
    series,
    types={"R": function(COEFFICIENTS), "s": COEFFICIENTS},
    prose=["kkt-both"],
)

DESCENT = rf"(\Phi^\top(Y-\Phi{FIT}))"
PUSH = rf"\langle{DESCENT},{FIT}\rangle"

# The residual R of the first condition is affine in the multiplier, with slope s, so only one value can make it vanish.
kkt_necessary = Claim(
    "kkt-necessary",
    optimality,
    says=r"\land".join(CONDITIONS),
    define=[
        Define("@kkt-stationary.left;-@kkt-stationary.right;", "R", r"\lambda"),
        "s=R(1)-R(0)",
        r"\lambda=-\langle R(0),s\rangle/(\|s\|^2+\mathbf 1\{\|s\|^2=0\})",
    ],
    given=[rf"\operatorname{{fits}}({FIT},\Phi,Y,{BALL})", "R(2)-R(1)=s"],
    proof=[
        Use(variational_inequality, {r"\beta": f"0{FIT}"}),
        Use(variational_inequality, {r"\beta": rf"{DESCENT}/(\|{DESCENT}\|+\mathbf 1\{{\|{DESCENT}\|^2=0\}})"}),
        Show(rf"\|{DESCENT}\|^2>0\implies\|{DESCENT}\|\le{PUSH}"),
        Show(rf"\|{DESCENT}-{PUSH}{FIT}\|^2=0"),
        Show(rf"{PUSH}\ge0\land{PUSH}(\|{FIT}\|^2-1)=0"),
        Show(rf"n\lambda={PUSH}\land{DESCENT}={PUSH}{FIT}"),
    ],
    over=[stationary_points],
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
    ],
)

# The shortest free fit lies in the row space, and a and b are the ridge fits at two penalties.
SHORTEST = r"\Phi^\top w"
GRAM = r"\Phi^\top\Phi"
ridge_path = Claim(
    "ridge-path",
    Scope(series, types={"w": ON_DESIGN, "a": COEFFICIENTS, "b": COEFFICIENTS}, define=trends()),
    says=rf"(\operatorname{{feasible}}({SHORTEST})\implies@kkt-inside;)"
    rf"\land(\neg\operatorname{{feasible}}({SHORTEST})\implies@kkt-outside;\land\|{FIT}\|=1"
    r"\land\operatorname{said}(@ridge-path;,\|a\|,\|b\|))",
    given=[
        *CONDITIONS,
        rf"\operatorname{{feasible}}({FIT})",
        rf"\Phi^\top\Phi{SHORTEST}=\Phi^\top Y",
        r"0<\mu<\nu",
        r"\Phi^\top(Y-\Phi a)=n\mu a",
        r"\Phi^\top(Y-\Phi b)=n\nu b",
    ],
    prose=["kkt-inside"],
    over=[stationary_points],
    at="ridge-path",
    proof=[
        *(Use(adjoint, {"A": GRAM, "u": u, "v": v}) for u, v in [(FIT, SHORTEST), ("a", "b"), ("b", SHORTEST)]),
        Use(cauchy_schwarz, {"u": GRAM + FIT, "v": f"{SHORTEST}-{FIT}"}),
        Use(cauchy_schwarz, {"u": "w", "v": rf"\Phi({SHORTEST}-{FIT})"}),
        Use(cauchy_schwarz, {"u": f"{GRAM} b", "v": "a-b"}),
        Use(cauchy_schwarz, {"u": GRAM + SHORTEST, "v": "b"}),
        Use(cauchy_schwarz, {"u": "w", "v": rf"\Phi{SHORTEST}"}),
        Show(r"\|\Phi(a-b)\|^2\ge0"),
    ],
)

# A function of the population is a random variable, and each basis function one with unit variance.
TAIL = r"\sum_{j>T}(\beta_j^*)^2"
population = Scope(
    coefficients,
    types={
        r"\phi_\cdot": family(Type("real", random=True)),
        r"\beta^*": VECTOR,
        r"f_\cdot": family(),
        "f^*": REAL,
        "L^2": function(SET),
        r"\|\cdot\|_{P,2}": function(),
    },
    define=["@series;", "@series-truth.first;", r"\|y\|_{P,2}^2=\mathbb E[y^2]"],
    given=["@series-truth.rest;", r"\forall j:\forall k:\mathbb E[\phi_j\phi_k]=\mathbf 1\{j=k\}"],
    prose=["series"],
)

parseval = Claim("parseval", population, over=[expansions])

best_approximation = Claim("best-approximation", population, over=[expansions])

first_term_zero = Claim(
    "first-term-zero",
    population,
    says=r"@best-approximation.right;=0\implies\operatorname{feasible}(\beta^*_{1:T})",
    given=[f"{TAIL}=0"],
    prose=["first-term-zero"],
    over=[expansions],
    at="first-term-zero",
    proof=[],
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
