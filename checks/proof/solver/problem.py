"""The formulas of one question to z3, and the atoms that are in play in them."""

from collections.abc import Iterable, Sequence

from checks.language.notation import BOOLEAN
from checks.proof.algebra.terms import (
    COMPARISONS,
    ZERO,
    Poly,
    Term,
    Value,
    literals,
)
from checks.proof.translation.reader import Reader

# Atoms whose axioms determine them, or order them, so that they need no congruence.
ARITHMETIC = frozenset({"group", "abs", "max", "min", "indicator", "exp", "log", "floor"})


def atoms_of(formulas: Iterable[Term]) -> list[Term]:
    """The boolean and numeric atoms, with those inside arithmetic atoms."""
    found: dict[Term, None] = {}

    def visit(value: Value) -> None:
        if isinstance(value, Poly):
            for atom in value.atoms:
                if atom not in found:
                    found[atom] = None
                    for arg in atom.args if atom.op in ARITHMETIC or atom.op == "pow" else ():
                        visit(arg)
        elif isinstance(value, Term):
            for literal, _ in literals(value):
                if literal.op in COMPARISONS:
                    visit(literal.args[0])
                else:
                    found[literal] = None

    for formula in formulas:
        visit(formula)
    return list(found)


class Encoding:
    def __init__(self, reader: Reader, formulas: Sequence[Term]) -> None:
        self.reader, self.table = reader, reader.table
        self.formulas = list(formulas)
        self.atoms = atoms_of(formulas)
        self.present = set(self.atoms)

    def extend(self, axioms: Iterable[Term]) -> None:
        new = list(axioms)
        self.formulas += new
        self.atoms += [atom for atom in atoms_of(new) if atom not in self.present]
        self.present = set(self.atoms)

    def compared(self, op: str, left: Poly, right: Poly = ZERO) -> Term:
        return self.reader.scalars.compare(op, left.minus(right))

    def raw(self, op: str, poly: Poly) -> Term:
        """A comparison that is kept even if the reader knows its answer."""
        return self.table.term(op, self.reader.scalars.cleared(poly), type=BOOLEAN)

    def where(self, values: Iterable[Poly], *claims: Term) -> Term:
        """The claims, wherever the values are defined."""
        return self.table.implies(self.reader.scalars.proper(*values), self.table.every(claims))

    def covers(self, *values: Poly) -> bool:
        return all(self.present.issuperset(value.atoms) for value in values)
