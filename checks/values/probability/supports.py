"""Sums and integrals that run over a support."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial

from checks.language.laws import LAWS
from checks.language.laws.formulas import filled, support
from checks.language.tree import Node, conjuncts, node, sym
from checks.values.arrays import linear
from checks.values.calculus.integrals import integrate
from checks.values.calculus.piecewise import cut
from checks.values.evaluate import Environment, Unsupported, Value, evaluate, evaluate_number, evaluate_numeric, judge
from checks.values.judgement import Judgement
from checks.values.numbers import (
    HALF,
    INFINITY,
    LESS,
    ONE,
    ZERO,
    Number,
    Undefined,
    Unknown,
    bounds,
    compare,
    is_infinite,
    is_number,
    is_zero,
    maximum,
    minimum,
)
from checks.values.probability.chance import source_of
from checks.values.probability.densities import Bells, Density
from checks.values.probability.tables import Table, gathered
from checks.values.probability.world import World, summed
from checks.values.sets import Finite, Region
from checks.values.terms import Compound, Variable

Cell = tuple[Number, Number]


class Everything(Region):
    r"""The value of a symbol such as \mathcal X, which stands for all the values of a variable."""

    def __str__(self) -> str:
        return "all the values"

    def contains(self, point: Value) -> Judgement:
        return Judgement(True)


class Atoms(Finite, Everything):
    """The same, where they are few and known."""


@dataclass
class Support:
    """Where the densities in a formula live, as functions of one symbol: atoms, cells, and named laws."""

    points: list[Value] = field(default_factory=list)
    cells: list[Cell] = field(default_factory=list)
    laws: list[Node] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.points or self.cells or self.laws)

    @property
    def is_discrete(self) -> bool:
        return LAWS[self.laws[0].text].discrete if self.laws else not self.cells

    def add(self, table: Table, name: str) -> None:
        if isinstance(table, Bells):
            self.cells.append((-INFINITY, INFINITY))
            return
        centres = [values[name] for _, values in table.marginal([name])]
        self.points += centres
        if name in table.spread:
            if any(map(linear.is_array, centres := list(map(linear.scalar, centres)))):
                raise Unsupported("the density of a vector cannot be integrated")
            self.cells += [(c - table.width * HALF, c + table.width * HALF) for c in centres]

    def add_term(self, term: Node, world: World, env: Environment) -> None:
        if law := world.law_of(term):
            self.laws.append(law)
        elif term.op == "sym" and isinstance(table := world.owners[term.text], Table):
            self.add(table, term.text)
        else:
            for _, (value,) in world.values([term], env):
                if not isinstance(value, Compound):
                    self.points.append(value)
                    continue
                ends = -INFINITY, INFINITY
                with suppress(Unknown, Undefined):
                    ends = bounds(value.at({x: x.range for x in value.variables}))
                self.cells.append(ends)


@cache
def uses(tree: Node, name: str) -> tuple[Node, ...]:
    """The densities and chances in which the symbol stands."""
    if name not in tree.free:
        return ()
    own = (tree,) * (tree.op in ("density", "apply", "pdf", "mass", "prob", "given"))
    return own + tuple(use for arg in tree.args for use in uses(arg, name))


def _levels(event: Node, x: Node) -> Iterator[Node]:
    """The terms that are said to equal x."""
    for part in event.args if event.op in ("given", "tuple") else conjuncts(event):
        if part.op == "eq" and x in part.args:
            yield part.args[part.args[0] == x]
        elif part is not event and part.op in ("and", "tuple"):
            yield from _levels(part, x)


def support_of(body: Node, name: str, env: Environment) -> Support:
    found, x = Support(), sym(name)
    for use in uses(body, name):
        head = env.get(use.args[0].text) if use.args[0].op == "sym" else None
        if use.op == "pdf" and use.args[1] == x and "x" not in LAWS[use.args[0].text].types:
            found.laws.append(use.args[0])
        elif isinstance(head, Density):
            pairs = head.axes(use) if use.op == "density" else zip(head.table.names, use.args[1:], strict=False)
            for each in (each for each, arg in pairs if arg == x and each in head.table.names):
                found.add(head.table, each)
        elif use.op in ("mass", "prob", "given") and isinstance(world := source_of(use, env), World):
            for term in _levels(use if use.op == "given" else use.args[0], x):
                if world.is_random(term) and term.free <= env.keys():
                    found.add_term(term, world, env)
    return found


def _is_everything(region: Node, env: Environment) -> bool:
    return region.op == "sym" and isinstance(env.get(region.text), Everything)


def _sum(tree: Node, env: Environment) -> Value | None:
    x, conditions = tree.args[0].args[0], conjuncts(tree.args[1])
    conditions = [each for each in conditions if not (each.op == "in" and _is_everything(each.args[1], env))]
    stated = (each for each in conditions if each.op in ("le", "lt", "ge", "gt", "in", "eq"))
    if any(each.args[each.op in ("le", "lt")] == x for each in stated):
        return None  # it has a lower limit, or a set
    if not (found := support_of(tree.args[2], x.text, env)):
        return None
    own = [each for each in conditions if each.free.isdisjoint(tree.bound[1:])]
    rest = node("and", *(each for each in conditions if each not in own))
    body = node("sum", node("tuple", *tree.args[0].args[1:]), rest, tree.args[2]) if tree.bound[1:] else tree.args[2]
    if found.laws:
        if not found.is_discrete:
            raise Unsupported("a sum runs over the values of a continuous law")
        limits = [each for each in conjuncts(support(found.laws[0], x)) if each.op != "in"]
        return evaluate(node("sum", node("tuple", x), node("and", *limits, *own), body), env)
    if not found.points:
        raise Unknown("the values that this sum runs over are not known")
    result = ZERO
    for _, point in gathered((ONE, point) for point in found.points):
        inner = {**env, x.text: point}
        met = [judge(each, inner) for each in own]
        if not any(each.false for each in met):
            if not all(each.true for each in met):
                raise Unknown("a condition on an index cannot be decided")
            result = linear.add(result, evaluate(body, inner))
    return result


def _over_cells(body: Node, name: str, cells: Sequence[Cell], low: Number, high: Number, env: Environment) -> Value:
    """Cell by cell, so that a density is a plain number in each. Outside them, 0 log 0 and 0/0 count as zero."""
    parts = []
    for cell in cut(-INFINITY, INFINITY, [end for each in cells for end in each if not is_infinite(end)]):
        start = low if is_infinite(cell.low) else cell.low if is_infinite(low) else maximum(low, cell.low)
        end = high if is_infinite(cell.high) else cell.high if is_infinite(high) else minimum(high, cell.high)
        if cell.probe is None:
            raise Unknown("two cells are too close to tell apart")
        if not compare(start, end) & LESS:
            continue
        x = Variable(cell.low, cell.high, real=True)
        try:
            value = evaluate_numeric(body, {**env, name: x})
            parts.append(linear.entrywise(partial(_integral_of, x=x, low=start, high=end), value))
        except Undefined:
            if any(compare(a, cell.probe) == LESS == compare(cell.probe, b) for a, b in cells):
                raise
    return summed(parts)


def _integral_of(value: Number, x: Variable, low: Number, high: Number) -> Number:
    if is_zero(value):
        return ZERO
    return (
        value * (high - low)
        if is_number(value) and not any(map(is_infinite, (low, high)))
        else integrate(value, x, low, high)
    )


def _integral(tree: Node, env: Environment) -> Value | None:
    (x, *others), body, *limits = tree.args[0].args, *tree.args[1:]
    if len(limits) == 1 and (_is_everything(limits[0], env) or limits[0] == node("domain", text="R")):
        limits = []
    if len(limits) == 1 or not (found := support_of(body, x.text, env)):
        return None
    if others:
        return evaluate(node("integral", node("tuple", x), node("integral", node("tuple", *others), body)), env)
    if found.is_discrete:
        return None if limits else _sum(node("sum", tree.args[0], node("and"), body), env)
    ends = [evaluate_number(end, env) for end in limits] or [-INFINITY, INFINITY]
    supports = ([evaluate_number(filled(law, end), env) for end in LAWS[law.text].support] for law in found.laws)
    cells = found.cells + [(low, high) for low, high in supports]
    if any(isinstance(end, Compound) for end in (*ends, *(end for cell in cells for end in cell))):
        return None
    if compare(*ends) != LESS:
        return None
    return _over_cells(body, x.text, cells, ends[0], ends[1], env)


def over_support(tree: Node, env: Environment) -> Value | None:
    """A sum with no lower limit, or an integral, in an argument of a density or a level of a variable."""
    if not tree.bound or not uses(tree.args[2 if tree.op == "sum" else 1], tree.bound[0]):
        return None
    return _sum(tree, env) if tree.op == "sum" else _integral(tree, env)
