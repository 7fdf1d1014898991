"""Which claims rest on which, drawn like a history of commits.

Each claim has a row, below its premises, and keeps a lane for as long as later rows need it. Names never overlap,
and the width grows with the number of results in use at one time, not with the number of claims.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from checks.output.html.cards import Card

ROW, LANE, BEND = 22, 13, 8


@dataclass(frozen=True)
class Edge:
    """It is `formal` if the premise is a step of the proof."""

    premise: Card
    user: Card
    path: str
    formal: bool


@dataclass(frozen=True)
class Graph:
    places: dict[Card, tuple[int, int]]
    edges: list[Edge]
    width: int
    height: int


def _components(cards: Sequence[Card]) -> Iterator[list[Card]]:
    seen: set[Card] = set()
    for first in cards:
        if first not in seen and (first.uses or first.used_by):
            members = [first]
            for card in members:
                members += [other for other in (*card.uses, *card.used_by) if other not in members]
            seen.update(members)
            yield [card for card in cards if card in members]


def _rows(cards: Sequence[Card]) -> list[Card]:
    """The catalogue's order, but with premises first."""
    rows, seen = list[Card](), set[Card]()

    def visit(card: Card) -> None:
        # What the text cites may go round in a circle.
        if card not in seen:
            seen.add(card)
            for premise in card.uses:
                visit(premise)
            rows.append(card)

    for card in cards:
        visit(card)
    return rows


def _edge(premise: Card, user: Card, places: dict[Card, tuple[int, int]]) -> Edge:
    (x, y), (u, v) = places[premise], places[user]
    turn = f"V{v - BEND}Q{x} {v} {x + (BEND if u > x else -BEND)} {v}H{u}" if u != x else f"V{v}"
    formal = bool(user.case.claim and premise.case.claim in user.case.claim.premises)
    return Edge(premise, user, f"M{x} {y}{turn}", formal)


def _graph(rows: Sequence[Card]) -> Graph:
    places: dict[Card, tuple[int, int]] = {}
    for row, card in enumerate(rows):
        live = [other for other in places if any(user not in places and user is not card for user in other.used_by)]
        taken = {places[other][0] for other in live}
        lanes = [places[premise][0] for premise in card.uses if premise in places]
        free = next(x for x in count(LANE // 2, LANE) if x not in taken)
        places[card] = min(set(lanes) - taken, default=free), row * ROW + ROW // 2
    edges = [_edge(premise, card, places) for card in rows for premise in card.uses]
    return Graph(places, edges, max(x for x, _ in places.values()) + LANE, len(rows) * ROW)


def graphs(cards: Sequence[Card]) -> list[Graph]:
    """One for each group of connected claims."""
    return [_graph(_rows(members)) for members in _components(cards)]
