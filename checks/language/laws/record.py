"""What is declared of a law. Formulas are LaTeX in its parameters, a point x, and the argument t of E exp(tX)."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum

from checks.language.notation import Notation


class Role(Enum):
    """What a parameter has to be."""

    REAL = "a number"
    INTEGER = "a whole number"
    POSITIVE = "positive"
    INTENSITY = "at least 0, and positive unless the text allows 0"
    VARIANCE = "a variance, or a covariance matrix"
    FREEDOM = "positive, and whole unless the text says otherwise"
    COUNT = "a whole number from 0"
    CHANCE = "in [0, 1]"
    POSITIVE_CHANCE = "in (0, 1]"
    DEFINITE = "a positive definite matrix"
    WEIGHTS = "a vector of positive numbers"
    CHANCES = "a vector of chances that add up to 1"


@dataclass(frozen=True)
class Convention:
    """Another meaning of the same name: the law `law`, or this one, at the `parameters` made from those written.

    It is the meaning if the written parameters are the `letters`, in which "" stands for anything.
    """

    words: str
    parameters: tuple[str, ...]
    letters: tuple[str, ...] = ()
    law: str = ""


@dataclass(frozen=True)
class LawRecord:
    """`spellings` are in lower case, with no font or hyphen. `words` name it in prose, before "distribution".

    `density` is the mass function if it is `discrete`. It and `distribution` hold for x within `support`, whose
    `ends` are brackets. The moments of orders below `moments` are finite, and the mean of exp(tX) is `generating`
    where t meets `converges`. A variable with the law is `value` at an x whose law is the `basis`.
    A law of arrays has `types`, and x is of length d or of shape d by m. `of_vectors` names the law that this one
    becomes when it is written of a vector. `own_letters` are parameters that rule out the other `conventions`.
    """

    name: str
    title: str
    spellings: str
    words: tuple[str, ...]
    parameters: Mapping[str, Role]
    density: str
    support: tuple[str, str] = (r"-\infty", r"\infty")
    ends: str = "()"
    discrete: bool = False
    provided: str = ""
    distribution: str = ""
    mean: str = ""
    variance: str = ""
    moments: str = r"\infty"
    generating: str = ""
    converges: str = ""
    basis: tuple[str, ...] = ()
    value: str = "x"
    conventions: tuple[Convention, ...] = ()
    own_letters: tuple[str, ...] = ()
    types: Notation = field(default_factory=dict)
    of_vectors: str = ""
