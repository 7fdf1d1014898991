"""A passage cut into clauses, and the sense of each word in them."""

from __future__ import annotations

import hashlib
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, pairwise, zip_longest

from checks.catalogue.lexicon import COMPARISONS, Sense, senses, stem
from checks.catalogue.passages import Item, Part, Passage, PassageWord
from checks.catalogue.renaming import units
from checks.documents.model import Place

# These words come and go with a property or a hypothesis.
_FILLER = frozenset({"a", "an", "the", "and", "that"})
_SWEEPING = ("way", "case", "cases", "point", "points", "law", "distribution", "model", "level", "order")
# The cues that govern what follows them. "Let" and its like reach past a comma, and the others do not.
_GOVERNING = ("let", "if", "where", "for", "unless", "then", "why")


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:10] if text else ""


@dataclass(eq=False)
class ClausePart:
    """A formula, a property, a comma, or a phrase, whose kind is its table in the lexicon or "unknown".

    `cue` is that of the last structuring word that governs it, and `offset` counts the frame's words before it.
    """

    kind: str
    name: str
    items: Sequence[Item]
    cue: str = ""
    offset: int = 0

    @property
    def part(self) -> Part | None:
        return self.items[0] if isinstance(self.items[0], Part) else None

    @property
    def written(self) -> str:
        return " ".join(item.latex if isinstance(item, Part) else item.written or item.text for item in self.items)

    @property
    def sense(self) -> str:
        return f"{self.kind}:{self.name}"

    @property
    def compares(self) -> bool:
        return self.kind == "property" and self.name in COMPARISONS.values()

    @property
    def content(self) -> bool:
        return self.kind not in ("plain", "cue", "comma", "formula")


def written_words(items: Sequence[Item]) -> list[str]:
    """One for each item, and a dollar sign for a formula."""
    return ["$" if isinstance(item, Part) else item.written or item.text for item in items]


def _compound(word: str) -> Sense:
    """A word with hyphens has the sense of its one part that has any."""
    parts = [senses().at([part], 0) for part in word.removesuffix("'s").split("-")]
    found = {part[1] if part else None for part in parts}
    telling = {sense for sense in found if sense is None or sense.kind not in ("plain", "cue", "name")}
    if len(telling) > 1 or None in telling:
        return Sense("unknown", stem(word))
    return next(filter(None, telling), Sense("plain", ""))


def _phrases(items: Sequence[Item]) -> Iterator[ClausePart]:
    words, k = written_words(items), 0
    while k < len(items):
        item, (length, sense) = items[k], senses().at(words, k) or (0, None)
        if isinstance(item, Part):
            yield ClausePart("formula", "", [item])
        elif item.kind == "word" or length > 1:
            sense = sense or _compound(item.text)
            yield ClausePart(sense.kind, sense.name, items[k : k + max(length, 1)])
        elif item.kind == "property":
            # With nothing after it, "above" or "below" points at a place in the text.
            points = item.written in ("above", "below") and words[k + 1 : k + 2] not in (["$"], ["zero"], ["one"])
            # And a bound may be the name of the whole relation that follows.
            named = next(
                (each.relation for each in items[k + 1 : k + 2] if isinstance(each, Part)), k + 1 == len(items)
            )
            points = points or (named and item.written.endswith(("bound", "bounds")))
            yield ClausePart("plain" if points else "property", item.text, [item])
        else:
            yield ClausePart("comma" if item.kind == "comma" else "plain", "", [item])
        k += max(length, 1)


@dataclass(eq=False)
class Clause:
    """Words and formulas up to a stop, a semicolon, a colon or a display's end. `end` is where they stop."""

    items: list[Item]
    sentence: int
    end: Place | None = None
    labels: list[str] = field(default_factory=list)

    @cached_property
    def tokens(self) -> list[ClausePart]:
        tokens, cue, offset, assuming = list(_phrases(self.items)), "", 0, False
        for token, noun, after in zip_longest(tokens[:-1], tokens[1:], tokens[2:]):
            # "For any design" widens a claim, where "for any radius $r$" only introduces a symbol.
            sweeping = noun.kind == "name" or noun.written in _SWEEPING
            if token.sense == "cue:every" and sweeping and not (after and after.part):
                token.kind, token.name = "rider", f"any {noun.name or noun.written}"
        for token in tokens:
            if token.kind == "cue" and token.name in _GOVERNING:
                cue = cue if token.name == "for" and cue in ("let", "if", "unless") else token.name
                imperative = token.name == "let" and not token.written.endswith("ing")
                assuming = imperative or (assuming and token.name != "then")
            elif token.kind == "comma":
                cue = "let" if assuming else ""
            token.cue, token.offset = cue, offset
            offset += len(_frame(token.items))
        return tokens

    @cached_property
    def frame(self) -> str:
        """A digest of the words, less the properties."""
        return digest(" ".join(_frame(self.items)))

    @property
    def parts(self) -> list[Part]:
        return [item for item in self.items if isinstance(item, Part)]

    @property
    def ranging(self) -> set[str]:
        """The first symbol of each formula that "every" leads up to, as in "for every constant $C>0$"."""
        tokens = [token for token in self.tokens if token.kind not in ("name", "plain")]
        return {
            name
            for each, after in pairwise(tokens)
            if each.sense == "cue:every" and after.part
            for name in units(after.part.latex)[:1]
        }

    @property
    def place(self) -> Place | None:
        return self.items[0].place

    @property
    def paragraph(self) -> int:
        return self.items[0].paragraph

    def runs(self) -> list[list[ClausePart]]:
        """The properties that stand together, as in "closed and convex". A comparison stands alone."""
        properties = [token for token in self.tokens if token.kind == "property"]
        formulas = [k for k, token in enumerate(self.tokens) if token.part]

        def place(token: ClausePart) -> object:
            return token if token.compares else (token.offset, sum(k < self.tokens.index(token) for k in formulas))

        return [list(run) for _, run in groupby(properties, place)]


def _frame(items: Sequence[Item]) -> list[str]:
    return [
        item.text
        for item in items
        if isinstance(item, PassageWord) and item.kind == "word" and item.text not in _FILLER
    ]


def _pieces(items: Sequence[Item], lines: Sequence[int], known: Container[str]) -> Iterator[Sequence[Item]]:
    """A line break before a capital ends a clause if a known one ends or starts there, as at a lost display."""

    def is_known(start: int, end: int | None = None) -> bool:
        return digest(" ".join(_frame(items[start:end]))) in known

    start = 0
    for end in lines:
        if not is_known(start) and (is_known(start, end) or is_known(end)):
            yield items[start:end]
            start = end
    yield items[start:]


def clauses(passage: Passage, known: Container[str] = ()) -> list[Clause]:
    """`known` has the frames of the clauses that we know. A label belongs to the clause that it is in, or after."""
    found: list[Clause] = []
    items, lines, labels, sentence = list[Item](), list[int](), list[str](), 0
    for item in passage.items:
        if isinstance(item, Part) or item.kind in ("word", "property", "reference") or (item.kind == "comma" and items):
            items.append(item)
        elif item.kind == "line":
            lines.append(len(items))
        elif item.kind == "label":
            (labels if items or not found else found[-1].labels).append(item.text)
        elif item.kind != "comma":
            for k, piece in enumerate(filter(None, _pieces(items, lines, known))):
                sentence += k > 0
                found.append(Clause(list(piece), sentence, _end(piece[-1]), labels))
            items, lines, labels = [], [], []
            sentence += item.kind != "pause"
    return found


def _end(item: Item) -> Place | None:
    if isinstance(item, Part):
        return item.formula.locate(item.end)
    return item.place and Place(item.place.file, item.place.line, item.place.column + len(item.written or item.text))
