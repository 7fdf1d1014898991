"""Models of a series fit: designs with a coefficient ball, and bases that are orthonormal for a finite population."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from flint import fmpq

from checks import (
    HALF,
    ONE,
    VECTOR,
    ZERO,
    Array,
    Choice,
    Environment,
    EuclideanBall,
    Integer,
    Intersection,
    Judgement,
    Model,
    Near,
    Node,
    Number,
    Point,
    Positive,
    Real,
    Region,
    Scale,
    Several,
    Space,
    Undefined,
    Unsupported,
    Value,
    Variable,
    array,
    as_number,
    as_numeric,
    conjuncts,
    evaluate,
    evaluate_number,
    every,
    expand,
    identity,
    inner,
    inverse,
    is_number,
    is_zero,
    law_key,
    maximum,
    member,
    node,
    norm,
    normalise,
    of_kind,
    order,
    power,
    rational,
    squared_norm,
    sym,
    whole,
)
from theorems.estimators.rationals import solve
from theorems.models.building import Parameters
from theorems.models.error_classes import SMALL, vector

ATOMS = 8


def _walsh(rows: int, columns: int) -> Array:
    """Signs whose columns are orthogonal, if `rows` is a power of two. Those beyond that many are zero."""
    return array([[(-1) ** (i & j).bit_count() * (j < rows) for j in range(columns)] for i in range(rows)])


def _coefficients(point: Point) -> Space:
    return Several(point["T"], SMALL)


def _of_length(length: Number, pole: Sequence[Number]) -> Array:
    """A rational vector of that length: the first axis, reflected across the plane normal to `pole`."""
    axis, normal = identity(len(pole))[0], array(pole)
    return (axis if is_zero(size := squared_norm(normal)) else axis - normal * (2 * normal[0] / size)) * length


_LENGTH = Choice(("one", "any", "near one"))
_LENGTHS = {"one": Choice((ONE,)), "any": Real(0, decades=2), "near one": Near(0, centre=ONE)}
_VECTOR: Parameters = {"size": _LENGTH, "length": lambda p: _LENGTHS[p["size"]], "pole": _coefficients}
# A rival lies near the optimum more often than not, since only there does it beat a fit that is slightly off.
_RIVAL: Parameters = {"stretch": Near(centre=ONE), "spread": Scale(small=True), "offset": _coefficients}


def _rival(optimum: Array, stretch: Number, spread: Number, offset: list[Number]) -> Array:
    return optimum * stretch + array(offset) * spread


def _orthogonal(
    n: fmpq,
    T: int,
    scale: fmpq,
    length: fmpq,
    pole: list[fmpq],
    misfit: list[fmpq],
    penalty: fmpq,
    aim: str,
    **rival: Any,
) -> Environment:
    design, z = _walsh(int(n), T) * scale, _of_length(length, pole)
    noise = array((misfit * 4)[: int(n)])
    residual = noise - design @ (design.T @ noise) / n
    optimum = z / (1 + maximum(penalty, ZERO) if aim == "ridge" else maximum(ONE, length))
    del rival["size"]
    values = {"Y": design @ z + residual, r"\lambda": penalty, r"\beta": _rival(optimum, **rival)}
    return {"n": n, "T": rational(T), r"\Phi": design, **values}


def orthogonal_designs(aim: str) -> Model:
    """Columns of signs, times a scale that makes them orthonormal in one sense or another. `aim` guides the rival."""
    parameters: Parameters = {
        "n": Choice(tuple(map(fmpq, (1, 2, 2, 4, 4, 4, 16)))),
        "T": lambda p: Integer(1, min(int(p["n"]) + 1, 3)),
        "scale": Choice((ONE, ONE, ONE, ONE, HALF, 2 * ONE)),
        **_VECTOR,
        "misfit": Several(4, SMALL),
        "penalty": Real(decades=2),
        **_RIVAL,
    }
    return Model("orthogonal designs", parameters, partial(_orthogonal, aim=aim), 1.5)


def _radius(region: Region) -> Number:
    if not isinstance(region, Intersection) or not isinstance(region.right, EuclideanBall):
        raise Unsupported("optima are known over Euclidean balls only")
    return region.right.radius


def _fits(fit: Array, design: Array, data: Array, region: Region) -> Judgement:
    """A convex loss is least where no point of the ball lies downhill. The lowest one lies along the descent."""
    descent = design.T @ (data - design @ fit)
    reached, steepest = inner(descent, fit), power(_radius(region), 2) * squared_norm(descent)
    return every([member(fit, region), order("ge", reached, 0), order("le", steepest, reached * reached)])


def _ridge(gram: Array, target: Array, penalty: Number) -> Array:
    return inverse(gram + identity(len(gram)) * penalty) @ target


def _stationary(
    n: int, T: int, length: fmpq, pole: list[fmpq], rows: list[list[fmpq]], multiplier: fmpq, **others: Any
) -> Environment:
    """The first row of the design lies along the fit, so a residual there balances any multiplier."""
    fit, unit = _of_length(length, pole), _of_length(ONE, pole)
    design = array([list(unit), *rows])
    data = design @ fit + identity(n)[0] * (n * multiplier * length)
    gram, target = design.T @ design / n, design.T @ data / n
    # The shortest free fit is the one in the row space.
    weights = array(solve((gram @ design.T).tolist(), list(target)))
    lighter, heavier = others["lighter"], others["lighter"] + others["step"]
    problem = {"n": rational(n), "T": rational(T), r"\Phi": design, "Y": data, r"\operatorname{fits}": _fits}
    point = {r"\widehat\beta": fit, r"\lambda": multiplier, r"\beta": _rival(fit, *(others[name] for name in _RIVAL))}
    path = {r"\mu": lighter, r"\nu": heavier, "a": _ridge(gram, target, lighter), "b": _ridge(gram, target, heavier)}
    return {**problem, **point, **path, "w": weights}


stationary_points = Model(
    "stationary points of ridge objectives",
    {
        "n": Integer(1, 4),
        "T": Integer(1, 3),
        **_VECTOR,
        "rows": lambda p: Several(p["n"] - 1, _coefficients(p)),
        "active": Choice(("no", "yes", "yes")),
        "multiplier": lambda p: Real(decades=2) if p["active"] == "yes" else Choice((ZERO,)),
        "lighter": Positive(2),
        "step": Positive(2),
        **_RIVAL,
    },
    _stationary,
    1.5,
)


@dataclass(frozen=True)
class Uniform:
    """The law under which the symbol `name` takes each of these values equally often."""

    name: str
    values: Sequence[Value]

    def expectation(self, body: Node, env: Environment) -> Value:
        return sum((as_numeric(evaluate(body, {**env, self.name: value})) for value in self.values), ZERO) / len(
            self.values
        )

    def probability(self, event: Node, env: Environment) -> Number:
        return as_number(self.expectation(node("indicator", event), env))


_BASIS = _walsh(ATOMS, ATOMS)


def _basis(j: Number, atom: Number) -> Number:
    if not (1 <= whole(j) <= ATOMS and 0 <= whole(atom) < ATOMS):
        raise Undefined(f"there are {ATOMS} basis functions, on as many points")
    return _BASIS[whole(atom), whole(j) - 1]


def _sample(n: int, T: int, x: list[int]) -> Environment:
    design = array([[_basis(j + 1, atom) for j in range(T)] for atom in x])
    population = {r"\phi_\cdot": _basis, law_key("X"): Uniform("X", range(ATOMS))}
    return {"n": rational(n), "T": rational(T), "x": array(x), r"\Phi": design, **population}


samples = Model(
    "Walsh functions at sampled points",
    {"n": Integer(1, 4), "T": Integer(1, 3), "x": vector(Integer(0, ATOMS - 1))},
    _sample,
    0.2,
)


def _least_over_ball(tree: Node, env: Environment) -> Number:
    """The infimum over a ball or a sphere of c|beta - centre|^2 + rest, or of its root, as read off the objective."""
    (name,), size = tree.bound, whole(env["T"])
    inside = node("in", sym(name), node("space", sym("T")))
    # An open ball has the infimum of its closure.
    (limit,) = conjuncts(tree.args[1])
    closed = node("le", *limit.args) if limit.op in ("lt", "eq") else limit
    region = node("setof", tree.args[0], node("and", inside, closed))
    radius = _radius(of_kind(evaluate(normalise(region, {name: VECTOR}), env), Region))
    variables = [Variable() for _ in range(size)]
    objective, exponent = (tree.args[2].args[0], HALF) if tree.args[2].op == "sqrt" else (tree.args[2], ONE)
    terms = expand(evaluate_number(objective, {**env, name: array(variables)}))
    curvature, *others = [terms.pop(((variable, 2),), ZERO) for variable in variables]
    slope, at_zero = array([terms.pop(((variable, 1),), ZERO) for variable in variables]), terms.pop((), ZERO)
    if terms or not curvature > 0 or any(other != curvature for other in others):
        raise Unsupported("this objective is not a multiple of a squared distance")
    centre = slope / (-2 * curvature)
    excess = norm(centre) - radius if limit.op == "eq" else maximum(norm(centre) - radius, ZERO)
    return power(at_zero - curvature * squared_norm(centre) + curvature * power(excess, 2), exponent)


@dataclass(frozen=True)
class _Basis:
    """The first `count` basis functions, at one atom."""

    atom: int
    count: int

    def __call__(self, j: Number) -> Number:
        return _basis(j, self.atom)

    def extremum(self, tree: Node, env: Environment) -> Number | None:
        return _least_over_ball(tree, env) if tree.op == "inf" else None


class _SquareIntegrable(Region):
    def __str__(self) -> str:
        return "all functions of a finite population"

    def contains(self, point: Value) -> bool:
        return is_number(point)


def _expansion(
    T: int, size: str, length: fmpq, pole: list[fmpq], tail: list[fmpq], reach: fmpq, fit: list[fmpq]
) -> Environment:
    truth = array([*_of_length(length, pole), *(reach * entry for entry in tail)])
    name, outcomes = r"\phi_\cdot", [_Basis(atom, len(truth)) for atom in range(ATOMS)]
    population = {name: outcomes[0], law_key(name): Uniform(name, outcomes)}
    population |= {"P": "uniform on eight points, with any orthonormal basis", "L^2": lambda _: _SquareIntegrable()}
    return {"T": rational(T), r"\beta^*": truth, r"\beta": array(fit), **population}


expansions = Model(
    "finite Walsh expansions",
    {"T": Integer(1, 3), **_VECTOR, "tail": Several(2, SMALL), "reach": Choice((ZERO, ONE, ONE)), "fit": _coefficients},
    _expansion,
    0.4,
)
