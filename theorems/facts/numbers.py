"""Real numbers: what holds for every small margin, parabolas, halving, and induction along a sequence."""

from itertools import count

from checks import INTEGER, Choice, Claim, Environment, Integer, Number, Positive, Scope, function, rational
from theorems.facts import books
from theorems.models.building import UNIVERSAL, exact_model

_numbers = Scope(types={"j": INTEGER, "K": INTEGER, r"\phi": function(), r"\operatorname{halvings}": function(INTEGER)})


def _halvings(start: Number, goal: Number) -> Number:
    return rational(next(k for k in count() if start <= goal * 2**k))


def _falling(K: Number, step: Number, bend: Number) -> Environment:
    return {**UNIVERSAL, "K": K, r"\phi": lambda j: 1 - (step + bend * j) * j}


vertex = Claim(
    "fermat-for-a-parabola",
    _numbers,
    "p=0",
    [r"\forall s:ps+qs^2\ge0"],
    cited=True,
    words="A parabola through the origin that is nowhere negative has no slope there.",
    source=f"{books.RUDIN}, chapter 5",
)
small_margin = Claim(
    "arbitrarily-small-margin",
    _numbers,
    r"p\le q",
    ["b>0", r"\forall 0<s<b:p\le q+s"],
    cited=True,
    words="A number that exceeds another by less than every small margin does not exceed it.",
    source=f"{books.RUDIN}, chapter 1",
)
halving = Claim(
    "archimedean-property",
    _numbers,
    r"K\ge1\land b2^{-K}\le t<b2^{-(K-1)}",
    ["0<t<b"],
    define=[r"K=\operatorname{halvings}(b,t)"],
    over=[
        exact_model(
            "two lengths",
            {"b": Positive(2), "t": Positive(2)},
            lambda **lengths: {**lengths, r"\operatorname{halvings}": _halvings},
        )
    ],
    cited=True,
    words="There is a first time at which repeated halving brings a length down to a smaller positive one.",
    source=f"{books.RUDIN}, chapter 1",
)
telescoping = Claim(
    "telescoping",
    _numbers,
    r"\phi(K)\le\phi(0)",
    [r"K\ge0", r"\forall j\ge1:\phi(j)\le\phi(j-1)"],
    over=[
        exact_model("falling sequences", {"K": Integer(0), "step": Choice((0, 1, 3)), "bend": Choice((0, 1))}, _falling)
    ],
    cited=True,
    words="A sequence that never rises stays at or below its first term.",
    source="induction",
)
