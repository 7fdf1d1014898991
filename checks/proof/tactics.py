"""Shows one goal: takes it apart, asks z3, and then tries the rules for P, E and sums."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from checks.language.notation import INTEGER
from checks.language.tree import ORDERS, Node, node, num, substitute, sym
from checks.proof.axioms import atoms_of
from checks.proof.binding import forall, minus
from checks.proof.closed import with_closed_forms
from checks.proof.context import EFFORT, GLANCE, Context
from checks.proof.growth import by_derivative, by_induction
from checks.proof.quantifiers import opened
from checks.proof.terms import ONE, Poly, Term, Unsupported, lift, polys, single, terms, tree

MAX_DEPTH = 3
MAX_PARTNERS = 6


class Unshown(Exception):
    """`goal` is the part that was not shown, and `domain` says whether it is a condition for being defined."""

    def __init__(self, goal: Node, domain: bool = False) -> None:
        self.goal, self.domain = goal, domain


def shows(context: Context, goal: Node, depth: int = 0, limit: int = EFFORT) -> list[str]:
    """The methods that show the goal, or none."""
    try:
        return show(context, goal, depth, limit)
    except (Unshown, Unsupported):
        return []


def show(context: Context, goal: Node, depth: int = 0, limit: int = EFFORT) -> list[str]:
    reader, op, args = context.reader, goal.op, goal.args
    if context.knows(goal):
        return ["algebra"]
    if op == "and":
        methods = []
        for part in args:
            methods += show(context, part, depth, limit)
            context = context.assume(part)
        return methods
    if op == "always":
        return show(context.general, args[0], depth, limit)
    if op == "forall":
        before = len(reader.table.types)
        condition, body = opened(goal, reader)
        context = replace(context, arbitrary=(*context.arbitrary, *list(reader.table.types)[before:]))
        return show(context.assume(condition), body, depth, limit)
    if op in ("implies", "given"):
        context = _with_domain(context, args[0], depth, limit) if op == "implies" else context
        return show(context.assume(args[0]), args[1], depth, limit)
    if op in ("iff", "subset", "supset"):
        return show(context, reader.unfolded(goal) or goal, depth, limit)
    if op not in ("or", "not", "exists"):
        context = _with_domain(context, goal, depth, limit)
    if context.entails(goal, limit):
        return ["z3"]
    if depth < MAX_DEPTH:
        if (evaluated := with_closed_forms(context, goal)) and (methods := shows(evaluated, goal, depth + 1, limit)):
            return ["closed forms", *methods]
        for method, reduction in _reductions(context, goal, depth):
            if methods := shows(context, reduction, depth + 1, limit):
                return [method, *methods]
    if depth == 0 and (orders := list(_orders(context, goal))) and shows(context.assume(*orders), goal, 1, limit):
        return ["monotonicity", "z3"]
    raise Unshown(goal)


def _with_domain(context: Context, formula: Node, depth: int, limit: int) -> Context:
    if formula.op == "and":
        inner = context
        for part in formula.args:
            inner = _with_domain(inner, part, depth, limit).assume(part)
        return context
    for condition in context.reader.domain(formula):
        if not shows(context, condition, depth, limit):
            raise Unshown(condition, domain=True)
        context = context.assume(condition)
    return context


def _reductions(context: Context, goal: Node, depth: int) -> Iterator[tuple[str, Node]]:
    """Goals that each imply this one."""
    if goal.op not in (*ORDERS, "eq"):
        return
    reader = context.reader
    left, right = goal.args[::-1] if goal.op in ("lt", "le") else goal.args
    if not isinstance(reader.value(left), Poly) or not isinstance(reader.value(right), Poly):
        if goal.op == "eq" and isinstance(value := reader.value(left), Term) and value.type.kind == "set":
            yield "both inclusions", node("and", node("subset", left, right), node("subset", right, left))
        return
    op, gap = {"lt": "gt", "le": "ge"}.get(goal.op, goal.op), reader.number(minus(left, right))
    with suppress(Unsupported):
        if pointwise := _under_mean(context, gap):
            yield "comparison for each outcome", node("always", node(op, pointwise, num(0)))
    for total in dict.fromkeys(tuple(polys(atom)[:2]) for atom in gap.atoms if atom.text == "range"):
        if termwise := _under_sum(context, op, gap, *total):
            yield "comparison of terms", termwise
    yield from (("induction", reduction) for reduction in by_induction(context, goal))
    if depth < 2:
        yield from (("sign of a derivative", reduction) for reduction in by_derivative(context, op, gap))


def _linear_in(gap: Poly, bodies: dict[Term, Node], share: Node) -> Node | None:
    """The gap with some atoms replaced by their bodies, and `share` times all else. None if it is not linear in them."""
    parts = []
    for monomial, c in gap:
        chosen = [(atom, power) for atom, power in monomial if atom in bodies]
        if [power for _, power in chosen] not in ([], [1]):
            return None
        rest = single([factor for factor in monomial if factor not in chosen], c)
        parts.append(node("mul", tree(rest), bodies[chosen[0][0]] if chosen else share))
    return node("add", *parts)


def _under_mean(context: Context, gap: Poly) -> Node | None:
    """A random variable whose mean is the gap."""
    if gap.free & context.reader.table.random:
        return None
    means = {atom: tree(atom.args[0]) for atom in gap.atoms if atom.op in ("expect", "prob")}
    bodies = {atom: node("indicator", body) if atom.op == "prob" else body for atom, body in means.items()}
    lone_bound = [atom.op for atom in means] == ["prob"] and len(gap.atoms) > 1
    return _linear_in(gap, bodies, num(1)) if bodies and not lone_bound else None


def _under_sum(context: Context, op: str, gap: Poly, lower: Poly, upper: Poly) -> Node | None:
    index = context.reader.table.fresh("j", INTEGER)
    bodies = {
        atom: substitute(tree(atom.args[3]), {terms(terms(atom)[0])[0].text: sym(index)})
        for atom in gap.atoms
        if atom.text == "range" and polys(atom)[:2] == [lower, upper]
    }
    term = _linear_in(gap, bodies, node("div", num(1), tree(upper.minus(lower).plus(ONE))))
    inside = [node("le", tree(lower), sym(index)), node("le", sym(index), tree(upper))]
    return term and node("and", node("le", tree(lower), tree(upper)), forall([index], inside, node(op, term, num(0))))


def _orders(context: Context, goal: Node) -> Iterator[Node]:
    """The orders that hold outcome by outcome between a probability or a mean of the goal and another in play."""
    own = [atom for atom in atoms_of([context.reader.holds(goal)]) if atom.op in ("prob", "expect")]
    others = [*own, *atoms_of(context.clauses)[::-1]]
    for k, atom in enumerate(own):
        partners = [other for other in dict.fromkeys(others) if other.op == atom.op and other not in own[: k + 1]]
        for other in partners[:MAX_PARTNERS]:
            for side in [lift(other), *[ONE.minus(lift(other))] * (atom.op == "prob")]:
                for gap in (lift(atom).minus(side), side.minus(lift(atom))):
                    pointwise = _under_mean(context, gap)
                    if pointwise and shows(context.general, node("ge", pointwise, num(0)), MAX_DEPTH, GLANCE):
                        yield node("ge", tree(gap), num(0))
