"""The class with two bounded derivatives, and the code that bounds its entropy."""

from checks import BOOLEAN, REAL, SET, Claim, Define, Ours, Positive, Scope, Show, Take, Unstated, Use, function
from theorems.facts import counting
from theorems.facts import smoothness as facts
from theorems.models import smooth_members
from theorems.models.building import extended
from theorems.models.smooth_narration import with_bumps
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
    over=with_bumps(smooth_members.pairs),
    proof=[
        facts.bounded_slope,
        Use(facts.bounded_slope, {"f": "k"}),
        Use(facts.seminorms, {"p": "t", "q": "1-t"}, restated=True),
        Use(facts.arzela_ascoli, {"A": "C", "B": "C"}, restated=True),
    ],
    unstated=BOUNDED_DOMAIN,
    words="The functions live on $[0,L]$. Convexity is tried on members $f$ and $k$, with the weight $t$.",
)


derivative_step = Claim(
    "derivative-step",
    on_a_cell,
    says=r"\operatorname{said}(@derivative-step-side;,|f'(x+h)-f'(x)|,@derivative-step;)",
    over=with_bumps(smooth_members.cells),
    proof=[Use(facts.lipschitz_constant, {"y": "x+h"}, restated=True)],
)

taylor = Claim(
    "taylor",
    on_a_cell,
    over=with_bumps(smooth_members.cells),
    proof=[Use(facts.taylor_remainder, {"y": "x+h"}, restated=True)],
)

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

_CODING = facts.code("@value-unit;", "@slope-unit;")
_CLASS = {"S": r"\mathcal F_C"}
_THE_CODE = [
    Use(facts.zero_function, {"A": "C", "B": "C"}),
    Use(facts.rounding_code, {**_CLASS, "v": "@value-unit;", "s": "@slope-unit;"}),
]
_MOST = "(C+4)(2C+3)"
_MEMBER = r"f\in\mathcal F_C"


def _pairs(members: str, step: str, conditions: str, rectangle: dict[str, str], by: list[Claim | Use | Show]) -> Show:
    """At this step, the pairs of these members lie in the rectangle, so they are few."""
    labels = {name: rf"f\mapsto {name}(f,{step})" for name in (r"\alpha", r"\beta")}
    p, q, P, Q = (rectangle[name] for name in "pqPQ")
    inside = rf"f\in {members}\implies|\alpha(f,{step})-({p})|\le {P}\land|\beta(f,{step})-{q}|\le {Q}"
    return Show(
        rf"{conditions}\operatorname{{pairs}}({members},{','.join(labels.values())})\le(2({P})+1)(2({Q})+1)",
        [Show(inside, [facts.bounded_slope, *by]), Use(counting.rectangle, {"S": members, **labels, **rectangle})],
    )


# Each rounding is off by at most half a unit: three of them bear on the next value, and two on the next slope.
_SUCCESSORS = _pairs(
    rf"\{{f:{_MEMBER}\land\alpha(f,j)=p\land\beta(f,j)=q\}}",
    "j+1",
    r"0\le j\le m-1\implies",
    {"p": "p+q", "q": "q", "P": "(C+3)/2", "Q": "C+1"},
    [Show(r"0\le jh\land jh+h\le1"), Use(derivative_step, {"x": "jh"}), Use(taylor, {"x": "jh"})],
)
_FIRST_PAIRS = _pairs(r"\mathcal F_C", "0", "", {"p": "0", "q": "0", "P": "C/h^2+1/2", "Q": "C/h+1/2"}, [])
_FIRST = r"\operatorname{pairs}(\mathcal F_C,f\mapsto\alpha(f,0),f\mapsto\beta(f,0))"

code_count = Claim(
    "code-count",
    Scope(coded, types=facts.CODING),
    says=rf"\operatorname{{codes}}{_CODE}\le@code-count;\land\operatorname{{successors}}{_CODE}\le O_C(1)"
    r"\land1/h\le@code-cells;\land1/w\le O_C(u^{-1/2})",
    given=[Ours("L=1")],
    define=["O_C(z)=K_Cz", *_CODING],
    prose=["code-successors"],
    over=with_bumps(*smooth_members.meshes),
    at="code-count",
    constants=["K", "K_C"],
    proof=[
        Take("K", "1"),
        Take("K_C", f"2{_MOST}"),
        *_THE_CODE,
        Show(r"1\le m\le1/h"),
        _SUCCESSORS,
        Use(counting.multiplication, {**_CLASS, "M": _MOST}),
        _FIRST_PAIRS,
        Show(rf"\log {_FIRST}\le\log((2C+2)^2/h^3)", [Show(rf"{_FIRST}\le(2C+2)^2/h^3")]),
        Show(r"\log((2C+2)^2/h^3)\le4C+4+3\log(1/h)"),
        Show(rf"m\log({_MOST})\le {_MOST}/h", [Show(rf"0\le\log({_MOST})\le {_MOST}")]),
        Show(r"\log(1/h)\ge0"),
    ],
    words="An order is a bound with one constant. The spacing that the text chooses for the radius $u=h^2$ is $w$.",
)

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
    over=with_bumps(*smooth_members.coded_members),
    constants=["K"],
    proof=[Take("K", "1"), facts.taylor_remainder],
    words="The code of $f$ at the mesh point $x$ has the value $a$ and the slope $b$, and $y$ lies in the next "
    "cell. An order is a bound with one constant $K$.",
)

_ERROR = "K(1+C)h^2"


def _decoded(f: str) -> Show:
    """On cell j, a member is near the line that its pair stands for."""
    a, b = rf"(@value-unit;)\alpha({f},j)", rf"(@slope-unit;)\beta({f},j)"
    return Show(
        rf"|{f}(y)-{a}-{b}\cdot(y-jh)|\le {_ERROR}",
        [Use(facts.bounded_slope, {"f": f}), Use(reconstruction, {"f": f, "x": "jh", "a": a, "b": b})],
    )


_SAME_CODE = (
    rf"{_MEMBER}\land k\in\mathcal F_C\land0\le y\le1"
    r"\land(\forall0\le j\le m:\alpha(f,j)=\alpha(k,j)\land\beta(f,j)=\beta(k,j))"
)
_ON_A_CELL = Show(
    rf"{_SAME_CODE}\land0\le j\le m\land0\le y-jh\le h\implies|f(y)-k(y)|\le u",
    [Show(r"\alpha(f,j)=\alpha(k,j)\land\beta(f,j)=\beta(k,j)"), _decoded("f"), _decoded("k")],
)

# The spacing is small enough for the code's error to be at most half the radius.
smooth_entropy = Claim(
    "smooth-entropy",
    Scope(
        smooth,
        types={**facts.CODING, **dict.fromkeys(("K", "A"), REAL)},
        define=["A=4+2K(1+C)", r"h=\sqrt u/A", *_CODING],
    ),
    given=["L>0", "@smooth-scale;"],
    prose=["entropy-exponent"],
    over=with_bumps(smooth_members.scales),
    constants=["C_C"],
    proof=[
        Take("C_C", "2AK_C"),
        Show(rf"0<h\le1/4\land2{_ERROR}\le u\land m\ge1"),
        *_THE_CODE,
        _ON_A_CELL,
        Show(
            rf"{_SAME_CODE}\implies|f(y)-k(y)|\le u",
            [Show(r"0\le\lfloor y/h\rfloor\le m"), Use(_ON_A_CELL, {"j": r"\lfloor y/h\rfloor"})],
        ),
        Use(counting.partition, _CLASS),
        Show(r"\log(1/h)\le1/h"),
        Use(code_count, {"K": "K'"}),
    ],
    unstated=BOUNDED_DOMAIN,
    words="The functions live on $[0,L]$. A lower bound on the entropy counts sums of disjoint bumps of either "
    r"sign, each $5\sqrt{2u/C}$ wide, whose second derivative is $c,-c,-c,c$ on its quarters.",
)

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
    over=with_bumps(extended(smooth_members.pairs, lambda env, u: {"u": u}, u=Positive(3))),
    constants=["C_C"],
    proof=[
        Use(facts.seminorms, {"p": "1", "q": "-1"}, restated=True),
        Use(smooth_entropy, {"C": "@difference-class;"}),
    ],
    at="difference-class",
    words="The class for the larger bound holds the differences, so its entropy is the bound that is meant.",
)

CLAIMS = [smooth_compact, smooth_entropy, derivative_step, taylor, code_count, reconstruction, difference_class]
