"""Positive semidefinite kernels that a witness can write out."""

from collections.abc import Sequence

from checks.values.functions import power
from checks.values.mappings.explicit import Explicit, combination, lowered
from checks.values.mappings.polynomials import Polynomial
from checks.values.numbers import ONE, ZERO, Number, reciprocal


class Kernel(Explicit):
    """The sum of f(x) f(y) over the features, plus `peak` times 1/(1 + |x - y|²), which is strictly definite."""

    def __init__(self, features: Sequence[Polynomial], peak: Number) -> None:
        super().__init__(2 * features[0].size)
        self.features, self.peak = features, peak

    def at(self, point: Sequence[Number]) -> Number:
        x, y = point[: self.size // 2], point[self.size // 2 :]
        distance = sum((power(a - b, 2) for a, b in zip(x, y, strict=True)), ZERO)
        return sum((f.at(x) * f.at(y) for f in self.features), self.peak * reciprocal(1 + distance))

    def has(self, quality: str, *parameters: Number) -> bool | None:
        return quality in ("kernel", "continuous") or (quality == "definite kernel" and self.peak > 0) or None

    def __str__(self) -> str:
        places = [lowered(k + 1) for k in range(self.size // 2)] if self.size > 2 else [""]
        x, y = ([letter + place for place in places] for letter in "xy")
        products = [(ONE, f"({f.formula_in(x)})({f.formula_in(y)})") for f in self.features if f.terms]
        return f"(x, y) ↦ {combination([*products, (self.peak, '(1 + |x - y|²)⁻¹')])}"
