"""Models of prediction sets and of linear predictors, with the points nearest to the data computed exactly."""

from typing import Any

from flint import fmpq_mat

from checks import ZERO, Array, Choice, Environment, Integer, Model, Number, Several, array, multiply, of_kind, rational
from theorems.estimators.rationals import null_vector, solve
from theorems.models.boxes import Boxes, Hyperbola, Listed, box_parameters, union
from theorems.models.building import Members, extended, vector_of
from theorems.models.qualities import COARSE, WORDS, coarse
from theorems.models.shapes import ExactSubspace


def _nearest_points(region: Boxes | ExactSubspace, target: Array) -> Listed:
    if isinstance(region, Boxes):
        return region.nearest_points(target)
    return Listed((of_kind(region, ExactSubspace).nearest(vector_of(target)),))


_DIMENSION = Choice((1, 2, 2))
OPERATORS: Environment = {
    **WORDS,
    r"\operatorname{nearest}": _nearest_points,
    r"\operatorname{range}": ExactSubspace.spanned,
    r"\operatorname{row}": lambda matrix, i: Members(matrix)(i),
}


def _prediction_set(n: int, count: int, sides: list[Any], form: str, Y: list[Number]) -> Environment:
    """`u` and `v` are the first and the last of the nearest points, if there are any."""
    region = union(sides, form)
    fits = region.nearest_points(array(Y)).members or (next(region.points()),)
    return {**OPERATORS, "n": rational(n), "S": region, "Y": array(Y), "u": fits[0], "v": fits[-1]}


def _coefficient_set(d: int, n: int, rows: list[int], scales: list[Number], corner: int, **boxes: Any) -> Environment:
    """Each column of the design has its scale in one row, so that boxes of coefficients give boxes of predictions."""
    region = union(boxes["sides"], boxes["form"])
    corners = list(region.points())
    design = array([[scale if row == i else ZERO for row, scale in zip(rows, scales, strict=True)] for i in range(n)])
    sizes = {"n": rational(n), "d": rational(d)}
    return {**OPERATORS, **sizes, "C": region, "X": design, r"\beta^*": corners[corner % len(corners)]}


def _design(n: int, d: int, X: list[list[Number]], Y: list[Number], w: list[Number], b: list[Number]) -> Environment:
    """The fitted coefficient is one solution of the normal equations, moved along the null space if there is one."""
    design = array(X)
    gram = (design.T @ design).tolist()
    fitted = array(solve(gram, list(design.T @ array(Y)))) + array(null_vector(fmpq_mat(gram)) or [0] * d) * w[0]
    vectors = {"X": design, "Y": array(Y), r"\beta": array(b), "w": array(w), r"\widehat\beta": fitted}
    return {**OPERATORS, "n": rational(n), "d": rational(d), **vectors}


prediction_sets = Model(
    "unions of boxes", {"n": _DIMENSION, **box_parameters("n"), "Y": coarse("n")}, _prediction_set, 4
)

coefficient_sets = Model(
    "boxes of coefficients",
    {
        "d": _DIMENSION,
        "n": _DIMENSION,
        "rows": lambda point: Several(point["d"], Integer(0, point["n"] - 1)),
        "scales": coarse("d"),
        "corner": Integer(0, 3),
        **box_parameters("d"),
    },
    _coefficient_set,
    4,
)

designs = Model(
    "small designs",
    {
        "n": Integer(1, 3),
        "d": Integer(1, 3),
        "X": lambda point: Several(point["n"], Several(point["d"], COARSE)),
        "Y": coarse("n"),
        "w": coarse("d"),
        "b": coarse("d"),
    },
    _design,
    0.5,
)


def _image(env: Environment, Y: list[Number]) -> Environment:
    return {"S": multiply(env["C"], env["X"]), "Y": array(Y)}


_shadow = Model(
    "a hyperbola",
    {"n": Choice((1,))},
    lambda n: {**OPERATORS, "n": rational(n), "C": Hyperbola(), "X": array([[1, 0]])},
    0.1,
)
images = [extended(model, _image, Y=coarse("n")) for model in (coefficient_sets, _shadow)]
