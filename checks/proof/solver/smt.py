"""Asks z3 whether formulas contradict each other, as polynomial arithmetic over the reals."""

from collections.abc import Callable, Sequence
from functools import cached_property
from math import lcm

import z3

from checks.proof.algebra.scalars import POSITIVE
from checks.proof.algebra.terms import COMPARISONS, Monomial, Poly, Rational, Term, literals, polys, single, terms

# The clock only ends a call in which z3 stops counting its work.
BACKSTOP_MS = 4000


def linear_script(formulas: Sequence[Term], sign: Callable[[Poly], int]) -> str:
    """A weaker problem, in which each monomial is a variable that keeps nothing but its sign."""
    found = dict.fromkeys(literal for formula in formulas for literal, _ in literals(formula))
    monomials = dict.fromkeys(m for x in found if x.op in COMPARISONS for m, _ in polys(x)[0] if m)
    names = {monomial: f"m{k}" for k, monomial in enumerate(monomials)}
    lines = [f"(declare-const {name} Real)" for name in names.values()]
    for monomial, name in names.items():
        if known := sign(single(monomial)):
            lines.append(f"(assert ({'>' if known == POSITIVE else '>='} {name} 0.0))")
    return _asserted(lines, formulas, lambda monomial: [names[monomial]] if monomial else [])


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
    names = {atom: f"x{k}" for k, atom in enumerate(roots)}

    def factors(monomial: Monomial) -> list[str]:
        assert all(power > 0 for _, power in monomial)
        powers = ((terms(atom)[0] if atom.op == "whole" else atom, power) for atom, power in monomial)
        return [name for atom, power in powers for name in [names[atom]] * int(power * roots[atom])]

    lines = [f"(declare-const {name} Real)" for name in names.values()]
    lines += [f"(assert (>= {names[atom]} 0.0))" for atom, degree in roots.items() if degree > 1]
    return _asserted(lines, formulas, factors)


def _asserted(declarations: list[str], formulas: Sequence[Term], factors: Callable[[Monomial], list[str]]) -> str:
    names: dict[Term, str] = {}

    def number(value: Rational) -> str:
        text = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)" if value.denominator > 1 else f"{abs(value)}.0"
        return f"(- {text})" if value < 0 else text

    def polynomial(poly: Poly) -> str:
        products = [f"(* {number(c)} {' '.join(factors(m))})" if m else number(c) for m, c in poly]
        return f"(+ 0.0 {' '.join(products)})" if products else "0.0"

    def proposition(formula: Term) -> str:
        if formula.op in COMPARISONS:
            return f"({ {'gt': '>', 'ge': '>=', 'eq': '='}[formula.op] } {polynomial(polys(formula)[0])} 0.0)"
        if formula.op not in ("and", "or", "not"):
            return names.setdefault(formula, f"p{len(names)}")
        parts = " ".join(map(proposition, terms(formula)))
        return f"({formula.op} {parts})" if parts else "true" if formula.op == "and" else "false"

    assertions = [f"(assert {proposition(formula)})" for formula in formulas]
    return "\n".join([*declarations, *(f"(declare-const {name} Bool)" for name in names.values()), *assertions])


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
