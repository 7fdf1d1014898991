"""Kernel ridge regression: the representer theorem and the weights, at any rank of the Gram matrix."""

from checks import REAL, Claim, Define, Scope, Show, Type, Use, function, sym
from theorems.facts import hilbert as facts
from theorems.facts.hilbert import REPRODUCING, hilbert
from theorems.models.kernel_optima import with_optimum
from theorems.models.kernels import polynomial_kernels
from theorems.models.narration import narrated

MODELS = narrated(with_optimum(polynomial_kernels))
INNER = r"\langle\cdot,\cdot\rangle_{\mathcal H}"
FUNCTIONS = ("f", "f_0", r"f_\perp", r"\widehat f", r"\|\cdot\|_{\mathcal H}", "J", r"\operatorname{entry}", INNER)

# The Gram matrix is written by its general entry, so that formula is read before K_n is declared a matrix.
space = Scope(
    hilbert,
    types={
        **dict.fromkeys(FUNCTIONS, function()),
        **dict.fromkeys(("x", "t", r"\lambda"), REAL),
    },
    define=[
        r"\|h\|_{\mathcal H}^2=\langle h,h\rangle",
        r"\langle u,v\rangle_{\mathcal H}=\langle u,v\rangle",
        r"V=\operatorname{sections}(K,x_\cdot)",
        Define("@krr-objective;", "J", "f"),
        Define("@krr-gram.right;", r"\operatorname{entry}", "i,j"),
    ],
    given=[r"n\ge1", REPRODUCING, "@krr-penalty;"],
)

split = Scope(space, define=[Define("@krr-split;", "f")], given=[r"f_0\in V", r"\operatorname{orthogonal}(f_\perp,V)"])

ridge = Scope(
    space,
    types={"K_n": Type("matrix", (sym("n"), sym("n"))), r"\alpha": Type("vector", (sym("n"),))},
    define=[
        r"K_n=\operatorname{table}(\operatorname{entry},n)",
        Define("@krr-alpha;", r"\alpha"),
        r"\widehat f=\operatorname{element}(@krr-fit.right;)",
    ],
)

perp_vanishes = Claim(
    "krr-perp-vanishes",
    split,
    says=r"\forall i,j\in\{1,\ldots,n\}:@krr-perp-vanishes;",
    over=MODELS,
    proof=[
        Use(facts.reproducing_identity, {"h": r"f_\perp"}),
        Use(facts.orthogonal_to_members, {"u": r"f_\perp", "v": r"K(x_i,\cdot)"}),
    ],
)

pythagoras = Claim(
    "krr-pythagoras",
    split,
    over=MODELS,
    proof=[
        Use(facts.orthogonal_to_members, {"u": r"f_\perp", "v": "f_0"}),
        Use(facts.square_of_sum, {"v": "f_0", "h": r"f_\perp"}, restated=True),
    ],
)

FIT = r"\widehat f"
_EXPANSION = Use(facts.expansion, {"w": r"\alpha"})

# The residuals are n lambda times the weights, so the terms of first order in h cancel.
weights = Claim(
    "krr-alpha",
    ridge,
    says=rf"J({FIT})\le J({FIT}+h)",
    over=MODELS,
    proof=[
        facts.gram_semidefinite,
        _EXPANSION,
        Show(rf"\sum_ih(x_i)(Y_i-{FIT}(x_i))=n\lambda\sum_i\alpha_ih(x_i)"),
        Use(facts.square_of_sum, {"v": FIT}),
        facts.definite_product,
        Show(r"\sum_ih(x_i)^2\ge0"),
    ],
    at="krr-alpha",
)

representer = Claim(
    "krr-representer",
    Scope(split, types=ridge.types, define=ridge.define),
    says=r"\operatorname{has-a-minimiser}(u\mapsto J(u),V)"
    r"\land(f_\perp\ne0\implies J(f_0)<J(f_0+f_\perp))\land(h\ne0\implies J(f)<\max\{J(f+h),J(f-h)\})",
    prose=["krr-representer"],
    over=MODELS,
    proof=[
        Show(
            r"\operatorname{has-a-minimiser}(u\mapsto J(u),V)",
            [
                facts.gram_semidefinite,
                Use(facts.expansion, {"w": r"\alpha", "h": "k"}),
                Use(weights, {"h": "k"}),
                Use(facts.attained, {r"\phi": r"u\mapsto J(u)", "v": FIT}),
            ],
        ),
        perp_vanishes,
        Use(facts.orthogonal_to_members, {"u": r"f_\perp", "v": "f_0"}),
        Use(facts.square_of_sum, {"v": "f_0", "h": r"f_\perp"}),
        Use(facts.definite_product, {"h": r"f_\perp"}),
        Show(r"\sum_i(Y_i-f_0(x_i)-f_\perp(x_i))^2=\sum_i(Y_i-f_0(x_i))^2"),
        Use(facts.square_of_sum, {"v": "f"}),
        facts.definite_product,
        Show(r"\sum_ih(x_i)^2\ge0"),
    ],
    at="krr-representer",
    words="The objective $J$ takes its least value in the span $V$ of the kernel sections. Dropping the part across "
    "$V$ improves on any function, and of two functions the midpoint beats the worse.",
    uses=[pythagoras],
)


normal_equation = Claim("krr-normal", ridge, over=MODELS, proof=[facts.gram_semidefinite])

CLAIMS = [perp_vanishes, pythagoras, representer, weights, normal_equation]
