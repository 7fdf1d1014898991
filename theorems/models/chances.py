"""Models for the facts about means and tails: a few laws, and functions of a Gaussian vector."""

from checks import (
    ONE,
    Choice,
    Constant,
    Environment,
    Gaussian,
    Integer,
    Number,
    Positive,
    Quantity,
    Ratio,
    Real,
    Value,
    absolute,
    as_number,
    exp,
    law_key,
    norm,
    of_kind,
)
from theorems.models.building import UNIVERSAL, exact_model
from theorems.models.designs import ChiSquare
from theorems.models.nets import Orthogonal, orthogonal_links


def _exponential(b: Number, excess: Number) -> Environment:
    """With two degrees of freedom the tail is exp(-u/2)."""
    return {**UNIVERSAL, "b": b, law_key("Q"): ChiSquare(2 * ONE), r"\phi": lambda u: (1 + excess) * exp(-u / 2)}


def _lipschitz(n: Number, L: Number, b: Number, kind: str) -> Environment:
    """L times the norm, or times the size of the component along the constant vectors."""
    ones = Constant(n, ONE)

    def component(y: Value) -> Value:
        along = ones.inner(y)
        return (abs(along) if isinstance(along, Quantity) else absolute(as_number(along))) * (L / ones.norm())

    functions = {"norm": lambda y: norm(y) * L, "component": component}
    return {**UNIVERSAL, "n": n, "L": L, "b": b, r"\phi": functions[kind], law_key("g"): Gaussian("g", n)}


def _orthogonal(size: Number, length: Number, slack: Number) -> Environment:
    links = orthogonal_links.build(fine=size, coarse="one", spare=0, delta=length, level=1)
    return {**links, "S": links["L"], "R": of_kind(links["L"], Orthogonal).length * slack, "m": size * slack}


exponential_laws = [
    exact_model("an exponential law", dict.fromkeys(("b", "excess"), Real(0, decades=1)), _exponential, 0.1)
]


_FUNCTIONS = {"n": Integer(), "L": Positive(2), "b": Real(0, decades=2), "kind": Choice(("norm", "component"))}
lipschitz_functions = exact_model("Lipschitz functions of a Gaussian vector", _FUNCTIONS, _lipschitz)
orthogonal_vectors = exact_model(
    "orthogonal vectors", {"size": Integer(), "length": Positive(2), "slack": Ratio()}, _orthogonal
)
