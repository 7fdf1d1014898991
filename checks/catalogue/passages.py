"""A document as one stream of words, known properties and formulas."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, Literal, cast

from checks.catalogue.aliases import Alias, aliased, read_alias
from checks.catalogue.lexicon import COMPARISONS, spelled
from checks.documents.model import Block, Directive, Document, Formula, Place, Prose
from checks.language.parser import is_relation, split
from checks.language.tokens import spelling

# A number after one of these names a place.
_NUMBERED = r"(?:theorem|lemma|proposition|corollary|remark|example|definition|section|chapter|equation|exercise)s?"
# A document is read once for each vocabulary, and shares most of its formulas with the catalogue.
_split, _is_relation = cache(split), cache(is_relation)


@dataclass(eq=False)
class Part:
    """One formula, or one of several in a display, with the comments that stand before it.

    `latex` is as the document has it, with the aliases in force applied.
    """

    formula: Formula
    start: int
    end: int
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
    def place(self) -> Place:
        return self.formula.locate(self.start) if self.start else self.formula.place


@dataclass(frozen=True)
class PassageWord:
    """A `stop` ends a sentence and a `pause` a clause. A `line` break before a capital may end one too.

    A property has its name as its `text`, and the author's own words for it as `written`.
    """

    kind: Literal["word", "property", "reference", "label", "comma", "pause", "stop", "line", "heading"]
    text: str = ""
    place: Place | None = None
    paragraph: int = 0
    written: str = ""


Item = PassageWord | Part


@dataclass
class Passage:
    items: list[Item] = field(default_factory=list)
    directives: list[Directive] = field(default_factory=list)

    @cached_property
    def parts(self) -> list[Part]:
        return [item for item in self.items if isinstance(item, Part)]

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
    known = "".join(rf"|(?P<p{k}>(?i:{pattern})(?![\w-]))" for k, pattern in enumerate(phrases))
    return re.compile(
        rf"\[(?P<label>[a-z][a-z0-9-]*)\]|(?P<reference>^\s*(?i:{_NUMBERED})[\s\d.]*\([^()]*\)|(?i:{_NUMBERED})\s+\(?[A-Z]?[\d.]*\d\)?|\(\d[\d.]*\))"
        rf"|(?P<skipped>(?i:i\.e\.|e\.g\.|cf\.)|^\s*\d[\d.]*\.(?=\s))|(?P<stop>[.?!](?!\w))|(?P<pause>[;:])"
        rf"|(?P<comma>[,()—]){known}|(?P<word>(?i:i\.i\.d\.?)|[^\W_]+(?:[-'’][^\W_]+)*|[<>=+/^%±×−∀-⋿])"
    )


def _words(prose: Prose, paragraph: int, lexer: re.Pattern[str], names: Sequence[str]) -> Iterator[PassageWord]:
    line, column_zero, scanned = prose.place.line, -prose.place.column, 0
    for match in lexer.finditer(prose.text):
        gap = prose.text[scanned : match.start()]
        if "\n" in gap:
            line, column_zero = line + gap.count("\n"), scanned + gap.rindex("\n")
        scanned = match.start()
        place, group = Place(prose.place.file, line, match.start() - column_zero), match.lastgroup or ""
        if match[0][0].isupper() and "\n" in gap:
            yield PassageWord("line")
        if group == "word":
            yield PassageWord("word", spelled(match[0]).replace(".", ""), place, paragraph)
        elif group in ("label", "reference", "comma", "pause", "stop"):
            yield PassageWord(cast(Any, group), " ".join(match[group].split()), place, paragraph)
        elif group != "skipped":
            yield PassageWord("property", names[int(group[1:])], place, paragraph, spelled(match[0]))


def _opening(block: Block) -> PassageWord | None:
    """What parts a block from the one before. A display, and the words that go on after one, continue a sentence."""
    first = next((p for p in block.pieces if isinstance(p, Formula) or (isinstance(p, Prose) and p.text.strip())), None)
    if first is None or (isinstance(first, Formula) and first.display):
        return None
    if block.kind == "heading":
        return PassageWord(
            "heading", " ".join(p.text.strip() for p in block.pieces if isinstance(p, Prose)), first.place
        )
    return PassageWord("pause" if isinstance(first, Prose) and first.text.lstrip()[0].islower() else "stop")


def read_passage(document: Document, vocabulary: Mapping[str, str], aliases: Sequence[Alias] = ()) -> Passage:
    """`aliases` hold from the start, and those of comments from where they stand."""
    vocabulary = {**vocabulary, **COMPARISONS}
    passage, lexer, names = Passage(), _lexer(vocabulary), list(vocabulary.values())
    items, pending, in_force = passage.items, list[Directive](), list(aliases)
    for paragraph, block in enumerate(document.blocks):
        if block.kind == "code":
            continue
        items += filter(None, [_opening(block)])
        for piece in block.pieces:
            if isinstance(piece, Directive):
                in_force += [read_alias(piece)] if piece.verb == "alias" else []
                (pending if piece.verb in ("given", "check", "ignore", "claim") else passage.directives).append(piece)
            elif isinstance(piece, Prose):
                items += _words(piece, paragraph, lexer, names) if block.kind != "heading" else ()
            else:
                for start, end in (not piece.fault and _split(piece.latex)) or [(0, len(piece.latex))]:
                    latex = aliased(piece.latex[start:end], in_force)
                    items.append(Part(piece, start, end, latex, paragraph, len(items), tuple(pending)))
                pending, last = [], piece.latex.rstrip()[-1:]
                if piece.display or last in (".", ";"):
                    items.append(PassageWord("stop" if last == "." else "pause", place=piece.place))
    items.append(PassageWord("stop"))
    passage.directives += pending
    return passage
