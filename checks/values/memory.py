"""The last value of each costly tree, for as long as its symbols keep the very same values.

Definitions are written into formulas, so a mean or an inverse comes again in each term of a sum and each link of a
chain. A value that is recalled counts the same work as at first, so no result depends on what was evaluated before.
"""

import operator
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from flint import ctx

from checks.language.operators import laws, probability
from checks.language.tree import Node
from checks.values.arrays.linear import is_array
from checks.values.numbers import is_number, is_plain, is_symbolic
from checks.values.protocols import Environment, Value
from checks.values.work import spend, spent, unspent

COSTLY = frozenset({"mul", "pow", "sum", "prod", "integral", "limit", "derivative", "sup", "inf", "argmin", "argmax"})
COSTLY |= {"det", "pinv", "norm", "nuclear", "eigenvalue", "singular"}
# These read laws from the environment, beside the values of their symbols.
_RANDOM = frozenset(record.op for record in (*probability.RECORDS, *laws.RECORDS))
_LEAST_WORK, _MOST_TREES = 3, 4096


class _Entry(NamedTuple):
    names: tuple[str, ...]
    inputs: list[Value]
    mode: tuple[int, bool]
    work: int
    value: Value

    def serves(self, env: Environment) -> bool:
        same = all(map(operator.is_, map(env.get, self.names), self.inputs))
        return same and self.mode == (ctx.prec, is_symbolic()) and self.work <= unspent()


_entries: dict[Node, _Entry] = {}


@lru_cache(_MOST_TREES)
def _inputs(tree: Node) -> tuple[str, ...] | None:
    """The symbols that settle its value, if they do."""
    return None if any(part.op in _RANDOM for part in tree.walk()) else tuple(tree.free)


def recalled(rule: Callable[[Node, Environment], Value], tree: Node, env: Environment) -> Value:
    if (entry := _entries.get(tree)) and entry.serves(env):
        spend(entry.work)
        return entry.value
    before = spent()
    value = rule(tree, env)
    if (work := spent() - before) >= _LEAST_WORK and (is_array(value) or is_number(value)):
        names = _inputs(tree)
        inputs = [env.get(name) for name in names or ()]
        if names is not None and all(is_plain(each) or is_array(each) for each in inputs):
            if len(_entries) > _MOST_TREES:
                _entries.clear()
            _entries[tree] = _Entry(names, inputs, (ctx.prec, is_symbolic()), work, value)
    return value
