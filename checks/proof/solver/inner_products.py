"""What ties the inner products of a problem together."""

from collections.abc import Iterator
from itertools import combinations as pairs
from itertools import product

from checks.proof.algebra.scalars import POSITIVE
from checks.proof.algebra.square import det
from checks.proof.algebra.terms import (
    ONE,
    ZERO,
    Combination,
    Term,
    combinations,
    constant,
)
from checks.proof.solver.problem import Encoding

MAX_MEASURED = 4


def gram_axioms(problem: Encoding, rich: bool) -> Iterator[Term]:
    grams = [atom for atom in problem.atoms if atom.op == "inner" and combinations(atom)]
    vectors = list(dict.fromkeys(vector for atom in grams for vector in combinations(atom)))
    for atom in [atom for atom in problem.atoms if atom.op == "zero"]:
        yield from _zero(problem, atom, grams, vectors)
    yield from _definite(problem, vectors)
    if any(atom.op == "det" for atom in problem.atoms):
        yield from _determinants(problem)
    for zero in problem.reader.arrays.overlaps() if grams else ():
        if zero.shape == (ONE, ONE) and [word for word, _ in zero.parts] == [()]:
            yield problem.compared("eq", zero.parts[0][1])
    yield from _triangles(problem)
    if rich:
        yield from _cauchy_schwarz(problem, grams)


def _zero(problem: Encoding, atom: Term, grams: list[Term], vectors: list[Combination]) -> Iterator[Term]:
    reader, table, value = problem.reader, problem.table, combinations(atom)[0]
    coefficients = [c for _, c in value.parts]
    yield problem.where(coefficients, table.implies(table.every(problem.compared("eq", c) for c in coefficients), atom))
    if value.kind == "vector":
        yield problem.where(coefficients, table.iff(atom, problem.compared("eq", reader.arrays.square(value))))
        for inner in [reader.arrays.inner(value, v) for v in vectors if v.shape[0] == value.shape[0]]:
            if set(grams).intersection(inner.atoms):
                yield problem.where(coefficients, table.implies(atom, problem.compared("eq", inner)))


def _definite(problem: Encoding, vectors: list[Combination]) -> Iterator[Term]:
    reader, table = problem.reader, problem.table
    for (matrix, sign), v in product(list(reader.arrays.definite.items()), vectors):
        if matrix.shape[0] == v.shape[0] and problem.covers(
            form := reader.arrays.inner(v, reader.arrays.matmul(matrix, v))
        ):
            null = problem.compared("eq", reader.arrays.square(v)) if sign == POSITIVE else table.true
            yield problem.where([form], problem.raw("ge", form), table.implies(problem.raw("eq", form), null))


def _determinants(problem: Encoding) -> Iterator[Term]:
    """Of the two sides of each rule about square matrices."""
    reader = problem.reader
    for word, parts in list(reader.arrays.rules.items()):
        matrix = reader.arrays.spelled(word, "matrix")
        square = matrix.shape[0] == matrix.shape[1] is not None and all(x.type.kind == "matrix" for x, _ in word)
        if square and len(parts) == 1:
            yield problem.compared(
                "eq", det(reader.arrays, matrix), det(reader.arrays, Combination("matrix", parts, matrix.shape))
            )


def _measured(problem: Encoding) -> list[Combination]:
    """The vectors whose norms are in play."""
    squares = problem.reader.arrays.measured.items()
    return [v for v, square in squares if v.kind == "vector" and square.atoms and problem.covers(square)]


def _triangles(problem: Encoding) -> Iterator[Term]:
    reader = problem.reader
    for sides in pairs(_measured(problem)[: 2 * MAX_MEASURED], 3):
        u, v, w = sides
        signed = (
            [u, reader.arrays.scale(v, constant(a)), reader.arrays.scale(w, constant(b))]
            for a, b in product((1, -1), repeat=2)
        )
        if any(not reader.arrays.add(vectors).parts for vectors in signed):
            lengths = [reader.arrays.norm(side) for side in sides]
            bounds = (problem.compared("ge", ZERO.plus(*lengths), length.times(2)) for length in lengths)
            yield problem.where([c for side in sides for _, c in side.parts], *bounds)


def _cauchy_schwarz(problem: Encoding, grams: list[Term]) -> Iterator[Term]:
    """For the vectors whose norms are in play, and for the two ends of a word with a matrix between them."""
    reader = problem.reader
    candidates = list(pairs(_measured(problem)[:MAX_MEASURED], 2))
    for atom in grams:
        left, right = combinations(atom)
        middle = right.parts[0][0][:-1]
        candidates.append((left, right))
        if middle and (matrix := reader.arrays.spelled(middle, "matrix")).shape[0] == matrix.shape[1]:
            candidates.append((reader.arrays.matmul(matrix, left), right))
    for u, v in candidates:
        if u.shape[0] == v.shape[0]:
            both, first, second = reader.arrays.inner(u, v), reader.arrays.inner(u, u), reader.arrays.inner(v, v)
            if problem.covers(first, second, both):
                bound = problem.compared("ge", reader.scalars.mul(first, second), reader.scalars.mul(both, both))
                yield problem.where([c for _, c in u.parts + v.parts], bound)
