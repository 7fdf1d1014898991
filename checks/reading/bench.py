"""Testing a relation in the settings that its context allows."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import combinations, islice, product
from typing import TypeGuard

import numpy as np

from checks.language.facts import EQUATIONS, Fact, mentions, slot, slots
from checks.language.laws.formulas import rivals
from checks.language.scope import Scope
from checks.language.tree import RELATIONS, Node, node, num
from checks.reading import NEAR
from checks.reading.cases import Construal, Grounds, Worlds
from checks.reading.links import Link
from checks.reading.screen.compare import Gap, admitted, pushed
from checks.reading.screen.deck import Deal
from checks.reading.screen.symbols import FURTHER
from checks.reading.screen.world import INTEGRAL, JOINT, KINK, Drawn, NoValue
from checks.reading.setting import Setting, Types
from checks.reading.terms import letter
from checks.reading.traits import infer_types

HYPOTHESES = ("law", "mean", "variance", "lower", "upper", "trait")
_AUXILIARY = re.compile(r"any |weight \d|\S+ (?:class|\()")
_NEAR_PREMISES = 4
_SIGNED = ("abs", "sqrt", "sign", "pos", "min", "max", "norm", "sup", "inf")


def _is_special(fact: Fact, trees: Sequence[Node]) -> bool:
    """A symbol that was set to a number, and still stands on both sides, has become general again."""
    inner = fact.head.args[0] if fact.head.op == "pow" else fact.head
    numeric = fact.kind in EQUATIONS and inner.op == "sym" and not fact.body.free
    sides = trees[0].args if trees[0].op in RELATIONS else trees
    return numeric and all(inner.text in side.free for side in sides[:2])


def _is_named(met: object) -> TypeGuard[Drawn]:
    """Whether it is a number of the text's, and not a weight or a point that stands in for a law or an integral."""
    return isinstance(met, Drawn) and not _AUXILIARY.match(met.key[0])


def _pairings(left: Sequence[Node], right: Sequence[Node]) -> list[tuple[Node, Node]]:
    """Neighbouring sides mostly share their doubts, and an author settles them alike."""
    if len(left) == len(right) > 2:
        return list(zip(left, right, strict=True))
    return list(product(left, right))[:8]


class Bench:
    """For one link. `trouble` is why its plainest setting gave no value, if it gave none."""

    def __init__(self, link: Link, worlds: Worlds) -> None:
        self.link, self.worlds = link, worlds
        self.trouble: NoValue | None = None

    @cached_property
    def scope(self) -> Scope:
        """A theorem's conclusion is judged at the end of its proof."""
        return self.link.later if self.link.is_stated else self.link.scope

    @cached_property
    def _ahead(self) -> Scope:
        step = self.link.step
        return self.link.later.keeping(lambda fact: fact.step > step and not fact.derived).under(self.scope)

    @cached_property
    def _near(self) -> Scope:
        """Without what was said long ago, whose letters may have been used again since."""
        link = self.link
        return self.scope.keeping(
            lambda fact: (
                fact.step < 0
                or fact.step > link.step - NEAR
                or (fact.unit == link.unit and link.sentence.unit is not None)
            )
        )

    @cached_property
    def _lasting(self) -> Scope:
        """What is near, with the laws and functions of the rest, which seldom change. A law hides a definition."""
        facts = (fact for found in self.scope.about.values() for fact in found)
        lawful = {slot(fact.head).rstrip("_") for fact in facts if fact.kind == "law"}
        kept = self.scope.keeping(lambda fact: fact.kind == "law" or fact.head.op == "apply" or self._near.has(fact))
        return kept.keeping(lambda fact: fact.kind != "definition" or slot(fact.head).rstrip("_") not in lawful)

    def typing(self, trees: Sequence[Node], scope: Scope | None, *, declared: bool = True) -> Types:
        """What the trees show, with the definitions and laws that they rest on in the context."""
        section = self.link.section
        facts = scope.bearing(mentions(*trees), ("definition", "value", "law")) if scope else ()
        stated = [node("sim" if fact.kind == "law" else "eq", fact.head, fact.body) for fact in facts]
        local = infer_types([*trees, *stated], section.declared if declared else replace(section.declared, sides={}))
        # A matrix that the section transposes is not symmetric here either.
        plain = {name for name, shape in section.types.shapes.items() if shape.columns}
        traits = {name: found for name, found in local.traits.items() if name not in plain}
        return replace(local, traits={**section.types.traits, **traits}, guessed=local.guessed | section.types.guessed)

    def types(self) -> Iterator[Types]:
        """Those of the section, then those that the link's own neighbourhood shows: a letter may have two uses."""
        relations, tried = self.link.parsed.relations, [self.link.section.types.shapes]
        if self.link.sentence.aside:  # each row of a table has a variable of its own
            yield self.typing(relations, self._near, declared=False)
            return
        yield self.link.section.types
        for scope, declared in ((self.scope, True), (self._near, False), (None, False)):
            local = self.typing(relations, scope, declared=declared)
            used = {*local.shapes, *(name for tree in relations for name in slots(tree))}
            if not any(all(shapes.get(name) == local.shapes.get(name) for name in used) for shapes in tried):
                tried.append(local.shapes)
                yield local

    def settings(self, trees: Sequence[Node], types: Types, *, far: bool = True) -> Iterator[Setting]:
        """With more and more of the context. An inequality has room to spare, so it may not draw on what is `far`."""
        named, all_, given = mentions(*trees), (*HYPOTHESES, *EQUATIONS), list[tuple[Fact, ...]]()
        ladder = [
            lambda: self._near.bearing(named, HYPOTHESES),
            lambda: self._near.bearing(named, (*HYPOTHESES, "definition")),
            lambda: self._near.bearing(named, all_),
            lambda: self._lasting.bearing(named, (*HYPOTHESES, "definition")),
            lambda: self._near.bearing(named, ("trait",)),
            lambda: self.scope.bearing(named, (*HYPOTHESES, "definition")),
            lambda: self.scope.bearing(named, all_),
            lambda: self.scope.bearing(named, all_, first=True),
            lambda: self._ahead.bearing(named, all_),
        ]
        for step in ladder[: None if far else 5]:
            if (facts := tuple(fact for fact in step() if not _is_special(fact, trees))) not in given:
                given.append(facts)
                yield Setting(types, facts)

    def outlines(self, trees: Sequence[Node], types: Types) -> Iterator[Setting]:
        """With the definitions of arrays and functions and the near ones of numbers, without those, and without any."""
        facts = self.scope.bearing(mentions(*trees), (*HYPOTHESES, "definition"))
        numbers = {
            f for f in facts if f.kind == "definition" and f.head.op == "sym" and slot(f.head) not in types.shapes
        }
        numbers -= {fact for fact in numbers if fact.is_guessed}
        far = {fact for fact in facts if not self._near.has(fact)}
        special = {fact for fact in facts if _is_special(fact, trees)}
        choices = (tuple(f for f in facts if f not in special | left_out) for left_out in (numbers & far, numbers, far))
        return (Setting(types, kept) for kept in dict.fromkeys(choices))

    def definitions(self, relation: Node) -> tuple[Fact, ...]:
        return self.scope.bearing(mentions(relation), ("definition",))

    def problems(self, names: frozenset[str]) -> list[Fact]:
        """The latest optimisation problems whose solutions may be among these symbols."""
        about = self.scope.about
        posed = [fact for stem in sorted(set(map(letter, names))) for fact in about.get(stem, ())]
        solved = [fact for name in sorted(names) for fact in about.get(name, ())[-1:]]
        return [fact for fact in posed if fact.kind == "problem"][-3:] + [
            fact for fact in solved if fact.kind == "definition" and fact.body.op in ("argmin", "argmax")
        ]

    @cached_property
    def earlier(self) -> list[Fact]:
        """The relations in force: those that its sentence refers to, and then the latest."""
        cited = [fact for fact in self.scope.relations if not set(fact.labels).isdisjoint(self.link.sentence.cited)]
        return list(dict.fromkeys([*cited, *reversed(self.scope.relations)]))

    def pairs(self, left: Sequence[Node], right: Sequence[Node]) -> Iterator[tuple[Node, Node, Fact | None]]:
        yield from ((a, b, None) for a, b in _pairings(left, right))
        for fact in self.restatements(left[0]):
            yield from ((fact.body, b, fact) for b in right[:2])
        for fact in self.restatements(right[0]):
            yield from ((a, fact.body, fact) for a in left[:2])

    def restatements(self, head: Node) -> list[Fact]:
        return [fact for fact in self.scope.equations(head) if fact.head == head][:5]

    def cases(self, op: str, left: Sequence[Node], right: Sequence[Node]) -> Iterator[Construal]:
        for types in self.types():
            for a, b, fact in self.pairs(left, right):
                for setting in self.settings((a, b), types, far=op == "eq"):
                    yield from self._variants(Construal(node(op, a, b), setting, fact))

    def _variants(self, case: Construal) -> Iterator[Construal]:
        try:
            seen = self.worlds.gap(case, self.worlds.first).seen
        except NoValue as error:
            self.trouble = self.trouble or error
            return
        yield case
        if JOINT in seen and self.link.independent:
            yield replace(case, setting=replace(case.setting, independent=True))
        for fact in (fact for fact in case.setting.facts if fact.kind == "law" and fact in seen):
            for words, law in rivals(fact.body):
                rival = replace(fact.guessed(), body=law, text=rf"\text{{the law is meant with {words}}}")
                facts = tuple(rival if each is fact else each for each in case.setting.facts)
                yield replace(case, setting=replace(case.setting, facts=facts))
        if INTEGRAL in seen:
            yield replace(case, setting=replace(case.setting, formal=True))

    def premises(self, relation: Node) -> list[Fact]:
        """The relations said last that share symbols with this one, and those that its sentence refers to."""
        named = slots(relation)
        return [fact for fact in self.earlier if slots(fact.body) & named][:_NEAR_PREMISES]

    @cached_property
    def following(self) -> list[Construal]:
        """The cases in which one or two earlier relations are tight."""
        op, left, right = self.link.compared
        relation, found = node(op, left[0], right[0]), list[Construal]()
        premises = [fact for fact in self.premises(relation) if op != "eq" or fact.body.op == "eq"]
        premises = [
            fact
            for fact in premises
            if len(slots(fact.body)) > 1 or not all(slots(fact.body) <= slots(side) for side in relation.args)
        ]
        for chosen in (*((fact,) for fact in premises), *combinations(premises[:3], 2)):
            trees = [relation, *(fact.body for fact in chosen)]
            for types in self._typings(tuple(trees[1:])):
                cases = [
                    Construal(relation, setting, premises=chosen) for setting in islice(self.settings(trees, types), 3)
                ]
                if (fitting := [(case, self._may_follow(case)) for case in cases])[0][1] is not None:
                    found += [case for case, may in fitting if may]
                    break
        return found

    def _typings(self, premises: Sequence[Node]) -> Iterator[Types]:
        yield self.link.section.types
        yield self.typing([*self.link.parsed.relations, *premises], None, declared=False)

    def met(self, case: Construal) -> list[set[object]]:
        """What each side meets. Raises NoValue."""
        world = self.worlds.of(case.setting, self.worlds.first, ())
        assert world is not None
        return [world.measure(side)[1] for side in case.relation.args]

    def drawn(self, case: Construal) -> list[set[str]]:
        """For each side, the names of the numbers that it rests on."""
        return [
            {each.key[0].removesuffix("'1").removesuffix("''2") for each in seen if _is_named(each)}
            for seen in self.met(case)
        ]

    def is_tied(self, names: set[str]) -> bool:
        """Whether the section has an equation or a word that may tie one of these symbols to the others."""
        section = self.link.section
        others = (each for found in section.chains.values() for each in found if each is not self.link.parsed)
        sides = (side for each in others for tree in each.relations if tree.op == "eq" for side in tree.args)
        special = any(
            name in section.types.shapes or name.startswith((r"\wide", r"\overline")) or "*" in name for name in names
        )
        return special or any(
            size < 8 and names & side.free for side in sides for size in [len(list(side.walk()))] if side.op != "apply"
        )

    def _may_follow(self, case: Construal) -> bool | None:
        """Whatever only one side rests on has to be tied by a premise, and no premise may bring in much else.

        None if they have no values.
        """
        with suppress(NoValue):
            left, right = self.drawn(case)
            tied = [self.drawn(Construal(fact.body, case.setting)) for fact in case.premises]
            whole = [a | b for a, b in tied]
            covered = len((left ^ right).difference(*whole)) <= (len(tied) == 1)
            needless = len(tied) > 1 and any(
                (left ^ right) <= each and len(a ^ b) > 1 + len(left ^ right)
                for each, (a, b) in zip(whole, tied, strict=True)
            )
            foreign = (
                set().union(*(a ^ b for a, b in tied))
                - left
                - right
                - (set.intersection(*whole) if len(tied) > 1 else set())
            )
            return (
                covered
                and not needless
                and len(foreign) <= (len(tied) == 1)
                and all(each & (left | right) for each in whole)
            )
        return None

    def conditions(self, relation: Node, *, derived: bool = False) -> list[Fact]:
        named = slots(relation)
        found = [
            fact for fact in self.scope.relations if fact.body.op != "eq" and (derived or fact.kind == "condition")
        ]
        return [fact for fact in found if slots(fact.body) & named][-6:]

    def fails(self, case: Construal) -> Gap | None:
        """The sides, if they differ on nearly all ordinary instances."""
        with suppress(NoValue):
            found = self.worlds.gap(case, self.worlds.first)
            if found.valid.sum() >= 3 and found.tied[found.valid].mean() < 0.25:
                return found
        return None

    def agrees(self, case: Construal) -> Grounds | None:
        """Whether the sides are equal on two batches, where the conditions hold."""
        count, seen = 0, set[object]()
        with suppress(NoValue):
            for deal in (self.worlds.first, self.worlds.second):
                found = self.worlds.gap(case, deal)
                if found.valid.sum() < 2 and not case.premises:
                    found = self.worlds.gap(case, deal := deal._replace(size=60, spread=1.2))
                valid = found.valid
                if KINK in found.seen and not found.tied[valid].all():
                    valid = valid & self._admitted(case, deal, self.conditions(case.relation))
                if not found.tied[valid].all() or (valid.sum() < 2 and not count):
                    return None
                # Two chances that both vanish here have not been compared, nor has a bound with what it bounds.
                idle = (KINK in found.seen or case.relation.op != "eq") and not found.against_zero
                blank = (np.abs(found.left) < 1e-14).all(axis=(-2, -1)) & idle
                count, seen = count + int((valid & ~blank).sum()), seen | found.seen
            return Grounds(case, seen, count) if count >= 3 and not self._is_accident(case) else None
        return None

    def needs_signs(self, case: Construal) -> bool:
        """Whether sides that agree differ once their symbols may be negative."""
        with suppress(NoValue):
            if not case.premises and any(part.op in _SIGNED for part in case.relation.walk()):
                return bool((self.slacks(case, self.worlds.signed._replace(size=10), ()) < 0).any())
        return False

    def _is_accident(self, case: Construal) -> bool:
        """Sides that rest on whole numbers alone have been compared only twice, and may differ at larger ones."""
        found = self.worlds.gap(case, self.worlds.first)
        if case.premises or np.ptp(found.left, axis=0).any() or not case.relation.free:
            return False
        with suppress(NoValue):
            others = (self.worlds.gap(case, self.worlds.first._replace(turn=FURTHER + k, size=2)) for k in (1, 2))
            return any(not each.tied[each.valid].all() for each in others)
        return False

    def _admitted(self, case: Construal, deal: Deal, conditions: Sequence[Fact]) -> np.ndarray:
        world = self.worlds.of(case.setting, deal, ())
        assert world is not None
        return admitted(world, [fact.body for fact in conditions])

    def slacks(self, case: Construal, deal: Deal, conditions: Sequence[Fact]) -> np.ndarray:
        """Those of the instances that meet the conditions and have values."""
        slack = self.worlds.gap(replace(case, premises=()), deal).slack(case.relation.op)
        return slack[np.isfinite(slack) & self._admitted(case, deal, conditions)]

    def bounds(self, case: Construal, conditions: Sequence[Fact], *, thorough: bool = True) -> Grounds | None:
        """Whether an inequality holds on every batch, and after a descent."""
        count, worlds = 0, self.worlds
        with suppress(NoValue):
            for deal in (worlds.first, worlds.second, worlds.wide):
                slack = self.slacks(case, deal, conditions)
                if (slack < 0).any():
                    return None
                count += len(slack)
            world = worlds.of(case.setting, worlds.wide._replace(size=12), ())
            bodies = [fact.body for fact in conditions]
            first = worlds.gap(replace(case, premises=()), worlds.first)
            vanishes = first.valid.any() and not (np.abs(first.left) + np.abs(first.right) > 1e-14).any()
            if vanishes and not first.against_zero:
                return None
            if count < 12 or (thorough and world and pushed(world, case.relation, bodies) < 0):
                return None
            positive = bool((self.slacks(case, worlds.signed, conditions) < 0).any())
            return Grounds(case, first.seen, count, positive, conditions)
        return None

    def _is_collapsed(self, case: Construal) -> bool:
        """Whether the premises were met only where both sides of an equation vanish. Raises NoValue."""
        equations = (case.relation, *(fact.body for fact in case.premises))
        for equation in (each for each in equations if each.op == "eq" and num(0) not in each.args):
            found = self.worlds.gap(replace(case, relation=equation), self.worlds.first)
            if (np.abs(found.left[found.valid]) < 1e-7).all():
                return True
        return False

    def follows(self, case: Construal) -> Grounds | None:
        """Whether it is tight where its premises are, and, for an inequality, holds where they hold."""
        with suppress(NoValue):
            loose = [self.worlds.gap(Construal(fact.body, case.setting), self.worlds.first) for fact in case.premises]
            if any(each.tied[each.valid].all() for each in loose) or not (tight := self.agrees(case)):
                return None
            if self._is_collapsed(case):
                return None
            orders = [fact for fact in case.premises if fact.body.op != "eq"]
            if case.relation.op == "eq" or not orders:
                return tight
            if len(orders) == len(case.premises):
                slack = np.concatenate(
                    [self.slacks(case, deal, orders) for deal in (self.worlds.first, self.worlds.wide)]
                )
                return tight if len(slack) > 2 and (slack >= 0).all() else None
        return None
