"""The small changes that may undo a slip in one side of a link."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

from checks.language.facts import slot
from checks.language.mutations import Site, negated, numeral, put, sites, value_of, without
from checks.language.tree import BINDERS, ORDERS, Node, node, num, replaced, scoped, size, sym
from checks.reading import wordset
from checks.reading.terms import CALLS

_HOLDERS = frozenset({"add", "neg", "exp", "log", "sqrt", "sum", "integral", "expect", "law", "tuple", "gamma"})
_HOLDERS |= ORDERS
_TWINS = {
    "sum": "prod",
    "prod": "sum",
    "sup": "inf",
    "inf": "sup",
    "min": "max",
    "max": "min",
    "sin": "cos",
    "cos": "sin",
}
_WRAPPERS = ("sqrt", "log", "exp", "transpose")
KINDS = wordset("sign constant limit exponent quotient operator transpose order factor term symbol variable sum")
# Matrices of these names often equal their own squares.
_PROJECTIONS = frozenset({"P", "H", "M", "R", r"\Pi"})
# A call that is this small may have been copied from the wrong place.
_COPIED = 8
_BELOW = node("neg", Node("const", text="inf"))
_FACTORS = [Fraction(2), Fraction(1, 2), Fraction(3), Fraction(4), Fraction(1, 4)]


@dataclass(frozen=True)
class Change:
    """Put `new` for `old`: at `path`, or wherever it stands if there is none. The `kind` is a word for users."""

    kind: str
    old: Node
    new: Node
    path: tuple[int, ...] | None

    def applied(self, tree: Node) -> Node:
        return replaced(tree, self.old, self.new) if self.path is None else put(tree, self.path, self.new)


def _is_term(site: Site) -> bool:
    holder = site.parent is None or site.parent.op in _HOLDERS or (site.parent.op == "pow" and site.path[-1] == 1)
    return holder and site.role == "term" and site.node.op not in ("neg", "tuple", "law", "and")


def _structural(site: Site, factors: Sequence[Fraction]) -> Iterator[tuple[str, Node]]:
    here, parent = site.node, site.parent
    inside = parent.op if parent else ""
    for k, arg in enumerate(here.args) if here.op == "add" else ():
        if k or site.role != "limit":  # or a sum would be left empty
            yield "sign", here.with_args((*here.args[:k], negated(arg), *here.args[k + 1 :]))
    if (here.op == "neg" or _is_term(site)) and inside not in ("add", "neg"):
        yield "sign", negated(here)
    if here.op == "add" and not _is_term(site) and site.role not in ("index", "limit"):
        yield "sign", negated(here)
    if (value := value_of(here)) is not None and not (parent and value_of(parent) is not None):
        others = {
            value + 1,
            value - 1,
            value * 2,
            value / 2,
            value * 4,
            value / 4,
            value**2,
            1 / (value or Fraction(1)),
        }
        kind = site.role if site.role in ("exponent", "limit") else "constant"
        yield from (
            (kind, numeral(other)) for other in sorted(others - {value}) if other or site.role in ("limit", "index")
        )
    elif _is_term(site) and not (here.op == "mul" and here.args[0].op == "num"):
        yield from (("constant", node("mul", numeral(factor), here)) for factor in factors)
    if here.op in ("sym", "index", "norm", "add", "abs", "apply", "expect") and site.role == "term" and inside != "pow":
        yield from (("exponent", node("pow", here, power)) for power in (num(2), num(-1), numeral(Fraction(1, 2))))
    if here.op == "pow":
        yield from (("exponent", new) for new in (here.args[0], here.with_args((here.args[0], num(2)))) if new != here)
    if here.op == "sym" and inside != "under" and (site.role == "limit" or here.text in "nNkmdpt"):
        yield from (("limit" if site.role == "limit" else "constant", node("add", here, num(step))) for step in (1, -1))
    if here.op in ("div", "mul") and site.role == "term" and inside in ("mul", "add", ""):
        yield "exponent", node("sqrt", here)
    if here.op == "sym" and inside == "integral" and site.role == "limit":
        yield from (("limit", new) for new in (num(1), Node("const", text="inf")))
    if inside == "integral" and site.path[-1] == 2 and here in (num(0), _BELOW):
        yield "limit", _BELOW if here == num(0) else num(0)
    if here.op == "pow" and here.args[1].free:
        powers = (node("mul", num(2), here.args[1]), node("div", here.args[1], num(2)))
        yield from (("exponent", here.with_args((here.args[0], power))) for power in powers)
    if here.op == "div":
        yield "quotient", node("div", *here.args[::-1])
    if here.op in _TWINS:
        yield "operator", Node(_TWINS[here.op], here.args, here.text)
    if here.op in _WRAPPERS:
        yield "transpose" if here.op == "transpose" else "exponent" if here.op == "sqrt" else "operator", here.args[0]
    if here.op in ("density", "div", "gamma", "abs", "det") and site.role == "term" and inside != "log":
        yield "operator", node("log", here)
    if here.op == "const" and inside == "pow" and site.path[-1] == 0:
        yield "constant", node("mul", num(2), here)
    if here.op == "given" and len(here.args) == 2:
        yield "order", here.with_args(here.args[::-1])


def _of_factors(
    site: Site, factors: Sequence[Node], arrays: frozenset[str], near: frozenset[str]
) -> Iterator[tuple[str, Node]]:
    here = site.node
    for k in range(len(here.args)) if here.op in ("mul", "add") else (1,) if here.op == "div" else ():
        # A matrix that stands twice may be a projection.
        if not (slot(here.args[k]) in arrays and here.args.count(here.args[k]) > 1):
            yield "term" if here.op == "add" else "factor", without(here, k)
    if _is_term(site):
        for factor in (factor for factor in factors if factor != here):
            yield from (("factor", node("mul", factor, here)), ("factor", node("div", here, factor)))
    within = site.parent.op if site.parent else ""
    leading_sum = (here.op, within) == ("add", "mul") and not site.path[-1] and not arrays.isdisjoint(here.free)
    if leading_sum or (slot(here) in arrays and within != "transpose"):
        yield "transpose", node("transpose", here)
    for j, k in combinations(range(len(here.args)), 2) if here.op == "mul" else ():
        if node("transpose", here.args[j]) == here.args[k] or node("transpose", here.args[k]) == here.args[j]:
            yield "transpose", here.with_args(here.args[{j: k, k: j}.get(i, i)] for i in range(len(here.args)))
    for k in range(1, len(here.args)) if here.op == "mul" and not arrays.isdisjoint(here.free) else ():
        yield "order", here.with_args((*here.args[: k - 1], here.args[k], here.args[k - 1], *here.args[k + 1 :]))
        for name in sorted(arrays & near - {each.text for each in here.args}):
            for factor in (sym(name), node("pow", sym(name), num(-1))):
                yield "factor", here.with_args((*here.args[:k], factor, *here.args[k:]))


def _of_sums(found: Sequence[Site], side: Node, other: Node) -> Iterator[Change]:
    """Put back a sum of the other side, around a term whose index nothing binds."""
    totals = {part.args[:2]: part for part in other.walk() if part.op == "sum" and len(part.bound) == 1}
    for total in (each for each in totals.values() if each.bound[0] in side.free - other.free):
        for site in found:
            if site.role == "term" and total.bound[0] not in put(side, site.path, num(1)).free:
                yield Change("sum", site.node, total.with_args((*total.args[:2], site.node)), site.path)


def _leaves(tree: Node) -> Iterator[Node]:
    for site in sites(tree):
        if (
            site.node.op in ("sym", "index")
            and slot(site.node)
            and not (site.parent and site.parent.op == "index" and not site.path[-1])
        ):
            yield site.node


def changes(side: Node, other: Node, arrays: frozenset[str], *, whole: bool = False) -> Iterator[Change]:
    """The likeliest first. Large parts that both sides have are left alone, unless the side is taken `whole`."""
    shared = set() if whole else {part for part in other.walk() if sum(1 for _ in part.walk()) > 7}
    found: list[Site] = []
    for site in sites(side):
        above = next((each for each in reversed(found) if each.path == site.path[:-1]), None)
        subscript = above and above.parent and above.parent.op == "under" and above.path[-1]
        if site.parent is None or (above and above.node not in shared and not subscript):
            found.append(site)
    running = {name for part in side.walk() for name in part.bound}
    found = [site for site in found if site.role != "limit" or site.node.text not in running]
    leaves = list(dict.fromkeys(leaf for tree in (side, other) for leaf in _leaves(tree)))[:14]
    factors = [leaf for leaf in leaves if leaf.op == "sym" and leaf.text not in arrays and leaf.text not in "ij"][:6]
    counts = Counter(site.node for site in found)
    products = (part for tree in (side, other) for part in tree.walk() if part.op == "mul")
    paired = {arg.text for part in products for arg in part.args if node("transpose", arg) in part.args}
    for site in found:
        for kind, new in _structural(site, _FACTORS if whole else _FACTORS[:2]):
            if kind == "exponent" and _PROJECTIONS & arrays & {site.node.text, new.text} and num(-1) not in new.args:
                continue
            # A matrix beside its own transpose may be orthogonal.
            if kind == "exponent" and site.node.text in arrays and num(-1) in new.args and site.node.text in paired:
                continue
            yield Change(kind, site.node, new, site.path)
            if counts[site.node] > 1 and site.node.op != "num":
                yield Change(kind, site.node, new, None)
        counts[site.node] = 0
    yield from _of_sums(found, side, other)
    for site in found:
        yield from (
            Change(kind, site.node, new, site.path)
            for kind, new in _of_factors(site, factors, arrays, side.free | other.free)
        )
    repeated = Counter(site.node for site in found)
    own = set(side.walk())
    lacking = [part for part in other.walk() if part.op in CALLS and size(part) < _COPIED and part not in own][:4]
    for site in found:
        stem = site.parent is not None and site.parent.op == "index" and not site.path[-1]
        for leaf in leaves if site.node.op in ("sym", "index") and not stem else ():
            if leaf != site.node and (leaf.text in ("i", "j")) == (site.node.text in ("i", "j")):
                yield Change("symbol", site.node, leaf, site.path)
                yield from [Change("symbol", site.node, leaf, None)] * (repeated[site.node] > 1)
        repeated[site.node] = 0
        if site.parent and site.node.op in CALLS and site.node.free - other.free and size(site.node) < _COPIED:
            yield from (Change("symbol", site.node, part, site.path) for part in lacking)
        if site.node.op in BINDERS and len(site.node.bound) == 1:
            term = site.node.args[scoped(site.node) - 1]
            for leaf in (leaf for leaf in leaves if leaf.op == "sym" and leaf.text in term.free):
                new = site.node.with_args((node("tuple", leaf), *site.node.args[1:]))
                yield Change("variable", site.node, new, site.path)
