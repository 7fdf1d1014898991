"""What every reader produces, whatever the markup."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True, order=True)
class Place:
    """A position in a file. Lines and columns count characters from 1."""

    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


@dataclass(frozen=True)
class Prose:
    """Plain text, with markup removed, references resolved and line breaks kept. `place` is where it starts."""

    text: str
    place: Place


@dataclass(frozen=True)
class Formula:
    """One formula without its delimiters.

    `latex` has macros expanded and entities decoded, and no comments, labels, tags or alignment marks.
    `source` is the text as written, and `place` its first character that is not white space.
    `marks` pairs offsets in `latex` with their places, at least one for each line of the source.
    `fault` says why the formula cannot be trusted, such as a delimiter that is never closed.
    """

    latex: str
    source: str
    place: Place
    display: bool = False
    marks: tuple[tuple[int, Place], ...] = field(default=(), compare=False)
    fault: str = ""

    def locate(self, offset: int) -> Place:
        """The place in the file of the character at `offset` in `latex`."""
        start, place = max((mark for mark in self.marks if mark[0] <= offset), default=(0, self.place))
        return Place(place.file, place.line, place.column + offset - start)


@dataclass(frozen=True)
class Directive:
    """A comment `lemmacheck: VERB ARGUMENT`, with macros in the argument expanded."""

    verb: Literal["given", "check", "ignore", "claim", "drop", "accept"]
    argument: str
    place: Place


Piece = Prose | Formula | Directive


@dataclass(frozen=True)
class Block:
    """A paragraph, a heading of the given level, or code, which is shown and never checked."""

    kind: Literal["paragraph", "heading", "code"]
    pieces: tuple[Piece, ...]
    level: int = 0


@dataclass(frozen=True)
class Document:
    file: str
    blocks: tuple[Block, ...]
    title: str = ""

    def formulas(self) -> Iterator[Formula]:
        return (piece for block in self.blocks for piece in block.pieces if isinstance(piece, Formula))
