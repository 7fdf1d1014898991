"""The `lemmacheck` program: its signals, its streams and its exit status."""

import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from types import FrameType

from checks.arguments import parse
from checks.errors import InputError
from checks.output.terminal import printable
from checks.running import ONE_THREAD


def _terminate(number: int, _: FrameType | None) -> None:
    raise SystemExit(128 + number)


def _complain(message: str) -> None:
    with suppress(OSError):
        print(*map(printable, message.split("\n")), sep="\n", file=sys.stderr)


def run(arguments: Sequence[str]) -> int:
    """Carry out one command, and return its exit status."""
    try:
        parsed = parse(arguments)
        from checks.commands import carry_out

        return carry_out(parsed)
    except InputError as error:
        _complain(str(error))
        return 2
    except KeyboardInterrupt:
        _complain("lemmacheck: interrupted")
        return 128 + signal.SIGINT


def main() -> int:
    # Unwinding on SIGTERM stops the workers and removes a half-written file.
    signal.signal(signal.SIGTERM, _terminate)
    os.environ.update(ONE_THREAD)
    # Most of what a run makes lasts to its end, and the default collector would spend a fifth of the time on it.
    gc.set_threshold(50_000, 20, 20)
    # If a standard stream is closed, the pipe to a worker must not take its number.
    while os.open(os.devnull, os.O_RDWR) <= 2:
        pass
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        return run(sys.argv[1:])
    except Exception as error:
        # Python's own status for this would be 1, which scripts take for a refutation.
        from checks.running.failures import described

        if os.environ.get("LEMMACHECK_DEBUG"):
            raise
        _complain(f"lemmacheck: {described(error)}")
        return 2
    finally:
        gc.freeze()  # which spares the collections at exit
