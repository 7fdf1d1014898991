"""Covering numbers, and the other classical facts that chaining needs."""

from checks.catalogue.claims import Claim, Scope
from checks.language.notation import INTEGER, REAL, SET, Type, function
from checks.language.tree import sym
from checks.search.spaces import Integer, Positive, Ratio, Real, Several
from checks.values.evaluate import Environment
from checks.values.numbers import Number
from theorems.models import nets
from theorems.models.components import Members
from theorems.models.covering import covering_number
from theorems.models.shapes import Ball
from theorems.notation import NOISE, ON_DESIGN

# Of a finite set of vectors, the number of members and the greatest Euclidean length.
TYPES = {rf"\operatorname{{{name}}}": function() for name in ("cover", "size", "reach")}

_space = Scope(
    types={
        **TYPES,
        **dict.fromkeys(("S", "L"), SET),
        **dict.fromkeys(("h", "u", "v"), ON_DESIGN),
        **dict.fromkeys(("c", "m", "R", "s", "t", "x", "y"), REAL),
        "n": INTEGER,
        "g": NOISE,
        r"\phi": function(),
        "N": function(),
    },
    define=[r"N(x)=\operatorname{cover}(x,S\cap\operatorname{ball}(R),h\mapsto\sqrt{c\|h\|^2})"],
)


def _ball(n: Number, radius: Number, **numbers: Number) -> Environment:
    return {"n": n, "S": Ball(n, radius), r"\operatorname{cover}": covering_number, **numbers}


def _listed(d: Number, a: list[Number], M: Number) -> Environment:
    return {"d": d, r"a_\cdot": Members(tuple(a)), "M": M}


def _links(size: Number, R: Number, slack: Number) -> Environment:
    links = nets.orthogonal_links.build(fine=size, coarse="one", spare=0, delta=R, level=1)
    return {**links, "R": links["L"].length * slack, "m": size * slack}


def _quadratic(slope: Number, curvature: Number, s: Number, length: Number) -> Environment:
    return {r"\phi": lambda x: (slope + curvature * x) * x, "s": s, "t": s + length}


triangle = Claim("triangle-inequality", _space, r"\|u+v\|\le\|u\|+\|v\|", cited=True)

monotone_covering = Claim(
    "covering-numbers-fall",
    _space,
    r"1\le N(y)\le N(x)",
    [r"0<x\le y", r"\mathbf 0_n\in S", r"R\ge0", "c>0"],
    over=[nets.exact_model("balls", {"n": Integer(1, 2), **dict.fromkeys(("radius", *"xyRc"), Positive(1))}, _ball)],
    cited=True,
)

monotone_integral = Claim(
    "integral-of-a-falling-function",
    _space,
    r"(t-s)\phi(t)\le\int_s^t\phi(x)\,dx",
    [r"s\le t", r"\forall x,y:(s\le x\le y\le t\implies\phi(y)\le\phi(x))"],
    over=[
        nets.exact_model(
            "quadratics",
            {
                "slope": Real(None, 0, decades=1),
                "curvature": Real(None, 0, decades=1),
                "s": Positive(1),
                "length": Positive(1),
            },
            _quadratic,
            0.2,
        )
    ],
    cited=True,
)

gaussian_maximum = Claim(
    "gaussian-maximum",
    _space,
    r"\mathbb E[\operatorname{width}(L,g)]\le R\sqrt{2\log(2m)}",
    [r"g\sim\mathcal N(\mathbf 0,I_n)", r"\operatorname{reach}(L)\le R", r"1\le\operatorname{size}(L)\le m"],
    over=[nets.exact_model("orthogonal vectors", {"size": Integer(), "R": Positive(2), "slack": Ratio()}, _links, 0.5)],
    cited=True,
)

termwise = Claim(
    "sums-compare-by-terms",
    Scope(types={"d": INTEGER, "j": INTEGER, r"a_\cdot": Type("family", (sym("d"),), REAL)}),
    r"\sum_{j=1}^da_j\le dM",
    [r"d\ge1", r"\forall j:a_j\le M"],
    over=[nets.exact_model("lists", {"d": Integer(1, 4), "a": lambda p: Several(p["d"]), "M": Real()}, _listed)],
    cited=True,
)

FACTS = [termwise, triangle, monotone_covering, monotone_integral, gaussian_maximum]
