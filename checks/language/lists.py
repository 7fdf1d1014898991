"""An index with no stated range stays within its list of vectors or functions."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from checks.language.declarations import limits
from checks.language.notation import INTEGER, Notation
from checks.language.sequences import first_place, terms
from checks.language.tokens import canonical
from checks.language.tree import Node, node, num, rewrite, sym

_LISTED = re.compile(r"(\\[a-zA-Z]+|[a-zA-Z])_1,(?:\1_2,)?\\ldots,\1_([a-zA-Z])")
_RANGING = ("sup", "inf", "sum", "prod", "forall", "exists")


def _ends(texts: Sequence[str], trees: Sequence[Node], types: Notation) -> dict[str, Node]:
    """Where each list ends: as it is written out, or else where all sums over it do, if it follows no recursion."""
    tops: dict[str, set[Node]] = {}
    for part in (part for tree in trees for part in tree.walk() if part.op in ("sum", "prod")):
        for term in (term for term in terms(part, types) if term.args[1] == sym(part.bound[0])):
            tops.setdefault(term.args[0].text, set()).update(limits(part, part.bound[0])[1])
    shifted = {term.args[0].text for tree in trees for term in terms(tree, types) if term.args[1].op == "add"}
    ends = {name: top for name, found in tops.items() for top in found if len(found) == 1 and name not in shifted}
    listed = (match for text in texts for match in _LISTED.finditer(canonical(text)))
    plain = {name: top for name, top in ends.items() if top.op in ("sym", "num")}
    return plain | {match[1] + r"_\cdot": sym(match[2]) for match in listed}


def _range(place: Node, tree: Node, ends: Mapping[str, Node], types: Notation) -> Iterator[Node]:
    """The condition that the place is within the lists that it picks from in the tree, if they end together."""
    found = {ends.get(term.args[0].text) for term in terms(tree, types) if term.args[1] == place}
    yield from (node("le", place, top) for top in found if top and top != place and len(found) == 1)


def within_lists(texts: Sequence[str], trees: Sequence[Node], types: Notation) -> tuple[list[Node], Notation]:
    """The conclusion and the hypotheses, then some that keep the conclusion's own indices within their lists.

    With them come the types of the lengths. The `types` have only the families that are arbitrary.
    """
    start = num(first_place(trees, types))
    ends, used = _ends(texts, trees, types) if start == num(1) else {}, list[Node]()

    def ranged(part: Node) -> Node:
        if part.op not in _RANGING or part.args[1].args:
            return part
        places = [place for place in part.args[0].args if any(term.args[1] == place for term in terms(part, types))]
        tops = [link for place in places for link in _range(place, part, ends, types)]
        if not places or (part.op in ("sum", "prod") and len(tops) < len(places)):
            return part
        used.extend(link.args[1] for link in tops)
        whole = [node("in", place, node("domain", text="Z")) for place in places if place.text not in "ijk"]
        conditions = node("and", *whole, *(node("le", start, place) for place in places), *tops)
        return part.with_args((part.args[0], conditions, *part.args[2:]))

    conclusion = rewrite(trees[0], ranged)
    places = dict.fromkeys(term.args[1] for term in terms(conclusion, types))
    own = (each for each in places if each.op == "num" or each.text in conclusion.free & {*"ijk"})
    inside = [link for place in own for link in _range(place, conclusion, ends, types) if link.free]
    hypotheses = [tree if tree.op == "forall" else rewrite(tree, ranged) for tree in trees[1:]]
    lengths = [top for top in dict.fromkeys([*used, *(link.args[1] for link in inside)]) if top.op == "sym"]
    filled = (node("ge", top, num(1)) for top in lengths)
    return [conclusion, *hypotheses, *inside, *filled], {top.text: INTEGER for top in lengths}
