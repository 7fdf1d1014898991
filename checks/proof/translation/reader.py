"""What ties the translation together: it remembers results, and holds all that sharpens the normal form."""

from __future__ import annotations

from functools import partial

from checks.language.notation import REAL, Type
from checks.language.tree import Node
from checks.proof.algebra.arrays import Arrays
from checks.proof.algebra.scalars import UNKNOWN, Scalars
from checks.proof.algebra.terms import Combination, Poly, Rational, Term, TermTable, Untranslatable, Value, lift
from checks.proof.translation import binders, domains, expressions, propositions
from checks.proof.translation.assumed import Assumed


class Reader:
    """The rules are functions in the modules beside this one, and reach each other through its five readings.

    `definitions` replace atoms by trees, `origins` keep the tree that each binder was read from, and `weights` say
    which moments of an atom are finite.
    """

    def __init__(self, table: TermTable, assumed: Assumed, scalars: Scalars | None = None) -> None:
        self.table, self.assumed = table, assumed
        self.scalars = scalars or Scalars(table)
        self.arrays = Arrays(self.scalars, self.number, partial(binders.summed_inner, self))
        self.definitions: dict[Term, Node] = {}
        self.origins: dict[Term, Node] = {}
        self.weights: dict[Term, Rational] = {}
        self.congruent: dict[frozenset[Term], dict[tuple[Value, Value, frozenset[str]], Term]] = {}
        self._values: dict[Node, Value] = {}
        self._formulas: dict[tuple[Node, bool], Term] = {}
        self._domains: dict[Node, list[Node]] = {}
        self._unfolding: list[Term] = []

    def fork(self) -> Reader:
        """A reader that can learn more without this one knowing it."""
        other = Reader(self.table, self.assumed, self.scalars.fork())
        other.arrays.inherit(self.arrays)
        other.definitions, other.origins, other.weights = dict(self.definitions), dict(self.origins), dict(self.weights)
        return other

    def value(self, expression: Node) -> Value:
        result = self._values.get(expression)
        if result is None:
            result = self._values[expression] = expressions.read(self, expression)
        return result

    def number(self, expression: Node) -> Poly:
        result = self.value(expression)
        if not isinstance(result, Poly):
            raise Untranslatable("a number is expected")
        return result

    def array(self, expression: Node) -> Combination:
        result = self.value(expression)
        if not isinstance(result, Combination):
            raise Untranslatable("a vector or a matrix is expected")
        return result

    def holds(self, formula: Node, positive: bool = True) -> Term:
        """That the proposition is defined and true, or defined and false."""
        result = self._formulas.get((formula, positive))
        if result is None:
            result = self._formulas[formula, positive] = propositions.read(self, formula, positive)
        return result

    def domain(self, expression: Node) -> list[Node]:
        """Propositions that together say that the expression is defined, from the inside out."""
        result = self._domains.get(expression)
        if result is None:
            conditions = dict.fromkeys(domains.conditions(self, expression))
            result = self._domains[expression] = [c for c in conditions if self.holds(c) != self.table.true]
        return result

    def wrap(self, term: Term) -> Value:
        """An atom as a value, or what is known to be equal to it."""
        if term in self.definitions and term not in self._unfolding:
            self._unfolding.append(term)
            try:
                return self.value(self.definitions[term])
            finally:
                self._unfolding.pop()
        if term.type.kind in ("vector", "matrix"):
            return self.arrays.letter(term)
        return lift(term) if term.type.kind in ("real", "integer") else term

    def made(self, op: str, *args: Value, text: str = "", type: Type = REAL, sign: int = UNKNOWN) -> Value:
        term = self.table.term(op, *self.arrays.arguments(*args), text=text, type=type)
        self.scalars.atom(op, *term.args, text=text, sign=sign)
        return self.wrap(term)
