"""Finite probability spaces for the random symbols that have no named law."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from flint import fmpq

from checks.language.laws.arguments import exposed
from checks.language.notation import Notation
from checks.language.tree import PROPOSITIONS, Node, conjuncts, node, substitute, sym
from checks.search.maker import Values
from checks.search.spaces import Choice
from checks.search.strategies.probability.crowded import COUNTS, Crowded
from checks.search.strategies.probability.demands import Easing, TableDemands, body_of
from checks.search.strategies.probability.factors import WIDTH, Factor, Parameters, Traits, size_of
from checks.search.strategies.probability.independence import Split
from checks.search.strategies.probability.vectors import LONGEST, PARITIES, TOGETHER, as_vector
from checks.values.arrays.linear import Numeric, as_array
from checks.values.evaluate import evaluate
from checks.values.numbers import ZERO
from checks.values.probability.blocks import Copies, RandomBlock, stacked_rows
from checks.values.probability.tables import Table, joined, same

# These hold of every table that is built for them.
BUILT_IN = ("discrete", "bounded", "continuous", "symmetric", "identically distributed")


def pins(tree: Node) -> Iterator[tuple[Node, Node, Node]]:
    """Each equation that a chance, a density or a condition consists of, both ways round, after that node."""
    for part in tree.walk():
        if part.op in ("prob", "mass", "given"):
            events = [link for arg in part.args for link in conjuncts(arg) if link.op == "eq"]
            yield from ((part, event.args[k], event.args[1 - k]) for event in events for k in (0, 1))


def _traits(trees: Sequence[Node], lawless: frozenset[str], alike: Sequence[Sequence[str]]) -> Traits:
    parts = [part for tree in trees for part in tree.walk()]

    def said(*words: str) -> frozenset[str]:
        return lawless & node("tuple", *(p.args[0] for p in parts if p.op == "property" and p.text in words)).free

    integrated, summed = ({name for p in parts if p.op == op for name in p.bound} for op in ("integral", "sum"))
    spread, tied = set(said("continuous")), set(said("discrete", "markov chain"))
    for part in parts:
        if part.op == "mass":
            for _, term, level in pins(part):
                dense = level.free & integrated or (part.text == "density" and not level.free & summed)
                (spread if dense else tied).update(term.free)
        elif part.op == "given":
            tied |= node("tuple", *(each for each in part.args[1:] if each.op not in PROPOSITIONS)).free
        elif part.op in ("entropy", "information", "independent", "eqlaw"):
            tied |= part.free if part.op != "independent" or part not in trees[1:] else set()
    tied |= {name for tree in trees for _, term, _ in pins(tree) for name in exposed(term, lawless)}
    levels: dict[str, list[fmpq]] = {}
    for _, term, level in (pin for tree in trees for pin in pins(tree)):
        if not level.free and all(part.op in ("num", "neg") for part in level.walk()):
            levels.setdefault((term.args[0] if term.op == "index" else term).text, []).append(evaluate(level, {}))
    generating = [part for part in parts if part.op == "expect" and part.args[0].op == "exp"]
    pasts = [each for part in parts if part.op == "given" for each in part.args[1:] if each.op in ("slice", "index")]
    adapted = lawless & node("tuple", *pasts).free
    return Traits(
        spread=lawless & spread - said("discrete"),
        tied=lawless & tied - adapted,
        symmetric=said("symmetric"),
        mirrored=said("sub-gaussian", "sub-exponential") | lawless & node("tuple", *generating).free,
        exchangeable=alike,
        on_grid=any(part.op == "mass" for part in parts),
        endless=any(part.op in ("limit", "converges", "to") for part in parts),
        adapted=adapted,
        levels=levels,
    )


class FiniteSpace:
    """Symbols share a factor unless they are said to be independent, and those of which nothing is said are functions
    on all the others. With `parity`, three of them that are independent in pairs only are not so together.

    With `long`, independent components are copies of one variable, so that there can be any number of them. With
    `extremal`, tails are as heavy as the hypotheses allow. The vector `in_pairs` is independent in pairs only,
    and with `together` the components of any other move together. With `crowded`, numbers take many values.
    """

    def __init__(
        self,
        trees: Sequence[Node],
        types: Notation,
        lawless: frozenset[str],
        splits: Sequence[Split],
        needs: set[str],
        *,
        parity: tuple[str, ...] = (),
        long: bool = False,
        extremal: bool = False,
        in_pairs: str = "",
        together: bool = False,
        crowded: bool = False,
        easing: Easing = "",
    ) -> None:
        self.types, self.lawless, self.parity, self.in_pairs = types, lawless, parity, in_pairs
        self.together = together or extremal
        self.splits = [each for each in splits if not each.conditional and each.names & lawless]
        properties = [each for each in trees[1:] if each.op == "property" and each.text == "identically distributed"]
        alike = [sorted(each.free & lawless) for each in properties]
        alike += [sorted(split.names & lawless) for split in self.splits if split.alike]
        self.runs = {name for split in self.splits for name in split.runs & lawless}
        self.copies = frozenset(name for name in self.runs if long or any(name in group for group in alike))
        self.twins = self._twins(alike)
        exchangeable = [group for group in alike if self.twins.keys().isdisjoint(group) and self.runs.isdisjoint(group)]
        self.traits = replace(_traits(trees, lawless, exchangeable), extremal=extremal, stretching=easing == "radius")
        self.factors, self.rest = self._factors()
        self.parts = len(self.factors) + len(self.twins)
        if crowded:
            self.factors = [Crowded(**vars(each), counts=COUNTS[self.parts]) for each in self.factors]
        granted = [split.hypothesis for split in self.splits]
        hypotheses = [self._on_originals(each) for each in trees[1:] if each not in granted]
        random = frozenset(name for name, kind in types.items() if kind.random)
        self.demands = TableDemands(lawless, random, self.copies, needs | self._sizes())
        self.demands.sort(list(dict.fromkeys(hypotheses)), extremal=extremal, easing=easing)
        self.demands.aim(trees[0])
        self.assured = [each for each in trees[1:] if self._on_originals(each) in self.demands.assured]
        self.granted = [each for each in trees[1:] if self._is_built_in(body_of(each))]
        self.granted += [each for each in trees[1:] if self._on_originals(each) in self.demands.implied]
        self.assured += [each for found in self.demands.implied.values() for each in found]
        for relation in self.demands.fitted:
            self._hand_out(relation)

    def _is_built_in(self, relation: Node) -> bool:
        terms = relation.args[0].args if relation.op == "property" and relation.text in BUILT_IN else ()
        plain = relation.text == "continuous" or all(term.op in ("sym", "index", "slice") for term in terms)
        random = {name for name in relation.free if name in self.types and self.types[name].random}
        copied = relation.text == "identically distributed" and len(random) == 1 and random <= self.copies
        sure = copied or relation.text not in ("symmetric", "identically distributed")  # fitting may undo these
        return bool(terms) and plain and sure and bool(random) and random <= self.lawless

    def _sizes(self) -> set[str]:
        return {name for each in self.lawless for side in self.types[each].shape for name in side.free}

    def _apart(self, a: str, b: str) -> bool:
        return any(split.parts((a, b)) for split in self.splits)

    def _twins(self, alike: Sequence[Sequence[str]]) -> dict[str, str]:
        """The symbols that are independent copies of an earlier one, and that one."""
        found: dict[str, str] = {}
        for first, *others in filter(None, alike):
            found |= {
                name: found.get(first, first)
                for name in others
                if self._apart(first, name) and self.types[name].shape[1:] == self.types[first].shape[1:]
            }
        return found

    def _on_originals(self, hypothesis: Node) -> Node:
        """What is said of one copy alone is said of all."""
        own = hypothesis.free & self.lawless
        plain = {name: sym(self.twins[name]) for name in own if name in self.twins}
        same_shape = all(
            bool(self.types[name].shape) == bool(self.types[twin.text].shape) for name, twin in plain.items()
        )
        return substitute(hypothesis, plain) if len(own) == 1 and same_shape else hypothesis

    def _factors(self) -> tuple[list[Factor], Factor | None]:
        mentioned = frozenset().union(*(split.names for split in self.splits)) & self.lawless
        factors: list[Factor] = []
        for name in sorted((mentioned or self.lawless) - self.twins.keys()):
            length, identical = self.types[name].shape[0] if name in self.runs else None, name in self.copies
            alone = {*self.parity, *self.twins.values()}
            for factor in factors:
                if (factor.length, factor.identical) == (length, identical) and not any(
                    self._apart(name, other) or alone & {name, other} for other in factor.names
                ):
                    factor.names.append(name)
                    break
            else:
                factors.append(Factor([name], self.types, self.traits, length, identical))
        for factor in factors:
            shape = self.types[factor.names[0]].shape
            in_pairs = factor.names[0] == self.in_pairs
            if len(factor.names) == len(shape) == 1 and (in_pairs or (self.together and not factor.length)):
                factor.length, factor.identical, factor.coupled = shape[0], True, PARITIES if in_pairs else TOGETHER
            wide = len(factor.names) > 1 or any(self.types[name].shape for name in factor.names)
            factor.most = 3 if factor.length or len(factors) + len(self.twins) > 2 else 4 if len(factors) > 1 else 5
            factor.most += 3 * (wide and not factor.length and len(factors) == 1)
        rest = sorted(self.lawless - mentioned) if mentioned else []
        return factors, Factor(rest, self.types, self.traits) if rest else None

    def _hand_out(self, relation: Node) -> None:
        names = relation.free & self.demands.random
        for factor in self.factors:
            if names <= set(factor.names):
                factor.hypotheses.append(relation)
        if self.rest and names <= self.lawless and names.intersection(self.rest.names):
            self.rest.hypotheses.append(relation)

    def parameters(self) -> Parameters:
        found: Parameters = {"width of cells": WIDTH} if self.traits.spread else {}
        for factor in filter(None, (*self.factors, self.rest)):
            found |= factor.parameters()
        return found | ({"parity": Choice((1, -1))} if self.parity else {})

    def blocks(self, values: Values) -> list[RandomBlock]:
        found: list[Table | Copies] = []
        for factor in self.factors:
            tables = factor.tables(values)
            if factor.length and factor.coupled:
                joint = values.point[f"{factor.names[0]} joint"]
                tables = [as_vector(tables[0], size_of(factor.length, values, LONGEST), joint)]
                found.append(tables[0])
            elif factor.length and factor.identical:
                found.append(Copies(tables[0], factor.length))
            else:
                found.append(_run(factor, tables))
            for name in (name for name, first in self.twins.items() if first in factor.names):
                rows = [(mass, {name: row[self.twins[name]]}) for mass, row in tables[0].rows]
                twin = Table(rows, frozenset({name} if tables[0].spread else ()), tables[0].width)
                found.append(Copies(twin, self.types[name].shape[0]) if name in self.runs else twin)
        if not (self.rest or self.parity):
            return list(found)
        table = _product([each if isinstance(each, Table) else each.listed(values.of([each.size])) for each in found])
        table = _with_parity(table, self.parity, values.point["parity"]) if self.parity else table
        return [self.rest.extended(table, values) if self.rest else table]


def _run(factor: Factor, tables: Sequence[Table]) -> Table:
    if factor.length is None:
        return tables[0]
    outcomes = joined([table.rows for table in tables])
    return replace(tables[0], rows=stacked_rows(outcomes, factor.names))


def _product(tables: Sequence[Table]) -> Table:
    outcomes = joined([table.rows for table in tables])
    rows = [(mass, {name: value for row in each for name, value in row.items()}) for mass, each in outcomes]
    width = min(table.width for table in tables)
    return Table(rows, frozenset().union(*(table.spread for table in tables)), width)


def _with_parity(table: Table, names: Sequence[str], sign: int) -> Table:
    """The masses times 1 + c (1_A - P(A)) (1_B - P(B)) (1_C - P(C)), with the largest c that leaves none negative."""

    def member(row: dict[str, Numeric], k: int) -> Numeric:
        value = row[names[k]]
        return value if len(set(names)) > 1 else as_array(value)[k % len(as_array(value))]

    if len(set(names)) == 1 and len(as_array(table.rows[0][1][names[0]])) < len(names):
        return table
    events = [[same([member(row, k)], [member(table.rows[0][1], k)]) for _, row in table.rows] for k in range(3)]
    chances = [sum((mass for (mass, _), hit in zip(table.rows, each, strict=True) if hit), ZERO) for each in events]
    lowest = max(-sign * math.prod(corner) for corner in product(*((-p, 1 - p) for p in chances)))
    tilts = [math.prod(hit - p for hit, p in zip(hits, chances, strict=True)) for hits in zip(*events, strict=True)]
    weights = [mass * (lowest + sign * tilt) for (mass, _), tilt in zip(table.rows, tilts, strict=True)]
    return table.reweighted(weights) if lowest else table
