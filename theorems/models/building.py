"""What models are put together from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from flint import fmpq

from checks import (
    GRANTED,
    Array,
    Environment,
    Model,
    Node,
    Number,
    Point,
    Space,
    Undefined,
    Unknown,
    Unsupported,
    Value,
    as_array,
    is_array,
    is_exact,
    of_kind,
    rational,
    typeset,
    whole,
    written,
)

Parameters = Mapping[str, Space | Callable[[Point], Space]]


def exact(value: Value) -> fmpq:
    if not is_exact(value):
        raise Unknown("this is computed for rational numbers only")
    return rational(value)


def vector_of(value: Value, size: int | None = None) -> Array:
    if not (is_array(value) and value.ndim == 1 and size in (None, len(value))):
        raise Unsupported("a vector is expected, of the right length")
    return value


class _Universal:
    def __contains__(self, hypothesis: Node) -> bool:
        return hypothesis.op in ("forall", "subset")


# Sampling cannot confirm a hypothesis about all values or members. With this, a model vouches that it meets them.
UNIVERSAL: Environment = {GRANTED: _Universal()}


def exact_model(name: str, parameters: Parameters, build: Callable[..., Environment], weight: float = 1.0) -> Model:
    """A model whose whole parameters arrive as rationals, so that their quotients stay exact."""
    return Model(
        name,
        parameters,
        lambda **point: build(**{key: rational(value) if is_exact(value) else value for key, value in point.items()}),
        weight,
    )


def extended(model: Model, values: Callable[..., Environment], **extra: Any) -> Model:
    """The model with further symbols, which `values` computes from its own and from the `extra` parameters."""

    def build(**point: Any) -> Environment:
        env = model.build(**{name: point[name] for name in model.parameters})
        return {**env, **values(env, **{name: point[name] for name in extra})}

    return Model(model.name, {**model.parameters, **extra}, build, model.weight)


def listed(family: Value) -> Array:
    """The members of a family that was built from an array."""
    return as_array(of_kind(family, Members).members)


@dataclass(frozen=True, eq=False)
class Members:
    """A family, listed and counted from one."""

    members: Sequence[Value] | Array

    def __str__(self) -> str:
        return written(self.members)

    def latex(self) -> str | None:
        return typeset(list(self.members))

    @property
    def count(self) -> int:
        return len(self.members)

    def __call__(self, index: Number) -> Value:
        if not 1 <= whole(index) <= self.count:
            raise Undefined(f"index {index} is outside 1 to {self.count}")
        return self.members[whole(index) - 1]
