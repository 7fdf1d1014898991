"""Means and probabilities under the named laws. Separate symbols are never taken to be independent."""

from collections.abc import Iterator
from functools import cache
from itertools import product

from checks.language.notation import REAL
from checks.language.parser import parse
from checks.language.tree import Node, node, num, substitute, sym
from checks.proof.binding import INFINITY, NEGATIVE_INFINITY, minus
from checks.proof.calculus import differentiate
from checks.proof.context import GLANCE, Context
from checks.proof.integrals import integrate
from checks.proof.terms import (
    ZERO,
    Combination,
    Poly,
    Term,
    Unsupported,
    combinations,
    polys,
    split,
    terms,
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

_parsed = cache(parse)


def _at(latex: str, law: Node, x: Node) -> Node:
    return substitute(_parsed(latex), {"x": x, **dict(zip("ab", law.args, strict=False))})


def support(context: Context, hypothesis: Node) -> list[Node]:
    """What a law says of every outcome, but for a null set."""
    if hypothesis.op != "sim" or hypothesis.args[1].text not in SUPPORTS:
        return []
    subject, law = hypothesis.args
    exists, lies = (_at(latex, law, subject) for latex in SUPPORTS[law.text])
    return [lies] if context.general.entails(exists, GLANCE) else []


def mean(context: Context, atom: Term) -> Node:
    """The value of an `expect` or `prob` atom. Raises Unsupported if it has no known closed form."""
    reader, inside = context.reader, atom.args[0]
    name, *others = sorted(inside.free & reader.table.random)
    law = reader.laws.get(name)
    if others or law is None or law.op != "law" or law.free & reader.table.random:
        raise Unsupported("the law is not known")
    if isinstance(reader.value(sym(name)), Combination):
        return _of_vector(context, atom, name, law)
    return _of_scalar(context, atom.op, tree(inside), name, law)


def _of_scalar(context: Context, op: str, inside: Node, name: str, law: Node) -> Node:
    if law.text != "normal" and law.text not in SUPPORTS:
        raise Unsupported("the law is not known")
    if any(part.op in ("prob", "expect") and name in part.free for part in inside.walk()):
        raise Unsupported("a mean stands inside another")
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


def _of_vector(context: Context, atom: Term, name: str, law: Node) -> Node:
    """Linear and quadratic forms of a normal vector, and any function of one linear form."""
    reader, inside, x = context.reader, atom.args[0], sym(name)
    if law.text != "normal":
        raise Unsupported("the law is not known")
    centre, covariance = law.args
    centre = (
        centre
        if isinstance(reader.value(centre), Combination)
        else node("mul", centre, node("ones", *reader.table.type(name).shape))
    )
    body = tree(inside)
    if any(part.op in ("prob", "expect") and name in part.free for part in body.walk()):
        raise Unsupported("a mean stands inside another")
    degree = _degree(inside, name)
    if degree == 1 and atom.op == "expect":
        return substitute(body, {name: centre})
    if isinstance(inside, Poly) and inside.atom and degree == 2:
        left, right = combinations(inside.atom)
        word = right.parts[0][0]
        if tree(left) == x == tree(word[-1][0]):
            middle = tree(reader.spelled(word[:-1], "matrix")) if word[:-1] else node("identity")
            return node("add", substitute(body, {name: centre}), node("tr", node("mul", middle, covariance)))
    if isinstance(inside, Poly) and degree == 2 and not inside.atom:
        first, second = (tree(form) for form, k in inside[0][0] for _ in range(int(k)))
        return node("add", substitute(body, {name: centre}), _covariance(context, first, second, name, covariance))
    if (
        isinstance(inside, Poly)
        and inside.atom
        and inside.atom.op == "exp"
        and _degree(polys(inside.atom)[0], name) == 1
    ):
        form = body.args[0]
        variance = _covariance(context, form, form, name, covariance)
        return node("exp", node("add", substitute(form, {name: centre}), node("div", variance, num(2))))
    form = next(
        part for part in [*body.walk(), x] if part is x or (part.op in ("inner", "index") and name in part.free)
    )
    if form is x or not form.free <= body.free or _degree(reader.value(form), name) != 1:
        raise Unsupported("the mean has no known closed form")
    stand_in = reader.table.fresh("x", REAL)
    reduced = _replaced(body, form, sym(stand_in))
    if name in reduced.free:
        raise Unsupported("the mean has no known closed form")
    marginal = node(
        "law", substitute(form, {name: centre}), _covariance(context, form, form, name, covariance), text="normal"
    )
    return _of_scalar(context, atom.op, reduced, stand_in, marginal)


def _replaced(body: Node, old: Node, new: Node) -> Node:
    return new if body == old else body.with_args(_replaced(arg, old, new) for arg in body.args)


def _covariance(context: Context, first: Node, second: Node, name: str, covariance: Node) -> Node:
    """Of two affine forms in a normal vector."""
    pairs = product(*(_gradient(context, form, name) for form in (first, second)))
    parts = []
    for (a, left, row), (b, right, column) in pairs:
        between = node("mul", left, covariance, node("transpose", right))
        parts.append(node("mul", a, b, node("index", between, *row, *column) if row or column else between))
    return node("add", num(0), *parts)


def _gradient(context: Context, form: Node, name: str) -> Iterator[tuple[Node, Node, list[Node]]]:
    """Each linear term, c w X or c (W X)_i, as its coefficient, its row or matrix, and its index if it has one."""
    reader = context.reader
    for monomial, c in split(reader.number(form), frozenset({name})).items():
        for atom, _ in monomial:
            *left, word = (vector.parts[0][0] for vector in combinations(atom))
            word = reader.flipped(left[0]) + word if left else word
            word = word if word[-1][0].text == name else reader.flipped(word)
            factor = tree(reader.spelled(word[:-1], "row" if left else "matrix")) if word[:-1] else node("identity")
            yield tree(c), factor, [tree(place) for place in polys(atom)]


def _degree(value: Poly | Combination | Term, name: str) -> int | None:
    """The degree in a vector symbol, if the value is a polynomial in it."""
    if name not in value.free:
        return 0
    if isinstance(value, Term):
        if (
            value.op not in ("sym", "inner", "index")
            or terms(value)
            or any(name in place.free for place in polys(value))
        ):
            return None
        return 1 if value.op == "sym" else _total([(_degree(part, name), 1) for part in combinations(value)])
    if isinstance(value, Poly):
        each = [_total([(_degree(atom, name), k) for atom, k in monomial]) for monomial, _ in value]
    else:
        each = [
            _total([(_degree(c, name), 1), *((_degree(letter, name), 1) for letter, _ in word)])
            for word, c in value.parts
        ]
    return None if None in each else max(degree or 0 for degree in each)


def _total(powers: list) -> int | None:
    whole = all(degree == 0 or (degree and k in range(1, 9)) for degree, k in powers)
    return int(sum(degree * k for degree, k in powers)) if whole else None
