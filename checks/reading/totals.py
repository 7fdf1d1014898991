"""What the text calls a density, or a mass function, has to add up to one."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import numpy as np

from checks.language.printer import latex
from checks.language.tree import Node, node, num, size
from checks.reading.bench import Bench
from checks.reading.cases import Construal, Suspicion
from checks.reading.relations import EQUALS
from checks.reading.roles import speaks_of_density
from checks.reading.screen.world import STAND_IN, TABLE, NoValue
from checks.reading.setting import Setting
from checks.reading.slips import changes

_STRONG = ("sign", "constant", "exponent", "quotient")
_FAR = Node("const", text="inf")


def _subject(bench: Bench) -> tuple[Node, Node] | None:
    """The variable and the formula, if the link gives a density of one number."""
    link, (head, body) = bench.link, (side.tree for side in bench.link.sides)
    if link.k or link.sign not in EQUALS or head.op not in ("apply", "density") or len(link.sides[1].readings) > 1:
        return None
    first = head.args[1].args if head.op == "density" else head.args[1:]
    if (
        not speaks_of_density(link.sentence.text)
        or len(first) != 1
        or first[0].op != "sym"
        or first[0].text not in body.free
    ):
        return None
    plain = all(part.op not in ("apply", "density", "opaque", "integral", "pdf") for part in body.walk())
    return (first[0], body) if plain and size(body) > 5 and re.match(r"[fpgqh]|\\p", head.args[0].text) else None


def _totals(x: Node, body: Node, setting: Setting) -> Iterator[tuple[Node, bool]]:
    """Over each range that may be meant, with whether that is the only one that could be."""
    ends = {fact.kind: fact.body for fact in setting.facts if fact.head == x and fact.kind in ("lower", "upper")}
    tops = [part.args[0] for part in body.walk() if part.op == "binom" and x.text not in part.args[0].free]
    if counted := any(
        part.op in ("factorial", "binom", "gamma") and x.text in part.free for part in body.walk()
    ) or any(part.op == "pow" and x.text in part.args[1].free and part.args[0].op != "const" for part in body.walk()):
        for low in (num(0), num(1)):
            yield (
                node("sum", node("tuple", x), node("and", node("le", low, x), node("le", x, (*tops, _FAR)[0])), body),
                True,
            )
    ranges = [(ends.get("lower", low), ends.get("upper", _FAR)) for low in (num(0), node("neg", _FAR))]
    for low, high in dict.fromkeys((*ranges, (num(0), num(1)))):
        yield node("integral", node("tuple", x), body, low, high), not counted and (low, high) in ranges


def total(bench: Bench) -> Suspicion | None:
    """A total other than one is evidence if one small change makes it one, and no symbol goes with that."""
    if (subject := _subject(bench)) is None:
        return None
    (x, body), found = subject, list[Construal]()
    for setting in islice(bench.settings([body], bench.link.section.types), 2):
        for whole, certain in _totals(x, body, setting):
            case = Construal(node("eq", whole, num(1)), setting)
            if bench.agrees(case):
                return None
            gap = bench.fails(case)
            found += (
                [case] if certain and gap and {STAND_IN, TABLE}.isdisjoint(gap.seen) and (gap.left > 0).any() else []
            )
    for case in found[:3]:
        whole, k = case.relation.args[0], 1 + (case.relation.args[0].op == "sum")
        for change in (each for each in changes(body, num(1), frozenset(), whole=True) if each.kind in _STRONG):
            mended = whole.with_args((*whole.args[:k], change.applied(body), *whole.args[k + 1 :]))
            with suppress(NoValue), np.errstate(all="ignore"):
                if mended.free == whole.free and bench.agrees(Construal(node("eq", mended, num(1)), case.setting)):
                    reason = f"this density does not add up to 1, as ${latex(change.applied(body))}$ would"
                    return Suspicion("free", case, bench.link.sides[1], reason=reason)
    return None
