"""The numbers of a run. Hypothesis draws them once, and every symbol of every link takes its own from them."""

from __future__ import annotations

from functools import cache, lru_cache
from hashlib import blake2b
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

Floats = NDArray[Any]
_CARDS = 211


class Deal(NamedTuple):
    """`size` instances. Values spread by the factor exp(spread), and `turn` picks their whole numbers.

    If it is `frozen`, each scalar parameter has one value throughout: `inside` its bounds, or at their `edge`.
    No size is drawn above the `largest`.
    """

    size: int
    spread: float
    turn: int
    signed: bool = False
    seed: int = 0
    rounded: bool = False
    frozen: Literal["", "edge", "inside"] = ""
    largest: int = 1000


@cache
def _deck(seed: int) -> Floats:
    """Distinct numbers in (0, 1): ties and round values would make false identities hold."""
    from hypothesis import strategies

    from checks.search.engine import examples

    return np.array(examples(strategies.permutations(range(_CARDS)), 4, seed)[-1]) / _CARDS


@lru_cache(maxsize=4096)
def normals(deal: Deal, key: tuple[object, ...], rows: int = 1, columns: int = 1) -> Floats:
    """For each instance an array of numbers that are spread like normal ones. The key says where the deck is cut."""
    deck, cuts = _deck(deal.seed), blake2b(repr((deal.turn, key)).encode(), digest_size=8).digest()
    instance, row, column = np.ogrid[: deal.size, :rows, :columns]
    place = instance + 67 * row + 29 * column
    mixed = sum(deck[(cuts[k] + place * (cuts[k + 1] % (_CARDS - 1) + 1) + k * row) % _CARDS] for k in (0, 2, 4))
    return ndtri(0.01 + 0.98 * ((mixed + (cuts[6] + 256 * cuts[7]) / 65537) % 1))
