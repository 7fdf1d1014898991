"""Classical facts about convex functions."""

from checks.catalogue.claims import Claim, Scope
from checks.language.notation import BOOLEAN, INTEGER, SET, Type, function
from checks.language.tree import sym
from checks.values.evaluate import Environment
from theorems.models.convex_fits import bowls, systems
from theorems.models.predictions import extended
from theorems.notation import words

POINT = Type("vector", (sym("d"),))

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

FACTS = [supporting_plane, maximum_of_planes]
