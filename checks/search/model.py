"""A model: a parametrised family of instances. Search, certification and replay all go through it."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from checks.search.choices import Draw, integer, strategy_of
from checks.search.spaces import Closed, Space, approximate
from checks.values.evaluate import Environment

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

Point = dict[str, Any]
# The name of the automatic model whose arrays are made of a few numbers.
LARGE = "large dimensions"


@dataclass(frozen=True)
class Model:
    """`build` takes the parameters by name and gives each symbol of a statement its value.

    A parameter's space may be a function of the parameters before it. The hypotheses are checked on every instance,
    so a model should also offer instances that miss the usual ones: an edition may have dropped them.
    `weight` scales the number of instances drawn. Saved witnesses refer to the model's name and its parameters' names.
    An `automatic` model is made from the hypotheses alone, so it takes irrational parameters too.
    """

    name: str
    parameters: Mapping[str, Space | Callable[[Point], Space]] = field(hash=False)
    build: Callable[..., Environment]
    weight: float = 1.0
    automatic: bool = False

    def assemble(self, choose: Callable[[str, Space], Any]) -> Point:
        """Give each parameter in turn the value chosen from its space."""
        point: Point = {}
        near: Point = {}
        for name, space in self.parameters.items():
            point[name] = choose(name, space if isinstance(space, Space) else space(near))
            near[name] = approximate(point[name])
        return point

    def spaces(self, point: Point) -> Iterator[tuple[str, Space]]:
        near = {name: approximate(value) for name, value in point.items()}
        return ((name, s if isinstance(s, Space) else s(near)) for name, s in self.parameters.items())

    def environment(self, point: Point) -> Environment:
        return self.build(**{name: each.value if isinstance(each, Closed) else each for name, each in point.items()})

    def is_moderate(self, point: Point) -> bool:
        """Whether no number is large, or very near an end of its range without being on it."""
        near = {name: approximate(value) for name, value in point.items()}
        return all(abs(value) < 20 for value in near.values() if not isinstance(value, list | str)) and all(
            math.isinf(c) or abs(c) < 11 for name, space in self.spaces(near) for c in space.encode(near[name])
        )

    def draw(self, draw: Draw) -> Point:
        """One instance in five is made of plain values, among which equality cases are common."""
        if self.parameters and integer(draw, 0, 4) == 0:
            return self.assemble(lambda _, space: space.draw_plain(draw))
        return self.assemble(lambda _, space: space.draw(draw))

    def strategy(self) -> "SearchStrategy[Point]":
        return strategy_of(self.draw)
