"""Cubic smoothing splines: existence, the first-order equation, the conditions at the knots, and the two limits."""

from checks import BOOLEAN, REAL, Claim, Define, Scope, Show, Type, Use, function, sym
from theorems.facts import numbers, sobolev
from theorems.facts.sobolev import DESIGN
from theorems.models import spline_fits
from theorems.models.narration import narrated
from theorems.models.sobolev import SPACE, in_the_space
from theorems.models.spline_fits import polynomials, spikes

with_place, with_cell, with_tilt, with_variation = narrated(
    spline_fits.with_place,
    *map(in_the_space, (spline_fits.with_cell, spline_fits.with_tilt, spline_fits.with_variation)),
)

curves = Scope(
    sobolev.space,
    types={
        "Y": Type("vector", (sym("n"),)),
        **dict.fromkeys(("s_0", r"\widehat f", "J", r"\|\cdot\|_{L^2}"), function()),
        **dict.fromkeys((r"\lambda", "R", "t"), REAL),
        **{rf"\operatorname{{{name}}}": function(function()) for name in ("smoothed", "line")},
        **{rf"\operatorname{{{name}}}": function() for name in ("at", "limit", "vanishing")},
        **{rf"\operatorname{{{name}}}": function(BOOLEAN) for name in ("stationary", "budget", "eventually")},
    },
    define=[r"\|h\|_{L^2}=\|h\|_2"],
)
OBJECTIVE = r"f\mapsto J(f,\lambda)"
ATTAINED = rf"\operatorname{{has-a-minimiser}}({OBJECTIVE})"

penalised = Scope(
    curves,
    define=[
        Define("@spline-objective;", "J", r"f,\lambda"),
        r"\widehat f=\operatorname{argmin}(f\mapsto J(f,\lambda))",
    ],
    given=[r"\operatorname{said}(@spline-design;,x)"],
)
fitted = Scope(penalised, define=[r"f=\widehat f"], given=["@spline-penalty;", r"n\ge1", DESIGN])
# The conditions at the knots are those of a minimiser. That there is one is part of `spline-unique`.
optimal = Scope(
    fitted,
    define=[r"c_i=\frac{Y_i-f(x_i)}{n\lambda}", f"K={sobolev.KINKS}", r"\ell(u)=p+qu"],
    types={r"\ell": function()},
    given=[ATTAINED],
)
between_observations = Scope(
    optimal,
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

unique = Claim(
    "spline-unique",
    fitted,
    says=rf"J(h,\lambda)+J(-h,\lambda)>2J(0h,\lambda)\land {ATTAINED}\land J(f,\lambda)<J(f+\epsilon h,\lambda)",
    given=[r"h\ne0", r"\epsilon\ne0"],
    prose=["spline-exists", "spline-unique"],
    over=[with_variation, with_tilt],
    at="spline-unique",
    words="The objective $J$ curves upwards in every direction $h$, it has a minimiser $f$, and any step from that "
    "raises it.",
    uses=[norm_control],
)

_AHEAD, _BEHIND = r"J(f+h,\lambda)", r"J(f-h,\lambda)"

first_order = Claim(
    "spline-first-order",
    fitted,
    says=rf"({ATTAINED}\implies@spline-first-order;)"
    rf"\land(s_0\in {SPACE}\land\operatorname{{stationary}}(s_0)\implies "
    r"J(s_0,\lambda)\le\min\{J(s_0+\epsilon h,\lambda),J(s_0-\epsilon h,\lambda)\})",
    given=[rf"h\in {SPACE}"],
    define=[
        Define("@spline-first-order;", r"\operatorname{stationary}", "f"),
        r"s_0=\operatorname{smoothed}(n\lambda)",
    ],
    over=[with_variation],
    proof=[
        Use(sobolev.minimiser, {r"\phi": OBJECTIVE}),
        Use(sobolev.vector_space, {"t": "s"}),
        Use(sobolev.least_value, {r"\phi": OBJECTIVE, "h": "f+sh"}),
        Use(numbers.vertex, {"p": f"({_AHEAD}-{_BEHIND})/2", "q": rf"({_AHEAD}+{_BEHIND})/2-J(f,\lambda)"}),
        Use(sobolev.vector_space, {"f": "s_0", "t": r"\epsilon"}),
    ],
    words="The equation holds at a minimiser of the objective $J$. Conversely, where it holds at the spline $s_0$, "
    "a step along $h$ gains nothing.",
    uses=[unique],
)


# An affine function has no curvature, so the equation says that the residuals are orthogonal to it.
_BALANCED = Show(
    r"\sum_ic_i\ell(x_i)=0",
    [
        sobolev.affine_members,
        Use(sobolev.vector_space, {"f": r"\widehat f", "h": r"u\mapsto\ell(u)", "t": "1"}),
        Use(first_order, {"h": r"u\mapsto\ell(u)"}),
    ],
)

# The second derivative is the sum of c_i (x_i - t)_+, whatever the design. Each condition is read off that formula.
CURVATURE: list[Claim | Use | Show] = [
    Use(sobolev.minimiser, {r"\phi": OBJECTIVE}),
    _BALANCED,
    Use(_BALANCED, {"p": "1", "q": "0"}),
    Use(_BALANCED, {"p": "0", "q": "1"}),
    first_order,
    Use(sobolev.vector_space, {"f": r"\widehat f", "t": "1"}),
    sobolev.peano_kernel,
    Use(sobolev.truncated_powers, {"t": "0"}),
    Use(sobolev.fundamental_lemma, {"f": r"\widehat f"}),
]
PIECES = Use(sobolev.spline_pieces, {"f": r"\widehat f"})

cubic = Claim(
    "spline-cubic",
    between_observations,
    says=r"@spline-cubic;\land\operatorname{said}(@spline-pieces;,f)",
    over=[with_cell],
    proof=[*CURVATURE, PIECES],
    words="Here $f$ is the fit on a stretch from $a$ to $b$ with no observation inside.",
)

twice_continuous = Claim(
    "spline-c2",
    optimal,
    says=r"\operatorname{said}(@spline-smooth-kind;,@spline-smooth.list;)"
    r"\land\operatorname{said}(@spline-c2-kind;,@spline-c2.list;)",
    over=[with_cell],
    proof=[*CURVATURE, Use(sobolev.continuous_members, restated=True)],
    at="spline-c2",
)

jumps = Claim(
    "spline-jumps",
    optimal,
    says=r"\operatorname{jump}(@spline-jumps;,a)\ne0",
    given=["0<a<1", r"\sum_i\mathbf 1\{x_i=a\}(Y_i-f(x_i))\ne0"],
    prose=["spline-jumps", "spline-summary"],
    over=[with_cell],
    proof=[
        *CURVATURE,
        sobolev.spline_jumps,
        Show(r"\operatorname{jump}(f^{(3)},a)=\frac1{n\lambda}\sum_i\mathbf 1\{x_i=a\}(Y_i-f(x_i))"),
    ],
    words="The jump is there at every interior knot whose residuals do not cancel. With the weights $1/n$ and "
    r"$\lambda$ in the objective, its size at $a$ is $\frac1{n\lambda}\sum_{i:x_i=a}(Y_i-\widehat f(x_i))$.",
)

natural = Claim(
    "spline-natural",
    optimal,
    over=[with_cell],
    proof=[
        *CURVATURE,
        Use(sobolev.truncated_powers, {"t": "1"}),
        Show(r"\sum_ic_i(x_i)_+=\sum_ic_ix_i"),
        Show(r"\sum_ic_i(x_i-1)_+=0"),
    ],
)
_FIRST, _LAST = r"a=0\land(\forall i:x_i\ne0)", r"b=1\land(\forall i:x_i\ne1)"
_LATER = r"\mathbf 1\{x_i\ge b\}"

tails = Claim(
    "spline-tails",
    between_observations,
    says=r"@spline-tails;\land\operatorname{said}(@spline-tail-kind;,f)",
    given=[rf"({_FIRST})\lor({_LAST})"],
    over=[with_cell],
    proof=[
        *CURVATURE,
        Show(rf"{_FIRST}\implies\sum_ic_i{_LATER}=\sum_ic_i\land\sum_ic_ix_i{_LATER}=\sum_ic_ix_i"),
        Show(rf"{_LAST}\implies\sum_ic_i{_LATER}=0\land\sum_ic_ix_i{_LATER}=0"),
        PIECES,
    ],
    words="Here $f$ is the fit on a stretch from $a$ to $b$ that reaches an end of $[0,1]$ with no observation.",
)

limit_of_budget = Claim(
    "spline-limit-r",
    penalised,
    says=r"(\operatorname{eventually}(R\mapsto\operatorname{budget}(h,R),@spline-limit-r.right;)"
    r"\iff\operatorname{said}(@spline-limit-kind;,h))"
    r"\land(\lambda>0\land\operatorname{two-distinct}(x)\implies n^{-1}\sum_i(f(x_i)-s_0(x_i))^2\le\int(f'')^2)",
    define=[
        Define("@spline-budget;", r"\operatorname{budget}", "f,R"),
        r"f=\operatorname{smoothed}(\lambda)",
        r"s_0=\operatorname{line}(x,Y)",
    ],
    over=[with_variation],
    at="spline-limit-r",
    words="Just the affine functions $h$ stay within the budget. And a penalised fit $f$, being the constrained one "
    "for its own roughness, is within that roughness of the least-squares line $s_0$.",
)

FIT_AT_MU = r"\operatorname{argmin}(f\mapsto J(f,\mu))"

vanishing_roughness = Claim(
    "spline-roughness",
    penalised,
    says=rf"\operatorname{{limit}}(\mu\mapsto\operatorname{{vanishing}}({FIT_AT_MU},\mu),\infty)=@spline-roughness.right;",
    define=[Define("@spline-roughness.left;", r"\operatorname{vanishing}", r"\widehat f,\lambda")],
    over=[with_place],
)

limit_of_penalty = Claim(
    "spline-limit-lambda",
    penalised,
    says=rf"\operatorname{{limit}}(\mu\mapsto\operatorname{{at}}({FIT_AT_MU},t),@spline-limit-lambda.right;)=s_0(t)",
    define=[r"s_0=\operatorname{line}(x,Y)", r"\operatorname{at}(f,t)=f(t)"],
    prose=["spline-limit-lambda"],
    over=[with_place],
    words=r"The fit at the penalty $\mu$ tends at each point $t$ to the least-squares line $s_0$.",
    uses=[vanishing_roughness, norm_control],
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
