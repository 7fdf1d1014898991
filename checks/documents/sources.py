"""The files of one document: loading them within the limits, and turning offsets into places."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from checks.documents.model import Place
from checks.documents.text import Text
from checks.errors import InputError

MAX_SIZE = 4_000_000
MAX_FILES = 1000
MAX_NESTING = 30
PROJECT = ("_quarto.yml", "_quarto.yaml")

CONTROL = re.compile(r"[\x00-\x03]")
# What decoding leaves of a byte that is not UTF-8. It does no harm in a comment.
STRAY_BYTE = re.compile("[\udc80-\udcff]")


def load(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_SIZE + 1)
        if len(data) > MAX_SIZE:
            raise InputError(f"{path}: the file is over the limit of {MAX_SIZE:,} bytes. Split it.")
        return data.decode("utf-8-sig", "surrogateescape")
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from error


class Sources:
    """All files read so far, end to end, so that one integer names a character of any of them."""

    def __init__(self, main: Path) -> None:
        self._reading = [main]
        self._files: list[tuple[str, Text]] = []
        self._bases: list[int] = []
        self._lines: list[int] = []
        self._stray: dict[int, int] = {}
        self._size = self._quoted = self._searches = 0

    def add(self, chars: str, path: Path) -> Text:
        if self._size + len(chars) > MAX_SIZE:
            raise InputError(f"{path}: the document is over the limit of {MAX_SIZE:,} characters. Split it.")
        chars = chars.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        self._stray |= {self._size + byte.start(): ord(byte[0]) - 0xDC00 for byte in STRAY_BYTE.finditer(chars)}
        text = Text.written_at(STRAY_BYTE.sub("\ufffd", chars), self._size)
        self._files.append((str(path), text))
        self._bases.append(self._size)
        self._lines += [self._size, *(self._size + newline.end() for newline in re.finditer("\n", chars))]
        self._size += len(chars) + 1
        if control := CONTROL.search(chars):
            self.require_text(text[:2])
            cause = f"the control character U+{ord(control[0]):04X} is not text. Save the file as UTF-8 text."
            raise self.error(text.group(control), cause)
        return text

    @property
    def included(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for name, _ in self._files[1:]))

    def require_text(self, text: Text) -> None:
        """Refuse a byte that is not UTF-8 where it would be read."""
        for start in text.starts if self._stray and "\ufffd" in text.chars else ():
            if start in self._stray:
                place, byte = self.place(start), self._stray[start]
                cause = f"the byte {byte:#04x} is not UTF-8. Save the file as UTF-8 text."
                raise InputError(f"{place.file}:{place.line}: {cause}")

    def place(self, offset: int) -> Place:
        index = bisect_right(self._bases, offset) - 1
        row = bisect_right(self._lines, offset)
        line = row - bisect_right(self._lines, self._bases[index]) + 1
        return Place(self._files[index][0], line, offset - self._lines[row - 1] + 1)

    def original(self, text: Text) -> Text:
        """The stretch of its file that a non-empty text came from."""
        start = min(text.starts)
        index = bisect_right(self._bases, start) - 1
        original = self._files[index][1][start - self._bases[index] : max(text.ends) - self._bases[index]]
        # Each formula that a macro makes quotes the whole use, which could take quadratic space.
        self._quoted += len(original)
        if self._quoted > 4 * MAX_SIZE:
            raise self.error(text, "macros repeat this text past the limit. Write the formulas out.")
        return original

    def error(self, text: Text, message: str) -> InputError:
        return InputError(f"{self.place(text.starts[0])}: {message}")

    @cached_property
    def folders(self) -> list[Path]:
        """From the document's folder up to that of its git repository or, with none, of its Quarto project."""
        folder = Path(os.path.realpath(self._reading[0].parent))
        above = [folder, *folder.parents]
        marks = (".git", *PROJECT)
        top = next((k for mark in marks for k, each in enumerate(above) if os.path.exists(each / mark)), 0)
        return above[: top + 1]

    def allows(self, path: Path) -> bool:
        """Paths are compared with their links resolved, and before any look at whether they exist."""
        real, root = Path(os.path.realpath(path)), self.folders[-1]
        return real.is_relative_to(root) and ".git" not in real.relative_to(root).parts

    def find(self, name: str, suffix: str, command: Text) -> Path | None:
        """The file that `command` names, beside the document or else beside the file being read."""
        self._searches += 1
        if self._searches > MAX_FILES:
            raise self.error(command, f"included files and packages are over the limit of {MAX_FILES:,}. Merge some.")
        for reader in (self._reading[0], self._reading[-1]):
            for path in (reader.parent / (name + suffix), reader.parent / name):
                if not self.allows(path):
                    cause = f"{name} is outside the working files of {self.folders[-1]}, so it is not read."
                    raise self.error(command, f"{cause} Move it inside.")
                if os.path.isfile(path):
                    return path
        return None

    @contextmanager
    def including(self, path: Path | None, name: str, command: Text) -> Iterator[Text]:
        """The text of a file that `find` gave for `name`."""
        if path is None:
            raise self.error(command, f"the file {name} does not exist. Correct the name or remove the command.")
        if os.path.realpath(path) in map(os.path.realpath, self._reading):
            raise self.error(command, f"{path} includes itself. Remove this command.")
        if len(self._reading) > MAX_NESTING:
            raise self.error(command, f"included files are nested past the limit of {MAX_NESTING} levels. Merge some.")
        self._reading.append(path)
        yield self.add(load(path), path)
        self._reading.pop()
