"""Strings whose characters remember where they were written, and a cursor that reads TeX arguments from them."""

import re
from array import array
from collections.abc import Callable, Iterable
from functools import cached_property

# Control characters are refused in input, so these can stand for stretches of a file that no pass may alter.
DIRECTIVE, CODE_BLOCK, CODE_SPAN = "\x01", "\x02", "\x03"

BRACE = re.compile(r"\\[\\{}]|[{}]")
LAST_COMMAND = re.compile(r"\\[a-zA-Z]+\Z")
LINE_END = re.compile(r"[ \t]*+\n")
SPACE = re.compile(r"[ \t]*+(?:\n[ \t]*+)?")
SINGLE_TOKEN = re.compile(r"\\[a-zA-Z@]+|\\.|[^\s{}$\x01-\x03]")
# The bound keeps a run of unclosed brackets linear.
OPTION = re.compile(
    r"\[((?>(?:[^\]{}\\]|\\(?:hyperref|cite[pt]?)\[[^\]]{0,200}+\]|\\."
    r"|\{(?>(?:[^{}]|\{[^{}]{0,200}+\}){0,200})\}){0,400}))\]",
    re.S,
)
STAR = re.compile(r"\*")


def group_pattern(depth: int) -> str:
    """A pattern for a group with up to `depth` levels of braces. The bound keeps a run of unclosed ones linear."""
    inner = f"|{group_pattern(depth - 1)}" if depth > 1 else ""
    return rf"\{{(?>(?:[^{{}}\\]|\\(?s:.){inner}){{0,1000}})\}}"


class Text:
    """Character `i` of `chars` came from the offsets `starts[i]` to `ends[i]` of the sources."""

    def __init__(self, chars: str, starts: "array[int]", ends: "array[int]") -> None:
        self.chars, self.starts, self.ends = chars, starts, ends

    @staticmethod
    def written_at(chars: str, offset: int) -> "Text":
        offsets = array("i", range(offset, offset + len(chars) + 1))
        return Text(chars, offsets[:-1], offsets[1:])

    @staticmethod
    def join(parts: Iterable["Text"]) -> "Text":
        """Concatenate as TeX does tokens: no command absorbs a letter of the next part, and no blank line appears."""
        chars: list[str] = []
        starts, ends = array("i"), array("i")
        for part in filter(None, parts):
            if chars and part.chars[0].isalpha() and LAST_COMMAND.search(chars[-1][-64:]):
                chars.append(" ")
                starts.append(starts[-1])
                ends.append(ends[-1])
            if chars and (line := LINE_END.match(part.chars)) and chars[-1][-64:].rstrip(" \t").endswith("\n"):
                part = part[line.end() :]
            chars += [part.chars] if part else []
            starts += part.starts
            ends += part.ends
        return Text("".join(chars), starts, ends)

    def __len__(self) -> int:
        return len(self.chars)

    def __getitem__(self, span: slice) -> "Text":
        return Text(self.chars[span], self.starts[span], self.ends[span])

    def group(self, match: re.Match[str], group: int | str = 0) -> "Text":
        return self[slice(*match.span(group))]

    def becomes(self, chars: str) -> "Text":
        """New characters, each of which stands for the whole of this non-empty text."""
        return Text(chars, self.starts[:1] * len(chars), self.ends[-1:] * len(chars))

    def strip(self) -> "Text":
        return self[len(self) - len(self.chars.lstrip()) : len(self.chars.rstrip())]

    def sub(self, pattern: re.Pattern[str], replace: Callable[[re.Match[str]], "str | Text"] = lambda _: "") -> "Text":
        parts, at = [], 0
        for match in pattern.finditer(self.chars):
            new = replace(match)
            parts += [self[at : match.start()], self.group(match).becomes(new) if isinstance(new, str) else new]
            at = match.end()
        return Text.join([*parts, self[at:]]) if parts else self

    @cached_property
    def partners(self) -> dict[int, int]:
        """The index of the closing brace for each opening brace that has one."""
        partners, opened = {}, []
        for brace in BRACE.finditer(self.chars):
            if brace[0] == "{":
                opened.append(brace.start())
            elif brace[0] == "}" and opened:
                partners[opened.pop()] = brace.start()
        return partners


EMPTY = Text.written_at("", 0)
State = tuple[Text, int, int, "State | None"]


class Scanner:
    """A position in a text. Pushed text is read first, then the reading goes on where it was."""

    def __init__(self, text: Text, at: int = 0) -> None:
        self.text, self.at, self.depth = text, at, 0
        self.below: State | None = None

    def save(self) -> State:
        return self.text, self.at, self.depth, self.below

    def restore(self, state: State) -> None:
        self.text, self.at, self.depth, self.below = state

    def push(self, text: Text) -> None:
        self.restore((text, 0, self.depth + 1, self.save()))

    def take(self, pattern: re.Pattern[str]) -> Text | None:
        """Consume spaces and a match of `pattern`, or nothing at all."""
        state = self.save()
        self._skip_spaces()
        if match := pattern.match(self.text.chars, self.at):
            self.at = match.end()
            return self.text.group(match, match.lastindex or 0)
        self.restore(state)
        return None

    def argument(self) -> Text | None:
        """A group without its braces, or a single token."""
        state = self.save()
        self._skip_spaces()
        if self.text.chars.startswith("{", self.at) and (end := self.text.partners.get(self.at)):
            start, self.at = self.at + 1, end + 1
            return self.text[start:end]
        self.restore(state)
        return self.take(SINGLE_TOKEN)

    def word(self) -> str:
        """An argument that is a name or a number."""
        return (self.argument() or EMPTY).chars.strip()

    def option(self) -> Text | None:
        return self.take(OPTION)

    def star(self) -> bool:
        return bool(self.take(STAR))

    def _skip_spaces(self) -> None:
        while spaces := SPACE.match(self.text.chars, self.at):
            self.at = spaces.end()
            if self.at < len(self.text) or self.below is None:
                return
            self.restore(self.below)
