"""Running a batch of tasks."""

import os
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from copy import deepcopy

from checks.options import Options
from checks.running import cache
from checks.running.keys import keys
from checks.running.tasks import Outcome, Prove, Task


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _run(tasks: Mapping[str, Task], options: Options) -> Generator[tuple[str, Outcome], None, None]:
    # Searches take longest, and with the short proofs last no worker is left to finish alone.
    ordered = dict(sorted(tasks.items(), key=lambda item: isinstance(item[1], Prove)))
    if options.scheduler:
        from checks.running.cluster import run_on_cluster

        return run_on_cluster(ordered, options.scheduler)
    from checks.running.workers import run_locally

    return run_locally(ordered, options.jobs or _cores())


def execute(tasks: Sequence[Task], options: Options) -> list[Outcome]:
    """The outcomes in order. A task that crashed or was stopped gives {"failure": why}, which is not saved."""
    names = keys(tasks)
    distinct = dict(zip(names, tasks, strict=True))
    done = {key: saved for key in distinct if options.cache and (saved := cache.load(key)) is not None}
    if pending := {key: task for key, task in distinct.items() if key not in done}:
        with closing(_run(pending, options)) as outcomes:
            for count, (key, outcome) in enumerate(outcomes, 1):
                done[key] = outcome
                if options.cache and "failure" not in outcome:
                    cache.save(key, outcome)
                if options.progress:
                    options.progress(count, len(pending))
    return [deepcopy(done[key]) for key in names]
