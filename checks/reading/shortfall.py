"""Evidence of a slip in an inequality: after one small change, it is exactly what the relations before it add up to."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from checks.language.facts import RELATIONS, slot
from checks.language.tree import MIRRORED, Node, node, size, unordered
from checks.reading.cases import Construal, Suspicion
from checks.reading.combining import Combiner
from checks.reading.link import Link
from checks.reading.principles import is_nonnegative, scalar_parts
from checks.reading.scaling import has_generic_constant
from checks.reading.slips import Change, changes

# The changes that are tried against a sum of earlier relations: outside the norms, means and so on, and inside.
_OUTER = frozenset({"sign", "constant", "exponent", "quotient", "factor"})
_INNER = frozenset({"sign", "transpose", "limit"})
_SHORT = 10


def _sum_changes(side: Node, other: Node, arrays: frozenset[str]) -> Iterator[tuple[Change, bool]]:
    """Each with whether it is inside a norm, a mean or the like. No symbol goes, and no array comes or goes."""
    parts = list(scalar_parts(side))
    outer = set(map(id, (*parts, *(each for part in parts if part.op == "pow" for each in part.args[1].walk()))))
    for change in changes(side, other, arrays, whole=True):
        inner = id(change.old) not in outer and change.old.op != "num"
        whole = change.new == node("neg", side) and is_nonnegative(side)
        if change.kind in (_INNER if inner else _OUTER) and change.path is not None and not whole:
            counts = [sum(slot(part) in arrays for part in tree.walk()) for tree in (change.old, change.new)]
            if side.free <= change.applied(side).free | other.free and counts[0] == counts[1]:
                yield change, inner


def is_opposite(relation: Node, link: Link) -> bool:
    """The opposite of an earlier relation is the other case of it, or the other half of an equation."""
    sides = set(map(unordered, relation.args))
    return any(sides == set(map(unordered, fact.body.args)) for fact in link.scope.relations)


def _has_twin(relation: Node, link: Link) -> bool:
    """Whether its own sentence, or the one before, bounds something else alike, as for the other tail."""
    last = (fact for fact in link.scope.relations if abs(fact.step - link.step) <= 1)
    return any(fact.body.args[1] == relation.args[1] and size(relation.args[1]) > 4 for fact in last)


def _is_at_hand(case: Construal, link: Link) -> bool:
    """Whether the author is likely to have had these reasons in mind. A special value or a mere sign is not enough."""
    relations = [fact for fact in case.reasons if fact.kind in RELATIONS]
    if not relations:
        return all(fact.is_stated for fact in case.reasons)
    special = any(fact.body.op == "eq" and not all(side.free for side in fact.body.args) for fact in relations)
    near = any(link.step - fact.step <= 8 or set(fact.labels).intersection(link.sentence.cited) for fact in relations)
    return near and not special and any(size(fact.body) > 5 for fact in relations)


def _attained(combination: Combiner, mended: Node, link: Link, *, inner: bool = False) -> Construal | None:
    """After an `inner` change a standard inequality may fit by chance, so then the text's own have to do."""
    used = combination.certificate(mended, tight=True)
    if not used or (inner and not all(column.fact for column in used)):
        return None
    case = combination.case(used)
    return case if _is_at_hand(case, link) and combination.certificate(mended, tight=False) else None


def shortfall(link: Link, sums: Sequence[Combiner]) -> Suspicion | None:
    for each in (each for each in sums if size(each.relation) > _SHORT and not each.is_within_reach):
        relation = each.relation
        flipped = replace(relation, op=MIRRORED[relation.op])
        if not (link.is_case or is_opposite(relation, link)) and (case := _attained(each, flipped, link)):
            return Suspicion("reversed", case, link.sides[1], other=case.other)
        # A constant with no value may have swallowed a number.
        barred = {"sign": _has_twin(relation, link), "constant": has_generic_constant(relation)}
        for k in (1, 0):
            side, other = relation.args[k], relation.args[1 - k]
            for change, inner in _sum_changes(side, other, frozenset(each.setting.types.shapes)):
                mended = relation.with_args((other, change.applied(side)) if k else (change.applied(side), other))
                if not barred.get(change.kind) and (case := _attained(each, mended, link, inner=inner)):
                    return Suspicion("repair", case, link.sides[k], change, case.other)
    return None
