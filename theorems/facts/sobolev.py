"""The Sobolev space of functions on [0, 1] with a square-integrable second derivative, and splines in it.

The function kinks(c, x) is the sum of the truncated powers c_i (x_i - t)_+, whose knots x_i may be tied.
"""

from checks import BOOLEAN, INTEGER, REAL, SET, Claim, Environment, Scope, Type, as_array, function, sym
from theorems.facts import books
from theorems.models.building import UNIVERSAL, extended
from theorems.models.sobolev import SPACE, in_the_space, splines
from theorems.models.spline_fits import with_variation
from theorems.notation import words

space = Scope(
    words,
    types={
        **dict.fromkeys(("n", "i"), INTEGER),
        "x": Type("vector", (sym("n"),)),
        r"c_\cdot": Type("family", (sym("n"),), REAL),
        **dict.fromkeys(("f", "h", "K", r"\phi", r"\int", r"\operatorname{jump}"), function()),
        **{rf"\operatorname{{{name}}}": function(function()) for name in ("argmin", "restrict", "kinks")},
        r"\operatorname{has-a-minimiser}": function(BOOLEAN),
        SPACE: SET,
    },
)
DESIGN = r"\forall i:0\le x_i\le1"
KINKS = r"\operatorname{kinks}(c_\cdot,x)"
_F, _H = rf"f\in {SPACE}", rf"h\in {SPACE}"
_PIECE = r"\operatorname{restrict}(f,a,b)"
_BEYOND = r"\sum_ic_i\mathbf 1\{x_i\ge b\}"


def _objective(env: Environment) -> Environment:
    data = list(zip(as_array(env["x"]), as_array(env["Y"]), strict=True))
    return {
        r"\phi": lambda f: (
            sum((y - f(x)) ** 2 for x, y in data) + env[r"\lambda"] * (f.derivative(2) * f.derivative(2)).integral()
        )
    }


_FITS = [extended(in_the_space(with_variation), _objective)]
minimiser = Claim(
    "minimiser-in-the-space",
    space,
    rf"\operatorname{{argmin}}(\phi)\in {SPACE}",
    [r"\operatorname{has-a-minimiser}(\phi)"],
    over=_FITS,
    cited=True,
    words="If a functional attains its minimum on the space, then its minimiser lies there.",
    source=books.DEFINITION,
)
least_value = Claim(
    "minimiser-is-least",
    space,
    r"\phi(\operatorname{argmin}(\phi))\le\phi(h)",
    [r"\operatorname{has-a-minimiser}(\phi)", _H],
    over=_FITS,
    cited=True,
    words="No member of the space does better than a minimiser.",
    source=books.DEFINITION,
)
vector_space = Claim(
    "sobolev-space",
    space,
    rf"f+th\in {SPACE}\land\int_0^1f''(u)^2\,du<\infty\land\int_0^1h''(u)^2\,du<\infty"
    r"\land\int f''h''=\int_0^1f''(u)h''(u)\,du",
    [_F, _H],
    over=[splines],
    cited=True,
    words="The space is a vector space, and a product of two second derivatives is integrable over [0, 1].",
    source=f"{books.BREZIS}, section 8.2",
)
affine_members = Claim(
    "affine-functions-are-smooth",
    space,
    rf"(u\mapsto p+qu)\in {SPACE}",
    over=[splines],
    cited=True,
    words="An affine function lies in the space.",
    source=books.DEFINITION,
)
continuous_members = Claim(
    "sobolev-embedding",
    space,
    r"\operatorname{continuous}((f,f'))",
    [_F],
    over=[splines],
    cited=True,
    words="A member of the space and its first derivative are continuous.",
    source=f"{books.BREZIS}, section 8.2",
)
peano_kernel = Claim(
    "peano-kernel",
    space,
    r"\sum_ic_ih(x_i)=\int_0^1K(u)h''(u)\,du",
    [_H, DESIGN, r"\sum_ic_i=0", r"\sum_ic_ix_i=0"],
    define=[f"K={KINKS}"],
    over=[splines],
    cited=True,
    words="A combination of values that vanishes on affine functions is an integral against the second derivative. "
    "Its kernel is the same combination of truncated powers.",
    source="Davis, Interpolation and Approximation, section 3.7",
)
fundamental_lemma = Claim(
    "fundamental-lemma",
    space,
    "f''=K",
    [_F, r"\operatorname{continuous}(K)", rf"\forall {_H}:\int_0^1f''(u)h''(u)\,du=\int_0^1K(u)h''(u)\,du"],
    over=[extended(splines, lambda _: UNIVERSAL)],
    cited=True,
    words="A second derivative that has the same integrals as a continuous K against all second derivatives is K.",
    source=f"{books.BREZIS}, sections 4.4 and 8.2",
)
truncated_powers = Claim(
    "truncated-powers",
    space,
    r"\operatorname{continuous}(K)\land K(t)=\sum_ic_i(x_i-t)_+",
    [DESIGN, r"0\le t\le1"],
    define=[f"K={KINKS}"],
    over=[splines],
    cited=True,
    words="A combination of the truncated powers (x_i - t)_+ is continuous.",
    source=books.DE_BOOR,
)
spline_pieces = Claim(
    "pieces-of-a-spline",
    space,
    rf"h^{{(3)}}=-{_BEYOND}\land h^{{(4)}}=0\land\operatorname{{cubic}}(h)"
    rf"\land({_BEYOND}=0\land\sum_ic_ix_i\mathbf 1\{{x_i\ge b\}}=0\implies\operatorname{{linear}}(h))",
    [_F, f"f''={KINKS}", DESIGN, r"0\le a<b\le1", r"\forall i:(x_i\le a\lor x_i\ge b)"],
    define=[f"h={_PIECE}"],
    over=[splines],
    cited=True,
    words="Between two knots, a combination of truncated powers is the affine function made of the terms with later "
    "knots. A function with that second derivative is cubic there, and affine if those terms cancel.",
    source=books.DE_BOOR,
)
spline_jumps = Claim(
    "jumps-of-a-spline",
    space,
    r"\operatorname{jump}(f^{(3)},a)=\sum_ic_i\mathbf 1\{x_i=a\}",
    [_F, f"f''={KINKS}", DESIGN, "0<a<1"],
    over=[splines],
    cited=True,
    words="At an inner point, the slope of a combination of truncated powers jumps by the weights of the knots there.",
    source=books.DE_BOOR,
)
