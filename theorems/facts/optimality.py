"""First-order conditions for least squares over a ball of coefficients."""

from checks.catalogue.claims import Claim, Scope
from checks.language.notation import BOOLEAN, INTEGER, VECTOR, Type, function
from checks.language.tree import sym
from theorems.models.expansions import stationary_points
from theorems.notation import ON_DESIGN

COEFFICIENTS = Type("vector", (sym("T"),))
# fits(b, Phi, Y, C) says that b minimises the norm of Y - Phi b over the set C.
LEAST_SQUARES = {
    "T": INTEGER,
    r"\Phi": Type("matrix", (sym("n"), sym("T"))),
    "Y": ON_DESIGN,
    r"\beta": COEFFICIENTS,
    r"\widehat\beta": COEFFICIENTS,
    r"\operatorname{fits}": function(BOOLEAN),
}

variational_inequality = Claim(
    "variational-inequality",
    Scope(types={"n": INTEGER, **LEAST_SQUARES}),
    r"\|\widehat\beta\|\le1"
    r"\land(\|\beta\|\le1\implies\langle Y-\Phi\widehat\beta,\Phi(\beta-\widehat\beta)\rangle\le0)",
    [r"\operatorname{fits}(\widehat\beta,\Phi,Y,\mathbb R^T\cap\operatorname{ball}(1))"],
    over=[stationary_points],
    cited=True,
)

_vectors = Scope(types={"T": INTEGER, "u": COEFFICIENTS, "v": COEFFICIENTS, "A": Type("matrix", (sym("T"), sym("T")))})

cauchy_schwarz = Claim(
    "cauchy-schwarz",
    Scope(types={"u": VECTOR, "v": VECTOR}),
    r"\langle u,v\rangle^2\le\|u\|^2\|v\|^2",
    cited=True,
)

adjoint = Claim("adjoint", _vectors, r"\langle Au,v\rangle=\langle u,A^\top v\rangle", cited=True)

FACTS = [variational_inequality, cauchy_schwarz, adjoint]
