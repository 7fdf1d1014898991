"""A batch of instances of one setting, and the value of a tree on it.

A value is an array whose last three axes are the instance, the row and the column. Each binder that is taken at many
points at once, such as an integral, puts one more axis in front.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np

from checks.language.facts import Fact
from checks.language.meanings import written_out
from checks.language.tree import Node
from checks.reading.screen.deck import Deal, Floats, normals
from checks.reading.setting import Guess, Setting

# A symbol's name, then the indices of a member.
Key = tuple[Any, ...]
Rule = Callable[["FloatWorld", Node, "At"], Floats]
RULES: dict[str, Rule] = {}
R = TypeVar("R", bound=Rule)
T = TypeVar("T")
# What an evaluation met, beside the keys of its variables, its facts and its drawn numbers.
STAND_IN, NUMERIC, ROUGH, KINK = "stand-in", "numeric", "rough", "kink"
TABLE, JOINT, INTEGRAL = "table", "joint", "integral"
_DEEPEST, _LARGEST = 55, 1_500_000


class NoValue(Exception):
    """The term has no value in this setting. The argument says why, in a few words."""


class Misshapen(NoValue):
    """Arrays do not fit together."""


class TooCostly(Exception):
    """It takes too much work. Unlike NoValue, this is never answered with a stand-in."""


@dataclass(frozen=True, slots=True)
class Drawn:
    key: Key
    rows: int
    columns: int


def rule(*ops: str) -> Callable[[R], R]:
    def register(function: R) -> R:
        RULES.update(dict.fromkeys(ops, function))
        return function

    return register


@lru_cache(maxsize=4096)
def number(value: float) -> Floats:
    array = np.full((1, 1, 1), float(value))
    array.flags.writeable = False
    return array


def whole(value: Floats) -> int:
    """The integer that all instances share."""
    first = value.item(0)
    if not (abs(first) < 1e6 and first == int(first) and (value.size == 1 or (value == first).all())):
        raise NoValue("an index or a size is not known to be whole")
    return int(first)


def is_scalar(value: Floats) -> bool:
    return value.shape[-1] == 1 == value.shape[-2]


class At:
    """The values of bound variables, or of whole terms, and how many axes their binders have added."""

    def __init__(self, values: Mapping[Key | Node, Floats], depth: int = 0) -> None:
        self.values, self.depth = values, depth
        self.known: dict[Node, tuple[Floats, set[object]]] = {}
        self._inner: dict[object, At] = {}
        self.made: dict[object, tuple[Any, set[object]]] = {}

    def given(self, values: Mapping[Key | Node, Floats], label: object = None, *, axis: bool = False) -> At:
        """With more variables bound. Bindings with one `label` are the same, and share what they have computed."""
        if label is None:
            return At({**self.values, **values}, self.depth + axis)
        if label not in self._inner:
            self._inner[label] = self.given(values, axis=axis)
        return self._inner[label]

    def along(self, points: Sequence[float] | Floats) -> Floats:
        """Numbers along the axis that the next binder adds."""
        return np.reshape(points, (-1,) + (1,) * (3 + self.depth))

    def stacked(self, values: Sequence[Floats]) -> Floats:
        """Values along that axis."""
        return np.stack(np.broadcast_arrays(*values, np.empty((1,) * (3 + self.depth)))[:-1])

    def total(self, value: Floats, weights: Floats) -> Floats:
        """The weighted sum along that axis."""
        return np.sum(value * weights, axis=0)


@dataclass
class Meter:
    """The work that all worlds have done, the count at which they stop, and the bytes of the values `kept`."""

    work: int = 0
    kept: int = 0
    limit: float = np.inf

    def allow(self, work: float) -> None:
        self.limit = self.work + work


class FloatWorld:
    """`shifts` move drawn numbers, so that the instances meet an equation."""

    def __init__(self, setting: Setting, deal: Deal, meter: Meter, shifts: Mapping[Key, Floats] | None = None) -> None:
        self.setting, self.types, self.deal, self.shifts = setting, setting.types, deal, shifts or {}
        self.meter, self.failed = meter, dict[Node, tuple[float, NoValue]]()
        depth = max((shift.ndim - 3 for shift in self.shifts.values()), default=0)
        self.facts: dict[object, Fact] = {fact.key: fact for fact in setting.facts}
        self.root, self.seen, self.allowed, self.nesting = At({}, depth), set[object](), 0.0, 0

    def measure(self, tree: Node, work: int = 6000, at: At | None = None) -> tuple[Floats, set[object]]:
        """The value of a closed term, and all that it met. Raises NoValue."""
        self.allowed = min(self.meter.work + work, self.meter.limit)
        granted = self.allowed - self.meter.work
        if tree in self.failed and granted <= self.failed[tree][0]:
            raise self.failed[tree][1].with_traceback(None)
        with np.errstate(all="ignore"), self.watching() as seen:
            try:
                return self.value(tree, at or self.root), seen
            except np.linalg.LinAlgError:
                error = NoValue("a matrix is singular")
            except ValueError as misfit:  # which is how numpy says that shapes do not fit
                error = Misshapen(str(misfit))
            except TooCostly:
                error = NoValue("it takes too much work")
            except NoValue as unknown:
                error = unknown
        self.failed[tree] = granted, error
        raise error

    def moved(self, shifts: Mapping[Key, Floats]) -> FloatWorld:
        return FloatWorld(self.setting, self.deal, self.meter, shifts)

    @contextmanager
    def watching(self, *, quietly: bool = False) -> Iterator[set[object]]:
        """Collects what is met inside. Done `quietly`, that does not count as met outside."""
        outer, self.seen = self.seen, set()
        inner = self.seen
        try:
            yield inner
        finally:
            self.seen = outer
            if not quietly:
                outer |= inner

    def value(self, tree: Node, at: At) -> Floats:
        if (known := at.known.get(tree)) is not None:
            self.seen |= known[1]
            return known[0]
        if tree in at.values:
            self.seen.add(tree)
            return at.values[tree]
        if self.meter.work > self.allowed:
            raise TooCostly
        if self.nesting > _DEEPEST:
            raise NoValue("it takes too much work")
        outer, inner = self.seen, set[object]()
        self.seen, self.nesting = inner, self.nesting + 1
        try:
            if fact := self.fact("value", tree):
                result = self.value(fact.body, at)
            else:
                result = RULES.get(tree.op, _other)(self, tree, at)
        finally:
            self.seen, self.nesting = outer, self.nesting - 1
        if result.size > _LARGEST:
            raise NoValue("it takes too much work")
        self.meter.work += 1 + result.size // 1500
        self.meter.kept += result.nbytes
        outer |= inner
        at.known[tree] = result, inner
        return result

    def fact(self, kind: str, subject: str | Node) -> Fact | None:
        """The fact in force, which counts as used."""
        if fact := self.facts.get((kind, subject)):
            self.seen.add(fact)
        return fact

    def has(self, name: str, trait: str) -> bool:
        if (name, trait) in self.types.guessed:
            self.seen.add(Guess(name, trait))
        return bool(self.fact("trait", f"{name} {trait}")) or trait in self.types.traits.get(name, ())

    def once(self, key: object, make: Callable[[], T], at: At | None = None) -> T:
        """A value that no binding affects, or none but those `at` one place."""
        made = (at or self.root).made
        if (known := made.get(key)) is None:
            if self.nesting > _DEEPEST:
                raise NoValue("it takes too much work")
            with self.watching() as seen:
                known = made[key] = make(), seen
        self.seen |= known[1]
        return known[0]

    def drawn(self, key: Key, rows: int = 1, columns: int = 1) -> Floats:
        """Numbers that an equation may move."""
        self.seen.add(Drawn(key, rows, columns))
        raw = normals(self.deal, key, rows, columns)
        return raw + self.shifts[key] if key in self.shifts and self.shifts[key].shape[-2:] == (rows, columns) else raw

    def fixed(self, *key: object, rows: int = 1, columns: int = 1) -> Floats:
        return normals(self.deal, key, rows, columns)

    def generic(self, name: str, arguments: Sequence[Floats], rows: int = 1, columns: int = 1) -> Floats:
        """A smooth positive function of the arguments with no special property, the same for the same name."""
        result = self.drawn((name + "()",), rows, columns) * self.deal.spread
        phase = normals(self.deal, (name,), rows, columns)
        for k, argument in enumerate(arguments):
            if not is_scalar(argument):
                weights = normals(self.deal, (name, k, "mix"), *argument.shape[-2:])
                argument = (argument * weights).sum(axis=(-2, -1), keepdims=True)
            # Each argument bends the phase of those before it, so that no two of them can be traded.
            phase = (
                phase
                + np.sin(phase + k) / 2
                + normals(self.deal, (name, k), rows, columns) * np.arctan(argument / 3) * 4
            )
        result = result + np.sin(phase) if arguments else result
        return np.sinh(result) if self.deal.signed else np.exp(result)

    def stand_in(self, tree: Node, at: At, name: str = "") -> Floats:
        """A value for a term that has no known meaning: a generic function of those parts that have values."""
        self.seen.add(STAND_IN)
        name, arguments = name or f"{tree.op} {tree.text}", []
        for part in tree.args:
            try:
                arguments.append(self.value(part, at))
            except NoValue:
                name += repr(part)
        return self.generic(name, arguments)


def _other(world: FloatWorld, tree: Node, at: At) -> Floats:
    return world.value(meaning, at) if (meaning := written_out(tree)) else world.stand_in(tree, at)
