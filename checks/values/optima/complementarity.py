"""Lemke's algorithm in whole numbers, which solves every convex quadratic or linear program exactly."""

from flint import fmpq, fmpq_mat, fmpz_mat

from checks.values.arrays.linear import Array
from checks.values.work import spend


def _leaving(table: fmpz_mat, entering: int, rows: list[int], sign: int) -> int:
    """The lexicographic ratio test, under which no basis comes twice."""
    size = table.nrows()
    for column in (2 * size + 1, *range(size)):
        ratios = {row: fmpq(table[row, column], sign * table[row, entering]) for row in rows}
        least = min(ratios.values())
        if len(rows := [row for row in rows if ratios[row] == least]) == 1:
            break
    return rows[0]


def basis(matrix: Array, offset: Array) -> list[int] | None:
    """The entries of z that may be nonzero, at a z >= 0 for which w = matrix z + offset >= 0 and w . z = 0.

    The entries are rationals, and the quadratic form of the matrix is not negative. None says that there is no such z.
    """
    size = len(offset)
    if all(entry >= 0 for entry in offset):
        return []
    data = fmpq_mat([[*(-matrix[row]), offset[row]] for row in range(size)]).numer_denom()[0].tolist()
    # The columns are w, z, an artificial variable and the offset.
    table = fmpz_mat([[*(int(j == i) for j in range(size)), *row[:-1], -1, row[-1]] for i, row in enumerate(data)])
    basic, entering, divisor = list(range(size)), 2 * size, 1
    row = _leaving(table, entering, list(range(size)), -1)
    while True:
        spend(10 + size * size // 8)
        pivot, column = table[row, entering], [table[i, entering] for i in range(size)]
        column[row] -= divisor
        line = fmpz_mat([[table[row, j] for j in range(table.ncols())]])
        table = (table * pivot - fmpz_mat(size, 1, column) * line) / (divisor if pivot > 0 else -divisor)
        divisor, left, basic[row] = abs(pivot), basic[row], entering
        if left == 2 * size:
            return sorted(each - size for each in basic if each >= size)
        entering = (left + size) % (2 * size)
        if not (rows := [i for i in range(size) if table[i, entering] > 0]):
            return None
        row = _leaving(table, entering, rows, 1)
