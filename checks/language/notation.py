r"""Declared types, which tell the parser a call from a product and a component from a name.

A notation maps canonical names (`tokens.canonical`) to types. A name that is declared whole, such as `\delta_n`,
is one symbol. Otherwise a subscript on a vector or matrix is a component, and a subscript on a family, which is
declared with a dot in its place (`r_\cdot`, `h^*_\cdot`), is an argument. A named norm is a function declared as
`\|\cdot\|_n`, and the iterates `x^{(t)}` are a family declared as `x^{(\cdot)}`. An event is boolean.
Anything undeclared is real.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from checks.language.tree import Node

Kind = Literal["real", "integer", "boolean", "vector", "matrix", "set", "function", "family", "density"]


@dataclass(frozen=True)
class Type:
    """`shape` holds the dimensions where they are known, and `item` is what a function or a family yields.

    A vector with `points` is a function known by its values there: with points "x", `h(x_i)` is its component i.
    A family that is `called` takes further arguments from a parenthesis after it: `A_s(g)` is A applied to s and g.
    A `random` symbol varies under P and E.
    """

    kind: Kind
    shape: tuple[Node, ...] = ()
    item: Type | None = None
    points: str = ""
    called: bool = False
    random: bool = False


Notation = Mapping[str, Type]

REAL = Type("real")
INTEGER = Type("integer")
BOOLEAN = Type("boolean")
VECTOR = Type("vector")
MATRIX = Type("matrix")
SET = Type("set")
DENSITY = Type("density")


def function(item: Type = REAL) -> Type:
    return Type("function", item=item)


def family(item: Type = REAL, *, called: bool = False) -> Type:
    return Type("family", item=item, called=called)
