"""Functions on the unit interval with a Lipschitz derivative."""

from checks.catalogue.claims import Claim, Scope
from checks.language.notation import BOOLEAN, REAL, function
from theorems.models.smooth_members import cells, pairs

# A smooth function has a Lipschitz derivative on [0, 1], and Lip is the least Lipschitz constant.
TYPES = {
    **dict.fromkeys(("f", "k", r"\|\cdot\|_\infty", r"\operatorname{Lip}"), function()),
    **dict.fromkeys(("x", "y"), REAL),
    r"\operatorname{smooth}": function(BOOLEAN),
}

_smooth = Scope(
    types={**TYPES, r"\operatorname{slope}": function(function())},
    define=[r"\operatorname{slope}(f)=f'"],
    given=[r"\operatorname{smooth}(f)"],
)
_INSIDE = [r"0\le x\le1", r"0\le y\le1"]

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

FACTS = [lipschitz_constant, taylor_remainder, seminorms]
