"""Equal arguments give equal atoms. Stating this for each pair leaves z3 with nothing but arithmetic."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations as pairs

from checks.language.notation import BOOLEAN
from checks.language.tree import BINDERS
from checks.proof.problem import ARITHMETIC, Problem
from checks.proof.terms import (
    AVERAGES,
    ZERO,
    Combination,
    Poly,
    Term,
    Value,
    lift,
    split,
)


def congruences(problem: Problem) -> Iterator[Term]:
    for a, b in pairs(problem.atoms, 2):
        if (
            a.op == b.op
            and a.op not in ARITHMETIC
            and (condition := _congruent(problem, a, b, frozenset())) != problem.table.false
        ):
            same = problem.table.iff(a, b) if a.type.kind == "boolean" else problem.compared("eq", lift(a), lift(b))
            yield problem.table.implies(condition, same)


def _equal(problem: Problem, a: Value, b: Value, hidden: frozenset[str]) -> Term:
    """A condition under which two values are equal, whatever the `hidden` symbols are."""
    table = problem.table
    if a == b:
        return table.true
    visible = not (a.free | b.free) & hidden
    if isinstance(a, Poly) and isinstance(b, Poly):
        if visible:
            return table.every([problem.reader.proper(a, b), problem.compared("eq", a, b)])
        return _matched(problem, split(a, hidden), split(b, hidden), hidden)
    if isinstance(a, Combination) and isinstance(b, Combination) and a.kind == b.kind:
        options = [_matched(problem, dict(a.parts), dict(b.parts), hidden)]
        if visible and (zero := problem.reader.vanishes(problem.reader.subtract(a, b))) in problem.present:
            options.append(table.every([problem.reader.proper(*(c for _, c in a.parts + b.parts)), zero]))
        return table.some(options)
    if not isinstance(a, Term) or not isinstance(b, Term):
        return table.false
    stated = [table.term("apply", table.term("sym", text="eq"), x, y, type=BOOLEAN) for x, y in ((a, b), (b, a))]
    return table.some(
        [_congruent(problem, a, b, hidden), *(atom for atom in stated if visible and atom in problem.present)]
    )


def _congruent(problem: Problem, a: Term, b: Term, hidden: frozenset[str]) -> Term:
    if (a.op, a.text, len(a.args)) != (b.op, b.text, len(b.args)):
        return problem.table.false
    hidden |= a.args[0].free if a.op in BINDERS else problem.table.random if a.op in AVERAGES else frozenset()
    return _all_equal(problem, zip(a.args, b.args, strict=True), hidden)


def _matched(problem: Problem, left: Mapping, right: Mapping, hidden: frozenset[str]) -> Term:
    """Two sums of products are equal if their coefficients are, once the products that differ are paired off."""
    table = problem.table
    own = [[key for key in one if key and key not in other] for one, other in ((left, right), (right, left))]
    shared = [key for key in {**left, **right} if key not in own[0] + own[1]]
    common = table.every(_equal(problem, left.get(key, ZERO), right.get(key, ZERO), hidden) for key in shared)
    if common == table.false or not own[0] + own[1]:
        return common
    options = [table.every(_equal(problem, {**left, **right}[key], ZERO, hidden) for key in own[0] + own[1])]
    if [[k for _, k in key] for key in own[0]] == [[k for _, k in key] for key in own[1]]:
        factors = [(x, y) for u, v in zip(*own, strict=True) for (x, _), (y, _) in zip(u, v, strict=True)]
        parts = [*factors, *((left[u], right[v]) for u, v in zip(*own, strict=True))]
        options.append(_all_equal(problem, parts, hidden))
    return table.every([common, table.some(options)])


def _all_equal(problem: Problem, values: Iterable[tuple[Value, Value]], hidden: frozenset[str]) -> Term:
    conditions = []
    for a, b in values:
        conditions.append(_equal(problem, a, b, hidden))
        if conditions[-1] == problem.table.false:
            break
    return problem.table.every(conditions)
