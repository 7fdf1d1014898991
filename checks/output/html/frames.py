"""Paragraphs inside the author's sections, theorems, lists and tables, and what each filter leaves of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from checks.documents.model import Frame
from checks.output.html.notes import Paragraph

# Deeper frames are not drawn.
_DEEPEST = 12


@dataclass(eq=False)
class Enclosing:
    """A frame, or the list or the table that holds some."""

    kind: str
    frame: Frame | None = None
    children: list[Enclosing | Paragraph] = field(default_factory=list)

    def paragraphs(self) -> Iterator[Paragraph]:
        for child in self.children:
            yield from child.paragraphs() if isinstance(child, Enclosing) else [child]

    @property
    def kept(self) -> set[str]:
        return set().union(*(child.kept for child in self.children))

    @property
    def marker(self) -> str:
        """That of an item, unless its text has it."""
        title, text = self.frame.title if self.frame else "", next(self.paragraphs()).spans[0].text
        return "" if title and text.startswith(title) else title or "•"

    @property
    def rows(self) -> list[list[Enclosing | None]]:
        """The cells of a table, with None for those that are empty."""
        cells = [(cell.frame, cell) for cell in self.children if isinstance(cell, Enclosing) and cell.frame]
        columns = sorted({frame.column for frame, _ in cells})
        rows = ({frame.column: cell for frame, cell in row} for _, row in groupby(cells, lambda pair: pair[0].row))
        return [[row.get(column) for column in columns] for row in rows]


def _within(outer: Enclosing, frame: Frame) -> Enclosing:
    def last(box: Enclosing) -> Enclosing | None:
        return child if box.children and isinstance(child := box.children[-1], Enclosing) else None

    if holder := {"item": "list", "cell": "table"}.get(frame.kind):
        box = last(outer)
        if not (box and box.kind == holder and box.frame and box.frame.table == frame.table):
            outer.children.append(box := Enclosing(holder, frame))
        outer = box
    if not ((box := last(outer)) and box.frame == frame and box.kind == frame.kind):
        outer.children.append(box := Enclosing(frame.kind, frame))
    return box


def _keep_context(paragraphs: Sequence[Paragraph]) -> None:
    """With a formula go the words that lead to it, its theorem or table whole, and the heads of its other frames."""
    members: dict[object, list[Paragraph]] = defaultdict(list)
    wanted: dict[object, set[str]] = defaultdict(set)
    for before, paragraph in zip([None, *paragraphs], paragraphs, strict=False):
        standings, first = paragraph.standings, paragraph.spans[0].formula
        for each in (paragraph, before if first and first.display else None):
            (each or paragraph).kept |= standings
        for frame in paragraph.block.path:
            members[frame.table or frame].append(paragraph)
            wanted[frame.table or frame] |= standings
            wanted[frame.proves] |= standings
    for key, within in members.items():
        whole = not isinstance(key, Frame) or key.kind in ("theorem", "definition", "assumption")
        for paragraph in within if whole else within[:1]:
            paragraph.kept |= wanted[key]


def framed(paragraphs: Sequence[Paragraph]) -> Enclosing:
    _keep_context(paragraphs)
    root = Enclosing("document")
    for paragraph in paragraphs:
        box = root
        for frame in paragraph.block.path[:_DEEPEST]:
            box = _within(box, frame)
        box.children.append(paragraph)
    return root
