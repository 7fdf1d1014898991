"""The same tasks on a Dask cluster. Each thread of a Dask worker drives a process of ours, under the usual limits."""

import threading
from collections.abc import Generator, Mapping
from functools import partial

from checks.errors import InputError
from checks.running.keys import keys
from checks.running.tasks import Outcome, Task
from checks.running.workers import Worker

CONNECT_SECONDS = 10
_thread = threading.local()


def _run(task: Task, key: str) -> Outcome:
    """The key covers the code, so it tells whether this machine has the engine and the catalogue of the caller."""
    if not hasattr(_thread, "worker"):
        # A Dask worker has many threads, and a fork could inherit a lock that one of them holds.
        _thread.worker = Worker("spawn")
    if keys([task]) != [key]:
        raise InputError("a worker has another version of lemmacheck or of the catalogue; install the same on all")
    _thread.worker.begin(task)
    while (outcome := _thread.worker.collect()) is None:
        pass
    return outcome


def run_on_cluster(tasks: Mapping[str, Task], address: str) -> Generator[tuple[str, Outcome], None, None]:
    """Each key with its task's outcome, as they finish. Dask runs again what a lost worker was running."""
    try:
        from distributed import Client, as_completed
    except ImportError:
        raise InputError("--scheduler: this needs Dask; install lemmacheck with its extra `cluster`") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"--scheduler {address}: no Dask scheduler answers there ({error})") from None
    with client:
        # Dask would look inside a dataclass for futures, and rebuild it.
        futures = {client.submit(partial(_run, task, key), pure=False): key for key, task in tasks.items()}
        for future in as_completed(futures, loop=client.loop):
            try:
                outcome = future.result()
            except InputError as error:
                raise InputError(f"--scheduler {address}: {error}") from None
            except Exception as error:
                outcome = {"failure": f"the cluster lost it ({type(error).__name__})"}
            yield futures[future], outcome
