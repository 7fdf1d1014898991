"""Convex regression: values come from a convex function just when a finite system of inequalities can be solved."""

from checks.catalogue.claims import Claim, Define, Scope, Use
from checks.language.notation import BOOLEAN, SET, Type, function
from checks.language.tree import sym
from theorems.facts import convexity as facts
from theorems.facts.convexity import surfaces
from theorems.models.convex_fits import bowls, roots, systems

SYSTEM = r"(\forall i,j\in\{1,\ldots,n\}:(@subgradient-pairs;\implies@subgradient-system;))"

values = Scope(
    surfaces,
    types={
        **dict.fromkeys(("a", "b", "Y"), Type("vector", (sym("n"),))),
        "V": SET,
        r"\operatorname{loss}": function(),
        r"\operatorname{subdifferentiable}": function(BOOLEAN),
    },
    given=[r"n\ge1"],
)

from_function = Scope(
    values,
    define=[Define("@convex-values;", "a")],
    given=[
        r"\operatorname{said}(@convex-function;,f)",
        r"\operatorname{said}(@convex-domain;,D)",
        r"\forall i\in\{1,\ldots,n\}:@convex-design;",
    ],
)

subgradient_exists = Claim(
    "subgradient-exists",
    from_function,
    says=r"\forall i\in\{1,\ldots,n\}:\operatorname{subdifferentiable}(f,x_i,D)",
    over=[bowls, roots],
    at="convex-design",
)

subgradient_system = Claim(
    "subgradient-system",
    from_function,
    says=SYSTEM,
    given=[r"\forall i\in\{1,\ldots,n\}:\operatorname{subgradient}(z_i,f,x_i,D)"],
    over=[bowls, roots],
    proof=[Use(facts.supporting_plane, {"w": "z_i", "x": "x_i", "y": "x_j"})],
    at="subgradient-system",
)

max_affine = Claim(
    "max-affine",
    values,
    says=r"\operatorname{said}(@max-affine-kind;,f)\land\forall i,j\in\{1,\ldots,n\}:@max-affine-values;",
    define=[Define("@max-affine;", "f")],
    given=[SYSTEM],
    over=[systems(("exact", "exact", "drawn"), 0.6)],
    proof=[Use(facts.maximum_of_planes, {r"\phi": r"i\mapsto a_i-\langle z_i,x_i\rangle"})],
    at="max-affine",
)

# V holds the values of convex functions. Its members come with exact subgradients, the rest with a Farkas certificate.
polyhedron = Claim(
    "convex-polyhedron",
    values,
    says=rf"(a\in V\iff{SYSTEM})\land\operatorname{{said}}(@convex-polyhedron;,V)"
    r"\land(\operatorname{loss}(a)\le\operatorname{loss}(b)\iff\|Y-a\|^2\le\|Y-b\|^2)",
    define=[Define("@convex-loss;", r"\operatorname{loss}", "a")],
    over=[systems(("exact",), 0.3)],
    at="convex-polyhedron",
)

CLAIMS = [subgradient_exists, subgradient_system, max_affine, polyhedron]
