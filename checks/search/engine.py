"""Running Hypothesis's engine: it generates instances, climbs towards the smallest margin, and shrinks a failure."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count as naturals
from random import Random
from typing import TYPE_CHECKING, TypeVar

from checks.search.model import Model, Point

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

T = TypeVar("T")
# The fresh examples of one run, the further share that `target()` may spend on it, and the attempts to shrink.
_ROUND, _TARGETED, _SHRINKS = 240, 0.25, 60


class Enough(BaseException):
    """Ends a run. Hypothesis would take any `Exception` for a failing example."""


@contextmanager
def _isolated() -> Iterator[None]:
    """Turn off three habits of Hypothesis for which it has no setting.

    It mixes in constants mined from whichever local modules are loaded, and caches them in the working folder. It
    follows each example with six near copies, which instances as costly as ours cannot afford. And it refuses to start
    inside another property test.
    """
    from hypothesis import core
    from hypothesis.internal.conjecture import engine, providers

    habits = [
        (providers.HypothesisProvider, "_maybe_draw_constant"),
        (engine.ConjectureRunner, "generate_mutations_from"),
        (core, "currently_in_test_context"),
    ]
    saved = [(owner, name, getattr(owner, name)) for owner, name in habits]
    for owner, name in habits:
        setattr(owner, name, lambda *_, **__: None)
    try:
        yield
    finally:
        for owner, name, habit in saved:
            setattr(owner, name, habit)


def _run(strategy: SearchStrategy[T], fails: Callable[[T], bool], count: int, seed: str) -> None:
    """After `count` fresh examples it starts to target. No setting is left to the caller's Hypothesis profile."""
    from hypothesis import Phase, Verbosity, errors, find, settings

    def guarded(example: T) -> bool:
        try:
            return fails(example)
        except Exception as error:
            raise Enough from error

    chosen = settings(
        max_examples=2 * count,
        phases=(Phase.generate, Phase.target, Phase.shrink),
        backend="hypothesis",
        derandomize=False,
        database=None,
        deadline=None,
        print_blob=False,
        verbosity=Verbosity.quiet,
    )
    try:
        with _isolated(), suppress(errors.NoSuchExample, errors.Unsatisfiable):
            find(strategy, guarded, settings=chosen, random=Random(seed))
    except Enough as stop:
        if stop.__cause__:
            raise stop.__cause__ from None


def aim(margin: float) -> None:
    """Tell Hypothesis how near to failure the example that it is running came."""
    from hypothesis import target

    if math.isfinite(margin):
        target(-margin)


def _round(
    strategy: SearchStrategy[T], fails: Callable[[T], bool], still_fails: Callable[[T], bool], count: int, seed: str
) -> tuple[T | None, int]:
    """The shrunk failure, if there is one, and the number of examples before it."""
    calls, shrinks = 0, naturals()
    failing: dict[str, T] = {}
    passing: set[str] = set()

    def examine(example: T) -> bool:
        nonlocal calls
        key = repr(example)
        if (failing and next(shrinks) >= _SHRINKS) or (calls >= count * (1 + _TARGETED) and not failing):
            raise Enough
        calls += not failing
        # Hypothesis insists on the same answer for the same example, which a budget of work does not promise.
        if key in failing or (not (failing and key in passing) and (still_fails if failing else fails)(example)):
            failing.setdefault(key, example)
        else:
            passing.add(key)
        return key in failing

    _run(strategy, examine, count, seed)
    return next(reversed(failing.values()), None), calls


def hunt(
    strategy: SearchStrategy[T], fails: Callable[[T], bool], still_fails: Callable[[T], bool], count: int, seed: object
) -> Iterator[T]:
    """Failing examples among about `count`, each shrunk for as long as it `still_fails`.

    `fails` may call `aim`, and may raise `Enough`.
    """
    for turn in naturals():
        size = math.ceil(count / math.ceil(count / _ROUND))
        found, calls = _round(strategy, fails, still_fails, size, f"{seed} {turn}")
        if found is not None:
            yield found
        count -= min(calls, size)
        if count <= 0 or (found is None and calls < size):
            return


def examples(strategy: SearchStrategy[T], count: int, seed: object) -> list[T]:
    """So many distinct examples, the plainest first, or fewer if the strategy keeps repeating itself."""
    found: dict[str, T] = {}

    def keep(example: T) -> bool:
        found.setdefault(repr(example), example)
        if len(found) >= count:
            raise Enough
        return False

    _run(strategy, keep, count, str(seed))
    return list(found.values())


def instances(model: Model, count: int, seed: int = 0) -> list[Point]:
    """Points of the model, as `examples` gives them. They need not meet any hypothesis."""
    return examples(model.strategy(), count, f"{seed} {model.name}")
