r"""Sets such as \mathcal X and \Theta, which stand for all the values of a variable."""

import re
from collections.abc import Iterator, Sequence

from checks.language.laws.arguments import lowered
from checks.language.notation import REAL
from checks.language.statement import Statement
from checks.language.tree import Node, conjuncts, sym
from checks.search.maker import Maker, Values
from checks.values.evaluate import Environment, Value
from checks.values.numbers import is_number
from checks.values.probability.chance import world_of
from checks.values.probability.densities import Density
from checks.values.probability.supports import Atoms, Everything, uses
from checks.values.probability.tables import gathered

_SAMPLE_SPACE = re.compile(r"\\math(?:cal|scr) ([A-Z])|(\\(?:Theta|Omega|Xi|Lambda))")


def says_range(hypothesis: Node) -> bool:
    relation = hypothesis.args[2] if hypothesis.op == "forall" else hypothesis
    plain = relation.op == "in" and relation.args[0].op in ("sym", "index")
    return plain and bool(_SAMPLE_SPACE.fullmatch(relation.args[1].text))


class _Range(Maker):
    """The `owner` is a random number or a density, if one is known. Where it has atoms, they are the members."""

    large = True

    def __init__(self, name: str, owner: str, granted: tuple[Node, ...]) -> None:
        self.names, self.owner, self.granted = (name,), owner, granted
        self.needs = frozenset({owner} - {""})

    def build(self, values: Values) -> Environment:
        env = values.of([sym(self.owner)])
        points: Sequence[Value] = []
        if isinstance(density := env.get(self.owner), Density):
            points = [] if density.table.spread else density.table.column(density.table.names[0])
        elif self.owner:
            points = [value for _, (value,) in world_of(sym(self.owner), env).values([sym(self.owner)], env)]
        members = tuple(point for _, point in gathered((0, point) for point in points))
        return {self.names[0]: Atoms(members) if members and all(map(is_number, members)) else Everything()}


def offer(statement: Statement) -> Iterator[Maker]:
    """For a set that is only ever summed or integrated over beside a density, or is named after a random symbol."""
    links = [link for each in statement.hypotheses for link in conjuncts(each)]
    parts = [part for tree in (statement.conclusion, *links) for part in tree.walk()]
    kinds = {name: statement.notation.get(name, REAL) for name in sorted(statement.free)}
    letters = [name for name, kind in kinds.items() if kind.kind == "density"]
    random = [name for name, kind in kinds.items() if kind.random]
    ranges = []
    for part in (part for part in parts if part.op in ("sum", "integral")):
        body, limits = part.args[1:][:: -1 if part.op == "sum" else 1][0], part.args[2:]
        regions = [link.args[1] for link in conjuncts(part.args[1]) if link.op == "in"] if part.op == "sum" else limits
        found = [use for name in part.bound for use in uses(body, name)]
        if len(limits) == 1 and any(use.op != "apply" or use.args[0].text in letters for use in found):
            ranges += [region.text for region in regions if region.op == "sym"]
    for name in (name for name, kind in kinds.items() if kind.kind in ("set", "real") and not kind.random):
        own, match = tuple(link for link in links if name in link.free), _SAMPLE_SPACE.fullmatch(name)
        letter = lowered(match[1] or match[2]) if match else ""
        said = [n for link in own for n in link.free if n in random]
        owners = said or [each for each in random if lowered(each) == letter]
        alone = ranges.count(name) == parts.count(sym(name)) > 0
        if all(map(says_range, own)) and (
            alone or (match and kinds[name].kind == "set" and (owners or name in ranges))
        ):
            owners = [each for each in owners if not kinds[each].shape] or letters * (not owners)
            yield _Range(name, "".join(owners[:1]), own)
