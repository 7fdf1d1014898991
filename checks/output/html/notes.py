"""A document laid out for the page, with each verdict at the formula, the row or the sentence that it is about."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from checks.documents.model import Block, Directive, Formula, Place, Prose
from checks.documents.nesting import HEAD
from checks.output.html.cards import Card, Deck, FindingMark, FormulaUse, Mark, by_gravity
from checks.output.html.mathml import renders

# Text with lines this long is not wrapped by hand, so each of its lines is meant as a paragraph.
_UNWRAPPED = 300
_STOP = re.compile(r"[.;:?!](?!\w)")
_LABEL = re.compile(r"\s?\[([a-z][a-z0-9-]*)\]")


@dataclass
class ShownRow:
    latex: str
    number: str = ""
    reasons: list[str] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)

    @property
    def gravest(self) -> list[Mark]:
        """The `marks` are in the order of the formula."""
        return by_gravity(self.marks)[:1]


@dataclass
class Stretch:
    """A formula in its `rows`, or some text. Its `marks` follow it, and it is part of the sentences of `within`.

    `absent` is what should have stood after it. It may be the `last` of a paragraph within a block.
    """

    text: str = ""
    styles: Sequence[str] = ()
    formula: Formula | None = None
    rows: list[ShownRow] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    roles: list[FormulaUse] = field(default_factory=list)
    within: list[Mark] = field(default_factory=list)
    absent: list[Mark] = field(default_factory=list)
    last: bool = False


class Hole(NamedTuple):
    """A formula that the document lacks, if it is known, and all that was said for want of it."""

    latex: str
    marks: list[Mark]


@dataclass(eq=False)
class Paragraph:
    """It stays in view under the filters of `kept`."""

    block: Block
    spans: list[Stretch]
    kept: set[str] = field(default_factory=set)

    @property
    def holes(self) -> list[Hole]:
        lost = defaultdict(list)
        for mark in (mark for span in self.spans for mark in span.absent):
            lost[mark.lost].append(mark)
        return [Hole(latex, by_gravity(marks)) for latex, marks in lost.items()]

    @property
    def standings(self) -> set[str]:
        return {mark.standing for span in self.spans for mark in (*span.marks, *span.absent)}


def _offset(piece: Prose | Formula, place: Place) -> int:
    """The inverse of `locate`."""
    marks = sorted(piece.marks, key=lambda mark: (mark[1], -mark[0]))
    index = bisect_right(marks, place, key=lambda mark: mark[1])
    start, known = marks[index - 1] if index else (0, place)
    size = len(piece.text if isinstance(piece, Prose) else piece.latex)
    return max(0, min(start + (place.column - known.column if place.line == known.line else size), size - 1))


def _rows(formula: Formula, marks: Sequence[tuple[int, Mark]]) -> list[ShownRow]:
    """As the author broke it, unless a bracket spans two rows."""
    starts = formula.rows
    if not all(renders(formula.latex[start:end]) for start, end in pairwise((*starts, None)) if starts[1:]):
        starts = (0,)
    rows = [ShownRow(formula.latex[start:end]) for start, end in pairwise((*starts, None))]
    for tag in formula.tags:
        rows[bisect_right(starts, tag.offset) - 1].number = tag.number
    for reason in formula.reasons:
        rows[bisect_right(starts, reason.offset) - 1].reasons.append(reason.text)
    for offset, mark in sorted(marks, key=lambda placed: placed[0]):
        rows[bisect_right(starts, offset) - 1].marks.append(mark)
    return rows


class _Layout:
    """Marks are kept by the identity of their piece, since a file can be included twice."""

    def __init__(self, deck: Deck) -> None:
        blocks = deck.plan.document.blocks
        self.pieces = [piece for block in blocks for piece in block.pieces if not isinstance(piece, Directive)]
        self.ordered = sorted(self.pieces, key=lambda piece: piece.place)
        # One long line in a file that is wrapped by hand, such as a row of a table, shows nothing.
        self.unwrapped = 20 * sum(piece.place.column > _UNWRAPPED for piece in self.pieces) > len(self.pieces)
        self.claims: dict[int, list[tuple[int, Mark]]] = defaultdict(list)
        self.sentences: dict[int, list[tuple[int, Mark]]] = defaultdict(list)
        self.absent: dict[int, list[tuple[int, Mark]]] = defaultdict(list)
        self.roles: dict[int, list[FormulaUse]] = defaultdict(list)
        for mark in deck.marks if self.pieces else ():
            self._put(mark)
        for role in deck.roles:
            self.roles[id(role.part.formula)].append(role)
        # In a catalogue's own statements, or a copy of them, its labels are markup and not text.
        own = {label for bound in deck.plan.bound for label in bound.binding.own.reading}
        found = own & {name for p in self.pieces if isinstance(p, Prose) for name in _LABEL.findall(p.text)}
        self.labels = found if 2 * len(found) > len(own) else set()

    def _put(self, mark: Mark) -> None:
        place = Place(mark.item.file, mark.item.line, mark.item.column)
        piece = self.ordered[bisect_right(self.ordered, place, key=lambda piece: piece.place) - 1]
        piece = piece if piece.place <= place and piece.place.file == place.file else self.pieces[0]
        if isinstance(mark, Card) and mark.part:
            self.claims[id(mark.part.formula)].append((mark.part.start, mark))
            return
        at_formula = isinstance(piece, Formula) and (isinstance(mark, FindingMark) or not mark.bound)
        kept = self.absent if mark.is_lost else self.claims if at_formula else self.sentences
        kept[id(piece)].append((_offset(piece, place), mark))

    def _prose(self, prose: Prose, running: list[Mark], by_line: bool, head: int) -> Iterator[Stretch]:
        """`running` has the marks whose sentence has begun and not yet ended. The first `head` characters are bold."""
        starts, absent = self.sentences[id(prose)], self.absent[id(prose)]
        stops = {match.end() for match in _STOP.finditer(prose.text)} if starts or running else set()
        breaks = {match.end() for match in re.finditer("\n", prose.text)} if by_line else set()
        styled = [*prose.emphasis, ("strong", 0, head)]
        ends = {end for _, *span in styled for end in span}
        done = 0
        for cut in sorted({*stops, *breaks, *ends, *(offset for offset, _ in starts), len(prose.text)}):
            text = _LABEL.sub(lambda match: "" if match[1] in self.labels else match[0], prose.text[done:cut])
            styles = sorted({style for style, start, end in styled if start <= done < end})
            within, lacking = by_gravity(running), [mark for offset, mark in absent if done <= offset < cut]
            yield Stretch(
                text, styles, marks=within * (cut in stops), within=within, absent=lacking, last=cut in breaks
            )
            running[:] = running * (cut not in stops) + [mark for offset, mark in starts if offset == cut]
            done = cut

    def _formula(self, formula: Formula, running: list[Mark]) -> Stretch:
        key = id(formula)
        running += [mark for _, mark in self.sentences[key]]
        rows = _rows(formula, self.claims[key])
        for cards in ([mark for mark in row.marks if isinstance(mark, Card)] for row in rows):
            for card in cards:
                card.neighbours = [other for other in cards if other is not card]
        marks, absent = by_gravity([mark for _, mark in self.claims[key]]), [mark for _, mark in self.absent[key]]
        return Stretch(formula=formula, rows=rows, marks=marks, roles=self.roles[key], absent=absent)

    def paragraphs(self, block: Block) -> list[Paragraph]:
        by_line = block.kind == "paragraph" and self.unwrapped
        spans, running = list[Stretch](), list[Mark]()
        for piece in block.pieces:
            if isinstance(piece, Prose):
                opens = any(frame.kind != "section" and frame.place == piece.place for frame in block.path)
                head = HEAD.match(piece.text) if opens else None
                spans += self._prose(piece, running, by_line, head.end() if head else 0)
            elif isinstance(piece, Formula):
                spans.append(self._formula(piece, running))
        # The formulas of one display may share a number, which is shown once.
        for row, later in pairwise(row for span in spans for row in span.rows if row.number):
            row.number = "" if row.number == later.number else row.number
        found = [Paragraph(block, [])]
        for span in (*spans, Stretch(marks=by_gravity(running))):
            found[-1].spans += [span] * bool(span.text or span.formula or span.marks or span.absent)
            found += [Paragraph(block, [])] * span.last
        return [paragraph for paragraph in found if paragraph.spans]


def paragraphs(deck: Deck) -> list[Paragraph]:
    layout = _Layout(deck)
    return [paragraph for block in deck.plan.document.blocks for paragraph in layout.paragraphs(block)]
