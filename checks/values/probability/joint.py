"""Sums, maxima and quadratic forms of independent variables, as single variables with known laws."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from flint import arb

from checks.values.arrays import linear
from checks.values.calculus.power_series import Jet
from checks.values.evaluate import Value
from checks.values.functions import absolute, power, sqrt
from checks.values.numbers import (
    EQUAL,
    GREATER,
    HALF,
    ONE,
    ZERO,
    Number,
    Unknown,
    Varying,
    at_most,
    compare,
    is_exact,
    is_infinite,
    is_same,
    is_zero,
    reciprocal,
)
from checks.values.probability.extremes import Largest
from checks.values.probability.laws import (
    Binomial,
    Failures,
    Gamma,
    Normal,
    Poisson,
    ScalarLaw,
    listed_values,
    random_variables,
)
from checks.values.terms import STEPS, Compound, Polynomial, Variable, as_term, coefficients, expand

_NO_LAW = "the law of this combination is not known"


def _linear_law(weights: list[tuple[Any, Number]], copies: Number) -> Number:
    """Of the sum of so many copies of a weighted sum of variables with these laws."""
    (first, scale), laws = weights[0], [law for law, _ in weights]
    if all(isinstance(law, Normal) for law in laws):
        return Normal(copies * sum((law.size * c * c for law, c in weights), ZERO)).variable()
    if not isinstance(first, Gamma | Binomial | Poisson | Failures):
        raise Unknown(_NO_LAW)
    for law, c in weights:
        if type(law) is not type(first) or not all(
            map(is_same, (c, *law.parameters[1:]), (scale, *first.parameters[1:]))
        ):
            raise Unknown(_NO_LAW)
    return scale * replace(first, size=copies * sum(law.size for law in laws)).variable()


def _quadratic_law(polynomial: Polynomial, copies: Number) -> Number:
    """A quadratic form z^T A z in normal variables is a scaled chi-square if A Cov(z) is a scaled projection."""
    variables = list(dict.fromkeys(atom for monomial in polynomial for atom, _ in monomial))
    sizes = [x.law.size for x in variables if isinstance(x, Variable) and isinstance(x.law, Normal)]
    if len(sizes) < len(variables):
        raise Unknown(_NO_LAW)
    form = np.full((len(variables),) * 2, ZERO)
    for monomial, c in polynomial.items():
        i, j = (variables.index(atom) for atom, count in monomial for _ in range(count))
        form[i, j] += c * HALF * sizes[j]
        form[j, i] += c * HALF * sizes[i]
    if not linear.all_exact(form) or is_zero(trace := linear.trace(form)):
        raise Unknown(_NO_LAW)
    scale = linear.trace(form @ form) / trace
    if not (form @ form == form * scale).all():
        raise Unknown(_NO_LAW)
    return 2 * scale * Gamma(copies * trace / scale * HALF).variable()


def combined(polynomial: Polynomial, copies: Number = ONE) -> Number:
    """A function of one new variable with the law of the sum of so many independent copies of the polynomial."""
    terms = {monomial: c for monomial, c in polynomial.items() if monomial}
    degrees = {sum(count for _, count in monomial) for monomial in terms}
    if not all(isinstance(atom, Variable) and atom.law for monomial in terms for atom, _ in monomial):
        raise Unknown(_NO_LAW)
    if degrees == {1}:
        varying = _linear_law([(monomial[0][0].law, c) for monomial, c in terms.items()], copies)  # type: ignore[attr-defined]
    elif degrees == {2}:
        varying = _quadratic_law(terms, copies)
    else:
        raise Unknown(_NO_LAW)
    return copies * polynomial.get((), ZERO) + varying


def merged(value: Compound) -> Number:
    """The same in law, if it depends on its variables only through one polynomial in them."""
    leaves: list[Compound] = []

    def collect(part: Number) -> None:
        if isinstance(part, Compound) and random_variables(part):
            if all(each.op in ("variable", "add", "mul") or _is_monomial(each) for each in part.walk()):
                leaves.append(part)
            else:
                for arg in part.args:
                    collect(arg)

    collect(value)
    first, *others = forms = [expand(leaf) for leaf in leaves]
    varying = {monomial: c for monomial, c in first.items() if monomial}
    if not varying:
        raise Unknown(_NO_LAW)
    core, (key, lead) = combined(varying), next(iter(varying.items()))
    ratios = [ONE, *(form.get(key, ZERO) * reciprocal(lead) for form in others)]
    for form, ratio in zip(others, ratios[1:], strict=True):
        if not all(is_same(form.get(m, ZERO), ratio * varying.get(m, ZERO)) for m in form | varying if m):
            raise Unknown(_NO_LAW)
    memo = {leaf: ratio * core + form.get((), ZERO) for leaf, form, ratio in zip(leaves, forms, ratios, strict=True)}
    return value.at({each: each for each in value.variables}, memo)


def _is_monomial(term: Compound) -> bool:
    return term.op == "pow" and is_exact(term.args[1]) and term.args[1] == 2


def _is_power(term: Compound) -> bool:
    """A term in one variable that is made of these has no atom, if the variable has none."""
    return term.op in ("variable", "mul", "abs") or (term.op == "pow" and compare(term.args[1], 0) == GREATER)


@dataclass(frozen=True)
class _Summed(ScalarLaw):
    """The sum of `size` copies of a variable with no atom, of which only the first two moments are known."""

    size: Number
    first: Number
    second: Number

    def density(self, x: Number) -> Number:
        raise Unknown(_NO_LAW)

    above = density

    def moment(self, k: int) -> Number:
        if k > 2 or is_infinite(self.second):
            raise Unknown(_NO_LAW)
        return (ONE, self.size * self.first, self.size * (self.second + (self.size - 1) * power(self.first, 2)))[k]


@dataclass(frozen=True, eq=False)
class OneOfMany:
    """Too many independent copies to write out, of which a formula uses one `member` alone."""

    size: Number
    member: Value


@dataclass(eq=False)
class Sample:
    """Too many independent copies to write out. Only one summary of them at a time has a known law."""

    size: Number
    member: Callable[[], Number]
    summaries: dict[object, Number] = field(default_factory=dict)
    variables = frozenset[Variable]()

    def __str__(self) -> str:
        return f"a sample of size {self.size}"

    def has_size(self, count: Number) -> bool:
        gap = count - self.size
        if isinstance(gap, Varying):
            return not (gap.terms if isinstance(gap, Jet) else expand(gap))
        return is_zero(gap) or (isinstance(self.size, arb) and bool(compare(gap, 0) & EQUAL))

    def summary(
        self, op: str, key: object, body: Callable[[Number], Number], mean: Callable[[Number], Number]
    ) -> Number:
        """The sum, or the largest or least, of the body over the members."""
        if key not in self.summaries:
            member = self.member()
            value = body(member)
            if not random_variables(value) and op != "prod":
                return value * self.size if op == "sum" else value
            if random_variables(value) != random_variables(member):
                raise Unknown(_NO_LAW)
            value = as_term(value)
            counted = op == "sum" and (
                value.op in STEPS or len(listed_values(random_variables(value)[0].law) or []) == 2
            )
            if isinstance(self.size, Compound) and compare(self.size, 0) & EQUAL and not counted:
                raise Unknown("a sample that may be empty has an atom")
            if op == "sum":
                result = self._sum(value, mean)
            elif op == "prod":
                raise Unknown(_NO_LAW)
            else:
                result = self._largest(value) if op == "sup" else -self._largest(-value)
            for variable in random_variables(result):
                variable.origin = self
            self.summaries[key] = result
        return self.summaries[key]

    def _sum(self, value: Compound, mean: Callable[[Number], Number]) -> Number:
        if value.op in STEPS:
            return Binomial(self.size, mean(value)).variable()
        x, *others = random_variables(value)
        if not others and len(values := listed_values(x.law) or []) == 2:  # any function of two values is a line
            first, second = (value.at({x: each}) for each in values)
            return self.size * first + (second - first) * Binomial(self.size, x.law.density(values[1])).variable()
        try:
            return combined(expand(value), self.size)
        except Unknown:
            if others or x.law.discrete or not all(map(_is_power, value.walk())):
                raise
        return _Summed(self.size, mean(value), mean(power(value, 2))).variable()

    def norm(self, p: Number | None = None) -> Number:
        from checks.values.probability.means import mean  # which merges variables by this module

        if p is None:
            return sqrt(self.summary("sum", "norm", lambda member: power(member, 2), mean))
        if is_infinite(p):
            return self.summary("sup", ("norm", repr(p)), absolute, mean)
        total = self.summary("sum", ("norm", repr(p)), lambda member: power(absolute(member), p), mean)
        return power(total, reciprocal(p))

    def _largest(self, value: Compound) -> Number:
        (x,) = random_variables(value)
        if len(values := listed_values(x.law) or []) == 2:
            ends = [(value.at({x: each}), x.law.density(each)) for each in values]
            (low, chance), (high, _) = ends if at_most(ends[0][0], ends[1][0]) else ends[::-1]
            return high + (low - high) * Binomial(ONE, power(chance, self.size)).variable()
        factors = coefficients(value.args[0] if value.op == "abs" else value, x)
        if x.law.discrete or factors is None or len(factors) != 2:
            raise Unknown(_NO_LAW)
        if value.op == "abs" and not (isinstance(x.law, Normal) and is_zero(factors[0])):
            raise Unknown(_NO_LAW)
        sign = 0 if value.op == "abs" else -1 if at_most(factors[1], 0) else 1
        return factors[0] + absolute(factors[1]) * Largest(x.law, self.size, sign).variable()
