"""The class with two bounded derivatives, and the code that bounds its entropy."""

from checks import BOOLEAN, REAL, SET, Claim, Define, Ours, Positive, Scope, Show, Take, Unstated, Use, function
from theorems.facts import smoothness as facts
from theorems.models import smooth_members
from theorems.models.building import extended
from theorems.notation import words


def smooth_scope(parent: Scope) -> Scope:
    """The class, on [0, L] where the length matters and otherwise on [0, 1]."""
    return Scope(
        parent,
        types={
            **facts.CLASSES,
            **dict.fromkeys(("C", "L", "C_C", "C_C'", "c_C", "D_C", "K_C"), REAL),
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
    types={**dict.fromkeys(("h", "t", "u"), REAL), r"\|\cdot\|_n": function()},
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
    proof=[
        facts.bounded_slope,
        Use(facts.bounded_slope, {"f": "k"}),
        Use(facts.seminorms, {"p": "t", "q": "1-t"}),
        Use(facts.arzela_ascoli, {"A": "C", "B": "C"}),
    ],
    unstated=BOUNDED_DOMAIN,
)


derivative_step = Claim(
    "derivative-step",
    on_a_cell,
    says=r"\operatorname{said}(@derivative-step-side;,|f'(x+h)-f'(x)|,@derivative-step;)",
    over=[smooth_members.cells],
    proof=[Use(facts.lipschitz_constant, {"y": "x+h"})],
)

taylor = Claim("taylor", on_a_cell, over=[smooth_members.cells], proof=[Use(facts.taylor_remainder, {"y": "x+h"})])

# The spacing that the text chooses for a radius u is w. The steps after that hold at any small h, on the scale u = h^2.
_chosen = Scope(smooth, types={"w": REAL}, define=[Define("@mesh.left;=@mesh.right;", "h"), "w=h"])

# An order is a bound with one constant K. Its dependence on C is spelled out, since a proof needs it.
coded = Scope(
    _chosen,
    types={
        **dict.fromkeys(("h", "a", "b", "z", "K"), REAL),
        **dict.fromkeys(("O", "O_C"), function()),
    },
    define=["u=h^2", "O(z)=Kz", "O_C(z)=K(1+C)z"],
    given=[r"0<h\le1/4"],
    prose=["mesh", "value-unit", "slope-unit"],
)
_CODE = r"(\mathcal F_C,h,@value-unit;,@slope-unit;)"

_ON_THE_MESH = {"S": r"\mathcal F_C", "v": "@value-unit;", "s": "@slope-unit;"}
_NONEMPTY = Use(facts.zero_function, {"A": "C", "B": "C"})
_MOST = "(2C+3)(C+4)"

code_count = Claim(
    "code-count",
    coded,
    says=rf"\operatorname{{codes}}{_CODE}\le@code-count;\land\operatorname{{successors}}{_CODE}\le O_C(1)"
    r"\land1/h\le@code-cells;\land1/w\le O_C(u^{-1/2})",
    given=[Ours("L=1")],
    define=["O_C(z)=K_Cz"],
    prose=["code-successors"],
    over=smooth_members.meshes,
    at="code-count",
    constants=["K", "K_C"],
    proof=[
        Take("K", "1"),
        Take("K_C", f"3{_MOST}"),
        _NONEMPTY,
        Show(
            rf"1\le\operatorname{{successors}}{_CODE}\le {_MOST}",
            [
                facts.bounded_slope,
                derivative_step,
                taylor,
                Use(facts.rounded_steps, {**_ON_THE_MESH, "P": "Ch", "Q": "Ch^2/2"}),
            ],
        ),
        Show(rf"0\le\log\operatorname{{successors}}{_CODE}\le {_MOST}"),
        Show(r"\log(2C/h^2+2)\le2C+2+2\log(1/h)", [Show(r"\log(2C/h^2+2)\le\log((2C+2)/h^2)")]),
        Show(r"\log(2C/h+2)\le2C+2+\log(1/h)", [Show(r"\log(2C/h+2)\le\log((2C+2)/h)")]),
        Show(r"\log(1/h)\ge0"),
        Show(
            rf"\operatorname{{codes}}{_CODE}\le4C+4+3\log(1/h)+(1/h+1)\log\operatorname{{successors}}{_CODE}",
            [facts.bounded_slope, Use(facts.chains, {**_ON_THE_MESH, "A": "C", "B": "C"})],
        ),
    ],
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
    proof=[Take("K", "1"), facts.taylor_remainder],
)

_ERROR = "K(1+C)h^2"

# The spacing is small enough for the code's error to be at most half the radius.
smooth_entropy = Claim(
    "smooth-entropy",
    Scope(smooth, types=dict.fromkeys(("K", "A"), REAL), define=["A=4+2K(1+C)", r"h=\sqrt u/A"]),
    given=["L>0", "@smooth-scale;"],
    prose=["entropy-exponent"],
    over=[smooth_members.scales],
    constants=["C_C"],
    proof=[
        Take("C_C", "2AK_C"),
        _NONEMPTY,
        Show(rf"0<h\le1/4\land2{_ERROR}\le u"),
        Show(
            rf"@smooth-entropy.left;\le\operatorname{{codes}}{_CODE}",
            [facts.bounded_slope, reconstruction, Use(facts.cover_by_codes, {**_ON_THE_MESH, "r": _ERROR})],
        ),
        Show(r"\log(1/h)\le1/h"),
        Use(code_count, {"K": "K'"}),
    ],
    unstated=BOUNDED_DOMAIN,
)

# The class for the larger bound holds the differences, so its entropy is the bound that is meant.
difference_class = Claim(
    "difference-class",
    members,
    says=r"\operatorname{member}(f-k,@difference-class;)"
    r"\land\log N(u,\{f:\operatorname{member}(f,@difference-class;)\},\|\cdot\|_\infty)\le@smooth-entropy.right;",
    given=[
        r"\operatorname{smooth}(k)",
        r"\operatorname{member}(k,C)",
        "@smooth-scale;",
        Ours("L=1"),
    ],
    prose=["difference-class"],
    over=[extended(smooth_members.pairs, lambda env, u: {"u": u}, u=Positive(3))],
    constants=["C_C"],
    proof=[Use(facts.seminorms, {"p": "1", "q": "-1"}), Use(smooth_entropy, {"C": "@difference-class;"})],
    at="difference-class",
)

CLAIMS = [smooth_compact, smooth_entropy, derivative_step, taylor, code_count, reconstruction, difference_class]
