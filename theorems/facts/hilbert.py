"""Reproducing kernel Hilbert spaces. An inner product of functions is that of the space."""

from checks import BOOLEAN, INTEGER, REAL, SET, Claim, Environment, Scope, Type, add, as_function, function, sym
from theorems.facts import books
from theorems.models.building import UNIVERSAL, extended
from theorems.models.kernel_optima import with_optimum
from theorems.models.kernels import polynomial_kernels
from theorems.notation import words

hilbert = Scope(
    words,
    types={
        **dict.fromkeys(("n", "i", "j"), INTEGER),
        r"x_\cdot": Type("family", (sym("n"),), REAL),
        **dict.fromkeys("Yw", Type("vector", (sym("n"),))),
        r"\operatorname{element}": function(function()),
        r"\operatorname{has-a-minimiser}": function(BOOLEAN),
        **dict.fromkeys(("K", "h", "k", "u", "v", r"\phi"), function()),
        "V": SET,
        r"\operatorname{reproducing}": function(BOOLEAN),
        r"\operatorname{sections}": function(SET),
        r"\operatorname{table}": function(Type("matrix", (sym("n"), sym("n")))),
    },
)
REPRODUCING = r"\operatorname{reproducing}(K)"


def _pair(env: Environment) -> Environment:
    span = as_function(env[r"\operatorname{sections}"])(env["K"], env[r"x_\cdot"])
    return {"u": env[r"f_\perp"], "v": env["f_0"], "V": span, "i": env["n"], "w": env["Y"]}


def _distance(env: Environment) -> Environment:
    """The squared distance from v, which on two points may lie outside the span."""
    v = add(env["v"], env["u"]) if env["n"] == 2 else env["v"]
    return {**UNIVERSAL, "v": v, r"\phi": lambda f: (f - v).inner(f - v)}


pairs = [extended(polynomial_kernels, _pair)]

reproducing_identity = Claim(
    "reproducing-identity",
    hilbert,
    r"\langle h,K(x_i,\cdot)\rangle=h(x_i)\land K(x_i,\cdot)\in\operatorname{sections}(K,x_\cdot)",
    given=[REPRODUCING, r"1\le i\le n"],
    over=pairs,
    cited=True,
    words="The inner product with a kernel section is the value at its point.",
    source=f"{books.WAINWRIGHT}, section 12.2",
)
orthogonal_to_members = Claim(
    "orthogonal-to-members",
    hilbert,
    r"\langle u,v\rangle=0",
    given=[r"\operatorname{orthogonal}(u,V)", r"v\in V"],
    over=pairs,
    cited=True,
    words="What is orthogonal to a set is orthogonal to each member.",
    source=books.DEFINITION,
)
square_of_sum = Claim(
    "square-of-sum",
    hilbert,
    r"\langle v+h,v+h\rangle=\langle v,v\rangle+2\langle h,v\rangle+\langle h,h\rangle"
    r"\land\langle v-h,v-h\rangle=\langle v,v\rangle-2\langle h,v\rangle+\langle h,h\rangle",
    over=pairs,
    cited=True,
    words="The squared norm of a sum or a difference expands by bilinearity.",
    source=books.DEFINITION,
)
definite_product = Claim(
    "definite-product",
    hilbert,
    r"\langle h,h\rangle\ge0\land(h\ne0\implies\langle h,h\rangle>0)",
    over=pairs,
    cited=True,
    words="A squared norm is nonnegative, and positive unless the function is zero.",
    source=books.DEFINITION,
)
gram_semidefinite = Claim(
    "gram-semidefinite",
    hilbert,
    r"\operatorname{table}((i,j)\mapsto K(x_i,x_j),n)\succeq0",
    given=[REPRODUCING],
    over=pairs,
    cited=True,
    words="The Gram matrix of a reproducing kernel is positive semidefinite.",
    source=f"{books.WAINWRIGHT}, section 12.2",
)


expansion = Claim(
    "kernel-expansion",
    hilbert,
    r"u\in\operatorname{sections}(K,x_\cdot)\land\langle h,u\rangle=\sum_iw_ih(x_i)"
    r"\land\forall j\in\{1,\ldots,n\}:u(x_j)=(\operatorname{table}((i,j)\mapsto K(x_i,x_j),n)w)_j",
    given=[REPRODUCING],
    define=[r"u=\operatorname{element}(t\mapsto\sum_iw_iK(x_i,t))"],
    over=pairs,
    cited=True,
    words="A combination of kernel sections lies in their span. Its inner product with h is the same combination of "
    "the values of h, and the Gram matrix gives its own values.",
    source=f"{books.WAINWRIGHT}, section 12.2",
)
attained = Claim(
    "minimum-is-attained",
    hilbert,
    r"\operatorname{has-a-minimiser}(\phi,V)",
    given=[r"v\in V", r"\forall k:\phi(v)\le\phi(v+k)"],
    over=[extended(with_optimum(pairs[0]), _distance)],
    cited=True,
    words="If no step from a member of V lowers a functional, then its least value on the whole space is taken in V.",
    source=books.DEFINITION,
)
