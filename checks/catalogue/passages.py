"""A document as one stream of words, known properties and formulas, cut into clauses."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import pairwise
from typing import Literal

from checks.documents.model import Directive, Document, Formula, Place, Prose
from checks.language.parser import is_relation, split
from checks.language.tokens import spelling

# A clause may run on through this many capitalised words, which might each have begun a sentence of their own.
_LONGEST_RUN = 8
# A document is read once for each vocabulary, and shares most of its formulas with the catalogue.
_split, _is_relation = cache(split), cache(is_relation)


@dataclass(eq=False)
class Part:
    """One formula, or one of several in a display, with the comments that stand before it."""

    formula: Formula
    start: int
    latex: str
    paragraph: int
    position: int
    directives: tuple[Directive, ...] = ()

    @cached_property
    def tokens(self) -> tuple[str, ...]:
        return spelling(self.latex)

    @cached_property
    def relation(self) -> bool:
        return _is_relation(self.latex)

    @property
    def end(self) -> int:
        return self.start + len(self.latex)

    @property
    def place(self) -> Place:
        return self.formula.locate(self.start) if self.start else self.formula.place


@dataclass(frozen=True)
class Word:
    """A `stop` ends a clause. A `line` break before a capital may end one, and any `capital` may begin one."""

    kind: Literal["word", "property", "label", "stop", "line", "capital", "heading"]
    text: str = ""
    place: Place | None = None
    paragraph: int = 0


Item = Word | Part


@dataclass
class Passage:
    items: list[Item] = field(default_factory=list)
    directives: list[Directive] = field(default_factory=list)

    @cached_property
    def parts(self) -> list[Part]:
        return [item for item in self.items if isinstance(item, Part)]

    def clauses(self) -> Iterator[range]:
        """Every stretch of items that could be a clause, the whole ones first."""
        breaks = [(k, item.kind) for k, item in enumerate(self.items) if isinstance(item, Word)]
        stops = [-1, *(k for k, kind in breaks if kind in ("stop", "heading"))]
        yield from (range(first + 1, end) for first, end in pairwise(stops) if end > first + 1)
        soft = [(-1, "stop"), *((k, kind) for k, kind in breaks if kind in ("stop", "heading", "line", "capital"))]
        for n, (first, opening) in enumerate(soft):
            for end, kind in soft[n + 1 : n + 1 + _LONGEST_RUN]:
                hard = kind in ("stop", "heading")
                if kind != "capital" and not (hard and opening in ("stop", "heading")):
                    yield range(first + 1, end)
                if hard:
                    break

    def neighbours(self, position: int) -> tuple[str, str]:
        """The two words before an item and the word after it, with no formula between."""

        def words(stream: Sequence[Item], count: int) -> str:
            found: list[str] = []
            for item in stream:
                if isinstance(item, Part) or len(found) == count:
                    break
                if item.kind in ("word", "property"):
                    found.append(item.text)
            return " ".join(found)

        part, previous = self.items[position], self.items[position - 1]
        if isinstance(part, Part) and isinstance(previous, Part) and previous.formula is part.formula:
            return "the same display", ""
        before, after = self.items[max(0, position - 8) : position], self.items[position + 1 : position + 7]
        return words(before[::-1], 2), words(after, 1)


def _lexer(vocabulary: Mapping[str, str]) -> re.Pattern[str]:
    phrases = (pattern.replace(" ", r"\s+") for pattern in vocabulary)
    known = "".join(rf"|(?P<p{k}>(?i:{pattern})\b(?!-))" for k, pattern in enumerate(phrases))
    return re.compile(
        rf"\[(?P<label>[a-z][a-z0-9-]*)\]|(?P<stop>[.;:?!](?!\w)){known}|(?P<word>[^\W\d_]+(?:[-'’][^\W\d_]+)*)"
    )


def spelled(word: str) -> str:
    """British and American spellings are one word."""
    word = re.sub(r"(?<=...)is(?=e[drs]?s?$|ing$|ations?$)", "iz", word.lower().replace("’", "'"))
    return re.sub(r"centre(s?)$", r"center\1", word)


def _words(prose: Prose, paragraph: int, lexer: re.Pattern[str], names: Sequence[str]) -> Iterator[Word]:
    line, column_zero, scanned = prose.place.line, -prose.place.column, 0
    for match in lexer.finditer(prose.text):
        gap = prose.text[scanned : match.start()]
        if "\n" in gap:
            line, column_zero = line + gap.count("\n"), scanned + gap.rindex("\n")
        scanned = match.start()
        place, group = Place(prose.place.file, line, match.start() - column_zero), match.lastgroup or ""
        if match[0][0].isupper():
            yield Word("line" if "\n" in gap else "capital")
        if group == "word":
            yield Word("word", spelled(match[0]), place, paragraph)
        elif group == "label":
            yield Word("label", match["label"], place, paragraph)
        else:
            yield Word("stop") if group == "stop" else Word("property", names[int(group[1:])], place, paragraph)


def read_passage(document: Document, vocabulary: Mapping[str, str]) -> Passage:
    passage, lexer, names = Passage(), _lexer(vocabulary), list(vocabulary.values())
    items, pending = passage.items, list[Directive]()
    for paragraph, block in enumerate(document.blocks):
        if block.kind == "code":
            continue
        content = [p for p in block.pieces if isinstance(p, Formula) or (isinstance(p, Prose) and p.text.strip())]
        if content and not (isinstance(content[0], Formula) and content[0].display):
            items.append(Word("heading" if block.kind == "heading" else "stop"))
        for piece in block.pieces:
            if isinstance(piece, Directive):
                (passage.directives if piece.verb in ("drop", "accept") else pending).append(piece)
            elif isinstance(piece, Prose):
                items += _words(piece, paragraph, lexer, names)
            else:
                for start, end in (not piece.fault and _split(piece.latex)) or [(0, len(piece.latex))]:
                    items.append(Part(piece, start, piece.latex[start:end], paragraph, len(items), tuple(pending)))
                pending = []
                if piece.display or piece.latex.rstrip().endswith((".", ";")):
                    items.append(Word("stop"))
    items.append(Word("stop"))
    passage.directives += pending
    return passage
