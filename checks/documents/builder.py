"""Collecting prose, formulas and directives into the blocks of a document."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from checks.documents import rows
from checks.documents.model import Block, Directive, Document, FrameKind, Place, Prose, Reason, Style, Tag
from checks.documents.nesting import Draft, MarkedBlock, nested, words_of
from checks.documents.numbering import REFERENCE, Equation, Numbering, cited
from checks.documents.paragraph import Item, Look, Math, Setter, StyledRun, Words
from checks.documents.sources import Sources
from checks.documents.text import DIRECTIVE, Text

MAX_DEPTH = 200
MARKER = re.compile(DIRECTIVE)
END_MARK = re.compile(r"(?>(?:\s|\\q?quad|\\hfill|\\tag\*?|[{}$])*)\\(?:(?:black)?square|Box|qed(?:symbol)?)[\s{}$.]*+")


@dataclass
class Open:
    """Markup that has begun and not yet ended. A list counts its items in `row`, a table its rows and columns."""

    key: str
    start: Text
    draft: Draft | None = None
    hidden: bool = False
    row: int = 0
    column: int = 0
    style: str = ""


class Builder:
    def __init__(self, sources: Sources, directives: dict[int, list[Directive]], numbering: Numbering) -> None:
        """`directives` holds what each DIRECTIVE character stands for, by its offset."""
        self.title = ""
        self.look = Look()
        self.opened: list[Open] = []
        self.numbering = numbering
        self._sources, self._directives = sources, directives
        self._setter = Setter(sources)
        self._written: list[MarkedBlock] = []
        self._items: list[Item] = []
        self._labels: list[str] = []
        self._level = self._groups = 0
        self._has_content = self._after_head = self._ruled = False

    @property
    def hidden(self) -> bool:
        return bool(self.opened) and self.opened[-1].hidden

    @property
    def could_be_heading(self) -> bool:
        """A rule under a display, or under a finished statement, is only a rule."""
        last = self._items[-2:]
        ending = "".join(run.text.chars for item in last if isinstance(item, Words) for run in item.runs[-3:]).rstrip()
        displayed = any(isinstance(item, Math) and item.display for item in self._items)
        return self._has_content and not displayed and not ending.endswith((".", "◻"))

    def prose(self, text: Text, look: Look | None = None) -> None:
        if not self._has_content or self._after_head:
            text = text[len(text) - len(text.chars.lstrip()) :]
        if text and not self.hidden:
            self._sources.require_text(text)
            if not (self._items and isinstance(words := self._items[-1], Words)):
                self._items.append(words := Words())
            words.runs.append(StyledRun(text, look or self.look))
            self._has_content, self._after_head = True, False

    def literal(self, text: Text) -> None:
        self.prose(text, self.look._replace(styles=frozenset(["code"])))

    def stress(self, style: Style, on: bool) -> None:
        self.look = self.look._replace(styles=self.look.styles | {style} if on else self.look.styles - {style})

    def point(self, address: str) -> None:
        """What follows is the text of a hyperlink, or of none if the address is empty."""
        self.look = Look(self.look.styles, address.removeprefix("#"), address[:1] not in "#")

    def refer(self, command: Text, style: str, keys: str) -> None:
        r"""Write what `\ref`, or another command of that `style`, prints for the labels."""
        for index, key in enumerate(map(str.strip, keys.split(","))):
            self.prose(command.becomes(" and " * bool(index)))
            self.prose(command.becomes(self.numbering.name(style, key)), Look(self.look.styles, key))

    def end_head(self, ending: Text) -> None:
        """End the head of a theorem, which stays in one paragraph with the statement."""
        self.prose(ending)
        self._after_head = True

    def end_proof(self, command: Text) -> None:
        """Put the sign that ends a proof on its last line."""
        runs = self._items[-1].runs if self._items and isinstance(self._items[-1], Words) else []
        while runs and runs[-1].text.chars[-1].isspace():
            text, look = runs.pop()
            runs += [StyledRun(text[: len(kept)], look)] if (kept := text.chars.rstrip()) else []
        self.prose(command.becomes(" ◻"), Look())

    def directives(self, directives: Iterable[Directive]) -> None:
        self._items += () if self.hidden else directives

    def math(self, body: Text, display: bool, fault: str = "", equations: Sequence[Equation] = ()) -> None:
        """Add the formulas in `body`, whose macros are expanded, each after the directives written before its end."""
        if self.hidden:
            return
        self._sources.require_text(body)
        if not fault and END_MARK.fullmatch(body.chars):
            return self.end_proof(body)
        if not fault and (reference := REFERENCE.fullmatch(body.chars.strip())):
            return self.refer(body, reference["style"], reference["keys"])
        markers = [body.starts[marker.start()] for marker in MARKER.finditer(body.chars)][::-1]
        self._groups += 1
        for chain in [rows.RowGroup([body.sub(MARKER).strip()], [])] if fault else rows.formulas(body):
            if not (math := self._formula(chain, display, fault, equations)):
                continue
            while markers and markers[-1] < math.text.starts[-1]:
                self.directives(self._directives.get(markers.pop(), ()))
            self._items.append(math)
            self._has_content, self._after_head = True, False
        for marker in reversed(markers):
            self.directives(self._directives.get(marker, ()))

    def _formula(self, chain: rows.RowGroup, display: bool, fault: str, equations: Sequence[Equation]) -> Math | None:
        if not (text := chain.text.sub(REFERENCE, self.numbering.names)):
            return None
        starts = chain.row_starts(text)
        tags = dict[Equation, Tag]()
        for offset in starts:
            if equation := Equation.at(equations, text.starts[offset]):
                tags.setdefault(equation, Tag(offset, equation.number, equation.labels))
        reasons = tuple(
            Reason(offset, " ".join(REFERENCE.sub(self.numbering.names, words).split()), cited(words))
            for offset, words in chain.reason_offsets(text)
        )
        return Math(text, display, fault, self._groups, starts, tuple(tags.values()), reasons)

    def code(self, text: Text) -> None:
        self.end_block(always=True)
        if text.chars.strip() and not self.hidden:
            self._write(Block("code", (Prose(text.chars.strip("\n"), self._sources.place(text.starts[0])),)))

    def start_heading(self, level: int) -> None:
        self.end_block(always=True)
        self._level = level

    def underline(self, level: int) -> None:
        """Make a heading of the paragraph so far."""
        self._level = level
        self.end_block()

    def rule(self) -> None:
        self.end_block()
        self._ruled = True

    def end_block(self, always: bool = False) -> None:
        """A theorem's head, or directives alone, wait for the paragraph after them, unless `always`."""
        if always or (self._has_content and not self._after_head):
            if pieces := self._setter.pieces(self._items):
                self._write(Block("heading" if self._level else "paragraph", pieces, self._level))
            self._items, self._has_content, self._after_head = [], False, False
        self._level = 0

    def _write(self, block: Block) -> None:
        drafts = tuple(each.draft for each in self.opened if each.draft)
        self._written.append(MarkedBlock(block, drafts, self._labels, self._ruled))
        self._labels, self._ruled = [], False

    def label(self, name: str) -> None:
        """Name the heading just before, the frame that is open, or else the block that is being read."""
        drafts = [each.draft for each in self.opened if each.draft]
        if drafts and not self._level:
            drafts[-1].labels.append(name)
        elif not (self._has_content or self._level) and self._written and self._written[-1].block.level:
            self._written[-1].labels.append(name)
        else:
            self._labels.append(name)

    def open(self, key: str, start: Text, kind: FrameKind | None = None, title: str = "", hidden: bool = False) -> Open:
        """Begin a frame of that `kind`, or other markup whose end matters. `close` knows it by its `key`."""
        if len(self.opened) >= MAX_DEPTH:
            raise self._sources.error(start, f"blocks are nested past the limit of {MAX_DEPTH} levels. End some.")
        if kind:
            self.end_block(always=self._after_head)
        draft = Draft(kind, title, self._place(start)) if kind else None
        self.opened.append(Open(key, start, draft, hidden or self.hidden))
        return self.opened[-1]

    def innermost(self, *keys: str) -> Open | None:
        return next((each for each in reversed(self.opened) if each.key in keys), None)

    def close(self, key: str) -> None:
        """End the innermost markup of that key, with all that is open inside it."""
        if ended := self.innermost(key):
            self.close_inside(ended)
            self._pop()

    def close_inside(self, outer: Open) -> None:
        while self.opened[-1] is not outer:
            self._pop()

    def _pop(self) -> None:
        if draft := self.opened[-1].draft:
            self.end_block(always=self._after_head or draft.kind not in ("item", "cell"))
        self.opened.pop()

    def cell(self, table: Open, start: Text, new_row: bool = False, key: str = "", hidden: bool = False) -> None:
        while self.opened[-1] is not table and self.opened[-1].key != "tr":
            self._pop()
        table.row, table.column = (table.row + 1, 1) if new_row or not table.row else (table.row, table.column + 1)
        draft = self.open(key, start, "cell", hidden=hidden).draft
        assert draft
        draft.row, draft.column, draft.table = table.row, table.column, self._place(table.start)

    def finish(self, file: str) -> Document:
        if hiding := next((each for each in self.opened if each.hidden), None):
            raise self._sources.error(hiding.start, "nothing ends this hidden element, so it hides the rest. End it.")
        self.end_block(always=True)
        blocks = nested(self._written)
        top = next((words_of(block) for block in blocks if block.level == 1), "")
        return Document(file, blocks, self.title or top, self._sources.included)

    def _place(self, text: Text) -> Place:
        return self._sources.place(text.starts[0])
