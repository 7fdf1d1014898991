"""How a module of `strategies/` takes part in the models that are made from a statement."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from checks.language.tree import Node
from checks.search.model import Point
from checks.search.spaces import Space
from checks.values.evaluate import Environment, Value

# The parameter that gives every side of an array whose shape is not stated.
ANY_SIZE = "size of arrays"
# As a cap on a length, it lets that grow along a family.
ENDLESS = 10**12


class Values(Mapping[str, Value]):
    """The symbols at the parameters `point`, each computed when it is first asked for.

    `granted` collects the hypotheses that hold by construction at this point, which are then not judged.
    """

    def __init__(self, makers: Mapping[str, Callable[["Values"], Environment]], point: Point) -> None:
        self._makers, self.point = makers, point
        self._made: dict[object, Environment] = {}
        self.granted: list[Node] = []

    def _with(self, name: str) -> Environment:
        """The symbol, and whatever was made together with it."""
        make = self._makers[name]
        if make not in self._made:
            self._made[make] = make(self)
        return self._made[make]

    def __getitem__(self, name: str) -> Value:
        return self._with(name)[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._makers)

    def __len__(self) -> int:
        return len(self._makers)

    def of(self, trees: Iterable[Node], but: str = "") -> dict[str, Value]:
        """An environment in which the trees can be evaluated."""
        names = (name for tree in trees for name in sorted(tree.free) if name != but and name in self._makers)
        return {key: value for name in names for key, value in self._with(name).items() if key != but}


class Maker:
    """Makes the values of the symbols `names` together, from parameters of its own and the symbols that it `needs`.

    The symbols that it needs are drawn before it. Others that share a hypothesis with its symbols are drawn after it,
    within that hypothesis, or defined by it. `granted` lists the hypotheses, one relation each, that it always meets;
    the others are judged on each instance. It `requires` further conditions of the other symbols, which are drawn
    within them. `caps` limits the whole numbers of those names, and `lengths` its own vectors in large dimensions.
    Where the sides draw closer as such a number grows, it is followed past its cap, as far as `reaches` says.

    With no `model` it serves in every model. Otherwise it adds a model of that name and `weight`, in which it takes
    the place of any other maker of its symbols. Large dimensions are tried only if every maker can be `enlarged`.
    One whose instances are costly limits the usual model's weight by `most_weight`.
    """

    names: tuple[str, ...] = ()
    needs: frozenset[str] = frozenset()
    granted: tuple[Node, ...] = ()
    requires: tuple[Node, ...] = ()
    lengths: Mapping[str, int] = {}
    caps: Mapping[str, int] = {}
    reaches: Mapping[str, int] = {}
    model: str = ""
    weight: float = 1.0
    most_weight: float = 4.0
    large: bool = False

    def enlarged(self) -> "Maker | None":
        """What takes its place in large dimensions, if anything can."""
        return self if self.large else None

    def parameters(self) -> Mapping[str, Space | Callable[[Values], Space]]:
        """Named by a symbol and a word, as in "f slopes". A space may read `needs` and earlier parameters."""
        return {}

    def build(self, values: Values) -> Environment:
        """A value for each of `names`, and any further entries that they rely on."""
        raise NotImplementedError

    def check(self, env: Environment) -> None:
        """Once every symbol has its value, raise Undefined if something that it granted does not hold after all."""
