"""Vectors and matrices: inner products, rows and ranges, and orthogonal projections."""

from checks import INTEGER, SET, Claim, Environment, Real, Scope, Type, as_array, family, function, sym
from theorems.facts import books
from theorems.models.building import Members, extended
from theorems.models.components import lines
from theorems.models.designs import small_designs
from theorems.models.error_classes import vector
from theorems.models.predictions import designs
from theorems.notation import ON_DESIGN

COEFFICIENT, DESIGN = Type("vector", (sym("d"),)), Type("matrix", (sym("n"), sym("d")))
OUTCOME, SQUARE = Type("vector", (sym("n"),)), Type("matrix", (sym("n"), sym("n")))
SUBSPACES = {
    "d": INTEGER,
    "S": SET,
    r"\operatorname{range}": function(SET),
    r"\operatorname{row}": function(COEFFICIENT),
    r"\dim": function(INTEGER),
    r"\Pi_\cdot": family(SQUARE),
}

_space = Scope(
    types={
        **SUBSPACES,
        **dict.fromkeys(("n", "i", "j", "k"), INTEGER),
        **dict.fromkeys(("u", "v"), OUTCOME),
        "y": ON_DESIGN,
        "w": COEFFICIENT,
        "X": DESIGN,
        "A": SQUARE,
        r"\phi": function(),
        r"h_\cdot": Type("family", (sym("d"),), ON_DESIGN),
    },
    define=[r"S=\operatorname{range}(X)"],
)


def _residual(env: Environment) -> Environment:
    X, Y, fit, w = (as_array(env[name]) for name in ("X", "Y", r"\widehat\beta", "w"))
    residual = Y - X @ fit
    return {"u": residual, "v": X @ w, r"\phi": Members(residual)}


_RESIDUALS = [extended(designs, _residual)]
_SUBSPACES = [small_designs({"y": vector(), "R": Real(0, decades=2)})]

cauchy_schwarz = Claim(
    "cauchy-schwarz",
    _space,
    r"\langle u,v\rangle^2\le\|u\|^2\|v\|^2",
    cited=True,
    words="A squared inner product is at most the product of the squared norms.",
    source=f"{books.AXLER}, chapter 6",
)
pythagoras = Claim(
    "pythagoras",
    _space,
    r"\|\sum_jh_j\|^2=\sum_j\|h_j\|^2",
    [r"\forall j,k:j\ne k\implies\langle h_j,h_k\rangle=0"],
    over=lines,
    cited=True,
    words="The squared norms of pairwise orthogonal vectors add.",
    source=f"{books.AXLER}, chapter 6",
)
adjoint = Claim(
    "adjoint",
    _space,
    r"\langle Au,v\rangle=\langle u,A^\top v\rangle",
    cited=True,
    words="A matrix moves across an inner product as its transpose.",
    source=f"{books.AXLER}, chapter 7",
)

product_by_rows = Claim(
    "product-by-rows",
    _space,
    r"\forall i\in\{1,\ldots,n\}:(Xw)_i=\langle\operatorname{row}(X,i),w\rangle",
    over=_RESIDUALS,
    cited=True,
    words="Entry i of Xw is the inner product of row i with w.",
    source=books.DEFINITION,
)
norm_by_components = Claim(
    "norm-by-components",
    _space,
    r"\|u\|^2=\sum_{i=1}^n\phi(i)^2",
    [r"\forall i\in\{1,\ldots,n\}:u_i=\phi(i)"],
    over=_RESIDUALS,
    cited=True,
    words="A squared norm is the sum of the squared entries.",
    source=books.DEFINITION,
)
range_of_matrix = Claim(
    "range-of-a-matrix",
    _space,
    r"Xw\in S\land(X^\top u=0\land v\in S\implies\langle u,v\rangle=0)",
    over=_RESIDUALS,
    cited=True,
    words="The range of X holds each Xw, and is orthogonal to the null space of its transpose.",
    source=f"{books.AXLER}, chapter 7",
)
rank_bounds = Claim(
    "rank-of-a-matrix",
    _space,
    r"0\le\dim S=\operatorname{rank}(X)\le\min(n,d)",
    over=_SUBSPACES,
    cited=True,
    words="The dimension of the range is the rank, which is at most the number of rows and of columns.",
    source=f"{books.HORN}, section 0.4",
)

projector = Claim(
    "orthogonal-projector",
    _space,
    r"\Pi_S^\top=\Pi_S\land\Pi_S\Pi_S=\Pi_S\land\Pi_SX=X\land\operatorname{tr}(\Pi_S)=\dim S",
    over=_SUBSPACES,
    cited=True,
    words="The projector on the range of X is symmetric and idempotent, fixes X, and has the dimension as its trace.",
    source=f"{books.AXLER}, chapter 6",
)
nearest_in_subspace = Claim(
    "nearest-point-of-a-subspace",
    _space,
    r"\operatorname{project}(S,y)=\Pi_Sy\land\Pi_Sy\in S\land X^\top(y-\Pi_Sy)=0",
    over=_SUBSPACES,
    cited=True,
    words="A subspace has a nearest point to any vector, which is the orthogonal projection.",
    source=f"{books.AXLER}, chapter 6",
)
trace_bound = Claim(
    "trace-bounds-a-form",
    _space,
    r"\|Au\|^2\le\operatorname{tr}(A^\top A)\|u\|^2",
    cited=True,
    words="A matrix stretches no vector by more than its Frobenius norm.",
    source=f"{books.HORN}, section 5.6",
)
subspace_supremum = Claim(
    "supremum-over-a-subspace",
    _space,
    r"\operatorname{width}(S\cap\operatorname{ball}(R),y)=R\|\Pi_Sy\|"
    r"\land\operatorname{support}(S\cap\operatorname{ball}(R),y)=R\|\Pi_Sy\|",
    [r"R\ge0"],
    over=_SUBSPACES,
    cited=True,
    words="Over a ball of a subspace, the supremum of an inner product with y is the radius times the length of the "
    "projection of y.",
    source="the Cauchy-Schwarz inequality",
)
