"""What the hypotheses ask of variables with no named law, and who sees to each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from checks.language.laws.arguments import exposed
from checks.language.tree import ORDERS, Node, node, num, substitute, sym
from checks.search.strategies.probability.fitting import sure_event
from checks.values.probability.properties import relations

_TAILS = ("sub-gaussian", "sub-exponential")
_FITTED = (*_TAILS, "uncorrelated", "markov chain", "disjoint", "partition")


def body_of(hypothesis: Node) -> Node:
    return body_of(hypothesis.args[2]) if hypothesis.op == "forall" else hypothesis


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


def _symbol(side: Node) -> str:
    """The symbol that a side is, or is the square of, or runs through the components of."""
    side = side.args[0] if side.op == "index" or (side.op == "pow" and side.args[1] == num(2)) else side
    return side.text if side.op == "sym" else ""


@dataclass
class Demands:
    """A table is `fitted` to some relations, which read the symbols `needs`. Others are `left` to symbols that are
    drawn afterwards, as the mean and the bound are in EX = m and X <= b. Those in `assured` are then not judged.
    """

    lawless: frozenset[str]
    random: frozenset[str]
    copies: frozenset[str]
    needs: set[str]
    fitted: list[Node] = field(default_factory=list)
    left: list[Node] = field(default_factory=list)
    assured: list[Node] = field(default_factory=list)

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
        if self._is_open(fixed[1]):
            self.left.append(_like(single, node(op, node("largest", small) if varies else small, large)))
        elif self._is_open(fixed[0]):
            least = node("neg", node("largest", node("neg", large))) if varies else large
            self.left.append(_like(single, node(op, small, least)))
        elif varies or not all(side.free & self.random for side in (small, large)):
            self._fit(single)

    def sort(self, hypotheses: Sequence[Node]) -> None:
        own = [each for each in hypotheses if each.free & self.lawless]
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
                self.needs |= {name for part in bounds[-1].walk() if part.op == "proxy" for name in part.free}
                self.needs -= self.random | set(hypothesis.bound)
            elif exposed(relation, self.random) or relation.text in _FITTED or relation.op == "independent":
                self._fit(for_one(_like(hypothesis, relation), self.copies, self.random))
        for hypothesis in bounds:
            self._bound(hypothesis)
