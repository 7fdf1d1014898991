"""Means and probabilities of a function of one number with a named law, from the record of that law."""

from collections.abc import Sequence
from contextlib import suppress

from checks.language.laws import LAWS, Role
from checks.language.laws.formulas import filled, requirements, support
from checks.language.notation import REAL
from checks.language.tree import ORDERS, Node, conjuncts, node, num, substitute, sym
from checks.proof.algebra.terms import (
    ZERO,
    Poly,
    Untranslatable,
    polys,
    split,
    tree,
)
from checks.proof.calculus.integrals import integrate
from checks.proof.solver.context import Context
from checks.proof.translation.binding import INFINITY, NEGATIVE_INFINITY, minus
from checks.proof.translation.derivatives import differentiate

# A variable as location + scale x, and the density of x on the whole line.
STANDARDISED = {"normal": (r"a+\sqrt bx", r"e^{-x^2/2}/\sqrt{2\pi}"), "laplace": ("a+bx", "e^{-|x|}/2")}
MAX_VALUES = 8


def with_laws(context: Context, hypotheses: Sequence[Node]) -> Context:
    """The context with what laws say of every outcome, but for a null set."""
    for subject, law in (each.args for each in hypotheses if each.op == "sim" and each.args[1].op == "law"):
        with suppress(Untranslatable):
            context.reader.number(subject)
            _require_parameters(context.general, law)
            if masses := _masses(context, law):
                links = [node("or", *(node("eq", subject, value) for value in masses))]
            else:
                ends = [link for link in conjuncts(support(law, subject)) if link.op in ORDERS]
                links = ends if LAWS[law.text].discrete else [node("lt", *link.args) for link in ends]
            context = context.assume(*links, always=True)
    return context


def _require_parameters(context: Context, law: Node) -> None:
    record = LAWS[law.text]
    if record.types:
        raise Untranslatable("this is a law of arrays")
    roles = zip(record.parameters.values(), law.args, strict=True)
    whole = [node("in", value, Node("domain", text="Z")) for role, value in roles if role in (Role.COUNT, Role.INTEGER)]
    context.require(*requirements(law), *whole)


def _masses(context: Context, law: Node) -> dict[Node, Node]:
    """The chance of each value, if the law has a few."""
    record = LAWS[law.text]
    if not record.discrete or r"\infty" in "".join(record.support):
        return {}
    low, high = (context.reader.number(filled(law, end)).number for end in record.support)
    values = range(int(low), int(high) + 1) if low is not None and high is not None and high - low < MAX_VALUES else ()
    masses = {num(value): filled(law, record.density, x=num(value)) for value in values}
    return {value: mass for value, mass in masses.items() if context.reader.number(mass)}


def scalar_mean(context: Context, op: str, inside: Node, name: str, law: Node) -> Node:
    _require_parameters(context, law)
    record, variable = LAWS[law.text], context.reader.table.fresh("x", REAL)
    x = sym(variable)
    body = substitute(inside, {name: x})
    if masses := _masses(context, law):
        body = node("indicator", body) if op == "prob" else body
        return node("add", *(node("mul", mass, substitute(body, {variable: value})) for value, mass in masses.items()))
    if op == "prob":
        return _tail(context, body, variable, law)
    if record.variance and body in (x, node("pow", x, num(2))):
        context.require(node("lt", num(1 if body == x else 2), filled(law, record.moments)))
        mean = filled(law, record.mean)
        return mean if body == x else node("add", filled(law, record.variance), node("pow", mean, num(2)))
    if law.text in STANDARDISED:
        value, density = (filled(law, latex, x=x) for latex in STANDARDISED[law.text])
        weighted = node("mul", substitute(body, {variable: value}), density)
        return integrate(context, weighted, variable, NEGATIVE_INFINITY, INFINITY)
    if record.discrete:
        return _by_generating_function(context, context.reader.number(body), variable, law)
    ends = (filled(law, end) for end in record.support)
    return integrate(context, node("mul", body, filled(law, record.density, x=x)), variable, *ends)


def _line(poly: Poly, x: Poly) -> tuple[Poly, Poly]:
    """The intercept and the slope."""
    parts = split(poly, x.free)
    line = parts.pop((), ZERO), parts.pop(x[0][0], ZERO)
    if parts:
        raise Untranslatable("this is not linear in the random symbol")
    return line


def _by_generating_function(context: Context, body: Poly, variable: str, law: Node) -> Node:
    """The mean of x^k exp(c + tx)."""
    x = context.reader.number(sym(variable))
    powers = dict(body[0][0])
    order = powers.pop(x.atoms[0], 0)
    record = LAWS[law.text]
    if not record.generating or len(body) > 1 or order not in range(5) or any(atom.op != "exp" for atom in powers):
        raise Untranslatable("the mean has no known closed form")
    intercept, slope = _line(ZERO.plus(*(polys(atom)[0] for atom in powers)), x)
    moment = filled(law, record.generating, t=sym(variable))
    context.require(*[filled(law, record.converges, t=tree(slope))] if record.converges else ())
    for _ in range(int(order)):
        moment = differentiate(moment, variable) or Node("undefined")
    return node("mul", num(body[0][1]), node("exp", tree(intercept)), substitute(moment, {variable: tree(slope)}))


def _tail(context: Context, event: Node, variable: str, law: Node) -> Node:
    reader = context.reader
    if event.op not in ("gt", "ge") or event.args[1] != num(0) or LAWS[law.text].discrete:
        raise Untranslatable("the event is not a half-line")
    intercept, slope = map(tree, _line(reader.number(event.args[0]), reader.number(sym(variable))))
    if law.text == "normal":
        spread = node("mul", node("abs", slope), node("sqrt", law.args[1]))
        return node("Phi", node("div", node("add", intercept, node("mul", slope, law.args[0])), spread))
    record = LAWS[law.text]
    lower, upper = (filled(law, end) for end in record.support)
    edge, rising = node("neg", node("div", intercept, slope)), context.positive(slope)
    inside = [node("le", *pair) for pair in ((lower, edge), (edge, upper)) if INFINITY not in node("le", *pair).walk()]
    context.require(node("gt" if rising else "lt", slope, num(0)), *inside)
    if record.distribution:
        below = filled(law, record.distribution, x=edge)
    else:
        below = integrate(context, filled(law, record.density, x=sym(variable)), variable, lower, edge)
    return minus(num(1), below) if rising else below
