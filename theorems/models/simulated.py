"""Any `FunctionClass` as a model's error class. It has no law in closed form, so its means and tails are sampled."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

import theorems as th
from checks import (
    HALF,
    ONE,
    Choice,
    Constant,
    Integer,
    Number,
    Positive,
    Quantity,
    SampledLaw,
    Unknown,
    Value,
    ball,
    midpoint,
    rational,
    rounded,
    searching,
)
from theorems.models.building import Parameters
from theorems.models.error_classes import Family, Regression, mean_width
from theorems.models.shapes import Shape

if TYPE_CHECKING:
    from theorems.classes.base import FunctionClass


def _as_float(size: Number) -> float:
    """Within a relative error of 1e-12, which the statistics allow for."""
    if not 1e-100 < (value := float(ball(size).mid())) < 1e100 or ball(size).rel_accuracy_bits() < 40:
        raise Unknown("this scale is too extreme to simulate")
    return value


@dataclass(frozen=True, eq=False)
class Simulated(Shape):
    name: str
    members: FunctionClass

    def __str__(self) -> str:
        return self.name

    def has(self, quality: str) -> bool | None:
        return quality.replace("-", "_") in self.members.properties or None

    def contains(self, point: Value) -> bool | None:
        return self.has("contains-zero") if isinstance(point, Constant) and point.level == 0 else None

    def width_law(self, radius: Number) -> Value:
        """The supremum grows with the radius, and is Lipschitz in the noise with that constant."""
        if not self.has("contains-zero"):
            raise Unknown("without zero in the class, the supremum may be over nothing")
        reach = _as_float(radius) * (1 + 1e-11)

        def statistic(draws: Any) -> tuple[Any, Any]:
            lower, upper = self.members.local_supremum(draws, reach)
            if not self.has("star-shaped"):  # then it may jump between the radius and its rounding
                lower = self.members.local_supremum(draws, reach * (1 - 2e-11)).lower
            return lower / reach * (1 - 1e-10), upper / reach * (1 + 1e-10)

        return Quantity.of(SampledLaw(f"supremum over {self.name} within {reach!r}", self.members.n, statistic), radius)

    def length_law(self, scale: Number) -> Value:
        from theorems.classes.arrays import norms

        if not self.has("convex"):
            raise Unknown("only the projection on a convex set is Lipschitz in the noise")
        level = _as_float(scale)

        def statistic(draws: Any) -> tuple[Any, Any]:
            lengths = norms(self.members.project(level * draws)) / level
            error = 1e-6 * norms(draws) + (self.members.resolution + self.members.uncertainty) / level
            return (lengths - error).clip(0), lengths + error

        return Quantity.of(SampledLaw(f"projection on {self.name} at {level!r}", self.members.n, statistic), scale)


@lru_cache(256)
def _critical(shape: Shape, n: Number, sigma: Number) -> Number:
    """Iterating r -> sqrt(2 sigma G(r)) down from an admissible radius stays admissible, and nears the least.

    It uses the search's draws, so that the draws which confirm a witness have no say in the radius.
    """
    radius = 2 * sigma
    with searching():
        for _ in range(5):
            mean = mean_width(shape, radius * ball(n).sqrt())
            radius = min(radius, rounded(midpoint((2 * sigma * mean / n).sqrt()) * (1 + HALF**7), 3))
    return radius


@dataclass(frozen=True)
class _SimulatedSetting(Regression):
    @property
    def critical(self) -> Number:
        return _critical(self.shape, self.n, self.sigma)


def _is_count(space: object) -> bool:
    return isinstance(space, Integer) or (isinstance(space, Choice) and isinstance(space.options[0], int))


def simulated(name: str, parameters: Parameters, make: Callable[..., FunctionClass], weight: float = 0.05) -> Family:
    """The classes that `make` builds from the parameters, which it gets as ints, floats and strings."""

    @cache
    def shape(**point: Any) -> Simulated:
        plain = {
            k: v if isinstance(v, str) else int(v) if _is_count(parameters[k]) else float(v) for k, v in point.items()
        }
        return Simulated(f"{name} with {', '.join(f'{key} = {value}' for key, value in point.items())}", make(**plain))

    def setting(sigma: Number, **point: Any) -> Regression:
        return _SimulatedSetting(rational(shape(**point).members.n), sigma, shape(**point))

    return Family(name, {**parameters, "sigma": Positive(1)}, setting, weight)


def _body(kind: str, n: int) -> FunctionClass:
    if kind == "l1 ball":
        return th.L1Ball(n, 1.0)
    return th.Box([-1.0] * n, [2.0] * n) if kind == "box" else th.Ellipsoid([1 / (k + 1) for k in range(n)])


def _design(n: int, design: str) -> list[float]:
    """Evenly spaced in [0, 1], or with the points tied in pairs."""
    return [(k // 2 * 2 if design == "tied" else k) / max(n - 1, 1) for k in range(n)]


def _convex(n: int, design: str, truth: str) -> FunctionClass:
    x = _design(n, design)
    return th.ConvexCurves(x).shifted([0.0 if truth == "zero" else abs(t - 0.5) for t in x])


def _kernel_ball(n: int, design: str, radius: float) -> FunctionClass:
    x = _design(n, design)
    return th.Ellipsoid.kernel_ball([[1 + min(s, t) for t in x] for s in x], radius)


def _smooth(n: int, design: str, bound: float) -> FunctionClass:
    return th.SmoothClass(_design(n, design), bound, cells=4)


_DESIGN: Parameters = {"n": Choice((5, 3, 8)), "design": Choice(("even", "tied"))}
_SIZE = Choice((ONE, 4 * ONE))

bodies = simulated("a convex body", {"kind": Choice(("l1 ball", "box", "ellipsoid")), "n": Integer(1, 8)}, _body, 0.02)
# The classes of the chapter's own examples. A search may afford only their first instance, so that one is typical.
EXAMPLES = [
    simulated("convex regression", {**_DESIGN, "truth": Choice(("zero", "kinked"))}, _convex, 0.006),
    simulated("a kernel's ellipsoid", {**_DESIGN, "radius": _SIZE}, _kernel_ball, 0.006),
    simulated("the smooth class", {**_DESIGN, "bound": _SIZE}, _smooth, 0.006),
]
# Multiples of the critical radius at which a sampled complexity shows it to be admissible.
PAST_SAMPLING_ERROR: Parameters = {"slack": Choice((rational("11/10"), 2 * ONE)), "beyond": Choice((ONE, 2 * ONE))}
