"""Integrals of functions that are taken to be measurable, and functions with a Lipschitz derivative."""

from checks.catalogue.claims import Claim, Scope
from checks.language.notation import BOOLEAN, REAL, function
from checks.search.model import Model
from checks.search.spaces import Choice, Positive, Real
from checks.values.evaluate import Environment
from checks.values.functions import power
from checks.values.numbers import HALF, ONE, Number
from theorems.models.building import UNIVERSAL
from theorems.models.smooth_members import cells, pairs

# A smooth function has a Lipschitz derivative on [0, 1], and Lip is the least Lipschitz constant.
SMOOTH = {
    **dict.fromkeys(("f", "k", r"\|\cdot\|_\infty", r"\operatorname{Lip}"), function()),
    **dict.fromkeys(("x", "y"), REAL),
    r"\operatorname{smooth}": function(BOOLEAN),
}

_functions = Scope(types={r"\phi": function(), r"\psi": function()})
_smooth = Scope(
    types={**SMOOTH, r"\operatorname{slope}": function(function())},
    define=[r"\operatorname{slope}(f)=f'"],
    given=[r"\operatorname{smooth}(f)"],
)
_INSIDE = [r"0\le x\le1", r"0\le y\le1"]


def _powers(c: Number, exponent: Number) -> Environment:
    return {**UNIVERSAL, "c": c, r"\phi": lambda v: power(v, exponent), r"\psi": lambda v: (1 + c) * power(v, -HALF)}


def _falling(slope: Number, curvature: Number, s: Number, length: Number) -> Environment:
    return {**UNIVERSAL, r"\phi": lambda x: 1 - (slope + curvature * x) * x, "s": s, "t": s + length}


_POWERS = [Model("powers", {"c": Positive(1), "exponent": Choice((ONE, HALF, -HALF))}, _powers, 0.1)]
_FALLING = [
    Model("falling quadratics", dict.fromkeys(("slope", "curvature", "s", "length"), Real(0, decades=1)), _falling, 0.2)
]

comparison_test = Claim(
    "comparison-test",
    _functions,
    r"\int_0^1\phi(v)\,dv\le\int_0^1\psi(v)\,dv",
    [r"\forall 0<v<1:0\le\phi(v)\le\psi(v)", r"\int_0^1\psi(v)\,dv<\infty"],
    over=_POWERS,
    cited=True,
)
change_of_scale = Claim(
    "change-of-scale",
    _functions,
    r"\int_0^c\phi(u/c)\,du=c\int_0^1\phi(v)\,dv",
    ["c>0", r"\int_0^1|\phi(v)|\,dv<\infty"],
    over=_POWERS,
    cited=True,
)
monotone_integral = Claim(
    "integral-of-a-falling-function",
    _functions,
    r"(t-s)\phi(t)\le\int_s^t\phi(x)\,dx",
    [r"s\le t", r"\forall x,y:(s\le x\le y\le t\implies\phi(y)\le\phi(x))"],
    over=_FALLING,
    cited=True,
)

lipschitz_constant = Claim(
    "lipschitz-constant", _smooth, r"|f'(y)-f'(x)|\le\operatorname{Lip}(f')|y-x|", _INSIDE, over=[cells], cited=True
)
taylor_remainder = Claim(
    "taylor-remainder",
    _smooth,
    r"|f(y)-f(x)-(y-x)f'(x)|\le\operatorname{Lip}(f')(y-x)^2/2",
    _INSIDE,
    over=[cells],
    cited=True,
)
seminorms = Claim(
    "triangle-inequality-for-functions",
    _smooth,
    r"\|f-k\|_\infty\le\|f\|_\infty+\|k\|_\infty"
    r"\land\|\operatorname{slope}(f-k)\|_\infty\le\|f'\|_\infty+\|k'\|_\infty"
    r"\land\operatorname{Lip}(\operatorname{slope}(f-k))\le\operatorname{Lip}(f')+\operatorname{Lip}(k')",
    [r"\operatorname{smooth}(k)"],
    over=[pairs],
    cited=True,
)
