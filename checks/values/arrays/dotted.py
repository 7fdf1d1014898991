"""Vectors and matrices that are written with dots."""

from itertools import product

from checks.language.tree import Node, node, num, substitute
from checks.values.evaluate import Environment, Value, evaluate, rule
from checks.values.numbers import Undefined, Unknown, whole

_MOST_ENTRIES = 10_000


@rule("array")
def _written_out(tree: Node, env: Environment) -> Value:
    links = tree.args[1].args
    ends = zip(links[::2], links[1::2], strict=True)
    ranges = [range(whole(evaluate(low.args[0], env)), whole(evaluate(high.args[1], env)) + 1) for low, high in ends]
    if not all(ranges):
        raise Undefined("a list with no entries")
    if len(ranges[0]) * (len(ranges[-1]) if len(ranges) > 1 else 1) > _MOST_ENTRIES:
        raise Unknown("this list is too long to write out")
    places = (dict(zip(tree.bound, map(num, place), strict=True)) for place in product(*ranges))
    entries = [substitute(tree.args[2], place) for place in places]
    width = len(ranges[-1]) if len(ranges) > 1 or tree.text == "row" else 1
    rows = (node("tuple", *entries[k : k + width]) for k in range(0, len(entries), width))
    return evaluate(node("matrix", *rows), env)
