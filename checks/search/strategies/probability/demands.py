"""What the hypotheses ask of variables with no named law, and who sees to each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from flint import fmpq

from checks.language.laws.arguments import exposed
from checks.language.tree import ORDERS, Node, conjunction, conjuncts, node, num, replaced, substitute, sym
from checks.search.algebra import affine
from checks.search.blind_spots import INFINITY
from checks.search.spaces import Choice
from checks.search.strategies.probability.fitting import sure_event
from checks.values.numbers import ONE, ZERO
from checks.values.probability.properties import relations
from checks.values.probability.tail_bounds import tail_bound

_TAILS = ("sub-gaussian", "sub-exponential")
_SQUARE = sym("the square")
# Symbols that steer what is drawn afterwards. Unless the first is 1, a bound on a variable is tight. Unless the second
# is 0, a threshold is next to the value of its term that has this rank, from the top or, if negative, from the bottom.
SLACK, RANK = sym("slack of bounds"), sym("rank of thresholds")
STEERING = {SLACK.text: Choice((ZERO, ZERO, ONE)), RANK.text: Choice(tuple(map(fmpq, (0, 1, 1, 1, 2, 3, -1, -2, 0))))}
# How a bound on a generating function for t on one side of zero is met: as if it were for all t, only as far as the
# end of its range, or also with a mean that drifts to the other side.
Easing = Literal["", "radius", "drift"]
_FITTED = (*_TAILS, "uncorrelated", "markov chain", "disjoint", "partition")


def body_of(hypothesis: Node) -> Node:
    return body_of(hypothesis.args[2]) if hypothesis.op == "forall" else hypothesis


def bounds_a_tail(hypothesis: Node) -> bool:
    return hypothesis.op == "forall" and bool(tail_bound(hypothesis) or bounds_a_tail(hypothesis.args[2]))


def _like(hypothesis: Node, relation: Node) -> Node:
    """The relation, for every index that the hypothesis is for."""
    if hypothesis.op != "forall":
        return relation
    return hypothesis.with_args((*hypothesis.args[:2], _like(hypothesis.args[2], relation)))


def for_one(hypothesis: Node, copies: Collection[str], random: frozenset[str]) -> Node:
    """A hypothesis on every one of some independent copies is one on the first."""
    body = hypothesis.args[2] if hypothesis.op == "forall" and len(hypothesis.bound) == 1 else None
    if body is None or hypothesis.args[1].args or not body.free & random <= set(copies):
        return hypothesis
    index = sym(hypothesis.bound[0])
    uses = [part for part in body.walk() if index in part.args]
    own = all(use.op == "index" and use.args[0].text in copies for use in uses)
    indexed = sum(part.op == "sym" and part.text in copies for part in body.walk()) == len(uses)
    return substitute(body, {index.text: num(1)}) if own and indexed else hypothesis


def is_eased(hypothesis: Node, easing: Easing) -> bool:
    return _as_tail(hypothesis, "") != _as_tail(hypothesis, easing)


def _as_tail(hypothesis: Node, easing: Easing) -> list[Node] | None:
    """What suffices for E exp(tX) <= exp(ct^2) to hold for all t, or for |t| up to a radius."""
    if hypothesis.op != "forall":
        return None
    body, t = hypothesis.args[2], sym(hypothesis.bound[0])
    if body.op == "forall":
        found = _as_tail(body, easing)
        return found and [hypothesis.with_args((*hypothesis.args[:2], each)) for each in found]
    sides = body.args[:: 1 if body.op == "le" else -1] if body.op in ("le", "ge") else (body, body)
    if sides[0].op == "log":
        sides = sides[0].args[0], node("exp", sides[1])
    if [sides[0].op, sides[1].op] != ["expect", "exp"] or sides[0].args[0].op != "exp" or hypothesis.bound[1:]:
        return None
    line, square = (
        affine(sides[0].args[0].args[0], t.text),
        affine(replaced(sides[1].args[0], node("pow", t, num(2)), _SQUARE), _SQUARE.text),
    )
    if not (line and square and line[1] == square[1] == num(0)) or t.text in square[0].free:
        return None
    small = [each.args[:: 1 if each.op[0] == "l" else -1] for each in _links(hypothesis) if each.op in ORDERS]
    limits = [
        each.args[1] for each in hypothesis.args[1].args if each.op in ("le", "lt") and each.args[0] == node("abs", t)
    ]
    side = "le" if easing and (num(0), t) in small else "ge" if easing and (t, num(0)) in small else "eq"
    limits += [high for low, high in small if low == t and high.text != "inf"] * (side == "le")
    limits += [node("neg", low) for low, high in small if high == t and INFINITY not in low.walk()] * (side == "ge")
    proxy = node("proxy", line[0], *(node("div", num(1), each) for each in limits[:1]))
    bound = node("le", node("pow", proxy, num(2)), node("mul", num(2), square[0]))
    return [node(side if easing == "drift" else "eq", node("expect", line[0]), num(0)), bound]


def _links(quantifier: Node) -> Iterator[Node]:
    """Its conditions, with an interval as its two ends."""
    for link in conjuncts(quantifier.args[1]):
        if link.op == "in" and link.args[1].op == "interval":
            yield from (node("le", link.args[1].args[0], link.args[0]), node("le", link.args[0], link.args[1].args[1]))
        else:
            yield link


def _symbol(side: Node) -> str:
    """The symbol that a side is, or is the square of, or runs through the components of."""
    side = side.args[0] if side.op == "index" or (side.op == "pow" and side.args[1] == num(2)) else side
    return side.text if side.op == "sym" else ""


@dataclass
class TableDemands:
    """A table is `fitted` to some relations, which read the symbols `needs`. Others are `left` to symbols that are
    drawn afterwards, as the mean and the bound are in EX = m and X <= b. Those in `assured` are then not judged,
    and those in `implied` are replaced by what suffices for them.
    """

    lawless: frozenset[str]
    random: frozenset[str]
    copies: frozenset[str]
    needs: set[str]
    fitted: list[Node] = field(default_factory=list)
    left: list[Node] = field(default_factory=list)
    assured: list[Node] = field(default_factory=list)
    implied: dict[Node, list[Node]] = field(default_factory=dict)

    @property
    def steering(self) -> list[str]:
        return [name for name in STEERING if any(name in each.free for each in self.left)]

    def aim(self, conclusion: Node) -> None:
        """A bound on a tail is tightest where its threshold meets a value of the term."""
        for event in (part.args[0] for part in conclusion.walk() if part.op == "prob" and part.args[0].op in ORDERS):
            term, level = sorted(event.args, key=lambda side: not exposed(side, self.random))
            own = exposed(term, self.random) <= self.lawless and event.free <= conclusion.free
            if own and not exposed(level, self.random) and level.free - self.random - self.needs:
                atom, side = node("atom", term, RANK), node("sign", RANK)
                gap = node("mul", side, node("add", atom, node("neg", level)))
                self.left += [node("ge", gap, num(0)), node("le", node("mul", num(100), gap), node("abs", atom))]
                return

    def _fit(self, relation: Node) -> None:
        self.fitted.append(relation)
        self.needs |= relation.free - self.random

    def _is_open(self, names: frozenset[str]) -> bool:
        """Whether a bound is made of symbols that can wait."""
        return bool(names) and names.isdisjoint(self.random | self.needs)

    def _equation(self, hypothesis: Node, counts: Counter[str]) -> None:
        single = for_one(hypothesis, self.copies, self.random)
        relation = body_of(single)
        for side, other in (relation.args, relation.args[::-1]):
            if side.op == "pow" and _symbol(side) and other.op == "var":  # a deviation, as in a named law
                positive = node("gt", side.args[0], num(0))
                self.left.append(_like(single, positive) if side.args[0].op == "index" else positive)
        for side in relation.args:
            fits = (side.op == "index") == (single.op == "forall") and not exposed(relation, self.random)
            if fits and counts[name := _symbol(side)] == 1 and name not in {"", *self.random, *self.needs}:
                self.left.append(single)
                break
        else:
            self._fit(single)
        self.assured += [hypothesis] * (not exposed(relation, self.random))

    def _bound(self, hypothesis: Node) -> None:
        single = for_one(hypothesis, self.copies, self.random)
        relation = body_of(single)
        small, large = relation.args[:: 1 if relation.op[0] == "l" else -1]
        op, varies = "l" + relation.op[1], bool(exposed(relation, self.random))
        fixed = [side.free - set(single.bound) for side in (small, large)]
        if self._is_open(fixed[1]) or self._is_open(fixed[0]):
            if varies and self._is_open(fixed[1]):
                small = node("largest", small)
            elif varies:
                large = node("neg", node("largest", node("neg", large)))
            squares = [part.args[0] for part in large.walk() if part.op == "pow" and part.args[1] == num(2)]
            # A range is one interval, so it can follow only one of the two roots.
            signs = [node("ge", each, num(0)) for each in squares if each.op == "sym" and {each.text} == fixed[1]]
            self.left.append(_like(single, conjunction([node(op, small, large), *signs * self._is_open(fixed[1])])))
            if op == "le" and _symbol(large if self._is_open(fixed[1]) else small):
                self.left.append(_like(single, node("or", node("eq", SLACK, num(1)), node(op, large, small))))
        elif varies or not all(side.free & self.random for side in (small, large)):
            self._fit(single)

    def sort(self, hypotheses: Sequence[Node], *, extremal: bool = False, easing: Easing = "") -> None:
        """With `extremal`, the tables follow the bounds on their tails, and not the other way round."""
        own = [each for each in hypotheses if each.free & self.lawless]
        for hypothesis in [each for each in own if extremal and bounds_a_tail(each)]:
            self._fit(for_one(hypothesis, self.copies, self.random))
            own.remove(hypothesis)
        for hypothesis in list(own):
            if found := _as_tail(hypothesis, easing):
                self.implied[hypothesis] = found
                own = [*(each for each in own if each != hypothesis), *found]
        equations = [each for each in own if body_of(each).op == "eq" and not sure_event(body_of(each))]
        counts = Counter(name for each in equations for name in each.free)
        bounds, means = [], {part.args[0].free for each in equations for part in each.walk() if part.op == "expect"}
        for hypothesis in own:
            relation = body_of(hypothesis)
            if hypothesis in equations:
                self._equation(hypothesis, counts)
            elif (relation := sure_event(relation) or relation).op in ORDERS:
                bounds.append(_like(hypothesis, relation))
            elif relation.op == "property" and relation.text in _TAILS:
                terms = relation.args[0].args
                bounds += [_like(hypothesis, each) for each in relations(relation.text, terms, relation.args[1:])]
                if terms[0].free not in means:  # by some definitions it is centred
                    centred = _like(hypothesis, node("eq", node("expect", terms[0]), num(0)))
                    self._fit(for_one(centred, self.copies, self.random))
            elif exposed(relation, self.random) or relation.text in _FITTED or relation.op == "independent":
                self._fit(for_one(_like(hypothesis, relation), self.copies, self.random))
        for hypothesis in bounds:
            proxies = [part for part in hypothesis.walk() if part.op == "proxy"]
            self.needs |= node("tuple", *proxies).free & hypothesis.free - self.random
        for hypothesis in bounds:
            self._bound(hypothesis)
