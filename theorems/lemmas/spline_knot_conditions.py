"""Cubic smoothing splines: existence, the first-order equation, the conditions at the knots, and the two limits."""

from checks.catalogue.claims import Claim, Define, Scope
from checks.language.notation import BOOLEAN, INTEGER, REAL, Type, function
from checks.language.tree import sym
from theorems.models.spline_fits import polynomials, spikes, with_cell, with_place, with_tilt, with_variation
from theorems.notation import words

CURVE_VALUED = ("argmin", "smoothed", "restrict", "line")

curves = Scope(
    words,
    types={
        **dict.fromkeys(("n", "i"), INTEGER),
        **dict.fromkeys(("x", "Y"), Type("vector", (sym("n"),))),
        **dict.fromkeys(("f", "h", "s_0", r"\widehat f", "J", r"\int", r"\|\cdot\|_{L^2}"), function()),
        **dict.fromkeys((r"\lambda", "R", "t"), REAL),
        **{rf"\operatorname{{{name}}}": function(function()) for name in CURVE_VALUED},
        **{rf"\operatorname{{{name}}}": function() for name in ("at", "jump", "limit", "vanishing")},
        **{rf"\operatorname{{{name}}}": function(BOOLEAN) for name in ("stationary", "budget", "eventually")},
    },
    define=[r"\|h\|_{L^2}=\|h\|_2"],
)

penalised = Scope(
    curves,
    define=[
        Define("@spline-objective;", "J", r"f,\lambda"),
        r"\widehat f=\operatorname{argmin}(f\mapsto J(f,\lambda))",
    ],
    given=[r"\operatorname{said}(@spline-design;,x)"],
)
fitted = Scope(penalised, define=[r"f=\widehat f"], given=["@spline-penalty;"])
between_observations = Scope(
    fitted,
    define=[r"f=\operatorname{restrict}(\widehat f,a,b)"],
    given=[r"0\le a<b\le1", r"\forall i:(x_i\le a\lor x_i\ge b)"],
)

norm_control = Claim(
    "spline-norm-control",
    curves,
    says=r"\|f\|_2+\|f'\|_2+\|f''\|_2\le C(|f(s)|+|f(t)|+@spline-curvature;)/|s-t|",
    given=[r"s\ne t"],
    prose=["spline-curvature"],
    over=[polynomials, spikes],
    constants=["C"],
)

# The objective curves upwards in every direction, which can be tested even where it has no single minimiser.
unique = Claim(
    "spline-unique",
    fitted,
    says=r"J(h,\lambda)+J(-h,\lambda)>2J(0h,\lambda)\land J(f,\lambda)<J(f+\epsilon h,\lambda)",
    given=[r"h\ne0", r"\epsilon\ne0"],
    prose=["spline-exists", "spline-unique"],
    over=[with_variation, with_tilt],
    at="spline-unique",
)

# The equation holds at the minimiser. And wherever it holds, which we try on one spline, a step along h gains nothing.
first_order = Claim(
    "spline-first-order",
    fitted,
    says=r"@spline-first-order;"
    r"\land(\operatorname{stationary}(s_0)\implies "
    r"J(s_0,\lambda)\le\min\{J(s_0+\epsilon h,\lambda),J(s_0-\epsilon h,\lambda)\})",
    define=[
        Define("@spline-first-order;", r"\operatorname{stationary}", "f"),
        r"s_0=\operatorname{smoothed}(n\lambda)",
    ],
    over=[with_variation],
)

cubic = Claim(
    "spline-cubic",
    between_observations,
    says=r"@spline-cubic;\land\operatorname{said}(@spline-pieces;,f)",
    over=[with_cell],
)

twice_continuous = Claim(
    "spline-c2",
    fitted,
    says=r"\operatorname{said}(@spline-smooth-kind;,@spline-smooth.list;)"
    r"\land\operatorname{said}(@spline-c2-kind;,@spline-c2.list;)",
    over=[with_cell],
    at="spline-c2",
)

# Nothing forbids the jump: it is there at every interior knot whose residuals do not cancel.
jumps = Claim(
    "spline-jumps",
    fitted,
    says=r"\operatorname{jump}(@spline-jumps;,a)\ne0",
    given=["0<a<1", r"\sum_i\mathbf 1\{x_i=a\}(Y_i-f(x_i))\ne0"],
    prose=["spline-jumps", "spline-summary"],
    over=[with_cell],
)

natural = Claim("spline-natural", fitted, over=[with_cell])

tails = Claim(
    "spline-tails",
    between_observations,
    says=r"@spline-tails;\land\operatorname{said}(@spline-tail-kind;,f)",
    given=[r"(a=0\land\forall i:x_i\ne0)\lor(b=1\land\forall i:x_i\ne1)"],
    over=[with_cell],
)

# Just the affine functions stay within the budget. And a penalised fit, being the constrained one for its own
# roughness, is within that roughness of the best line.
limit_of_budget = Claim(
    "spline-limit-r",
    penalised,
    says=r"(\operatorname{eventually}(R\mapsto\operatorname{budget}(h,R),@spline-limit-r.right;)"
    r"\iff\operatorname{said}(@spline-limit-kind;,h))"
    r"\land n^{-1}\sum_i(f(x_i)-s_0(x_i))^2\le\int(f'')^2",
    define=[
        Define("@spline-budget;", r"\operatorname{budget}", "f,R"),
        r"f=\operatorname{smoothed}(\lambda)",
        r"s_0=\operatorname{line}(x,Y)",
    ],
    over=[with_variation],
    at="spline-limit-r",
)

FIT_AT_MU = r"\operatorname{argmin}(f\mapsto J(f,\mu))"

limit_of_penalty = Claim(
    "spline-limit-lambda",
    penalised,
    says=rf"\operatorname{{limit}}(\mu\mapsto\operatorname{{at}}({FIT_AT_MU},t),@spline-limit-lambda.right;)=s_0(t)",
    define=[r"s_0=\operatorname{line}(x,Y)", r"\operatorname{at}(f,t)=f(t)"],
    prose=["spline-limit-lambda"],
    over=[with_place],
)

vanishing_roughness = Claim(
    "spline-roughness",
    penalised,
    says=rf"\operatorname{{limit}}(\mu\mapsto\operatorname{{vanishing}}({FIT_AT_MU},\mu),\infty)=@spline-roughness.right;",
    define=[Define("@spline-roughness.left;", r"\operatorname{vanishing}", r"\widehat f,\lambda")],
    over=[with_place],
)

CLAIMS = [
    norm_control,
    unique,
    first_order,
    cubic,
    twice_continuous,
    jumps,
    natural,
    tails,
    limit_of_budget,
    limit_of_penalty,
    vanishing_roughness,
]
