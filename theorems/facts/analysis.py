"""Integrals of functions that are taken to be measurable."""

from checks import (
    HALF,
    ONE,
    Choice,
    Claim,
    Environment,
    Model,
    Number,
    Positive,
    Real,
    Scope,
    function,
    power,
)
from theorems.facts import books
from theorems.models.building import UNIVERSAL, extended

_functions = Scope(types={r"\phi": function(), r"\psi": function()})


def _powers(c: Number, exponent: Number) -> Environment:
    return {
        **UNIVERSAL,
        "c": c,
        r"\phi": lambda v: power(v, exponent),
        r"\psi": lambda v: (1 + c) ** 2 * power(v, -HALF),
    }


def _falling(slope: Number, curvature: Number, s: Number, length: Number, more: Number) -> Environment:
    return {
        **UNIVERSAL,
        r"\phi": lambda x: 1 - (slope + curvature * x) * x,
        "s": s,
        "t": s + length,
        "b": s + length + more,
    }


_POWERS = [Model("powers", {"c": Positive(1), "exponent": Choice((ONE, HALF, -HALF))}, _powers, 0.1)]
_FALLING = [
    Model(
        "falling quadratics",
        dict.fromkeys(("slope", "curvature", "s", "length", "more"), Real(0, decades=1)),
        _falling,
        0.2,
    )
]

comparison_test = Claim(
    "comparison-test",
    _functions,
    r"\int_0^c\phi(x)\,dx\le\int_0^c\psi(x)\,dx",
    ["c>0", r"\forall 0<x<c:0\le\phi(x)\le\psi(x)", r"\int_0^c\psi(x)\,dx<\infty"],
    over=_POWERS,
    cited=True,
    words="A nonnegative function below an integrable one is integrable, with no greater integral.",
    source=f"{books.RUDIN_REAL}, chapter 1",
)
part_of_integral = Claim(
    "part-of-an-integral",
    _functions,
    r"\int_s^c\phi(x)\,dx\le\int_0^c\phi(x)\,dx",
    [r"0<s\le c", r"\forall 0<x<c:0\le\phi(x)", r"\int_0^c\phi(x)\,dx<\infty"],
    over=[extended(model, lambda env, share: {"s": env["c"] * share}, share=Real(0, 1, "(]", 1)) for model in _POWERS],
    cited=True,
    words="A nonnegative integrable function has no greater integral over a part of its interval.",
    source=f"{books.RUDIN_REAL}, chapter 1",
)
change_of_scale = Claim(
    "change-of-scale",
    _functions,
    r"\int_0^c\phi(u/c)\,du=c\int_0^1\phi(v)\,dv",
    ["c>0", r"\int_0^1|\phi(v)|\,dv<\infty"],
    over=_POWERS,
    cited=True,
    words="The substitution u = cv in an absolutely convergent integral.",
    source=f"{books.RUDIN_REAL}, chapter 7",
)
monotone_integral = Claim(
    "integral-of-a-falling-function",
    _functions,
    r"(t-s)\phi(t)\le\int_s^t\phi(x)\,dx\land\int_s^b\phi(x)\,dx=\int_s^t\phi(x)\,dx+\int_t^b\phi(x)\,dx"
    r"\land(\phi(t)\ge0\implies\int_t^b\phi(x)\,dx\le\int_s^b\phi(x)\,dx)",
    [r"s\le t\le b", r"\forall x,y:(s\le x\le y\le b\implies\phi(y)\le\phi(x))"],
    over=_FALLING,
    cited=True,
    words="A nonincreasing function is integrable, its integrals over adjacent intervals add, "
    "and each is at least the length times the last value.",
    source=f"{books.RUDIN}, chapter 6",
)
