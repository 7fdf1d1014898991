"""Equal arguments give equal atoms. Stating this for each pair leaves z3 with nothing but arithmetic."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations as pairs

from checks.language.tree import BINDERS
from checks.proof.algebra.terms import ZERO, Combination, Poly, Term, Value, lift, split, terms
from checks.proof.solver.problem import ARITHMETIC, Encoding
from checks.proof.translation.binding import OVER_OUTCOMES


def congruences(problem: Encoding) -> Iterator[Term]:
    table, congruence = problem.table, _Congruence(problem)
    for a, b in pairs([atom for atom in problem.atoms if atom.args and atom.op not in ARITHMETIC], 2):
        if a.op == b.op and (condition := congruence.equal(a, b, frozenset())) != table.false:
            same = table.iff(a, b) if a.type.kind == "boolean" else problem.compared("eq", lift(a), lift(b))
            yield table.implies(condition, same)


class _Congruence:
    def __init__(self, problem: Encoding) -> None:
        self.reader, self.table = problem.reader, problem.table
        self.zeros = frozenset(atom for atom in problem.atoms if atom.op == "zero")
        self.stated = {
            atom.args[1:]: atom
            for atom in problem.atoms
            if atom.op == "apply" and atom.type.kind == "boolean" and terms(atom)[0].text == "eq"
        }
        self.known = self.reader.congruent.setdefault(self.zeros.union(self.stated.values()), {})

    def equal(self, a: Value, b: Value, hidden: frozenset[str]) -> Term:
        """A condition under which two values are equal, whatever the `hidden` symbols are."""
        if a == b:
            return self.table.true
        condition = self.known.get((a, b, hidden))
        if condition is None:
            condition = self.known[a, b, hidden] = self._equal(a, b, hidden)
        return condition

    def _equal(self, a: Value, b: Value, hidden: frozenset[str]) -> Term:
        reader, table = self.reader, self.table
        visible = not (a.free | b.free) & hidden
        if isinstance(a, Poly) and isinstance(b, Poly):
            if visible:
                return table.every([reader.scalars.proper(a, b), reader.scalars.compare("eq", a.minus(b))])
            return self._matched(split(a, hidden), split(b, hidden), hidden)
        if isinstance(a, Combination) and isinstance(b, Combination) and a.kind == b.kind:
            options = [self._matched(dict(a.parts), dict(b.parts), hidden)]
            if visible and self.zeros and (zero := reader.arrays.vanishes(reader.arrays.subtract(a, b))) in self.zeros:
                options.append(table.every([reader.scalars.proper(*(c for _, c in a.parts + b.parts)), zero]))
            return table.some(options)
        if not isinstance(a, Term) or not isinstance(b, Term):
            return table.false
        options = [self.stated[pair] for pair in ((a, b), (b, a)) if visible and pair in self.stated]
        if (a.op, a.text, len(a.args)) == (b.op, b.text, len(b.args)):
            hidden |= a.args[0].free if a.op in BINDERS else table.random if a.op in OVER_OUTCOMES else frozenset()
            options.append(self._all(zip(a.args, b.args, strict=True), hidden))
        return table.some(options)

    def _all(self, values: Iterable[tuple[Value, Value]], hidden: frozenset[str]) -> Term:
        conditions = []
        for a, b in values:
            conditions.append(self.equal(a, b, hidden))
            if conditions[-1] == self.table.false:
                break
        return self.table.every(conditions)

    def _matched(self, left: Mapping, right: Mapping, hidden: frozenset[str]) -> Term:
        """Two sums of products are equal if their coefficients are, once the products that differ are paired off."""
        table, both = self.table, {**left, **right}
        own = [[key for key in one if key and key not in other] for one, other in ((left, right), (right, left))]
        common = self._all(((left.get(k, ZERO), right.get(k, ZERO)) for k in both if k not in own[0] + own[1]), hidden)
        if common == table.false:
            return common
        options = [self._all(((both[key], ZERO) for key in own[0] + own[1]), hidden)]
        if [[k for _, k in key] for key in own[0]] == [[k for _, k in key] for key in own[1]]:
            factors = [(x, y) for u, v in zip(*own, strict=True) for (x, _), (y, _) in zip(u, v, strict=True)]
            options.append(self._all([*factors, *((left[u], right[v]) for u, v in zip(*own, strict=True))], hidden))
        return table.every([common, table.some(options)])
