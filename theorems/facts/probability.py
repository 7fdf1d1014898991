"""Means and tails."""

from checks.catalogue.claims import Claim, Scope
from checks.language.notation import INTEGER, REAL, Type, function
from checks.language.tree import sym
from checks.search.model import Model
from checks.search.spaces import Choice, Integer, Positive, Real, Several
from checks.values.chance import law_key
from checks.values.evaluate import Environment
from checks.values.functions import absolute
from checks.values.linear import array, inner, norm
from checks.values.numbers import Number, rational, reciprocal
from checks.values.quantities import Gaussian
from theorems.notation import NOISE, ON_DESIGN

_chance = Scope(
    types={
        "g": NOISE,
        "X": Type("real", random=True),
        r"W_\cdot": Type("family", (sym("d"),), Type("real", random=True)),
        r"\phi": function(),
        **dict.fromkeys(("y", "w", "v"), ON_DESIGN),
        **dict.fromkeys(("n", "d", "j"), INTEGER),
        **dict.fromkeys(("b", "L", "u"), REAL),
    },
    given=[r"g\sim\mathcal N(\mathbf 0,I_n)", r"n\ge1"],
)


def _gaussian(n: int, v: list[Number], L: Number, b: Number, kind: str) -> Environment:
    """The function is L times the norm, or the size of a linear form with that Lipschitz constant."""
    direction, size = array(v), rational(n)
    functions = {
        "norm": lambda y: norm(y) * L,
        "linear form": lambda y: absolute(inner(y, direction)) * (L * reciprocal(norm(direction))),
    }
    return {"n": size, "v": direction, "L": L, "b": b, r"\phi": functions[kind], law_key("g"): Gaussian("g", size)}


_GAUSSIANS = [
    Model(
        "Lipschitz functions of a Gaussian vector",
        {
            "n": Integer(1, 6),
            "v": lambda point: Several(point["n"]),
            "L": Positive(2),
            "b": Real(0, decades=2),
            "kind": Choice(("norm", "linear form")),
        },
        _gaussian,
    )
]

jensen = Claim("jensen", _chance, r"\mathbb E[\|g\|]<\sqrt n", over=_GAUSSIANS, cited=True)

half_normal_mean = Claim(
    "half-normal-mean", _chance, r"\mathbb E[|\langle g,v\rangle|]=\sqrt{2/\pi}\|v\|", over=_GAUSSIANS, cited=True
)

gaussian_concentration = Claim(
    "gaussian-concentration",
    _chance,
    r"P(\phi(g)\ge\mathbb E[\phi(g)]+b)\le\exp(-b^2/(2L^2))",
    [r"\forall y,w:|\phi(y)-\phi(w)|\le L\|y-w\|", "L>0", r"b\ge0"],
    over=_GAUSSIANS,
    cited=True,
)

layer_cake = Claim(
    "layer-cake",
    _chance,
    r"\mathbb E[X]\le b+\int_b^\infty\phi(u)\,du",
    [r"b\ge0", r"\forall u>b:P(X>u)\le\phi(u)"],
    cited=True,
)

union_bound = Claim("union-bound", _chance, r"P(\exists j:W_j>b)\le\sum_jP(W_j>b)", cited=True)

FACTS = [jensen, half_normal_mean, gaussian_concentration, layer_cake, union_bound]
