"""Orthogonal projections on a column space, and Gaussian vectors seen through them."""

from checks.catalogue.claims import Claim, Scope
from checks.language.notation import INTEGER, SET, Type, family, function
from checks.language.tree import sym
from checks.search.spaces import Real
from theorems.models.designs import gaussian_priors, small_designs
from theorems.models.error_classes import vector
from theorems.notation import NOISE, ON_DESIGN

SUBSPACES = {
    "d": INTEGER,
    "S": SET,
    r"\operatorname{range}": function(SET),
    r"\dim": function(INTEGER),
    r"\Pi_\cdot": family(Type("matrix", (sym("n"), sym("n")))),
}
DESIGN = Type("matrix", (sym("n"), sym("d")))
# The least mean squared error in estimating a vector of law N(0, Sigma) from itself plus N(0, sigma^2 I).
PRIORS = {"r": INTEGER, r"\Sigma": Type("matrix", (sym("r"), sym("r"))), r"\operatorname{mmse}": function()}

column_space = Scope(
    types={"n": INTEGER, **SUBSPACES, "X": DESIGN, "y": ON_DESIGN, "g": NOISE}, define=[r"S=\operatorname{range}(X)"]
)
_designs = [small_designs({"y": vector(), "R": Real(0, decades=2)})]

projector = Claim(
    "orthogonal-projector",
    column_space,
    r"\Pi_S^\top=\Pi_S\land\Pi_S\Pi_S=\Pi_S\land\Pi_SX=X\land\operatorname{tr}(\Pi_S)=\dim S",
    over=_designs,
    cited=True,
)

rank_bounds = Claim(
    "rank-of-a-matrix",
    column_space,
    r"0\le\dim S=\operatorname{rank}(X)\le\min(n,d)",
    over=_designs,
    cited=True,
)

zero_space = Claim("zero-subspace", column_space, r"\|\Pi_Sy\|^2=0", [r"\dim S=0"], over=_designs, cited=True)

nearest_in_subspace = Claim(
    "nearest-point-of-a-subspace", column_space, r"\operatorname{project}(S,y)=\Pi_Sy", over=_designs, cited=True
)

subspace_supremum = Claim(
    "supremum-over-a-subspace",
    column_space,
    r"\operatorname{width}(S\cap\operatorname{ball}(R),y)=R\|\Pi_Sy\|"
    r"\land\operatorname{support}(S\cap\operatorname{ball}(R),y)=R\|\Pi_Sy\|",
    [r"R\ge0"],
    over=_designs,
    cited=True,
)

cochran = Claim(
    "cochran",
    Scope(column_space, types={"A": Type("matrix", (sym("n"), sym("n")))}),
    r"\|Ag\|^2\sim\chi^2_{\operatorname{tr}(A)}",
    [r"g\sim\mathcal N(\mathbf 0,I_n)", r"A^\top=A", "AA=A", r"\operatorname{tr}(A)>0"],
    over=_designs,
    cited=True,
)

gaussian_conditioning = Claim(
    "gaussian-conditioning",
    Scope(types=PRIORS),
    r"\operatorname{mmse}(\Sigma,\sigma)=\sigma^2\operatorname{tr}(\Sigma(\Sigma+\sigma^2I_r)^{-1})",
    [r"\Sigma\succeq0", r"\sigma>0"],
    over=[gaussian_priors()],
    cited=True,
)

FACTS = [projector, rank_bounds, zero_space, nearest_in_subspace, subspace_supremum, cochran, gaussian_conditioning]
