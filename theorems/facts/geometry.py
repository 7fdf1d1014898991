"""Sets: nearest points, convex and star-shaped sets, and suprema of linear functions."""

from checks import (
    INTEGER,
    SET,
    Claim,
    Environment,
    Integer,
    Judgement,
    Number,
    Positive,
    Real,
    Region,
    Scope,
    Type,
    array,
    function,
    of_kind,
    sym,
)
from theorems.facts import books
from theorems.models.boxes import Boxes, Listed
from theorems.models.building import UNIVERSAL, extended
from theorems.models.components import components_on_axes
from theorems.models.error_classes import EXPLICIT, Regression, member_near, models, vector
from theorems.models.predictions import coefficient_sets, images, prediction_sets
from theorems.notation import ON_DESIGN
from theorems.notation import words as predicates

_space = Scope(
    predicates,
    types={
        **dict.fromkeys(("S", "T", "C"), SET),
        **dict.fromkeys(("h", "u", "v", "y", "w", "Y"), ON_DESIGN),
        **dict.fromkeys(("n", "d", "j"), INTEGER),
        "X": Type("matrix", (sym("n"), sym("d"))),
        r"\beta^*": Type("vector", (sym("d"),)),
        r"\mathcal H_\cdot": Type("family", (sym("d"),), SET),
        r"h^*_\cdot": Type("family", (sym("d"),), ON_DESIGN),
        r"\operatorname{nearest}": function(SET),
        r"\operatorname{part}": function(ON_DESIGN),
    },
)


def _members(setting: Regression, u: list[Number], v: list[Number], **numbers: Number) -> Environment:
    vectors = {"u": member_near(setting, u), "v": member_near(setting, v), "y": array(u), "w": setting.vectors["g"]}
    nearest = {r"\operatorname{nearest}": lambda region, y: Listed((region.project(y),))}
    return {**vectors, **nearest, "S": setting.shape, **numbers}


def _nested(setting: Regression, c: Number, R: Number, room: Number) -> Environment:
    """A star-shaped set holds its own multiples by c. Any other is compared with that multiple."""
    S = setting.shape
    sets = {"S": S, "T": S if S.has("star-shaped") is True else S * c}
    return {**UNIVERSAL, **sets, "c": c, "R": R, "Q": c * R * (1 + room), "y": setting.vectors["g"]}


def _surely_convex(region: Boxes) -> bool | None:
    """Only a single box is known to be convex: a sample of a union's points may miss a gap."""
    found = region.has("convex")
    return (False if found.holds is False else None) if isinstance(found, Judgement) else found


def _corner(env: Environment, corner: int, **numbers: Number) -> Environment:
    corners = list(of_kind(env["S"], Region).points())
    return {r"\operatorname{convex}": _surely_convex, "v": corners[corner % len(corners)], **numbers}


_NUMBERS = {"c": Real(0, 1), "R": Positive(2)}
_SETS = models(EXPLICIT, {"u": vector(), "v": vector(), **_NUMBERS}, _members)
_BOXES = [extended(prediction_sets, _corner, corner=Integer(0, 7), **_NUMBERS)]


def _fact(name: str, says: str, *given: str, words: str, source: str) -> Claim:
    return Claim(name, _space, says, given, over=_SETS, cited=True, words=words, source=source)


def _width(direction: str, region: str = "S", radius: str = "R") -> str:
    return rf"\operatorname{{width}}({region}\cap\operatorname{{ball}}({radius}),{direction})"


# These two say what a fit is, where there is one.
nearest_point = _fact(
    "nearest-point",
    r"u\in S\land(v\in S\implies\|y-u\|^2\le\|y-v\|^2)",
    r"u\in\operatorname{nearest}(S,y)\lor(\operatorname{has-nearest-points}(S)\land u=\operatorname{project}(S,y))",
    words="If a set has a point nearest to y, then that point lies in the set, and no member is nearer.",
    source=books.DEFINITION,
)
best_decomposition = Claim(
    "best-decomposition",
    _space,
    r"(\forall j:\operatorname{part}(j,\mathcal H_\cdot,y)\in\mathcal H_j)"
    r"\land\|y-\sum_{j=1}^d\operatorname{part}(j,\mathcal H_\cdot,y)\|\le\|y-\sum_jh^*_j\|",
    [r"\operatorname{has-nearest-points}(\mathcal H_\cdot)", r"\forall j:h^*_j\in\mathcal H_j"],
    over=components_on_axes,
    cited=True,
    words="If a sum of classes has a best fit to y, then its parts lie in their classes, and no other parts fit "
    "better.",
    source=books.DEFINITION,
)

convexity = _fact(
    "convexity",
    r"cu+(1-c)v\in S",
    r"\operatorname{convex}(S)",
    r"u\in S",
    r"v\in S",
    r"0\le c\le1",
    words="A convex set holds the segment between two members.",
    source=books.DEFINITION,
)
symmetry = _fact(
    "symmetry",
    r"-v\in S",
    r"\operatorname{symmetric}(S)",
    r"v\in S",
    words="A symmetric set holds the negative of each member.",
    source=books.DEFINITION,
)
star_shape = _fact(
    "star-shape",
    r"cv\in S",
    r"\operatorname{star-shaped}(S)",
    r"v\in S",
    r"0\le c\le1",
    words="A star-shaped set holds the segment from zero to each member.",
    source=books.DEFINITION,
)
convex_is_star_shaped = Claim(
    "convex-is-star-shaped",
    _space,
    r"(v\in S\implies\operatorname{star-shaped}(S-v))"
    r"\land(\operatorname{contains-zero}(S)\implies\mathbf 0_n\in S\land\operatorname{star-shaped}(RS))",
    [r"\operatorname{convex}(S)", "R>0"],
    over=_BOXES,
    cited=True,
    words="A convex set is star-shaped about each member. If it holds zero, so are its positive multiples about zero.",
    source=books.DEFINITION,
)
linear_image = Claim(
    "linear-image",
    _space,
    r"(\beta^*\in C\implies X\beta^*\in XC)\land(\operatorname{convex}(C)\implies\operatorname{convex}(XC))",
    over=[coefficient_sets],
    cited=True,
    words="A linear map sends members to members of the image, and convex sets to convex sets.",
    source=f"{books.BOYD}, section 2.3.2",
)

supremum_bounds_members = _fact(
    "supremum-bounds-members",
    rf"|\langle y,v\rangle|\le{_width('y')}",
    r"v\in S\cap\operatorname{ball}(R)",
    words="A supremum is at least the value at any member.",
    source=books.DEFINITION,
)
supremum_monotone = Claim(
    "supremum-monotone-and-homogeneous",
    _space,
    rf"c{_width('y')}\le{_width('y', 'T', 'Q')}",
    [r"c(S\cap\operatorname{ball}(R))\subset T\cap\operatorname{ball}(Q)", r"\mathbf 0_n\in S", "c>0", r"R\ge0"],
    over=models(EXPLICIT, {**_NUMBERS, "room": Real(0, decades=1)}, _nested),
    cited=True,
    words="If c times one bounded set lies in another, c times its supremum is at most the other's.",
    source=books.DEFINITION,
)
supremum_lipschitz = _fact(
    "cauchy-schwarz-under-a-supremum",
    rf"{_width('y')}\le R\|y\|\land|{_width('y')}-{_width('w')}|\le R\|y-w\|",
    r"\mathbf 0_n\in S",
    r"R\ge0",
    words="Within the radius R, the supremum of an inner product with y is zero at zero, and R-Lipschitz in y.",
    source="the Cauchy-Schwarz inequality",
)


closed_sets = Claim(
    "nearest-point-of-a-closed-set",
    _space,
    r"\operatorname{nonempty}(\operatorname{nearest}(S,Y))",
    [r"\operatorname{closed}(S)", r"\operatorname{nonempty}(S)"],
    over=images,
    cited=True,
    words="The distance from a point takes its least value on any nonempty closed set of vectors.",
    source=f"{books.RUDIN}, chapter 4",
)
compact_image = Claim(
    "image-of-a-compact-set",
    _space,
    r"\operatorname{closed}(XC)\land\operatorname{nonempty}(XC)",
    [r"\operatorname{compact}(C)", r"\operatorname{nonempty}(C)"],
    over=images,
    cited=True,
    words="The image of a nonempty compact set under a linear map is compact, and so closed.",
    source=f"{books.RUDIN}, chapter 4",
)
