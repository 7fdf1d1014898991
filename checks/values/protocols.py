"""What an object may offer, to take part in evaluation beside numbers and arrays.

A model's class conforms by having the methods; it need not inherit. The evaluator asks `offers` or `required`, so an
object that lacks what a formula wants of it is `Unsupported`, and any other error is a bug that surfaces.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any, Protocol, TypeGuard, TypeVar, runtime_checkable

from typing_extensions import get_protocol_members

from checks.language.tree import Node
from checks.values.judgement import Judgement
from checks.values.numbers import Number, Unsupported, combined

# Which kind a symbol has is known only from the statement, and a model may bring kinds of its own. So nothing can be
# done with a value until it is narrowed: by a protocol, by `of_kind`, or by `as_number` and its kin.
Value = object
Environment = Mapping[str, Value]

_Protocol = TypeVar("_Protocol")
# `isinstance` would list the members of the protocol anew on each call.
_conforms: Callable[[type, Any], bool] = cache(issubclass)
_members: Callable[[Any], list[str]] = cache(lambda protocol: sorted(get_protocol_members(protocol)))


def offers(value: object, protocol: Callable[[], _Protocol]) -> TypeGuard[_Protocol]:
    return _conforms(type(value), protocol)


def carries(value: object, protocol: Callable[[], _Protocol]) -> TypeGuard[_Protocol]:
    return all(hasattr(value, name) for name in _members(protocol))


def required(value: object, protocol: Callable[[], _Protocol], what: str) -> _Protocol:
    if offers(value, protocol):
        return value
    raise Unsupported(f"{what} cannot be taken of such a value")


def of_kind(value: Value, kind: type[_Protocol]) -> _Protocol:
    if isinstance(value, kind):
        return value
    raise Unsupported("an operator is applied to a value of another kind")


def as_function(value: Value) -> Callable[..., Value]:
    """Like every function of a formula, it is `Unsupported` for the wrong number of arguments."""
    if callable(value):
        return partial(combined, value)
    raise Unsupported("its values do not combine as written")


@runtime_checkable
class Normed(Protocol):
    def norm(self, *p: Number) -> Value:
        """Euclidean, unless p is given."""


@runtime_checkable
class HasSquaredNorm(Protocol):
    def squared_norm(self) -> Value:
        """For an object whose norm is the root of something exact."""


@runtime_checkable
class HasInnerProduct(Protocol):
    def inner(self, other: Value) -> Value: ...


@runtime_checkable
class Transposable(Protocol):
    def transpose(self) -> Value: ...


@runtime_checkable
class Base(Protocol):
    def power(self, exponent: Value) -> Value: ...


@runtime_checkable
class Argument(Protocol):
    def call(self, name: str, *others: Value) -> Value:
        """The named function of it. `others` are the parameters of that function."""


@runtime_checkable
class Comparable(Protocol):
    def relate(self, relation: str, other: Value) -> Value:
        """One of lt, le, eq, ne, ge and gt. The answer is a judgement, or of what is random an event."""


@runtime_checkable
class Differentiable(Protocol):
    def derivative(self, order: int) -> Value: ...


@runtime_checkable
class Qualified(Protocol):
    def has(self, quality: str, *parameters: Number) -> Judgement | bool | None:
        """Whether it has the property of that name, or None if that is not known."""


@runtime_checkable
class Solvable(Protocol):
    def indicator(self, point: Value) -> Number:
        """Of a set, at a point that may vary."""


@runtime_checkable
class Integrator(Protocol):
    def integrate_rough(self, tree: Node, env: Environment) -> Number:
        """An integral in whose integrand the object stands, for one that is known only between bounds."""


@runtime_checkable
class Optimiser(Protocol):
    def extremum(self, tree: Node, env: Environment) -> Value | None:
        """A sup, inf, argmax or argmin in which the object stands, or None to leave it to the general methods."""


# These have attributes, which one object of a class may have and another lack. So they are asked for with `carries`.


@runtime_checkable
class Indexed(Protocol):
    @property
    def shape(self) -> tuple[int, ...]: ...

    def __getitem__(self, place: tuple[int, ...]) -> Value:
        """Counted from zero."""


@runtime_checkable
class Sized(Protocol):
    """A vector or a square matrix that is not written out. A `size` of None is taken from what it meets."""

    size: Number


@runtime_checkable
class Random(Protocol):
    """An object whose parts are terms in variables, such as a long sample."""

    variables: frozenset[object]


@runtime_checkable
class Counted(Protocol):
    """A family whose index runs from 1 to `count`."""

    count: Number

    def __call__(self, *arguments: Value) -> Value: ...


@runtime_checkable
class Repeating(Protocol):
    """A family in which, if its members are `identical`, one speaks for any number."""

    identical: bool
