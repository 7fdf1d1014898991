"""Determinants, inverses and powers of square matrices, in the normal form of `arrays`."""

from checks.language.notation import MATRIX
from checks.proof.algebra.arrays import Arrays, is_scalar_matrix
from checks.proof.algebra.scalars import MAX_EXPONENT
from checks.proof.algebra.terms import ONE, ZERO, Combination, Poly, Term, Untranslatable, Word, combinations, constant


def det(arrays: Arrays, value: Combination) -> Poly:
    size = value.shape[0]
    if is_scalar_matrix(value) and size is not None:
        return arrays.scalars.raised(value.parts[0][1], size)
    if (
        size is not None
        and size.number in (1, 2, 3, 4)
        and any(word and word[0][0].op == "unit" for word, _ in value.parts)
    ):
        places = [constant(k + 1) for k in range(int(size.offset))]
        return _laplace(arrays, [[arrays.entry(value, i, j) for j in places] for i in places])
    if len(value.parts) == 1 and size is not None:
        word, factor = value.parts[0]
        if all(arrays.shapes.get(term) == (size, size) for term, _ in word):
            return arrays.scalars.mul(
                ONE if factor == ONE else arrays.scalars.raised(factor, size), *(_det(arrays, term) for term, _ in word)
            )
    return arrays.scalars.atom("det", *arrays.arguments(value), sign=arrays.definiteness(value))


def _det(arrays: Arrays, term: Term) -> Poly:
    if term.op == "inverse" and arrays.invertible(combinations(term)[0]):
        return arrays.scalars.power(det(arrays, combinations(term)[0]), -1)
    matrix = arrays.spelled(((term, False),), "matrix")
    return arrays.scalars.atom("det", matrix, sign=arrays.definiteness(matrix))


def _laplace(arrays: Arrays, rows: list[list[Poly]]) -> Poly:
    minors = ([row[:k] + row[k + 1 :] for row in rows[1:]] for k in range(len(rows)))
    return (
        ZERO.plus(*(arrays.scalars.mul(rows[0][k], _laplace(arrays, m)).times((-1) ** k) for k, m in enumerate(minors)))
        if rows
        else ONE
    )


def matrix_power(arrays: Arrays, value: Combination, exponent: int) -> Combination:
    if abs(exponent) > MAX_EXPONENT:
        raise Untranslatable("an exponent is too large")
    result, factor = arrays.identity(value.shape[0]), inverse(arrays, value) if exponent < 0 else value
    for _ in range(abs(exponent)):
        result = arrays.matmul(result, factor)
    return result


def inverse(arrays: Arrays, value: Combination) -> Combination:
    if len(value.parts) == 1:
        word, factor = value.parts[0]
        if factor != ONE or not word:
            rest = inverse(arrays, arrays.spelled(word, "matrix")) if word else arrays.identity(value.shape[0])
            return arrays.scale(rest, arrays.scalars.power(factor, -1))
        if len(word) == 1 and word[0][1]:
            return arrays.transpose(inverse(arrays, arrays.transpose(value)))
        if len(word) == 1 and word[0][0].op == "inverse":
            return combinations(word[0][0])[0]
        if len(word) > 1 and all(arrays.invertible(arrays.spelled((letter,), "matrix")) for letter in word):
            result = arrays.identity(value.shape[0])
            for letter in word:
                result = arrays.matmul(inverse(arrays, arrays.spelled((letter,), "matrix")), result)
            return result
    term = arrays.table.term("inverse", value, type=MATRIX)
    arrays.shapes[term] = value.shape
    own: Word = ((term, False),)
    # Cancelling needs the inverse to exist everywhere, since axioms about atoms are stated without a guard.
    if arrays.invertible(value):
        if arrays.transpose(value) == value:
            arrays.rules[((term, True),)] = ((own, ONE),)
        for parts in (
            [(word + own, c) for word, c in value.parts],
            [(own + word, c) for word, c in value.parts],
        ):
            arrays.orient(arrays.combine("matrix", [*parts, ((), constant(-1))], value.shape))
    return arrays.letter(term, value.shape)
