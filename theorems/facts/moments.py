"""What moments say about a real random variable."""

from checks.catalogue.claims import Claim, Scope
from checks.language.notation import Type
from checks.search.spaces import Positive, Real
from checks.values.numbers import HALF
from theorems.models.designs import chi_squares

_variable = Scope(types={"Q": Type("real", random=True)})
_laws = [chi_squares({"t": Real(0, HALF, "()", 4), "b": Positive(3)})]

jensen_square = Claim(
    "jensen-for-the-square",
    _variable,
    r"\mathbb E[Q]\le\sqrt{\mathbb E[Q^2]}",
    [r"\mathbb E[Q^2]<\infty"],
    over=_laws,
    cited=True,
)

exponential_markov = Claim(
    "markov-for-the-exponential",
    _variable,
    r"P(Q\ge b)\le e^{-tb}\mathbb E[e^{tQ}]",
    ["t>0", r"\mathbb E[e^{tQ}]<\infty"],
    over=_laws,
    cited=True,
)

FACTS = [jensen_square, exponential_markov]
