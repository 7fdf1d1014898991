"""What became of each link: it holds, it only defines, it is suspect, or it could not be followed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from math import inf
from typing import Literal

from checks.language.facts import Fact, mentions, slot, slots
from checks.language.tree import MATRIX_ORDERS, ORDERS, Node, size
from checks.reading.bench import Bench
from checks.reading.cases import Construal, Grounds, Suspicion, Worlds
from checks.reading.combining import combinations
from checks.reading.criteria import reversed_criterion
from checks.reading.evidence import Inquiry, other_convention
from checks.reading.expansions import expansion
from checks.reading.learning import is_head
from checks.reading.links import Link
from checks.reading.rates import absorbs, bounded, is_telling
from checks.reading.relations import LAW_SIGNS
from checks.reading.scaling import is_count
from checks.reading.screen.world import STAND_IN, Misshapen, NoValue
from checks.reading.terms import is_named_form
from checks.reading.totals import total

_OF_SETS = ("in", "notin", "subset", "supset", "ne", "independent", *MATRIX_ORDERS)
_AS_EXACT = r"\text{the limits and rates before it may be put in as if they were exact}"
# For each stage of the work on one link.
_WORK = 16_000
_NAMED = ("sym", "index", "apply", "density", "opaque", "slice")


@dataclass(frozen=True)
class Outcome:
    """A link that `fails` does so on ordinary instances, with no evidence of a slip. `cause` says what is lacking."""

    link: Link
    state: Literal["holds", "defines", "suspect", "fails", "open"]
    cause: str = ""
    support: Grounds | None = None
    evidence: Suspicion | None = None
    case: Construal | None = None


def _is_new(link: Link, head: Node) -> bool:
    """A cell of a table of laws defines nothing."""
    cell = link.sentence.aside and link.parsed.chain.after
    return not cell and all(fact.is_guessed for fact in link.scope.equations(head))


def _new_names(link: Link) -> list[Node]:
    """The sides that name something to which no equation has given a value yet."""
    if link.is_stated or link.sign != "eq":
        return []
    sides = (side for side in link.sides if side is link.parsed.sides[0] or not is_named_form(side.tree))
    heads = [side.tree for side in sides if is_head(side.tree)]
    inner = [tree.args[0] if tree.op in ("log", "pow") else tree for tree in heads]
    others = mentions(*(side.tree for side in link.sides if not is_head(side.tree)))
    tied = set[object]().union(*(fact.mentions for fact in link.scope.bearing(others, ("definition",))))
    # The end of a derivation is no new name if the side before it has that too.
    tied |= others if link.k else set()
    return [tree for tree in inner if tree.op in _NAMED and _is_new(link, tree) and tree.text not in tied]


def _introduces(link: Link) -> bool:
    """Whether it only says what a symbol is: where it lies, what law it has, or what it stands for."""
    subject = link.sides[0].tree
    if link.sign in (*LAW_SIGNS, "in", "subset"):
        return (subject.op in ("sym", "index", "given") and not link.scope.equations(subject)) or link.sides[
            1
        ].tree.op in ("space", "domain")
    if link.sign in ORDERS:
        return all(size(side.tree) < 3 for side in link.sides) and not any(
            link.scope.equations(side.tree) for side in link.sides
        )
    solved = frozenset().union(*(slots(fact.body) for fact in link.scope.relations[-1:] if fact.body.op == "eq"))
    # A derivative or a density has a meaning of its own, which an equation may get wrong.
    bare = (tree for tree in _new_names(link) if tree.op != "density" and not slot(tree).endswith(")()"))
    return any(slot(tree) not in solved for tree in bare)


def _changes_parameter(link: Link) -> bool:
    """Whether the subscripts of E or P name different parameters on the two sides."""
    traits = link.section.types.traits
    left, right = (
        {
            each
            for part in side.tree.walk()
            if part.op == "under"
            for each in part.args[1:]
            if each.op in ("sym", "num") and "random" not in traits.get(each.text, ())
        }
        for side in link.sides
    )
    return bool(left and right) and left.isdisjoint(right)


def _support(bench: Bench, cases: Sequence[Construal]) -> Grounds | None:
    orders = [case for case in cases if case.relation.op != "eq"]
    for case in orders:
        conditions = bench.conditions(case.relation)
        support = bench.bounds(case, ()) or (bench.bounds(case, conditions) if conditions else None)
        if support and not (support.positive and sum(map(size, case.relation.args)) < 6):
            return support
    if support := next(filter(None, map(bench.follows, bench.following)), None):
        return support
    for case in orders[:3]:
        premises = bench.conditions(case.relation, derived=True)
        covered = slots(case.relation) <= frozenset().union(*(slots(fact.body) for fact in premises))
        support = bench.bounds(case, premises) if covered and any(fact.derived for fact in premises) else None
        if support and not support.positive:
            return support
    return None


def _unsettled(bench: Bench, cases: Sequence[Construal]) -> Outcome:
    link = bench.link
    if not cases:
        shapes = isinstance(bench.trouble, Misshapen)
        return Outcome(link, "open", "shapes" if shapes else "law" if link.sign in LAW_SIGNS else "work")
    bench.worlds.meter.allow(inf)
    found = bench.worlds.gap(cases[0], bench.worlds.first)
    if found.valid.sum() < 2:
        return Outcome(link, "open", "undefined")
    causes = {"probable": link.is_probable, "stand-in": STAND_IN in found.seen, "stated": link.is_stated}
    return Outcome(link, "fails", next(filter(causes.get, causes), "context"), case=cases[0])


def judge(link: Link, worlds: Worlds) -> Outcome:
    worlds.meter.allow(_WORK)
    outcome = _judge(link, worlds)
    outcome = _bridging(outcome, worlds) or outcome
    worlds.meter.allow(inf)
    support = outcome.support
    settled = outcome.state == "suspect" or (support and not (support.case.premises or support.conditions))
    return Outcome(link, "suspect") if link.imbalance and not settled else outcome


def _bridging(outcome: Outcome, worlds: Worlds) -> Outcome | None:
    """Where the left side has no known meaning, a slip may show against the side before that."""
    link = outcome.link
    if outcome.cause not in ("unread", "stand-in", "shapes") or link.exact or not (bridge := link.bridged()):
        return None
    with suppress(NoValue):
        if outcome.case and STAND_IN in Bench(link, worlds).met(outcome.case)[1]:
            return None
    worlds.meter.allow(_WORK)
    evidence = _judge(bridge, worlds).evidence
    if not evidence or not evidence.change or evidence.other or evidence.culprit is not link.sides[1]:
        return None
    return Outcome(link, "suspect", evidence=evidence, case=evidence.case)


def _settled(link: Link, found: Grounds | Suspicion | None) -> Outcome | None:
    if isinstance(found, Suspicion):
        return Outcome(link, "suspect", evidence=found, case=found.case)
    return Outcome(link, "holds", support=found) if found else None


def _expansion(link: Link, worlds: Worlds) -> Outcome | None:
    return _settled(link, expansion(Bench(link, worlds)))


def _loosely(link: Link, exact: Link, worlds: Worlds) -> Outcome:
    """Its twin may hold, or differ by a slip from what the relations before it give. Any other failure says nothing."""
    if exact.looseness == "rate" and (support := bounded(Bench(exact, worlds))):
        return Outcome(link, "holds", support=support)
    outcome = _judge(exact, worlds)
    support, evidence = outcome.support, outcome.evidence
    if support:
        used = (
            support.case.restated,
            *support.case.premises,
            *support.case.reasons,
            *support.conditions,
            *support.seen,
        )
        loose = any(isinstance(each, Fact) and each.loose for each in used)
        return Outcome(link, "holds", support=replace(support, guesses=(*support.guesses, *[_AS_EXACT] * loose)))
    # A term in n has its limit only for large n, and our counts are small.
    early = exact.looseness == "limit" and any(map(is_count, link.sides[0].tree.free))
    loosened = evidence and not early and (evidence.other or any(fact.loose for fact in evidence.case.setting.facts))
    renamed = all(side.tree.op == "sym" for side in link.sides)  # an arrow between two letters is a change of variable
    grounded = evidence and (evidence.case.restated or loosened) and not renamed
    if grounded and evidence and evidence.change and is_telling(exact.looseness, evidence.change):
        return Outcome(
            link,
            "suspect",
            evidence=replace(evidence, culprit=link.sides[exact.sides.index(evidence.culprit)]),
            case=outcome.case,
        )
    chosen = (
        outcome.state == "defines"
        and exact.looseness == "rate"
        and link.sign == "asymp"
        and link.sides[0].tree.op == "sym"
    )
    return Outcome(link, "defines") if chosen else Outcome(link, "open", "rate")


def _judge(link: Link, worlds: Worlds) -> Outcome:
    if link.fault:
        return Outcome(link, "suspect")
    if any(side.trouble for side in link.sides):
        return Outcome(link, "open", "unread")
    if outcome := _expansion(link, worlds) or (link.exact and _loosely(link, link.exact, worlds)):
        return outcome
    if outcome := _settled(link, total(Bench(link, worlds))):
        return outcome
    if link.is_criterion:
        return _settled(link, reversed_criterion(link, worlds)) or Outcome(link, "defines")
    if (link.role in ("defined", "supposed") or link.sign == "define") and not (link.k or link.imbalance):
        return Outcome(link, "defines")
    (op, left, right), bench, cases = link.compared, Bench(link, worlds), []
    introduces = _introduces(link) and not (link.is_stated and bench.restatements(left[0]))
    if link.sign != "eq" and introduces:
        return Outcome(link, "defines")
    if op != "eq" and op not in ORDERS:
        return Outcome(link, "open", "law" if op in (*LAW_SIGNS, "eqlaw") else "set" if op in _OF_SETS else "rate")
    if _changes_parameter(link):
        return Outcome(link, "open", "stand-in")
    for case in bench.cases(op, left, right):
        cases.append(case)
        if (support := bench.agrees(case)) and op not in ("lt", "gt"):
            return Outcome(link, "holds", support=replace(support, positive=bench.needs_signs(case)))
        plain = (
            support
            and not case.restated
            and not any(isinstance(each, Fact) and (each.derived or each.kind == "value") for each in support.seen)
        )
        if plain and min(map(size, case.relation.args)) > 1:
            return Outcome(link, "suspect", evidence=Suspicion("strict", case, link.sides[1]), case=case)
    if introduces:
        return Outcome(link, "defines")
    if worlds.meter.work > worlds.meter.limit:
        return Outcome(link, "defines") if _new_names(link) else Outcome(link, "open", "work")
    worlds.meter.allow(2 * _WORK)
    sums = combinations(bench)
    if support := next(filter(None, (each.support() for each in sums)), None):
        return Outcome(link, "holds", support=support)
    worlds.meter.allow(_WORK)
    if support := _support(bench, cases) or (bounded(bench) if absorbs(link) else None):
        return Outcome(link, "holds", support=support)
    if evidence := Inquiry(bench, cases, sums).evidence():
        return Outcome(link, "suspect", evidence=evidence, case=evidence.case)
    return Outcome(link, "defines") if _new_names(link) else _unsettled(bench, cases)


def outcomes(links: Sequence[Link], worlds: Worlds) -> Iterator[Outcome]:
    """One slip gives one alarm, though it breaks the links on both sides of it."""
    blamed, held = set[Node](), list[Grounds]()
    for link, before in zip(links, [None, *links], strict=False):
        if before and before.parsed is not link.parsed:
            worlds.of.cache_clear()  # or the work left for a link would depend on the chains before it
        outcome = judge(link, worlds)
        if outcome.support and not link.exact:
            outcome = _settled(link, other_convention(Bench(link, worlds), outcome.support, held)) or outcome
            held += [outcome.support] if outcome.support else []
        if evidence := outcome.evidence:
            involved = {
                *evidence.case.relation.args,
                *(side for fact in evidence.case.premises for side in fact.body.args),
            }
            if not blamed.isdisjoint(involved):
                outcome = Outcome(link, "fails", "slip", case=outcome.case)
            blamed |= {side.tree for side in link.sides if side.readings and not is_head(side.tree)} | {
                evidence.culprit.tree
            }
        blamed |= {link.fault.side.tree} if link.fault and link.fault.side.readings else set()
        yield outcome
