"""Sequences as values: a table that repeats, or first terms and a rule for the rest."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from flint import fmpq

from checks.values.arrays import linear
from checks.values.evaluate import Value
from checks.values.mappings.explicit import lowered
from checks.values.numbers import Number, Undefined, Unknown, ball, is_exact, is_whole

# So many are unrolled even where there is a closed form.
FEW_STEPS = 12
_LONGEST, _SHOWN = 400, 8
# A recursion that squares doubles the length of a fraction at each step.
_EXACT_BITS = 1500


def _bounded(entry: Value) -> Value:
    return ball(entry) if is_exact(entry) and fmpq(entry).height_bits() > _EXACT_BITS else entry


def _place(index: Value) -> int:
    if not is_whole(index := linear.scalar(index)):
        raise Undefined("a subscript that is not whole") if is_exact(index) else Unknown("a term at a varying place")
    return int(index)


class Cycle:
    """Its first entry is the term 1."""

    def __init__(self, letter: str, entries: Sequence[Value]) -> None:
        self.letter, self.entries, self.seen = letter, entries, set[int]()

    def __call__(self, index: Value) -> Value:
        self.seen.add(place := _place(index))
        return self.entries[(place - 1) % len(self.entries)]

    def __str__(self) -> str:
        places = sorted(self.seen)[:_SHOWN]
        shown = [f"{self.letter}{lowered(place)} = {linear.describe(self(place))}" for place in places]
        return ", ".join(shown + [f"and so on with period {len(self.entries)}"] * (len(self.seen) > _SHOWN))


class Recursion:
    """`step` gives each term from `first` on, and `early` those before. `far` gives any term at once, if it is set."""

    def __init__(self, letter: str, early: Callable[[int], Value], first: int, step: Callable[[int], Value]) -> None:
        self.letter, self.early, self.first, self.step = letter, early, first, step
        self.far: Callable[[Number], Value] | None = None
        self.known: dict[int, Value] = {}
        self._next, self._busy = first, False

    def __call__(self, index: Value) -> Value:
        if self.far and not (is_whole(index) and index <= max(self.first, FEW_STEPS)):
            return self.far(linear.as_number(index))
        if (place := _place(index)) < self.first:
            return self.known.setdefault(place, self.early(place))
        if place > _LONGEST:
            raise Unknown("this term of a recursion is too far out")
        while self._next <= place:
            if self._busy:
                raise Undefined("a term that is defined by itself")
            self._busy = True
            try:
                self.known[self._next] = linear.entrywise(_bounded, self.step(self._next))
            finally:
                self._busy = False
            self._next += 1
        return self.known[place]

    def __str__(self) -> str:
        places = sorted(self.known)
        shown = [f"{self.letter}{lowered(place)} = {linear.describe(self.known[place])}" for place in places[:_SHOWN]]
        return ", ".join(shown + ["…"] * (len(places) > _SHOWN or bool(self.far)))
