"""Sets: nearest points, convex and star-shaped sets, suprema of linear functions, and covering numbers."""

from checks.catalogue.claims import Claim, Scope
from checks.language.notation import INTEGER, SET, Type, function
from checks.language.tree import sym
from checks.search.spaces import Integer, Positive, Real
from checks.values.arrays.linear import array
from checks.values.evaluate import Environment
from checks.values.numbers import Number
from theorems.models.boxes import Listed
from theorems.models.building import UNIVERSAL, exact_model, extended
from theorems.models.components import components_on_axes
from theorems.models.covering import covering_number
from theorems.models.error_classes import EXPLICIT, Setting, member_near, models, vector
from theorems.models.predictions import coefficient_sets, prediction_sets
from theorems.models.shapes import Ball
from theorems.notation import ON_DESIGN, words

_space = Scope(
    words,
    types={
        **dict.fromkeys(("S", "T", "C"), SET),
        **dict.fromkeys(("h", "u", "v", "y", "w"), ON_DESIGN),
        **dict.fromkeys(("n", "d", "j"), INTEGER),
        "X": Type("matrix", (sym("n"), sym("d"))),
        r"\beta^*": Type("vector", (sym("d"),)),
        r"\mathcal H_\cdot": Type("family", (sym("d"),), SET),
        r"h^*_\cdot": Type("family", (sym("d"),), ON_DESIGN),
        r"\operatorname{nearest}": function(SET),
        r"\operatorname{part}": function(ON_DESIGN),
        **dict.fromkeys((r"\operatorname{cover}", "N"), function()),
    },
    define=[r"N(r)=\operatorname{cover}(r,S\cap\operatorname{ball}(R),h\mapsto\sqrt{c\|h\|^2})"],
)


def _members(setting: Setting, u: list[Number], v: list[Number], **numbers: Number) -> Environment:
    vectors = {"u": member_near(setting, u), "v": member_near(setting, v), "y": array(u), "w": setting.vectors["g"]}
    nearest = {r"\operatorname{nearest}": lambda region, y: Listed((region.project(y),))}
    return {**vectors, **nearest, "S": setting.shape, **numbers}


def _nested(setting: Setting, c: Number, R: Number, room: Number) -> Environment:
    """A star-shaped set holds its own multiples by c. Any other is compared with that multiple."""
    S = setting.shape
    sets = {"S": S, "T": S if S.has("star-shaped") is True else S * c}
    return {**UNIVERSAL, **sets, "c": c, "R": R, "Q": c * R * (1 + room), "y": setting.vectors["g"]}


def _corner(env: Environment, corner: int, **numbers: Number) -> Environment:
    """Only a single box is known to be convex: a sample of a union's points may miss a gap."""
    corners, convex = list(env["S"].points()), {r"\operatorname{convex}": lambda S: len(S.boxes) == 1 or None}
    return {**convex, "v": corners[corner % len(corners)], **numbers}


def _ball(n: Number, radius: Number, **numbers: Number) -> Environment:
    return {"n": n, "S": Ball(n, radius), r"\operatorname{cover}": covering_number, **numbers}


_NUMBERS = {"c": Real(0, 1), "R": Positive(2)}
_SETS = models(EXPLICIT, {"u": vector(), "v": vector(), **_NUMBERS}, _members)
_BOXES = [extended(prediction_sets, _corner, corner=Integer(0, 7), **_NUMBERS)]


def _fact(name: str, says: str, *given: str) -> Claim:
    return Claim(name, _space, says, given, over=_SETS, cited=True)


def _width(direction: str, region: str = "S", radius: str = "R") -> str:
    return rf"\operatorname{{width}}({region}\cap\operatorname{{ball}}({radius}),{direction})"


# These two say what a fit is. A projection is one of the nearest points, which are assumed to exist if S has a member.
nearest_point = _fact(
    "nearest-point",
    r"u\in S\land(v\in S\implies\|y-u\|^2\le\|y-v\|^2)",
    r"u\in\operatorname{nearest}(S,y)\lor(v\in S\land u=\operatorname{project}(S,y))",
)
best_decomposition = Claim(
    "best-decomposition",
    _space,
    r"(\forall j:\operatorname{part}(j,\mathcal H_\cdot,y)\in\mathcal H_j)"
    r"\land\|y-\sum_{j=1}^d\operatorname{part}(j,\mathcal H_\cdot,y)\|\le\|y-\sum_jh^*_j\|",
    [r"\forall j:h^*_j\in\mathcal H_j"],
    over=components_on_axes,
    cited=True,
)

convexity = _fact("convexity", r"cu+(1-c)v\in S", r"\operatorname{convex}(S)", r"u\in S", r"v\in S", r"0\le c\le1")
symmetry = _fact("symmetry", r"-v\in S", r"\operatorname{symmetric}(S)", r"v\in S")
star_shape = _fact("star-shape", r"cv\in S", r"\operatorname{star-shaped}(S)", r"v\in S", r"0\le c\le1")
convex_is_star_shaped = Claim(
    "convex-is-star-shaped",
    _space,
    r"(v\in S\implies\operatorname{star-shaped}(S-v))"
    r"\land(\operatorname{contains-zero}(S)\implies\mathbf 0_n\in S\land\operatorname{star-shaped}(RS))",
    [r"\operatorname{convex}(S)", "R>0"],
    over=_BOXES,
    cited=True,
)
linear_image = Claim(
    "linear-image",
    _space,
    r"(\beta^*\in C\implies X\beta^*\in XC)\land(\operatorname{convex}(C)\implies\operatorname{convex}(XC))",
    over=[coefficient_sets],
    cited=True,
)

supremum_bounds_members = _fact(
    "supremum-bounds-members", rf"|\langle y,v\rangle|\le{_width('y')}", r"v\in S\cap\operatorname{ball}(R)"
)
supremum_monotone = Claim(
    "supremum-monotone-and-homogeneous",
    _space,
    rf"c{_width('y')}\le{_width('y', 'T', 'Q')}",
    [r"c(S\cap\operatorname{ball}(R))\subset T\cap\operatorname{ball}(Q)", r"\mathbf 0_n\in S", "c>0", r"R\ge0"],
    over=models(EXPLICIT, {**_NUMBERS, "room": Real(0, decades=1)}, _nested),
    cited=True,
)
supremum_lipschitz = _fact(
    "cauchy-schwarz-under-a-supremum",
    rf"{_width('y')}\le R\|y\|\land|{_width('y')}-{_width('w')}|\le R\|y-w\|",
    r"\mathbf 0_n\in S",
    r"R\ge0",
)

monotone_covering = Claim(
    "covering-numbers-fall",
    _space,
    r"1\le N(t)\le N(s)",
    [r"0<s\le t", r"\mathbf 0_n\in S", r"R\ge0", "c>0"],
    over=[exact_model("balls", {"n": Integer(1, 2), **dict.fromkeys(("radius", *"stRc"), Positive(1))}, _ball)],
    cited=True,
)
