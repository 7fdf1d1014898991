"""The words that introduce a law that the search has chosen."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

from checks.language.laws import LAWS
from checks.language.laws.formulas import filled
from checks.language.printer import latex
from checks.language.tree import node, sym
from checks.proof.wording.tidying import tidied
from checks.search.showing import typeset
from checks.values.arrays import linear
from checks.values.evaluate import Environment, Value
from checks.values.functions import power
from checks.values.numbers import HALF, ONE, ZERO
from checks.values.probability.blocks import Chosen, Copies, Named, RandomBlock
from checks.values.probability.couplings import Coupled, Tilt, Tilted
from checks.values.probability.densities import Density
from checks.values.probability.laws import Normal
from checks.values.probability.tables import Table
from checks.values.probability.world import World

# A law with more values is not worked out term by term.
MOST_ATOMS = 9


def listed(parts: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(parts[:-1])} {last} {parts[-1]}" if parts[1:] else parts[0]


def _tuple(parts: Sequence[str]) -> str:
    return f"({','.join(parts)})" if parts[1:] else parts[0]


def _written(value: Value) -> str:
    """In full, and an event by its indicator."""
    if linear.is_array(value) and value.ndim == 1:
        return f"({','.join(map(_written, value))})"
    return typeset(linear.entrywise(lambda x: x * ONE if isinstance(x, bool) else x, value), 5) or ""


def chances(atoms: Sequence[tuple[str, str]]) -> str:
    """Of values with their chances, both in LaTeX."""
    if not atoms[1:]:
        return f"always ${atoms[0][0]}$"
    if len({mass for _, mass in atoms}) == 1:
        return f"{listed([f'${value}$' for value, _ in atoms], 'or')}, each with chance ${atoms[0][1]}$"
    return listed([f"${value}$ with chance ${mass}$" for value, mass in atoms])


def _cells(table: Table, value: Value) -> str:
    half = table.width * HALF
    return r"\times".join(f"({_written(x - half)},{_written(x + half)})" for x in linear.entries([value]))


def _heights(table: Table) -> str:
    """A density that is constant on cells."""
    cells: dict[str, list[str]] = {}
    for mass, row in table.marginal(table.names):
        height = _written(mass / power(table.width, len(linear.entries(row.values()))))
        cells.setdefault(height, []).append("$" + r"\times".join(_cells(table, each) for each in row.values()) + "$")
    return ", ".join(f"${height}$ on {listed(places)}" for height, places in cells.items()) + ", and $0$ elsewhere"


def _outcomes(table: Table) -> str:
    """What follows the names of the symbols."""
    if table.spread == set(table.names):
        return f"has the density {_heights(table)}"

    def entry(name: str, value: Value) -> str:
        return rf"\operatorname{{Unif}}{_cells(table, value)}" if name in table.spread else _written(value)

    rows = table.marginal(table.names)
    return "is " + chances([(_tuple([entry(*each) for each in row.items()]), _written(mass)) for mass, row in rows])


def _subject(table: Table, index: str = "") -> str:
    """Events are shown by their indicators."""

    def named(name: str) -> str:
        own = name + index if not index or "_" not in name else f"({name}){index}"
        return rf"\mathbf 1_{{{own}}}" if isinstance(linear.entries([table.rows[0][1][name]])[0], bool) else own

    return _tuple([named(name) for name in table.names])


def _block(block: RandomBlock) -> Iterator[str]:
    if isinstance(block, Table):
        yield f"${_subject(block)}$ {_outcomes(block)}"
    elif isinstance(block, Copies):
        yield f"the ${_subject(block.table, '_i')}$ are independent, and each {_outcomes(block.table)}"
    elif isinstance(block, Chosen):
        record = LAWS.get(block.law.text) if block.law.op == "law" else None
        formula = record and record.distribution and latex(tidied(filled(block.law, record.distribution)))
        words = rf"${block.name}{'_i' * block.is_run}\sim {latex(block.law)}$"
        yield words + f", whose distribution function is ${formula}$" * bool(formula)


def _ties(ties: Coupled, world: World) -> str:
    names = listed([f"the ${name}_i$" if name in ties.runs else f"${name}$" for name in sorted(ties.names)])
    laws = {block.law for block in world.lineage(ties.names) if isinstance(block, Named)}
    ways = (
        "rise together (one is at its quantile $u$ when the other is)" if len(laws) > 1 else "are equal",
        "move oppositely (one is at its quantile $u$ when the next is at its quantile $1-u$)",
        "are independent",
    )
    shares = ties.together, ties.against, 1 - ties.together - ties.against
    found = [(way, share) for way, share in zip(ways, shares, strict=True) if share]
    return f"{names} " + listed([way + f" with chance ${_written(share)}$" * bool(found[1:]) for way, share in found])


def _tilt(tilt: Tilt, world: World, env: Environment) -> str:
    ((_, pool),) = tilt.cases()
    scope = node("tuple", *map(sym, sorted(tilt.names)))
    for block in world.lineage(tilt.names):
        list(block.outcomes(scope, env, pool))
    if not isinstance(pool, Tilted) or pool.found.keys() < set(tilt.members):
        return str(tilt)
    factor, shares = pool.factors()
    names = [f"{name}_{{{k + 1}}}" if getattr(world.owners[name], "shape", ()) else name for name, k in tilt.members]
    events = []
    for name, member, share in zip(names, tilt.members, shares, strict=True):
        law = pool.found[member].law
        tails = tilt.by_size and isinstance(law, Normal)
        where = "above its least value" if law.discrete else f"in its {'two tails' if tails else 'upper tail'}"
        events.append(f"${name}$ is {where} (chance ${_written(share)}$)")
    letters = [f"A_{k + 1}" for k in range(len(names))]
    terms = "".join(rf"(\mathbf 1_{{{a}}}-{_written(share)})" for a, share in zip(letters, shares, strict=True))
    size = _written(factor if factor > ZERO else -factor)
    return (
        f"${_tuple(names)}$ has the law of independent variables, reweighted by $1{'+' if factor > 0 else '-'}{size}"
        f"{terms}$, where {listed([f'${a}$ is that {event}' for a, event in zip(letters, events, strict=True)])}"
    )


def introduced_laws(world: World, env: Environment, *, apart: bool) -> Iterator[str]:
    """With `apart`, it says which symbols are independent of each other."""
    chosen = [words for block in world.blocks for words in _block(block)]
    yield from chosen
    if isinstance(world.coupling, Coupled):
        yield _ties(world.coupling, world)
    elif world.coupling:
        yield _tilt(world.coupling, world, env)
    elif apart and chosen and world.blocks[1:]:
        pairs = combinations(world.blocks, 2)
        if all(a.parameters.isdisjoint(b.names) and b.parameters.isdisjoint(a.names) for a, b in pairs):
            yield f"{listed([f'${_tuple(block.names)}$' for block in world.blocks])} are independent"


def introduced_density(name: str, density: Density) -> str:
    """Nothing for one that only its own words describe."""
    table = density.table
    if type(table) is not Table:
        return ""
    subject = name if density.is_positional else f"{name}({','.join(table.names)})"
    spread = table.spread == set(table.names)
    words = f"${subject}$ is {_heights(table) if spread else f'the law of a variable that {_outcomes(table)}'}"
    weights = (
        f"; at a value $u$ of a parameter, the {'cells' if spread else 'values'} are in turn reweighted by "
        f"$1+(u-c)^2$, with $c$ running through ${_written(linear.array(density.anchors))}$"
    )
    return words + weights * bool(density.parameters)
