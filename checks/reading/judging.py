"""What became of each link: it holds, it only defines, it is suspect, or it could not be followed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from checks.language.tree import MATRIX_ORDERS, ORDERS, Node
from checks.reading.bench import Bench, Case, Support, Worlds
from checks.reading.evidence import Evidence, Inquiry, size
from checks.reading.facts import Fact, slot, slots
from checks.reading.learning import is_head
from checks.reading.links import Link
from checks.reading.relations import LAW_SIGNS, Side
from checks.reading.screen.world import STAND_IN, Misshapen

_OF_SETS = ("in", "notin", "subset", "supset", "ne", "independent", *MATRIX_ORDERS)
_NAMED = ("sym", "index", "apply", "density", "opaque", "slice")


@dataclass(frozen=True)
class Outcome:
    """A link that `fails` does so on ordinary instances, with no evidence of a slip. `cause` says what is lacking."""

    link: Link
    state: Literal["holds", "defines", "suspect", "fails", "open"]
    cause: str = ""
    support: Support | None = None
    evidence: Evidence | None = None
    case: Case | None = None


def _is_new(link: Link, side: Side) -> bool:
    """Whether the side names something that nothing has tied down yet."""
    tree = side.tree
    inner = tree.args[0] if tree.op in ("log", "pow") else tree
    if not is_head(tree) or inner.op not in _NAMED or link.context.equations(inner):
        return False
    return all(slot(inner) not in slots(fact.body) for fact in link.context.relations[-1:] if fact.body.op == "eq")


def _is_bare(tree: Node) -> bool:
    """Whether the term has no meaning of its own, as a derivative or a density has."""
    return tree.op != "density" and (tree.op != "apply" or tree.args[0].op in ("sym", "index"))


def _support(bench: Bench, op: str, cases: Sequence[Case]) -> Support | None:
    for case in cases if op != "eq" else ():
        support = bench.bounds(case, bench.conditions(case.relation))
        if support and not (support.positive and sum(map(size, case.relation.args)) < 6):
            return support
    left, right = (side.tree for side in bench.link.sides)
    for case in bench.following(op, left, right):
        if support := bench.follows(case):
            return support
    for case in cases[:3] if op != "eq" else ():
        premises = bench.conditions(case.relation, derived=True)
        if (
            any(fact.derived for fact in premises)
            and (support := bench.bounds(case, premises))
            and not support.positive
        ):
            return support
    return None


def _evidence(bench: Bench, op: str, cases: Sequence[Case]) -> Evidence | None:
    inquiry, link = Inquiry(bench), bench.link
    left, right = (side.tree for side in link.sides)
    last = link.context.relations[-1:]
    rows = [
        case for case in bench.following(op, left, right) if case.premises == last and link.step - last[0].step <= 1
    ]
    if op == "eq":
        return inquiry.repair([*cases, *rows]) or inquiry.neighbours() or inquiry.repetition()
    return inquiry.reversal([*cases, *rows]) or inquiry.repair([*cases, *rows])


def _unread(link: Link) -> Outcome | None:
    return Outcome(link, "open", "unread") if any(side.trouble for side in link.sides) else None


def judge(link: Link, worlds: Worlds) -> Outcome:
    op, bench = link.sign, Bench(link, worlds)
    if unread := _unread(link):
        return unread
    if (
        op in LAW_SIGNS
        and link.sides[0].tree.op in ("sym", "index", "given")
        and not link.context.equations(link.sides[0].tree)
    ):
        return Outcome(link, "defines")
    if op != "eq" and op not in ORDERS:
        return Outcome(link, "open", "law" if op in (*LAW_SIGNS, "eqlaw") else "set" if op in _OF_SETS else "rate")
    cases = []
    for case in bench.cases(op, *(side.readings for side in link.sides)):
        cases.append(case)
        if (support := bench.agrees(case)) and op not in ("lt", "gt"):
            return Outcome(link, "holds", support=support)
        if (
            support
            and not any(isinstance(each, Fact) for each in support.seen)
            and min(map(size, case.relation.args)) > 1
        ):
            return Outcome(link, "suspect", evidence=Evidence("strict", case, link.sides[1]), case=case)
    if op == "eq" and not link.is_stated and any(_is_new(link, side) and _is_bare(side.tree) for side in link.sides):
        return Outcome(link, "defines")
    if support := _support(bench, op, cases):
        return Outcome(link, "holds", support=support)
    if evidence := _evidence(bench, op, cases):
        return Outcome(link, "suspect", evidence=evidence, case=evidence.case)
    if op == "eq" and not link.is_stated and any(_is_new(link, side) for side in link.sides):
        return Outcome(link, "defines")
    if not cases:
        return Outcome(link, "open", "shapes" if isinstance(bench.trouble, Misshapen) else "work")
    found = worlds.gap(cases[0], worlds.first)
    if found.valid.sum() < 2:
        return Outcome(link, "open", "undefined")
    cause = (
        "probable"
        if link.is_probable
        else "stand-in"
        if STAND_IN in found.seen
        else "stated"
        if link.is_stated
        else "context"
    )
    return Outcome(link, "fails", cause, case=cases[0])


def outcomes(links: Sequence[Link], worlds: Worlds) -> Iterator[Outcome]:
    """One slip gives one alarm, though it breaks the links on both sides of it."""
    blamed = set[Node]()
    for link in links:
        outcome = judge(link, worlds)
        if evidence := outcome.evidence:
            involved = {
                *evidence.case.relation.args,
                *(evidence.other.body.args if evidence.case.premises and evidence.other else ()),
            }
            if not blamed.isdisjoint(involved):
                outcome = Outcome(link, "fails", "slip", case=outcome.case)
            blamed |= {side.tree for side in link.sides if not is_head(side.tree)} | {evidence.culprit.tree}
        yield outcome
