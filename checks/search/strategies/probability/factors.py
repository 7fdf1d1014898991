"""One independent part of a finite probability space: its parameters, and the table that they give."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import accumulate, product

import numpy as np
from flint import fmpq

from checks.language.notation import REAL, Notation
from checks.language.tree import ORDERS, Node, rewrite, sym
from checks.search.maker import Values
from checks.search.scalars import interval, listed, whole_numbers
from checks.search.spaces import Choice, Entries, Integer, Positive, Real, Several, Space
from checks.search.strategies.probability.demands import body_of
from checks.search.strategies.probability.extremal import staircase, steps_for
from checks.search.strategies.probability.fitting import Fitting
from checks.search.strategies.probability.vectors import LONGEST, ONE_AT_A_TIME, PARITIES
from checks.values.arrays import linear
from checks.values.arrays.linear import Array, Numeric, as_array
from checks.values.evaluate import evaluate
from checks.values.numbers import HALF, ONE, ZERO, Undefined, Unknown, whole
from checks.values.probability.tables import Row, Table, stacked
from checks.values.terms import Variable

Parameters = dict[str, Space | Callable[[Values], Space]]
TABLE_WEIGHT = 1.5
MASS = Positive(decades=6)
WIDTH = Choice((ONE, ONE, HALF, fmpq(1, 4), fmpq(3)))
_LEVELS = Choice(tuple(map(fmpq, (0, 1, 0, 1, -1, 2))))
# The centre of a grid's first cell, in widths.
_STARTS = Choice((ONE, ONE, ZERO, HALF, HALF, fmpq(2), -ONE, fmpq(-3)))
_TRUTH = Choice((0, 1))
_PATTERNS = Choice(("free",) * 3 + ("one at a time", "equal"))
_ONE_RARE = Entries((Choice((ONE,)), Choice(tuple(fmpq(1, 10**k) for k in (2, 3, 4, 6)))))
_LARGEST_SIDE = 12
_MOST_MASSES = 17
_DEEPEST = 4


@dataclass(frozen=True)
class Traits:
    """The symbols that have a density, take few values so that they tie, or are tried in special ways."""

    spread: frozenset[str] = frozenset()
    tied: frozenset[str] = frozenset()
    symmetric: frozenset[str] = frozenset()
    mirrored: frozenset[str] = frozenset()
    exchangeable: Sequence[Sequence[str]] = ()
    on_grid: bool = False
    endless: bool = False
    extremal: bool = False
    stretching: bool = False
    adapted: frozenset[str] = frozenset()
    levels: Mapping[str, Sequence[fmpq]] = field(default_factory=dict)


def localised(hypothesis: Node, runs: Sequence[str]) -> Node | None:
    """A hypothesis on one component of some runs, with each run's name for that component."""
    body = hypothesis.args[2] if hypothesis.op == "forall" and len(hypothesis.bound) == 1 else hypothesis
    uses = [part for part in body.walk() if part.op == "index" and part.args[0].text in runs]
    count = sum(part.op == "sym" and part.text in runs for part in body.walk())
    if len(uses) != count or len({use.args[1] for use in uses}) > 1:
        return None

    def plain(part: Node) -> Node:
        return (
            (part.with_args((part.args[0], *part.args[2:])) if part.args[2:] else part.args[0])
            if part in uses
            else part
        )

    return rewrite(body, plain)


@dataclass
class Factor:
    """The symbols `names` on outcomes of their own. If they are runs of that `length`, it is one component of each,
    and the others are `identical` copies or else have tables of their own. Copies are independent, unless they
    are `coupled` in one of those ways.

    With no `most` outcomes, the symbols are functions on the outcomes of all the other factors.
    """

    names: list[str]
    types: Notation
    traits: Traits
    length: Node | None = None
    identical: bool = False
    most: int = 0
    coupled: Choice | None = None
    hypotheses: list[Node] = field(default_factory=list)

    @property
    def _is_several(self) -> bool:
        return self.length is not None and not self.identical

    @property
    def _on_grid(self) -> bool:
        return self.traits.on_grid and self.most > 0 and not self._is_several and not any(map(self._sides, self.names))

    def _sides(self, name: str) -> tuple[Node, ...]:
        return self.types[name].shape[self.length is not None :]

    def _local(self, name: str | None = None) -> Iterator[tuple[Node, Node]]:
        """Each hypothesis, and its form in this table's own terms, which with a name are that symbol's entries."""
        runs = [name] if name and self.types[name].shape else self.names if self.length is not None else []
        for hypothesis in self.hypotheses:
            if not runs or hypothesis.free.isdisjoint(runs):
                yield hypothesis, hypothesis
            elif local := localised(hypothesis, runs):
                yield hypothesis, local

    def _others(self, trees: Iterable[Node]) -> list[str]:
        """Their symbols that are not random."""
        return [name for tree in trees for name in tree.free if not self.types.get(name, REAL).random]

    def _range(self, name: str, values: Values) -> Space:
        """Of one entry, within the bounds that are stated for it alone."""
        kind = self.types[name]
        if "boolean" in (kind.kind, (kind.item or kind).kind):
            return _TRUTH
        others = [each for each in self.types if self.types[each].random and each != name]
        own = [
            local
            for hypothesis, local in self._local(name)
            if name in local.free and local.free.isdisjoint([*others, *hypothesis.bound])
            if local.op in (*ORDERS, "in")
            and not any(part.op in ("expect", "prob", "var", "proxy") for part in local.walk())
        ]
        x, env = Variable(real=True), {}
        with suppress(Undefined, Unknown):
            env = values.of(map(sym, self._others(own)))
        space = replace(interval([each for each in own if each.op != "in"], {**env, name: x}, x), decades=3)
        domains = {each.args[1].text for each in own if each.op == "in" and each.args[1].op == "domain"} - {"R"}
        if "N" in domains and space.low is None:
            space = replace(space, low=ZERO, ends="[" + space.ends[1])
        if found := listed(own, sym(name), env):
            return found
        if domains or "integer" in (kind.kind, (kind.item or kind).kind):
            counts = whole_numbers(space)
            return replace(counts, reach=8) if isinstance(counts, Integer) else counts
        return space

    def _space(self, name: str, values: Values) -> Space:
        """Its range, or a few levels of that if its values have to tie."""
        space = self._range(name, values)
        if type(space) is Real and name in self.traits.tied and name not in self.traits.spread:
            named = [*self.traits.levels.get(name, ())] * 6
            inside = tuple(level for level in (*named, *_LEVELS.options) if level in space)
            return Choice(inside if len(set(inside)) > 1 else (space.middle, *map(space.some, range(3))))
        return space

    def _shape(self, name: str, values: Values) -> tuple[int, ...]:
        sides = [*([self.length] if self.length and self._is_several else []), *self._sides(name)]
        return tuple(size_of(side, values) for side in sides)

    def _count(self, values: Values) -> int:
        """How many outcomes have masses, or for a function on the others, after how many its values repeat."""
        count = values.point.get(f"{self.names[0]} outcomes", 7)
        return min(count ** len(self.names), _MOST_MASSES) if self._on_grid else count

    def _copies(self, values: Values) -> int:
        endless = self.length and (self.traits.endless or self.length.free - set(self._others([self.length])))
        return _LARGEST_SIDE if endless else size_of(self.length, values) if self.length else 1

    def _outcomes(self, values: Values) -> Space:
        if self._on_grid:
            return Integer(2, 3 if len(self.names) < 3 else 2)
        copies = self._copies(values)
        most = self.most if copies < 3 else 3 if copies < 4 else 2
        return Choice((*[2] * (most // 2), *range(2, most + 1)))

    def _masses(self, values: Values) -> Space:
        masses = Several(self._count(values), MASS)
        return Several(size_of(self.length, values), masses) if self.length and self._is_several else masses

    def _values(self, name: str, values: Values) -> Space:
        space = self._space(name, values)
        for size in reversed(self._shape(name, values)):
            space = Several(size, space)
        return _STARTS if self._on_grid else Several(self._count(values), space)

    def parameters(self) -> Parameters:
        first, found = self.names[0], Parameters()
        if self.most:
            found |= {f"{first} outcomes": self._outcomes, f"{first} masses": self._masses}
            found[f"{first} chances"] = Choice(("equal", "by the masses", "by the masses", "by the masses"))
            if self.traits.mirrored.intersection(self.names):
                found[f"{first} signs"] = Choice(("as drawn", "both"))
            if self.traits.adapted.intersection(self.names) and self.length is None:
                found[f"{first} pattern"] = Choice(("tree",))
            elif any(len(self._sides(name)) == 1 for name in self.names):
                found[f"{first} pattern"] = _PATTERNS
            elif self.traits.extremal and self.names == [first] and not self._sides(first):
                found[f"{first} steps"] = lambda values: steps_for(1 if self.coupled else self._copies(values))
        if self.coupled:
            found[f"{first} joint"] = self.coupled
        if self.traits.stretching and self.most and not (self._is_several or self._on_grid):
            found |= {f"{first} outcomes": Choice((2,)), f"{first} chances": Choice(("by the masses",))}
            found[f"{first} masses"] = _ONE_RARE
        if self.coupled is PARITIES:
            found |= {f"{first} outcomes": Choice((2,)), f"{first} chances": Choice(("equal",))}
            found.pop(f"{first} signs", None)
        return found | {f"{name} values": partial(self._values, name) for name in self.names}

    def _entry(self, name: str, raw: Numeric | list[Numeric]) -> Numeric:
        kind = self.types[name]
        convert = bool if "boolean" in (kind.kind, (kind.item or kind).kind) else fmpq
        return linear.entrywise(convert, stacked(raw) if isinstance(raw, list) else raw)

    def _grid(self, values: Values, width: fmpq) -> tuple[list[dict[str, Numeric]], fmpq]:
        """Every combination of a few levels, which are the centres of adjacent cells if there is a density."""
        count, levels = values.point[f"{self.names[0]} outcomes"], []
        spaces = [self._space(name, values) for name in self.names]
        bounded = [each for each in spaces if type(each) is Real and None not in (each.low, each.high)]
        width = min([width, *((each.high - each.low) / count for each in bounded)])
        for name, space in zip(self.names, spaces, strict=True):
            if type(space) is not Real or name not in self.traits.spread:
                found = space.options if isinstance(space, Choice) else [space.fit(space.some(0) + k) for k in range(3)]
                levels.append([self._entry(name, each) for each in dict.fromkeys(found)][:count])
                continue
            start = values.point[f"{name} values"] * width
            if space.low is not None or space.high is not None:
                start = space.low + width / 2 if space.low is not None else space.high - (count - HALF) * width
            levels.append([start + k * width for k in range(count)])
        return [dict(zip(self.names, cell, strict=True)) for cell in product(*levels)], width

    def _rows(self, values: Values, component: int) -> tuple[list[Row], fmpq]:
        """With weights in place of masses, and the width of their cells."""
        point, first, width = values.point, self.names[0], values.point.get("width of cells", ONE)
        masses = point[f"{first} masses"][component] if self._is_several else point[f"{first} masses"]
        masses = [ONE] if point[f"{first} chances"] == "equal" else masses
        if self._on_grid:
            cells, width = self._grid(values, width)
        else:
            columns = [point[f"{name} values"] for name in self.names]
            cells = [
                {
                    name: self._entry(name, raw[component] if self._is_several else raw)
                    for name, raw in zip(self.names, row, strict=True)
                }
                for row in zip(*columns, strict=True)
            ]
        return [(masses[k % len(masses)], cell) for k, cell in enumerate(cells)], width

    def _drawn(self, values: Values, component: int) -> Table:
        point, first, (rows, width) = values.point, self.names[0], self._rows(values, component)
        cells = [cell for _, cell in rows]
        if (pattern := point.get(f"{first} pattern", "free")) != "free":
            rows = _patterned(rows, pattern)
        signed = self.traits.symmetric | (self.traits.mirrored if point.get(f"{first} signs") == "both" else set())
        if point.get(f"{first} joint") == ONE_AT_A_TIME and self.length:
            others = fmpq(max(size_of(self.length, values, LONGEST) - 1, 1))
            rows, signed = [(ONE, cells[0]), (others, cells[1])], self.traits.symmetric
        if turning := signed.intersection(self.names):
            rows += [(mass, cell | {name: -cell[name] for name in turning}) for mass, cell in rows]
        for group in (each for each in self.traits.exchangeable if set(each) <= set(self.names)):
            rows = [(mass, turned) for mass, cell in rows for turned in _rotations(cell, group)]
        table = Table(rows, self.traits.spread.intersection(self.names), width).reweighted(mass for mass, _ in rows)
        return staircase(table, steps) if (steps := point.get(f"{first} steps")) else table

    def _fitted(self, table: Table, values: Values, component: int) -> Table:
        pairs = list(self._local())
        env = values.of(map(sym, self._others(hypothesis for hypothesis, _ in pairs)))
        env |= {i: fmpq(component + 1) for h, local in pairs if local is not h for i in h.bound}
        free = [name for name in self.names if type(self._space(name, values)) is Real or self._may_move(name)]
        fitting = Fitting(table, env, free, self.most > 0, self.traits.extremal, self.traits.stretching)
        return fitting.fitted([local for _, local in pairs]) if pairs else table

    def _may_move(self, name: str) -> bool:
        """Whether it was given few values only so that they tie."""
        discrete = self.types[name].kind != "real" or any(
            body_of(h).op == "in" for h in self.hypotheses if name in h.free
        )
        return name in self.traits.tied and not discrete

    def tables(self, values: Values) -> list[Table]:
        """One for each component that has its own."""
        count = size_of(self.length, values) if self.length and self._is_several else 1
        return [self._fitted(self._drawn(values, k), values, k) for k in range(count)]

    def extended(self, table: Table, values: Values) -> Table:
        """The table of all the other factors, with these symbols as further columns."""
        rows = [row for row in table.rows for _ in range(2 if len(table.rows) < 10 else 1)]
        table = replace(table, rows=rows, spread=table.spread | self.traits.spread.intersection(self.names))
        table = table.reweighted(mass for mass, _ in rows)
        for name in self.names:
            raw = values.point[f"{name} values"]
            table = table.with_column(name, (self._entry(name, raw[k % len(raw)]) for k in range(len(rows))))
        return self._fitted(table, values, 0)


def size_of(side: Node, values: Values, most: int = _LARGEST_SIDE) -> int:
    try:
        return min(max(whole(evaluate(side, values.of([side]))), 1), most)
    except (Undefined, Unknown):
        return _LARGEST_SIDE


def _patterned(rows: list[tuple[fmpq, dict[str, Numeric]]], pattern: str) -> list[tuple[fmpq, dict[str, Numeric]]]:
    """With the components of each vector equal, or with just one of them other than zero."""
    vectors = {name: value for name, value in rows[0][1].items() if linear.is_array(value) and value.ndim == 1}
    if pattern == "tree":
        return list(_branching(rows, vectors))
    if pattern == "equal":
        return [
            (mass, cell | {name: stacked([as_array(cell[name])[0]] * len(v)) for name, v in vectors.items()})
            for mass, cell in rows
        ]

    def axis(value: Array, k: int) -> Array:
        truths = isinstance(value[0], bool)
        return stacked([j == k if truths else (value[0] or ONE) * (j == k) for j in range(len(value))])

    count = max(map(len, vectors.values()))
    return [(ONE, rows[k % len(rows)][1] | {name: axis(v, k) for name, v in vectors.items()}) for k in range(count)]


def _branching(rows: Sequence[Row], vectors: Mapping[str, Array]) -> Iterator[Row]:
    """Paths down a binary tree. A step takes its weight, and the next component of each vector, from a row."""
    for path in product((0, 1), repeat=min(max(map(len, vectors.values()), default=1), _DEEPEST)):
        places = list(accumulate(path, lambda place, turn: 2 * place + 2 + turn))
        steps, others = ([rows[(place ^ flip) % len(rows)] for place in places] for flip in (0, 1))
        mass = math.prod(step[0] / (step[0] + other[0]) for step, other in zip(steps, others, strict=True))
        yield (
            mass,
            steps[0][1]
            | {
                name: stacked([as_array(steps[j % len(steps)][1][name])[j] for j in range(len(v))])
                for name, v in vectors.items()
            },
        )


def _rotations(cell: Mapping[str, Numeric], group: Sequence[str]) -> list[dict[str, Numeric]]:
    """Outcomes that, with equal masses, give some symbols one law, or the components of a single vector."""
    if len(group) == 1:
        vector = as_array(cell[group[0]])
        return [{**cell, group[0]: np.roll(vector, k, axis=0)} for k in range(len(vector))]
    return [
        {**cell, **{name: cell[group[(j + k) % len(group)]] for j, name in enumerate(group)}} for k in range(len(group))
    ]
