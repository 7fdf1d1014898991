"""What shows that a link which fails is a slip, and not context that we missed."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from checks.language.facts import Fact, slots
from checks.language.tree import MIRRORED, PROPOSITIONS, node, num, size, unordered
from checks.reading.bench import Bench
from checks.reading.cases import Construal, Grounds, Suspicion
from checks.reading.combining import Combiner
from checks.reading.learning import is_head
from checks.reading.link import place_of
from checks.reading.mending import Mender, letters
from checks.reading.rates import outgrowth
from checks.reading.relations import LAW_SIGNS
from checks.reading.screen.world import JOINT, ROUGH, STAND_IN, TABLE, NoValue
from checks.reading.shortfall import is_opposite, shortfall

_OF_LAWS = ("expect", "var", "pdf", "apply", "density", "limit")
_WORK, _ROUNDING = 14_000, 0.05


def _is_guided(found: set[object]) -> bool:
    return any(isinstance(each, Fact) and each.is_guessed for each in found)


def _under(case: Construal, old: Fact, law: Fact) -> Construal:
    facts = tuple(law if fact is old else fact for fact in case.setting.facts)
    return replace(case, setting=replace(case.setting, facts=facts))


def other_convention(bench: Bench, support: Grounds, earlier: Sequence[Grounds]) -> Suspicion | None:
    """The link holds only if its law is meant in one way, and two links before it only if it is meant in another."""
    for law in (fact for fact in support.case.setting.facts if fact.kind == "law" and fact in support.seen):
        rivals = [
            (each.case, fact)
            for each in earlier
            for fact in each.case.setting.facts
            if fact.kind == "law"
            and fact in each.seen
            and (fact.origin.place, fact.head) == (law.origin.place, law.head)
            and fact.body != law.body
        ]
        bound = [fact for case, fact in rivals if bench.fails(_under(case, fact, law))]
        if len(bound) > 1 and bench.fails(case := _under(support.case, law, bound[0])):
            reason = "it holds under another convention for this law than the formulas before it follow"
            return Suspicion("law", case, bench.link.sides[1], reason=reason)
    return None


class Inquiry:
    """Into a link that fails in all these `cases`."""

    def __init__(self, bench: Bench, cases: Sequence[Construal], sums: Sequence[Combiner]) -> None:
        self.bench, self.link, self.worlds, self.sums = bench, bench.link, bench.worlds, sums
        rows = [case for case in bench.following if self.link.step - case.premises[0].step <= 4]
        rows = [case for case in rows if self.link.draws_on(case.premises[0])]
        rows = [
            case
            for case in rows
            if not (self.link.is_case and case.premises[0].step < self.link.step and is_head(case.relation.args[0]))
        ]
        # Taking arrays for numbers makes for coincidences.
        named = frozenset().union(*(slots(side.tree) for side in self.link.sides))
        arrays = [not named.isdisjoint(case.setting.types.shapes) for case in cases]
        typed = [case for case, has in zip(cases, arrays, strict=True) if has or not any(arrays)]
        self.cases = list(filter(self._is_usable, [*typed, *rows]))

    def evidence(self) -> Suspicion | None:
        if any(side.is_doubtful or side.tree.op in PROPOSITIONS for side in self.link.sides):
            return None
        # Bounds that differ may have one limit.
        in_the_limit = self.link.sign != "eq" and any(side.tree.op == "limit" for side in self.link.sides)
        if in_the_limit or self._changes_parameters():
            return None
        mender = Mender(self.bench, self.cases)
        equal = (mender.repair, self._neighbours, self._repetition, mender.misfit, self._closed, mender.stray)
        ordered = (
            self._reversal,
            mender.repair,
            partial(shortfall, self.link, self.sums),
            mender.misfit,
            partial(outgrowth, self.bench),
        )
        for kind in equal if self.link.compared[0] == "eq" else ordered:
            self.worlds.meter.allow(_WORK)
            with suppress(NoValue):
                if found := kind():
                    return found
        return None

    def _changes_parameters(self) -> bool:
        """Whether a function is given anew in a symbol that is defined through its old parameter."""
        head, scope = self.link.parsed.sides[0].readings[:1], self.link.scope
        if self.link.k or not head or head[0].op != "apply":
            return False
        pairs = (pair for fact in scope.equations(head[0]) for pair in zip(fact.head.args, head[0].args, strict=False))
        return any(old.free & fact.body.free for old, new in pairs if old != new for fact in scope.equations(new))

    def _is_usable(self, case: Construal) -> bool:
        """Zeros and ones make for coincidences, and two equations for one quantity may speak of two situations."""
        link, fact = self.link, case.restated
        special = [each for each in case.setting.facts if each.kind == "definition" and each.body in (num(0), num(1))]
        if any(each.step != link.step or link.sign not in LAW_SIGNS for each in special):
            return False
        if fact is None:
            # A symbol that is given anew is compared as restated, if at all. Beside an expression, it is a mere name.
            heads = case.relation.args[: 1 if self.link.k == 0 else 0]
            given = (each for each in case.setting.facts if each.kind in ("definition", "value"))
            return case.relation.op != "eq" or not any(each.head in heads for each in given)
        ops = {side.op for side in case.relation.args}
        in_cases = any(part.op == "cases" for part in case.relation.walk()) and ops != {"cases"}
        numbers = ops == {"num"} or (not case.relation.free and link.sides[0].tree.op == "sym" and size(fact.body) < 4)
        if numbers or in_cases or (link.is_stated and not fact.body.free and len(link.relation.free) > 3):
            return False
        just_before = link.step - fact.step <= 3 and place_of(fact) < link.place
        near = fact.unit == link.unit and (link.is_stated or just_before)
        return near and fact.is_stated and (link.is_stated or not link.is_case) and link.draws_on(fact)

    def _neighbours(self) -> Suspicion | None:
        """The sides before and after one side agree with each other, and it has no symbol that they lack."""
        sides, signs, k = self.link.parsed.sides, self.link.parsed.signs, self.link.k
        if signs[k : k + 2] != ("eq", "eq") or not sides[k + 2].readings:
            return None
        before, middle, after = sides[k : k + 3]
        cases = self.bench.cases("eq", before.readings[:1], after.readings[:1])
        support = next(filter(None, (self.bench.agrees(case) for case in cases if not case.restated)), None)
        if not support or unordered(before.tree) == unordered(after.tree) or _is_guided(support.seen):
            return None
        failing = [replace(support.case, relation=node("eq", before.tree, tree)) for tree in middle.readings]
        if any(map(self.bench.agrees, self.bench.cases("eq", middle.readings, after.readings))):
            return None
        for found in map(self.bench.fails, failing):
            if not found or STAND_IN in found.seen or not letters(found.seen) <= letters(support.seen):
                return None
        return Suspicion("neighbours", failing[0], middle)

    def _repetition(self) -> Suspicion | None:
        """One display of a theorem gives one symbol two values, under no condition."""
        link, (left, right) = self.link, self.link.sides
        if link.k or left.tree.op != "sym" or not link.is_stated or link.is_case or " or " in link.sentence.text:
            return None
        for fact in link.scope.about.get(left.tree, ()):
            setting = next(self.bench.settings((fact.body, right.tree), link.section.types))
            case = Construal(node("eq", fact.body, right.tree), setting, fact)
            if fact.step == link.step and self.bench.fails(case) and set.intersection(*self.bench.drawn(case)):
                return Suspicion("twice", case, left, other=fact)
        return None

    def _closed(self) -> Suspicion | None:
        """No context could tie it: a stated law gives one side, or both rest on the same free symbols."""
        link = self.link
        if any(part.op in ("indicator", "sign") for part in link.relation.walk()):
            return None
        if link.is_case or link.is_probable or link.sign != "eq" or any(len(side.readings) > 1 for side in link.sides):
            return None
        for case in (case for case in self.cases if not (case.premises or case.restated or case.setting.formal)):
            found = self.bench.fails(case)
            if not found or found.tied.any() or not {STAND_IN, TABLE, ROUGH, JOINT}.isdisjoint(found.seen):
                continue
            if link.sides[0].tree.op in ("apply", "density") and not (link.is_stated or link.sentence.aside):
                continue  # a proof may borrow the name of a density for another
            left, right = (letters(each) for each in self.bench.met(case))
            laws = [each for each in found.seen if isinstance(each, Fact) and each.kind == "law"]
            lawful = any(
                law.unit == link.unit and law.is_stated and law.body.args[:1] != (node("centre", law.head),)
                for law in laws
            )
            if (
                (lawful or link.sides[0].tree.op == "pdf")
                and link.sides[0].tree.op in _OF_LAWS
                and link.sides[1].tree.op != "expect"
                and (right or link.sides[1].tree.text == "inf")
                and right <= left
            ):
                return Suspicion("law", case, link.sides[1])
            if link.k and not case.relation.free and np.abs(found.margins).min() > _ROUNDING:
                return Suspicion("free", case, link.sides[1], reason="the sides are two different numbers")
            if link.k and left == right and sum(map(size, case.relation.args)) > 14 and not self.bench.is_tied(left):
                return Suspicion("free", case, link.sides[1])
        return None

    def _reversal(self) -> Suspicion | None:
        """The inequality holds the other way round, and not by an accident of our instances."""
        if self.link.is_case and any("approx" in chain.signs for chain in self.link.sentence.chains):
            return None
        least = 8 if self.link.parsed.chain.formula.display else 12
        for case in (case for case in self.cases if sum(map(size, case.relation.args)) >= least):
            if is_opposite(case.relation, self.link):
                continue
            flipped = replace(case, relation=replace(case.relation, op=MIRRORED[case.relation.op]))
            support = self.bench.follows(flipped) if case.premises and case.premises[0].body.op != "eq" else None
            # A premise may have been multiplied by a function whose sign we have only guessed.
            if support and STAND_IN not in support.seen and not any(n.endswith("()") for n in letters(support.seen)):
                return Suspicion("reversed", case, self.link.sides[1], other=case.premises[0])
            if not case.premises and self.bench.fails(case):
                # Where one side has a number that the other lacks, the context may well tie it.
                left, right = self.bench.drawn(case)
                support = (
                    self.bench.bounds(flipped, self.bench.conditions(case.relation))
                    if left == right or num(0) in case.relation.args
                    else None
                )
                if support and not (
                    support.positive and (self.link.is_case or sum(map(size, case.relation.args)) < 16)
                ):
                    return Suspicion("reversed", case, self.link.sides[1])
        return None
