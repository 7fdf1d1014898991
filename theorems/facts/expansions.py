"""Series in functions that are orthonormal for a population, and infima over the unit ball.

A function of the population is a random variable.
"""

from checks import (
    INTEGER,
    ONE,
    SET,
    VECTOR,
    Claim,
    Environment,
    Scope,
    Type,
    as_array,
    family,
    function,
    maximum,
    norm,
    squared_norm,
)
from theorems.facts import books
from theorems.facts.convexity import COEFFICIENTS
from theorems.models.building import UNIVERSAL, extended
from theorems.models.expansions import expansions

ORTHONORMAL = r"\forall j:\forall k:\mathbb E[\phi_j\phi_k]=\mathbf 1\{j=k\}"
SERIES = {"T": INTEGER, r"\phi_\cdot": family(Type("real", random=True)), r"\beta^*": VECTOR, "L^2": function(SET)}

_series = Scope(
    types={**SERIES, **dict.fromkeys((r"\beta", "w"), COEFFICIENTS), r"\psi": function()},
    define=[r"u=\sum_{j\ge1}\beta_j^*\phi_j", r"v=\sum_{j=1}^T\beta_j\phi_j"],
    given=[r"T\ge1"],
)


def _distance(env: Environment) -> Environment:
    centre = as_array(env[r"\beta"])
    nearest = centre / maximum(ONE, norm(centre))
    return {**UNIVERSAL, r"\psi": lambda point: squared_norm(point - centre), "w": nearest}


parseval = Claim(
    "parseval-identity",
    _series,
    r"\mathbb E[u^2]=\sum_{j\ge1}(\beta_j^*)^2\land\mathbb E[uv]=\langle\beta^*_{1:T},\beta\rangle"
    r"\land\mathbb E[v^2]=\|\beta\|^2",
    [ORTHONORMAL, r"u\in L^2(P)"],
    over=[expansions],
    cited=True,
    words="Inner products of square-integrable orthonormal series, finite or not, are those of their coefficients.",
    source=f"{books.RUDIN_REAL}, chapter 4",
)
head_and_tail = Claim(
    "head-and-tail",
    _series,
    r"\sum_{j\ge1}(\beta_j^*)^2=\|\beta^*_{1:T}\|^2+\sum_{j>T}(\beta_j^*)^2",
    [r"\sum_{j\ge1}(\beta_j^*)^2<\infty"],
    over=[expansions],
    cited=True,
    words="A convergent series is the sum of its first T terms and of the rest.",
    source=f"{books.RUDIN}, chapter 3",
)
attained_infimum = Claim(
    "attained-infimum",
    _series,
    r"\inf_{\beta\in\mathbb R^T:\|\beta\|\le1}\psi(\beta)=\psi(w)",
    [r"\|w\|^2\le1", r"\forall\beta:(\|\beta\|\le1\implies\psi(w)\le\psi(\beta))"],
    over=[extended(expansions, _distance)],
    cited=True,
    words="A value that no other value on the unit ball is below is the infimum there.",
    source=books.DEFINITION,
)
