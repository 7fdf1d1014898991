"""Additive models: a bound for each component, their sum, and the final bound."""

from checks import REAL, SET, Claim, Define, Scope, Show, Type, Unstated, Use, function
from theorems.claims.trends import trends
from theorems.facts import general, geometry, probability
from theorems.lemmas.compatibility import additive_cauchy_schwarz, components, each
from theorems.lemmas.star_shaped_monotonicity import star_shaped_monotonicity
from theorems.models.components import (
    components_on_axes,
    lines,
    orthogonal_components,
    repeated_components,
    single_components,
)
from theorems.notation import GAUSSIAN_NOISE, NOISE, OBSERVED, ON_DESIGN

additive = Scope(
    components,
    types={
        **dict.fromkeys("gY", OBSERVED),
        **dict.fromkeys((r"\widehat f", r"\Delta"), NOISE),
        **dict.fromkeys(("f^*", "y", "w"), ON_DESIGN),
        **dict.fromkeys(("r", "s", r"\eta", r"\delta_{\max}"), REAL),
        r"\mathcal H_\cdot": each(SET),
        r"h^*_\cdot": each(ON_DESIGN),
        r"\widehat h_\cdot": each(NOISE),
        r"\Delta_\cdot": each(NOISE),
        r"\delta_\cdot": each(REAL),
        r"\mathcal G_\cdot": Type("family", item=REAL, called=True),
        r"Z_\cdot": Type("family", item=REAL, called=True),
        r"\rho": function(),
        r"\operatorname{part}": function(ON_DESIGN),
    },
    define=[
        "@additive-truth;",
        "@model;",
        r"\widehat h_j=\operatorname{part}(j,\mathcal H_\cdot,Y)",
        r"\widehat f=\sum_{j=1}^d\widehat h_j",
        "@component-difference.first;",
        "@additive-error;",
        "@component-complexity;",
        r"Z_{j,r}(g)=\sigma@component-complexity.averaged;",
        "@largest-radius;",
        Define("a>0", r"\operatorname{positive}", "a"),
        Define(r"a\ge0", r"\operatorname{nonnegative}", "a"),
    ],
    given=[
        GAUSSIAN_NOISE,
        r"\operatorname{has-nearest-points}(\mathcal H_\cdot)",
        r"\forall j:\operatorname{said}(@component-shape;,\mathcal H_j)",
        r"\forall j:\operatorname{said}(@component-origin;,\mathcal H_j)",
    ],
    prose=["noise"],
)
radii = Scope(
    additive,
    given=[r"\forall j:\operatorname{said}(@component-radius-sign;,\delta_j)", r"\forall j:@component-critical;"],
)
beyond_radii = Scope(radii, given=["@component-range;"])

_INDEX = r"1\le j\le d"
_TRUTH = r"\forall j:h^*_j\in\mathcal H_j"
_GOOD = r"\forall j:Z_{j,t}\le t^2"
_DOUBLED = r"2\mathcal H_j"
_STAR_SHAPED = Use(geometry.convex_is_star_shaped, {"S": r"\mathcal H_j", "R": "2"})
_LOCAL = {"S": _DOUBLED, "R": r"\sqrt nt"}
_FIT = Use(geometry.best_decomposition, {"y": "Y"})

component_difference = Claim(
    "component-difference",
    additive,
    says=r"@component-difference.rest;\land\Delta=\widehat f-f^*",
    given=[_INDEX, _TRUTH],
    over=components_on_axes,
    proof=[
        _FIT,
        Use(geometry.symmetry, {"S": r"\mathcal H_j", "v": "h^*_j"}),
        Use(geometry.convexity, {"S": r"\mathcal H_j", "u": r"\widehat h_j", "v": "-h^*_j", "c": "1/2"}),
    ],
)

component_mean = Claim(
    "component-mean",
    beyond_radii,
    says=r"@component-mean;\land\operatorname{said}(@component-mean-side;,\mathbb E[Z_{j,t}],@component-mean.left;)"
    r"\land(0<r<s\implies\operatorname{said}(@component-ratio-direction;,\rho(r),\rho(s)))",
    given=[_INDEX],
    define=[r"\rho(r)=@component-ratio;", *trends()],
    over=single_components,
    proof=[
        _STAR_SHAPED,
        Show(r"t\ge\delta_j>0"),
        Use(star_shaped_monotonicity, {r"\mathcal F^*": _DOUBLED, "r": r"\delta_j", "s": "t"}),
        Use(star_shaped_monotonicity, {r"\mathcal F^*": _DOUBLED}),
    ],
)

component_lipschitz = Claim(
    "component-lipschitz",
    beyond_radii,
    says=r"|Z_{j,t}(y)-Z_{j,t}(w)|\le@component-lipschitz;\|y-w\|_2",
    given=[_INDEX],
    prose=["component-lipschitz"],
    over=components_on_axes,
    proof=[_STAR_SHAPED, Show(r"t\ge\delta_j>0"), Use(geometry.supremum_lipschitz, _LOCAL, restated=True)],
)

component_tail = Claim(
    "component-tail",
    beyond_radii,
    given=[_INDEX],
    over=single_components,
    proof=[
        Show(r"t\ge\delta_j>0"),
        Use(component_mean, {"r": "1", "s": "1"}),
        component_lipschitz,
        Use(
            probability.gaussian_concentration,
            {r"\phi": r"y\mapsto Z_{j,t}(y)", "L": "@component-lipschitz;", "b": "t^2/2"},
        ),
    ],
)

component_uniform = Claim(
    "component-uniform",
    beyond_radii,
    given=[_INDEX, "@uniform-member;", r"Z_{j,t}\le t^2"],
    over=components_on_axes,
    proof=[
        _STAR_SHAPED,
        Show(r"t\ge\delta_j>0"),
        Use(geometry.supremum_bounds_members, {**_LOCAL, "y": "g", "v": "h"}),
        Use(geometry.star_shape, {"S": _DOUBLED, "v": "h", "c": r"t/\|h\|_n"}),
        Use(geometry.supremum_bounds_members, {**_LOCAL, "y": "g", "v": r"th/\|h\|_n"}),
    ],
)

additive_basic = Claim(
    "additive-basic",
    beyond_radii,
    says=r"\operatorname{said}(@additive-chance-side;,P(@additive-basic;),@additive-chance;)",
    given=[_TRUTH],
    over=repeated_components,
    proof=[
        _FIT,
        component_difference,
        Use(component_uniform, {"h": r"\Delta_j"}),
        Show(r"\frac12\|\Delta\|_n^2\le\frac\sigma n\langle g,\Delta\rangle"),
        Show(rf"({_GOOD})\implies\frac\sigma n\langle g,\Delta\rangle\le dt^2+t\sum_j\|\Delta_j\|_n"),
        Show(rf"P({_GOOD})\le P(@additive-basic;)"),
        component_tail,
        Show(r"\sum_jP(Z_{j,t}>t^2)\le d@component-tail.right;"),
        Use(general.union_bound, {r"B_\cdot": r"j\mapsto Z_{j,t}>t^2", "n": "d"}),
    ],
)

young = Claim(
    "young",
    components,
    given=["@compatibility-constant;", "t>0"],
    over=lines,
    proof=[Show(r"(\|\Delta\|_n/2-t\sqrt{dK})^2\ge0")],
)

# The functions that compatibility has to cover are the errors, whatever the outcome.
compatible = Scope(
    radii,
    define=[r"h_j=\Delta_j"],
    given=[_TRUTH, r"P(@compatibility;)\ge1", "@compatibility-constant;"],
    prose=["compatibility-assumed"],
)

additive_final = Claim(
    "additive-final",
    compatible,
    says=r"P(@additive-final.first;)\ge@additive-chance;\land@additive-final.rest;",
    given=["@component-range;"],
    over=orthogonal_components,
    proof=[
        Use(component_difference, {"j": "1"}),
        additive_basic,
        additive_cauchy_schwarz,
        Show(r"(@additive-basic;)\land(@compatibility;)\implies@additive-final.first;"),
        Show(r"P(@additive-final.first;)\ge P(@additive-basic;)+P(@compatibility;)-1"),
    ],
    uses=[young],
)

additive_confidence = Claim(
    "additive-confidence",
    compatible,
    says=r"\operatorname{said}(@additive-confidence-side;,P(@additive-final.first;),@additive-confidence;)",
    define=["@additive-level;"],
    over=orthogonal_components,
    unstated=Unstated(
        r"this needs 0<\eta<1: for \eta>d the root in t is undefined",
        r"0<\eta<1",
        formulas=[r"0<\eta<1", r"\eta\in(0,1)", r"0<\eta\le1", r"\eta\in(0,1]"],
    ),
    proof=[additive_final],
    at="additive-confidence",
)

CLAIMS = [
    component_difference,
    component_mean,
    component_lipschitz,
    component_tail,
    component_uniform,
    additive_basic,
    young,
    additive_final,
    additive_confidence,
]
