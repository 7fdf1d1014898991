"""Asks z3 whether formulas contradict each other, as polynomial arithmetic over the reals."""

from collections.abc import Sequence
from functools import cached_property
from math import lcm

import z3

from checks.proof.algebra.terms import COMPARISONS, Poly, Rational, Term, literals, polys, terms

# The clock only ends a call in which z3 stops counting its work.
BACKSTOP_MS = 4000


def script(formulas: Sequence[Term]) -> str:
    """SMT-LIB, in which an atom with fractional exponents is a power of a nonnegative variable."""
    found = dict.fromkeys(literal for formula in formulas for literal, _ in literals(formula))
    roots: dict[Term, int] = {}
    for literal in found:
        for monomial, _ in polys(literal)[0] if literal.op in COMPARISONS else ():
            for atom, power in monomial:
                atom = terms(atom)[0] if atom.op == "whole" else atom
                roots[atom] = lcm(roots.get(atom, 1), power.denominator)
    # Names go by order of appearance, so that equal problems have equal scripts.
    names = {atom: f"x{k}" for k, atom in enumerate([*roots, *(x for x in found if x.op not in COMPARISONS)])}

    def number(value: Rational) -> str:
        text = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)" if value.denominator > 1 else f"{abs(value)}.0"
        return f"(- {text})" if value < 0 else text

    def polynomial(poly: Poly) -> str:
        products = []
        for monomial, c in poly:
            factors = [number(c)]
            for atom, power in monomial:
                assert power > 0
                atom = terms(atom)[0] if atom.op == "whole" else atom
                factors += [names[atom]] * int(power * roots[atom])
            products.append(f"(* {' '.join(factors)})" if monomial else factors[0])
        return f"(+ 0.0 {' '.join(products)})" if products else "0.0"

    def proposition(formula: Term) -> str:
        if formula.op in COMPARISONS:
            return f"({ {'gt': '>', 'ge': '>=', 'eq': '='}[formula.op] } {polynomial(polys(formula)[0])} 0.0)"
        if formula.op not in ("and", "or", "not"):
            return names[formula]
        parts = " ".join(map(proposition, terms(formula)))
        return f"({formula.op} {parts})" if parts else "true" if formula.op == "and" else "false"

    lines = [f"(declare-const {name} {'Real' if atom in roots else 'Bool'})" for atom, name in names.items()]
    lines += [f"(assert (>= {names[atom]} 0.0))" for atom, degree in roots.items() if degree > 1]
    return "\n".join([*lines, *(f"(assert {proposition(formula)})" for formula in formulas)])


class Exhausted(Exception):
    """The proof has used all the work that it is allowed."""


class Solver:
    """`work` is what is left of the budget, in z3's own units."""

    def __init__(self, work: int) -> None:
        self.work = work
        self._answers: dict[tuple[str, str, int], bool | None] = {}

    @cached_property
    def _context(self) -> z3.Context:
        return z3.Context()

    def spend(self, work: int) -> None:
        if self.work <= 0:
            raise Exhausted
        self.work -= work

    def refutes(self, problem: str, tactic: str, limit: int) -> bool | None:
        """True if the problem has no solution, False if it has one, and None if z3 cannot tell within the limit."""
        key = (problem, tactic, limit)
        if key not in self._answers:
            solver = z3.Tactic("smt" if tactic == "smt" else "qfnra-nlsat", self._context).solver()
            solver.set(rlimit=limit, timeout=BACKSTOP_MS)
            solver.from_string(problem)
            answer = solver.check()
            self._answers[key] = None if answer == z3.unknown else answer == z3.unsat
            self.work -= limit if answer == z3.unknown else 0
        return self._answers[key]
