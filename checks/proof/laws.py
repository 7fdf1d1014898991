"""Means and probabilities of a function of one number with a named law."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache

from checks.language.notation import REAL
from checks.language.parser import parse
from checks.language.tree import Node, conjuncts, node, num, substitute, sym
from checks.proof.binding import INFINITY, NEGATIVE_INFINITY, bounds, minus
from checks.proof.calculus import differentiate
from checks.proof.context import Context
from checks.proof.formulas import Reader
from checks.proof.integrals import integrate
from checks.proof.terms import (
    ZERO,
    Poly,
    Unsupported,
    polys,
    split,
    tree,
)

# In the parameters a and b: when the law exists, and where x lies.
SUPPORTS = {
    "chi2": ("a>0", "x>0"),
    "exponential": ("a>0", "x>0"),
    "gamma": (r"a>0\land b>0", "x>0"),
    "beta": (r"a>0\land b>0", "0<x<1"),
    "uniform": ("a<b", r"a\le x\le b"),
    "laplace": ("b>0", "x=x"),
    "bernoulli": (r"0\le a\le1", r"x=0\lor x=1"),
    "rademacher": ("0=0", "x^2=1"),
    "binomial": (r"a\in\mathbb N\land0\le b\le1", r"0\le x\le a"),
    "poisson": ("a>0", r"x\ge0"),
}
# The density and the ends of its range.
DENSITIES = {
    "chi2": (r"x^{a/2-1}e^{-x/2}/(2^{a/2}\Gamma(a/2))", "0", r"\infty"),
    "exponential": ("ae^{-ax}", "0", r"\infty"),
    "gamma": (r"b^ax^{a-1}e^{-bx}/\Gamma(a)", "0", r"\infty"),
    "beta": (r"x^{a-1}(1-x)^{b-1}\Gamma(a+b)/(\Gamma(a)\Gamma(b))", "0", "1"),
    "uniform": ("1/(b-a)", "a", "b"),
}
# The law of location + scale x, and the density of x on the whole line.
STANDARDISED = {"normal": (r"a+\sqrt bx", r"e^{-x^2/2}/\sqrt{2\pi}"), "laplace": ("a+bx", "e^{-|x|}/2")}
GENERATING = {"binomial": "(1-b+be^x)^a", "poisson": r"\exp(a\cdot(e^x-1))"}
# Each value with its probability.
FINITE = {"bernoulli": (("0", "1-a"), ("1", "a")), "rademacher": (("-1", "1/2"), ("1", "1/2"))}

ALL_MOMENTS = frozenset({*SUPPORTS, "normal", "geometric", "lognormal", "weibull", "logistic", "gumbel", "rayleigh"})

_parsed = cache(parse)


def _at(latex: str, law: Node, x: Node) -> Node:
    return substitute(_parsed(latex), {"x": x, **dict(zip("ab", law.args, strict=False))})


def with_laws(context: Context, hypotheses: Sequence[Node]) -> Context:
    """The context with what laws say of every outcome, but for a null set."""
    for hypothesis in hypotheses:
        if hypothesis.op == "sim" and hypothesis.args[1].text in SUPPORTS:
            exists, lies = (
                _at(latex, hypothesis.args[1], hypothesis.args[0]) for latex in SUPPORTS[hypothesis.args[1].text]
            )
            with suppress(Unsupported):
                context = context.assume(lies, always=True) if context.general.entails(exists) else context
    return context


def declare_laws(reader: Reader, hypotheses: Sequence[Node]) -> None:
    for hypothesis in hypotheses:
        for subject, law in (part.args for part in hypothesis.walk() if part.op == "sim"):
            reader.heavy |= frozenset() if law.text in ALL_MOMENTS else subject.free
            if hypothesis.args == (subject, law) and hypothesis.op == "sim" and subject.op == "sym":
                reader.laws.setdefault(subject.text, (law,))
            elif hypothesis.op == "forall" and hypothesis.args[2].op == "sim" and subject.op == "index":
                vector, *places = subject.args
                lower, upper, rest = bounds(hypothesis.bound[0], conjuncts(hypothesis.args[1]))
                whole = lower == num(1) and (upper,) == reader.table.type(vector.text).shape and not rest
                if (
                    upper
                    and whole
                    and tuple(places) == hypothesis.args[0].args
                    and law.free.isdisjoint(hypothesis.bound)
                ):
                    reader.laws.setdefault(vector.text, (upper, law))


def scalar_mean(context: Context, op: str, inside: Node, name: str, law: Node) -> Node:
    if law.text not in ("normal", *SUPPORTS):
        raise Unsupported("the law is not known")
    variable = context.reader.table.fresh("x", REAL)
    x = sym(variable)
    context.require(_at(r"b\ge0" if law.text == "normal" else SUPPORTS[law.text][0], law, x))
    if law.text in FINITE:
        body = node("indicator", inside) if op == "prob" else inside
        pairs = [[_at(latex, law, x) for latex in pair] for pair in FINITE[law.text]]
        return node("add", *(node("mul", mass, substitute(body, {name: value})) for value, mass in pairs))
    if op == "prob":
        return _tail(context, substitute(inside, {name: x}), variable, law)
    if law.text in STANDARDISED:
        value, density = (_at(latex, law, x) for latex in STANDARDISED[law.text])
        return integrate(
            context, node("mul", substitute(inside, {name: value}), density), variable, NEGATIVE_INFINITY, INFINITY
        )
    if law.text in DENSITIES:
        density, *ends = (_at(latex, law, x) for latex in DENSITIES[law.text])
        return integrate(context, node("mul", substitute(inside, {name: x}), density), variable, *ends)
    return _by_generating_function(context, context.reader.number(substitute(inside, {name: x})), variable, law)


def _line(poly: Poly, x: Poly) -> tuple[Poly, Poly]:
    """The intercept and the slope."""
    parts = split(poly, x.free)
    line = parts.pop((), ZERO), parts.pop(x[0][0], ZERO)
    if parts:
        raise Unsupported("this is not linear in the random symbol")
    return line


def _by_generating_function(context: Context, body: Poly, variable: str, law: Node) -> Node:
    """The mean of x^k exp(c + tx)."""
    x = context.reader.number(sym(variable))
    powers = dict(body[0][0])
    order = powers.pop(x.atoms[0], 0)
    if len(body) > 1 or order not in range(5) or any(atom.op != "exp" for atom in powers):
        raise Unsupported("the mean has no known closed form")
    intercept, slope = _line(ZERO.plus(*(polys(atom)[0] for atom in powers)), x)
    moment = _at(GENERATING[law.text], law, sym(variable))
    for _ in range(int(order)):
        moment = differentiate(moment, variable) or Node("undefined")
    return node("mul", num(body[0][1]), node("exp", tree(intercept)), substitute(moment, {variable: tree(slope)}))


def _tail(context: Context, event: Node, variable: str, law: Node) -> Node:
    reader = context.reader
    if event.op not in ("gt", "ge") or event.args[1] != num(0) or law.text in GENERATING:
        raise Unsupported("the event is not a half-line")
    intercept, slope = map(tree, _line(reader.number(event.args[0]), reader.number(sym(variable))))
    if law.text == "normal":
        spread = node("mul", node("abs", slope), node("sqrt", law.args[1]))
        return node("Phi", node("div", node("add", intercept, node("mul", slope, law.args[0])), spread))
    if law.text not in DENSITIES:
        raise Unsupported("the law is not known")
    density, lower, upper = (_at(latex, law, sym(variable)) for latex in DENSITIES[law.text])
    edge, rising = node("neg", node("div", intercept, slope)), context.positive(slope)
    context.require(node("gt" if rising else "lt", slope, num(0)), node("le", lower, edge), node("le", edge, upper))
    below = integrate(context, density, variable, lower, edge)
    return minus(num(1), below) if rising else below
