"""Nets and covering numbers of a bounded set B of vectors, in a multiple of the Euclidean norm.

A net is internal. gap(B, T) is the greatest distance from a member of B to T, and links(T, U, B) holds, for each member
of B, the difference of its nearest points in T and in U.
"""

from checks import INTEGER, SET, Claim, Environment, Integer, Number, Positive, Scope, array, function, rank
from theorems.facts import books
from theorems.facts.algebra import DESIGN, SUBSPACES
from theorems.facts.probability import FINITE_SETS
from theorems.models.building import UNIVERSAL, exact_model, extended
from theorems.models.covering import covering_number
from theorems.models.designs import by_rank
from theorems.models.finite_nets import clouds
from theorems.models.shapes import ExactBall
from theorems.notation import ON_DESIGN, words

NETS = {
    **FINITE_SETS,
    **{rf"\operatorname{{{name}}}": function() for name in ("cover", "gap")},
    **{rf"\operatorname{{{name}}}": function(SET) for name in ("net", "links")},
}
_NORM = r"h\mapsto\sqrt{c\|h\|^2}"
_sets = Scope(
    words,
    types={
        **NETS,
        **SUBSPACES,
        **dict.fromkeys("BSTUL", SET),
        **dict.fromkeys("hkvy", ON_DESIGN),
        "n": INTEGER,
        "X": DESIGN,
        "N": function(),
    },
    define=[r"B=S\cap\operatorname{ball}(R)", rf"N(r)=\operatorname{{cover}}(r,B,{_NORM})"],
)
_BOUNDED = [r"\mathbf 0_n\in S", r"R\ge0"]
_FINITE = [rf"\operatorname{{{word}}}({name})" for name in "TU" for word in ("finite", "nonempty")]


def _ball(n: Number, radius: Number, **numbers: Number) -> Environment:
    return {"n": n, "S": ExactBall(n, radius), r"\operatorname{cover}": covering_number, **numbers}


def _span(env: Environment) -> Environment:
    return {"S": env[r"\mathcal F^*"], r"\operatorname{cover}": covering_number}


_BALLS = exact_model("balls", {"n": Integer(1, 2), **dict.fromkeys(("radius", *"stRc"), Positive(1))}, _ball)

falling = Claim(
    "covering-numbers-fall",
    _sets,
    r"1\le N(t)\le N(s)",
    [r"0<s\le t", *_BOUNDED, "c>0"],
    over=[_BALLS],
    cited=True,
    words="The covering numbers of a nonempty bounded set are at least one, and nonincreasing in the radius.",
    source=f"{books.WAINWRIGHT}, section 5.1",
)
volume_bound = Claim(
    "volume-bound",
    _sets,
    r"\log N(r)\le\dim S\cdot\log(1+2\sqrt cR/r)\land\dim S\le n",
    ["r>0", *_BOUNDED, "c>0"],
    over=[
        extended(clouds, lambda env: {r"\dim": lambda cloud: rank(array(cloud.listed()))}),
        extended(by_rank(dict.fromkeys("rRc", Positive(2))), _span),
    ],
    cited=True,
    words="In the span of a set, of dimension dim S, disjoint balls about separated points of a ball fit into a larger "
    "one. That bounds their number.",
    source=f"{books.VERSHYNIN}, section 4.2",
)
least_net = Claim(
    "least-net",
    _sets,
    r"T\subset B\land\operatorname{finite}(T)\land\operatorname{nonempty}(T)\land\operatorname{size}(T)=N(r)"
    r"\land\operatorname{reach}(T)\le R\land\sqrt c\operatorname{gap}(B,T)\le r",
    ["r>0", *_BOUNDED, "c>0"],
    define=[rf"T=\operatorname{{net}}(r,B,{_NORM})"],
    over=[clouds],
    cited=True,
    words="A nonempty bounded set has N(r) members such that every member is within r of one of them.",
    source=books.DEFINITION,
)
product_rule = Claim(
    "product-rule",
    _sets,
    r"1\le\operatorname{size}(\operatorname{links}(T,U,B))\le\operatorname{size}(T)\operatorname{size}(U)",
    [*_FINITE, *_BOUNDED],
    over=[clouds],
    cited=True,
    words="There are no more differences of a point of T and a point of U than there are such pairs.",
    source="counting",
)
triangle = Claim(
    "triangle-inequality-for-nets",
    _sets,
    r"\operatorname{reach}(L)\le\operatorname{gap}(B,T)+\operatorname{gap}(B,U)"
    r"\land\operatorname{width}(T,y)\le\operatorname{width}(U,y)+\operatorname{width}(L,y)",
    [*_FINITE, *_BOUNDED, r"T\subset B"],
    define=[r"L=\operatorname{links}(T,U,B)"],
    over=[clouds],
    cited=True,
    words="A link is no longer than the distances to its two ends, and each point of T is a point of U plus a link.",
    source="the triangle inequality",
)
approximation = Claim(
    "supremum-over-a-net",
    _sets,
    r"\operatorname{width}(B,y)\le\operatorname{width}(T,y)+\operatorname{gap}(B,T)\|y\|",
    [*_FINITE[:2], *_BOUNDED],
    over=[clouds],
    cited=True,
    words="Moving to the nearest point of T changes an inner product by at most the gap times the other length.",
    source="the Cauchy-Schwarz inequality",
)


recentring = Claim(
    "recentring",
    _sets,
    rf"N(t)\le\operatorname{{cover}}(r,S\cap\operatorname{{ball}}(Q),{_NORM})",
    [
        *_BOUNDED,
        r"R\le Q",
        "c>0",
        "r>0",
        r"\forall h,k,v:(\sqrt{c\|h-v\|^2}\le r\land\sqrt{c\|k-v\|^2}\le r\implies\sqrt{c\|h-k\|^2}\le t)",
    ],
    over=[extended(clouds, lambda env: {**UNIVERSAL, "t": 2 * env["r"], "Q": 2 * env["R"]})],
    cited=True,
    words="If balls of radius r have a diameter of at most t, then one member of a subset from each ball of a cover "
    "covers that subset at the radius t.",
    source=f"{books.VERSHYNIN}, section 4.2",
)
