"""The sentences that a change has touched, and that nothing has judged."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from difflib import SequenceMatcher

from checks.catalogue.clauses import Clause, clauses, written_words
from checks.catalogue.passages import Part, read_passage
from checks.checking.catalogued import finding, opening
from checks.checking.plan import Plan
from checks.documents.model import Formula
from checks.results import Finding

Key = tuple[object, ...]


def _cut(plan: Plan) -> tuple[list[Clause], set[Clause], set[Part]]:
    """Its clauses, those that a catalogue has read for their meaning, and the formulas that it has labels for."""
    if not plan.bound:
        return clauses(read_passage(plan.document, {})), set(), set()
    binding = plan.bound[0].binding
    return binding.wording.clauses, {*binding.wording.homes.values(), *binding.wording.unread}, binding.accounted


def _asserting(plan: Plan) -> set[int]:
    formulas: list[Formula] = [link.parsed.chain.formula for link in plan.links]
    return {*map(id, formulas), *(id(case.part.formula) for case in plan.cases if case.part)}


def _loose(clause: Clause, accounted: Collection[Part], asserting: Collection[int]) -> list[tuple[str, ...]]:
    """The formulas that no assertion or label stands for: definitions, hypotheses and terms."""
    parts = (part for part in clause.parts if part not in accounted and not part.directives)
    return [part.tokens for part in parts if id(part.formula) not in asserting]


def _senses(stretch: Sequence[tuple[Clause, Key]]) -> Counter[object]:
    words = (
        token.sense for clause, _ in stretch for token in clause.tokens if token.content or token.sense == "cue:if"
    )
    return Counter([*words, *(formula for _, (_, *formulas) in stretch for formula in formulas)])


def unjudged(before: Plan, after: Plan) -> Iterator[Finding]:
    """A rewording that keeps the senses of all its words, and its formulas, is harmless."""
    sides, read = [], set[Clause]()
    for plan in (before, after):
        (cut, known, accounted), asserting = _cut(plan), _asserting(plan)
        sides.append([(c, (tuple(written_words(c.items)), *_loose(c, accounted, asserting))) for c in cut])
        read |= known
    old, new = sides
    first, second = ([key for _, key in side] for side in sides)
    had, has = set(first), set(second)
    for _, a, b, c, d in SequenceMatcher(None, first, second, autojunk=False).get_opcodes():
        gone = [(clause, key) for clause, key in old[a:b] if key not in has and clause not in read]
        come = [(clause, key) for clause, key in new[c:d] if key not in had and clause not in read]
        if _senses(gone) == _senses(come):
            continue
        telling = {clause.sentence: clause for clause, key in reversed(come) if _senses([(clause, key)]) or gone}
        for clause in reversed(telling.values()):
            message = "this sentence is new or changed, and what it says could not be judged"
            yield finding(
                "unchecked", None, message, clause.place, formula=opening(clause), cause="its sentence has changed"
            )
        if not new[c:d] and new and gone:
            message = (
                f'a sentence before this one is gone, and what it said could not be judged: "{opening(gone[0][0])}"'
            )
            yield finding("unchecked", None, message, new[min(c, len(new) - 1)][0].place, cause="a sentence is gone")


def unasserted(before: Plan, after: Plan) -> Iterator[Part]:
    """The new relations that assert nothing, such as definitions and hypotheses."""
    known, asserting = {part.tokens for part in read_passage(before.document, {}).parts}, _asserting(after)
    for part in read_passage(after.document, {}).parts if not after.bound else ():
        if part.relation and not part.directives and part.tokens not in known and id(part.formula) not in asserting:
            yield part
