"""Collecting prose, formulas and directives into the blocks of a document."""

import re
from collections.abc import Iterable
from functools import lru_cache

from checks.documents import rows
from checks.documents.model import Block, Directive, Document, Formula, Piece, Place, Prose
from checks.documents.sources import Sources
from checks.documents.text import DIRECTIVE, Text

SPACES = re.compile(r"[ \t\xa0]+")
BREAKS = re.compile(r" ?\n[ \n]*")


class Builder:
    def __init__(self, sources: Sources, directives: dict[int, list[Directive]]) -> None:
        """`directives` holds what each DIRECTIVE character stands for, by its offset."""
        self.title = ""
        self._sources, self._directives = sources, directives
        # The characters of a macro all share one place.
        self._place = lru_cache(maxsize=1)(sources.place)
        self._blocks: list[Block] = []
        self._pieces: list[Piece] = []
        self._words: list[str] = []
        self._words_start = self._level = 0
        self._has_content = self._after_head = False

    def prose(self, text: Text) -> None:
        if not self._has_content or self._after_head:
            text = text[len(text) - len(text.chars.lstrip()) :]
        if text:
            if not self._words:
                self._words_start = text.starts[0]
            self._words.append(text.chars)
            self._has_content, self._after_head = True, False

    def end_head(self, ending: Text) -> None:
        """End the head of a theorem, which stays in one paragraph with the statement."""
        self.prose(ending)
        self._after_head = True

    def end_proof(self, command: Text) -> None:
        """Put the sign that ends a proof on its last line."""
        self._words = ["".join(self._words).rstrip()] if self._words else []
        self.prose(command.becomes(" ◻"))

    def directives(self, directives: Iterable[Directive]) -> None:
        for directive in directives:
            self._end_prose()
            self._pieces.append(directive)

    def math(self, body: Text, display: bool, fault: str = "") -> None:
        """Add the formulas in `body`, whose macros are expanded, each after the directives written before its end."""
        markers = [body.starts[marker.start()] for marker in re.finditer(DIRECTIVE, body.chars)][::-1]
        whole = [body.sub(re.compile(DIRECTIVE)).strip()] if fault else rows.formulas(body)
        for text in filter(None, whole):
            while markers and markers[-1] < text.starts[-1]:
                self.directives(self._directives.get(markers.pop(), ()))
            self._end_prose()
            source = self._sources.original(text).strip() or text
            place = self._sources.place(source.starts[0])
            self._pieces.append(Formula(text.chars, source.chars, place, display, self._marks(text), fault))
            self._has_content, self._after_head = True, False
        for marker in reversed(markers):
            self.directives(self._directives.get(marker, ()))

    def code(self, text: Text) -> None:
        self.end_block(always=True)
        if text.chars.strip():
            self._blocks.append(Block("code", (Prose(text.chars.strip("\n"), self._sources.place(text.starts[0])),)))

    def start_heading(self, level: int) -> None:
        self.end_block(always=True)
        self._level = level

    def underline(self, level: int) -> None:
        """Make a heading of the paragraph so far."""
        self._level = level
        self.end_block()

    def end_block(self, always: bool = False) -> None:
        """A theorem's head, or directives alone, wait for the paragraph after them, unless `always`."""
        if always or (self._has_content and not self._after_head):
            self._end_prose(last=True)
            if self._pieces:
                self._blocks.append(Block("heading" if self._level else "paragraph", tuple(self._pieces), self._level))
            self._pieces, self._has_content, self._after_head = [], False, False
        self._level = 0

    def finish(self, file: str) -> Document:
        self.end_block(always=True)
        top = next((block.pieces for block in self._blocks if block.level == 1), ())
        words = (p.text if isinstance(p, Prose) else p.latex for p in top if not isinstance(p, Directive))
        return Document(file, tuple(self._blocks), self.title or " ".join("".join(words).split()))

    def _end_prose(self, last: bool = False) -> None:
        chars = BREAKS.sub("\n", SPACES.sub(" ", "".join(self._words)))
        if chars := chars.rstrip() if last else chars:
            self._pieces.append(Prose(chars, self._sources.place(self._words_start)))
        self._words = []

    def _marks(self, text: Text) -> tuple[tuple[int, Place], ...]:
        """A mark wherever a character is not the neighbour, on its line, of the one before."""
        starts, chars = text.starts, text.chars
        jumps = (i for i in range(len(chars)) if not i or starts[i] != starts[i - 1] + 1 or chars[i - 1] == "\n")
        return tuple((i, self._place(starts[i])) for i in jumps)
