"""Models of linear regression: a design matrix, its column space, and Gaussian noise seen through it.

A small design is written out in rationals, and the law of its projected noise is read off the projector's entries.
A large one is known by its rank alone.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import Any

from flint import fmpq

from checks import (
    INFINITY,
    ONE,
    ZERO,
    Arithmetic,
    Array,
    Chi,
    Choice,
    Constant,
    Environment,
    Event,
    Gaussian,
    Integer,
    Judgement,
    Model,
    Node,
    Number,
    Positive,
    Quantity,
    RandomVector,
    Real,
    Several,
    Unknown,
    Unsupported,
    Value,
    add,
    array,
    as_array,
    as_square,
    at_most,
    evaluate,
    evaluate_number,
    every,
    exp,
    identity,
    inverse,
    is_number,
    is_zero,
    judgement,
    law_key,
    mean_of,
    multiply,
    norm,
    of_kind,
    order,
    power,
    relate,
    sqrt,
    squared_norm,
    trace,
    written,
)
from theorems.models.building import Parameters, exact_model
from theorems.models.covering import covering_number
from theorems.models.error_classes import SMALL, vector
from theorems.models.shapes import ExactSegment, ExactSubspace


@dataclass(frozen=True, eq=False)
class AffineNormal(Gaussian):
    """`centre` plus `factor` times a standard Gaussian vector, both written out."""

    _: KW_ONLY
    centre: Array
    factor: Array

    def __mul__(self, number: Value) -> Value:
        if not is_number(number):
            raise Unsupported("a random vector is multiplied from the right")
        return self.__rmul__(number)

    def __rmul__(self, left: Value) -> Value:
        return replace(self, centre=as_array(multiply(left, self.centre)), factor=as_array(multiply(left, self.factor)))

    def __add__(self, other: Value) -> AffineNormal:
        if isinstance(other, AffineNormal):
            return replace(self + other.centre, factor=as_array(add(self.factor, other.factor)))
        return replace(self, centre=as_array(add(self.centre, other)))

    def inner(self, other: Value) -> Value:
        raise Unsupported("the law of this inner product is not known")

    def norm(self) -> Value:
        """A chi variable, if the covariance is a multiple of an idempotent matrix. Its trace counts the freedom.

        A centre that is not zero moves the norm by at most its own.
        """
        covariance = self.factor @ self.factor.T
        if is_zero(total := trace(covariance)):
            return norm(self.centre)
        variance = squared_norm(covariance) / total
        if not relate("eq", covariance @ covariance, covariance * variance).true:
            raise Unknown("this norm has no chi law")
        length = Quantity.of(Chi(total / variance, along=tuple((covariance / variance).flat)), sqrt(variance))
        return norm(RandomVector(length) + Constant(ONE, norm(self.centre)))

    def has_law(self, subject: Node, law: Node, env: Environment) -> Judgement:
        if subject.op == "sym":
            return judgement(law.text == "normal")
        square = evaluate(subject, {**env, self.name: self})
        if law.text != "chi2" or not isinstance(square, Quantity) or not isinstance(square.law, Chi):
            raise Unknown("this law cannot be told")
        if list(square.terms) != [2]:
            return judgement(False)
        freedom = evaluate_number(law.args[0], env)
        return every([order("eq", square.law.freedom, freedom), order("eq", square.terms[2], 1)])


@dataclass(frozen=True, eq=False)
class Projector(Arithmetic):
    """A multiple of the projection on a subspace that is known only by its dimension."""

    space: ExactSubspace
    scale: Number = ONE

    def __mul__(self, other: Value) -> Value:
        return replace(self, scale=self.scale * other) if is_number(other) else self.space.project(other) * self.scale

    def __add__(self, other: Value) -> Value:
        raise Unsupported("the entries of this projector are not known")


class ColumnSpace(ExactSubspace):
    @cached_property
    def projector(self) -> Value:
        if self.columns is None:
            return Projector(self)
        return array([self.nearest(unit) for unit in identity(len(self.columns))])

    def project(self, point: Value) -> Value:
        return self.projector * point if isinstance(point, AffineNormal) else super().project(point)

    def width(self, direction: Value, radius: Number | None, *, two_sided: bool = True) -> Value:
        if radius is not None and isinstance(direction, AffineNormal):
            return radius * norm(self.project(direction))
        return super().width(direction, radius, two_sided=two_sided)


@dataclass(frozen=True, eq=False)
class Design(Arithmetic):
    """A matrix with `n` rows that is known only by its column space."""

    n: Number
    space: ColumnSpace

    def __str__(self) -> str:
        return f"a matrix of rank {written(self.space.dimension)}"

    def __mul__(self, coefficients: Value) -> Value:
        if not isinstance(coefficients, Constant) or not is_zero(coefficients.level):
            raise Unsupported("the entries of this design are not known")
        return Constant(self.n)


def _regression(design: Value, space: ColumnSpace, n: Number, d: Number, sigma: Number) -> dict[str, Value]:
    return {
        "n": n,
        "d": d,
        r"\sigma": sigma,
        "X": design,
        r"\Phi": design,
        r"\mathcal F^*": space,
        r"\operatorname{range}": lambda matrix: space if matrix is design else ColumnSpace.spanned(matrix),
        r"\dim": lambda subspace: of_kind(subspace, ExactSubspace).dimension,
        r"\Pi_\cdot": lambda subspace: of_kind(subspace, ColumnSpace).projector,
        "N": covering_number,
    }


def _of_rank(rank: Number, spare_rows: Number, spare_columns: Number, sigma: Number) -> dict[str, Value]:
    """Polynomials have this rank on so many distinct points; they have rank zero only if there are no features."""
    n, d = (1 + spare_rows, ZERO) if is_zero(rank) else (rank + spare_rows, rank + spare_columns)
    space = ColumnSpace(rank)
    return _regression(Design(n, space), space, n, d, sigma) | {r"\beta^*": Constant(d), law_key("g"): Gaussian("g", n)}


def _bounded(n: Number, sigma: Number, bound: Number) -> dict[str, Value]:
    return _of_rank(ONE, n - 1, ZERO, sigma) | {r"\mathcal F^*": ExactSegment(Constant(n, ONE), -bound, bound)}


def _written(n: fmpq, d: Number, rows: Any, sigma: Number, truth: Any, g: Any) -> dict[str, Value]:
    matrix = array(rows)
    law = AffineNormal("g", n, centre=g * 0, factor=identity(int(n)))
    space = ColumnSpace.spanned(matrix)
    values = {r"\beta^*": truth, "g": g, law_key("g"): law, "A": space.projector}
    return _regression(matrix, space, n, d, sigma) | values


def _scaled(rows: Array, scale: Number, **others: Any) -> dict[str, Value]:
    return _written(rows=rows * scale, **others)


def _vandermonde(d: fmpq, points: list[fmpq], **others: Any) -> dict[str, Value]:
    return _written(d=d, rows=[[x**k for k in range(int(d))] for x in points], **others)


def _family(name: str, own: Parameters, make: Callable[..., dict[str, Value]], weight: float) -> Callable[..., Model]:
    """The model, given the spaces of any further symbols, or other spaces for its own parameters."""

    def model(symbols: Parameters | None = None) -> Model:
        def build(**point: Any) -> Environment:
            exact = {key: array(value) if isinstance(value, list) else value for key, value in point.items()}
            return make(**{key: exact[key] for key in own}) | {key: exact[key] for key in symbols or {}}

        return exact_model(name, {**own, **(symbols or {})}, build, weight)

    return model


_SIGMA: Parameters = {"sigma": Real(0, decades=3)}
_OUTCOME: Parameters = {**_SIGMA, "truth": lambda p: Several(p["d"], SMALL), "g": vector()}

by_rank = _family(
    "designs of any rank",
    {
        "rank": Integer(0),
        "spare_rows": Integer(0),
        "spare_columns": Integer(0),
        **_SIGMA,
    },
    _of_rank,
    1.5,
)
bounded_intercept = _family("a bounded intercept", {"n": Integer(), **_SIGMA, "bound": Positive(2)}, _bounded, 0.2)
small_designs = _family(
    "small designs",
    {
        "n": Integer(1, 4),
        "d": Integer(1, 3),
        "rows": lambda p: Several(p["n"], Several(p["d"], SMALL)),
        "scale": Choice((ONE, ONE, ONE, ZERO)),
        **_OUTCOME,
    },
    _scaled,
    0.4,
)
polynomial_designs = _family(
    "small polynomial designs",
    {"n": Integer(1, 4), "d": Integer(0, 4), "points": vector(), **_OUTCOME},
    _vandermonde,
    0.4,
)


@dataclass(frozen=True)
class _Exponential:
    """exp(shift + tilt Q), for a chi-square Q."""

    freedom: Number
    tilt: Number
    shift: Number

    def __mul__(self, factor: Number) -> Value:
        raise Unsupported("only the mean of this exponential is known")

    def mean(self) -> Number:
        """Tilting turns the density into that of Q/(1 - 2 tilt), and the change of scale gives its mass."""
        if at_most(1, 2 * self.tilt):
            return INFINITY
        return exp(self.shift) * power(1 - 2 * self.tilt, -self.freedom / 2)


class _Square(Quantity):
    def call(self, name: str, *others: Number) -> Value:
        if name != "exp" or not set(self.terms) <= {0, 2} or not isinstance(self.law, Chi):
            return super().call(name, *others)
        return _Exponential(self.law.freedom, self.terms[2], self.terms.get(0, ZERO))


@dataclass(frozen=True)
class ChiSquare:
    """The law of the symbol Q."""

    freedom: Number

    def probability(self, event: Node, env: Environment) -> Number:
        return of_kind(self._value(event, env), Event).probability

    def expectation(self, body: Node, env: Environment) -> Value:
        return mean_of(self._value(body, env))

    def _value(self, tree: Node, env: Environment) -> Value:
        return evaluate(tree, {**env, "Q": _Square(Chi(self.freedom), {2 * ONE: ONE})})


chi_squares = _family("chi-square laws", {"r": Integer(reach=10**7)}, lambda r: {"r": r, law_key("Q"): ChiSquare(r)}, 1)


def posterior_risk(prior: Array, sigma: Number) -> Number:
    """The squared bias and the variance of the posterior mean, which is linear in the data."""
    unit = identity(len(prior := as_square(prior)))
    gain = prior @ inverse(prior + unit * sigma * sigma)
    return trace((unit - gain) @ prior @ (unit - gain).T) + sigma * sigma * squared_norm(gain)


def _prior(r: Number, spare: Number, sigma: Number, root: Array) -> dict[str, Value]:
    return {"r": r, "n": r + spare, r"\sigma": sigma, r"\Sigma": root @ root.T, r"\operatorname{mmse}": posterior_risk}


gaussian_priors = _family(
    "Gaussian priors",
    {"r": Integer(1, 3), "spare": Integer(0), **_SIGMA, "root": lambda p: Several(p["r"], Several(p["r"], SMALL))},
    _prior,
    0.4,
)
