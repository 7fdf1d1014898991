"""Running a batch of tasks."""

import os
import sys
from collections import defaultdict
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from copy import deepcopy

from checks.options import Options
from checks.running import cache, fingerprints
from checks.running.keys import keys
from checks.running.tasks import LIBRARIES, Outcome, Prove, Task


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def expect(options: Options, *modules: str) -> None:
    """Tasks that need these may follow. A core that would be idle until then imports them."""
    if not options.scheduler and (options.jobs or _cores()) > 1:
        from checks.running.workers import start_early

        start_early(modules)


def _run(tasks: Mapping[str, Task], options: Options) -> Generator[tuple[str, Outcome], None, None]:
    # Searches take longest, and with the short proofs last no worker is left to finish alone.
    ordered = dict(sorted(tasks.items(), key=lambda item: isinstance(item[1], Prove)))
    if options.scheduler:
        from checks.running.cluster import run_on_cluster

        return run_on_cluster(ordered, options.scheduler)
    from checks.running.workers import run_locally

    return run_locally(ordered, options.jobs or _cores())


def _libraries(options: Options) -> str:
    """An outcome depends on the libraries of the machine that computed it."""
    if not options.scheduler:
        return fingerprints.of_libraries()
    from checks.running.cluster import libraries_on

    return libraries_on(options.scheduler)


def execute(
    tasks: Sequence[Task], options: Options, told: Callable[[int, Outcome], None] | None = None
) -> list[Outcome]:
    """The outcomes in order. A task that crashed or was stopped gives {"failure": why}, which is not saved.

    As soon as an outcome is known, it is `told` with the index of its task.
    """
    names, indices = keys(tasks), defaultdict(list)
    for index, key in enumerate(names):
        indices[key].append(index)
    done: dict[str, Outcome] = {}

    def note(key: str, outcome: Outcome) -> None:
        done[key] = outcome
        for index in indices[key] if told else ():
            assert told
            told(index, deepcopy(outcome))

    libraries = _libraries(options) if options.cache and tasks else ""
    for key in indices if libraries else ():
        if (saved := cache.load(libraries + key)) is not None:
            note(key, saved)
    if pending := {key: tasks[found[0]] for key, found in indices.items() if key not in done}:
        with closing(_run(pending, options)) as outcomes:
            for count, (key, outcome) in enumerate(outcomes, 1):
                computed_with = outcome.pop(LIBRARIES, libraries)
                note(key, outcome)
                if options.cache and "failure" not in outcome:
                    cache.save(computed_with + key, outcome)
                if options.progress:
                    options.progress(count, len(pending))
    return [deepcopy(done[key]) for key in names]
