"""The class with two bounded derivatives, and the code that bounds its entropy."""

from checks.catalogue.claims import Claim, Define, Scope, Take, Unstated, Use
from checks.language.notation import BOOLEAN, REAL, SET, function
from theorems.facts import analysis
from theorems.models import smooth_members
from theorems.notation import words


def smooth_scope(parent: Scope) -> Scope:
    """The class, on [0, L] where the length matters and otherwise on [0, 1]."""
    return Scope(
        parent,
        types={
            **analysis.SMOOTH,
            **dict.fromkeys(("C", "L", "C_C", "C_C'", "c_C"), REAL),
            r"\mathcal F_C": SET,
            r"\operatorname{member}": function(BOOLEAN),
        },
        define=[
            Define(
                r"@smooth-bounds;\land\operatorname{said}(@smooth-lipschitz-side;,\operatorname{Lip}(f'),@smooth-lipschitz;)",
                r"\operatorname{member}",
                "f,C",
            ),
            r"\mathcal F_C=\{f:\operatorname{member}(f,C)\}",
        ],
        given=["C>0"],
    )


BOUNDED_DOMAIN = Unstated(
    "the functions have to live on a bounded interval, such as [0,1]",
    "L=1",
    formulas=["[0,1]", "[-1,1]", "[a,b]"],
    words=r"(?:unit|bounded|compact) (?:interval|domain)",
    near=["smooth-bounds"],
)

smooth = Scope(
    smooth_scope(words),
    types={**dict.fromkeys(("h", "t", "u"), REAL), "S": SET, "N": function(), r"\|\cdot\|_n": function()},
)
members = Scope(smooth, given=[r"\operatorname{smooth}(f)", r"\operatorname{member}(f,C)"])
on_a_cell = Scope(members, given=[r"x\ge0", "h>0", r"x+h\le1"])

smooth_compact = Claim(
    "smooth-compact",
    smooth,
    says=r"\operatorname{said}(@smooth-compact;,\mathcal F_C)",
    given=["L>0", r"0\le t\le1"],
    define=[Define(r"f\in S\land k\in S\implies tf+(1-t)k\in S", r"\operatorname{convex}", "S")],
    over=[smooth_members.pairs],
    unstated=BOUNDED_DOMAIN,
)

smooth_entropy = Claim(
    "smooth-entropy",
    smooth,
    given=["L>0", "@smooth-scale;"],
    prose=["entropy-exponent"],
    over=[smooth_members.scales],
    constants=["C_C"],
    unstated=BOUNDED_DOMAIN,
)

derivative_step = Claim(
    "derivative-step",
    on_a_cell,
    says=r"\operatorname{said}(@derivative-step-side;,|f'(x+h)-f'(x)|,@derivative-step;)",
    over=[smooth_members.cells],
    proof=[Use(analysis.lipschitz_constant, {"y": "x+h"})],
)

taylor = Claim("taylor", on_a_cell, over=[smooth_members.cells], proof=[Use(analysis.taylor_remainder, {"y": "x+h"})])

# The spacing that the text chooses for a radius u is w. The steps after that hold at any small h, on the scale u = h^2.
_chosen = Scope(smooth, types={"w": REAL}, define=[Define("@mesh.left;=@mesh.right;", "h"), "w=h"])

# An order is a bound with one constant K. Its dependence on C is spelled out, since a proof needs it.
coded = Scope(
    _chosen,
    types={
        **dict.fromkeys(("h", "a", "b", "z", "K"), REAL),
        **dict.fromkeys(("O", "O_C", r"\operatorname{successors}", r"\operatorname{codes}"), function()),
    },
    define=["u=h^2", "O(z)=Kz", "O_C(z)=K(1+C)z"],
    given=[r"0<h\le1/4"],
    prose=["mesh", "value-unit", "slope-unit"],
)
_CODE = r"(\mathcal F_C,h,@value-unit;,@slope-unit;)"

code_count = Claim(
    "code-count",
    coded,
    says=rf"\operatorname{{codes}}{_CODE}\le@code-count;\land\operatorname{{successors}}{_CODE}\le O_C(1)"
    r"\land1/h\le@code-cells;\land1/w\le O_C(u^{-1/2})",
    prose=["code-successors"],
    over=smooth_members.meshes,
    at="code-count",
    constants=["K"],
)

# The code at the mesh point x has the value a and the slope b.
reconstruction = Claim(
    "reconstruction",
    coded,
    says=r"|f(y)-a-b(y-x)|\le@reconstruction;\land w^2\le O_C(u)",
    given=[
        *members.given,
        r"0\le x\le y\le1",
        r"y-x\le h",
        r"2|a-f(x)|\le@value-unit;",
        r"2|b-f'(x)|\le@slope-unit;",
    ],
    prose=["reconstruction"],
    over=smooth_members.coded_members,
    constants=["K"],
    proof=[Take("K", "1"), analysis.taylor_remainder],
)

difference_class = Claim(
    "difference-class",
    members,
    says=r"\operatorname{member}(f-k,@difference-class;)",
    given=[r"\operatorname{smooth}(k)", r"\operatorname{member}(k,C)"],
    prose=["difference-class"],
    over=[smooth_members.pairs],
    proof=[analysis.seminorms],
)

CLAIMS = [smooth_compact, smooth_entropy, derivative_step, taylor, code_count, reconstruction, difference_class]
