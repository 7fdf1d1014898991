"""Means and tails, of any variable and of Gaussian vectors."""

from checks import (
    HALF,
    INTEGER,
    ONE,
    REAL,
    SET,
    Choice,
    Claim,
    Environment,
    Integer,
    Number,
    Positive,
    Ratio,
    Real,
    Scope,
    Several,
    Type,
    absolute,
    array,
    exp,
    function,
    norm,
    sym,
)
from checks.values.probability.chance import law_key
from checks.values.probability.quantities import Constant, Gaussian
from theorems.facts import books
from theorems.facts.algebra import SQUARE
from theorems.models.building import UNIVERSAL, Members, Parameters, exact_model
from theorems.models.designs import ChiSquare, chi_squares, gaussian_priors, small_designs
from theorems.models.expansions import Uniform
from theorems.models.nets import orthogonal_links
from theorems.models.optima import with_minimax
from theorems.models.qualities import COARSE
from theorems.notation import NOISE, ON_DESIGN

# Of a finite set of vectors, the number of members and the greatest Euclidean length.
FINITE_SETS = {rf"\operatorname{{{name}}}": function() for name in ("size", "reach")}
# The least mean squared error in estimating a vector of law N(0, Sigma) from itself plus N(0, sigma^2 I), and the
# least worst one over all vectors of length r.
PRIORS = {
    "r": INTEGER,
    r"\operatorname{minimax}": function(),
    r"\Sigma": Type("matrix", (sym("r"), sym("r"))),
    r"\operatorname{mmse}": function(),
}

_chance = Scope(
    types={
        **PRIORS,
        "Q": Type("real", random=True),
        r"W_\cdot": Type("family", (sym("d"),), Type("real", random=True)),
        r"\phi": function(),
        **dict.fromkeys(("d", "j"), INTEGER),
        **dict.fromkeys(("b", "u"), REAL),
    }
)
_gaussian = Scope(
    _chance,
    types={**FINITE_SETS, "n": INTEGER, "g": NOISE, "y": ON_DESIGN, "w": ON_DESIGN, "A": SQUARE, "S": SET, "L": REAL},
    given=[r"g\sim\mathcal N(\mathbf 0,I_n)", r"n\ge1"],
)


def _exponential(b: Number, excess: Number) -> Environment:
    """With two degrees of freedom the tail is exp(-u/2)."""
    return {**UNIVERSAL, "b": b, law_key("Q"): ChiSquare(2 * ONE), r"\phi": lambda u: (1 + excess) * exp(-u / 2)}


def _outcomes(d: Number, rows: list[list[Number]], b: Number) -> Environment:
    name, outcomes = r"W_\cdot", [Members(row) for row in array(rows)]
    return {"d": d, "b": b, name: outcomes[0], law_key(name): Uniform(name, outcomes)}


def _lipschitz(n: Number, L: Number, b: Number, kind: str) -> Environment:
    """L times the norm, or times the size of the component along the constant vectors."""
    ones = Constant(n, ONE)
    functions = {"norm": lambda y: norm(y) * L, "component": lambda y: absolute(ones.inner(y)) * (L / ones.norm())}
    return {**UNIVERSAL, "n": n, "L": L, "b": b, r"\phi": functions[kind], law_key("g"): Gaussian("g", n)}


def _orthogonal(size: Number, length: Number, slack: Number) -> Environment:
    links = orthogonal_links.build(fine=size, coarse="one", spare=0, delta=length, level=1)
    return {**links, "S": links["L"], "R": links["L"].length * slack, "m": size * slack}


_LAWS = [chi_squares({"t": Real(0, HALF, "()", 4), "b": Positive(3)})]
_EXPONENTIALS = [
    exact_model("an exponential law", dict.fromkeys(("b", "excess"), Real(0, decades=1)), _exponential, 0.1)
]
_TABLES: Parameters = {"d": Integer(1, 4), "rows": lambda point: Several(4, Several(point["d"], COARSE)), "b": COARSE}
_FUNCTIONS = {"n": Integer(), "L": Positive(2), "b": Real(0, decades=2), "kind": Choice(("norm", "component"))}

jensen = Claim(
    "jensen",
    _chance,
    r"\mathbb E[Q]\le\sqrt{\mathbb E[Q^2]}",
    [r"\mathbb E[Q^2]<\infty"],
    over=_LAWS,
    cited=True,
    words="A mean is at most the root of the mean square.",
    source=f"{books.DURRETT}, section 1.6",
)
exponential_markov = Claim(
    "markov-for-the-exponential",
    _chance,
    r"P(Q\ge b)\le e^{-tb}\mathbb E[e^{tQ}]",
    ["t>0", r"\mathbb E[e^{tQ}]<\infty"],
    over=_LAWS,
    cited=True,
    words="A tail is at most the exponential moment over the exponential of the level.",
    source=f"{books.WAINWRIGHT}, section 2.1",
)
layer_cake = Claim(
    "layer-cake",
    _chance,
    r"\mathbb E[Q]\le b+\int_b^\infty\phi(u)\,du",
    [r"b\ge0", r"P(Q\ge0)=1", r"\forall u>b:P(Q>u)\le\phi(u)", r"\int_b^\infty\phi(u)\,du<\infty"],
    over=_EXPONENTIALS,
    cited=True,
    words="The mean of a nonnegative variable is the integral of its tail, so any bound on the tail bounds the mean.",
    source=f"{books.VERSHYNIN}, section 1.2",
)
union_bound = Claim(
    "union-bound",
    _chance,
    r"P(\exists j:W_j>b)\le\sum_jP(W_j>b)",
    over=[exact_model("four equally likely outcomes", _TABLES, _outcomes, 0.5)],
    cited=True,
    words="The chance that one of some variables exceeds a level is at most the sum of their chances.",
    source=f"{books.DURRETT}, section 1.1",
)

gaussian_concentration = Claim(
    "gaussian-concentration",
    _gaussian,
    r"P(\phi(g)\ge\mathbb E[\phi(g)]+b)\le\exp(-b^2/(2L^2))",
    [r"\forall y,w:|\phi(y)-\phi(w)|\le L\|y-w\|", "L>0", r"b\ge0"],
    over=[exact_model("Lipschitz functions of a Gaussian vector", _FUNCTIONS, _lipschitz)],
    cited=True,
    words="An L-Lipschitz function of a standard Gaussian vector exceeds its mean with no more than the Gaussian "
    "tail bound of variance L squared.",
    source=f"{books.WAINWRIGHT}, section 2.3",
)
gaussian_maximum = Claim(
    "gaussian-maximum",
    _gaussian,
    r"\mathbb E[\operatorname{width}(S,g)]\le R\sqrt{2\log(2m)}",
    [r"\operatorname{reach}(S)\le R", r"1\le\operatorname{size}(S)\le m"],
    over=[exact_model("orthogonal vectors", {"size": Integer(), "length": Positive(2), "slack": Ratio()}, _orthogonal)],
    cited=True,
    words="The largest size of m centred Gaussians of deviation at most R has a mean of at most R times the root of "
    "2 log 2m.",
    source=f"{books.WAINWRIGHT}, chapter 2",
)
cochran = Claim(
    "cochran",
    _gaussian,
    r"\|Ag\|^2\sim\chi^2_{\operatorname{tr}(A)}",
    [r"A^\top=A", "AA=A", r"\operatorname{tr}(A)>0"],
    over=[small_designs()],
    cited=True,
    words="The squared norm of an orthogonal projection of a standard Gaussian vector is chi-square on the rank.",
    source="Seber and Lee, Linear Regression Analysis, chapter 2",
)
gaussian_conditioning = Claim(
    "gaussian-conditioning",
    _chance,
    r"\operatorname{mmse}(\Sigma,\sigma)=\sigma^2\operatorname{tr}(\Sigma(\Sigma+\sigma^2I_r)^{-1})",
    [r"\Sigma\succeq0", r"\sigma>0"],
    over=[gaussian_priors()],
    cited=True,
    words="Under a Gaussian prior and Gaussian noise, the least mean squared error is the trace of the posterior "
    "covariance.",
    source="Kay, Fundamentals of Statistical Signal Processing: Estimation Theory, chapter 10",
)


bayes_below_minimax = Claim(
    "bayes-risk-bounds-the-minimax-risk",
    _chance,
    r"\operatorname{mmse}(\Sigma,\sigma)\le\operatorname{minimax}(r,\sigma)\le r\sigma^2",
    [r"\Sigma\succeq0", r"\sigma>0", r"r\ge0"],
    over=[with_minimax(gaussian_priors())],
    cited=True,
    words="The minimax risk is at least the Bayes risk of any prior, and at most the risk of any one estimator, "
    "such as the observation itself.",
    source="Lehmann and Casella, Theory of Point Estimation, chapter 5",
)
