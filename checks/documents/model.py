"""What every reader produces, whatever the markup."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

LATEX = (".tex", ".ltx", ".latex", ".rnw", ".snw")
HTML = (".html", ".htm", ".xhtml")
MARKDOWN = (".md", ".markdown", ".qmd", ".rmd")


@dataclass(frozen=True, order=True)
class Place:
    """A position in a file. Lines and columns count characters from 1."""

    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


Marks = tuple[tuple[int, Place], ...]
Style = Literal["em", "strong", "code"]
FrameKind = Literal[
    "section", "theorem", "proof", "definition", "assumption", "example", "remark", "exercise", "item", "cell"
]


def _locate(marks: Marks, first: Place, offset: int) -> Place:
    index = bisect_right(marks, offset, key=lambda mark: mark[0])
    start, place = marks[index - 1] if index else (0, first)
    return Place(place.file, place.line, place.column + offset - start)


class Reference(NamedTuple):
    """The characters from `start` to `end` point to a label of the document or, if `link`, to an address."""

    target: str
    start: int
    end: int
    link: bool = False


class Emphasis(NamedTuple):
    style: Style
    start: int
    end: int


@dataclass(frozen=True)
class Prose:
    """Plain text, with markup removed, references resolved and line breaks kept. `place` is where it starts."""

    text: str
    place: Place
    references: tuple[Reference, ...] = field(default=(), compare=False)
    emphasis: tuple[Emphasis, ...] = field(default=(), compare=False)
    marks: Marks = field(default=(), compare=False, repr=False)

    def locate(self, offset: int) -> Place:
        """The place in the file of the character at `offset` in `text`."""
        return _locate(self.marks, self.place, offset)


class Reason(NamedTuple):
    """Words beside a row, in its tag or over its relation sign. They may hold `$..$`, and may state a condition.

    `offset` is that of the sign in the formula, or of the last character of the row. `references` are labels.
    """

    offset: int
    text: str
    references: tuple[str, ...] = ()


class Tag(NamedTuple):
    """The number, as printed, and the labels of the row that begins at `offset`."""

    offset: int
    number: str
    labels: tuple[str, ...]


@dataclass(frozen=True)
class Formula:
    """One formula without its delimiters.

    `latex` has macros expanded and entities decoded, and no comments, labels, tags, reasons or alignment marks.
    `source` is the text as written, and `place` its first character that is not white space.
    `marks` pairs offsets in `latex` with their places, at least one for each line of the source.
    `fault` says why the formula cannot be trusted, such as a delimiter that is never closed.
    `rows` are the offsets at which the rows of the source begin. The formulas of one display share a `group`.
    """

    latex: str
    source: str
    place: Place
    display: bool = False
    marks: Marks = field(default=(), compare=False, repr=False)
    fault: str = ""
    rows: tuple[int, ...] = field(default=(0,), compare=False)
    group: int = field(default=0, compare=False)
    tags: tuple[Tag, ...] = field(default=(), compare=False)
    reasons: tuple[Reason, ...] = field(default=(), compare=False)

    @property
    def labels(self) -> tuple[str, ...]:
        """The names that a reference may use: those of its labels, and its tags."""
        return tuple(label for tag in self.tags for label in tag.labels)

    @property
    def number(self) -> str:
        """That of its last numbered row, without brackets. Empty if it has none."""
        return next((tag.number for tag in reversed(self.tags) if tag.number), "")

    def locate(self, offset: int) -> Place:
        """The place in the file of the character at `offset` in `latex`."""
        return _locate(self.marks, self.place, offset)


@dataclass(frozen=True)
class Directive:
    """A comment `lemmacheck: VERB ARGUMENT`, with macros in the argument expanded."""

    verb: Literal["given", "check", "ignore", "assume", "alias", "claim", "drop", "accept"]
    argument: str
    place: Place


Piece = Prose | Formula | Directive


@dataclass(frozen=True)
class Frame:
    """Something that holds blocks. Frames of one kind are equal if they begin at the same place.

    `title` is the author's name for it: "Theorem 5", "proof of Proposition 7", a heading, the number of an item.
    `name` is what follows in brackets. A proof, or the solution of an exercise, `proves` an earlier frame.
    It is `delimited` if the source marks its end. Otherwise it runs to the next head or heading, which may be too far.
    A cell has a `row` and a `column`, counted from 1, in the `table` that begins at that place.
    """

    kind: FrameKind
    title: str = field(compare=False)
    place: Place
    labels: tuple[str, ...] = field(default=(), compare=False)
    name: str = field(default="", compare=False)
    proves: "Frame | None" = field(default=None, compare=False, repr=False)
    delimited: bool = field(default=True, compare=False)
    row: int = 0
    column: int = 0
    table: Place | None = None


@dataclass(frozen=True)
class Block:
    """A paragraph, a heading of the given level, or code, which is shown and never checked.

    `path` has the frames that hold it, outermost first. A heading is inside the section that it opens.
    `title` is the author's name for the place: the innermost theorem, proof or the like, or else the section.
    """

    kind: Literal["paragraph", "heading", "code"]
    pieces: tuple[Piece, ...]
    level: int = 0
    path: tuple[Frame, ...] = ()
    title: str = ""


@dataclass(frozen=True)
class Document:
    """`included` has the other files that were read for it."""

    file: str
    blocks: tuple[Block, ...]
    title: str = ""
    included: tuple[str, ...] = field(default=(), compare=False)

    def formulas(self) -> Iterator[Formula]:
        return (piece for block in self.blocks for piece in block.pieces if isinstance(piece, Formula))

    def block_at(self, place: Place) -> Block | None:
        """The last block of that file to begin at or before `place`."""
        index = bisect_right(self._by_place, place, key=lambda pair: pair[0])
        start, block = self._by_place[index - 1] if index else (None, None)
        return block if start and start.file == place.file else None

    def title_at(self, place: Place) -> str:
        block = self.block_at(place)
        return block.title if block else ""

    @cached_property
    def _by_place(self) -> list[tuple[Place, Block]]:
        return sorted(((piece.place, block) for block in self.blocks for piece in block.pieces), key=lambda p: p[0])
