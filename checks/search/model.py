"""A model: a parametrised family of instances. Search, certification and replay all go through it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from checks.search.choices import Draw, pick, strategy_of
from checks.search.spaces import Space
from checks.values.evaluate import Environment

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

Point = dict[str, Any]


@dataclass(frozen=True)
class Model:
    """`build` takes the parameters by name and gives each symbol of a statement its value.

    A parameter's space may be a function of the parameters before it. The hypotheses are checked on every instance,
    so a model should also offer instances that miss the usual ones: an edition may have dropped them.
    `weight` scales the number of instances drawn. Saved witnesses refer to the model's name and its parameters' names.
    """

    name: str
    parameters: Mapping[str, Space | Callable[[Point], Space]] = field(hash=False)
    build: Callable[..., Environment]
    weight: float = 1.0

    def assemble(self, choose: Callable[[str, Space], Any]) -> Point:
        """Give each parameter in turn the value chosen from its space."""
        point: Point = {}
        for name, space in self.parameters.items():
            point[name] = choose(name, space if isinstance(space, Space) else space(point))
        return point

    def spaces(self, point: Point) -> Iterator[tuple[str, Space]]:
        return ((name, s if isinstance(s, Space) else s(point)) for name, s in self.parameters.items())

    def draw(self, draw: Draw) -> Point:
        """One instance in five is made of plain values, among which equality cases are common."""
        if self.parameters and pick(draw, (True, False, False, False, False)):
            return self.assemble(lambda _, space: space.draw_plain(draw))
        return self.assemble(lambda _, space: space.draw(draw))

    def strategy(self) -> "SearchStrategy[Point]":
        return strategy_of(self.draw)
