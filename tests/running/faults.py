"""Tasks that misbehave. They live outside the test modules, so that a spawned worker can import them."""

import os
import signal
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Square:
    """Given a `log`, it adds a line there each time that it runs."""

    number: int
    log: str = ""

    def run(self):
        if self.log:
            with open(self.log, "a") as log:
                print(self.number, file=log)
        return {"square": self.number**2}


@dataclass(frozen=True)
class Fault:
    kind: str

    def run(self):
        match self.kind:
            case "spins":
                # This never returns to the interpreter, like a solver's own loop.
                sum(range(10**15))
            case "sleeps":
                time.sleep(600)
            case "crashes":
                os.kill(os.getpid(), signal.SIGKILL)
            case "exits":
                os._exit(7)
            case "raises":
                raise ZeroDivisionError("by design")
            case "swells":
                bytearray(2**30)
            case "chatters":
                os.write(1, b"noise")
                print("noise")
        return {}


@dataclass(frozen=True)
class Hoard:
    """It keeps more than half of a worker's memory."""

    number: int
    kept = []  # noqa: RUF012

    def run(self):
        self.kept.append(bytes(500 * 2**20))
        return {"kept": len(self.kept)}


@dataclass(frozen=True)
class Stall:
    """The first time, it writes the ids of its process and of the parent to `mark`, and hangs."""

    mark: str

    def run(self):
        if not Path(self.mark).exists():
            Path(f"{self.mark}.new").write_text(f"{os.getpid()} {os.getppid()}")
            os.replace(f"{self.mark}.new", self.mark)
            time.sleep(600)
        return {"stalled": True}


@dataclass(frozen=True)
class Threads:
    def run(self):
        import numpy  # noqa: F401
        from threadpoolctl import threadpool_info

        return {"threads": sorted({library["num_threads"] for library in threadpool_info()})}


def eventually(condition):
    for _ in range(6000):
        if condition():
            return True
        time.sleep(0.01)
    return False


def stalled(mark):
    """The ids that a Stall wrote."""
    assert eventually(Path(mark).exists)
    return [int(word) for word in Path(mark).read_text().split()]


def gone(pid):
    import psutil

    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
