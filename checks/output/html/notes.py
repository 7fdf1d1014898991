"""A document laid out for the page, with each verdict at the formula or the sentence that it is about."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from checks.documents.model import Block, Directive, Formula, Place, Prose
from checks.output.html.cards import Card, Deck, Role
from checks.results import VERDICTS, Entry, Finding

# Text with lines this long is not wrapped by hand, so each of its lines is meant as a paragraph.
_UNWRAPPED = 300
_STOP = re.compile(r"[.;:?!](?!\w)")
_LABEL = re.compile(r"\s?\[([a-z][a-z0-9-]*)\]")


@dataclass
class Span:
    """A formula or some text. The verdicts of its `cards` follow it, and it is part of the sentences of `within`.

    `absent` are the claims that should have stood after it. It may be the `last` of a paragraph within a block.
    """

    text: str = ""
    formula: Formula | None = None
    cards: list[Card] = field(default_factory=list)
    roles: list[Role] = field(default_factory=list)
    within: list[Card] = field(default_factory=list)
    absent: list[Card] = field(default_factory=list)
    unchecked: bool = False
    last: bool = False


@dataclass
class Paragraph:
    block: Block
    spans: list[Span]

    @property
    def absent(self) -> list[Card]:
        return [card for span in self.spans for card in span.absent]

    @property
    def verdicts(self) -> set[str]:
        return {card.entry.verdict for span in self.spans for card in (*span.cards, *span.absent)}


def by_gravity(cards: Sequence[Card]) -> list[Card]:
    return sorted(cards, key=lambda card: VERDICTS.index(card.entry.verdict))


def _offset(prose: Prose, place: Place) -> int:
    """Words are placed by counting in the text as it was read, and this undoes that."""
    above = prose.text.split("\n")[: place.line - prose.place.line]
    offset = sum(len(line) + 1 for line in above) + place.column - (1 if above else prose.place.column)
    return max(0, min(offset, len(prose.text) - 1))


class _Layout:
    """Marks are kept by the identity of their piece, since a file can be included twice."""

    def __init__(self, deck: Deck, findings: Sequence[Finding]) -> None:
        blocks = deck.plan.document.blocks
        self.pieces = [piece for block in blocks for piece in block.pieces if not isinstance(piece, Directive)]
        self.ordered = sorted(self.pieces, key=lambda piece: piece.place)
        self.claims: dict[int, list[Card]] = defaultdict(list)
        self.sentences: dict[int, list[tuple[int, Card]]] = defaultdict(list)
        self.absent: dict[int, list[tuple[int, Card]]] = defaultdict(list)
        self.roles: dict[int, list[Role]] = defaultdict(list)
        self.unchecked = {id(self._at(f)[0]) for f in findings if f.kind == "unchecked" and f.file in deck.files}
        for card in deck.cards.values() if self.pieces else ():
            self._put(card)
        for role in deck.roles:
            self.roles[id(role.part.formula)].append(role)
        # In a catalogue's own statements, or a copy of them, its labels are markup and not text.
        own = {label for bound in deck.plan.bound for label in bound.binding.own.reading}
        found = own & {name for p in self.pieces if isinstance(p, Prose) for name in _LABEL.findall(p.text)}
        self.labels = found if 2 * len(found) > len(own) else set()

    def _at(self, item: Entry | Finding) -> tuple[Prose | Formula, Place]:
        place = Place(item.file, item.line, item.column)
        piece = self.ordered[bisect_right(self.ordered, place, key=lambda piece: piece.place) - 1]
        return (piece, place) if piece.place <= place and piece.place.file == place.file else (self.pieces[0], place)

    def _put(self, card: Card) -> None:
        piece, place = self._at(card.entry)
        quote = card.bound.binding.reading.get(card.label) if card.bound else None
        if card.part:
            self.claims[id(card.part.formula)].append(card)
        elif not card.bound and isinstance(piece, Formula):
            self.claims[id(piece)].append(card)
        else:
            lost = card.entry.verdict == "missing" or (card.bound and not (quote and quote.place))
            offset = _offset(piece, place) if isinstance(piece, Prose) else 0
            (self.absent if lost else self.sentences)[id(piece)].append((offset, card))

    def _prose(self, prose: Prose, running: list[Card], by_line: bool) -> Iterator[Span]:
        """`running` has the claims whose sentence has begun and not yet ended."""
        starts, absent = self.sentences[id(prose)], self.absent[id(prose)]
        stops = {match.end() for match in _STOP.finditer(prose.text)} if starts or running else set()
        breaks = {match.end() for match in re.finditer("\n", prose.text)} if by_line else set()
        done = 0
        for cut in sorted({*stops, *breaks, *(offset for offset, _ in starts), len(prose.text)}):
            text = _LABEL.sub(lambda match: "" if match[1] in self.labels else match[0], prose.text[done:cut])
            within, lacking = by_gravity(running), [card for offset, card in absent if done <= offset < cut]
            yield Span(text, cards=within * (cut in stops), within=within, absent=lacking, last=cut in breaks)
            running[:] = running * (cut not in stops) + [card for offset, card in starts if offset == cut]
            done = cut

    def _formula(self, formula: Formula, running: list[Card]) -> Span:
        key = id(formula)
        running += [card for _, card in self.sentences[key]]
        cards, absent = by_gravity(self.claims[key]), [card for _, card in self.absent[key]]
        for card in cards:
            card.neighbours = [other for other in cards if other is not card]
        return Span("", formula, cards, self.roles[key], absent=absent, unchecked=key in self.unchecked)

    def paragraphs(self, block: Block) -> list[Paragraph]:
        by_line = block.kind == "paragraph" and any(piece.place.column > _UNWRAPPED for piece in block.pieces)
        spans, running = list[Span](), list[Card]()
        for piece in block.pieces:
            if isinstance(piece, Prose):
                spans += self._prose(piece, running, by_line)
            elif isinstance(piece, Formula):
                spans.append(self._formula(piece, running))
        found = [Paragraph(block, [])]
        for span in (*spans, Span(cards=by_gravity(running))):
            found[-1].spans += [span] * bool(span.text or span.formula or span.cards or span.absent)
            found += [Paragraph(block, [])] * span.last
        return found


def sections(deck: Deck, findings: Sequence[Finding]) -> list[list[Paragraph]]:
    """The paragraphs, with a new section at each heading."""
    layout, found = _Layout(deck, findings), list[list[Paragraph]]()
    for block in deck.plan.document.blocks:
        if block.kind == "heading" or not found:
            found.append([])
        found[-1] += layout.paragraphs(block)
    return found
