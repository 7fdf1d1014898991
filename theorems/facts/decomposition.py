"""The least-squares fit of a sum of classes."""

from checks.catalogue.claims import Claim, Scope
from checks.language.notation import INTEGER, SET, Type, function
from checks.language.tree import sym
from theorems.models.components import components_on_axes
from theorems.notation import ON_DESIGN

_sums = Scope(
    types={
        **dict.fromkeys(("n", "d", "j"), INTEGER),
        "y": ON_DESIGN,
        r"\mathcal H_\cdot": Type("family", (sym("d"),), SET),
        r"h^*_\cdot": Type("family", (sym("d"),), ON_DESIGN),
        r"\operatorname{part}": function(ON_DESIGN),
    }
)

# This says what the parts of a fit are. As for a single class, a fit is assumed to exist.
best_decomposition = Claim(
    "best-decomposition",
    _sums,
    r"(\forall j:\operatorname{part}(j,\mathcal H_\cdot,y)\in\mathcal H_j)"
    r"\land\|y-\sum_{j=1}^d\operatorname{part}(j,\mathcal H_\cdot,y)\|\le\|y-\sum_jh^*_j\|",
    [r"\forall j:h^*_j\in\mathcal H_j"],
    over=components_on_axes,
    cited=True,
)

FACTS = [best_decomposition]
