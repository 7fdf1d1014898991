"""Reproducing kernel Hilbert spaces. An inner product of functions is that of the space."""

from checks.catalogue.claims import Claim, Scope
from checks.language.notation import BOOLEAN, INTEGER, REAL, SET, Type, function
from checks.language.tree import sym
from checks.values.evaluate import Environment
from theorems.models.building import extended
from theorems.models.kernels import polynomial_kernels
from theorems.notation import words

hilbert = Scope(
    words,
    types={
        **dict.fromkeys(("n", "i", "j"), INTEGER),
        r"x_\cdot": Type("family", (sym("n"),), REAL),
        "Y": Type("vector", (sym("n"),)),
        **dict.fromkeys(("K", "h", "u", "v"), function()),
        "V": SET,
        r"\operatorname{reproducing}": function(BOOLEAN),
        r"\operatorname{sections}": function(SET),
        r"\operatorname{table}": function(Type("matrix", (sym("n"), sym("n")))),
    },
)
REPRODUCING = r"\operatorname{reproducing}(K)"


def _pair(env: Environment) -> Environment:
    span = env[r"\operatorname{sections}"](env["K"], env[r"x_\cdot"])
    return {"u": env[r"f_\perp"], "v": env["f_0"], "V": span, "i": env["n"]}


pairs = [extended(polynomial_kernels, _pair)]

reproducing_identity = Claim(
    "reproducing-identity",
    hilbert,
    r"\langle h,K(x_i,\cdot)\rangle=h(x_i)\land K(x_i,\cdot)\in\operatorname{sections}(K,x_\cdot)",
    given=[REPRODUCING, r"1\le i\le n"],
    over=pairs,
    cited=True,
)
orthogonal_to_members = Claim(
    "orthogonal-to-members",
    hilbert,
    r"\langle u,v\rangle=0",
    given=[r"\operatorname{orthogonal}(u,V)", r"v\in V"],
    over=pairs,
    cited=True,
)
square_of_sum = Claim(
    "square-of-sum",
    hilbert,
    r"\langle v+h,v+h\rangle=\langle v,v\rangle+2\langle h,v\rangle+\langle h,h\rangle"
    r"\land\langle v-h,v-h\rangle=\langle v,v\rangle-2\langle h,v\rangle+\langle h,h\rangle",
    over=pairs,
    cited=True,
)
definite_product = Claim("definite-product", hilbert, r"\langle h,h\rangle>0", given=[r"h\ne0"], over=pairs, cited=True)
gram_semidefinite = Claim(
    "gram-semidefinite",
    hilbert,
    r"\operatorname{table}((i,j)\mapsto K(x_i,x_j),n)\succeq0",
    given=[REPRODUCING],
    over=pairs,
    cited=True,
)
