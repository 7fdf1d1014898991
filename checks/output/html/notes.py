"""A document laid out for the page, with each verdict at the formula or the sentence that it is about."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from checks.documents.model import Block, Directive, Formula, Place, Prose
from checks.output.html.cards import Card, Deck, Role
from checks.results import VERDICTS, Entry, Finding

_STOP = re.compile(r"[.;:?!](?!\w)")
_LABEL = re.compile(r"\s?\[([a-z][a-z0-9-]*)\]")


@dataclass
class Span:
    """A formula or some text. The verdicts of its `cards` follow it, and it is part of the sentences of `within`."""

    text: str = ""
    formula: Formula | None = None
    cards: list[Card] = field(default_factory=list)
    roles: list[Role] = field(default_factory=list)
    within: list[Card] = field(default_factory=list)
    unchecked: bool = False


@dataclass
class Paragraph:
    """`absent` are the claims that should have stood here."""

    block: Block
    spans: list[Span]
    absent: list[Card]

    @property
    def verdicts(self) -> set[str]:
        return {card.entry.verdict for card in (*self.absent, *(c for span in self.spans for c in span.cards))}


def by_gravity(cards: Sequence[Card]) -> list[Card]:
    return sorted(cards, key=lambda card: VERDICTS.index(card.entry.verdict))


def _offset(prose: Prose, place: Place) -> int:
    """Words are placed by counting in the text as it was read, and this undoes that."""
    above = prose.text.split("\n")[: place.line - prose.place.line]
    offset = sum(len(line) + 1 for line in above) + place.column - (1 if above else prose.place.column)
    return min(offset, len(prose.text) - 1)


class _Layout:
    """Marks are kept by the identity of their piece, since a file can be included twice."""

    def __init__(self, deck: Deck, findings: Sequence[Finding]) -> None:
        blocks = deck.plan.document.blocks
        self.pieces = [piece for block in blocks for piece in block.pieces if not isinstance(piece, Directive)]
        self.ordered = sorted(self.pieces, key=lambda piece: piece.place)
        self.claims: dict[int, list[Card]] = defaultdict(list)
        self.sentences: dict[int, list[tuple[int, Card]]] = defaultdict(list)
        self.absent: dict[int, list[Card]] = defaultdict(list)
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
        elif card.entry.verdict == "missing" or (card.bound and not (quote and quote.place)):
            self.absent[id(piece)].append(card)
        else:
            self.sentences[id(piece)].append((_offset(piece, place) if isinstance(piece, Prose) else 0, card))

    def _prose(self, prose: Prose, running: list[Card]) -> Iterator[Span]:
        """`running` has the claims whose sentence has begun and not yet ended."""
        starts = self.sentences[id(prose)]
        stops = {match.end() for match in _STOP.finditer(prose.text)} if starts or running else set()
        done = 0
        for cut in sorted({*stops, *(offset for offset, _ in starts), len(prose.text)}):
            text = _LABEL.sub(lambda match: "" if match[1] in self.labels else match[0], prose.text[done:cut])
            yield Span(text, cards=by_gravity(running) if cut in stops else [], within=by_gravity(running))
            running[:] = running * (cut not in stops) + [card for offset, card in starts if offset == cut]
            done = cut

    def _formula(self, formula: Formula, running: list[Card]) -> Span:
        running += [card for _, card in self.sentences[id(formula)]]
        cards = by_gravity(self.claims[id(formula)])
        for card in cards:
            card.neighbours = [other for other in cards if other is not card]
        return Span("", formula, cards, self.roles[id(formula)], unchecked=id(formula) in self.unchecked)

    def paragraph(self, block: Block) -> Paragraph:
        spans, running = list[Span](), list[Card]()
        for piece in block.pieces:
            if isinstance(piece, Prose):
                spans += self._prose(piece, running)
            elif isinstance(piece, Formula):
                spans.append(self._formula(piece, running))
        spans.append(Span(cards=by_gravity(running)))
        absent = [card for piece in block.pieces for card in self.absent[id(piece)]]
        return Paragraph(block, [span for span in spans if span.text or span.formula or span.cards], absent)


def sections(deck: Deck, findings: Sequence[Finding]) -> list[list[Paragraph]]:
    """The paragraphs, with a new section at each heading."""
    layout, found = _Layout(deck, findings), list[list[Paragraph]]()
    for block in deck.plan.document.blocks:
        if block.kind == "heading" or not found:
            found.append([])
        found[-1].append(layout.paragraph(block))
    return found
