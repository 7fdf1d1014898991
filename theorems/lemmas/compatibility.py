"""Compatibility: when the norm of a sum of components bounds the norms of the components, and when it does not."""

from checks import INTEGER, REAL, Claim, Define, Scope, Show, Type, Use, sym
from theorems.facts import algebra
from theorems.models.components import lines
from theorems.notation import ON_DESIGN, design


def each(item: Type, *, called: bool = False) -> Type:
    """The type of a symbol that each component has one of."""
    return Type("family", (sym("d"),), item, called=called)


components = Scope(
    design,
    types={
        **dict.fromkeys(("d", "j", "k"), INTEGER),
        **dict.fromkeys(("t", "K"), REAL),
        r"h_\cdot": each(ON_DESIGN),
        r"\Delta_\cdot": each(ON_DESIGN),
        r"\Delta": ON_DESIGN,
    },
    define=[
        "@additive-error;",
        Define(r"\forall j,k:j\ne k\implies\langle h_j,h_k\rangle=0", r"\operatorname{orthogonal}", r"h_\cdot"),
        Define(r"\forall j:\langle h_j,\mathbf 1_n\rangle=0", r"\operatorname{centred}", r"h_\cdot"),
    ],
    given=[r"d\ge1"],
)

compatibility_counterexample = Claim(
    "compatibility-counterexample",
    components,
    says=r"\|h_1\|_n^2+\|h_2\|_n^2>K\|h_1+h_2\|_n^2",
    given=["@compatibility-constant;"],
    define=[r"h_j=((2-j)@flat-first;+(j-1)@flat-second;)\mathbf 1_n"],
    prose=["flat-first", "compatibility-not-implied"],
    proof=[Show(r"h_1=@flat-first;\mathbf 1_n"), Show(r"\|h_1+h_2\|_n^2=0"), Show(r"\|h_1\|_n^2+\|h_2\|_n^2>0")],
    at="flat-first",
)

compat_orthogonal = Claim(
    "compat-orthogonal",
    components,
    says="@compatibility;",
    given=[r"\operatorname{said}(@compat-spaces;,h_\cdot)"],
    define=["@compat-orthogonal;"],
    over=lines,
    proof=[Use(algebra.pythagoras, restated=True)],
    at="compat-orthogonal",
)

centering_not_orthogonal = Claim(
    "centering-not-orthogonal",
    components,
    says=r"\operatorname{orthogonal}(h_\cdot)",
    given=[r"\operatorname{centred}(h_\cdot)"],
    prose=["centering-not-orthogonal"],
    over=lines,
    denies=True,
)

# The Cauchy-Schwarz inequality against the constant one: the squared deviations from the mean add up to at least zero.
_SPREAD = Show(r"2s\sum_j\|\Delta_j\|_n\le\sum_j\|\Delta_j\|_n^2+ds^2", [Show(r"\forall j:(\|\Delta_j\|_n-s)^2\ge0")])

additive_cauchy_schwarz = Claim(
    "additive-cauchy-schwarz",
    components,
    given=["@compatibility;", "@compatibility-constant;"],
    define=[r"h_j=\Delta_j"],
    prose=["compatibility-assumed"],
    over=lines,
    proof=[_SPREAD, Use(_SPREAD, {"s": r"d^{-1}\sum_j\|\Delta_j\|_n"})],
)

CLAIMS = [compatibility_counterexample, compat_orthogonal, centering_not_orthogonal, additive_cauchy_schwarz]
