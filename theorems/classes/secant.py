"""The localized supremum of a closed convex set K that holds zero, from its projection alone.

V(r) = sup {<g, h> : h in K, |h| <= r} is concave, and h = Proj(s g) attains V(|h|), where V has slope |h|/s.
So every projection gives a point and a tangent: chords bound V below and tangents above, wherever the search for
the s with |h| = r stops.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from theorems.classes.arrays import ROUNDING, Array, Bracket, dots, norms

TOLERANCE = 1e-7
MAX_PROJECTIONS = 30


class Certificate(NamedTuple):
    """For each row y: a member near Proj(y), a vector near y - Proj(y), and a bound on <normal, h> over the class.

    Brackets hold however far the first two are from their ideals. They only get wider.
    """

    member: Array
    normal: Array
    support: Array


def convex_supremum(certify: Callable[[Array, Array], Certificate], g: Array, radius: float) -> Bracket:
    """`certify` is given multiples of the rows of g that are still unsettled, and the indices of those rows."""
    length = norms(g)
    unit = g / np.where(length > 0, length, 1)[:, None]
    lower, upper = np.zeros(len(g)), np.full(len(g), radius)
    live = np.arange(len(g))
    # A probe is (s, |h|, <g, h>), in units of the radius. The first has |h| <= 1, since projection is a contraction.
    inside, outside, last = np.zeros((3, len(g))), np.full((3, len(g)), np.inf), np.zeros((3, len(g)))
    s, tangent = np.ones(len(g)), np.ones(len(g))
    for _ in range(MAX_PROJECTIONS):
        y = unit * (s * radius)[:, None]
        member, normal, support = certify(y, live)
        size, value = norms(member) / radius, dots(unit, member) / radius
        probe = np.array([s, size, value])
        inside, outside = np.where(size <= 1, probe, inside), np.where(size > 1, probe, outside)
        with np.errstate(all="ignore"):
            slope = np.where(np.isfinite(outside[0]), (outside[2] - inside[2]) / (outside[1] - inside[1]), 0)
        chord = inside[2] + slope * (1 - inside[1])
        lower[live] = np.maximum(lower[live], radius * (chord - ROUNDING * s))
        upper[live] = np.minimum(upper[live], (support / radius + norms(y - normal)) / s + radius * ROUNDING * s)
        # Stop on the gap that an exact projection would leave: more probes cannot mend a loose certificate.
        tangent = np.minimum(tangent, value + (1 - size) * size / s)
        going = tangent - chord > TOLERANCE * np.abs(chord) + ROUNDING * s
        if not going.any():
            break
        with np.errstate(all="ignore"):
            following = _next_scale(probe, last, inside, outside)
        live, unit, s, tangent = live[going], unit[going], following[going], tangent[going]
        inside, outside, last = inside[:, going], outside[:, going], probe[:, going]
    return Bracket(lower * length, upper * length)


def _next_scale(probe: Array, last: Array, inside: Array, outside: Array) -> Array:
    (s, size, _), (s_last, size_last, _) = probe, last
    # On one face of a polyhedron |h|^2 is affine in s^2. From afar, a power law is the better guess.
    near = np.sqrt(s**2 + (1 - size**2) * (s**2 - s_last**2) / (size**2 - size_last**2))
    far = s * size ** (-np.log(s / s_last) / np.log(size / size_last))
    guess = np.where((s_last > 0) & (np.abs(size - 1) > 0.05), far, near)
    # |h|/s never increases, which narrows the interval that holds the root.
    low = np.where(inside[0] > 0, inside[0] / inside[1], 1)
    bounded = np.isfinite(outside[0])
    high = np.where(bounded, outside[0] / outside[1], 100 * low)
    safe = (guess >= low * (1 - 1e-9)) & (guess <= high * (1 + 1e-9))
    return np.where(safe, guess, np.where(bounded, np.sqrt(low * high), high))
