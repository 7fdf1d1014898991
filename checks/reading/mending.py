"""Evidence of a slip: one small change makes the sides of a link agree, and nothing in the text could stand for it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product

import numpy as np

from checks.language.tree import Node, node, num, replaced, size, substitute, sym, unordered
from checks.reading import NEAR
from checks.reading.bench import Bench
from checks.reading.cases import Construal, Suspicion
from checks.reading.combining import combinations
from checks.reading.relations import Side
from checks.reading.scaling import has_generic_constant
from checks.reading.screen.world import STAND_IN, TABLE, Misshapen, NoValue
from checks.reading.slips import KINDS, Change, changes
from checks.reading.terms import letter

_TOTALS = ("sum", "integral", "prob", "expect", "cov")
# A missing factor may be 1, a missing term 0, and two symbols may be equal.
_WEAK = frozenset({"factor", "term", "symbol"})
_OF_SHAPE = frozenset({"transpose", "order"})


def _is_parallel(first: Node, second: Node) -> bool:
    """Whether two relations are one statement for two values of a number."""
    pairs = [(a, b) for a, b in zip(first.walk(), second.walk(), strict=False) if (a.op, a.text) != (b.op, b.text)]
    return len(pairs) > 1 and all(a.op == b.op == "num" for a, b in pairs)


def letters(seen: set[object]) -> set[str]:
    return {each[0] for each in seen if isinstance(each, tuple)}


def _is_substantial(case: Construal) -> bool:
    """Whether an inequality bounds a mean by something else, and could be tight by no accident."""
    left, right = (
        {part.op for part in side.walk()} & {"expect", "var", "prob", "integral"} for side in case.relation.args
    )
    return left != right and any(fact.kind == "law" for fact in case.setting.facts)


def _may_be_row(side: Side, change: Change) -> bool:
    """A vector before a dot needs no transpose, and a gradient is laid out either way."""
    if change.kind != "transpose" or change.old.op == "transpose" or not change.old.span:
        return False
    written, after = side.text[slice(*change.old.span)], side.text[change.old.span[1] :]
    return written.startswith(r"\nabla") or after.lstrip(" )").startswith(r"\cdot")


class Mender:
    """For a link that fails in all these `cases`."""

    def __init__(self, bench: Bench, cases: Sequence[Construal]) -> None:
        self.bench, self.link, self.worlds, self.cases = bench, bench.link, bench.worlds, cases
        self.tried = set[bytes]()

    def _is_plausible(self, case: Construal, k: int, change: Change, mended: Node) -> bool:
        """Whether the mended link would be worth writing, and nothing in the text could stand for the change."""
        side, other = case.relation.args[k], case.relation.args[1 - k]
        spelled = {unordered(mended), unordered(other)}
        least = 8 if self.link.k and mended != other else 16  # a step may do no more than put terms in order
        if not case.restated and (size(side) + size(other) < 6 or (len(spelled) == 1 and size(other) < least)):
            return False
        if change.kind in _OF_SHAPE and all(each.setting.types is not case.setting.types for each in self.cases):
            return True
        world = self.worlds.of(case.setting, self.worlds.first, case.premises)
        assert world is not None
        before, (value, after), rest = world.measure(side)[1], world.measure(mended), world.measure(other)[1]
        if len(spelled) == 1 and mended != other and STAND_IN in before:
            return False  # a factor that moves may be an operator
        heads = side.op == "apply" and side in self.link.parsed.sides[0].readings and not self.link.is_stated
        if heads and change.path and change.old in side.args and (change.kind != "symbol" or len(side.args) == 2):
            return False  # a function may be given anew under its old name, in other parameters
        repeats = any(spelled == set(map(unordered, fact.body.args)) for fact in case.premises)
        vanishes = change.kind != "quotient" and not (np.abs(value) > 1e-9).any()
        vanishes |= side.op == "prob" and change.kind == "sign" and not (np.abs(value - 1) > 1e-9).any()
        if vanishes or (repeats and not self.link.is_stated):
            return False
        adjacent = all(fact.step >= self.link.step - 1 for fact in case.premises)
        # Rows that each set a sum to zero are one equation, being solved.
        solving = adjacent and change.kind not in _WEAK and all(other in fact.body.args for fact in case.premises)
        if case.premises and (
            size(side) + size(other) < 9 or not (other.free or solving) or (change.kind in _WEAK and not adjacent)
        ):
            return False
        if any(_is_parallel(case.relation, fact.body) for fact in case.premises) or self._annuls(case, side, mended):
            return False
        if self._holds_at_another_step(case):
            return False
        if change.kind == "constant" and case.other and has_generic_constant(case.relation):
            return False  # it may have been redefined
        if change.kind not in _WEAK:
            return change.kind != "limit" or STAND_IN not in before | rest
        lost = (letters(before) - letters(after) - letters(rest)) | (side.free - mended.free - other.free)
        if change.kind == "symbol":
            return self._may_be_meant(case, k, change, lost, (before, rest))
        if change.old.op == "div" and change.old.args[1].op == "log":
            return False  # the base of a logarithm is a matter of convention
        # A sum of chances may well be 1, and a mean 0.
        counted = [Counter(part.op for part in tree.walk() if part.op in _TOTALS) for tree in (side, mended)]
        if counted[0] != counted[1] and (TABLE in before or change.kind == "factor"):
            return False
        return not lost and letters(rest) <= letters(before) and STAND_IN not in before

    def _may_be_meant(
        self, case: Construal, k: int, change: Change, lost: set[str], met: Sequence[set[object]]
    ) -> bool:
        """Whether one symbol may stand for another by a slip. `met` is what side k and the other side meet."""
        side, other, (before, rest) = case.relation.args[k], case.relation.args[1 - k], met
        mended = change.applied(side)
        if side.op == "sym":
            return False  # one name may well equal another
        # An author may leave out what all densities are given.
        if any(part.op == "density" and change.new in part.args[2].args for part in other.walk()):
            return False
        if any(part.op == "under" and change.new in part.args[1:] for part in side.walk()):
            return False  # it names a law there, and is no value
        if change.old.op == change.new.op == "index" and not change.new.args[-1].free:
            return False  # all members may be equal
        if change.old.text not in side.free and not {STAND_IN, TABLE}.isdisjoint(before | rest):
            return False
        if change.old.text in mended.free - other.free - letters(rest):
            return False  # the rest of it would have to cancel
        stray = set(filter(self._is_stray, lost))
        # Who puts one symbol for another does so all through a side.
        mixed = (
            change.path is not None
            and change.old.op == change.new.op
            and change.new in side.walk()
            and change.new.free <= other.free | letters(rest)
            and size(side) > 12
            and not case.other
            and STAND_IN not in before | rest
        )
        return other != num(0) and (lost == stray or mixed or (self.link.is_stated and bool(case.restated)))

    def _holds_at_another_step(self, case: Construal) -> bool:
        """Whether the link follows from its premises, once those are taken one step earlier or later."""
        members = (part for fact in case.premises for part in fact.body.walk() if part.op == "index")
        steps = case.relation.free & {name for member in members for place in member.args[1:] for name in place.free}
        for name, shift in product(sorted(steps), (-1, 1)):
            moved = {name: node("add", sym(name), num(shift))}
            premises = tuple(replace(fact, body=substitute(fact.body, moved)) for fact in case.premises)
            if self.bench.follows(replace(case, premises=premises)):
                return True
        return False

    def _is_stray(self, name: str) -> bool:
        link = self.link
        said = (fact for each in (name, letter(name)) for fact in link.scope.about.get(each, ()))
        return link.section.is_stray(name, link.sentence) and all(link.step - fact.step > NEAR for fact in said)

    def _annuls(self, case: Construal, side: Node, mended: Node) -> bool:
        """Whether the change only makes terms vanish or a factor 1, as the context may have done."""
        world = self.worlds.of(case.setting, self.worlds.first, case.premises)
        assert world is not None
        old = set(side.walk())
        for part in (part for part in mended.walk() if part not in old and size(part) > 2):
            new = [arg for arg in part.args if arg not in old and size(arg) > 5] if part.op == "add" else []
            pairs = (node("tr", node("add", a, b)) for a in new for b in part.args if a != b)
            for term, neutral in ((part, 0), *[(part, 1)] * (part.op == "div"), *((pair, 0) for pair in pairs)):
                with suppress(NoValue):
                    away = np.abs(world.measure(term)[0] - neutral)
                    if term.free and term is not mended and (away < 1e-9).any() and not (away >= 1e-9).any():
                        return True
        return False

    def _mended(self, case: Construal, k: int, kinds: frozenset[str]) -> Iterator[tuple[Change, Construal]]:
        """The changes to side k after which the two sides are equal."""
        side, other = case.relation.args[k], case.relation.args[1 - k]
        world = self.worlds.of(case.setting, self.worlds.first, case.premises)
        assert world is not None
        target = world.measure(other)[0].ravel()
        for change in changes(side, other, frozenset(case.setting.types.shapes), whole=bool(case.premises)):
            if world.meter.work > world.meter.limit:
                return
            if change.kind not in kinds:
                continue
            mended = change.applied(side)
            with suppress(NoValue), np.errstate(all="ignore"):
                value = world.measure(mended, 1500)[0].ravel()
                if value.size != target.size or np.isclose(value, target, 1e-2, 1e-7).mean() > 0.25:
                    trial = replace(case, relation=case.relation.with_args((other, mended) if k else (mended, other)))
                    if self.bench.agrees(trial) and self._is_plausible(case, k, change, mended):
                        yield change, trial
            world.meter.work += 4

    def _kinds(self, case: Construal) -> frozenset[str]:
        """The kinds of change that could make up for what only one side rests on."""
        left, right = self.bench.drawn(case)
        apart = set() if case.premises or num(0) in case.relation.args else left ^ right
        unknown = {name for name in apart if name.endswith("()")}
        if len(apart) > 2 or len(unknown) == 1:
            return frozenset()
        return _WEAK | {"variable", "sign", "sum"} if apart else KINDS

    def repair(self) -> Suspicion | None:
        """One small change makes the sides equal. An inequality can always be made so, so more is asked of it."""
        for case in (case for case in self.cases if case.relation.op == "eq" or case.premises or _is_substantial(case)):
            found = self.bench.fails(case)
            if not found or not (kinds := self._kinds(case)) or found.margins.round(9).tobytes() in self.tried:
                continue
            self.tried.add(found.margins.round(9).tobytes())
            if case.relation.op != "eq" and (found.slack(case.relation.op)[found.valid] > 0).all():
                continue
            own = [k for k in (1, 0) if not case.restated or case.relation.args[k] is not case.restated.body]
            for k in dict.fromkeys((*own, 1, 0)):
                for change, trial in self._mended(case, k, kinds):
                    strong = change.kind not in _WEAK and (not case.premises or self.bench.follows(trial))
                    if case.relation.op == "eq" or strong:
                        return Suspicion("repair", case, self.link.sides[k], change, case.other, elsewhere=k not in own)
        return None

    def stray(self) -> Suspicion | None:
        """A symbol stands nowhere else. With the other side's own for it, and at most one more change, it holds."""
        link = self.link
        for k, side in enumerate(link.sides):
            lone = [name for name in side.tree.free if self._is_stray(name)]
            if len(lone) != 1 or size(side.tree) < 10 or has_generic_constant(sym(name := lone[0])):
                continue
            if name in link.scope.about or name in link.section.usage.called:
                continue
            for case in (case for case in self.cases if case.relation.args[k] == side.tree and not case.other):
                own, others = self.bench.drawn(case)[:: -1 if k else 1]
                rivals = others - own or others
                if own - others and len(rivals) == 1 and self.bench.fails(case):
                    meant = sym(rivals.pop())
                    trial = replace(case, relation=replaced(case.relation, sym(name), meant))
                    if self.bench.agrees(trial) or self._is_near(trial, k, meant):
                        reason = f"${name}$ stands nowhere else near here, and ${meant.text}$ may be meant"
                        return Suspicion("free", case, side, reason=reason)
        return None

    def _is_near(self, case: Construal, k: int, kept: Node) -> bool:
        """Whether a sign, a constant or a factor is all that is still wrong."""
        side, other = case.relation.args[k], case.relation.args[1 - k]
        found = (
            each
            for each in changes(side, other, frozenset(), whole=True)
            if each.kind in ("sign", "constant", "factor")
        )
        trials = (
            node("eq", other, each.applied(side)) for each in islice(found, 150) if kept in each.applied(side).walk()
        )
        return any(self.bench.agrees(replace(case, relation=each)) for each in trials)

    def misfit(self) -> Suspicion | None:
        """The shapes of one side do not fit, and the link holds once a factor is transposed or moved."""
        link, types = self.link, self.link.section.types
        relation = node(link.compared[0], *(side.tree for side in link.sides))
        if link.sign != relation.op or not isinstance(self.bench.trouble, Misshapen):
            return None
        if any(case.setting.types is types for case in self.cases):
            return None
        for setting, k in product(islice(self.bench.settings(relation.args, types), 2), (1, 0)):
            with suppress(NoValue):
                for change, _ in (
                    self._mended(Construal(relation, setting), k, _OF_SHAPE) if relation.op == "eq" else ()
                ):
                    meant = _may_be_row(link.sides[k], change)
                    return None if meant else Suspicion("misfit", Construal(relation, setting), link.sides[k], change)
        for k in (1, 0) if relation.op != "eq" else ():
            found = changes(relation.args[k], relation.args[1 - k], frozenset(types.shapes), whole=True)
            for change in islice((each for each in found if each.kind == "transpose" and each.path is not None), 30):
                bench = Bench(link.with_side(k, change.applied(relation.args[k])), self.worlds)
                for each in combinations(bench, types)[:1]:
                    if used := each.certificate(each.relation, tight=True):
                        if _may_be_row(link.sides[k], change):
                            return None
                        return Suspicion("misfit", replace(each.case(used), relation=relation), link.sides[k], change)
        return None
