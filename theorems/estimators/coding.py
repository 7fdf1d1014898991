"""The code that bounds the entropy of the class |f|, |f'|, Lip f' <= C on [0, 1].

On a mesh of spacing h, a function is coded by the integers nearest to f/h^2 and f'/h at each mesh point.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from flint import fmpq

from theorems.estimators.piecewise import Piecewise
from theorems.estimators.rationals import positive, vector

Pair = tuple[int, int]
HALF = fmpq(1, 2)


def smooth_member(curvatures: Any, value: Any = 0, slope: Any = 0, breaks: Any = None) -> Piecewise:
    """The C^1 function with this value and slope at 0, and a constant f'' on each cell (by default, equal cells)."""
    curvatures = vector(curvatures, "curvatures")
    second = Piecewise(_mesh(len(curvatures)) if breaks is None else breaks, [[c] for c in curvatures])
    return second.antiderivative(slope).antiderivative(value)


def least_bound(f: Piecewise) -> fmpq:
    """The least C whose class holds the piecewise quadratic f."""
    if f.jumps() or f.derivative().jumps():
        raise ValueError("f must have a continuous derivative")
    return max(f.derivative(order).sup_norm() for order in range(3))


@dataclass(frozen=True)
class Code:
    """The pair (a, b) at a mesh point stands for the value a h^2 and the slope b h."""

    pairs: tuple[Pair, ...]

    @property
    def spacing(self) -> fmpq:
        return fmpq(1, len(self.pairs) - 1)

    def reconstruct(self) -> Piecewise:
        """On each cell, the line that the pair at its left end stands for."""
        h = self.spacing
        lines = [[(a - b * k) * h**2, b * h] for k, (a, b) in enumerate(self.pairs[:-1])]
        return Piecewise(_mesh(len(lines)), lines)

    def error(self, f: Piecewise) -> fmpq:
        return (f - self.reconstruct()).sup_norm()

    def is_admissible(self, bound: Any) -> bool:
        """Whether this is one of the codes that `count_codes` counts."""
        values, slopes = _first_pairs(len(self.pairs) - 1, bound)
        starts = self.pairs[0][0] in values and self.pairs[0][1] in slopes
        return starts and all(after in successors(before, bound) for before, after in pairwise(self.pairs))


def encode(f: Piecewise, cells: int) -> Code:
    mesh, slope = _mesh(cells), f.derivative()
    return Code(tuple((int((f(x) * cells**2).round()), int((slope(x) * cells).round())) for x in mesh))


def successors(pair: Pair, bound: Any) -> list[Pair]:
    """The pairs that can follow this one in the code of a member, at any spacing.

    In units of h the slope moves by at most C, and two roundings add 1/2 each. In units of h^2 the value is within
    C/2 of the tangent line, and three roundings add 1/2 each.
    """
    (a, b), c = pair, positive(bound, "bound")
    return [(a + b + i, b + j) for i in _within(c / 2 + 3 * HALF) for j in _within(c + 2 * HALF)]


def count_codes(cells: int, bound: Any) -> int:
    """The number of chains of successors from a possible first pair. Every member's code is among them."""
    values, slopes = _first_pairs(cells, bound)
    return len(values) * len(slopes) * len(successors((0, 0), bound)) ** cells


def _first_pairs(cells: int, bound: Any) -> tuple[range, range]:
    c, h = positive(bound, "bound"), _mesh(cells)[1]
    return _within(c / h**2 + HALF), _within(c / h + HALF)


def _within(distance: fmpq) -> range:
    return range(-int(distance.floor()), int(distance.floor()) + 1)


def _mesh(cells: int) -> list[fmpq]:
    if not isinstance(cells, int) or cells < 1:
        raise ValueError(f"cells must be a positive integer, not {cells!r}")
    return [fmpq(k, cells) for k in range(cells + 1)]
