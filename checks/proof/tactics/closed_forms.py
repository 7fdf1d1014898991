"""Replaces means, probabilities, integrals, series and limits by their closed forms."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from checks.language.tree import Node, node, num
from checks.proof.algebra.terms import Term, Untranslatable, children, terms, tree
from checks.proof.calculus.integrals import by_antiderivative, integrate
from checks.proof.calculus.limits import limit, series
from checks.proof.probability.means import mean
from checks.proof.solver.context import Context
from checks.proof.translation.binders import is_abstract
from checks.proof.translation.binding import INFINITY, NEGATIVE_INFINITY
from checks.proof.translation.learning import learn


def with_closed_forms(context: Context, goal: Node) -> Context | None:
    """A context that knows the closed form of each atom in play that has one; None if none has."""
    found = {}
    for atom in _closable([context.reader.holds(goal), *context.clauses]):
        with suppress(Untranslatable):
            value = _closed_form(context.general, atom)
            context.general.require(*context.reader.domain(value))
            found[atom] = value
    if not found:
        return None
    reader = context.reader.fork()
    reader.definitions.update(found)
    known = [fact.formula for fact in context.general.facts]
    return replace(context, reader=learn(reader, known, known))


def _closable(formulas: Iterable[Term]) -> list[Term]:
    seen: dict[Term, None] = {}
    stack = list(formulas)
    while stack:
        if (term := stack.pop()) not in seen:
            seen[term] = None
            stack += children(term)
    return [term for term in seen if term.op in ("expect", "prob", "integral", "sum", "limit")]


def _closed_form(context: Context, atom: Term) -> Node:
    if atom.op in ("expect", "prob"):
        return mean(context, atom)
    binder = context.reader.origins.get(atom)
    if binder is None:
        raise Untranslatable("a finite sum is left to induction")
    if any(is_abstract(child, terms(atom)[0].free) for child in children(atom)):
        raise Untranslatable("a function with no formula has no closed form")
    if atom.op == "limit":
        return limit(context, binder.args[1], binder.bound[0], binder.args[2], binder.text)
    if atom.op == "sum":
        return series(context, binder)
    binder = tree(atom)
    with suppress(Untranslatable):
        return integrate(context, binder.args[1], binder.bound[0], *map(_end, binder.args[2:]))
    return by_antiderivative(context, binder.args[1], binder.bound[0], *map(_end, binder.args[2:]))


def _end(end: Node) -> Node:
    if INFINITY not in end.walk() or end == INFINITY:
        return end
    if end != node("mul", num(-1), INFINITY):
        raise Untranslatable("an end of an integral is computed from infinity")
    return NEGATIVE_INFINITY
