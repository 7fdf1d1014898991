"""Convex functions, and the first-order condition for least squares over a ball."""

from checks import BOOLEAN, INTEGER, SET, Claim, Environment, Scope, Type, as_function, function, sym
from theorems.facts import books
from theorems.models.building import extended
from theorems.models.convex_fits import bowls, roots, systems
from theorems.models.expansions import stationary_points
from theorems.models.optima import constrained_fits
from theorems.models.supports import as_a_system, interpolated, supported, with_planes
from theorems.notation import ON_DESIGN, words

POINT = Type("vector", (sym("d"),))
COEFFICIENTS = Type("vector", (sym("T"),))
# fits(b, Phi, Y, C) says that b minimises the norm of Y - Phi b over the set C. fit(Phi, Y, C) is such a b.
LEAST_SQUARES = {
    "T": INTEGER,
    r"\Phi": Type("matrix", (sym("n"), sym("T"))),
    "Y": ON_DESIGN,
    r"\beta": COEFFICIENTS,
    r"\widehat\beta": COEFFICIENTS,
    r"\operatorname{fits}": function(BOOLEAN),
    r"\operatorname{fit}": function(COEFFICIENTS),
}

VALUES = Type("vector", (sym("n"),))
# slope(f, x, D) is a subgradient, if there is one, and values(x, D) holds the values of convex functions on a design.
surfaces = Scope(
    words,
    types={
        **dict.fromkeys(("n", "d", "i", "j"), INTEGER),
        **dict.fromkeys(("x", "y", "w", "u"), POINT),
        **dict.fromkeys(("a", "b", "c"), VALUES),
        **dict.fromkeys((r"x_\cdot", r"z_\cdot", r"w_\cdot"), Type("family", (sym("n"),), POINT)),
        **dict.fromkeys(("f", r"\phi", "p", "q", r"\operatorname{tilt}", r"\operatorname{room}"), function()),
        **dict.fromkeys(("s", r"\zeta", r"\operatorname{normal}", r"\operatorname{slope}"), function(POINT)),
        **dict.fromkeys(("D", "V"), SET),
        r"\operatorname{subdifferentiable}": function(BOOLEAN),
        r"\operatorname{values}": function(SET),
        r"\operatorname{interpolant}": function(function()),
    },
)
EACH, PAIRS = r"\forall i\in\{1,\ldots,n\}:", r"\forall i,j\in\{1,\ldots,n\}:"


def _first_and_last(env: Environment) -> Environment:
    x, z = as_function(env[r"x_\cdot"]), as_function(env[r"z_\cdot"])
    return {"x": x(1), "w": z(1), "y": x(env["n"])}


_POINTS = [extended(supported(model), _first_and_last) for model in (bowls, roots)]
_SYSTEMS = interpolated(systems(("exact",), 0.3))

supporting_hyperplane = Claim(
    "supporting-hyperplane",
    surfaces,
    r"t\ge0\land\|u\|^2+t^2>0\land(y\in D\implies\langle u,y-x\rangle\le t\cdot(f(y)-f(x)))",
    [r"\operatorname{convex}(f)", r"\operatorname{convex}(D)", r"x\in D"],
    define=[r"u=\operatorname{normal}(f,x,D)", r"t=\operatorname{tilt}(f,x,D)"],
    over=_POINTS,
    cited=True,
    words="The epigraph of a convex function lies on one side of a hyperplane through any point of the graph. "
    "Its normal (u, -t) is not zero, and the hyperplane may be vertical.",
    source=f"{books.BOYD}, section 2.5.2",
)
open_set = Claim(
    "open-set",
    surfaces,
    r"t>0\land x+tw\in D",
    [r"\operatorname{open}(D)", r"x\in D"],
    define=[r"t=\operatorname{room}(D,x,w)"],
    over=_POINTS,
    cited=True,
    words="From a point of an open set, a short enough step in any direction stays in the set.",
    source=books.DEFINITION,
)
subgradient = Claim(
    "subgradient",
    surfaces,
    r"\operatorname{subdifferentiable}(f,x,D)",
    [r"x\in D", r"\forall y\in D:f(y)\ge f(x)+\langle w,y-x\rangle"],
    over=_POINTS,
    cited=True,
    words="The slope of a plane that touches a function at x and lies beneath it is a subgradient at x.",
    source=books.DEFINITION,
)
supporting_plane = Claim(
    "supporting-plane",
    surfaces,
    r"f(y)\ge f(x)+\langle\operatorname{slope}(f,x,D),y-x\rangle",
    [r"\operatorname{convex}(f)", r"\operatorname{subdifferentiable}(f,x,D)", r"y\in D"],
    over=_POINTS,
    cited=True,
    words="Where a convex function has a subgradient, that gives a plane beneath the function.",
    source=books.DEFINITION,
)
interpolant = Claim(
    "interpolant",
    surfaces,
    rf"\operatorname{{convex}}(f)\land\operatorname{{finite}}(f)\land {EACH}a_i=f(x_i)",
    [r"a\in\operatorname{values}(x_\cdot,D)"],
    define=[r"f=\operatorname{interpolant}(a,x_\cdot,D)"],
    over=[_SYSTEMS],
    cited=True,
    words="A vector among the values of convex functions is that of some finite convex function.",
    source=books.DEFINITION,
)
convex_values = Claim(
    "values-of-a-convex-function",
    surfaces,
    r"a\in\operatorname{values}(x_\cdot,D)",
    [r"\operatorname{convex}(f)", rf"{EACH}f(x_i)=a_i"],
    over=[extended(_SYSTEMS, with_planes)],
    cited=True,
    words="The values of a convex function on a design are among the values of convex functions.",
    source=books.DEFINITION,
)


def _solved(slope: str) -> str:
    return rf"({PAIRS}p(i,j)c_i+q(i,j)c_j+\langle {slope},s(i,j)\rangle\ge0)"


_CHOSEN, _ANY = _solved(r"\zeta(c,i)"), _solved("w_i")
projected_polyhedron = Claim(
    "projection-of-a-polyhedron",
    surfaces,
    r"\operatorname{nonempty}(V)\land\operatorname{closed}(V)\land\operatorname{convex}(V)",
    [rf"\forall c\in V:{_CHOSEN}", rf"\forall c,w_\cdot:({_ANY}\implies c\in V)"],
    over=[extended(_SYSTEMS, as_a_system)],
    cited=True,
    words="The vectors c for which some w solves finitely many homogeneous linear inequalities in c and w form a "
    "polyhedral cone, which is closed and convex and holds zero.",
    source=f"{books.ROCKAFELLAR}, section 19",
)
maximum_of_planes = Claim(
    "maximum-of-planes",
    surfaces,
    r"\operatorname{convex}(x\mapsto\max_i\{\phi(i)+\langle z_i,x\rangle\})",
    given=[r"n\ge1"],
    over=[extended(systems(("drawn",), 0.3), lambda env: {r"\phi": lambda i: env["a"][int(i) - 1]})],
    cited=True,
    words="A maximum of finitely many affine functions is convex.",
    source=f"{books.BOYD}, section 3.2.3",
)


variational_inequality = Claim(
    "variational-inequality",
    Scope(types={"n": INTEGER, **LEAST_SQUARES}),
    r"\|\widehat\beta\|\le1"
    r"\land(\|\beta\|\le1\implies\langle Y-\Phi\widehat\beta,\Phi(\beta-\widehat\beta)\rangle\le0)",
    [r"\operatorname{fits}(\widehat\beta,\Phi,Y,\mathbb R^T\cap\operatorname{ball}(1))"],
    over=[stationary_points],
    cited=True,
    words="A least-squares fit over the unit ball lies in the ball, and no feasible direction leads downhill from it.",
    source=f"{books.BOYD}, section 4.2.3",
)


_BALL = r"\mathbb R^T\cap\operatorname{ball}(1)"
fit_exists = Claim(
    "extreme-value-theorem",
    Scope(types={"n": INTEGER, **LEAST_SQUARES}),
    rf"\operatorname{{fits}}(\operatorname{{fit}}(\Phi,Y,{_BALL}),\Phi,Y,{_BALL})",
    over=[constrained_fits],
    cited=True,
    words="A continuous loss takes its least value on the closed unit ball.",
    source=f"{books.RUDIN}, chapter 4",
)
