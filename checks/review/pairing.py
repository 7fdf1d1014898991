"""Pairing the assertions of two texts, across edits, moves and rewrites."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from checks.catalogue.likeness import similarity
from checks.checking.cases import Case
from checks.checking.notes import Judged
from checks.checking.plan import Plan
from checks.documents.model import Place
from checks.language.tokens import spelling
from checks.reading.footprint import footprint
from checks.reading.links import Link
from checks.results import Finding

# How alike two formulas have to be: where one stands in the other's place, and anywhere.
_IN_PLACE, _ANYWHERE = 0.3, 0.6


@dataclass(eq=False)
class Assertion:
    """A case, or a link with what became of it once it is `judged`. Proofreading may have found a `misprint` in it."""

    case: Case | None = None
    link: Link | None = None
    judged: Judged | None = None
    misprint: Finding | None = None

    @property
    def name(self) -> str:
        """That of a catalogue's claim."""
        return self.case.claim.id if self.case and self.case.claim else ""

    @property
    def text(self) -> str:
        return " ".join((self.link.text if self.link else self.case.entry.formula if self.case else "").split())

    @cached_property
    def tokens(self) -> tuple[str, ...]:
        return spelling(self.text.rstrip(" .,;"))

    @cached_property
    def meaning(self) -> object:
        """It changes with the formula, and with whatever the formula is judged under."""
        if self.link:
            return footprint(self.link)
        problem = self.case and self.case.problem
        return problem and (problem.statement.conclusion, problem.statement.hypotheses)


def _misprint(link: Link, findings: Sequence[Finding]) -> Finding | None:
    """One in its right side, or in the first side of its chain."""
    chain = link.parsed.chain
    first, last = (chain.formula.locate(k) for k in (chain.spans[link.k][bool(link.k)], chain.spans[link.k + 1][1]))
    suspects = (each for each in findings if each.kind == "suspect")
    return next((each for each in suspects if first <= Place(each.file, each.line, each.column) <= last), None)


def assertions(plan: Plan) -> list[Assertion]:
    return [
        *(Assertion(case) for case in plan.cases),
        *(Assertion(link=link, misprint=_misprint(link, plan.findings)) for link in plan.links),
    ]


def _likeliest(
    old: Sequence[Assertion], new: Sequence[Assertion], least: float, pairs: dict[Assertion, Assertion]
) -> None:
    """Of equally alike formulas, those in the same position go together."""
    taken = set(pairs.values())
    old, new = [each for each in old if each not in taken], [each for each in new if each not in pairs]
    scored = [
        (-alike, abs(j - k), j, k)
        for j, before in enumerate(old)
        for k, after in enumerate(new)
        if not (before.name and after.name) and (alike := similarity(before.tokens, after.tokens)) >= least
    ]
    for _, _, j, k in sorted(scored):
        if old[j] not in taken and new[k] not in pairs:
            pairs[new[k]] = old[j]
            taken.add(old[j])


def counterparts(old: Sequence[Assertion], new: Sequence[Assertion]) -> dict[Assertion, Assertion]:
    """The old assertion for each new one that has any. A catalogue's claims go by name, the rest by order and text."""
    named = {each.name: each for each in old if each.name}
    pairs = {each: named[each.name] for each in new if each.name in named}
    taken = set(pairs.values())
    old, new = [each for each in old if each not in taken], [each for each in new if each not in pairs]
    first, second = ([each.tokens for each in side] for side in (old, new))
    blocks = SequenceMatcher(None, first, second, autojunk=False).get_opcodes()
    for kind, a, b, c, d in blocks:
        pairs |= zip(new[c:d], old[a:b], strict=True) if kind == "equal" else {}
    _likeliest(old, new, 1, pairs)
    for _, a, b, c, d in blocks:
        _likeliest(old[a:b], new[c:d], 0 if b - a == d - c <= 2 else _IN_PLACE, pairs)
    _likeliest(old, new, _ANYWHERE, pairs)
    return pairs
