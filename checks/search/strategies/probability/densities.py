"""Densities that belong to no random symbol: positive tables on common cells, and points in those cells."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import combinations, product

from flint import fmpq

from checks.language.laws.arguments import axis
from checks.language.notation import REAL
from checks.language.statement import Statement
from checks.language.tree import Node, conjuncts, sym
from checks.search.maker import Maker, Values
from checks.search.model import Point
from checks.search.spaces import Choice, Integer, Several, Space
from checks.search.strategies.probability.crowded import COUNTS, profile, profile_parameters
from checks.search.strategies.probability.factors import MASS, TABLE_WEIGHT, WIDTH, Parameters, size_of
from checks.values.arrays import linear
from checks.values.evaluate import Environment, Value
from checks.values.numbers import ONE
from checks.values.probability.densities import Bells, Density
from checks.values.probability.tables import Table

_SAID = ("density", "mass function", "positive", "nonnegative", "bounded")
_MOST_MASSES, _MOST_AXES, _MOST_COPIES = 17, 6, 3
_ANCHORS = Several(5, Choice(tuple(map(fmpq, (0, 1, -1, 2)))))


class Densities(Maker):
    """A letter with one argument throughout, or said to be a density, is one function of the places of its arguments.
    Any other is every marginal and conditional density of variables that its arguments name.
    Where one is differentiated in its point, all are mixtures of normal laws.
    """

    most_weight = TABLE_WEIGHT

    def __init__(self, statement: Statement, letters: list[str]) -> None:
        links = [link for each in statement.hypotheses for link in conjuncts(each)]
        self.parts = [part for tree in (statement.conclusion, *links) for part in tree.walk()]
        self.types, self.letters = statement.notation, letters
        own = [link for link in links if link.op == "property" and link.free <= set(letters)]
        self.granted = tuple(link for link in own if link.text in _SAID)
        uses = [[*part.args[1].args, *part.args[2].args] for part in self.parts if part.op == "density"]
        pairs = (pair for arguments in uses for pair in combinations(arguments, 2))
        self.apart = frozenset(each.text for a, b in pairs if axis(a)[0] == axis(b)[0] for each in (a, b))
        self.axis = partial(axis, apart=self.apart)
        self.moved = {part.args[1].text for part in self.parts if part.op == "derivative"}
        said = {name for link in own for name in link.free if link.text in _SAID[:2]}
        self.axes = {name: self._axes(name, positional=name in said) for name in letters}
        arguments = [arg for name in letters for each, arg in self._arguments(name) if each in self.axes[name]]
        symbols = [arg.args[0] if arg.op == "index" else arg for arg in arguments]
        running = {each.text for each in symbols if each.op == "sym"}
        fixed = {link.args[0].text for link in links if link.op == "eq"} | {*statement.constants}
        self.points = sorted(name for name in running & statement.free - fixed if not self.types.get(name, REAL).random)
        binders = [part for part in self.parts if part.op in ("sum", "integral") and running.intersection(part.bound)]
        atoms = any(part.op == "sum" for part in binders) or any(link.text == "mass function" for link in own)
        slopes = (part for part in self.parts if part.op in ("gradient", "hessian", "prime"))
        self.smooth = not atoms and bool(running & self.moved or any(part.free & {*letters} for part in slopes))
        self.points = [] if self.smooth else self.points
        self.dense = self.smooth or any(part.op == "integral" for part in binders) or (bool(said) and not atoms)
        self.wide = self.dense and not atoms
        powers = (part.args[1] for part in self.parts if part.op == "pow" and part.args[0].text in letters)
        self.caps = {name: _MOST_COPIES for each in powers for name in each.free}
        self.names = (*letters, *self.points)
        self.needs = frozenset(
            n for name in self.points for side in self.types.get(name, REAL).shape for n in side.free
        )

    def _uses(self, name: str) -> list[Node]:
        return [part for part in self.parts if part.op in ("density", "apply") and part.args[0] == sym(name)]

    def _axes(self, name: str, *, positional: bool) -> list[str]:
        uses = self._uses(name)
        counts = {len(use.args[1].args) if use.op == "density" else len(use.args) - 1 for use in uses} or {1}
        conditions = {self.axis(arg)[0] for use in uses if use.op == "density" for arg in use.args[2].args}
        variables = {self.axis(arg)[0] for part in self.parts if part.op == "density" for arg in part.args[1].args}
        variables |= {name for part in self.parts if part.op in ("sum", "integral") for name in part.bound}
        conditions &= variables - self.moved
        if len(counts) == 1 and not conditions and (positional or counts == {1}):
            return [str(k + 1) for k in range(counts.pop())]
        own = {self.axis(arg)[0] for use in uses for arg in (use.args[1].args if use.op == "density" else use.args[1:])}
        return sorted((own | conditions) - {""})[:_MOST_AXES] or ["1"]

    def _arguments(self, name: str) -> Iterator[tuple[str, Node]]:
        """With the axis or the parameter that each is a value of."""
        for use in self._uses(name):
            parts = [part.args for part in use.args[1:]] if use.op == "density" else [use.args[1:], (), ()]
            positional = self.axes[name][0].isdigit()
            yield from ((str(k), arg) for k, arg in enumerate(parts[0], 1)) if positional else map(self.axis, parts[0])
            yield from map(self.axis, parts[1])
            yield from ((str(k), arg) for k, arg in enumerate(parts[2], 101))

    def _subscripts(self, name: str) -> list[str]:
        r"""The symbols that are differentiated in and stand in its name, as \theta does in p_\theta."""
        return [each for each in sorted(self.moved) if name.partition("_")[2].strip("{}") == each]

    def _parameters(self, name: str) -> list[str]:
        found = {each for each, _ in self._arguments(name)} - {"", *self.axes[name]}
        return [*sorted(found), *self._subscripts(name)]

    def _masses(self, name: str, values: Values) -> Space:
        return Several(min(values.point["cells"] ** len(self.axes[name]), _MOST_MASSES), MASS)

    @property
    def most_axes(self) -> int:
        return max(map(len, self.axes.values()))

    def _cells(self) -> Space:
        """Their number along each axis."""
        return Integer(2, max(5 - self.most_axes, 2))

    def _weighing(self, name: str) -> Parameters:
        return {f"{name} masses": partial(self._masses, name)}

    def _weights(self, name: str, point: Point) -> list[fmpq]:
        """They repeat if there are more cells."""
        return list(point[f"{name} masses"])

    def _cell(self, name: str, values: Values) -> Space:
        space: Space = Integer(1, values.point["cells"])
        for side in reversed(self.types.get(name, REAL).shape):
            space = Several(size_of(side, values), space)
        return space

    def parameters(self) -> Parameters:
        found: Parameters = {"cells": self._cells()}
        found |= {"width of densities": WIDTH} if self.wide else {}
        for name in self.letters:
            found |= self._weighing(name)
            found |= {f"{name} anchors": _ANCHORS} if self._parameters(name) else {}
        if len(self.letters) > 1:
            found["densities"] = Choice(("as drawn",) * 7 + ("equal",))
        return found | {f"{name} cell": partial(self._cell, name) for name in self.points}

    def build(self, values: Values) -> Environment:
        point = values.point
        width, made = point.get("width of densities", ONE), dict[str, Value]()
        for name in self.letters:
            masses = self._weights(self.letters[0] if point.get("densities") == "equal" else name, point)
            cells = product([width * (k + 1) for k in range(point["cells"])], repeat=len(self.axes[name]))
            rows = [(masses[k % len(masses)], dict(zip(self.axes[name], c, strict=True))) for k, c in enumerate(cells)]
            table = (Bells if self.smooth else Table)(rows, frozenset(self.axes[name] * self.dense), width)
            table = table.reweighted(mass for mass, _ in rows)
            made[name] = Density(
                table, self._parameters(name), point.get(f"{name} anchors", ()), self._subscripts(name), self.apart
            )
        for name in self.points:
            cell = point[f"{name} cell"]
            made[name] = (linear.array(cell) if isinstance(cell, list) else cell) * width
        return made


class CrowdedDensities(Densities):
    """Mass functions of one variable, on many points."""

    model, weight = "many cells", 0.3

    def _cells(self) -> Space:
        return COUNTS[1]

    def _weighing(self, name: str) -> Parameters:
        return profile_parameters(name)

    def _weights(self, name: str, point: Point) -> list[fmpq]:
        return profile(point, name, point["cells"])


def offer(statement: Statement) -> Iterator[Maker]:
    if letters := [name for name in sorted(statement.free) if statement.notation.get(name, REAL).kind == "density"]:
        yield (usual := Densities(statement, letters))
        if usual.most_axes == 1 and not usual.dense and not usual.caps:
            yield CrowdedDensities(statement, letters)
