"""An approximation by a polynomial has to be right in every order that it writes down."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import numpy as np

from checks.language.printer import latex
from checks.language.tree import Node, node, num, sym
from checks.reading.bench import Bench
from checks.reading.cases import Construal, Grounds, Suspicion
from checks.reading.scaling import is_count
from checks.reading.screen.compare import gap
from checks.reading.screen.world import STAND_IN, NoValue

_REMAINDERS = ("bigO", "littleo")
_STEPS = (0.02, 0.01)
# For each symbol that is near a point, what is small: itself, or its distance from there.
Small = dict[str, Node]


def _degree(tree: Node, small: Small) -> int | None:
    """None if it is no polynomial in what is small. A product of two expansions is only as good as each."""
    if tree in small.values():
        return 1
    if tree.free.isdisjoint(small):
        return 0
    op, found = tree.op, [_degree(arg, small) for arg in tree.args]
    degrees = [each for each in found if each is not None]
    if len(degrees) < len(found):
        return None
    if op in ("add", "neg", "transpose") or (op == "div" and not degrees[1]):
        return max(degrees)
    if op == "pow" and tree.args[1].text.isdecimal() and (tree.args[0] in small.values() or tree.args[0].op != "add"):
        return degrees[0] * int(tree.args[1].text)
    sums = [d for d, arg in zip(degrees, tree.args, strict=True) if d and arg.op == "add" and arg not in small.values()]
    return None if op not in ("mul", "inner") or len(sums) > 1 else sum(degrees)


def _terms(tree: Node) -> Iterator[Node]:
    """With the factors in front of a sum left out."""
    inner = tree.args[-1] if tree.op == "mul" else tree
    yield from inner.args if inner.op == "add" else (tree,)


def _distance(name: str, polynomial: Node) -> Node:
    shifted = (part for part in polynomial.walk() if part.op == "add" and len(part.args) == 2)
    own = (part for part in shifted if part.args[0] == sym(name) and name not in part.args[1].free)
    return next((part for part in own if len(part.args[1].free) < 2 and part is not polynomial), sym(name))


def _candidates(function: Node, polynomial: Node) -> Iterator[Small]:
    """All the arguments of a call at once, and then each symbol of both sides alone."""
    shared = [name for name in sorted(function.free & polynomial.free) if not is_count(name)]
    arguments = [arg.text for arg in function.args[1:] if function.op == "apply" and arg.text in shared]
    for names in (*[arguments] * (len(arguments) > 1), *([name] for name in shared)):
        small = {name: _distance(name, polynomial) for name in names}
        if _degree(polynomial, small):
            yield small


def _near(tree: Node, small: Small, step: float) -> Node:
    """Where each small quantity is shrunk by that factor."""
    shrink = node("add", Node("num", text=str(step)), num(-1))
    moved = (node("add", sym(name), node("mul", shrink, distance)) for name, distance in small.items())
    return node("apply", node("lambda", node("tuple", *map(sym, small)), tree), *moved)


def _order(bench: Bench, case: Construal, small: Small) -> float | None:
    """The power of the small quantities at which the sides part. Raises NoValue."""
    world = bench.worlds.of(case.setting, bench.worlds.first, ())
    assert world is not None
    gaps = [
        gap(world, case.relation.with_args(_near(side, small, step) for side in case.relation.args)) for step in _STEPS
    ]
    with np.errstate(all="ignore"):
        errors = [np.abs(each.left - each.right).max(axis=(-2, -1)) for each in gaps]
        orders = np.log2(errors[0] / errors[1])
    orders = orders[np.isfinite(orders) & (errors[1] > 1e-13)]
    if STAND_IN in gaps[0].seen or len(orders) < 4 or np.abs((order := np.median(orders)) - order.round()) > 0.15:
        return None
    return float(order.round())


def expansion(bench: Bench) -> Grounds | Suspicion | None:
    """For a link with the sign of an approximation, or with a remainder such as O(h^2)."""
    link = bench.link
    function, right = (side.tree for side in link.sides)
    terms = right.args if right.op == "add" else (right,)
    kept, rest = ([term for term in terms if (term.op in _REMAINDERS) == wanted] for wanted in (False, True))
    if not kept or not (link.sign == "approx" or (link.sign == "eq" and len(rest) == 1)):
        return None
    polynomial, verdict = right.with_args(kept) if len(kept) > 1 else kept[0], None
    relation = node("eq", function, polynomial)
    for small in _candidates(function, polynomial):
        degree, lowest = _degree(polynomial, small) or 0, min(_degree(term, small) or 0 for term in _terms(polynomial))
        for setting in islice(bench.settings(relation.args, link.section.types), 4):
            with suppress(NoValue):
                case = Construal(relation, setting)
                if not (order := _order(bench, case, small)) or order < 1:
                    continue
                needed = (
                    _order(bench, Construal(node("eq", rest[0].args[0], num(0)), setting), small)
                    if rest
                    else degree + 1
                )
                words = ",".join(map(latex, small.values()))
                if needed and order >= needed + (bool(rest) and rest[0].op == "littleo"):
                    return Grounds(case, bench.worlds.gap(case, bench.worlds.first).seen, 10, guesses=[words + r"\to0"])
                # A coefficient that the text names and does not define may be just the right one.
                own, written = bench.drawn(case)
                unknown = written.difference(own, *(distance.free for distance in small.values()))
                if lowest < order <= degree and not unknown and (order > 1 or function.free == polynomial.free):
                    reason = (
                        f"for small ${words}$ the sides agree below the order {order:.0f}, and differ in that order"
                    )
                    verdict = verdict or Suspicion("free", case, link.sides[1], reason=reason)
    return verdict
