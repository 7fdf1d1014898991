"""Replaces means, probabilities, integrals, series and limits by their closed forms."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from checks.language.tree import Node
from checks.proof.context import Context
from checks.proof.integrals import integrate, require
from checks.proof.laws import mean
from checks.proof.learning import learn
from checks.proof.terms import Term, Unsupported, children, tree


def with_closed_forms(context: Context, goal: Node) -> Context | None:
    """A context that knows the closed form of each atom in play that has one; None if none has."""
    found = {}
    for atom in _closable([context.reader.holds(goal), *context.clauses]):
        with suppress(Unsupported):
            value = _closed_form(context.general, atom)
            require(context.general, *context.reader.domain(value))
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
    binder = tree(atom)
    if atom.op == "integral":
        return integrate(context, binder.args[1], binder.bound[0], *binder.args[2:])
    raise Unsupported("no closed form is known")
