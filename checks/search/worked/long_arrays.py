"""An array that is too long to print as it stands, by a formula for its entries or else by all of them."""

from fractions import Fraction
from itertools import groupby

import numpy as np

from checks.search.showing import LONGEST, polynomial, shown, typeset
from checks.values.arrays.linear import Array, describe
from checks.values.numbers import ZERO, is_exact, rational

_MOST_LISTED = 200


def _by_formula(entry: str, vector: Array) -> str | None:
    """If it is a multiple of a power of the place, or of -1, on each of one or two stretches."""
    entries, places = np.array([float(each) for each in vector]), np.arange(1.0, len(vector) + 1)
    forms = {f"i^{{{power}}}": places ** float(Fraction(power)) for power in ("-1/2", "-1", "-2")}
    for form, factors in (forms | {"i": places, "(-1)^i": (-1) ** places}).items():
        ratios = entries / factors
        head = int(np.isclose(ratios, ratios[0], rtol=0.01, atol=0).cumprod().sum())
        multiples = [f"{ratios[0]:.6g}", *(f"{np.median(rest):.3g}" for rest in [ratios[head:]] if rest.size)]
        fitted = np.where(places <= head, float(multiples[0]), float(multiples[-1]))
        if np.allclose(ratios, fitted, rtol=0.01, atol=0):
            first, *later = (polynomial([ZERO, rational(each)], form, typeset) for each in multiples)
            words = f"${entry}={first}$" + "".join(rf" for $i\le{head}$, and ${each}$ beyond" for each in later)
            return words + ", to three digits" * (not np.allclose(ratios, fitted, rtol=1e-9, atol=0))
    return None


def _vector(symbol: str, entry: str, vector: Array) -> str | None:
    if len(list(groupby(map(describe, vector)))) <= 3:
        return None
    if all(map(is_exact, vector)) and (words := _by_formula(entry, vector)):
        return words
    entries = ", ".join(f"${typeset(each)}$" for each in vector)
    return f"${symbol}$ has the entries {entries}" if len(vector) <= _MOST_LISTED else None


def introduced_array(symbol: str, array: Array) -> str | None:
    """None where dots hide nothing, as among equal entries."""
    if len(array) <= LONGEST:
        return None
    stem = symbol if symbol.isalpha() or symbol[1:].isalpha() else f"({symbol})"
    if array.ndim == 1:
        return _vector(symbol, f"{stem}_i", array)
    others = {typeset(entry) for (i, j), entry in np.ndenumerate(array) if i != j}
    if len(others) > 1 or len(array) != len(array.T):
        return None
    name = rf"\operatorname{{diag}}({symbol})"
    if (diagonal := _vector(name, f"{stem}_{{ii}}", array.diagonal())) or others != {"0"}:
        return f"${symbol}$ has ${others.pop()}$ off its diagonal, and {diagonal or shown(name, array.diagonal())}"
    return None
