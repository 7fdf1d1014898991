"""What every function class offers, and the shifted and scaled copies of one."""

import math
from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from theorems.classes.arrays import ROUNDING, TINY, Array, Bracket, array, count, dots, norms, positive
from theorems.classes.secant import Certificate, convex_supremum

PROPERTIES = frozenset({"convex", "closed", "compact", "symmetric", "star_shaped", "contains_zero"})
CLOSED_CONVEX = frozenset({"closed", "convex"})
CONE = CLOSED_CONVEX | {"contains_zero"}


class FunctionClass(ABC):
    """A set of vectors in R^n. Norms here are Euclidean: the empirical radius delta is the radius delta sqrt(n).

    A closed convex subclass that holds zero needs only `project`. Any other also needs `one_sided_supremum`.
    """

    extent = math.inf  # No member has a larger norm.
    uncertainty = 0.0  # How far rounding may have moved the set, when it was built.
    resolution = 0.0  # How far a member may be from the part of the class that `project` reaches.

    def __init__(self, n: int, properties: frozenset[str] | set[str]) -> None:
        if unknown := set(properties) - PROPERTIES:
            raise ValueError(f"properties must be among {sorted(PROPERTIES)}, unlike {sorted(unknown)}")
        known = set(properties)
        for premises, consequence in (
            ({"compact"}, "closed"),
            ({"convex", "symmetric"}, "contains_zero"),
            ({"convex", "contains_zero"}, "star_shaped"),
            ({"star_shaped"}, "contains_zero"),
        ):
            if premises <= known:
                known.add(consequence)
        self.n = count(n, "n")
        self.properties = frozenset(known)
        self.dimension = self.n  # Of an affine space that holds the class.
        self.inscribed = np.zeros(0)  # The semi-axes of an ellipsoid about zero that the class holds.

    @abstractmethod
    def project(self, y: ArrayLike) -> Array:
        """A nearest member to each row of y."""

    def certify(self, y: Array) -> Certificate:
        """The projection with its proof. This default takes `project` to be exact up to rounding."""
        member = self.project(y)
        normal = y - member
        return Certificate(member, normal, dots(normal, member))

    def one_sided_supremum(self, g: Array, radius: float) -> Bracket:
        """What `local_supremum` is built on: it may assume checked input, and ignore rounding in its result."""
        if not self.properties >= CONE:
            raise ValueError(
                f"{type(self).__name__} is not known to be closed, convex and to hold zero: "
                "shift it by one of its members, or give it a one_sided_supremum"
            )
        return convex_supremum(lambda y, _: self.certify(y), g, radius)

    def local_supremum(self, g: ArrayLike, radius: float, one_sided: bool = False) -> Bracket:
        """For each row g, bounds on sup |<g, h>| over the members with |h| <= radius; -inf if there are none."""
        g, radius = self.batch(g, "g"), positive(radius, "radius")
        # A ball far larger than the class changes nothing, and would only cost precision.
        radius = min(radius, 2 * self.extent) or radius
        if one_sided or "symmetric" in self.properties:
            lower, upper = self.one_sided_supremum(g, radius)
        else:
            lower, upper = (side.reshape(2, -1).max(0) for side in self.one_sided_supremum(np.vstack([g, -g]), radius))
        length = norms(g)
        pad = length * (ROUNDING * radius + 2 * self.uncertainty)
        floor = 0 if "contains_zero" in self.properties else -np.inf
        return Bracket(np.maximum(lower - pad, floor), np.minimum(upper + pad, length * radius * (1 + ROUNDING)))

    def log_covering(self, u: float, radius: float) -> Bracket:
        """Bounds on the log of the least number of u-balls, centred in the local set, that cover the local set."""
        u, radius = positive(u, "u"), positive(radius, "radius")
        if "contains_zero" in self.properties and u >= min(radius, self.extent):
            return Bracket(0.0, 0.0)
        lower, upper = self.entropy_bounds(u, radius)
        return Bracket(float(lower), float(upper))

    def entropy_bounds(self, u: float, radius: float) -> Bracket:
        """What `log_covering` is built on. This default compares volumes, on both sides."""
        lower = np.log(np.maximum(np.minimum(self.inscribed, radius) / u, 1)).sum()
        return Bracket(lower, self.dimension * math.log1p(2 * min(radius, self.extent) / u))

    def shifted(self, truth: ArrayLike) -> "FunctionClass":
        """The error class: every member less the truth."""
        truth = array(truth, "truth", 1, length=self.n)
        return self.translate(truth) if truth.any() else self

    def translate(self, truth: Array) -> "FunctionClass":
        """What `shifted` is built on. A class that is not convex needs its own, to keep its local supremum."""
        return ShiftedClass(self, truth)

    def scaled(self, factor: float) -> "FunctionClass":
        return ScaledClass(self, positive(factor, "factor"))

    def batch(self, rows: ArrayLike, name: str = "y") -> Array:
        """Checked input of shape (draws, n). A single vector is one draw."""
        return np.atleast_2d(array(rows, name, 1, 2, length=self.n))


class Cone(FunctionClass):
    """A closed convex cone. Its local supremum is radius |Proj(g)|, so one projection is enough."""

    def one_sided_supremum(self, g: Array, radius: float) -> Bracket:
        member, normal, _ = self.certify(g)
        # Rounding turns a short projection by an angle of ROUNDING |g| / |member|, perhaps out of the cone.
        lower = (dots(g, member) - ROUNDING * dots(g, g)) / np.maximum(norms(member), TINY**0.5)
        return Bracket(radius * np.maximum(lower, 0), radius * norms(g - normal))


class ShiftedClass(FunctionClass):
    def __init__(self, original: FunctionClass, truth: Array) -> None:
        length = float(norms(truth))
        distance = float(norms(original.project(truth[None])[0] - truth))
        holds_truth = distance <= 1e-6 * length + original.resolution + original.uncertainty
        kept = original.properties & {"convex", "closed", "compact"}
        super().__init__(original.n, kept | {"contains_zero"} if holds_truth else kept)
        self.original, self.truth, self.resolution = original, truth, original.resolution
        self.dimension, self.extent = original.dimension, original.extent + length
        self.uncertainty = original.uncertainty + ROUNDING * length + holds_truth * distance

    def project(self, y: ArrayLike) -> Array:
        return self.original.project(self.batch(y) + self.truth) - self.truth

    def certify(self, y: Array) -> Certificate:
        member, normal, support = self.original.certify(y + self.truth)
        # The original's rounding is relative to the truth, which may dwarf y.
        pad = ROUNDING * norms(self.truth) * (norms(normal) + norms(self.truth))
        return Certificate(member - self.truth, normal, support - normal @ self.truth + pad)


class ScaledClass(FunctionClass):
    def __init__(self, original: FunctionClass, factor: float) -> None:
        super().__init__(original.n, original.properties)
        self.original, self.factor = original, factor
        self.dimension, self.extent = original.dimension, factor * original.extent
        self.uncertainty, self.resolution = factor * original.uncertainty, factor * original.resolution

    def project(self, y: ArrayLike) -> Array:
        return self.factor * self.original.project(self.batch(y) / self.factor)

    def certify(self, y: Array) -> Certificate:
        member, normal, support = self.original.certify(y / self.factor)
        return Certificate(self.factor * member, self.factor * normal, self.factor**2 * support)

    def one_sided_supremum(self, g: Array, radius: float) -> Bracket:
        return self.original.one_sided_supremum(self.factor * g, radius / self.factor)

    def entropy_bounds(self, u: float, radius: float) -> Bracket:
        return self.original.entropy_bounds(u / self.factor, radius / self.factor)

    def translate(self, truth: Array) -> FunctionClass:
        return self.original.translate(truth / self.factor).scaled(self.factor)
