"""The mean of a maximum of linear forms in normal variables: the Gaussian width of a finite set.

It is the sum over the edges of their convex hull of length times the chance that the edge is highest, over the root of
2π. Where the points span at most three dimensions, that chance is an angle in a plane.
"""

from itertools import combinations

from checks.values.arrays import linear
from checks.values.arrays.linear import Array
from checks.values.functions import FUNCTIONS, pi, power, sqrt
from checks.values.numbers import HALF, ONE, ZERO, Number, Unknown, is_exact, reciprocal
from checks.values.probability.laws import Normal
from checks.values.terms import Compound, Variable, expand
from checks.values.work import spend

_MOST_POINTS = 30


def linear_form(value: Number, variables: list[Variable]) -> tuple[list[Number], Number] | None:
    """The coefficients and the constant, if it is affine in the variables."""
    polynomial = expand(value)
    form = [polynomial.pop(((x, 1),), ZERO) for x in variables], polynomial.pop((), ZERO)
    return None if polynomial else form


def _contenders(value: Number) -> list[Number]:
    if isinstance(value, Compound) and value.op == "max":
        return [each for arg in value.args for each in _contenders(arg)]
    if (
        isinstance(value, Compound)
        and value.op == "mul"
        and len(value.args) == 2
        and is_exact(c := value.args[0])
        and c > 0
    ):
        return [c * each for each in _contenders(value.args[1])]
    return [value.args[0], -value.args[0]] if isinstance(value, Compound) and value.op == "abs" else [value]


class _Plane:
    """Geometry in which the inner product weighs each coordinate by its variance."""

    def __init__(self, variances: Array) -> None:
        self.variances = variances

    def dot(self, a: Array, b: Array) -> Number:
        return (a * self.variances * b).sum()

    def chance(self, offsets: list[Array]) -> Number:
        """That a standard normal vector has no positive product with any of them. None is zero."""
        a, b = offsets[0], None
        for u in offsets[1:]:
            if b is None:
                if power(self.dot(a, u), 2) != self.dot(a, a) * self.dot(u, u):
                    b = u
                elif self.dot(a, u) < 0:
                    return ZERO
                continue
            aa, ab, bb, au, bu = (self.dot(*pair) for pair in ((a, a), (a, b), (b, b), (a, u), (b, u)))
            along_a, along_b = au * bb - bu * ab, bu * aa - au * ab
            if (u * (aa * bb - ab * ab) != a * along_a + b * along_b).any():
                raise Unknown("these points span more than three dimensions")
            if along_a <= 0 and along_b <= 0:
                return ZERO
            a, b = (u, b) if along_b < 0 else (a, u) if along_a < 0 else (a, b)
        if b is None:
            return HALF
        cosine = self.dot(a, b) * reciprocal(sqrt(self.dot(a, a) * self.dot(b, b)))
        return HALF - FUNCTIONS["arccos"](cosine) * reciprocal(2 * pi())

    def edge(self, start: Array, end: Array, points: list[Array]) -> Number:
        """Its length times the chance that it is highest, given that its ends are level."""
        direction, offsets = end - start, []
        square = self.dot(direction, direction)
        for point in points:
            along = self.dot(point - start, direction) / square
            if (offset := point - start - direction * along).any():
                offsets.append(offset)
            elif not 0 <= along <= 1:
                return ZERO
        chance = self.chance(offsets) if offsets else ONE
        return chance if is_exact(chance) and not chance else sqrt(square) * chance


def mean_of_maximum(value: Compound) -> Number:
    """Raises Unknown unless it is such a maximum, of forms that have one mean."""
    variables, contenders = sorted(value.variables, key=hash), _contenders(value)
    if not all(isinstance(x.law, Normal) and is_exact(x.law.size) and x.law.size > 0 for x in variables):
        raise Unknown("these variables are not all normal")
    forms = [form for each in contenders if (form := linear_form(each, variables))]
    if not 1 < len(forms) == len(contenders) or not all(is_exact(c) for row, level in forms for c in (*row, level)):
        raise Unknown("this is no maximum of linear forms")
    points = [linear.array(row) for row in dict.fromkeys(tuple(row) for row, _ in forms)]
    if len(points) > _MOST_POINTS or any(level != forms[0][1] for _, level in forms):
        raise Unknown("the mean of this maximum has no closed form that we know")
    spend(3 * len(points) ** 3)
    plane = _Plane(linear.array([x.law.size for x in variables]))
    total = sum((plane.edge(start, end, points) for start, end in combinations(points, 2)), ZERO)
    return forms[0][1] + (total if is_exact(total) and not total else total * reciprocal(sqrt(2 * pi())))
