"""Worker processes. Whatever goes wrong in one costs its task alone.

The pools of concurrent.futures and joblib fail every pending task when a worker dies, and cannot stop a single one.
"""

import json
import multiprocessing
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from multiprocessing.connection import Connection, wait
from typing import Any

from checks.errors import InputError
from checks.running import limits
from checks.running.failures import described
from checks.running.tasks import Outcome, Task

# A fork inherits the imports and the catalogues. macOS's libraries do not survive one, and Windows has none.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
_NO_MEMORY = "it ran out of memory"


def _answer(task: Task) -> str:
    """As JSON, so that a fresh outcome is exactly what the cache would give."""
    try:
        return json.dumps(task.run())
    except MemoryError:
        why = _NO_MEMORY
    except InputError as error:
        why = str(error)
    except Exception as error:
        why = described(error)
    return json.dumps({"failure": why})


def _serve(connection: Connection, parents_end: Connection, memory: int, modules: Sequence[str]) -> None:
    parents_end.close()
    limits.confine(memory)
    for name in modules:
        import_module(name)
    with suppress(EOFError, ConnectionError):
        while True:
            task, seconds = connection.recv()
            limits.set_clock(seconds)
            answer = _answer(task)
            limits.set_clock(0)
            connection.send_bytes(answer.encode())
            limits.sweep()


class Worker:
    """Runs one task at a time, in a process that starts when it is needed and is replaced after any failure."""

    def __init__(self, start_method: str) -> None:
        self.context: Any = multiprocessing.get_context(start_method)
        self.process: Any = None

    def start(self, modules: Sequence[str] = ()) -> None:
        self.connection, theirs = self.context.Pipe()
        arguments = theirs, self.connection, limits.MEMORY_BYTES, modules
        process = self.context.Process(target=_serve, args=arguments, daemon=True)
        # The workers of Dask and of pools are daemons, which may start no process lest it be orphaned. Ours never is.
        caller = multiprocessing.current_process()
        daemon, caller.daemon = caller.daemon, False
        try:
            process.start()
        except OSError as error:
            raise InputError(f"cannot start a worker: {error.strerror}; try a smaller --jobs") from None
        finally:
            caller.daemon = daemon
            theirs.close()
        self.process, self.served = process, 0

    def stop(self) -> int:
        """The exit code of the process."""
        if self.process is None:
            return 0
        process, self.process = self.process, None
        process.kill()
        process.join()
        self.connection.close()
        return process.exitcode

    def begin(self, task: Task) -> None:
        if self.process is None:
            self.start()
        self.task, self.seconds = task, limits.allowance(task)
        self.deadline = time.monotonic() + limits.PATIENCE * self.seconds
        # If the process is gone, `collect` says so.
        with suppress(ConnectionError):
            self.connection.send((task, self.seconds))

    def _receive(self) -> Outcome:
        overtime = {"failure": f"it was stopped at its time limit of {self.seconds:g} s"}
        try:
            if not self.connection.poll(max(self.deadline - time.monotonic(), 0)):
                self.served = 0
                return overtime
            return json.loads(self.connection.recv_bytes())
        except (EOFError, OSError):
            self.process.join(1)
            code = self.stop()
        if -code == getattr(signal, "SIGPROF", None):
            self.served = 0
            return overtime
        return {"failure": f"its process crashed ({signal.strsignal(-code) if code < 0 else f'exit status {code}'})"}

    def collect(self) -> Outcome | None:
        """Wait for the outcome. None means that the task has begun again in a new process.

        What earlier tasks left behind, in memory above all, must not decide a verdict: it differs with --jobs.
        """
        outcome = self._receive()
        if "failure" not in outcome:
            self.served += 1
            return outcome
        self.stop()
        if not self.served:
            return outcome
        self.begin(self.task)
        return None


class _Thread(threading.local):
    workers: list[Worker] | None = None


_thread = _Thread()


@contextmanager
def kept_workers() -> Iterator[list[Worker]]:
    """The batches that run within share their workers, and so what those have imported."""
    if _thread.workers is not None:
        yield _thread.workers
        return
    workers = _thread.workers = list[Worker]()
    try:
        yield workers
    finally:
        _thread.workers = None
        for worker in workers:
            worker.stop()


def start_early(modules: Sequence[str]) -> None:
    """Where workers are kept, let the first import these now."""
    if _thread.workers == []:
        _thread.workers.append(worker := Worker(START_METHOD))
        worker.start(modules)


def run_locally(tasks: Mapping[str, Task], jobs: int) -> Generator[tuple[str, Outcome], None, None]:
    """Each key with its task's outcome, as they finish. Closing the generator ends the busy workers."""
    with kept_workers() as workers:
        workers += [Worker(START_METHOD) for _ in range(min(jobs, len(tasks)) - len(workers))]
        yield from _spread(tasks, workers[:jobs])


def _spread(tasks: Mapping[str, Task], workers: list[Worker]) -> Generator[tuple[str, Outcome], None, None]:
    pending = deque(tasks)
    busy: dict[Worker, str] = {}
    try:
        while pending or busy:
            for worker in workers:
                if pending and worker not in busy:
                    busy[worker] = pending.popleft()
                    worker.begin(tasks[busy[worker]])
            soonest = min(worker.deadline for worker in busy)
            ready = wait([worker.connection for worker in busy], max(soonest - time.monotonic(), 0))
            for worker in [each for each in busy if each.connection in ready or each.deadline <= time.monotonic()]:
                if (outcome := worker.collect()) is not None:
                    yield busy.pop(worker), outcome
    finally:
        for worker in busy:
            worker.stop()
