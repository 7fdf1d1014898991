"""Nearest points, convex and star-shaped sets, and suprema of linear functions."""

from checks.catalogue.claims import Claim, Scope
from checks.language.notation import INTEGER, REAL, SET, Type
from checks.language.tree import sym
from checks.search.model import Model
from checks.search.spaces import Integer, Positive, Real, Several
from checks.values.evaluate import Environment
from checks.values.linear import array
from checks.values.numbers import Number, rational
from theorems.models.components import Members, lines
from theorems.models.error_classes import EXPLICIT, Setting, member_near, models, vector
from theorems.notation import ON_DESIGN, words

_space = Scope(
    words,
    types={
        **dict.fromkeys(("S", "T"), SET),
        **dict.fromkeys(("u", "v", "y", "w"), ON_DESIGN),
        **dict.fromkeys(("c", "R", "Q"), REAL),
        **dict.fromkeys(("n", "d", "j", "k"), INTEGER),
        r"a_\cdot": Type("family", (sym("d"),), REAL),
        r"h_\cdot": Type("family", (sym("d"),), ON_DESIGN),
    },
)


def _members(setting: Setting, u: list[Number], v: list[Number], c: Number, R: Number, Q: Number) -> Environment:
    vectors = {"u": member_near(setting, u), "v": member_near(setting, v), "y": setting.vectors["g"], "w": array(u)}
    return {**vectors, "S": setting.shape, "T": setting.shape, "c": c, "R": R, "Q": Q}


_SETS = models(EXPLICIT, {"u": vector(), "v": vector(), "c": Real(0, 1), "R": Positive(2), "Q": Positive(2)}, _members)
_NUMBERS = [
    Model(
        "lists of numbers",
        {"d": Integer(1, 5), "a": lambda point: Several(point["d"])},
        lambda d, a: {"d": rational(d), r"a_\cdot": Members(tuple(a))},
    )
]


def _fact(name: str, says: str, *given: str) -> Claim:
    return Claim(name, _space, says, given, over=_SETS, cited=True)


def _width(direction: str, region: str = "S", radius: str = "R") -> str:
    return rf"\operatorname{{width}}({region}\cap\operatorname{{ball}}({radius}),{direction})"


# Wherever a projection is spoken of, one is assumed to exist.
nearest_point = _fact(
    "nearest-point", r"\operatorname{project}(S,y)\in S\land\|y-\operatorname{project}(S,y)\|\le\|y-v\|", r"v\in S"
)
convexity = _fact("convexity", r"cu+(1-c)v\in S", r"\operatorname{convex}(S)", r"u\in S", r"v\in S", r"0\le c\le1")
symmetry = _fact("symmetry", r"-v\in S", r"\operatorname{symmetric}(S)", r"v\in S")
star_shape = _fact("star-shape", r"cv\in S", r"\operatorname{star-shaped}(S)", r"v\in S", r"0\le c\le1")
convex_about_zero = _fact(
    "convex-about-zero",
    r"\operatorname{star-shaped}(RS)\land\mathbf 0_n\in S",
    r"\operatorname{convex}(S)",
    r"\operatorname{contains-zero}(S)",
    "R>0",
)
supremum_bounds_members = _fact(
    "supremum-bounds-members", rf"|\langle y,v\rangle|\le{_width('y')}", r"v\in S\cap\operatorname{ball}(R)"
)
supremum_monotone = _fact(
    "supremum-monotone-and-homogeneous",
    rf"c{_width('y')}\le{_width('y', 'T', 'Q')}",
    r"c(S\cap\operatorname{ball}(R))\subset T\cap\operatorname{ball}(Q)",
    r"\mathbf 0_n\in S",
    "c>0",
    r"R\ge0",
)
cauchy_schwarz = _fact(
    "cauchy-schwarz-under-a-supremum",
    rf"{_width('y')}\le R\|y\|\land|{_width('y')}-{_width('w')}|\le R\|y-w\|",
    r"\mathbf 0_n\in S",
    r"R\ge0",
)
sum_of_squares = Claim(
    "cauchy-schwarz-for-sums",
    _space,
    r"(\sum_{j=1}^da_j)^2\le d\sum_{j=1}^da_j^2",
    [r"d\ge1"],
    over=_NUMBERS,
    cited=True,
)
pythagoras = Claim(
    "pythagoras",
    _space,
    r"\|\sum_jh_j\|^2=\sum_j\|h_j\|^2",
    [r"\forall j,k:j\ne k\implies\langle h_j,h_k\rangle=0"],
    over=lines,
    cited=True,
)

FACTS = [
    pythagoras,
    nearest_point,
    convexity,
    symmetry,
    star_shape,
    convex_about_zero,
    supremum_bounds_members,
    supremum_monotone,
    cauchy_schwarz,
    sum_of_squares,
]
