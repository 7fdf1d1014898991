"""Shows one goal: takes it apart, asks z3, and then tries the rules for P, E and sums."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from checks.language.notation import INTEGER
from checks.language.tree import MIRRORED, ORDERS, Node, node, num, substitute, sym
from checks.proof.algebra.terms import (
    ONE,
    Combination,
    Poly,
    Term,
    Untranslatable,
    combinations,
    lift,
    polys,
    single,
    terms,
    tree,
)
from checks.proof.solver.context import EFFORT, GLANCE, Context
from checks.proof.solver.problem import atoms_of
from checks.proof.solver.quantifiers import opened
from checks.proof.solver.smt import Exhausted
from checks.proof.tactics.closed_forms import with_closed_forms
from checks.proof.tactics.growth import by_derivative, by_induction
from checks.proof.translation.binding import forall, minus
from checks.proof.translation.propositions import unfolded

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
    except (Unshown, Untranslatable):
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
        if goal.text and any(fact.general for fact in context.facts) and context.entails(goal, GLANCE):
            return ["z3"]
        return show(context.general, args[0], depth, limit)
    if op == "forall":
        names, condition, body = opened(goal, reader)
        context = replace(context, arbitrary=(*context.arbitrary, *names))
        return show(context.assume(condition), body, depth, limit)
    if op in ("implies", "wherever"):
        context = with_domain(context, args[0], depth, limit) if op == "implies" else context
        return show(context.assume(args[0]), args[1], depth, limit)
    if op in ("iff", "subset", "supset"):
        return show(context, unfolded(reader, goal) or goal, depth, limit)
    if op not in ("or", "not", "exists"):
        context = with_domain(context, goal, depth, limit)
    if limit > GLANCE and depth == 0 and (pointwise := _between_means(context, goal)):
        # This is cheap, and spares z3 a long search among atoms that it knows nothing about.
        if context.entails(goal, GLANCE):
            return ["z3"]
        if methods := shows(context, pointwise, MAX_DEPTH, GLANCE):
            return ["comparison for each outcome", *methods]
    if context.entails(goal, limit, wide=False):
        return ["z3"]
    for method, known, reduction in _alternatives(context, goal, depth) if depth < MAX_DEPTH else ():
        if methods := shows(known, reduction, depth + 1, limit):
            return [method, *methods]
    if limit > GLANCE and context.entails(goal, limit, wide=True):
        return ["z3"]
    raise Unshown(goal)


def _alternatives(context: Context, goal: Node, depth: int) -> Iterator[tuple[str, Context, Node]]:
    """Ways to go on, the cheaper first: each a goal that implies this one, or more that is known."""
    difference = _difference(context, goal)
    for method, reduction in _numeric(context, *difference) if difference else _structural(context, goal):
        yield method, context, reduction
    evaluated = with_closed_forms(context, goal)
    # An order between two means is of no use once the goal's own have their values.
    own = _means(evaluated or context, goal) if depth == 0 else []
    if len(own) <= 2 and (orders := list(_orders(context, own))):
        yield "monotonicity", context.assume(*orders), goal
    elif evaluated:
        yield "closed forms", evaluated, goal
    if difference and not evaluated and depth < MAX_DEPTH - 1:
        for reduction in by_induction(context, goal):
            yield "induction", context, reduction
        for reduction in by_derivative(context, difference[0], context.reader.number(minus(*difference[1:]))):
            yield "sign of a derivative", context, reduction


def with_domain(context: Context, formula: Node, depth: int, limit: int) -> Context:
    for condition in context.reader.domain(formula):
        if not shows(context, condition, depth, limit):
            raise Unshown(condition, domain=True)
        context = context.assume(condition)
    return context


def _difference(context: Context, goal: Node) -> tuple[str, Node, Node] | None:
    """A comparison of numbers, as gt, ge or eq."""
    if goal.op not in (*ORDERS, "eq") or not all(isinstance(context.reader.value(side), Poly) for side in goal.args):
        return None
    left, right = goal.args
    return (MIRRORED[goal.op], right, left) if goal.op in ("lt", "le") else (goal.op, left, right)


def _between_means(context: Context, goal: Node) -> Node | None:
    """The comparison for each outcome, if the goal is one between several means."""
    if not (difference := _difference(context, goal)):
        return None
    gap = context.reader.number(minus(*difference[1:]))
    body = _under_mean(context, gap) if sum(atom.op == "expect" for atom in gap.atoms) > 2 else None
    return body and node("always", node(difference[0], body, num(0)))


def _structural(context: Context, goal: Node) -> Iterator[tuple[str, Node]]:
    value = context.reader.value(goal.args[0]) if goal.op == "eq" else None
    if goal.op == "ne" and all(isinstance(context.reader.value(side), Poly) for side in goal.args):
        yield from (("a strict inequality", node(op, *goal.args)) for op in ("gt", "lt"))
    elif isinstance(value, Term) and value.type.kind == "set":
        yield "both inclusions", node("and", node("subset", *goal.args), node("supset", *goal.args))
    elif isinstance(value, Combination):
        cleared = _without_inverse(context, context.reader.array(minus(*goal.args)))
        yield from (("clearing an inverse", equation) for equation in islice(cleared, 1))


def _numeric(context: Context, op: str, left: Node, right: Node) -> Iterator[tuple[str, Node]]:
    reader = context.reader
    gap = reader.number(minus(left, right))
    if pointwise := _under_mean(context, gap):
        yield "comparison for each outcome", node("always", node(op, pointwise, num(0)))
    binders = ("sum", "sup", "inf", "forall")
    componentwise = any(
        x.op in binders and "index" in (part.op for part in tree(x).walk()) for x in (*gap.atoms, *context.clauses)
    )
    for ends in dict.fromkeys(filter(None, (_range(atom, componentwise) for atom in gap.atoms))):
        if termwise := _under_sum(context, op, gap, *ends):
            yield "comparison of terms", termwise
    if op != "eq" and any(k % 1 for monomial, _ in gap for atom, k in monomial if atom.op in ("inner", "group", "sum")):
        squares = [node("pow", side, num(2)) for side in (left, right)]
        if not any(k % 1 for monomial, _ in reader.number(minus(*squares)) for _, k in monomial):
            yield "squaring", node("and", node("ge", left, num(0)), node(op, *squares))


def _without_inverse(context: Context, zero: Combination) -> Iterator[Node]:
    """The equation multiplied by a matrix whose inverse begins or ends one of its words."""
    for end in (0, -1):
        for letter, flipped in (word[end] for word, _ in zero.parts if word):
            if (
                letter.op == "inverse"
                and not flipped
                and context.reader.arrays.invertible(matrix := combinations(letter)[0])
            ):
                yield node("eq", node("mul", *[tree(matrix), tree(zero)][:: end or 1]), num(0))


def _linear_in(gap: Poly, bodies: dict[Term, Node], share: Node) -> Node | None:
    """The gap with some atoms replaced by their bodies, and all else times `share`; None unless linear in them."""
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


def _range(atom: Term, componentwise: bool) -> tuple[Poly, Poly] | None:
    """Where a sum runs. An inner product counts as a sum where components are spoken of."""
    if atom.text == "range":
        return polys(atom)[0], polys(atom)[1]
    if atom.op != "inner" or not componentwise:
        return None
    size = next((vector.shape[0] for vector in combinations(atom)), None)
    return None if size is None else (ONE, size)


def _under_sum(context: Context, op: str, gap: Poly, lower: Poly, upper: Poly) -> Node | None:
    index = context.reader.table.fresh("j", INTEGER)

    def body(atom: Term) -> Node:
        if atom.op == "inner":
            return node("mul", *(node("index", tree(vector), sym(index)) for vector in atom.args))
        return substitute(tree(atom.args[3]), {terms(terms(atom)[0])[0].text: sym(index)})

    bodies = {atom: body(atom) for atom in gap.atoms if _range(atom, True) == (lower, upper)}
    term = _linear_in(gap, bodies, node("div", num(1), tree(upper.minus(lower).plus(ONE))))
    inside = [node("le", tree(lower), sym(index)), node("le", sym(index), tree(upper))]
    return term and node("and", node("le", tree(lower), tree(upper)), forall([index], inside, node(op, term, num(0))))


def _means(context: Context, goal: Node) -> list[Term]:
    return [atom for atom in atoms_of([context.reader.holds(goal)]) if atom.op in ("prob", "expect")]


def _orders(context: Context, own: list[Term]) -> Iterator[Node]:
    """The orders that hold outcome by outcome between a probability or a mean of the goal and another in play."""
    others = [*own, *atoms_of(context.clauses)[::-1]]
    for k, atom in enumerate(own):
        partners = [other for other in dict.fromkeys(others) if other.op == atom.op and other not in own[: k + 1]]
        for other in partners[:MAX_PARTNERS]:
            for side in [lift(other), *[ONE.minus(lift(other))] * (atom.op == "prob")]:
                for gap in (lift(atom).minus(side), side.minus(lift(atom))):
                    pointwise = _under_mean(context, gap)
                    if pointwise and shows(context.general, node("ge", pointwise, num(0)), MAX_DEPTH, GLANCE):
                        yield node("wherever", node("eq", tree(gap), tree(gap)), node("ge", tree(gap), num(0)))


def shown(context: Context, goal: Node, work: int, limit: int = EFFORT, depth: int = 0) -> list[str]:
    """As `show`, within a budget of its own."""
    context.solver.work = work
    try:
        return show(context, goal, depth, limit)
    except Exhausted:
        raise Unshown(goal) from None


def tried(context: Context, goal: Node, work: int, limit: int = EFFORT, depth: int = 0) -> list[str]:
    try:
        return shown(context, goal, work, limit, depth)
    except (Unshown, Untranslatable):
        return []
