"""Classical curves, moved and scaled. Unlike a spline, one can be bounded, convex or Lipschitz and still analytic."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from flint import fmpq

from checks.values.functions import FUNCTIONS, exp, log, power
from checks.values.judgement import order
from checks.values.mappings.explicit import Explicit, combination, raised
from checks.values.mappings.ridges import SIGNS
from checks.values.numbers import HALF, INFINITY, ONE, ZERO, Number

# Bounds below and above. None stands for no bound.
Span = tuple[fmpq | None, fmpq | None]
_ANY: Span = (None, None)
_UNIT: Span = (-ONE, ONE)
_POSITIVE: Span = (ZERO, None)
_BENT: Span = (fmpq(-7, 9), fmpq(7, 9))
# The derivative whose size a property bounds.
SIZES = {"bounded": 0, "lipschitz": 1, "nonexpansive": 1, "smooth": 2, "lipschitz hessian": 3}


@dataclass(frozen=True)
class Form:
    """`spans` bound the function and its first three derivatives. `text` has a gap for the argument."""

    text: str
    at: Callable[[Number], Number]
    spans: tuple[Span, Span, Span, Span]
    parity: str = ""


FORMS = {
    "sin": Form("sin({})", FUNCTIONS["sin"], (_UNIT, _UNIT, _UNIT, _UNIT), "odd"),
    "cos": Form("cos({})", FUNCTIONS["cos"], (_UNIT, _UNIT, _UNIT, _UNIT), "even"),
    "exp": Form("exp({})", exp, (_POSITIVE, _POSITIVE, _POSITIVE, _POSITIVE)),
    "tanh": Form("tanh({})", FUNCTIONS["tanh"], (_UNIT, (ZERO, ONE), _BENT, (-2 * ONE, fmpq(2, 3))), "odd"),
    "cosh": Form("cosh({})", FUNCTIONS["cosh"], ((ONE, None), _ANY, (ONE, None), _ANY), "even"),
    "sinh": Form("sinh({})", FUNCTIONS["sinh"], (_ANY, (ONE, None), _ANY, (ONE, None)), "odd"),
    "log cosh": Form(
        "log(cosh({}))", lambda t: log(FUNCTIONS["cosh"](t)), (_POSITIVE, _UNIT, (ZERO, ONE), _BENT), "even"
    ),
    "softplus": Form(
        "log(1 + exp({}))",
        lambda t: log(1 + exp(t)),
        (_POSITIVE, (ZERO, ONE), (ZERO, fmpq(1, 4)), (fmpq(-1, 10), fmpq(1, 10))),
    ),
}


def scaled(span: Span, factor: fmpq, shift: fmpq = ZERO) -> Span:
    """The factor is not zero."""
    low, high = (None if end is None else end * factor + shift for end in span)
    return (low, high) if factor > 0 else (high, low)


@dataclass(frozen=True)
class Placing:
    """level + height · form(rate · x₁ + phase) + bend · |x|²/2. Neither the height nor the rate is zero."""

    form: Form
    level: fmpq
    height: fmpq
    rate: fmpq
    phase: fmpq
    bend: fmpq = ZERO


class PlacedCurve(Explicit):
    def __init__(self, size: int, placing: Placing) -> None:
        super().__init__(size)
        self.placing = placing

    def at(self, point: Sequence[Number]) -> Number:
        own = self.placing
        value = own.level + own.height * own.form.at(own.rate * point[0] + own.phase)
        return sum((own.bend * HALF * power(x, 2) for x in point if own.bend), value)

    def formula_in(self, variables: Sequence[str]) -> str:
        own = self.placing
        shaped = own.form.text.format(combination([(own.rate, variables[0]), (own.phase, "")]))
        return combination([(own.level, ""), (own.height, shaped), *((own.bend / 2, raised(x, 2)) for x in variables)])

    def rates(self, degree: int) -> tuple[Number, Number]:
        """Bounds on a derivative, in any direction."""
        own = self.placing
        low, high = scaled(own.form.spans[degree], own.height * own.rate**degree, own.level if degree == 0 else ZERO)
        if degree and self.size > 1:
            low, high = (None if end is None else pick(end, ZERO) for end, pick in ((low, min), (high, max)))
        if own.bend and degree < 3:
            low, high = scaled((low, high), ONE, own.bend) if degree == 2 else _ANY
        return -INFINITY if low is None else low, INFINITY if high is None else high

    @property
    def span(self) -> tuple[Number, Number]:
        """Bounds on its values, which it need not reach."""
        return self.rates(0)

    def _keeps(self, degree: int, relation: str, bound: Number) -> bool:
        return order(relation, self.rates(degree)[relation[0] == "l"], bound).true

    def _has(self, quality: str, bound: Number | None) -> bool:
        if quality in ("even", "odd"):
            own = self.placing
            return own.form.parity == quality and not own.phase and (quality == "even" or not (own.level or own.bend))
        if quality in SIGNS:
            degree, relation = SIGNS[quality]
            # On a line, no derivative of an analytic curve stays at zero.
            return self._keeps(degree, relation[0] + "e" if degree and self.size == 1 else relation, ZERO)
        if quality == "monotone":
            return self._keeps(1, "ge", ZERO) or self._keeps(1, "le", ZERO)
        if quality in ("strongly convex", "strongly concave"):
            side, sign = ("g", ONE) if quality == "strongly convex" else ("l", -ONE)
            return self._keeps(2, side + "t", ZERO) if bound is None else self._keeps(2, side + "e", sign * bound)
        if quality in ("curved at least", "curved at most") and bound is not None:
            return self._keeps(2, "ge" if quality == "curved at least" else "le", bound)
        if quality in ("bounded below", "bounded above"):
            side, far = ("g", -INFINITY) if quality == "bounded below" else ("l", INFINITY)
            return self._keeps(0, side + "t", far) if bound is None else self._keeps(0, side + "e", bound)
        if quality in SIZES:
            size, end = (INFINITY, "t") if bound is None else (bound, "e")
            return self._keeps(SIZES[quality], "l" + end, size) and self._keeps(SIZES[quality], "g" + end, -size)
        return quality == "continuous" or quality.endswith("differentiable")

    def has(self, quality: str, *parameters: Number) -> bool | None:
        """Its bounds need not be the best, so a property that they do not show is not known."""
        return self._has(quality, ONE if quality == "nonexpansive" else next(iter(parameters), None)) or None
