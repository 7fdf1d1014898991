"""The general facts that the prover may cite by itself. The tests search each one, and refute a false twin of each."""

from dataclasses import dataclass, replace
from functools import cache

from checks.language import prose
from checks.language.notation import INTEGER, REAL, Type, function
from checks.language.statement import Statement
from checks.language.tree import rewrite, sym

_POINT = Type("vector", (sym("n"),))
_EVENT = Type("boolean", random=True)
_NOTATION = {
    "f": function(),
    "n": INTEGER,
    "i": INTEGER,
    **dict.fromkeys("XYW", Type("real", random=True)),
    "A": _EVENT,
    r"B_\cdot": Type("family", (sym("n"),), _EVENT),
}


@dataclass(frozen=True)
class LibraryFact:
    """`title` names it within a sentence. The points x and y are numbers or vectors."""

    id: str
    title: str
    words: str
    says: str
    given: tuple[str, ...]
    source: str

    def statement(self, vectors: bool = False) -> Statement:
        return _statement(self, vectors)


@cache
def _statement(fact: LibraryFact, vectors: bool) -> Statement:
    notation = _NOTATION | dict.fromkeys("xy", _POINT if vectors else REAL)
    conclusion, *hypotheses = (prose.unplaced(prose.read(latex, notation)) for latex in (fact.says, *fact.given))
    if not vectors:
        conclusion = rewrite(conclusion, lambda part: replace(part, op="abs") if part.op == "norm" else part)
    return Statement(conclusion, tuple(hypotheses), notation)


DURRETT = "Durrett, Probability: Theory and Examples, 5th ed."
NESTEROV = "Nesterov, Introductory Lectures on Convex Optimization"
BOYD = "Boyd and Vandenberghe, Convex Optimization"
WAINWRIGHT = "Wainwright, High-Dimensional Statistics"
TAYLOR = "Taylor, Hendrickx and Glineur, Smooth strongly convex interpolation and exact worst-case performance (2017)"

CONVEX, CONCAVE = r"f\text{ is convex}", r"f\text{ is concave}"
STRONG, SMOOTH = r"f\text{ is }\mu\text{-strongly convex}", r"f\text{ is }L\text{-smooth}"
_INTEGRABLE, _COMPOSED = r"\mathbb E[|X|]<\infty", r"\mathbb E[|f(X)|]<\infty"
_JENSEN = r"f(\mathbb E[X])\le\mathbb E[f(X)]"
_CHORD, _SHARE = "tf(x)+(1-t)f(y)", r"0\le t\le1"
_GAP = r"f(y)-f(x)-\langle\nabla f(x),y-x\rangle"
_TURN = r"\nabla f(y)-\nabla f(x)"

_FACTS = [
    LibraryFact(
        "markov",
        "Markov's inequality",
        "If W is nonnegative, and at least a > 0 on the event A, then A has a chance of at most E W / a.",
        r"\mathbb P(A)\le\mathbb E[W]/a",
        (r"W\ge0", "a>0", r"A\implies W\ge a", r"\mathbb E[W]<\infty"),
        f"{DURRETT}, section 1.6",
    ),
    LibraryFact(
        "jensen-convex",
        "Jensen's inequality",
        "A convex function of a mean is at most the mean of the function.",
        _JENSEN,
        (CONVEX, _INTEGRABLE, _COMPOSED),
        f"{DURRETT}, section 1.6",
    ),
    LibraryFact(
        "jensen-concave",
        "Jensen's inequality",
        "A concave function of a mean is at least the mean of the function.",
        r"f(\mathbb E[X])\ge\mathbb E[f(X)]",
        (CONCAVE, _INTEGRABLE, _COMPOSED),
        f"{DURRETT}, section 1.6",
    ),
    LibraryFact(
        "jensen-by-a-tangent",
        "Jensen's inequality",
        "If f(X) lies above a line through the value of f at the mean of X, then E f(X) is at least that value.",
        _JENSEN,
        (r"f(X)\ge f(\mathbb E[X])+c\cdot(X-\mathbb E[X])", _INTEGRABLE, _COMPOSED),
        f"{DURRETT}, section 1.6",
    ),
    LibraryFact(
        "cauchy-schwarz-for-means",
        "the Cauchy-Schwarz inequality",
        "The squared mean of a product is at most the product of the mean squares.",
        r"(\mathbb E[XY])^2\le\mathbb E[X^2]\mathbb E[Y^2]",
        (r"\mathbb E[X^2]<\infty", r"\mathbb E[Y^2]<\infty"),
        f"{DURRETT}, section 1.6",
    ),
    LibraryFact(
        "monotone-mean",
        "the monotonicity of the mean",
        "Of two integrable variables, the one that is never greater has no greater mean.",
        r"\mathbb E[X]\le\mathbb E[Y]",
        (r"X\le Y", _INTEGRABLE, r"\mathbb E[|Y|]<\infty"),
        f"{DURRETT}, section 1.6",
    ),
    LibraryFact(
        "tower-rule",
        "the tower rule",
        "The mean of a conditional mean is the mean.",
        r"\mathbb E[\mathbb E[X\mid Y]]=\mathbb E[X]",
        (_INTEGRABLE,),
        f"{DURRETT}, section 4.1",
    ),
    LibraryFact(
        "conditional-jensen",
        "Jensen's inequality for conditional means",
        "The square of a conditional mean is at most the conditional mean of the square.",
        r"(\mathbb E[X\mid Y])^2\le\mathbb E[X^2\mid Y]",
        (r"\mathbb E[X^2]<\infty",),
        f"{DURRETT}, section 4.1",
    ),
    LibraryFact(
        "boole",
        "the union bound",
        "The chance that one of n events happens is at most the sum of their chances.",
        r"\mathbb P(\exists1\le i\le n:B_i)\le\sum_{i=1}^n\mathbb P(B_i)",
        (),
        f"{DURRETT}, section 1.1",
    ),
    LibraryFact(
        "sub-gaussian-tail",
        "the sub-Gaussian tail bound",
        "A sub-Gaussian variable exceeds its mean, or falls short of it, with no more than a Gaussian chance.",
        r"\mathbb P(X-\mathbb E[X]\ge t)\le\exp(-\frac{t^2}{2\sigma^2})"
        r"\land\mathbb P(\mathbb E[X]-X\ge t)\le\exp(-\frac{t^2}{2\sigma^2})"
        r"\land\mathbb P(|X-\mathbb E[X]|\ge t)\le2\exp(-\frac{t^2}{2\sigma^2})",
        (r"X\text{ is }\sigma\text{-sub-Gaussian}", r"\sigma>0", r"t\ge0"),
        f"{WAINWRIGHT}, section 2.1",
    ),
    LibraryFact(
        "convex-chord",
        "convexity",
        "A convex function lies below its chords.",
        rf"f(tx+(1-t)y)\le {_CHORD}",
        (CONVEX, _SHARE),
        f"{BOYD}, section 3.1",
    ),
    LibraryFact(
        "concave-chord",
        "concavity",
        "A concave function lies above its chords.",
        rf"f(tx+(1-t)y)\ge {_CHORD}",
        (CONCAVE, _SHARE),
        f"{BOYD}, section 3.1",
    ),
    LibraryFact(
        "convex-tangent",
        "convexity",
        "A convex function lies above its tangent planes.",
        rf"{_GAP}\ge0",
        (CONVEX,),
        f"{BOYD}, section 3.1",
    ),
    LibraryFact(
        "concave-tangent",
        "concavity",
        "A concave function lies below its tangent planes.",
        rf"{_GAP}\le0",
        (CONCAVE,),
        f"{BOYD}, section 3.1",
    ),
    LibraryFact(
        "strongly-convex-chord",
        "strong convexity",
        "A strongly convex function lies below its chords by a quadratic.",
        rf"f(tx+(1-t)y)\le {_CHORD}-\frac\mu2t\cdot(1-t)\|x-y\|^2",
        (STRONG, _SHARE),
        f"{NESTEROV}, section 2.1.3",
    ),
    LibraryFact(
        "strongly-convex-tangent",
        "strong convexity",
        "A strongly convex function lies above its tangent planes by a quadratic.",
        rf"{_GAP}\ge\frac\mu2\|y-x\|^2",
        (STRONG,),
        f"{NESTEROV}, section 2.1.3",
    ),
    LibraryFact(
        "lipschitz-gradient",
        "smoothness",
        "The gradient of an L-smooth function is L-Lipschitz.",
        rf"\|{_TURN}\|^2\le L^2\|y-x\|^2",
        (SMOOTH,),
        f"{NESTEROV}, section 1.2.2",
    ),
    LibraryFact(
        "descent-lemma",
        "smoothness",
        "An L-smooth function is within a quadratic of its tangent planes.",
        rf"-\frac L2\|y-x\|^2\le {_GAP}\le\frac L2\|y-x\|^2",
        (SMOOTH,),
        f"{NESTEROV}, section 1.2.2",
    ),
    LibraryFact(
        "smooth-convex-interpolation",
        "the interpolation inequality",
        "A smooth convex function lies above its tangent planes by the squared change of its gradient over 2L.",
        rf"{_GAP}\ge\frac1{{2L}}\|{_TURN}\|^2",
        (CONVEX, SMOOTH, "L>0"),
        f"{NESTEROV}, section 2.1.1",
    ),
    LibraryFact(
        "smooth-strongly-convex-interpolation",
        "the interpolation inequality",
        "Less its quadratic part, a smooth and strongly convex function meets the inequality of a smooth convex one.",
        rf"2(L-\mu)({_GAP}-\frac\mu2\|y-x\|^2)\ge\|{_TURN}-\mu\cdot(y-x)\|^2",
        (STRONG, SMOOTH),
        TAYLOR,
    ),
    LibraryFact(
        "lipschitz",
        "the Lipschitz property",
        "An L-Lipschitz function moves by at most L times the distance.",
        r"|f(x)-f(y)|\le L\|x-y\|",
        (r"f\text{ is }L\text{-Lipschitz}",),
        "the definition",
    ),
    LibraryFact(
        "minimiser",
        "the choice of the minimiser",
        "No value lies below that at a minimiser.",
        r"f(x)\le f(y)",
        (r"x\text{ is a minimiser of }f",),
        "the definition",
    ),
    LibraryFact(
        "fermat",
        "Fermat's rule",
        "The gradient, if there is one, vanishes at a minimiser.",
        r"\nabla f(x)=0x",
        (r"x\text{ is a minimiser of }f",),
        f"{NESTEROV}, section 1.2.1",
    ),
]
GENERAL_FACTS = {fact.id: fact for fact in _FACTS}
