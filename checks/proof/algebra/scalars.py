"""Arithmetic and comparison of polynomials in atoms.

Every operation is right wherever its operands and its result are defined; `translation/domains.py` says where that is.
A sum under a root or in a denominator is a `group` atom. Only groups and atoms known to be nonnegative take
fractional exponents, and a monomial has at most one exponential.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from math import ceil, factorial, floor

from flint import fmpz

from checks.language.notation import BOOLEAN
from checks.proof.algebra.terms import (
    ONE,
    ZERO,
    Monomial,
    Poly,
    Rational,
    Term,
    TermTable,
    Untranslatable,
    Value,
    constant,
    lift,
    polys,
    rational,
    single,
    terms,
)

UNKNOWN, NONNEGATIVE, POSITIVE = 0, 1, 2
HALF = Fraction(1, 2)
MAX_TERMS = 3000
MAX_EXPONENT = 64


class Scalars:
    """`signs` holds what the context says about primitive polynomials, and `evident` what their form says."""

    def __init__(self, table: TermTable) -> None:
        self.table = table
        self.signs: dict[Poly, int] = {}
        self.evident: dict[Poly, int] = {}
        self.logarithms: dict[Poly, Poly] = {}
        self._signs: dict[Poly, int] = {}
        self._comparisons: dict[tuple[str, Poly], Term] = {}

    def fork(self) -> Scalars:
        """A copy that can learn more, without what was worked out from less."""
        other = Scalars(self.table)
        other.signs, other.evident, other.logarithms = dict(self.signs), dict(self.evident), dict(self.logarithms)
        return other

    def note(self, poly: Poly, sign: int) -> None:
        if sign > self.evident.get(poly, UNKNOWN):
            self.evident[poly] = sign
            self._signs.pop(poly, None)

    def atom(self, op: str, *args: Value, text: str = "", sign: int = UNKNOWN) -> Poly:
        poly = lift(self.table.term(op, *args, text=text))
        self.note(poly, sign)
        return poly

    def sign(self, poly: Poly) -> int:
        sign = self._signs.get(poly)
        if sign is None:
            sign = self._signs[poly] = self._sign(poly)
        return sign

    def _sign(self, poly: Poly) -> int:
        if poly.number is not None:
            return POSITIVE if poly.offset > 0 else UNKNOWN if poly else NONNEGATIVE
        each = [self._monomial_sign(monomial) if c > 0 else UNKNOWN for monomial, c in poly]
        known = max(max(each) if all(each) else UNKNOWN, self._recorded(poly.primitive))
        if known or len(poly) == 1:
            return known
        _, common, rest = self.factored(poly, POSITIVE)
        return self.sign(rest) if common else self._shifted_sign(rest)

    def _shifted_sign(self, poly: Poly) -> int:
        """A known sign carries over to the same polynomial with a greater constant."""
        varying = poly.minus(constant(poly.offset))
        for known, sign in self.signs.items():
            if len(known) - bool(known.offset) == len(varying) and known[-1][0] == poly[-1][0]:
                ratio = Fraction(poly[-1][1], known[-1][1])
                surplus = poly.minus(known.times(ratio)).number
                if ratio > 0 and surplus is not None and surplus >= 0:
                    return POSITIVE if surplus else sign
        return UNKNOWN

    def _recorded(self, poly: Poly) -> int:
        return max(self.signs.get(poly, UNKNOWN), self.evident.get(poly, UNKNOWN))

    def atom_sign(self, atom: Term) -> int:
        return self.sign(polys(atom)[0]) if atom.op == "group" else self._recorded(lift(atom))

    def _monomial_sign(self, monomial: Monomial) -> int:
        signs = (max(self.atom_sign(atom), NONNEGATIVE if power % 2 != 1 else UNKNOWN) for atom, power in monomial)
        return min(signs, default=POSITIVE)

    def is_integer(self, poly: Poly) -> bool:
        return all(
            c.denominator == 1 and all(self._whole(atom) and k > 0 and k.denominator == 1 for atom, k in monomial)
            for monomial, c in poly
        )

    def _whole(self, atom: Term) -> bool:
        if atom.op in ("max", "min", "abs"):
            return all(map(self.is_integer, polys(atom)))
        return atom.type.kind == "integer" or atom.op in ("floor", "indicator", "rank")

    def mul(self, *factors: Poly) -> Poly:
        result = ONE
        for factor in factors:
            if len(result) * len(factor) > MAX_TERMS:
                raise Untranslatable("a product has too many terms")
            if result == ONE:
                result = factor
            else:
                result = Poly.of((m, a * b * c) for u, a in result for v, b in factor for m, c in self._tidy(u + v))
        return result

    def _tidy(self, factors: Iterable[tuple[Term, Rational]]) -> Poly:
        """A product of powers, with its exponentials merged and whole powers of its groups multiplied out."""
        powers: dict[Term, Rational] = {}
        for atom, power in factors:
            powers[atom] = powers.get(atom, 0) + power
        extra = []
        exponentials = [atom for atom in powers if atom.op == "exp"]
        if [powers[atom] for atom in exponentials] not in ([], [1]):
            extra.append(self.exp(ZERO.plus(*(polys(atom)[0].times(powers.pop(atom)) for atom in exponentials))))
        for atom, power in powers.items():
            if atom.op == "group" and (power >= 1 or (power < 0 and polys(atom)[0].number)):
                whole = floor(power)
            elif atom.op == "abs" and power >= 2:
                whole = floor(power / 2) * 2
            else:
                continue
            powers[atom] -= whole
            extra.append(self.power(polys(atom)[0], whole))
        return self.mul(single(sorted((atom, rational(k)) for atom, k in powers.items() if k)), *extra)

    def divide(self, top: Poly, bottom: Poly) -> Poly:
        return self.mul(top, self.power(bottom, -1))

    def factored(self, poly: Poly, least_sign: int) -> tuple[Fraction, Monomial, Poly]:
        """The content, the common powers of atoms whose sign is known that well, and the rest."""
        common = []
        for atom in poly.atoms:
            power = min(dict(monomial).get(atom, 0) for monomial, _ in poly)
            if power and self.atom_sign(atom) >= least_sign and (atom.op != "group" or len(poly) == 1 or power < 0):
                common.append((atom, power))
        rest = Poly.of((m, a * c) for u, a in poly for m, c in self._tidy([*u, *((x, -k) for x, k in common)]))
        return rest.content, tuple(common), rest.primitive

    def power(self, base: Poly, exponent: Rational) -> Poly:
        if not _small(exponent):
            raise Untranslatable("an exponent is too large")
        if base.content.numerator.bit_length() + base.content.denominator.bit_length() > 4096:
            raise Untranslatable("a number is too large")
        whole = exponent.denominator == 1
        if whole and exponent >= 0:
            return self.mul(*[base] * int(exponent))
        if not base:
            return ZERO
        least = UNKNOWN if whole else NONNEGATIVE if len(base) == 1 and base[0][1] > 0 else POSITIVE
        content, common, rest = self.factored(base, least)
        if not rest:
            return ZERO
        if not whole and len(rest) == 1 and rest[0][1] == 1 and all(k % 2 == 0 for _, k in rest[0][0]):
            sizes = [self.power(self.abs(self._bare(atom)), rational(k * exponent)) for atom, k in rest[0][0]]
            return self.mul(self._roots(content, common, exponent), *sizes)
        if whole:
            flip = rest.offset < 0 if rest.number is not None else self._prefers_negation(rest)
            content, rest = (-content, rest.times(-1)) if flip else (content, rest)
        elif any(self.atom_sign(atom) < POSITIVE for atom, _ in common):
            # A factor that may vanish hides the sign of the others, so it stays under the root with them.
            content, common, rest = self.factored(base, POSITIVE)
        grouped = ONE if rest == ONE else self._tidy([(self.table.term("group", rest), exponent)])
        return self.mul(self._roots(content, common, exponent), grouped)

    def _bare(self, atom: Term) -> Poly:
        return polys(atom)[0] if atom.op == "group" else lift(atom)

    def _prefers_negation(self, poly: Poly) -> bool:
        return not self.sign(poly) and (poly[0][1] < 0 or self.sign(poly.times(-1)) > UNKNOWN)

    def _roots(self, content: Fraction, monomial: Monomial, exponent: Rational) -> Poly:
        powers = [(atom, k * exponent) for atom, k in monomial]
        if exponent.denominator == 1:
            return self._tidy(powers).times(content ** int(exponent))
        return self._tidy(
            [*powers, *((self.table.term("group", constant(p)), k * exponent) for p, k in _primes(content))]
        )

    def raised(self, base: Poly, exponent: Poly) -> Poly:
        if exponent.number is not None and _small(exponent.offset):
            return self.power(base, exponent.offset)
        if self.sign(base) == POSITIVE:
            return self.exp(self.mul(exponent, self.log(base)))
        return self.atom("pow", base, exponent, sign=self.sign(base))

    def exp(self, poly: Poly) -> Poly:
        powers, rest = [], []
        for monomial, c in poly:
            atom = single(monomial).atom
            if atom and atom.op == "log" and _small(c):
                powers.append(self.power(polys(atom)[0], c))
            else:
                rest.append((monomial, c))
        return self.mul(self.atom("exp", Poly(rest), sign=POSITIVE) if rest else ONE, *powers)

    def log(self, poly: Poly) -> Poly:
        if not poly or not self.factored(poly, POSITIVE)[2]:
            return ZERO
        content, common, rest = self.factored(poly, POSITIVE)
        # Of 1 + exp(x) and exp(-x) + 1, which differ by a factor, one stands for both.
        shifts = [polys(atom)[0] for atom in rest.atoms if atom.op == "exp" and len(rest) == 2]
        rest, shift = min([(rest, ZERO), *((self.mul(rest, self.exp(x.times(-1))), x) for x in shifts)])
        if len(rest) == 1 and rest[0][1] == 1:
            # The product is positive, so its nonnegative factors are, and so is a last odd power.
            unknown = [k for atom, k in rest[0][0] if not self.atom_sign(atom)]
            if len(unknown) <= 1 and all(k % 2 for k in unknown):
                common, rest = common + rest[0][0], ONE
        parts = [self.atom("log", constant(p), sign=POSITIVE).times(k) for p, k in _primes(content)]
        for atom, k in common:
            inside = polys(atom)[0] if atom.op in ("exp", "group") else lift(atom)
            parts.append(
                (inside if atom.op == "exp" else self.log(inside) if atom.op == "group" else self._log(inside)).times(k)
            )
        result = self.logarithms[poly] = shift.plus(*parts, ZERO if rest == ONE else self._log(rest))
        return result

    def _log(self, poly: Poly) -> Poly:
        result = self.logarithms[poly] = self.atom("log", poly, sign=self.sign(poly.minus(ONE)))
        return result

    def abs(self, poly: Poly) -> Poly:
        for candidate in (poly, poly.times(-1)):
            if self.sign(candidate):
                return candidate
        if poly.atom:
            return self.atom("abs", poly, sign=NONNEGATIVE)
        content, common, rest = self.factored(poly, UNKNOWN)
        sizes = [self.power(self._bare(x) if k % 2 != 1 else self.abs(self._bare(x)), k) for x, k in common]
        if len(rest) > 1:
            rest = rest.times(-1) if self._prefers_negation(rest) else rest
            sizes.append(rest if self.sign(rest) else self.atom("abs", rest, sign=NONNEGATIVE))
        elif rest.number is None:
            sizes.append(self.abs(rest))
        return self.mul(*sizes).times(content)

    def extreme(self, op: str, values: Iterable[Poly]) -> Poly:
        """The max or the min."""
        direction = 1 if op == "max" else -1
        kept: list[Poly] = []
        for value in sorted(set(values)):
            if not any(self.sign(other.minus(value).times(direction)) for other in kept):
                kept = [other for other in kept if not self.sign(value.minus(other).times(direction))] + [value]
        signs = [self.sign(value) for value in kept]
        return kept[0] if len(kept) == 1 else self.atom(op, *kept, sign=max(signs) if op == "max" else min(signs))

    def floor(self, poly: Poly) -> Poly:
        whole = Poly(part for part in poly if self.is_integer(Poly([part])))
        rest = poly.minus(whole)
        if rest.number is not None:
            return whole.plus(constant(floor(rest.offset)))
        return whole.plus(self.atom("floor", rest, sign=min(self.sign(rest), NONNEGATIVE)))

    def gamma(self, poly: Poly) -> Poly:
        """Gamma of a positive number is moved by its recurrence to the least offset that keeps it positive."""
        if self.sign(poly) < POSITIVE:
            return self.atom("gamma", poly)
        if not _small(poly.offset):
            return self.atom("gamma", poly, sign=POSITIVE)
        if poly.number is not None and poly.offset.denominator == 1:
            return constant(factorial(int(poly.offset) - 1))
        if poly.number == HALF:
            return self.power(self.pi(), HALF)
        below = poly.minus(ONE)
        if poly.offset < 0:
            return self.divide(self.gamma(poly.plus(ONE)), poly)
        if poly.offset >= 1 and self.sign(below) == POSITIVE:
            return self.mul(self.gamma(below), below)
        return self.atom("gamma", poly, sign=POSITIVE)

    def indicator(self, formula: Term) -> Poly:
        if formula.op == "not" and terms(formula)[0].op == "eq":
            return ONE.minus(self.indicator(terms(formula)[0]))
        known = {self.table.true: ONE, self.table.false: ZERO}
        return known[formula] if formula in known else self.atom("indicator", formula, sign=NONNEGATIVE)

    def is_nonzero(self, poly: Poly) -> bool:
        return POSITIVE in (self.sign(poly), self.sign(poly.times(-1)))

    def pi(self) -> Poly:
        return self.atom("const", text="pi", sign=POSITIVE)

    def cleared(self, poly: Poly, keep_sign: bool = True) -> Poly:
        """A multiple without denominators, which vanishes or has its sign wherever `poly` does."""
        while True:
            scale: list[tuple[Term, Rational]] = []
            for atom in poly.atoms:
                least = min(dict(monomial).get(atom, 0) for monomial, _ in poly)
                if least < 0 and keep_sign and least.denominator == 1 and not self.atom_sign(atom):
                    scale.append((atom, 2 * ceil(-least / 2)))
                elif least < 0 or (least > 0 and self.atom_sign(atom) == POSITIVE):
                    scale.append((atom, -least))
            if not scale:
                return poly.primitive
            poly = Poly.of((m, a * c) for u, a in poly for m, c in self._tidy([*u, *scale]))
            if all(k >= 0 for monomial, _ in poly for _, k in monomial):
                return poly.primitive

    def compare(self, op: str, poly: Poly) -> Term:
        """poly > 0, poly >= 0 or poly = 0."""
        formula = self._comparisons.get((op, poly))
        if formula is None:
            formula = self._comparisons[op, poly] = self._compare(op, poly)
        return formula

    def _compare(self, op: str, poly: Poly) -> Term:
        table = self.table
        for candidate in (poly, poly := self.cleared(poly, keep_sign=op != "eq")):
            above, below = self.sign(candidate), self.sign(candidate.times(-1))
            if not candidate:
                return table.false if op == "gt" else table.true
            if above == POSITIVE or (above and op == "ge"):
                return table.false if op == "eq" else table.true
            if below == POSITIVE or (below and op == "gt"):
                return table.false
        return table.term(op, poly.times(-1) if op == "eq" and poly[0][1] < 0 else poly, type=BOOLEAN)

    def proper(self, *values: Poly) -> Term:
        """That the denominators are not zero and the radicands not negative."""
        table, conditions = self.table, []
        for atom, power in sorted({factor for poly in values for monomial, _ in poly for factor in monomial}):
            if atom.op == "group":
                conditions.append(self.proper(self._bare(atom)))
            if power < 0:
                conditions.append(table.negate(self.compare("eq", self._bare(atom))))
            if power.denominator != 1:
                conditions.append(self.compare("ge", self._bare(atom)))
        return table.every(conditions)


def _small(value: Rational) -> bool:
    return -MAX_EXPONENT <= value <= MAX_EXPONENT and value.denominator <= MAX_EXPONENT


def _primes(value: Fraction) -> list[tuple[int, int]]:
    """A factorisation, into primes unless the number is large."""
    parts = []
    for number, direction in ((value.numerator, 1), (value.denominator, -1)):
        factors = fmpz(number).factor() if number < 2**64 else [(number, 1)]
        parts += [(int(p), direction * k) for p, k in factors]
    return parts
