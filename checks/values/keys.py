"""Entries of an environment that are not symbols."""

from collections.abc import Mapping
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Key(str, Generic[T]):
    """The name of an entry of type T. No symbol's name equals it, whatever its text."""

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and str.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__

    def of(self, env: Mapping[str, Any]) -> T | None:
        return env.get(self)
