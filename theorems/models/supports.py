"""Supporting hyperplanes, room in open sets, and interpolants, over the models of convex regression."""

from dataclasses import dataclass

from checks import (
    HALF,
    ONE,
    ZERO,
    Array,
    Environment,
    Model,
    Number,
    Region,
    Undefined,
    Unknown,
    Value,
    array,
    as_array,
    inner,
    of_kind,
    subtract,
)
from theorems.estimators.convex import ConvexInterpolant
from theorems.models.boxes import Boxes, Interval
from theorems.models.building import UNIVERSAL, Members, extended, listed
from theorems.models.convex_fits import Bowl, ConvexValues, NegativeRoot
from theorems.models.qualities import WORDS

MOST_HALVINGS = 30


@dataclass(frozen=True, eq=False)
class Planes:
    """The largest of the planes through the `values` at the `design`, with those `slopes`."""

    design: Array
    values: Array
    slopes: Array

    def __str__(self) -> str:
        return "the largest of the planes through the values"

    def __call__(self, x: Array) -> Number:
        return max(a + inner(z, x - p) for p, a, z in zip(self.design, self.values, self.slopes, strict=True))

    def has(self, quality: str) -> bool | None:
        return quality in ("convex", "finite", "continuous") or None

    def subgradients(self, x: Array) -> list[Array]:
        planes = zip(self.design, self.values, self.slopes, strict=True)
        return [z for p, a, z in planes if a + inner(z, x - p) == self(x)]


Function = Bowl | NegativeRoot | Planes


def _room(domain: Region, x: Array, direction: Array) -> Number:
    steps = (HALF**k for k in range(MOST_HALVINGS))
    return next((step for step in steps if domain.contains(x + direction * step)), ZERO)


def _interpolant(values: Array, design: Value, domain: Region) -> Planes:
    certificate = ConvexValues(listed(design)).certificate(values)
    if not isinstance(certificate, ConvexInterpolant):
        raise Undefined("no convex function has these values")
    return Planes(listed(design), values, array(certificate.subgradients))


def _operators(env: Environment) -> Environment:
    """Where a function has no subgradient, the supporting hyperplane is vertical."""
    chosen = list(zip(listed(env[r"x_\cdot"]), listed(env[r"z_\cdot"]), strict=True))

    def slope(f: Function, x: Array, domain: Region) -> Array:
        if not (known := f.subgradients(x)):
            raise Unknown("no subgradient is known")
        return next((z for point, z in chosen if f is env.get("f") and list(point) == list(x)), known[0])

    return {
        r"\operatorname{slope}": slope,
        r"\operatorname{normal}": lambda f, x, domain: slope(f, x, domain) if f.subgradients(x) else array([-ONE]),
        r"\operatorname{tilt}": lambda f, x, domain: ONE if f.subgradients(x) else ZERO,
        r"\operatorname{room}": _room,
    }


def supported(model: Model) -> Model:
    return extended(model, _operators)


def _on_a_box(env: Environment) -> Environment:
    box = Boxes(((Interval(-4 * ONE, 4 * ONE, "()"),) * len(listed(env[r"x_\cdot"])[0]),))
    values = {r"\operatorname{values}": lambda design, domain: env["V"], r"\operatorname{interpolant}": _interpolant}
    return {"D": box, **values}


def interpolated(model: Model) -> Model:
    return extended(supported(model), _on_a_box)


def with_planes(env: Environment) -> Environment:
    """The largest of the planes of the system, which is convex for certain and not only on a sample."""
    f = Planes(listed(env[r"x_\cdot"]), as_array(env["a"]), listed(env[r"z_\cdot"]))
    return {"f": f, r"\operatorname{convex}": WORDS[r"\operatorname{convex}"]}


def as_a_system(env: Environment) -> Environment:
    """The inequalities of convex interpolation, in the letters of a general system. V is the set of their solutions."""
    design = of_kind(env[r"x_\cdot"], Members)
    return {
        **UNIVERSAL,
        "p": lambda i, j: -ONE,
        "q": lambda i, j: ONE,
        "s": lambda i, j: subtract(design(i), design(j)),
    }
