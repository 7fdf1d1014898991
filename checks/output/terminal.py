"""What a terminal needs: text that cannot steer it, colour, and a progress bar."""

import os
import re
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import cached_property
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


class Watcher(ExitStack):
    """Shows on standard error how a long run is going, and what it has refuted so far.

    On a terminal all that gives way to the result. Anywhere else a refutation gets one line, and progress none.
    """

    def __init__(self) -> None:
        super().__init__()
        self._start = time.monotonic()
        self._lines: list[str] = []

    @cached_property
    def _live(self) -> Any:
        from rich.console import Console
        from rich.live import Live

        # Refreshing by itself would take a thread, and workers are forked.
        console = Console(stderr=True)
        return self.enter_context(Live(console=console, auto_refresh=False, transient=True, redirect_stdout=False))

    def found(self, diagnostic: Sequence[str]) -> None:
        self._lines += map(printable, diagnostic if _is_terminal(sys.stderr) else [f"found: {diagnostic[0]}"])

    def progress(self, done: int, total: int) -> None:
        if time.monotonic() - self._start < _PATIENCE:
            return
        if _is_terminal(sys.stderr):
            from rich.console import Group
            from rich.progress import Progress
            from rich.text import Text

            bar = Progress(*Progress.get_default_columns()[:3])
            bar.add_task("checking", completed=done, total=total)
            self._live.update(Group(bar, *map(Text, self._lines)), refresh=True)
        elif self._lines and done < total:
            with suppress(OSError):
                print(*self._lines, sep="\n", file=sys.stderr, flush=True)
            self._lines = []
