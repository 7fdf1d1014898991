"""Vectors and matrices of any dimension, as linear combinations of words that do not commute.

A row times a column is a scalar, the `inner` atom of its word. Equations of the context rewrite long words to shorter
ones. A matrix written out by entries is a combination of outer products of `unit` vectors.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import product

from checks.language.notation import BOOLEAN, MATRIX, VECTOR
from checks.language.tree import Node
from checks.proof.algebra.scalars import HALF, MAX_TERMS, NONNEGATIVE, POSITIVE, UNKNOWN, Scalars
from checks.proof.algebra.terms import (
    ONE,
    ZERO,
    Combination,
    Poly,
    Term,
    Untranslatable,
    Value,
    Word,
    combinations,
    constant,
    polys,
)

Shape = tuple[Poly | None, Poly | None]
Parts = Iterable[tuple[Word, Poly]]
MAX_WORD = MAX_RULES = 40


class Arrays:
    """It asks its reader two things: the value of a declared size, and the inner product of a sum with a vector."""

    def __init__(
        self, scalars: Scalars, number: Callable[[Node], Poly], summed_inner: Callable[[Term, Combination], Poly]
    ) -> None:
        self.scalars, self.table, self.number, self.summed_inner = scalars, scalars.table, number, summed_inner
        self.rules: dict[Word, tuple[tuple[Word, Poly], ...]] = {}
        self.definite: dict[Combination, int] = {}
        self.regular: dict[Combination, None] = {}
        self.shapes: dict[Term, Shape] = {}
        self.squares: dict[Poly, Term] = {}
        self.measured: dict[Combination, Poly] = {}

    def inherit(self, other: Arrays) -> None:
        for record in ("rules", "definite", "regular", "shapes", "squares", "measured"):
            getattr(self, record).update(getattr(other, record))

    def letter(self, term: Term, shape: Shape | None = None) -> Combination:
        kind = term.type.kind
        if shape is None:
            declared = [*(None if size.op == "dots" else self.number(size) for size in term.type.shape), None, None]
            shape = self.shapes.get(term, (declared[0], declared[1]))
        shape = self.shapes[term] = (shape[0], ONE) if kind == "vector" else shape
        return self.combine(kind, [(((term, False),), ONE)], shape)

    def spelled(self, word: Word, kind: str = "vector") -> Combination:
        ends = [
            self.shapes.get(term, (None, None))[flipped != end]
            for (term, flipped), end in ((word[0], False), (word[-1], True))
        ]
        return Combination(kind, ((word, ONE),), (ends[0], ends[1]))

    def identity(self, size: Poly | None) -> Combination:
        return Combination("matrix", (((), ONE),), (size, size))

    def ones(self, size: Poly | None) -> Combination:
        if size is None:
            raise Untranslatable("the length of a vector of ones is not known")
        return self.letter(self.table.term("ones", size, type=VECTOR), (size, ONE))

    def unit(self, place: int, size: int) -> Combination:
        return self.letter(self.table.term("unit", constant(place), constant(size), type=VECTOR), (constant(size), ONE))

    def combine(self, kind: str, parts: Parts, shape: Shape) -> Combination:
        total: dict[Word, Poly] = {}
        for word, coefficient in parts:
            for reduced, factor in self._reduced(word):
                total[reduced] = total.get(reduced, ZERO).plus(self.scalars.mul(coefficient, factor))
        if len(total) > MAX_TERMS:
            raise Untranslatable("a matrix product has too many terms")
        return Combination(kind, tuple(sorted(item for item in total.items() if item[1])), shape)

    def _reduced(self, word: Word) -> list[tuple[Word, Poly]]:
        if len(word) > MAX_WORD:
            raise Untranslatable("a matrix product has too many factors")
        for start in range(len(word) if self.rules else 0):
            for end in range(start + 1, len(word) + 1):
                if word[start:end] in self.rules:
                    return [
                        (reduced, self.scalars.mul(c, factor))
                        for middle, c in self.rules[word[start:end]]
                        for reduced, factor in self._reduced(word[:start] + middle + word[end:])
                    ]
        for start, (term, flipped) in enumerate(word):
            if flipped and term.type.kind == "vector":
                end = next((k for k in range(start + 1, len(word)) if word[k][0].type.kind == "vector"), 0)
                if end:
                    scalar = self._gram(word[start : end + 1])
                    return [
                        (rest, self.scalars.mul(scalar, c)) for rest, c in self._reduced(word[:start] + word[end + 1 :])
                    ]
        return [(word, ONE)]

    def flipped(self, word: Word) -> Word:
        return tuple((term, not flipped and not self._symmetric(term)) for term, flipped in reversed(word))

    def _symmetric(self, term: Term) -> bool:
        return self.rules.get(((term, True),)) == ((((term, False),), ONE),)

    def _gram(self, word: Word) -> Poly:
        word = min(word, self.flipped(word))
        first, last = word[0][0], word[-1][0]
        left, right = self.spelled(self.flipped(word[:1])), self.spelled(word[1:])
        if len(word) == 2 and first.op == last.op == "ones":
            if first != last:
                raise Untranslatable("two vectors of ones may differ in length")
            return polys(first)[0]
        if len(word) == 2 and {first.op, last.op} <= {"unit", "ones"}:
            return ZERO if first.op == last.op and first != last else ONE
        if first.op == "unit" or last.op == "unit":
            unit, other = (first, right) if first.op == "unit" else (last, self.spelled(self.flipped(word[:-1])))
            return self.entry(other, polys(unit)[0])
        if (first.op == "sum") != (last.op == "sum"):
            total, other = (first, right) if first.op == "sum" else (last, self.spelled(self.flipped(word[:-1])))
            return self.summed_inner(total, other)
        return self.scalars.atom("inner", left, right, sign=min(self._word_definiteness(word), NONNEGATIVE))

    def add(self, values: list[Combination]) -> Combination:
        if len({value.kind for value in values if value.parts}) > 1:
            raise Untranslatable("a sum mixes rows, columns and matrices")
        rows, columns = (next((v.shape[k] for v in values if v.shape[k] is not None), None) for k in (0, 1))
        kind = next((value.kind for value in values if value.parts), values[0].kind)
        return self.combine(kind, [part for value in values for part in value.parts], (rows, columns))

    def scale(self, value: Combination, factor: Poly) -> Combination:
        parts = ((word, self.scalars.mul(c, factor)) for word, c in value.parts)
        return Combination(value.kind, tuple(part for part in parts if part[1]), value.shape)

    def subtract(self, left: Combination, right: Combination) -> Combination:
        return self.add([left, self.scale(right, constant(-1))])

    def transpose(self, value: Combination) -> Combination:
        kind = {"vector": "row", "row": "vector"}.get(value.kind, "matrix")
        return self.combine(
            kind, [(self.flipped(word), c) for word, c in value.parts], (value.shape[1], value.shape[0])
        )

    def product(self, left: Combination, right: Combination) -> Combination | Poly:
        kinds = (left.kind, right.kind)
        kind = {("matrix", "vector"): "vector", ("row", "matrix"): "row", ("row", "vector"): "scalar"}.get(
            kinds, "matrix"
        )
        if kind == "matrix" and kinds not in (("matrix", "matrix"), ("vector", "row")):
            raise Untranslatable(f"a {left.kind} is multiplied by a {right.kind}")
        rows = right.shape[0] if left.shape[0] is None and is_scalar_matrix(left) else left.shape[0]
        columns = left.shape[1] if right.shape[1] is None and is_scalar_matrix(right) else right.shape[1]
        parts = [(u + v, self.scalars.mul(a, b)) for u, a in left.parts for v, b in right.parts]
        result = self.combine(kind, parts, (rows, columns))
        return ZERO.plus(*(c for _, c in result.parts)) if kind == "scalar" else result

    def matmul(self, left: Combination, right: Combination) -> Combination:
        result = self.product(left, right)
        assert isinstance(result, Combination)
        return result

    def inner(self, left: Combination, right: Combination) -> Poly:
        result = (
            self.product(self.transpose(left), right)
            if left.kind != "row"
            else self.product(left, self.transpose(right))
        )
        return result if isinstance(result, Poly) else self.trace(result)

    def square(self, value: Combination) -> Poly:
        """The squared Euclidean or Frobenius norm, noted as nonnegative."""
        result = self.inner(value, value)
        if result.number is None:
            guard = self.scalars.proper(*(c for _, c in value.parts))
            if guard == self.table.true:
                for form in (
                    result.primitive,
                    self.scalars.cleared(result),
                    self.scalars.factored(result, POSITIVE)[2],
                ):
                    self.scalars.note(form, NONNEGATIVE)
            else:
                self.squares[result] = guard
        return result

    def norm(self, value: Combination) -> Poly:
        factor, value = self.monic(value)
        square = self.measured[value] = self.square(value)
        return self.scalars.mul(self.scalars.abs(factor), self.scalars.power(square, HALF))

    def monic(self, value: Combination) -> tuple[Poly, Combination]:
        """A common factor of the coefficients, and the rest."""
        lead = value.parts[0][1] if value.parts else ONE
        if all(c.primitive in (lead.primitive, lead.primitive.times(-1)) for _, c in value.parts):
            parts = tuple((word, constant(Fraction(c[0][1], lead[0][1]))) for word, c in value.parts)
            return lead, Combination(value.kind, parts, value.shape)
        return ONE, value

    def entry(self, value: Combination, *places: Poly) -> Poly:
        if len(places) != (2 if value.kind == "matrix" else 1):
            raise Untranslatable("a row of a matrix is taken")
        value = self.transpose(value) if value.kind == "row" else value
        return ZERO.plus(*(self.scalars.mul(c, self._entry(word, places)) for word, c in value.parts))

    def _entry(self, word: Word, places: tuple[Poly, ...]) -> Poly:
        if not word:
            return self.scalars.indicator(self.scalars.compare("eq", places[0].minus(places[1])))
        first = word[0][0]
        if len(places) == 2:
            if len(word) == 2 and first.type.kind == "vector":
                return self.scalars.mul(
                    self._entry(word[:1], places[:1]), self._entry(self.flipped(word[1:]), places[1:])
                )
            word, places = min((word, places), (self.flipped(word), places[::-1]))
        elif first.op in ("ones", "unit"):
            return ONE if first.op == "ones" else self._entry((), (places[0], polys(first)[0]))
        return self.scalars.atom("index", self.spelled(word, "vector" if len(places) == 1 else "matrix"), *places)

    def trace(self, value: Combination) -> Poly:
        return ZERO.plus(*(self.scalars.mul(c, self._trace(word, value.shape[0])) for word, c in value.parts))

    def _trace(self, word: Word, size: Poly | None) -> Poly:
        if not word:
            if size is None:
                raise Untranslatable("the size of an identity matrix is not known")
            return size
        turns = [turned[k:] + turned[:k] for turned in (word, self.flipped(word)) for k in range(len(word))]
        for turn in turns:
            shape = self.spelled(turn).shape
            if turn[0][0].type.kind == "vector" and turn[0][1]:
                return self.trace(self.combine("matrix", [(turn, ONE)], (ONE, ONE)))
            if all(term.type.kind == "matrix" for term, _ in turn):
                reduced = self.combine("matrix", [(turn, ONE)], shape)
                if all(len(other) < len(word) for other, _ in reduced.parts):
                    return self.trace(reduced)
        sign = min(max(map(self._word_definiteness, turns)), NONNEGATIVE)
        return self.scalars.atom("tr", self.spelled(min(turns), "matrix"), sign=sign)

    def arguments(self, *values: Value) -> tuple[Value, ...]:
        """The arguments of an atom, in which a multiple of the identity must say its size."""
        result = []
        for value in values:
            if isinstance(value, Combination) and is_scalar_matrix(value):
                if value.shape[0] is None:
                    raise Untranslatable("the size of an identity matrix is not known")
                sized = self.table.term("identity", value.shape[0], type=MATRIX)
                value = Combination("matrix", ((((sized, False),), value.parts[0][1]),), value.shape)
            result.append(value)
        return tuple(result)

    def orient(self, zero: Combination) -> bool:
        """Turn an equation and its transpose into rules that remove their greatest words. Says if any is new."""
        learned = False
        for side in (zero, Combination(zero.kind, tuple((self.flipped(word), c) for word, c in zero.parts))):
            parts = self.combine(side.kind, side.parts, side.shape).parts
            if not parts or self.scalars.proper(*(c for _, c in parts)) != self.table.true:
                continue
            word, lead = max(parts, key=lambda part: _weight(part[0]))
            if word and self.scalars.is_nonzero(lead):
                factor = self.scalars.power(lead.times(-1), -1)
                self.rules[word] = tuple((other, self.scalars.mul(c, factor)) for other, c in parts if other != word)
                learned = True
        return learned

    def overlaps(self) -> Iterator[Combination]:
        """Where two rules overlap in a word, the difference of their results, which is zero."""
        for (u, first), (v, second) in product(list(self.rules.items())[:MAX_RULES], repeat=2):
            for k in range(1, min(len(u), len(v))):
                if u[-k:] == v[:k]:
                    word = u + v[k:]
                    parts = [*((w + v[k:], c) for w, c in first), *((u[:-k] + w, c.times(-1)) for w, c in second)]
                    yield self.combine("matrix", parts, self.spelled(word).shape)

    def definiteness(self, value: Combination) -> int:
        """Whether a matrix is evidently symmetric and positive definite or semidefinite."""
        each = [min(self.scalars.sign(c), self._word_definiteness(word)) for word, c in value.parts]
        evident = max(each, default=NONNEGATIVE) if all(each) else UNKNOWN
        proper = self.scalars.proper(*(c for _, c in value.parts)) == self.table.true
        return max(evident if proper else UNKNOWN, self.definite.get(value, UNKNOWN))

    def _word_definiteness(self, word: Word) -> int:
        if not word:
            return POSITIVE
        known = self.definite.get(self.spelled(word, "matrix"), UNKNOWN)
        if len(word) == 1:
            term = word[0][0]
            return POSITIVE if term.op == "inverse" and self.definiteness(combinations(term)[0]) == POSITIVE else known
        if word[:1] != self.flipped(word[-1:]):
            return known
        outer = (self.spelled(word[:1] + word[-1:], "matrix"), self.spelled(word[-1:], "matrix"))
        injective = any(matrix in self.regular or self.definite.get(matrix) == POSITIVE for matrix in outer)
        return max(known, min(self._word_definiteness(word[1:-1]), POSITIVE if injective else NONNEGATIVE))

    def invertible(self, value: Combination) -> bool:
        if value in self.regular or self.definiteness(value) == POSITIVE:
            return True
        if len(value.parts) != 1 or self.scalars.sign(value.parts[0][1]) != POSITIVE:
            return False
        return all(
            self.spelled(((term, False),), "matrix") in self.regular
            or self._word_definiteness(((term, False),)) == POSITIVE
            or (term.op == "inverse" and self.invertible(combinations(term)[0]))
            for term, _ in value.parts[0][0]
        )

    def vanishes(self, value: Combination) -> Term:
        """That a vector or matrix is zero."""
        rows, columns = (None if size is None else size.number for size in value.shape)
        if (
            rows
            and columns
            and rows * columns <= 64
            and any(word and word[0][0].op == "unit" for word, _ in value.parts)
        ):
            grid = [(constant(i + 1), constant(j + 1)) for i in range(int(rows)) for j in range(int(columns))]
            pick = {"vector": slice(1), "row": slice(1, 2)}.get(value.kind, slice(2))
            return self.table.every(self.scalars.compare("eq", self.entry(value, *place[pick])) for place in grid)
        parts = tuple(part for part in value.parts if self.scalars.cleared(part[1], keep_sign=False))
        value = Combination(value.kind, parts, value.shape)
        if not parts:
            return self.table.true
        lead = parts[0][1]
        return self.table.term(
            "zero", self.scale(value, constant((1 if lead[0][1] > 0 else -1) / lead.content)), type=BOOLEAN
        )


def is_scalar_matrix(value: Combination) -> bool:
    return len(value.parts) == 1 and not value.parts[0][0]


def _weight(word: Word) -> tuple[int, Word]:
    """Rewriting lowers this, so it ends."""
    return len(word), word
