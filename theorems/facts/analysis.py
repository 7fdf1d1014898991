"""Integrals over an interval, of functions that are taken to be measurable."""

from checks.catalogue.claims import Claim, Scope
from checks.language.notation import function
from checks.search.model import Model
from checks.search.spaces import Choice, Positive
from checks.values.functions import power
from checks.values.numbers import HALF, ONE

_functions = Scope(types={r"\phi": function(), r"\psi": function()})
_powers = [
    Model(
        "powers",
        {"c": Positive(1), "exponent": Choice((ONE, HALF, -HALF))},
        lambda c, exponent: {"c": c, r"\phi": lambda v: power(v, exponent), r"\psi": lambda v: c * power(v, -HALF)},
        0.1,
    )
]

comparison_test = Claim(
    "comparison-test",
    _functions,
    r"\int_0^1\phi(v)\,dv\le\int_0^1\psi(v)\,dv",
    [r"\forall 0<v<1:0\le\phi(v)\le\psi(v)", r"\int_0^1\psi(v)\,dv<\infty"],
    over=_powers,
    cited=True,
)

change_of_scale = Claim(
    "change-of-scale",
    _functions,
    r"\int_0^c\phi(u/c)\,du=c\int_0^1\phi(v)\,dv",
    ["c>0", r"\int_0^1|\phi(v)|\,dv<\infty"],
    over=_powers,
    cited=True,
)

FACTS = [comparison_test, change_of_scale]
