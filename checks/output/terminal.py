"""What a terminal needs: text that cannot steer it, colour, and a progress bar."""

import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any, TextIO

from checks.errors import InputError

# A run that ends sooner than this, in seconds, shows no bar and does not pay for importing one.
_PATIENCE = 1.0


def printable(line: str) -> str:
    """One line, with white space as spaces, and control and formatting characters as visible escapes.

    A space breaks the two marks by which a line in a log of GitHub Actions becomes a command.
    """
    visible = "".join(c if c.isprintable() else " " if c.isspace() else ascii(c)[1:-1] for c in line)
    return re.sub(r"^ *:(?=:)|##(?=\[)", r"\g<0> ", visible)


def emit(content: str) -> None:
    """Print to standard output. A reader that has seen enough, as `head` does, changes no exit status."""
    try:
        print(content, end="", flush=True)
    except OSError as error:
        # Python flushes once more as it exits, and would complain then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise InputError(f"standard output: {error.strerror}") from None


def _is_terminal(stream: TextIO | None) -> bool:
    return bool(stream and stream.isatty()) and os.environ.get("TERM") != "dumb"


def wants_colour(stream: TextIO | None) -> bool:
    return _is_terminal(stream) and not os.environ.get("NO_COLOR")


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    """A function to tell how many tasks are done, and of how many; or None if standard error is no terminal."""
    start = time.monotonic()

    @cache
    def bar() -> Any:
        from rich.console import Console
        from rich.progress import Progress

        # Refreshing by itself would take a thread, and workers are forked.
        progress = Progress(console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False)
        progress.add_task("checking")
        return stack.enter_context(progress)

    def show(done: int, total: int) -> None:
        if time.monotonic() - start >= _PATIENCE:
            bar().update(bar().task_ids[0], completed=done, total=total, refresh=True)

    with ExitStack() as stack:
        yield show if _is_terminal(sys.stderr) else None
