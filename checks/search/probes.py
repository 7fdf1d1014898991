"""Places that draws and slopes do not reach: the numbers that a statement names, and the far end of a range."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count as naturals
from itertools import islice, pairwise, product

from flint import fmpq

from checks.language.statement import Statement
from checks.language.tree import ORDERS, Node, conjuncts
from checks.search.examiner import WORK, Examiner
from checks.search.model import Model, Point
from checks.search.optimise import with_value, zeros_and_ones
from checks.search.spaces import Choice, Closed, Entries, Integer, Real, Space, Whole
from checks.search.trial import Trial
from checks.values.evaluate import evaluate
from checks.values.judgement import Judgement
from checks.values.numbers import Undefined, Unknown, ball, bounds, is_exact, is_number
from checks.values.work import allowance

_ARITHMETIC = frozenset({"num", "add", "neg", "mul", "div", "pow"})
_MOST_NUMBERS, _MOST_VARIANTS, _SWEEP = 6, 8, 1500
# The powers of ten at which a number is tried on its way to an end of its range. The last are too long to write out.
_DECADES, _TOWERS = (26, 78, 234), ("10^{5}", "10^{60}")
# For a formula that cannot be computed so far out, such as a sum with no closed form.
_NEARER = (2, 6, 18)
# A gain of so many times the last is that of a power on its way to a limit.
_SUDDEN = 100
_LONG_SAMPLE, _AFFORDABLE = 100_000, 20


def _constants(tree: Node) -> Iterator[fmpq]:
    if all(part.op in _ARITHMETIC for part in tree.walk()):
        with suppress(Undefined, Unknown), allowance(1000):
            if is_exact(value := evaluate(tree, {})) and fmpq(value).height_bits() < 1000:
                yield abs(fmpq(value))
                return
    for arg in tree.args:
        yield from _constants(arg)


def named_numbers(statement: Statement) -> list[fmpq]:
    """The least plain first, and without those that are drawn often anyway."""
    found = {value for tree in (statement.conclusion, *statement.hypotheses) for value in _constants(tree)}
    unusual = [value for value in found if value.p + value.q > 3]
    return sorted(unusual, key=lambda value: (-value.p - value.q, value))[:_MOST_NUMBERS]


def try_named_numbers(examiner: Examiner, point: Point, numbers: Sequence[fmpq], link: int) -> None:
    """Each scalar in turn at each number. One that comes nearer there stays, as the next one moves.

    A count is also put next to the number, as it may enter as n - 1 or n + 1.
    """
    best = examiner.attempt(point).margin(link), point
    for name, space in examiner.model.spaces(point):
        if isinstance(space, Integer):
            values = [int(number) + step for number in numbers if number.q == 1 for step in (0, 1, -1)]
        else:
            values = [sign * number for number in numbers for sign in (1, -1)] if isinstance(space, Real) else []
        for start, value in product([point] + [best[1]] * (best[1] is not point), filter(space.admits, values)):
            for moved in _resized(examiner.model, start, {name: value}):
                if examiner.work > 0 and 0 < (margin := examiner.visit(moved).margin(link)) < best[0]:
                    best = margin, moved


def _by_largest(count: int) -> Iterator[tuple[int, ...]]:
    """All tuples of so many natural numbers, in the order of their largest."""
    for top in naturals():
        for k in range(count):
            yield from product(*[range(top)] * k, [top], *[range(top + 1)] * (count - k - 1))


def sweep_whole_numbers(examiner: Examiner, point: Point, effort: float) -> None:
    """No slope leads to a coincidence such as 3² + 4² = 5², so the smallest whole numbers are all tried."""
    spaces = dict(examiner.model.spaces(point))
    names = [name for name, space in spaces.items() if isinstance(space, Integer | Whole)]
    if not (examiner.model.automatic and names) or any(isinstance(space, Entries) for space in spaces.values()):
        return

    def choose(steps: Point, name: str, space: Space) -> object:
        if (k := steps.get(name)) is None:
            return space.fit(point[name])
        return space.fit(space.low + k if isinstance(space, Integer) else fmpq((k + 1) // 2 * (1 if k % 2 else -1)))

    count = effort * (_SWEEP if len(names) == len(spaces) else _SWEEP / 30)
    for steps in islice(_by_largest(len(names)), round(count)):
        if examiner.work < 0:
            return
        examiner.visit(examiner.model.assemble(partial(choose, dict(zip(names, steps, strict=True)))))


def _resized(model: Model, point: Point, values: Point) -> Iterator[Point]:
    """With these values, and again with each count that depends on them keeping its place in its range."""
    before = dict(model.spaces(point))

    def choose(name: str, space: Space) -> object:
        old = before[name]
        if name in values and space.admits(values[name]):
            return values[name]
        if space == old:
            return point[name]
        if follow and isinstance(space, Integer) and isinstance(old, Integer) and space.high and old.high:
            return space.fit(point[name] * space.high // old.high)
        return space.fit(point[name])

    made = []
    for follow in (True, False):  # noqa: B007
        if (resized := model.assemble(choose)) not in made:
            made.append(resized)
            yield resized


def _ways_out(space: Space, decades: Sequence[int], towers: Sequence[str]) -> Iterator[list[object]]:
    """Values that run towards each end which the range does not reach."""
    if isinstance(space, Integer) and space.admits(10 ** _DECADES[-1]):
        yield [10**each for each in decades]
    elif isinstance(space, Real):
        for end, sign in ((space.high, 1), (space.low, -1)):
            minus = "-" * (sign < 0)
            if end is None:
                beyond = [Closed(f"{minus}10^{{{tower}}}") for tower in towers if not isinstance(space, Whole)]
                yield [*(sign * fmpq(10) ** each for each in decades), *beyond]
            elif not space.admits(fmpq(end)) and space.admits(end - sign * fmpq(10) ** -_DECADES[0]):
                beyond = [Closed(f"{'-' * (sign > 0)}10^{{-{tower}}}") for tower in towers if end == 0]
                yield [*(end - sign * fmpq(10) ** -each for each in decades), *beyond]


def _approach(examiner: Examiner, points: Iterable[Point], link: int) -> tuple[list[tuple[Point, Trial]], bool]:
    """The steps that each brought the sides closer, and whether nothing was seen to end that."""
    steps, last = list[tuple[Point, Trial]](), math.inf
    with suppress(OverflowError):  # the floats that steer some computations end long before
        for point in (remaining := iter(points)):
            if examiner.work < 0 or not (trial := examiner.visit(point)).links:
                break
            if trial.links[link].holds is None:
                # Enclosures that overlap here may part further out.
                for further in islice(remaining, len(_DECADES) - 1 if trial.links[link].sides else 0):
                    examiner.visit(further)
                break
            if not 1e-9 < trial.margin(link) < last * (1 - 1e-9):
                # Between towers, sides are always close in their logarithms.
                return steps, len(steps) >= len(_DECADES) and trial.margin(link) < last
            steps.append((point, trial))
            last = trial.margin(link)
    return steps, True


def follow_numbers(examiner: Examiner, point: Point, link: int) -> None:
    """Send each scalar out along its range, for as long as that brings the sides closer and they have not met."""
    for name, space in examiner.model.spaces(point):
        moved = partial(with_value, examiner.model, point, name)
        towers = _TOWERS if examiner.takes_closed_forms(name) else ()
        for far, near in zip(_ways_out(space, _DECADES, towers), _ways_out(space, _NEARER, ()), strict=False):
            steps, unended = _approach(examiner, map(moved, far), link)
            unended &= examiner.model.automatic
            if unended and len(steps) < len(_DECADES) and examiner.work > 0:
                steps, unended = _approach(replace(examiner, work=WORK, least=WORK / 2), map(moved, near), link)
            if unended:
                _doubt_growth(examiner, steps[: len(_DECADES)], link, f"{name} goes to the end of its range")


def _share(link: Judgement, relation: str, *, across: bool = False) -> float | None:
    """The part of its bound that the smaller side takes up.

    That tells nothing where zero lies between the sides. With `across`, it is then their distance, taken negative.
    """
    if relation not in ORDERS or len(link.sides) != 2 or not all(map(is_number, link.sides)) or link.holds is None:
        return None
    small, large = (ball(side).mid() for side in link.sides[:: 1 if relation[0] == "l" else -1])
    if across and small <= 0 <= large and small < large:
        return float(small - large)
    return float(small / large) if large > 0 else float(large / small) if large < 0 else None


def _nearness(trial: Trial, link: int, relation: str) -> float:
    """It is 1 where the link fails. Unlike its margin, it does not change with the scale of sides of one sign."""
    share = _share(trial.links[link], relation, across=True) if trial.links else None
    return 1 - trial.margin(link) if share is None else share


def room(trial: Trial, link: int, relation: Node) -> float:
    """How far the link is from failing, on a scale that no change of units moves. It is infinite at a tie.

    A chance and its bound are compared by their logarithms, as they meet trivially at zero and at one.
    """
    sides = trial.links[link].sides if trial.links and trial.links[link].holds and relation.op in ORDERS else ()
    if len(sides) != 2 or not all(map(is_number, sides)):
        return math.inf
    small, large = (ball(bounds(side)[0]).mid() for side in sides[:: 1 if relation.op[0] == "l" else -1])
    if not (small < large and small * large > 0):
        return math.inf
    low, high = sorted(float(abs(side).log()) for side in (small, large))
    if any(side.op == "prob" for side in relation.args):
        return 1 - high / low if -math.inf < low < high < 0 else math.inf
    return high - low if high > low else math.inf


def large_deviations(model: Model, point: Point) -> Iterator[Point]:
    """With a long sample, and each number in turn at many sizes. A threshold is telling at few of them."""
    counts = [name for name, space in model.spaces(point) if isinstance(space, Integer) and space.admits(_LONG_SAMPLE)]
    for count in counts:
        long = with_value(model, point, count, _LONG_SAMPLE)
        for name, space in model.spaces(long):
            values = (fmpq(4) ** k for k in range(-4, 9)) if isinstance(space, Real) else ()
            yield from (with_value(model, long, name, value) for value in values if space.admits(value))


def _doubt_growth(
    examiner: Examiner, steps: Sequence[tuple[Point, Trial]], link: int, how: str, *, doubling: bool = False
) -> None:
    """If each step adds nearly as much as the one before did, as with a logarithm or its root.

    The steps cube a number, or else they are `doubling` it.
    """
    relation = conjuncts(examiner.statement.conclusion)[link].op
    least, most = (0.92, math.inf) if doubling else (0.75, _SUDDEN)
    shares = [
        share for _, trial in steps if (share := _share(trial.links[link], relation, across=doubling)) is not None
    ]
    gains = [after - before for before, after in pairwise(shares)]
    steady = all(0 < least * before <= after < most * before for before, after in pairwise(gains))
    if len(shares) == len(steps) > 2 and steady and gains[-1] > 1e-9 * abs(shares[-1]):
        examiner.doubt(f"its sides draw steadily closer as {how}, and seem to cross beyond our reach", *steps[-1], link)


def _climb(examiner: Examiner, ladder: Sequence[Point], link: int, relation: str) -> list[tuple[Point, Trial]]:
    """Go up for as long as the sides draw closer, and one step past a tie. It gives the steps if they never stopped."""
    examiner, trials = replace(examiner, work=WORK / 2, least=WORK / 4), list[Trial]()
    for rung in ladder:
        if examiner.work < 0 or not (trial := examiner.visit(rung)).links or trial.links[link].holds is None:
            break
        if trials and not _nearness(trials[-1], link, relation) < _nearness(trial, link, relation):
            return []
        trials.append(trial)
    apart = trials and _nearness(trials[-1], link, relation) < 1 - 1e-12
    return list(zip(ladder, trials, strict=False)) if apart else []


def _variants(model: Model, point: Point) -> Iterator[Point]:
    """With each option of one parameter in turn, such as the rate at which the entries of a vector fall."""
    for name, space in model.spaces(point):
        if isinstance(space, Choice) and not name.endswith(" near"):
            yield from (with_value(model, point, name, option) for option in dict.fromkeys(space.options))


def _sizes(examiner: Examiner, plain: Point, names: Sequence[str], link: int, top: int, far: int) -> list[int]:
    """They double up to `far`, from the largest that is drawn, or from a smaller one if that costs too much."""
    sizes = [far // 2**k for k in reversed(range(max(3, (far // top).bit_length())))]
    while sizes[0] > _AFFORDABLE:
        point = next(_resized(examiner.model, plain, dict.fromkeys(names, sizes[0])))
        trial = replace(examiner, work=examiner.work / 2).attempt(point)
        if trial.status != "unknown" and not (trial.links and trial.links[link].holds is None):
            break
        sizes.insert(0, sizes[0] // 2)
    return sizes


def follow_dimensions(examiner: Examiner, points: Sequence[Point], link: int) -> None:
    """Double each dimension or count of steps, and all at once, past those drawn, in the shapes that do best there."""
    model, relation = examiner.model, conjuncts(examiner.statement.conclusion)[link].op
    spaces = model.spaces(zeros_and_ones(model, 1))
    limits = {name: (space.top, space.far) for name, space in spaces if isinstance(space, Integer) and space.far}
    if not limits:
        return
    # Extreme entries make a large array very costly, and seldom matter to its growth.
    smallest = dict.fromkeys(limits, 3)
    points = [point for point in points if model.is_moderate(next(_resized(model, point, smallest)))]
    plain = [zeros_and_ones(model, ones) for ones in (2, 3)]
    points = [*plain, *islice(_variants(model, plain[0]), _MOST_VARIANTS), *points]
    for names in [*([name] for name in limits), *([list(limits)] * (len(limits) > 1))]:
        top, far = min(limits[name] for name in names)
        first, *later = _sizes(examiner, plain[0], names, link, top, far)
        shapes = {repr(each): each for point in points for each in _resized(model, point, dict.fromkeys(names, first))}
        gaps = {
            key: 1 - _nearness(examiner.visit(each), link, relation)
            for key, each in shapes.items()
            if examiner.work > 0
        }
        # Most ties are of zero with zero, but one may be where the sides cross.
        best = [*sorted(filter(gaps.get, gaps), key=gaps.__getitem__)[:2], *[key for key in gaps if not gaps[key]][:1]]
        how = f"{' and '.join(names)} grow{'s' * (len(names) == 1)}"
        # The plainest shape may be far from the best at first, and gain the most. It is followed only to refute.
        for key in dict.fromkeys([*best, *list(gaps)[:1]]):
            ways = [list(_resized(model, shapes[key], dict.fromkeys(names, size))) for size in later]
            for way in range(len(ways[-1])):
                steps = _climb(examiner, [shapes[key], *(rungs[way % len(rungs)] for rungs in ways)], link, relation)
                if key in best:
                    _doubt_growth(examiner, steps[-4:], link, how, doubling=True)
