"""From the steps of a claim's proof, as a catalogue writes them, to those that the prover takes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from checks.catalogue.claims import Claim, Define, Scope, Show, Take, Use, labels_in
from checks.language.prose import unplaced
from checks.language.tokens import canonical
from checks.language.tree import Node, sym
from checks.proof.steps import Abbreviation, ChosenConstant, Lemma, LemmaInstance, Premise, Step

if TYPE_CHECKING:
    from checks.catalogue.compile import Compiler


def proof_steps(compiler: Compiler, claim: Claim, skipped: tuple[type[Exception], ...]) -> tuple[Step, ...]:
    """A step that raises one of the `skipped` errors is left out: the proof may do without it."""
    scope = claim.context

    def term(template: str) -> Node:
        return compiler.closed(compiler.filled(template, scope), scope)

    def compiled(step: Claim | Use | Show | Take) -> Step:
        if isinstance(step, Show):
            return Lemma(term(step.formula), tuple(readable(step.by)))
        if isinstance(step, Take):
            return ChosenConstant(canonical(step.constant), term(step.value))
        step = Use(step) if isinstance(step, Claim) else step
        values = {canonical(name): term(value) for name, value in step.values.items()}
        if isinstance(step.source, Show):
            return LemmaInstance(term(step.source.formula), values)
        source = compiler.statement(step.source)
        source = replace(source, conclusion=unplaced(source.conclusion))
        defined = sorted(source.free & set(compiler.meanings(scope).definitions) - set(values))
        values = {name: compiler.closed(sym(name), scope) for name in defined} | values
        return Premise(step.source.id, source, values, step.restated)

    def readable(steps: Sequence[Claim | Use | Show | Take]) -> Iterator[Step]:
        for step in steps:
            with suppress(*skipped):
                yield compiled(step)

    return (*readable(claim.proof or ()), *_abbreviations(compiler, scope))


def _abbreviations(compiler: Compiler, scope: Scope) -> Iterator[Abbreviation]:
    """A definition is the author's if it is one of the document's formulas, as it stands."""
    quoted = {
        compiler.name(each, owner)
        for owner in scope.lineage()
        for each in (Define(entry) if isinstance(entry, str) else entry for entry in owner.define)
        if labels_in(each) and not each.parameters
    }
    for name, fact in compiler.meanings(scope).definitions.items():
        if isinstance(fact.origin.place, frozenset):
            yield Abbreviation(name, fact.body, name in quoted)
