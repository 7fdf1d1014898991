"""Gamma, beta and Gaussian integrals, each only where it is shown to converge; others by a checked antiderivative."""

from __future__ import annotations

from checks.language.notation import REAL
from checks.language.tree import Node, node, num, substitute, sym
from checks.proof.algebra.terms import (
    ONE,
    ZERO,
    Monomial,
    Poly,
    Untranslatable,
    constant,
    lift,
    polys,
    single,
    split,
    tree,
)
from checks.proof.calculus.limits import limit
from checks.proof.solver.context import Context
from checks.proof.translation.binding import INFINITY, NEGATIVE_INFINITY, minus
from checks.proof.translation.derivatives import differentiate


def integrate(context: Context, body: Node, name: str, lower: Node, upper: Node) -> Node:
    """Raises Untranslatable if the integral is of none of the known kinds."""
    if lower == NEGATIVE_INFINITY:
        if upper == INFINITY:
            return _whole_line(context, body, name)
        body, lower, upper = substitute(body, {name: node("neg", sym(name))}), node("neg", upper), INFINITY
    if INFINITY in lower.walk() or upper == NEGATIVE_INFINITY:
        raise Untranslatable("an integral runs backwards from infinity")
    if upper != INFINITY:
        context.require(node("le", lower, upper))
    if context.reader.number(lower) and context.positive(lower):
        try:
            return _Integral(context, body, name).over(lower, upper)
        except Untranslatable:
            pass
    shifted = substitute(body, {name: node("add", lower, sym(name))})
    return _Integral(context, shifted, name).over(num(0), upper if upper == INFINITY else minus(upper, lower))


def by_antiderivative(context: Context, body: Node, name: str, lower: Node, upper: Node) -> Node:
    from checks.proof.calculus.antiderivatives import guess

    x = sym(context.reader.table.fresh(name, REAL))
    body, primitive = (substitute(part, {name: x}) for part in (body, guess(body, name)))
    if upper == NEGATIVE_INFINITY or lower == INFINITY:
        raise Untranslatable("an integral runs backwards from infinity")
    finite = [(end, op) for end, op in ((lower, "gt"), (upper, "lt")) if INFINITY not in end.walk()]
    context.require(*[node("lt", lower, upper)] * (len(finite) == 2))
    inside = context.assume(*(node(op, x, end) for end, op in finite))
    inside.require(
        node("eq", primitive, primitive), node("eq", differentiate(primitive, x.text) or Node("undefined"), body)
    )
    return minus(limit(context, primitive, x.text, upper, "-"), limit(context, primitive, x.text, lower, "+"))


def _whole_line(context: Context, body: Node, name: str) -> Node:
    """Each term is centred at the peak of its Gaussian factor, and then split into two half-lines."""
    reader, x, halves = context.reader, sym(name), []
    variable = reader.number(x)
    for monomial, factor in split(reader.number(body), frozenset({name})).items():
        exponent = split(ZERO.plus(*(polys(atom)[0] for atom, _ in monomial if atom.op == "exp")), frozenset({name}))
        linear, square = (exponent.get(reader.scalars.power(variable, k)[0][0], ZERO) for k in (1, 2))
        if linear and square:
            context.require(node("ne", tree(square), num(0)))
        centre = tree(reader.scalars.divide(linear, square.times(-2)))
        for side in (x, node("neg", x)):
            half = substitute(tree(single(monomial)), {name: node("add", centre, side)})
            halves.append(node("mul", tree(factor), _Integral(context, half, name).over(num(0), INFINITY)))
    return node("add", num(0), *halves)


class _Integral:
    """An integrand in a positive variable x, as a sum of terms x^a exp(-b x^k), or x^a (1-x)^b."""

    def __init__(self, context: Context, body: Node, name: str) -> None:
        self.name = context.reader.table.fresh(name, REAL)
        self.context = context.assume(node("gt", sym(self.name), num(0)))
        self.outside = context
        self.body = substitute(body, {name: sym(self.name)})

    def over(self, lower: Node, upper: Node) -> Node:
        """The lower end is zero or positive."""
        unit = upper != INFINITY and lower == num(0) and self.context.reader.number(upper) == ONE
        if unit:
            self.context = self.context.assume(node("lt", sym(self.name), num(1)))
        terms = split(self.context.reader.number(self.body), frozenset({self.name}))
        parts = (node("mul", tree(c), self._term(monomial, lower, upper, unit)) for monomial, c in terms.items())
        return node("add", num(0), *parts)

    def _exponent(self, monomial: Monomial) -> dict[Monomial, Poly]:
        """The logarithm of a product of positive factors, by its terms in x."""
        reader = self.context.reader
        if not all(reader.scalars.atom_sign(atom) for atom, _ in monomial):
            raise Untranslatable("an integrand changes sign")
        return split(reader.scalars.log(single(monomial)), frozenset({self.name}))

    def _term(self, monomial: Monomial, lower: Node, upper: Node, unit: bool) -> Node:
        reader, zero = self.context.reader, num(0)
        x = reader.number(sym(self.name))
        exponent = self._exponent(monomial)
        scale = node("exp", tree(exponent.pop((), ZERO)))
        order = exponent.pop(reader.scalars.log(x)[0][0], ZERO).plus(ONE)
        a = tree(order)
        if unit and (other := exponent.pop(reader.scalars.log(ONE.minus(x))[0][0], None)) and not exponent:
            b = tree(other.plus(ONE))
            self.outside.require(node("gt", a, zero), node("gt", b, zero))
            return node("div", node("mul", scale, node("gamma", a), node("gamma", b)), node("gamma", node("add", a, b)))
        if unit and other:
            raise Untranslatable("an integrand is of no known kind")
        if not exponent:
            return node("mul", scale, self._power(order, lower, upper))
        (((atom, k), *others), rate), *rest = exponent.items()
        if others or rest or lift(atom) != x or lower != zero:
            raise Untranslatable("an integrand is of no known kind")
        b, shape = tree(rate.times(-1)), node("div", a, num(k))
        if upper != INFINITY and k == 1 and order.number in range(1, 9):
            self.outside.require(node("ne", b, zero))
            # Integrating by parts leaves the first terms of the exponential series.
            reach = node("mul", b, upper)
            series = (
                node("div", node("pow", reach, num(j)), node("factorial", num(j))) for j in range(int(order.offset))
            )
            scale = node(
                "mul", scale, minus(num(1), node("mul", node("exp", node("neg", reach)), node("add", *series)))
            )
        elif upper == INFINITY:
            self.outside.require(node("gt", b, zero), node("gt", shape, zero))
        else:
            raise Untranslatable("an incomplete gamma function has no closed form")
        power = node("pow", b, shape) if order.number is not None else node("exp", node("mul", shape, node("log", b)))
        return node("div", node("mul", scale, node("gamma", shape)), node("mul", num(max(k, -k)), power))

    def _power(self, order: Poly, lower: Node, upper: Node) -> Node:
        a, zero, ends = tree(order), num(0), []
        if order == constant(0) and lower != zero and upper != INFINITY:
            return minus(node("log", upper), node("log", lower))
        self.outside.require(node("ne", a, zero))
        for end in (upper, lower):
            if end in (zero, INFINITY):
                self.outside.require(node("gt" if end == zero else "lt", a, zero))
            ends.append(zero if end in (zero, INFINITY) else node("pow", end, a))
        return node("div", minus(*ends), a)
