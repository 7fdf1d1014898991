"""Numbers as plain text."""

import math

from flint import arb, fmpq

from checks.values.numbers import Bracket, Number, Symbolic, is_exact, log_size


def show(value: Number, digits: int = 6) -> str:
    """A short rational as it is, and anything else to so many digits, or to as many as are known."""
    if isinstance(value, Bracket):
        return f"[{show(value.lower, digits)}, {show(value.upper, digits)}]"
    if isinstance(value, Symbolic):
        closed = str(value.expression).replace("**", "^")
        return closed if value.ball is None or len(closed) < 40 else show(value.ball, digits)
    if is_exact(value):
        exact = fmpq(value)
        if exact.height_bits() < 34 or (exact.q == 1 and exact.height_bits() < 64):
            decimal = exact.q > 10 and 10**9 % int(exact.q) == 0
            return format(float(exact), ".12g") if decimal else str(exact)
    enclosure = arb(value)
    if not enclosure.is_finite():
        return "∞" if enclosure > 0 else "-∞" if enclosure < 0 else "unknown"
    if enclosure.contains(0) and enclosure.rad() < 1e-20:
        return "0"
    if enclosure.mid() != 0 and abs(size := float(log_size(enclosure))) > 1e15:
        return f"{'-' if enclosure < 0 else ''}exp({size:.{digits}g})" if math.isfinite(size) else "extreme"
    digits = min(digits, max(6, int(enclosure.rel_accuracy_bits() * math.log10(2))))
    mantissa, _, exponent = enclosure.mid().str(digits, radius=False).partition("e")
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + (f"e{exponent}" if exponent else "")
