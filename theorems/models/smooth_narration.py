"""The smooth class in a worked example: the bumps behind its lower bounds."""

from collections.abc import Iterator, Set

from checks import Environment, Model, Value, Written, is_infinite
from theorems.models.narration import ChapterNarrator, narrated, numeral
from theorems.models.shapes import ExactSegment
from theorems.models.smoothness import Sites

_SYMBOLS = {
    "L": "the functions live on $[0,L]$",
    "b": "$a$ and $b$ are the value and the slope that the code of $f$ has at the mesh point $x$",
    "m": "the design has $k$ points on each of $m$ evenly spaced sites",
}


class _Bumps(ChapterNarrator):
    def reasons(self, subject: str, value: Value, used: Set[str], env: Environment) -> Iterator[str]:
        if isinstance(value, Written) and "compact" in used and is_infinite(env["L"]):
            yield f"${subject}$ holds infinitely many disjoint translates of one small bump, all equally far apart"
        elif isinstance(value, Written) and used & {"N", "codes"}:
            yield (
                rf"${subject}$ holds each sum of disjoint bumps of width $w$ and height $\pm Cw^2/32$, with "
                r"$|f''|=C/2$, and for $w=5\sqrt{2u/C}$ these $2^{\lfloor L/w\rfloor}$ sums are over $2u$ apart"
            )
        elif isinstance(value, Sites) and used & {"width", "project"}:
            side = numeral(value.side)
            yield f"a bump of either sign fits at each site, so ${subject}$ holds the cube $[-b,b]^m$ with $b={side}$"
            if "project" in used:
                yield (
                    r"the projection of $y=\sigma g$ has length at least $\langle y,v\rangle/(\|y\|_2+\|v\|_2)$ for "
                    r"the nearest corner $v$, which by Chebyshev exceeds $b\sqrt m/(4\sigma+2b)$ with chance $1-5/m$"
                )
        else:
            yield from super().reasons(subject, value, used, env)
            if isinstance(value, ExactSegment) and "project" in used:
                yield r"by Mills' ratio $\mathbb P(\chi_1>z)\ge\sqrt{2/\pi}\,ze^{-z^2/2}/(1+z^2)$"
                yield r"as its density is below $4/5$, also $\mathbb P(\chi_1>z)\ge1-4z/5$"


def with_bumps(*models: Model) -> list[Model]:
    return narrated(*models, by=_Bumps(_SYMBOLS))
