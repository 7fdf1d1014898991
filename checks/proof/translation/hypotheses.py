"""What a hypothesis gives when its means, sums or integrals may be infinite: E[X] ≥ 1 does not make E[X] finite."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from checks.language.tree import ORDERS, Node, conjuncts, node, num
from checks.proof.algebra.scalars import POSITIVE
from checks.proof.algebra.terms import Poly, single, tree
from checks.proof.translation.binding import INFINITY, NEGATIVE_INFINITY, minus
from checks.proof.translation.domains import is_finiteness
from checks.proof.translation.moments import doubtful, leading

if TYPE_CHECKING:
    from checks.proof.translation.reader import Reader

IMPROPER = frozenset({"expect", "var", "cov", "conditional", "sum", "prod", "integral", "sup", "inf", "limit"})
ABOVE, BELOW = frozenset({"above"}), frozenset({"below"})


def may_be_infinite(reader: Reader, formula: Node) -> list[Node]:
    return list(filter(is_finiteness, reader.domain(formula)))


def guarded(reader: Reader, formula: Node, known: Callable[[Node], bool]) -> Node:
    """The formula, wherever all in it is finite."""
    if formula.op == "forall":
        return formula.with_args((*formula.args[:2], guarded(reader, formula.args[2], known)))
    own = {reader.holds(part) for part in shown_finite(reader, [formula])}
    pending = [c for c in may_be_infinite(reader, formula) if reader.holds(c) not in own and not known(c)]
    if formula.op == "exists" and pending:
        return node("and")
    return node("wherever", node("and", *pending), formula) if pending else formula


def shown_finite(reader: Reader, hypotheses: Sequence[Node]) -> Iterator[Node]:
    """That those quantities are finite which the hypotheses keep from infinity on both sides."""
    limits: dict[Node, frozenset[str]] = {}
    for hypothesis in hypotheses:
        if hypothesis.op == "forall":
            inside = shown_finite(reader, conjuncts(hypothesis.args[2]))
            yield from (hypothesis.with_args((*hypothesis.args[:2], part)) for part in inside)
        elif hypothesis.op == "in" and INFINITY not in hypothesis.args[1].walk():
            limits[hypothesis.args[0]] = ABOVE | BELOW
        elif hypothesis.op in (*ORDERS, "eq"):
            low, high = hypothesis.args[:: -1 if hypothesis.op in ("gt", "ge") else 1]
            for side, other, held, end in ((low, high, ABOVE, INFINITY), (high, low, BELOW, NEGATIVE_INFINITY)):
                plain = INFINITY not in other.walk() and not may_be_infinite(reader, other)
                if plain or (other == end and hypothesis.op in ("lt", "gt")):
                    limits[side] = limits.get(side, held) | (ABOVE | BELOW if hypothesis.op == "eq" else held)
    for side, held in limits.items():
        for part in _finite(reader, side, held):
            yield from finiteness(reader, part)


def _finite(reader: Reader, side: Node, held: frozenset[str]) -> Iterator[Node]:
    op, args = side.op, side.args
    if op in IMPROPER:
        if held | (BELOW if _nonnegative(reader, side) else held) == ABOVE | BELOW:
            yield side
        return
    doubted = [arg for arg in args if may_be_infinite(reader, arg)]
    order = reader.number(args[1]).number if op == "pow" else None
    if op in ("abs", "sqrt") or (order and order > 0 and order % 2 != 1):
        yield from _finite(reader, args[0], ABOVE | BELOW) if held >= ABOVE else ()
    elif op == "neg":
        yield from _finite(reader, args[0], frozenset("above" if end == "below" else "below" for end in held))
    elif op == "add" and (len(doubted) == 1 or all(_nonnegative(reader, arg) for arg in doubted)):
        yield from (part for arg in doubted for part in _finite(reader, arg, held))
    elif len(doubted) == 1 and (op == "mul" or (op == "div" and doubted[0] is args[0])):
        others = [reader.value(arg) for arg in args if arg is not doubted[0]]
        if all(isinstance(other, Poly) and reader.scalars.sign(other) == POSITIVE for other in others):
            yield from _finite(reader, doubted[0], held)


def _nonnegative(reader: Reader, quantity: Node) -> bool:
    if quantity.op not in ("expect", "conditional", "sum", "sup", "inf", "integral"):
        return quantity.op == "var"
    body = quantity.args[{"expect": 0, "conditional": 0, "integral": 1}.get(quantity.op, 2)]
    if quantity.op == "integral" and INFINITY not in quantity.args[3:]:
        width = reader.number(minus(*quantity.args[:1:-1]))
        if not reader.scalars.sign(width):
            return False
    square = body.op == "pow" and body.args[1] == num(2)
    return isinstance(value := reader.value(body), Poly) and (square or reader.scalars.sign(value) > 0)


def finiteness(reader: Reader, quantity: Node) -> Iterator[Node]:
    """What follows from its being finite. The mean of a sum may be finite when those of its terms are not."""
    op, args = quantity.op, quantity.args
    if op not in ("expect", "conditional", "var", "cov"):
        if isinstance(value := reader.value(quantity), Poly) and value.atom:
            yield node("defined", quantity)
        return
    for body in {"var": [node("mul", *args, *args)], "cov": [*args, node("mul", *args)]}.get(op, args[:1]):
        if (top := leading(reader, reader.value(body))) is not None:
            yield node("defined", node("expect", tree(top)))


def open_means(reader: Reader, formula: Node) -> list[Node]:
    """The means of single terms that have to be finite for the formula to be defined.

    Those come first that may make others finite: higher powers, of variables before their conditional means.
    """
    needed = (c.args[0].args[0] for c in reader.domain(formula) if c.op == "defined" and c.args[0].op == "expect")
    parts = dict.fromkeys(part for body in needed for part in doubtful(reader, reader.value(body)))
    monomials = [part[0][0] for part in parts if isinstance(part, Poly)]
    monomials.sort(key=lambda m: (-max(k for _, k in m), any(atom.op == "conditional" for atom, _ in m)))
    return [node("expect", tree(single(monomial))) for monomial in monomials]
