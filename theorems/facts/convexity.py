"""Convex functions, and the first-order condition for least squares over a ball."""

from checks.catalogue.claims import Claim, Scope
from checks.language.notation import BOOLEAN, INTEGER, SET, Type, function
from checks.language.tree import sym
from checks.values.evaluate import Environment
from theorems.models.building import extended
from theorems.models.convex_fits import bowls, systems
from theorems.models.expansions import stationary_points
from theorems.notation import ON_DESIGN, words

POINT = Type("vector", (sym("d"),))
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

surfaces = Scope(
    words,
    types={
        **dict.fromkeys(("n", "d", "i", "j"), INTEGER),
        **dict.fromkeys(("x", "y", "w"), POINT),
        **dict.fromkeys((r"x_\cdot", r"z_\cdot"), Type("family", (sym("n"),), POINT)),
        **dict.fromkeys(("f", r"\phi"), function()),
        "D": SET,
        r"\operatorname{subgradient}": function(BOOLEAN),
    },
)


def _first_and_last(env: Environment) -> Environment:
    return {"x": env[r"x_\cdot"](1), "w": env[r"z_\cdot"](1), "y": env[r"x_\cdot"](env["n"])}


supporting_plane = Claim(
    "supporting-plane",
    surfaces,
    r"f(y)\ge f(x)+\langle w,y-x\rangle",
    given=[r"\operatorname{subgradient}(w,f,x,D)", r"y\in D"],
    over=[extended(bowls, _first_and_last)],
    cited=True,
)
maximum_of_planes = Claim(
    "maximum-of-planes",
    surfaces,
    r"\operatorname{convex}(x\mapsto\max_i\{\phi(i)+\langle z_i,x\rangle\})",
    given=[r"n\ge1"],
    over=[extended(systems(("drawn",), 0.3), lambda env: {r"\phi": lambda i: env["a"][int(i) - 1]})],
    cited=True,
)


variational_inequality = Claim(
    "variational-inequality",
    Scope(types={"n": INTEGER, **LEAST_SQUARES}),
    r"\|\widehat\beta\|\le1"
    r"\land(\|\beta\|\le1\implies\langle Y-\Phi\widehat\beta,\Phi(\beta-\widehat\beta)\rangle\le0)",
    [r"\operatorname{fits}(\widehat\beta,\Phi,Y,\mathbb R^T\cap\operatorname{ball}(1))"],
    over=[stationary_points],
    cited=True,
)
