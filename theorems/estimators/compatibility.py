"""The least K >= 1 with  sum |h_j|^2 <= K |sum h_j|^2  for all h_j in given component spaces."""

import math
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

from flint import fmpq, fmpq_mat

from theorems.estimators.rationals import Vector, column, dot, echelon, entries, null_vector, rows


@dataclass(frozen=True)
class Compatibility:
    """lower <= K <= upper, equal when K is rational and both None when it is infinite.

    The components, one vector of values for each space, have the ratio `lower`, or cancel if K is infinite.
    """

    lower: fmpq | None
    upper: fmpq | None
    components: tuple[Vector, ...]

    @property
    def finite(self) -> bool:
        return self.upper is not None

    @property
    def constant(self) -> float:
        return math.inf if self.upper is None else float(self.upper)

    def verify(self) -> bool:
        """Whether the components show that no constant below `lower` will do."""
        total = [sum(values) for values in zip(*self.components, strict=True)]
        separate, joint = sum(dot(h, h) for h in self.components), dot(total, total)
        return separate > 0 and joint == 0 if self.lower is None else separate == self.lower * joint


def compatibility_constant(blocks: Any) -> Compatibility:
    """K for the column spaces of the blocks: matrices (or single columns) with a row for each design point."""
    matrices = [rows(block, f"blocks[{j}]") for j, block in enumerate(entries(blocks, "blocks"))]
    n = len(matrices[0])
    if any(len(matrix) != n for matrix in matrices):
        raise ValueError(f"blocks must have equally many rows, not {[len(matrix) for matrix in matrices]}")
    bases = [_column_basis(matrix) for matrix in matrices]
    spans = list(pairwise(accumulate(map(len, bases), initial=0)))
    if not any(bases):
        return Compatibility(fmpq(1), fmpq(1), ((fmpq(),) * n,) * len(bases))
    design = fmpq_mat([values for basis in bases for values in basis]).transpose()

    def components(coefficients: Vector) -> tuple[Vector, ...]:
        masked = ([c if a <= k < b else fmpq() for k, c in enumerate(coefficients)] for a, b in spans)
        return tuple(tuple((design * column(part)).entries()) for part in masked)

    joint = design.transpose() * design
    if (cancelling := null_vector(joint)) is not None:
        return Compatibility(None, None, components(cancelling))
    separate = fmpq_mat(joint.nrows(), joint.ncols())
    for a, b in spans:
        for i in range(a, b):
            for k in range(a, b):
                separate[i, k] = joint[i, k]
    lower, upper, extremal = _largest_eigenvalue(separate, joint)
    return Compatibility(lower, upper, components(extremal))


def _column_basis(matrix: tuple[Vector, ...]) -> list[list[fmpq]]:
    return [[row[j] for row in matrix] for j in echelon(fmpq_mat([list(row) for row in matrix]))[1]]


def _largest_eigenvalue(a: fmpq_mat, b: fmpq_mat) -> tuple[fmpq, fmpq, Vector]:
    """Bounds on the maximum of v'av / v'bv for definite a and b, and a v that attains the lower one."""
    roots = []
    for factor, _ in b.solve(a).charpoly().factor()[1]:
        if factor.degree() == 1:
            roots.append(-factor[0] / factor[1])
        else:
            roots += [root.real.upper().fmpq() for root, _ in factor.complex_roots()]
    upper = max(roots)
    if (exact := null_vector(upper * b - a)) is not None:
        return upper, upper, exact
    # One step of inverse iteration from each coordinate vector: some start is not orthogonal to the eigenvector.
    candidates = [_rounded(v) for v in (upper * b - a).inv().tolist()]
    lower, best = max((dot(v, (a * column(v)).entries()) / dot(v, (b * column(v)).entries()), v) for v in candidates)
    return lower, upper, best


def _rounded(values: list[fmpq]) -> Vector:
    """The same direction to forty digits, since the exact one runs to thousands."""
    unit = max(map(abs, values)) / 10**40
    return tuple(fmpq((value / unit).round(), 10**40) for value in values)
