"""What shows that a link which fails is a slip, and not context that we missed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from checks.language.tree import MIRRORED, Node, node, num
from checks.reading.bench import Bench, Case
from checks.reading.facts import Fact, slot, slots
from checks.reading.learning import is_head
from checks.reading.relations import Side
from checks.reading.screen.compare import Gap
from checks.reading.screen.world import ROUGH, STAND_IN, Unknown
from checks.reading.slips import KINDS, Change, changes

_WORK = 14_000
_WEAK = ("factor", "term", "symbol")


@dataclass(frozen=True)
class Evidence:
    """`case` is where the link fails. `culprit` is the side that seems wrong, and `change` mends it."""

    kind: str
    case: Case
    culprit: Side
    change: Change | None = None
    other: Fact | None = None


def size(tree: Node) -> int:
    return sum(1 for part in tree.walk() if part.op not in ("tuple", "and"))


def _sorted(tree: Node) -> str:
    """The same for terms that differ only in the order of their parts."""
    parts = [_sorted(arg) for arg in tree.args]
    if tree.op == "pow" and tree.args[1] == num(1):
        return parts[0]
    return f"{tree.op}{tree.text}({sorted(parts) if tree.op in ('add', 'mul') else parts})"


def _letters(found: set[object]) -> set[str]:
    return {each[0] for each in found if isinstance(each, tuple)}


class Inquiry:
    def __init__(self, bench: Bench) -> None:
        self.bench, self.link, self.worlds = bench, bench.link, bench.worlds
        self.work, self.tried = _WORK, set[bytes]()

    def _fails(self, case: Case) -> Gap | None:
        """The sides, if they differ on nearly all ordinary instances."""
        with suppress(Unknown):
            found = self.worlds.gap(case, self.worlds.first)
            if found.valid.sum() >= 3 and found.tied[found.valid].mean() < 0.25 and ROUGH not in found.seen:
                return found
        return None

    def _is_comparable(self, fact: Fact) -> bool:
        """Whether two equations for one quantity speak of the same situation."""
        link = self.link
        near = fact.unit == link.unit and (link.is_stated or link.step - fact.step <= 3)
        return near and fact.origin == "stated" and (fact.step == link.step or not link.is_case)

    def _plausible(self, case: Case, k: int, change: Change, mended: Node) -> bool:
        """Whether nothing in the text could stand for the change."""
        sides = case.relation.args
        other = sides[1 - k]
        if _sorted(mended) == _sorted(other) and not case.restated and size(other) < 16:
            return False
        if any(
            _sorted(mended) in map(_sorted, fact.body.args) and _sorted(other) in map(_sorted, fact.body.args)
            for fact in case.premises
        ):
            return False
        world = self.worlds.of(case.setting, self.worlds.first, case.premises)
        assert world is not None
        before, (value, after), rest = world.measure(sides[k])[1], world.measure(mended), world.measure(other)[1]
        if not value.any() or (size(sides[0]) + size(sides[1]) < 6 and not case.restated):
            return False
        if change.kind in _WEAK:
            lost = _letters(before) - _letters(after) - _letters(rest)
            lost -= self.link.section.once if change.kind == "symbol" else set()
            gained = _letters(rest) - _letters(before)
            return (
                not lost
                and (change.kind == "symbol" or not gained)
                and (change.kind == "symbol" or STAND_IN not in before)
            )
        return True

    def _mended(self, case: Case, k: int, kinds: frozenset[str]) -> Iterator[tuple[Change, Case]]:
        """The changes to side k after which the two sides are equal."""
        sides, world = list(case.relation.args), self.worlds.of(case.setting, self.worlds.first, case.premises)
        assert world is not None
        target = world.measure(sides[1 - k])[0].ravel()
        others = [sides[1 - k]] if not case.premises else []
        for change in changes(
            sides[k], others or [node("tuple", *map(_leaf, slots(sides[1 - k])))], frozenset(case.setting.types.shapes)
        ):
            if self.work < 0:
                return
            if change.kind not in kinds:
                continue
            mended = change.applied(sides[k])
            trial = replace(
                case, relation=case.relation.with_args((mended, sides[1]) if k == 0 else (sides[0], mended))
            )
            before = world.work
            with suppress(Unknown):
                value = world.measure(mended, 1500)[0].ravel()
                near = (
                    value.size != target.size or (np.abs(value - target) < 1e-4 * np.abs(target) + 1e-7).mean() > 0.25
                )
                if near and self.bench.agrees(trial) and self._plausible(case, k, change, mended):
                    yield change, trial
            self.work -= world.work - before + 4

    def _kinds(self, case: Case) -> frozenset[str]:
        """The kinds of change that could make up for what only one side rests on."""
        left, right = self.bench.drawn(case)
        apart = set() if case.premises or num(0) in case.relation.args else left ^ right
        unknown = {name for name in apart if name.endswith("()")}
        return frozenset() if len(apart) > 2 or len(unknown) == 1 else frozenset(_WEAK) if apart else KINDS

    def _usable(self, case: Case) -> bool:
        trivial = any(fact.kind == "definition" and fact.body in (num(0), num(1)) for fact in case.setting.facts)
        return not trivial and (case.restated is None or self._is_comparable(case.restated))

    def repair(self, cases: Sequence[Case]) -> Evidence | None:
        """One small change makes the sides equal."""
        for case in cases:
            found = self._fails(case) if self._usable(case) else None
            heads = [
                side for side in case.relation.args if is_head(side) and side.op in ("sym", "index", "apply", "density")
            ]
            defined = (
                any(
                    isinstance(each, Fact) and each.kind in ("definition", "value") and each.head in heads
                    for each in found.seen
                )
                if found
                else False
            )
            if not found or (defined and not case.restated) or not (kinds := self._kinds(case)):
                continue
            if (values := found.margins.round(9).tobytes()) in self.tried:
                continue
            self.tried.add(values)
            for k in (1, 0):
                for change, trial in self._mended(case, k, kinds):
                    if case.relation.op == "eq" or not case.premises or self.bench.follows(trial):
                        return Evidence(
                            "repair", case, self.link.sides[k], change, case.restated or (*case.premises, None)[0]
                        )
        return None

    def neighbours(self) -> Evidence | None:
        """The sides before and after one side agree with each other, and it has no symbol that they lack."""
        sides, signs, k = self.link.parsed.sides, self.link.parsed.signs, self.link.k
        if signs[k : k + 2] != ("eq", "eq") or not sides[k + 2].readings:
            return None
        before, middle, after = sides[k : k + 3]
        if _sorted(before.tree) == _sorted(after.tree):
            return None
        for case in self.bench.cases("eq", before.readings[:1], after.readings[:1]):
            if case.restated or not (support := self.bench.agrees(case)):
                continue
            failing = [replace(case, relation=node("eq", before.tree, tree)) for tree in middle.readings]
            gaps = [self._fails(each) for each in failing]
            if all(gaps) and all(
                _letters(each.seen) <= _letters(support.seen) and STAND_IN not in each.seen for each in gaps if each
            ):
                return Evidence("neighbours", failing[0], middle)
            return None
        return None

    def repetition(self) -> Evidence | None:
        """One display gives one symbol two values, under no condition."""
        link, (left, right) = self.link, self.link.sides
        if link.k or left.tree.op != "sym" or not link.parsed.chain.formula.display or link.is_case:
            return None
        for fact in link.context.about.get(left.tree, ()) if link.is_stated else ():
            case = Case(
                node("eq", fact.body, right.tree),
                next(self.bench.settings((fact.body, right.tree), link.section.types)),
                fact,
            )
            if (
                fact.step == link.step
                and fact.body.free
                and right.tree.free
                and " or " not in link.sentence.text
                and self._fails(case)
            ) and self.bench.drawn(case)[0] & self.bench.drawn(case)[1]:
                return Evidence("twice", case, left, other=fact)
        return None

    def reversal(self, cases: Sequence[Case]) -> Evidence | None:
        """The inequality holds the other way round, and not by an accident of our instances."""
        for case in cases:
            flipped = replace(case, relation=replace(case.relation, op=MIRRORED[case.relation.op]))
            if not self._usable(case) or sum(map(size, case.relation.args)) < 8:
                continue
            if case.premises:
                if all(fact.body.op != "eq" for fact in case.premises) and self.bench.follows(flipped):
                    return Evidence("reversed", case, self.link.sides[1], other=case.premises[0])
            elif (
                self._fails(case)
                and (support := self.bench.bounds(flipped, self.bench.conditions(case.relation)))
                and not support.positive
                and STAND_IN not in support.seen
            ):
                return Evidence("reversed", case, self.link.sides[1])
        return None


def _leaf(name: str) -> Node:
    return Node("sym", text=name) if slot(Node("sym", text=name)) and name[-1] not in "_)" else num(1)
