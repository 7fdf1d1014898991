"""The same tasks on a Dask cluster. Each thread of a Dask worker drives a process of ours, under the usual limits."""

import threading
from collections.abc import Generator, Iterator, Mapping
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from typing import Any

from checks.errors import InputError
from checks.running import fingerprints
from checks.running.keys import keys
from checks.running.tasks import LIBRARIES, Outcome, Task
from checks.running.workers import Worker

CONNECT_SECONDS = 10


class _ClusterThread(threading.local):
    worker: Worker | None = None


_thread = _ClusterThread()


def _run(task: Task, key: str) -> Outcome:
    """The key covers the code, so it tells whether this machine has the engine and the catalogue of the caller."""
    if _thread.worker is None:
        # A Dask worker has many threads, and a fork could inherit a lock that one of them holds.
        _thread.worker = Worker("spawn")
    if keys([task]) != [key]:
        raise InputError("a worker has another version of lemmacheck or of the catalogue; install the same on all")
    _thread.worker.begin(task)
    while (outcome := _thread.worker.collect()) is None:
        pass
    return outcome | {LIBRARIES: fingerprints.of_libraries()}


@contextmanager
def _client(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler: this needs Dask; install lemmacheck with its extra `cluster`") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(
            f"--scheduler {address}: no Dask scheduler answers there; start one, or correct this"
        ) from None
    try:
        with client:
            yield client
    except InputError as error:
        raise InputError(f"--scheduler {address}: {error}") from None
    except ImportError:
        raise InputError(f"--scheduler {address}: a machine lacks lemmacheck; install the same on all") from None
    except (CancelledError, OSError):
        raise InputError(f"--scheduler {address}: the scheduler was lost; run again, and the rest is done") from None


def libraries_on(address: str) -> str:
    """The digest of the workers' libraries. Empty if there is no worker, or if they differ."""
    with _client(address) as client:
        digests = set(client.run(fingerprints.of_libraries).values())
    return digests.pop() if len(digests) == 1 else ""


def run_on_cluster(tasks: Mapping[str, Task], address: str) -> Generator[tuple[str, Outcome], None, None]:
    """Each key with its task's outcome, as they finish. Dask runs again what a lost worker was running."""
    with _client(address) as client:
        from distributed import KilledWorker, as_completed

        # Dask would look inside a dataclass for futures, and rebuild it.
        futures = {client.submit(partial(_run, task, key), pure=False): key for key, task in tasks.items()}
        for future in as_completed(futures, loop=client.loop):
            try:
                outcome = future.result()
            except KilledWorker:
                outcome = {"failure": "every worker of the cluster that ran it was lost"}
            yield futures[future], outcome
