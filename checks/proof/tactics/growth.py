"""Inequalities that hold at a starting point and are kept from there on: by induction, or by a derivative's sign."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from checks.language.notation import INTEGER, REAL
from checks.language.tree import Node, conjuncts, node, num, rewrite, substitute, sym
from checks.proof.algebra.terms import Poly, Untranslatable, tree
from checks.proof.solver.context import Context
from checks.proof.solver.problem import atoms_of
from checks.proof.translation.binding import bounds, forall, minus
from checks.proof.translation.derivatives import differentiate

TRANSCENDENTAL = frozenset({"exp", "log", "pow", "sin", "cos", "arctan", "Phi"})
MAX_STARTS = 4


def by_induction(context: Context, goal: Node) -> Iterator[Node]:
    """On the integer that a sum or a product of the goal runs up to, from the least value that it can take."""
    table = context.reader.table
    series = [part for part in goal.walk() if part.op in ("sum", "prod") and len(part.bound) == 1]
    tops = [top for part in series if (top := bounds(part.bound[0], conjuncts(part.args[1]))[1])]
    for name in sorted({name for top in tops for name in top.free & goal.free - table.random}):
        dimension = any(sym(name) in table.type(other).shape for other in goal.free)
        if table.type(name).kind != "integer" or dimension or any(name in part.args[2].free for part in series):
            continue
        start = next((k for k in (2, 1, 0) if context.entails(node("ge", sym(name), num(k)))), None)
        if start is None:
            continue
        step = sym(table.fresh(name, INTEGER))
        following = node("add", step, num(1))
        with suppress(Untranslatable):
            peeled = substitute(rewrite(goal, partial(_peeled, context, name, step, start)), {name: following})
            inside = [node("le", num(start), step), node("le", following, sym(name)), substitute(goal, {name: step})]
            yield node("and", substitute(goal, {name: num(start)}), forall([step.text], inside, peeled))


def _peeled(context: Context, name: str, step: Node, start: int, part: Node) -> Node:
    """A series that runs up to `name`, as the series up to `step` and one more term."""
    if part.op not in ("sum", "prod") or name not in part.free:
        return part
    lower, upper, rest = bounds(part.bound[0], conjuncts(part.args[1]))
    if not lower or not upper or rest or len(part.bound) > 1:
        raise Untranslatable("the range is not of a plain form")
    first, offset = (context.reader.number(end).number for end in (lower, minus(upper, sym(name))))
    if offset is None or first is None or offset % 1 or first % 1 or start + offset < first - 1:
        raise Untranslatable("the range is not of a plain form")
    last = substitute(part.args[2], {part.bound[0]: upper})
    return node("add" if part.op == "sum" else "mul", substitute(part, {name: step}), last)


def by_derivative(context: Context, op: str, gap: Poly) -> Iterator[Node]:
    """The gap has its sign at a starting point, is defined from there to the point in hand, and does not fall."""
    reader, zero = context.reader, num(0)
    curved = [atom for atom in atoms_of([reader.scalars.compare("ge", gap)]) if atom.op in TRANSCENDENTAL]
    body = tree(gap)
    for name in sorted(frozenset().union(*(atom.free for atom in curved))):
        x, slope = sym(name), differentiate(body, name)
        if slope is None or reader.table.type(name).kind not in ("real", "integer"):
            continue
        between = reader.table.fresh(name, REAL)
        others = [tree(atom) for atom in gap.atoms if atom.op == "sym" and atom.text != name]
        for start in [zero, num(1), *others][:MAX_STARTS]:
            with suppress(Untranslatable):
                first = substitute(body, {name: start})
                if reader.number(first) and not context.entails(node(op if op == "eq" else "ge", first, zero)):
                    continue
                parts = [node("eq" if op == "eq" else "ge", first, zero)]
                parts += [node("or", node("gt", first, zero), node("ne", x, start))] * (op == "gt")
                value, rate = (substitute(part, {name: sym(between)}) for part in (body, slope))
                for low, high, rise in ((start, x, rate), (x, start, node("neg", rate))):
                    if not context.entails(node("ge", low, high)):
                        inside = [node("lt", low, sym(between)), node("lt", sym(between), high)]
                        parts.append(
                            forall([between], inside, node("and", node("eq", value, value), node(op, rise, zero)))
                        )
                yield node("and", *parts)
