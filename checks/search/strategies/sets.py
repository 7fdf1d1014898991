"""Arbitrary sets: of indices, numbers, vectors or functions. They are small, and overlap, so a witness lists them.

The sets whose members are of one kind are drawn together, as parts of one pool of members.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from flint import fmpq

from checks.language.notation import REAL, Type
from checks.language.statement import Statement
from checks.language.tree import ORDERS, Node, conjuncts, node, num, sym
from checks.search.maker import Maker, Values
from checks.search.spaces import Choice, Entries, Integer, Positive, Real, Scale, Several, Space, Whole
from checks.search.strategies.kinship import Kin, hypotheses_of, kins
from checks.search.strategies.sizes import LARGEST, sides
from checks.values.arrays import linear
from checks.values.arrays.linear import as_number
from checks.values.evaluate import Environment, Value, evaluate, evaluate_number
from checks.values.mappings.ridges import Ridges, reflection
from checks.values.mappings.splines import JOINS, Spline
from checks.values.numbers import INFINITY, ONE, ZERO, Number, Undefined, is_exact, is_zero, maximum, minimum, whole
from checks.values.sets import Finite, Region
from checks.values.sets.hulls import Hull
from checks.values.sets.regions import among, as_region

Spaces = Mapping[str, Space | Callable[[Values], Space]]

_POOL, _KNOTS, _MOST_INDICES, _MOST_LISTED = 5, 3, 6, 600
_IN, _FRACTION = Choice(("in", "out", "in")), Real(0, 1)
_LEVELS = {"signed": Real(-1, 1), "unit": Real(0, 1), "binary": Choice((ZERO, ONE)), "signs": Choice((ONE, -ONE))}


class _Sets(Maker):
    def __init__(self, kin: Kin, statement: Statement) -> None:
        self.kin, self.names, self.word = kin, tuple(kin.names), kin.names[0]
        links = [link for hypothesis in statement.hypotheses for link in conjuncts(hypothesis)]
        parts = [part for tree in (statement.conclusion, *links) for part in tree.walk()]
        pairs = [link.args[:: 1 if link.op == "subset" else -1] for link in links if link.op in ("subset", "supset")]
        self.inside = [(a.text, b.text) for a, b in pairs if {a.text, b.text} <= {*self.names}]
        said = [(link.text, link.args[0].free) for link in links if link.op == "property"]
        self.convex = {name for quality, subjects in said if quality == "convex" for name in subjects}
        self.complemented = {name for part in parts if part.op == "complement" for name in part.free} & {*self.names}
        self.short = any(part.op in ("columns", "submatrix") for part in parts)
        selections = (part for part in parts if part.op == "subvector" and self.word in part.args[1].free)
        self.selected = sorted({name for part in selections for name in part.args[0].free} & statement.free)
        # Sets of numbers are intervals too, unless they are counted; finite ones would seldom meet a variable.
        counted = any(quality == "finite" and subjects & {*self.names} for quality, subjects in said) or any(
            part.op in ("card", "sum", "prod", "conv", "add") and _ranges_over(part, self.names) for part in parts
        )
        measured = any(
            part.op in ("integral", "prob", "indicator") and _ranges_over(part, self.names) for part in parts
        )
        numbers = kin.member.kind == "real" and not kin.indices and not counted
        self.forms: tuple[str, ...] = ("intervals",) if numbers and measured else ("points", "intervals")[: 1 + numbers]
        # Only a statement about ends is tried on sets that lack them: others take for granted that extrema exist.
        if not counted and not kin.indices and kin.member.kind != "function" and _is_about_ends(statement.conclusion):
            qualities = {quality for quality, subjects in said if subjects & {*self.names}}
            self.forms += ("open",) * (numbers and not qualities & {"closed", "compact"})
            self.forms += ("unbounded",) * (not qualities & {"bounded", "compact"})
            self.forms += ("interior",) * ("open" in self.forms and bool(kin.ambient))
        sizes = [side for kind in (kin.member, *kin.arguments) for side in kind.shape]
        self.needs = frozenset().union(*(tree.free for tree in (*sizes, kin.ambient, kin.extent) if tree))
        self.caps = {name: LARGEST for side in sizes for name in side.free}
        self.caps |= dict.fromkeys(kin.extent.free if kin.extent else (), 4)

    def enlarged(self) -> Maker | None:
        alone = len(self.names) == 1 and self.selected
        return _Leading(self.word, self.kin.extent, self.selected[0]) if alone and self.kin.extent else None

    def _drawn(self, values: Values, word: str) -> Any:
        return values.point[f"{self.word} {word}"]

    def _size(self, values: Values) -> int:
        if self.kin.extent is None:
            return int(self._drawn(values, "pool"))
        return sides(Type("vector", (self.kin.extent,)), values)[0]

    def _entry(self, values: Values) -> Space:
        """Within the ambient set, as far as its form shows how."""
        side = self.kin.ambient.args[0] if self.kin.ambient and self.kin.ambient.op == "pow" else self.kin.ambient
        if side and side.op in ("set", "interval"):
            ends = [evaluate(end, values.of([end])) for end in side.args]
            if side.op == "set" and all(map(is_exact, ends)):
                return Choice(tuple(ends))
            low, high = (end if is_exact(end) else None for end in (ends[0], ends[-1]))
            if side.op == "interval" and (low is None or high is None or low < high):
                return Real(low, high, side.text, decades=1.5)
        if side and side.op == "domain" and side.text != "R":
            return Whole(0 if side.text == "N" else None, None, decades=1)
        return Real(-1, 1)

    def parameters(self) -> Spaces:
        def pool(values: Values) -> Space:
            if self.kin.member.kind == "function":
                return Several(self._size(values), Several(_KNOTS, _LEVELS[self._drawn(values, "range")]))
            return Several(self._size(values), Several(math.prod(sides(self.kin.member, values)), self._entry(values)))

        own: dict[str, Space | Callable[[Values], Space]] = {}
        if self.kin.extent is None:
            own["pool"] = Integer(1, _MOST_INDICES if self.kin.indices else _POOL)
        if self.kin.member.kind == "function":
            own["range"], own["join"] = Choice(tuple(_LEVELS)), Integer(0, 1)
            own["knots"] = Entries((Real(decades=1), *[Positive(1)] * (_KNOTS - 1)))
        if not self.kin.indices:
            own["members"] = pool
            if not self.kin.ambient or self.kin.ambient.op == "space" or self.kin.ambient.text == "R":
                own["size"] = Scale()
        if len(self.forms) > 1:
            own["form"] = Choice(self.forms)
        spaces = {f"{self.word} {word}": space for word, space in own.items()}
        if self.kin.indices or len(self.names) > 1 or self.complemented:
            spaces |= {f"{name} has": lambda values: Several(self._size(values), _IN) for name in self.names}
        return spaces

    def _function(self, levels: Sequence[fmpq], values: Values) -> Ridges:
        """Of the first entry of its arguments."""
        first, *widths = self._drawn(values, "knots")
        knots = [first + sum(widths[:k], ZERO) for k in range(_KNOTS)]
        size = sum(math.prod(sides(kind, values)) for kind in self.kin.arguments)
        spline = Spline.through(knots, levels, JOINS[self._drawn(values, "join")])
        return Ridges([spline, *[Spline.through([ZERO], [ZERO], JOINS[0])] * (size - 1)], reflection([ZERO] * size))

    def _pool(self, values: Values) -> tuple[Value, ...]:
        if self.kin.extent and not is_zero(
            evaluate_number(self.kin.extent, values.of([self.kin.extent])) - self._size(values)
        ):
            raise Undefined("a number of indices that is not whole, or too large")
        if self.kin.indices:
            return tuple(fmpq(k + 1) for k in range(self._size(values)))
        scale, shape = values.point.get(f"{self.word} size", ONE), sides(self.kin.member, values)
        rows = [tuple(entry * scale for entry in row) for row in self._drawn(values, "members")]
        if self.kin.member.kind == "function":
            functions = {row: self._function(row, values) for row in rows}
            return tuple(functions[row] for row in rows)
        return tuple(linear.array(row).reshape(shape) if shape else row[0] for row in rows)

    def _places(self, values: Values) -> dict[str, set[int]]:
        """No set is empty, and each holds those that are said to lie in it."""
        everything = range(self._size(values))
        marks = {name: values.point.get(f"{name} has", ["in"] * len(everything)) for name in self.names}
        places = {name: {k for k in everything if marks[name][k] == "in"} or {0} for name in self.names}
        for small, large in self.inside * len(self.inside):
            places[large] |= places[small]
            if small in self.complemented and large not in self.complemented:  # complements may be meant within it
                places[large] = set(everything)
        if self.short and any(len(places[name]) == len(everything) for name in self.complemented):
            raise Undefined("an array with no entries")
        return places

    def _region(self, name: str, points: tuple[Value, ...], pool: tuple[Value, ...], values: Values) -> Region:
        form = values.point.get(f"{self.word} form", self.forms[0])
        if form == "unbounded" and self.kin.member.kind != "real":
            return as_region(evaluate(node("space", *map(num, linear.shape_of(points[0]))), {}))
        if form in ("open", "unbounded") or (form == "interior" and len(set(points)) > 1):
            low, high = _ends(points)
            high = INFINITY if form == "unbounded" else high + int(form == "open")
            brackets = "[)" if form == "unbounded" else "()"
            return as_region(evaluate(node("interval", sym("a"), sym("b"), text=brackets), {"a": low, "b": high}))
        if self.kin.member.kind == "real" and not self.kin.indices and (form == "intervals" or name in self.convex):
            return Hull(tuple(dict.fromkeys(_ends(points))))
        if name in self.convex and self.kin.member.kind != "function":
            return Hull(tuple(Finite(points).listed()))
        return Finite(tuple(Finite(points).listed()), None if self.kin.ambient and not self.kin.indices else pool)

    def build(self, values: Values) -> Environment:
        pool = self._pool(values)
        chosen = {name: tuple(pool[k] for k in sorted(places)) for name, places in self._places(values).items()}
        distinct = tuple(Finite(pool).listed())
        return {name: self._region(name, points, distinct, values) for name, points in chosen.items()}


class _Leading(Maker):
    """In large dimensions, the first few indices: those where the `vector` has its first value, or any number."""

    def __init__(self, name: str, extent: Node, vector: str) -> None:
        self.names, self.needs, self.extent, self.vector = (name,), extent.free, extent, vector

    def parameters(self) -> Spaces:
        (name,) = self.names
        return {f"{name} ends": Choice(("with the head", "anywhere", "with the head")), f"{name} share": _FRACTION}

    def build(self, values: Values) -> Environment:
        (name,), point = self.names, values.point
        size = whole(evaluate(self.extent, values.of([self.extent])))
        if not 0 < size <= _MOST_LISTED:
            raise Undefined("a number of indices that is too large")
        head = point.get(f"{self.vector} head") if point[f"{name} ends"] == "with the head" else None
        count = int(head or max(1, (point[f"{name} share"] * size).ceil()))
        indices = tuple(fmpq(k + 1) for k in range(size))
        return {name: Finite(indices[:count], indices)}


def _ends(points: Sequence[Value]) -> tuple[Number, Number]:
    numbers = [as_number(point) for point in points]
    return minimum(*numbers), maximum(*numbers)


class _Member(Maker):
    """A free symbol that is said to lie in a set which is made here."""

    def __init__(self, hypothesis: Node) -> None:
        subject, self.region = hypothesis.args
        self.names, self.needs, self.granted = (subject.text,), self.region.free, (hypothesis,)

    def parameters(self) -> Spaces:
        return {f"{self.names[0]} place": Entries((Integer(0, _POOL), Integer(0, _POOL), _FRACTION))}

    def build(self, values: Values) -> Environment:
        region = as_region(evaluate(self.region, values.of([self.region])))
        first, second, fraction = values.point[f"{self.names[0]} place"]
        if not (
            points := region.corners if isinstance(region, Hull) else region.listed() or among(region.points(), region)
        ):
            raise Undefined("a member of the empty set")
        point, other = points[first % len(points)], points[second % len(points)]
        return {self.names[0]: point + (other - point) * fraction if isinstance(region, Hull) else point}


def _is_about_ends(conclusion: Node) -> bool:
    """Whether it says that something is finite, attained, closed or bounded."""
    return any(
        (part.op in ORDERS and any(side.text == "inf" for side in part.args))
        or (part.op == "in" and part.args[0].op in ("sup", "inf"))
        or (part.op == "property" and part.text in ("closed", "bounded", "compact"))
        or part.op == "exists"
        for part in conclusion.walk()
    )


def _ranges_over(tree: Node, names: Sequence[str]) -> bool:
    """Whether one of the sets is what the operation is about, and not just somewhere in its terms."""
    if tree.op in ("sum", "prod"):
        return not tree.args[1].free.isdisjoint(names)
    return any(arg.text in names for arg in tree.args) if tree.op == "add" else not tree.free.isdisjoint(names)


def offer(statement: Statement) -> Iterator[Maker]:
    links = hypotheses_of(statement)
    kinds = {name: statement.notation.get(name, REAL) for name in sorted(statement.free)}
    if any(kind.kind == "density" for kind in kinds.values()):
        return  # there, a set that nothing defines is a support
    equations = [link.args[::side] for link in links if link.op == "eq" for side in (1, -1)]
    defined = {side.text for side, other in equations if side.op == "sym" and side.text not in other.free}
    names = [name for name, kind in kinds.items() if kind.kind == "set" and name not in defined]
    yield from (_Sets(kin, statement) for kin in kins(statement, names))
    for link in (link for link in links if link.op == "in" and link.args[0].op == "sym"):
        name, region = link.args[0].text, link.args[1]
        ours = not region.free.isdisjoint(names) and region.op not in ("argmin", "argmax")
        if ours and name not in {*defined, *region.free} and not kinds[name].random:
            yield _Member(link)
