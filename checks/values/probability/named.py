"""Variables with the named laws, and their densities, from the records."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import count

import numpy as np
from flint import fmpq

from checks.language.laws import LAWS, Role
from checks.language.laws.formulas import requirements, template
from checks.language.tree import Node, node, sym
from checks.values.arrays import linear
from checks.values.arrays.linear import Array
from checks.values.evaluate import Environment, Value, evaluate, evaluate_number, rule
from checks.values.functions import floor, sqrt
from checks.values.judgement import ALLOWED
from checks.values.numbers import (
    EQUAL,
    GREATER,
    HALF,
    LESS,
    ONE,
    ZERO,
    Number,
    Undefined,
    Unknown,
    Varying,
    compare,
    is_exact,
    is_germ,
    is_number,
    is_zero,
    reciprocal,
    whole,
)
from checks.values.probability import laws
from checks.values.probability.laws import Beta, Binomial, Gamma, Normal, ScalarLaw, within
from checks.values.terms import Compound, step

# Gives a variable with a basic law, for the component of that number. A coupling may give one that is not new.
Supply = Callable[[ScalarLaw, int], Number]
_LONGEST_SUM = 500


def fresh(law: ScalarLaw, place: int) -> Number:
    return law.variable()


def _formula(name: str, latex: str, values: Environment) -> Number:
    return evaluate_number(template(name, latex), values)


@dataclass(frozen=True, eq=False)
class _Declared(ScalarLaw):
    """A law that is a function of no basic one, known by the formulas of its record."""

    name: str
    values: Environment
    low = property(lambda self: _formula(self.name, LAWS[self.name].support[0], self.values))
    high = property(lambda self: _formula(self.name, LAWS[self.name].support[1], self.values))
    discrete = property(lambda self: LAWS[self.name].discrete)
    parameters = property(lambda self: linear.entries(self.values.values()))

    def density(self, x: Number) -> Number:
        return _formula(self.name, LAWS[self.name].density, {**self.values, "x": x})

    def below(self, x: Number) -> Number:
        if LAWS[self.name].distribution:
            return _formula(self.name, LAWS[self.name].distribution, {**self.values, "x": x})
        if not (is_exact(x) and is_exact(self.low)) or x - self.low > _LONGEST_SUM:
            raise Unknown("this distribution function is not known")
        return sum((self.density(fmpq(k)) for k in range(whole(self.low), whole(x) + 1)), ZERO)

    def above(self, x: Number) -> Number:
        return 1 - self.below(x)

    def moment(self, k: int) -> Number | None:
        if k > 2:
            raise Unknown("this moment is not known")
        mean, variance = (_formula(self.name, f, self.values) for f in (LAWS[self.name].mean, LAWS[self.name].variance))
        return (ONE, mean, variance + mean * mean)[k]


def _normal(supply: Supply, place: int, variance: Number) -> Number:
    if isinstance(variance, Compound) and any(x.law and x.law.discrete for x in variance.variables):
        return sqrt(variance) * supply(Normal(ONE), place)  # the variance may be zero, and then there is no density
    return ZERO if compare(variance, 0) == EQUAL else supply(Normal(variance), place)


def _binomial(supply: Supply, place: int, n: Number, p: Number) -> Number:
    return n * p if is_zero(n) or is_zero(p) or is_zero(1 - p) else supply(Binomial(n, p), place)


def _plainly(law: Callable[..., ScalarLaw]) -> Callable[..., Number]:
    return lambda supply, place, *values: supply(law(*values), place)


_BASES: dict[str, Callable[..., Number]] = {
    "normal": _normal,
    "binomial": _binomial,
    "poisson": lambda supply, place, mean: ZERO if is_zero(mean) else supply(laws.Poisson(mean), place),
    "failures": lambda supply, place, size, p: ZERO if is_zero(1 - p) else supply(laws.Failures(size, p), place),
    "gamma": _plainly(Gamma),
    "beta": _plainly(Beta),
    "student": _plainly(laws.Student),
    "laplace": _plainly(laws.Laplace),
}


@cache
def _requirements(name: str) -> list[Node]:
    return list(requirements(node("law", *map(sym, LAWS[name].parameters), text=name)))


def _parameters(name: str, law: Node, env: Environment, shape: tuple[int, ...] = ()) -> dict[str, Value]:
    """By the record's letters, with arrays written out for a subject of that shape."""
    record, values = LAWS[name], dict[str, Value]()
    for (letter, role), parameter in zip(record.parameters.items(), law.args, strict=True):
        value = evaluate(parameter, env)
        if letter not in record.types:
            value = linear.scalar(value)
        elif role in (Role.WEIGHTS, Role.CHANCES):
            value = linear.as_matrix(value).ravel()
            shape = shape or value.shape
        else:
            sides = shape if role == Role.REAL else (shape[-1 if letter == "c" else 0],) * 2
            if role != Role.REAL and is_number(value) and sides != (1, 1):
                raise Undefined("a number stands for a covariance matrix")
            value = linear.add(np.full(sides, ZERO), value)
        if role in (Role.COUNT, Role.INTEGER) and not (is_germ(value) or isinstance(value, Varying)):
            whole(value)
        values[letter] = value
    values |= dict(zip("dm", map(fmpq, shape), strict=False))
    _validate(name, values)
    return values


def _validate(name: str, values: Environment) -> None:
    record = LAWS[name]
    links = [each for each in _requirements(name) if each.free.isdisjoint(record.types)]
    links += [template(name, record.provided)] if record.provided and record.types else []
    found = [(link.op, evaluate_number(link.args[0], values), evaluate_number(link.args[1], values)) for link in links]
    for letter, role in record.parameters.items():
        if role in (Role.WEIGHTS, Role.CHANCES):
            entries = linear.numbers_in(values[letter])
            found += [("gt" if role == Role.WEIGHTS else "ge", entry, ZERO) for entry in entries]
            found += [("eq", sum(entries, ZERO), ONE)] * (role == Role.CHANCES)
        elif role in (Role.DEFINITE, Role.VARIANCE) and letter in record.types:
            factors(linear.as_array(values[letter]))
    for relation, left, right in found:
        possible, allowed = compare(left, right), ALLOWED[relation]
        if not possible & allowed:
            raise Undefined(f"the {record.words[0]} law has no such parameters")
        if possible & ~allowed & ~(EQUAL if isinstance(left, Compound) else 0):
            raise Unknown(f"the parameters of the {record.words[0]} law may be out of range")


def draw(law: Node, env: Environment, supply: Supply = fresh, place: int = 0) -> Number:
    """A variable with this law of numbers."""
    record = LAWS[law.text]
    if "x" in record.types:
        return linear.as_number(draw_array(law, env, (1,), supply))
    values = _parameters(law.text, law, env)
    if not record.basis:
        return supply(_Declared(law.text, values), place)
    basis, *parameters = record.basis
    x = _BASES[basis](supply, place, *(_formula(law.text, latex, values) for latex in parameters))
    return _formula(law.text, record.value, {**values, "x": x})


def factors(covariance: Array) -> list[tuple[Array, Number]]:
    """The columns of L and the entries of D in L D L^T, which are rational where a square root would not be."""
    if not linear.is_symmetric(covariance):
        raise Undefined("a covariance matrix is not symmetric")
    rest, found = covariance, []
    for k in range(len(rest)):
        pivot, column = rest[k, k], rest[:, k]
        if compare(pivot, 0) == GREATER or (isinstance(pivot, Compound) and not compare(pivot, 0) & LESS):
            found.append((column * reciprocal(pivot), pivot))
            rest = rest - np.outer(column, column) * reciprocal(pivot)
        elif not all(map(is_zero, column[k:])):
            raise Undefined("a covariance matrix is not positive semidefinite")
    return found


def cholesky(covariance: Array) -> Array:
    return np.array([column * sqrt(pivot) for column, pivot in factors(covariance)]).T


def _centred(covariance: Array, supply: Supply) -> Array:
    parts = (column * supply(Normal(pivot), k) for k, (column, pivot) in enumerate(factors(covariance)))
    return sum(parts, np.full(len(covariance), ZERO))


def _wishart(supply: Supply, a: Array, b: Number, **_: Value) -> Array:
    """By Bartlett's decomposition."""
    root, places = cholesky(a), count()
    lower = np.full((root.shape[1],) * 2, ZERO)
    for i, j in zip(*np.tril_indices(len(lower)), strict=True):
        law = Gamma((b - int(i)) * HALF) if i == j else Normal(ONE)
        x = supply(law, next(places))
        lower[i, j] = sqrt(2 * x) if i == j else x
    half = linear.matmul(root, lower)
    return linear.matmul(half, half.T)


def _dirichlet(supply: Supply, a: Array, **_: Value) -> Array:
    """By breaking a stick."""
    left, parts = ONE, list[Number]()
    for k in range(len(a) - 1):
        share = supply(Beta(a[k], sum(a[k + 1 :], ZERO)), k)
        left, parts = left * (1 - share), [*parts, left * share]
    return linear.array([*parts, left])


def _multinomial(supply: Supply, size: Number, chances: Array) -> Array:
    parts: list[Number] = []
    for k, chance in enumerate(chances):
        share = chance if is_zero(chance) else chance * reciprocal(sum(chances[k:], ZERO))
        parts.append(_binomial(supply, k, size - sum(parts, ZERO), share))
    return linear.array(parts)


_ARRAYS: dict[str, Callable[..., Array]] = {
    "multinormal": lambda supply, a, b, **_: a + _centred(b, supply),
    "multistudent": lambda supply, a, b, c, **_: (
        a + _centred(b, supply) * sqrt(c * reciprocal(2 * supply(Gamma(c * HALF), -1)))
    ),
    "matrixnormal": lambda supply, a, b, c, **_: a + _centred(np.kron(b, c), supply).reshape(a.shape),
    "wishart": _wishart,
    "dirichlet": _dirichlet,
    "multinomial": lambda supply, a, b, **_: _multinomial(supply, a, b),
    "onehot": lambda supply, a, **_: _multinomial(supply, ONE, a),
}


def draw_array(law: Node, env: Environment, shape: tuple[int, ...], supply: Supply = fresh) -> Array:
    name = LAWS[law.text].of_vectors or law.text
    if name not in _ARRAYS:
        raise Unknown(f"the {LAWS[name].words[0]} law is one of numbers; give it to each component")
    return _ARRAYS[name](supply, **_parameters(name, law, env, shape))


def _logarithm(tree: Node) -> Node:
    """Of a product of positive factors, as a sum, since the factors of two densities would not cancel."""
    match tree.op, tree.args:
        case "mul", factors:
            return node("add", *map(_logarithm, factors))
        case "div", (top, bottom):
            return node("add", _logarithm(top), node("neg", _logarithm(bottom)))
        case "exp", (exponent,):
            return exponent
        case "pow", (base, exponent) if "x" in exponent.free or base == sym("x"):
            return node("mul", exponent, _logarithm(base))
    return node("log", tree)


def density(law: Node, x: Value, env: Environment, *, logarithm: bool = False) -> tuple[Number, Number]:
    """The indicator of the support at x, and the density there or its logarithm."""
    record = LAWS[law.text]
    if linear.is_array(x) and record.of_vectors:
        record = LAWS[record.of_vectors]
    if "x" in record.types:
        x = linear.as_matrix(x) if record.types["x"].kind == "matrix" else linear.as_matrix(x).ravel()
    elif linear.is_array(x := linear.scalar(x)):
        raise Unknown(f"the {record.words[0]} law is one of numbers")
    values = _parameters(record.name, law, env, linear.shape_of(x)) | {"x": x}
    inside, (low, high) = ONE, (_formula(record.name, end, values) for end in record.support)
    for entry in (entries := linear.numbers_in(x)):
        inside *= within(entry, low, high, record.ends)
        inside *= step("eq", floor(entry) - entry) if record.discrete and is_number(entry) else ONE
    if record.name in ("dirichlet", "multinomial", "onehot") and all(map(is_number, entries)):
        inside *= step("eq", sum(entries, ZERO) - (values["a"] if record.name == "multinomial" else ONE))
    formula = template(record.name, record.density)
    return inside, ZERO if is_zero(inside) else evaluate_number(_logarithm(formula) if logarithm else formula, values)


@rule("pdf")
def _pdf(tree: Node, env: Environment) -> Number:
    inside, value = density(tree.args[0], evaluate(tree.args[1], env), env)
    return inside * value
