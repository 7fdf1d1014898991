"""Convex regression: values come from a convex function just when a finite system of inequalities can be solved."""

from checks import BOOLEAN, Claim, Define, Scope, Show, Use, family, function
from theorems.facts import convexity as facts
from theorems.facts.convexity import EACH, PAIRS, POINT, VALUES, surfaces
from theorems.models.convex_fits import bowls, roots, systems
from theorems.models.narration import narrated
from theorems.models.supports import interpolated, supported

SYSTEM = rf"({PAIRS}(@subgradient-pairs;\implies@subgradient-system;))"
DOMAIN = [r"\operatorname{said}(@convex-domain;,D)", f"{EACH}@convex-design;"]

values = Scope(surfaces, types={"Y": VALUES, r"\operatorname{loss}": function()}, given=[r"n\ge1"])
from_function = Scope(
    values, define=[Define("@convex-values;", "a")], given=[r"\operatorname{said}(@convex-function;,f)", *DOMAIN]
)
FUNCTIONS = narrated(supported(bowls), supported(roots))

# The epigraph has a supporting hyperplane with the normal (u, -t). It cannot be vertical, since D is open.
subgradient_exists = Claim(
    "subgradient-exists",
    Scope(from_function, types={r"u_\cdot": family(POINT), r"t_\cdot": family()}),
    says=rf"{EACH}\operatorname{{subdifferentiable}}(f,x_i,D)",
    define=[r"u_i=\operatorname{normal}(f,x_i,D)", r"t_i=\operatorname{tilt}(f,x_i,D)"],
    over=FUNCTIONS,
    proof=[
        Show(
            r"1\le i\le n\implies\operatorname{subdifferentiable}(f,x_i,D)",
            [
                Show(
                    "t_i>0",
                    [
                        Use(facts.open_set, {"x": "x_i", "w": "u_i"}),
                        Use(facts.supporting_hyperplane, {"x": "x_i", "y": r"x_i+\operatorname{room}(D,x_i,u_i)u_i"}),
                    ],
                ),
                Use(facts.supporting_hyperplane, {"x": "x_i"}),
                Use(facts.subgradient, {"x": "x_i", "w": "u_i/t_i"}),
            ],
        )
    ],
    at="convex-design",
)

subgradient_system = Claim(
    "subgradient-system",
    from_function,
    says=SYSTEM,
    define=[r"z_i=\operatorname{slope}(f,x_i,D)"],
    over=FUNCTIONS,
    proof=[subgradient_exists, Use(facts.supporting_plane, {"x": "x_i", "y": "x_j"}, restated=True)],
    at="subgradient-system",
)

max_affine = Claim(
    "max-affine",
    values,
    says=rf"\operatorname{{said}}(@max-affine-kind;,f)\land {PAIRS}@max-affine-values;",
    define=[Define("@max-affine;", "f")],
    given=[SYSTEM],
    over=[systems(("exact", "exact", "drawn"), 0.6)],
    proof=[Use(facts.maximum_of_planes, {r"\phi": r"i\mapsto a_i-\langle z_i,x_i\rangle"}, restated=True)],
    at="max-affine",
)

# V holds the values of convex functions, and \zeta(a,i) is a subgradient at x_i of one that has the values a.
feasible = Scope(
    values,
    types={r"\operatorname{solves}": function(BOOLEAN), r"\operatorname{top}": function()},
    define=[
        r"V=\operatorname{values}(x_\cdot,D)",
        r"\zeta(a,i)=\operatorname{slope}(\operatorname{interpolant}(a,x_\cdot,D),x_i,D)",
        Define(SYSTEM, r"\operatorname{solves}", r"a,z_\cdot"),
        Define("@max-affine.right;", r"\operatorname{top}", r"x,a,z_\cdot"),
        Define("@convex-loss;", r"\operatorname{loss}", "a"),
    ],
    given=DOMAIN,
)
_NECESSARY = Show(
    r"c\in V\implies\operatorname{solves}(c,i\mapsto\zeta(c,i))",
    [Use(facts.interpolant, {"a": "c"}), Use(subgradient_system, {"f": r"\operatorname{interpolant}(c,x_\cdot,D)"})],
)
_SUFFICIENT = Show(
    r"\operatorname{solves}(c,w_\cdot)\implies c\in V",
    [
        Use(max_affine, {"a": "c", r"z_\cdot": r"w_\cdot"}),
        Use(facts.convex_values, {"a": "c", "f": r"x\mapsto\operatorname{top}(x,c,w_\cdot)"}),
    ],
)

polyhedron = Claim(
    "convex-polyhedron",
    feasible,
    says=r"(a\in V\implies\operatorname{solves}(a,i\mapsto\zeta(a,i)))"
    r"\land(\operatorname{solves}(a,z_\cdot)\implies a\in V)\land\operatorname{said}(@convex-polyhedron;,V)"
    r"\land(\operatorname{loss}(a)\le\operatorname{loss}(b)\iff\|Y-a\|^2\le\|Y-b\|^2)",
    over=narrated(interpolated(systems(("exact",), 0.3))),
    proof=[
        _NECESSARY,
        _SUFFICIENT,
        Show(
            rf"({PAIRS}c_j-c_i+\langle w_i,x_i-x_j\rangle\ge0)\implies c\in V",
            [Show(r"\operatorname{solves}(c,w_\cdot)"), Use(_SUFFICIENT)],
        ),
        Use(
            facts.projected_polyhedron,
            {"p": r"(i,j)\mapsto-1", "q": r"(i,j)\mapsto1", "s": r"(i,j)\mapsto x_i-x_j"},
            restated=True,
        ),
        Use(_NECESSARY, {"c": "a"}),
        Use(_SUFFICIENT, {"c": "a", r"w_\cdot": r"z_\cdot"}),
    ],
    at="convex-polyhedron",
    words=r"$V$ holds the values of convex functions on the design, and $\zeta(a,i)$ is a subgradient at $x_i$ of "
    "one that has the values $a$. The system can be solved just for the members of $V$.",
)

CLAIMS = [subgradient_exists, subgradient_system, max_affine, polyhedron]
