"""What a bound symbol ranges over, read from a binder's conditions or else from what the symbol subscripts."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import combinations, cycle

import numpy as np
from flint import fmpq

from checks.language.tree import MIRRORED, ORDERS, Node, conjuncts, sym
from checks.values.arrays.linear import LARGEST_MATRIX, Row, array, as_matrix, is_array
from checks.values.evaluate import Environment, Unsupported, Value, evaluate, evaluate_number
from checks.values.functions import ceil, floor
from checks.values.numbers import (
    INFINITY,
    ONE,
    ZERO,
    Number,
    Undefined,
    Unknown,
    Varying,
    is_exact,
    is_germ,
    is_infinite,
    is_whole,
    maximum,
    midpoint,
    minimum,
    rational,
    whole,
)
from checks.values.probability.chance import law_parameters
from checks.values.probability.quantities import Constant
from checks.values.protocols import Counted, Repeating, Sized, carries
from checks.values.sets.regions import Finite, as_region
from checks.values.sets.written import Written
from checks.values.terms import Variable

INDEX_LETTERS = frozenset({"i", "j", "k", "l", "\\ell", "m", "n"})
_MOST_MEMBERS = 8
_OF_ARRAYS = ("norm", "transpose", "index")
_OPERATIONS = ("cup", "cap", "setminus", "complement")
_SPREAD = [fmpq(*pair) for pair in ((1, 1), (1, 3), (3, 1), (1, 10), (10, 1), (1, 1000), (1000, 1), (2, 3), (3, 2))]


@dataclass(frozen=True)
class Range:
    """Whole numbers or reals from `low` to `high`, or the `members` of a set, which may be only a sample of it.

    The conditions in `used` need no further check.
    """

    low: Number = -INFINITY
    high: Number = INFINITY
    integers: bool = True
    members: Sequence[Value] | None = None
    sampled: bool = False
    used: frozenset[Node] = frozenset()

    @cached_property
    def count(self) -> Number:
        if self.members is not None:
            return INFINITY if self.sampled else rational(len(self.members))
        if not self.integers or is_infinite(self.low) or is_infinite(self.high):
            return INFINITY
        return maximum(self.high - self.low + 1, ZERO)

    def within(self, limit: int) -> bool:
        return is_exact(count := self.count) and count <= limit

    def __iter__(self) -> Iterator[Value]:
        return iter(map(fmpq, range(whole(self.low), whole(self.high) + 1)) if self.members is None else self.members)

    def sample(self) -> list[Value]:
        """The ends, and points at several distances from them. They may lie outside: check the conditions."""
        if self.members is not None:
            return list(self.members)
        low, high = (None if is_infinite(end) else end for end in (self.low, self.high))
        ends = [end for end in (low, high) if end is not None]
        if low is not None and high is not None:
            if not any(map(is_germ, ends)):
                low, high = midpoint(low), midpoint(high)
            inside = [low + (high - low) * (odds / (1 + odds)) for odds in _SPREAD]
        else:
            signs = (1, -1) if not ends else (1,) if high is None else (-1,)
            inside = [(ends[0] if ends else ZERO) + sign * step for step in (ZERO, *_SPREAD) for sign in signs]
        return [*ends, *(map(floor, inside) if self.integers else inside)]


def _subscripted(name: str, tree: Node) -> Iterator[tuple[Node, int]]:
    """Each `index` or `apply` that has the symbol as an argument, with its place among them."""
    if name not in tree.free:
        return
    if tree.op in ("index", "apply"):
        yield from ((tree, k) for k, arg in enumerate(tree.args[1:]) if arg.op == "sym" and arg.text == name)
    for arg in tree.args:
        yield from _subscripted(name, arg)


def _extent(name: str, trees: Sequence[Node], env: Environment) -> Number | None:
    """How many components or members the symbol picks from."""
    for use, axis in (found for tree in trees for found in _subscripted(name, tree)):
        if not use.args[0].free <= env.keys():
            continue
        value = evaluate(use.args[0], env)
        if use.op == "apply":
            if axis == 0 and carries(value, Counted):
                return rational(value.count) if is_exact(value.count) else value.count
        elif is_array(value) or not carries(value, Sized):
            return rational(
                value.size if isinstance(value, Row) and len(use.args) == 2 else as_matrix(value).shape[axis]
            )
        elif value.size is not None:
            return value.size
    return None


def is_idle(name: str, tree: Node, env: Environment) -> bool:
    """Whether the value is the same whatever the symbol is."""
    if any(name in law_parameters(other, env) for other in tree.free):
        return False
    if name not in tree.free:
        return True
    if tree.op in ("index", "apply") and tree.args[0].op == "sym" and tree.args[1] == Node("sym", text=name):
        value = env.get(tree.args[0].text)
        if isinstance(value, Constant) or (callable(value) and carries(value, Repeating) and value.identical):
            return all(is_idle(name, arg, env) for arg in tree.args[2:])
    return tree.op != "sym" and all(is_idle(name, arg, env) for arg in tree.args)


def orderings(conditions: Sequence[Node]) -> Iterator[tuple[Node, str, Node, Node]]:
    """Each ordering both ways round, as (subject, relation, other, condition)."""
    for condition in conditions:
        if condition.op in ORDERS:
            left, right = condition.args
            yield left, condition.op, right, condition
            yield right, MIRRORED[condition.op], left, condition


def _limits(
    name: str, side: str, conditions: Sequence[Node], unset: frozenset[str]
) -> Iterator[tuple[Node, bool, Node | None]]:
    """Bounds above ("l") or below ("g"), whether each is strict, and the condition that it settles."""
    for subject, relation, other, condition in orderings(conditions):
        if subject.op == "sym" and subject.text == name and relation[0] == side:
            if not other.free & unset:
                yield other, relation[1] == "t", condition
            elif other.op == "sym":  # as in i < j <= n
                rest = [part for part in conditions if part is not condition]
                yield from ((limit, strict, None) for limit, strict, _ in _limits(other.text, side, rest, unset))


def _counts(tree: Node, env: Environment) -> bool:
    if tree.op in ("add", "neg", "mul"):
        return all(_counts(arg, env) for arg in tree.args)
    if isinstance(value := evaluate(tree, env), Varying):
        return tree.op == "floor" or (tree.op == "sym" and not (isinstance(value, Variable) and value.real))
    return is_whole(value)


@cache
def _some_arrays(*shape: int) -> list[Value]:
    if min(shape) < 1:
        raise Undefined("a dimension that is not positive")
    if math.prod(shape) > LARGEST_MATRIX:
        raise Unknown("this space has too many dimensions to sample")
    entries = np.random.default_rng(0).integers(-3, 4, (24, *shape))
    return [array(each.tolist()) * scale for each, scale in zip(entries, cycle((ONE, fmpq(1, 10))))]


def _subsets(region: Value) -> list[Finite]:
    if (points := as_region(region).listed()) is None or len(points) > _MOST_MEMBERS:
        raise Unknown("this set has too many subsets to list")
    return [Finite(each, tuple(points)) for size in range(len(points) + 1) for each in combinations(points, size)]


def _is_of_numbers(region: Node) -> bool:
    return region.op == "interval" or (region.op in _OPERATIONS and any(map(_is_of_numbers, region.args)))


@lru_cache(1024)
def _run(binder: Node) -> tuple[Node, Node] | None:
    r"""The limits of `\sum_{i=a}^b`, which most sums are."""
    links, symbols = binder.args[1].args, binder.args[0].args
    if binder.op in ("sum", "prod") and [link.op for link in links] == ["le", "le"]:
        low, high = links[0].args[0], links[1].args[1]
        if links[0].args[1:] == links[1].args[:1] == symbols and symbols[0].text not in low.free | high.free:
            return low, high
    return None


def range_of(binder: Node, place: int, env: Environment) -> Range:
    """The range of one of the bound symbols, given the values of those before it."""
    if (run := _run(binder)) and is_whole(low := evaluate(run[0], env)) and is_whole(high := evaluate(run[1], env)):
        return Range(rational(low), rational(high), used=frozenset(binder.args[1].args))
    name, unset = binder.bound[place], frozenset(binder.bound[place:])
    conditions = conjuncts(binder.args[1])
    env = {key: value for key, value in env.items() if key not in unset} if unset & env.keys() else env
    lows, highs, used, integers = [], [], set(), None
    sample = None
    for condition in conditions:
        if condition.op == "subset" and condition.args[0] == sym(name) and not condition.args[1].free & unset:
            return Range(members=_subsets(evaluate(condition.args[1], env)), used=frozenset({condition}))
        if condition.op not in ("in", "eq") or condition.args[0] != sym(name) or condition.args[1].free & unset:
            continue
        region = condition.args[1]
        if condition.op == "eq":
            return Range(members=[evaluate(region, env)], used=frozenset({condition}))
        parts = region.args if region.op == "cap" else (region,)
        if all(part.op in ("domain", "interval") for part in parts):
            for part in parts:
                integers = integers or (part.op == "domain" and part.text != "R")
                if part.op == "interval":
                    lows.append((evaluate_number(part.args[0], env), part.text[0] != "["))
                    highs.append((evaluate_number(part.args[1], env), part.text[1] != "]"))
                elif part.text == "N":
                    lows.append((ZERO, False))
            used.add(condition)
        elif region.op == "space":
            sample = sample or _some_arrays(*(whole(evaluate(side, env)) for side in region.args))
        elif isinstance(value := evaluate(region, env), list | tuple):
            return Range(members=value, used=frozenset({condition}))
        elif (members := as_region(value).listed()) is not None:
            return Range(members=members, used=frozenset({condition}))
        elif _extent(name, binder.args[1:], env) is not None:
            continue
        elif isinstance(value, Written) and _is_of_numbers(value.tree):
            integers = bool(integers)
        else:
            sample = list(as_region(value).points()) or sample or []
    if sample is not None:
        return Range(members=sample, sampled=True)
    for side, found in (("g", lows), ("l", highs)):
        for limit, strict, settled in _limits(name, side, conditions, unset):
            found.append((value := evaluate_number(limit, env), strict))
            if isinstance(value, Varying) and binder.op in ("sum", "prod") and not _counts(limit, env):
                raise Unknown("a limit that varies need not be a whole number")
            used |= {settled} if settled else set()
    highs = [(limit, strict) for limit, strict in highs if not is_infinite(limit)]
    if not (lows and highs) and (extent := _extent(name, binder.args[1:], env)) is not None:
        lows, highs, integers = lows or [(ONE, False)], highs or [(extent, False)], True
    if integers is None and any(part.op in _OF_ARRAYS and sym(name) in part.args[:1] for part in binder.walk()):
        raise Unsupported(f"the dimension of {name} is not stated")
    if integers is None:
        subscripts = any(use.op == "index" for use, _ in _subscripted(name, binder.args[2]))
        integers = binder.op in ("sum", "prod") or name in INDEX_LETTERS or subscripts
    if binder.op in ("sum", "prod") and not lows and not used:
        raise Unsupported(f"the range of {name} is not stated")
    if not integers:
        return Range(_tightest(lows, 1, False), _tightest(highs, -1, False), integers=False)
    return Range(_tightest(lows, 1, True), _tightest(highs, -1, True), used=frozenset(used))


def _tightest(limits: list[tuple[Number, bool]], inward: int, integers: bool) -> Number:
    def first_inside(limit: Number, strict: bool) -> Number:
        if not integers or is_germ(limit) or isinstance(limit, Varying):  # a family's sizes are whole numbers already
            return limit + inward if integers and strict else limit
        return inward * (floor(inward * limit) + 1 if strict else ceil(inward * limit))

    ends = [first_inside(limit, strict) for limit, strict in limits if not is_infinite(limit)]
    return (maximum if inward > 0 else minimum)(*ends) if ends else -inward * INFINITY
