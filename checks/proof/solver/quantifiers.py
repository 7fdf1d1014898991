"""Replaces quantifiers by instances: a new symbol where one may fail, and the terms in play where one may hold."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, product

from checks.language.tree import Node, conjuncts, node, substitute, sym
from checks.proof.algebra.terms import Combination, Poly, Term, Untranslatable, Value, literals, stem
from checks.proof.solver.problem import atoms_of
from checks.proof.translation.binding import forall, instantiate
from checks.proof.translation.reader import Reader

ROUNDS = 3
MAX_CANDIDATES = 8
MAX_INSTANCES = 25

# A formula that holds for all values of the named symbols.
Schema = tuple[Node, tuple[str, ...]]


def opened(binder: Node, reader: Reader) -> tuple[list[str], Node, Node]:
    """New symbols for a quantifier's variables, and its condition and body at them."""
    table = reader.table
    names = [table.fresh(name, table.type(name)) for name in binder.bound]
    values = dict(zip(binder.bound, map(sym, names), strict=True))
    return names, substitute(binder.args[1], values), substitute(binder.args[2], values)


def _quantifiers(formulas: Sequence[Term], positive: bool) -> list[Term]:
    signed = (pair for formula in formulas for pair in literals(formula))
    return list(dict.fromkeys(atom for atom, sign in signed if atom.op == "forall" and sign == positive))


class Instances:
    def __init__(self, reader: Reader, goal: Node, facts: Sequence[Node], arbitrary: Sequence[str], wide: bool) -> None:
        """`arbitrary` names the symbols that stand for the variables of the goal's quantifiers.

        Unless `wide`, only the goal supplies terms, and only its quantifiers get new symbols.
        """
        self.reader, self.table, self.wide = reader, reader.table, wide
        self.trees = [goal, *facts] if wide else [goal]
        self.arbitrary = list(arbitrary)
        self.found: dict[Term, None] = {}
        self._done: set[tuple[Term | Node, tuple[Node, ...]]] = set()

    def of(self, denial: Term, clauses: Sequence[Term], schemas: Sequence[Schema]) -> list[Term]:
        sources = [denial, *clauses] if self.wide else [denial]
        for _ in range(ROUNDS):
            known = len(self.found)
            for atom in atoms_of([denial, *clauses, *self.found]):
                if atom.op in ("sup", "inf") and self._new(atom):
                    self._add(self.table.true, _extremal(self.reader.origins[atom]))
            for atom in _quantifiers([*sources, *self.found] if self.wide else sources, positive=False):
                if self._new(atom):
                    sources.append(self._witness(atom))
            assumed = _quantifiers([denial, *clauses, *self.found], positive=True)
            ground = list(dict.fromkeys(self._ground())) if assumed or schemas else []
            for atom in assumed:
                origin = self.reader.origins[atom]
                options = [self._candidates(name, ground) for name in origin.bound]
                self._instances(atom, node("wherever", *origin.args[1:]), origin.bound, options)
            for formula, names in schemas:
                options = [[*self._namesakes(name, ground), sym(name)] for name in names]
                self._instances(self.table.true, formula, names, options)
            if len(self.found) == known:
                break
        return list(self.found)

    def _new(self, source: Term | Node, *values: Node) -> bool:
        seen = (source, values) in self._done
        self._done.add((source, values))
        return not seen

    def _add(self, guard: Term, formula: Node) -> Term:
        instance = self.table.implies(guard, self.reader.holds(formula))
        self.found[instance] = None
        self.trees += [formula] * self.wide
        return instance

    def _witness(self, atom: Term) -> Term:
        """The symbols never leave the problem, so the next problem can use the same ones."""
        origin = self.reader.origins[atom]
        if origin not in self.table.witnesses:
            self.table.witnesses[origin] = opened(origin, self.reader)
        names, condition, body = self.table.witnesses[origin]
        self.arbitrary += names
        self.trees += [condition, body]
        return self._add(self.table.negate(atom), node("unless", node("wherever", condition, body)))

    def _instances(self, guard: Term, body: Node, names: Sequence[str], options: list[list[Node]]) -> None:
        for values in islice(product(*options), MAX_INSTANCES):
            if self._new(body, *values):
                with suppress(Untranslatable):
                    instance = instantiate(body, dict(zip(names, values, strict=True)), self.table)
                    defined = [condition for value in values for condition in self.reader.domain(value)]
                    self._add(guard, node("wherever", node("and", *defined), instance))

    def _ground(self) -> Iterator[Node]:
        """Arguments, indices and members that mention no bound symbol."""
        for tree in self.trees:
            free, stack = tree.free, [tree]
            while stack:
                part = stack.pop()
                stack += reversed(part.args)
                member = part.op == "in" and part.args[1].op not in ("domain", "space")
                terms = part.args[:1] if member else part.args[1:] if part.op in ("apply", "index") else ()
                yield from (term for term in terms if term.free <= free)

    def _namesakes(self, name: str, ground: list[Node]) -> list[Node]:
        indices = ground if self.table.type(name).kind == "integer" else []
        same = [sym(other) for other in self.arbitrary if stem(other) == stem(name)]
        return self._fitting(name, [*same, *indices])

    def _candidates(self, name: str, ground: list[Node]) -> list[Node]:
        symbols = [sym(other) for other in sorted(self.trees[0].free)]
        same = [sym(other) for other in [*self.arbitrary, *sorted(self.trees[0].free)] if stem(other) == stem(name)]
        return self._fitting(name, [*same, *map(sym, self.arbitrary), *ground]) or self._fitting(name, symbols)

    def _fitting(self, name: str, terms: list[Node]) -> list[Node]:
        distinct: dict[Value, Node] = {}
        for term in dict.fromkeys(terms):
            with suppress(Untranslatable):
                if self._fits(name, term):
                    distinct.setdefault(self.reader.value(term), term)
        return list(distinct.values())[:MAX_CANDIDATES]

    def _fits(self, name: str, term: Node) -> bool:
        reader, kind = self.reader, self.table.type(name).kind
        value, model = reader.value(term), reader.value(sym(name))
        if isinstance(value, Poly):
            return kind == "real" or (kind == "integer" and reader.scalars.is_integer(value))
        if isinstance(value, Combination) and isinstance(model, Combination):
            sizes = zip(value.shape, model.shape, strict=True)
            return value.kind == kind and all(wanted in (None, size) or size is None for size, wanted in sizes)
        return isinstance(value, Term) and value.type.kind == kind


def _extremal(extremum: Node) -> Node:
    """A supremum bounds its terms, and one over finitely many indices is one of them."""
    names, conditions, body = list(extremum.bound), conjuncts(extremum.args[1]), extremum.args[2]
    bound = forall(names, conditions, node("le" if extremum.op == "sup" else "ge", body, extremum))
    reached = node("exists", *extremum.args[:2], node("eq", body, extremum))
    return node(
        "wherever", node("eq", extremum, extremum), node("and", bound, *[reached] * (extremum.text == "attained"))
    )
