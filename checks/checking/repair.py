"""Suggesting what a refuted formula was meant to be, or else the smallest change that makes it hold."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from checks.catalogue.likeness import similarity
from checks.checking.cases import Case
from checks.checking.recipes import STATEMENT, Recipe
from checks.language.guesses import is_read_in_part
from checks.language.mutations import corrections, settings
from checks.language.tokens import spelling
from checks.language.typecheck import SCALARS
from checks.options import Options
from checks.running.execute import execute
from checks.running.tasks import Outcome

if TYPE_CHECKING:
    from checks.checking.variations import Variations
    from checks.language.mutations import Mutation

# Limits on the work: repairs in a run, and for each the changes that are looked at and the full searches.
REPAIRS, CANDIDATES, SEARCHES = 4, 500, 6
# A formula less like ours than this says something else, and is no slip in copying it.
_ALIKE = 0.5
_SHARPENED = "best constant"


def _holds(variations: Variations, mutation: Mutation) -> bool:
    """Most candidates fall to a hasty search. One that does not is proved, or else searched in full."""
    case = variations.case(mutation) if variations.searches < SEARCHES else None
    verdict = case and variations.verdict(case)
    return verdict == "proved" or (case is not None and verdict == "supported" and variations.is_confirmed(case))


def _smallest(variations: Variations, symbols: frozenset[str]) -> Mutation | None:
    """A constant goes only as far as its best value. Each kind of change has its own allowance of searches."""
    others = corrections(variations.tree, symbols)[:CANDIDATES]
    if found := next((each for each in others if each.kind == "strictness" and _holds(variations, each)), None):
        return found
    for dial, stated, value in settings(variations.tree):
        if _holds(variations, dial(value)):
            slack = stated > 0 and value > 0 and variations.tree.op != "eq" and dial.scales(variations.tree)
            return replace(dial(variations.bracket(dial, stated, value)[1]), kind=_SHARPENED) if slack else dial(value)
    variations.searches = 0
    return next((each for each in others if each.kind != "strictness" and _holds(variations, each)), None)


@dataclass(frozen=True)
class Repair:
    """A task. Its outcome has the `formula` to put under `name` and its `verdict`, or nothing.

    The `intended` formulas are tried first: the old text's, and the one that the catalogue's proof arrives at.
    """

    recipe: Recipe
    name: str
    witness: str
    seed: int
    effort: str
    intended: tuple[str, ...] = ()

    def run(self) -> Outcome:
        from checks.checking.variations import Variations

        variations = Variations(self.recipe, self.name, self.seed, self.effort, [json.loads(self.witness)])
        for text in self.intended:
            if case := self.recipe.varied(self.name, text):
                proved = self.recipe.proves(case)
                if proved or variations.evidence(case).verdict == "supported":
                    return {"formula": text, "verdict": "proved" if proved else "supported", "sharpened": False}
        statement, notation = self.recipe.problem.statement, self.recipe.notation(self.name)
        symbols = {name for name in statement.free if name not in notation or notation[name].kind in SCALARS}
        bound = {name for part in variations.tree.walk() for name in part.bound}
        mutation = _smallest(variations, frozenset(symbols | bound))
        if mutation is None or (case := variations.case(mutation)) is None:
            return {}
        verdict = "proved" if self.recipe.proves(case) else "supported"
        return {"formula": variations.text(mutation), "verdict": verdict, "sharpened": mutation.kind == _SHARPENED}


def _suspect(case: Case) -> str | None:
    """The formula to change: one that differs from the catalogue's, in the conclusion if possible."""
    if case.claim is None or case.compiler is None:
        return STATEMENT
    used = [label for label in case.claim.labels if label in case.labels]
    changed = [label for label in case.changed if label in used]
    return next((label for label in changed or used if case.compiler.reading[label].latex), None)


def _intended(case: Case, name: str, earlier: Mapping[int, str]) -> tuple[str, ...]:
    found = (
        [earlier[id(case)]] if id(case) in earlier and name == (case.claim.label if case.claim else STATEMENT) else []
    )
    if case.compiler and (ours := case.compiler.own[name].latex):
        found += [ours] if similarity(spelling(ours), spelling(case.compiler.reading[name].latex)) > _ALIKE else []
    return tuple(found)


def suggest_repairs(
    groups: Sequence[Sequence[Case]], options: Options, earlier: Mapping[int, str] | None = None
) -> None:
    """Give each formula under suspicion one repair, on the first claim that it refutes. A quick run does without.

    `earlier` has, by the `id` of a case, the formula that held in its place before a change.
    """
    if options.effort == "quick":
        return
    pending: dict[tuple[int, str], tuple[Case, Repair]] = {}
    for k, cases in enumerate(groups):
        entries = {case.entry.id: case.entry for case in cases}
        for case in cases:
            if case.problem and case.entry.verdict == "refuted" and len(pending) < REPAIRS and (name := _suspect(case)):
                if case.source and is_read_in_part(case.source):
                    continue
                task = Repair(
                    Recipe.of(case, entries),
                    name,
                    json.dumps(case.entry.witness),
                    options.seed,
                    options.effort,
                    _intended(case, name, earlier or {}),
                )
                pending.setdefault((k, name if case.claim else case.entry.id), (case, task))
    for (case, task), outcome in zip(
        pending.values(), execute([task for _, task in pending.values()], options), strict=True
    ):
        if "formula" in outcome:
            case.entry.repair = {**outcome, "replaces": task.recipe.text(task.name)}
