"""From the runs of text and the formulas of one paragraph to its pieces."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from checks.documents.model import Directive, Emphasis, Formula, Marks, Piece, Prose, Reason, Reference, Style, Tag
from checks.documents.rows import HAS_RELATION
from checks.documents.sources import Sources
from checks.documents.text import Text

WORDS = re.compile(r"(?P<gap>[ \t\xa0\n]++)|[^ \t\xa0\n]++(?>(?: [^ \t\xa0\n]++)*)")

# What stands just outside the delimiters, and belongs to the formula for anyone who reads the page.
_GAP = r"\s{0,3}+"
_NUMBER = r"[0-9]++(?>(?:\.[0-9]++)?)"
BEFORE = re.compile(
    rf"(?:(?<![^\s(])−{_GAP}|(?<=\S[ \xa0(])-|(?<![^\s(])[−-]?{_NUMBER}(?:{_GAP}[×·/+−]{_GAP}|\s\*\s)?)\Z"
)
# A hyphen that opens a paragraph joins no words.
OPENING = re.compile(rf"\A\s*-\Z|{BEFORE.pattern}")
AFTER = re.compile(
    rf"(?>(?:(?:{_GAP}[/×·*+−=<>≤≥≠]{_GAP}[−-]?|-|\^|\s-\s(?={_NUMBER}(?:[.,;:)]|\Z)))"
    rf"{_NUMBER}(?![\w%]|[-,][0-9a-z])|[²³])+)"
)
BETWEEN = re.compile(rf"{_GAP}(?:[+−×·/]|[=<>≤≥≠]{_GAP}[−-]?(?:{_NUMBER})?){_GAP}")


class Look(NamedTuple):
    """How text is set, and the label or the address that it points to."""

    styles: frozenset[Style] = frozenset()
    target: str = ""
    link: bool = False


class StyledRun(NamedTuple):
    text: Text
    look: Look


@dataclass
class Math:
    text: Text
    display: bool
    fault: str
    group: int
    rows: tuple[int, ...] = (0,)
    tags: tuple[Tag, ...] = ()
    reasons: tuple[Reason, ...] = ()


@dataclass
class Words:
    runs: list[StyledRun] = field(default_factory=list)


Item = Words | Math | Directive


def _inline(item: Item | None) -> Math | None:
    return item if isinstance(item, Math) and not item.display and not item.fault else None


def _take(words: Words, pattern: re.Pattern[str], at_end: bool = False) -> Text | None:
    """Remove what matches at one end of the words. Code and the numbers of references are not mathematics."""
    runs: list[StyledRun] = []
    for run in words.runs[:-9:-1] if at_end else words.runs[:8]:
        if run.look.target or "code" in run.look.styles:
            break
        runs.append(run)
    text = Text.join(run.text[-40:] for run in runs[::-1]) if at_end else Text.join(run.text[:40] for run in runs)
    if not (match := (pattern.search if at_end else pattern.match)(text.chars)):
        return None
    left, side = len(match[0]), -1 if at_end else 0
    while left > 0:
        run = words.runs.pop(side)
        if len(run.text) > left:
            rest = StyledRun(run.text[:-left] if at_end else run.text[left:], run.look)
            words.runs.insert(len(words.runs) if at_end else 0, rest)
        left -= len(run.text)
    return text.group(match)


def _joins(words: Words, following: Math) -> bool:
    """Whether the words are one sign between two formulas. A stroke between two statements means "or"."""
    sign = "".join(run.text.chars for run in words.runs)
    return bool(BETWEEN.fullmatch(sign)) and not (sign.strip() in "/·" and HAS_RELATION.search(following.text.chars))


def _absorbed(items: list[Item]) -> Iterator[Item]:
    """Signs and factors go into the formula beside them, and two formulas with only a sign between become one."""
    parts: list[Text] = []
    current: Math | None = None
    for item, after in zip(items, [*items[1:], None], strict=False):
        following = _inline(after)
        if math := _inline(item):
            current = current or math
            parts.append(math.text)
            if isinstance(after, Words):
                continue
        elif isinstance(item, Words) and current and following and _joins(item, following):
            parts += [run.text for run in item.runs]
            continue
        elif isinstance(item, Words) and current and (tail := _take(item, AFTER)):
            parts.append(tail)
        if current:
            current.text = Text.join(parts)
            yield current
            current, parts = None, []
        leading = OPENING if item is items[0] else BEFORE
        if isinstance(item, Words) and following and (lead := _take(item, leading, at_end=True)):
            parts.append(lead)
        if not math:
            yield item


class Setter:
    """Gives pieces their places."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        # The characters of a macro all share one place.
        self._place = lru_cache(maxsize=1)(sources.place)

    def pieces(self, items: list[Item]) -> tuple[Piece, ...]:
        items = list(_absorbed(items))
        pieces: list[Piece] = []
        for item in items:
            if isinstance(item, Words):
                pieces += self._prose(item, last=item is items[-1])
            else:
                pieces.append(self._formula(item) if isinstance(item, Math) else item)
        return tuple(pieces)

    def _formula(self, math: Math) -> Formula:
        text = math.text
        source = self._sources.original(text).strip() or text
        place, marks = self._place(source.starts[0]), self._marks(text)
        layout = math.rows, math.group, math.tags, math.reasons
        return Formula(text.chars, source.chars, place, math.display, marks, math.fault, *layout)

    def _marks(self, text: Text) -> Marks:
        """A mark wherever a character is not the neighbour, on its line, of the one before."""
        starts, chars = text.starts, text.chars
        jumps = (i for i in range(len(chars)) if not i or starts[i] != starts[i - 1] + 1 or chars[i - 1] == "\n")
        return tuple((i, self._place(starts[i])) for i in jumps)

    def _prose(self, words: Words, last: bool) -> Iterator[Prose]:
        """White space shrinks to one space or one line break."""
        chars: list[str] = []
        marks: list[tuple[int, int]] = []
        looks: list[tuple[Look, int, int]] = []
        size, gap = 0, ""
        for text, look in words.runs:
            for match in WORDS.finditer(text.chars):
                if match["gap"]:
                    gap = "\n" if gap == "\n" or "\n" in match[0] else " "
                    continue
                start = size + len(gap)
                chars += [gap, match[0]]
                marks.append((start, text.starts[match.start()]))
                size, gap = start + len(match[0]), ""
                looks.append((look, looks.pop()[1] if looks and looks[-1][0] == look else start, size))
        if content := "".join(chars) + ("" if last else gap):
            yield Prose(
                content,
                self._place(words.runs[0].text.starts[0]),
                tuple(Reference(look.target, start, end, look.link) for look, start, end in looks if look.target),
                tuple(Emphasis(style, start, end) for look, start, end in looks for style in sorted(look.styles)),
                tuple((offset, self._place(start)) for offset, start in marks),
            )
