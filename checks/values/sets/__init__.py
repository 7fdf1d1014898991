"""Sets as values."""

from checks.values.sets.regions import EuclideanBall, Finite, Intersection, Region, member
from checks.values.sets.written import Written

__all__ = ["EuclideanBall", "Finite", "Intersection", "Region", "Written", "member"]
