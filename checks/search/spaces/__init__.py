"""The ranges of a model's parameters: how to draw a value, move it, and simplify it.

Every value is exact. Hypothesis draws it, with one choice for each number, in which zero gives the plainest value and
neighbours give close ones: that is what its shrinking and its targeting need. `encode` maps a value to unbounded
coordinates in which a step of fixed size is a relative change, also next to a boundary, so that one descent serves all
scales.
"""

from checks.search.spaces.base import Closed, Growing, Space, approximate, rounded
from checks.search.spaces.discrete import Choice, Entries, Integer, Several
from checks.search.spaces.reals import Near, Positive, Ratio, Real, Scale, Whole

__all__ = [
    "Choice",
    "Closed",
    "Entries",
    "Growing",
    "Integer",
    "Near",
    "Positive",
    "Ratio",
    "Real",
    "Scale",
    "Several",
    "Space",
    "Whole",
    "approximate",
    "rounded",
]
