"""Changing a freely drawn table of outcomes until it meets hypotheses on ranges, moments and chances."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from flint import fmpq, fmpq_mat

from checks.language.laws.arguments import exposed
from checks.language.tree import ORDERS, Node, node, num, rewrite, sym
from checks.search.algebra import is_affine, residual
from checks.search.spaces import rounded
from checks.search.strategies.probability.extremal import raised
from checks.values.arrays import linear
from checks.values.arrays.linear import Numeric, as_array
from checks.values.binders import instances
from checks.values.calculus.piecewise import crossings
from checks.values.evaluate import Environment, evaluate, evaluate_number, evaluate_numeric, judge
from checks.values.functions import sqrt
from checks.values.numbers import (
    GREATER,
    ONE,
    ZERO,
    Number,
    Undefined,
    Unknown,
    at_most,
    compare,
    is_exact,
    is_zero,
    midpoint,
    whole,
)
from checks.values.probability.chance import law_key
from checks.values.probability.comparisons import members
from checks.values.probability.named import cholesky
from checks.values.probability.properties import relations
from checks.values.probability.tables import Table, fingerprint, gathered
from checks.values.probability.tail_bounds import tail_bound
from checks.values.probability.world import World, occurs
from checks.values.terms import Variable

_OCTAVES = 16


def sure_event(hypothesis: Node) -> Node | None:
    """The event that it gives the chance one, or the opposite of one that it gives none."""
    for side, other in (hypothesis.args, hypothesis.args[::-1]) if hypothesis.op == "eq" else ():
        if side.op == "prob" and side.args[0].op != "given" and other in (num(0), num(1)):
            return side.args[0] if other == num(1) else node("not", side.args[0])
    return None


def _is_linear(tree: Node, name: str) -> bool:
    """In the values of a random symbol."""

    def plain(part: Node) -> Node:
        if part.op == "cov" and len(part.args) == 2:
            return node("mul", *part.args)
        hidden = part.op == "given" and all(name not in each.free for each in part.args[1:])
        return part.args[0] if hidden else part

    return name in tree.free and is_affine(rewrite(tree, plain), name)


def _next_member(equation: Node) -> Node | None:
    """The component whose mean the equation gives, if that is given other components of its vector."""
    mean = equation.args[0]
    member, *past = mean.args[0].args if mean.op == "expect" and mean.args[0].op == "given" else (mean,)
    return member if member.op == "index" and any(member.args[0].text in each.free for each in past) else None


def _shifted(equation: Node, name: str) -> Node | None:
    """The symbol, if the equation gives its mean in terms of others. Then a shift is the least change."""
    mean, other = equation.args
    term, *rest = mean.args[0].args if mean.op == "expect" and mean.args[0].op == "given" else (*mean.args, mean)[:1]
    plain = mean.op == "expect" and term == sym(name) and all(each.op == "sym" for each in rest)
    return term if plain and name not in node("tuple", other, *rest).free else None


def _nearest(
    point: Sequence[fmpq], errors: Callable[[Sequence[fmpq]], list[Number]], ease: Sequence[fmpq]
) -> list[fmpq]:
    """The nearest zero of some affine functions, where a coordinate moves in proportion to its `ease`."""
    base = errors(point)
    if all(map(is_zero, base)):
        return list(point)
    moved = [errors([x + (j == k) for j, x in enumerate(point)]) for k in range(len(point))]
    slopes = np.array(moved, dtype=object) - np.array(base, dtype=object)
    if not linear.all_exact(slopes):
        raise Unknown("a linear hypothesis has irrational coefficients")
    steps = slopes * np.array(ease, dtype=object)[:, None]
    reduced, rank = fmpq_mat(np.column_stack([slopes.T @ steps, np.array(base, dtype=object)]).tolist()).rref()
    result = np.array(point, dtype=object)
    for row in reduced.tolist()[:rank]:
        if (pivot := next(k for k, entry in enumerate(row) if entry != 0)) == len(base):
            raise Undefined("no table of this shape meets the hypotheses")
        result = result - steps[:, pivot] * row[-1]
    return list(result)


def decoupled(table: Table, groups: Sequence[Collection[str]], given: Collection[str]) -> Table:
    """With the groups independent given some symbols, and each as it was with those. Others join the first group."""
    listed = {*given, *(name for group in groups[1:] for name in group)}
    groups = [[name for name in table.names if name not in listed], *groups[1:]]
    rows = []
    for total, condition in table.marginal(sorted(given)):
        key = fingerprint(list(condition.values()))
        part = [(mass, values) for mass, values in table.rows if fingerprint([values[n] for n in condition]) == key]
        found = [(total, condition)]
        for group in groups:
            laws = gathered((mass / total, [values[name] for name in group]) for mass, values in part)
            found = [(a * b, old | dict(zip(group, new, strict=True))) for a, old in found for b, new in laws]
        rows += [(mass, {name: values[name] for name in table.names}) for mass, values in found]
    return replace(table, rows=rows)


@dataclass
class Fitting:
    """The columns `movable` may take any real values, and the masses may change if `reweighing`.

    If `stretching`, values spread out as far as a bound on their generating function allows. What it cannot bring
    about is left to rejection.
    """

    table: Table
    env: Environment
    movable: Sequence[str]
    reweighing: bool
    extremal: bool = False
    stretching: bool = False

    def _env(self, table: Table, env: Environment) -> Environment:
        world = World([table])
        return {**env, **table.rows[0][1], **{law_key(name): world for name in table.names}}

    def _plain(self, hypothesis: Node, env: Environment) -> Iterator[tuple[Node, Environment]]:
        """One relation at a time, with the values of its indices."""
        if hypothesis.op == "forall":
            with suppress(Unknown):  # it may be for all real numbers
                for inner in instances(hypothesis, self._env(self.table, env)):
                    yield from self._plain(hypothesis.args[2], {**env, **{i: inner[i] for i in hypothesis.bound}})
        elif hypothesis.op == "property":
            joint = not hypothesis.text.startswith("sub-")
            terms = members(hypothesis.args[0].args, self._env(self.table, env)) if joint else hypothesis.args[0].args
            yield from ((each, env) for each in relations(hypothesis.text, terms, hypothesis.args[1:]))
        else:
            yield sure_event(hypothesis) or hypothesis, env

    def _errors(self, equations: Sequence[tuple[Node, Environment]], table: Table) -> list[Number]:
        found: list[Numeric] = []
        for equation, env in equations:
            inner, varying = self._env(table, env), exposed(equation, frozenset(table.names))
            rows = table.rows[: None if varying else 1]
            found += [evaluate_numeric(residual(equation), {**inner, **row}) for _, row in rows]
        return linear.entries(found)

    def _sift(self, event: Node, env: Environment) -> None:
        """Give a symbol the value that an equation asks for, and drop the rows at which the event fails."""
        inner = self._env(self.table, env)
        for side, other in (event.args, event.args[::-1]) if event.op == "eq" else ():
            if side.op == "sym" and side.text in self.movable and side.text not in other.free:
                column = [evaluate_numeric(other, {**inner, **row}) for _, row in self.table.rows]
                self.table = self.table.with_column(side.text, column)
                return
        if self.reweighing and not self.table.spread:
            weights = [mass * is_zero(1 - occurs(event, {**inner, **row})) for mass, row in self.table.rows]
            self.table = self.table.reweighted(weights) if any(weights) else self.table

    def _move(self, name: str, equations: Sequence[tuple[Node, Environment]]) -> None:
        if len(equations) == 1 and (member := _shifted(equations[0][0], name)):
            self._step(member, *equations[0])
            return
        column = np.array(self.table.column(name), dtype=object)

        def table(point: Sequence[fmpq]) -> Table:
            return self.table.with_column(name, np.array(point, dtype=object).reshape(column.shape))

        ease = [1 / mass for mass, _ in self.table.rows for _ in range(column.size // len(column))]
        self.table = table(_nearest(list(column.flat), lambda point: self._errors(equations, table(point)), ease))

    def _step(self, member: Node, equation: Node, env: Environment) -> None:
        """Shift a symbol, or a component, by what its mean, given anything else, exceeds the other side by."""
        inner, name = self._env(self.table, env), (*member.args, member)[0].text
        unit = ONE
        if member.args:
            unit = linear.identity(len(as_array(inner[name])))[whole(evaluate(member.args[1], inner)) - 1]
        column = [row[name] - unit * evaluate(residual(equation), {**inner, **row}) for _, row in self.table.rows]
        self.table = self.table.with_column(name, column)

    def _reweigh(self, equations: Sequence[tuple[Node, Environment]]) -> None:
        """Means and chances are affine in masses that add up to one."""
        masses = [mass for mass, _ in self.table.rows]

        def errors(point: Sequence[fmpq]) -> list[Number]:
            total = sum(point, ZERO)
            return [total - 1, *(total * error for error in self._errors(equations, self.table.reweighted(point)))]

        if min(found := _nearest(masses, errors, masses)) < 0:
            raise Undefined("no masses on these values meet the hypotheses")
        self.table = self.table.reweighted(found)

    def _scaled(self, name: str, factor: Number, *, centred: bool) -> Table:
        centre = sum((mass * row[name] for mass, row in self.table.rows), ZERO) if centred else ZERO
        return self.table.mapped(name, lambda value: centre + (value - centre) * factor)

    def _stretch(self, name: str, equation: tuple[Node, Environment], *, centred: bool) -> None:
        s = Variable(ZERO)
        error, *others = self._errors([equation], self._scaled(name, s, centred=centred))
        if others:
            self._whiten(name, *equation)
        elif roots := [root for root in crossings(error, s) if compare(root, 0) == GREATER]:
            self.table = self._scaled(name, roots[0], centred=centred)

    def _whiten(self, name: str, equation: Node, env: Environment) -> None:
        """For a covariance matrix, or a matrix of second moments."""
        inner = self._env(self.table, env)
        have, wanted = (evaluate(side, inner) for side in sorted(equation.args, key=lambda side: name not in side.free))
        zero = as_array(have) * ZERO
        roots = [cholesky(as_array(linear.add(zero, each))) for each in (have, wanted)]
        if roots[0].shape != roots[1].shape or roots[0].shape != zero.shape:
            raise Undefined("too few outcomes for this covariance")
        change = linear.matmul(roots[1], linear.inverse(roots[0]))
        self.table = self.table.mapped(name, lambda value: linear.matmul(change, as_array(value)))

    def _shrink(self, name: str, bound: Node, env: Environment, *, centred: bool) -> None:
        """Towards the mean or zero, and if it can be to where the bound is just met."""
        small, large = bound.args[:: 1 if bound.op[0] == "l" else -1]
        excess = node("largest", node("add", small, node("neg", large)))
        if self.stretching and any(part.op == "proxy" for part in bound.walk()):
            low, high = -_OCTAVES, _OCTAVES
            while high - low > 1:
                table = self._scaled(name, fmpq(2) ** (middle := (low + high) // 2), centred=centred)
                low, high = (middle, high) if judge(bound, self._env(table, env)).true else (low, middle)
            self.table = self._scaled(name, fmpq(2) ** low, centred=centred)
            return
        ends = [evaluate_number(excess, self._env(self._scaled(name, s, centred=centred), env)) for s in (ZERO, ONE)]
        if at_most(ends[1], 0) or at_most(0, ends[0]):
            return
        secant = ends[0] / (ends[0] - ends[1]) * (fmpq(9, 10) if bound.op[1] == "t" else ONE)
        for guess in (sqrt(secant), secant, secant * fmpq(99, 100)):
            factor = guess if is_exact(guess) else rounded(midpoint(guess) * fmpq(999, 1000), 3)
            table = self._scaled(name, factor, centred=centred)
            if judge(node("le", excess, num(0)), self._env(table, env)).true:
                self.table = table
                return

    def fitted(self, hypotheses: Sequence[Node]) -> Table:
        found = [pair for hypothesis in hypotheses for pair in self._plain(hypothesis, self.env)]
        names, scalings, weighings = frozenset(self.table.names), [], []
        linears: dict[str, list[tuple[Node, Environment]]] = {}
        for relation, env in found:
            own = [name for name in self.movable if name in relation.free]
            averaged = any(part.op in ("expect", "cov", "var", "prob") for part in relation.walk())
            if relation.op == "independent" and relation.args[0].op == "given" and self.reweighing:
                sides, *conditions = relation.args[0].args
                groups = [sorted(side.free & names) for side in sides.args]
                self.table = decoupled(self.table, groups, node("tuple", *conditions).free & names)
            elif relation.op == "eq" and (member := _next_member(relation)) and member.args[0].text in own:
                self._step(member, relation, env)
                linears.setdefault(member.args[0].text, [])
            elif relation.op == "eq" and averaged:
                if solvable := [name for name in own if _is_linear(residual(relation), name)]:
                    linears.setdefault(solvable[-1], []).append((relation, env))
                elif len(own) == 1 and not any(part.op in ("prob", "apply", "indicator") for part in relation.walk()):
                    scalings.append((own[0], (relation, env)))
                elif self.reweighing:
                    weighings.append((relation, env))
            elif exposed(relation, names):
                self._sift(relation, env)
        if weighings:
            self._reweigh(weighings)
        for name in (name for name in self.movable if linears.get(name)):
            self._move(name, linears[name])
        for name, equation in scalings:
            self._stretch(name, equation, centred=name in linears or "var" in {side.op for side in equation[0].args})
        for relation, env in found:
            own = [name for name in self.movable if name in relation.free]
            if relation.op in ORDERS and len(own) == 1 and not any(side.text == "inf" for side in relation.args):
                with suppress(Unknown, Undefined):
                    self._shrink(own[0], relation, env, centred=own[0] in linears)
        for bound in filter(None, map(tail_bound, hypotheses if self.extremal else ())):
            if len(own := [name for name in self.movable if name in bound.term.free]) == 1:
                centred = own[0] in linears or any(part.op == "expect" for part in bound.quantifier.walk())
                self.table = raised(self.table, own[0], bound, self._env(self.table, self.env), keeping_mean=centred)
        return self.table
