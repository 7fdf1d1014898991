"""The catalogue's objects and bounds in a worked example: what a class is, and how its laws follow from that."""

from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field

from checks import (
    ONE,
    ZERO,
    Chi,
    Constant,
    Environment,
    Law,
    Model,
    Number,
    Value,
    as_number,
    at_most,
    ball,
    bounds,
    is_exact,
    is_germ,
    maximum,
    sqrt,
    typeset,
)
from theorems.models.building import extended
from theorems.models.laws import Between, Capped, HalfNormalMaximum, Halved, NormalPlusChi, Padded
from theorems.models.shapes import (
    ExactBall,
    ExactCone,
    ExactSegment,
    ExactStar,
    ExactSubspace,
    ExactTube,
    Points,
    PuncturedShell,
)

Bounds = tuple[str, str]
_UNKNOWN = ("", "")
_ACROSS = r"\|(h_2,\ldots,h_n)\|_2"
_PHRASES = {
    "has-nearest-points": "a least-squares fit over #1 exists",
    "part": r"component #1 of the least-squares fit to #3",
    "cover": "the number of balls of radius #1 in #3 that it takes to cover #2",
    "two-distinct": "#1 has two different points",
    "has-a-minimiser": "the objective has a minimiser",
    "reproducing": "#1 is the kernel of the space",
    "sections": r"the span of the functions #1$(x_i,\cdot)$",
    "orthogonal": "#1 is orthogonal to #2",
    "element": "#1",
    "slope": "a subgradient of #1 at #2",
    "interpolant": "a convex function that has the values #1 on the design",
    "subdifferentiable": "#1 has a subgradient at #2",
    "smooth": "#1 has a Lipschitz derivative",
    "Lip": "the Lipschitz constant of #1",
    "fits": r"#1 minimises $\|$#3$-$#2$\beta\|$ over #4",
    "size": "the number of members of #1",
    "reach": "the greatest length in #1",
    "nonincreasing": r"#1$\ge$#2",
    "nondecreasing": r"#1$\le$#2",
}


def numeral(value: Number) -> str:
    return typeset(value if is_exact(value) or is_germ(value) else ball(value), 5) or ""


def _factor(value: Number) -> str:
    return "" if is_exact(value) and value == 1 else numeral(value)


def _chi(freedom: Number) -> str:
    return rf"\chi_{{{numeral(freedom)}}}"


def _both(template: str, ends: Bounds) -> Bounds:
    lower, upper = (end and template.replace("#", end) for end in ends)
    return lower, upper


def _supremum(shape: Value) -> str:
    """Of the inner product with the noise, within the Euclidean radius R."""
    match shape:
        case ExactSubspace(dimension=rank) if not at_most(rank, 0):
            return f"$R$ times the length of the projection of $g$ on it, which is a ${_chi(rank)}$ variable"
        case ExactBall():
            return rf"$\min(R,{numeral(shape.radius)})\|g\|_2$"
        case PuncturedShell():
            return rf"$0$ if $R<{numeral(shape.radius)}$, and otherwise ${numeral(shape.radius)}\|g\|_2$"
        case ExactStar():
            return rf"$\min(R,{numeral(shape.length)})\max_{{i\le{numeral(shape.arms)}}}|g_i|$"
        case ExactSegment():
            return r"reached at the longest such $h$, where it is $\|h\|_2$ times a $\chi_1$ variable"
        case Points():
            return r"$0$ if only $h=0$ is that short, and $\|h\|_2$ times a $\chi_1$ variable if one other $h$ is"
        case ExactCone() | ExactTube():
            across = _chi(shape.dimension - 1)
            sine = numeral(shape.sine) if isinstance(shape, ExactCone) else f"{numeral(shape.thickness)}/R"
            most = r"/\cos\theta" * isinstance(shape, ExactCone)
            return (
                rf"between $R(|g_1|\cos\theta+{across}\sin\theta)$, which a point on the boundary gives, and "
                rf"$R(|g_1|{most}+{across}\sin\theta)$, with $\sin\theta={sine}$ and ${across}=\|(g_2,\ldots,g_n)\|_2$"
            ) + r", or $R\|g\|_2$ if that sine would exceed $1$" * isinstance(shape, ExactTube)
    return ""


def _error(shape: Value) -> str:
    """Of the least-squares fit."""
    match shape:
        case ExactSubspace(dimension=rank) if not at_most(rank, 0):
            return r"$\sigma$ times the projection of $g$"
        case ExactBall():
            return rf"$\sigma g$, cut back to the length ${numeral(shape.radius)}$"
        case PuncturedShell():
            return rf"on the sphere if $\sigma\|g\|_2>{numeral(shape.radius / 2)}$, half its radius, and otherwise $0$"
        case ExactStar():
            return r"the largest of those coordinates of $\sigma g$, cut back to the end of its axis"
        case ExactSegment(direction=Constant()):
            return r"the mean of $\sigma g$, cut back to that range"
        case ExactCone():
            return r"the projection of $\sigma g$, whose length is the greatest $\sigma\langle g,h\rangle$ for $R=1$"
        case ExactTube():
            return rf"$\sigma g_1$ along the line, and at most ${numeral(shape.thickness)}$ long across it"
    return ""


def _covers(shape: Value, n: Number) -> str:
    """Of its part within the empirical radius δ."""
    match shape:
        case ExactBall(dimension=rank) | ExactSubspace(dimension=rank):
            radius = rf"\min(\delta,{numeral(shape.radius / sqrt(n))})" if isinstance(shape, ExactBall) else r"\delta"
            least, most = (f"({ratio})^{{{numeral(rank)}}}" for ratio in (r"\rho/u", r"1+2\rho/u"))
            return (
                rf"is a ball of radius $\rho={radius}$ in $\|\cdot\|_n$, so one ball of radius $u\ge\rho$ covers it, "
                f"and by volume it takes between ${least}$ and ${most}$ smaller ones"
            )
        case ExactStar():
            halves = numeral(2 * shape.arms)
            return (
                rf"has ${halves}$ half axes of length $\rho=\min(\delta,{numeral(shape.length / sqrt(n))})$ in "
                rf"$\|\cdot\|_n$, so $1+{halves}\lceil\rho/(2u)-1/2\rceil$ balls of radius $u$ cover it, and it takes "
                rf"at least ${halves}\lceil\rho/(2u)-3/4\rceil$, as none meets two of them beyond $3u/2$"
            )
    return ""


@dataclass(frozen=True)
class ChapterNarrator:
    """`symbols` explain those that the catalogue adds to the text's."""

    symbols: Mapping[str, str] = field(default_factory=dict)
    phrases = _PHRASES

    def describe(self, value: Value) -> str:
        match value:
            case ExactCone():
                return rf"the cone $\{{h:h_1\ge0,\ {_ACROSS}\le {numeral(value.sine)}\|h\|_2\}}$"
            case ExactTube():
                return rf"the thickened line $\{{h:{_ACROSS}\le {numeral(value.thickness)}\}}$"
            case PuncturedShell():
                return rf"zero together with the sphere $\{{h:\|h\|_2={numeral(value.radius)}\}}$"
            case ExactBall():
                return rf"the ball $\{{h:\|h\|_2\le {numeral(value.radius)}\}}$"
        return ""

    def legend(self, shown: Set[str]) -> Iterator[str]:
        return (words for name, words in self.symbols.items() if name in shown)

    def reasons(self, subject: str, value: Value, used: Set[str], env: Environment) -> Iterator[str]:
        if "width" in used and (words := _supremum(value)):
            yield rf"the greatest $|\langle g,h\rangle|$ for $h\in {subject}$ with $\|h\|_2\le R$ is {words}"
        if "project" in used and "g" not in env and (words := _error(value)):
            yield f"the error of the fit is {words}"
        if "part" in used and "g" not in env and isinstance(value, ExactBall):
            reach = numeral(env["d"] * value.radius / 2)
            yield (
                rf"the sums of the components fill the ball of radius ${reach}$, so $\Delta$ is $\sigma g$ cut back to "
                r"that length, and a best fit has $\Delta_j=\Delta/d$"
            )
        if "subdifferentiable" in used:
            yield f"the slope of $f$ is infinite at an end of ${subject}$, so that no line supports it there"
        if used & {"N", "cover"} and "n" in env and (words := _covers(value, as_number(env["n"]))):
            yield rf"the part of ${subject}$ in $B_\delta$ {words}"

    def variable(self, law: Law) -> Bounds:
        match law:
            case Chi():
                return _chi(law.freedom), _chi(law.freedom)
            case Between():
                return self.variable(law.lower)[0], self.variable(law.upper)[1]
            case Padded():
                return _both(rf"\sqrt{{#^2+{numeral(law.padding)}^2}}", self.variable(law.law))
            case Halved():
                return _both(r"#\cdot\mathbf 1\{\sum_ig_i>0\}", self.variable(law.law))
            case Capped(jump=None):
                return _both(rf"\min(#,{numeral(law.cap)})", self.variable(law.law))
            case Capped() if law.jump is not None:
                return _both(rf"{numeral(law.cap)}\cdot\mathbf 1\{{#>{numeral(law.jump)}\}}", self.variable(law.law))
            case NormalPlusChi():
                total = f"{_factor(law.a)}{'|g_1|' if law.folded else 'g_1'}+{numeral(law.b)}{_chi(law.freedom)}"
                return (total, total) if law.folded else (total, f"({total})_+")
            case HalfNormalMaximum(correlated=False):
                largest = rf"\max_{{i\le{numeral(law.count)}}}|g_i|"
                return largest, largest
        return _UNKNOWN

    def tail(self, law: Law, level: Number) -> Bounds:
        match law:
            case Chi():
                return _both(rf"\mathbb P(#>{numeral(level)})", self.variable(law))
            case Between():
                return self.tail(law.lower, level)[0], self.tail(law.upper, level)[1]
            case Padded() if not at_most(level, law.padding):
                return self.tail(law.law, sqrt(level * level - law.padding * law.padding))
            case Halved():
                return _both(r"\frac12#", self.tail(law.law, level))
            case Capped() if at_most(level, law.cap) and not at_most(law.cap, level):
                return self.tail(law.law, level if law.jump is None else law.jump)
            case NormalPlusChi():
                return _concentrated(law, level)
            case HalfNormalMaximum(correlated=False):
                return _both(f"1-(1-#)^{{{numeral(law.count)}}}", self.tail(Chi(ONE), level))
        return _UNKNOWN

    def moment(self, law: Law, power: Number) -> Bounds:
        raised = "" if power == 1 else f"^{{{numeral(power)}}}"
        match law:
            case Chi():
                return _both(rf"\mathbb E[#{raised}]", self.variable(law))
            case Between():
                return self.moment(law.lower, power)[0], self.moment(law.upper, power)[1]
            case Halved():
                return _both(r"\frac12#", self.moment(law.law, power))
            case Capped():
                cap = numeral(law.cap) + raised
                least, most = _both(rf"{cap}\cdot #", self.tail(law.law, law.cap if law.jump is None else law.jump))
                return least, _both(rf"\min({cap},#)", self.moment(law.law, power))[1] if law.jump is None else most
            case NormalPlusChi() if power == 1:
                across = rf"{numeral(law.b)}\cdot{numeral(bounds(Chi(law.freedom).moment(ONE))[1])}"
                total = rf"{_factor(law.a)}\sqrt{{2/\pi}}+{across}"
                return total if law.folded else across, total
            case HalfNormalMaximum(correlated=False) if power == 1:
                total = rf"\int_0^\infty(1-\mathbb P(\chi_1\le x)^{{{numeral(law.count)}}})\,dx"
                return total, total
        return _UNKNOWN


def _concentrated(law: NormalPlusChi, level: Number) -> Bounds:
    """The two bounds of `NormalPlusChi.tail`."""
    least, most = bounds(Chi(law.freedom).moment(ONE))
    short = maximum(least - 3, ZERO)
    along = rf"\mathbb P(g_1>{numeral((level - law.b * short) / law.a)})"
    lower = rf"\mathbb P({_chi(law.freedom)}\ge{numeral(short)})\cdot {along}\ge(1-e^{{-9/2}})\cdot {along}"
    excess, variance = maximum(level - law.b * most, ZERO), law.a * law.a + law.b * law.b
    return lower, rf"{'2' * law.folded}\exp(-{numeral(excess)}^2/(2\cdot{numeral(variance)}))"


_NARRATOR = ChapterNarrator()
NARRATED: Environment = {"narrator": _NARRATOR}


def narrated(*models: Model, by: ChapterNarrator = _NARRATOR) -> list[Model]:
    return [extended(model, lambda _: {"narrator": by}) for model in models]
