"""Expressions in variables that have no value yet: of an integral, of a long sum, or random ones.

Bind a symbol to a `Variable` and the evaluator returns a `Compound`, in which vectors and finite sums are written out
and all else is a number. The term can then be expanded, solved, or evaluated over any other number type.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import reduce
from typing import Any, TypeGuard

from flint import fmpq

from checks.values.arrays import linear, spectra
from checks.values.functions import binomial, log, power
from checks.values.judgement import order
from checks.values.numbers import (
    ANY_ORDER,
    GREATER,
    INFINITY,
    LESS,
    ONE,
    ZERO,
    Bracket,
    Number,
    Undefined,
    Unknown,
    Varying,
    compare,
    is_exact,
    is_number,
    is_whole,
    is_zero,
    maximum,
    serial,
)
from checks.values.special import SPECIAL
from checks.values.work import spend

# The terms "gt", "ge" and "eq" are 1 where their argument is so related to zero, and 0 elsewhere.
STEPS = ("gt", "ge", "eq")
_LARGEST_EXPANSION = 4000


class Compound(Varying):
    def __init__(self, op: str, *args: Any) -> None:
        self.op, self.args, self.serial = op, args, serial()
        self.variables: frozenset[Variable] = frozenset().union(*(a.variables for a in args if isinstance(a, Compound)))
        self.depth = max((variable.depth for variable in self.variables), default=self.serial)

    @staticmethod
    def of(op: str, *args: Any) -> Compound:
        """The same operation on the same arguments gives the same object, so that equal atoms are seen to be."""
        spend(6)
        latest = max((v for arg in args if isinstance(arg, Compound) for v in arg.variables), key=hash)
        key = op, *(fmpq(arg) if is_exact(arg) else (id(arg),) for arg in args)
        if key not in latest.terms:
            latest.terms[key] = Compound(op, *args)
        return latest.terms[key]

    def __hash__(self) -> int:
        return self.serial

    def _parts(self, op: str) -> tuple[Any, ...]:
        return self.args if self.op == op else (self,)

    def _joined(self, op: str, other: Number, neutral: Number) -> Number:
        """A flat sum or product, with its one constant in front."""
        parts = [*self._parts(op), *(other._parts(op) if isinstance(other, Compound) else (other,))]
        terms: list[Number] = [part for part in parts if isinstance(part, Compound)]
        constant = OPERATIONS[op](neutral, *(part for part in parts if not isinstance(part, Compound)))
        if not (is_exact(constant) and constant == neutral):
            terms.insert(0, constant)
        return terms[0] if len(terms) == 1 else Compound.of(op, *terms)

    def plus(self, other: Number) -> Number:
        return self._joined("add", other, ZERO)

    def times(self, other: Number) -> Number:
        return self._joined("mul", other, ONE)

    def _splits(self) -> bool:
        """Whether it is a product with at most one factor that may fail to be positive."""
        return self.op == "mul" and sum(not _positive(factor) for factor in self.args) <= 1

    def power(self, exponent: Number) -> Number:
        if self.op == "exp":
            return Compound.of("exp", self.args[0] * exponent) if not is_zero(exponent) else ONE
        if self._splits():
            return math.prod(power(factor, exponent) for factor in self.args)
        if is_whole(exponent):
            if exponent in (0, 1):
                return self if exponent else ONE
            if self.op == "mul":
                return math.prod(power(factor, exponent) for factor in self.args)
            if self.op == "pow" and (exponent > 0 or not is_whole(self.args[1]) or self.args[1] > 0):
                base, inner = self.args
                if is_whole(inner) or not is_whole(inner * exponent) or not compare(base, 0) & LESS:
                    return power(base, inner * exponent)
            if self.op == "abs" and int(exponent) % 2 == 0:
                return power(self.args[0], exponent)
            if self.op in STEPS and exponent > 0:
                return self
        return Compound.of("pow", self, exponent)

    def as_exponent(self, base: Number) -> Number:
        return ONE if is_exact(base) and base == 1 else Compound.of("pow", base, self)

    def call(self, name: str, *others: Number) -> Number:
        if name == "log" and self._splits():
            return sum(map(log, self.args), ZERO)
        return self.args[0] if (name, self.op) == ("log", "exp") else Compound.of(name, self, *others)

    def kept(self, name: str, *arguments: Number) -> Number:
        return Compound.of(name, *arguments)

    def __abs__(self) -> Number:
        return Compound.of("abs", self)

    def larger(self, other: Number) -> Number:
        return Compound.of("max", self, other)

    def sign(self) -> int:
        try:
            return compare(self.at({variable: variable.range for variable in self.variables}), 0)
        except (Unknown, Undefined):
            return ANY_ORDER

    def relate(self, relation: str, other: Number) -> Number:
        """Not a judgement but its indicator."""
        if relation == "ne":
            return 1 - self.relate("eq", other)
        if relation in ("lt", "le"):
            return step("g" + relation[1], other - self)
        return step(relation, self - other)

    def at(self, values: Mapping[Any, Number], memo: dict[Compound, Number] | None = None) -> Number:
        """With these variables replaced. `memo` may hold replacements for other subterms too."""
        memo = {} if memo is None else memo
        if self in memo or self.variables.isdisjoint(values):
            return memo.get(self, self)
        if self.op == "mul":
            # A factor need not be defined where an indicator beside it is zero.
            steps = (part for part in self.args if isinstance(part, Compound) and part.op in STEPS)
            if any(is_zero(part.at(values, memo)) for part in steps):
                return ZERO
        spend(1)
        parts = [part.at(values, memo) if isinstance(part, Compound) else part for part in self.args]
        memo[self] = OPERATIONS[self.op](*parts)
        return memo[self]

    def walk(self, seen: set[Compound] | None = None) -> Iterator[Compound]:
        """Each subterm once, inner ones first."""
        seen = set() if seen is None else seen
        if self not in seen:
            seen.add(self)
            for part in self.args:
                if isinstance(part, Compound):
                    yield from part.walk(seen)
            yield self


class Variable(Compound):
    """A random one has a `law`, and is independent of every other unless both summarise the same `origin`.

    A `real` one is known to take values that are not whole.
    """

    origin: object = None

    def __init__(
        self, low: Number = -INFINITY, high: Number = INFINITY, law: Any = None, *, real: bool = False
    ) -> None:
        super().__init__("variable")
        self.variables, self.law, self.real = frozenset({self}), law, real
        self.terms: dict[object, Compound] = {}
        self.range = Bracket(low, high) if is_number(low) and is_number(high) else Bracket(-INFINITY, INFINITY)

    def at(self, values: Mapping[Any, Number], memo: dict[Compound, Number] | None = None) -> Number:
        return values.get(self, self)


def _positive(value: Number) -> bool:
    return value.op == "exp" if isinstance(value, Compound) else compare(value, 0) == GREATER


def as_term(value: Number) -> Compound:
    if isinstance(value, Compound):
        return value
    raise Unknown("no closed form is known as a function of the outer variable")


def depends(value: object, variable: Variable) -> TypeGuard[Compound]:
    return isinstance(value, Compound) and variable in value.variables


def at(value: Number, variable: Variable, point: Number) -> Number:
    return value.at({variable: point}) if isinstance(value, Compound) else value


def at_all(value: Number, variables: Iterable[Variable], point: Iterable[Number]) -> Number:
    return value.at(dict(zip(variables, point, strict=True))) if isinstance(value, Compound) else value


def entries_at(value: object, point: Mapping[Variable, Number]) -> object:
    """With the variables replaced in a term, or in those of an array. Any other value stays as it is."""
    return linear.entrywise(lambda entry: entry.at(point) if isinstance(entry, Compound) else entry, value)


def step(relation: str, value: Number) -> Number:
    if isinstance(value, Compound):
        return Compound.of(relation, value)
    if isinstance(value, Varying):
        return ONE if value.decides(relation) else ZERO
    holds = order(relation, value, ZERO)
    return ONE if holds.true else ZERO if holds.false else Bracket(ZERO, ONE)


OPERATIONS: dict[str, Callable[..., Number]] = {
    **SPECIAL,
    **{relation: (lambda value, relation=relation: step(relation, value)) for relation in STEPS},
    "add": lambda *parts: reduce(linear.add, parts),
    "mul": lambda *parts: reduce(operator.mul, parts),
    "pow": power,
    "max": maximum,
    "binom": binomial,
    "singular": lambda k, rows, *entries: spectra.singular_values(linear.array(entries).reshape(rows, -1))[k],
}

Monomial = tuple[tuple[Compound, int], ...]
Polynomial = dict[Monomial, Number]


def _gathered(pairs: Iterator[tuple[Monomial, Number]]) -> Polynomial:
    total: Polynomial = {}
    for monomial, factor in pairs:
        total[monomial] = total[monomial] + factor if monomial in total else factor
    return {monomial: factor for monomial, factor in total.items() if not is_zero(factor)}


def _product(left: Polynomial, right: Polynomial) -> Polynomial:
    def joined(first: Monomial, second: Monomial) -> Monomial:
        powers = dict(first)
        for atom, count in second:
            powers[atom] = powers.get(atom, 0) + count
        return tuple(sorted(powers.items(), key=lambda pair: pair[0].serial))

    if len(left) * len(right) > _LARGEST_EXPANSION:
        raise Unknown("this expression is too large to multiply out")
    spend(3 * len(left) * len(right))
    return _gathered((joined(m, n), a * b) for m, a in left.items() for n, b in right.items())


def expand(value: Number, variable: Variable | None = None) -> Polynomial:
    """As a polynomial in atoms: variables, and subterms that are not polynomial. It may be in one `variable` only."""
    if not isinstance(value, Compound) or (variable and variable not in value.variables):
        return {} if is_zero(value) else {(): value}
    if value.op == "add":
        return _gathered(pair for part in value.args for pair in expand(part, variable).items())
    if value.op == "mul":
        return reduce(_product, (expand(part, variable) for part in value.args))
    if value.op == "pow" and is_whole(value.args[1]) and 0 < value.args[1] <= 24:
        return reduce(_product, [expand(value.args[0], variable)] * int(value.args[1]))
    return {((value, 1),): ONE}


def assembled(monomial: Monomial) -> Number:
    return math.prod((power(atom, count) for atom, count in monomial), start=ONE)


def coefficients(value: Number, variable: Variable) -> list[Number] | None:
    """From the constant one up, if the value is a polynomial in the variable."""
    polynomial = expand(value, variable)
    if any(atom is not variable for monomial in polynomial for atom, _ in monomial):
        return None
    by_degree = {monomial[0][1] if monomial else 0: factor for monomial, factor in polynomial.items()}
    return [by_degree.get(degree, ZERO) for degree in range(max(by_degree, default=0) + 1)]
