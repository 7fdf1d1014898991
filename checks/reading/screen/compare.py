"""Comparing two sides on a batch, moving the batch onto an equation, and pushing it towards a violation."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from checks.language.tree import Node, node, num
from checks.reading.screen.algebra import fitted, transposed
from checks.reading.screen.deck import Floats
from checks.reading.screen.world import NUMERIC, ROUGH, Drawn, FloatWorld, Key, Misshapen, NoValue, is_scalar

_STEP, _MOST_UNKNOWNS = 1e-6, 120


@dataclass(frozen=True, eq=False)
class Gap:
    """Two sides, and all that they met. Each array below has an entry for each instance."""

    left: Floats
    right: Floats
    seen: set[object]
    against_zero: bool = False
    cancelling: bool = True

    @cached_property
    def tolerance(self) -> float:
        return 1e-2 if ROUGH in self.seen else 2e-5 if NUMERIC in self.seen else 1e-8

    @cached_property
    def margins(self) -> Floats:
        """How far the right side exceeds the left, relative to their size, for each entry."""
        size = np.max(np.abs(self.left) + np.abs(self.right), axis=(-2, -1), keepdims=True)
        # Where terms cancel, what is left may be rounding alone.
        noise = 1e-2 * (size < 1e-7).all() if self.tolerance > 1e-8 else 1e-5 * (size < 1e-11).all()
        floor = 1.0 if self.against_zero else noise * self.cancelling
        size = np.where((size == 0) & (floor == 0), np.nan, size) if not self.cancelling else size
        with np.errstate(all="ignore"):
            return (self.right - self.left) / (size + floor + 1e-300)

    @cached_property
    def valid(self) -> Floats:
        return np.isfinite(self.margins).min(axis=(-2, -1))

    @cached_property
    def tied(self) -> Floats:
        return (np.abs(self.margins) <= self.tolerance).min(axis=(-2, -1))

    def slack(self, op: str) -> Floats:
        """Below zero where the relation fails, and infinite where it has no value."""
        signed = -np.abs(self.margins) if op == "eq" else self.margins if op[0] == "l" else -self.margins
        return np.where(self.valid, np.min(signed, axis=(-2, -1)) + self.tolerance, np.inf)


def _cancels(tree: Node) -> bool:
    """Whether the term can be zero other than by underflow."""
    if tree.op in ("mul", "div", "neg", "pow", "sqrt"):
        return any(map(_cancels, tree.args[: None if tree.op == "mul" else 1]))
    return tree.op not in ("exp", "num", "const", "gamma", "pdf", "sym")


def gap(world: FloatWorld, relation: Node, work: int = 6000) -> Gap:
    """A row may equal a column, since gradients are laid out either way. Raises NoValue."""
    left, right = relation.args
    (a, met), (b, also) = world.measure(left, work), world.measure(right, work)
    if a.shape[-2:] == b.shape[:-3:-1] and 1 in a.shape[-2:]:
        a = transposed(a)
    zero = num(0) in (left, right)
    a, b = fitted(world, (left, right), (a, b))
    if left.op == "limit" and right.text == "inf":
        b = np.full_like(a, 1e100)
    if is_scalar(a) != is_scalar(b) and not zero:
        raise Misshapen("a number is compared with an array")
    a, b, _ = np.broadcast_arrays(a, b, np.empty((world.deal.size, 1, 1)))
    return Gap(a, b, met | also, zero, _cancels(left) or _cancels(right))


def admitted(world: FloatWorld, conditions: Sequence[Node]) -> Floats:
    """The instances that meet the conditions. One that has no value excludes none."""
    mask = np.ones(world.deal.size, dtype=bool)
    for condition in conditions:
        try:
            mask = mask & (world.measure(node("indicator", condition))[0][..., 0, 0] > 0)
        except NoValue:
            continue
    return mask


def _unknowns(seen: set[object]) -> list[Drawn]:
    return sorted((each for each in seen if isinstance(each, Drawn)), key=repr)


def _shifts(unknowns: Sequence[Drawn], moves: Floats) -> dict[Key, Floats]:
    """`moves` has the entries of all unknowns along its last axis."""
    ends = np.cumsum([each.rows * each.columns for each in unknowns])[:-1]
    parts = np.split(moves, ends, axis=-1)
    return {
        each.key: part.reshape(*part.shape[:-1], each.rows, each.columns)
        for each, part in zip(unknowns, parts, strict=True)
    }


def pinned(world: FloatWorld, equations: Sequence[Node]) -> FloatWorld | None:
    """The instances moved, by Newton's method, to where the two sides of each relation are equal."""

    def residuals(on: FloatWorld) -> Floats:
        gaps = [gap(on, each, work=700) for each in equations]
        parts = [(each.right - each.left).reshape(*each.left.shape[:-2], -1) for each in gaps]
        lead = np.broadcast_shapes(*(part.shape[:-1] for part in parts))
        return np.concatenate([np.broadcast_to(part, (*lead, part.shape[-1])) for part in parts], axis=-1)

    try:
        unknowns = _unknowns(set().union(*(gap(world, each).seen for each in equations)))
        count = sum(each.rows * each.columns for each in unknowns)
        if not 0 < count <= _MOST_UNKNOWNS:
            return None
        moves, probes = np.zeros((world.deal.size, count)), np.eye(count + 1, count, -1)[:, None] * _STEP
        for turn in range(12):
            with np.errstate(all="ignore"):
                found = residuals(world.moved(_shifts(unknowns, moves + probes)))
                if found.ndim < 3:
                    return None
                slopes = np.nan_to_num(np.moveaxis((found[1:] - found[0]) / _STEP, 0, -1), posinf=0, neginf=0)
                step = (np.linalg.pinv(slopes, 1e-7) @ np.nan_to_num(found[0], posinf=0, neginf=0)[..., None])[..., 0]
                size = np.abs(step).max(axis=-1, keepdims=True)
                moves = moves - step / np.maximum(1, size / 1.5)
            if (size < 1e-10).mean() > 0.55:
                break
            if turn == 7 and (size < 1e-2).mean() < 0.3:
                return None
    except (NoValue, np.linalg.LinAlgError):
        return None
    # An instance that did not settle, or ran off to where everything vanishes, is left with no value.
    settled = (size < 1e-9) & (np.abs(moves).max(axis=-1, keepdims=True) < 7)
    return world.moved(_shifts(unknowns, np.where(settled, moves, np.nan)))


def pushed(world: FloatWorld, relation: Node, conditions: Sequence[Node], rounds: int = 7) -> float:
    """The least slack that a descent from each instance reaches while the conditions hold. Raises NoValue."""
    found = gap(world, relation)
    unknowns = _unknowns(found.seen)
    count = sum(each.rows * each.columns for each in unknowns)
    best = np.where(admitted(world, conditions), found.slack(relation.op), np.inf)
    if np.isfinite(best).sum() < 2:
        raise NoValue("the conditions are hardly ever met")
    moves = np.zeros((world.deal.size, count))
    for k in range(rounds if 0 < count <= _MOST_UNKNOWNS else 0):
        if best.min() < 0:
            break
        tries = np.clip(moves + np.moveaxis(world.fixed("push", k, rows=8, columns=count), 1, 0) * 0.8**k, -2.5, 2.5)
        trial = world.moved(_shifts(unknowns, tries))
        slack = np.where(admitted(trial, conditions), gap(trial, relation).slack(relation.op), np.inf)
        slack = np.broadcast_to(slack, tries.shape[:2])
        choice = slack.argmin(axis=0), np.arange(world.deal.size)
        moves = np.where((slack[choice] < best)[:, None], tries[choice], moves)
        best = np.minimum(best, slack[choice])
    return float(best.min())
