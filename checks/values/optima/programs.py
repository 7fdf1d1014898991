"""Convex programs: a quadratic plus absolute values and maxima of affine functions, within limits of the latter kind.

The lasso, the elastic net, the hinge loss and the projection on a polytope are among them. Each is written in
nonnegative variables and solved through its optimality conditions, so the answer carries its own certificate.
"""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field

import numpy as np

from checks.values.arrays import linear, spectra
from checks.values.arrays.linear import Array, matmul
from checks.values.numbers import (
    GREATER,
    INFINITY,
    LESS,
    ONE,
    ZERO,
    Imprecise,
    Number,
    Undefined,
    Unknown,
    at_most,
    compare,
    is_plain,
    midpoint,
)
from checks.values.optima.complementarity import basis
from checks.values.optima.optimum import NoForm, Optimum
from checks.values.optima.quadratics import Quadratic, parts, pieces_of, vanishes
from checks.values.terms import Compound, Variable, at_all

_LARGEST = 80
_CONSTANT = -1
# The coefficient of each nonnegative variable, and the constant.
Form = dict[int, Number]


def _sum(*multiples: tuple[Number, Form]) -> Form:
    total: Form = {}
    for factor, form in multiples:
        for column, entry in form.items():
            total[column] = total.get(column, ZERO) + factor * entry
    return total


@dataclass
class _Program:
    """Each free variable is the difference of two columns, 2k and 2k + 1. Every form in `rows` is at most zero.

    The two columns of a free variable are `twins` unless its absolute value is wanted, which is then their sum.
    """

    x: list[Variable]
    free: int
    twins: set[int]
    rows: list[Form] = field(default_factory=list)
    ceilings: dict[Compound, Form] = field(default_factory=dict)

    def form(self, f: Quadratic, others: dict[Compound, Number]) -> Form:
        """Linear in the columns, at least the piecewise linear part, and equal to it at best."""
        if any(at_most(factor, 0) for factor in others.values()):
            raise NoForm
        affine = {2 * k + side: entry * (1 - 2 * side) for k, entry in enumerate(f.b) for side in (0, 1)}
        return _sum((ONE, affine | {_CONSTANT: f.c}), *((c, self._ceiling(atom)) for atom, c in others.items()))

    def limit(self, value: Number, ceiling: Form | None = None) -> None:
        """Keep the value at most zero, or at most the ceiling."""
        f, others = parts(value, self.x)
        if not vanishes(f.a):
            raise NoForm
        self.rows.append(_sum((ONE, self.form(f, others)), (-ONE, ceiling or {})))

    def _ceiling(self, atom: Compound) -> Form:
        if atom in self.ceilings:
            return self.ceilings[atom]
        if atom.op == "abs" and (k := next((k for k, each in enumerate(self.x) if each is atom.args[0]), -1)) >= 0:
            self.twins.discard(k)
            return {2 * k: ONE, 2 * k + 1: ONE}
        if atom.op not in ("abs", "max"):
            raise NoForm
        ceiling = self.ceilings[atom] = {2 * self.free: ONE, 2 * self.free + 1: -ONE}
        self.twins.add(self.free)
        self.free += 1
        for each in pieces_of(atom):
            self.limit(each, ceiling)
        return ceiling

    def dense(self, forms: Sequence[Form]) -> Array:
        """A row for each form, with its constant last."""
        columns = (*range(2 * self.free), _CONSTANT)
        entries = [form.get(column, ZERO) for form in forms for column in columns]
        return np.array(entries, dtype=object).reshape(len(forms), len(columns))


def solution(matrix: Array, offset: Array, twins: Container[int] = ()) -> tuple[Array, Array] | None:
    """The z and w of the complementarity problem. For balls, the basis is found at their midpoints and then checked."""
    chosen = basis(linear.entrywise(midpoint, matrix), linear.entrywise(midpoint, offset))
    if chosen is None:
        if linear.all_exact(matrix) and linear.all_exact(offset):
            return None
        raise Imprecise("this problem may have no solution")
    z = np.full(len(offset), ZERO)
    if chosen:
        z[chosen] = -matmul(linear.inverse(matrix[np.ix_(chosen, chosen)]), offset[chosen])
    w = matmul(matrix, z) + offset
    w[[*chosen, *(k ^ 1 for k in chosen if k // 2 in twins)]] = ZERO
    if any(compare(entry, 0) & LESS for entry in (*z, *w)):
        raise Imprecise("a solution is too close to a change of its support")
    return z, w


def _is_alone(fixed: Array, split: Array) -> bool:
    """Whether every move that keeps these rows at their values leaves the variables as they are."""
    try:
        return bool(linear.rank(np.vstack([fixed, split])) == linear.rank(fixed))
    except Unknown:
        return False


def least(value: Number, x: list[Variable], below: Sequence[Number], level: Sequence[Number]) -> Optimum:
    """The infimum where each term of `below` is at most zero, and each of `level` is zero."""
    f, others = parts(value, x)
    if not all(map(is_plain, linear.entries((f.a, f.b, *others.values())))):
        raise NoForm
    if not spectra.is_definite(f.a, strictly=False):
        raise NoForm
    program = _Program(x, len(x), set(range(len(x))))
    cost = program.form(Quadratic(f.a, f.b, ZERO), others)
    for term in (*below, *level, *(-term for term in level)):
        program.limit(term)
    size, count = 2 * program.free, len(program.rows)
    rows, slope = program.dense(program.rows), program.dense([cost])[0, :-1]
    if size + count > _LARGEST or not all(map(is_plain, linear.entries((rows, slope)))):
        raise NoForm
    split = program.dense([{2 * k: ONE, 2 * k + 1: -ONE} for k in range(len(x))])[:, :-1]
    hessian, limits = matmul(split.T, matmul(2 * f.a, split)), rows[:, :-1]
    matrix = np.block([[hessian, limits.T], [-limits, np.full((count, count), ZERO)]])
    if (found := solution(matrix, np.concatenate([slope, -rows[:, -1]]), program.twins)) is None:
        matrix[:size, :size] = ZERO
        if solution(matrix, np.concatenate([slope * 0, -rows[:, -1]]), program.twins) is None:
            raise Undefined("an extremum over nothing")
        return Optimum(-INFINITY)
    z, w = found
    point = matmul(split, z[:size])
    # Every minimiser has the same gradient, and keeps to each limit that has a positive multiplier.
    binding = [compare(entry, 0) == GREATER for entry in (*z[size:], *w[:size])]
    fixed = np.vstack([hessian, np.vstack([limits, linear.identity(size)])[binding]])
    return Optimum(
        at_all(value, x, point), tuple(point), spectra.is_definite(f.a, strictly=True) or _is_alone(fixed, split)
    )
