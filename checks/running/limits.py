"""What a worker process may use. The kernel enforces it, so it holds inside a solver's C code too."""

import ctypes
import gc
import mmap
import os
import signal
import sys
from pathlib import Path

from checks.running import ONE_THREAD
from checks.running.tasks import Prove, Task

# Backstops, far above what the budgets of work allow. They count processor time, which a busy machine does not stretch.
PROOF_SECONDS = 30.0
SEARCH_SECONDS = {"brief": 60.0, "quick": 60.0, "normal": 60.0, "deep": 480.0}
# A task that sleeps uses no processor time, so it is stopped once this many times its allowance has passed.
PATIENCE = 20
MEMORY_BYTES = 800 * 2**20
_PR_SET_PDEATHSIG = 1


def allowance(task: Task) -> float:
    """A task that makes many searches says how many `shares` it needs."""
    if isinstance(task, Prove):
        return PROOF_SECONDS
    return SEARCH_SECONDS[getattr(task, "effort", "normal")] * getattr(task, "shares", 1)


def set_clock(seconds: float) -> None:
    """End this process after so much more processor time, or with 0 never."""
    if sys.platform != "win32":
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_PROF, seconds)


def sweep() -> None:
    """Free what a task has left in cycles: a few arrays may be large. What survives is not looked at again."""
    gc.collect()
    gc.freeze()


def _confine_on_linux(memory: int) -> None:
    import resource

    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # A fork starts with all of its parent's data, which may be a notebook's gigabytes.
    inherited = int(Path("/proc/self/statm").read_text().split()[5]) * mmap.PAGESIZE
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    if soft == resource.RLIM_INFINITY or soft > inherited + memory:
        resource.setrlimit(resource.RLIMIT_DATA, (inherited + memory, hard))


def confine(memory: int) -> None:
    """Make this process a worker: silent, on one thread, bounded in memory, and ended with its parent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if not os.environ.get("LEMMACHECK_DEBUG"):
        sys.stdout = sys.stderr = open(os.devnull, "w")  # noqa: SIM115
        os.dup2(sys.stderr.fileno(), 2)
    # FLINT reports its errors on standard output, where the results go.
    os.dup2(2, 1)
    if "numpy" in sys.modules and not ONE_THREAD.items() <= os.environ.items():
        from threadpoolctl import threadpool_limits

        threadpool_limits(1)
    # Other packages' plugins for Hypothesis would only cost their imports.
    os.environ.update(ONE_THREAD, HYPOTHESIS_NO_PLUGINS="1")
    # The collector would copy each inherited page that it visits.
    gc.freeze()
    if sys.platform == "linux":
        _confine_on_linux(memory)
