"""Models for the facts about any class: those with three bounds, and finite ones whose codes are listed."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import combinations, count, pairwise

from flint import fmpq

from checks import (
    HALF,
    ONE,
    Choice,
    Constant,
    Environment,
    Integer,
    Number,
    Positive,
    Region,
    Several,
    Value,
    as_function,
    as_number,
    evaluate,
    floor,
    function,
    log,
    of_kind,
    parse,
    rational,
)
from theorems.estimators import coding
from theorems.estimators.piecewise import Piecewise
from theorems.models.building import UNIVERSAL, exact_model, extended
from theorems.models.covering import covering_number
from theorems.models.qualities import COARSE, WORDS
from theorems.models.smooth_members import UNIT
from theorems.models.smoothness import SEMINORMS

Label = Callable[..., Number]
_BOUNDED = parse(
    r"\{f:\|f\|_\infty\le C\land\|f'\|_\infty\le C\land\operatorname{Lip}(f')\le C\}",
    dict.fromkeys(("f", *SEMINORMS), function()),
)


def _class(C: Number) -> Environment:
    members = evaluate(_BOUNDED, {**UNIT, "C": C})
    return {**UNIT, **UNIVERSAL, "S": members, "A": C, "B": C, "C": C}


classes = exact_model("a class with three bounds", {"C": Positive(1)}, _class, 0.3)


def _one_site(env: Environment, ties: int, u: Number, R: Number) -> Environment:
    n = ONE * ties
    shapes = {word: WORDS[word] for word in (r"\operatorname{star-shaped}", r"\operatorname{has-nearest-points}")}
    return {
        **shapes,
        r"\operatorname{cover}": covering_number,
        "n": n,
        "m": ONE,
        "d": n,
        "f^*": Constant(n),
        "u": u,
        "R": R,
    }


on_a_design = extended(classes, _one_site, ties=Choice((1, 4)), u=Positive(2), R=Positive(1))


@dataclass(frozen=True, eq=False)
class _Few(Region):
    members: list[Piecewise]

    def __str__(self) -> str:
        return "the functions " + " and ".join(map(repr, self.members))

    def has(self, quality: str) -> bool | None:
        return quality == "nonempty" or None

    def contains(self, point: Value) -> bool:
        return any(point is f for f in self.members)

    def _codes(self, value: Label, slope: Label, last: fmpq) -> set[tuple[tuple[Number, Number], ...]]:
        steps = [rational(j) for j in range(int(last) + 1)]
        return {tuple((value(f, j), slope(f, j)) for j in steps) for f in self.members}

    def pairs(self, first: Label, second: Label) -> Number:
        return rational(len({(first(f), second(f)) for f in self.members}))

    def sequences(self, value: Label, slope: Label, last: fmpq) -> Number:
        return rational(len(self._codes(value, slope, last)))

    def branching(self, value: Label, slope: Label, last: fmpq) -> Number:
        steps = {(j, *step) for code in self._codes(value, slope, last) for j, step in enumerate(pairwise(code))}
        return rational(max(Counter(step[:2] for step in steps).values()))

    def covering(self, radius: Number) -> Number:
        nets = (net for size in count(1) for net in combinations(self.members, size))
        least = next(net for net in nets if all(any((f - k).sup_norm() <= radius for k in net) for f in self.members))
        return rational(len(least))


def _labels(h: fmpq) -> tuple[Label, Label, Number]:
    """The value and the slope at each point of the mesh, in their units, and the last point."""

    def label(order: int) -> Label:
        return lambda f, j: floor(f.derivative(order)(j * h) / h ** (2 - order) + HALF)

    return label(0), label(1), 1 / h


def _few(cells: Number, scale: Number, members: list[list[Number]]) -> Environment:
    """With the sharp bounds on the successors of a pair, and on the distance of two members that share a code."""
    h, few = 1 / cells, _Few([coding.smooth_member(rest, value, slope) * scale for value, slope, *rest in members])
    labels, curvature = _labels(h), max(f.derivative(2).sup_norm() for f in few.members)
    counts = {rf"\operatorname{{{name}}}": getattr(_Few, name) for name in ("pairs", "sequences", "branching")}
    counts[r"\operatorname{codes}"] = lambda *_: log(few.sequences(*labels))
    counts[r"\operatorname{successors}"] = lambda *_: few.branching(*labels)
    covers = {"N": lambda radius, members, _: members.covering(radius), r"\|\cdot\|_\infty": Piecewise.sup_norm}
    code = dict(zip((r"\alpha", r"\beta", "m"), labels, strict=True)) | {"h": h, "v": h * h, "s": h}
    bounds = {"M": few.branching(*labels), "u": (curvature + 2) * h * h}
    return {**WORDS, **UNIVERSAL, **counts, **covers, **code, **bounds, "L": ONE, "S": few}


def _at_step(label: Callable[..., Value], j: Value, f: Value) -> Number:
    return as_number(label(f, j))


def _last_step(env: Environment) -> Environment:
    """The least rectangle that holds the last pairs."""
    found: dict[str, Value] = {}
    for name, centre, radius in ((r"\alpha", "p", "P"), (r"\beta", "q", "Q")):
        found[name] = label = partial(_at_step, as_function(env[name]), env["m"])
        low, *_, high = sorted(map(label, of_kind(env["S"], _Few).members))
        found |= {centre: (low + high) / 2, radius: (high - low) / 2}
    return found


few_members = exact_model(
    "a few piecewise quadratics",
    {"cells": Integer(1, 4), "scale": Choice((ONE, HALF**3)), "members": Several(3, Several(4, COARSE))},
    _few,
    0.5,
)
last_steps = extended(few_members, _last_step)
