"""A sequence of random numbers with the covariances that the hypotheses give or allow, as in a time series.

A table that is drawn freely meets so many equations only if the sequence has one or two members.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
from flint import fmpq

from checks.language.laws.arguments import exposed
from checks.language.notation import REAL
from checks.language.statement import Statement
from checks.language.tree import ORDERS, Node, conjuncts, num, sym
from checks.search.maker import Maker, Values
from checks.search.spaces import Choice, Positive, Real, rounded
from checks.search.strategies.probability.demands import body_of
from checks.search.strategies.probability.factors import Parameters, size_of
from checks.values.arrays.linear import Array
from checks.values.binders import instances
from checks.values.evaluate import Environment, evaluate, evaluate_number
from checks.values.functions import sqrt
from checks.values.numbers import ONE, ZERO, Number, Undefined, is_exact, midpoint, minimum, whole
from checks.values.probability.chance import law_key
from checks.values.probability.named import factors
from checks.values.probability.tables import Table
from checks.values.probability.world import World

_DRAWN, _LONGEST = 6, 32


def _moment(side: Node, name: str) -> tuple[str, tuple[Node, ...]] | None:
    """The operator and the indices of a moment of the first or second order, or of its size."""
    side = side.args[0] if side.op == "abs" else side
    if side.op not in ("expect", "var", "cov", "corr"):
        return None
    terms = side.args[0].args if side.op == "expect" and side.args[0].op == "mul" else side.args
    if side.op == "expect" and side.args[0].op == "pow" and side.args[0].args[1] == num(2):
        terms = side.args[0].args[:1] * 2
    if len(terms) > 2 or not all(each.op == "index" and each.args[0] == sym(name) for each in terms):
        return None
    return side.op, tuple(each.args[1] for each in terms) * (2 if side.op == "var" else 1)


def _demand(hypothesis: Node, name: str) -> tuple[str, tuple[Node, ...], Node] | None:
    """A moment, and what it is said to equal or to stay below."""
    relation = body_of(hypothesis)
    if relation.op != "eq" and relation.op not in ORDERS:
        return None
    for side, other in [relation.args[::-1]] * (relation.op[0] != "l") + [relation.args] * (relation.op[0] != "g"):
        if name not in other.free and (found := _moment(side, name)):
            return *found, other
    return None


def _cases(hypothesis: Node, env: Environment) -> Iterator[Environment]:
    if hypothesis.op != "forall":
        yield env
        return
    for inner in instances(hypothesis, env):
        yield from _cases(hypothesis.args[2], inner)


def _table(name: str, means: Array, covariance: Array) -> Table:
    """Each outcome moves along one column of L in L D L^T, one way or the other, so that all stays rational."""
    columns, rows = factors(covariance), []
    for column, pivot in columns:
        step = sqrt(len(columns) * pivot)
        step = step if is_exact(step) else rounded(midpoint(step) * fmpq(11, 10), 2)
        rows += [(pivot / (2 * step * step), {name: means + column * sign * step}) for sign in (1, -1)]
    rows.append((1 - sum((mass for mass, _ in rows), ZERO), {name: means}))
    return Table(rows).reweighted(mass for mass, _ in rows)


class Covariances(Maker):
    """A covariance that is only bounded, or is left open, takes one `share` of what it could be."""

    model, weight = "given covariances", 0.4

    def __init__(self, name: str, length: Node, hypotheses: Sequence[Node]) -> None:
        self.name, self.length, self.names = name, length, (name,)
        self.demands = [(each, found) for each in hypotheses if (found := _demand(each, name))]
        self.needs = length.free.union(*(each.free for each, _ in self.demands)) - {name}
        self.lengths = {name: _DRAWN}
        self.caps, self.reaches = dict.fromkeys(length.free, _DRAWN), dict.fromkeys(length.free, _LONGEST)

    def parameters(self) -> Parameters:
        return {
            f"{self.name} correlations": Choice(("largest", "by the share", "by the share")),
            f"{self.name} share": Real(-ONE, ONE, "[]"),
            f"{self.name} variance": Positive(decades=2),
        }

    def _stated(self, env: Environment, size: int) -> dict[tuple[int, ...], tuple[str, Number, bool]]:
        """By the places of its members: the operator of a moment, its value, and whether that is only a bound."""
        found: dict[tuple[int, ...], tuple[str, Number, bool]] = {}
        for hypothesis, (op, indices, value) in sorted(self.demands, key=lambda each: body_of(each[0]).op == "eq"):
            for inner in _cases(hypothesis, env):
                places = tuple(sorted(whole(evaluate(index, inner)) - 1 for index in indices))
                if places[0] >= 0 and places[-1] < size:
                    found[places] = op, evaluate_number(value, inner), body_of(hypothesis).op != "eq"
        return found

    def build(self, values: Values) -> Environment:
        name, point, env = self.name, values.point, values.of(map(sym, sorted(self.needs)))
        size = size_of(self.length, values, _LONGEST)
        stated = self._stated({**env, name: np.full(size, ZERO)}, size)
        share = ONE if point[f"{name} correlations"] == "largest" else point[f"{name} share"]
        means = np.array([stated[k,][1] if (k,) in stated else ZERO for k in range(size)], dtype=object)
        covariance = np.full((size, size), ZERO)
        for i, j in sorted(product(range(size), repeat=2), key=lambda pair: pair[0] != pair[1]):
            own = point[f"{name} variance"] if i == j else minimum(covariance[i, i], covariance[j, j])
            op, value, bound = stated.get((min(i, j), max(i, j)), ("cov", own, True))
            if op == "corr":
                value = own if i == j else value * sqrt(covariance[i, i] * covariance[j, j])
            value -= means[i] * means[j] if op == "expect" else ZERO
            covariance[i, j] = value * share if bound and i != j else value
        if not all(map(is_exact, covariance.flat)):
            raise Undefined("a table is built for rational covariances only")
        return {**env, name: means, law_key(name): World([_table(name, means, covariance)])}


def offer(statement: Statement) -> Iterator[Maker]:
    random = [name for name in sorted(statement.free) if statement.notation.get(name, REAL).random]
    if len(random) != 1 or len(shape := (kind := statement.notation[random[0]]).shape) != 1 or kind.item:
        return
    links = [link for each in statement.hypotheses for link in conjuncts(each) if random[0] in link.free]
    maker = Covariances(random[0], shape[0], links)
    pairs = any(len(set(indices)) == 2 for _, (_, indices, _) in maker.demands)
    if pairs and len(maker.demands) == len(links) and not exposed(statement.conclusion, frozenset(random)):
        yield maker
