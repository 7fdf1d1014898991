"""The normal forms that the prover computes with, and their way back to trees.

A number is a `Poly` in atoms, a vector or matrix is a `Combination` of words in atoms, and all else is a `Term`.
Formulas are terms too, in negation normal form: and, or, not, and gt, ge, eq of a polynomial against zero.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import gcd, lcm

from checks.language.notation import BOOLEAN, REAL, Type
from checks.language.tree import BINDERS, Node, node, num

Rational = int | Fraction
COMPARISONS = frozenset({"gt", "ge", "eq"})
# These range over all outcomes, and so bind the random symbols.
AVERAGES = frozenset({"prob", "expect", "always", "sim", "independent", "property"})


class Untranslatable(Exception):
    """A formula that the prover has no sound reading of."""


class Term(int):
    """An interned atom. It is its own serial number, so that order and hashes are cheap and repeat from run to run."""

    op: str
    text: str
    args: tuple[Value, ...]
    type: Type
    free: frozenset[str]

    def __repr__(self) -> str:
        return repr(tree(self))


Monomial = tuple[tuple[Term, Rational], ...]
# A letter is a vector or matrix atom, and whether it is transposed.
Word = tuple[tuple[Term, bool], ...]


def rational(value: Rational) -> Rational:
    return value.numerator if value.denominator == 1 else value


class Poly(tuple[tuple[Monomial, Rational], ...]):
    """A sum of monomials with rational coefficients and rational exponents, in order."""

    @staticmethod
    def of(parts: Iterable[tuple[Monomial, Rational]]) -> Poly:
        total: dict[Monomial, Rational] = {}
        for monomial, coefficient in parts:
            total[monomial] = total.get(monomial, 0) + coefficient
        return Poly(sorted((monomial, rational(c)) for monomial, c in total.items() if c))

    def plus(self, *others: Poly) -> Poly:
        return Poly.of(part for poly in (self, *others) for part in poly)

    def minus(self, other: Poly) -> Poly:
        return self.plus(other.times(-1))

    def times(self, factor: Rational) -> Poly:
        return Poly((monomial, rational(c * factor)) for monomial, c in self) if factor else ZERO

    @property
    def offset(self) -> Rational:
        return self[0][1] if self and not self[0][0] else 0

    @property
    def number(self) -> Rational | None:
        return None if self and self[-1][0] else self.offset

    @property
    def atom(self) -> Term | None:
        lone = len(self) == 1 and self[0][1] == 1 and len(self[0][0]) == 1 and self[0][0][0][1] == 1
        return self[0][0][0][0] if lone else None

    @property
    def content(self) -> Fraction:
        return Fraction(gcd(*(c.numerator for _, c in self)), lcm(*(c.denominator for _, c in self)))

    @property
    def primitive(self) -> Poly:
        """The positive multiple whose coefficients are coprime integers."""
        top, bottom = gcd(*(c.numerator for _, c in self)), lcm(*(c.denominator for _, c in self))
        if top == bottom or not top:
            return self
        return Poly((monomial, c.numerator * bottom // (c.denominator * top)) for monomial, c in self)

    @cached_property
    def atoms(self) -> tuple[Term, ...]:
        return tuple(sorted({atom for monomial, _ in self for atom, _ in monomial}))

    @cached_property
    def free(self) -> frozenset[str]:
        return frozenset().union(*(atom.free for atom in self.atoms))


def constant(value: Rational) -> Poly:
    return Poly.of([((), value)])


def lift(atom: Term, exponent: Rational = 1) -> Poly:
    return Poly(((((atom, exponent),), 1),))


def single(monomial: Iterable[tuple[Term, Rational]], coefficient: Rational = 1) -> Poly:
    return Poly(((tuple(monomial), coefficient),))


ZERO, ONE = Poly(), constant(1)


def split(poly: Poly, names: frozenset[str]) -> dict[Monomial, Poly]:
    """The coefficient, free of `names`, of each monomial that depends on them."""
    parts: dict[Monomial, list[tuple[Monomial, Rational]]] = {}
    for monomial, c in poly:
        varying = tuple(factor for factor in monomial if factor[0].free & names)
        parts.setdefault(varying, []).append((tuple(factor for factor in monomial if factor not in varying), c))
    return {varying: Poly.of(parts[varying]) for varying in sorted(parts)}


@dataclass(frozen=True)
class Combination:
    """A vector, row or matrix. The empty word is the identity, and `shape` is (rows, columns) as far as known."""

    kind: str
    parts: tuple[tuple[Word, Poly], ...]
    shape: tuple[Poly | None, Poly | None] = field(default=(None, None), compare=False)

    @cached_property
    def free(self) -> frozenset[str]:
        letters = (letter.free for word, _ in self.parts for letter, _ in word)
        return frozenset().union(*letters, *(c.free for _, c in self.parts))


Value = Term | Poly | Combination


class TermTable:
    """The terms of one proof, and the types of its symbols."""

    def __init__(self, types: dict[str, Type], random: frozenset[str] = frozenset()) -> None:
        self.types = types
        self.random = random
        self.witnesses: dict[Node, tuple[list[str], Node, Node]] = {}
        self._terms: dict[tuple[str, str, tuple[Value, ...]], Term] = {}
        self.true, self.false = self.term("and", type=BOOLEAN), self.term("or", type=BOOLEAN)

    def type(self, name: str) -> Type:
        # To avoid capture, substitution adds primes to a bound name.
        return self.types.get(name.rstrip("'") if "#" in name else name, REAL)

    def fresh(self, name: str, type: Type) -> str:
        """A new symbol, which remembers the name that it stands for."""
        new = f"{stem(name)}#{len(self.types)}"
        self.types[new] = type
        return new

    def term(self, op: str, *args: Value, text: str = "", type: Type = REAL) -> Term:
        key = (op, text, args)
        if key not in self._terms:
            term = self._terms[key] = Term(len(self._terms) + 1)
            term.op, term.text, term.args, term.type = op, text, args, type
            term.free = frozenset({text}) if op == "sym" else frozenset().union(*(arg.free for arg in args))
            if op in BINDERS:
                term.free -= args[0].free
            if op in AVERAGES:
                term.free -= self.random
        return self._terms[key]

    def every(self, parts: Iterable[Term]) -> Term:
        return self._join(self.true, self.false, parts)

    def some(self, parts: Iterable[Term]) -> Term:
        return self._join(self.false, self.true, parts)

    def _join(self, neutral: Term, absorbing: Term, parts: Iterable[Term]) -> Term:
        flat = {term for part in parts for term in (terms(part) if part.op == neutral.op else [part])}
        if absorbing in flat:
            return absorbing
        return flat.pop() if len(flat) == 1 else self.term(neutral.op, *sorted(flat), type=BOOLEAN)

    def negate(self, formula: Term) -> Term:
        if formula.op in ("and", "or"):
            return (self.some if formula.op == "and" else self.every)(map(self.negate, terms(formula)))
        if formula.op in ("gt", "ge"):
            return self.term("ge" if formula.op == "gt" else "gt", polys(formula)[0].times(-1), type=BOOLEAN)
        return terms(formula)[0] if formula.op == "not" else self.term("not", formula, type=BOOLEAN)

    def implies(self, condition: Term, consequence: Term) -> Term:
        return self.some([self.negate(condition), consequence])

    def iff(self, left: Term, right: Term) -> Term:
        return self.every([self.implies(left, right), self.implies(right, left)])


def stem(name: str) -> str:
    return name.partition("#")[0]


def terms(term: Term) -> list[Term]:
    return [arg for arg in term.args if isinstance(arg, Term)]


def polys(term: Term) -> list[Poly]:
    return [arg for arg in term.args if isinstance(arg, Poly)]


def combinations(term: Term) -> list[Combination]:
    return [arg for arg in term.args if isinstance(arg, Combination)]


def children(value: Value) -> Iterator[Term]:
    """The terms directly inside a value."""
    if isinstance(value, Poly):
        yield from value.atoms
    elif isinstance(value, Combination):
        for word, coefficient in value.parts:
            yield from (letter for letter, _ in word)
            yield from coefficient.atoms
    else:
        for arg in value.args:
            yield from [arg] if isinstance(arg, Term) else children(arg)


def literals(formula: Term, positive: bool = True) -> Iterator[tuple[Term, bool]]:
    """The comparisons and boolean atoms of a formula, each with its polarity."""
    if formula.op in ("and", "or", "not"):
        for part in terms(formula):
            yield from literals(part, positive != (formula.op == "not"))
    else:
        yield formula, positive


def tree(value: Value) -> Node:
    """A tree with the same value, wherever the value is defined."""
    if isinstance(value, Poly):
        return _joined("add", [_product(monomial, c) for monomial, c in value], num(0))
    if isinstance(value, Combination):
        return _combination(value)
    args = [tree(arg) for arg in value.args]
    if value.op in COMPARISONS and len(args) == 1:
        return node(value.op, args[0], num(0))
    if value.op in ("zero", "succ", "succeq") and len(args) == 1:
        return node("eq" if value.op == "zero" else value.op, args[0], num(0))
    if value.op == "inverse":
        return node("pow", args[0], num(-1))
    if value.op == "sum" and value.text == "range":
        index, lower, upper = args[0].args[0], args[1], args[2]
        return node("sum", args[0], node("and", node("le", lower, index), node("le", index, upper)), args[3])
    return args[0] if value.op == "group" else Node(value.op, tuple(args), value.text)


def _joined(op: str, parts: list[Node], empty: Node) -> Node:
    return empty if not parts else parts[0] if len(parts) == 1 else node(op, *parts)


def _product(monomial: Monomial, coefficient: Rational) -> Node:
    factors = [tree(atom) if power == 1 else node("pow", tree(atom), num(power)) for atom, power in monomial]
    return _joined("mul", factors if coefficient == 1 else [num(coefficient), *factors], num(1))


def _combination(value: Combination) -> Node:
    rows = value.shape[0]
    identity = node("identity", *([] if rows is None else [tree(rows)]))
    parts = []
    for word, coefficient in value.parts:
        letters = [node("transpose", tree(letter)) if flipped else tree(letter) for letter, flipped in word]
        parts.append(
            _joined("mul", [*([] if coefficient == ONE else [tree(coefficient)]), *(letters or [identity])], identity)
        )
    zero = {"matrix": node("mul", num(0), identity), "row": node("transpose", node("zeros"))}
    return _joined("add", parts, zero.get(value.kind, node("zeros")))
