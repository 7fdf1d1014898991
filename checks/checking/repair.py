"""Suggesting the smallest change that makes a refuted formula hold."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from checks.checking.cases import Case
from checks.checking.recipes import STATEMENT, Recipe
from checks.language.mutations import corrections, numbers, numeral, value_of
from checks.language.tokens import tokenize
from checks.language.typecheck import SCALARS
from checks.options import Options
from checks.running.execute import execute
from checks.running.tasks import Outcome

if TYPE_CHECKING:
    from checks.checking.variations import Variations
    from checks.language.mutations import Mutation

# Limits on the work: repairs in a run, and for each the changes that are looked at and those that are searched.
REPAIRS, CANDIDATES, SEARCHES = 4, 500, 14


def _sharpest(variations: Variations, mutation: Mutation) -> Mutation:
    """A constant need move only as far as its best value."""
    stated = {site.path: value for site, value in numbers(variations.tree) if site.role == "term"}.get(mutation.path)
    holds = value_of(mutation.new)
    if not stated or not holds or variations.tree.op == "eq":
        return mutation
    return replace(mutation, new=numeral(variations.bracket(mutation.path, stated, holds)[1]))


@dataclass(frozen=True)
class Repair:
    """A task. Its outcome has the `formula` to put under `name` and its `verdict`, or nothing."""

    recipe: Recipe
    name: str
    witness: str
    seed: int
    effort: str

    def run(self) -> Outcome:
        from checks.checking.variations import Variations

        variations = Variations(self.recipe, self.name, self.seed, self.effort, [json.loads(self.witness)])
        statement, notation = self.recipe.problem.statement, self.recipe.notation(self.name)
        symbols = {name for name in statement.free if name not in notation or notation[name].kind in SCALARS}
        bound = {name for part in variations.tree.walk() for name in part.bound}
        for mutation in corrections(variations.tree, frozenset(symbols | bound))[:CANDIDATES]:
            if variations.searches >= SEARCHES:
                break
            if (case := variations.case(mutation)) and variations.evidence(case).verdict == "supported":
                mutation = _sharpest(variations, mutation)
                proved = self.recipe.proves(variations.case(mutation) or case)
                return {"formula": variations.text(mutation), "verdict": "proved" if proved else "supported"}
        return {}


def _suspect(case: Case) -> str | None:
    """The formula to change: one that differs from the catalogue's, in the conclusion if possible."""
    if case.claim is None or case.compiler is None:
        return STATEMENT
    reading, own = case.compiler.reading, case.compiler.own
    used = [label for label in case.claim.labels if label in case.labels]
    changed = [
        label
        for label in used
        if [token.text for token in tokenize(reading[label].latex)] != [t.text for t in tokenize(own[label].latex)]
        or reading[label].properties != own[label].properties
    ]
    return next((label for label in changed or used if reading[label].latex), None)


def suggest_repairs(groups: Sequence[Sequence[Case]], options: Options) -> None:
    """Give each formula under suspicion one repair, on the first claim that it refutes. A quick run does without."""
    if options.effort == "quick":
        return
    pending: dict[tuple[int, str], tuple[Case, Repair]] = {}
    for k, cases in enumerate(groups):
        entries = {case.entry.id: case.entry for case in cases}
        for case in cases:
            if case.entry.verdict == "refuted" and len(pending) < REPAIRS and (name := _suspect(case)):
                task = Repair(
                    Recipe.of(case, entries), name, json.dumps(case.entry.witness), options.seed, options.effort
                )
                pending.setdefault((k, name if case.claim else case.entry.id), (case, task))
    for (case, task), outcome in zip(
        pending.values(), execute([task for _, task in pending.values()], options), strict=True
    ):
        if "formula" in outcome:
            case.entry.repair = {**outcome, "replaces": task.recipe.text(task.name)}
