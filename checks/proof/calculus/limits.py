"""Limits by continuity, l'Hôpital's rule and the decay of exponentials; and the geometric and exponential series."""

from checks.language.notation import INTEGER, REAL
from checks.language.operators import OPERATORS
from checks.language.tree import Node, conjuncts, node, num, substitute, sym
from checks.proof.algebra.terms import ONE, ZERO, Poly, Term, Untranslatable, polys, single, split, tree
from checks.proof.solver.context import Context
from checks.proof.translation.binding import INFINITY, NEGATIVE_INFINITY, bounds, minus
from checks.proof.translation.derivatives import differentiate

CONTINUOUS = frozenset(
    {
        "sym",
        "add",
        "mul",
        "pow",
        "max",
        "min",
        *(op for op, each in OPERATORS.items() if each.partials and all(each.partials)),
    }
)
MAX_ORDER = 4


def limit(context: Context, body: Node, name: str, point: Node, side: str) -> Node:
    """A finite limit. Raises Untranslatable if none is found."""
    gap = sym(context.reader.table.fresh("t", REAL))
    if point in (INFINITY, NEGATIVE_INFINITY):
        paths = [node("div", num(1 if point == INFINITY else -1), gap)]
    else:
        paths = [path for path, other in ((node("add", point, gap), "-"), (minus(point, gap), "+")) if side != other]
    near = _NearZero(context, gap)
    first, *others = (near.of_tree(substitute(body, {name: path})) for path in paths)
    context.require(*(node("eq", first, other) for other in others))
    return first


class _NearZero:
    """Limits as the positive symbol t falls to zero."""

    def __init__(self, context: Context, t: Node) -> None:
        self.outside, self.t = context, t
        self.context = context.assume(node("gt", t, num(0)))
        self.reader = self.context.reader

    def of_tree(self, body: Node) -> Node:
        for condition in self.reader.domain(body):
            if not self.context.entails(condition):
                # What holds strictly in the limit holds near it.
                if condition.op == "or":
                    condition = condition.args[0]
                if condition.op not in ("ne", "gt", "ge"):
                    raise Untranslatable("the expression may be undefined near the limit")
                end = self.of(self.reader.scalars.cleared(self.reader.number(minus(*condition.args))))
                self.outside.require(node("ne" if condition.op == "ne" else "gt", end, num(0)))
        return self.of(self.reader.number(body))

    def of(self, poly: Poly) -> Node:
        if (value := self._at_zero(tree(poly)) or self._quotient(poly)) is not None:
            return value
        if len(poly) > 1:
            return node("add", *(self.of(Poly([part])) for part in poly))
        powers = [(atom, k) for atom, k in poly[0][0] if atom.op in ("exp", "pow") and self.t.text in atom.free]
        self.outside.require(*(node("gt", self.of(polys(atom)[0]), num(0)) for atom, _ in powers if atom.op == "pow"))
        exponent = ZERO.plus(*(self._logarithm(atom).times(k) for atom, k in powers))
        rest = single([factor for factor in poly[0][0] if factor not in powers], poly[0][1])
        if self.t.text not in exponent.free:
            raise Untranslatable("the limit was not found")
        if all(tree(atom) == self.t or self.t.text not in atom.free for atom in (*rest.atoms, *exponent.atoms)):
            order, lead = min((m[0][1] if m else 0, c) for m, c in split(exponent, self.t.free).items())
            if order < 0:
                self.outside.require(node("lt", tree(lead), num(0)))
                return num(0)
        return node("mul", node("exp", self.of(exponent)), self.of(rest))

    def _logarithm(self, power: Term) -> Poly:
        *base, exponent = polys(power)
        return self.reader.scalars.mul(exponent, *map(self.reader.scalars.log, base))

    def _at_zero(self, body: Node) -> Node | None:
        """The value of a continuous expression."""
        varying = [part for part in body.walk() if self.t.text in part.free]
        if any(part.op not in CONTINUOUS or (part.op == "pow" and part.args[1] in varying) for part in varying):
            return None
        value = substitute(body, {self.t.text: num(0)})
        return value if all(self.outside.entails(c) for c in self.outside.reader.domain(value)) else None

    def _quotient(self, poly: Poly) -> Node | None:
        reader, name = self.reader, self.t.text
        depths = [(atom, -min(dict(m).get(atom, 0) for m, _ in poly)) for atom in poly.atoms if name in atom.free]
        denominator = single((atom, k) for atom, k in depths if k > 0)
        parts: list[Node | None] = [tree(reader.scalars.mul(poly, denominator)), tree(denominator)]
        for _ in range(MAX_ORDER + 1):
            top, bottom = (part and self._at_zero(part) for part in parts)
            if top is None or bottom is None:
                return None
            if self.outside.entails(node("ne", bottom, num(0))):
                return node("div", top, bottom)
            if not self.outside.entails(node("and", node("eq", top, num(0)), node("eq", bottom, num(0)))):
                return None
            parts = [part and differentiate(part, name) for part in parts]
        return None


def series(context: Context, binder: Node) -> Node:
    """An infinite sum of terms k^m q^k or k^m q^k/k!, in which k starts at a small number."""
    lower, upper, rest = bounds(binder.bound[0], conjuncts(binder.args[1]))
    if len(binder.bound) > 1 or lower is None or upper not in (None, INFINITY) or rest:
        raise Untranslatable("the range is not of a plain form")
    k, q = (sym(context.reader.table.fresh(name, type)) for name, type in (("k", INTEGER), ("q", REAL)))
    reader = context.assume(node("ge", k, num(0))).reader
    start, index, parts = reader.number(lower).number, reader.number(k), []
    if start not in range(MAX_ORDER):
        raise Untranslatable("the range is not of a plain form")
    body = substitute(binder.args[2], {binder.bound[0]: k})
    for monomial, factor in split(reader.number(body), k.free).items():
        powers, ratios, scales = dict(monomial), [], [tree(factor)]
        order = powers.pop(index.atoms[0], 0)
        entire = powers.pop(reader.table.term("gamma", index.plus(ONE)), 0)
        for atom, power in powers.items():
            line = split(polys(atom)[-1], k.free) if atom.op in ("exp", "pow") else {}
            base = tree(polys(atom)[0]) if atom.op == "pow" else Node("const", text="e")
            intercept, slope = line.pop((), ZERO), line.pop(index[0][0], ZERO)
            if line or not slope or power != 1 or k.text in base.free or (atom.op == "pow" and slope != ONE):
                raise Untranslatable("the series is of no known kind")
            ratios.append(node("pow", base, tree(slope)))
            scales.append(node("pow", base, tree(intercept)))
        if order not in range(MAX_ORDER) or entire not in (0, -1):
            raise Untranslatable("the series is of no known kind")
        ratio = node("mul", num(1), *ratios)
        context.require(*[node("lt", node("abs", ratio), num(1))] * (not entire))
        total = node("exp", q) if entire else node("div", num(1), minus(num(1), q))
        for _ in range(int(order)):
            total = node("mul", q, differentiate(total, q.text) or Node("undefined"))
        parts.append(node("mul", *scales, substitute(total, {q.text: ratio})))
    skipped = (substitute(tree(reader.number(body)), {k.text: num(j)}) for j in range(int(start or 0)))
    return minus(node("add", num(0), *parts), node("add", num(0), *skipped))
