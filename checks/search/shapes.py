"""Vectors and matrices that meet equalities and matrix orders by construction, made from freely drawn entries."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from flint import fmpq, fmpq_mat

from checks.language.tree import MATRIX_ORDERS, ORDERS, Node, node, num, rewrite, sym
from checks.search.algebra import affine, degree, is_affine, residual
from checks.search.spaces import rounded
from checks.values.arrays import linear
from checks.values.arrays.linear import Array, as_array, identity
from checks.values.binders import instances
from checks.values.evaluate import Environment, evaluate, evaluate_number, judge
from checks.values.functions import power
from checks.values.numbers import (
    GREATER,
    ONE,
    ZERO,
    Number,
    Undefined,
    Unknown,
    compare,
    is_exact,
    midpoint,
    reciprocal,
    whole,
)

_IDENTITY = node("identity")
_RIGID = frozenset({"orthogonal", "idempotent", "involution", "any rank"})


def _plain(tree: Node) -> Node:
    """One spelling for the forms that are recognised below."""

    def rule(part: Node) -> Node:
        if part.op == "pow" and part.args[1] == num(2):
            return node("mul", part.args[0], part.args[0])
        return _IDENTITY if part.op == "identity" else part

    return rewrite(tree, rule)


def orthogonal(raw: Array, reflections: int) -> Array:
    """A product of reflections, whose number gives the sign of the determinant."""
    result = identity(len(raw))
    for v in raw[:reflections]:
        if (length := v @ v) != 0:
            result = result - np.outer(result @ v, v * (2 / length))
    return result


def semidefinite(raw: Array, rank: int) -> Array:
    """L D L^T, with L from below the diagonal and D from on it. With a full rank it is definite."""
    size = len(raw)
    lower: Array = np.where(np.tri(size, k=-1, dtype=bool), raw, identity(size))
    weights = np.array([(abs(raw[k, k]) or ONE) if k < rank else ZERO for k in range(size)], dtype=object)
    return (lower * weights) @ lower.T


def is_chain(sorting: Node) -> bool:
    """Whether it compares each entry with the next, or any two, and so orders them all."""
    sides = (sorting.args[2] if sorting.op == "forall" else sorting).args
    places = [side.args[-1] for side in sides]
    steps = [node("add", place, step) for place in places for step in (num(1), num(-1))]
    return all(place.op == "sym" for place in places) or any(place in steps for place in places)


@dataclass
class ArrayDemands:
    """What the hypotheses ask of one array. What is not recognised here is left to rejection."""

    name: str
    traits: set[str] = field(default_factory=set)
    below: list[Node] = field(default_factory=list)
    above: list[Node] = field(default_factory=list)
    rank: Node | None = None
    equations: list[Node] = field(default_factory=list)
    scalings: list[tuple[Node, Node, Node, Node]] = field(default_factory=list)
    entrywise: list[Node] = field(default_factory=list)
    sortings: list[Node] = field(default_factory=list)

    def learn(self, hypothesis: Node) -> None:
        a, relation = sym(self.name), hypothesis.args[2] if hypothesis.op == "forall" else hypothesis
        uses = {part for part in relation.walk() if part.op == "index" and part.args[0] == a}
        if hypothesis.op in MATRIX_ORDERS:
            self._order(hypothesis)
        elif hypothesis.op == "eq" and self._trait({_plain(side) for side in hypothesis.args}):
            pass
        elif hypothesis.op == "eq" and node("rank", a) in hypothesis.args:
            self.rank = hypothesis.args[hypothesis.args[0] == node("rank", a)]
        elif relation.op != "eq" and len(uses) == 1 and all(use.free <= relation.free for use in uses):
            self.entrywise.append(hypothesis)
        elif relation.op in ORDERS and set(relation.args) == uses:
            self.sortings.append(hypothesis)
        elif relation.op == "eq" or relation.op in ORDERS:
            if relation.op == "eq" and is_affine(residual(relation), self.name):
                self.equations.append(hypothesis)
            for side, other in (relation.args, relation.args[::-1]):
                if self.name not in other.free and other != num(0) and (order := degree(side, self.name)):
                    self.scalings.append((hypothesis, side, other, order))

    def _trait(self, sides: set[Node]) -> bool:
        a = sym(self.name)
        flipped, square = node("transpose", a), node("mul", a, a)
        forms = [
            ("symmetric", {a, flipped}),
            ("orthogonal", {node("mul", flipped, a), _IDENTITY}),
            ("orthogonal", {node("mul", a, flipped), _IDENTITY}),
            ("orthogonal", {node("pow", a, num(-1)), flipped}),
            ("idempotent", {square, a}),
            ("involution", {square, _IDENTITY}),
        ]
        found = {trait for trait, form in forms if form == sides}
        self.traits |= found
        return bool(found)

    def _order(self, hypothesis: Node) -> None:
        found = affine(residual(hypothesis), self.name)
        if found and not found[0].free and found[0].op != "mul":
            slope = evaluate_number(found[0], {})
            bound = node("div", node("neg", found[1]), found[0])
            (self.below if (slope > 0) == hypothesis.op.startswith("succ") else self.above).append(bound)
            self.traits |= {"symmetric"} if hypothesis.op.endswith("eq") else {"symmetric", "definite"}

    @property
    def has_rank(self) -> bool:
        """Whether it takes a whole number besides its entries: a rank, or a number of reflections."""
        loose = self.below + self.above and ("definite" not in self.traits or len(self.below + self.above) > 1)
        return self.rank is None and bool(loose or self.traits & _RIGID)

    @property
    def is_rigid(self) -> bool:
        """Whether a multiple of it, or a sum with another matrix, would lose what it is built for."""
        return self.rank is not None or bool(self.traits & _RIGID)

    def structured(self, raw: Array, shape: tuple[int, ...], rank: int | None, env: Environment) -> Array:
        """From a square of entries, if it is rigid, and otherwise from entries in its own shape."""
        size = len(raw)
        rank = size if rank is None else rank
        rank = rank if self.rank is None else whole(evaluate(self.rank, env))
        if self.traits & {"idempotent", "involution"} or self.traits >= {"orthogonal", "symmetric"}:
            other = ZERO if "idempotent" in self.traits else -ONE
            spectrum = np.array([ONE if k < rank else other for k in range(size)], dtype=object)
            basis = orthogonal(raw, size) if self.traits & {"symmetric", "orthogonal"} else raw
            return (basis * spectrum) @ linear.inverse(basis)
        if "orthogonal" in self.traits:
            return orthogonal(raw, rank)[: shape[0], : shape[1]]
        if self.below or self.above:
            return semidefinite(raw, rank)
        if self.rank is not None or "any rank" in self.traits:
            other = raw.T if "symmetric" in self.traits else raw
            return (raw[:, :rank] @ other[:rank] + identity(size) * ZERO)[: shape[0], : shape[1]]
        return np.where(np.tri(size, dtype=bool), raw, raw.T) if "symmetric" in self.traits else raw

    def bounded(self, value: Array, env: Environment) -> Array:
        """A semidefinite matrix, moved between the last bounds stated in the matrix order."""
        low, high = (evaluate(bounds[-1], env) if bounds else None for bounds in (self.below, self.above))
        if high is None or self.is_rigid:
            return value if low is None or self.is_rigid else as_array(linear.add(value, low))
        if low is None:
            return as_array(linear.add(-value, high))
        room = as_array(linear.subtract(linear.add(value * ZERO, high), low))
        return as_array(linear.add(room - room @ linear.inverse(room + value) @ room, low))  # their parallel sum

    def finished(self, value: Array, env: Environment) -> tuple[Array, list[Node]]:
        """With the equations and the bounds on its size met, and the hypotheses that thereby hold for certain."""
        for hypothesis in self.sortings:
            value = np.array(sorted(value), dtype=object)
            value = value if judge(hypothesis, {**env, self.name: value}).true else value[::-1]
        inner = {**env, self.name: value}
        wide = [each for each, side, _, _ in self.scalings if each in self.equations and _is_wide(each, side, inner)]
        scaled = [hypothesis for hypothesis, *_ in self.scalings if hypothesis not in wide]
        equations = [each for each in self.equations if len(self.equations) > 1 or each not in scaled]
        if equations:
            value = self._solve(value, equations, env)
        certain = []
        for hypothesis, side, level, order in self.scalings:
            if hypothesis in equations:
                continue
            if hypothesis.op == "forall":
                value = self._scale_lines(value, hypothesis, side, level, order, env)
            elif not judge(hypothesis, {**env, self.name: value}).true:
                value = self._scale(value, side, level, order, env, exactly=hypothesis.op == "eq")
                certain = [hypothesis] if hypothesis.op == "eq" else []
        return value, certain

    def _scale(self, value: Array, side: Node, level: Node, order: Node, env: Environment, *, exactly: bool) -> Array:
        def factor(of: Array) -> Number:
            ratio = linear.scalar(evaluate(level, env)) * reciprocal(
                linear.scalar(evaluate(side, {**env, self.name: of}))
            )
            if (exponent := evaluate(order, env)) != 1 and compare(ratio, 0) != GREATER:
                raise Undefined("no multiple has this size")
            return power(ratio, reciprocal(exponent))

        if is_exact(scale := factor(value)):
            return value * scale
        if not exactly:
            return value * rounded(midpoint(scale) * fmpq(999, 1000), 4)
        if value.ndim == 1 and not self.entrywise and not self.equations:
            # A reflected axis is a rational point on the sphere.
            unit = identity(len(value))[0] - value * (2 * value[0] / (value @ value))
            if is_exact(other := factor(unit)):
                return unit * other
        return value * scale

    def _scale_lines(
        self, value: Array, hypothesis: Node, side: Node, level: Node, order: Node, env: Environment
    ) -> Array:
        """Each row, or each column, by itself."""
        use = next((part for part in side.walk() if part.op == "index" and part.args[0] == sym(self.name)), None)
        if use is None or value.ndim == 1 or len(hypothesis.bound) > 1 or sym(hypothesis.bound[0]) not in use.args[1:]:
            return value
        value, axis = value.copy(), use.args.index(sym(hypothesis.bound[0])) - 1
        for k in range(value.shape[axis]):
            whole = self._scale(value, side, level, order, {**env, hypothesis.bound[0]: fmpq(k + 1)}, exactly=True)
            value.swapaxes(0, axis)[k] = whole.swapaxes(0, axis)[k]
        return value

    def _solve(self, value: Array, equations: Sequence[Node], env: Environment) -> Array:
        """Change as few entries as it takes to meet linear equations, the last ones first."""

        def errors(candidate: Array) -> Array:
            inner = {**env, self.name: candidate}
            found = [error for equation in equations for error in _errors(equation, inner)]
            return np.array(linear.entries([*found, *([candidate - candidate.T] * ("symmetric" in self.traits))]))

        base, units = errors(value), identity(value.size)[::-1]
        system = np.array([*(errors(value + unit.reshape(value.shape)) - base for unit in units), -base]).T
        if not linear.all_exact(system):
            raise Unknown("a linear hypothesis has irrational coefficients")
        if not system.size:
            return value
        reduced, rank = fmpq_mat(system.tolist()).rref()
        for row in reduced.tolist()[:rank]:
            if (pivot := next(k for k, entry in enumerate(row) if entry != 0)) < value.size:
                value = value + units[pivot].reshape(value.shape) * row[-1]
        return value


def _is_wide(equation: Node, side: Node, env: Environment) -> bool:
    """Whether it has several entries, which one factor cannot meet."""
    return equation.op == "eq" and len(linear.entries([evaluate(side, env)])) > 1


def _errors(equation: Node, env: Environment) -> list[object]:
    if equation.op != "forall":
        return [evaluate(residual(equation), env)]
    return [evaluate(residual(equation.args[2]), inner) for inner in instances(equation, env)]
